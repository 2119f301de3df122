//! The ground: a body is on it if the mover cannot lower it.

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
        let (slopes, range, mut has_tread, mut is_covered) = (&self.scene.slopes, 4.0 * self.skin(), false, false);
        let height = self.step_height().max(self.scene.mover.ledge_nudge.into());
        if height > 0.0 && self.is_within_step(point, self.at, height) {
            // The tread and the riser may be different parts, or different bodies.
            for (index, _) in self.scene.obstacles.iter().enumerate().filter(|(_, obstacle)| !obstacle.is_ignored) {
                self.scene.parts.faces_near(index, point, range, |normal| {
                    has_tread |= slopes.is_floor(normal);
                    // Then the edge is at the foot of a steep face, and what seems a tread is its underside.
                    is_covered |= (slopes.rise(plane.normal)..slopes.min_rise).contains(&slopes.rise(normal))
                        && normal.dot(plane.normal) > 0.9;
                });
            }
        }
        has_tread && !is_covered
    }

    /// Whether a point is at most `height` above the body's feet at a place, or above a slope that it is about on. There
    /// a round body meets even the smallest lip well above its feet.
    pub fn is_within_step(&self, point: DVec3, at: DVec3, height: f64) -> bool {
        let (scene, slack, mut is_lip) = (&*self.scene, 2.0 * self.skin(), false);
        if scene.slopes.rise(point - at) + scene.parts.body_height(-scene.slopes.up) <= height + slack {
            return true;
        }
        for (index, _) in scene.obstacles.iter().enumerate().filter(|(_, obstacle)| !obstacle.is_ignored) {
            scene.parts.faces_near(index, point, height + slack, |normal| {
                if scene.slopes.is_floor(normal) {
                    let (sole, limit) = (scene.parts.body_height(-normal), height * scene.slopes.rise(normal) + slack);
                    let above_floor = scene.parts.plane(index, normal).gap(point) + sole;
                    is_lip |= (slack..=limit).contains(&above_floor) && normal.dot(point - at) + sole <= limit;
                }
            });
        }
        is_lip
    }

    /// What the body stands on where it is.
    #[inline]
    pub fn floor(&self) -> Option<Touch> {
        self.floor_among(|touch| self.rests_on(touch) || self.scene.slopes.is_floor(touch.plane.normal))
    }

    /// What the body stands on, among some of its touches. Of several floors it takes one that has risen.
    #[inline]
    pub fn floor_among(&self, counts: impl Fn(&Touch) -> bool) -> Option<Touch> {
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
        let (start, slopes) = (self.at, self.scene.slopes);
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
            // A long way down a steep face would throw it sideways. That is a fall, which takes its time.
            let max_drift = slopes.horizontal(self.scene.delta).length() + self.scene.figure.size / 16.0;
            (slopes.horizontal(self.at - start).length() <= max_drift + 8.0 * self.skin()).then_some(())?;
        }
        None
    }
}
