//! The line of a straight move, against the rounded Minkowski difference of two convex shapes.

use super::minkowski::{DifferenceEdge, for_each_edge};
use super::motion::{Impact, Motion};
use crate::d2::math::length;
use crate::d2::shapes::convex::Convex;
use crate::scalar::{clamp, max, min, sqrt};
use crate::tolerance::plane::PARALLEL;
use glam::DVec2;

/// How far `b` sticks into the corridor of `a` from its right edge and from its left, times the speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor([f64; 2]);

impl Corridor {
    #[inline(always)]
    pub fn new(a: &Convex<'_>, b: &Convex<'_>, motion: &Motion) -> Self {
        let left = motion.delta.perp();
        let ((low_a, high_a), (low_b, high_b)) = (a.shadow(left), b.shadow(left));
        let (offset, radii) = ((b.map.origin - a.map.origin).dot(left), (a.radius + b.radius) * motion.speed);
        Self([radii + (offset + (high_b - low_a)), radii - (offset + (low_b - high_a))])
    }

    #[inline]
    pub fn is_free(&self) -> bool {
        self.is_free_by(0.0)
    }

    #[inline]
    pub fn is_free_by(&self, room: f64) -> bool {
        min(self.0[0], self.0[1]) < -room
    }

    /// Whether `b` only brushes the right edge of the corridor, and the left.
    #[inline]
    pub fn grazes(&self, motion: &Motion) -> [bool; 2] {
        // Shapes smaller than the rounding of their positions must still be able to meet.
        let thin = min(motion.tolerance * motion.speed, 0.25 * (self.0[0] + self.0[1]));
        self.0.map(|inside| inside <= thin)
    }
}

/// Where the endless line of a move first brings two shapes together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    /// Its time may be below 0 or above 1.
    pub impact: Impact,
    /// Whether the shapes are known to part again by time 0.
    pub is_past: bool,
}

impl Passage {
    /// The shapes meet at `t` when the difference holds `-delta * t`, so this is a ray cast from the origin.
    #[inline]
    pub fn new(a: &Convex<'_>, b: &Convex<'_>, motion: &Motion) -> Option<Self> {
        let ray = Ray { way: -motion.delta, square: motion.delta.length_squared(), radius: a.radius + b.radius };
        let (mut face, mut corner, mut is_past) = (None, None::<(f64, DVec2, usize)>, false);
        let mut try_corner = |point: DVec2, index: usize| {
            if let Some(time) = ray.disc(point).filter(|&time| corner.is_none_or(|(first, ..)| time < first)) {
                corner = Some((time, point, index));
            }
        };
        if a.len() + b.len() == 2 {
            try_corner(a.corner(0) - b.corner(0), 0);
        } else {
            for_each_edge(a, b, |edge| {
                try_corner(edge.from, edge.corners[0]);
                let (from, to) = (ray.way.perp_dot(edge.from), ray.way.perp_dot(edge.to));
                if to < from {
                    face = ray.face(&edge, from, to).map(|found| (found, edge)).or(face);
                } else if ray.radius == 0.0 && from < to && from <= 0.0 && to >= 0.0 {
                    is_past = edge.from.perp_dot(edge.to - edge.from) <= 0.0;
                }
            });
        }
        let (time, normal, point) = if let Some(((time, normal), edge)) = face {
            let on_b = || b.corner(edge.corners[1]) + normal * b.radius;
            let on_a = || a.corner(edge.corners[0]) + motion.delta * time - normal * a.radius;
            (time, normal, if edge.owner == 0 { on_b() } else { on_a() })
        } else {
            let (time, centre, index) = corner?;
            let away = centre - ray.way * time;
            let normal =
                if ray.radius > 0.0 && away != DVec2::ZERO { away / length(away) } else { ray.way / motion.speed };
            (time, normal, a.corner(index) + motion.delta * time - normal * a.radius)
        };
        Some(Self { impact: Impact { time, normal, point, parts: [0; 2] }, is_past })
    }
}

/// From the origin, at a polygon grown by `radius`.
struct Ray {
    way: DVec2,
    square: f64,
    radius: f64,
}

impl Ray {
    /// With `aside` the centre's distance from the line times the speed, half the chord is `sqrt(room)` over the speed.
    #[inline(always)]
    fn disc(&self, centre: DVec2) -> Option<f64> {
        let aside = self.way.perp_dot(centre);
        let room = self.radius * self.radius * self.square - aside * aside;
        (room >= 0.0).then(|| (self.way.dot(centre) - sqrt(room)) / self.square)
    }

    /// The time and inward normal at an edge that faces the ray, whose ends are `from` and `to` left of it.
    #[inline(always)]
    fn face(&self, edge: &DifferenceEdge, from: f64, to: f64) -> Option<(f64, DVec2)> {
        let widest = self.radius * self.radius * self.square;
        if (from < 0.0 && from * from > widest) || (to > 0.0 && to * to > widest) {
            return None;
        }
        let run = edge.to - edge.from;
        let span = length(run);
        let normal = run.perp() / span;
        let shift = self.radius * self.way.perp_dot(normal);
        if from < shift || to > shift {
            return None;
        }
        let time = (edge.from.perp_dot(run) + self.radius * span) / (to - from);
        // An edge all but along the ray can give any time, so keep it on the edge.
        let [start, end] = [edge.from, edge.to].map(|end| self.way.dot(end - normal * self.radius));
        let (along, low, high) = (time * self.square, min(start, end), max(start, end));
        let is_steep = (from - to) * (from - to) > PARALLEL * PARALLEL * self.square * span * span;
        Some((if is_steep { time } else { clamp(along, low, high) / self.square }, normal))
    }
}
