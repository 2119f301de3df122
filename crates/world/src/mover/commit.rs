//! Writes a move into the world: the pose, the path for sweeps, the contacts for the next step, and the floor.

use super::{MoveHit, Moved, Plan, Response};
use crate::bodies::{Flags, Hold, Move};
use crate::body::ZoneKey;
use crate::{BodyId, Space, World};
use alloc::vec::Vec;
use raak_narrow::Error;
use raak_narrow::internal::{RawManifold, Vector};

/// A game that never steps must not pile up bends for ever. Past this many, every other one goes.
const MAX_BENDS: usize = 256;

impl<D: Space> World<D> {
    pub(super) fn commit(&mut self, slot: u32, moved: &Moved<D>, plan: &Plan<D>) -> Result<(), Error> {
        self.bend(slot, &plan.corners, moved.position);
        self.bodies.write_pose(slot, D::with_position(&self.bodies.pose(slot), moved.position), Move::Walk)?;
        self.hold_hits(slot, moved, plan);
        self.bodies.set_footing(slot, plan.footing);
        self.bodies.extra_mut(slot).yields_before = if moved.is_crushed { 0 } else { self.tick + 2 };
        Ok(())
    }

    fn bend(&mut self, slot: u32, corners: &[D::Vector], end: D::Vector) {
        let (origin, was_bent) = (D::position(&self.bodies.previous(slot)), self.bodies.has(slot, Flags::BENT));
        if corners.is_empty()
            || self.bodies.has(slot, Flags::DISABLED)
            || (!was_bent && corners.iter().all(|&corner| corner == origin || is_straight(origin, corner, end)))
        {
            return;
        }
        self.bodies.change(slot);
        self.bodies.set_flags(slot, Flags::BENT, true);
        let bends = &mut self.bodies.extra_mut(slot).bends;
        if !was_bent {
            bends.clear();
        }
        // The end is a bend too, should the game write another pose before the step.
        corners.iter().chain([&end]).for_each(|&corner| extend(bends, origin, corner));
    }

    fn hold_hits(&mut self, slot: u32, moved: &Moved<D>, plan: &Plan<D>) {
        let range_to = |other: BodyId, zone| if plan.touched.contains(&(other.slot, zone)) { plan.range } else { 0.0 };
        if self.bodies.holds(slot).iter().any(|hold| hold.range != range_to(hold.other, hold.zones[1])) {
            self.bodies.change(slot);
            let holds = &mut self.bodies.extra_mut(slot).holds;
            holds.iter_mut().for_each(|hold| hold.range = range_to(hold.other, hold.zones[1]));
        }
        let hits = &moved.hits;
        let floor = moved.floor.iter().filter(|floor| !hits.iter().any(|hit| hit.target == floor.target));
        for hit in hits.iter().chain(floor) {
            // A graze that negative margins forgive stays forgiven.
            if hit.response == Response::Pass && self.bodies.margin(slot) + self.bodies.margin(hit.slot()) < 0.0 {
                continue;
            }
            let (other, zone) = (hit.body(), hit.target.key().1);
            let (zones, time) = ([ZoneKey::NONE, zone], if hit.response == Response::Pass { hit.time } else { 1.0 });
            self.bodies
                .hold(slot, Hold { other, zones, range: range_to(other, zone), touch: Some(manifold(hit)), time });
        }
    }
}

/// Adds a position to a path that starts at `origin`, in place of a last one that is on the way there.
fn extend<V: Vector>(bends: &mut Vec<V>, origin: V, next: V) {
    let before = bends.len().checked_sub(2).map_or(origin, |at| bends[at]);
    bends.pop_if(|last| is_straight(before, *last, next));
    if bends.len() == MAX_BENDS {
        let mut keeps = true;
        bends.retain(|_| {
            keeps = !keeps;
            keeps
        });
    }
    bends.push(next);
}

/// Whether a path from `a` through `b` to `c` is straight, to rounding.
fn is_straight<V: Vector>(a: V, b: V, c: V) -> bool {
    match ((b - a).direction(), (c - b).direction()) {
        (Some(first), Some(second)) => (first - second).abs().max_element() <= 1e-6,
        _ => true,
    }
}

/// From the body to what it hit.
fn manifold<D: Space>(hit: &MoveHit<D>) -> RawManifold<D> {
    RawManifold { parts: [0, hit.part], ..RawManifold::single(D::Vector::ZERO - hit.normal, hit.point, 0.0) }
}
