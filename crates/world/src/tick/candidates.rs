//! From the grid to candidate pairs, dealt into the pages that their contacts would go in.

use super::boxes;
use crate::bit_set::BitSet;
use crate::contact::{PAGE_SLOTS, Pair};
use crate::store::Flags;
use crate::{Space, World};
use alloc::vec::Vec;
use raak_broad::internal::{Share, for_each_task, keep_headroom, task_count};

/// How a step got its candidates.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// They are the last step's, and so already sorted.
    pub is_reused: bool,
    /// Some may have no changed body.
    pub has_unchanged: bool,
    /// The search gave up, because there were far more than the contact budget.
    pub is_abandoned: bool,
}

/// The candidates that one task found.
#[derive(Clone, Debug, Default)]
pub(super) struct Buckets {
    pages: Vec<Vec<Pair>>,
    filled: BitSet,
    grown: BitSet,
    count: usize,
    limit: usize,
}

impl Buckets {
    fn reset(&mut self, pages: usize, limit: usize) {
        self.filled.iter().for_each(|page| self.pages[page].clear());
        self.filled.clear();
        self.pages.resize_with(pages.max(self.pages.len()), Vec::new);
        self.filled.admit(pages);
        self.grown.admit(pages);
        (self.count, self.limit) = (0, limit);
    }

    /// Returns whether there is room for more.
    #[inline]
    pub fn add(&mut self, a: &[u32], b: &[u32]) -> bool {
        if self.count > self.limit {
            return false;
        }
        for (&a, &b) in a.iter().zip(b).filter(|(a, b)| a != b) {
            let page = a.min(b) as usize / PAGE_SLOTS;
            let bucket = &mut self.pages[page];
            if bucket.is_empty() {
                self.filled.insert(page);
            }
            if bucket.len() == bucket.capacity() {
                self.grown.insert(page);
            }
            bucket.push(Pair::new(a.min(b), a.max(b)));
        }
        self.count += a.len();
        true
    }

    fn keep_headroom(&mut self) {
        self.grown.iter().for_each(|page| keep_headroom(&mut self.pages[page], 0));
        self.grown.clear();
    }

    pub fn of_page(&self, page: usize) -> &[Pair] {
        &self.pages[page]
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    /// Sorting a page gathers its candidates in the first.
    tasks: Vec<Buckets>,
}

impl Candidates {
    pub fn count(&self) -> usize {
        self.tasks.iter().map(|task| task.count).sum()
    }

    pub fn note_pages(&self, pages: &mut BitSet) {
        pages.insert_all(&self.tasks[0].filled);
    }

    /// The first task's lists by page, and the other tasks.
    pub fn split(&mut self) -> (&mut [Vec<Pair>], &[Buckets]) {
        let (first, others) = self.tasks.split_at_mut(1);
        (&mut first[0].pages, others)
    }

    pub fn iter(&self) -> impl Iterator<Item = [u32; 2]> {
        self.tasks.iter().flat_map(|task| {
            task.filled.iter().flat_map(|page| task.pages[page].iter().map(move |pair| pair.slots(page)))
        })
    }
}

impl<D: Space> World<D> {
    /// Brings the grid up to date, and finds every pair with a listed body that could have a contact.
    pub(super) fn find_candidates(&mut self) -> Search {
        let listed = self.journal.listed.len();
        self.workspace.sweeps.cutoffs.clear();
        if self.can_reuse_candidates() {
            return Search { is_reused: true, has_unchanged: listed < self.index.fresh_count(), is_abandoned: false };
        }
        let padding = self.choose_padding();
        let Self { bodies, journal, index, workspace, .. } = self;
        let (sweeps, tasks) = (&mut workspace.sweeps, &mut workspace.candidates.tasks);
        sweeps.begin(bodies, &journal.edited);
        index.update(&journal.listed, |staged| boxes::stage(bodies, &journal.listed, padding, sweeps, staged));
        sweeps.plan(bodies);

        let task_count = task_count(listed + 8 * sweeps.walker_count(), 2048);
        let limit = self.contact_budget.map_or(usize::MAX, |budget| budget.saturating_mul(4).max(1 << 16) / task_count);
        tasks.resize_with(task_count.max(tasks.len()), Buckets::default);
        tasks.iter_mut().for_each(|task| task.reset(self.frame.pages.len(), limit));
        for_each_task(tasks[..task_count].iter_mut().enumerate(), |(task, buckets)| {
            let share = Share { index: task, of: task_count };
            index.fresh_pairs(share, &mut |a, b| buckets.add(a, b));
            sweeps.walk(bodies, index, share, buckets);
        });
        sweeps.cross(bodies, &mut tasks[0]);
        for slot in bodies.holders.iter().map(|slot| slot as u32) {
            for other in bodies.holds(slot).iter().filter_map(|hold| bodies.find(hold.other)) {
                if (bodies.flags(slot) | bodies.flags(other)).has(Flags::CHANGED) {
                    tasks[0].add(&[slot], &[other]);
                }
            }
        }

        tasks.iter_mut().for_each(Buckets::keep_headroom);
        let (first, others) = tasks.split_at_mut(1);
        others.iter().for_each(|other| first[0].filled.insert_all(&other.filled));
        let is_abandoned = tasks.iter().any(|task| task.count > task.limit);
        let search = Search { is_reused: false, has_unchanged: journal.lists_unchanged || is_abandoned, is_abandoned };
        if is_abandoned {
            workspace.reuse.forget();
        }
        self.find_cutoffs(search);
        search
    }
}
