//! Sorts pairs of ids, at a cost that follows their number.

use crate::buffer::scratch;
use crate::join::Found;
use crate::lanes::{LANES, count, first_lanes, load, scatter, store, table_len};
use crate::level::ID;
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// Leaves each pair once, with the lower id first, and a vector of zeros past the end.
#[inline(always)]
pub(crate) fn sort<S: Simd>(simd: S, found: &mut Found, ids: usize, spare: &mut Vec<u32>) {
    let (len, [lows, highs]) = (found.len, found.room(2 * LANES));
    for at in (0..len).step_by(LANES) {
        let (a, b) = (load(simd, lows, at) & ID, load(simd, highs, at) & ID);
        store(a.min(b), lows, at);
        store(a.max(b), highs, at);
    }
    let is_sparse = len <= ids / 32;
    let table = if is_sparse { 0 } else { table_len(ids) };
    let (starts, rest) = scratch(spare, table + 5 * len).split_at_mut(table);
    let (ranks, rest) = rest.split_at_mut(len);
    let (first, second) = rest.split_at_mut(2 * len);
    let (grouped, pair) = (first.as_chunks_mut::<2>().0, |at: usize| [lows[..len][at], highs[..len][at]]);
    if is_sparse {
        grouped.iter_mut().enumerate().for_each(|(at, place)| *place = pair(at));
        grouped.sort_unstable_by_key(|&[low, high]| u64::from(low) << 32 | u64::from(high));
        unzip(grouped, lows, highs);
    } else {
        // A radix sort, with whole ids as its two digits.
        let sorted = &mut second.as_chunks_mut::<2>().0[..len];
        count(simd, highs[..len].iter().copied(), ranks, starts);
        scatter(ranks, starts, |at| (pair(at)[1], pair(at)), grouped);
        count(simd, grouped.iter().map(|pair| pair[0]), ranks, starts);
        scatter(ranks, starts, |at| (grouped[at][0], grouped[at]), sorted);
        unzip(sorted, lows, highs);
    }
    found.len = dedup(simd, len, lows, highs);
}

#[inline(always)]
fn unzip(pairs: &[[u32; 2]], lows: &mut [u32], highs: &mut [u32]) {
    for ((low, high), pair) in lows.iter_mut().zip(highs).zip(pairs) {
        [*low, *high] = *pair;
    }
}

/// Drops repeats, and ids that are paired with themselves. Returns how many pairs are left.
#[inline(always)]
fn dedup<S: Simd>(simd: S, len: usize, lows: &mut [u32], highs: &mut [u32]) -> usize {
    let mut repeats = 0;
    for at in (0..len).step_by(LANES) {
        let (low, high) = (load(simd, lows, at), load(simd, highs, at));
        let is_twin = low.simd_eq(load(simd, lows, at + 1)) & high.simd_eq(load(simd, highs, at + 1));
        repeats |= (is_twin | low.simd_eq(high)).to_bitmask() & first_lanes(len - at);
    }
    let first = if repeats == 0 { len } else { 0 };
    let (mut kept, mut last) = (first, [0; 2]);
    for at in first..len {
        let pair = [lows[at], highs[at]];
        [lows[kept], highs[kept]] = pair;
        kept += usize::from((core::mem::replace(&mut last, pair) != pair) & (pair[0] != pair[1]));
    }
    [lows, highs].into_iter().for_each(|list| list[kept..][..LANES].fill(0));
    kept
}
