//! Finds the touching pairs within one level, or between two.

use crate::entry::Entry;
use crate::lanes::{Boxes, LANES, PACKED, first_lanes, load};
use crate::point::Point;
use crate::search::{Runs, near, widen};
use crate::tier::{Level, Tier};
use core::ops::Range;
use fearless_simd::{f32x8, prelude::*, u32x8};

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
        Self {
            simd,
            boxes: tier.columns.boxes(),
            corners: Default::default(),
            id: 0,
            batch,
            len: 0,
            sink,
            goes_on: true,
        }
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

/// Compares eight consecutive boxes at a time with each box of some runs.
struct Block<'a, S: Simd, P> {
    probe: Probe<'a, S, P>,
    min: [f32x8<S>; 3],
    max: [f32x8<S>; 3],
    /// The position of the first, in every lane.
    first: u32x8<S>,
}

impl<S: Simd, P: Point> Block<'_, S, P> {
    /// `lanes` gives the lanes that count against the box at a position.
    #[inline(always)]
    fn compare(&mut self, run: Range<usize>, lanes: impl Fn(usize) -> u32) {
        let Probe { simd, boxes, ref mut batch, ref mut sink, ref mut goes_on, mut len, .. } = self.probe;
        for at in run.start..run.end.min(boxes.ids.len()) {
            if len >= BATCH {
                *goes_on &= batch.flush(len, boxes.ids, *sink);
                len = 0;
            }
            let mut touch = self.min[0].simd_le(boxes.max[0][at]) & self.max[0].simd_ge(boxes.min[0][at]);
            for k in 1..P::AXES {
                touch &= self.min[k].simd_le(boxes.max[k][at]) & self.max[k].simd_ge(boxes.min[k][at]);
            }
            let touched = (touch.to_bitmask() as u32 & lanes(at)) as u8 as usize;
            let positions = u32x8::load_array_ref(simd, &PACKED.lanes[touched]) + self.first;
            positions.store_slice(&mut batch.touched[len..len + LANES]);
            u32x8::splat(simd, boxes.ids[at]).store_slice(&mut batch.probes[len..len + LANES]);
            len += usize::from(PACKED.counts[touched]);
        }
        self.probe.len = len;
    }
}

/// The pairs within a level. Each box looks only ahead: along its own row, and in the rows after it.
///
/// The neighbours of eight consecutive boxes are one run in each row, so the table is read once for all eight.
#[inline(always)]
pub(crate) fn within<S: Simd, P: Point>(
    simd: S,
    (tier, level): (&Tier<P>, &Level<P>),
    share: Share,
    batch: &mut Batch,
    sink: Sink<'_>,
) -> bool {
    let (layout, starts) = (level.layout, tier.starts(level));
    let [_, y, z] = layout.strides;
    let rows_ahead = [y, z.wrapping_sub(y), z, z.wrapping_add(y)];
    let rows_ahead = &rows_ahead[..if P::AXES == 2 { 1 } else { 4 }];

    let (probe, zero) = (Probe::new(simd, tier, batch, sink), f32x8::splat(simd, 0.0));
    let (boxes, range) = (probe.boxes, share.cut(&level.boxes));
    let mut block = Block { probe, min: [zero; 3], max: [zero; 3], first: u32x8::splat(simd, 0) };
    for first in range.clone().step_by(LANES) {
        let count = LANES.min(range.end - first);
        for k in 0..P::AXES {
            (block.min[k], block.max[k]) = (load(simd, boxes.min[k], first), load(simd, boxes.max[k], first));
        }
        block.first = u32x8::splat(simd, first as u32);
        let low = layout.bucket_of::<P>(|k| boxes.min[k][first]);
        let high = layout.bucket_of::<P>(|k| boxes.min[k][first + count - 1]);
        let (lanes, last) = (first_lanes(count), starts.len() - 1);

        let mut end = starts[(high as usize + 2).min(last)] as usize;
        block.compare(first + 1..end, |at| first_lanes(at - first) & lanes);
        if high as usize + 2 > last {
            block.compare(starts[0] as usize..starts[1] as usize, |_| lanes);
        }
        for row in rows_ahead {
            let from = (low.wrapping_add(*row).wrapping_sub(1) & layout.mask) as usize;
            let to = from + ((high - low) as usize + 3).min(last);
            let mut run = starts[from] as usize..starts[to.min(last)] as usize;
            // Where rows are short, the block spans several and their runs overlap.
            if (first..=end).contains(&run.start) {
                (run.start, end) = (end, end.max(run.end));
            }
            block.compare(run, |_| lanes);
            if to > last {
                block.compare(starts[0] as usize..starts[to - last] as usize, |_| lanes);
            }
        }
        if !block.probe.goes_on {
            break;
        }
    }
    block.probe.finish()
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
    let ((probes, from), level) = if probes_backwards(a.1, b.1) { (b, a) } else { (a, b) };
    let probes = probes.columns.boxes();
    probe_each(simd, share.cut(&from.boxes).map(|at| probes.entry(at)), level, batch, sink)
}

/// The pairs between some boxes and a level.
#[inline(always)]
pub(crate) fn probe_each<S: Simd, P: Point>(
    simd: S,
    entries: impl Iterator<Item = Entry<P>>,
    (tier, level): (&Tier<P>, &Level<P>),
    batch: &mut Batch,
    sink: Sink<'_>,
) -> bool {
    let (starts, mut probe) = (tier.starts(level), Probe::new(simd, tier, batch, sink));
    let mut queue = Queue { probe: &mut probe, entry: Entry::default(), runs: [Default::default(); QUEUE], len: 0 };
    for entry in entries {
        queue.entry = entry;
        near(level, starts, widen(&entry.min), widen(&entry.max), &mut queue);
        if !queue.probe.goes_on {
            break;
        }
    }
    queue.flush();
    probe.finish()
}

const QUEUE: usize = 32;

/// Holds runs back while their boxes load, so that the cache misses of several probes overlap.
struct Queue<'a, 'b, S, P> {
    probe: &'b mut Probe<'a, S, P>,
    entry: Entry<P>,
    runs: [(Entry<P>, u32, u32); QUEUE],
    len: usize,
}

impl<S: Simd, P: Point> Queue<'_, '_, S, P> {
    #[inline(always)]
    fn flush(&mut self) {
        for &(Entry { min, max, id }, start, end) in &self.runs[..core::mem::take(&mut self.len)] {
            (self.probe.corners, self.probe.id) = ((min, max), id);
            self.probe.run(start as usize, end as usize);
        }
    }
}

impl<S: Simd, P: Point> Runs for Queue<'_, '_, S, P> {
    #[inline(always)]
    fn run(&mut self, start: usize, end: usize) {
        self.probe.boxes.prefetch(start);
        self.runs[self.len % QUEUE] = (self.entry, start as u32, end as u32);
        self.len += usize::from(start < end);
        if self.len == QUEUE {
            self.flush();
        }
    }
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
