//! Walks a moving box through a level, a few cells at a time, nearest first.

use crate::entry::Entry;
use crate::lanes::{Boxes, LANES, PACKED, first_lanes, load};
use crate::point::{Point, greater, lesser, point};
use crate::prefetch::prefetch_item;
use crate::search::{Runs, near, widen};
use crate::tier::{Level, Tier};
use crate::touched::Touched;
use core::ops::{Add, Mul, Sub};
use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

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
    pub fn through(&self, entries: &[Entry<P>], mut limit: f32, found: Found<'_>) {
        let (slack, per_delta) = (Scale::of(self).slack(f64::from(limit)), self.per_delta());
        let min = point(|k| self.min[k] + lesser(self.delta[k], 0.0) * limit - 2.0 * slack as f32);
        let max = point(|k| self.max[k] + greater(self.delta[k], 0.0) * limit + 2.0 * slack as f32);
        for entry in entries.iter().filter(|entry| entry.touches(&min, &max)) {
            if self.span(&per_delta, [widen(&entry.min), widen(&entry.max)], slack, f64::from(limit)).is_some() {
                let mut touched = Touched::new();
                (touched.ids[0], touched.len) = (entry.id, 1);
                limit = found(&mut touched, limit);
            }
        }
    }

    /// The times at which it starts and stops touching a region.
    #[inline(always)]
    fn span(&self, per_delta: &[f64; 3], [min, max]: [[f64; 3]; 2], slack: f64, limit: f64) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0, limit);
        for k in 0..P::AXES {
            let (low, high) = (min[k] - f64::from(self.max[k]) - slack, max[k] - f64::from(self.min[k]) + slack);
            enter = greater(enter, lesser(low * per_delta[k], high * per_delta[k]));
            leave = lesser(leave, greater(low * per_delta[k], high * per_delta[k]));
        }
        (enter <= leave).then_some((enter, leave))
    }

    /// Finite also for zero, so that no product is NaN.
    #[inline(always)]
    fn per_delta(&self) -> [f64; 3] {
        let reciprocal = |delta: f64| 1.0 / if delta.abs() < 1e-37 { 1e-37 } else { delta };
        let [x, y, z] = widen(&self.delta);
        [reciprocal(x), reciprocal(y), reciprocal(z)]
    }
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

/// Takes the boxes of a stretch and the latest time still of interest, and returns a new one.
pub(crate) type Found<'a> = &'a mut dyn FnMut(&mut Touched, f32) -> f32;

/// A sweep on its way through the levels.
pub(crate) struct Walk<S, P> {
    simd: S,
    sweep: Sweep<P>,
    scale: Scale,
    per_delta: [f64; 3],
    pub limit: f32,
    touched: Touched,
}

impl<S: Simd, P: Point> Walk<S, P> {
    #[inline(always)]
    pub fn new(simd: S, sweep: &Sweep<P>, limit: f32) -> Self {
        let (scale, per_delta) = (Scale::of(sweep), sweep.per_delta());
        Self { simd, sweep: *sweep, scale, per_delta, limit, touched: Touched::new() }
    }

    /// Gives each box of the level that the sweep may touch by its limit, some perhaps twice.
    #[inline(always)]
    pub fn through(&mut self, tier: &Tier<P>, level: &Level<P>, found: Found<'_>) {
        let Self { simd, sweep, scale, per_delta, .. } = *self;
        let (low, high, size) = (widen(&level.spread.low), widen(&level.spread.high), widen(&level.spread.size));
        let (region, limit) = ([low, [high[0] + size[0], high[1] + size[1], high[2] + size[2]]], f64::from(self.limit));
        let Some((mut from, leave)) = sweep.span(&per_delta, region, scale.slack(limit), limit) else { return };

        // A stretch is long along x, where cells are consecutive, and a few rows deep.
        let mut length = f64::INFINITY;
        for k in 0..P::AXES {
            let along = level.layout.cell * if k == 0 { 5.0 } else { 2.5 } + f64::from(sweep.max[k] - sweep.min[k]);
            length = lesser(length, along * per_delta[k].abs());
        }
        // After this many, reading every box costs less than walking on through empty space.
        let mut stretches_left = level.boxes.len() / (8 * LANES);
        // In a crowd the first stretch is mostly the last.
        let mut next_length = 0.5 * length;
        loop {
            let end = lesser(leave, f64::from(self.limit));
            let to = if stretches_left == 0 { end } else { lesser(from + next_length, end) };
            let slack = scale.slack(to);
            let (mut min, mut max) = ([0.0; 3], [0.0; 3]);
            for k in 0..P::AXES {
                let (a, b) = (from * f64::from(sweep.delta[k]), to * f64::from(sweep.delta[k]));
                min[k] = f64::from(sweep.min[k]) + lesser(a, b) - slack;
                max[k] = f64::from(sweep.max[k]) + greater(a, b) + slack;
            }
            let mut stretch = Stretch {
                simd,
                boxes: tier.columns.boxes(),
                sweep,
                per_delta: point(|k| per_delta[k] as f32),
                slack: slack as f32,
                span: [(from * (1.0 - SLACK)) as f32, (to * (1.0 + SLACK)) as f32],
                limit: &mut self.limit,
                touched: &mut self.touched,
                found,
            };
            near(level, tier.starts(level), min, max, &mut stretch);
            if stretch.touched.len > 0 {
                stretch.hand_on();
            }
            if to >= lesser(leave, f64::from(self.limit)) {
                return;
            }
            (from, next_length) = (to, length);
            stretches_left -= 1;
        }
    }
}

/// Collects the boxes that a sweep touches between two times.
struct Stretch<'a, S, P> {
    simd: S,
    boxes: Boxes<'a, P>,
    sweep: Sweep<P>,
    per_delta: P,
    slack: f32,
    span: [f32; 2],
    limit: &'a mut f32,
    /// Until it is handed on, it has positions in place of ids.
    touched: &'a mut Touched,
    found: Found<'a>,
}

impl<S: Simd, P: Point> Stretch<'_, S, P> {
    /// The times at which the sweep crosses the lower and the upper side of boxes along one axis.
    #[inline(always)]
    fn crossings<T: Sub<f32, Output = T> + Add<f32, Output = T> + Mul<f32, Output = T>>(
        &self,
        k: usize,
        min: T,
        max: T,
    ) -> [T; 2] {
        let Self { sweep, per_delta, slack, .. } = self;
        [(min - sweep.max[k] - *slack) * per_delta[k], (max - sweep.min[k] + *slack) * per_delta[k]]
    }

    #[inline(always)]
    fn hand_on(&mut self) {
        for place in 0..self.touched.len {
            let entry = self.boxes.entry(self.touched.ids[place] as usize);
            let mut enter = self.span[0];
            for k in 0..P::AXES {
                let [low, high] = self.crossings(k, entry.min[k], entry.max[k]);
                enter = greater(enter, lesser(low, high));
            }
            (self.touched.ids[place], self.touched.times[place]) = (entry.id, enter);
        }
        *self.limit = (self.found)(self.touched, *self.limit);
        self.touched.len = 0;
    }
}

impl<S: Simd, P: Point> Runs for Stretch<'_, S, P> {
    #[inline(always)]
    fn run(&mut self, start: usize, end: usize) {
        // An empty run reads the first boxes, which are in the cache, rather than branch.
        let (simd, (mut at, end)) = (self.simd, core::hint::select_unpredictable(start < end, (start, end), (0, 0)));
        loop {
            prefetch_item(self.boxes.ids, at);
            let (mut enter, mut leave) = (f32x8::splat(simd, self.span[0]), f32x8::splat(simd, self.span[1]));
            for k in 0..P::AXES {
                let [low, high] =
                    self.crossings(k, load(simd, self.boxes.min[k], at), load(simd, self.boxes.max[k], at));
                enter = enter.max(low.min(high));
                leave = leave.min(low.max(high));
            }
            let lanes = (enter.simd_le(leave).to_bitmask() as u32 & first_lanes(end - at)) as u8 as usize;
            let positions = u32x8::load_array_ref(simd, &PACKED.lanes[lanes]) + at as u32;
            positions.store_slice(&mut self.touched.ids[self.touched.len..][..LANES]);
            self.touched.len += usize::from(PACKED.counts[lanes]);
            if self.touched.is_full() {
                self.hand_on();
            }
            at += LANES;
            if at >= end {
                return;
            }
        }
    }
}
