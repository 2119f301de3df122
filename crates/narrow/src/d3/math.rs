//! Small pieces of arithmetic, in f64.

pub(crate) use crate::scalar::{round_up, sqrt};

use super::Aabb;
use crate::tolerance::space::{ROUNDING, TINY};
use core::hint::select_unpredictable;
use glam::{DVec3, Vec3};

#[inline]
pub fn offset(from: Vec3, to: Vec3) -> DVec3 {
    to.as_dvec3() - from.as_dvec3()
}

/// A unit vector in f32. What rounding left of a zero is cleared, so that a face along the axes gives an exact normal.
#[inline]
pub fn round_normal(normal: DVec3) -> Vec3 {
    normal.to_array().map(|part| if part.abs() < 100.0 * ROUNDING { 0.0 } else { part as f32 }).into()
}

/// Some unit vector at right angles to `line`; up, where that is one.
pub fn perpendicular(line: DVec3) -> DVec3 {
    let guide = if line.y.abs() <= line.x.abs() + line.z.abs() { DVec3::Y } else { DVec3::X };
    unit(line.cross(guide).cross(line)).unwrap_or(DVec3::Y)
}

/// `None` for zero.
#[inline]
pub fn unit(vector: DVec3) -> Option<DVec3> {
    let length = vector.length();
    (length > TINY).then(|| vector / length)
}

/// -1 below zero and 1 otherwise, for either zero.
#[inline]
pub fn sign(value: f64) -> f64 {
    1f64.copysign(value + 0.0)
}

/// The sum of the magnitudes: a cheap bound on the length.
#[inline]
pub fn span(vector: DVec3) -> f64 {
    vector.abs().element_sum()
}

/// The index of the first greatest value, and that value.
#[inline]
pub fn arg_max(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), |(best, max), (index, value)| {
        (select_unpredictable(value > max, index, best), if value > max { value } else { max })
    })
}

/// The smallest box in f32 that holds the one between two corners.
#[inline]
pub fn outer_box([min, max]: [DVec3; 2]) -> Aabb {
    Aabb { min: min.to_array().map(|low| -round_up(-low)).into(), max: max.to_array().map(round_up).into() }
}
