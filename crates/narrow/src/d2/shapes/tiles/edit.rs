//! Reading and changing the cells of a tile map or a mask.

use super::map::Tiles;
use super::tile::Tile;
use crate::d2::shapes::shape::{Kind, Shape};
use crate::error::error;
use crate::{Error, ErrorKind};
use alloc::sync::Arc;
use glam::{UVec2, Vec2};

impl Shape {
    /// The columns and rows of a tile map or a mask; `None` for other shapes.
    pub fn cell_counts(&self) -> Option<[u32; 2]> {
        Some(self.tiles()?.grid.cells.counts)
    }

    /// The cell that a contact's or a hit's part number names.
    pub fn cell_of_part(&self, part: u32) -> Option<[u32; 2]> {
        let [columns, rows] = self.cell_counts()?;
        (part / columns < rows).then_some([part % columns, part / columns])
    }

    /// The cell that holds a point of the shape's frame; `None` outside the map.
    pub fn cell_at(&self, point: impl Into<[f32; 2]>) -> Option<[u32; 2]> {
        let tiles = self.tiles()?;
        let place = (Vec2::from(point.into()).as_dvec2() - tiles.origin.as_dvec2()) / tiles.step.as_dvec2();
        let [x, y] = place.as_uvec2().into();
        (place.x >= 0.0 && place.y >= 0.0 && tiles.grid.cells.has(x, y)).then_some([x, y])
    }

    /// The tile in a cell; `None` outside the map.
    pub fn tile(&self, [x, y]: [u32; 2]) -> Option<Tile> {
        self.tiles().filter(|tiles| tiles.grid.cells.has(x, y)).map(|tiles| Tile::unpacked(tiles.grid.cells.get(x, y)))
    }

    /// The game's [`value`](super::tile::TileKind::value) for the kind of tile in a cell; `None` where there is none.
    pub fn tile_value(&self, cell: [u32; 2]) -> Option<u64> {
        Some(self.tiles()?.grid.palette.kinds[self.tile(cell)?.kind()? as usize].value)
    }

    /// Puts a tile in a cell, in constant time. Clones of the shape do not change.
    pub fn set_tile(&mut self, [x, y]: [u32; 2], tile: Tile) -> Result<(), Error> {
        let Kind::Tiles(tiles) = &mut self.0 else { return Err(self.has_no_tiles()) };
        if !tiles.grid.cells.has(x, y) {
            let [columns, rows] = tiles.grid.cells.counts;
            return Err(error(
                ErrorKind::OutOfRange,
                format_args!("cell is ({x}, {y}); use one below ({columns}, {rows})"),
            ));
        }
        let cell = tiles.grid.palette.pack(tile)?;
        if tiles.grid.cells.get(x, y) != cell {
            Arc::make_mut(tiles).set(UVec2::new(x, y), cell);
        }
        Ok(())
    }

    fn tiles(&self) -> Option<&Tiles> {
        if let Kind::Tiles(tiles) = &self.0 { Some(tiles) } else { None }
    }

    pub(crate) fn has_no_tiles(&self) -> Error {
        self.wrong("hold tiles", "Shape::tile_map or Shape::pixel_mask")
    }
}
