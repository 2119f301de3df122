//! The game of examples/games/horde, and what its whole tick costs.

#[path = "../games/horde/game.rs"]
mod game;
#[path = "../games/horde/keys.rs"]
mod keys;
#[path = "../games/horde/view.rs"]
mod view;

use crate::stopwatch::Stopwatch;
use crate::view::STAGE;
use crate::{Result, Scene};
use game::{Game, Input};

pub struct Horde {
    game: Game,
    input: Input,
    stopwatch: Stopwatch,
}

impl Horde {
    pub fn new() -> Result<Self> {
        Ok(Self { game: Game::new(STAGE, 1)?, input: Input::default(), stopwatch: Stopwatch::default() })
    }
}

impl Scene for Horde {
    fn help(&self) -> &'static str {
        keys::HELP
    }

    fn status(&self) -> String {
        let Game { enemies, score, blast, .. } = &self.game;
        let blast = if blast.is_some() { "charging" } else { "ready" };
        format!("{} enemies, {}, {score} kills, blast {blast}", enemies.len(), self.stopwatch)
    }

    fn input(&mut self) -> Result {
        keys::read(&mut self.input);
        Ok(())
    }

    fn tick(&mut self) -> Result {
        self.stopwatch.time(|| self.game.tick(&self.input))?;
        self.input.blasts = false;
        Ok(())
    }

    fn draw(&self) {
        view::draw(&self.game);
    }
}
