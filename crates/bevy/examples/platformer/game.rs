//! A small platformer: a level file, a lift, coins, and a hero who moves in fixed ticks.
//!
//! It knows nothing of windows or keys. `main.rs` plays it without either, and `examples/bevy` with both.

use bevy_app::prelude::*;
use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_raak::levels::{LevelPart, LevelPlugin, LevelRoot};
use bevy_raak::{Began, Collider, CollisionsMut, Drawing, Mover, RaakPlugin};
use bevy_shape::prelude::*;
use bevy_time::Time;
use bevy_transform::prelude::*;

/// In pixels and seconds.
const GRAVITY: f32 = 900.0;
const RUN_SPEED: f32 = 110.0;
const JUMP_SPEED: f32 = 240.0;
const LIFT_SPEED: f32 = 50.0;

/// What the player holds down.
#[derive(Default, Resource)]
pub struct Controls {
    /// From -1 for left to 1 for right.
    pub run: f32,
    pub jump: bool,
}

#[derive(Component, Default)]
pub struct Hero {
    velocity: Vec2,
    is_grounded: bool,
    pub is_at_wall: bool,
}

#[derive(Component)]
pub struct Coin;

#[derive(Component)]
struct Lift {
    bottom: f32,
    rise: f32,
    travelled: f32,
}

pub fn plugin(app: &mut App) {
    app.add_plugins((RaakPlugin::default().gizmos(Drawing::default()), LevelPlugin))
        .init_resource::<Controls>()
        .add_systems(Startup, spawn_level)
        .add_systems(FixedUpdate, (move_lifts, move_hero).chain())
        .add_observer(bring_to_life);
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(LevelRoot::new(assets.load("level.tmx")));
}

/// The hero is a child of his spawn point, so a level that is loaded again starts afresh.
fn bring_to_life(added: On<Add<LevelPart>>, parts: Query<(&LevelPart, &Transform)>, mut commands: Commands) -> Result {
    let (part, transform) = parts.get(added.entity)?;
    let Some(object) = part.object() else { return Ok(()) };
    match object.class() {
        "Coin" => _ = commands.entity(added.entity).insert(Coin),
        "Lift" => {
            let rise = object.properties().number("rise").ok_or("a lift needs a rise")?;
            commands.entity(added.entity).insert(Lift { bottom: transform.translation.y, rise, travelled: 0.0 });
        }
        "Spawn" => {
            let body = Collider::new(Capsule2d::new(6.0, 10.0));
            commands.spawn((Hero::default(), body, ChildOf(added.entity))).observe(collect);
        }
        _ => {}
    }
    Ok(())
}

fn collect(began: On<Began>, coins: Query<&Coin>, mut commands: Commands) {
    if coins.contains(began.b()) {
        commands.entity(began.b()).despawn();
    }
}

fn move_lifts(mut lifts: Query<(&mut Lift, &mut Transform)>, time: Res<Time>) {
    for (mut lift, mut transform) in &mut lifts {
        lift.travelled = (lift.travelled + LIFT_SPEED * time.delta_secs()) % (2.0 * lift.rise);
        transform.translation.y = lift.bottom + lift.rise - (lift.travelled - lift.rise).abs();
    }
}

fn move_hero(
    mut collisions: CollisionsMut,
    hero: Single<(Entity, &mut Hero, &mut Transform)>,
    (controls, time): (Res<Controls>, Res<Time>),
) -> Result {
    let (entity, mut hero, mut transform) = hero.into_inner();
    let rise = if controls.jump && hero.is_grounded { JUMP_SPEED } else { hero.velocity.y };
    let velocity = Vec2::new(RUN_SPEED * controls.run, rise - GRAVITY * time.delta_secs());
    let moved = collisions.move_and_slide(entity, &mut transform, velocity * time.delta_secs(), &Mover::default())?;
    *hero = Hero { velocity: moved.slide(velocity), is_grounded: moved.is_grounded(), is_at_wall: moved.is_at_wall() };
    Ok(())
}
