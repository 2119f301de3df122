//! raak as a game would use it: default settings, and one call for each moved body.

use crate::scene::{self, Scene};
use crate::{Engine, Tally};
use raak::d3::{Body, Pose, Shape, World};

pub fn build(scene: &Scene) -> Engine {
    let mut world = World::new();
    let bodies =
        scene.shapes.iter().zip(&scene.poses).map(|(shape, pose)| Body::new(to_shape(shape)).pose(to_pose(pose)));
    let ids: Vec<_> = bodies.map(|body| world.insert(body).expect("valid body")).collect();
    Box::new(move |scene| {
        for (id, pose) in ids.iter().zip(&scene.poses) {
            world.set_pose(*id, to_pose(pose)).expect("valid pose");
        }
        world.step();
        let mut tally = Tally { events: world.began().count() + world.ended().count(), ..Tally::default() };
        for contact in world.contacts() {
            tally.add(contact.normal(), contact.points().map(|point| (point.position(), point.depth())));
        }
        tally
    })
}

fn to_pose(pose: &scene::Pose) -> Pose {
    Pose::new(pose.position, pose.rotation)
}

fn to_shape(shape: &scene::Shape) -> Shape {
    match *shape {
        scene::Shape::Sphere { radius } => Shape::sphere(radius),
        scene::Shape::Cuboid { half: [x, y, z] } => Shape::cuboid(2.0 * x, 2.0 * y, 2.0 * z),
        scene::Shape::Capsule { half_length: y, radius } => Shape::capsule([0.0, -y, 0.0], [0.0, y, 0.0], radius),
        scene::Shape::Hull { ref points } => Shape::hull(points),
    }
    .expect("valid shape")
}
