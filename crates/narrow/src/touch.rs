//! What every cast shares: when a start counts as a touch, and a stopping place that does not overlap.

use crate::geometry::Geometry;
use crate::hit::RawHit;
use crate::manifold::RawManifold;
use crate::tolerance::{TOUCH_BY_POSITION, TOUCH_BY_REACH};
use crate::vector::Vector;

/// How far apart, or how deep, the rounding of two positions can leave shapes that were meant to touch.
///
/// The shapes meet within `reach` of one of the positions, so the lesser of their reaches will do.
#[inline]
pub(crate) fn tolerance<V: Vector>(a: V, b: V, reach: f32) -> f32 {
    TOUCH_BY_POSITION * a.abs().max(b.abs()).max_element() + TOUCH_BY_REACH * reach
}

/// The hit of a shape at `position` that starts inside another.
pub(crate) fn started_inside<D: Geometry>(manifold: &RawManifold<D>, position: D::Vector) -> RawHit<D::Vector> {
    let (point, parts) = (manifold.deepest().position, manifold.parts);
    RawHit { time: 0.0, point, normal: -manifold.normal, position, started_inside: true, parts }
}

/// The position nearest to `wanted` at which `overlap` finds none, for shapes that touch there within `tolerance`.
///
/// Rounding can leave no room between two parts. Then it backs away along `delta`, at most to where that began.
#[inline]
pub(crate) fn first_clear<D: Geometry>(
    wanted: D::Vector,
    tolerance: f32,
    delta: D::Vector,
    overlap: impl Fn(D::Vector) -> Option<RawManifold<D>>,
) -> Option<D::Vector> {
    let (mut position, mut nudge) = (wanted, 0.25 * tolerance + f32::MIN_POSITIVE);
    for _ in 0..8 {
        let Some(manifold) = overlap(position) else { return Some(position) };
        position -= manifold.normal * (manifold.depth() + nudge);
        nudge *= 2.0;
    }
    let mut backed = (0..=24).rev().map(|halvings| wanted - delta / (1 << halvings) as f32);
    backed.find(|&position| overlap(position).is_none())
}
