//! Ways past an obstacle that sliding would not find. Each is a trial, which changes nothing unless it works.

use super::Response;
use super::cast::Inside;
use super::planes::{NOISE, Pressed, without};
use super::scene::Touch;
use super::slopes::Cone;
use super::solver::{Places, Solver};
use crate::Space;
use glam::DVec3;
use raak_narrow::internal::{Plane, Vicinity};
use smallvec::SmallVec;

/// Something that a step may get over.
struct Wall {
    /// The horizontal unit vector into it.
    inward: DVec3,
    /// The body is over it once it is behind this.
    plane: Plane,
}

impl<D: Space> Solver<'_, '_, D> {
    /// Tries to get past what holds the body back. Returns the share of `wish` that this took.
    #[inline]
    pub fn get_past(&mut self, wish: DVec3, mut pressed: Pressed, places: &Places) -> Option<f64> {
        let (slopes, mover, mut walls) = (self.scene.slopes, self.scene.mover, SmallVec::<[Wall; 4]>::new());
        while pressed != 0 {
            let touch = &self.touches[usize::from(places[pressed.trailing_zeros() as usize])];
            let normal = touch.plane.normal;
            pressed &= pressed - 1;
            if !slopes.has_up() || slopes.is_ceiling(normal) {
                if self.nudge > 0.0 && self.nudge(*touch, wish).is_some() {
                    return Some(0.0);
                }
            } else if !slopes.is_floor(normal) && slopes.horizontal(wish).dot(normal) < 0.0 {
                let (inward, is_edge) =
                    (slopes.horizontal(-normal).normalize(), !touch.is_face && self.scene.parts.is_round());
                // Rolling over an edge leaves its tangent plane only slowly, so that counts as upright.
                let upright = Plane { normal: -inward, offset: -inward.dot(self.at) };
                walls.push(Wall {
                    inward,
                    plane: if is_edge || self.is_on_edge(touch) { upright } else { touch.plane },
                });
            }
        }
        let is_walking = self.has_walked && slopes.rise(wish) <= 0.0;
        let height = if is_walking { self.step_height() } else { mover.ledge_nudge.into() };
        (!walls.is_empty() && height > 0.0).then_some(())?;
        let (mark, time) = (self.mark(), self.time);
        let spent = self.step_up(slopes.horizontal(wish), &walls, height);
        if spent.is_none() {
            self.go_back(&mark);
            self.time = time;
        }
        spent
    }

    #[inline]
    pub fn step_height(&self) -> f64 {
        self.scene.mover.step_height.map_or(self.scene.figure.size / 16.0, f64::from)
    }

    /// The same slide from a raised start: up, along `forward`, and down onto a floor no more than `height` above the
    /// body's feet.
    fn step_up(&mut self, forward: DVec3, walls: &[Wall], height: f64) -> Option<f64> {
        let (slopes, skin, start) = (self.scene.slopes, self.skin(), self.at);
        for _ in 0..3 {
            let motion = self.resting_cone().project(slopes.up * (height - slopes.rise(self.at - start))).0;
            let hit = (slopes.rise(motion) > skin).then(|| self.probe(motion))?;
            self.arrive(motion, hit.as_ref(), 0.0);
            if hit.is_none_or(|(touch, _)| slopes.is_ceiling(touch.plane.normal)) {
                break;
            }
        }

        // One stair at a time; and however slow the move, far enough to stand on it.
        let portion = ((0.5 * self.scene.figure.size + 8.0 * skin) / forward.length()).min(1.0);
        let foothold = |&Wall { inward, .. }: &Wall| inward * (4.0 * skin - portion * forward.dot(inward)).max(0.0);
        let (mut wish, mut spent) = (forward * portion + walls.iter().map(foothold).sum::<DVec3>(), 0.0);
        let raised = self.at;
        let is_past = |at: DVec3| walls.iter().any(|wall| (at - start).dot(wall.inward) > 2.0 * skin);
        let is_over =
            |at: DVec3| (at - raised).dot(forward) > 0.0 && walls.iter().any(|wall| wall.plane.gap(at) < -skin);
        for _ in 0..3 {
            let motion = self.resting_cone().project_within(wish, Plane { normal: -slopes.up, offset: 0.0 }).0;
            (is_past(self.at + motion)).then_some(())?;
            let hit = self.probe(motion);
            let (fraction, left) = (hit.map_or(1.0, |hit| hit.1), portion - spent);
            self.arrive(motion, hit.as_ref(), (1.0 - self.time) * left / (1.0 - spent));
            (wish, spent) = (wish * (1.0 - fraction), spent + left * fraction);
            if hit.is_none() || is_past(self.at) {
                break;
            }
        }

        is_past(self.at).then_some(())?;
        let floor = self.lower(slopes.rise(self.at - start).max(0.0) + height + 4.0 * skin)?;
        // A round body reaches over an edge that is higher than it was raised.
        let is_low_enough = floor.is_face || self.is_within_step(floor.point, start, height);
        (is_low_enough && is_over(self.at) && floor.response == Response::Slide).then_some(())?;
        self.has_walked = true;
        self.note(&floor, true);
        // An overhang has pushed it aside by the whole height, of which it may have needed little.
        let aside = slopes.horizontal(start - raised);
        if aside.abs().max_element() > 4.0 * skin && aside.dot(forward) > 0.0 {
            let motion = self.resting_cone().project_within(aside, Plane { normal: -slopes.up, offset: 0.0 }).0;
            let hit = self.probe(motion);
            self.arrive(motion, hit.as_ref(), 0.0);
        }
        Some(spent)
    }

    /// The planes of all that the body rests on.
    #[inline]
    pub fn resting_cone(&self) -> Cone {
        let mut cone = Cone::default();
        self.cone(|touch| self.rests_on(touch), &mut cone);
        cone
    }

    /// Shifts the body sideways past a corner that it barely clips.
    fn nudge(&mut self, touch: Touch, wish: DVec3) -> Option<()> {
        let ((index, gathering), normal, skin) = (touch.obstacle, touch.plane.normal, self.skin());
        (gathering == self.scene.gathering).then_some(())?;
        let (allowance, is_curved) = (self.nudge, !touch.is_face && self.scene.parts.is_round());
        let ahead = match () {
            () if self.scene.slopes.has_up() => self.scene.slopes.up,
            () if is_curved => wish.try_normalize()?,
            () => -normal,
        };
        // Pressed in further than the allowance, the shortest way out is to the side if there is one.
        let pressed = self.at - normal * (allowance + 3.0 * skin);
        let way_out = if is_curved { normal } else { self.scene.separation(index, pressed).plane.normal };
        let aside = Some(without(way_out, ahead)).filter(|aside| aside.length_squared() > 1e-6)?.normalize();
        let shift = self.scene.figure.clearance(aside) - self.scene.plane(index, aside).gap(self.at);
        let is_open = (skin..=allowance + skin).contains(&shift)
            && wish.dot(aside) >= -NOISE * wish.length()
            && self.scene.cast(self.at, aside * shift, Inside::Blocks).is_none()
            && self
                .scene
                .cast(self.at + aside * shift, ahead * (shift + 0.125 * self.scene.figure.size), Inside::Blocks)
                .is_none();
        is_open.then(|| {
            self.nudge -= shift;
            self.go(self.at + aside * shift, self.time);
            self.forget_touches();
            self.feel();
        })
    }
}
