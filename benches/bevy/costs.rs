//! What the plugin adds to the cost of raak itself, and to that of a game's own systems.

use crate::{Engine, Scene, Velocity, game, race, steer, turned};
use bevy::prelude::*;
use bevy_raak::raak::{Body, Shape, World};
use bevy_raak::{RaakPlugin, d3};

pub fn report() {
    println!("{:52} {:>9} {:>9} {:>6}", "", "µs", "base µs", "ratio");
    let rows = [
        ("10,000 entities, beside their bodies in a raak::World", entities()),
        ("30,000 bones with no collider, beside no plugin", bones()),
        ("a capsule that is squashed, beside one that is not", squash()),
    ];
    for (name, [time, base]) in rows {
        println!("{name:52} {time:9.1} {base:9.1} {:6.2}", time / base);
    }
}

fn entities() -> [f64; 2] {
    let scene = Scene { name: "", movers: 10_000, walls: 0, has_boxes: false };
    let ([mut bare, mut app], mut world) =
        ([Engine::None, Engine::Raak].map(|engine| game(engine, scene)), World::new());
    let mut all = bare.world_mut().query::<(&Transform, &Velocity)>();
    let mut bodies = Vec::new();
    for (transform, velocity) in all.iter(bare.world()) {
        let place = transform.translation.xy();
        bodies.push((world.insert(Body::new(Shape::circle(0.5).unwrap()).at(place)).unwrap(), place, velocity.0));
    }
    let mut tick = || {
        for (id, place, velocity) in &mut bodies {
            *velocity = turned(*velocity);
            *place += *velocity;
            world.set_position(*id, *place).unwrap();
        }
        world.step();
    };
    let [bare, plugin, plain] = race([&mut || bare.update(), &mut || app.update(), &mut tick]);
    [plugin - bare, plain]
}

/// One of the skeletons holds a sword.
fn bones() -> [f64; 2] {
    let [mut with, mut without] = [true, false].map(|has_plugin| {
        let mut app = App::new();
        app.add_systems(Update, steer);
        let mut tip = Entity::PLACEHOLDER;
        for _ in 0..3_000 {
            let bone = || (Transform::default(), Velocity(Vec2::X));
            let root = app.world_mut().spawn(bone()).id();
            tip = (1..10).fold(root, |parent, _| app.world_mut().spawn((bone(), ChildOf(parent))).id());
        }
        if has_plugin {
            app.add_plugins(RaakPlugin::default());
            app.world_mut().entity_mut(tip).insert(bevy_raak::Collider::new(Circle::new(1.0)));
        }
        app
    });
    race([&mut || with.update(), &mut || without.update()])
}

fn squash() -> [f64; 2] {
    let [mut squashed, mut steady] = [0.2, 0.0].map(|depth| {
        let mut app = App::new();
        app.add_plugins(d3::RaakPlugin::default());
        app.add_systems(Update, move |mut transform: Single<&mut Transform>, mut frame: Local<u8>| {
            *frame = (*frame + 1) % 8;
            transform.scale.y = 1.0 - depth * f32::from(*frame + 1) / 8.0;
        });
        app.world_mut().spawn(d3::Collider::new(Capsule3d::new(0.5, 1.0)));
        app
    });
    race([&mut || squashed.update(), &mut || steady.update()])
}
