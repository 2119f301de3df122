//! The public tests between two shapes in space. Each finds nothing at a pose that is not valid.

use super::{Closest, D3, Hit, Manifold, Placed, Pose, Shape};
use crate::dimension::Geometry;
use glam::Vec3;

#[inline]
fn placed(shape: &Shape, pose: impl Into<Pose>) -> Option<Placed<'_>> {
    Some(Placed::whole(shape, pose.into())).filter(|placed| placed.pose.is_valid())
}

/// Whether the shapes overlap by a depth above zero. Sharing only a face, an edge or a corner is no overlap.
#[inline]
pub fn overlaps(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> bool {
    contact(a, pose_a, b, pose_b).is_some()
}

/// How the shapes overlap, if they do. For shapes of several parts it is the deepest manifold.
#[inline]
pub fn contact(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Option<Manifold> {
    D3::contact(placed(a, pose_a)?, placed(b, pose_b)?, 0.0).map(crate::Manifold)
}

/// The gap between the shapes: 0 when they touch or overlap, and infinite if a pose is not valid.
pub fn distance(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> f32 {
    closest_points(a, pose_a, b, pose_b).map_or(f32::INFINITY, |closest| closest.distance())
}

/// The nearest points of the shapes. `None` if a pose is not valid.
pub fn closest_points(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Option<Closest> {
    D3::closest(placed(a, pose_a)?, placed(b, pose_b)?, f32::INFINITY).map(crate::Closest)
}

/// Whether a point of world space is inside the shape. The surface is not, so a mesh holds no point.
pub fn contains_point(shape: &Shape, pose: impl Into<Pose>, point: impl Into<[f32; 3]>) -> bool {
    overlaps(shape, pose, &Shape::point(), point.into())
}

/// Where the ray from `origin` to `origin + delta` first meets the shape. A graze hits, and a start inside hits at 0.
pub fn cast_ray(
    origin: impl Into<[f32; 3]>,
    delta: impl Into<[f32; 3]>,
    shape: &Shape,
    pose: impl Into<Pose>,
) -> Option<Hit> {
    cast_shape(&Shape::point(), origin.into(), delta, shape, pose)
}

/// Where `a` first meets `b` as it moves by `delta` without turning. A start inside hits at 0. From a touch only inward
/// motion hits, and only a point hits what it grazes.
pub fn cast_shape(
    a: &Shape,
    pose_a: impl Into<Pose>,
    delta: impl Into<[f32; 3]>,
    b: &Shape,
    pose_b: impl Into<Pose>,
) -> Option<Hit> {
    let delta = Some(Vec3::from(delta.into())).filter(|delta| delta.is_finite())?;
    D3::cast_shape(placed(a, pose_a)?, delta, placed(b, pose_b)?, 1.0).map(crate::Hit)
}

/// The first touch while each shape goes straight from one pose to another and turns the shorter way at a steady rate.
/// Touches and grazes count as in [`cast_shape`]. The normal points out of `b`, and the position is that of `a`.
pub fn time_of_impact(
    a: &Shape,
    from_a: impl Into<Pose>,
    to_a: impl Into<Pose>,
    b: &Shape,
    from_b: impl Into<Pose>,
    to_b: impl Into<Pose>,
) -> Option<Hit> {
    let (a_end, b_end) = (placed(a, to_a)?.pose, placed(b, to_b)?.pose);
    D3::sweep(placed(a, from_a)?, &a_end, placed(b, from_b)?, &b_end).map(crate::Hit)
}
