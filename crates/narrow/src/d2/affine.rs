//! Maps of the plane in double precision: those of poses, and those that also scale and mirror.

use super::Aabb;
use super::math::{box_around, length, outward};
use super::pose::Pose;
use crate::tolerance::plane::ROUNDED;
use glam::{DVec2, Vec2};

/// A pose in double precision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isometry {
    pub origin: DVec2,
    pub rotation: DVec2,
}

impl Isometry {
    pub const IDENTITY: Self = Self { origin: DVec2::ZERO, rotation: DVec2::X };

    #[inline]
    pub fn of(pose: &Pose) -> Self {
        Self { origin: pose.position.as_dvec2(), rotation: pose.rotation.as_dvec2() }
    }

    #[inline]
    pub fn place(&self, local: DVec2) -> DVec2 {
        self.origin + self.rotation.rotate(local)
    }

    /// The other frame, as seen from this one.
    #[inline]
    pub fn localise(&self, other: &Self) -> Self {
        Self { origin: self.unrotate(other.origin - self.origin), rotation: self.unrotate(other.rotation) }
    }

    #[inline]
    pub fn unrotate(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.rotation.dot(vector), self.rotation.perp_dot(vector))
    }
}

/// An affine map, by where it takes the axes and the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine {
    pub x: DVec2,
    pub y: DVec2,
    pub origin: DVec2,
}

impl Affine {
    pub const IDENTITY: Self = Self::at(DVec2::ZERO);

    pub const fn at(origin: DVec2) -> Self {
        Self { x: DVec2::X, y: DVec2::Y, origin }
    }

    #[inline]
    pub fn of(frame: &Isometry) -> Self {
        Self { x: frame.rotation, y: frame.rotation.perp(), origin: frame.origin }
    }

    #[inline]
    pub fn scaling(by: DVec2) -> Self {
        Self { x: by.with_y(0.0), y: by.with_x(0.0), origin: DVec2::ZERO }
    }

    pub fn from_columns(columns: [Vec2; 3]) -> Self {
        let [x, y, origin] = columns.map(|column| (column + Vec2::ZERO).as_dvec2());
        Self { x, y, origin }
    }

    /// In single precision, as a placement is kept and saved.
    pub fn columns(&self) -> [Vec2; 3] {
        [self.x, self.y, self.origin].map(|column| column.as_vec2())
    }

    #[inline(always)]
    pub fn vector(&self, vector: DVec2) -> DVec2 {
        self.x * vector.x + self.y * vector.y
    }

    #[inline(always)]
    pub fn point(&self, point: Vec2) -> DVec2 {
        self.origin + self.vector(point.as_dvec2())
    }

    /// The image of a point in single precision, with -0.0 made 0.0.
    pub fn rounded_point(&self, point: Vec2) -> Vec2 {
        self.point(point).as_vec2() + Vec2::ZERO
    }

    /// The map that applies `inner` and then this one.
    #[inline]
    pub fn after(&self, inner: &Self) -> Self {
        Self { x: self.vector(inner.x), y: self.vector(inner.y), origin: self.origin + self.vector(inner.origin) }
    }

    #[inline]
    pub fn determinant(&self) -> f64 {
        self.x.perp_dot(self.y)
    }

    #[inline]
    pub fn mirrors(&self) -> bool {
        self.determinant() < 0.0
    }

    /// Whether it takes a box that lies square to the axes to another.
    #[inline]
    pub fn keeps_axes(&self) -> bool {
        self.x.x * self.x.y == 0.0 && self.y.x * self.y.y == 0.0
    }

    pub fn inverse(&self) -> Self {
        let ratio = self.determinant().recip();
        let (x, y) = (DVec2::new(self.y.y, -self.x.y) * ratio, DVec2::new(-self.y.x, self.x.x) * ratio);
        Self { x, y, origin: -(x * self.origin.x + y * self.origin.y) }
    }

    /// The unit normal of the image of a line, on the image of the same side. It is square to the image of the line's
    /// direction.
    #[inline]
    pub fn normal(&self, normal: DVec2) -> DVec2 {
        outward(self.vector(normal.perp())) * if self.mirrors() { -1.0 } else { 1.0 } + DVec2::ZERO
    }

    /// The factor by which it scales every length, if it keeps circles round. A rotation's is exactly 1.
    #[inline]
    pub fn even_scale(&self) -> Option<f64> {
        let scale = (self.y == self.x.perp() || self.y == -self.x.perp()).then(|| length(self.x))?;
        Some(if (scale - 1.0).abs() <= f64::from(ROUNDED) { 1.0 } else { scale })
    }

    /// The least and the greatest factor by which it scales a length: its singular values. It is the sum of a scaled
    /// rotation and a scaled reflection, whose sizes add in one direction and cancel in another. The product of the two
    /// values is the determinant, which gives the least without cancelling.
    pub fn scales(&self) -> [f64; 2] {
        let max = 0.5 * (length(self.x - self.y.perp()) + length(self.x + self.y.perp()));
        [self.determinant().abs() / max, max]
    }

    /// The box around the image of a box.
    pub fn bounds(&self, &Aabb { min, max }: &Aabb) -> Aabb {
        box_around([min, max, min.with_x(max.x), max.with_x(min.x)].map(|corner| self.rounded_point(corner)))
    }
}
