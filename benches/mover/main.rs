//! 2,000 characters run and jump through a tile level, with raak's mover and with rapier's character controller.
//!
//! `cargo bench -p raak-benches --features peers --bench mover [WORD]` runs the rows whose name holds the word.

mod level;
mod raak;
#[cfg(feature = "peers")]
mod rapier;

use level::{Crowd, Form, Ground, Level};
use raak_benches::timing::{Timings, median};

const BLOCKS: usize = 6;
const TICKS_PER_BLOCK: usize = 10;

/// Moves characters, which pass through each other.
trait Engine {
    /// Returns where the character ended and whether it is on the ground.
    fn walk(&mut self, character: usize, delta: [f32; 2]) -> ([f32; 2], bool);
    /// Whatever else the engine does in a tick.
    fn step(&mut self);
}

struct Run {
    name: &'static str,
    engine: Box<dyn Engine>,
    crowd: Crowd,
    moves: Timings,
    steps: Timings,
}

impl Run {
    fn new(name: &'static str, engine: impl Engine + 'static, level: &Level) -> Self {
        let (moves, steps) = Default::default();
        let mut run = Self { name, engine: Box::new(engine), crowd: Crowd::new(level), moves, steps };
        // The characters land and spread out.
        run.play(30);
        (run.moves, run.steps) = Default::default();
        run
    }

    fn play(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.moves.time(|| self.crowd.tick(|character, delta| self.engine.walk(character, delta)));
            self.steps.time(|| self.engine.step());
        }
    }

    fn whole_tick(&self) -> f64 {
        median(self.moves.0.iter().zip(&self.steps.0).map(|(moves, step)| moves + step).collect())
    }
}

fn compare(name: &str, level: &Level, ground: Ground, form: Form) {
    let mut runs = [
        Run::new("raak", raak::Raak::new(level, ground, form), level),
        #[cfg(feature = "peers")]
        Run::new("rapier", rapier::Rapier::with_colliders(level, ground, form), level),
        #[cfg(feature = "peers")]
        Run::new("rapier bare", rapier::Rapier::bare(level, ground, form), level),
    ];
    // In turns, so that the engines share the machine's noise.
    for _ in 0..BLOCKS {
        runs.iter_mut().for_each(|run| run.play(TICKS_PER_BLOCK));
    }
    assert_eq!(runs[0].crowd.count_in_walls(level), 0, "raak left characters inside walls");
    for run in &runs {
        let (moves, tick, crowd) = (run.moves.median(), run.whole_tick(), &run.crowd);
        println!(
            "{name:<16} {:<11} {moves:>8.3} {tick:>8.3} {:>7.1} {:>7.1} {:>8.0}% {:>8.0}% {:>8}",
            run.name,
            moves / runs[0].moves.median(),
            tick / runs[0].whole_tick(),
            100.0 * crowd.share_grounded(),
            100.0 * crowd.share_of_speed(),
            crowd.count_in_walls(level),
        );
    }
}

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let level = Level::new();
    println!("Milliseconds for all moves and for a whole tick, and each as a multiple of raak's.");
    println!("{:<28}    moves     tick   moves    tick  grounded     speed in walls", "");
    for ground in [Ground::Map, Ground::Boxes] {
        for form in [Form::Box, Form::Capsule] {
            let name = format!("{form:?}-on-{ground:?}").to_lowercase();
            if name.contains(&word) {
                compare(&name, &level, ground, form);
            }
        }
    }
}
