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
    match input.below(8) {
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
        _ => Shape::height_field(&input.vector::<9>(), 3, [input.size(), input.size()]),
    }
}

fn edit(shape: &mut Shape, input: &mut Input<'_>) -> Result<(), Error> {
    shape.scaled(input.vector()).map(|scaled| *shape = scaled)
}
