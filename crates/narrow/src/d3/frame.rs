//! Poses as axes in f64, in which every test runs.

use super::Pose;
use crate::bounds::Aabb;
use core::hint::select_unpredictable;
use glam::{DVec3, Vec3};

/// A shape's axes and origin, as seen from the space in which a test runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub axes: [DVec3; 3],
    pub origin: DVec3,
}

impl Frame {
    pub const IDENTITY: Self = Self { axes: DVec3::AXES, origin: DVec3::ZERO };

    /// A valid pose, as seen from `viewpoint` along the world's axes.
    #[inline]
    pub fn of(pose: &Pose, viewpoint: Vec3) -> Self {
        let [x, y, z, w] = pose.rotation.map(f64::from);
        let (xx, yy, zz, ww) = (x * x, y * y, z * z, w * w);
        // The quaternion is unit to f32's precision, so three terms of the series give its inverse square to f64's.
        let excess = (xx + yy) + (zz + ww) - 1.0;
        let once = 1.0 - excess + excess * excess;
        let twice = once + once;
        // This form of the diagonal is exactly zero for quarter turns.
        let axes = [
            DVec3::new(((ww + xx) - (yy + zz)) * once, (x * y + w * z) * twice, (x * z - w * y) * twice),
            DVec3::new((x * y - w * z) * twice, ((ww + yy) - (xx + zz)) * once, (y * z + w * x) * twice),
            DVec3::new((x * z + w * y) * twice, (y * z - w * x) * twice, ((ww + zz) - (xx + yy)) * once),
        ];
        Self { axes, origin: offset(viewpoint, pose.position) }
    }

    #[inline]
    pub fn rotate(&self, local: DVec3) -> DVec3 {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    #[inline]
    pub fn unrotate(&self, outer: DVec3) -> DVec3 {
        DVec3::new(self.axes[0].dot(outer), self.axes[1].dot(outer), self.axes[2].dot(outer))
    }

    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.origin + self.rotate(local)
    }

    #[inline]
    pub fn local(&self, outer: DVec3) -> DVec3 {
        self.unrotate(outer - self.origin)
    }

    /// A frame that is given in this one, as seen from outside.
    pub fn then(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.rotate(axis)), origin: self.point(inner.origin) }
    }

    /// Another frame, as seen from this one.
    #[inline]
    pub fn view(&self, other: &Self) -> Self {
        Self { axes: other.axes.map(|axis| self.unrotate(axis)), origin: self.local(other.origin) }
    }

    /// The half size of the box around a box that is turned with this frame.
    #[inline]
    pub fn spread(&self, half: DVec3) -> DVec3 {
        self.axes[0].abs() * half.x + self.axes[1].abs() * half.y + self.axes[2].abs() * half.z
    }
}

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

#[inline]
pub(super) fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(value);
}

/// The least box in f32 that holds the one between two corners.
#[inline]
pub(super) fn outer_box([min, max]: [DVec3; 2]) -> Aabb<Vec3> {
    Aabb { min: min.to_array().map(|low| -round_up(-low)).into(), max: max.to_array().map(round_up).into() }
}

#[inline]
pub(super) fn round_up(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) < value { nearest.next_up() } else { nearest }
}
