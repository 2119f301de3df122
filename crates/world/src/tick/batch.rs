//! The exact tests of a page's candidates, in batches by kind of pair.

use super::Scene;
use crate::Space;
use crate::contact::{Detail, List, Marks, Pair, Stored};
use crate::store::Flags;
use alloc::vec::Vec;
use raak_broad::internal::scratch;
use raak_narrow::internal::{RawManifold, Vector};

/// A kind is two shape classes of three bits each, or this.
const SPECIAL: u8 = 64;

#[derive(Clone, Default)]
pub(super) struct Batch<D: Space> {
    /// The candidates that are near enough for an exact test, and their kinds.
    near: Vec<Pair>,
    kinds: Vec<u8>,
    order: Vec<u32>,
    outcomes: Vec<Option<Stored<D>>>,
}

impl<D: Space> Batch<D> {
    /// Adds the contacts among a page's sorted candidates to `found`. `old` is the page's list of the last step.
    pub fn test(&mut self, scene: &Scene<'_, D>, page: usize, candidates: &[Pair], old: &List<D>, found: &mut List<D>) {
        let (count, kinds) = match scene.has_unchanged || scene.bodies.census.special > 0 {
            true => self.sift::<true>(scene, page, candidates),
            false => self.sift::<false>(scene, page, candidates),
        };
        found.contacts.reserve(count);
        if kinds == 0 {
            return test_balls(scene, page, &self.near[..count], found);
        }
        let first_special = self.order_by_kind(count);
        self.test_shapes(scene, page, first_special, count, found);
        if first_special < count {
            for &at in &self.order[first_special..count] {
                scene.test_pair(page, self.near[at as usize], old, found);
            }
            found.sort();
        }
    }

    /// Drops duplicates and pairs whose bounding circles are apart. Returns how many are left, and their kinds together.
    ///
    /// This loop takes the cache misses. It has no branch to mispredict, so that many of them overlap.
    #[inline(always)]
    fn sift<const READS_FLAGS: bool>(&mut self, scene: &Scene<'_, D>, page: usize, candidates: &[Pair]) -> (usize, u8) {
        let (near, kinds) = (scratch(&mut self.near, candidates.len()), scratch(&mut self.kinds, candidates.len()));
        let (mut count, mut all_kinds, mut last) = (0, 0, Pair(!candidates[0].0));
        for &pair in candidates {
            let slots = pair.slots(page);
            let (a, b) = (scene.bodies.form(slots[0]), scene.bodies.form(slots[1]));
            let offset = D::position(&b.pose) - D::position(&a.pose);
            let reach = D::reach(&a.shape) + D::reach(&b.shape);
            let mut keep = offset.dot(offset) <= reach * reach * 1.0001;
            let mut kind = D::class(&a.shape) << 3 | D::class(&b.shape);
            if READS_FLAGS {
                let is_special = scene.either_has(slots, Flags::SPECIAL);
                keep = (keep | is_special) & scene.either_has(slots, Flags::CHANGED);
                kind = if is_special { SPECIAL } else { kind };
            }
            (near[count], kinds[count]) = (pair, kind);
            count += usize::from(keep & (pair != last));
            all_kinds |= kind;
            last = pair;
        }
        (count, all_kinds)
    }

    /// Returns where the special pairs start in the order.
    fn order_by_kind(&mut self, count: usize) -> usize {
        let mut starts = [0u32; SPECIAL as usize + 1];
        self.kinds[..count].iter().for_each(|&kind| starts[usize::from(kind)] += 1);
        let mut start = 0;
        for count in &mut starts {
            start += core::mem::replace(count, start);
        }
        let first_special = starts[usize::from(SPECIAL)] as usize;
        let order = scratch(&mut self.order, count);
        for (&kind, at) in self.kinds[..count].iter().zip(0..) {
            order[starts[usize::from(kind)] as usize] = at;
            starts[usize::from(kind)] += 1;
        }
        first_special
    }

    fn test_shapes(&mut self, scene: &Scene<'_, D>, page: usize, plain: usize, count: usize, found: &mut List<D>) {
        let outcomes = scratch(&mut self.outcomes, count);
        outcomes.fill(None);
        for &at in &self.order[..plain] {
            let pair = self.near[at as usize];
            let [a, b] = pair.slots(page).map(|slot| scene.bodies.form(slot).placed());
            if let Some(manifold) = D::contact(a, b, 0.0) {
                outcomes[at as usize] = Some(found.store(pair, Marks::NONE, &Detail::plain(manifold)));
            }
        }
        let (order, mut hits) = (&mut self.order[..plain], 0);
        for (outcome, at) in outcomes.iter().zip(0..) {
            if let Some(slot) = order.get_mut(hits) {
                *slot = at;
            }
            hits += usize::from(outcome.is_some());
        }
        found.contacts.extend(order[..hits].iter().filter_map(|&at| outcomes[at as usize]));
    }
}

fn test_balls<D: Space>(scene: &Scene<'_, D>, page: usize, near: &[Pair], found: &mut List<D>) {
    for &pair in near {
        let [a, b] = pair.slots(page).map(|slot| scene.bodies.form(slot));
        let [radius_a, radius_b] = [a, b].map(|form| D::as_ball(&form.shape).unwrap_or(0.0));
        let manifold = RawManifold::<D>::of_balls(D::position(&a.pose), radius_a, D::position(&b.pose), radius_b);
        if manifold.depth() > 0.0 {
            found.contacts.push(Stored::plain(pair, &manifold));
        }
    }
}
