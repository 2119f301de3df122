//! The boxes that a sweep touched in one stretch of its way.

use crate::lanes::LANES;
use crate::point::{greater, lesser};

const MOST: usize = 32;

/// Ids, each with a time before which it cannot be hit.
#[doc(hidden)]
#[derive(Debug)]
pub struct Touched {
    pub(crate) ids: [u32; MOST],
    pub(crate) times: [f32; MOST],
    pub(crate) len: usize,
}

impl Touched {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { ids: [0; MOST], times: [0.0; MOST], len: 0 }
    }

    /// Whether another vector of boxes might not fit.
    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.len > MOST - LANES
    }

    /// Takes a closer bound on each id's time; infinity for a miss. Without branches, so that cache misses overlap.
    #[inline(always)]
    pub fn delay(&mut self, earliest: impl Fn(u32) -> f32) {
        for (time, &id) in self.times.iter_mut().zip(&self.ids).take(self.len) {
            *time = greater(earliest(id), *time);
        }
    }

    /// Gives the ids, about nearest first, since a hit spares the test of all that lies behind it. `found` returns the
    /// latest time still of interest, and so does this.
    #[inline(always)]
    pub fn visit(&mut self, mut limit: f32, mut found: impl FnMut(u32) -> f32) -> f32 {
        // Times are not negative, so their bits order as they do. The lowest bits make way for the place.
        const PLACE: u32 = MOST as u32 - 1;
        loop {
            let keys = self.times.iter().zip(0..).take(self.len).map(|(time, at)| time.abs().to_bits() & !PLACE | at);
            let nearest = keys.fold(f32::INFINITY.to_bits(), u32::min);
            if f32::from_bits(nearest & !PLACE) > limit {
                return limit;
            }
            self.times[(nearest & PLACE) as usize] = f32::INFINITY;
            limit = lesser(limit, found(self.ids[(nearest & PLACE) as usize]));
        }
    }
}
