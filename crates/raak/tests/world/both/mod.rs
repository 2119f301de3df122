//! Tests that hold in any dimension. The parent module supplies the world's types and a few builders.

mod bodies;
mod crowd;
mod events;
mod extremes;
mod filtering;
mod history;
mod last_hits;
mod memory;
mod model;
mod motion;
mod piercing;
mod queries;
mod robustness;
mod rollback;
#[cfg(feature = "serde")]
mod saving;
mod sides;
mod skeletons;
mod sweeps;
pub(super) mod tile_maps;
pub(super) mod walls;
mod zones;

use super::*;
use std::array::from_fn;

pub(super) type Vector = [f32; AXES];
pub(super) type Outcome = Result<(), Error>;

/// A point in the plane z = 0.
pub(super) fn xy(x: f32, y: f32) -> Vector {
    from_fn(|k| [x, y, 0.0][k])
}

fn plus(a: Vector, b: Vector) -> Vector {
    from_fn(|k| a[k] + b[k])
}

fn minus(a: Vector, b: Vector) -> Vector {
    from_fn(|k| a[k] - b[k])
}

fn dot(a: Vector, b: Vector) -> f32 {
    (0..AXES).map(|k| a[k] * b[k]).sum()
}

/// Up to `most` either way on each axis.
fn scatter(rng: &mut Rng, most: f32) -> Vector {
    from_fn(|_| (2.0 * rng.f32() - 1.0) * most)
}

/// A rectangle, or a cuboid that is too deep for its depth to matter.
fn slab(width: f32, height: f32) -> Shape {
    block(from_fn(|k| [width, height, 4.0 * (width + height)][k]))
}

pub(super) fn ball_at(radius: f32, x: f32, y: f32) -> Body {
    Body::new(ball(radius)).at(xy(x, y))
}

fn wall_at(x: f32) -> Body {
    Body::fixed(slab(1.0, 10.0)).at(xy(x, 0.0))
}

/// A world that checks itself after each step and restore, and divides its thresholds.
pub(super) fn validated(divisor: usize) -> World {
    let mut world = World::new();
    world.validate_always(divisor);
    world
}

pub(super) fn world_of<const N: usize>(bodies: [Body; N]) -> (World, [BodyId; N]) {
    let mut world = validated(1);
    let ids = bodies.map(|body| world.insert(body).unwrap());
    (world, ids)
}

pub(super) fn pairs(contacts: impl Iterator<Item = Contact>) -> Vec<[BodyId; 2]> {
    contacts.map(|contact| [contact.a(), contact.b()]).collect()
}

/// Steps, and compares what began and what ended.
#[track_caller]
pub(super) fn assert_step(world: &mut World, began: &[[BodyId; 2]], ended: &[[BodyId; 2]]) {
    world.step();
    assert_eq!(pairs(world.began()), began, "began");
    assert_eq!(pairs(world.ended()), ended, "ended");
}

#[track_caller]
pub(super) fn only<T: std::fmt::Debug>(items: impl Iterator<Item = T>) -> T {
    let mut items: Vec<_> = items.collect();
    assert_eq!(items.len(), 1, "{items:?}");
    items.remove(0)
}

#[track_caller]
pub(super) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-5 * expected.abs().max(1.0), "{found} is not {expected}");
}

#[track_caller]
pub(super) fn assert_at(found: Vector, x: f32, y: f32) {
    (0..AXES).for_each(|k| assert_near(found[k], xy(x, y)[k]));
}

/// Bodies of mixed shapes that fly straight inside a box, and bounce off its walls.
struct Crowd {
    fliers: Vec<(BodyId, Vector, Vector)>,
    half_side: f32,
}

impl Crowd {
    fn new(world: &mut World, count: usize, dress: impl Fn(usize, Body) -> Body) -> Self {
        let (mut rng, half_side) = (Rng::with_seed(7), 0.7 * (count as f32).powf(1.0 / AXES as f32));
        let shapes = [ball(0.5), block([0.8; AXES]), Shape::capsule(xy(-0.3, 0.0), xy(0.3, 0.0), 0.3).unwrap()];
        let flier = |index: usize| {
            let position = scatter(&mut rng, half_side);
            let id = world.insert(dress(index, Body::new(shapes[index % 3].clone()).at(position))).unwrap();
            (id, position, scatter(&mut rng, 0.05))
        };
        Self { fliers: (0..count).map(flier).collect(), half_side }
    }

    /// Moves the first `count`.
    fn fly(&mut self, world: &mut World, count: usize) {
        for (id, position, velocity) in self.fliers.iter_mut().take(count) {
            *position = plus(*position, *velocity);
            *velocity = from_fn(|k| match position[k].abs() > self.half_side {
                true => -velocity[k].copysign(position[k]),
                false => velocity[k],
            });
            world.set_position(*id, *position).unwrap();
        }
    }
}
