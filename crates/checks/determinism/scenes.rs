//! The scenes, for either dimension. Their own arithmetic is only what every target rounds alike.

use super::*;
use fastrand::Rng;
use std::array::from_fn;

type Vector = [f32; AXES];

#[derive(Default)]
struct Hash(u64);

impl Hash {
    fn word(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn numbers(&mut self, number: f32, vectors: &[Vector]) {
        vectors.iter().flatten().chain([&number]).for_each(|number| self.word(number.to_bits().into()));
    }

    fn hit(&mut self, hit: BodyHit) {
        self.word(hit.body().to_bits() ^ u64::from(hit.part()) << 16);
        self.numbers(hit.time(), &[hit.point(), hit.normal(), hit.position()]);
    }

    fn manifold(&mut self, manifold: Manifold) {
        manifold.points().for_each(|point| self.numbers(point.depth(), &[point.position(), manifold.normal()]));
    }
}

fn xy(x: f32, y: f32) -> Vector {
    from_fn(|k| [x, y, 0.0][k])
}

fn scatter(rng: &mut Rng, most: f32) -> Vector {
    from_fn(|_| (rng.u16(..) as f32 / 32768.0 - 1.0) * most)
}

/// Flies straight, spins, and bounces off the walls of a box.
#[derive(Clone)]
struct Flier {
    id: BodyId,
    position: Vector,
    velocity: Vector,
    spin: f32,
}

impl Flier {
    fn launch(world: &mut World, body: Body, rng: &mut Rng, half_side: f32, speed: f32) -> Result<Self, Error> {
        let (position, velocity) = (scatter(rng, half_side), scatter(rng, speed));
        let spin = if rng.bool() { scatter(rng, 0.1)[0] } else { 0.0 };
        Ok(Self { id: world.insert(body.at(position))?, position, velocity, spin })
    }

    fn fly(&mut self, world: &mut World, half_side: f32) -> Result<(), Error> {
        for (position, velocity) in self.position.iter_mut().zip(&mut self.velocity) {
            *position += *velocity;
            if position.abs() > half_side {
                *velocity = -velocity.copysign(*position);
            }
        }
        world.set_pose(self.id, turned(self.position, self.spin * world.tick() as f32))
    }
}

fn common_shapes() -> Result<[Shape; 3], Error> {
    Ok([ball(0.5)?, block(from_fn(|k| [0.9, 0.7, 0.8][k]))?, Shape::capsule(xy(0.0, -0.3), xy(0.0, 0.3), 0.3)?])
}

fn every_shape(rng: &mut Rng) -> Result<Vec<Shape>, Error> {
    let more = [
        Shape::point(),
        Shape::segment(xy(-2.0, 0.1), xy(2.0, 0.3))?,
        Shape::hull(&[(); 9].map(|()| scatter(rng, 0.7)))?.scaled(from_fn::<_, AXES, _>(|k| [1.3, 0.7, 1.0][k]))?,
        Shape::compound(&common_shapes()?.map(|shape| (shape, turned(scatter(rng, 0.5), 0.4))))?,
        ball(0.4)?.offset(xy(0.5, 0.2))?,
    ];
    Ok(common_shapes()?.into_iter().chain(more).chain(own_shapes()?).collect())
}

/// Every kind of shape, body, sweep, query and mover, with edits and rollbacks.
pub fn zoo() -> Result<u64, Error> {
    const HALF_SIDE: f32 = if AXES == 2 { 6.0 } else { 3.5 };
    let (mut world, mut rng, mut hash) = (World::new(), Rng::with_seed(1), Hash::default());
    let (shapes, ground) = (every_shape(&mut rng)?, world.insert(ground()?)?);
    let lift = world.insert(Body::fixed(block(from_fn(|k| [3.0, 0.4, 3.0][k]))?).at(xy(-8.0, -5.6)))?;
    let movers = [Mover::default(), Mover::default().step_height(0.6).snap_to_floor(0.3), Mover::top_down()];
    let mut walkers = Vec::new();
    for (index, shape) in shapes.iter().take(3).chain(&own_shapes()?[..1]).enumerate() {
        let walker = Body::new(shape.clone()).at(xy(4.0 * index as f32 - 8.0, -4.5)).swept();
        walkers.push(world.insert(walker)?);
    }

    let blade = Zone::new(1, shapes[2].clone()).pose(turned(xy(0.9, 0.0), 1.0)).hit_once();
    let zones = Zones::new([blade, Zone::new(2, ball(0.3)?).pose(xy(0.0, -0.6)).only_moving(xy(0.0, -1.0))])?;
    let launch = |world: &mut World, rng: &mut Rng, index: usize| {
        let body = Body::new(shapes[index % shapes.len()].clone());
        let (body, speed) = match rng.u8(..9) {
            0 => (body.swept(), 0.5),
            1 if index.is_multiple_of(2) => (body.swept_to_first(2), 5.0),
            1 => (body.swept_to_first_solid(), 5.0),
            2 => (body.swept().sensor().hit_once(), 9.0),
            3 => (body.zones(&zones).mirrored(), 0.2),
            4 => (body.margin(scatter(rng, 0.3)[0]), 0.1),
            5 => (body.layers(Layers::new(2, 1)).events_for(2), 0.1),
            _ => (body, 0.1),
        };
        Flier::launch(world, body, rng, HALF_SIDE, speed)
    };
    let mut fliers =
        (0..5 * shapes.len()).map(|index| launch(&mut world, &mut rng, index)).collect::<Result<Vec<_>, _>>()?;

    let (mut saved, mut history) = ((world.snapshot(), fliers.clone()), History::new(1, 4)?);
    let puppet = world.insert(Body::new(ball(0.3)?).zones(&zones).swept())?;
    for tick in 0..60 {
        fliers.iter_mut().try_for_each(|flier| flier.fly(&mut world, HALF_SIDE))?;
        world.set_pose(puppet, turned(xy(0.0, 0.0), 0.1 * tick as f32))?;
        world.set_zone_pose(puppet, 1, turned(scatter(&mut rng, 2.0), tick as f32))?;
        world.set_position(lift, xy(0.02 * tick as f32 - 8.0, 0.01 * tick as f32 - 5.6))?;
        for (&walker, mover) in walkers.iter().zip(movers.iter().cycle()) {
            let moved = world.move_and_slide(walker, from_fn::<_, AXES, _>(|k| [0.09, -0.3, 0.02][k]), mover)?;
            hash.numbers(f32::from(moved.is_grounded()), &[moved.position(), moved.bounce(xy(1.0, -2.0), 0.5)]);
        }
        let index = tick as usize % fliers.len();
        world.remove(fliers[index].id);
        fliers[index] = launch(&mut world, &mut rng, index)?;
        match tick % 20 {
            5 => world.edit_shape(ground, |shape| dig(shape, tick))?,
            9 => saved = (world.snapshot(), fliers.clone()),
            13 => {
                world.restore(&saved.0);
                fliers.clone_from(&saved.1);
            }
            17 => world.shift_origin(scatter(&mut rng, 0.1))?,
            _ => {}
        }
        for shape in shapes.iter().cycle().skip(3 * tick as usize).take(3) {
            ask(&world, shape, fliers[index].id, &mut rng, &mut hash);
        }
        assert!(world.step().contacts() > 10);
        history.record(&world);
        let (start, filter) = (scatter(&mut rng, 5.0), Filter::default().preferring_zones());
        if let Some(past) = history.rewound(&world, 2.3) {
            past.cast_ray_all(start, start.map(|x| -2.0 * x), filter).for_each(|hit| hash.hit(hit));
        }
        hash.word(world.state_hash());
    }
    Ok(hash.0)
}

fn ask(world: &World, shape: &Shape, id: BodyId, rng: &mut Rng, hash: &mut Hash) {
    let (start, delta, filter) = (scatter(rng, 5.0), scatter(rng, 12.0), Filter::default().with_sensors().with_zones());
    let pose = turned(start, delta[0]);
    let casts = [
        world.cast_ray(start, delta, filter),
        world.cast_shape(shape, pose, delta, filter),
        world.cast_body(id, delta, filter),
    ];
    casts.into_iter().flatten().chain(world.cast_ray_all(start, delta, filter)).for_each(|hit| hash.hit(hit));
    world.bodies_at(start, filter).chain(world.bodies_in(start, delta, filter)).for_each(|id| hash.word(id.to_bits()));
    world.overlapping(shape, pose, filter).for_each(|overlap| hash.manifold(overlap.manifold()));
    world.nearest(start, 3, filter).for_each(|near| hash.numbers(near.distance(), &[near.point()]));
    world.contacts_of(id).flat_map(|contact| world.manifolds(&contact)).for_each(|manifold| hash.manifold(manifold));
    hash.word(world.cast_ray_any(start, delta, filter).into());
    hash.word(world.would_overlap(id, pose, filter).into());
    if let Some(other) = world.record(id) {
        hash.numbers(distance(shape, pose, other.shape(), other.pose()), &[other.bounds().min(), other.bounds().max()]);
    }
}

/// Enough bodies for eight threads, in the shapes that have vector kernels.
pub fn crowd() -> Result<u64, Error> {
    const HALF_SIDE: f32 = if AXES == 2 { 100.0 } else { 17.0 };
    let (mut world, mut rng, mut hash) = (World::new(), Rng::with_seed(2), Hash::default());
    let (shapes, mut fliers) = (common_shapes()?, Vec::new());
    for index in 0..17_000 {
        let body = Body::new(shapes[(index % 8usize).saturating_sub(5)].clone());
        let (body, speed) = if index % 100 == 0 { (body.swept(), 8.0) } else { (body, 0.05) };
        fliers.push(Flier::launch(&mut world, body, &mut rng, HALF_SIDE, speed)?);
    }
    world.insert(Body::fixed(every_shape(&mut rng)?.swap_remove(6).scaled([9.0; AXES])?))?;
    for moving in [17_000, 17_000, 17_000, 17_000, 300] {
        fliers[..moving].iter_mut().try_for_each(|flier| flier.fly(&mut world, HALF_SIDE))?;
        if world.tick() == 2 {
            Crowd::new(1).separate(&mut world)?;
        }
        assert!(world.step().contacts() > 5000);
        (0..10).for_each(|index| ask(&world, &shapes[index % 3], fliers[index].id, &mut rng, &mut hash));
        hash.word(world.state_hash());
    }
    Ok(hash.0)
}
