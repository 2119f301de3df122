//! Shapes and tests in space.

// In layers: each module uses only those before it.
mod math;

mod frame;

mod pose;

mod shapes;

mod convex;

mod surface;

mod dispatch;

mod brush;
mod feature;
mod vicinity;

mod geometry;

pub use feature::{HitTile, HitTriangle};
pub use pose::Pose;
pub use shapes::Shape;
pub use shapes::tiles::tile::{Tile, TileKind};

/// Space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct D3;

crate::query::queries!(D3, [f32; 3]);
