//! The stages of a move, in order.

use super::MoveHit;
use super::figure::{round, widen};
use super::hit::Target;
use super::planes::without;
use super::scene::Touch;
use super::slide::Ending;
use super::solver::Fit;
use super::solver::Solver;
use crate::Space;
use crate::bodies::{Flags, Footing, is_same_rotation};
use glam::DVec3;
use raak_narrow::internal::Vector;
use smallvec::SmallVec;

/// What a move leaves in the world, besides its result.
#[derive(Default)]
pub(super) struct Plan<D: Space> {
    /// Where each straight leg begins.
    pub corners: SmallVec<[D::Vector; 16]>,
    /// What the body ends up touching, and the gap within which that counts.
    pub touched: SmallVec<[Target; 12]>,
    pub range: f32,
    pub footing: Option<Footing<D>>,
}

impl<D: Space> Solver<'_, '_, D> {
    pub fn run(&mut self, plan: &mut Plan<D>) {
        let (world, slopes, delta) = (self.scene.world, self.scene.slopes, self.scene.delta);
        let footing = world.bodies.extra(self.scene.slot).and_then(|extra| extra.footing).filter(|_| slopes.has_up());
        let stood = footing.filter(|footing| !footing.is_dropping);
        let ride = stood.and_then(|footing| self.ride_due(&footing));
        self.has_walked = stood.is_some();
        self.scene.dropped = footing.filter(|it| it.is_dropping).and_then(|it| world.bodies.find(it.floor));

        // On a slope it rises or sinks by about as much as it goes along.
        let (carry, room) = (ride.map_or(DVec3::ZERO, |ride| ride.carry), slopes.horizontal(delta).abs().max_element());
        self.scene.carry = carry;
        self.scene.cover([DVec3::ZERO, carry + delta], room.min(self.scene.figure.size));
        if let Some(ride) = ride {
            self.scene.carrier = stood.map(|footing| footing.floor.slot);
            self.ride(ride);
        }
        self.be_pushed();
        let (floor, ending) = self.walk();
        self.finish(floor, ending, plan);
        self.note_footing(floor, footing, carry, plan);
    }

    #[inline]
    fn walk(&mut self) -> (Option<Touch>, Ending) {
        let (slopes, first_fit) = (self.scene.slopes, self.depenetrate());
        self.feel();
        let (delta, start, legs) = (self.scene.delta, self.at, self.trail.len());
        let may_sink = first_fit == Fit::Clear && slopes.has_up() && slopes.rise(delta) <= 0.0;
        // Right on a seam it may feel neither side.
        let was_grounded =
            self.floor().is_some() || (self.has_walked && may_sink && self.keep_to_ground(start, false).is_some());
        self.has_walked |= was_grounded;
        self.scene.carrier = None;
        // Gravity must not undo what has been done for a buried body, nor a wall turn it back.
        let is_against = first_fit != Fit::Clear && self.way_out.dot(delta) < 0.0;
        let ending = self.slide(if is_against { without(delta, self.way_out) } else { delta });
        if is_against && self.way_out.dot(self.at - start) < -self.skin() {
            self.trail.truncate(legs);
            self.at = start;
            self.feel();
        }

        let mut floor = may_sink.then(|| self.keep_to_ground(start, ending == Ending::Spent)).flatten();
        let (walked, mut fit) = (self.scene.figure.rounded(self.at), first_fit);
        if self.at != start {
            fit = self.depenetrate();
        }
        // The last skin of a way into a crack can lead to a place with no way out nearby, or from which the body is put
        // back about as far as it came, for ever. So can a snap down a steep face. It is better not to have gone there.
        let is_put_back = self.at != walked && self.is_fruitless([walked - start, self.at - start], floor.is_some());
        let has_slipped =
            was_grounded && floor.is_some() && ending == Ending::Spent && self.is_retreat(self.at - start);
        let is_wedged = first_fit == Fit::Clear && (fit != Fit::Clear || is_put_back || has_slipped);
        if is_wedged {
            self.trail.truncate(legs);
            (self.at, fit) = (start, Fit::Clear);
        }
        self.feel();
        if is_wedged {
            let rise = |touch: &&Touch| slopes.rise(touch.plane.normal);
            let highest = self.touches.iter().max_by(|a, b| rise(a).total_cmp(&rise(b)));
            floor = self.floor().or(highest.filter(|_| slopes.rise(delta) < 0.0).copied()).or(floor);
        }
        if fit == Fit::Crushed || (first_fit == Fit::Crushed && fit != Fit::Clear) {
            self.fit = Fit::Crushed;
        }
        (floor.or_else(|| self.floor()), ending)
    }

    /// Whether the way that was made gains nothing, where the way that was walked did.
    fn is_fruitless(&self, [walked, made]: [DVec3; 2], is_grounded: bool) -> bool {
        let wish = if is_grounded { self.scene.slopes.horizontal(self.scene.delta) } else { self.scene.delta };
        let asked = if wish == DVec3::ZERO { self.scene.delta } else { wish };
        let rounding = (2.0 * self.skin()).min(0.125 * asked.abs().max_element());
        made.abs().max_element() <= rounding
            || (made.dot(wish) <= 0.0 && walked.dot(wish) > 0.0)
            || made.dot(walked) < 0.0
    }

    /// Whether a body that has grip went against its wish, and not by a step beside a wall that leans.
    #[inline]
    fn is_retreat(&self, made: DVec3) -> bool {
        let (slopes, delta) = (&self.scene.slopes, self.scene.delta);
        !slopes.is_slippery
            && made.dot(slopes.horizontal(delta)) < -self.skin() * delta.abs().max_element()
            && (-2.5..=slopes.max_gradient()).contains(&(slopes.rise(made) / slopes.horizontal(made).length()))
    }

    #[inline]
    fn finish(&mut self, floor: Option<Touch>, ending: Ending, plan: &mut Plan<D>) {
        let (scene, slopes) = (&*self.scene, self.scene.slopes);
        let (mut wall, mut is_under_ceiling) = (None::<&Touch>, false);
        for touch in self.touches.iter().filter(|touch| touch.plane.gap(self.at) <= 2.0 * scene.figure.skin) {
            plan.touched.push(touch.target);
            plan.range = plan.range.max(scene.figure.range_towards(&scene.world.bodies.pose(touch.target.0)));
            if slopes.is_ceiling(touch.plane.normal) {
                is_under_ceiling = true;
            } else if !self.bears(touch) && wall.is_none_or(|wall| touch.plane.gap(self.at) < wall.plane.gap(self.at)) {
                wall = Some(touch);
            }
        }
        plan.corners.extend(self.trail.corners().map(|corner| scene.figure.position(corner)));
        let moved = &mut *self.moved;
        moved.position = scene.figure.position(self.at);
        moved.floor = floor.map(|floor| MoveHit { is_floor: true, ..scene.describe(&floor, self.time) });
        (moved.wall, moved.is_under_ceiling) = (wall.map(|wall| round(wall.plane.normal)), is_under_ceiling);
        (moved.is_crushed, moved.is_cut_short) = (self.fit == Fit::Crushed, ending == Ending::CutShort);
        if scene.may_pass {
            self.trail.note_passes(scene, self.at, &mut moved.hits);
        }
    }

    /// `before` is the footing that the body had, and `carry` how far that took it.
    #[inline]
    fn note_footing(&mut self, floor: Option<Touch>, before: Option<Footing<D>>, carry: DVec3, plan: &mut Plan<D>) {
        let (world, slopes) = (self.scene.world, self.scene.slopes);
        let Some(slot) = floor.map(|floor| floor.target.0) else {
            plan.footing = before.and_then(|before| self.keep_dropping(&before, carry));
            return;
        };
        let (bodies, pose) = (&world.bodies, world.bodies.pose(slot));
        let ahead = self.scene.rides.carry(slot);
        let floor_pose = D::with_position(&pose, round(widen(D::position(&pose)) + ahead));
        plan.footing = Some(Footing { floor: bodies.id(slot), floor_pose, tick: world.tick, is_dropping: false });

        // After a step the floor's last pose is its present one, but the body has only now been carried.
        let (mut from, mut motion) =
            (before.filter(|it| it.floor.slot == slot).map_or(pose, |it| it.floor_pose), carry);
        if bodies.has(slot, Flags::MOVED) {
            let feet = self.at + slopes.up * (self.feet() - slopes.rise(self.at));
            (from, motion) =
                (bodies.previous(slot), widen(bodies.motion_at(slot, self.scene.figure.position(feet))) + ahead);
        }
        self.moved.floor_motion = round(motion);
        if !is_same_rotation::<D>(&from, &pose) {
            let axis = if D::Vector::AXES == 2 { DVec3::Z } else { slopes.up };
            let arm = if D::Vector::AXES == 2 { DVec3::X } else { axis.any_orthonormal_vector() };
            let turned = widen(D::rotate(&pose, D::unrotate(&from, round(arm))));
            self.moved.floor_turn = libm::atan2(arm.cross(turned).dot(axis), arm.dot(turned)) as f32;
        }
    }

    /// A body that drops through a sinking lift would land on it again, until a step has seen its feet below its top
    /// and it falls the faster of the two.
    fn keep_dropping(&self, footing: &Footing<D>, carry: DVec3) -> Option<Footing<D>> {
        let (scene, slopes, bodies) = (&*self.scene, self.scene.slopes, &self.scene.world.bodies);
        let lift = bodies.find(footing.floor).filter(|_| slopes.rise(scene.delta) <= 0.0)?;
        // The stored pose is the one that the lift would have, had it kept level with the body.
        let (pose, own) = (bodies.pose(lift), self.at - carry);
        let start = if footing.is_dropping { &footing.floor_pose } else { &pose };
        let floor_pose = D::with_position(start, round(widen(D::position(start)) + own));
        let was_below =
            slopes.rise(widen(D::position(&bodies.previous(lift)) - D::position(start))) > 4.0 * self.skin();
        let goes_on = match footing.is_dropping {
            true => !was_below || slopes.rise(own) > slopes.rise(widen(bodies.motion(lift))),
            false => scene.mover.drops_through && slopes.rise(carry) < 0.0,
        };
        goes_on.then_some(Footing { floor_pose, is_dropping: true, ..*footing })
    }
}
