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
    let sheet = Shape::mesh(&corners, &[[0, 2, 1], [0, 3, 2]])?;
    let sail = Shape::compound(&[(sheet.one_sided()?, [0.0, 0.4, 0.0]), (Shape::cone(0.3, 0.8)?, [0.0; 3])])?;
    Ok(vec![Shape::cylinder(0.5, 1.1)?, sheet, sail, voxels()?])
}

fn voxels() -> Result<Shape, Error> {
    let kinds =
        [TileKind::full(), TileKind::new(block([0.3, 0.2, 0.5])?.offset([0.0, -0.1, 0.0])?), TileKind::full().sensor()];
    let tiles = [Tile::new(0), Tile::EMPTY, Tile::new(1).turn_z(), Tile::new(0), Tile::new(2), Tile::EMPTY].repeat(3);
    Shape::tile_map([9, 2, 1], [0.3, 0.4, 0.5], &kinds, &tiles)?.offset([-1.35, -0.4, -0.25])
}

fn hills() -> Result<Shape, Error> {
    let heights: Vec<_> = (0..13 * 13).map(|corner| ((corner * corner) % 7) as f32 / 10.0).collect();
    Shape::height_field(&heights, 13, [2.0, 2.0])
}

/// Uneven ground from -12 to 12, below y = -6.
fn ground() -> Result<Body, Error> {
    let shape = hills()?;
    let [x, _, z] = shape.bounds([0.0; AXES]).min();
    Ok(Body::fixed(shape).at([-12.0 - x, -7.0, -12.0 - z]))
}

fn dig(ground: &mut Shape, tick: u32) -> Result<(), Error> {
    ground.set_heights([tick % 11, 5], &[0.1, 0.9, 0.5, 0.3], 2)?;
    ground.set_hole([tick % 12, 7], true)
}
