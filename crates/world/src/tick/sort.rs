//! Sorts a page's candidates with almost no branch that depends on them.

use super::Scene;
use super::buckets::{Bucket, Buckets};
use crate::Space;
use crate::contact::{PAGE_SLOTS, Pair};
use crate::store::Flags;
use alloc::vec::Vec;
use fearless_simd::{Level, dispatch, prelude::*, u32x16};
use raak_broad::internal::{make_room, scratch};

/// Runs up to this long are ordered by counting, for each pair, the neighbours that it must pass.
const SHORT_RUN: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    grouped: Vec<u32>,
    places: Vec<u32>,
}

impl Sorter {
    pub fn reserve(&mut self, count: usize) {
        make_room(&mut self.grouped, count);
        make_room(&mut self.places, count);
    }

    /// Gathers a page's candidates in its bucket, ascending and distinct.
    #[inline]
    pub fn tidy<D: Space>(&mut self, scene: &Scene<'_, D>, page: usize, bucket: &mut Bucket, others: &[Buckets]) {
        let Bucket { pairs, sorted } = bucket;
        for other in others.iter().map(|other| other.of_page(page)) {
            make_room(pairs, pairs.len() + other.len());
            pairs.extend_from_slice(other);
        }
        if scene.has_edits {
            *sorted = drop_edited(scene, page, pairs, *sorted);
        }
        if *sorted < pairs.len() {
            // Sized for a full bucket, so that a later step finds the room.
            scratch(&mut self.grouped, pairs.capacity() + 3 * SHORT_RUN);
            scratch(&mut self.places, pairs.capacity() + SHORT_RUN);
            self.sort(&mut pairs[*sorted..], scene.simd);
            if *sorted > 0 {
                self.merge(pairs, *sorted);
            }
            if pairs.windows(2).fold(false, |any, two| any | (two[0] == two[1])) {
                pairs.dedup();
            }
            *sorted = pairs.len();
        }
    }

    /// Merges the sorted pairs from `middle` into those before it.
    fn merge(&mut self, pairs: &mut [Pair], middle: usize) {
        let added = &mut self.places[..pairs.len() - middle];
        added.iter_mut().zip(&pairs[middle..]).for_each(|(bits, pair)| *bits = pair.0);
        let (mut old, new) = (middle, added.len());
        if new < old / 16 {
            for (before, &bits) in added.iter().enumerate().rev() {
                let at = pairs[..old].partition_point(|pair| pair.0 < bits);
                pairs.copy_within(at..old, at + before + 1);
                (pairs[at + before], old) = (Pair(bits), at);
            }
            return;
        }
        // From both ends at once, since each choice must wait for the one before it.
        let ours = &mut self.grouped[..middle];
        ours.iter_mut().zip(&*pairs).for_each(|(bits, pair)| *bits = pair.0);
        let (mut low, mut high, len) = ([0, 0], [old - 1, new - 1], pairs.len());
        for at in 0..len.div_ceil(2) {
            let [a, b] = [ours.get(low[0]), added.get(low[1])].map(|bits| bits.map_or(u32::MAX, |bits| *bits));
            (pairs[at], low) = (Pair(a.min(b)), [low[0] + usize::from(a <= b), low[1] + usize::from(a > b)]);
            let [a, b] = [ours.get(high[0]), added.get(high[1])].map(|bits| bits.map_or(0, |bits| *bits));
            pairs[len - 1 - at] = Pair(a.max(b));
            high = [high[0].wrapping_sub(usize::from(a > b)), high[1].wrapping_sub(usize::from(a <= b))];
        }
    }

    fn sort(&mut self, list: &mut [Pair], simd: Level) {
        let grouped = &mut self.grouped[..list.len() + 3 * SHORT_RUN];
        let places = &mut self.places[..list.len().next_multiple_of(SHORT_RUN)];
        if list.len() <= SHORT_RUN {
            return list.sort_unstable();
        }

        let mut starts = [0u32; PAGE_SLOTS];
        list.iter().for_each(|pair| starts[pair.place_in_page()] += 1);
        let longest = starts.iter().copied().max().unwrap_or(0) as usize;
        let mut start = SHORT_RUN as u32;
        for count in &mut starts {
            start += core::mem::replace(count, start);
        }
        for pair in &*list {
            let next = &mut starts[pair.place_in_page()];
            grouped[*next as usize] = pair.0;
            *next += 1;
        }

        if longest > SHORT_RUN {
            list.iter_mut().zip(&grouped[SHORT_RUN..]).for_each(|(pair, &bits)| *pair = Pair(bits));
            return list.chunk_by_mut(|p, q| p.place_in_page() == q.place_in_page()).for_each(<[Pair]>::sort_unstable);
        }
        grouped[..SHORT_RUN].fill(0);
        grouped[SHORT_RUN + list.len()..].fill(u32::MAX);
        dispatch!(simd, simd => rank(simd, grouped, longest, places));
        for (&place, &bits) in places[..list.len()].iter().zip(&grouped[SHORT_RUN..]) {
            list[place as usize] = Pair(bits);
        }
    }
}

/// Drops the old pairs of bodies whose layers may have changed, which were paired again. Returns how many old are left.
fn drop_edited<D: Space>(scene: &Scene<'_, D>, page: usize, pairs: &mut Vec<Pair>, old: usize) -> usize {
    let (list, news, mut left) = (&mut pairs[..old], &scene.bodies.news[..], 0);
    let own = &news[page * PAGE_SLOTS..];
    for at in 0..list.len() {
        let pair = list[at];
        let [a, b] = [own[pair.place_in_page()], news[pair.higher() as usize]]
            .map(|news| news.flags() & (Flags::EDITED | Flags::STRAY));
        list[left] = pair;
        left += usize::from((a != Flags::EDITED | Flags::STRAY) & (b != Flags::EDITED | Flags::STRAY));
    }
    pairs.drain(left..old);
    left
}

/// Finds each value's sorted place, given that none is `longest` or more places from it.
#[inline(always)]
fn rank<S: Simd>(simd: S, padded: &[u32], longest: usize, places: &mut [u32]) {
    let (mut at, one, zero) =
        (u32x16::from_fn(simd, |lane| lane as u32), u32x16::splat(simd, 1), u32x16::splat(simd, 0));
    for (block, places) in places.chunks_exact_mut(SHORT_RUN).enumerate() {
        let window = &padded[block * SHORT_RUN..][..3 * SHORT_RUN];
        let (here, mut place) = (u32x16::from_slice(simd, &window[SHORT_RUN..][..SHORT_RUN]), at);
        for distance in 1..longest.min(SHORT_RUN) {
            let before = u32x16::from_slice(simd, &window[SHORT_RUN - distance..][..SHORT_RUN]);
            let after = u32x16::from_slice(simd, &window[SHORT_RUN + distance..][..SHORT_RUN]);
            place = place + after.simd_lt(here).select(one, zero) - before.simd_gt(here).select(one, zero);
        }
        place.store_slice(places);
        at += SHORT_RUN as u32;
    }
}
