//! Reading and changing the cells of a tile map.

use super::map::TileMap;
use super::tile::Tile;
use crate::Error;
use crate::d3::shapes::edit::check_place;
use crate::d3::shapes::parts::Source;
use crate::d3::shapes::shape::Shape;
use glam::{UVec3, Vec3};

impl Shape {
    /// The cells of a tile map along each axis; `None` for other shapes.
    pub fn cell_counts(&self) -> Option<[u32; 3]> {
        Some(self.tile_map_source()?.cells.counts.into())
    }

    /// The cell that a contact's or a hit's part number names.
    pub fn cell_of_part(&self, part: u32) -> Option<[u32; 3]> {
        self.tile_map_source()?.cell_of(part).map(Into::into)
    }

    /// The cell that holds a point of the shape's frame; `None` outside the map.
    pub fn cell_at(&self, point: impl Into<[f32; 3]>) -> Option<[u32; 3]> {
        let (map, point) = (self.tile_map_source()?, Vec3::from(point.into()).as_dvec3());
        let place = self.source_frame().dual().local(point) / map.palette.size.as_dvec3();
        let is_in_map = (0..3).all(|k| (0.0..f64::from(map.cells.counts[k])).contains(&place[k]));
        is_in_map.then(|| place.as_uvec3().into())
    }

    /// The tile in a cell; `None` outside the map.
    pub fn tile(&self, cell: [u32; 3]) -> Option<Tile> {
        let (cells, at) = (&self.tile_map_source()?.cells, UVec3::from(cell));
        at.cmplt(cells.counts).all().then(|| Tile::unpacked(cells.get(at)))
    }

    /// The game's [`value`](crate::TileKind::value) for the kind of tile in a cell; `None` where there is none.
    pub fn tile_value(&self, cell: [u32; 3]) -> Option<u64> {
        Some(self.tile_map_source()?.palette.kind(self.tile(cell)?.packed())?.value)
    }

    /// Puts a tile in a cell, in constant time. Clones of the shape do not change.
    pub fn set_tile(&mut self, cell: [u32; 3], tile: Tile) -> Result<(), Error> {
        let (map, at) = (self.tiles_or_error()?, UVec3::from(cell));
        check_place("cell", cell, map.cells.counts.into())?;
        let cell = map.palette.pack(tile)?;
        if map.cells.get(at) != cell {
            // A tile also decides which edges of its neighbours are inner ones.
            let region = map.box_of([at; 2], 2.0 + 2.0 * f64::from(map.palette.overhang));
            self.edit_parts(region, &mut |source| {
                if let Source::Tiles(map) = source {
                    map.cells.set(at, cell);
                }
            });
        }
        Ok(())
    }

    #[inline]
    pub(in crate::d3) fn tile_map_source(&self) -> Option<&TileMap> {
        if let Source::Tiles(map) = self.source().parts()? { Some(map) } else { None }
    }

    pub(in crate::d3) fn tiles_or_error(&self) -> Result<&TileMap, Error> {
        self.tile_map_source().ok_or_else(|| self.wrong("hold tiles", "Shape::tile_map"))
    }
}
