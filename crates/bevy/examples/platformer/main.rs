//! Plays the platformer with no window, at several frame rates, and fails unless each game goes the same way.
//!
//! `cargo run -p bevy_raak --features gizmos,levels --example bevy_platformer`

mod game;

use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use game::{Coin, Controls, Hero};
use std::time::Duration;

const TICKS: usize = 20 * 64;

/// Where the hero was in each fixed tick, and how many coins were left.
#[derive(Default, Resource)]
struct Replay(Vec<(Vec3, usize)>);

fn main() {
    let replays = [144, 60, 20].map(play);
    assert!(replays.iter().all(|replay| *replay == replays[0]), "the frame rate has changed the game");
    let (coins, last) = (replays[0][0].1, replays[0].iter().position(|&(_, coins)| coins == 0));
    println!("all {coins} coins were collected by tick {}, at each frame rate", last.expect("a coin is left"));
}

fn play(frames_a_second: u32) -> Vec<(Vec3, usize)> {
    let mut app = App::new();
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/platformer").into(),
        ..Default::default()
    };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets, game::plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / frames_a_second))
        .init_resource::<Replay>()
        .add_systems(FixedPreUpdate, run_right);
    for _ in 0..100_000 {
        app.update();
        if let Some(replay) = app.world().resource::<Replay>().0.get(..TICKS) {
            return replay.to_vec();
        }
    }
    panic!("the level has not loaded");
}

/// Holds right, and jumps at each wall.
fn run_right(
    hero: Single<(&Hero, &Transform)>,
    coins: Query<&Coin>,
    mut controls: ResMut<Controls>,
    mut replay: ResMut<Replay>,
) {
    *controls = Controls { run: 1.0, jump: hero.0.is_at_wall };
    replay.0.push((hero.1.translation, coins.count()));
}
