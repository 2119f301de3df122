//! What only 3D has, and then what both have.

#[path = "both/mod.rs"]
mod both;

use super::{Outcome, all, assert_near};
use raak::d3 as api;
use raak::d3::{Body, Error, Pose, Shape, Side, World};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

type Array = [f32; 3];

fn xy(x: f32, y: f32) -> Array {
    [x, y, 0.0]
}

fn tuple(x: f32, y: f32) -> (f32, f32, f32) {
    (x, y, 0.0)
}

fn ball(radius: f32) -> Result<Shape, Error> {
    Shape::sphere(radius)
}

fn block(width: f32, height: f32) -> Result<Shape, Error> {
    Shape::cuboid(width, height, width)
}

/// A quarter turn from +x to +y.
fn turned(position: impl Into<Array>) -> Pose {
    Pose::new(position, [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2])
}

/// Converts as the vectors of any version of glam do.
#[derive(Clone, Copy)]
struct Vector(Array);

impl From<Vector> for Array {
    fn from(vector: Vector) -> Self {
        vector.0
    }
}

#[test]
fn a_pose_has_a_quaternion() {
    let pose: Pose = Pose::from_axis_angle((1.0, 2.0, 3.0), Vector([0.0, 0.0, 1.0]), FRAC_PI_2);
    assert_near::<4>(pose.rotation(), turned([0.0; 3]).rotation());
    assert_eq!(Pose::new([0.0; 3], (0.0, 0.0, 0.0, 1.0)), Pose::IDENTITY);
}

fn lists_of<P: Copy + Into<Array>>(point: fn(Array) -> P) {
    let array: [P; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 0.0, 2.0]].map(point);
    let list: Vec<P> = array.to_vec();
    for shape in [
        Shape::hull(&array),
        Shape::hull(&list),
        Shape::mesh(&list, &[[0u32, 1, 2], [0, 2, 3]]),
        Shape::cylinder(1f32, 3f32),
        Shape::height_field(&[0f32, 0.0, 0.0, 3.0], 2usize, (2.0, 2.0)),
    ] {
        assert_near(shape.unwrap().bounds([0.0, 0.0, 0.0]).size(), [2.0, 3.0, 2.0]);
    }
}

#[test]
fn a_list_holds_any_kind_of_point() {
    lists_of(|point| point);
    lists_of(|[x, y, z]| (x, y, z));
    lists_of(Vector);
}

#[test]
fn a_body_has_a_front_and_a_back() -> Outcome {
    let mut world = World::new();
    world.insert(Body::new(ball(1.0)?).at((0.0, 0.0, 1.5)))?;
    world.insert(Body::new(ball(1.0)?).pose([0.0, 0.0, 0.0]))?;
    world.step();
    let [contact] = all(world.contacts());
    assert_eq!([contact.side(), contact.flipped().side()], [Side::Front, Side::Back]);
    Ok(())
}
