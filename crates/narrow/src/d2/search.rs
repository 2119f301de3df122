use super::convex::{Convex, Frame};
use super::math::{least, most};
use super::{Aabb, Placed};
use crate::bvh::Bvh;
use crate::vector::Vector;
use glam::{DVec2, Vec2};

/// A box, perhaps on the move, in which to look for the parts of a shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Search {
    pub centre: DVec2,
    pub half: DVec2,
    pub delta: DVec2,
    /// The share of `delta` to look along. Whoever is shown a part returns a new one.
    pub limit: f64,
}

/// What to return for a part, to see all the others too.
pub(super) const GO_ON: f64 = 1.0;

impl Search {
    #[inline]
    pub fn new(centre: DVec2, half: DVec2) -> Self {
        Self { centre, half, delta: DVec2::ZERO, limit: GO_ON }
    }

    #[inline]
    pub fn of_box(bounds: &Aabb) -> Self {
        let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
        Self::new((min + max) * 0.5, (max - min) * 0.5)
    }

    #[inline]
    pub fn around(shape: &Convex<'_>) -> Self {
        let ((left, right), (bottom, top)) = (shape.shadow(DVec2::X), shape.shadow(DVec2::Y));
        let (min, max) = (DVec2::new(left, bottom), DVec2::new(right, top));
        Self::new(shape.frame.origin + (min + max) * 0.5, (max - min) * 0.5 + shape.radius)
    }

    /// Around a shape in world space, as seen from `frame`.
    pub fn seen_from(frame: &Frame, shape: &Placed<'_>) -> Self {
        let seen = frame.localise(&Frame::of(&shape.pose));
        let around = Convex::of(shape.shape, seen).map(|convex| Self::around(&convex)).unwrap_or_else(|| {
            let own = Self::of_box(&shape.shape.own_bounds());
            Self::new(
                seen.place(own.centre),
                seen.rotation.abs() * own.half.x + seen.rotation.perp().abs() * own.half.y,
            )
        });
        // Rotations are of unit length only within rounding.
        around.grown(1e-6 * (seen.origin.abs().element_sum() + f64::from(shape.shape.reach())))
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { half: self.half + most(by, 0.0), ..self }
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
        most(apart.x, apart.y)
    }

    /// Whether the box stays outside one edge of a convex polygon all the way.
    pub fn passes(&self, corners: &[Vec2]) -> bool {
        corners.iter().zip(corners.iter().cycle().skip(1)).any(|(from, to)| {
            let inward = (to.as_dvec2() - from.as_dvec2()).perp();
            inward.dot(self.centre - from.as_dvec2()) + inward.abs().dot(self.half) + most(inward.dot(self.delta), 0.0)
                < 0.0
        })
    }

    /// Gives the items of a tree that the box meets, and perhaps a few more.
    pub fn visit(&self, tree: &Bvh<Vec2>, mut each: impl FnMut(u32) -> f64) {
        let Some(bounds) = tree.bounds() else { return };
        let size = self.centre.abs() + self.half + f64::from(Vector::max_element(bounds.min.abs() + bounds.max.abs()));
        let (centre, half) = (self.centre.as_vec2(), (self.half + size * f64::from(2.0 * f32::EPSILON)).as_vec2());
        if self.delta == DVec2::ZERO {
            tree.touching(&Aabb::around(centre, half), |item| _ = each(item));
        } else {
            let rounded_up = |limit: f64| (least(limit, 1.0) * 1.000_001) as f32;
            tree.cast(centre, half, self.delta.as_vec2(), rounded_up(self.limit), |item| rounded_up(each(item)));
        }
    }
}
