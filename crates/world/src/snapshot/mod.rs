//! Going back in time: for rollback, for save files, and for telling whether two worlds agree.

mod hash;
#[cfg(feature = "serde")]
mod save;

use crate::bodies::Bodies;
use crate::contacts::{Identity, LastHits, Sheet};
use crate::runs::Runs;
use crate::step::Agenda;
use crate::{Space, World};
use core::fmt;

/// Everything in a world that can affect a later result. It shares the shapes' data with the world.
///
/// The default is that of an empty world.
pub struct Snapshot<D: Space> {
    /// The slots that the next three are packed by.
    runs: Runs,
    bodies: Bodies<D>,
    sheet: Sheet<D>,
    last_hits: LastHits<D>,
    agenda: Agenda,
    tick: u64,
    contact_budget: Option<usize>,
    origin: [f64; 3],
}

crate::reusing_clone!(Snapshot<D: Space> { runs, bodies, sheet, last_hits, agenda, tick, contact_budget, origin });

impl<D: Space> Default for Snapshot<D> {
    fn default() -> Self {
        let (runs, mut bodies, sheet, last_hits, agenda) = <(_, Bodies<D>, _, _, _)>::default();
        bodies.admit(1);
        Self { runs, bodies, sheet, last_hits, agenda, tick: 0, contact_budget: None, origin: [0.0; 3] }
    }
}

impl<D: Space> Snapshot<D> {
    /// The number of steps that the world had taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

impl<D: Space> fmt::Debug for Snapshot<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick).field("bodies", &self.bodies.census().alive).finish()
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
        snapshot.runs.cover(self.bodies.occupied());
        self.bodies.pack(&snapshot.runs, &mut snapshot.bodies);
        self.ledger.pack(&snapshot.runs, &mut snapshot.sheet);
        self.last_hits.pack(&snapshot.runs, &mut snapshot.last_hits);
        snapshot.agenda.clone_from(&self.agenda);
        (snapshot.tick, snapshot.contact_budget, snapshot.origin) = (self.tick, self.contact_budget, self.origin);
    }

    /// Makes the world what a snapshot of any world recorded. No event fires, and the same calls then give the same bits.
    pub fn restore(&mut self, snapshot: &Snapshot<D>) {
        let Snapshot { runs, bodies, sheet, last_hits, agenda, .. } = snapshot;
        self.bodies.unpack(runs, bodies, |slot| {
            self.ledger.set_identity(slot, Identity::default());
            self.last_hits.forget(slot);
        });
        self.ledger.unpack(runs, sheet);
        self.last_hits.unpack(runs, last_hits);
        self.agenda.clone_from(agenda);
        self.workspace.ways.clear();
        (self.tick, self.contact_budget, self.origin) = (snapshot.tick, snapshot.contact_budget, snapshot.origin);
        self.check_if_asked();
    }
}
