//! A cylinder against a slanted edge, where iteration in space would crawl along the curve.
//!
//! Seen along the edge, the edge is a point, and the cylinder is a rectangle with half an ellipse on each end.

use super::cylinder;
use super::gap::Gap;
use crate::d3::math::{sign, sqrt, unit};
use crate::d3::shapes::primitive::Cylinder;
use crate::tolerance::space::{CONVERGENCE, TINY};
use glam::{DVec2, DVec3};

/// From a segment to a cylinder that it is not parallel to; `None` if they overlap.
pub(super) fn from_segment(&[start, end]: &[DVec3; 2], b: &Cylinder, noise: f64) -> Option<Gap> {
    let is_clear = |gap: &Gap| gap.distance >= -noise;
    let from_end = |near: DVec3, far: DVec3| {
        Some(cylinder::from_point(near, b)).filter(|gap| is_clear(gap) && gap.normal.dot(far - near) <= noise)
    };
    from_middle(start, end, b).filter(is_clear).or_else(|| from_end(start, end)).or_else(|| from_end(end, start))
}

/// The gap from the endless line, if that is least between the ends. A negative one is not the depth.
fn from_middle(start: DVec3, end: DVec3, b: &Cylinder) -> Option<Gap> {
    let (along, arm) = (unit(end - start)?, start - b.centre);
    let across = unit(along.cross(b.axis).cross(along).cross(along))?;
    let across = across * sign(across.dot(arm));
    let rising = across.cross(along) * sign(across.cross(along).dot(arm));
    let up = b.axis * sign(b.axis.dot(rising));
    let (sine, cosine) = (up.dot(rising), up.dot(along));
    let (seen, height) = (DVec2::new(across.dot(arm), rising.dot(arm) - b.half * sine), rising.dot(arm));

    // The way out, the gap to the endless line, and how far from the centre along that line the gap is least.
    let (outward, distance, ahead) = if seen.y <= 0.0 {
        (across, seen.x - b.radius, height / sine * cosine)
    } else {
        let half = DVec2::new(b.radius, b.radius * cosine.abs());
        let normal = ellipse_normal(half, seen);
        let extent = (normal * half).length();
        let on_rim = if extent > 0.0 { b.radius * normal.y * half.y / extent } else { 0.0 };
        (
            across * normal.x + rising * normal.y,
            normal.dot(seen) - extent,
            b.half * cosine - on_rim * sine * sign(cosine),
        )
    };
    let (ahead, length) = (ahead - arm.dot(along), (end - start).dot(along));
    (0.0..=length).contains(&ahead).then(|| Gap { distance, normal: -outward, on_a: start + along * ahead })
}

/// The unit normal of an ellipse at the place nearest to `point`. Nothing is negative, and x is the longer axis.
///
/// The normal is `point / (half² + t)` for the `t` at which `half` times that has length 1. The inverse of that length
/// is concave and nearly straight in `t`, so Newton's method climbs to it from below in a few steps.
fn ellipse_normal(half: DVec2, point: DVec2) -> DVec2 {
    let (scaled, spread) = (half * point, DVec2::new((half.x - half.y) * (half.x + half.y), 0.0));
    let mut shift = (scaled - spread).max_element();
    if shift <= TINY {
        return DVec2::Y;
    }
    for _ in 0..64 {
        let inverse = (spread + shift).recip();
        let squares = (scaled * inverse) * (scaled * inverse);
        let step = (sqrt(squares.element_sum()) - 1.0) * squares.element_sum() / squares.dot(inverse);
        shift += step;
        if step <= 100.0 * CONVERGENCE * shift {
            break;
        }
    }
    let normal = point / (spread + shift);
    normal / normal.length()
}
