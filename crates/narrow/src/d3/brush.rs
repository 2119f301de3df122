//! Painting tiles with a shape.

use super::shapes::solid::Solid;
use super::shapes::tiles::cells::places;
use super::{Placed, Pose, Shape, Tile, dispatch};
use crate::Error;
use glam::{DVec3, Vec3};

impl Shape {
    /// Puts a tile in every cell whose middle is inside `brush`, at a pose in this shape's frame. Returns how many
    /// cells changed. A sphere and [`Tile::EMPTY`] blast a hole.
    pub fn set_tiles(&mut self, brush: &Shape, pose: impl Into<Pose>, tile: Tile) -> Result<usize, Error> {
        paint(self, Placed::whole(brush, pose.into()), tile)
    }
}

fn paint(shape: &mut Shape, brush: Placed<'_>, tile: Tile) -> Result<usize, Error> {
    let map = shape.tiles_or_error()?;
    map.palette.pack(tile)?;
    brush.pose.check()?;
    // A frame in which lengths are in cells.
    let grid = shape.source_frame().scaled(map.palette.size.into());
    let ([min, max], dual) = (Solid::of(&brush, Vec3::ZERO).bounds(), grid.dual());
    let (centre, half) =
        (dual.local((min + max) * 0.5), DVec3::from(dual.axes.map(|it| it.abs().dot(max - min) * 0.5)));
    let mut changed = 0;
    for at in map.range([centre - half, centre + half]).into_iter().flat_map(places) {
        let middle = grid.point(at.as_dvec3() + 0.5).as_vec3();
        if shape.tile(at.into()) != Some(tile)
            && dispatch::overlaps(Placed::whole(&Shape::point(), middle.into()), brush)
        {
            shape.set_tile(at.into(), tile)?;
            changed += 1;
        }
    }
    Ok(changed)
}
