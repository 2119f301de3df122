//! Frames of reference in f64, in which every test runs.

use super::math::{sqrt, unit};
use crate::tolerance::space::SKEW;
use glam::{DVec3, Vec3};

/// A shape's axes and origin, as seen from the space in which a test runs.
///
/// Those of a pose are square and of unit length. Those of a stretched shape are not, and then `unrotate` is only the
/// transpose of `rotate`: its [`dual`](Self::dual) has the inverse.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub axes: [DVec3; 3],
    pub origin: DVec3,
}

impl Frame {
    pub const IDENTITY: Self = Self { axes: DVec3::AXES, origin: DVec3::ZERO };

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

    /// As [`then`](Self::then), for an inner frame whose origin is scaled first.
    #[inline]
    pub fn then_scaled(&self, scale: f64, inner: &Self) -> Self {
        self.then(&Self { origin: inner.origin * scale, ..*inner })
    }

    /// With each axis multiplied by its factor.
    #[inline]
    pub fn scaled(&self, factors: DVec3) -> Self {
        let [x, y, z] = self.axes;
        Self { axes: [x * factors.x, y * factors.y, z * factors.z], ..*self }
    }

    /// With the first axis reversed, if it mirrors.
    pub fn right_handed(&self) -> Self {
        self.scaled(DVec3::new(self.determinant().signum(), 1.0, 1.0))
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

    /// Below zero if the frame mirrors.
    #[inline]
    pub fn determinant(&self) -> f64 {
        self.axes[0].dot(self.axes[1].cross(self.axes[2]))
    }

    /// The frame whose axes are the rows of this one's inverse: each is square to two of these, and gives 1 with the third.
    #[inline]
    pub fn dual(&self) -> Self {
        let ([x, y, z], scale) = (self.axes, 1.0 / self.determinant());
        Self { axes: [y.cross(z) * scale, z.cross(x) * scale, x.cross(y) * scale], ..*self }
    }

    /// For each axis, the sum of its products with all three, without their signs.
    ///
    /// A vector `v` becomes as long as the root of `Σ vᵢ vⱼ (aᵢ · aⱼ)`. As `2 vᵢ vⱼ ≤ vᵢ² + vⱼ²`, that sum is at most
    /// `Σ vᵢ² wᵢ` for these weights, with equality for square axes.
    #[inline]
    fn weights(&self) -> DVec3 {
        self.axes.map(|axis| self.unrotate(axis).abs().element_sum()).into()
    }

    /// No less than the length that any unit vector gets.
    #[inline]
    pub fn max_stretch(&self) -> f64 {
        sqrt(self.weights().max_element())
    }

    /// A length for a step along each axis, such that no vector becomes shorter than its steps make it by Pythagoras.
    /// It is the bound of [`weights`](Self::weights) for the dual, turned round.
    pub fn min_steps(&self) -> Vec3 {
        self.dual().weights().map(|weight| (1.0 - SKEW) / sqrt(weight)).as_vec3().min(Vec3::MAX)
    }

    /// Unit axes along these, by Gram-Schmidt, if these are square within rounding. The last may be reversed.
    pub fn orthonormal(&self) -> Option<Self> {
        let [x, y, z] = [unit(self.axes[0])?, unit(self.axes[1])?, unit(self.axes[2])?];
        let is_square = [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() <= SKEW);
        let y = unit(y - x * x.dot(y)).filter(|_| is_square)?;
        Some(Self { axes: [x, y, x.cross(y)], ..*self })
    }
}
