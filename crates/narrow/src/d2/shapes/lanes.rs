//! Polygons of up to eight corners, laid out so that a test tries every face at once.

use crate::d2::Aabb;
use crate::d2::math::{length, outward};
use crate::row::{Row, WIDTH};
use crate::tolerance::plane::BLUNT_CORNER;
use core::array::from_fn;
use glam::Vec2;

/// One corner, and the face that starts there, in each lane. Spare lanes go round again.
#[derive(Debug)]
pub(crate) struct Lanes {
    x: Row,
    y: Row,
    normal_x: Row,
    normal_y: Row,
    /// The face's distance from the origin along its normal.
    offset: Row,
    /// The place of the face's middle along the face.
    pub middle: Row,
    pub half_length: Row,
    pub before: [u8; WIDTH],
    after: [u8; WIDTH],
}

impl Lanes {
    /// `None` for a point, for too many corners, and for a corner so blunt that rounding could mistake its faces.
    pub fn new(corners: &[Vec2]) -> Option<Self> {
        let count = corners.len();
        if !(2..=WIDTH).contains(&count) {
            return None;
        }
        let corner = |k: usize| corners[k % count].as_dvec2();
        let normal = |k: usize| outward(corner(k + 1) - corner(k));
        let row = |value: &dyn Fn(usize) -> f64| Row::from_fn(|k| value(k) as f32);
        (0..count).all(|k| normal(k).dot(normal(k + 1)) < BLUNT_CORNER).then(|| Self {
            x: row(&|k| corner(k).x),
            y: row(&|k| corner(k).y),
            normal_x: row(&|k| normal(k).x),
            normal_y: row(&|k| normal(k).y),
            offset: row(&|k| normal(k).dot(corner(k))),
            middle: row(&|k| 0.5 * normal(k).perp_dot(corner(k) + corner(k + 1))),
            half_length: row(&|k| 0.5 * length(corner(k + 1) - corner(k))),
            before: from_fn(|k| ((k + count - 1) % count) as u8),
            after: from_fn(|k| ((k + 1) % count) as u8),
        })
    }

    #[inline(always)]
    pub fn corners_along(&self, direction: Vec2) -> Row {
        self.x * direction.x + self.y * direction.y
    }

    #[inline(always)]
    pub fn normals_along(&self, direction: Vec2) -> Row {
        self.normal_x * direction.x + self.normal_y * direction.y
    }

    #[inline(always)]
    pub fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.normal_x[lane], self.normal_y[lane])
    }

    #[inline(always)]
    pub fn corner(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    pub fn ends(&self, lane: usize) -> [Vec2; 2] {
        [self.corner(lane), self.corner(self.after[lane].into())]
    }

    #[inline(always)]
    pub fn length(&self, lane: usize) -> f32 {
        2.0 * self.half_length[lane]
    }

    /// The least and the greatest dot product of a corner with `direction`.
    #[inline(always)]
    pub fn shadow(&self, direction: Vec2) -> [f32; 2] {
        let along = self.corners_along(direction);
        [along.min_element(), along.max_element()]
    }

    /// The corner furthest against `direction`.
    #[inline(always)]
    pub fn lowest(&self, direction: Vec2) -> usize {
        let heights = self.corners_along(direction);
        heights.lane_of(heights.min_element())
    }

    /// Which faces start, and which end, beyond `line` along `direction` once they are pushed out by `radius`.
    /// `None` if one does so within `doubt` of it.
    #[inline(always)]
    pub fn faces_beyond(&self, direction: Vec2, radius: f32, line: f32, doubt: f32) -> Option<[u32; 2]> {
        let (corners, out) = (self.corners_along(direction), self.normals_along(direction));
        let runs = self.normals_along(-2.0 * direction.perp());
        let starts = corners + out * radius - line;
        let ends = starts + runs * self.half_length;
        (starts.abs().min(ends.abs()).min_element() > doubt).then_some([starts.positive(), ends.positive()])
    }

    /// The corners at which some faces end.
    #[inline(always)]
    pub fn following(&self, faces: u32) -> u32 {
        (faces << 1 | faces >> self.before[0] & 1) % (1 << WIDTH)
    }

    #[inline(always)]
    pub fn extent(&self, rotation: Vec2) -> Aabb {
        let (x, y) = (self.shadow(Vec2::new(rotation.x, -rotation.y)), self.shadow(Vec2::new(rotation.y, rotation.x)));
        Aabb { min: Vec2::new(x[0], y[0]), max: Vec2::new(x[1], y[1]) }
    }

    /// The height of a point above each face.
    #[inline(always)]
    pub fn heights(&self, point: Vec2) -> Row {
        self.normals_along(point) - self.offset
    }

    /// The height above each face of the lowest corner of `other`, which is at `position` and `rotation`.
    #[inline(always)]
    pub fn heights_of(&self, other: &Self, position: Vec2, rotation: Vec2) -> Row {
        let (x, y) = (self.normals_along(rotation), self.normals_along(rotation.perp()));
        let height = |corner: usize| x * other.x[corner] + y * other.y[corner];
        let lower = |corner: usize| height(corner).min(height(corner + 1));
        self.heights(position) + lower(0).min(lower(2)).min(lower(4).min(lower(6)))
    }
}
