//! Polygons of up to eight corners, laid out so that the separating axis test (SAT) tries every face at once.

use super::block::{Block, sign};
use super::facing::Facing;
use super::{Choice, DOUBT, Order, Verdict};
use crate::d2::math::{length, most, outward, unrotate};
use crate::d2::shape::{Kind, LEAST_LENGTH};
use crate::d2::{Aabb, Placed, Pose};
use crate::row::{Row, WIDTH};
use core::array::from_fn;
use glam::Vec2;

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
        let row = |value: &dyn Fn(usize) -> f64| Row::from_fn(|k| value(k) as f32);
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
        self.x * direction.x + self.y * direction.y
    }

    #[inline(always)]
    fn normals_along(&self, direction: Vec2) -> Row {
        self.normal_x * direction.x + self.normal_y * direction.y
    }

    #[inline(always)]
    pub(super) fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.normal_x[lane], self.normal_y[lane])
    }

    #[inline(always)]
    pub(super) fn corner(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    pub(super) fn ends(&self, lane: usize) -> [Vec2; 2] {
        [self.corner(lane), self.corner(self.after[lane].into())]
    }

    #[inline(always)]
    pub(super) fn length(&self, lane: usize) -> f32 {
        2.0 * self.half_length[lane]
    }

    /// The least and the greatest dot product of a corner with `direction`.
    #[inline(always)]
    pub(super) fn shadow(&self, direction: Vec2) -> [f32; 2] {
        let along = self.corners_along(direction);
        [along.least(), along.most()]
    }

    /// The corner furthest against `direction`.
    #[inline(always)]
    pub(super) fn lowest(&self, direction: Vec2) -> usize {
        let heights = self.corners_along(direction);
        heights.lane_of(heights.least())
    }

    /// Which faces start, and which end, beyond `level` along `direction` once they are pushed out by `radius`.
    /// `None` if one does so within `doubt` of it.
    #[inline(always)]
    pub(super) fn faces_beyond(&self, direction: Vec2, radius: f32, level: f32, doubt: f32) -> Option<[u32; 2]> {
        let (corners, out) = (self.corners_along(direction), self.normals_along(direction));
        let runs = self.normals_along(-2.0 * direction.perp());
        let starts = corners + out * radius - level;
        let ends = starts + runs * self.half_length;
        (starts.abs().min(ends.abs()).least() > doubt).then_some([starts.positive(), ends.positive()])
    }

    /// The corners at which some faces end.
    #[inline(always)]
    pub(super) fn following(&self, faces: u32) -> u32 {
        (faces << 1 | faces >> self.before[0] & 1) % (1 << WIDTH)
    }

    #[inline(always)]
    pub fn extent(&self, rotation: Vec2) -> Aabb {
        let (x, y) = (self.shadow(Vec2::new(rotation.x, -rotation.y)), self.shadow(Vec2::new(rotation.y, rotation.x)));
        Aabb { min: Vec2::new(x[0], y[0]), max: Vec2::new(x[1], y[1]) }
    }

    /// The height of a point above each face.
    #[inline(always)]
    fn heights(&self, point: Vec2) -> Row {
        self.normals_along(point) - self.offset
    }

    /// The height above each face of the lowest corner of `other`, which is at `position` and `rotation`.
    #[inline(always)]
    fn heights_of(&self, other: &Self, position: Vec2, rotation: Vec2) -> Row {
        let (x, y) = (self.normals_along(rotation), self.normals_along(rotation.perp()));
        let height = |corner: usize| x * other.x[corner] + y * other.y[corner];
        let lower = |corner: usize| height(corner).min(height(corner + 1));
        self.heights(position) + lower(0).min(lower(2)).min(lower(4).min(lower(6)))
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
    pub fn of(Placed { shape, pose, .. }: &'a Placed<'_>) -> Option<Self> {
        let Kind::Polygon(polygon) = &shape.0 else { return None };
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
        let before = usize::from(lanes.before[corner]);
        // Of a segment's two faces, either gives the same edge.
        let flatter = Choice::at_least(lanes.normal(before).dot(local), lanes.normal(corner).dot(local));
        let run = flatter.of(lanes.ends(corner)[1], lanes.corner(before)) - lanes.corner(corner);
        (rotation.rotate(lanes.corner(corner)), rotation.rotate(run))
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

    #[inline(always)]
    pub fn against_ball(&self, centre: Vec2, radius: f32, margin: f32, order: Order) -> Verdict {
        let heights = self.lanes.heights(self.local(centre));
        let (height, doubt) = (heights.most(), self.doubt(radius));
        if height > self.radius + radius + margin + doubt {
            return Verdict::Apart;
        }
        let facing = self.facing(heights.lane_of(height), height, centre, radius, order, |_| (Vec2::ZERO, Vec2::ZERO));
        facing.resolve::<false>(margin, doubt)
    }

    #[inline(always)]
    pub fn against_small(&self, other: &Self, margin: f32, order: Order) -> Verdict {
        let turn = unrotate(self.pose.rotation, other.pose.rotation);
        let heights = [
            self.lanes.heights_of(other.lanes, self.local(other.pose.position), turn),
            other.lanes.heights_of(self.lanes, other.local(self.pose.position), Vec2::new(turn.x, -turn.y)),
        ];
        let best = [heights[0].most(), heights[1].most()];
        let (height, doubt) = (most(best[0], best[1]), self.doubt(other.reach));
        if height > self.radius + other.radius + margin + doubt {
            return Verdict::Apart;
        }
        let owner = usize::from(best[1] > best[0]);
        let (face, other, lane) = ([self, other][owner], [other, self][owner], heights[owner].lane_of(height));
        face.facing(lane, height, other.pose.position, other.radius, order * (1.0 - 2.0 * owner as f32), |normal| {
            other.tip(normal)
        })
        .resolve::<false>(margin, doubt)
    }

    #[inline(always)]
    pub fn against_block(&self, block: &Block, margin: f32, order: Order) -> Verdict {
        let (lanes, centre, axis) = (self.lanes, self.local(block.centre), unrotate(self.pose.rotation, block.axis));
        let (base, x, y) = (lanes.heights(centre), lanes.normals_along(axis), lanes.normals_along(axis.perp()));
        let heights = base - (x.abs() * block.half.x + y.abs() * block.half.y);
        // The polygon's height above the block's faces on one axis: the one that looks along it, and the one against.
        let above = |axis: Vec2, half: f32| {
            let ([low, high], middle) = (lanes.shadow(axis), centre.dot(axis));
            let (ahead, behind) = (low - middle, middle - high);
            (most(ahead, behind) - half, ahead - behind)
        };
        let sides = [above(axis, block.half.x), above(axis.perp(), block.half.y)];
        let (own, others) = (heights.most(), most(sides[0].0, sides[1].0));
        let (radii, doubt) = (self.radius + block.radius, self.doubt(block.size()));
        if most(own, others) > radii + margin + doubt {
            return Verdict::Apart;
        }
        let facing = if own >= others {
            self.facing(heights.lane_of(own), own, block.centre, block.radius, order, |normal| block.tip(normal))
        } else {
            let side = Choice::at_least(sides[1].0, sides[0].0);
            let normal = side.of(block.axis.perp() * sign(sides[1].1), block.axis * sign(sides[0].1));
            let ((tip, run), origin) = (self.tip(normal), self.pose.position);
            let (along, half_length) =
                (normal.perp_dot(origin - block.centre + tip), side.of(block.half.x, block.half.y));
            let (height, tip_radius) = (others, self.radius);
            Facing { normal, height, along, half_length, origin, tip, run, tip_radius, radii, order: -order }
        };
        facing.resolve::<false>(margin, doubt)
    }
}
