//! Brings the grid up to date, and finds every pair with a listed body that could have a contact.

use super::boxes::{Stage, moved_box};
use super::forecast::{Forecast, Leeway};
use crate::store::Flags;
use crate::{Space, World};
use raak_broad::internal::{Share, for_each_task, make_room, task_count};

/// How a step got its candidates.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// Some may have no changed body.
    pub has_unchanged: bool,
    /// The search gave up, because there were far more than the contact budget.
    pub is_abandoned: bool,
}

impl<D: Space> World<D> {
    pub(super) fn find_candidates(&mut self) -> Search {
        let Self { bodies, journal, index, workspace, .. } = self;
        workspace.sweeps.begin_step(bodies, journal);
        let limit = self.contact_budget.map_or(usize::MAX, |budget| budget.saturating_mul(4).max(1 << 16));
        let counts = [index.fresh_count(), index.amended_count()];
        let search = match workspace.forecast.extend(journal, counts, workspace.candidates.count()) {
            Some(leeway) => self.search_for_strays(leeway, limit),
            None => self.search_afresh(limit),
        };
        self.find_cutoffs(search);
        search
    }

    /// Keeps the last candidates, and adds those of the bodies that left their fences.
    fn search_for_strays(&mut self, leeway: Leeway, limit: usize) -> Search {
        let Self { bodies, journal, index, workspace, .. } = self;
        let (strays, sweeps) = (&mut workspace.strays, &mut workspace.sweeps);
        journal.collect_strays(bodies, strays);
        journal.fences.admit(bodies.cores.len());
        strays.iter().for_each(|&slot| journal.fences.remove(slot));
        sweeps.begin_search();
        index.amend(strays, |staged| Stage::new(bodies, sweeps, staged).fenced(strays, leeway, &mut journal.fences));

        let absent = strays.iter().filter(|&&slot| !bodies.flags(slot).is_active()).count();
        let has_unchanged = journal.lists_unchanged || journal.listed.len() - absent < index.fresh_count();
        if !self.collect_pairs(true, limit, 0) {
            return self.search_afresh(limit);
        }
        Search { has_unchanged, is_abandoned: false }
    }

    fn search_afresh(&mut self, limit: usize) -> Search {
        let Self { bodies, journal, index, workspace, .. } = self;
        index.clear_amendment();
        let was_fenced = workspace.forecast.is_fenced();
        if was_fenced {
            index
                .fresh_ids()
                .filter(|&slot| !bodies.has(slot, Flags::LISTED))
                .for_each(|slot| journal.fences.remove(slot));
        }
        let leeway = workspace.forecast.restart(bodies, journal);
        let has_unchanged = journal.lists_unchanged;
        if leeway.is_some_and(|leeway| self.start_round(leeway, limit)) {
            return Search { has_unchanged, is_abandoned: false };
        }

        let Self { bodies, journal, index, workspace, .. } = self;
        if was_fenced || leeway.is_some() {
            journal.listed.iter().for_each(|&slot| journal.fences.remove(slot));
        }
        workspace.sweeps.begin_search();
        let mut slots = &journal.listed;
        if index.is_mostly_settled(slots.len()) && !journal.needs_full_search {
            index.nudge(slots, &mut workspace.strays, |slot| moved_box(bodies, slot));
            slots = &workspace.strays;
        }
        index.update(slots, |staged| Stage::new(bodies, &mut workspace.sweeps, staged).tight(slots));
        let is_abandoned = !self.collect_pairs(false, limit, 0);
        Search { has_unchanged: has_unchanged || is_abandoned, is_abandoned }
    }

    /// Searches with fenced boxes. Returns false if they give far too many candidates.
    fn start_round(&mut self, leeway: Leeway, limit: usize) -> bool {
        let Self { bodies, journal, index, workspace, .. } = self;
        let (listed, fences, sweeps) = (&journal.listed, &mut journal.fences, &mut workspace.sweeps);
        fences.admit(bodies.cores.len());
        sweeps.begin_search();
        index.update(listed, |staged| Stage::new(bodies, sweeps, staged).fenced(listed, leeway, fences));
        index.reserve_amendments(Forecast::most_amended(listed.len()));
        make_room(&mut workspace.strays, Forecast::most_amended(listed.len()));

        let budget = Forecast::budget(listed.len(), self.frame.contact_count);
        let is_complete = self.collect_pairs(false, limit.min(4 * budget), budget);
        match is_complete {
            true => self.workspace.forecast.measure::<D>(self.workspace.candidates.count(), budget),
            false => self.workspace.forecast.give_up(),
        }
        is_complete
    }

    /// Adds the pairs of the boxes just staged, of the fast bodies and of the mover. Returns false past `limit`.
    fn collect_pairs(&mut self, is_amendment: bool, limit: usize, expected: usize) -> bool {
        let Self { bodies, journal, index, workspace, .. } = self;
        let sweeps = &mut workspace.sweeps;
        sweeps.plan(bodies);
        let work = if is_amendment { workspace.strays.len() } else { journal.listed.len() };
        let of = task_count(work + 8 * sweeps.walker_count(), 4096);
        let tasks = workspace.candidates.open(of, self.frame.pages.len(), is_amendment, limit);
        for_each_task(tasks.iter_mut().enumerate(), |(task, buckets)| {
            let share = Share { index: task, of };
            match is_amendment {
                true => index.amended_pairs(share, &mut |a, b| buckets.add(a, b)),
                false => index.fresh_pairs(share, &mut |a, b| buckets.add(a, b)),
            };
            sweeps.walk(bodies, index, share, buckets);
        });
        sweeps.cross(bodies, &mut tasks[0]);
        for slot in bodies.holders() {
            for other in bodies.holds(slot).iter().filter_map(|hold| bodies.find(hold.other)) {
                let meet = || bodies.role(slot).zip(bodies.role(other)).is_some_and(|(a, b)| a.meets(b));
                if (bodies.flags(slot) | bodies.flags(other)).has(Flags::CHANGED) && meet() {
                    tasks[0].add(&[slot], &[other]);
                }
            }
        }
        workspace.candidates.close(expected)
    }
}
