//! What began and what ended: the difference of two sorted lists, so no pair is ever hashed.

use super::list::SLOT;
use super::{List, Marks};
use crate::Space;
use alloc::vec::Vec;
use fearless_simd::{Level, dispatch, mask32x8, prelude::*, u32x8};
use raak_broad::internal::{LANES, first_lanes, load, make_room, places, scratch, store};
use raak_narrow::internal::Vector;

/// Finds the places of the contacts that only `now` has, and of those with events that only `before` has.
pub(super) fn compare<D: Space>(
    simd_level: Level,
    now: &mut List<D>,
    before: &List<D>,
    [new, ended]: [&mut Vec<u32>; 2],
    bytes: &mut Vec<u8>,
) {
    let blocks = [now.len(), before.len()].map(|len| len.div_ceil(LANES));
    let matched = &mut scratch(bytes, blocks[0] + blocks[1])[..blocks[0] + blocks[1]];
    matched.fill(0);
    let (matched_now, matched_before) = matched.split_at_mut(blocks[0]);
    dispatch!(simd_level, simd => {
        match_plain(simd, now, before, matched_now, matched_before);
        select(simd, now.len(), new, &Unmatched(matched_now));
        select(simd, before.len(), ended, &Unmatched(matched_before));
    });
    if before.may_have(Marks::DELICATE) {
        match_delicate(now, before, new, ended);
    }
}

/// A merge by blocks: compares eight contacts with eight, and moves on from the block that ends first.
#[inline(always)]
fn match_plain<S: Simd, D: Space>(
    simd: S,
    now: &List<D>,
    before: &List<D>,
    matched_now: &mut [u8],
    matched_before: &mut [u8],
) {
    let ([lows, highs], [old_lows, old_highs]) = (now.words(), before.words());
    let (delicate, zero) = (Marks::DELICATE.words()[1], u32x8::splat(simd, 0));
    let (mut i, mut j) = (0, 0);
    while i < now.len() && j < before.len() {
        // A contact that is delicate, has a zone or is renewed matches nothing, and nor does what lies past the end.
        let (low, high) = (load(simd, lows, i) & SLOT, load(simd, highs, i));
        let is_plain =
            (high & (Marks::ZONED | Marks::RENEWED).words()[1]).simd_eq(0) & places(simd, i).simd_lt(now.len() as u32);
        let high = is_plain.select(high & SLOT, zero + u32::MAX);
        let old_high =
            places(simd, j).simd_lt(before.len() as u32).select(load(simd, old_highs, j) & (SLOT | delicate), zero);
        let (old_low, old_high) = ((load(simd, old_lows, j) & SLOT).to_array(), old_high.to_array());
        let mut bits = zero;
        for lane in 0..LANES {
            bits |= (low.simd_eq(old_low[lane]) & high.simd_eq(old_high[lane])).select(zero + (1 << lane), zero);
        }
        matched_now[i / LANES] |= !bits.simd_eq(0).to_bitmask() as u8;
        matched_before[j / LANES] |= bits.reduce_sum() as u8;
        let (last, old_last) = (now.key(now.len().min(i + LANES) - 1), before.key(before.len().min(j + LANES) - 1));
        (i, j) = (i + LANES * usize::from(last <= old_last), j + LANES * usize::from(old_last <= last));
    }
}

/// Takes the contacts that are in both lists after all out of the events, and the silent ones out of those that ended.
fn match_delicate<D: Space>(now: &mut List<D>, before: &List<D>, new: &mut Vec<u32>, ended: &mut Vec<u32>) {
    const MATCHED: u32 = u32::MAX;
    let mut later = &mut new[..];
    ended.retain(|&old| {
        let (old, marks) = (old as usize, before.marks(old as usize));
        if !marks.has(Marks::DELICATE) {
            return true;
        }
        let (key, rest) = (before.key(old), core::mem::take(&mut later));
        let earlier = rest.iter().take_while(|&&at| at == MATCHED || now.key(at as usize) < key).count();
        later = &mut rest[earlier..];
        let continues = |at: &&mut u32| now.key(**at as usize) == key && !now.marks(**at as usize).has(Marks::RENEWED);
        let Some(place) = later.first_mut().filter(continues) else { return !marks.has(Marks::SILENT) };
        let at = core::mem::replace(place, MATCHED) as usize;
        // A contact stays silent for as long as it lasts, and keeps its side for as long as it keeps its normal.
        let lasting = Marks::SILENT | Marks::SIDE.when(before.normal(old).dot(now.normal(at)) > 0.999);
        now.set_marks(at, now.marks(at) | marks & lasting);
        false
    });
    new.retain(|&at| at != MATCHED);
}

/// Finds the places of the new contacts by their marks.
pub(super) fn find_new<D: Space>(simd_level: Level, list: &List<D>, new: &mut Vec<u32>) {
    dispatch!(simd_level, simd => select(simd, list.len(), new, &New(list.words()[0])));
}

/// It is a trait, because a closure cannot be forced inline, and one that is not loses its vectors.
trait Choice {
    /// A bit for each of the eight from `at`.
    fn among<S: Simd>(&self, simd: S, at: usize) -> u64;
}

struct Unmatched<'a>(&'a [u8]);

impl Choice for Unmatched<'_> {
    #[inline(always)]
    fn among<S: Simd>(&self, _: S, at: usize) -> u64 {
        (!self.0[at / LANES]).into()
    }
}

struct New<'a>(&'a [u32]);

impl Choice for New<'_> {
    #[inline(always)]
    fn among<S: Simd>(&self, simd: S, at: usize) -> u64 {
        (load(simd, self.0, at) & Marks::NEW.words()[0]).simd_gt(0).to_bitmask()
    }
}

#[inline(always)]
fn select<S: Simd>(simd: S, len: usize, chosen: &mut Vec<u32>, choice: &impl Choice) {
    const BATCH: usize = 256;
    let mut batch = [0; BATCH + LANES];
    chosen.clear();
    // Their number wavers far more than that of the contacts. Room that is never touched takes no memory.
    make_room(chosen, len);
    for first in (0..len).step_by(BATCH) {
        let mut count = 0;
        for at in (first..len.min(first + BATCH)).step_by(LANES) {
            let bits = choice.among(simd, at) & first_lanes(len - at);
            store(places(simd, at).compress(mask32x8::from_bitmask(simd, bits)), &mut batch, count);
            count += bits.count_ones() as usize;
        }
        chosen.extend_from_slice(&batch[..count]);
    }
}
