//! The separating axis test (SAT) for polygons of up to eight corners, which tries every face at once.

use super::facing::Facing;
use super::rect::{RoundRect, sign};
use super::verdict::{Choice, Order, Verdict};
use crate::d2::Placed;
use crate::d2::math::unrotate;
use crate::d2::pose::Pose;
use crate::d2::shapes::lanes::Lanes;
use crate::d2::shapes::shape::Kind;
use crate::scalar::max;
use crate::tolerance::{DOUBT, MIN_LENGTH};
use glam::Vec2;

/// A polygon with lanes, in world space.
pub(crate) struct Small<'a> {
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
        2.0 * DOUBT * (self.reach + other_size) + MIN_LENGTH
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
        let (height, doubt) = (heights.max_element(), self.doubt(radius));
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
        let best = [heights[0].max_element(), heights[1].max_element()];
        let (height, doubt) = (max(best[0], best[1]), self.doubt(other.reach));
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
    pub fn against_rect(&self, rect: &RoundRect, margin: f32, order: Order) -> Verdict {
        let (lanes, centre, axis) = (self.lanes, self.local(rect.centre), unrotate(self.pose.rotation, rect.axis));
        let (base, x, y) = (lanes.heights(centre), lanes.normals_along(axis), lanes.normals_along(axis.perp()));
        let heights = base - (x.abs() * rect.half.x + y.abs() * rect.half.y);
        // The polygon's height above the rect's faces on one axis: the one that looks along it, and the one against.
        let above = |axis: Vec2, half: f32| {
            let ([low, high], middle) = (lanes.shadow(axis), centre.dot(axis));
            let (ahead, behind) = (low - middle, middle - high);
            (max(ahead, behind) - half, ahead - behind)
        };
        let sides = [above(axis, rect.half.x), above(axis.perp(), rect.half.y)];
        let (own, others) = (heights.max_element(), max(sides[0].0, sides[1].0));
        let (radii, doubt) = (self.radius + rect.radius, self.doubt(rect.size()));
        if max(own, others) > radii + margin + doubt {
            return Verdict::Apart;
        }
        let facing = if own >= others {
            self.facing(heights.lane_of(own), own, rect.centre, rect.radius, order, |normal| rect.tip(normal))
        } else {
            let side = Choice::at_least(sides[1].0, sides[0].0);
            let normal = side.of(rect.axis.perp() * sign(sides[1].1), rect.axis * sign(sides[0].1));
            let ((tip, run), origin) = (self.tip(normal), self.pose.position);
            let (along, half_length) = (normal.perp_dot(origin - rect.centre + tip), side.of(rect.half.x, rect.half.y));
            let (height, tip_radius) = (others, self.radius);
            Facing { normal, height, along, half_length, origin, tip, run, tip_radius, radii, order: -order }
        };
        facing.resolve::<false>(margin, doubt)
    }
}
