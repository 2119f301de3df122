//! Walks a moving box through a level, a few cells at a time, nearest first.

use crate::entry::Entry;
use crate::lanes::{Boxes, LANES, first_lanes, load, set_bits};
use crate::point::{Point, greater, lesser, point};
use crate::search::{Runs, near, widen};
use crate::tier::{Level, Tier};
use fearless_simd::{Simd, f32x8, prelude::*};

/// Boxes are widened by this share of the coordinates involved, so that rounding never hides a graze.
const SLACK: f64 = 1e-6;

/// A box on a straight move. A ray is a box of no size.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Sweep<P> {
    pub min: P,
    pub max: P,
    pub delta: P,
}

impl<P: Point> Sweep<P> {
    /// Like [`Index::cast`](crate::index::Index::cast), through a short list.
    pub fn through(&self, entries: &[Entry<P>], mut limit: f32, found: &mut dyn FnMut(u32) -> f32) {
        let slack = Scale::of(self).slack(f64::from(limit));
        let min = point(|k| self.min[k] + lesser(self.delta[k], 0.0) * limit - 2.0 * slack as f32);
        let max = point(|k| self.max[k] + greater(self.delta[k], 0.0) * limit + 2.0 * slack as f32);
        for entry in entries.iter().filter(|entry| entry.touches(&min, &max)) {
            if self.span(widen(&entry.min), widen(&entry.max), slack, f64::from(limit)).is_some() {
                limit = lesser(limit, found(entry.id));
            }
        }
    }

    /// The times at which it starts and stops touching a region.
    #[inline(always)]
    fn span(&self, min: [f64; 3], max: [f64; 3], slack: f64, limit: f64) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0, limit);
        for k in 0..P::AXES {
            let (low, high) = (min[k] - f64::from(self.max[k]) - slack, max[k] - f64::from(self.min[k]) + slack);
            let per_delta = reciprocal(self.delta[k]);
            enter = greater(enter, lesser(low * per_delta, high * per_delta));
            leave = lesser(leave, greater(low * per_delta, high * per_delta));
        }
        (enter <= leave).then_some((enter, leave))
    }
}

/// Finite also for zero, so that no product is NaN.
#[inline(always)]
fn reciprocal(delta: f32) -> f64 {
    1.0 / if delta.abs() < 1e-37 { 1e-37 } else { f64::from(delta) }
}

#[derive(Clone, Copy)]
struct Scale {
    start: f64,
    length: f64,
}

impl Scale {
    #[inline(always)]
    fn of<P: Point>(sweep: &Sweep<P>) -> Self {
        let start = (0..P::AXES).fold(0.0, |most, k| greater(most, greater(-sweep.min[k], sweep.max[k])));
        let length = (0..P::AXES).fold(0.0, |most, k| greater(most, sweep.delta[k].abs()));
        Self { start: f64::from(start), length: f64::from(length) }
    }

    #[inline(always)]
    fn slack(self, time: f64) -> f64 {
        SLACK * (self.start + self.length * time) + 1e-30
    }
}

/// Gives the id of each box that the sweep may touch by `limit`, some perhaps twice. `found` returns a new limit.
#[inline(always)]
pub(crate) fn cast<S: Simd, P: Point>(
    simd: S,
    tier: &Tier<P>,
    level: &Level<P>,
    sweep: &Sweep<P>,
    limit: f32,
    found: impl FnMut(u32) -> f32,
) -> f32 {
    let scale = Scale::of(sweep);
    let (low, high, size) = (widen(&level.spread.low), widen(&level.spread.high), widen(&level.spread.size));
    let high = [high[0] + size[0], high[1] + size[1], high[2] + size[2]];
    let Some((mut from, leave)) = sweep.span(low, high, scale.slack(f64::from(limit)), f64::from(limit)) else {
        return limit;
    };

    // A stretch is long along x, where cells are consecutive, and a few rows deep.
    let mut stretch = f64::INFINITY;
    for k in 0..P::AXES {
        let length = level.layout.cell * if k == 0 { 6.0 } else { 3.0 } + f64::from(sweep.max[k] - sweep.min[k]);
        stretch = lesser(stretch, length * reciprocal(sweep.delta[k]).abs());
    }
    let mut walk = Walk {
        simd,
        boxes: tier.boxes(),
        sweep: *sweep,
        per_delta: point(|k| reciprocal(sweep.delta[k]) as f32),
        slack: 0.0,
        span: [0.0; 2],
        limit,
        queue: [(0.0, 0); QUEUE],
        queued: 0,
        found,
    };
    // After this many, reading every box costs less than walking on through empty space.
    let mut stretches_left = level.boxes.len() / (8 * LANES);
    loop {
        let end = lesser(leave, f64::from(walk.limit));
        let to = if stretches_left == 0 { end } else { lesser(from + stretch, end) };
        let slack = scale.slack(to);
        let (mut min, mut max) = ([0.0; 3], [0.0; 3]);
        for k in 0..P::AXES {
            let (a, b) = (from * f64::from(sweep.delta[k]), to * f64::from(sweep.delta[k]));
            min[k] = f64::from(sweep.min[k]) + lesser(a, b) - slack;
            max[k] = f64::from(sweep.max[k]) + greater(a, b) + slack;
        }
        walk.slack = slack as f32;
        walk.span = [(from * (1.0 - SLACK)) as f32, (to * (1.0 + SLACK)) as f32];
        near(level, tier.starts(level), min, max, &mut walk);
        walk.drain();
        if to >= lesser(leave, f64::from(walk.limit)) {
            return walk.limit;
        }
        from = to;
        stretches_left -= 1;
    }
}

const QUEUE: usize = 16;

struct Walk<'a, S, P, F> {
    simd: S,
    boxes: Boxes<'a, P>,
    sweep: Sweep<P>,
    per_delta: P,
    slack: f32,
    /// The times of the present stretch.
    span: [f32; 2],
    limit: f32,
    /// Boxes touched in this stretch: the time of entry, and the id.
    queue: [(f32, u32); QUEUE],
    queued: usize,
    found: F,
}

impl<S, P, F: FnMut(u32) -> f32> Walk<'_, S, P, F> {
    /// Nearest first, since a hit spares the exact test of all that lies behind it.
    #[inline(always)]
    fn drain(&mut self) {
        let mut left = core::mem::take(&mut self.queued);
        while left > 0 {
            let nearest = (1..left).fold(0, |best, i| if self.queue[i].0 < self.queue[best].0 { i } else { best });
            let (enter, id) = self.queue[nearest];
            if enter > self.limit {
                return;
            }
            left -= 1;
            self.queue[nearest] = self.queue[left];
            self.limit = lesser(self.limit, (self.found)(id));
        }
    }
}

impl<S: Simd, P: Point, F: FnMut(u32) -> f32> Runs for Walk<'_, S, P, F> {
    #[inline(always)]
    fn run(&mut self, mut at: usize, end: usize) {
        let simd = self.simd;
        loop {
            let (mut enter, mut leave) = (f32x8::splat(simd, self.span[0]), f32x8::splat(simd, self.span[1]));
            for k in 0..P::AXES {
                let low = (load(simd, self.boxes.min[k], at) - self.sweep.max[k] - self.slack) * self.per_delta[k];
                let high = (load(simd, self.boxes.max[k], at) - self.sweep.min[k] + self.slack) * self.per_delta[k];
                enter = enter.max(low.min(high));
                leave = leave.min(low.max(high));
            }
            let touched = enter.simd_le(leave).to_bitmask() as u32 & first_lanes(end - at);
            for lane in set_bits(touched) {
                self.queue[self.queued] = (enter[lane], self.boxes.ids[at + lane]);
                self.queued += 1;
            }
            if self.queued > QUEUE - LANES {
                self.drain();
            }
            at += LANES;
            if at >= end {
                return;
            }
        }
    }
}
