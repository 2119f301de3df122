//! The cells of a map, in chunks that clones share until one is edited.

use crate::digest::Digest;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;

/// 0 for empty space. Otherwise the kind plus 1, above three bits of flips.
pub(crate) type Cell = u16;

pub(crate) const SIDE: u32 = 32;
pub(crate) const AREA: usize = (SIDE * SIDE) as usize;
const PAGE: usize = 64;

/// A square of cells, row by row. Those past the edge of the map are empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Chunk {
    Uniform(Cell),
    /// Never all alike.
    Mixed(Arc<[Cell; AREA]>),
}

impl Chunk {
    pub fn new(cells: &[Cell; AREA]) -> Self {
        if is_uniform(cells) { Self::Uniform(cells[0]) } else { Self::Mixed(Arc::new(*cells)) }
    }

    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Cell {
        match self {
            Self::Uniform(cell) => *cell,
            Self::Mixed(cells) => cells[place(x, y)],
        }
    }

    fn set(&mut self, x: u32, y: u32, cell: Cell) {
        if let Self::Uniform(all) = *self {
            *self = Self::Mixed(Arc::new([all; AREA]));
        }
        if let Self::Mixed(cells) = self {
            Arc::make_mut(cells)[place(x, y)] = cell;
            if is_uniform(cells) {
                *self = Self::Uniform(cell);
            }
        }
    }

    /// The sum of [`weight`] over the chunk whose first cell is at `x` and `y`.
    fn weight(&self, x: u32, y: u32) -> u64 {
        let sum = |term: &dyn Fn(u32) -> u64| (0..SIDE).map(term).fold(0, u64::wrapping_add);
        match self {
            Self::Uniform(0) => 0,
            Self::Uniform(cell) => {
                content(*cell).wrapping_mul(sum(&|k| factor(1, x + k))).wrapping_mul(sum(&|k| factor(2, y + k)))
            }
            Self::Mixed(_) => sum(&|row| sum(&|column| weight(x + column, y + row, self.get(column, row)))),
        }
    }
}

/// Every `step`th place of a rectangle, row by row.
pub(crate) fn places([columns, rows]: [u32; 2], step: u32) -> impl Iterator<Item = [u32; 2]> {
    (0..rows).step_by(step as usize).flat_map(move |y| (0..columns).step_by(step as usize).map(move |x| [x, y]))
}

#[inline]
fn place(x: u32, y: u32) -> usize {
    (y % SIDE * SIDE + x % SIDE) as usize
}

fn is_uniform(cells: &[Cell; AREA]) -> bool {
    cells[1..] == cells[..AREA - 1]
}

fn factor(tag: u64, value: u32) -> u64 {
    Digest::new(tag).word(value.into()).0 | 1
}

fn content(cell: Cell) -> u64 {
    if cell == 0 { 0 } else { factor(0, cell.into()) }
}

/// A cell's term in the hash. A sum follows an edit in constant time, and a product sums quickly over a uniform chunk.
fn weight(x: u32, y: u32, cell: Cell) -> u64 {
    content(cell).wrapping_mul(factor(1, x)).wrapping_mul(factor(2, y))
}

/// Chunks row by row, in pages, so that an edit after a clone copies one chunk, one page and the list of pages.
#[derive(Clone, PartialEq)]
pub(crate) struct Cells {
    pub counts: [u32; 2],
    pub hash: u64,
    across: u32,
    pages: Vec<Arc<[Chunk; PAGE]>>,
}

impl Cells {
    /// `chunk` is given the first cell of each chunk, row by row.
    pub fn new(counts: [u32; 2], mut chunk: impl FnMut(u32, u32) -> Chunk) -> Self {
        let ([across, down], mut hash) = (counts.map(|count| count.div_ceil(SIDE)), 0u64);
        let mut chunks = (0..down).flat_map(|y| (0..across).map(move |x| (x * SIDE, y * SIDE))).map(|(x, y)| {
            let chunk = chunk(x, y);
            hash = hash.wrapping_add(chunk.weight(x, y));
            chunk
        });
        let page = |_| Arc::new(from_fn(|_| chunks.next().unwrap_or(Chunk::Uniform(0))));
        let pages = (0..(across * down).div_ceil(PAGE as u32)).map(page).collect();
        Self { counts, hash, across, pages }
    }

    pub fn from_fn(counts: [u32; 2], cell: impl Fn(u32, u32) -> Cell) -> Self {
        let or_empty = |x, y| if x < counts[0] && y < counts[1] { cell(x, y) } else { 0 };
        Self::new(counts, |x, y| Chunk::new(&from_fn(|k| or_empty(x + k as u32 % SIDE, y + k as u32 / SIDE))))
    }

    #[inline]
    pub fn has(&self, x: u32, y: u32) -> bool {
        (x < self.counts[0]) & (y < self.counts[1])
    }

    #[inline]
    fn index(&self, x: u32, y: u32) -> usize {
        (y / SIDE * self.across + x / SIDE) as usize
    }

    /// The chunk of a cell, which is empty outside the map.
    #[inline]
    pub fn chunk(&self, x: u32, y: u32) -> &Chunk {
        if self.has(x, y) { &self.pages[self.index(x, y) / PAGE][self.index(x, y) % PAGE] } else { &Chunk::Uniform(0) }
    }

    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Cell {
        self.chunk(x, y).get(x, y)
    }

    /// The cell is inside the map.
    pub fn set(&mut self, x: u32, y: u32, cell: Cell) {
        self.hash = self.hash.wrapping_sub(weight(x, y, self.get(x, y))).wrapping_add(weight(x, y, cell));
        let index = self.index(x, y);
        Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE].set(x, y, cell);
    }
}

impl core::fmt::Debug for Cells {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Cells").field("counts", &self.counts).field("hash", &self.hash).finish_non_exhaustive()
    }
}
