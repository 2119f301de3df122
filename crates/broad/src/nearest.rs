//! Visits boxes in about the order of their distance from a point.
//!
//! In a crowd, the answer is in the cells around the point. If a few growing windows do not settle it, the summaries of
//! the level's blocks lead to it, however far it is and however rare its layer.

use crate::Layers;
use crate::lanes::{LANES, first_lanes, load, places, set_bits};
use crate::level::{ANY_CONTINUES, BLOCK, Boxes, Run, Runs};
use crate::point::{Point, greater, lesser, point};
use crate::proxies::{Housed, Proxies};
use crate::ranked::{Ranked, Visit};
use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

/// The share of the coordinates by which distances are lessened, so that rounding never hides a tie.
const SLACK: f32 = 2e-6;

struct Search<'a, 'b, S, P> {
    simd: S,
    proxies: &'a Proxies<P>,
    housed: Housed<'a, P>,
    boxes: Boxes<'a>,
    point: P,
    slack: f32,
    /// If only some layers are wanted.
    layers: Option<u32>,
    /// The boxes that are further than the first and no further than the second are given.
    ring: [f32; 2],
    limit: f32,
    ranked: Ranked,
    visit: Visit<'b>,
}

/// Gives each id on the layers with a box within `limit`, some perhaps twice, and returns the last limit.
#[inline(always)]
pub(crate) fn nearest<S: Simd, P: Point>(
    simd: S,
    proxies: &Proxies<P>,
    point: P,
    mut limit: f32,
    layers: Option<u32>,
    visit: Visit<'_>,
) -> f32 {
    let slack = (0..P::AXES).fold(1e-18, |slack, k| greater(slack, SLACK * point[k].abs()));
    for housed in proxies.levels() {
        let shared = housed.level.shared;
        if layers.is_none_or(|layers| shared.union.layers.member_of() & layers != 0) {
            let (boxes, layers, ranked) = (housed.view().boxes, layers.filter(|_| shared.is_mixed), Ranked::new());
            let ring = [-1.0; 2];
            limit = Search { simd, proxies, housed, boxes, point, slack, layers, ring, limit, ranked, visit }.run();
        }
    }
    limit
}

impl<S: Simd, P: Point> Search<'_, '_, S, P> {
    #[inline(always)]
    fn run(&mut self) -> f32 {
        let (view, level) = (self.housed.view(), self.housed.level);
        let mut radius = 1.5 * level.layout.cell;
        for _ in 0..(level.summaries.len().ilog2() / 2).min(4) {
            self.ring = [self.ring[1], lesser(radius, self.limit)];
            let half = self.ring[1] * (1.0 + 2.0 * SLACK) + 2.0 * self.slack;
            let (min, max) = (point::<P>(|k| self.point[k] - half), point::<P>(|k| self.point[k] + half));
            view.runs_near(&min, &max, self);
            self.flush();
            if self.limit <= self.ring[1] {
                return self.limit;
            }
            radius *= 2.0;
        }
        self.ring = [self.ring[1], f32::INFINITY];
        self.by_summaries();
        self.limit
    }

    /// Takes the nearest block first, which leaves a limit that most others are beyond.
    #[inline(always)]
    fn by_summaries(&mut self) {
        let (simd, count) = (self.simd, self.housed.level.summaries.len());
        let summaries = self.housed.tier.summaries(self.housed.level);
        let (mut nearest, mut which) = (f32x8::splat(simd, f32::INFINITY), u32x8::splat(simd, 0));
        for at in (0..count).step_by(LANES) {
            let distances = self.distances(&summaries, at);
            let is_nearer = distances.simd_lt(nearest) & places(simd, at).simd_lt(count as u32);
            (nearest, which) = (is_nearer.select(distances, nearest), is_nearer.select(places(simd, at), which));
        }
        let first =
            which[nearest.simd_eq(nearest.reduce_min()).to_bitmask().trailing_zeros() as usize % LANES] as usize;
        self.take_block(first, &summaries);
        for at in (0..count).step_by(LANES) {
            let distances = self.distances(&summaries, at);
            let is_wanted = (load(simd, summaries.tags, at) & self.layers.unwrap_or(0)).simd_gt(0).to_bitmask();
            let is_near = distances.simd_le(self.limit).to_bitmask() & first_lanes(count - at);
            for lane in set_bits(if self.layers.is_some() { is_near & is_wanted } else { is_near }) {
                if at + lane != first && distances[lane] <= self.limit {
                    self.take_block(at + lane, &summaries);
                }
            }
        }
    }

    #[inline(always)]
    fn take_block(&mut self, block: usize, summaries: &Boxes<'_>) {
        if self.layers.is_none_or(|layers| summaries.tags[block] & layers != 0) {
            let end = self.housed.level.entries.len().min((block + 1) * BLOCK);
            self.take(Run { start: block * BLOCK, end, skipped: ANY_CONTINUES });
            self.flush();
        }
    }

    #[inline(always)]
    fn distances(&self, boxes: &Boxes<'_>, at: usize) -> f32x8<S> {
        let mut square = f32x8::splat(self.simd, 0.0);
        for k in 0..P::AXES {
            let [min, max] = boxes.sides(self.simd, k, at);
            let gap = (min - self.point[k]).max(-max + self.point[k]).max(0.0);
            square += gap * gap;
        }
        (square.sqrt() * (1.0 - SLACK) - self.slack).max(0.0)
    }

    #[inline(always)]
    fn flush(&mut self) {
        let (proxies, tier, layers) = (self.proxies, self.housed.number, self.layers);
        let is_on = move |layers: u32, own: Layers| own.member_of() & layers != 0;
        let passes =
            move |id| proxies.lives_in(tier, id) && layers.is_none_or(|it| is_on(it, proxies.roles().layers(id)));
        let passes = (proxies.has_outdated(tier) || layers.is_some()).then_some(passes);
        self.limit = self.ranked.flush(passes, self.limit, self.visit);
    }
}

impl<S: Simd, P: Point> Runs for Search<'_, '_, S, P> {
    #[inline(always)]
    fn take(&mut self, run: Run) {
        let mut at = run.start;
        loop {
            let distances = self.distances(&self.boxes, at);
            let in_ring = distances.simd_gt(self.ring[0]) & distances.simd_le(lesser(self.ring[1], self.limit));
            let which = in_ring & self.boxes.in_run(self.simd, at, &run);
            if self.ranked.add(load(self.simd, self.boxes.tags, at), distances, which) {
                self.flush();
            }
            at += LANES;
            if at >= run.end {
                return;
            }
        }
    }
}
