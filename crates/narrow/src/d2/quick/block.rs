//! Rectangles and capsules. A capsule is a rounded rectangle of no height, so one closed form serves both.

use super::facing::{Facing, is_doubtful};
use super::{DOUBT, Order, Verdict};
use crate::d2::math::{most, unrotate};
use crate::d2::shape::LEAST_LENGTH;
use crate::d2::{Pose, RawManifold};
use crate::vector::sqrt;
use glam::Vec2;

/// A rounded rectangle in world space.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub centre: Vec2,
    pub axis: Vec2,
    pub half: Vec2,
    pub radius: f32,
}

#[inline(always)]
pub(super) fn sign(value: f32) -> f32 {
    1f32.copysign(value)
}

impl Block {
    #[inline(always)]
    pub fn rect(half: Vec2, pose: &Pose) -> Self {
        Self { centre: pose.position, axis: pose.rotation, half, radius: 0.0 }
    }

    #[inline(always)]
    pub fn rod(half: Vec2, radius: f32, pose: &Pose) -> Self {
        let length = sqrt(half.length_squared());
        Self { centre: pose.position, axis: pose.rotation.rotate(half / length), half: Vec2::new(length, 0.0), radius }
    }

    #[inline(always)]
    pub fn size(&self) -> f32 {
        self.half.x + self.half.y + self.radius
    }

    /// The corner furthest against `normal`, from the centre, and the flatter edge from it.
    #[inline(always)]
    pub fn tip(&self, normal: Vec2) -> (Vec2, Vec2) {
        let lean = unrotate(self.axis, normal);
        let arms = [self.axis * self.half.x.copysign(lean.x), self.axis.perp() * self.half.y.copysign(lean.y)];
        (-(arms[0] + arms[1]), arms[usize::from(lean.y.abs() < lean.x.abs())] * 2.0)
    }

    #[inline]
    pub fn against_ball(&self, centre: Vec2, radius: f32, margin: f32, order: Order) -> Verdict {
        let local = unrotate(self.axis, centre - self.centre);
        let beyond = local.abs() - self.half;
        let outside = Vec2::new(most(beyond.x, 0.0), most(beyond.y, 0.0));
        let (height, radii) = (most(beyond.x, beyond.y), self.radius + radius);
        let (distance, direction) = if height > LEAST_LENGTH {
            let distance = sqrt(outside.length_squared());
            (distance, outside / distance)
        } else {
            (height, [Vec2::Y, Vec2::X][usize::from(beyond.x > beyond.y)])
        };
        let depth = radii - distance;
        // Only a slanted capsule's axis is rounded.
        let is_slanted = (self.half.y == 0.0) & (self.axis.x * self.axis.y != 0.0);
        if is_slanted & is_doubtful(depth, margin, DOUBT * (self.size() + radius)) | (radii + self.size() < 1e-8) {
            return Verdict::Unsure;
        }
        if depth <= -margin {
            return Verdict::Apart;
        }
        let normal = self.axis.rotate(direction * local.map(sign));
        Verdict::Touching(RawManifold::single(normal * order, centre + normal * (0.5 * depth - radius), depth))
    }
}

/// `EXACT` is for two rectangles, whose separation is as exact as their poses.
#[inline]
pub(super) fn against_block<const EXACT: bool>(a: &Block, b: &Block, margin: f32, order: Order) -> Verdict {
    let offset = b.centre - a.centre;
    let turn = unrotate(a.axis, b.axis).abs();
    let shadow = |half: Vec2| Vec2::new(turn.x * half.x + turn.y * half.y, turn.y * half.x + turn.x * half.y);
    let seen = [unrotate(a.axis, offset), unrotate(b.axis, -offset)];
    let heights = [seen[0].abs() - (a.half + shadow(b.half)), seen[1].abs() - (b.half + shadow(a.half))];
    let best = heights.map(|height| most(height.x, height.y));
    let (height, radii) = (most(best[0], best[1]), a.radius + b.radius);
    let doubt = DOUBT * (a.size() + b.size()) + LEAST_LENGTH;
    if if EXACT { height >= margin } else { height > radii + margin + doubt } {
        return Verdict::Apart;
    }
    let owner = usize::from(best[1] > best[0]);
    let (face, other) = ([a, b][owner], [b, a][owner]);
    let side = usize::from(heights[owner].y >= heights[owner].x);
    let normal = [face.axis, face.axis.perp()][side] * sign(seen[owner].to_array()[side]);
    let (tip, run) = other.tip(normal);
    let flip = [1.0, -1.0][owner];
    Facing {
        normal,
        height,
        along: normal.perp_dot(offset * flip + tip),
        half_length: face.half.to_array()[1 - side],
        origin: other.centre,
        tip,
        run,
        tip_radius: other.radius,
        radii,
        order: order * flip,
    }
    .resolve::<EXACT>(margin, doubt)
}
