//! A straight move, and how it ends.

use crate::d2::affine::Isometry;
use crate::d2::math::length;
use crate::d2::{Placed, RawHit, RawManifold};
use crate::scalar::{max, min};
use crate::tolerance::plane::ROUNDED;
use crate::touch;
use glam::{DVec2, Vec2};

/// A straight move of `a` past `b`, and how finely it can be judged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub delta: DVec2,
    /// The length of `delta`.
    pub speed: f64,
    /// Shapes this near or this deep only touch.
    pub tolerance: f64,
    /// An approach of no more than this over the whole move is sliding.
    pub slack: f64,
    /// Whether a graze is a hit.
    pub is_ray: bool,
    /// Whether the move goes on past its first hit, and so may be inside some parts.
    pub passes_through: bool,
}

impl Motion {
    /// A move by a `delta` that the game gave, so that only its direction is rounded.
    #[inline(always)]
    pub fn given(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>) -> Self {
        let (delta, speed) = (delta.as_dvec2(), length(delta.as_dvec2()));
        let tolerance = touch::tolerance(a.pose.position, b.pose.position, lesser_reach(a, b)).into();
        let slack = f64::from(ROUNDED) * speed;
        Self { delta, speed, tolerance, slack, is_ray: a.shape.is_point(), passes_through: false }
    }

    /// Whether an overlap at the start is more than a touch.
    #[inline]
    pub fn is_deep(&self, manifold: &RawManifold) -> bool {
        f64::from(manifold.depth()) > self.tolerance
    }

    /// Whether the move goes into a surface with this outward normal.
    #[inline]
    pub fn presses(&self, normal: DVec2) -> bool {
        -normal.dot(self.delta) > self.slack
    }

    /// Whether the start is clearly in front of the surface that was struck.
    #[inline]
    pub fn starts_clear_of(&self, impact: &Impact) -> bool {
        impact.time > 0.0 && -impact.normal.dot(self.delta) * impact.time > self.tolerance
    }
}

/// A first touch, with `b` at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub time: f64,
    /// Out of `b`.
    pub normal: DVec2,
    pub point: DVec2,
    pub parts: [u32; 2],
}

impl Impact {
    /// The impact of `a` moving by `delta`, from that of `b` moving the other way.
    #[inline]
    pub fn reversed(&self, delta: DVec2) -> Self {
        let [of_b, of_a] = self.parts;
        Self { normal: -self.normal, point: self.point + delta * self.time, parts: [of_a, of_b], ..*self }
    }

    /// The same impact, if `parent` is the frame that it was given in.
    #[inline]
    pub fn within(&self, parent: &Isometry) -> Self {
        Self { normal: parent.rotation.rotate(self.normal), point: parent.place(self.point), ..*self }
    }

    #[inline]
    pub fn hit(&self, position: Vec2) -> RawHit {
        let (time, point, normal) = (self.time as f32 + 0.0, self.point.as_vec2(), self.normal.as_vec2() + Vec2::ZERO);
        RawHit { time, point, normal, position, started_inside: false, parts: self.parts }
    }

    /// Whether it happens by `limit`, as the game will see its time.
    #[inline]
    pub fn is_by(&self, limit: f64) -> bool {
        max(self.time, 0.0) as f32 <= min(limit, 1.0) as f32
    }
}

/// How a move ends early.
pub(crate) enum Stop {
    Inside(RawManifold),
    At(Impact),
}

/// Two shapes meet no further than this from one of their positions.
#[inline(always)]
pub(crate) fn lesser_reach(a: &Placed<'_>, b: &Placed<'_>) -> f32 {
    if a.shape.as_ball() == Some(0.0) { 0.0 } else { min(a.shape.reach(), b.shape.reach()) }
}
