//! Thousands of enemies close in. WASD walks, the gun aims by itself, space sets off a blast, and R starts again.
//!
//! With `--headless` it plays some seconds with no window, and checks what it sees.

mod game;
mod keys;
mod view;

use game::{ENEMIES, Game, Input, PLAYER, TICK, WALL};
use macroquad::prelude::*;
use raak::{Error, Filter};

const ARENA: Rect = Rect { x: 0.0, y: 0.0, w: 960.0, h: 540.0 };

async fn play() -> Result<(), Error> {
    // The clock is the seed, since fastrand has no source of its own on the web.
    let start = || Game::new(ARENA, miniquad::date::now().to_bits());
    let (mut game, mut input, mut lag) = (start()?, Input::default(), 0.0);
    set_camera(&Camera2D { target: ARENA.center(), zoom: 2.0 / ARENA.size(), ..Camera2D::default() });
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::R) {
            game = start()?;
        }
        keys::read(&mut input);
        lag += get_frame_time().min(0.1);
        while lag >= TICK {
            game.tick(&input)?;
            (lag, input.blasts) = (lag - TICK, false);
        }
        view::draw(&game);
        if game.world.tick() < 180 {
            view::caption(keys::HELP, ARENA.center() + vec2(0.0, 80.0), 26.0, WHITE);
        }
        next_frame().await;
    }
    Ok(())
}

fn play_headless() -> Result<(), Error> {
    let mut game = Game::new(ARENA, 1)?;
    for tick in 0..120 {
        game.tick(&Input { walk: Vec2::from_angle(0.02 * tick as f32), blasts: false })?;
    }
    let walls = Filter::default().layers(WALL | PLAYER);
    for enemy in game.enemies.iter().filter_map(|&enemy| game.world.record(enemy)) {
        assert_eq!(game.world.overlapping(enemy.shape(), enemy.pose(), walls).len(), 0, "{enemy:?} is in a wall");
    }
    println!("{} enemies, and {} killed by 30 shots", game.enemies.len(), game.score);
    assert!(game.enemies.len() > ENEMIES - 100 && game.score > 60);
    Ok(())
}

fn main() -> Result<(), Error> {
    if std::env::args().any(|argument| argument == "--headless") {
        return play_headless();
    }
    let window = Conf {
        window_title: "Horde".into(),
        window_width: ARENA.w as i32,
        window_height: ARENA.h as i32,
        window_resizable: false,
        high_dpi: true,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async { play().await.unwrap_or_else(|error| error!("{}", error)) });
    Ok(())
}
