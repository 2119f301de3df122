//! What may block the body: the convex parts near it, gathered once for as long as it stays among them.

use super::figure::{Figure, round, spine_touches, widen};
use super::hit::Target;
use super::rides::{Rides, is_in_stack, is_on};
use super::slopes::Slopes;
use super::spare::Lists;
use super::{MoveHit, Mover, Response};
use crate::bodies::{Collider, Flags};
use crate::body::ZoneKey;
use crate::query::MIN_FACING;
use crate::{Candidate, Space, World};
use alloc::vec::Vec;
use glam::DVec3;
use raak_narrow::internal::{Placed, Plane, Separation, Vicinity};
use smallvec::SmallVec;

pub(crate) type Choose<'a, D> = &'a mut dyn FnMut(MoveHit<D>) -> Response;
/// What the game chose for a part.
pub(super) type Choice = (Target, u32, Response);
pub(super) type Touches = SmallVec<[Touch; 12]>;

/// A long move is gathered in stretches that hold no more parts than this, unless they are as short as the body.
const CROWD: usize = 96;

/// Where the body meets a part.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub plane: Plane,
    pub point: DVec3,
    pub target: Target,
    pub part: u32,
    /// Its place among the obstacles, and the gathering for which that holds.
    pub obstacle: (usize, u32),
    pub response: Response,
    pub is_face: bool,
    pub is_one_way: bool,
    /// Whether a cast has shown that it is in the way.
    pub is_struck: bool,
}

/// A collider that blocks.
#[derive(Clone, Copy)]
pub(super) struct Source<'a, D: Space> {
    pub collider: Collider<'a, D>,
    /// It counts as where its floor will put it.
    pub carry: DVec3,
    /// Whether its obstacles are only the border of its solid.
    pub is_outline: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    /// The best that is known to keep the body out. Most questions are answered by it alone.
    pub plane: Plane,
    pub source: usize,
    pub part: u32,
    pub is_ignored: bool,
    /// The only side from which it blocks, if it is one-way.
    pub side: Option<DVec3>,
}

/// What does not block for the time being.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ignoring {
    Nothing,
    /// A platform, and all that it carries.
    Platform(u32),
    /// A platform, and what is in the body's own stack.
    Stack(u32),
    Body(u32),
    Unfixed,
}

pub(super) struct Scene<'a, D: Space> {
    pub world: &'a World<D>,
    pub slot: u32,
    /// The move that was asked for.
    pub delta: DVec3,
    pub mover: &'a Mover<D>,
    pub slopes: Slopes,
    pub figure: Figure<'a, D>,
    pub parts: D::Vicinity<'a>,
    pub sources: Vec<Source<'a, D>>,
    pub obstacles: Vec<Obstacle>,
    slots: Vec<u32>,
    /// The places of the body for which the obstacles are complete.
    region: [DVec3; 2],
    pub gathering: u32,
    pub ignoring: Ignoring,
    pub rides: Rides<'a, D>,
    /// Whether characters that yield are ignored too, and whether the body may end in them.
    pub is_shoving: bool,
    pub has_shoved: bool,
    /// A character that has pushed the body, and so does not yield to it.
    pub pusher: Option<u32>,
    /// The floor that has just carried the body, and how far.
    pub carrier: Option<u32>,
    pub carry: DVec3,
    /// A one-way floor that the body has begun to drop through.
    pub dropped: Option<u32>,
    /// Whether the body has come near something that it passes.
    pub may_pass: bool,
    choose: Option<Choose<'a, D>>,
    /// In order of their parts. The game is asked about each only once.
    choices: Vec<Choice>,
}

impl<'a, D: Space> Scene<'a, D> {
    #[inline(always)]
    pub fn new(
        world: &'a World<D>,
        (slot, form): (u32, Placed<'a, D>),
        delta: DVec3,
        (mover, slopes): (&'a Mover<D>, Slopes),
        choose: Option<Choose<'a, D>>,
    ) -> Self {
        let Lists { mut parts, sources, obstacles, choices, slots } = world.spare.lend();
        parts.set_body(form);
        Self {
            world,
            slot,
            delta,
            mover,
            slopes,
            figure: Figure::new(form, mover.skin),
            parts,
            sources,
            obstacles,
            slots,
            region: [DVec3::INFINITY, DVec3::NEG_INFINITY],
            gathering: 0,
            ignoring: Ignoring::Nothing,
            rides: Rides::new(world, slopes),
            is_shoving: false,
            has_shoved: false,
            pusher: None,
            carrier: None,
            carry: DVec3::ZERO,
            dropped: None,
            may_pass: false,
            choose,
            choices,
        }
    }

    #[inline(always)]
    pub fn end(self) {
        let Self { world, parts, sources, obstacles, choices, slots, .. } = self;
        world.spare.take_back(Lists { parts, sources, obstacles, choices, slots });
    }

    /// Whether the body collides with it, and is not told to ignore it.
    #[inline]
    pub fn meets(&self, collider: &Collider<'_, D>) -> bool {
        let bodies = &self.world.bodies;
        !collider.is_carried
            && collider.slot != self.slot
            && bodies.layers(self.slot).meets(collider.layers)
            && !bodies.are_exempt(self.slot, collider.slot)
            && !self.mover.ignores(bodies.id(collider.slot), collider.layers)
    }

    /// Whether it is a character that will get out of the way in its own move. Such a one does not crush the body: what
    /// carries or pushes the body shoves it into that one.
    #[inline]
    pub fn yields(&self, slot: u32) -> bool {
        self.world.bodies.extra(slot).is_some_and(|extra| self.world.tick < extra.yields_before)
            && self.pusher != Some(slot)
    }

    pub fn may_shove(&self) -> bool {
        self.sources.iter().any(|source| self.yields(source.collider.slot))
    }

    /// Makes the obstacles complete for a place.
    #[inline]
    pub fn focus(&mut self, at: DVec3) {
        if !self.covers(at) || self.figure.grain_at(at) > 2.0 * self.figure.grain {
            self.gather_around([at; 2], 0.25 * self.figure.size, usize::MAX);
        }
    }

    /// Makes them complete for a straight way, with `room` around it. Returns false if that takes in a crowd.
    #[inline]
    pub fn cover(&mut self, [from, to]: [DVec3; 2], room: f64) -> bool {
        let is_short = || (to - from).abs().max_element() + room <= 2.0 * self.figure.size + 64.0 * self.figure.skin;
        (self.covers(from) && self.covers(to))
            || self.gather_around([from, to], room, if is_short() { usize::MAX } else { CROWD })
    }

    #[inline]
    fn covers(&self, at: DVec3) -> bool {
        at.cmpge(self.region[0]).all() && at.cmple(self.region[1]).all()
    }

    fn gather_around(&mut self, [from, to]: [DVec3; 2], room: f64, limit: usize) -> bool {
        self.figure.gauge(self.figure.grain_at(from));
        let room = room + 8.0 * self.figure.skin;
        let region = [from.min(to) - room, from.max(to) + room];
        let covered = self.figure.covering(region);
        (self.region, self.gathering) = ([DVec3::INFINITY, DVec3::NEG_INFINITY], self.gathering + 1);
        self.parts.clear();
        self.obstacles.clear();
        if !self.find_sources(covered, limit) {
            return false;
        }
        for index in 0..self.sources.len() {
            let of_body = self.side_of_body(&self.sources[index].collider);
            let (Self { parts, obstacles, sources, .. }, plane) = (&mut *self, Plane::default());
            let Source { collider, carry, is_outline } = &mut sources[index];
            *is_outline = parts.gather(collider.placed, *carry, covered, |part, side| {
                obstacles.push(Obstacle { plane, source: index, part, is_ignored: false, side: side.or(of_body) });
                obstacles.len() <= limit
            });
            if obstacles.len() > limit {
                return false;
            }
        }
        for (index, obstacle) in self.obstacles.iter_mut().enumerate() {
            obstacle.plane = self.parts.rough_plane(index, from);
            obstacle.plane.offset += self.figure.padding;
        }
        if self.ignoring != Ignoring::Nothing || self.is_shoving || !self.choices.is_empty() {
            self.ignore(self.ignoring);
        }
        self.region = region;
        true
    }

    /// Lists the colliders in the order of their keys, so that nothing depends on the grid.
    fn find_sources(&mut self, covered: [DVec3; 2], limit: usize) -> bool {
        // A fellow rider that has yet to follow the floor is still as far back as the body is carried.
        let area = [covered[0].min(covered[0] - self.carry), covered[1].max(covered[1] - self.carry)];
        let (world, bodies, area) = (self.world, &self.world.bodies, self.figure.in_world(area));
        let slots = &mut self.slots;
        slots.clear();
        let is_within_limit = |slots: &mut Vec<u32>| {
            slots.sort_unstable();
            slots.dedup();
            slots.len() <= limit
        };
        world.for_each_slot_near(area, Some(self.mover.layers_for(bodies.layers(self.slot))), |slot| {
            if slot != self.slot
                && bodies.all_layers(slot).meets(bodies.layers(self.slot))
                && bodies.bounds(slot).touches(&area)
                && (!bodies.has(slot, Flags::SLENDER) || spine_touches(bodies.form(slot), &area))
            {
                slots.push(slot);
            }
            slots.len() / 2 <= limit || is_within_limit(slots)
        });
        self.sources.clear();
        if !is_within_limit(slots) {
            return false;
        }
        for index in 0..slots.len() {
            let slot = self.slots[index];
            bodies.for_each_collider_with(slot, false, |collider| match self.meets(collider) {
                true if self.mover.is_blocked_by(collider) => {
                    let carry = self.rides.carry(slot);
                    self.sources.push(Source { collider: *collider, carry, is_outline: false });
                }
                meets => self.may_pass |= meets,
            });
        }
        true
    }

    pub fn ignore(&mut self, ignoring: Ignoring) {
        self.ignoring = ignoring;
        for index in 0..self.obstacles.len() {
            let Obstacle { source, part, .. } = self.obstacles[index];
            let Source { collider, .. } = &self.sources[source];
            self.obstacles[index].is_ignored = self.is_passed((collider.slot, collider.zone), part)
                || (self.is_shoving && self.yields(collider.slot))
                || match ignoring {
                    Ignoring::Nothing => false,
                    Ignoring::Platform(slot) => is_on(self.world, collider.slot, slot),
                    Ignoring::Stack(slot) => collider.slot == slot || is_in_stack(self.world, self.slot, collider.slot),
                    Ignoring::Body(slot) => collider.slot == slot,
                    Ignoring::Unfixed => !self.world.bodies.has(collider.slot, Flags::FIXED),
                };
        }
    }

    fn choice(&self, target: Target, part: u32) -> Option<Response> {
        self.choices.get(self.place_of_choice(target, part)).filter(|it| (it.0, it.1) == (target, part)).map(|it| it.2)
    }

    fn place_of_choice(&self, target: Target, part: u32) -> usize {
        self.choices.partition_point(|known| (known.0, known.1) < (target, part))
    }

    pub fn is_passed(&self, target: Target, part: u32) -> bool {
        self.choice(target, part) == Some(Response::Pass)
    }

    /// Whether a collider is not one-way, and the game has let the body into none of its parts.
    pub fn is_wholly_solid(&self, collider: &Collider<'_, D>) -> bool {
        self.side_of_body(collider).is_none() && !self.has_passed_part_of((collider.slot, collider.zone))
    }

    pub fn has_passed_part_of(&self, target: Target) -> bool {
        let mut own = self.choices[self.place_of_choice(target, 0)..].iter().take_while(|known| known.0 == target);
        own.any(|known| known.2 == Response::Pass)
    }

    /// The obstacle's plane with this normal.
    #[inline]
    pub fn plane(&self, obstacle: usize, normal: DVec3) -> Plane {
        let plane = self.parts.plane(obstacle, normal);
        Plane { offset: plane.offset + self.figure.padding, ..plane }
    }

    /// The exact test. Its plane becomes the obstacle's.
    #[inline]
    pub fn separation(&mut self, obstacle: usize, at: DVec3) -> Separation {
        let mut found = self.parts.separation(obstacle, at);
        found.plane.offset += self.figure.padding;
        self.obstacles[obstacle].plane = found.plane;
        found
    }

    #[inline]
    pub fn collider_of(&self, obstacle: usize) -> &Collider<'a, D> {
        &self.sources[self.obstacles[obstacle].source].collider
    }

    /// The touch, unless the obstacle is open on that side or the game lets the body pass.
    #[inline]
    pub fn touch(&mut self, obstacle: usize, Separation { plane, point, is_face }: Separation) -> Option<Touch> {
        let (collider, Obstacle { part, side, .. }) = (self.collider_of(obstacle), self.obstacles[obstacle]);
        let target = (collider.slot, collider.zone);
        side.is_none_or(|side| self.bars(collider.slot, side, plane.normal)).then_some(())?;
        let (obstacle, response, is_one_way) = ((obstacle, self.gathering), Response::Slide, side.is_some());
        self.ask(Touch { plane, point, target, part, obstacle, response, is_face, is_one_way, is_struck: false })
    }

    /// `None` if the game lets the body pass.
    #[inline]
    pub fn ask(&mut self, mut touch: Touch) -> Option<Touch> {
        if self.choose.is_some() {
            touch.response = self.choice(touch.target, touch.part).unwrap_or_else(|| {
                let hit = self.describe(&touch, 0.0);
                let response = self.choose.as_mut().map_or(Response::Slide, |choose| choose(hit));
                self.choices
                    .insert(self.place_of_choice(touch.target, touch.part), (touch.target, touch.part, response));
                if response == Response::Pass {
                    self.may_pass = true;
                    self.ignore(self.ignoring);
                }
                response
            });
        }
        (touch.response != Response::Pass).then_some(touch)
    }

    /// The unit vector to the only side from which a one-way body blocks.
    #[inline]
    pub fn side_of_body(&self, collider: &Collider<'_, D>) -> Option<DVec3> {
        widen(D::rotate(&collider.placed.pose, self.world.bodies.one_way(collider.slot)?)).try_normalize()
    }

    /// Whether a one-way part blocks with this normal.
    pub fn bars(&self, slot: u32, side: DVec3, normal: DVec3) -> bool {
        let is_floor = self.slopes.is_floor(side);
        let is_dropped =
            (self.mover.drops_through || self.dropped == Some(slot)) && (is_floor || !self.slopes.has_up());
        !is_dropped && side.dot(normal) > if is_floor { MIN_FACING.into() } else { 0.01 }
    }

    /// The touch as the game sees it.
    #[inline]
    pub fn describe(&self, touch: &Touch, time: f64) -> MoveHit<D> {
        let (bodies, (slot, zone), point) = (&self.world.bodies, touch.target, self.figure.position(touch.point));
        MoveHit {
            target: Candidate::new(
                bodies,
                &if zone == ZoneKey::NONE { bodies.own_collider(slot) } else { bodies.collider(slot, zone) },
            ),
            part: touch.part,
            point,
            normal: round(touch.plane.normal),
            time: time as f32,
            surface_motion: bodies.motion_at(slot, point),
            response: touch.response,
            is_floor: self.slopes.is_floor(touch.plane.normal),
        }
    }
}
