use crate::d2::D2;

pub(crate) const FLIP_X: u8 = 1;
pub(crate) const FLIP_Y: u8 = 2;
/// Applied before the other two.
pub(crate) const TRANSPOSE: u8 = 4;

/// What one cell of a tile map holds: nothing, or a kind of tile in one of eight orientations.
///
/// Each flip acts on the result of those before it, about the middle of the cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    pub(crate) kind: Option<u32>,
    pub(crate) flips: u8,
}

impl Tile {
    /// Empty space.
    pub const EMPTY: Self = Self { kind: None, flips: 0 };

    /// A tile of the kind at this index. A mask has the one kind 0.
    pub const fn new(kind: u32) -> Self {
        Self { kind: Some(kind), flips: 0 }
    }

    /// The index of its kind; `None` if it is empty.
    pub const fn kind(self) -> Option<u32> {
        self.kind
    }

    /// With x negated.
    #[must_use]
    pub const fn flip_x(self) -> Self {
        self.with(self.flips ^ FLIP_X)
    }

    /// With y negated.
    #[must_use]
    pub const fn flip_y(self) -> Self {
        self.with(self.flips ^ FLIP_Y)
    }

    /// With x and y swapped. In a cell that is not square, the shape is stretched to fit as it did before.
    #[must_use]
    pub const fn transpose(self) -> Self {
        self.with((!self.flips & TRANSPOSE) | (self.flips & FLIP_X) << 1 | (self.flips & FLIP_Y) >> 1)
    }

    const fn with(self, flips: u8) -> Self {
        if self.kind.is_some() { Self { flips, ..self } } else { self }
    }
}

/// What all tiles of one kind share. Its calls are on [the generic `TileKind`](crate::TileKind).
pub type TileKind = crate::TileKind<D2>;
