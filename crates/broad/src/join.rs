//! Finds the touching pairs within one level, or between two.

use crate::lanes::{Boxes, LANES, PACKED};
use crate::point::Point;
use crate::search::{Runs, buckets, near, widen};
use crate::tier::{Level, Tier};
use core::ops::Range;
use fearless_simd::{Simd, prelude::*, u32x8};

/// One of several equal parts of the search for pairs.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub index: usize,
    pub of: usize,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, of: 1 };

    pub fn cut(self, range: &Range<usize>) -> Range<usize> {
        let at = |index: usize| range.start + (range.len() as u64 * index as u64 / self.of as u64) as usize;
        at(self.index)..at(self.index + 1)
    }
}

/// Takes a batch of pairs as two lists of ids, which it may overwrite. Returns whether to go on.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&mut [u32], &mut [u32]) -> bool;

const BATCH: usize = 512;

/// Pairs found and not yet handed on: the probing box's id, and the position of the box that it touched.
pub(crate) struct Batch {
    probes: [u32; BATCH + LANES],
    touched: [u32; BATCH + LANES],
}

impl Batch {
    pub fn new() -> Self {
        Self { probes: [0; BATCH + LANES], touched: [0; BATCH + LANES] }
    }

    #[inline(never)]
    fn flush(&mut self, len: usize, ids: &[u32], sink: Sink<'_>) -> bool {
        for at in &mut self.touched[..len] {
            *at = ids[*at as usize];
        }
        sink(&mut self.probes[..len], &mut self.touched[..len])
    }
}

/// Compares one box at a time with runs of a tier's boxes.
struct Probe<'a, S, P> {
    simd: S,
    boxes: Boxes<'a, P>,
    corners: (P, P),
    id: u32,
    batch: &'a mut Batch,
    len: usize,
    sink: Sink<'a>,
    goes_on: bool,
}

impl<'a, S: Simd, P: Point> Probe<'a, S, P> {
    #[inline(always)]
    fn new(simd: S, tier: &'a Tier<P>, batch: &'a mut Batch, sink: Sink<'a>) -> Self {
        Self { simd, boxes: tier.boxes(), corners: Default::default(), id: 0, batch, len: 0, sink, goes_on: true }
    }

    #[inline(always)]
    fn finish(self) -> bool {
        self.goes_on && self.batch.flush(self.len, self.boxes.ids, self.sink)
    }
}

impl<S: Simd, P: Point> Runs for Probe<'_, S, P> {
    /// Most runs fit one vector, and whether a box touches is a coin toss, so neither is branched on.
    #[inline(always)]
    fn run(&mut self, mut at: usize, end: usize) {
        loop {
            if self.len >= BATCH {
                self.goes_on &= self.batch.flush(self.len, self.boxes.ids, self.sink);
                self.len = 0;
            }
            let touched = self.boxes.touching(self.simd, at, end, &self.corners.0, &self.corners.1) as u8 as usize;
            let positions = u32x8::load_array_ref(self.simd, &PACKED.lanes[touched]) + at as u32;
            positions.store_slice(&mut self.batch.touched[self.len..self.len + LANES]);
            u32x8::splat(self.simd, self.id).store_slice(&mut self.batch.probes[self.len..self.len + LANES]);
            self.len += usize::from(PACKED.counts[touched]);
            at += LANES;
            if at >= end {
                return;
            }
        }
    }
}

/// The pairs within a level. Each box looks only ahead: along its own row, and in the rows after it.
#[inline(always)]
pub(crate) fn within<S: Simd, P: Point>(
    simd: S,
    (tier, level): (&Tier<P>, &Level<P>),
    share: Share,
    batch: &mut Batch,
    sink: Sink<'_>,
) -> bool {
    const BLOCK: usize = 128;
    let (layout, starts) = (level.layout, tier.starts(level));
    let [_, y, z] = layout.strides;
    let rows_ahead = [y, z.wrapping_sub(y), z, z.wrapping_add(y)];
    let rows_ahead = &rows_ahead[..if P::AXES == 2 { 1 } else { 4 }];

    let mut probe = Probe::new(simd, tier, batch, sink);
    let (boxes, range) = (probe.boxes, share.cut(&level.boxes));
    let mut homes = [0; BLOCK];
    for first in range.clone().step_by(BLOCK) {
        let homes = &mut homes[..BLOCK.min(range.end - first)];
        let corners = boxes.min.map(|column| &column[first..][..homes.len()]);
        for i in 0..homes.len() {
            homes[i] = layout.bucket_of::<P>(|k| corners[k][i]);
        }
        for (at, &home) in (first..).zip(&*homes) {
            (probe.corners, probe.id) = (boxes.corners(at), boxes.ids[at]);
            match starts.get(home as usize + 2) {
                Some(&end) => probe.run(at + 1, end as usize),
                None => {
                    probe.run(at + 1, level.boxes.end);
                    buckets(starts, 0, 1, &mut probe);
                }
            }
            for row in rows_ahead {
                buckets(starts, (home.wrapping_add(*row).wrapping_sub(1) & layout.mask) as usize, 3, &mut probe);
            }
        }
        if !probe.goes_on {
            break;
        }
    }
    probe.finish()
}

/// The pairs between two levels. Whichever has less to do probes the other.
#[inline(always)]
pub(crate) fn between<S: Simd, P: Point>(
    simd: S,
    a: (&Tier<P>, &Level<P>),
    b: (&Tier<P>, &Level<P>),
    share: Share,
    batch: &mut Batch,
    sink: Sink<'_>,
) -> bool {
    let ((probes, from), (tier, level)) = if probes_backwards(a.1, b.1) { (b, a) } else { (a, b) };
    let (probes, starts) = (probes.boxes(), tier.starts(level));
    let mut probe = Probe::new(simd, tier, batch, sink);
    for at in share.cut(&from.boxes) {
        (probe.corners, probe.id) = (probes.corners(at), probes.ids[at]);
        near(level, starts, widen(&probe.corners.0), widen(&probe.corners.1), &mut probe);
        if !probe.goes_on {
            break;
        }
    }
    probe.finish()
}

/// Whether [`between`] probes `a` with the boxes of `b`.
pub(crate) fn probes_backwards<P: Point>(a: &Level<P>, b: &Level<P>) -> bool {
    cost(b, a) < cost(a, b)
}

/// Roughly the number of vectors that it takes to probe one level with the boxes of another.
fn cost<P: Point>(probes: &Level<P>, level: &Level<P>) -> f64 {
    let cells = |k: usize| 1.0 + f64::from(probes.spread.size[k] + level.spread.size[k]) / level.layout.cell;
    let vectors = level.boxes.len() as f64 / LANES as f64;
    let each_row = 1.0 + cells(0) * vectors / f64::from(level.layout.buckets);
    probes.boxes.len() as f64 * (2.0 + ((1..P::AXES).map(cells).product::<f64>() * each_row).min(vectors))
}
