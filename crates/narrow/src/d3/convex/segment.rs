//! Closed forms for the cores of capsules.

use super::gap::Gap;
use crate::d3::math::{perpendicular, unit};
use glam::DVec3;

pub(super) fn from_point(point: DVec3, ends: &[DVec3; 2], noise: f64) -> Gap {
    Gap::between(point, nearest(ends, point), noise, || perpendicular(ends[1] - ends[0]))
}

pub(super) fn from_segment(a: &[DVec3; 2], b: &[DVec3; 2], noise: f64) -> Gap {
    let [on_a, on_b] = nearest_pair(a, b);
    Gap::between(on_a, on_b, noise, || {
        let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
        let longer = if along_a.length_squared() > along_b.length_squared() { along_a } else { along_b };
        // The second product clears what rounding leaves along nearly parallel lines.
        let across = longer.cross(along_a.cross(along_b)).cross(longer);
        unit(across).unwrap_or_else(|| perpendicular(longer))
    })
}

/// The nearest points of `a` and of `b`.
///
/// For endless lines, `a₀ + s u + k n = b₀ + t v` with `n = u × v`. Crossing with `v` and then taking the dot product
/// with `n` leaves `s = ((b₀ - a₀) × v) · n / n²`. Clamping to each segment in turn then gives the answer.
pub(super) fn nearest_pair(a: &[DVec3; 2], b: &[DVec3; 2]) -> [DVec3; 2] {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let across = along_a.cross(along_b);
    let to_line = fraction((b[0] - a[0]).cross(along_b).dot(across), across.length_squared());
    let on_b = nearest(b, a[0] + along_a * to_line);
    [nearest(a, on_b), on_b]
}

#[inline]
fn nearest(&[start, end]: &[DVec3; 2], point: DVec3) -> DVec3 {
    let along = end - start;
    start + along * fraction((point - start).dot(along), along.length_squared())
}

/// The quotient, kept from 0 to 1 even when `whole` is zero.
#[inline]
pub(super) fn fraction(part: f64, whole: f64) -> f64 {
    let quotient = part / whole;
    let above_zero = if quotient > 0.0 { quotient } else { 0.0 };
    if above_zero < 1.0 { above_zero } else { 1.0 }
}
