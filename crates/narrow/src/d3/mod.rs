//! Shapes and tests in space.

mod cast;
mod convex;
mod earliest;
mod exit;
mod frame;
mod geometry;
mod hull;
mod inside;
mod math;
mod pair;
mod parts;
mod pose;
mod seam;
mod shape;
mod solid;
mod strike;
mod sweep;
mod trace;
mod turning;

pub use geometry::D3;
pub use pose::Pose;
pub use shape::Shape;

crate::query::queries!(D3, [f32; 3]);
