#[path = "scenes.rs"]
mod scenes;

use raak::*;
pub use scenes::{crowd, zoo};

const AXES: usize = 2;

fn ball(radius: f32) -> Result<Shape, Error> {
    Shape::circle(radius)
}

fn block([width, height]: [f32; AXES]) -> Result<Shape, Error> {
    Shape::rect(width, height)
}

fn turned(position: [f32; AXES], radians: f32) -> Pose {
    Pose::new(position, radians)
}

/// The kinds that the other dimension lacks.
fn own_shapes() -> Result<Vec<Shape>, Error> {
    let notched = [[-0.7, -0.7], [0.7, -0.7], [0.1, 0.0], [0.7, 0.7], [-0.7, 0.7]];
    let alpha: Vec<u8> = (0..64).map(|pixel: u8| pixel.wrapping_mul(77)).collect();
    Ok(vec![
        Shape::polygon(&[[-0.5, -0.4], [0.6, -0.3], [0.3, 0.5], [-0.4, 0.4]])?,
        Shape::rounded_polygon(&[[-0.4, -0.3], [0.4, -0.2], [0.0, 0.4]], 0.1)?,
        Shape::ellipse(1.5, 0.8, 0.01)?,
        Shape::outline_with_holes(&notched, &[[[-0.5, -0.3], [-0.2, 0.0], [-0.5, 0.3]]])?,
        Shape::chain(&notched)?.one_sided()?,
        Shape::closed_chain(&notched)?,
        Shape::pixel_mask([8, 8], &alpha, 128, 1)?.scaled([0.15, 0.15])?,
    ])
}

/// Uneven ground from -12 to 12, below y = -6.
fn ground() -> Result<Body, Error> {
    let slope = Shape::polygon(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.0]])?;
    let kinds =
        [TileKind::full(), TileKind::new(slope), TileKind::full().sensor(), TileKind::full().one_way([0.0, 1.0])];
    let top = [Tile::EMPTY, Tile::new(1), Tile::new(1).flip_x(), Tile::new(2), Tile::EMPTY, Tile::new(3)];
    let tiles: Vec<_> = [Tile::new(0); 24].into_iter().chain(top.into_iter().cycle().take(24)).collect();
    Ok(Body::fixed(Shape::tile_map([24, 2], [1.0, 1.0], &kinds, &tiles)?).at([-12.0, -8.0]))
}

fn dig(ground: &mut Shape, tick: u32) -> Result<(), Error> {
    ground.set_tile([tick % 24, 1], Tile::EMPTY)
}
