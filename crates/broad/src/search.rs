//! Finds the runs of a level's boxes that may touch a region.

use crate::lanes::{LANES, set_bits};
use crate::point::{Point, greater, lesser};
use crate::tier::{Level, Tier};
use fearless_simd::Simd;

/// Takes runs of positions in a tier's arrays.
///
/// A trait, because a closure cannot be forced inline, and one that is not loses its vector instructions.
pub(crate) trait Runs {
    fn run(&mut self, start: usize, end: usize);
}

/// Gives the boxes in `count` buckets from `first`, which may wrap round the end of the table.
#[inline(always)]
fn buckets(starts: &[u32], first: usize, count: usize, runs: &mut impl Runs) {
    let last = starts.len() - 1;
    if first + count <= last {
        runs.run(starts[first] as usize, starts[first + count] as usize);
    } else {
        runs.run(starts[first] as usize, starts[last] as usize);
        runs.run(starts[0] as usize, starts[first + count - last] as usize);
    }
}

/// Gives runs that hold every box of the level that touches the region, some perhaps twice.
#[inline(always)]
pub(crate) fn near<P: Point>(level: &Level<P>, starts: &[u32], min: [f64; 3], max: [f64; 3], runs: &mut impl Runs) {
    let (mut first, mut counts) = ([0; 3], [1; 3]);
    for k in 0..P::AXES {
        let low = greater(min[k] - f64::from(level.spread.size[k]), f64::from(level.spread.low[k]));
        let high = lesser(max[k], f64::from(level.spread.high[k]));
        if low > high {
            return;
        }
        first[k] = level.layout.cell_of(low);
        counts[k] = (level.layout.cell_of(high) - first[k] + 1) as u64;
    }

    // Reading every box beats visiting many rows, and bounds the cost of a region of any size.
    let rows = counts[1].saturating_mul(counts[2]);
    if rows > (level.boxes.len() / LANES) as u64 || rows.saturating_mul(counts[0]) >= u64::from(level.layout.buckets) {
        return runs.run(level.boxes.start, level.boxes.end);
    }
    let mut slab = level.layout.bucket::<P>(|k| first[k]);
    for _ in 0..counts[2] {
        let mut row = slab;
        for _ in 0..counts[1] {
            buckets(starts, (row & level.layout.mask) as usize, counts[0] as usize, runs);
            row = row.wrapping_add(level.layout.strides[1]);
        }
        slab = slab.wrapping_add(level.layout.strides[2]);
    }
}

#[inline(always)]
pub(crate) fn widen<P: Point>(point: &P) -> [f64; 3] {
    [f64::from(point[0]), f64::from(point[1]), f64::from(point[P::AXES - 1])]
}

/// Gives the id of each box of the level that touches the region.
#[inline(always)]
pub(crate) fn touching<S: Simd, P: Point>(
    simd: S,
    tier: &Tier<P>,
    level: &Level<P>,
    region: (P, P),
    found: impl FnMut(u32),
) {
    struct Touching<'a, S, P, F> {
        simd: S,
        tier: &'a Tier<P>,
        region: (P, P),
        found: F,
    }
    impl<S: Simd, P: Point, F: FnMut(u32)> Runs for Touching<'_, S, P, F> {
        #[inline(always)]
        fn run(&mut self, start: usize, end: usize) {
            let boxes = self.tier.columns.boxes();
            for at in (start..end).step_by(LANES) {
                for lane in set_bits(boxes.touching(self.simd, at, end, &self.region.0, &self.region.1).into()) {
                    (self.found)(boxes.ids[at + lane]);
                }
            }
        }
    }
    near(level, tier.starts(level), widen(&region.0), widen(&region.1), &mut Touching { simd, tier, region, found });
}
