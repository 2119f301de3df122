//! One uniform grid: boxes of one group and size class, counting-sorted by bucket into flat columns.
//!
//! A box has an *entry* in each row that it spans, in the bucket of its left side.

use crate::buffer::{make_room, scratch};
use crate::lanes::{LANES, load, load_floats};
use crate::layout::Layout;
use crate::point::{Point, greater, lesser, point};
use crate::roles::Shared;
use crate::stage::Proxy;
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::{f32x8, mask32x8, prelude::*};

/// The bits of an entry's tag that are its id.
pub(crate) const ID: u32 = (1 << 24) - 1;
/// Set in the tag of an entry that continues its box from the row before, along y and along z.
pub(crate) const CONTINUES: [u32; 3] = [0, 1 << 24, 1 << 25];
pub(crate) const ANY_CONTINUES: u32 = CONTINUES[1] | CONTINUES[2];
/// The entries that share a summary.
pub(crate) const BLOCK: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Level<P> {
    pub shared: Shared,
    pub layout: Layout<P>,
    /// Around all its boxes.
    pub bounds: [P; 2],
    /// The most cells that a box reaches beyond its first along x.
    pub span: i32,
    /// Where its entries, its table of bucket starts and its summaries are in the tier's arrays.
    pub entries: Range<usize>,
    pub table: Range<usize>,
    pub summaries: Range<usize>,
}

/// Boxes as one array for each coordinate, and a tag for each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub min: [Vec<u32>; 3],
    pub max: [Vec<u32>; 3],
    pub tags: Vec<u32>,
}

impl Columns {
    fn each<P: Point>(&mut self) -> impl Iterator<Item = &mut Vec<u32>> {
        self.min[..P::AXES].iter_mut().chain(&mut self.max[..P::AXES]).chain([&mut self.tags])
    }

    pub fn reserve<P: Point>(&mut self, len: usize) {
        self.each::<P>().for_each(|column| make_room(column, len));
    }

    pub fn lengthen<P: Point>(&mut self, len: usize) {
        self.each::<P>().for_each(|column| _ = scratch(column, len));
    }

    pub fn cut_mut(&mut self, range: Range<usize>) -> BoxesMut<'_> {
        let [min, max] = [&mut self.min, &mut self.max]
            .map(|axes| axes.each_mut().map(|column| column.get_mut(range.clone()).unwrap_or_default()));
        BoxesMut { min, max, tags: &mut self.tags[range] }
    }

    /// A range, and `spare` more that only fill vectors.
    #[inline(always)]
    pub fn cut<P: Point>(&self, range: &Range<usize>, spare: usize) -> Boxes<'_> {
        let (first, len, z) = (range.start, range.len() + spare, P::AXES - 1);
        let min = [&self.min[0][first..][..len], &self.min[1][first..][..len], &self.min[z][first..][..len]];
        let max = [&self.max[0][first..][..len], &self.max[1][first..][..len], &self.max[z][first..][..len]];
        Boxes { min, max, tags: &self.tags[first..][..len] }
    }
}

/// A part of each column. Those of an axis that there is not are empty.
pub(crate) struct BoxesMut<'a> {
    pub min: [&'a mut [u32]; 3],
    pub max: [&'a mut [u32]; 3],
    pub tags: &'a mut [u32],
}

impl<'a> BoxesMut<'a> {
    /// Takes off the first boxes.
    pub fn split_off(&mut self, len: usize) -> Self {
        let front = |column: &mut &'a mut [u32]| column.split_off_mut(..len).unwrap_or_default();
        Self { min: self.min.each_mut().map(front), max: self.max.each_mut().map(front), tags: front(&mut self.tags) }
    }
}

/// Columns that are cut to one length, so that one bounds check serves them all.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<'a> {
    pub min: [&'a [u32]; 3],
    pub max: [&'a [u32]; 3],
    pub tags: &'a [u32],
}

impl Boxes<'_> {
    /// With the whole tag as its id.
    #[inline(always)]
    pub fn get<P: Point>(&self, at: usize) -> Proxy<P> {
        let corner = |columns: &[&[u32]; 3]| point(|k| f32::from_bits(columns[k][at]));
        Proxy { min: corner(&self.min), max: corner(&self.max), id: self.tags[at] }
    }

    #[inline(always)]
    pub fn sides<S: Simd>(&self, simd: S, axis: usize, at: usize) -> [f32x8<S>; 2] {
        [load_floats(simd, self.min[axis], at), load_floats(simd, self.max[axis], at)]
    }

    /// Which of the eight from `at` touch a box.
    #[inline(always)]
    pub fn touching<S: Simd, P: Point>(&self, simd: S, at: usize, min: &P, max: &P) -> mask32x8<S> {
        let [low, high] = self.sides(simd, 0, at);
        let mut touch = low.simd_le(max[0]) & high.simd_ge(min[0]);
        for k in 1..P::AXES {
            let [low, high] = self.sides(simd, k, at);
            touch &= low.simd_le(max[k]) & high.simd_ge(min[k]);
        }
        touch
    }

    /// Which of the eight from `at` belong to a run.
    #[inline(always)]
    pub fn in_run<S: Simd>(&self, simd: S, at: usize, run: &Run) -> mask32x8<S> {
        (load(simd, self.tags, at) & run.skipped).simd_eq(0) & crate::lanes::places(simd, at).simd_lt(run.end as u32)
    }
}

/// Consecutive entries of a level. Those whose tags have one of the `skipped` bits were in an earlier run.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub start: usize,
    pub end: usize,
    pub skipped: u32,
}

/// Takes runs. It is a trait, because a closure cannot be forced inline, and one that is not loses its vectors.
pub(crate) trait Runs {
    fn take(&mut self, run: Run);
}

/// A level with its arrays.
#[derive(Clone, Copy)]
pub(crate) struct View<'a, P> {
    pub level: &'a Level<P>,
    pub boxes: Boxes<'a>,
    /// For each bucket, and one more: the place of its first entry.
    pub starts: &'a [u32],
}

impl<P: Point> View<'_, P> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.level.entries.len()
    }

    /// Each box once, with its id.
    pub fn proxies(self) -> impl Iterator<Item = Proxy<P>> {
        (0..self.len()).filter(move |&at| self.boxes.tags[at] & ANY_CONTINUES == 0).map(move |at| self.boxes.get(at))
    }

    /// Gives runs that hold every box that touches the region; some twice, if the region wraps round the table.
    #[inline(always)]
    pub fn runs_near(&self, min: &P, max: &P, runs: &mut impl Runs) {
        let Level { layout, bounds, span, .. } = self.level;
        let (mut first, mut counts) = ([0; 3], [1; 3]);
        for k in 0..P::AXES {
            let (low, high) = (greater(min[k], bounds[0][k]), lesser(max[k], bounds[1][k]));
            if low > high {
                return;
            }
            first[k] = layout.cell_of(k, low) - if k == 0 { *span } else { 0 };
            counts[k] = (layout.cell_of(k, high) - first[k] + 1) as u64;
        }

        // Reading every box beats visiting many rows, and bounds the cost of a region of any size.
        let (rows, buckets) = (counts[1] * counts[2], layout.buckets());
        if rows > (self.len() / LANES) as u64 || rows * counts[0] >= buckets as u64 {
            return runs.take(Run { start: 0, end: self.len(), skipped: ANY_CONTINUES });
        }
        let mut slab = layout.bucket(first);
        for z in 0..counts[2] {
            let (mut row, mut skipped) = (slab, if z > 0 { CONTINUES[2] } else { 0 });
            for _ in 0..counts[1] {
                let (mut from, mut to) =
                    ((row & layout.mask) as usize, (row & layout.mask) as usize + counts[0] as usize);
                loop {
                    let (start, end) = (self.starts[from] as usize, self.starts[to.min(buckets)] as usize);
                    runs.take(Run { start, end, skipped });
                    if to <= buckets {
                        break;
                    }
                    (from, to) = (0, to - buckets);
                }
                (row, skipped) = (row.wrapping_add(layout.strides[1]), skipped | CONTINUES[1]);
            }
            slab = slab.wrapping_add(layout.strides[2]);
        }
    }
}
