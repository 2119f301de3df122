//! The cells around a small shape as the bits of a word, a byte to a row, and the rectangles that its blocks form.

use crate::d2::shapes::search::Search;
use crate::d2::shapes::tiles::bits::{FIRST_COLUMN, PATCH};
use crate::d2::shapes::tiles::view::TileView;
use crate::geometry::Select;
use glam::{DVec2, IVec2};

pub(crate) const BOARD: i32 = PATCH as i32;

/// The columns before each, and the rows. The tables are long enough for any index of four bits.
const BEFORE: [[u64; 16]; 2] = {
    let (mut tables, mut k) = ([[u64::MAX; 16]; 2], 0);
    while k < PATCH as usize {
        (tables[0][k], tables[1][k]) = (((1 << k) - 1) * FIRST_COLUMN, (1 << (k * PATCH as usize)) - 1);
        k += 1;
    }
    tables
};

/// The columns from `start` up to `end`, which are both from 0 to [`BOARD`].
#[inline(always)]
pub(crate) fn columns(start: i32, end: i32) -> u64 {
    BEFORE[0][end as usize % 16] & !BEFORE[0][start as usize % 16]
}

/// As [`columns`].
#[inline(always)]
pub(crate) fn rows(start: i32, end: i32) -> u64 {
    BEFORE[1][end as usize % 16] & !BEFORE[1][start as usize % 16]
}

/// The cell of a bit.
#[inline(always)]
pub(crate) fn cell_of_bit(bit: u32) -> IVec2 {
    IVec2::new((bit % PATCH) as i32, (bit / PATCH) as i32)
}

/// Each set bit on its own.
#[inline]
fn each_bit(bits: u64) -> impl Iterator<Item = u64> {
    let any = |bits: u64| (bits != 0).then_some(bits);
    core::iter::successors(any(bits), move |bits| any(bits & (bits - 1))).map(|bits| bits & bits.wrapping_neg())
}

/// A cell that is neither a block nor open holds another tile, or was not looked at.
#[derive(Clone, Copy, Default)]
pub(crate) struct Board {
    /// The cell of the map that the lowest bit stands for.
    pub first: IVec2,
    pub open: u64,
    pub blocks: u64,
    /// The blocks that the shape may touch. None is on the board's rim.
    near: u64,
}

/// A rectangle of blocks, in a board's cells.
#[derive(Clone, Copy)]
pub(crate) struct Slab {
    pub start: IVec2,
    pub end: IVec2,
    pub cells: u64,
}

impl TileView<'_> {
    /// `None` if the box is too large for a board, or could meet a tile that is not a block.
    #[inline(always)]
    pub(crate) fn board(&self, around: &Search) -> Option<Board> {
        let [low, high] = self.range(around);
        let span = high - low + 1;
        if span.max_element() > BOARD - 2 || (self.tiles.overhang != DVec2::ZERO && self.has_overhang(around)) {
            return None;
        }
        let start = (BOARD - span) >> 1i32;
        let (first, end) = (low - start, start + span);
        let ([plain, special], window) =
            (self.tiles.grid.bits.square(first), columns(start.x, end.x) & rows(start.y, end.y));
        let has_plain =
            matches!(self.select, Select::All | Select::Plain | Select::Sided { region: None, is_one_way: false });
        let plain = if has_plain { plain } else { 0 };
        let (mut blocks, mut open) = (plain, !(plain | special));
        if special != 0 {
            let beside = columns(start.x - 1, end.x + 1) & rows(start.y - 1, end.y + 1);
            for bit in each_bit(special & beside) {
                match self.get(first + cell_of_bit(bit.trailing_zeros())) {
                    None => open |= bit,
                    Some(variant) if variant.is_block => blocks |= bit,
                    Some(_) => (bit & window == 0).then_some(())?,
                }
            }
        }
        Some(Board { first, open, blocks, near: blocks & window })
    }

    #[inline(never)]
    fn has_overhang(&self, around: &Search) -> bool {
        let mut found = false;
        self.visit(&Search { half: around.half + self.step().abs(), ..*around }, false, &mut |_, variant| {
            found |= variant.sticks_out;
            around.limit
        });
        found
    }
}

impl Board {
    #[inline(always)]
    pub fn is_clear(&self) -> bool {
        self.near == 0
    }

    /// Rectangles, which may overlap, such that each row of near blocks lies in one.
    #[inline(always)]
    pub fn slabs(&self) -> Slabs {
        Slabs { gaps: !self.blocks, left: self.near }
    }
}

pub(crate) struct Slabs {
    gaps: u64,
    /// The near blocks of the rows that no slab holds yet.
    left: u64,
}

impl Iterator for Slabs {
    type Item = Slab;

    /// Grows the first row that is left along y, then along x.
    #[inline(always)]
    fn next(&mut self) -> Option<Slab> {
        if self.left == 0 {
            return None;
        }
        let (seed, at) = (self.left & self.left.wrapping_neg(), cell_of_bit(self.left.trailing_zeros()));
        // A carry runs along the row to its end.
        let run = self.left & !(self.left + seed);
        let gaps = self.gaps & ((run >> (BOARD * at.y)) * FIRST_COLUMN);
        let bottom = ((71 - (gaps & (seed - 1)).leading_zeros()) / PATCH) as i32;
        let top = ((gaps & !(seed - 1)).trailing_zeros() / PATCH) as i32;
        let gaps = [32, 16, 8].iter().fold(self.gaps & rows(bottom, top), |gaps, by| gaps | gaps >> by) as u32 & 0xff;
        let before = (1 << at.x) - 1;
        let (left, right) =
            (((gaps & before) << 1 | 1).ilog2() as i32, (gaps & !before | 0x100).trailing_zeros() as i32);
        let cells = columns(left, right) & rows(bottom, top);
        // A row that goes on past the slab is kept whole. The sum carries into the top bit of each such row.
        let (outside, inside) = (self.left & !cells, self.left & cells);
        let sides = (outside << 1 | outside >> 1) & inside;
        let longer = ((sides + columns(0, BOARD - 1)) >> (BOARD - 1) & FIRST_COLUMN) * 0xff;
        self.left = outside | inside & longer;
        Some(Slab { start: IVec2::new(left, bottom), end: IVec2::new(right, top), cells })
    }
}
