//! Keeping a walker on ground that falls away by slopes and steps, but not by a ledge.

use super::cast::Inside;
use super::scene::Touch;
use super::solver::Solver;
use crate::Space;
use glam::DVec3;

/// A way is halved up to this many times in search of a ledge, and half as often where there is no sign of one.
const MAX_HALVINGS: u32 = 10;

/// The ground under a place on the body's way.
#[derive(Clone, Copy)]
struct Sounding {
    above: DVec3,
    /// That of the body if it stood there.
    height: f64,
    touch: Touch,
}

impl<D: Space> Solver<'_, '_, D> {
    /// Puts a body that is not on its way up onto the ground, if that is within the skin or it has just walked off it.
    /// It walked from `start`.
    #[inline]
    pub fn keep_to_ground(&mut self, start: DVec3, may_snap: bool) -> Option<Touch> {
        if let Some(floor) = self.floor_among(|touch| self.rests_on(touch)) {
            return Some(floor);
        }
        let (slopes, mover, rounding) = (self.scene.slopes, self.scene.mover, 4.0 * self.skin());
        let snaps = may_snap && self.has_walked && mover.follows_floor(slopes.rise(self.scene.delta));
        // A body that follows a slope up overshoots its crest.
        let overshoot = slopes.rise(self.at - start).max(0.0) + rounding;
        let (way, step) = (slopes.horizontal(self.at - start).length(), self.step_height() + overshoot);
        let distance = match mover.snap {
            _ if !snaps => rounding,
            Some(distance) => f64::from(distance) + overshoot,
            None => way * slopes.max_gradient() + step,
        };
        let (mark, leg) = (self.mark(), self.trail.last_start().unwrap_or(start));
        if let Some(floor) = self.lower(distance)
            && (mover.snap.is_some()
                || slopes.rise(mark.at - self.at)
                    <= step + way.min(self.stride()) * slopes.gradient(floor.plane.normal)
                || self.is_no_ledge([leg, mark.at], distance, &floor) == Some(true))
        {
            self.note(&floor, true);
            return Some(floor);
        }
        self.go_back(&mark);
        None
    }

    /// The longest horizontal way over which the ground is judged by its ends.
    pub fn stride(&self) -> f64 {
        0.25 * self.scene.figure.size
    }

    /// Whether the ground under a leg leads to `floor` by slopes and steps alone. `None` if there is a gap in it.
    #[inline(never)]
    fn is_no_ledge(&mut self, [from, to]: [DVec3; 2], distance: f64, floor: &Touch) -> Option<bool> {
        let ends = [self.sound(from, distance)?, self.sound(to, distance)?];
        let is_floor_near = self.is_drop_within([&ends[1].touch, floor], self.finest_drop(0.0));
        Some(is_floor_near && self.is_joined(ends, distance, 0)?)
    }

    fn sound(&mut self, above: DVec3, distance: f64) -> Option<Sounding> {
        let slopes = self.scene.slopes;
        let touch = self.scene.cast(above, slopes.up * -distance, Inside::Blocks)?;
        let height = slopes.rise(above) - touch.plane.gap(above) / slopes.rise(touch.plane.normal);
        Some(Sounding { above, height, touch })
    }

    /// By bisection.
    fn is_joined(&mut self, [a, b]: [Sounding; 2], distance: f64, halvings: u32) -> Option<bool> {
        let way = self.scene.slopes.horizontal(b.above - a.above).length();
        let is_finest = way <= 0.5 * self.stride() || halvings == MAX_HALVINGS;
        let step = if is_finest { self.finest_drop(way) } else { self.step_height() + 4.0 * self.skin() };
        // A round body rolls off an edge by degrees, but the point that it touches drops at once.
        let is_smooth = a.height - b.height <= step + way * self.steepest_face([&a.touch, &b.touch])
            && self.is_drop_within([&a.touch, &b.touch], step);
        if is_finest || (is_smooth && (way <= self.stride() || 2 * halvings >= MAX_HALVINGS)) {
            return Some(is_smooth);
        }
        let middle = self.sound(a.above.midpoint(b.above), distance)?;
        Some(
            self.is_joined([a, middle], distance, halvings + 1)?
                && self.is_joined([middle, b], distance, halvings + 1)?,
        )
    }

    /// What is no ledge between two soundings that are too near to tell a step from a short slope.
    fn finest_drop(&self, way: f64) -> f64 {
        self.step_height() + 4.0 * self.skin() + way.max(0.5 * self.stride()) * self.scene.slopes.max_gradient()
    }

    /// Whether the second point is no more than `step` lower than the slope of either's face explains.
    fn is_drop_within(&self, [a, b]: [&Touch; 2], step: f64) -> bool {
        let (slopes, drop) = (&self.scene.slopes, a.point - b.point);
        slopes.rise(drop) <= step + slopes.horizontal(drop).length() * self.steepest_face([a, b])
    }

    fn steepest_face(&self, touches: [&Touch; 2]) -> f64 {
        let faces = touches.into_iter().filter(|touch| touch.is_face);
        faces.fold(0.0, |max, face| self.scene.slopes.gradient(face.plane.normal).max(max))
    }
}
