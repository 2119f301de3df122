//! Candidate pairs, dealt into the pages that their contacts would go in.

use crate::bit_set::BitSet;
use crate::contact::{PAGE_SLOTS, Pair};
use alloc::vec::Vec;
use raak_broad::internal::make_room;

/// One page's candidates.
#[derive(Clone, Debug, Default)]
pub(super) struct Bucket {
    pub pairs: Vec<Pair>,
    /// This many are from earlier steps, and so ascending and distinct.
    pub sorted: usize,
}

impl Bucket {
    pub fn clear(&mut self) {
        self.pairs.clear();
        self.sorted = 0;
    }
}

/// The candidates that one task found.
#[derive(Clone, Debug, Default)]
pub(super) struct Buckets {
    pages: Vec<Bucket>,
    filled: BitSet,
    grown: BitSet,
    count: usize,
    limit: usize,
}

impl Buckets {
    /// Returns whether there is room for more.
    #[inline]
    pub fn add(&mut self, a: &[u32], b: &[u32]) -> bool {
        if self.count > self.limit {
            return false;
        }
        for (&a, &b) in a.iter().zip(b).filter(|(a, b)| a != b) {
            let page = a.min(b) as usize / PAGE_SLOTS;
            let bucket = &mut self.pages[page].pairs;
            if bucket.is_empty() {
                self.filled.insert(page);
            }
            if bucket.len() == bucket.capacity() {
                make_room(bucket, bucket.len() + 1);
                self.grown.insert(page);
            }
            bucket.push(Pair::new(a.min(b), a.max(b)));
        }
        self.count += a.len();
        true
    }

    pub fn of_page(&self, page: usize) -> &[Pair] {
        &self.pages[page].pairs
    }

    fn clear(&mut self) {
        self.filled.iter().for_each(|page| self.pages[page].clear());
        self.filled.clear();
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    /// Sorting a page gathers its candidates in the first, where they may stay for later steps.
    tasks: Vec<Buckets>,
}

impl Candidates {
    /// Readies buckets for each task of a search that stops at `limit` pairs.
    pub fn open(&mut self, tasks: usize, pages: usize, keeps_old: bool, limit: usize) -> &mut [Buckets] {
        self.tasks.resize_with(tasks.max(self.tasks.len()), Buckets::default);
        self.tasks[usize::from(keeps_old)..].iter_mut().for_each(Buckets::clear);
        for task in &mut self.tasks {
            task.pages.resize_with(pages.max(task.pages.len()), Bucket::default);
            task.filled.admit(pages);
            task.grown.admit(pages);
            task.count = task.filled.iter().map(|page| task.pages[page].pairs.len()).sum();
            task.limit = task.count.saturating_add(limit / tasks);
        }
        &mut self.tasks[..tasks]
    }

    /// Ends a search, and returns whether it kept within its limit. Buckets that had to grow get room for `expected`
    /// candidates in all.
    pub fn close(&mut self, expected: usize) -> bool {
        let growth = (expected as f32 / (self.count() + 1) as f32).clamp(1.0, 8.0);
        let (first, others) = self.tasks.split_at_mut(1);
        others.iter().for_each(|other| first[0].filled.insert_all(&other.filled));
        for Buckets { pages, grown, .. } in &mut self.tasks {
            for page in grown.iter() {
                let pairs = &mut pages[page].pairs;
                let expected = (growth * pairs.len() as f32) as usize;
                pairs.reserve_exact(expected + (expected / 4).max(8 * expected.isqrt()) + 32 - pairs.len());
            }
            grown.clear();
        }
        self.tasks.iter().all(|task| task.count <= task.limit)
    }

    pub fn task_count(&self) -> usize {
        self.tasks.len()
    }

    pub fn reserve(&mut self, each: usize) {
        self.tasks.iter_mut().flat_map(|task| &mut task.pages).for_each(|bucket| make_room(&mut bucket.pairs, each));
    }

    pub fn count(&self) -> usize {
        self.tasks.iter().map(|task| task.count).sum()
    }

    pub fn note_pages(&self, pages: &mut BitSet) {
        pages.insert_all(&self.tasks[0].filled);
    }

    /// The first task's buckets by page, and the other tasks.
    pub fn split(&mut self) -> (&mut [Bucket], &[Buckets]) {
        let (first, others) = self.tasks.split_at_mut(1);
        (&mut first[0].pages, others)
    }

    pub fn iter(&self) -> impl Iterator<Item = [u32; 2]> {
        self.tasks.iter().flat_map(|task| {
            task.filled.iter().flat_map(|page| task.of_page(page).iter().map(move |pair| pair.slots(page)))
        })
    }
}
