//! What `both` needs to know of space, and the tests that only space has.

#[path = "../both/mod.rs"]
mod both;
mod levels;
mod props;
mod solids;
mod voxels;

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

/// The rotation a share of the shorter way from one pose's to another's.
fn turned_between(position: [f32; AXES], ends: [Pose; 2], share: f32) -> Pose {
    let [from, to] = ends.map(|pose| pose.rotation().map(f64::from));
    let sign = (0..4).map(|k| from[k] * to[k]).sum::<f64>().signum();
    let length = |sign: f64| (0..4).map(|k| (from[k] + sign * to[k]).powi(2)).sum::<f64>().sqrt();
    let angle = (2.0 * length(-sign).atan2(length(sign))).max(1e-9);
    let [first, second] = [1.0 - f64::from(share), share.into()].map(|share| (share * angle).sin() / angle.sin());
    Pose::new(position, [0, 1, 2, 3].map(|k| (first * from[k] + second * sign * to[k]) as f32))
}

/// Shapes about 1 across, of the kinds that the other dimension lacks.
fn own_shapes() -> Vec<Shape> {
    own_forms().into_iter().map(|(shape, ..)| shape).collect()
}

/// Each with the range of its thickness, and whether it is convex.
fn own_forms() -> Vec<(Shape, [f32; 2], bool)> {
    let corners = [[-0.5, 0.0, -0.5], [0.5, 0.1, -0.5], [0.5, 0.0, 0.5], [-0.5, 0.3, 0.5]];
    let shapes = [
        (Shape::cylinder(0.4, 0.9), [0.8; 2], true),
        (Shape::mesh(&corners, &[[0, 2, 1], [0, 3, 2]]), [0.0; 2], false),
        (Shape::height_field(&[0.0, 0.2, 0.1, 0.4, 0.0, 0.3], 3, [0.5, 0.8]), [0.0; 2], false),
    ];
    shapes.map(|(shape, thickness, is_convex)| (shape.unwrap(), thickness, is_convex)).to_vec()
}
