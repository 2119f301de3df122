//! Ways past an obstacle that sliding would not find. Each is a trial, which changes nothing unless it works.

use super::MoveHit;
use super::ease::Fit;
use super::planes::without;
use super::scene::{Scene, Touches};
use crate::Space;
use raak_narrow::internal::{Aabb, Vector};

/// A way up onto a ledge.
pub(super) struct Step<D: Space> {
    pub corners: [D::Vector; 3],
    /// Of the level move.
    pub share: f32,
    pub landing: MoveHit<D>,
}

impl<D: Space> Scene<'_, D> {
    /// As far along `motion` as the body goes, right up to what is in the way.
    pub fn reach(&mut self, from: D::Vector, motion: D::Vector) -> D::Vector {
        if motion == D::Vector::ZERO {
            return from;
        }
        self.cast(from, motion)
            .map_or(from + motion, |obstacle| if obstacle.time > 0.0 { obstacle.position } else { from })
    }

    /// Where the body is a little way along `motion`, if nothing is really there, and the share of it that this takes.
    pub fn glide(&mut self, position: D::Vector, motion: D::Vector) -> Option<(D::Vector, f32)> {
        let (stride, skin) = (0.125 * self.figure.width, self.figure.skin(position));
        let share = (stride / motion.length()).min(1.0);
        let is_open =
            share * motion.length() > 4.0 * skin && self.cast(position, motion.direction()? * stride).is_none();
        is_open.then_some((position + motion * share, share))
    }

    /// Where a round body is a little further into a passage that its skin is too wide for, and the share of `wish`
    /// that this takes. `across` points from one side to the other.
    pub fn squeeze(&mut self, position: D::Vector, wish: D::Vector, across: D::Vector) -> Option<(D::Vector, f32)> {
        let onward = without(wish, across);
        let share = (0.25 * self.figure.width / onward.length()).min(1.0);
        let distance = share * onward.length();
        if self.figure.is_thin(position) || distance <= 4.0 * self.figure.skin(position) {
            return None;
        }
        let (mut there, mut budget) = (position + onward * share, 0.25 * distance);
        let fit = self.ease(&mut there, &mut budget, &mut Touches::new(), &mut |_, _| {});
        (fit == Fit::Clear && (there - position).dot(onward) > 0.75 * distance * onward.length())
            .then_some((there, share))
    }

    /// Up, along `forward` and down onto a floor no more than the step height above the body's feet.
    pub fn step_up(&mut self, position: D::Vector, forward: D::Vector, wall: &MoveHit<D>) -> Option<Step<D>> {
        let (up, skin) = (self.slopes.up, self.figure.skin(position));
        let top = self.reach(position, up * (self.mover.step_height + skin));
        let (over, share) =
            self.cast(top, forward).map_or((top + forward, 1.0), |obstacle| self.stop(top, forward, &obstacle));
        if (top - over).dot(self.slopes.level(wall.normal)) <= 2.0 * skin {
            return None;
        }
        let fall = up * -(self.slopes.rise(top - position) + 2.0 * skin);
        let below = self.cast(over, fall)?;
        let (end, _) = self.stop(over, fall, &below);
        let height = self.slopes.rise(below.hit.point - position) + self.figure.feet(up);
        let is_step = height <= self.mover.step_height + 2.0 * skin && self.bears(&below.hit, end);
        is_step.then_some(Step { corners: [top, over, end], share, landing: MoveHit { is_floor: true, ..below.hit } })
    }

    /// Whether the body can stand on this: a floor, or the edge of a step under the curve of a round body.
    pub fn bears(&self, hit: &MoveHit<D>, position: D::Vector) -> bool {
        if hit.is_floor || self.mover.step_height == 0.0 || self.slopes.rise(hit.normal) < 0.01 {
            return hit.is_floor;
        }
        let (up, skin) = (self.slopes.up, self.figure.skin(position));
        let height = self.slopes.rise(hit.point - position) + self.figure.feet(up);
        let Some(outward) = self.slopes.level(hit.normal).direction() else { return false };
        let above = hit.point + up * (8.0 * skin) - outward * (4.0 * skin);
        let mut has_tread = false;
        if (8.0 * skin..=self.mover.step_height + 2.0 * skin).contains(&height) {
            // The tread and the riser may be different bodies.
            self.neighbours.within(Aabb { min: hit.point, max: hit.point }.grown(8.0 * skin), &mut |collider| {
                let tread = D::cast_ray(above, up * (-14.0 * skin), collider.placed, 1.0);
                has_tread |= self.blocks(collider)
                    && tread.is_some_and(|tread| !tread.started_inside && self.slopes.is_floor(tread.normal));
            });
        }
        has_tread
    }
}
