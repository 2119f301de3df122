//! The ground: a body is on it if the mover cannot lower it.

use super::cast::Inside;
use super::figure::widen;
use super::scene::Touch;
use super::slopes::Cone;
use super::solver::Solver;
use crate::Space;
use glam::DVec3;
use raak_narrow::internal::{Plane, Vicinity};

impl<D: Space> Solver<'_, '_, D> {
    /// The height of the body's lowest point.
    pub fn feet(&self) -> f64 {
        self.scene.slopes.rise(self.at) - self.scene.parts.body_height(-self.scene.slopes.up)
    }

    /// Whether the body can stand on this alone.
    #[inline]
    pub fn bears(&self, touch: &Touch) -> bool {
        self.scene.slopes.is_floor(touch.plane.normal) || self.is_on_edge(touch)
    }

    /// Whether this is the edge of a low step, which meets a curved or slanted underside at any angle.
    #[inline]
    pub fn is_on_edge(&self, touch: &Touch) -> bool {
        !touch.is_face && self.scene.slopes.rise(touch.plane.normal) > 0.01 && self.has_tread(touch)
    }

    fn has_tread(&self, &Touch { point, plane, .. }: &Touch) -> bool {
        let (slopes, reach, mut has_tread, mut is_covered) = (&self.scene.slopes, 4.0 * self.skin(), false, false);
        let height = self.step_height().max(self.scene.mover.ledge_nudge.into());
        if height > 0.0 && slopes.rise(point) - self.feet() <= height + 0.5 * reach {
            // The tread and the riser may be different parts, or different bodies.
            for (index, _) in self.scene.obstacles.iter().enumerate().filter(|(_, obstacle)| !obstacle.is_ignored) {
                self.scene.parts.faces_near(index, point, reach, |normal| {
                    has_tread |= slopes.is_floor(normal);
                    // Then the edge is at the foot of a steep face, and what seems a tread is its underside.
                    is_covered |= (slopes.rise(plane.normal)..slopes.min_rise).contains(&slopes.rise(normal))
                        && normal.dot(plane.normal) > 0.9;
                });
            }
        }
        has_tread && !is_covered
    }

    /// What the body stands on where it is.
    #[inline]
    pub fn floor(&self) -> Option<Touch> {
        self.floor_among(|touch| self.rests_on(touch) || self.scene.slopes.is_floor(touch.plane.normal))
    }

    /// What the body stands on, among some of its touches. Of several floors it takes one that has risen.
    #[inline]
    fn floor_among(&self, counts: impl Fn(&Touch) -> bool) -> Option<Touch> {
        let (slopes, bodies) = (&self.scene.slopes, &self.scene.world.bodies);
        let rise = |touch: &Touch| slopes.rise(widen(bodies.motion(touch.target.0)));
        let floors = self.touches.iter().filter(|touch| counts(touch) && self.bears(touch));
        floors.reduce(|best, next| if rise(next) > rise(best) { next } else { best }).copied().or_else(|| {
            (self.touches.len() > 1 && slopes.has_up()).then_some(())?;
            let mut cone = Cone::default();
            let places = self.cone(&counts, &mut cone);
            let (normal, pressed) = slopes.ground(&cone)?;
            let touch = self.touches[usize::from(places[pressed.trailing_zeros() as usize])];
            Some(Touch { plane: Plane { normal, offset: normal.dot(self.at) }, is_face: false, ..touch })
        })
    }

    /// Lets the body sink, along whatever is too steep to bear it, until it is on the ground. After `None` it has
    /// found none within `distance`, and may have moved.
    pub fn lower(&mut self, mut distance: f64) -> Option<Touch> {
        for _ in 0..8 {
            if let Some(floor) = self.floor_among(|touch| self.rests_on(touch)) {
                return Some(floor);
            }
            // Whether a passage really closes in shows only further down.
            let range = if self.touches.len() > 1 { distance.max(self.stride()) } else { distance };
            let fall = self.resting_cone().project(self.scene.slopes.up * -range).0;
            let hit = self.probe(fall).filter(|hit| hit.1 * range <= distance)?;
            self.arrive(fall, Some(&hit), 0.0);
            distance -= hit.1 * range;
        }
        None
    }

    /// Puts a body that is not on its way up onto the ground, if that is within the skin or it has just walked off it.
    /// It walked from `start`.
    #[inline]
    pub fn keep_to_ground(&mut self, start: DVec3, may_snap: bool) -> Option<Touch> {
        if let Some(floor) = self.floor_among(|touch| self.rests_on(touch)) {
            return Some(floor);
        }
        let (slopes, mover, rounding) = (self.scene.slopes, self.scene.mover, 4.0 * self.skin());
        let (made, snaps) =
            (self.at - start, may_snap && self.has_walked && mover.follows_floor(slopes.rise(self.scene.delta)));
        // A body that follows a slope up overshoots its crest.
        let overshoot = slopes.rise(made).max(0.0) + rounding;
        let drop_over = |way: f64| way * slopes.max_gradient() + self.step_height();
        let (distance, surely_joined) = match mover.snap {
            _ if !snaps => (rounding, f64::INFINITY),
            Some(distance) => (f64::from(distance) + overshoot, f64::INFINITY),
            None => (drop_over(slopes.horizontal(made).length()) + overshoot, drop_over(self.stride()) + overshoot),
        };
        let (mark, leg) = (self.mark(), self.trail.last_start().unwrap_or(start));
        let floor = self.lower(distance);
        if floor.is_some()
            && (slopes.rise(mark.at - self.at) <= surely_joined || self.is_joined([leg, mark.at], distance))
        {
            return floor.inspect(|floor| self.note(floor, true));
        }
        self.go_back(&mark);
        None
    }

    /// The horizontal way over which the ground may fall as the steepest floor does, and still be no ledge.
    fn stride(&self) -> f64 {
        0.25 * self.scene.figure.size
    }

    /// Whether the ground under a leg falls away by slopes and steps alone. A dash off a ledge is not snapped down.
    fn is_joined(&mut self, [from, to]: [DVec3; 2], distance: f64) -> bool {
        const MAX_SAMPLES: f64 = 32.0;
        let (slopes, way) = (self.scene.slopes, self.scene.slopes.horizontal(to - from).length());
        let count = (way / self.stride()).min(MAX_SAMPLES) as u32 + 1;
        let max_drop = way / f64::from(count) * slopes.max_gradient() + self.step_height() + 4.0 * self.skin();
        let mut last = f64::NEG_INFINITY;
        (0..=count).all(|sample| {
            let above = from.lerp(to, f64::from(sample) / f64::from(count));
            self.scene.cast(above, slopes.up * -distance, Inside::Blocks).is_some_and(|Touch { plane, .. }| {
                let height = slopes.rise(above) - plane.gap(above) / slopes.rise(plane.normal);
                core::mem::replace(&mut last, height) - height <= max_drop
            })
        })
    }
}
