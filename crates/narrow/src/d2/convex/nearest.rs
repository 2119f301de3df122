//! The nearest points of two convex shapes.

use super::gap::Gap;
use crate::d2::affine::Isometry;
use crate::d2::math::length;
use crate::d2::shapes::shape::Kind;
use crate::d2::{Placed, RawClosest};
use crate::scalar::clamp;
use crate::tolerance::plane::PADDING;
use glam::DVec2;

pub(crate) fn closest(a: &Placed<'_>, b: &Placed<'_>) -> Option<RawClosest> {
    from_ball(a, b).or_else(|| {
        let (a, b) = (a.shape.convex(&Isometry::of(&a.pose))?, b.shape.convex(&Isometry::of(&b.pose))?);
        Some(Gap::between(&a, &b).closest(&Isometry::IDENTITY))
    })
}

/// From a circle to a circle, a rectangle or a capsule that is plainly apart from it, by clamping its centre.
#[inline]
fn from_ball(a: &Placed<'_>, b: &Placed<'_>) -> Option<RawClosest> {
    let Kind::Ball { radius } = a.shape.0 else { return None };
    let (centre, frame) = (a.pose.position.as_dvec2(), Isometry::of(&b.pose));
    let offset = centre - frame.origin;
    let onto = |arm: DVec2| arm * clamp(arm.dot(offset) / arm.length_squared(), -1.0, 1.0);
    let (core, rounding) = match b.shape.0 {
        Kind::Ball { radius } => (DVec2::ZERO, radius),
        Kind::Rect { half } => {
            (onto(frame.rotation * f64::from(half.x)) + onto(frame.rotation.perp() * f64::from(half.y)), 0.0)
        }
        Kind::Rod { half, radius } => (onto(frame.rotation.rotate(half.as_dvec2())), radius),
        _ => return None,
    };
    let ([radius, rounding], apart) = ([radius, rounding].map(f64::from), length(offset - core));
    let (distance, outward) = (apart - radius - rounding, (offset - core) / apart);
    let points = [centre - outward * radius, frame.origin + (core + outward * rounding)].map(|point| point.as_vec2());
    (distance > PADDING * length(offset)).then_some(RawClosest { distance: distance as f32, points, parts: [0; 2] })
}
