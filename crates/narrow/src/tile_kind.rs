//! The kinds of tile of a map, in the plane and in space.

use crate::check::Shown;
use crate::digest::Digest;
use crate::dimension::Dimension;
use crate::error::{Error, ErrorKind, error};
use crate::geometry::{Geometry, Region};
use crate::vector::Vector;

pub(crate) const MAX_KINDS: usize = (1 << 13) - 1;
/// How many cells a tile may stick out of its own.
pub(crate) const MAX_OVERHANG: f64 = 16.0;

/// What all tiles of one kind share. `Shape::tile_map` checks it.
#[derive(Clone, Debug, PartialEq)]
pub struct TileKind<D: Dimension> {
    pub(crate) shape: Option<D::Shape>,
    pub(crate) one_way: Option<D::Array>,
    pub(crate) value: u64,
    pub(crate) is_sensor: bool,
    pub(crate) layers: Option<[u32; 2]>,
}

impl<D: Dimension> TileKind<D> {
    /// A tile that fills its cell.
    pub const fn full() -> Self {
        Self { shape: None, one_way: None, value: 0, is_sensor: false, layers: None }
    }

    /// A tile of any shape but a tile map or a mask, with its origin at the middle of the cell. It may stick out.
    pub fn new(shape: D::Shape) -> Self {
        Self { shape: Some(shape), ..Self::full() }
    }

    /// Blocks a mover only from the side that `direction` points to, which flips with the tile. Tests and queries
    /// still find the whole tile.
    #[must_use]
    pub fn one_way(self, direction: impl Into<D::Array>) -> Self {
        Self { one_way: Some(direction.into()), ..self }
    }

    /// The game's own number for the kind, which `Shape::tile_value` gives back; 0 unless set.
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

impl<D: Geometry> TileKind<D> {
    /// The zone that its tiles are, if it is the kind at index `tag`.
    #[inline]
    pub(crate) fn region(&self, tag: u32) -> Option<Region> {
        (self.is_sensor || self.layers.is_some()).then_some(Region { tag, layers: self.layers, sensor: self.is_sensor })
    }

    pub(crate) fn check_side(&self, index: usize) -> Result<(), Error> {
        let is_bad = |way: &D::Vector| !way.is_finite() || *way == D::Vector::ZERO;
        let Some(direction) = self.one_way.map(D::Vector::from).filter(is_bad) else { return Ok(()) };
        let fault = if direction.is_finite() { ErrorKind::InvalidValue } else { ErrorKind::NotFinite };
        let (shown, up) = (Shown(direction), Shown(D::Vector::unit(1)));
        Err(error(fault, format_args!("tile kind {index} is one-way along {shown}; use a direction such as {up}")))
    }

    pub(crate) fn fold_in(digest: Digest, kind: &Self) -> Digest {
        let layers = kind.layers.map(|[member_of, meets]| u64::from(member_of) << 32 | u64::from(meets));
        let flags = u64::from(kind.is_sensor) | u64::from(layers.is_some()) << 1;
        let digest = digest.word(kind.shape.as_ref().map_or(0, D::fingerprint)).word(kind.value).word(flags);
        digest.word(layers.unwrap_or(0)).vector(kind.one_way.map_or(D::Vector::ZERO, D::Vector::from) + D::Vector::ZERO)
    }
}

pub(crate) fn sticks_out_too_far(index: u32) -> Error {
    let message = format_args!(
        "tile kind {index} sticks out of its cell by over {MAX_OVERHANG} cells; make it a body of its own"
    );
    error(ErrorKind::LimitExceeded, message)
}

/// Refuses a tile of a kind that a map of `count` kinds lacks.
#[inline]
pub(crate) fn check_kind(kind: Option<u32>, count: usize) -> Result<(), Error> {
    let Some(kind) = kind.filter(|&kind| kind as usize >= count) else { return Ok(()) };
    Err(error(
        ErrorKind::OutOfRange,
        format_args!("tile is of kind {kind}; use one of the map's {count} kinds, from 0"),
    ))
}
