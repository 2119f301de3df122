//! Proxies on their way into a tier.

use crate::buffer::scratch;
use crate::lanes::{LANES, transposed};
use crate::point::{Point, greater, point};
use crate::prefetch::prefetch;
use alloc::vec::Vec;
use core::marker::PhantomData;
use fearless_simd::{f32x8, prelude::*};

/// One box of an id, which may have several. Coordinates are finite and within 1e12.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Proxy<P> {
    pub min: P,
    pub max: P,
    pub id: u32,
}

#[doc(hidden)]
impl<P: Point> Proxy<P> {
    /// The longest side.
    #[inline(always)]
    pub(crate) fn size(&self) -> f32 {
        (1..P::AXES).fold(self.max[0] - self.min[0], |size, k| greater(self.max[k] - self.min[k], size))
    }

    #[inline]
    pub fn touches(&self, min: &P, max: &P) -> bool {
        (0..P::AXES).fold(true, |all, k| all & (self.min[k] <= max[k]) & (min[k] <= self.max[k]))
    }
}

/// The proxies of an update, in the order given.
#[derive(Clone, Debug, Default)]
pub struct Stage<P> {
    /// Each one's lower corner and then its upper. Between updates, the sort of the pairs borrows it.
    pub(crate) words: Vec<u32>,
    ids: Vec<u32>,
    len: usize,
    point: PhantomData<P>,
}

/// The corners of eight boxes.
pub(crate) struct Corners<S: Simd> {
    pub min: [f32x8<S>; 3],
    pub max: [f32x8<S>; 3],
}

#[doc(hidden)]
impl<P: Point> Stage<P> {
    const WORDS: usize = 2 * P::AXES;

    #[inline]
    pub fn push(&mut self, proxy: Proxy<P>) {
        self.reserve(1);
        let words = &mut self.words[self.len * Self::WORDS..][..Self::WORDS];
        (0..P::AXES).for_each(|k| (words[k], words[P::AXES + k]) = (proxy.min[k].to_bits(), proxy.max[k].to_bits()));
        (self.ids[self.len], self.len) = (proxy.id, self.len + 1);
    }

    /// Adds a box for each id for which `corners` gives one.
    #[inline(always)]
    pub fn extend(&mut self, ids: &[u32], mut corners: impl FnMut(u32) -> Option<[P; 2]>) {
        self.reserve(ids.len());
        let words = self.words[self.len * Self::WORDS..].chunks_exact_mut(Self::WORDS);
        let (mut places, mut len) = (words.zip(&mut self.ids[self.len..]), self.len);
        for &id in ids {
            if let Some(corners) = corners(id)
                && let Some((words, place)) = places.next()
            {
                (0..Self::WORDS).for_each(|k| words[k] = corners[k / P::AXES][k % P::AXES].to_bits());
                (*place, len) = (id, len + 1);
            }
        }
        self.len = len;
    }

    #[inline]
    fn reserve(&mut self, more: usize) {
        scratch(&mut self.words, (self.len + more + LANES) * Self::WORDS);
        scratch(&mut self.ids, self.len + more + LANES);
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    pub(crate) fn ids(&self) -> &[u32] {
        &self.ids[..self.len]
    }

    #[inline(always)]
    pub(crate) fn get(&self, at: usize) -> Proxy<P> {
        let words = &self.words[at * Self::WORDS..][..Self::WORDS];
        let corner = |first: usize| point(|k| f32::from_bits(words[first + k]));
        Proxy { min: corner(0), max: corner(P::AXES), id: self.ids[at] }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, at: usize) {
        prefetch(&self.words, at * Self::WORDS);
        prefetch(&self.ids, at);
    }

    /// Adds a copy of each proxy, at `place(id)` past the present end.
    pub(crate) fn append_permuted(&mut self, mut place: impl FnMut(u32) -> usize) {
        let len = self.len;
        self.reserve(len);
        let ((words, later_words), (ids, later_ids)) =
            (self.words.split_at_mut(len * Self::WORDS), self.ids.split_at_mut(len));
        for (words, &id) in words.chunks_exact(Self::WORDS).zip(&*ids) {
            let at = place(id);
            later_words[at * Self::WORDS..][..Self::WORDS].copy_from_slice(words);
            later_ids[at] = id;
        }
        self.len = 2 * len;
    }

    #[inline(always)]
    pub(crate) fn corners<S: Simd>(&self, simd: S, at: impl Fn(usize) -> usize) -> Corners<S> {
        if P::AXES == 2 {
            let (boxes, _) = self.words.as_chunks::<4>();
            let [a, b, c, d] = transposed(simd, |lane| boxes[at(lane)]);
            return Corners {
                min: [a.bitcast(), b.bitcast(), b.bitcast()],
                max: [c.bitcast(), d.bitcast(), d.bitcast()],
            };
        }
        let (boxes, _) = self.words.as_chunks::<6>();
        let quad = |lane: usize, first: usize| core::array::from_fn(|k| boxes[at(lane)][first + k]);
        let ([a, b, c, _], [_, d, e, f]) =
            (transposed(simd, |lane| quad(lane, 0)), transposed(simd, |lane| quad(lane, 2)));
        Corners { min: [a.bitcast(), b.bitcast(), c.bitcast()], max: [d.bitcast(), e.bitcast(), f.bitcast()] }
    }
}
