#[path = "scenes.rs"]
mod scenes;

use raak::d3::*;
pub use scenes::{crowd, zoo};

const AXES: usize = 3;

fn ball(radius: f32) -> Result<Shape, Error> {
    Shape::sphere(radius)
}

fn block([x, y, z]: [f32; AXES]) -> Result<Shape, Error> {
    Shape::cuboid(x, y, z)
}

fn turned(position: [f32; AXES], radians: f32) -> Pose {
    Pose::from_axis_angle(position, [0.3, -0.5, 0.8], radians)
}

/// The kinds that the other dimension lacks.
fn own_shapes() -> Result<Vec<Shape>, Error> {
    let corners = [[-0.7, 0.0, -0.7], [0.7, 0.1, -0.7], [0.7, 0.0, 0.7], [-0.7, 0.4, 0.7]];
    Ok(vec![Shape::cylinder(0.5, 1.1)?, Shape::mesh(&corners, &[[0, 2, 1], [0, 3, 2]])?])
}

fn hills(phase: u32) -> Result<Shape, Error> {
    let heights: Vec<_> = (0..13 * 13).map(|corner| ((corner * corner + phase) % 7) as f32 / 10.0).collect();
    Shape::height_field(&heights, 13, [2.0, 2.0])
}

/// Uneven ground from -12 to 12, below y = -6.
fn ground() -> Result<Body, Error> {
    let shape = hills(0)?;
    let [x, _, z] = shape.bounds([0.0; AXES]).min();
    Ok(Body::fixed(shape).at([-12.0 - x, -7.0, -12.0 - z]))
}

fn dig(ground: &mut Shape, tick: u32) -> Result<(), Error> {
    hills(tick).map(|shape| *ground = shape)
}
