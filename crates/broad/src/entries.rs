//! The two vector passes of building a level: from boxes to the keys of their entries, and from sorted entries to columns.

use crate::buffer::scratch;
use crate::lanes::{LANES, first_lanes, load, places, set_bits, store};
use crate::layout::{Layout, MAX_CELL, MAX_SPAN};
use crate::level::{BLOCK, BoxesMut, CONTINUES};
use crate::point::Point;
use crate::prefetch::is_large;
use crate::stage::Stage;
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

/// While an entry is being sorted, it is its box's place in the stage, and above that its row within the box.
pub(crate) const PLACE: u32 = (1 << 28) - 1;
const ROW_SHIFTS: [u32; 3] = [0, 28, 30];

/// Writes the bucket and the value of each entry of the boxes that fit, from `first` on, and returns their number.
/// The other boxes are staged again.
#[inline(always)]
pub(crate) fn enter<S: Simd, P: Point>(
    simd: S,
    stage: &mut Stage<P>,
    boxes: Range<usize>,
    layout: &Layout<P>,
    [keys, values]: [&mut Vec<u32>; 2],
    first: usize,
) -> usize {
    let (mut len, room) = (first, LANES * 3usize.pow(P::AXES as u32 - 1));
    for at in boxes.clone().step_by(LANES) {
        let corners = stage.corners(simd, |lane| at + lane);
        let (mut fits, mut key) = (places(simd, at).simd_lt(boxes.end as u32), u32x8::splat(simd, 0));
        let mut spans = [i32x8::splat(simd, 0); 3];
        for k in 0..P::AXES {
            let (low, high) = (layout.cells_of(k, corners.min[k]), layout.cells_of(k, corners.max[k]));
            spans[k] = high - low;
            fits &= spans[k].simd_le(MAX_SPAN[k]) & low.simd_gt(-MAX_CELL) & high.simd_lt(MAX_CELL);
            key += low.bitcast::<u32x8<S>>() * if k == 0 { 1 } else { layout.strides[k] };
        }
        let (keys, values) = (scratch(keys, len + room), scratch(values, len + room));
        for z in 0..if P::AXES == 2 { 1 } else { 3 } {
            let in_slab = fits & spans[2].simd_ge(z as i32);
            for y in 0..3 {
                let in_row = in_slab & spans[1].simd_ge(y as i32);
                // Few boxes reach a third row, and whether one reaches a second is a coin toss.
                if (y == 2 || z == 2) && !in_row.any_true() {
                    break;
                }
                let further = layout.bucket([0, y as i32, z as i32]);
                store(((key + further) & layout.mask).compress(in_row), keys, len);
                store((places(simd, at) | (y << ROW_SHIFTS[1] | z << ROW_SHIFTS[2])).compress(in_row), values, len);
                len += in_row.to_bitmask().count_ones() as usize;
            }
        }
        let misfits = !fits.to_bitmask() & first_lanes(boxes.end - at);
        if misfits != 0 {
            stage_again(stage, at, misfits);
        }
    }
    len - first
}

#[inline(never)]
fn stage_again<P: Point>(stage: &mut Stage<P>, at: usize, lanes: u64) {
    set_bits(lanes).for_each(|lane| stage.push(stage.get(at + lane)));
}

/// Some blocks of a level that is being built. The lists start at its first entry.
pub(crate) struct Part<'a> {
    pub entries: Range<usize>,
    /// The tags are the sorted entries.
    pub columns: BoxesMut<'a>,
    pub summaries: BoxesMut<'a>,
    pub lookaheads: &'a mut [u32],
}

impl Part<'_> {
    /// Takes off the first blocks.
    pub fn split_off(&mut self, blocks: usize) -> Self {
        let entries = self.entries.start..self.entries.end.min(self.entries.start + blocks * BLOCK);
        let vectors = entries.len().div_ceil(LANES);
        self.entries.start = entries.end;
        Self {
            columns: self.columns.split_off(vectors * LANES),
            summaries: self.summaries.split_off(entries.len().div_ceil(BLOCK)),
            lookaheads: self.lookaheads.split_off_mut(..vectors).unwrap_or_default(),
            entries,
        }
    }

    /// Returns the most cells that a box reaches beyond its first along x.
    #[inline(always)]
    pub fn fill<S: Simd, P: Point>(self, simd: S, stage: &Stage<P>, layout: &Layout<P>, starts: &[u32]) -> i32 {
        let Self { entries, columns: BoxesMut { min, max, tags }, summaries, lookaheads } = self;
        let (layout, ids, mut spans) = (*layout, stage.ids(), i32x8::splat(simd, 0));
        for block in (0..entries.len()).step_by(BLOCK) {
            let (mut lows, mut highs) = ([f32x8::splat(simd, f32::MAX); 3], [f32x8::splat(simd, f32::MIN); 3]);
            for at in (block..entries.len().min(block + BLOCK)).step_by(LANES) {
                if let Some(soon) = tags.get(at + 4 * LANES..at + 5 * LANES).filter(|_| is_large(ids)) {
                    soon.iter().for_each(|value| stage.prefetch((value & PLACE) as usize));
                }
                let (values, order) = (load(simd, tags, at), &tags[at..at + LANES]);
                let corners = stage.corners(simd, |lane| (order[lane] & PLACE) as usize);
                let mut tag = u32x8::from_fn(simd, |lane| ids[(order[lane] & PLACE) as usize]);
                let left = layout.cells_of(0, corners.min[0]);
                let (span, mut bucket) = (layout.cells_of(0, corners.max[0]) - left, left.bitcast::<u32x8<S>>());
                for k in 0..P::AXES {
                    store(corners.min[k].bitcast(), min[k], at);
                    store(corners.max[k].bitcast(), max[k], at);
                    (lows[k], highs[k]) = (lows[k].min(corners.min[k]), highs[k].max(corners.max[k]));
                    if k > 0 {
                        let row = (values >> ROW_SHIFTS[k]) & 3;
                        tag |= row.min(1) * CONTINUES[k];
                        bucket += (layout.cells_of(k, corners.min[k]).bitcast::<u32x8<S>>() + row) * layout.strides[k];
                    }
                }
                store(tag, tags, at);
                spans = spans.max(span);
                let beyond = ((bucket & layout.mask) + span.bitcast::<u32x8<S>>()).min(layout.mask) + 1;
                let ends = u32x8::from_fn(simd, |lane| starts[beyond[lane] as usize]);
                lookaheads[at / LANES] =
                    (ends - places(simd, entries.start + at) - 1).bitcast::<i32x8<S>>().reduce_max() as u32;
            }
            for k in 0..P::AXES {
                summaries.min[k][block / BLOCK] = lows[k].reduce_min().to_bits();
                summaries.max[k][block / BLOCK] = highs[k].reduce_max().to_bits();
            }
        }
        spans.reduce_max()
    }
}
