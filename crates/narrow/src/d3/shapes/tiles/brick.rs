//! A small cube of cells that are not all alike.

use super::tile::Cell;
use crate::digest::Digest;
use alloc::vec::Vec;
use core::array::from_fn;
use glam::UVec3;
use smallvec::SmallVec;

pub const SIDE: u32 = 8;

/// A bit for each cell: a word to a layer of equal y, and in it a byte to a row along x.
type Bits = [u64; SIDE as usize];

/// Each filled cell has an index into a short list, so a brick of one kind takes a bit a cell, and one of four kinds
/// three. Its calls take cells of the map, and look only at their place in the brick.
#[derive(Clone, Default)]
pub struct Brick {
    pub filled: Bits,
    /// The sum of a term for each cell, so that it follows an edit.
    pub hash: u64,
    /// It may hold some that are no longer used.
    contents: SmallVec<[Cell; 4]>,
    /// Each has one bit of every index.
    planes: Vec<Bits>,
}

#[inline(always)]
fn place(at: UVec3) -> (usize, u32) {
    ((at.y % SIDE) as usize, at.z % SIDE * SIDE + at.x % SIDE)
}

/// The bits of a layer from one cell to another.
#[inline(always)]
pub fn window([low, high]: [UVec3; 2]) -> u64 {
    let (low, high) = (low % SIDE, high % SIDE);
    let row = (0xff << low.x) & (0xff >> (SIDE - 1 - high.x));
    (row * 0x0101_0101_0101_0101) & (u64::MAX << (SIDE * low.z)) & (u64::MAX >> (SIDE * (SIDE - 1 - high.z)))
}

impl Brick {
    #[inline(always)]
    pub fn get(&self, at: UVec3) -> Cell {
        let (layer, bit) = place(at);
        if self.filled[layer] >> bit & 1 == 0 {
            return 0;
        }
        let mut index = 0;
        for (k, plane) in self.planes.iter().enumerate() {
            index |= (plane[layer] >> bit & 1) << k;
        }
        self.contents.as_slice()[index as usize]
    }

    pub fn set(&mut self, at: UVec3, cell: Cell) {
        let (layer, bit) = place(at);
        let term = |cell: Cell| Digest(u64::from(cell) << 32).word(layer as u64 * 64 + u64::from(bit)).0;
        self.hash = self.hash.wrapping_sub(term(self.get(at))).wrapping_add(term(cell));
        self.filled[layer] &= !(1 << bit);
        if cell != 0 {
            let index = self.contents.iter().position(|&known| known == cell).unwrap_or_else(|| self.add(cell)) as u64;
            self.filled[layer] |= 1 << bit;
            for (k, plane) in self.planes.iter_mut().enumerate() {
                plane[layer] = plane[layer] & !(1 << bit) | (index >> k & 1) << bit;
            }
        }
    }

    /// Takes a further plane only if all indices are in use, so memory does not grow with the number of edits.
    fn add(&mut self, cell: Cell) -> usize {
        if self.contents.len() == 1 << self.planes.len() {
            if let Some(unused) = (0..self.contents.len()).find(|&index| self.holders(index) == Bits::default()) {
                self.contents[unused] = cell;
                return unused;
            }
            self.planes.reserve_exact(1);
            self.planes.push(Bits::default());
        }
        self.contents.push(cell);
        self.contents.len() - 1
    }

    /// The cells that have an index.
    fn holders(&self, index: usize) -> Bits {
        self.planes.iter().enumerate().fold(self.filled, |all, (k, plane)| {
            from_fn(|layer| all[layer] & if index >> k & 1 == 1 { plane[layer] } else { !plane[layer] })
        })
    }

    /// What all cells up to `last` hold, if they are alike. Those past it are empty.
    pub fn uniform(&self, last: UVec3) -> Option<Cell> {
        let (first, layer) = (self.get(UVec3::ZERO), window([UVec3::ZERO, last]));
        let is_uniform = match self.contents.iter().position(|&known| known == first) {
            Some(index) => self.holders(index) == from_fn(|y| if y as u32 <= last.y % SIDE { layer } else { 0 }),
            None => self.filled == Bits::default(),
        };
        is_uniform.then_some(first)
    }

    /// An empty box around a cell, as the bits in which its cells differ. `None` if the cell is filled.
    #[inline(always)]
    pub fn void_around(&self, at: UVec3) -> Option<UVec3> {
        let (layer, bit) = place(at);
        let word = self.filled[layer];
        // The squares of 8, 4 and 2 cells in the layer. Each that is empty adds a bit.
        let squares = [word, word >> (bit & 0o44) & 0x0f0f_0f0f, word >> (bit & 0o66) & 0x0303];
        let across = (1 << (u32::from(squares[0] == 0) + u32::from(squares[1] == 0) + u32::from(squares[2] == 0))) - 1;
        let pair = word | self.filled[layer ^ 1];
        let up = u32::from(pair == 0) + 2 * u32::from(pair | self.filled[layer ^ 2] | self.filled[layer ^ 3] == 0);
        (word >> bit & 1 == 0).then_some(UVec3::new(across, up, across))
    }

    /// Whether any cell from one to another is filled.
    #[inline]
    pub fn has_any(&self, range @ [low, high]: [UVec3; 2]) -> bool {
        self.filled[place(low).0..=place(high).0].iter().fold(0, |all, layer| all | layer) & window(range) != 0
    }
}

impl PartialEq for Brick {
    fn eq(&self, other: &Self) -> bool {
        let mut cells = super::cells::places([UVec3::ZERO, UVec3::splat(SIDE - 1)]);
        core::ptr::eq(self, other) || (self.hash == other.hash && cells.all(|at| self.get(at) == other.get(at)))
    }
}

impl Eq for Brick {}
