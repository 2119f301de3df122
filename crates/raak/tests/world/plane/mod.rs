//! What `both` needs to know of the plane, and the tests that only the plane has.

#[path = "../both/mod.rs"]
mod both;
mod outlines;
mod tiles;

use fastrand::Rng;
use raak::*;

const AXES: usize = 2;

/// A snapshot that the first release saved. These files never change.
#[cfg(feature = "serde")]
const FIRST_VERSION: (&str, &[u8]) = (include_str!("version-1.json"), include_bytes!("version-1.postcard"));
#[cfg(feature = "serde")]
const SECOND_VERSION: (&str, &[u8]) = (include_str!("version-2.json"), include_bytes!("version-2.postcard"));

fn ball(radius: f32) -> Shape {
    Shape::circle(radius).unwrap()
}

fn block([width, height]: [f32; AXES]) -> Shape {
    Shape::rect(width, height).unwrap()
}

fn turned(position: [f32; AXES], radians: f32) -> Pose {
    Pose::new(position, radians)
}

fn randomly_turned(rng: &mut Rng, position: [f32; AXES], most_radians: f32) -> Pose {
    turned(position, (2.0 * rng.f32() - 1.0) * most_radians)
}

fn moved_to(pose: Pose, position: [f32; AXES]) -> Pose {
    Pose::from_cos_sin(position, pose.cos_sin())
}

/// Shapes about 1 across, of the kinds that the other dimension lacks.
fn own_shapes() -> Vec<Shape> {
    let notched = [[-0.5, -0.5], [0.5, -0.5], [0.1, 0.0], [0.5, 0.5], [-0.5, 0.5]];
    let kinds = [TileKind::full(), TileKind::new(ball(0.2))];
    let tiles = [0, 0, 1, 0].map(Tile::new);
    let shapes = [
        Shape::rounded_polygon(&[[-0.4, -0.3], [0.4, -0.2], [0.0, 0.4]], 0.1),
        Shape::outline(&notched),
        Shape::chain(&notched),
        Shape::tile_map([2, 2], [0.5, 0.5], &kinds, &tiles),
    ];
    shapes.map(Result::unwrap).to_vec()
}
