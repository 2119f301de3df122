//! Where the bodies that stop at the first solid thing, or the first on some layers, do so.

use super::{Colliders, Touch};
use crate::Space;
use crate::bodies::{Bodies, Flags};
use alloc::vec::Vec;

/// A new touch that stops one of its bodies or both, unless an earlier one has stopped either.
#[derive(Clone, Copy, Debug)]
struct Proposal {
    time: f32,
    slots: [u32; 2],
    /// Whether each is of the kind that would stop the other.
    are_solid: [bool; 2],
    stops: [bool; 2],
}

#[derive(Clone, Copy, Debug)]
struct Cutoff {
    slot: u32,
    /// Infinite while nothing has stopped the body.
    time: f32,
    solid: u32,
}

/// Filled by `propose` and `settle`, before any contact of the step is decided.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cutoffs {
    proposals: Vec<Proposal>,
    /// Ascending by slot.
    cutoffs: Vec<Cutoff>,
}

impl Cutoffs {
    pub fn clear(&mut self) {
        self.proposals.clear();
        self.cutoffs.clear();
    }

    /// Takes a touch that was found with no cutoffs, the lower slot first.
    pub fn propose<D: Space>(&mut self, bodies: &Bodies<D>, both: Colliders<'_, '_, D>, touch: &Touch<D>) {
        let (stopping, are_solid) = (Flags::FIRST_SOLID | Flags::SWEPT, are_solid(bodies, both));
        let stops = |own: usize| {
            bodies.flags(both[own].slot) & stopping == stopping && !both[own].is_carried && are_solid[1 - own]
        };
        if touch.is_new && (stops(0) || stops(1)) {
            let slots = both.map(|it| it.slot);
            self.proposals.push(Proposal { time: touch.time, slots, are_solid, stops: [0, 1].map(stops) });
        }
    }

    /// Plays the proposals in order of time, since one that never happens must stop nobody.
    pub fn settle(&mut self) {
        let stopped = self.proposals.iter().flat_map(|it| (0..2).filter(|&i| it.stops[i]).map(|i| it.slots[i]));
        self.cutoffs.extend(stopped.map(|slot| Cutoff { slot, time: f32::INFINITY, solid: 0 }));
        self.cutoffs.sort_unstable_by_key(|cutoff| cutoff.slot);
        self.cutoffs.dedup_by_key(|cutoff| cutoff.slot);
        self.proposals.sort_unstable_by(|p, q| {
            p.time.total_cmp(&q.time).then((p.slots, p.are_solid, p.stops).cmp(&(q.slots, q.are_solid, q.stops)))
        });
        for &Proposal { time, slots, are_solid, stops } in &self.proposals {
            if !self.is_past(slots, are_solid, time) {
                for own in (0..2).filter(|&own| stops[own]) {
                    if let Some(at) = self.place_of(slots[own]).filter(|&at| self.cutoffs[at].time > time) {
                        self.cutoffs[at] = Cutoff { slot: slots[own], time, solid: slots[1 - own] };
                    }
                }
            }
        }
    }

    /// Whether either body had been stopped when the two would begin to touch.
    #[inline]
    pub fn drops<D: Space>(&self, bodies: &Bodies<D>, both: Colliders<'_, '_, D>, time: f32) -> bool {
        !self.cutoffs.is_empty() && self.is_past(both.map(|it| it.slot), are_solid(bodies, both), time)
    }

    /// The bodies that may have been kept from a contact.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.cutoffs.iter().map(|cutoff| cutoff.slot)
    }

    fn is_past(&self, slots: [u32; 2], are_solid: [bool; 2], time: f32) -> bool {
        [[0, 1], [1, 0]].into_iter().any(|[own, other]| {
            self.place_of(slots[own]).map(|at| self.cutoffs[at]).is_some_and(|cutoff| {
                time > cutoff.time || (time == cutoff.time && are_solid[other] && slots[other] != cutoff.solid)
            })
        })
    }

    fn place_of(&self, slot: u32) -> Option<usize> {
        self.cutoffs.binary_search_by_key(&slot, |cutoff| cutoff.slot).ok()
    }
}

fn are_solid<D: Space>(bodies: &Bodies<D>, both: Colliders<'_, '_, D>) -> [bool; 2] {
    [0, 1].map(|own| match bodies.stopped_by(both[1 - own].slot) {
        0 => both[own].is_solid(),
        layers => both[own].layers.member_of() & layers != 0 && (both[own].is_solid() || both[own].answers_to_layers),
    })
}
