//! What moves the body before its own move: the floor that carries it, and the things that have run into it.

use super::Response;
use super::depenetrate::MAX_LEVERAGE;
use super::figure::widen;
use super::rides::{Ride, is_in_stack, is_on};
use super::scene::{Ignoring, Touch};
use super::solver::Fit;
use super::solver::Solver;
use crate::Space;
use crate::bodies::{Collider, Flags, Footing};
use glam::DVec3;
use raak_narrow::internal::{Halt, Placed, Plane, RawHit, Vicinity};
use smallvec::SmallVec;

impl<'a, D: Space> Solver<'_, 'a, D> {
    /// The ride that the body has due, if its floor is still there for it and the game has not put it elsewhere.
    #[inline]
    pub fn ride_due(&mut self, footing: &Footing<D>) -> Option<Ride> {
        let ride = self.scene.rides.own(self.scene.slot, footing)?;
        let (scene, bodies) = (&*self.scene, &self.scene.world.bodies);
        let (floor, mut is_solid) = (footing.floor.slot, false);
        bodies.for_each_collider_with(floor, false, |it| is_solid |= scene.meets(it) && scene.mover.is_blocked_by(it));
        // Turning the body may have lifted it a little.
        let range = 2.0 * scene.figure.range_towards(&footing.floor_pose) + 0.25 * scene.figure.size as f32;
        let stands =
            || D::contact(scene.figure.form, Placed::whole(bodies.form(floor).shape, footing.floor_pose), range);
        (is_solid && bodies.flags(floor).is_active() && stands().is_some()).then_some(ride)
    }

    pub fn ride(&mut self, Ride { carry, platform }: Ride) {
        // If it is held back, the platform goes on into it.
        self.budget += MAX_LEVERAGE * carry.length();
        let mut ignoring = Ignoring::Platform(platform);
        self.be_carried(carry, ignoring);
        // Fellow riders are out of its way, unless they are held back.
        if self.is_in_fellow_rider(platform) {
            ignoring = Ignoring::Stack(platform);
            self.be_carried(carry, ignoring);
        }
        let shortfall = self.scene.slopes.rise(carry - self.at);
        if shortfall > self.skin() && self.scene.slopes.rise(carry) > 0.0 && self.scene.may_shove() {
            (self.scene.is_shoving, self.scene.has_shoved) = (true, true);
            self.be_carried(carry, ignoring);
        }
    }

    fn is_in_fellow_rider(&mut self, platform: u32) -> bool {
        let (world, slot) = (self.scene.world, self.scene.slot);
        (0..self.scene.obstacles.len()).any(|index| {
            let other = self.scene.collider_of(index).slot;
            other != platform
                && is_on(world, other, platform)
                && !is_in_stack(world, slot, other)
                && self.scene.overlap(index, self.at, 2.0 * self.skin()).is_some()
        })
    }

    /// Slides from the start of the move along what is in the way, with no floors, steps or choices.
    fn be_carried(&mut self, mut carry: DVec3, ignoring: Ignoring) {
        self.at = DVec3::ZERO;
        self.trail.truncate(0);
        self.scene.ignore(ignoring);
        self.feel();
        for _ in 0..8 {
            let (motion, _) = self.resting_cone().project(carry);
            let hit = (motion != DVec3::ZERO).then(|| self.probe(motion)).flatten();
            self.arrive(motion, hit.as_ref(), 0.0);
            let Some((touch, fraction)) = hit else { break };
            self.note(&touch, self.scene.slopes.is_floor(touch.plane.normal));
            carry *= 1.0 - fraction;
        }
        self.scene.is_shoving = false;
        self.scene.ignore(Ignoring::Nothing);
        self.forget_touches();
    }

    /// Lets all that has run into the body since the last step push it ahead, the earliest first.
    #[inline]
    pub fn be_pushed(&mut self) {
        let (world, slot) = (self.scene.world, self.scene.slot);
        let (bodies, mut pushers) = (&world.bodies, SmallVec::<[u32; 8]>::new());
        self.scene.focus(self.at);
        if self.scene.sources.iter().any(|source| bodies.has(source.collider.slot, Flags::MOVED)) {
            for index in 0..self.scene.obstacles.len() {
                let other = self.scene.collider_of(index).slot;
                let is_new = bodies.has(other, Flags::MOVED) && pushers.last() != Some(&other);
                pushers.extend((is_new && self.scene.overlap(index, self.at, self.skin()).is_some()).then_some(other));
            }
        }
        // Without its own way through the tick, there is no telling whether it was there when the other passed.
        let has_way = || {
            world.ledger.sheet().saw(bodies.id(slot)) && !bodies.has(slot, Flags::JUMPED | Flags::PLACED | Flags::BENT)
        };
        let (figure, before) = (&self.scene.figure, self.scene.figure.local(D::position(&bodies.previous(slot))));
        let area = || figure.in_world(figure.covering([before.min(self.at), before.max(self.at)]));
        world.for_each_wake(area, self.scene.mover.layers_for(bodies.layers(slot)), |other| {
            // A bullet hits a character, and does not sweep it along.
            let is_large = 4.0 * f64::from(bodies.head(other).reach()) >= figure.size;
            pushers.extend(
                (is_large && other != slot && world.ledger.sheet().saw(bodies.id(other)) && has_way()).then_some(other),
            );
        });
        if !pushers.is_empty() {
            let start = if has_way() { before } else { self.at };
            self.give_way_to(&mut pushers, start);
        }
    }

    #[inline(never)]
    fn give_way_to(&mut self, pushers: &mut SmallVec<[u32; 8]>, start: DVec3) {
        let (scene, bodies, mut hits) = (&*self.scene, &self.scene.world.bodies, SmallVec::<[_; 4]>::new());
        pushers.sort_unstable();
        pushers.dedup();
        let is_shoved = |other| scene.has_shoved && scene.yields(other);
        for &other in pushers.iter().filter(|&&other| Some(other) != scene.carrier && !is_shoved(other)) {
            bodies.for_each_collider_with(other, false, |collider| {
                let (from, end) =
                    (Placed { pose: bodies.previous(other), ..collider.placed }, scene.figure.placed(self.at).pose);
                if scene.meets(collider) && scene.mover.is_blocked_by(collider) {
                    let hit = D::sweep(scene.figure.placed(start), &end, from, &collider.placed.pose, Halt::Touching);
                    hits.extend(hit.filter(|hit| !hit.started_inside).map(|hit| (*collider, hit)));
                }
            });
        }
        hits.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
        hits.iter().for_each(|(collider, hit)| _ = self.be_pushed_by(collider, hit));
    }

    /// The face that met the body is a moving plane, which the body must stay in front of. The shortest way out of a
    /// fast or thin platform would be on its far side.
    fn be_pushed_by(&mut self, collider: &Collider<'a, D>, hit: &RawHit<D::Vector>) -> Option<()> {
        /// The chord of the turn up to which a plane is moved in one go.
        const MAX_TURN: f32 = 0.25;
        let (from, to, part) = (self.scene.world.bodies.previous(collider.slot), collider.placed.pose, hit.parts[1]);
        let then = D::interpolate(&from, &to, hit.time);
        let (arm, facing) = (D::unrotate(&then, hit.point - D::position(&then)), D::unrotate(&then, hit.normal));
        let touch_at = |solver: &Self, pose: &D::Pose| {
            let (scene, target) = (&*solver.scene, (collider.slot, collider.zone));
            let normal = widen(D::rotate(pose, facing)).normalize();
            let point = scene.figure.local(D::position(pose)) + widen(D::rotate(pose, arm));
            let plane =
                Plane { normal, offset: normal.dot(point) + scene.parts.body_height(-normal) + scene.figure.padding };
            let (obstacle, response) = ((0, 0), Response::Slide);
            Touch { plane, point, target, part, obstacle, response, is_face: true, is_one_way: false, is_struck: true }
        };
        let of_part = D::one_way(collider.placed.shape, part).map(|side| widen(D::rotate(&to, side)));
        let (last, side) = (touch_at(self, &to), of_part.or(self.scene.side_of_body(collider)));
        let is_open = side.is_some_and(|side| !self.scene.bars(collider.slot, side, last.plane.normal));
        let count = (D::turn(&then, &to) / MAX_TURN) as u32 + 1;
        (!is_open && (count > 1 || last.plane.gap(self.at) < -self.skin())).then_some(())?;
        let last = self.scene.ask(last)?;
        self.note(&last, self.scene.slopes.is_floor(last.plane.normal));
        self.budget += MAX_LEVERAGE * (-last.plane.gap(self.at)).max(0.0);
        self.scene.ignore(Ignoring::Body(collider.slot));
        self.scene.has_shoved = true;
        if self.scene.yields(collider.slot) {
            self.scene.pusher = Some(collider.slot);
        }
        for stage in 1..=count {
            let touch = touch_at(self, &D::interpolate(&then, &to, stage as f32 / count as f32));
            let (way, is_free) = self.give_way(&[self.clear_of(&touch)]);
            way.iter().for_each(|&end| self.go(end, 0.0));
            if !is_free && side.is_none() && touch.plane.gap(self.at) < -self.skin() {
                self.fit = Fit::Crushed;
            }
        }
        self.scene.ignore(Ignoring::Nothing);
        self.forget_touches();
        Some(())
    }
}
