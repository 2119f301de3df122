//! Tile maps and pixel masks.

mod bits;
mod board;
pub(super) mod cells;
mod edit;
mod facets;
pub(super) mod palette;
mod slabs;
mod square;
#[cfg(test)]
mod tests;
mod tile;
mod view;
mod watch;

pub(super) use square::quick_deepest;
pub use tile::{Tile, TileKind};
pub(super) use view::View;

use super::Aabb;
use super::math::{box_around, reach_of};
use super::shape::{Kind, Shape};
use super::warp::Warp;
use crate::digest::Digest;
use crate::error::error;
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use bits::Bits;
use cells::{Cell, Cells, Chunk};
use glam::{DVec2, UVec2, Vec2};
use palette::Palette;
use watch::Edits;

const MAX_SIDE: usize = 1 << 16;
const MAX_CELLS: u64 = 1 << 28;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tiles {
    pub palette: Arc<Palette>,
    pub cells: Cells,
    bits: Bits,
    /// The outer corner of the first cell.
    pub origin: Vec2,
    /// Around all cells, full or not, and whatever could stick out of them.
    pub bounds: Aabb,
    pub reach: f32,
    /// Cells to a unit of length.
    density: DVec2,
    edits: Edits,
}

impl Shape {
    /// A grid of `counts` columns and rows. Cell `[x, y]` spans from `[x, y]` to `[x + 1, y + 1]` times `tile_size`, and
    /// is part `y * columns + x`. `tiles` holds them row by row, or nothing for an empty map.
    pub fn tile_map(
        counts: [u32; 2],
        tile_size: impl Into<[f32; 2]>,
        kinds: &[TileKind],
        tiles: &[Tile],
    ) -> Result<Self, Error> {
        let ([width, height], total) = (tile_size.into(), Tiles::check_counts(counts)?);
        let step = Vec2::new(check::positive("tile width", width)?, check::positive("tile height", height)?);
        let palette = Palette::new(kinds.to_vec(), step)?;
        if tiles.is_empty() {
            return Tiles::build(palette, Cells::new(counts, |_, _| Chunk::Uniform(0)), Vec2::ZERO);
        }
        check_length("tile map", "tiles", counts, tiles.len(), total)?;
        tiles.iter().try_for_each(|&tile| palette.pack(tile).map(drop))?;
        Tiles::build(palette, Cells::from_fn(counts, |x, y| tiles[(y * counts[0] + x) as usize].packed()), Vec2::ZERO)
    }

    /// A sprite of `pixels` columns and rows as a [`tile_map`](Self::tile_map) of squares, each `square` pixels wide.
    ///
    /// `alpha` has a byte for each pixel, row by row, and a pixel is 1 wide. A square is solid if one of its pixels is
    /// at least `threshold`.
    pub fn pixel_mask(pixels: [u32; 2], alpha: &[u8], threshold: u8, square: u32) -> Result<Self, Error> {
        check::count("a mask's square", "pixels on a side", square as usize, 1, MAX_SIDE)?;
        let counts = pixels.map(|count| count.div_ceil(square));
        Tiles::check_counts(counts)?;
        check_length("mask", "alpha values", pixels, alpha.len(), u64::from(pixels[0]) * u64::from(pixels[1]))?;
        let ([width, height], side) = (pixels.map(|count| count as usize), square as usize);
        let span = |cell: u32, end: usize| cell as usize * side..(cell as usize * side).saturating_add(side).min(end);
        let is_solid = |x, y| {
            span(y, height).any(|row| alpha[row * width..][span(x, width)].iter().any(|&pixel| pixel >= threshold))
        };
        let cells = Cells::from_fn(counts, |x, y| if is_solid(x, y) { Tile::new(0) } else { Tile::EMPTY }.packed());
        Tiles::build(Palette::new(alloc::vec![TileKind::full()], Vec2::splat(square as f32))?, cells, Vec2::ZERO)
    }
}

fn check_length(owner: &str, things: &str, [columns, rows]: [u32; 2], given: usize, wanted: u64) -> Result<(), Error> {
    if given as u64 == wanted {
        return Ok(());
    }
    Err(error(
        ErrorKind::InvalidValue,
        format_args!("{owner} of {columns} by {rows} has {given} {things}; use {wanted}"),
    ))
}

impl Tiles {
    /// The number of cells.
    pub fn check_counts([columns, rows]: [u32; 2]) -> Result<u64, Error> {
        check::count("tile map", "columns", columns as usize, 1, MAX_SIDE)?;
        check::count("tile map", "rows", rows as usize, 1, MAX_SIDE)?;
        Some(u64::from(columns) * u64::from(rows)).filter(|&total| total <= MAX_CELLS).ok_or_else(|| {
            error(
                ErrorKind::LimitExceeded,
                format_args!("tile map has {columns} by {rows} cells; use at most {MAX_CELLS} in all"),
            )
        })
    }

    pub fn build(palette: Palette, cells: Cells, origin: Vec2) -> Result<Shape, Error> {
        let bits = Bits::new(&cells, &palette);
        Self::assemble(Arc::new(palette), cells, bits, origin)
    }

    fn assemble(palette: Arc<Palette>, cells: Cells, bits: Bits, origin: Vec2) -> Result<Shape, Error> {
        let origin = check::point("the map's first corner", origin)?;
        let far = origin.as_dvec2() + palette.step.as_dvec2() * UVec2::from(cells.counts).as_dvec2();
        let grid = box_around([origin, check::point("the map's last corner", far.as_vec2())?]);
        let bounds = Aabb { min: grid.min - palette.overhang.as_vec2(), max: grid.max + palette.overhang.as_vec2() };
        let (reach, density) =
            (reach_of(&[bounds.min.abs().max(bounds.max.abs())], 0.0), palette.step.as_dvec2().recip());
        Ok(Shape(Kind::Tiles(Arc::new(Self {
            palette,
            cells,
            bits,
            origin,
            bounds,
            reach,
            density,
            edits: Edits::default(),
        }))))
    }

    pub fn warped(&self, scale: DVec2, shift: DVec2) -> Result<Shape, Error> {
        let origin = (self.origin.as_dvec2() * scale + shift).as_vec2();
        if scale == DVec2::ONE {
            return Self::assemble(self.palette.clone(), self.cells.clone(), self.bits.clone(), origin);
        }
        let stretch = Warp::scaling(scale.abs());
        let stretched = |kind: &TileKind| {
            let is_even = scale.x.abs() == scale.y.abs();
            let turned = |way| if is_even { way } else { stretch.normal(Vec2::from(way).as_dvec2()).as_vec2().into() };
            let shape = kind.shape.as_ref().map(|shape| shape.warped(&stretch)).transpose()?;
            Ok(TileKind { shape, one_way: kind.one_way.map(turned), ..*kind })
        };
        let kinds = self.palette.kinds.iter().map(stretched).collect::<Result<_, Error>>()?;
        let palette = Palette::new(kinds, (self.palette.step.as_dvec2() * scale).as_vec2())?;
        // Rounding can change whether a stretched tile fills its cell.
        if palette.variants.iter().zip(&self.palette.variants).any(|(new, old)| new.is_block != old.is_block) {
            return Self::build(palette, self.cells.clone(), origin);
        }
        Self::assemble(Arc::new(palette), self.cells.clone(), self.bits.clone(), origin)
    }

    /// The cell is inside the map.
    fn set(&mut self, x: u32, y: u32, cell: Cell) {
        self.edits.note(UVec2::new(x, y));
        self.cells.set(x, y, cell);
        self.bits.set(UVec2::new(x, y), cell, &self.palette);
    }

    pub fn fingerprint(&self) -> u64 {
        let [columns, rows] = self.cells.counts.map(u64::from);
        Digest(self.palette.fingerprint).vector(self.origin).word(columns << 32 | rows).word(self.cells.hash).0
    }

    pub fn one_way(&self, part: u32) -> Option<Vec2> {
        let columns = self.cells.counts[0];
        let variant = &self.palette.variants[usize::from(self.cells.get(part % columns, part / columns))];
        variant.one_way.map(|way| way.as_vec2())
    }
}
