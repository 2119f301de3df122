//! What a cell holds.

use crate::d3::D3;
use crate::d3::frame::Frame;
use glam::DVec3;

/// What all tiles of one kind share. Its calls are on [the generic `TileKind`](crate::TileKind).
pub type TileKind = crate::TileKind<D3>;

/// 0 for empty space. Otherwise the kind plus 1, above the bits of the orientation.
pub type Cell = u32;

const ORIENTATION_BITS: u32 = 9;
const NEGATED: u16 = 4;

/// What one cell of a tile map holds: nothing, or a kind of tile in one of 48 orientations.
///
/// Each flip or turn acts on the result of those before it, about the middle of the cell. In a cell that is no cube, a
/// turned shape is stretched to fit as it did before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    kind: Option<u32>,
    /// Three bits for each axis `k`: its [`source`](Self::source) xor `k`, so that 0 is the tile as it was given.
    orientation: u16,
}

impl Tile {
    /// Empty space.
    pub const EMPTY: Self = Self { kind: None, orientation: 0 };

    /// A tile of the kind at this index.
    pub const fn new(kind: u32) -> Self {
        Self { kind: Some(kind), orientation: 0 }
    }

    /// The index of its kind; `None` if it is empty.
    pub const fn kind(self) -> Option<u32> {
        self.kind
    }

    /// With x negated.
    #[must_use]
    pub const fn flip_x(self) -> Self {
        self.then([NEGATED, 1, 2])
    }

    /// With y negated.
    #[must_use]
    pub const fn flip_y(self) -> Self {
        self.then([0, 1 | NEGATED, 2])
    }

    /// With z negated.
    #[must_use]
    pub const fn flip_z(self) -> Self {
        self.then([0, 1, 2 | NEGATED])
    }

    /// With x and y swapped.
    #[must_use]
    pub const fn transpose(self) -> Self {
        self.then([1, 0, 2])
    }

    /// After a quarter turn about x, which takes +y to +z.
    #[must_use]
    pub const fn turn_x(self) -> Self {
        self.then([0, 2 | NEGATED, 1])
    }

    /// After a quarter turn about y, which takes +z to +x.
    #[must_use]
    pub const fn turn_y(self) -> Self {
        self.then([2, 1, NEGATED])
    }

    /// After a quarter turn about z, which takes +x to +y.
    #[must_use]
    pub const fn turn_z(self) -> Self {
        self.then([1 | NEGATED, 0, 2])
    }

    /// The axis of the kind's shape that a coordinate comes from, and whether it is [`NEGATED`].
    const fn source(self, axis: u16) -> u16 {
        (self.orientation >> (3 * axis) & 7) ^ axis
    }

    const fn then(self, sources: [u16; 3]) -> Self {
        let (mut orientation, mut axis) = (0, 0);
        while axis < 3 && self.kind.is_some() {
            let source = sources[axis as usize];
            orientation |= (self.source(source & !NEGATED) ^ (source & NEGATED) ^ axis) << (3 * axis);
            axis += 1;
        }
        Self { orientation, ..self }
    }

    /// The kind is one of a map's.
    #[inline]
    pub(in crate::d3) fn packed(self) -> Cell {
        self.kind.map_or(0, |kind| (kind + 1) << ORIENTATION_BITS | Cell::from(self.orientation))
    }

    #[inline]
    pub(in crate::d3) fn unpacked(cell: Cell) -> Self {
        Self { kind: (cell >> ORIENTATION_BITS).checked_sub(1), orientation: (cell % (1 << ORIENTATION_BITS)) as u16 }
    }

    /// Whether a game could have made it.
    #[cfg(feature = "serde")]
    pub(super) fn is_valid(self) -> bool {
        let axes = (0..3).fold(0, |all, axis| all | 1 << (self.source(axis) & !NEGATED));
        self == Self::EMPTY || (self.kind.is_some() && axes == 0b111)
    }

    /// From the kind's frame to that of a cell of this size, and whether that keeps lengths.
    pub(in crate::d3) fn frame(self, size: DVec3) -> (Frame, bool) {
        let (mut axes, mut is_rigid) = ([DVec3::ZERO; 3], true);
        for axis in 0..3 {
            let source = self.source(axis as u16);
            let from = usize::from(source & !NEGATED);
            axes[from][axis] = size[axis] / size[from] * if source & NEGATED == 0 { 1.0 } else { -1.0 };
            is_rigid &= size[axis] == size[from];
        }
        (Frame { axes, origin: DVec3::ZERO }, is_rigid)
    }
}
