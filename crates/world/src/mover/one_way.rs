//! What the body may go through: one-way platforms from behind, and parts that the game lets it pass.

use super::MoveHit;
use super::scene::Scene;
use crate::Space;
use crate::bodies::{Collider, Flags};
use raak_narrow::internal::{RawHit, Vector};

impl<D: Space> Scene<'_, D> {
    /// The unit vector, in world space, to the only side from which a part blocks.
    fn open_side(&self, collider: &Collider<'_, D>, part: u32) -> Option<D::Vector> {
        let of_body = || self.bodies.as_facing(collider.slot, self.bodies.extra(collider.slot)?.one_way?).direction();
        D::one_way(collider.placed.shape, part).or_else(of_body).map(|side| D::rotate(&collider.placed.pose, side))
    }

    fn bars(&self, side: D::Vector, normal: D::Vector) -> bool {
        let is_platform = self.slopes.is_floor(side);
        let is_dropped = self.mover.drops_through && (is_platform || !self.slopes.has_up());
        // The end of a platform must not be a wall to a round body that walks past it.
        !is_dropped && side.dot(normal) > if is_platform { 0.4 } else { 0.01 }
    }

    /// The touch, if it blocks.
    pub fn unless_let_in(
        &self,
        collider: &Collider<'_, D>,
        touch: MoveHit<D>,
        position: D::Vector,
    ) -> Option<MoveHit<D>> {
        if self.is_passed(collider, touch.part) {
            return None;
        }
        let is_shallow = touch.depth <= 2.0 * self.figure.skin_towards(&collider.placed, position);
        let shoved = if is_shallow { None } else { self.shove_by(collider, position) };
        let Some(side) = self.open_side(collider, touch.part) else { return Some(shoved.unwrap_or(touch)) };
        let is_leaving = self.slopes.rise(self.delta) > 0.0 && self.delta.dot(touch.normal) > 0.0;
        // A platform that tilts digs into its rider.
        let is_tilting = self.carrier == Some(collider.slot) && touch.depth < self.figure.size / 8.0;
        let is_underfoot = || !is_leaving && (is_shallow || is_tilting || self.has_just_risen(collider));
        let touch = shoved.or_else(|| is_underfoot().then_some(touch))?;
        self.bars(side, touch.normal).then_some(MoveHit { is_one_way: true, ..touch })
    }

    /// Whether a platform that can move reached the body in the last step, as when the game moves it after the body.
    fn has_just_risen(&self, collider: &Collider<'_, D>) -> bool {
        !self.bodies.has(collider.slot, Flags::FIXED) && self.neighbours.has_just_met(collider)
    }

    /// The hit, if it blocks.
    pub fn unless_let_through(
        &self,
        collider: &Collider<'_, D>,
        raw: &RawHit<D::Vector>,
        motion: D::Vector,
    ) -> Option<MoveHit<D>> {
        if self.is_passed(collider, raw.parts[1]) {
            return None;
        }
        let hit = self.hit_on(collider, raw);
        let Some(side) = self.open_side(collider, hit.part) else { return Some(hit) };
        if raw.started_inside {
            return None;
        }
        if self.bars(side, hit.normal) {
            return Some(MoveHit { is_one_way: true, ..hit });
        }
        // At a joint the body meets the end of the next platform, and with it the face that begins there.
        let skin = self.figure.skin(raw.position);
        let face = self.lip(collider, Some(hit.part), raw.position, hit.normal * (-4.0 * skin))?;
        let blocks =
            face.depth <= skin && self.bars(side, face.normal) && motion.dot(face.normal) < -1e-4 * motion.length();
        blocks.then_some(MoveHit { is_one_way: true, depth: 0.0, ..face })
    }

    /// The face with which a collider ran into the body since the last step, and how far it went on.
    ///
    /// The shortest way out of a fast or thin platform may be on its far side.
    fn shove_by(&self, collider: &Collider<'_, D>, position: D::Vector) -> Option<MoveHit<D>> {
        let motion = Some(self.bodies.motion(collider.slot)).filter(|&motion| motion != D::Vector::ZERO)?;
        // Backing off by the skin keeps a body that was flush with the face from starting inside it.
        let motion = motion + motion.direction()? * self.figure.skin(position);
        let hit = D::cast_shape(self.figure.at(position + motion), -motion, collider.placed, 1.0)?;
        let depth = (hit.position - position).dot(hit.normal);
        let counts = !hit.started_inside && depth > 0.0 && !self.is_passed(collider, hit.parts[1]);
        // Another part of the shape may be one that lets the body through.
        let is_plain = D::is_convex(collider.placed.shape) || D::one_way(collider.placed.shape, hit.parts[1]).is_none();
        (counts && is_plain).then(|| MoveHit { depth, is_shove: true, ..self.hit_on(collider, &hit) })
    }
}
