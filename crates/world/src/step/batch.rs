//! The exact tests: the kernel for blocks, and then the general tests for the rest, in batches by kind of pair.

use super::{Scene, kernel};
use crate::Space;
use crate::bodies::Flags;
use crate::contacts::{Detail, Key, List, Marks};
use alloc::vec::Vec;
use fearless_simd::dispatch;
use raak_broad::internal::{LANES, Pairs, for_each_task, is_large, keep_headroom, make_room};

/// As many candidates as keep their bodies in the nearer caches from one test to the next.
const BATCH: usize = 512;
const KINDS: usize = 64;

/// The buffers of the tasks.
#[derive(Clone, Default)]
pub(super) struct Batches<D: Space> {
    tasks: Vec<Task<D>>,
}

#[derive(Clone, Default)]
struct Task<D: Space> {
    /// The first task writes to the step's own list instead.
    found: List<D>,
    /// The contacts of zones, whose keys do not follow the order of the candidates.
    zoned: Vec<Zoned<D>>,
}

#[derive(Clone)]
struct Zoned<D: Space> {
    key: Key,
    /// Tells zones that share a tag and tie apart.
    turn: usize,
    slots: [u32; 2],
    marks: Marks,
    detail: Detail<D>,
}

impl<D: Space> Batches<D> {
    /// Adds the contacts of the candidates, all of whose keys come after those in `found`. Once it has added more
    /// than `budget`, it may leave out those with a later lower slot.
    pub fn test(&mut self, scene: &Scene<'_, D>, pairs: Pairs<'_>, found: &mut List<D>, budget: usize) {
        let count = scene.tuning.task_count(pairs.len, 12_288);
        self.tasks.resize_with(self.tasks.len().max(count), Task::default);
        let tasks = &mut self.tasks[..count];
        core::mem::swap(found, &mut tasks[0].found);
        for_each_task(tasks.iter_mut().enumerate(), |(index, task)| {
            let [start, end] =
                [index, index + 1].map(|index| (pairs.len as u64 * index as u64 / count as u64) as usize);
            task.test(scene, pairs.cut(start..end), budget);
        });
        let (first, others) = tasks.split_at_mut(1);
        let Task { found: spare, zoned } = &mut first[0];
        core::mem::swap(found, spare);
        for other in others {
            found.append(&other.found);
            other.found.clear();
            zoned.append(&mut other.zoned);
        }
        if !zoned.is_empty() {
            zoned.sort_unstable_by_key(|zoned| zoned.key);
            zoned.drain(..).for_each(|zoned| spare.push(zoned.slots, zoned.marks, &zoned.detail));
            found.absorb(spare);
            spare.clear();
        }
    }
}

impl<D: Space> Task<D> {
    fn test(&mut self, scene: &Scene<'_, D>, mut pairs: Pairs<'_>, budget: usize) {
        let (mut pending, before, mut cursor) = ([0; BATCH + LANES], self.found.len(), 0);
        let capacities = [self.found.detail_capacity(), self.zoned.capacity()];
        self.found.reserve(before + pairs.len.min(budget) + LANES);
        while pairs.len > 0 {
            let batch = pairs.cut(0..pairs.len.min(scene.tuning.threshold(BATCH)));
            let (heads, found) = (scene.bodies.heads(), &mut self.found);
            let count = dispatch!(scene.tuning.simd, simd => kernel::test(simd, heads, batch, found, &mut pending));
            if count > 0 {
                self.test_pending(scene, &pending[..count], &mut cursor);
            }
            let (mut end, last) = (pairs.len, batch.lows[batch.len - 1]);
            if self.found.len() - before + self.zoned.len() > budget {
                end = pairs.lows[..end].partition_point(|&low| low <= last);
            }
            pairs = pairs.cut(batch.len..end);
        }
        let zoned = self.zoned.len();
        self.found.keep_headroom(capacities[0]);
        keep_headroom(&mut self.zoned, zoned, capacities[1]);
    }

    /// Puts each pair's contact in the place of its stand-in, or drops that.
    fn test_pending(&mut self, scene: &Scene<'_, D>, pending: &[u32], cursor: &mut usize) {
        let (bodies, first, is_large) = (scene.bodies, pending[0] as usize, is_large(scene.bodies.heads()));
        let (mut is_miss, mut kinds, mut starts) = ([false; BATCH], [0; BATCH], [0u16; KINDS + 1]);
        for (&at, kind) in pending.iter().zip(&mut kinds) {
            let slots = self.found.slots(at as usize);
            slots.into_iter().filter(|_| is_large).for_each(|slot| bodies.prefetch_shape(slot));
            let [a, b] = slots.map(|slot| bodies.head(slot).flags);
            *kind = if (a | b).has(Flags::SPECIAL) { KINDS } else { 8 * a.class() + b.class() } as u8;
            starts[usize::from(*kind)] += 1;
        }
        // Pairs of one kind take the same branches.
        let (mut order, mut start) = ([0u16; BATCH], 0);
        starts.iter_mut().for_each(|count| start += core::mem::replace(count, start));
        let plain = usize::from(starts[KINDS]);
        for (&at, &kind) in pending.iter().zip(&kinds) {
            order[usize::from(starts[usize::from(kind)])] = (at as usize - first) as u16;
            starts[usize::from(kind)] += 1;
        }
        for (turn, place) in order[..plain].iter().map(|&place| usize::from(place)).enumerate() {
            if let Some(&soon) = order[..plain].get(turn + 6).filter(|_| is_large) {
                self.found
                    .slots(first + usize::from(soon))
                    .into_iter()
                    .for_each(|slot| bodies.prefetch_shape_data(slot, usize::MAX));
            }
            let (at, [a, b]) = (first + place, self.found.slots(first + place));
            match D::contact(bodies.form(a), bodies.form(b), 0.0) {
                Some(manifold) => self.found.set(at, self.found.marks(at), &Detail::plain(manifold)),
                None => is_miss[place] = true,
            }
        }
        for place in order[plain..pending.len()].iter().map(|&place| usize::from(place)) {
            is_miss[place] = !self.test_special(scene, first + place, cursor);
        }
        self.found.retain(first, |at, _| !is_miss[at - first]);
    }

    /// Returns whether the bodies' own shapes have a contact.
    #[inline]
    fn test_special(&mut self, scene: &Scene<'_, D>, at: usize, cursor: &mut usize) -> bool {
        let (Self { found, zoned }, mut has_own) = (self, false);
        let (slots, renewed, start) = (found.slots(at), found.marks(at) & Marks::RENEWED, zoned.len());
        scene.for_each_contact(slots, cursor, |marks, detail| {
            if marks.has(Marks::ZONED) {
                make_room(zoned, zoned.len() + 1);
                zoned.push(Zoned {
                    key: Key::new(slots, detail.zones),
                    turn: zoned.len(),
                    slots,
                    marks: marks | renewed,
                    detail,
                });
            } else {
                found.set(at, marks | renewed, &detail);
                has_own = true;
            }
        });
        if zoned.len() > start + 1 {
            keep_one_a_key(zoned, start);
        }
        has_own
    }
}

/// Of zones that share a tag, the earliest and then the deepest stands for all.
fn keep_one_a_key<D: Space>(zoned: &mut Vec<Zoned<D>>, start: usize) {
    zoned[start..].sort_unstable_by(|p, q| {
        let by_depth = q.detail.manifold.depth().total_cmp(&p.detail.manifold.depth());
        p.key.cmp(&q.key).then(p.detail.time.total_cmp(&q.detail.time)).then(by_depth).then(p.turn.cmp(&q.turn))
    });
    let mut last = start;
    for at in start + 1..zoned.len() {
        if zoned[at].key != zoned[last].key {
            last += 1;
            zoned.swap(last, at);
        }
    }
    zoned.truncate(last + 1);
}
