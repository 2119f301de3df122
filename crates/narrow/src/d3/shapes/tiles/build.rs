//! The tile maps that a game builds.

use super::cells::{Cells, Node};
use super::map::TileMap;
use super::palette::Palette;
use super::tile::{Tile, TileKind};
use crate::check;
use crate::d3::shapes::parts::{Parts, Source};
use crate::d3::shapes::shape::Shape;
use crate::error::{Error, ErrorKind, error};
use alloc::sync::Arc;
use glam::UVec3;

const MAX_SIDE: usize = 1 << 16;
const MAX_CELLS: u64 = 1 << 28;
/// Each convex piece of each cell needs a number.
const MAX_PIECES: u64 = 1 << 32;

impl Shape {
    /// Voxels: a grid of `counts` cells along each axis. Cell `[x, y, z]` spans from there to `[x + 1, y + 1, z + 1]`
    /// times `tile_size`, and is part `(z * counts[1] + y) * counts[0] + x`. `tiles` holds them in that order, or
    /// nothing for an empty map.
    #[doc(alias = "voxels")]
    pub fn tile_map(
        counts: [u32; 3],
        tile_size: impl Into<[f32; 3]>,
        kinds: &[TileKind],
        tiles: &[Tile],
    ) -> Result<Self, Error> {
        Self::of_tiles(counts, tile_size.into(), kinds, tiles)
    }

    fn of_tiles(
        counts @ [nx, ny, nz]: [u32; 3],
        size: [f32; 3],
        kinds: &[TileKind],
        tiles: &[Tile],
    ) -> Result<Self, Error> {
        let (palette, counts) = (palette(counts, size, kinds)?, UVec3::from(counts));
        if tiles.is_empty() {
            return Ok(Self::of_cells(palette, Cells { counts, root: Node::Uniform(0) }));
        }
        let (given, due) = (tiles.len(), counts.element_product() as usize);
        if given != due {
            let message = format_args!("tile map of {nx} by {ny} by {nz} has {given} tiles; use {due}");
            return Err(error(ErrorKind::InvalidValue, message));
        }
        tiles.iter().try_for_each(|&tile| palette.pack(tile).map(drop))?;
        Ok(Self::of_cells(
            palette,
            Cells::from_fn(counts, |at| tiles[((at.z * ny + at.y) * nx + at.x) as usize].packed()),
        ))
    }

    pub(in crate::d3::shapes) fn of_cells(palette: Palette, cells: Cells) -> Self {
        Self::of_parts(Parts::new(Source::Tiles(TileMap { palette: Arc::new(palette), cells })))
    }
}

/// Refuses a map that would be past a limit.
pub fn palette(counts @ [nx, ny, nz]: [u32; 3], size: [f32; 3], kinds: &[TileKind]) -> Result<Palette, Error> {
    for (count, things) in counts.into_iter().zip(["cells along x", "cells along y", "cells along z"]) {
        check::count("tile map", things, count as usize, 1, MAX_SIDE)?;
    }
    let total: u64 = counts.into_iter().map(u64::from).product();
    if total > MAX_CELLS {
        let message = format_args!("tile map has {nx} by {ny} by {nz} cells; use at most {MAX_CELLS} in all");
        return Err(error(ErrorKind::LimitExceeded, message));
    }
    let palette = Palette::new(kinds, size)?;
    check::point("the map's last corner", UVec3::from(counts).as_vec3() * palette.size)?;
    let (pieces, max_pieces) = (palette.pieces, MAX_PIECES / total);
    if u64::from(pieces) > max_pieces {
        let message =
            format_args!("a tile kind has {pieces} convex parts; in a map of {total} cells use at most {max_pieces}");
        return Err(error(ErrorKind::LimitExceeded, message));
    }
    Ok(palette)
}
