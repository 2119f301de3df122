//! A batch of ids that is given nearest first, since a hit spares the test of all that lies behind it.

use crate::lanes::{LANES, store};
use crate::level::ID;
use crate::point::{greater, lesser};
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

const CAPACITY: usize = 32;

/// Takes a batch and the greatest time or distance that is still of interest, and returns a new one.
pub type Visit<'a> = &'a mut dyn FnMut(&mut Ranked, f32) -> f32;

/// Ids, each with a time or a distance that its own is no less than.
#[derive(Debug)]
pub struct Ranked {
    ids: [u32; CAPACITY],
    /// The bits of floats that are not negative, which order as the floats do.
    bounds: [u32; CAPACITY],
    len: usize,
}

impl Ranked {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { ids: [0; CAPACITY], bounds: [0; CAPACITY], len: 0 }
    }

    /// Up to 32 ids that nothing is known of.
    pub fn of(ids: impl Iterator<Item = u32>) -> Self {
        let mut ranked = Self::new();
        ranked.len = ranked.ids.iter_mut().zip(ids).map(|(place, id)| *place = id).count();
        ranked
    }

    /// In no order.
    #[inline(always)]
    pub fn ids(&self) -> &[u32] {
        &self.ids[..self.len]
    }

    /// Returns whether another vector might not fit.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, tags: u32x8<S>, bounds: f32x8<S>, which: mask32x8<S>) -> bool {
        store((tags & ID).compress(which), &mut self.ids, self.len);
        store(bounds.abs().bitcast::<u32x8<S>>().compress(which), &mut self.bounds, self.len);
        self.len += which.to_bitmask().count_ones() as usize;
        self.len > CAPACITY - LANES
    }

    /// Hands the ids that pass on, and starts afresh.
    #[inline(always)]
    pub(crate) fn flush(&mut self, passes: Option<impl Fn(u32) -> bool>, limit: f32, visit: Visit<'_>) -> f32 {
        if let Some(passes) = passes {
            for at in 0..core::mem::take(&mut self.len) {
                (self.ids[self.len], self.bounds[self.len]) = (self.ids[at], self.bounds[at]);
                self.len += usize::from(passes(self.ids[at]));
            }
        }
        let limit = if self.len > 0 { visit(self, limit) } else { limit };
        self.len = 0;
        limit
    }

    /// Takes a closer bound for each id; infinity for a miss. Without branches, so that cache misses overlap.
    #[inline(always)]
    pub fn tighten(&mut self, bound: impl Fn(u32) -> f32) {
        for (known, &id) in self.bounds.iter_mut().zip(&self.ids).take(self.len) {
            *known = greater(bound(id), f32::from_bits(*known)).to_bits();
        }
    }

    /// Gives the ids whose bounds are within the limit, about the least first. `each` returns a new limit, and so does this.
    #[inline(always)]
    pub fn visit(&mut self, mut limit: f32, mut each: impl FnMut(u32) -> f32) -> f32 {
        // The lowest bits make way for the place.
        const PLACE: u32 = CAPACITY as u32 - 1;
        const DONE: u32 = f32::INFINITY.to_bits();
        loop {
            let keys = self.bounds.iter().zip(0..).take(self.len).map(|(bound, at)| bound & !PLACE | at);
            let nearest = keys.fold(DONE, u32::min);
            if nearest == DONE || f32::from_bits(nearest & !PLACE) > limit {
                return limit;
            }
            self.bounds[(nearest & PLACE) as usize] = DONE;
            limit = lesser(limit, each(self.ids[(nearest & PLACE) as usize]));
        }
    }
}
