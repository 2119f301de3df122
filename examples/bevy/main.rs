//! The platformer in a window. The arrow keys run, and space jumps. Save its level in Tiled, and the game reloads it.
//!
//! `cargo run --manifest-path examples/bevy/Cargo.toml`

#[path = "../../crates/bevy/examples/platformer/game.rs"]
#[expect(dead_code, reason = "a player sees walls without being told")]
mod game;

use bevy::prelude::*;
use game::Controls;

fn main() -> AppExit {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/bevy/examples/platformer").into();
    App::new()
        .add_plugins((DefaultPlugins.set(AssetPlugin { file_path, ..default() }), game::plugin))
        .add_systems(Startup, spawn_camera)
        .add_systems(FixedPreUpdate, read_keys)
        .run()
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Transform::from_xyz(288.0, -104.0, 0.0).with_scale(Vec3::splat(0.5))));
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    let run = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    *controls = Controls { run, jump: keys.pressed(KeyCode::Space) };
}
