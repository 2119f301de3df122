//! What `play` needs to know of the plane.

#[path = "play/mod.rs"]
mod play;

use crate::Input;
pub use play::{calls, load};
use raak::*;

const AXES: usize = 2;

fn pose(input: &mut Input<'_>) -> Pose {
    Pose::new(input.vector(), input.number() * std::f32::consts::PI)
}

fn simple_shape(input: &mut Input<'_>) -> Result<Shape, Error> {
    match input.below(10) {
        0 => Shape::circle(input.size()),
        1 => Shape::rect(input.size(), input.size()),
        2 => Shape::capsule(input.vector(), input.vector(), input.size()),
        3 => Shape::segment(input.vector(), input.vector()),
        4 => Shape::hull(&input.points()),
        5 => Shape::rounded_polygon(&input.points(), input.size()),
        6 => Shape::outline(&input.points()),
        7 => Shape::chain(&input.points()),
        8 => Shape::closed_chain(&input.points())?.one_sided(),
        _ => tile_map(input),
    }
}

fn tile_map(input: &mut Input<'_>) -> Result<Shape, Error> {
    let (full, shaped) = (TileKind::full, TileKind::new(Shape::hull(&input.points()).or(Shape::circle(input.size()))?));
    let kinds = [full(), shaped, full().one_way(input.vector()), full().sensor(), full().layers(Layers::new(2, 1))];
    let tiles: Vec<_> = (0..12).map(|_| tile(input)).collect();
    Shape::tile_map([4, 3], [input.size(), input.size()], &kinds, &tiles)
}

fn tile(input: &mut Input<'_>) -> Tile {
    let byte = input.byte();
    let tile = if byte & 7 < 5 { Tile::new(u32::from(byte & 7)) } else { Tile::EMPTY };
    [tile, tile.flip_x(), tile.flip_y(), tile.transpose()][usize::from(byte >> 6)]
}

fn edit(shape: &mut Shape, input: &mut Input<'_>) -> Result<(), Error> {
    match input.flag() {
        true => shape.set_tile([input.below(5) as u32, input.below(4) as u32], tile(input)),
        false => shape.set_tiles(&simple_shape(input)?, pose(input), tile(input)).map(drop),
    }
}
