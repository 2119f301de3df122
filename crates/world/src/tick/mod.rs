//! The step: records → bounds → grid → candidate pairs → exact tests → contacts → began, ended, last hits.

mod aftermath;
mod batch;
mod boxes;
mod buckets;
mod budget;
mod forecast;
mod merge;
mod pages;
mod pair;
mod reserve;
mod search;
mod sieve;
mod sort;
mod sweeps;

use crate::bit_set::BitSet;
use crate::contact::{Events, Identity, List, PAGE_SLOTS, Pair};
use crate::store::{Bodies, Flags};
use crate::{Space, World};
use alloc::sync::Arc;
use alloc::vec::Vec;
use fearless_simd::Level;
use raak_broad::internal::{in_pool, make_room, task_count};

/// Counts from one step, for a debug overlay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    bodies: usize,
    changed: usize,
    candidates: usize,
    contacts: usize,
    cell_size: f32,
    overflowed: bool,
}

impl Report {
    /// The bodies in the world.
    pub fn bodies(&self) -> usize {
        self.bodies
    }

    /// The bodies that the step had to look at.
    pub fn changed(&self) -> usize {
        self.changed
    }

    /// The pairs that the grid passed on to the exact tests.
    pub fn candidates(&self) -> usize {
        self.candidates
    }

    /// The contacts that there are now.
    pub fn contacts(&self) -> usize {
        self.contacts
    }

    /// The cell size of the grid that holds the most bodies; 0 if there are none.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// Whether contacts were left out to keep within [`World::set_contact_budget`].
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }
}

/// The buffers that steps reuse. No result depends on what is in them.
#[derive(Clone, Default)]
pub(crate) struct Workspace<D: Space> {
    candidates: buckets::Candidates,
    forecast: forecast::Forecast,
    strays: Vec<u32>,
    sweeps: sweeps::Sweeps<D>,
    workers: Vec<Worker<D>>,
    /// The pages that this step may rewrite.
    pages: BitSet,
    visits: Vec<pages::Visit>,
    /// The slots, details, workers and search tasks that room was last reserved for.
    reserved: (usize, bool, usize, usize),
    /// Whether the pages have room for the copies of their pairs that a step needs if only some bodies changed.
    has_room_for_pairs: bool,
    /// A page's contacts of the last step, while the budget may yet end some of them.
    before_budget: List<D>,
}

impl<D: Space> Workspace<D> {
    /// The start and the end of each swept body's move in the last step.
    pub fn ways(&self) -> &[[D::Vector; 2]] {
        &self.sweeps.ways
    }

    pub fn ways_mut(&mut self) -> &mut Vec<[D::Vector; 2]> {
        &mut self.sweeps.ways
    }
}

/// One thread's buffers.
#[derive(Clone, Default)]
struct Worker<D: Space> {
    sorter: sort::Sorter,
    batch: batch::Batch,
    /// The contacts that the tests found in the present page.
    found: List<D>,
    /// The places in the page's old list of the contacts with a changed body, and copies of them.
    stale_places: Vec<u32>,
    stale: List<D>,
    /// The places in the page of its new contacts, and those that it lost.
    new: Vec<u32>,
    ended: List<D>,
    /// Those of all its pages. The first worker uses the frame's own.
    events: Events<D>,
}

/// What the exact tests read.
#[derive(Clone, Copy)]
struct Scene<'a, D: Space> {
    bodies: &'a Bodies<D>,
    cutoffs: &'a crate::touch::Cutoffs,
    /// Whether some candidates may have no changed body, and so keep the answer that they had.
    has_unchanged: bool,
    /// Whether a slot may hold another body than it did.
    has_edits: bool,
    has_all_changed: bool,
    simd: Level,
}

/// # The tick
impl<D: Space> World<D> {
    /// Finds the contacts at the present poses, and what began and ended since the last step.
    ///
    /// Its cost follows the bodies that changed and their contacts, not the bodies at rest.
    pub fn step(&mut self) -> Report {
        match task_count(self.journal.listed.len(), boxes::TASK_BODIES) {
            1 => D::step(self),
            _ => in_pool(|| D::step(self)),
        }
    }

    pub(crate) fn run_step(&mut self) -> Report {
        self.tick += 1;
        for slot in self.restless.drain(..) {
            self.journal.change(&mut self.bodies, slot);
        }
        self.trim();
        self.take_edits();

        let mut report = Report { bodies: self.len(), changed: self.journal.listed.len(), ..Report::default() };
        let is_over_budget = self.contact_budget.is_some_and(|budget| self.frame.contact_count > budget);
        self.workspace.visits.clear();
        self.workspace.sweeps.ways.clear();
        if report.changed > 0 || is_over_budget {
            self.find_stale_pages();
            let search = self.find_candidates();
            report.candidates = self.workspace.candidates.count();
            match self.contact_budget.filter(|&budget| self.may_exceed(budget, search)) {
                Some(budget) => report.overflowed = self.test_within_budget(budget, search),
                None => self.test_pages(search),
            }
        }
        self.conclude(report.overflowed);
        self.reserve();
        self.journal.close(&mut self.bodies, self.frame.contact_count);
        Report { contacts: self.frame.contact_count, cell_size: self.index.cell_size(), ..report }
    }

    /// Makes room for new slots, and passes changes of layers and user data on.
    fn take_edits(&mut self) {
        let slots = self.bodies.cores.len();
        let frame = Arc::make_mut(&mut self.frame);
        frame.admit(slots);
        frame.forget_events(!self.journal.has_all_changed(&self.bodies));
        self.index.admit(slots);
        self.workspace.pages.admit(frame.pages.len());
        make_room(&mut self.workspace.visits, frame.pages.len());
        self.last_hits.admit(slots);

        for &slot in &self.journal.edited {
            if self.bodies.has(slot, Flags::LISTED) {
                self.index.set_role(slot, self.bodies.role(slot));
            }
            // The contacts that end in this step still need the identity of a body that is gone.
            if !self.bodies.has(slot, Flags::REPLACED) {
                let user_data = self.bodies.user_data[slot as usize];
                frame.identities.set(slot, Identity { user_data, ..frame.identities.get(slot) });
            }
        }
    }

    /// Notes the pages in which a changed body may have had a contact, while the grid still has the old boxes.
    fn find_stale_pages(&mut self) {
        let (pages, journal) = (&mut self.workspace.pages, &self.journal);
        if journal.old_bounds.len() < journal.listed.len() {
            return pages.assign(&self.frame.occupied);
        }
        pages.assign(&self.frame.loose);
        for (&slot, bounds) in journal.listed.iter().zip(&journal.old_bounds) {
            let mut note = |other: u32| pages.insert(other.min(slot) as usize / PAGE_SLOTS);
            note(slot);
            self.index.query(bounds.min.into(), bounds.max.into(), |_| true, &mut note);
        }
    }
}

impl<'a, D: Space> Scene<'a, D> {
    fn new(
        bodies: &'a Bodies<D>,
        cutoffs: &'a crate::touch::Cutoffs,
        search: search::Search,
        journal: &crate::journal::Journal<D>,
        simd: Level,
    ) -> Self {
        let (has_unchanged, has_edits) = (search.has_unchanged, !journal.edited.is_empty());
        let has_all_changed = journal.has_all_changed(bodies);
        Self { bodies, cutoffs, has_unchanged, has_edits, has_all_changed, simd }
    }

    #[inline(always)]
    fn either_has(&self, [a, b]: [u32; 2], flags: Flags) -> bool {
        self.bodies.has(a, flags) | self.bodies.has(b, flags)
    }
}

impl<D: Space> Worker<D> {
    /// Adds the contacts among a page's sorted candidates to `found`.
    fn test(&mut self, scene: &Scene<'_, D>, index: usize, candidates: &[Pair], page: &List<D>) {
        if !candidates.is_empty() {
            let capacities = self.found.capacities();
            self.batch.test(scene, index, candidates, page, &mut self.found);
            self.found.keep_headroom(capacities);
        }
    }
}
