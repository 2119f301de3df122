//! Shapes and tests in the plane.

// Each layer imports only those before it.

// Arithmetic.
mod affine;
mod crossing;
mod hull;
mod math;
mod pose;

// What shapes store, and how they are built and placed.
mod shapes;

// Routines for two convex shapes.
mod convex;

// Routines for shapes of several parts, seen as their boundary.
mod surface;

// Which routine serves which pair.
mod dispatch;

// Calls that are made of several of those.
mod brush;
mod cast;
mod geometry;
mod sweep;
mod trace;
mod vicinity;

pub use crossing::{Crossing, segment_crossing};
pub use geometry::D2;
pub use pose::Pose;
pub use shapes::shape::Shape;
pub use shapes::tiles::tile::{Tile, TileKind};

crate::query::queries!(D2, [f32; 2]);
