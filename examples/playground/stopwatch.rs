//! What a tick costs.

use macroquad::time::get_time;
use std::collections::VecDeque;
use std::fmt;

/// A browser rounds its clock to between 0.1 and 1 ms, so only the mean of many ticks says much.
const LAPS: usize = 60;

#[derive(Default)]
pub struct Stopwatch {
    seconds: VecDeque<f64>,
}

impl Stopwatch {
    pub fn time<T>(&mut self, tick: impl FnOnce() -> T) -> T {
        // Not `Instant`, which panics on the web.
        let start = get_time();
        let outcome = tick();
        self.seconds.push_front(get_time() - start);
        self.seconds.truncate(LAPS);
        outcome
    }
}

impl fmt::Display for Stopwatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sum = self.seconds.iter().fold(0.0, |sum, lap| sum + lap);
        write!(formatter, "{:.2} ms a tick", 1e3 * sum / self.seconds.len().max(1) as f64)
    }
}
