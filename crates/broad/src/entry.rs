use crate::lanes::{Boxes, LANES, load};
use crate::point::{Point, greater, lesser};
use core::ops::Range;
use fearless_simd::{f32x8, prelude::*};

/// One box of an id, which may have several. Coordinates are finite and within 1e12.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry<P> {
    pub min: P,
    pub max: P,
    pub id: u32,
}

impl<P: Point> Entry<P> {
    /// The longest side.
    #[inline(always)]
    pub(crate) fn size(&self) -> f32 {
        (1..P::AXES).fold(self.max[0] - self.min[0], |most, k| greater(self.max[k] - self.min[k], most))
    }

    #[inline]
    pub fn touches(&self, min: &P, max: &P) -> bool {
        (0..P::AXES).fold(true, |all, k| all & (self.min[k] <= max[k]) & (min[k] <= self.max[k]))
    }
}

/// Where a set of boxes lies and how large they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread<P> {
    /// The least and the greatest of the lower corners.
    pub low: P,
    pub high: P,
    /// The longest side along each axis.
    pub size: P,
}

impl<P: Point> Spread<P> {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, boxes: &Boxes<'_, P>, range: Range<usize>) -> Self {
        let mut spread = Self { low: P::default(), high: P::default(), size: P::default() };
        let whole_vectors = range.end - range.len() % LANES;
        for k in 0..P::AXES {
            let first = f32x8::splat(simd, boxes.min[k][range.start]);
            let (mut lows, mut highs, mut sizes) = (first, first, f32x8::splat(simd, 0.0));
            for at in (range.start..whole_vectors).step_by(LANES) {
                let min = load(simd, boxes.min[k], at);
                (lows, highs, sizes) = (lows.min(min), highs.max(min), sizes.max(load(simd, boxes.max[k], at) - min));
            }
            let lanes = (0..LANES).map(|lane| (lows[lane], highs[lane], sizes[lane]));
            let rest = (whole_vectors..range.end).map(|at| (boxes.min[k][at], boxes.max[k][at]));
            let (low, high, size) = lanes
                .chain(rest.map(|(min, max)| (min, min, max - min)))
                .fold((f32::INFINITY, f32::NEG_INFINITY, 0.0), |all, one| {
                    (lesser(all.0, one.0), greater(all.1, one.1), greater(all.2, one.2))
                });
            (spread.low[k], spread.high[k], spread.size[k]) = (low, high, rounded_up(size));
        }
        spread
    }

    /// Whether it would be no different with this box among the others.
    #[inline(always)]
    pub fn holds(&self, entry: &Entry<P>) -> bool {
        (0..P::AXES).fold(true, |all, k| {
            let size = rounded_up(entry.max[k] - entry.min[k]);
            all & (self.low[k] <= entry.min[k]) & (entry.min[k] <= self.high[k]) & (size <= self.size[k])
        })
    }

    pub fn largest(&self) -> f32 {
        (0..P::AXES).fold(0.0, |most, k| greater(most, self.size[k]))
    }
}

/// The subtraction that gave a size may have rounded down.
#[inline(always)]
fn rounded_up(size: f32) -> f32 {
    size * (1.0 + 4.0 * f32::EPSILON)
}
