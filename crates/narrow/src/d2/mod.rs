//! Shapes and tests in the plane.

mod build;
mod cast;
mod compound;
mod contour;
mod convex;
mod crossing;
mod difference;
mod gap;
mod geometry;
mod hull;
mod math;
mod nearest;
mod pair;
mod passage;
mod polygon;
mod pose;
mod query;
mod quick;
#[cfg(feature = "serde")]
mod saving;
mod search;
mod shape;
mod strikes;
mod surface;
mod sweep;
mod tiles;
mod turning;
mod warp;

pub use crossing::{Crossing, segment_crossing};
pub use geometry::D2;
pub use pose::Pose;
pub use query::{cast_ray, cast_shape, closest_points, contact, contains_point, distance, overlaps, time_of_impact};
pub use shape::Shape;
pub use tiles::{Tile, TileKind};

/// An axis-aligned box in the plane.
pub type Bounds = crate::Bounds<D2>;
/// The nearest points of two shapes in the plane.
pub type Closest = crate::Closest<D2>;
/// One point of a [`Manifold`].
pub type ContactPoint = crate::ContactPoint<D2>;
/// The first touch of a ray or a moving shape in the plane.
pub type Hit = crate::Hit<D2>;
/// How two shapes touch in the plane.
pub type Manifold = crate::Manifold<D2>;
/// The one or two points of a [`Manifold`].
pub type Points = crate::Points<D2>;

type Aabb = crate::bounds::Aabb<glam::Vec2>;
type Placed<'a> = crate::dimension::Placed<'a, D2>;
type RawClosest = crate::closest::RawClosest<glam::Vec2>;
type RawHit = crate::hit::RawHit<glam::Vec2>;
type RawManifold = crate::manifold::RawManifold<D2>;
