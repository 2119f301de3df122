//! Shapes and tests in the plane.

// First, so that the page of `Shape` opens with circles and rectangles.
mod shape;

mod cast;
mod compound;
mod contour;
mod convex;
mod crossing;
mod envelope;
mod gap;
mod geometry;
mod hull;
mod makeup;
mod math;
mod minkowski;
mod nearest;
mod overlap;
mod pair;
mod passage;
mod pieces;
mod polygon;
mod pose;
mod quick;
#[cfg(feature = "serde")]
mod saving;
mod seam;
mod search;
mod strikes;
mod surface;
mod sweep;
mod thickness;
mod tiles;
mod turning;
mod warp;

pub use crossing::{Crossing, segment_crossing};
pub use geometry::D2;
pub use pose::Pose;
pub use shape::Shape;
pub use tiles::{Tile, TileKind};

crate::query::queries!(D2, [f32; 2]);
