//! The kinds of a map, and what is worked out once from them.

use super::tile::{Cell, Tile, TileKind};
use crate::d3::shapes::shape::{Kind, Shape};
use crate::d3::{Pose, math::round_up};
use crate::digest::Digest;
use crate::geometry::{Region, Select};
use crate::tile_kind::{MAX_KINDS, MAX_OVERHANG, check_kind, sticks_out_too_far};
use crate::tolerance::space::WELD;
use crate::{Error, check};
use alloc::boxed::Box;
use glam::{DVec3, Vec3};

pub struct Palette {
    pub kinds: Box<[TileKind]>,
    /// Of a cell.
    pub size: Vec3,
    /// Cells to a unit of length.
    pub density: DVec3,
    /// The shape of a tile that fills its cell.
    pub block: Shape,
    pub regions: Box<[Region]>,
    /// How far any tile sticks out of its cell in any orientation, in cells.
    pub overhang: f32,
    /// No kind has more convex pieces. Piece `k` of cell `n` has the number `n * pieces + k`.
    pub pieces: u32,
    pub thickness: f32,
    pub has_one_way: bool,
    pub fingerprint: u64,
}

impl Palette {
    pub fn new(kinds: &[TileKind], size: [f32; 3]) -> Result<Self, Error> {
        let side = |name, k: usize| check::positive(name, size[k]);
        let size = Vec3::new(side("tile size x", 0)?, side("tile size y", 1)?, side("tile size z", 2)?);
        check::count("tile map", "kinds", kinds.len(), 0, MAX_KINDS)?;
        let (mut overhang, mut pieces, mut thickness) = (0f64, 1, size.min_element());
        for (index, kind) in kinds.iter().enumerate() {
            kind.check_side(index)?;
            let Some(shape) = &kind.shape else { continue };
            if shape.tile_map_source().is_some() {
                return Err(shape.wrong("be the shape of a tile", "a compound"));
            }
            let bounds = shape.extent(&Pose::IDENTITY);
            overhang = overhang.max(((-bounds.min).max(bounds.max).as_dvec3() / size.as_dvec3()).max_element() - 0.5);
            if overhang > MAX_OVERHANG {
                return Err(sticks_out_too_far(index as u32));
            }
            pieces = pieces.max(shape.piece_count());
            // A turn may squeeze it from the longest side to the shortest.
            thickness = thickness.min(shape.thickness() * (size.min_element() / size.max_element()));
        }
        Ok(Self {
            kinds: kinds.into(),
            size,
            density: size.as_dvec3().recip(),
            block: Shape::block(size * 0.5),
            regions: (0..).zip(kinds).filter_map(|(tag, kind)| kind.region(tag)).collect(),
            overhang: round_up(overhang),
            pieces,
            thickness,
            has_one_way: kinds.iter().any(|kind| kind.one_way.is_some()),
            fingerprint: kinds.iter().fold(Digest::new(10).vector(size), TileKind::fold_in).0,
        })
    }

    #[inline]
    pub fn pack(&self, tile: Tile) -> Result<Cell, Error> {
        check_kind(tile.kind(), self.kinds.len()).map(|()| tile.packed())
    }

    /// Whether some tile does so by more than rounding.
    #[inline]
    pub fn sticks_out(&self) -> bool {
        f64::from(self.overhang) > WELD
    }

    #[inline]
    pub fn kind(&self, cell: Cell) -> Option<&TileKind> {
        self.kinds.get(Tile::unpacked(cell).kind()? as usize)
    }

    /// The shape of a tile, unless it just fills its cell.
    #[inline(always)]
    pub fn shape(&self, cell: Cell) -> Option<&Shape> {
        self.kind(cell)?.shape.as_ref().filter(|shape| shape.0 != Kind::Cuboid { half: self.size * 0.5 })
    }

    /// Whether a cell holds a tile that counts.
    #[inline]
    pub fn counts(&self, cell: Cell, select: Select) -> bool {
        let Some(tag) = Tile::unpacked(cell).kind() else { return false };
        let kind = || &self.kinds[tag as usize];
        select == Select::All || select.admits(kind().region(tag).map(|_| tag), kind().one_way.is_some())
    }
}
