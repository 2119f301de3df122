//! Poses as axes in f64, in which every test runs.

use super::Pose;
use super::math::offset;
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
