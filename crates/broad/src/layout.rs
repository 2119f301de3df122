//! How one grid maps a corner to a bucket: `(x + y * stride_y + z * stride_z + offset) & mask`.
//!
//! Cells along x are consecutive buckets, so a row of cells is one run of boxes. A compact scene gets a bucket for each
//! cell. A scattered one wraps round a table of about two buckets a box, in which far cells share buckets.

use crate::entry::Spread;
use crate::point::{Point, greater, point};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// No less than the longest side of any box, so overlapping boxes have their lower corners in neighbouring cells.
    pub cell: f64,
    per_cell: f64,
    pub strides: [u32; 3],
    offset: u32,
    pub mask: u32,
    pub buckets: u32,
}

/// The smallest cell for these boxes. Its slack, and the bound on cell numbers, absorb the rounding in `cell_of`.
pub(crate) fn least_cell<P: Point>(spread: &Spread<P>) -> f64 {
    let furthest = (0..P::AXES).fold(0.0, |most, k| greater(most, greater(-spread.low[k], spread.high[k])));
    greater(f64::from(spread.largest()) * (1.0 + 1.0 / 64.0), f64::from(furthest) / (1u64 << 44) as f64) + 1e-30
}

/// No layout of `count` boxes has more buckets.
pub(crate) fn most_buckets(count: usize) -> usize {
    3 * count + 128
}

impl Layout {
    /// A bucket for each cell of the boxes' range, with cells as small as the table allows, down to `least`.
    pub fn compact<P: Point>(spread: &Spread<P>, count: usize, least: f64) -> Self {
        let extent = |k: usize| f64::from(spread.high[k]) - f64::from(spread.low[k]);
        let fits = |cell: f64| (0..P::AXES).map(|k| extent(k) / cell + 4.0).product::<f64>() <= (count + 128) as f64;
        let mut cell = least;
        if !fits(cell) {
            let (mut small, mut large) = (least, (0..P::AXES).map(extent).fold(least, greater));
            while large > 1.05 * small {
                // Halfway in the bits is halfway in the logarithm.
                let middle = f64::from_bits(small.to_bits().midpoint(large.to_bits()));
                *(if fits(middle) { &mut large } else { &mut small }) = middle;
            }
            cell = large;
        }

        // An empty cell on every side lets neighbours be read without a check.
        let mut layout = Self { cell, per_cell: 1.0 / cell, strides: [0; 3], offset: 0, mask: u32::MAX, buckets: 1 };
        for k in 0..P::AXES {
            let [first, last] = [spread.low[k], spread.high[k]].map(|x| layout.cell_of(f64::from(x)));
            layout.strides[k] = layout.buckets;
            layout.offset = layout.offset.wrapping_sub(((first - 1) as u32).wrapping_mul(layout.buckets));
            layout.buckets *= (last - first + 3) as u32;
        }
        layout
    }

    /// A table that space wraps round. `variant` picks among unrelated wrappings.
    pub fn wrapped(count: usize, cell: f64, variant: usize) -> Self {
        // Fractions that no small ratio comes near, which spreads a block of rows evenly over the table.
        const FRACTIONS: [[f64; 2]; 2] = [[0.618_033_988_7, 0.414_213_562_4], [0.302_775_637_7, 0.732_050_807_6]];
        let buckets = (count + count / 2).next_power_of_two().max(64) as u32;
        let [y, z] = FRACTIONS[variant % 2].map(|fraction| (fraction * f64::from(buckets)) as u32 | 1);
        Self { cell, per_cell: 1.0 / cell, strides: [1, y, z], offset: 0, mask: buckets - 1, buckets }
    }

    /// The cell's number along one axis, plus a constant.
    #[inline(always)]
    pub fn cell_of(&self, x: f64) -> i64 {
        // Adding 1.5 * 2^52 leaves the nearest integer in the low bits, on every instruction set and in vectors.
        const SHIFT: f64 = (3u64 << 51) as f64;
        (x * self.per_cell + SHIFT).to_bits() as i64
    }

    /// The corners of the cell that holds a point.
    pub fn cell_around<P: Point>(&self, inside: &P) -> (P, P) {
        let number = |k: usize| (self.cell_of(f64::from(inside[k])) - self.cell_of(0.0)) as f64;
        (point(|k| ((number(k) - 0.5) * self.cell) as f32), point(|k| ((number(k) + 0.5) * self.cell) as f32))
    }

    #[inline(always)]
    pub fn bucket<P: Point>(&self, cell: impl Fn(usize) -> i64) -> u32 {
        let row =
            (1..P::AXES).fold(self.offset, |sum, k| sum.wrapping_add((cell(k) as u32).wrapping_mul(self.strides[k])));
        row.wrapping_add(cell(0) as u32) & self.mask
    }

    #[inline(always)]
    pub fn bucket_of<P: Point>(&self, corner: impl Fn(usize) -> f32) -> u32 {
        self.bucket::<P>(|k| self.cell_of(f64::from(corner(k))))
    }
}
