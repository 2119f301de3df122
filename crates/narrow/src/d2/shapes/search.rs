//! A box in which to look for the parts of a shape.

use super::convex::Convex;
use crate::bvh::Bvh;
use crate::d2::Aabb;
use crate::d2::affine::{Affine, Isometry};
use crate::scalar::{max, min};
use crate::tolerance::plane::{ON_LINE, PADDING, ROUNDED};
use crate::vector::Vector;
use glam::{DVec2, Vec2};

/// A box, perhaps on the move, in which to look for the parts of a shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub centre: DVec2,
    pub half: DVec2,
    pub delta: DVec2,
    /// The fraction of `delta` to look along. Whoever is shown a part returns a new one.
    pub limit: f64,
}

/// What to return for a part, to see all the others too.
pub(crate) const GO_ON: f64 = 1.0;

impl Search {
    #[inline]
    pub fn new(centre: DVec2, half: DVec2) -> Self {
        Self { centre, half, delta: DVec2::ZERO, limit: GO_ON }
    }

    #[inline]
    pub fn of_box(bounds: &Aabb) -> Self {
        let (low, high) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
        Self::new((low + high) * 0.5, (high - low) * 0.5)
    }

    #[inline]
    pub fn around(shape: &Convex<'_>) -> Self {
        let ((left, right), (bottom, top)) = (shape.shadow(DVec2::X), shape.shadow(DVec2::Y));
        let (low, high) = (DVec2::new(left, bottom), DVec2::new(right, top));
        Self::new(shape.map.origin + (low + high) * 0.5, (high - low) * 0.5 + shape.radius)
    }

    /// Around its image.
    #[inline]
    pub fn mapped(&self, map: &Affine) -> Self {
        let half = map.x.abs() * self.half.x + map.y.abs() * self.half.y;
        Self { centre: map.origin + map.vector(self.centre), half, delta: map.vector(self.delta), ..*self }
    }

    /// Around all that a map takes into it. A map keeps the fractions of a move, so limits stay as they are.
    #[inline]
    pub fn unmapped(&self, map: &Affine) -> Self {
        if *map == Affine::IDENTITY {
            return *self;
        }
        self.grown(ON_LINE * (self.centre.abs() + map.origin.abs()).element_sum()).mapped(&map.inverse())
    }

    /// Around the same box, if `parent` is the frame that it was given in.
    #[inline]
    pub fn within(&self, parent: &Isometry) -> Self {
        self.mapped(&Affine::of(parent)).padded(parent)
    }

    /// With room for the rounding of the rotation that brought it out of `parent`.
    #[inline]
    pub fn padded(self, parent: &Isometry) -> Self {
        self.grown(PADDING * (parent.origin.abs() + (self.centre - parent.origin).abs() + self.half).element_sum())
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { half: self.half + max(by, 0.0), ..self }
    }

    #[inline]
    pub fn along(self, delta: DVec2, limit: f64) -> Self {
        Self { delta, limit, ..self }
    }

    /// The box around the whole way.
    #[inline]
    pub fn swept(&self) -> Self {
        Self::new(self.centre + self.delta * 0.5, self.half + self.delta.abs() * 0.5)
    }

    /// How far this box must grow to touch the other; at most 0 if it does.
    #[inline]
    pub fn gap_to(&self, other: &Self) -> f64 {
        let apart = (self.centre - other.centre).abs() - (self.half + other.half);
        max(apart.x, apart.y)
    }

    /// Whether the box stays outside one edge of a convex polygon all the way.
    pub fn passes(&self, corners: &[Vec2]) -> bool {
        corners.iter().zip(corners.iter().cycle().skip(1)).any(|(from, to)| {
            let inward = (to.as_dvec2() - from.as_dvec2()).perp();
            inward.dot(self.centre - from.as_dvec2()) + inward.abs().dot(self.half) + max(inward.dot(self.delta), 0.0)
                < 0.0
        })
    }

    /// Whether the box may meet the outside of an edge of a solid. On the move, it meets only those that face it.
    #[inline]
    pub fn may_meet(&self, [from, to]: [DVec2; 2]) -> bool {
        let (edge, left) = (Self::new((from + to) * 0.5, (to - from).abs() * 0.5), self.delta.perp());
        let is_in_the_way = || {
            let width = left.abs().dot(self.half) + 0.5 * left.dot(to - from).abs();
            left.dot(to - from) < 0.0 && left.dot(edge.centre - self.centre).abs() <= width
        };
        edge.gap_to(&self.swept()) <= 0.0 && (self.delta == DVec2::ZERO || is_in_the_way())
    }

    /// The centre and half size in single precision, with room for the rounding of tests against boxes in `bounds`.
    #[inline]
    pub fn rounded(&self, bounds: &Aabb) -> [Vec2; 2] {
        let size = self.centre.abs() + self.half + f64::from(Vector::max_element(bounds.min.abs() + bounds.max.abs()));
        let half = (self.half + size * f64::from(ROUNDED)).as_vec2();
        // Only a shape that was scaled down twice over can put a search out of range. It then looks at everything.
        let is_in_range = (size + self.delta.abs()).as_vec2().cmplt(Vec2::splat(0.25 * f32::MAX)).all();
        if is_in_range { [self.centre.as_vec2(), half] } else { [Vec2::ZERO, Vec2::MAX] }
    }

    /// Gives the items of a tree that the box meets, and perhaps a few more.
    pub fn visit(&self, tree: &Bvh<Vec2>, mut each: impl FnMut(u32) -> f64) {
        let Some(bounds) = tree.bounds() else { return };
        let [centre, half] = self.rounded(&bounds);
        if self.delta == DVec2::ZERO || half == Vec2::MAX {
            tree.touching(&Aabb::around(centre, half), |item| _ = each(item));
        } else {
            let rounded_up = |limit: f64| (min(limit, 1.0) * (1.0 + PADDING)) as f32;
            tree.cast(centre, half, self.delta.as_vec2(), rounded_up(self.limit), |item| rounded_up(each(item)));
        }
    }
}
