//! raak as a game would use it: default settings, and one call for each moved body.

use crate::scenes::{self, Scene};
use raak::{Body, BodyId, Layers, Pose, Shape, World};
use std::hint::black_box;

pub struct Game {
    pub world: World,
    pub ids: Vec<BodyId>,
}

impl Game {
    pub fn new(scene: &Scene) -> Self {
        Self::with(scene, |_, body| body)
    }

    /// `adjust` may change each body, given its index in the scene.
    pub fn with(scene: &Scene, adjust: impl Fn(usize, Body) -> Body) -> Self {
        let mut world = World::new();
        let ids = (0..scene.len()).map(|i| world.insert(adjust(i, body(scene, i))).expect("valid body")).collect();
        Self { world, ids }
    }

    /// Respawns and moves the bodies as the scene did.
    #[inline]
    pub fn write(&mut self, scene: &Scene) {
        let Self { world, ids } = self;
        for &i in &scene.respawned {
            world.remove(ids[i as usize]).expect("live id");
            ids[i as usize] = world.insert(body(scene, i as usize)).expect("valid body");
        }
        for (id, pose) in ids.iter().zip(&scene.poses[scene.moving()]) {
            world.set_pose(*id, to_pose(pose)).expect("valid pose");
        }
    }

    #[inline]
    pub fn step(&mut self, scene: &Scene) {
        self.write(scene);
        self.world.step();
    }

    /// Reads every contact and counts the events.
    pub fn read(&self) {
        let mut sum = (self.world.began().count() + self.world.ended().count()) as u32;
        for contact in self.world.contacts() {
            sum ^= (contact.a().to_bits() ^ contact.b().to_bits()) as u32 ^ bits(contact.normal());
            sum = contact.points().fold(sum, |sum, point| sum ^ bits(point.position()) ^ point.depth().to_bits());
        }
        black_box(sum);
    }

    pub fn tick(&mut self, scene: &Scene) {
        self.step(scene);
        self.read();
    }
}

fn bits([x, y]: [f32; 2]) -> u32 {
    x.to_bits() ^ y.to_bits()
}

#[inline]
pub fn to_pose(pose: &scenes::Pose) -> Pose {
    Pose::from_cos_sin(pose.position, pose.rotation)
}

pub fn to_shape(shape: &scenes::Shape) -> Shape {
    match *shape {
        scenes::Shape::Circle { radius } => Shape::circle(radius),
        scenes::Shape::Box { half: [x, y] } => Shape::rect(2.0 * x, 2.0 * y),
        scenes::Shape::Capsule { half_length: x, radius } => Shape::capsule([-x, 0.0], [x, 0.0], radius),
        scenes::Shape::Polygon { ref vertices } => Shape::polygon(vertices),
    }
    .expect("valid shape")
}

fn body(scene: &Scene, i: usize) -> Body {
    let shape = to_shape(&scene.shapes[i]);
    let (member_of, collides_with) = scene.layers(i);
    let body = if scene.moving().contains(&i) { Body::new(shape) } else { Body::fixed(shape) };
    body.pose(to_pose(&scene.poses[i])).layers(Layers::new(member_of, collides_with)).user_data(i as u64)
}
