//! What `both` needs to know of space, and the tests that only space has.

#[path = "../both/mod.rs"]
mod both;
mod solids;

use fastrand::Rng;
use raak::d3::*;

const AXES: usize = 3;

/// A snapshot that the first release saved. These files never change.
#[cfg(feature = "serde")]
const FIRST_VERSION: (&str, &[u8]) = (include_str!("version-1.json"), include_bytes!("version-1.postcard"));
#[cfg(feature = "serde")]
const SECOND_VERSION: (&str, &[u8]) = (include_str!("version-2.json"), include_bytes!("version-2.postcard"));

fn ball(radius: f32) -> Shape {
    Shape::sphere(radius).unwrap()
}

fn block([x, y, z]: [f32; AXES]) -> Shape {
    Shape::cuboid(x, y, z).unwrap()
}

/// From +x towards +y.
fn turned(position: [f32; AXES], radians: f32) -> Pose {
    Pose::from_axis_angle(position, [0.0, 0.0, 1.0], radians)
}

fn randomly_turned(rng: &mut Rng, position: [f32; AXES], most_radians: f32) -> Pose {
    let axis = [rng.f32() - 0.5, rng.f32() - 0.5, rng.f32() + 0.01];
    Pose::from_axis_angle(position, axis, (2.0 * rng.f32() - 1.0) * most_radians)
}

fn moved_to(pose: Pose, position: [f32; AXES]) -> Pose {
    Pose::new(position, pose.rotation())
}

/// Shapes about 1 across, of the kinds that the other dimension lacks.
fn own_shapes() -> Vec<Shape> {
    let corners = [[-0.5, 0.0, -0.5], [0.5, 0.1, -0.5], [0.5, 0.0, 0.5], [-0.5, 0.3, 0.5]];
    let shapes = [
        Shape::cylinder(0.4, 0.9),
        Shape::mesh(&corners, &[[0, 2, 1], [0, 3, 2]]),
        Shape::height_field(&[0.0, 0.2, 0.1, 0.4, 0.0, 0.3], 3, [0.5, 0.8]),
    ];
    shapes.map(Result::unwrap).to_vec()
}
