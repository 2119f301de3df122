//! Eight values at a time. Boxes are stored as the bits of their floats, so that one buffer can serve for keys too.

use crate::prefetch::{is_large, prefetch};
use fearless_simd::{f32x8, prelude::*, u32x8};

/// The width of the vectors. Every list that they read has room for a whole one past its end.
pub const LANES: usize = 8;

#[inline(always)]
#[doc(hidden)]
pub fn load<S: Simd>(simd: S, list: &[u32], at: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &list[at..at + LANES])
}

#[inline(always)]
pub(crate) fn load_floats<S: Simd>(simd: S, list: &[u32], at: usize) -> f32x8<S> {
    load(simd, list, at).bitcast()
}

#[inline(always)]
#[doc(hidden)]
pub fn store<S: Simd>(values: u32x8<S>, list: &mut [u32], at: usize) {
    values.store_slice(&mut list[at..at + LANES]);
}

/// `first`, and the seven numbers after it.
#[inline(always)]
pub fn places<S: Simd>(simd: S, first: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]) + first as u32
}

/// A bit for each of the first `count` lanes.
#[inline(always)]
pub fn first_lanes(count: usize) -> u64 {
    (1 << count.min(LANES)) - 1
}

/// Eight rows of four words as four columns.
#[inline(always)]
pub fn transposed<S: Simd>(simd: S, row: impl Fn(usize) -> [u32; 4]) -> [u32x8<S>; 4] {
    let pair = [[row(0), row(4)], [row(1), row(5)], [row(2), row(6)], [row(3), row(7)]];
    let low = simd.load_four_interleaved_u32x4(&flat([pair[0][0], pair[1][0], pair[2][0], pair[3][0]]));
    let high = simd.load_four_interleaved_u32x4(&flat([pair[0][1], pair[1][1], pair[2][1], pair[3][1]]));
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

#[inline(always)]
fn flat(rows: [[u32; 4]; 4]) -> [u32; 16] {
    rows.as_flattened().as_chunks().0[0]
}

/// The places of a word's set bits, lowest first. Its length is known, so a list can make room once.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros() as usize % 64;
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// The length of a table of where each of `keys` keys starts.
pub(crate) fn table_len(keys: usize) -> usize {
    (keys + 1).next_multiple_of(LANES)
}

/// The first half of a counting sort: finds where each key starts, and each item's rank among those of its key. With
/// the ranks, no store of the second half waits for another. Returns the sum of the ranks.
#[inline(always)]
pub(crate) fn count<S: Simd>(simd: S, keys: impl Iterator<Item = u32>, ranks: &mut [u32], starts: &mut [u32]) -> u64 {
    starts.fill(0);
    let (counts, mut sum) = (&mut starts[1..], 0);
    for (key, rank) in keys.zip(ranks) {
        *rank = counts[key as usize];
        counts[key as usize] = *rank + 1;
        sum += u64::from(*rank);
    }
    let (zero, mut total) = (u32x8::splat(simd, 0), 0);
    for block in starts.as_chunks_mut::<LANES>().0 {
        let mut sums = u32x8::from_slice(simd, block);
        sums += zero.slide_within_blocks::<3>(sums);
        sums += zero.slide_within_blocks::<2>(sums);
        let (low, high) = sums.split();
        let high = high + low[3];
        (low.combine(high) + total).store_slice(block);
        total += high[3];
    }
    sum
}

/// The second half: puts each item in its place. Many places are found before any is written, since a load that comes
/// after a store to an unknown address may have to wait for it.
#[inline(always)]
pub(crate) fn scatter<T>(ranks: &[u32], starts: &[u32], item: impl Fn(usize) -> (u32, T), sorted: &mut [T]) {
    let (mut places, is_large) = ([0; 8 * LANES], is_large(sorted));
    for first in (0..ranks.len()).step_by(places.len()) {
        let block = first..ranks.len().min(first + places.len());
        for (at, place) in block.clone().zip(&mut places) {
            *place = (starts[item(at).0 as usize] + ranks[at]) as usize;
            if is_large {
                prefetch(sorted, *place);
            }
        }
        block.zip(&places).for_each(|(at, &place)| sorted[place] = item(at).1);
    }
}
