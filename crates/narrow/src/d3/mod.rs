//! Shapes and tests in space.

mod cast;
mod convex;
mod frame;
mod geometry;
mod hull;
mod pair;
mod parts;
mod pose;
mod query;
mod seam;
mod shape;
mod solid;
mod strike;
mod sweep;
mod trace;
mod turning;

pub use geometry::D3;
pub use pose::Pose;
pub use query::{cast_ray, cast_shape, closest_points, contact, contains_point, distance, overlaps, time_of_impact};
pub use shape::Shape;

/// An axis-aligned box in space.
pub type Bounds = crate::Bounds<D3>;
/// The nearest points of two shapes in space.
pub type Closest = crate::Closest<D3>;
/// One point of a [`Manifold`].
pub type ContactPoint = crate::ContactPoint<D3>;
/// The first touch of a ray or a moving shape in space.
pub type Hit = crate::Hit<D3>;
/// How two shapes touch in space.
pub type Manifold = crate::Manifold<D3>;
/// The one to four points of a [`Manifold`].
pub type Points = crate::Points<D3>;

type Aabb = crate::bounds::Aabb<glam::Vec3>;
type Placed<'a> = crate::dimension::Placed<'a, D3>;
type RawClosest = crate::closest::RawClosest<glam::Vec3>;
type RawHit = crate::hit::RawHit<glam::Vec3>;
type RawManifold = crate::manifold::RawManifold<D3>;
