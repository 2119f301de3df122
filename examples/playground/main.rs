//! Scenes that show raak at work: `cargo run --release --example playground`.
//!
//! With `--trace`, it prints the status line whenever that changes. On the web it always hands that line to the page.

mod horde;
mod pair;
mod platformer;
mod stopwatch;
mod storm;
mod swarm;
mod view;
mod wall;

use macroquad::prelude::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

trait Scene {
    fn help(&self) -> &'static str;

    fn status(&self) -> String;

    /// Reads the keys and the mouse, once a frame.
    fn input(&mut self) -> Result {
        Ok(())
    }

    fn tick(&mut self) -> Result;

    fn seconds_per_tick(&self) -> f32 {
        TICK
    }

    fn draw(&self);
}

const IS_WEB: bool = cfg!(target_arch = "wasm32");
const TICK: f32 = 1.0 / 60.0;
/// A scene that cannot keep up slows down, instead of freezing the window.
const MOST_SECONDS_PER_FRAME: f64 = 0.02;

type Start = fn() -> Result<Box<dyn Scene>>;

const SCENES: [(KeyCode, &str, Start); 6] = [
    (KeyCode::Key1, "Two shapes", || Ok(Box::new(pair::Pair::new()?))),
    (KeyCode::Key2, "Thin wall", || Ok(Box::new(wall::Wall::new()?))),
    (KeyCode::Key3, "Stress test", || Ok(Box::new(swarm::Swarm::new()?))),
    (KeyCode::Key4, "Platformer", || Ok(Box::new(platformer::Platformer::new()?))),
    (KeyCode::Key5, "Bullet storm", || Ok(Box::new(storm::Storm::new()?))),
    (KeyCode::Key6, "Horde", || Ok(Box::new(horde::Horde::new()?))),
];

async fn run(traces: bool) -> Result {
    let (mut current, mut scene) = (0, SCENES[0].2()?);
    let (mut lag, mut traced) = (0.0, String::new());
    while !is_key_pressed(KeyCode::Escape) {
        let chosen = SCENES.iter().position(|scene| is_key_pressed(scene.0)).or(view::clicked_tab(SCENES.len()));
        if let Some(index) = chosen.or(is_key_pressed(KeyCode::R).then_some(current)) {
            (current, scene, lag) = (index, SCENES[index].2()?, 0.0);
        }

        scene.input()?;
        let (tick, deadline) = (scene.seconds_per_tick(), get_time() + MOST_SECONDS_PER_FRAME);
        lag = (lag + get_frame_time()).min(tick + 0.1);
        while lag >= tick {
            scene.tick()?;
            lag = if get_time() < deadline { lag - tick } else { 0.0 };
        }

        let status = scene.status();
        view::begin_frame();
        scene.draw();
        view::draw_frame(&SCENES.map(|scene| scene.1), current, scene.help(), &status);
        if traces && status != traced {
            trace(&format!("{}: {status}", SCENES[current].1));
            traced = status;
        }
        next_frame().await;
    }
    Ok(())
}

/// The web has no standard output.
fn trace(line: &str) {
    if IS_WEB { debug!("{}", line) } else { println!("{line}") }
}

fn main() {
    let traces = match std::env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [] => IS_WEB,
        [flag] if flag == "--trace" => true,
        _ => fail("the only option is --trace"),
    };
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    if cfg!(target_os = "linux") && !has_display {
        fail("there is no display to open a window on; the swarm and level examples need none");
    }
    let (window_width, window_height) = (view::CANVAS.w as i32, view::CANVAS.h as i32);
    let window = Conf { window_title: "raak".into(), window_width, window_height, high_dpi: true, ..Conf::default() };
    macroquad::Window::from_config(window, async move { run(traces).await.unwrap_or_else(|error| fail(error)) });
}

fn fail(error: impl std::fmt::Display) -> ! {
    // Unlike `eprintln`, this also reaches a browser's console.
    error!("playground: {}", error);
    std::process::exit(1)
}
