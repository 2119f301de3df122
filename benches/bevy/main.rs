//! Races the plugin against avian used for collision alone, on one thread, and compares the contacts that they find.
//! Then it measures what the plugin itself costs.
//!
//! `cargo run --release --ignore-rust-version --manifest-path benches/bevy/Cargo.toml`
//!
//! A frame is one fixed tick: a system steers every entity's `Transform`, and another reads the contacts that began.

mod costs;

use avian2d::dynamics::solver::islands::{IslandPlugin, IslandSleepingPlugin};
use avian2d::dynamics::{ccd::CcdPlugin, integrator::IntegratorPlugin};
use avian2d::prelude as avian;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Engine {
    None,
    Raak,
    Avian,
}

#[derive(Clone, Copy)]
struct Scene {
    name: &'static str,
    movers: u32,
    walls: u32,
    has_boxes: bool,
}

const SCENES: [Scene; 4] = [
    Scene { name: "1,000 circles", movers: 1_000, walls: 0, has_boxes: false },
    Scene { name: "10,000 circles", movers: 10_000, walls: 0, has_boxes: false },
    Scene { name: "5,000 circles and boxes", movers: 5_000, walls: 0, has_boxes: true },
    Scene { name: "200 among 10,000 walls", movers: 200, walls: 10_000, has_boxes: true },
];

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Default, Resource)]
struct Began(usize);

fn main() {
    println!("{:26} {:>9} {:>9} {:>6} {:>18}", "scene", "raak µs", "avian µs", "lead", "contacts begun");
    for scene in SCENES {
        let [mut bare, mut ours, mut theirs] = [Engine::None, Engine::Raak, Engine::Avian].map(|it| game(it, scene));
        let [base, raak, avian] = race([&mut || bare.update(), &mut || ours.update(), &mut || theirs.update()]);
        let [raak, avian] = [raak - base, avian - base];
        let [ours, theirs] = [ours, theirs].map(|app| app.world().resource::<Began>().0);
        // They differ by a few grazes.
        assert!(ours.abs_diff(theirs) * 20 < ours, "{}: {ours} contacts began, and {theirs} in avian", scene.name);
        println!("{:26} {raak:9.0} {avian:9.0} {:6.1} {ours:8} {theirs:9}", scene.name, avian / raak);
    }
    println!();
    costs::report();
}

/// The median microseconds of each job, as they take turns.
fn race<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let rounds: Vec<_> = (0..15)
        .map(|_| {
            jobs.each_mut().map(|job| {
                let start = Instant::now();
                (0..10).for_each(|_| job());
                start.elapsed() / 10
            })
        })
        .collect();
    std::array::from_fn(|job| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[job]).collect();
        times.select_nth_unstable(rounds.len() / 2).1.as_secs_f64() * 1e6
    })
}

fn game(engine: Engine, scene: Scene) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<Began>()
        .add_systems(FixedUpdate, steer);
    match engine {
        Engine::None => &mut app,
        Engine::Raak => {
            app.add_plugins(bevy_raak::RaakPlugin::default()).add_systems(Update, count::<bevy_raak::Began>)
        }
        Engine::Avian => {
            // All of its dynamics that it runs without. The solver has nothing to do for sensors, and gets one substep.
            let plugins = (avian::PhysicsPlugins::default().build())
                .disable::<avian::PhysicsInterpolationPlugin>()
                .disable::<avian::ForcePlugin>()
                .disable::<IntegratorPlugin>()
                .disable::<CcdPlugin>()
                .disable::<IslandPlugin>()
                .disable::<IslandSleepingPlugin>();
            app.add_plugins(plugins).insert_resource(avian::SubstepCount(1));
            app.add_systems(Update, count::<avian::CollisionStart>)
        }
    };
    app.finish();
    app.cleanup();

    let side = 1.6 * ((scene.movers + scene.walls) as f32).sqrt();
    for k in 0..scene.movers + scene.walls {
        let share = |step: f64| (f64::from(k) * step).fract() as f32;
        let (is_wall, is_box) = (k >= scene.movers, scene.has_boxes && k % 2 == 0);
        let mut entity =
            app.world_mut().spawn(Transform::from_xyz(side * share(0.754_877), side * share(0.569_84), 0.0));
        if !is_wall {
            entity.insert(Velocity(0.1 * Vec2::from_angle(k as f32)));
        }
        match engine {
            Engine::None => {}
            Engine::Raak => {
                let shape = if is_box { bevy_raak::Shape::rect(1.0, 0.8) } else { bevy_raak::Shape::circle(0.5) };
                entity.insert(if is_wall {
                    bevy_raak::Collider::fixed(shape)
                } else {
                    bevy_raak::Collider::new(shape)
                });
            }
            Engine::Avian => {
                entity.insert(if is_box { avian::Collider::rectangle(1.0, 0.8) } else { avian::Collider::circle(0.5) });
                // Two colliders with no rigid body never meet.
                match is_wall {
                    true => entity.insert(avian::RigidBody::Static),
                    false => entity.insert((avian::RigidBody::Kinematic, avian::Sensor, avian::CollisionEventsEnabled)),
                };
            }
        }
    }
    app
}

fn steer(mut all: Query<(&mut Transform, &mut Velocity)>) {
    for (mut transform, mut velocity) in &mut all {
        velocity.0 = turned(velocity.0);
        transform.translation += velocity.0.extend(0.0);
    }
}

fn turned(velocity: Vec2) -> Vec2 {
    Vec2::new(0.9995, 0.031619).rotate(velocity)
}

fn count<M: Message>(mut messages: MessageReader<M>, mut began: ResMut<Began>) {
    began.0 += messages.read().count();
}
