//! Rectangles and capsules. A capsule is a rounded rectangle of no height, so one closed form serves both.

use super::facing::{Facing, is_doubtful, touching};
use super::verdict::{Choice, Order, Verdict};
use crate::d2::math::unrotate;
use crate::d2::shapes::shape::Kind;
use crate::d2::{Placed, RawManifold};
use crate::dimension::RawPoint;
use crate::scalar::max;
use crate::tolerance::plane::MIN_QUICK_SIZE;
use crate::tolerance::{DOUBT, MIN_LENGTH};
use crate::vector::{Vector, sqrt};
use glam::Vec2;

/// A rounded rectangle in world space.
#[derive(Clone, Copy)]
pub(crate) struct RoundRect {
    pub centre: Vec2,
    pub axis: Vec2,
    pub half: Vec2,
    pub radius: f32,
}

#[inline(always)]
pub(crate) fn sign(value: f32) -> f32 {
    1f32.copysign(value)
}

impl RoundRect {
    #[inline(always)]
    pub fn of_rect(&Placed { shape, pose, .. }: &Placed<'_>) -> Option<Self> {
        let Kind::Rect { half } = shape.0 else { return None };
        Some(Self { centre: pose.position, axis: pose.rotation, half, radius: 0.0 })
    }

    #[inline(always)]
    pub fn of(placed: &Placed<'_>) -> Option<Self> {
        let (&Kind::Rod { half, radius }, pose) = (&placed.shape.0, placed.pose) else { return Self::of_rect(placed) };
        let (axis, length) = match (half.x == 0.0, half.y == 0.0) {
            (_, true) => (pose.rotation, half.x),
            (true, _) => (pose.rotation.perp(), half.y),
            _ => (pose.rotation.rotate(half / sqrt(half.length_squared())), sqrt(half.length_squared())),
        };
        Some(Self { centre: pose.position, axis, half: Vec2::new(length, 0.0), radius })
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
        (-(arms[0] + arms[1]), Choice::at_least(lean.y.abs(), lean.x.abs()).of(arms[0], arms[1]) * 2.0)
    }

    /// The depth of a rounded box at `local` in this rect's frame, and the normal as if `local` had no signs. With
    /// `is_exact`, the depth needs no second opinion.
    #[inline(always)]
    fn meet(&self, local: Vec2, half: Vec2, radius: f32, margin: f32, is_exact: bool) -> Result<(f32, Vec2), Verdict> {
        let beyond = local.abs() - (self.half + half);
        let (outside, radii) = (Vec2::new(max(beyond.x, 0.0), max(beyond.y, 0.0)), self.radius + radius);
        let size = self.size() + (half.x + half.y + radius);
        let far = (radii + margin.abs() + DOUBT * size) * (1.0 + DOUBT) + MIN_LENGTH;
        if outside.length_squared() > far * far {
            return Err(Verdict::Apart);
        }
        // Cores that overlap part by the nearest side.
        let (height, side) = (max(beyond.x, beyond.y), Choice::at_least(beyond.y, beyond.x).of(Vec2::Y, Vec2::X));
        let (inside, length) = (Choice::at_least(MIN_LENGTH, height), sqrt(outside.length_squared()));
        let depth = radii - inside.of(height, length);
        if !is_exact & is_doubtful(depth, margin, DOUBT * size) | (size < MIN_QUICK_SIZE) {
            return Err(Verdict::Unsure);
        }
        if depth <= -margin {
            return Err(Verdict::Apart);
        }
        Ok((depth, inside.of(side, outside / max(length, MIN_LENGTH))))
    }

    #[inline(always)]
    pub fn against_ball(&self, centre: Vec2, radius: f32, margin: f32, order: Order) -> Verdict {
        let local = unrotate(self.axis, centre - self.centre);
        // Only a capsule's axis is rounded.
        let (depth, direction) = match self.meet(local, Vec2::ZERO, radius, margin, self.half.y > 0.0) {
            Ok(found) => found,
            Err(verdict) => return verdict,
        };
        let normal = self.axis.rotate(direction * signs(local));
        Verdict::Touching(RawManifold::single(normal * order, centre + normal * (0.5 * depth - radius), depth))
    }

    /// For a rect whose sides are parallel to this one's. `half` is its half size in this one's frame.
    #[inline(always)]
    fn against_square(&self, other: &Self, half: Vec2, margin: f32, order: Order, is_exact: bool) -> Verdict {
        let local = unrotate(self.axis, other.centre - self.centre);
        let (depth, direction) = match self.meet(local, half, other.radius, margin, is_exact) {
            Ok(found) => found,
            Err(verdict) => return verdict,
        };
        // Along the normal both points are on this core's side; across it they end the stretch that the cores share.
        let onto_side = direction * f32::MAX;
        let onto_core = |point: Vec2| Vector::min(Vector::max(point, -self.half) + onto_side, self.half);
        let (start, end) = (onto_core(local.abs() - half), onto_core(local.abs() + half));
        let (axes, lift) = ([self.axis * sign(local.x), self.axis.perp() * sign(local.y)], self.radius - 0.5 * depth);
        let turned = |local: Vec2| axes[0] * local.x + axes[1] * local.y;
        let point = |core: Vec2| RawPoint { position: self.centre + turned(core + direction * lift), depth };
        touching(turned(direction) * order, [point(start), point(end)], (end - start).element_sum(), margin)
    }
}

#[inline(always)]
fn signs(vector: Vec2) -> Vec2 {
    Vec2::new(sign(vector.x), sign(vector.y))
}

/// The separating axis test (SAT). `EXACT` is for two rectangles, whose separation is as exact as their poses.
#[inline(always)]
pub(crate) fn against_rect<const EXACT: bool>(a: &RoundRect, b: &RoundRect, margin: f32, order: Order) -> Verdict {
    let offset = b.centre - a.centre;
    let turn = unrotate(a.axis, b.axis).abs();
    let shadow = |half: Vec2| Vec2::new(turn.x * half.x + turn.y * half.y, turn.y * half.x + turn.x * half.y);
    if (turn.x == 0.0) | (turn.y == 0.0) {
        return a.against_square(b, shadow(b.half), margin, order, EXACT);
    }
    let seen = [unrotate(a.axis, offset), unrotate(b.axis, -offset)];
    let heights = [seen[0].abs() - (a.half + shadow(b.half)), seen[1].abs() - (b.half + shadow(a.half))];
    let best = heights.map(|height| max(height.x, height.y));
    let (height, radii) = (max(best[0], best[1]), a.radius + b.radius);
    let doubt = DOUBT * (a.size() + b.size()) + MIN_LENGTH;
    if if EXACT { height >= margin } else { height > radii + margin + doubt } {
        return Verdict::Apart;
    }
    let face = |rect: &RoundRect, seen: Vec2, heights: Vec2| {
        let side = Choice::at_least(heights.y, heights.x);
        let normal = side.of(rect.axis.perp() * sign(seen.y), rect.axis * sign(seen.x));
        (normal, side.of(rect.half.x, rect.half.y))
    };
    let (faces, owner) =
        ([face(a, seen[0], heights[0]), face(b, seen[1], heights[1])], Choice::at_least(best[0], best[1]));
    let (normal, flip) = (owner.of(faces[0].0, faces[1].0), owner.of(1.0, -1.0));
    let other = RoundRect {
        centre: owner.of(b.centre, a.centre),
        axis: owner.of(b.axis, a.axis),
        half: owner.of(b.half, a.half),
        radius: owner.of(b.radius, a.radius),
    };
    let (tip, run) = other.tip(normal);
    Facing {
        normal,
        height,
        along: normal.perp_dot(offset * flip + tip),
        half_length: owner.of(faces[0].1, faces[1].1),
        origin: other.centre,
        tip,
        run,
        tip_radius: other.radius,
        radii,
        order: order * flip,
    }
    .resolve::<EXACT>(margin, doubt)
}
