//! What moves the body before its own move: the floor that carries it, and the things that have run into it.

use super::Response;
use super::depenetrate::{Fit, MAX_LEVERAGE, Planes};
use super::figure::{round, widen};
use super::scene::{Ignoring, Touch};
use super::slopes::Slopes;
use super::solver::Solver;
use crate::bodies::{Collider, Flags, Footing, is_same_rotation};
use crate::{Space, World};
use glam::DVec3;
use raak_narrow::internal::{Placed, Plane, RawHit, Vector, Vicinity};
use smallvec::SmallVec;

/// A stack of more characters than this does not ride as one.
const MAX_STACK: usize = 16;

/// What a body's floor has yet to do to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ride {
    pub carry: DVec3,
    /// The bottom of the stack that it is in.
    pub platform: u32,
}

impl Ride {
    /// That of a neighbour which is moved in every tick, and has not followed its floor yet.
    #[inline]
    pub fn ahead_of<D: Space>(world: &World<D>, slot: u32, slopes: &Slopes) -> Option<Self> {
        Self::of(world, slot, active_footing(world, slot)?, slopes)
    }

    /// `None` if the floor is gone, or stays where it was.
    fn of<D: Space>(world: &World<D>, mut slot: u32, footing: &Footing<D>, slopes: &Slopes) -> Option<Self> {
        let (bodies, mut carry, mut next) = (&world.bodies, DVec3::ZERO, Some(footing));
        for _ in 0..MAX_STACK {
            let Some((footing, floor)) = next.and_then(|footing| Some((footing, bodies.find(footing.floor)?))) else {
                break;
            };
            let (from, to) = (&footing.floor_pose, bodies.pose(floor));
            carry += widen(D::position(&to)) - widen(D::position(from));
            if !is_same_rotation::<D>(from, &to) {
                let (extent, up) = (bodies.own_extent(slot), round::<D::Vector>(slopes.up));
                let depth =
                    (0..D::Vector::AXES).map(|k| (-extent.min[k] * up[k]).max(-extent.max[k] * up[k])).sum::<f32>();
                let arm = D::position(&bodies.pose(slot)) - D::position(from) - up * depth;
                carry += widen(D::rotate(&to, D::unrotate(from, arm)) - arm);
            }
            (slot, next) = (floor, active_footing(world, floor));
        }
        (carry != DVec3::ZERO).then_some(Self { carry, platform: slot })
    }

    /// Whether a body is the platform, or in a stack on it.
    pub fn is_on<D: Space>(world: &World<D>, slot: u32, platform: u32) -> bool {
        let below = |&slot: &u32| world.bodies.find(active_footing(world, slot)?.floor);
        core::iter::successors(Some(slot), below).take(MAX_STACK + 1).any(|slot| slot == platform)
    }
}

/// That of a body which was moved in this tick or the last.
#[inline]
fn active_footing<D: Space>(world: &World<D>, slot: u32) -> Option<&Footing<D>> {
    let footing = world.bodies.extra(slot)?.footing.as_ref()?;
    (footing.tick + 1 >= world.tick && !footing.is_dropping).then_some(footing)
}

impl<'a, D: Space> Solver<'_, 'a, D> {
    /// The ride that the body has due, if its floor is still there for it and the game has not put it elsewhere.
    #[inline]
    pub fn ride_due(&self, footing: &Footing<D>) -> Option<Ride> {
        let (scene, bodies) = (&*self.scene, &self.scene.world.bodies);
        let ride = Ride::of(scene.world, scene.slot, footing, &scene.slopes)?;
        let (floor, mut is_solid) = (footing.floor.slot, false);
        bodies.for_each_collider(floor, |it| is_solid |= scene.meets(it) && scene.mover.is_blocked_by(it));
        // Turning the body may have lifted it a little.
        let reach = 2.0 * scene.figure.reach_towards(&footing.floor_pose) + 0.25 * scene.figure.size as f32;
        let stands =
            || D::contact(scene.figure.form, Placed::whole(bodies.form(floor).shape, footing.floor_pose), reach);
        (is_solid && bodies.flags(floor).is_active() && stands().is_some()).then_some(ride)
    }

    /// Slides along what is in the way, with no floors, steps or choices.
    pub fn ride(&mut self, Ride { mut carry, platform }: Ride) {
        // If it is held back, the platform goes on into it.
        self.budget += MAX_LEVERAGE * carry.length();
        self.scene.ignore(Ignoring::Platform(platform));
        self.feel();
        for _ in 0..8 {
            let (motion, _) = self.resting_cone().project(carry);
            let hit = (motion != DVec3::ZERO).then(|| self.probe(motion)).flatten();
            self.arrive(motion, hit.as_ref(), 0.0);
            let Some((touch, share)) = hit else { break };
            self.note(&touch, self.scene.slopes.is_floor(touch.plane.normal));
            carry *= 1.0 - share;
        }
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
            world.ledger.frame().saw(bodies.id(slot)) && !bodies.has(slot, Flags::JUMPED | Flags::PLACED | Flags::BENT)
        };
        let (figure, before) = (&self.scene.figure, self.scene.figure.local(D::position(&bodies.previous(slot))));
        let area = || figure.in_world(figure.covering([before.min(self.at), before.max(self.at)]));
        world.for_each_wake(area, self.scene.mover.layers_for(bodies.layers(slot)), |other| {
            // A bullet hits a character, and does not sweep it along.
            let is_large = 4.0 * f64::from(bodies.head(other).reach()) >= figure.size;
            pushers.extend(
                (is_large && other != slot && world.ledger.frame().saw(bodies.id(other)) && has_way()).then_some(other),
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
        for &other in pushers.iter().filter(|&&other| Some(other) != scene.carrier) {
            bodies.for_each_collider(other, |collider| {
                let (from, end) =
                    (Placed { pose: bodies.previous(other), ..collider.placed }, scene.figure.placed(self.at).pose);
                if scene.meets(collider) && scene.mover.is_blocked_by(collider) {
                    let hit = D::sweep(scene.figure.placed(start), &end, from, &collider.placed.pose);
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
        for stage in 1..=count {
            let touch = touch_at(self, &D::interpolate(&then, &to, stage as f32 / count as f32));
            let (way, is_free) = self.give_way(&mut Planes::from_slice(&[self.clear_of(&touch)]));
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
