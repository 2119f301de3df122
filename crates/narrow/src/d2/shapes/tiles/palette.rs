//! The kinds of a map, each prepared in all eight orientations.

use super::cells::Cell;
use super::tile::{Tile, TileKind};
use super::variant::Variant;
use crate::Error;
use crate::geometry::Region;
use crate::tile_kind::check_kind;
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

pub(crate) struct Palette {
    pub kinds: Vec<TileKind>,
    /// Of a cell.
    pub size: Vec2,
    pub regions: Vec<Region>,
    /// How far any tile sticks out of its cell.
    pub overhang: DVec2,
    pub fingerprint: u64,
    pub is_thin: bool,
    /// Whether any kind holds a one-sided chain.
    pub has_fronts: bool,
    pub has_one_way: bool,
    /// By cell.
    pub variants: Vec<Variant>,
}

impl Palette {
    pub fn pack(&self, tile: Tile) -> Result<Cell, Error> {
        check_kind(tile.kind, self.kinds.len()).map(|()| tile.packed())
    }
}

impl Tile {
    /// The kind is one of a map's.
    pub(crate) fn packed(self) -> Cell {
        self.kind.map_or(0, |kind| (kind as Cell + 1) << 3 | Cell::from(self.flips))
    }

    pub(crate) fn unpacked(cell: Cell) -> Self {
        u32::from(cell >> 3).checked_sub(1).map_or(Self::EMPTY, |kind| Self { kind: Some(kind), flips: cell as u8 & 7 })
    }
}

impl PartialEq for Palette {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.kinds == other.kinds
    }
}

impl core::fmt::Debug for Palette {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Palette").field("size", &self.size).field("kinds", &self.kinds).finish_non_exhaustive()
    }
}
