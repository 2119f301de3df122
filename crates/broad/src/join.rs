//! Finds the touching pairs within one level, or between two.

use crate::buffer::scratch;
use crate::lanes::{LANES, load, store};
use crate::layout::aspect;
use crate::level::{ANY_CONTINUES, Boxes, ID, Run, Runs};
use crate::point::Point;
use crate::proxies::{Housed, MOVED, Proxies};
use crate::stage::Proxy;
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::{dispatch, mask32x8, prelude::*, u32x8};

/// One task's pairs, as two lists of tags. A pair may come twice, either way round, and an id may be paired with itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    pub tags: [Vec<u32>; 2],
    pub len: usize,
}

impl Found {
    /// The two lists, with room for `more`.
    #[inline(always)]
    pub fn room(&mut self, more: usize) -> [&mut [u32]; 2] {
        let [first, second] = &mut self.tags;
        [scratch(first, self.len + more), scratch(second, self.len + more)]
    }

    pub fn push(&mut self, a: u32, b: u32) {
        let (len, [first, second]) = (self.len, self.room(1));
        (first[len], second[len]) = (a, b);
        self.len += 1;
    }
}

#[inline(always)]
pub(crate) fn add<S: Simd>(lists: &mut [&mut [u32]; 2], len: &mut usize, [a, b]: [u32x8<S>; 2], which: mask32x8<S>) {
    store(a.compress(which), lists[0], *len);
    store(b.compress(which), lists[1], *len);
    *len += which.to_bitmask().count_ones() as usize;
}

/// One of several equal parts of the search for pairs.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub index: usize,
    pub of: usize,
    /// It gives up once it has more pairs than this.
    pub limit: usize,
}

impl Task {
    fn cut(self, len: usize) -> Range<usize> {
        let at = |index: usize| (len as u64 * index as u64 / self.of as u64) as usize;
        at(self.index)..at(self.index + 1)
    }
}

/// The pairs of two levels, on their way to `found`. Those that turn out not to count are dropped a batch at a time.
struct Join<'a, P> {
    proxies: &'a Proxies<P>,
    found: &'a mut Found,
    limit: usize,
    /// The pairs before this one count.
    checked: usize,
    checks_layers: bool,
    /// The tier of the second of each pair.
    tier: usize,
}

impl<P: Point> Join<'_, P> {
    /// Returns whether to go on.
    #[inline(always)]
    fn keep_up(&mut self) -> bool {
        self.found.len < self.checked + 1024 || self.check()
    }

    #[inline(never)]
    fn check(&mut self) -> bool {
        let (proxies, roles) = (self.proxies, self.proxies.roles());
        if self.checks_layers || proxies.has_outdated(self.tier) {
            let ([first, second], end) = (&mut self.found.tags, core::mem::replace(&mut self.found.len, self.checked));
            for at in self.checked..end {
                let (a, b) = (first[at] & ID, second[at] & ID);
                (first[self.found.len], second[self.found.len]) = (a, b);
                let meet = !self.checks_layers || roles.layers(a).meets(roles.layers(b));
                self.found.len += usize::from(meet & proxies.lives_in(self.tier, b));
            }
        }
        self.checked = self.found.len;
        self.found.len <= self.limit
    }
}

/// Adds a task's part of the pairs with a moved id. Returns false if it gave up.
pub(crate) fn moved_pairs<P: Point>(proxies: &Proxies<P>, task: Task, found: &mut Found) -> bool {
    proxies.new_levels().all(|ours| {
        proxies.levels().filter(|theirs| ours.level.shared.meets(&theirs.level.shared)).all(|theirs| {
            let order = (ours.number == MOVED && theirs.number == MOVED)
                .then(|| ours.level.entries.start.cmp(&theirs.level.entries.start));
            let (probes, level) =
                if cost(&theirs, &ours) < cost(&ours, &theirs) { (theirs, ours) } else { (ours, theirs) };
            let (checked, checks_layers) = (found.len, ours.level.shared.needs_check(&theirs.level.shared));
            let join = &mut Join { proxies, found, limit: task.limit, checked, checks_layers, tier: level.number };
            match order {
                Some(core::cmp::Ordering::Greater) => {}
                Some(core::cmp::Ordering::Equal) => {
                    dispatch!(proxies.tuning.simd, simd => sweep(simd, ours, task, join))
                }
                _ => dispatch!(proxies.tuning.simd, simd => probe(simd, probes, level, task, join)),
            }
            join.check()
        })
    })
}

/// Sweep and prune along every row at once: compares eight entries with the eight that start one later, then two
/// later, until all are out of reach.
#[inline(always)]
fn sweep<S: Simd, P: Point>(simd: S, housed: Housed<'_, P>, task: Task, join: &mut Join<'_, P>) {
    /// The shifts between two branches.
    const UNROLL: usize = 3;
    let (view, lookaheads) = (housed.view(), housed.tier.lookaheads(housed.level));
    let boxes = view.boxes;
    for block in task.cut(lookaheads.len()) {
        let at = block * LANES;
        let own = [boxes.sides(simd, 0, at), boxes.sides(simd, 1, at), boxes.sides(simd, P::AXES - 1, at)];
        let tags = load(simd, boxes.tags, at);
        let (continues, end, mut other) =
            (tags & ANY_CONTINUES, view.len().min(at + 1 + lookaheads[block] as usize), at + 1);
        while other < end {
            let (mut len, mut lists) = (join.found.len, join.found.room(UNROLL * LANES));
            for other in other..other + UNROLL {
                let partners = load(simd, boxes.tags, other);
                // A pair counts in the first row that holds both.
                let mut touch = (partners & continues).simd_eq(0);
                for k in 0..P::AXES {
                    let [min, max] = boxes.sides(simd, k, other);
                    touch &= min.simd_le(own[k][1]) & max.simd_ge(own[k][0]);
                }
                add(&mut lists, &mut len, [tags, partners], touch);
            }
            (join.found.len, other) = (len, other + UNROLL);
        }
        if !join.keep_up() {
            return;
        }
    }
    if task.index == 0 {
        // The boxes in the last buckets reach round to the first.
        let (buckets, span) = (view.level.layout.buckets(), view.level.span as usize);
        let run = Run { start: 0, end: view.starts[span.min(buckets)] as usize, skipped: 0 };
        for at in view.starts[buckets.saturating_sub(span)] as usize..view.len() {
            let proxy = boxes.get::<P>(at);
            Probe { simd, boxes, proxy, found: join.found }.take(Run {
                skipped: proxy.id & ANY_CONTINUES,
                end: run.end.min(at),
                ..run
            });
            if !join.keep_up() {
                return;
            }
        }
    }
}

/// Looks up each box of one level in another.
#[inline(always)]
fn probe<S: Simd, P: Point>(simd: S, probes: Housed<'_, P>, level: Housed<'_, P>, task: Task, join: &mut Join<'_, P>) {
    let (from, view, roles) = (probes.view(), level.view(), join.proxies.roles());
    for at in task.cut(from.len()) {
        let proxy = from.boxes.get::<P>(at);
        if proxy.id & ANY_CONTINUES == 0
            && join.proxies.lives_in(probes.number, proxy.id)
            && (!join.checks_layers || roles.layers(proxy.id).meets(level.level.shared.union.layers))
        {
            view.runs_near(&proxy.min, &proxy.max, &mut Probe { simd, boxes: view.boxes, proxy, found: join.found });
            if !join.keep_up() {
                return;
            }
        }
    }
}

/// Compares one box with runs of entries.
struct Probe<'a, S, P> {
    simd: S,
    boxes: Boxes<'a>,
    proxy: Proxy<P>,
    found: &'a mut Found,
}

impl<S: Simd, P: Point> Runs for Probe<'_, S, P> {
    /// Whether a run is empty and whether a box touches are coin tosses, so neither is branched on.
    #[inline(always)]
    fn take(&mut self, run: Run) {
        let (simd, Proxy { min, max, id }, mut at) = (self.simd, self.proxy, run.start);
        loop {
            let touch = self.boxes.touching(simd, at, &min, &max) & self.boxes.in_run(simd, at, &run);
            let (mut len, mut lists) = (self.found.len, self.found.room(LANES));
            add(&mut lists, &mut len, [u32x8::splat(simd, id), load(simd, self.boxes.tags, at)], touch);
            (self.found.len, at) = (len, at + LANES);
            if at >= run.end {
                return;
            }
        }
    }
}

/// Roughly the number of vectors that it takes to look up the boxes of one level in another.
fn cost<P: Point>(probes: &Housed<'_, P>, level: &Housed<'_, P>) -> f32 {
    let (probes, level) = (probes.level, level.level);
    let size = probes.layout.cell * probes.span as f32 / 2.0 / level.layout.cell;
    let vectors = level.entries.len() as f32 / LANES as f32;
    let each_row = 1.0 + (1.0 + size + level.span as f32) * vectors / level.layout.buckets() as f32;
    let rows: f32 = (1..P::AXES).map(|k| 1.0 + size / aspect::<P>(k)).product();
    probes.entries.len() as f32 * (2.0 + (rows * each_row).min(vectors))
}
