//! The exact tests of a page's candidates, in batches by kind of pair.

use super::Scene;
use crate::Space;
use crate::contact::{Detail, List, Marks, PAGE_SLOTS, Pair, Stored};
use crate::store::{Core, Flags};
use alloc::vec::Vec;
use raak_broad::internal::{make_room, prefetch, prefetch_bytes, scratch};
use raak_narrow::internal::{RawManifold, Vector};

/// A kind is two shape classes of three bits each, or this.
const SPECIAL: u8 = 64;
/// How many candidates ahead a large world starts to load a body.
const AHEAD: usize = 96;

#[derive(Clone, Default)]
pub(super) struct Batch<D: Space> {
    /// The candidates that are near enough for an exact test, and their kinds.
    near: Vec<Pair>,
    kinds: Vec<u8>,
    order: Vec<u32>,
    outcomes: Vec<Option<Stored<D>>>,
}

impl<D: Space> Batch<D> {
    pub fn reserve(&mut self, candidates: usize, near: usize) {
        make_room(&mut self.near, candidates);
        make_room(&mut self.kinds, near);
        make_room(&mut self.order, near);
        make_room(&mut self.outcomes, near);
    }

    /// Adds the contacts among a page's sorted candidates to `found`. `old` is the page's list of the last step.
    pub fn test(&mut self, scene: &Scene<'_, D>, page: usize, candidates: &[Pair], old: &List<D>, found: &mut List<D>) {
        let (count, are_balls) = match scene.has_unchanged || scene.bodies.census.special > 0 {
            true => self.sift::<true>(scene, page, candidates),
            false => self.sift::<false>(scene, page, candidates),
        };
        found.contacts.reserve(count);
        if are_balls {
            return test_balls(scene, page, &self.near[..count], found);
        }
        let first_special = self.order_by_kind(scene, page, count);
        self.test_shapes(scene, page, first_special, count, found);
        if first_special < count {
            let mut start = 0;
            for pair in self.order[first_special..count].iter().map(|&at| self.near[at as usize]) {
                start += old.contacts[start..]
                    .iter()
                    .take_while(|old| old.pair.place_in_page() < pair.place_in_page())
                    .count();
                scene.test_pair(page, pair, (old, start), found);
            }
            found.sort();
        }
    }

    /// Drops the pairs whose bounding circles are apart. Returns how many are left, and whether all
    /// are plain balls.
    ///
    /// This loop takes the cache misses. It has no branch to mispredict, so that many of them overlap.
    #[inline(always)]
    fn sift<const CAREFUL: bool>(&mut self, scene: &Scene<'_, D>, page: usize, candidates: &[Pair]) -> (usize, bool) {
        let near = scratch(&mut self.near, candidates.len());
        let (cores, own) = (&scene.bodies.cores[..], &scene.bodies.cores[page * PAGE_SLOTS..]);
        let (mut count, mut kinds) = (0, 0);
        let ahead = if scene.bodies.is_large() { AHEAD } else { candidates.len() };
        let load = |pair: &Pair| prefetch(cores.get(pair.slots(page)[1] as usize));
        candidates.iter().take(if scene.bodies.is_large() { AHEAD } else { 0 }).for_each(load);
        for (at, &pair) in candidates.iter().enumerate() {
            candidates.get(at + ahead).inspect(|pair| load(pair));
            let (a, b) = (&own[pair.place_in_page()], &cores[pair.slots(page)[1] as usize]);
            let (offset, reach) = (D::position(&b.pose) - D::position(&a.pose), a.reach + b.reach);
            let mut keep = offset.dot(offset) <= reach * reach * 1.0001;
            if CAREFUL {
                if (a.flags | b.flags).has(Flags::SWEPT | Flags::HOLDS) {
                    keep = scene.may_touch(pair.slots(page));
                }
                kinds |= ((a.flags | b.flags) & Flags::SPECIAL).0;
            }
            if CAREFUL && scene.has_unchanged {
                keep &= scene.either_has(pair.slots(page), Flags::CHANGED);
            }
            near[count] = pair;
            count += usize::from(keep);
            kinds |= a.class | b.class;
        }
        (count, kinds == 0)
    }

    /// Returns where the special pairs start in the order.
    fn order_by_kind(&mut self, scene: &Scene<'_, D>, page: usize, count: usize) -> usize {
        for (kind, pair) in scratch(&mut self.kinds, count).iter_mut().zip(&self.near) {
            let [a, b] = pair.slots(page).map(|slot| &scene.bodies.cores[slot as usize]);
            if scene.bodies.is_large() {
                for slot in if a.class | b.class == 0 { [0; 2] } else { pair.slots(page) } {
                    prefetch(scene.bodies.shapes.get(slot as usize));
                }
            }
            *kind = if (a.flags | b.flags).has(Flags::SPECIAL) { SPECIAL } else { (a.class << 3 | b.class) as u8 };
        }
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
        let balls = self.order[..plain].partition_point(|&at| self.kinds[at as usize] == 0);
        for &at in &self.order[..balls] {
            let stored = meet_balls(&scene.bodies.cores, page, self.near[at as usize]);
            outcomes[at as usize] = (stored.point.depth > 0.0).then_some(stored);
        }
        let (others, is_large) = (&self.order[balls..plain], scene.bodies.is_large());
        for (turn, &at) in others.iter().enumerate() {
            if let Some(&soon) = others.get(turn + 6).filter(|_| is_large) {
                for slot in self.near[soon as usize].slots(page) {
                    D::shared_data(scene.bodies.form(slot).shape).inspect(|&(start, len)| prefetch_bytes(start, len));
                }
            }
            let pair = self.near[at as usize];
            let [a, b] = pair.slots(page).map(|slot| scene.bodies.form(slot));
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

/// Nearly all of these touch, so each is written without asking, and the rare miss is taken out afterwards.
fn test_balls<D: Space>(scene: &Scene<'_, D>, page: usize, near: &[Pair], found: &mut List<D>) {
    let (cores, first, mut all_touch) = (&scene.bodies.cores[..], found.contacts.len(), true);
    found.contacts.extend(near.iter().map(|&pair| {
        let stored = meet_balls(cores, page, pair);
        all_touch &= stored.point.depth > 0.0;
        stored
    }));
    if !all_touch {
        found.contacts.extract_if(first.., |stored| stored.point.depth <= 0.0).for_each(drop);
    }
}

/// The contact of two plain balls, from their records alone. Its depth tells whether it is one.
#[inline(always)]
fn meet_balls<D: Space>(cores: &[Core<D>], page: usize, pair: Pair) -> Stored<D> {
    let (a, b) = (&cores[page * PAGE_SLOTS + pair.place_in_page()], &cores[pair.slots(page)[1] as usize]);
    Stored::plain(pair, &RawManifold::of_balls(D::position(&a.pose), a.reach, D::position(&b.pose), b.reach))
}
