//! Reading and changing the cells of a tile map or a mask.

use super::{Tile, Tiles, View};
use crate::d2::convex::Frame;
use crate::d2::search::Search;
use crate::d2::shape::Kind;
use crate::d2::{Placed, Pose, Shape, contains_point};
use crate::dimension::Select;
use crate::error::error;
use crate::{Error, ErrorKind};
use alloc::sync::Arc;
use glam::{IVec2, Vec2};

impl Shape {
    /// The columns and rows of a tile map or a mask; `None` for other shapes.
    pub fn cell_counts(&self) -> Option<[u32; 2]> {
        Some(self.tiles()?.cells.counts)
    }

    /// The cell that a contact's or a hit's part number names.
    pub fn cell_of_part(&self, part: u32) -> Option<[u32; 2]> {
        let [columns, rows] = self.cell_counts()?;
        (part / columns < rows).then_some([part % columns, part / columns])
    }

    /// The cell that holds a point of the shape's frame; `None` outside the map.
    pub fn cell_at(&self, point: impl Into<[f32; 2]>) -> Option<[u32; 2]> {
        let tiles = self.tiles()?;
        let place = (Vec2::from(point.into()).as_dvec2() - tiles.origin.as_dvec2()) / tiles.palette.step.as_dvec2();
        let [x, y] = place.as_uvec2().into();
        (place.x >= 0.0 && place.y >= 0.0 && tiles.cells.has(x, y)).then_some([x, y])
    }

    /// The tile in a cell; `None` outside the map.
    pub fn tile(&self, [x, y]: [u32; 2]) -> Option<Tile> {
        self.tiles().filter(|tiles| tiles.cells.has(x, y)).map(|tiles| Tile::unpacked(tiles.cells.get(x, y)))
    }

    /// The game's [`value`](super::TileKind::value) for the kind of tile in a cell; `None` where there is none.
    pub fn tile_value(&self, cell: [u32; 2]) -> Option<u64> {
        Some(self.tiles()?.palette.kinds[self.tile(cell)?.kind()? as usize].value)
    }

    /// Puts a tile in a cell, in constant time. Clones of the shape do not change.
    pub fn set_tile(&mut self, [x, y]: [u32; 2], tile: Tile) -> Result<(), Error> {
        let Kind::Tiles(tiles) = &mut self.0 else { return Err(self.has_no_tiles()) };
        if !tiles.cells.has(x, y) {
            let [columns, rows] = tiles.cells.counts;
            return Err(error(
                ErrorKind::OutOfRange,
                format_args!("cell is ({x}, {y}); use one below ({columns}, {rows})"),
            ));
        }
        let cell = tiles.palette.pack(tile)?;
        if tiles.cells.get(x, y) != cell {
            Arc::make_mut(tiles).set(x, y, cell);
        }
        Ok(())
    }

    /// Puts a tile in every cell whose middle is inside `brush`, at a pose in this shape's frame. Returns how many
    /// cells changed. A circle and [`Tile::EMPTY`] blast a hole.
    pub fn set_tiles(&mut self, brush: &Shape, pose: impl Into<Pose>, tile: Tile) -> Result<usize, Error> {
        let Kind::Tiles(tiles) = &mut self.0 else { return Err(self.has_no_tiles()) };
        let (pose, cell, mut changed) = (pose.into(), tiles.palette.pack(tile)?, 0);
        pose.check()?;
        let [low, high] =
            View::new(tiles, Select::All).range(&Search::seen_from(&Frame::IDENTITY, &Placed::whole(brush, pose)));
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let middle = View::new(tiles, Select::All).middle(IVec2::new(x, y)).as_vec2();
            if tiles.cells.get(x as u32, y as u32) != cell && contains_point(brush, pose, middle) {
                Arc::make_mut(tiles).set(x as u32, y as u32, cell);
                changed += 1;
            }
        }
        Ok(changed)
    }

    fn tiles(&self) -> Option<&Tiles> {
        if let Kind::Tiles(tiles) = &self.0 { Some(tiles) } else { None }
    }

    fn has_no_tiles(&self) -> Error {
        self.wrong("hold tiles", "Shape::tile_map or Shape::pixel_mask")
    }
}
