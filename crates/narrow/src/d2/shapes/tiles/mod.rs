//! Tile maps and pixel masks.

pub(crate) mod bits;
pub(crate) mod build;
pub(crate) mod cells;
mod edit;
pub(crate) mod map;
pub(crate) mod palette;
pub(crate) mod tile;
pub(crate) mod variant;
pub(crate) mod view;
