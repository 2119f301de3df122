//! The move itself: cast, stop at the hit, and go on with what the surfaces allow.

use super::moved::reflected;
use super::planes::{NOISE, Plane, Planes, is_along_axis, without};
use super::scene::Scene;
use super::trail::Trail;
use super::{MoveHit, Response};
use crate::Space;
use raak_narrow::internal::Vector;

const MAX_HITS: usize = 256;
/// A body that has hit this many things without moving is in a corner.
const MAX_STALLS: usize = 10;

/// Why a slide ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Spent,
    /// The game chose to stop or to bounce, so the body is not to be kept on the ground.
    Chosen,
    CutShort,
}

pub(super) struct Slide<'s, 'a, D: Space> {
    scene: &'s mut Scene<'a, D>,
    trail: &'s mut Trail<D>,
    /// What is left of the move that was asked for.
    wish: D::Vector,
    planes: Planes<D::Vector>,
    /// The floor that is taking the body along. Such a move knows no floors, steps or nudges.
    carrier: Option<u32>,
    is_grounded: bool,
    stalls: usize,
    /// A way off a surface that keeps being hit because its normal is rounded, as a share of the motion.
    lift: D::Vector,
}

impl<'s, 'a, D: Space> Slide<'s, 'a, D> {
    pub fn walk(scene: &'s mut Scene<'a, D>, trail: &'s mut Trail<D>, wish: D::Vector, is_grounded: bool) -> Self {
        // With no weight on it, as in a game seen from above, a body slides along a steep slope as along any wall.
        let rise = scene.slopes.rise(wish);
        let planes = Planes::new(scene.slopes, rise > 0.0 || (rise == 0.0 && !is_grounded));
        Self { scene, trail, wish, planes, carrier: None, is_grounded, stalls: 0, lift: D::Vector::ZERO }
    }

    pub fn ride(scene: &'s mut Scene<'a, D>, trail: &'s mut Trail<D>, wish: D::Vector, carrier: u32) -> Self {
        Self { carrier: Some(carrier), ..Self::walk(scene, trail, wish, true) }
    }

    pub fn run(mut self) -> Ending {
        let (mut ending, carrier) = (Ending::Spent, self.carrier);
        for _ in 0..MAX_HITS {
            let (from, allowed) = (self.trail.position, self.planes.allow(self.wish));
            if self.stalls >= MAX_STALLS || allowed == D::Vector::ZERO {
                match self.squeeze() {
                    Some(()) => continue,
                    None => return ending,
                }
            }
            let motion = allowed + self.lift * allowed.abs().max_element();
            let Some(obstacle) = self.scene.cast_past(from, motion, &|slot, _| Some(slot) == carrier) else {
                self.trail.go(from + motion);
                return ending;
            };
            let (stop, share) = self.scene.stop(from, motion, &obstacle);
            self.advance(stop, share);
            let Some(hit) = self.get_past(obstacle.hit) else { continue };
            self.trail.note(hit);
            match hit.response {
                Response::Stop if carrier.is_none() => return Ending::Chosen,
                Response::Bounce if carrier.is_none() && self.stalls < 4 => {
                    (self.wish, ending) = (reflected(allowed * (1.0 - share), hit.normal, 1.0), Ending::Chosen);
                    self.planes.clear();
                }
                _ => self.lean_on(&hit),
            }
        }
        Ending::CutShort
    }

    fn advance(&mut self, to: D::Vector, share: f32) {
        self.stalls += 1;
        if (to - self.trail.position).abs().max_element() > 2.0 * self.scene.figure.skin(to) {
            self.planes.clear();
            (self.stalls, self.lift) = (0, D::Vector::ZERO);
        }
        self.wish = self.wish * (1.0 - share);
        self.trail.go(to);
    }

    fn lean_on(&mut self, hit: &MoveHit<D>) {
        self.is_grounded |= hit.is_floor;
        if !self.planes.add(Plane { normal: hit.normal, is_floor: hit.is_floor && self.carrier.is_none() }) {
            self.lift += hit.normal * (NOISE + 3.0 * self.lift.length());
        }
    }

    /// Tries the detours. Returns what the body has really hit, if anything.
    fn get_past(&mut self, hit: MoveHit<D>) -> Option<MoveHit<D>> {
        let (position, slopes) = (self.trail.position, self.scene.slopes);
        let (skin, is_free_to) =
            (self.scene.figure.skin(position), self.carrier.is_none() && hit.response == Response::Slide);
        // Detours that keep leading back to a hit show that it is real.
        let may_dodge = self.stalls < MAX_STALLS / 2;
        if may_dodge && let Some((aside, face)) = self.scene.sidestep(position, &hit, skin) {
            self.trail.go(aside);
            return (self.planes.allow(self.wish).dot(face.normal) < 0.0).then_some(face);
        }
        let nudge = self.scene.mover.corner_nudge;
        if is_free_to
            && may_dodge
            && nudge > 0.0
            && (slopes.is_ceiling(hit.normal) || !slopes.has_up())
            && let Some((aside, face)) = self.scene.sidestep(position, &hit, nudge + skin)
            && self.wish.dot(face.normal) >= 0.0
        {
            self.trail.go(aside);
            return None;
        }
        let hit = MoveHit { is_floor: self.scene.bears(&hit, position), ..hit };
        let (forward, is_edge) = (slopes.level(self.wish), hit.is_floor && !slopes.is_floor(hit.normal));
        let is_ledge = is_edge || (!hit.is_floor && self.scene.mover.step_height > 0.0);
        if is_free_to && is_ledge && slopes.rise(self.wish) <= 0.0 && forward.dot(hit.normal) < 0.0 {
            if self.is_grounded
                && let Some(step) = self.scene.step_up(position, forward, &hit)
            {
                step.corners[..2].iter().for_each(|&corner| self.trail.go(corner));
                self.advance(step.corners[2], step.share);
                self.planes.clear();
                return Some(step.landing);
            }
            // To slide up an edge as up a ramp would throw a round body into the air.
            if is_edge && let Some(outward) = slopes.level(hit.normal).direction() {
                self.wish = without(self.wish, outward);
            }
        }
        Some(hit)
    }

    /// The last ways out of a corner, for a body that is held back only by the clearance that it keeps.
    fn squeeze(&mut self) -> Option<()> {
        (!self.planes.are_along_axes()).then_some(())?;
        let (position, wish) = (self.trail.position, self.wish);
        let mut along_axes = self.planes.normals().filter(|&normal| is_along_axis(normal));
        let glided = along_axes.find_map(|normal| self.scene.glide(position, without(wish, normal)));
        drop(along_axes);
        let (there, share) = glided.or_else(|| self.scene.squeeze(position, wish, self.planes.passage()?))?;
        self.advance(there, share);
        Some(())
    }
}
