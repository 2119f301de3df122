//! How a grid maps a place to a bucket: `(x + y * stride_y + z * stride_z) & mask`.
//!
//! Cells are narrow along x and tall across it, so a row of them is a strip, and one run of buckets. Space wraps round
//! the table, so the grid is unbounded; the strides keep a compact scene from wrapping onto itself.

use crate::point::{Point, greater, lesser, point};
use crate::stage::{Proxy, Stage};
use core::ops::Range;
use fearless_simd::{f32x8, i32x8, prelude::*};

/// A box fits a grid if it reaches no more than this many cells further along x, and rows further across it.
pub(crate) const MAX_SPAN: [i32; 3] = [7, 2, 2];
/// Cells are numbered up to this either way.
pub(crate) const MAX_CELL: i32 = 1 << 29;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout<P> {
    origin: P,
    /// Along x.
    pub cell: f32,
    per_cell: P,
    pub strides: [u32; 3],
    pub mask: u32,
}

/// How many times taller than wide a cell is. Taller cells enter fewer boxes twice, and compare more.
pub(crate) fn aspect<P: Point>(axis: usize) -> f32 {
    match (axis, P::AXES) {
        (0, _) => 1.0,
        (_, 2) => 5.0,
        _ => 2.5,
    }
}

impl<P: Point> Layout<P> {
    /// For `count` boxes within the survey's region.
    fn new(survey: &Survey<P>, count: usize, cell: f32) -> Self {
        let per_cell = point::<P>(|k| 1.0 / (cell * aspect::<P>(k)));
        let (origin, cells) = (survey.low, survey.cells(cell));
        let total = cells[0] * cells[1] * cells[2];
        if total <= 2.0 * count as f32 + 64.0 {
            let [x, y, z] = cells.map(|count| count as u32);
            return Self { origin, cell, per_cell, strides: [1, x, x * y], mask: (x * y * z).next_power_of_two() - 1 };
        }
        // Fractions that no small ratio comes near, which spreads a block of rows evenly over the table.
        let buckets = count.next_power_of_two().max(64) as u32;
        let [y, z] = [0.618_033_988_7, 0.414_213_562_4].map(|fraction| (fraction * f64::from(buckets)) as u32 | 1);
        Self { origin, cell, per_cell, strides: [1, y, z], mask: buckets - 1 }
    }

    pub fn buckets(&self) -> usize {
        self.mask as usize + 1
    }

    /// Never falls as `x` rises, which is all that finding every pair rests on. For a place within the grid's boxes.
    #[inline(always)]
    pub fn cell_of(&self, axis: usize, x: f32) -> i32 {
        ((x - self.origin[axis]) * self.per_cell[axis]) as i32
    }

    #[inline(always)]
    pub fn cells_of<S: Simd>(&self, axis: usize, x: f32x8<S>) -> i32x8<S> {
        ((x - self.origin[axis]) * self.per_cell[axis]).max(-MAX_CELL as f32).min(MAX_CELL as f32).to_int()
    }

    /// Before the mask.
    #[inline(always)]
    pub fn bucket(&self, cell: [i32; 3]) -> u32 {
        (1..P::AXES).fold(cell[0] as u32, |sum, k| sum.wrapping_add((cell[k] as u32).wrapping_mul(self.strides[k])))
    }

    /// The corners of the cell that holds a point.
    pub fn cell_around(&self, inside: &P) -> [P; 2] {
        // Numbers are rounded towards zero, so cell 0 is twice as large.
        let sides = |k: usize| {
            let cell = self.cell_of(k, inside[k]);
            [cell - i32::from(cell <= 0), cell + i32::from(cell >= 0)].map(|side| side as f32 / self.per_cell[k])
        };
        [0, 1].map(|side| point(|k| self.origin[k] + sides(k)[side]))
    }
}

const SAMPLES: usize = 32;

/// Where some boxes lie and how large they are, by a sample. It only guides the choice of a layout.
#[derive(Clone, Copy)]
struct Survey<P> {
    low: P,
    extent: P,
    /// The mean size of the boxes that are about as large as the middle one, and of those about as small as the least.
    typical: f32,
    small: f32,
}

impl<P: Point> Survey<P> {
    fn of(boxes: impl Iterator<Item = Proxy<P>>, is_sample: bool) -> Self {
        let (mut lows, mut highs) = ([point::<P>(|_| f32::MAX); 2], [point::<P>(|_| f32::MIN); 2]);
        let (mut sizes, mut count, mut largest) = ([0.0; SAMPLES], 0, 0.0);
        for proxy @ Proxy { min, .. } in boxes {
            lows = [point(|k| lesser(lows[0][k], min[k])), point(|k| lesser(lows[1][k], greater(lows[0][k], min[k])))];
            highs =
                [point(|k| greater(highs[0][k], min[k])), point(|k| greater(highs[1][k], lesser(highs[0][k], min[k])))];
            (sizes[count % SAMPLES], largest, count) = (proxy.size(), greater(largest, proxy.size()), count + 1);
        }
        // A sample seldom has the outermost, but may have a stray, which the second from each end is not.
        let rank = usize::from(is_sample && count >= SAMPLES / 2);
        let (low, high) = (lows[rank], highs[rank]);
        let spare = |k: usize| if is_sample { (high[k] - low[k]) * (1 + rank) as f32 / 20.0 } else { 0.0 };
        let (low, extent) = (point(|k| low[k] - spare(k)), point(|k| high[k] - low[k] + 2.0 * spare(k)));
        if !is_sample {
            return Self { low, extent, typical: largest, small: largest };
        }
        let sizes = &sizes[..count];
        let mean_up_to = |limit: f32| {
            let within = sizes.iter().map(|&size| if size <= limit { (size, 1.0) } else { (0.0, 0.0) });
            let (sum, count) = within.fold((0.0, 0.0), |all, one| (all.0 + one.0, all.1 + one.1));
            sum / count
        };
        // A float's bits are its logarithm, near enough, so this is the geometric mean of all but points.
        let solid = sizes.iter().filter(|&&size| size > 0.0).map(|size| u64::from(size.to_bits()));
        let (bits, solid) = solid.fold((0, 0), |all, bits| (all.0 + bits, all.1 + 1));
        let (middle, min) =
            (f32::from_bits((bits / solid.max(1)) as u32), sizes.iter().fold(largest, |a, &b| lesser(a, b)));
        Self { low, extent, typical: mean_up_to(4.0 * middle), small: mean_up_to(4.0 * min) }
    }

    /// How many cells cover the region along each axis, with the rows that its last boxes reach into.
    fn cells(&self, cell: f32) -> [f32; 3] {
        core::array::from_fn(|k| if k < P::AXES { self.extent[k] / (cell * aspect::<P>(k)) + 2.0 } else { 1.0 })
    }

    /// Cells that are any smaller would run out of numbers, or be lost in the rounding of the places.
    fn finest(&self) -> f32 {
        (0..P::AXES).fold(1e-30, |finest, k| greater(finest, self.extent[k] / (MAX_CELL / 64) as f32))
    }
}

/// Starts with cells that suit evenly spread boxes, and shrinks them while the boxes turn out to huddle.
pub(crate) struct LayoutSearch<P> {
    pub layout: Layout<P>,
    survey: Survey<P>,
    count: usize,
    min_cell: f32,
    tries: u32,
}

impl<P: Point> LayoutSearch<P> {
    /// With `must_fit`, every box fits the layout.
    pub fn new(stage: &Stage<P>, boxes: Range<usize>, cell_size: Option<f32>, must_fit: bool) -> Self {
        // Spaced by the golden ratio, so that no period in the order of the boxes can bias the sample.
        let scattered = |k: usize| (u64::from((k as u32).wrapping_mul(0x9E37_79B9)) * boxes.len() as u64) >> 32;
        let samples = (0..SAMPLES.min(boxes.len() / 4).max(1)).map(|k| stage.get(boxes.start + scattered(k) as usize));
        let survey = match must_fit {
            true => Survey::of(boxes.clone().map(|at| stage.get(at)), false),
            false => Survey::of(samples, true),
        };
        let (count, finest) = (boxes.len(), survey.finest() * if must_fit { 256.0 } else { 1.0 });
        let (mut cell, mut min_cell) = (greater(survey.typical, finest), greater(survey.small, finest));
        if let Some(size) = cell_size {
            cell = if cell > 4.0 * size || must_fit { greater(cell, size) } else { greater(size, finest) };
            min_cell = cell;
        } else if survey.cells(cell).iter().product::<f32>() > (count + 32) as f32 {
            let (mut small, mut large) = (cell, (0..P::AXES).fold(cell, |large, k| greater(large, survey.extent[k])));
            while large > 1.2 * small {
                // Halfway in the bits is halfway in the logarithm.
                let middle = f32::from_bits(small.to_bits().midpoint(large.to_bits()));
                let fits = survey.cells(middle).iter().product::<f32>() <= (count + 32) as f32;
                *(if fits { &mut large } else { &mut small }) = middle;
            }
            cell = large;
        }
        Self { layout: Layout::new(&survey, count, cell), survey, count, min_cell, tries: 0 }
    }

    /// Whether the layout will do, given how many others share the average box's bucket. If not, moves on to the next.
    pub fn accept(&mut self, crowding: f32) -> bool {
        let (cell, roomy) = (self.layout.cell, 3.0 * (0..P::AXES).map(aspect::<P>).product::<f32>());
        if crowding <= roomy || cell <= 2.0 * self.min_cell || self.tries == 3 {
            return true;
        }
        self.tries += 1;
        // Smaller boxes than the typical one may be what huddles, but that is known only once its size has been tried.
        let is_sized = cell <= 2.0 * self.survey.typical || self.tries == 3;
        let floor = if is_sized { self.min_cell } else { greater(self.survey.typical, self.min_cell) };
        self.layout = Layout::new(&self.survey, self.count, greater(floor, cell / (crowding * crowding)));
        false
    }
}
