//! Polygons of up to eight corners, laid out so that the compiler tests every face at once.

use super::block::{Block, sign};
use super::facing::Facing;
use super::{DOUBT, Order, Verdict};
use crate::d2::math::{least, length, most, outward, unrotate};
use crate::d2::polygon::Polygon;
use crate::d2::shape::LEAST_LENGTH;
use crate::d2::{Aabb, Pose};
use core::array::from_fn;
use glam::Vec2;

const WIDTH: usize = 8;
type Row = [f32; WIDTH];

/// One corner, and the face that starts there, in each lane. Spare lanes go round again.
#[derive(Debug)]
pub(in crate::d2) struct Lanes {
    x: Row,
    y: Row,
    normal_x: Row,
    normal_y: Row,
    /// The face's distance from the origin along its normal.
    offset: Row,
    /// The place of the face's middle along the face.
    middle: Row,
    half_length: Row,
    before: [u8; WIDTH],
    after: [u8; WIDTH],
}

#[inline(always)]
fn fold(row: &Row, pick: impl Fn(f32, f32) -> f32) -> f32 {
    let half: [f32; 4] = from_fn(|k| pick(row[k], row[k + 4]));
    pick(pick(half[0], half[2]), pick(half[1], half[3]))
}

/// A bit for each lane that passes a test.
#[inline(always)]
fn mask(test: impl Fn(usize) -> bool) -> u32 {
    (0..WIDTH).fold(0, |mask, k| mask | u32::from(test(k)) << k)
}

/// The first lane that holds `value`.
#[inline(always)]
fn lane_of(row: &Row, value: f32) -> usize {
    mask(|k| row[k] == value).trailing_zeros() as usize % WIDTH
}

impl Lanes {
    /// `None` for a point, for too many corners, and for a corner so blunt that rounding could mistake its faces.
    pub fn new(corners: &[Vec2]) -> Option<Self> {
        const BLUNTEST: f64 = 0.995;
        let count = corners.len();
        if !(2..=WIDTH).contains(&count) {
            return None;
        }
        let corner = |k: usize| corners[k % count].as_dvec2();
        let normal = |k: usize| outward(corner(k + 1) - corner(k));
        let row = |value: &dyn Fn(usize) -> f64| from_fn(|k| value(k) as f32);
        (0..count).all(|k| normal(k).dot(normal(k + 1)) < BLUNTEST).then(|| Self {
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
    fn corners_along(&self, direction: Vec2) -> Row {
        from_fn(|k| self.x[k] * direction.x + self.y[k] * direction.y)
    }

    #[inline(always)]
    fn normals_along(&self, direction: Vec2) -> Row {
        from_fn(|k| self.normal_x[k] * direction.x + self.normal_y[k] * direction.y)
    }

    #[inline(always)]
    pub(super) fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.normal_x[lane], self.normal_y[lane])
    }

    #[inline(always)]
    pub(super) fn ends(&self, lane: usize) -> [Vec2; 2] {
        [lane, usize::from(self.after[lane]) % WIDTH].map(|k| Vec2::new(self.x[k], self.y[k]))
    }

    #[inline(always)]
    pub(super) fn length(&self, lane: usize) -> f32 {
        2.0 * self.half_length[lane]
    }

    /// The least and the greatest dot product of a corner with `direction`.
    #[inline(always)]
    pub(super) fn shadow(&self, direction: Vec2) -> [f32; 2] {
        let along = self.corners_along(direction);
        [fold(&along, least), fold(&along, most)]
    }

    /// The corner furthest against `direction`.
    #[inline(always)]
    pub(super) fn lowest(&self, direction: Vec2) -> usize {
        let heights = self.corners_along(direction);
        lane_of(&heights, fold(&heights, least))
    }

    /// Which faces start, and which end, beyond `level` along `direction` once they are pushed out by `radius`.
    /// `None` if one does so within `doubt` of it.
    #[inline(always)]
    pub(super) fn faces_beyond(&self, direction: Vec2, radius: f32, level: f32, doubt: f32) -> Option<[u32; 2]> {
        let (corners, out) = (self.corners_along(direction), self.normals_along(direction));
        let runs = self.normals_along(-2.0 * direction.perp());
        let starts: Row = from_fn(|k| corners[k] + out[k] * radius - level);
        let ends: Row = from_fn(|k| starts[k] + runs[k] * self.half_length[k]);
        let nearest = fold(&from_fn(|k| least(starts[k].abs(), ends[k].abs())), least);
        (nearest > doubt).then(|| [mask(|k| starts[k] > 0.0), mask(|k| ends[k] > 0.0)])
    }

    /// The corners at which some faces end.
    #[inline(always)]
    pub(super) fn following(&self, faces: u32) -> u32 {
        (faces << 1 | faces >> self.before[0] & 1) % (1 << WIDTH)
    }

    #[inline]
    pub fn extent(&self, rotation: Vec2) -> Aabb {
        let (x, y) = (self.shadow(Vec2::new(rotation.x, -rotation.y)), self.shadow(Vec2::new(rotation.y, rotation.x)));
        Aabb { min: Vec2::new(x[0], y[0]), max: Vec2::new(x[1], y[1]) }
    }

    /// The height of a point above each face.
    #[inline(always)]
    fn heights(&self, point: Vec2) -> Row {
        let along = self.normals_along(point);
        from_fn(|k| along[k] - self.offset[k])
    }

    /// The height above each face of the lowest corner of `other`, which is at `position` and `rotation`.
    #[inline(always)]
    fn heights_of(&self, other: &Self, position: Vec2, rotation: Vec2) -> Row {
        let (x, y) = (self.normals_along(rotation), self.normals_along(rotation.perp()));
        let mut lowest = [f32::INFINITY; WIDTH];
        for corner in 0..WIDTH {
            lowest = from_fn(|k| least(lowest[k], x[k] * other.x[corner] + y[k] * other.y[corner]));
        }
        let base = self.heights(position);
        from_fn(|k| base[k] + lowest[k])
    }
}

/// A polygon with lanes, in world space.
pub(super) struct Small<'a> {
    lanes: &'a Lanes,
    pose: &'a Pose,
    radius: f32,
    reach: f32,
}

impl<'a> Small<'a> {
    #[inline(always)]
    pub fn of(polygon: &'a Polygon, pose: &'a Pose) -> Option<Self> {
        Some(Self { lanes: polygon.lanes.as_ref()?, pose, radius: polygon.radius, reach: polygon.reach })
    }

    #[inline(always)]
    fn local(&self, world: Vec2) -> Vec2 {
        unrotate(self.pose.rotation, world - self.pose.position)
    }

    #[inline(always)]
    fn doubt(&self, other_size: f32) -> f32 {
        2.0 * DOUBT * (self.reach + other_size) + LEAST_LENGTH
    }

    /// The corner furthest against `normal`, from the position, and the flatter edge from it.
    #[inline(always)]
    fn tip(&self, normal: Vec2) -> (Vec2, Vec2) {
        let (lanes, rotation) = (self.lanes, self.pose.rotation);
        let local = unrotate(rotation, normal);
        let corner = lanes.lowest(local);
        let before = usize::from(lanes.before[corner]) % WIDTH;
        // Of a segment's two faces, either gives the same edge.
        let is_before = usize::from(lanes.normal(before).dot(local) < lanes.normal(corner).dot(local));
        let face = [corner, before][is_before];
        let run = lanes.normal(face).perp() * (lanes.half_length[face] * [2.0, -2.0][is_before]);
        (rotation.rotate(Vec2::new(lanes.x[corner], lanes.y[corner])), rotation.rotate(run))
    }

    /// The face in `lane` against a shape at `origin`, whose tip and edge `tip` finds.
    #[inline(always)]
    fn facing(
        &self,
        lane: usize,
        height: f32,
        origin: Vec2,
        radius: f32,
        order: Order,
        tip: impl Fn(Vec2) -> (Vec2, Vec2),
    ) -> Facing {
        let normal = self.pose.rotation.rotate(self.lanes.normal(lane));
        let (tip, run) = tip(normal);
        let along = normal.perp_dot(origin - self.pose.position + tip) - self.lanes.middle[lane];
        let (half_length, radii) = (self.lanes.half_length[lane], self.radius + radius);
        Facing { normal, height, along, half_length, origin, tip, run, tip_radius: radius, radii, order }
    }

    #[inline]
    pub fn against_ball(&self, centre: Vec2, radius: f32, margin: f32, order: Order) -> Verdict {
        let heights = self.lanes.heights(self.local(centre));
        let (height, doubt) = (fold(&heights, most), self.doubt(radius));
        if height > self.radius + radius + margin + doubt {
            return Verdict::Apart;
        }
        let facing =
            self.facing(lane_of(&heights, height), height, centre, radius, order, |_| (Vec2::ZERO, Vec2::ZERO));
        facing.resolve::<false>(margin, doubt)
    }

    #[inline]
    pub fn against_small(&self, other: &Self, margin: f32) -> Verdict {
        let turn = unrotate(self.pose.rotation, other.pose.rotation);
        let heights = [
            self.lanes.heights_of(other.lanes, self.local(other.pose.position), turn),
            other.lanes.heights_of(self.lanes, other.local(self.pose.position), Vec2::new(turn.x, -turn.y)),
        ];
        let best = [fold(&heights[0], most), fold(&heights[1], most)];
        let (height, doubt) = (most(best[0], best[1]), self.doubt(other.reach));
        if height > self.radius + other.radius + margin + doubt {
            return Verdict::Apart;
        }
        let owner = usize::from(best[1] > best[0]);
        let (face, other, lane) = ([self, other][owner], [other, self][owner], lane_of(&heights[owner], height));
        face.facing(lane, height, other.pose.position, other.radius, [1.0, -1.0][owner], |normal| other.tip(normal))
            .resolve::<false>(margin, doubt)
    }

    #[inline]
    pub fn against_block(&self, block: &Block, margin: f32, order: Order) -> Verdict {
        let (lanes, centre, axis) = (self.lanes, self.local(block.centre), unrotate(self.pose.rotation, block.axis));
        let (base, x, y) = (lanes.heights(centre), lanes.normals_along(axis), lanes.normals_along(axis.perp()));
        let heights: Row = from_fn(|k| base[k] - (x[k].abs() * block.half.x + y[k].abs() * block.half.y));
        // The polygon's height above the block's faces on one axis: the one that looks along it, and the one against.
        let above = |axis: Vec2, half: f32| {
            let ([low, high], middle) = (lanes.shadow(axis), centre.dot(axis));
            let (ahead, behind) = (low - middle, middle - high);
            (most(ahead, behind) - half, ahead - behind)
        };
        let sides = [above(axis, block.half.x), above(axis.perp(), block.half.y)];
        let (own, others) = (fold(&heights, most), most(sides[0].0, sides[1].0));
        let (radii, doubt) = (self.radius + block.radius, self.doubt(block.size()));
        if most(own, others) > radii + margin + doubt {
            return Verdict::Apart;
        }
        let facing = if own >= others {
            self.facing(lane_of(&heights, own), own, block.centre, block.radius, order, |normal| block.tip(normal))
        } else {
            let side = usize::from(sides[1].0 >= sides[0].0);
            let normal = [block.axis, block.axis.perp()][side] * sign(sides[side].1);
            let ((tip, run), origin) = (self.tip(normal), self.pose.position);
            let (along, half_length) = (normal.perp_dot(origin - block.centre + tip), block.half.to_array()[1 - side]);
            let (height, tip_radius) = (others, self.radius);
            Facing { normal, height, along, half_length, origin, tip, run, tip_radius, radii, order: -order }
        };
        facing.resolve::<false>(margin, doubt)
    }
}
