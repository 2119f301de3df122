//! A map's cells again as two bits each, from which any small square can be cut in a few steps.

use super::cells::{Cell, Cells, Chunk, SIDE, places};
use super::variant::Variant;
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::{IVec2, UVec2};

/// The side of a patch: a square of cells as the bits of a word, a byte to a row.
pub(crate) const PATCH: u32 = 8;
/// The patches on a side of a page, without those that repeat the next page's first.
const PAGE: u32 = 32;
pub(crate) const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

#[derive(Clone, PartialEq)]
pub(crate) struct Bits {
    /// Blocks that belong to no region.
    plain: Plane,
    /// All other tiles, if the palette has any.
    special: Option<Plane>,
}

impl Bits {
    pub fn new(cells: &Cells, variants: &[Variant]) -> Self {
        let has_special = (8..variants.len()).any(|cell| is_special(cell as Cell, variants));
        Self {
            plain: Plane::new(cells, |cell| is_plain(cell, variants)),
            special: has_special.then(|| Plane::new(cells, |cell| is_special(cell, variants))),
        }
    }

    /// The cell is inside the map.
    pub fn set(&mut self, at: UVec2, cell: Cell, variants: &[Variant]) {
        let bit = 1 << (at.y % PATCH * PATCH + at.x % PATCH);
        self.plain.write(at, bit, bit * u64::from(is_plain(cell, variants)));
        if let Some(special) = &mut self.special {
            special.write(at, bit, bit * u64::from(is_special(cell, variants)));
        }
    }

    /// The plain and the special tiles of the square from a cell, which is at most a patch before the map or one cell
    /// past it.
    #[inline(always)]
    pub fn square(&self, first: IVec2) -> [u64; 2] {
        [self.plain.square(first), self.special.as_ref().map_or(0, |special| special.square(first))]
    }
}

fn is_plain(cell: Cell, variants: &[Variant]) -> bool {
    let variant = &variants[usize::from(cell)];
    variant.is_block && variant.region.is_none()
}

fn is_special(cell: Cell, variants: &[Variant]) -> bool {
    cell != 0 && !is_plain(cell, variants)
}

/// Patches in pages, which clones share until one is edited. A border of empty patches goes round the map, and pages
/// overlap by a patch, so that the four patches under any square are in one page.
#[derive(Clone, PartialEq)]
struct Plane {
    pages_across: u32,
    /// The patches in a row of a page, which a small map has fewer of.
    stride: u32,
    pages: Vec<Arc<[u64]>>,
}

impl Plane {
    fn new(cells: &Cells, is_set: impl Fn(Cell) -> bool) -> Self {
        let starts = UVec2::from(cells.counts) / PATCH + 2;
        let (size, counts) = (starts.min(UVec2::splat(PAGE)) + 1, starts / PAGE + 1);
        let empty: Arc<[u64]> = alloc::vec![0; size.element_product() as usize].into();
        let pages = alloc::vec![empty; counts.element_product() as usize];
        let mut plane = Self { pages_across: counts.x, stride: size.x, pages };
        for corner in places(cells.counts, SIDE).map(UVec2::from) {
            let chunk = cells.chunk(corner.x, corner.y);
            if matches!(*chunk, Chunk::Uniform(cell) if !is_set(cell)) {
                continue;
            }
            let patches = places([SIDE; 2], PATCH).map(|at| corner + UVec2::from(at));
            for first in patches.filter(|at| cells.has(at.x, at.y)) {
                let bit = |k: u32| u64::from(is_set(chunk.get(first.x + k % PATCH, first.y + k / PATCH))) << k;
                let patch = if matches!(chunk, Chunk::Uniform(_)) { u64::MAX } else { (0..u64::BITS).map(bit).sum() };
                plane.write(first, u64::MAX, patch);
            }
        }
        plane
    }

    /// Replaces the bits of `mask` in the patch of a cell, in each page that holds it.
    fn write(&mut self, at: UVec2, mask: u64, bits: u64) {
        let patch = at / PATCH + 1;
        for y in (patch.y - 1) / PAGE..=patch.y / PAGE {
            for x in (patch.x - 1) / PAGE..=patch.x / PAGE {
                let page = &mut self.pages[(y * self.pages_across + x) as usize];
                let place = ((patch.y - y * PAGE) * self.stride + patch.x - x * PAGE) as usize;
                if page[place] & mask != bits {
                    Arc::make_mut(page)[place] = page[place] & !mask | bits;
                }
            }
        }
    }

    #[inline(always)]
    fn square(&self, first: IVec2) -> u64 {
        let UVec2 { x, y } = (first + PATCH as i32).as_uvec2();
        let page = &self.pages[(y / PATCH / PAGE * self.pages_across + x / PATCH / PAGE) as usize];
        let (place, stride) = ((y / PATCH % PAGE * self.stride + x / PATCH % PAGE) as usize, self.stride as usize);
        let (right, up) = (x % PATCH, y % PATCH * PATCH);
        let kept = (0xff >> right) * FIRST_COLUMN;
        let across = |at: usize| (page[at + 1] << (PATCH - right)) & !kept | (page[at] >> right) & kept;
        across(place + stride) << 1 << (63 - up) | across(place) >> up
    }
}

impl core::fmt::Debug for Bits {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Bits").finish_non_exhaustive()
    }
}
