//! The public tests between two shapes. Each finds nothing at a pose that is not valid.

use super::{Closest, Hit, Manifold, Placed, Pose, Shape, cast, nearest, quick, sweep};
use crate::check;
use glam::Vec2;

#[inline]
fn placed(shape: &Shape, pose: impl Into<Pose>) -> Option<Placed<'_>> {
    let pose = pose.into();
    pose.is_valid().then(|| Placed::whole(shape, pose))
}

/// Whether the shapes overlap by a depth above zero. Sharing only an edge or a corner is no overlap.
#[inline]
pub fn overlaps(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> bool {
    contact(a, pose_a, b, pose_b).is_some()
}

/// How the shapes overlap, if they do. For shapes of several parts it is the deepest manifold.
#[inline(always)]
pub fn contact(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Option<Manifold> {
    let (a, b) = (Placed::whole(a, pose_a.into()), Placed::whole(b, pose_b.into()));
    if quick::are_distant_balls(&a, &b) || !(a.pose.is_valid() & b.pose.is_valid()) {
        return None;
    }
    quick::contact(&a, &b, 0.0)
}

/// The gap between the shapes: 0 when they touch or overlap, and infinite when there are no [`closest_points`].
pub fn distance(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> f32 {
    closest_points(a, pose_a, b, pose_b).map_or(f32::INFINITY, |closest| closest.distance())
}

/// The nearest points of the shapes. `None` if a pose is not valid, or a shape has nothing in it.
pub fn closest_points(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Option<Closest> {
    nearest::closest(&placed(a, pose_a)?, &placed(b, pose_b)?, f32::INFINITY).map(crate::Closest)
}

/// Whether a point of world space is inside the shape. A point on the boundary is not.
pub fn contains_point(shape: &Shape, pose: impl Into<Pose>, point: impl Into<[f32; 2]>) -> bool {
    overlaps(shape, pose, &Shape::point(), point.into())
}

/// Where a ray from `origin` to `origin + delta` first meets the shape. A graze is a hit.
///
/// A ray that starts inside hits at time 0 and says so. From the boundary, only a ray that goes in hits.
#[inline]
pub fn cast_ray(
    origin: impl Into<[f32; 2]>,
    delta: impl Into<[f32; 2]>,
    shape: &Shape,
    pose: impl Into<Pose>,
) -> Option<Hit> {
    let (origin, delta) = (Vec2::from(origin.into()), Vec2::from(delta.into()));
    let target = placed(shape, pose).filter(|_| check::is_in_range(origin) & delta.is_finite())?;
    cast::ray(origin, delta, &target, 1.0).map(crate::Hit)
}

/// Where `a` first touches `b` on a straight move by `delta`. Sliding along or grazing is no hit, unless `a` is a point.
///
/// A shape that starts inside hits at time 0 and says so. From a touch, only a move inward hits.
#[inline]
pub fn cast_shape(
    a: &Shape,
    pose_a: impl Into<Pose>,
    delta: impl Into<[f32; 2]>,
    b: &Shape,
    pose_b: impl Into<Pose>,
) -> Option<Hit> {
    let delta = Some(Vec2::from(delta.into())).filter(|delta| delta.is_finite())?;
    cast::cast(&placed(a, pose_a)?, delta, &placed(b, pose_b)?, 1.0).map(crate::Hit)
}

/// The first touch while each shape moves straight from one pose to another, turning the shorter way at a steady rate.
///
/// It follows the rules of [`cast_shape`]. The normal points out of `b`, and the position is `a`'s.
pub fn time_of_impact(
    a: &Shape,
    from_a: impl Into<Pose>,
    to_a: impl Into<Pose>,
    b: &Shape,
    from_b: impl Into<Pose>,
    to_b: impl Into<Pose>,
) -> Option<Hit> {
    sweep::sweep(&placed(a, from_a)?, &placed(a, to_a)?.pose, &placed(b, from_b)?, &placed(b, to_b)?.pose)
        .map(crate::Hit)
}
