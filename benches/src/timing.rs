//! Timing in turns, so that the things compared share the machine's noise.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Samples in milliseconds.
#[derive(Default)]
pub struct Timings(pub Vec<f64>);

impl Timings {
    pub fn time<T>(&mut self, f: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(f());
        self.0.push(start.elapsed().as_secs_f64() * 1e3);
        result
    }

    pub fn median(&self) -> f64 {
        median(self.0.clone())
    }

    pub fn min(&self) -> f64 {
        self.0.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// The sample that only one in twenty exceeds. A game must fit this tick into its frame.
    pub fn slow(&self) -> f64 {
        let mut values = self.0.clone();
        values.sort_by(f64::total_cmp);
        values[values.len() * 19 / 20]
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One of the things that [`race`] compares. It does a round of work, and times the part that counts.
pub type Lane<'a> = Box<dyn FnMut(&mut Timings) + 'a>;

/// The mean milliseconds of each lane's rounds, as the median over blocks that the lanes take in turn.
pub fn race<const N: usize>(block: usize, mut lanes: [Lane<'_>; N]) -> [f64; N] {
    const BLOCKS: usize = 7;
    let mut means = [(); N].map(|()| Vec::new());
    // The first block warms up.
    for _ in 0..=BLOCKS {
        for (lane, means) in lanes.iter_mut().zip(&mut means) {
            let mut timings = Timings::default();
            (0..block).for_each(|_| lane(&mut timings));
            means.push(timings.mean());
        }
    }
    means.map(|means| median(means[1..].to_vec()))
}

/// The time that some rounds spent on the part that counts, for criterion.
pub fn only_timed(rounds: u64, mut round: impl FnMut(&mut Timings)) -> Duration {
    let mut timings = Timings::default();
    (0..rounds).for_each(|_| round(&mut timings));
    Duration::from_secs_f64(timings.0.iter().sum::<f64>() / 1e3)
}
