//! Small pieces of arithmetic, in f64.

pub(super) use crate::scalar::{round_up, sqrt};

use super::Aabb;
use core::hint::select_unpredictable;
use glam::{DVec3, Vec3};

#[inline]
pub(super) fn offset(from: Vec3, to: Vec3) -> DVec3 {
    to.as_dvec3() - from.as_dvec3()
}

/// A unit vector in f32. What rounding left of a zero is cleared, so that level faces give level normals.
#[inline]
pub(super) fn round_normal(normal: DVec3) -> Vec3 {
    normal.to_array().map(|part| if part.abs() < 1e-12 { 0.0 } else { part as f32 }).into()
}

/// Some unit vector at right angles to `line`; up, where that is one.
pub(super) fn perpendicular(line: DVec3) -> DVec3 {
    let guide = if line.y.abs() <= line.x.abs() + line.z.abs() { DVec3::Y } else { DVec3::X };
    unit(line.cross(guide).cross(line)).unwrap_or(DVec3::Y)
}

/// `None` for zero.
#[inline]
pub(super) fn unit(vector: DVec3) -> Option<DVec3> {
    let length = vector.length();
    (length > 1e-150).then(|| vector / length)
}

/// -1 below zero and 1 otherwise, for either zero.
#[inline]
pub(super) fn sign(value: f64) -> f64 {
    1f64.copysign(value + 0.0)
}

/// The sum of the magnitudes: a cheap bound on the length.
#[inline]
pub(super) fn span(vector: DVec3) -> f64 {
    vector.abs().element_sum()
}

/// The index of the first greatest value, and that value.
#[inline]
pub(super) fn greatest(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), |(best, most), (index, value)| {
        (select_unpredictable(value > most, index, best), if value > most { value } else { most })
    })
}

/// The least box in f32 that holds the one between two corners.
#[inline]
pub(super) fn outer_box([min, max]: [DVec3; 2]) -> Aabb {
    Aabb { min: min.to_array().map(|low| -round_up(-low)).into(), max: max.to_array().map(round_up).into() }
}
