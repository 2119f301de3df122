//! What `play` needs to know of space.

#[path = "play/mod.rs"]
mod play;

use crate::Input;
pub use play::{calls, load};
use raak::d3::*;

const AXES: usize = 3;

fn pose(input: &mut Input<'_>) -> Pose {
    if input.flag() { Pose::new(input.vector(), input.vector()) } else { input.vector::<3>().into() }
}

fn simple_shape(input: &mut Input<'_>) -> Result<Shape, Error> {
    match input.below(12) {
        0 => Shape::sphere(input.size()),
        1 => Shape::cuboid(input.size(), input.size(), input.size()),
        2 => Shape::capsule(input.vector(), input.vector(), input.size()),
        3 => Shape::segment(input.vector(), input.vector()),
        4 => Shape::hull(&input.points()),
        5 => Shape::cylinder(input.size(), input.size()),
        6 => {
            let triangles: Vec<_> = (0..input.below(5)).map(|_| [(); 3].map(|()| input.below(6) as u32)).collect();
            Shape::mesh(&input.points(), &triangles)
        }
        7 => Shape::height_field(&input.vector::<9>(), 3, [input.size(), input.size()]),
        8 => Shape::cone(input.size(), input.size()),
        9 => Shape::mesh(&input.points(), &[[0, 1, 2], [0, 2, 3]])?.one_sided(),
        _ => voxels(input),
    }
}

/// The map is wider than a node of its tree.
fn voxels(input: &mut Input<'_>) -> Result<Shape, Error> {
    let step = Shape::compound(&[
        (Shape::hull(&input.points()).or(Shape::sphere(input.size()))?, pose(input)),
        (Shape::point(), pose(input)),
    ])?;
    let (full, side) = (TileKind::full(), input.vector());
    let kinds =
        [full.clone(), TileKind::new(step), full.clone().one_way(side), full.clone().sensor(), full.layers([2, 1])];
    let row: Vec<_> = (0..7).map(|_| voxel(input)).collect();
    Shape::tile_map([9, 2, 2], [input.size(), input.size(), input.size()], &kinds, &row.repeat(6)[..36])
}

fn voxel(input: &mut Input<'_>) -> Tile {
    let turns = [Tile::flip_x, Tile::turn_x, Tile::turn_y, Tile::turn_z, Tile::transpose];
    let kind = input.below(8) as u32;
    turns[input.below(5)](if kind < 5 { Tile::new(kind) } else { Tile::EMPTY })
}

fn edit(shape: &mut Shape, input: &mut Input<'_>) -> Result<(), Error> {
    let [x, y, z] = [10, 3, 3].map(|count| input.below(count) as u32);
    match input.below(5) {
        0 => shape.set_tile([x, y, z], voxel(input)),
        1 => shape.set_tiles(&simple_shape(input)?, pose(input), voxel(input)).map(drop),
        2 => shape.set_heights([y, z], &input.vector::<2>(), input.below(3)),
        3 => shape.set_hole([y, z], input.flag()),
        _ => shape.scaled(input.vector()).map(|scaled| *shape = scaled),
    }
}
