//! The stages of a move, in order.

use super::ease::Fit;
use super::planes::{is_along_axis, without};
use super::scene::{Scene, Touches};
use super::slide::{Ending, Slide};
use super::slopes::Slopes;
use super::trail::Trail;
use super::{MoveHit, Moved};
use crate::Space;
use crate::bodies::Footing;
use crate::body::ZoneKey;
use raak_narrow::internal::Vector;
use smallvec::SmallVec;

/// A move that has been worked out but not made.
pub(super) struct Plan<D: Space> {
    pub moved: Moved<D>,
    /// Where each straight leg begins.
    pub corners: SmallVec<[D::Vector; 16]>,
    /// The bodies and zones that the body ends up touching, and the gap within which that counts.
    pub touched: SmallVec<[(u32, ZoneKey); 12]>,
    pub reach: f32,
}

/// A move in the making.
struct Stages<'s, 'a, D: Space> {
    scene: &'s mut Scene<'a, D>,
    trail: Trail<D>,
    touches: Touches<D>,
    /// How much further the body may be eased.
    budget: f32,
}

impl<D: Space> Plan<D> {
    #[inline]
    pub fn blank(slopes: Slopes<D::Vector>) -> Self {
        let moved = Moved {
            position: D::Vector::ZERO,
            hits: SmallVec::new(),
            floor: None,
            floor_motion: D::Vector::ZERO,
            wall: None,
            is_under_ceiling: false,
            is_crushed: false,
            is_cut_short: false,
            slopes,
        };
        Self { moved, corners: SmallVec::new(), touched: SmallVec::new(), reach: 0.0 }
    }

    #[inline(never)]
    pub fn new(scene: &mut Scene<'_, D>, footing: Option<Footing<D>>) -> Self {
        let (start, size, mover, delta) = (scene.figure.start(), scene.figure.size, scene.mover, scene.delta);
        let carry = footing.map_or(D::Vector::ZERO, |it| scene.floor_motion(it.floor.slot, &it.floor_pose, start));
        let footing = footing.filter(|footing| carry == D::Vector::ZERO || scene.stands_on(footing));
        let carry = if footing.is_some() { carry } else { D::Vector::ZERO };
        let room = delta.length() + carry.length() + mover.step_height + 16.0 * scene.figure.skin(start);
        scene.neighbours.gather(scene.figure.bounds(start).grown(room));

        let budget = mover.max_ease.unwrap_or(if size > 0.0 { 0.5 * size } else { delta.length() });
        let mut stages = Stages { scene, trail: Trail::new(start), touches: Touches::new(), budget };
        if let Some(footing) = footing.filter(|_| carry != D::Vector::ZERO) {
            stages.scene.carrier = Some(footing.floor.slot);
            Slide::ride(stages.scene, &mut stages.trail, carry, footing.floor.slot).run();
        }
        let (fit, ending) = stages.walk();
        stages.finish(fit, ending, carry)
    }
}

impl<D: Space> Stages<'_, '_, D> {
    fn ease(&mut self) -> Fit {
        let (mut position, trail) = (self.trail.position, &mut self.trail);
        let fit = self.scene.ease(&mut position, &mut self.budget, &mut self.touches, &mut |hit, to| {
            trail.note(*hit);
            trail.go(to);
        });
        self.trail.go(position);
        self.scene.keep_true(&mut self.touches, position);
        fit
    }

    fn is_grounded(&self) -> bool {
        self.scene.floor_among(&self.touches).is_some()
    }

    fn walk(&mut self) -> (Fit, Ending) {
        let first_fit = self.ease();
        let (from, legs, was_grounded) = (self.trail.position, self.trail.corners.len(), self.is_grounded());
        let (was_carried, was_touching) = (self.scene.carrier.take().is_some(), !self.touches.is_empty());
        // Gravity must not undo what has been done for a buried body.
        let way_out = self.scene.way_out.filter(|&way| first_fit != Fit::Clear && way.dot(self.scene.delta) < 0.0);
        let delta = way_out.map_or(self.scene.delta, |way| without(self.scene.delta, way));
        let ending = Slide::walk(self.scene, &mut self.trail, delta, was_grounded).run();
        let mut fit = if self.trail.position == from { first_fit } else { self.ease() };

        let has_walked = was_grounded || was_carried || self.trail.hits.iter().any(|hit| hit.is_floor);
        if has_walked && ending == Ending::Spent && !self.is_grounded() && self.regain_floor(from, delta) {
            fit = self.ease();
        }
        // Rounding can wedge a body into a crack with no way out nearby. It is better not to have gone there.
        if (first_fit == Fit::Clear && fit != Fit::Clear) || (was_touching && self.is_shuffling(from, delta)) {
            self.trail.retreat(legs);
            fit = self.ease();
        }
        (if first_fit == Fit::Crushed && fit != Fit::Clear { first_fit } else { fit }, ending)
    }

    /// Puts a walker that has left the ground back on it, and returns whether that moved it.
    fn regain_floor(&mut self, from: D::Vector, delta: D::Vector) -> bool {
        let (slopes, position) = (self.scene.slopes, self.trail.position);
        let distance =
            self.scene.mover.snap_distance(&slopes, delta, position - from, self.scene.figure.skin(position));
        if distance > 0.0 && self.scene.snap(&mut self.trail, distance) {
            return true;
        }
        // In a corner, a floor that ends can lead it up a slope that is too steep, only to slide back and start again.
        let is_steep = |it: &MoveHit<D>| !it.is_floor && slopes.rise(it.normal) > 0.01;
        let has_climbed = slopes.rise(delta) < 0.0
            && self.trail.corners.last().is_some_and(|&corner| slopes.rise(position - corner) > 0.0)
            && self.touches.iter().any(is_steep)
            && self.trail.hits.iter().filter(|hit| !hit.is_floor).count() > 1;
        if has_climbed {
            self.trail.retreat(self.trail.corners.len() - 1);
        }
        has_climbed
    }

    /// Whether the body is in a corner and has only shifted within its skin, as it could go on doing for ever.
    fn is_shuffling(&self, from: D::Vector, delta: D::Vector) -> bool {
        let (way, hits) = ((self.trail.position - from).abs().max_element(), &self.trail.hits);
        let is_cornered = hits.len() > 1 && hits.iter().any(|hit| !is_along_axis(hit.normal));
        is_cornered && way > 0.0 && way <= (2.0 * self.scene.figure.skin(from)).min(0.125 * delta.abs().max_element())
    }

    fn finish(mut self, fit: Fit, ending: Ending, carry: D::Vector) -> Plan<D> {
        let (scene, position) = (&*self.scene, self.trail.position);
        for at in 0..self.trail.hits.len() {
            let mut hit = self.trail.hits[at];
            scene.straighten(&mut hit, self.touches.iter().chain(&self.trail.hits).copied(), position);
            self.trail.hits[at].normal = hit.normal;
        }
        self.trail.note_passes(scene);
        let (floor, slopes) = (scene.floor_among(&self.touches), scene.slopes);
        // After a step the floor's last pose is its present one, but the body has only now been carried.
        let floor_motion = floor.map_or(D::Vector::ZERO, |floor| {
            let since_step = scene.floor_motion(floor.slot(), &scene.bodies.previous(floor.slot()), position);
            if since_step == D::Vector::ZERO { carry } else { since_step }
        });
        // A corner can be stopped by the foot of a slope that is not the nearest thing to it.
        let others = self.touches.iter().chain(self.trail.last_hits()).filter(|it| !it.is_floor).map(|it| it.normal);
        let is_under_ceiling = others.clone().any(|normal| slopes.is_ceiling(normal));
        let wall = { others }.find(|&normal| !slopes.is_ceiling(normal));
        let moved = Moved {
            position,
            hits: self.trail.hits,
            floor,
            floor_motion,
            is_under_ceiling,
            wall,
            is_crushed: fit == Fit::Crushed,
            is_cut_short: ending == Ending::CutShort,
            slopes,
        };
        let skin_towards = |touch| scene.figure.skin_towards(&scene.bodies.form(MoveHit::slot(touch)), position);
        let reach = 2.0 * self.touches.iter().map(skin_towards).fold(0.0, f32::max);
        let touched = self.touches.iter().map(|touch| touch.target.key()).collect();
        Plan { moved, corners: self.trail.corners, touched, reach }
    }
}
