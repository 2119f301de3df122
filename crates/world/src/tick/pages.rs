//! Tests the candidates, and merges what they give with the last step's contacts, a page at a time.

use super::buckets::{Bucket, Buckets};
use super::search::Search;
use super::{Scene, Worker, Workspace};
use crate::contact::List;
use crate::{Space, World};
use alloc::sync::Arc;
use raak_broad::internal::{for_each_task, prefetch_list, task_count};

/// A page that a step may rewrite, and the number of contacts that it had.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub page: usize,
    pub contacts: usize,
}

/// One task's visits, and the pages and buckets from `first` on.
struct Share<'a, D: Space> {
    visits: &'a [Visit],
    first: usize,
    pages: &'a mut [List<D>],
    buckets: &'a mut [Bucket],
}

impl<D: Space> World<D> {
    pub(super) fn test_pages(&mut self, search: Search) {
        let Workspace { candidates, sweeps, workers, pages: stale, visits, .. } = &mut self.workspace;
        candidates.note_pages(stale);
        let frame = Arc::make_mut(&mut self.frame);
        visits.extend(stale.iter().map(|page| Visit { page, contacts: frame.pages[page].contacts.len() }));
        let scene = Scene::new(&self.bodies, &sweeps.cutoffs, search, &self.journal, self.index.simd);

        // A test of two shapes costs about twelve candidates, and the last step tells how many there will be.
        let counts = workers.iter_mut().map(|worker| core::mem::take(&mut worker.batch.shape_tests));
        let shape_tests = counts.fold(0, usize::saturating_add);
        let threads = task_count(candidates.count() + 12 * shape_tests.min(candidates.count()), 1 << 15);
        // More tasks than threads, so that one that starts late does less.
        let tasks = (if threads > 1 { 4 * threads } else { 1 }).min(visits.len()).max(1);
        if workers.len() < tasks {
            workers.resize_with(tasks, Worker::default);
        }
        core::mem::swap(&mut workers[0].events, &mut frame.events);
        // A contact goes in the page of its lower slot, so the early pages hold far more than the late ones.
        let weight = |visit: &Visit| 16 + visit.contacts;
        let (buckets, others) = candidates.split();
        let mut rest = Share { visits, first: 0, pages: &mut frame.pages, buckets };
        let mut weight_left: usize = rest.visits.iter().map(weight).sum();
        let shares = workers[..tasks].iter_mut().zip((1..=tasks).rev()).map(|(worker, tasks_left)| {
            let (goal, mut count) = (weight_left - weight_left / tasks_left, 0);
            while weight_left > goal {
                weight_left -= weight(&rest.visits[count]);
                count += 1;
            }
            (worker, rest.split_off(count))
        });
        for_each_task(shares, |(worker, share)| worker.rewrite(&scene, share, others));
        core::mem::swap(&mut workers[0].events, &mut frame.events);
        for Worker { events, .. } in &mut workers[1..tasks] {
            frame.events.append(events);
            events.clear();
        }
    }
}

impl<D: Space> Share<'_, D> {
    /// Takes the first `count` visits away.
    fn split_off(&mut self, count: usize) -> Self {
        let (visits, first) = (self.visits.split_off(..count).unwrap_or_default(), self.first);
        self.first = visits.last().map_or(first, |last| last.page + 1);
        let pages = self.pages.split_off_mut(..self.first - first).unwrap_or_default();
        Self { visits, first, pages, buckets: self.buckets.split_off_mut(..self.first - first).unwrap_or_default() }
    }
}

impl<D: Space> Worker<D> {
    fn rewrite(
        &mut self,
        scene: &Scene<'_, D>,
        Share { visits, first, pages, buckets }: Share<'_, D>,
        others: &[Buckets],
    ) {
        for (turn, &Visit { page: index, .. }) in visits.iter().enumerate() {
            if let Some(next) = visits.get(turn + 1).filter(|_| scene.bodies.is_large()) {
                if !scene.has_all_changed {
                    pages[next.page - first].prefetch_pairs();
                }
                prefetch_list(&buckets[next.page - first].pairs);
            }
            let (page, bucket) = (&mut pages[index - first], &mut buckets[index - first]);
            self.sorter.tidy(scene, index, bucket, others);
            scene.prefetch_first_block(index, &bucket.pairs);
            self.find_stale(scene, index, page);
            self.found.clear();
            self.test(scene, index, &bucket.pairs, page);
            self.merge(scene, index, page);
            self.events.add_page(index, page, &self.new, &self.ended);
        }
    }
}
