//! What `both` needs to know of the plane, and the tests that only the plane has.

#[path = "../both/mod.rs"]
mod both;
mod levels;
mod outlines;
mod placed;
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

/// The rotation a share of the shorter way from one pose's to another's.
fn turned_between(position: [f32; AXES], [from, to]: [Pose; 2], share: f32) -> Pose {
    let [[c, s], [d, t]] = [from, to].map(|pose| pose.cos_sin().map(f64::from));
    let (sin, cos) = (s.atan2(c) + f64::from(share) * (c * t - s * d).atan2(c * d + s * t)).sin_cos();
    Pose::from_cos_sin(position, [cos as f32, sin as f32])
}

/// Shapes about 1 across, of the kinds that the other dimension lacks.
fn own_shapes() -> Vec<Shape> {
    own_forms().into_iter().map(|(shape, ..)| shape).collect()
}

/// Each with the range of its thickness, and whether it is convex.
fn own_forms() -> Vec<(Shape, [f32; 2], bool)> {
    let notched = [[-0.5, -0.5], [0.5, -0.5], [0.1, 0.0], [0.5, 0.5], [-0.5, 0.5]];
    let kinds = [TileKind::full(), TileKind::new(ball(0.2))];
    let tiles = [0, 0, 1, 0].map(Tile::new);
    let shapes = [
        (Shape::rounded_polygon(&[[-0.4, -0.3], [0.4, -0.2], [0.0, 0.4]], 0.1), [0.4, 0.85], true),
        (Shape::outline(&notched), [0.0, 1.0], false),
        (Shape::chain(&notched), [0.0; 2], false),
        (Shape::tile_map([2, 2], [0.5, 0.5], &kinds, &tiles), [0.5; 2], false),
    ];
    shapes.map(|(shape, thickness, is_convex)| (shape.unwrap(), thickness, is_convex)).to_vec()
}
