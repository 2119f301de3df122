use crate::d2::shapes::shape::Shape;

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

/// What all tiles of one kind share. [`Shape::tile_map`] checks it.
#[derive(Clone, Debug, PartialEq)]
pub struct TileKind {
    pub(crate) shape: Option<Shape>,
    pub(crate) one_way: Option<[f32; 2]>,
    pub(crate) value: u64,
    pub(crate) is_sensor: bool,
    pub(crate) layers: Option<[u32; 2]>,
}

impl TileKind {
    /// A tile that fills its cell.
    pub const fn full() -> Self {
        Self { shape: None, one_way: None, value: 0, is_sensor: false, layers: None }
    }

    /// A tile of any shape but a tile map or a mask, with its origin at the middle of the cell. It may stick out.
    pub fn new(shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::full() }
    }

    /// Blocks a mover only from the side that `direction` points to, which flips with the tile. Tests and queries
    /// still find the whole tile.
    #[must_use]
    pub fn one_way(self, direction: impl Into<[f32; 2]>) -> Self {
        Self { one_way: Some(direction.into()), ..self }
    }

    /// The game's own number for the kind, which [`Shape::tile_value`] gives back; 0 unless set.
    #[must_use]
    pub fn value(self, value: u64) -> Self {
        Self { value, ..self }
    }

    /// Never blocks. In a world these tiles are a zone of the map, tagged with the kind's index.
    #[must_use]
    pub fn sensor(self) -> Self {
        Self { is_sensor: true, ..self }
    }

    /// Layers of its own, in place of the body's. In a world these tiles are a zone of the map, tagged with the kind's
    /// index.
    ///
    /// It takes `raak::Layers`, or the two masks `[member_of, collides_with]`.
    #[must_use]
    pub fn layers(self, layers: impl Into<[u32; 2]>) -> Self {
        Self { layers: Some(layers.into()), ..self }
    }
}
