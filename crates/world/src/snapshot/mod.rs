//! Going back in time: for rollback, for save files, and for telling whether two worlds agree.

mod hash;
#[cfg(feature = "serde")]
mod save;

use crate::contact::{Frame, LastHits};
use crate::store::{Bodies, Core, Flags};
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
    last_hits: LastHits<D>,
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
        ours.admit(theirs.cores.len());
        let nothing = D::ball(0.0);
        for at in 0..ours.cores.len() {
            let core = theirs.cores.get(at).copied().unwrap_or_default();
            let news = theirs.news.get(at).copied().unwrap_or_default().flags();
            let shape = theirs.shapes.get(at).map_or(&nothing, |shape| &shape.0);
            // Only what differs goes through the grid again, so a level of fixed bodies costs a comparison.
            let is_edited = news.has(Flags::EDITED)
                || differs_in_role(ours, theirs, at, &core)
                || !D::is_same(&ours.shapes[at].0, shape);
            if is_edited {
                self.journal.note_edit(ours, at as u32);
                ours.shapes[at].0 = shape.clone();
                ours.collides_with[at] = theirs.collides_with.get(at).copied().unwrap_or_default();
            }
            if is_edited || ours.cores[at].pose != core.pose || (news | ours.news[at].flags()).has(Flags::CHANGED) {
                self.journal.relist(ours, at as u32);
                ours.news[at].remove(Flags::SINCE_STEP.without(Flags::JOURNAL));
                ours.news[at].add(news.without(Flags::JOURNAL));
            }
            ours.cores[at] = core;
            if news.has(Flags::MOVED) {
                ours.set_previous(at as u32, theirs.previous(at as u32));
            }
        }
        ours.copy_side_tables(theirs);
        self.workspace.ways_mut().clear();
        Arc::make_mut(&mut self.frame).clone_from(&snapshot.frame);
        self.last_hits.clone_from(&snapshot.last_hits);
        self.restless.clone_from(&snapshot.restless);
        (self.tick, self.contact_budget) = (snapshot.tick, snapshot.contact_budget);
    }
}

/// Whether a slot differs in its switches, layers, margin or zones.
#[inline]
fn differs_in_role<D: Space>(ours: &Bodies<D>, theirs: &Bodies<D>, at: usize, core: &Core<D>) -> bool {
    let (slot, flags) = (at as u32, ours.cores[at].flags);
    let zones = |bodies: &Bodies<D>| bodies.extras.get(slot).map(|extra| extra.zones.clone()).unwrap_or_default();
    flags & (Flags::GIVEN | Flags::ALIVE) != core.flags & (Flags::GIVEN | Flags::ALIVE)
        || (at < theirs.cores.len() && theirs.layers(slot) != ours.layers(slot))
        || ((flags | core.flags).has(Flags::MARGIN | Flags::ZONED)
            && (ours.margins.get(slot) != theirs.margins.get(slot) || !zones(ours).is_same(&zones(theirs))))
}
