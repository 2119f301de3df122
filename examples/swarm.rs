//! Thousands of mixed bodies drift and spin for a few seconds. The count is an optional argument.

use raak::{Body, BodyId, Error, Pose, Shape, World};
use std::process::ExitCode;
use std::time::{Duration, Instant};

struct Drifter {
    id: BodyId,
    position: [f32; 2],
    velocity: [f32; 2],
    angle: f32,
    spin: f32,
}

impl Drifter {
    fn advance(&mut self, side: f32) {
        for (position, velocity) in self.position.iter_mut().zip(&mut self.velocity) {
            *position += *velocity;
            if !(0.0..side).contains(position) {
                *velocity = -*velocity;
            }
        }
        self.angle += self.spin;
    }
}

fn run(count: usize) -> Result<(), Error> {
    let shapes = [
        Shape::circle(0.5)?,
        Shape::rect(1.0, 0.7)?,
        Shape::capsule([-0.4, 0.0], [0.4, 0.0], 0.3)?,
        Shape::polygon(&[[-0.5, -0.4], [0.5, -0.4], [0.6, 0.2], [0.0, 0.6], [-0.6, 0.2]])?,
    ];
    let side = (2.5 * count as f32).sqrt();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut world = World::new();
    let mut drifters = Vec::new();
    for shape in shapes.iter().cycle().take(count) {
        let position = [rng.f32() * side, rng.f32() * side];
        let id = world.insert(Body::new(shape.clone()).at(position))?;
        let [x, y, spin] = [(); 3].map(|()| 0.2 * (rng.f32() - 0.5));
        drifters.push(Drifter { id, position, velocity: [x, y], angle: 0.0, spin });
    }

    println!("{count} bodies");
    for _ in 0..6 {
        let (mut spent, mut ticks, mut began) = (Duration::ZERO, 0, 0);
        while spent < Duration::from_millis(500) {
            let start = Instant::now();
            for drifter in &mut drifters {
                drifter.advance(side);
                world.set_pose(drifter.id, Pose::new(drifter.position, drifter.angle))?;
            }
            world.step();
            began += world.began().count();
            spent += start.elapsed();
            ticks += 1;
        }
        let (tick, contacts, began) = (world.tick(), world.contacts().count(), began / ticks);
        let milliseconds = 1e3 * spent.as_secs_f64() / ticks as f64;
        println!("tick {tick:>7}: {contacts} contacts, {began} begin a tick, {milliseconds:.3} ms a tick");
    }
    Ok(())
}

fn main() -> ExitCode {
    let given = std::env::args().nth(1).unwrap_or_else(|| "10000".into());
    let outcome = match given.parse() {
        Ok(count) if count <= raak::MAX_BODIES => run(count).map_err(|error| error.to_string()),
        _ => Err(format!("the count is {given:?}; give a whole number up to {}", raak::MAX_BODIES)),
    };
    outcome.inspect_err(|message| eprintln!("swarm: {message}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
