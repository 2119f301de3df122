//! The search for pairs: shared among tasks, and then put in order.

use crate::buffer::keep_headroom;
use crate::join::{Found, Task, add, moved_pairs};
use crate::lanes::{LANES, load, places};
use crate::level::ID;
use crate::point::Point;
use crate::proxies::Proxies;
use crate::sort::sort;
use crate::threads::for_each_task;
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::{dispatch, prelude::*};

/// Distinct pairs in ascending order, each with the lower id first. Each list has a vector of zeros past its end.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Pairs<'a> {
    pub lows: &'a [u32],
    pub highs: &'a [u32],
    pub len: usize,
}

#[doc(hidden)]
impl Pairs<'_> {
    /// What follows a part is other pairs.
    #[inline]
    #[must_use]
    pub fn cut(&self, range: Range<usize>) -> Self {
        Self { lows: &self.lows[range.start..], highs: &self.highs[range.start..], len: range.len() }
    }

    pub fn iter(&self) -> impl Iterator<Item = [u32; 2]> {
        self.lows[..self.len].iter().zip(self.highs).map(|(&low, &high)| [low, high])
    }
}

/// The buffers of the search for pairs.
#[derive(Clone, Debug, Default)]
pub(crate) struct PairSearch {
    /// What each task found. In the end, the first holds all.
    found: Vec<Found>,
    /// Each task's range of lower ids, and the buffer that it sorts them in.
    ranges: Vec<(Found, Vec<u32>)>,
}

impl PairSearch {
    /// Finds the pairs with a moved id, and adds `more`. Past `limit` it finds none, and returns false.
    pub fn run<P: Point>(&mut self, proxies: &mut Proxies<P>, moved: usize, more: &[[u32; 2]], limit: usize) -> bool {
        let (tuning, ids, of) = (proxies.tuning, proxies.id_limit(), proxies.tuning.task_count(moved, 16_384));
        self.found.resize_with(self.found.len().max(of), Found::default);
        let (shared, found) = (&*proxies, &mut self.found[..of]);
        for_each_task(found.iter_mut().enumerate(), |(index, found)| {
            let capacity = found.tags[0].capacity();
            found.len = 0;
            moved_pairs(shared, Task { index, of, limit }, found);
            more.iter().filter(|_| index == 0).for_each(|&[a, b]| found.push(a, b));
            found.room(2 * LANES);
            found.tags.iter_mut().for_each(|tags| keep_headroom(tags, found.len, capacity));
        });
        let is_complete = found.iter().map(|found| found.len).sum::<usize>() <= limit;
        found.iter_mut().filter(|_| !is_complete).for_each(|found| found.len = 0);
        if of == 1 {
            dispatch!(tuning.simd, simd => sort(simd, &mut found[0], ids, proxies.spare_words()));
            return is_complete;
        }

        // Each task reads all pairs and has a table of all ids, so more would gain little.
        let count = of.min(4);
        self.ranges.resize_with(self.ranges.len().max(count), Default::default);
        let (ranges, borders) = (&mut self.ranges[..count], quantiles(&found[0], count));
        core::mem::swap(&mut ranges[0].1, proxies.spare_words());
        for_each_task(ranges.iter_mut().zip(borders.windows(2)), |((own, spare), borders)| {
            own.len = 0;
            dispatch!(tuning.simd, simd => {
                for found in &*found {
                    select(simd, found, borders[0]..borders[1], own);
                }
                sort(simd, own, ids, spare);
            });
        });
        core::mem::swap(&mut ranges[0].1, proxies.spare_words());
        let all = &mut found[0];
        all.len = 0;
        all.room(ranges.iter().map(|range| range.0.len).sum::<usize>() + LANES);
        for (range, _) in ranges {
            let with_zeros = range.tags.iter().map(|tags| &tags[..range.len + LANES]);
            all.tags
                .iter_mut()
                .zip(with_zeros)
                .for_each(|(to, from)| to[all.len..][..from.len()].copy_from_slice(from));
            all.len += range.len;
        }
        is_complete
    }

    pub fn pairs(&self) -> Pairs<'_> {
        let none = Pairs { lows: &[], highs: &[], len: 0 };
        self.found.first().map_or(none, |all| Pairs { lows: &all.tags[0], highs: &all.tags[1], len: all.len })
    }
}

/// The borders of ranges of lower ids that have about as many pairs each, by a sample.
fn quantiles(found: &Found, count: usize) -> [u32; 5] {
    const SAMPLES: usize = 96;
    let mut lows: [u32; SAMPLES] = core::array::from_fn(|sample| {
        let [a, b] = found.tags.each_ref().map(|tags| tags[sample * found.len / SAMPLES] & ID);
        a.min(b)
    });
    lows.sort_unstable();
    core::array::from_fn(|k| if k == 0 { 0 } else { lows.get(k * SAMPLES / count).copied().unwrap_or(ID + 1) })
}

/// Copies the pairs whose lower ids are in a range.
#[inline(always)]
fn select<S: Simd>(simd: S, from: &Found, lows: Range<u32>, to: &mut Found) {
    let (mut len, mut lists) = (to.len, to.room(from.len + LANES));
    for at in (0..from.len).step_by(LANES) {
        let (a, b) = (load(simd, &from.tags[0], at) & ID, load(simd, &from.tags[1], at) & ID);
        let is_in =
            a.min(b).simd_ge(lows.start) & a.min(b).simd_lt(lows.end) & places(simd, at).simd_lt(from.len as u32);
        add(&mut lists, &mut len, [a, b], is_in);
    }
    to.len = len;
}
