//! Walks a moving box through the levels, a few cells at a time, nearest first.

use crate::Layers;
use crate::lanes::{LANES, load};
use crate::layout::aspect;
use crate::level::{Boxes, Run, Runs};
use crate::point::{Point, greater, lesser, point};
use crate::proxies::{Housed, Proxies};
use crate::ranked::{Ranked, Visit};
use fearless_simd::{Simd, f32x8, prelude::*};

/// Boxes are widened by this share of the coordinates involved, so that rounding never hides a graze.
const SLACK: f64 = 1e-6;

/// A box on a straight move. A ray is a box of no size.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Sweep<P> {
    pub min: P,
    pub max: P,
    pub delta: P,
}

/// A sweep on its way. Times are in double precision, so that a step of one cell is not lost far along a long ray.
struct Walk<'a, 'b, S, P> {
    simd: S,
    proxies: &'a Proxies<P>,
    sweep: Sweep<P>,
    /// Finite also where the delta is zero, so that no product is NaN.
    per_delta: [f64; 3],
    /// The largest coordinate of the start, and of the delta.
    scale: [f64; 2],
    limit: f32,
    ranked: Ranked,
    visit: Visit<'b>,
}

/// Gives each id with a box that the sweep may touch by `limit`, some perhaps twice, and returns the last limit.
#[inline(always)]
pub(crate) fn cast<S: Simd, P: Point>(
    simd: S,
    proxies: &Proxies<P>,
    sweep: &Sweep<P>,
    limit: f32,
    layers: &dyn Fn(Layers) -> bool,
    visit: Visit<'_>,
) -> f32 {
    let (mut per_delta, mut scale) = ([0.0; 3], [0.0; 2]);
    for k in 0..P::AXES {
        per_delta[k] = 1.0 / if sweep.delta[k].abs() < 1e-37 { 1e-37 } else { f64::from(sweep.delta[k]) };
        scale[0] = greater(scale[0], greater(-sweep.min[k], sweep.max[k]).into());
        scale[1] = greater(scale[1], sweep.delta[k].abs().into());
    }
    let mut walk = Walk { simd, proxies, sweep: *sweep, per_delta, scale, limit, ranked: Ranked::new(), visit };
    for housed in proxies.levels() {
        if layers(housed.level.shared.union.layers) {
            walk.through(housed);
        }
    }
    walk.limit
}

impl<S: Simd, P: Point> Walk<'_, '_, S, P> {
    #[inline(always)]
    fn slack(&self, time: f64) -> f64 {
        SLACK * (self.scale[0] + self.scale[1] * time) + 1e-30
    }

    #[inline(always)]
    fn through(&mut self, housed: Housed<'_, P>) {
        let (Self { sweep, per_delta, .. }, level) = (&*self, housed.level);
        let (sweep, per_delta) = (*sweep, *per_delta);
        let (mut from, mut leave, mut length) = (0.0, f64::from(self.limit), f64::INFINITY);
        let slack = self.slack(leave);
        for k in 0..P::AXES {
            let low = (f64::from(level.bounds[0][k]) - f64::from(sweep.max[k]) - slack) * per_delta[k];
            let high = (f64::from(level.bounds[1][k]) - f64::from(sweep.min[k]) + slack) * per_delta[k];
            (from, leave) = (greater(from, lesser(low, high)), lesser(leave, greater(low, high)));
            // A stretch is long along x, where cells are consecutive, and about a row deep.
            let along = level.layout.cell * greater(5.0, 1.25 * aspect::<P>(k)) + (sweep.max[k] - sweep.min[k]);
            length = lesser(length, f64::from(along) * per_delta[k].abs());
        }
        if from > leave {
            return;
        }
        // After this many, reading every box costs less than walking on through empty space.
        let (view, mut stretches_left) = (housed.view(), level.entries.len() / (8 * LANES));
        // In a crowd the first stretch is mostly the last.
        let mut next_length = 0.5 * length;
        loop {
            let end = lesser(leave, f64::from(self.limit));
            let to = if stretches_left == 0 { end } else { lesser(from + next_length, end) };
            let (slack, mut min, mut max) = (self.slack(to), P::default(), P::default());
            for k in 0..P::AXES {
                let (a, b) = (from * f64::from(sweep.delta[k]), to * f64::from(sweep.delta[k]));
                min[k] = (f64::from(sweep.min[k]) + lesser(a, b) - slack) as f32;
                max[k] = (f64::from(sweep.max[k]) + greater(a, b) + slack) as f32;
            }
            let mut stretch = Stretch {
                boxes: view.boxes,
                tier: housed.number,
                per_delta: point(|k| per_delta[k] as f32),
                slack: slack as f32,
                times: [(from * (1.0 - SLACK)) as f32, (to * (1.0 + SLACK)) as f32],
                walk: self,
            };
            view.runs_near(&min, &max, &mut stretch);
            self.flush(housed.number);
            if to >= lesser(leave, f64::from(self.limit)) {
                return;
            }
            (from, next_length) = (to, length);
            stretches_left -= 1;
        }
    }

    #[inline(always)]
    fn flush(&mut self, tier: usize) {
        let lives = self.proxies.has_outdated(tier).then_some(|id| self.proxies.lives_in(tier, id));
        self.limit = self.ranked.flush(lives, self.limit, self.visit);
    }
}

/// Collects the boxes that a sweep touches between two times, by the slab test.
struct Stretch<'a, 'b, 'c, S, P> {
    walk: &'c mut Walk<'a, 'b, S, P>,
    boxes: Boxes<'c>,
    tier: usize,
    per_delta: P,
    slack: f32,
    times: [f32; 2],
}

impl<S: Simd, P: Point> Runs for Stretch<'_, '_, '_, S, P> {
    #[inline(always)]
    fn take(&mut self, run: Run) {
        let (simd, sweep, mut at) = (self.walk.simd, self.walk.sweep, run.start);
        loop {
            let (mut enter, mut leave) = (f32x8::splat(simd, self.times[0]), f32x8::splat(simd, self.times[1]));
            for k in 0..P::AXES {
                let [min, max] = self.boxes.sides(simd, k, at);
                let low = (min - sweep.max[k] - self.slack) * self.per_delta[k];
                let high = (max - sweep.min[k] + self.slack) * self.per_delta[k];
                (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
            }
            let touched = enter.simd_le(leave) & self.boxes.in_run(simd, at, &run);
            if self.walk.ranked.add(load(simd, self.boxes.tags, at), enter, touched) {
                self.walk.flush(self.tier);
            }
            at += LANES;
            if at >= run.end {
                return;
            }
        }
    }
}
