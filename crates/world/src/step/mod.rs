//! The step: records → bounds → grid → candidate pairs → exact tests → contacts → began, ended, last hits.

mod aftermath;
mod batch;
mod bounds;
mod budget;
mod kernel;
mod pair;
mod report;
mod sweeps;

pub use report::Report;

use crate::bodies::{Bodies, Flags};
use crate::contacts::List;
use crate::touch::Cutoffs;
use crate::{Space, World};
use alloc::vec::Vec;
use raak_broad::internal::Tuning;

/// What the next step must test again, though nothing has been written to it.
#[derive(Debug, Default)]
pub(crate) struct Agenda {
    restless: Vec<u32>,
    /// The budget left out contacts whose lower slot is this or more.
    horizon: Option<u32>,
}

crate::reusing_clone!(Agenda { restless, horizon });

impl Agenda {
    /// Gives up the horizon, since to search past it for many more contacts is slower than to find all afresh.
    pub fn reopen<D: Space>(&mut self, bodies: &mut Bodies<D>) {
        self.horizon.take().inspect(|_| bodies.invalidate());
    }
}

/// The buffers that steps reuse, and the layers that sweep.
#[derive(Clone, Default)]
pub(crate) struct Workspace<D: Space> {
    sweeps: sweeps::Sweeps<D>,
    cutoffs: Cutoffs,
    batches: batch::Batches<D>,
    /// The lower and the higher slots of one body's candidates, or some slots.
    slots: [Vec<u32>; 2],
    /// A body's zones' poses, until all have been checked.
    pub zone_poses: Vec<D::Pose>,
    /// The start and the end of each swept body's move in the last step, for drawing.
    pub ways: Vec<[D::Vector; 2]>,
}

impl<D: Space> Workspace<D> {
    pub fn validate(&self, bodies: &Bodies<D>) {
        self.sweeps.validate(bodies);
    }
}

/// What the exact tests read.
#[derive(Clone, Copy)]
struct Scene<'a, D: Space> {
    bodies: &'a Bodies<D>,
    /// The contacts that the pairs had in the last step.
    previous: &'a List<D>,
    cutoffs: &'a Cutoffs,
    tuning: Tuning,
}

/// # The tick
impl<D: Space> World<D> {
    /// Finds the contacts at the present poses, and what began and ended since the last step.
    ///
    /// Its cost follows the bodies that changed and their contacts, not the bodies at rest.
    pub fn step(&mut self) -> Report {
        let report = D::step(self);
        self.check_if_asked();
        report
    }

    pub(crate) fn run_step(&mut self) -> Report {
        self.tick += 1;
        self.take_agenda();
        let Self { bodies, grid, ledger, last_hits, agenda, workspace, .. } = self;
        let (budget, tuning) = (self.contact_budget.unwrap_or(usize::MAX), grid.tuning());
        let mut report = Report { bodies: bodies.census().alive, changed: bodies.listed().len(), ..Report::default() };
        let mut update = ledger.update(tuning);
        workspace.ways.clear();
        workspace.cutoffs.clear();

        let has_work =
            report.changed > 0 || agenda.horizon.is_some() || update.sheet().len() > budget || update.is_due_to_rest();
        if has_work {
            let are_all_back = bounds::update_grid(bodies, grid, workspace);
            let limit = budget.saturating_mul(4).max(tuning.threshold(1 << 16));
            // Without the candidates, every body is searched for by itself.
            let has_candidates = workspace.sweeps.find_pairs(bodies, grid, limit);
            let horizon = if has_candidates { agenda.horizon } else { Some(0) };
            report.candidates = grid.found_pairs().len;

            update.retire(bodies, are_all_back, horizon);
            sweeps::find_cutoffs(bodies, grid, update.lists().0, has_candidates, workspace);
            agenda.horizon = budget::find_contacts(bodies, grid, &mut update, horizon, budget, workspace);
            update.find_events(|list, at, soon| aftermath::first_marks(bodies, list, at, soon));
        } else {
            update.keep_all();
        }
        update.renew_identities(bodies);
        if has_work {
            aftermath::note_hits(bodies, update.sheet(), last_hits, self.tick);
            aftermath::note_restless(bodies, update.sheet(), &workspace.cutoffs, &mut agenda.restless);
            aftermath::note_strikes(bodies, &mut update);
            aftermath::release_holds(bodies, update.sheet());
        }
        bodies.end_tick();
        Report {
            contacts: update.sheet().len(),
            cell_size: grid.cell_size(),
            overflowed: agenda.horizon.is_some(),
            ..report
        }
    }

    fn take_agenda(&mut self) {
        let Self { bodies, agenda, .. } = self;
        // A body that stops at the first solid thing may have lost the contact that it stopped at.
        if agenda.horizon.is_some() && bodies.census().first_solid > 0 {
            agenda.restless.extend(bodies.sweepers().filter(|&slot| bodies.has(slot, Flags::FIRST_SOLID)));
        }
        agenda.restless.drain(..).for_each(|slot| bodies.change(slot));
    }
}
