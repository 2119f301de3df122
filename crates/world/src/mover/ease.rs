//! Getting a body out of what it overlaps, without putting it into anything else.

use super::MoveHit;
use super::planes::{Plane, Planes, is_same_way};
use super::scene::{Scene, Touches};
use crate::Space;
use raak_narrow::internal::Vector;

/// How an attempt to free a body ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    /// It overlaps nothing, or only by rounding in a gap as wide as itself.
    Clear,
    /// It is still inside something, by less than the skin or with further to go.
    Inside,
    Crushed,
}

impl<D: Space> Scene<'_, D> {
    /// Moves `position` out of what it overlaps, and leaves what it touches there in `touches`.
    ///
    /// The way comes out of `budget`, unless a platform pushes. `pushed` is told of each push and where it led.
    pub fn ease(
        &mut self,
        position: &mut D::Vector,
        budget: &mut f32,
        touches: &mut Touches<D>,
        pushed: &mut dyn FnMut(&MoveHit<D>, D::Vector),
    ) -> Fit {
        let mut is_blocked = false;
        for _ in 0..8 {
            self.touches(*position, touches);
            let Some(&deepest) = touches.first().filter(|touch| touch.depth > 0.0) else {
                self.lift_if_thin(position, touches);
                return Fit::Clear;
            };
            if deepest.depth <= self.figure.skin(*position) {
                self.polish(position, touches);
                let is_clear = touches.first().is_none_or(|touch| touch.depth <= self.rounding(touch, *position));
                return if is_clear { Fit::Clear } else { Fit::Inside };
            }
            // The whole way is tried, or a body would set out each time along one that turns out to be barred.
            if !deepest.is_shove
                && self.push_out(*position, &deepest, &mut (32.0 * deepest.depth)).1
                && let Some(freed) = self.escape(*position, touches, budget)
            {
                pushed(&deepest, freed);
                is_blocked = false;
                if core::mem::replace(position, freed) == freed {
                    break;
                }
                continue;
            }
            let mut allowance = if deepest.is_shove { 8.0 * deepest.depth } else { *budget };
            let (freed, was_blocked) = self.push_out(*position, &deepest, &mut allowance);
            *budget = if deepest.is_shove { *budget } else { allowance };
            pushed(&deepest, freed);
            is_blocked = was_blocked && !deepest.is_one_way && deepest.depth > self.rounding(&deepest, *position);
            if core::mem::replace(position, freed) == freed {
                break;
            }
        }
        self.touches(*position, touches);
        // Rounding must not work a crushed body into the wall, a float at a time.
        let grain = self.figure.grain(*position);
        if let Some(wall) = touches.iter().skip(1).find(|touch| (0.25 * grain..=2.0 * grain).contains(&touch.depth)) {
            *position += wall.normal * wall.depth;
            self.touches(*position, touches);
        }
        match touches.first() {
            Some(deepest) if deepest.depth > self.rounding(deepest, *position) => {
                [Fit::Inside, Fit::Crushed][usize::from(is_blocked)]
            }
            _ => Fit::Clear,
        }
    }

    /// The skin grows with the position, so a body of no width must widen its clearance as it goes.
    fn lift_if_thin(&mut self, position: &mut D::Vector, touches: &mut Touches<D>) {
        let Some(nearest) = touches.first().filter(|_| self.figure.is_thin(*position)) else { return };
        let skin = self.figure.skin_towards(&self.collider(nearest).placed, *position);
        let lift = if nearest.is_floor { self.slopes.up } else { nearest.normal } * (0.5 * skin);
        if nearest.depth > -0.25 * skin && self.cast(*position, lift * 2.0).is_none() {
            *position += lift;
            self.touches(*position, touches);
        }
    }

    /// The depth that the rounding of the two positions can account for.
    fn rounding(&self, touch: &MoveHit<D>, position: D::Vector) -> f32 {
        self.figure.grain(position).max(self.figure.grain(D::position(&self.bodies.form(touch.slot()).pose)))
    }

    /// Where the body is out of one thing, sliding along whatever is in the way, and whether that stopped it.
    fn push_out(&mut self, mut position: D::Vector, touch: &MoveHit<D>, budget: &mut f32) -> (D::Vector, bool) {
        // Straight up out of a slope that it has barely sunk into, or it would creep.
        let is_sunk = touch.is_floor && touch.depth < self.figure.size / 8.0;
        let wish = if is_sunk { self.slopes.up } else { touch.normal };
        let mut needed = touch.depth + self.figure.clearance(position, touch.normal);
        let mut planes = Planes::new(self.slopes, true);
        for attempt in 0..6 {
            let Some(way) = planes.allow(if attempt == 0 { wish } else { touch.normal }).direction() else { break };
            let gain = way.dot(touch.normal);
            if gain < 0.05 {
                break;
            }
            let distance = budget.min(needed / gain);
            let motion = way * distance;
            let is_the_pusher = |slot, is_inside| is_inside && touch.is_shove && slot == touch.slot();
            let Some(obstacle) = self.cast_past(position, motion, &is_the_pusher) else {
                *budget -= distance;
                return (position + motion, false);
            };
            let (stop, share) = self.stop(position, motion, &obstacle);
            (position, needed, *budget) = (stop, needed - share * distance * gain, *budget - share * distance);
            planes.add(Plane { normal: obstacle.hit.normal, is_floor: false });
        }
        (position, true)
    }

    /// Looks nearby for a position that overlaps nothing, for a body that is no deeper than its skin.
    ///
    /// A gap as wide as the body may have none. Then it takes one that overlaps only by rounding, unless it has one.
    fn polish(&mut self, position: &mut D::Vector, touches: &mut Touches<D>) {
        let (deepest, skin, grain) = (touches[0], self.figure.skin(*position), self.figure.grain(*position));
        let clearance = self.figure.clearance(*position, deepest.normal);
        let is_first_of_its_way = |&(at, touch): &(usize, &MoveHit<D>)| {
            !touches[..at].iter().any(|other| is_same_way(other.normal, touch.normal))
        };
        let faces = || touches.iter().enumerate().filter(is_first_of_its_way).map(|(_, touch)| touch);
        let away_from = |least: f32| {
            faces()
                .filter(|touch| touch.depth > least)
                .fold(D::Vector::ZERO, |sum, touch| sum + touch.normal)
                .direction()
        };
        let first_way = if deepest.is_floor { self.slopes.up } else { deepest.normal };
        let (ways, mut there) =
            ([Some(first_way), away_from(0.0), away_from(-skin), away_from(f32::MIN)], Touches::new());
        let (is_snug, mut snug) = (deepest.depth <= self.rounding(&deepest, *position), None);
        for (at, way) in ways.iter().enumerate() {
            let Some(way) = way.filter(|way| way.dot(deepest.normal) > 0.05 && !ways[..at].contains(&Some(*way)))
            else {
                continue;
            };
            for room in [clearance, grain / 8.0, grain / 2.0] {
                let spot = *position + way * ((deepest.depth + room) / way.dot(deepest.normal)).min(8.0 * skin);
                self.touches(spot, &mut there);
                if there.first().is_none_or(|touch| touch.depth <= 0.0) {
                    (*position, *touches) = (spot, there);
                    return;
                }
                if !is_snug && snug.is_none() && there[0].depth <= self.rounding(&there[0], spot) {
                    snug = Some(spot);
                }
            }
        }
        if let Some(spot) = snug {
            *position = spot;
            self.touches(spot, touches);
        }
    }
}
