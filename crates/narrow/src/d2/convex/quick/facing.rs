//! From the face of greatest separation to a manifold.

use super::verdict::{Order, Verdict};
use crate::d2::RawManifold;
use crate::dimension::RawPoint;
use crate::scalar::{clamp, max};
use crate::tolerance::plane::CORNER_DOUBTS;
use crate::vector::sqrt;
use glam::{Vec2, Vec4};

/// The face of one core that best separates it from another, and the other's nearest corner: the tip.
///
/// The nearest points of the cores are the tip and a point of that face, whether they overlap or not.
pub(crate) struct Facing {
    /// Out of the face, in world space.
    pub normal: Vec2,
    /// The tip's height above the face.
    pub height: f32,
    /// The tip's place along the face, from its middle, towards the left of the normal.
    pub along: f32,
    pub half_length: f32,
    /// `origin + tip` is the tip in world space.
    pub origin: Vec2,
    pub tip: Vec2,
    /// The flatter edge from the tip.
    pub run: Vec2,
    pub tip_radius: f32,
    pub radii: f32,
    /// 1 if the face is `a`'s.
    pub order: Order,
}

/// Whether rounding decides if there is an overlap, or a contact.
#[inline(always)]
pub(crate) fn is_doubtful(depth: f32, margin: f32, doubt: f32) -> bool {
    (depth.abs() <= doubt) | ((depth + margin).abs() <= doubt)
}

/// A manifold that keeps the second point if it is within the margin, and `span` from the first.
#[inline(always)]
pub(crate) fn touching(normal: Vec2, [first, far]: [RawPoint<Vec2>; 2], span: f32, margin: f32) -> Verdict {
    // A mask clears an unused point without a branch.
    let is_kept = Vec4::splat(span).cmpne(Vec4::ZERO) & Vec4::splat(far.depth).cmpgt(-Vec4::splat(max(margin, 0.0)));
    let far = Vec4::select(is_kept, far.position.extend(far.depth).extend(0.0), Vec4::ZERO);
    let points = [first, RawPoint { position: Vec2::new(far.x, far.y), depth: far.z }];
    Verdict::Touching(RawManifold { normal, points, count: 1 + is_kept.bitmask() % 2, parts: [0; 2] })
}

impl Facing {
    /// `EXACT` says that the height needs no second opinion.
    #[inline(always)]
    pub fn resolve<const EXACT: bool>(&self, margin: f32, doubt: f32) -> Verdict {
        let tangent = self.normal.perp();
        let (advance, rise) = (tangent.dot(self.run), self.normal.dot(self.run));
        let onto_face = |along: f32| clamp(along, -self.half_length, self.half_length);
        let (first, second) = (onto_face(self.along), onto_face(self.along + advance));
        let mut tip = self.tip;
        if first != self.along {
            // A tip beside the face still counts if its edge lies flat across the face.
            let fraction = (first - self.along) / advance;
            if !(fraction > 0.0 && fraction <= 1.0 && rise * fraction <= 0.25 * doubt) {
                return self.corners(self.normal * self.height + tangent * (self.along - first), margin, doubt);
            }
            tip += self.run * fraction;
        }
        let depth = self.radii - self.height;
        if !EXACT && is_doubtful(depth, margin, doubt) {
            return Verdict::Unsure;
        }
        if depth <= -margin {
            return Verdict::Apart;
        }
        let fraction = (second - self.along) / advance;
        let far = self.point(self.tip + self.run * fraction, depth - max(rise * fraction, 0.0));
        touching(self.normal * self.order, [self.point(tip, depth), far], second - first, margin)
    }

    #[inline(always)]
    fn point(&self, core: Vec2, depth: f32) -> RawPoint<Vec2> {
        RawPoint { position: self.origin + (core + self.normal * (0.5 * depth - self.tip_radius)), depth }
    }

    /// The tip against the end of the face, from which it is `offset` away.
    #[inline(always)]
    fn corners(&self, offset: Vec2, margin: f32, doubt: f32) -> Verdict {
        let distance = sqrt(offset.length_squared());
        let depth = self.radii - distance;
        if (self.height <= CORNER_DOUBTS * doubt) | (self.run.dot(offset) < 0.0) | is_doubtful(depth, margin, doubt) {
            return Verdict::Unsure;
        }
        if depth <= -margin {
            return Verdict::Apart;
        }
        let normal = offset / distance;
        let position = self.origin + (self.tip + normal * (0.5 * depth - self.tip_radius));
        Verdict::Touching(RawManifold::single(normal * self.order, position, depth))
    }
}
