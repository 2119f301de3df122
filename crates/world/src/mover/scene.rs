//! What blocks the body, and the two questions that a move is made of: what does it touch, and what does it hit first.

use super::figure::Figure;
use super::neighbours::Neighbours;
use super::planes::{NOISE, is_along_axis};
use super::slopes::Slopes;
use super::{MoveHit, Mover, Response};
use crate::bodies::{Bodies, Collider};
use crate::body::ZoneKey;
use crate::{Candidate, Space, World};
use raak_narrow::internal::{RawHit, RawManifold, Vector};
use smallvec::SmallVec;

pub(crate) type Choose<'a, D> = &'a mut dyn FnMut(MoveHit<D>) -> Response;
/// A body's slot and zone, and a part of it.
type PartKey = ((u32, ZoneKey), u32);
/// The deepest first.
pub(super) type Touches<D> = SmallVec<[MoveHit<D>; 12]>;

pub(super) struct Scene<'a, D: Space> {
    pub bodies: &'a Bodies<D>,
    /// The move that was asked for.
    pub delta: D::Vector,
    pub mover: &'a Mover<D>,
    pub slopes: Slopes<D::Vector>,
    pub figure: Figure<'a, D>,
    pub neighbours: Neighbours<'a, D>,
    /// The floor that has just carried the body.
    pub carrier: Option<u32>,
    /// The way that the body is leaving several things that it is buried in.
    pub way_out: Option<D::Vector>,
    choose: Option<Choose<'a, D>>,
    /// What the game chose for each body, zone and part, so that it is asked once.
    choices: SmallVec<[(PartKey, Response); 16]>,
}

#[inline]
pub(super) fn blocks<D: Space>(mover: &Mover<D>, collider: &Collider<'_, D>) -> bool {
    collider.is_solid() && (mover.blocked_by == u32::MAX || collider.layers.member_of() & mover.blocked_by != 0)
}

/// The first thing in the way of a straight move.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<D: Space> {
    pub hit: MoveHit<D>,
    pub time: f32,
    /// Where the body touches it.
    pub position: D::Vector,
}

impl<'a, D: Space> Scene<'a, D> {
    pub fn new(
        world: &'a World<D>,
        slot: u32,
        delta: D::Vector,
        mover: &'a Mover<D>,
        slopes: Slopes<D::Vector>,
        figure: Figure<'a, D>,
        choose: Option<Choose<'a, D>>,
    ) -> Self {
        let (bodies, neighbours) = (&world.bodies, Neighbours::new(world, slot));
        let choices = SmallVec::new();
        Self { bodies, delta, mover, slopes, figure, neighbours, carrier: None, way_out: None, choose, choices }
    }

    pub fn collider(&self, hit: &MoveHit<D>) -> Collider<'a, D> {
        let (slot, zone) = hit.target.key();
        self.bodies.collider(slot, zone)
    }

    pub fn blocks(&self, collider: &Collider<'_, D>) -> bool {
        blocks(self.mover, collider)
    }

    fn choice(&self, key: (u32, ZoneKey), part: u32) -> Option<Response> {
        self.choices.iter().find(|(known, _)| *known == (key, part)).map(|&(_, response)| response)
    }

    pub fn is_passed(&self, collider: &Collider<'_, D>, part: u32) -> bool {
        self.choice((collider.slot, collider.zone), part) == Some(Response::Pass)
    }

    pub fn has_passed_any(&self) -> bool {
        self.choices.iter().any(|&(_, response)| response == Response::Pass)
    }

    fn ask(&mut self, hit: &mut MoveHit<D>) {
        let known = self.choice(hit.target.key(), hit.part);
        if let Some(choose) = &mut self.choose {
            hit.response = known.unwrap_or_else(|| choose(*hit));
            self.choices.extend(known.is_none().then_some(((hit.target.key(), hit.part), hit.response)));
        }
    }

    pub fn hit_on(&self, collider: &Collider<'_, D>, hit: &RawHit<D::Vector>) -> MoveHit<D> {
        let target = Candidate::new(self.bodies, collider);
        MoveHit::new(target, hit.parts[1], hit.point, hit.normal, self.slopes.is_floor(hit.normal))
    }

    pub fn touch_of(&self, collider: &Collider<'_, D>, manifold: &RawManifold<D>) -> MoveHit<D> {
        let (normal, depth) = (D::Vector::ZERO - manifold.normal, manifold.depth() + 0.0);
        let (target, point) =
            (Candidate::new(self.bodies, collider), manifold.deepest().position + normal * (0.5 * depth));
        MoveHit { depth, ..MoveHit::new(target, manifold.parts[1], point, normal, self.slopes.is_floor(normal)) }
    }

    /// Everything that blocks within twice the skin, with one touch for each face of each body.
    pub fn touches(&mut self, position: D::Vector, touches: &mut Touches<D>) {
        loop {
            self.find_touches(position, touches);
            touches.sort_unstable_by(MoveHit::order_by_depth);
            touches.iter_mut().for_each(|touch| self.ask(touch));
            if touches.iter().all(|touch| touch.response != Response::Pass) {
                return;
            }
        }
    }

    fn find_touches(&self, position: D::Vector, touches: &mut Touches<D>) {
        let (body, area) = (self.figure.at(position), self.figure.bounds(position));
        touches.clear();
        self.neighbours.within(area.grown(3.0 * self.figure.skin(position)), &mut |collider| {
            if !self.blocks(collider) {
                return;
            }
            let reach = 2.0 * self.figure.skin_towards(&collider.placed, position);
            D::manifolds(body, collider.placed, reach, &mut |manifold| {
                let touch = self.touch_of(collider, &manifold);
                let Some(touch) = self.unless_let_in(collider, touch, position) else { return };
                match touches.iter_mut().find(|known| known.target == touch.target && known.normal == touch.normal) {
                    Some(known) if touch.order_by_depth(known).is_lt() => *known = touch,
                    Some(_) => {}
                    None => touches.push(touch),
                }
            });
        });
    }

    /// The first thing that blocks. Something that the body is already in blocks a move that goes deeper.
    pub fn cast(&mut self, from: D::Vector, motion: D::Vector) -> Option<Obstacle<D>> {
        self.cast_past(from, motion, &|_, _| false)
    }

    /// `is_ignored` is given a slot, and whether the body starts inside it.
    pub fn cast_past(
        &mut self,
        from: D::Vector,
        motion: D::Vector,
        is_ignored: &dyn Fn(u32, bool) -> bool,
    ) -> Option<Obstacle<D>> {
        loop {
            let mut first = self.find_first(from, motion, is_ignored)?;
            self.ask(&mut first.hit);
            if first.hit.response != Response::Pass {
                return Some(first);
            }
        }
    }

    fn find_first(
        &self,
        from: D::Vector,
        motion: D::Vector,
        is_ignored: &dyn Fn(u32, bool) -> bool,
    ) -> Option<Obstacle<D>> {
        let (body, mut first) = (self.figure.at(from), None::<Obstacle<D>>);
        // A slide along a slanted face may point into it by the rounding of its normal.
        let slack = (NOISE * motion.abs().max_element()).min(self.figure.width / 64.0);
        let start = self.figure.bounds(from).grown(self.figure.skin(from));
        let limit = |first: &Option<Obstacle<D>>| first.map_or(1.0, |first| first.time);
        self.neighbours.along(start, motion, self.figure.swept(from, motion), &mut |collider| {
            if self.blocks(collider) {
                D::cast_parts(body, motion, collider.placed, &mut |raw| {
                    let is_pressed = -motion.dot(raw.normal) > if is_along_axis(raw.normal) { 0.0 } else { slack };
                    if raw.time <= limit(&first)
                        && is_pressed
                        && !is_ignored(collider.slot, raw.started_inside)
                        && let Some(hit) = self.unless_let_through(collider, &raw, motion)
                        && first.is_none_or(|first| raw.time < first.time || hit.order(&first.hit).is_lt())
                    {
                        first = Some(Obstacle { hit, time: raw.time, position: raw.position });
                    }
                    limit(&first)
                });
            }
            limit(&first)
        });
        first
    }

    /// Where the body stops short of an obstacle, and the share of `motion` that takes it there.
    ///
    /// A body that is near enough already stays where it is, to the bit.
    pub fn stop(&self, from: D::Vector, motion: D::Vector, obstacle: &Obstacle<D>) -> (D::Vector, f32) {
        let approach = -motion.dot(obstacle.hit.normal);
        let clearance = self.figure.clearance(obstacle.position, obstacle.hit.normal);
        if obstacle.time * approach <= (2.0 * clearance).max(self.figure.grain(from)) {
            return (from, 0.0);
        }
        let back = clearance / approach;
        let along = |k: usize| if motion[k] == 0.0 { from[k] } else { obstacle.position[k] - motion[k] * back };
        (D::Vector::from_fn(along), obstacle.time - back)
    }
}
