//! Shapes, and exact tests between two of them. [`d2`] and [`d3`] hold the shapes and the tests; the results are shared.
//!
//! Results are in world space. Shapes overlap when the depth is above zero, so a shared edge is no overlap.
#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

pub mod d2;
pub mod d3;

mod advance;
mod block;
mod bounds;
mod bvh;
mod check;
mod closest;
mod digest;
mod dimension;
mod endless;
mod error;
mod geometry;
mod hit;
#[cfg(feature = "serde")]
mod link;
mod manifold;
mod query;
mod row;
mod scalar;
mod tile_kind;
mod tolerance;
mod touch;
mod vector;
mod vicinity;

pub use bounds::Bounds;
pub use closest::Closest;
pub use dimension::{Dimension, Placement};
pub use error::{Error, ErrorKind};
pub use hit::Hit;
pub use manifold::{ContactPoint, Manifold, Points};
pub use tile_kind::TileKind;

/// The largest size, and the largest coordinate either way, that a shape or a pose may have.
pub const MAX_COORDINATE: f32 = 1e9;

/// What `raak-world` builds on. Not part of the stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::block::{Block, BlockContact, BlockTest, Lanes};
    pub use crate::bounds::Aabb;
    pub use crate::closest::RawClosest;
    pub use crate::digest::Digest;
    pub use crate::dimension::RawPoint;
    pub use crate::endless::Travel;
    pub use crate::error::error;
    pub use crate::geometry::{Geometry, OneWayParts, Placed, Region, Select, Spine};
    pub use crate::hit::{Halt, RawHit};
    #[cfg(feature = "serde")]
    pub use crate::link::{Links, Table};
    pub use crate::manifold::RawManifold;
    pub use crate::vector::{Vector, sqrt};
    pub use crate::vicinity::{Plane, Separation, Vicinity, recycled};
}
