//! Times raak against itself, to show what features, rest, size, threads and awkward layouts cost.
//!
//! `cargo bench --bench targets [GROUP...]`. docs/performance.md has the method.

mod cliffs;
mod features;
mod kit;
mod scaling;

use raak_benches::game::Game;
use raak_benches::scenes::Scene;
use raak_benches::timing::Lane;

const GROUPS: [(&str, fn()); 12] = [
    ("sweeps", features::sweeps),
    ("translate", features::slow_translate),
    ("queries", features::queries_between_writes),
    ("tiles", features::tile_map),
    ("rollback", features::rollback),
    ("crowd", kit::crowd),
    ("history", kit::history),
    ("rest", scaling::rest),
    ("cliffs", cliffs::all),
    ("size", scaling::size),
    ("threads", scaling::threads),
    ("layouts", scaling::layouts),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let Some(unknown) = wanted.iter().find(|name| GROUPS.iter().all(|group| group.0 != *name)) {
        eprintln!("error: no group is called {unknown}; choose from {}", GROUPS.map(|group| group.0).join(", "));
        std::process::exit(2);
    }
    for (name, run) in GROUPS.iter().filter(|group| wanted.is_empty() || wanted.iter().any(|name| name == group.0)) {
        println!("\n{name}");
        if ["threads", "crowd"].contains(name) { run() } else { pool(1).install(run) }
    }
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start")
}

fn scene(name: &str, n: usize) -> Scene {
    Scene::new(name, n, 1).expect("known scene")
}

/// Whole ticks of a scene.
fn ticks(mut scene: Scene, mut game: Game) -> Lane<'static> {
    Box::new(move |timings| {
        scene.advance();
        timings.time(|| game.tick(&scene));
    })
}

fn plain_ticks(scene: Scene) -> Lane<'static> {
    let game = Game::new(&scene);
    ticks(scene, game)
}

/// Prints a time, and its ratio to the one that it is judged by.
fn show(what: &str, ms: f64, base: f64) {
    println!("  {what:<48} {ms:>10.5} ms {:>7.3}", ms / base);
}
