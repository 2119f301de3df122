//! The boxes that touch a region.

use crate::Layers;
use crate::lanes::{LANES, load, store};
use crate::level::{Boxes, ID, Run, Runs};
use crate::point::Point;
use crate::proxies::Proxies;
use fearless_simd::{Simd, prelude::*};

const BATCH: usize = 64;

/// Gives, in batches, each id with a box that touches the region, some perhaps twice, while `each` asks for more.
#[inline(always)]
pub(crate) fn touching<S: Simd, P: Point>(
    simd: S,
    proxies: &Proxies<P>,
    corners: [P; 2],
    layers: &dyn Fn(Layers) -> bool,
    each: &mut dyn FnMut(&mut [u32]) -> bool,
) {
    let mut batch = Batch { ids: [0; BATCH + LANES], len: 0, each, goes_on: true };
    for housed in proxies.levels() {
        if batch.goes_on && layers(housed.level.shared.union.layers) {
            let (view, checked) = (housed.view(), batch.len);
            let mut search =
                Search { simd, proxies, tier: housed.number, boxes: view.boxes, corners, checked, batch: &mut batch };
            view.runs_near(&corners[0], &corners[1], &mut search);
            search.drop_outdated();
        }
    }
    batch.flush();
}

struct Batch<'a> {
    ids: [u32; BATCH + LANES],
    len: usize,
    each: &'a mut dyn FnMut(&mut [u32]) -> bool,
    goes_on: bool,
}

impl Batch<'_> {
    #[inline(always)]
    fn flush(&mut self) {
        let len = core::mem::take(&mut self.len);
        self.goes_on = self.goes_on && (len == 0 || (self.each)(&mut self.ids[..len]));
    }
}

struct Search<'a, 'b, S, P> {
    simd: S,
    proxies: &'a Proxies<P>,
    tier: usize,
    boxes: Boxes<'a>,
    corners: [P; 2],
    /// The ids before this one are from other levels.
    checked: usize,
    batch: &'a mut Batch<'b>,
}

impl<S: Simd, P: Point> Search<'_, '_, S, P> {
    #[inline(always)]
    fn drop_outdated(&mut self) {
        if self.proxies.has_outdated(self.tier) {
            let Batch { ids, len, .. } = self.batch;
            for at in self.checked..core::mem::replace(len, self.checked) {
                ids[*len] = ids[at];
                *len += usize::from(self.proxies.lives_in(self.tier, ids[at]));
            }
        }
    }
}

impl<S: Simd, P: Point> Runs for Search<'_, '_, S, P> {
    #[inline(always)]
    fn take(&mut self, run: Run) {
        let (simd, [min, max], mut at) = (self.simd, &self.corners.clone(), run.start);
        loop {
            let touch = self.boxes.touching(simd, at, min, max) & self.boxes.in_run(simd, at, &run);
            store((load(simd, self.boxes.tags, at) & ID).compress(touch), &mut self.batch.ids, self.batch.len);
            self.batch.len += touch.to_bitmask().count_ones() as usize;
            if self.batch.len > BATCH {
                self.drop_outdated();
                self.batch.flush();
                self.checked = 0;
            }
            at += LANES;
            if at >= run.end || !self.batch.goes_on {
                return;
            }
        }
    }
}
