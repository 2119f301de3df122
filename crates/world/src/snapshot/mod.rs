//! Going back in time: for rollback, for save files, and for telling whether two worlds agree.

mod hash;
#[cfg(feature = "serde")]
mod save;

use crate::contact::{Frame, HitRecord};
use crate::store::{Bodies, Flags, Form, Status};
use crate::{Space, World};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

/// Everything in a world that can affect a later result. It shares the shapes' data with the world.
///
/// The default is that of an empty world.
#[derive(Default)]
pub struct Snapshot<D: Space> {
    bodies: Bodies<D>,
    frame: Frame<D>,
    last_hits: Vec<HitRecord<D>>,
    restless: Vec<u32>,
    tick: u64,
    contact_budget: Option<usize>,
}

crate::reusing_clone!(Snapshot<D: Space> { bodies, frame, last_hits, restless, tick, contact_budget });

impl<D: Space> Snapshot<D> {
    /// The number of steps that the world had taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

impl<D: Space> fmt::Debug for Snapshot<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick).field("bodies", &self.bodies.census.alive).finish()
    }
}

/// # Rollback
impl<D: Space> World<D> {
    /// Records the world as it is, writes since the last step included.
    pub fn snapshot(&self) -> Snapshot<D> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Like [`snapshot`](Self::snapshot), but into the buffers of an old one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<D>) {
        snapshot.bodies.clone_from(&self.bodies);
        snapshot.frame.clone_from(&self.frame);
        snapshot.last_hits.clone_from(&self.last_hits);
        snapshot.restless.clone_from(&self.restless);
        (snapshot.tick, snapshot.contact_budget) = (self.tick, self.contact_budget);
    }

    /// Makes the world what a snapshot of any world recorded. No event fires, and the same calls then give the same bits.
    pub fn restore(&mut self, snapshot: &Snapshot<D>) {
        let (ours, theirs) = (&mut self.bodies, &snapshot.bodies);
        ours.admit(theirs.statuses.len());
        let vacant = Form::vacant();
        for at in 0..ours.statuses.len() {
            let status = theirs.statuses.get(at).copied().unwrap_or_default();
            let form = theirs.forms.get(at).unwrap_or(&vacant);
            // Only what differs goes through the grid again, so a level of fixed bodies costs a comparison.
            let is_edited =
                needs_new_role(ours, theirs, at as u32, status) || !D::is_same(&ours.forms[at].shape, &form.shape);
            if is_edited {
                self.journal.note_edit(ours, at as u32);
                ours.forms[at].shape = form.shape.clone();
                ours.layers[at] = theirs.layers.get(at).copied().unwrap_or_default();
            }
            let has_moved = D::pose_bits(&ours.forms[at].pose) != D::pose_bits(&form.pose);
            if is_edited || has_moved || (status.flags | ours.statuses[at].flags).has(Flags::CHANGED) {
                self.journal.relist(ours, at as u32);
                ours.forms[at].pose = form.pose;
            }
            if status.flags.has(Flags::MOVED) {
                ours.previous[at] = theirs.previous[at];
            }
            let flags = (status.flags & Flags::STATE) | ours.statuses[at].flags.without(Flags::STATE);
            ours.statuses[at] = Status { flags, ..status };
        }
        ours.copy_side_tables(theirs);
        Arc::make_mut(&mut self.frame).clone_from(&snapshot.frame);
        self.last_hits.clone_from(&snapshot.last_hits);
        self.restless.clone_from(&snapshot.restless);
        (self.tick, self.contact_budget) = (snapshot.tick, snapshot.contact_budget);
    }
}

/// Whether a slot differs in more than its pose and shape, or has an edit that no step has seen.
#[inline]
fn needs_new_role<D: Space>(ours: &Bodies<D>, theirs: &Bodies<D>, slot: u32, status: Status) -> bool {
    let (at, flags) = (slot as usize, ours.flags(slot));
    let zones = |bodies: &Bodies<D>| bodies.extras.get(slot).map(|extra| extra.zones.clone()).unwrap_or_default();
    status.flags.has(Flags::EDITED)
        || flags & (Flags::GIVEN | Flags::ALIVE) != status.flags & (Flags::GIVEN | Flags::ALIVE)
        || theirs.layers.get(at).is_some_and(|&layers| layers != ours.layers[at])
        || ((flags | status.flags).has(Flags::MARGIN | Flags::ZONED)
            && (ours.margins.get(slot) != theirs.margins.get(slot) || !zones(ours).is_same(&zones(theirs))))
}
