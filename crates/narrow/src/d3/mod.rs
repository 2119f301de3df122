//! Shapes and tests in space.

// In layers: each module uses only those before it.
mod math;

mod frame;

mod pose;

mod shapes;

mod convex;

mod surface;

mod dispatch;

mod vicinity;

mod geometry;

pub use pose::Pose;
pub use shapes::Shape;

/// Space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct D3;

crate::query::queries!(D3, [f32; 3]);
