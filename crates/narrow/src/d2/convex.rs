//! Every convex shape as corners and a radius, placed in double precision for the exact tests.

use super::Pose;
use super::math::{double_area, least, most, sqrt};
use super::shape::{Kind, Shape};
use glam::{DVec2, Vec2};

/// A pose in double precision.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub origin: DVec2,
    pub rotation: DVec2,
}

impl Frame {
    pub const IDENTITY: Self = Self::at(DVec2::ZERO);

    pub const fn at(origin: DVec2) -> Self {
        Self { origin, rotation: DVec2::X }
    }

    #[inline]
    pub fn of(pose: &Pose) -> Self {
        Self { origin: pose.position.as_dvec2(), rotation: pose.rotation.as_dvec2() }
    }

    #[inline]
    pub fn place(&self, local: DVec2) -> DVec2 {
        self.origin + self.rotation.rotate(local)
    }

    #[inline]
    pub fn localise(&self, other: &Self) -> Self {
        Self { origin: self.unrotate(other.origin - self.origin), rotation: self.unrotate(other.rotation) }
    }

    #[inline]
    pub fn unrotate(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.rotation.dot(vector), self.rotation.perp_dot(vector))
    }
}

#[derive(Clone, Copy, Debug)]
enum Corners<'a> {
    Few([Vec2; 4], u8),
    Many(&'a [Vec2]),
}

/// All points within `radius` of a core: a point, a segment or a counter-clockwise polygon.
#[derive(Clone, Copy, Debug)]
pub(super) struct Convex<'a> {
    corners: Corners<'a>,
    pub radius: f64,
    pub frame: Frame,
}

impl<'a> Convex<'a> {
    #[inline]
    pub fn new(corners: &'a [Vec2], radius: f32, frame: Frame) -> Self {
        Self { corners: Corners::Many(corners), radius: radius.into(), frame }
    }

    /// `None` unless the shape is convex.
    #[inline]
    pub fn of(shape: &'a Shape, frame: Frame) -> Option<Self> {
        let (corners, radius) = match &shape.0 {
            Kind::Ball { radius } => (Corners::Few([Vec2::ZERO; 4], 1), *radius),
            &Kind::Rect { half } => {
                let mirrored = Vec2::new(half.x, -half.y);
                (Corners::Few([-half, mirrored, half, -mirrored], 4), 0.0)
            }
            &Kind::Rod { half, radius } => (Corners::Few([-half, half, half, half], 2), radius),
            Kind::Polygon(polygon) => (Corners::Many(&polygon.corners), polygon.radius),
            _ => return None,
        };
        Some(Self { corners, radius: radius.into(), frame })
    }

    #[inline]
    pub fn corners(&self) -> &[Vec2] {
        match &self.corners {
            Corners::Few(corners, count) => &corners[..usize::from(*count)],
            Corners::Many(corners) => corners,
        }
    }

    #[inline]
    pub fn corner(&self, index: usize) -> DVec2 {
        self.frame.place(self.corners()[index].as_dvec2())
    }

    /// The corners before and after one.
    #[inline]
    pub fn beside(&self, index: usize) -> [usize; 2] {
        let last = self.corners().len() - 1;
        [if index == 0 { last } else { index - 1 }, if index == last { 0 } else { index + 1 }]
    }

    /// The same shape, if `parent` is the frame that it was given in.
    #[inline]
    pub fn within(&self, parent: &Frame) -> Self {
        let frame =
            Frame { origin: parent.place(self.frame.origin), rotation: parent.rotation.rotate(self.frame.rotation) };
        Self { frame, ..*self }
    }

    /// The same shape, in the coordinates of `frame`.
    #[inline]
    pub fn seen_from(&self, frame: &Frame) -> Self {
        Self { frame: frame.localise(&self.frame), ..*self }
    }

    #[inline]
    pub fn moved(&self, by: DVec2) -> Self {
        Self { frame: Frame { origin: self.frame.origin + by, ..self.frame }, ..*self }
    }

    /// The mean of the corners.
    pub fn middle(&self) -> DVec2 {
        let sum = self.corners().iter().fold(DVec2::ZERO, |sum, corner| sum + corner.as_dvec2());
        self.frame.place(sum / self.corners().len() as f64)
    }

    /// Whether it is a point or a segment.
    pub fn is_flat(&self) -> bool {
        self.radius == 0.0 && self.corners().len() < 3
    }

    /// The point of the surface that goes furthest along a unit vector.
    pub fn furthest_along(&self, direction: DVec2) -> DVec2 {
        let further = |far: DVec2, next: DVec2| if (next - far).dot(direction) > 0.0 { next } else { far };
        (1..self.corners().len()).map(|k| self.corner(k)).fold(self.corner(0), further) + direction * self.radius
    }

    /// The least and greatest dot product of `direction` with the core, taken from the frame's origin.
    #[inline(always)]
    pub fn shadow(&self, direction: DVec2) -> (f64, f64) {
        let local = self.frame.unrotate(direction);
        let along = self.corners().iter().map(|corner| corner.as_dvec2().dot(local));
        along.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| (least(low, x), most(high, x)))
    }

    /// How far the shape goes along a unit vector.
    #[inline]
    pub fn support(&self, direction: DVec2) -> f64 {
        self.shadow(direction).1 + self.frame.origin.dot(direction) + self.radius
    }

    /// The distance from a point to the furthest corner.
    pub fn furthest_from(&self, point: DVec2) -> f64 {
        sqrt((0..self.corners().len()).fold(0.0, |far, k| most(far, self.corner(k).distance_squared(point))))
    }

    /// Whether the shape is no wider than about `width`.
    pub fn is_thinner_than(&self, width: f64) -> bool {
        let (area, length) = (0.5 * double_area(self.corners()), self.furthest_from(self.corner(0)));
        self.radius <= width && area <= width * length
    }

    pub fn trace(&self, line: &mut dyn FnMut(Vec2, Vec2)) {
        const STEP: f64 = core::f64::consts::PI / 16.0;
        let count = self.corners().len();
        let normal = |from: DVec2, to: DVec2| if from == to { DVec2::X } else { super::math::outward(to - from) };
        for index in 0..if count == 2 && self.radius == 0.0 { 1 } else { count } {
            let ([before, after], corner) = (self.beside(index).map(|k| self.corner(k)), self.corner(index));
            let (from, to) = (normal(before, corner), normal(corner, after));
            let mut draw = |a: DVec2, b: DVec2| line(a.as_vec2(), b.as_vec2());
            if self.radius > 0.0 {
                let turn = libm::atan2(from.perp_dot(to).abs(), from.dot(to));
                let turn = if count == 1 { core::f64::consts::TAU } else { turn };
                let steps = libm::ceil(turn / STEP);
                let at = |k: u32| corner + super::pose::cos_sin(turn * f64::from(k) / steps).rotate(from) * self.radius;
                (0..steps as u32).for_each(|k| draw(at(k), at(k + 1)));
            }
            if count > 1 || self.radius == 0.0 {
                draw(corner + to * self.radius, after + to * self.radius);
            }
        }
    }
}
