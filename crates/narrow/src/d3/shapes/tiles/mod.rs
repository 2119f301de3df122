//! Voxels: the tile map of space.

pub(in crate::d3) mod brick;
pub(super) mod build;
pub(in crate::d3) mod cells;
mod edit;
pub(in crate::d3) mod map;
pub(super) mod palette;
#[cfg(feature = "serde")]
pub(super) mod stream;
pub(in crate::d3) mod tile;
