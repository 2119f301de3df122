//! Painting tiles with a shape.

use super::affine::Isometry;
use super::pose::Pose;
use super::shapes::form::Form;
use super::shapes::shape::{Kind, Shape};
use super::shapes::tiles::tile::Tile;
use super::shapes::tiles::view::TileView;
use super::{Placed, dispatch};
use crate::Error;
use crate::geometry::Select;
use alloc::sync::Arc;
use glam::IVec2;

impl Shape {
    /// Puts a tile in every cell whose middle is inside `brush`, at a pose in this shape's frame. Returns how many
    /// cells changed. A circle and [`Tile::EMPTY`] blast a hole.
    pub fn set_tiles(&mut self, brush: &Shape, pose: impl Into<Pose>, tile: Tile) -> Result<usize, Error> {
        let Kind::Tiles(tiles) = &mut self.0 else { return Err(self.has_no_tiles()) };
        let (pose, cell, mut changed) = (pose.into(), tiles.grid.palette.pack(tile)?, 0);
        pose.check()?;
        let around = Form::of(brush, Select::All).search(&Isometry::of(&pose));
        let [low, high] = TileView::new(tiles, Select::All).range(&around);
        let (brush, dot) = (Placed::whole(brush, pose), Shape::point());
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let middle = TileView::new(tiles, Select::All).middle(IVec2::new(x, y)).as_vec2();
            if tiles.grid.cells.get(x as u32, y as u32) != cell
                && dispatch::overlaps(&brush, &Placed::whole(&dot, middle.into()))
            {
                Arc::make_mut(tiles).set(IVec2::new(x, y).as_uvec2(), cell);
                changed += 1;
            }
        }
        Ok(changed)
    }
}
