//! Outlines and chains.

pub(crate) mod edges;
mod merge;
mod sweep;
mod triangles;
pub(crate) mod view;
