//! Sorts a page's candidates with almost no branch that depends on them.

use crate::contact::{PAGE_SLOTS, Pair};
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
    /// Adds the `others` to the list, and sorts it. Duplicates stay.
    pub fn sort<'a>(&mut self, list: &mut Vec<Pair>, others: impl Iterator<Item = &'a [Pair]> + Clone, simd: Level) {
        make_room(list, list.len() + others.clone().map(<[Pair]>::len).sum::<usize>());
        others.for_each(|pairs| list.extend_from_slice(pairs));
        // Sized for every list, so that a longer one later finds the room.
        let grouped = scratch(&mut self.grouped, list.len() + 3 * SHORT_RUN);
        let places = scratch(&mut self.places, list.len().next_multiple_of(SHORT_RUN));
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
