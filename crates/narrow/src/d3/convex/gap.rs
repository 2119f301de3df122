//! What the convex routines are asked, and what they answer.

use crate::d3::shapes::primitive::Convex;
use glam::DVec3;

/// How two shapes `a` and `b` lie.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Minus the depth when they overlap.
    pub distance: f64,
    /// From `a` to `b`.
    pub normal: DVec3,
    /// The point of `a` nearest to `b`, or deepest in it. Where flat faces overlap it may lie beside the overlap.
    pub on_a: DVec3,
}

impl Gap {
    #[inline]
    pub fn on_b(&self) -> DVec3 {
        self.on_a + self.normal * self.distance
    }

    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, on_a: self.on_b(), ..self }
    }

    /// How far apart they are along a unit vector, which is at most the signed distance.
    #[inline]
    pub fn separation(a: &Convex, b: &Convex, normal: DVec3) -> f64 {
        -b.height(-normal) - a.height(normal)
    }

    /// With the [`separation`](Self::separation) as its distance.
    pub fn along(a: &Convex, b: &Convex, normal: DVec3) -> Self {
        let distance = Self::separation(a, b, normal);
        Self { distance, normal, on_a: a.core.support(normal) + normal * a.radius }
    }

    /// Between two points; `fallback` gives the normal if they are one.
    #[inline]
    pub(super) fn between(on_a: DVec3, on_b: DVec3, noise: f64, fallback: impl FnOnce() -> DVec3) -> Self {
        let distance = (on_b - on_a).length();
        Self { distance, normal: if distance > noise { (on_b - on_a) / distance } else { fallback() }, on_a }
    }
}

/// What a method needs besides the two cores.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    /// It may give up once it knows the cores to be further apart.
    pub limit: f64,
    /// Or that a plane keeps them so while `a` makes this move.
    pub way: DVec3,
    pub noise: f64,
}

impl Wanted {
    #[inline]
    pub fn rules_out(&self, separation: f64, normal: DVec3) -> bool {
        (separation > self.limit) & (separation - normal.dot(self.way) > self.limit)
    }
}
