//! The slow, careful way through the pages, for a step that might find more contacts than the game allows.

use super::pages::Visit;
use super::search::Search;
use super::{Scene, Worker, Workspace};
use crate::contact::{List, Marks, PAGE_SLOTS, Pair};
use crate::{Space, World};
use alloc::sync::Arc;

impl<D: Space> World<D> {
    pub(super) fn may_exceed(&self, budget: usize, search: Search) -> bool {
        // With zones, one candidate can give any number of contacts.
        search.is_abandoned
            || self.bodies.census.zoned > 0
            || self.workspace.candidates.count() + self.frame.contact_count > budget
    }

    /// Like `test_pages`, but in order, so that it can stop testing at the budget. Returns whether it had to.
    pub(super) fn test_within_budget(&mut self, budget: usize, search: Search) -> bool {
        let frame = Arc::make_mut(&mut self.frame);
        let Workspace { candidates, sweeps, workers, visits, before_budget, .. } = &mut self.workspace;
        let scene = Scene::new(&self.bodies, &sweeps.cutoffs, search, &self.journal, self.index.simd);
        workers.resize_with(workers.len().max(1), Worker::default);
        let (worker, (lists, others)) = (&mut workers[0], candidates.split());

        let (mut left, mut overflowed) = (budget, false);
        for (index, (page, bucket)) in frame.pages.iter_mut().zip(lists).enumerate() {
            visits.push(Visit { page: index, contacts: page.contacts.len() });
            worker.found.clear();
            if !search.is_abandoned {
                worker.sorter.tidy(&scene, index, bucket, others);
            }
            if overflowed {
            } else if search.is_abandoned {
                let list = &mut bucket.pairs;
                for slot in (index * PAGE_SLOTS..self.bodies.used.min((index + 1) * PAGE_SLOTS)).map(|slot| slot as u32)
                {
                    if worker.found.contacts.len() <= left {
                        list.clear();
                        sweeps.partners(&self.bodies, &self.index, slot, |other| {
                            list.extend((other > slot).then_some(Pair::new(slot, other)));
                        });
                        list.sort_unstable();
                        list.dedup();
                        worker.test(&scene, index, list, page);
                    }
                }
                bucket.clear();
            } else {
                worker.test(&scene, index, &bucket.pairs, page);
            }
            before_budget.clone_from(page);
            worker.find_stale(&scene, index, page);
            worker.merge(&scene, index, page);
            if page.contacts.len() > left {
                overflowed = true;
                truncate(index, page, before_budget, left, worker);
            }
            frame.events.add_page(index, page, &worker.new, &worker.ended);
            left -= page.contacts.len();
        }
        overflowed
    }
}

/// Drops a page's contacts past `len`, and ends those that had begun.
fn truncate<D: Space>(index: usize, list: &mut List<D>, old: &List<D>, len: usize, worker: &mut Worker<D>) {
    let Worker { new, ended, .. } = worker;
    let announced = list.contacts[len..].iter().filter(|stored| !stored.marks.has(Marks::NEW | Marks::SILENT));
    let as_they_were = announced.filter_map(|stored| old.find(list.key(index, stored)));
    as_they_were.for_each(|stored| ended.push_copy(old, stored));
    ended.sort();
    new.retain(|&at| (at as usize) < len);
    list.truncate(len);
}
