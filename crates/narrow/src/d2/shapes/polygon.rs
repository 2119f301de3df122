//! A convex shape that is not stored in place.

use super::lanes::Lanes;
use crate::d2::Aabb;
use crate::d2::math::{box_around, length, reach_of, turned_box};
use crate::digest::Digest;
use crate::geometry::Spine;
use crate::scalar::{max, min};
use alloc::boxed::Box;
use glam::Vec2;

/// All points within `radius` of a convex core of one or more corners.
#[repr(C)]
pub(crate) struct Polygon {
    pub radius: f32,
    pub reach: f32,
    /// Present if the corners are few and distinct enough for the quick tests.
    pub lanes: Option<Lanes>,
    /// Counter-clockwise from the leftmost, with no three in line.
    pub corners: Box<[Vec2]>,
    pub bounds: Aabb,
    pub spine: Option<Spine<Vec2>>,
    pub thickness: f32,
    pub fingerprint: u64,
}

impl Polygon {
    pub fn new(corners: &[Vec2], radius: f32) -> Self {
        Self {
            radius,
            reach: reach_of(corners, radius),
            lanes: Lanes::new(corners),
            bounds: box_around(corners.iter().copied()).grown(radius),
            spine: spine_of(corners, radius),
            thickness: min_width(corners) + 2.0 * radius,
            fingerprint: Digest::new(3).number(radius).vectors(corners).0,
            corners: corners.into(),
        }
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.corners.len() == 1 && self.radius == 0.0
    }

    #[inline]
    pub fn extent(&self, rotation: Vec2) -> Aabb {
        match &self.lanes {
            Some(lanes) => lanes.extent(rotation),
            None => turned_box(&self.corners, rotation),
        }
        .grown(self.radius)
    }
}

impl core::fmt::Debug for Polygon {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Polygon").field("corners", &self.corners).field("radius", &self.radius).finish()
    }
}

/// A capsule around a convex shape that is at least 16 times as long as it is wide.
fn spine_of(corners: &[Vec2], radius: f32) -> Option<Spine<Vec2>> {
    let points = || corners.iter().map(|corner| corner.as_dvec2());
    let furthest_from = |from| {
        points().fold(from, |far, p| if p.distance_squared(from) > far.distance_squared(from) { p } else { far })
    };
    let start = furthest_from(corners[0].as_dvec2());
    let span = furthest_from(start) - start;
    let axis = span / length(span);
    let range =
        |axis| points().map(|p| (p - start).dot(axis)).fold((0.0, 0.0), |(low, high), x| (min(low, x), max(high, x)));
    let ((back, front), (right, left)) = (range(axis), range(axis.perp()));
    let half_width = 0.5 * (left - right) + f64::from(radius);
    let is_long = axis.is_finite() && front - back + 2.0 * f64::from(radius) >= 32.0 * half_width;
    let ends = [back, front].map(|along| (start + axis * along + axis.perp() * (0.5 * (left + right))).as_vec2());
    is_long.then(|| Spine { ends, radius: half_width as f32 + f32::EPSILON * reach_of(corners, radius) })
}

/// The least width of a convex ring, by rotating calipers: the corner furthest from an edge only ever moves on.
fn min_width(corners: &[Vec2]) -> f32 {
    if corners.len() < 3 {
        return 0.0;
    }
    let corner = |at: usize| corners[at % corners.len()].as_dvec2();
    let (mut furthest, mut width) = (1, f64::INFINITY);
    for at in 0..corners.len() {
        let edge = corner(at + 1) - corner(at);
        let height = |other: usize| edge.perp_dot(corner(other) - corner(at));
        furthest = furthest.max(at + 2);
        while height(furthest + 1) > height(furthest) {
            furthest += 1;
        }
        width = width.min(height(furthest) / length(edge));
    }
    width.max(0.0) as f32
}
