//! The vector kernel: one box against eight.

use crate::entry::Entry;
use crate::point::{Point, point};
use crate::prefetch::prefetch_item;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;
use fearless_simd::{Simd, f32x8, prelude::*};

pub(crate) const LANES: usize = 8;

/// A tier's arrays, all cut to one length so that one bounds check serves them all.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<'a, P> {
    pub min: [&'a [f32]; 3],
    pub max: [&'a [f32]; 3],
    pub ids: &'a [u32],
    point: PhantomData<P>,
}

impl<'a, P: Point> Boxes<'a, P> {
    #[inline(always)]
    pub fn new(min: &'a [Vec<f32>; 3], max: &'a [Vec<f32>; 3], ids: &'a [u32]) -> Self {
        let (len, z) = (ids.len(), P::AXES - 1);
        let min = [&min[0][..len], &min[1][..len], &min[z][..len]];
        let max = [&max[0][..len], &max[1][..len], &max[z][..len]];
        Self { min, max, ids, point: PhantomData }
    }

    /// Only a range of them, with no room to read past its end.
    #[inline(always)]
    pub fn cut(&self, range: Range<usize>) -> Self {
        let cut = |[x, y, z]: [&'a [f32]; 3]| [&x[range.clone()], &y[range.clone()], &z[range.clone()]];
        Self { min: cut(self.min), max: cut(self.max), ids: &self.ids[range.clone()], point: PhantomData }
    }

    #[inline(always)]
    pub fn entry(&self, at: usize) -> Entry<P> {
        Entry { min: point(|k| self.min[k][at]), max: point(|k| self.max[k][at]), id: self.ids[at] }
    }

    #[inline(always)]
    pub fn prefetch(&self, at: usize) {
        for k in 0..P::AXES {
            prefetch_item(self.min[k], at);
            prefetch_item(self.max[k], at);
        }
        prefetch_item(self.ids, at);
    }

    /// A bit for each of the eight boxes from `at`, and before `end`, that touches the box from `min` to `max`.
    #[inline(always)]
    pub fn touching<S: Simd>(&self, simd: S, at: usize, end: usize, min: &P, max: &P) -> u32 {
        let mut touch = load(simd, self.min[0], at).simd_le(max[0]) & load(simd, self.max[0], at).simd_ge(min[0]);
        for k in 1..P::AXES {
            touch &= load(simd, self.min[k], at).simd_le(max[k]) & load(simd, self.max[k], at).simd_ge(min[k]);
        }
        touch.to_bitmask() as u32 & first_lanes(end - at)
    }
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &column[at..at + LANES])
}

#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u32 {
    (1 << count.min(LANES)) - 1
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

/// For each mask of eight lanes, its set lanes packed to the front: a `compress` that is fast on every back end.
#[repr(align(32))]
pub(crate) struct PackedLanes {
    pub lanes: [[u32; LANES]; 256],
    pub counts: [u8; 256],
}

pub(crate) static PACKED: PackedLanes = {
    let mut packed = PackedLanes { lanes: [[0; LANES]; 256], counts: [0; 256] };
    let mut i = 0;
    while i < 256 * LANES {
        let (mask, lane) = (i / LANES, i % LANES);
        if mask >> lane & 1 == 1 {
            packed.lanes[mask][packed.counts[mask] as usize] = lane as u32;
            packed.counts[mask] += 1;
        }
        i += 1;
    }
    packed
};
