//! Compares a page's new contacts with its old ones. Both are sorted, so no pair is ever hashed.

use super::{Scene, Worker};
use crate::Space;
use crate::contact::{Key, List, Marks, Page, Pair, Stored, is_diagonal, side_by_motion};
use crate::store::Flags;
use raak_broad::internal::{keep_headroom, make_room};
use raak_narrow::internal::Vector;

impl<D: Space> Worker<D> {
    /// Makes `found`, and the old contacts between bodies that did not change, the page's contacts.
    pub(super) fn merge(&mut self, scene: &Scene<'_, D>, index: usize, page: &mut Page<D>) {
        let is_stale = |stored: &Stored<D>| scene.either_has(stored.pair.slots(index), Flags::CHANGED);
        if self.found.contacts.is_empty() && !page.list.contacts.iter().any(is_stale) {
            return;
        }
        let capacities = (page.new.capacity(), page.ended.capacities());
        self.kept.clear();
        make_room(&mut self.kept, page.list.contacts.len());
        match (page.list.marks | self.found.marks).has(Marks::ZONED) {
            true => self.compare(scene, index, page, |list, stored| list.key(index, stored)),
            false => self.compare(scene, index, page, |_, stored| stored.pair),
        }
        keep_headroom(&mut page.new, capacities.0);
        page.ended.keep_headroom(capacities.1);
        if !self.kept.is_empty() {
            self.add_kept(&page.list);
        }
        // Apart from the comparison, whose branches would keep these cache misses from overlapping.
        page.new.iter().for_each(|&at| scene.begin(index, &mut self.found, at as usize));
        page.list.copy_from(&self.found);
    }

    /// Finds what is new, what ended and what is kept.
    #[inline(always)]
    fn compare<K: Ord>(
        &mut self,
        scene: &Scene<'_, D>,
        index: usize,
        Page { list: old, new, ended }: &mut Page<D>,
        key: impl Fn(&List<D>, &Stored<D>) -> K,
    ) {
        let Self { found, kept, .. } = self;
        let mut leave = |at: usize, kept: &mut alloc::vec::Vec<u32>| {
            let stored = &old.contacts[at];
            if !stored.pair.slots(index).iter().any(|&slot| scene.bodies.has(slot, Flags::CHANGED)) {
                kept.push(at as u32);
            } else if !stored.marks.has(Marks::SILENT) {
                ended.push_copy(old, stored);
            }
        };
        let is_replaced = |pair: Pair| scene.has_edits && scene.either_has(pair.slots(index), Flags::REPLACED);
        let (mut at, mut next_old) = (0, 0);
        loop {
            // Most contacts simply continue.
            let both = found.contacts[at..].iter().zip(&old.contacts[next_old..]);
            let continues = |(now, before): &(&Stored<D>, &Stored<D>)| {
                key(found, now) == key(old, before)
                    && !before.marks.has(Marks::SILENT | Marks::SIDE)
                    && !is_replaced(now.pair)
            };
            let run = both.take_while(continues).count();
            (at, next_old) = (at + run, next_old + run);

            let Some(stored) = found.contacts.get(at) else { break };
            let (now, pair) = (key(found, stored), stored.pair);
            let before = loop {
                let Some(before) = old.contacts.get(next_old) else { break None };
                let order = key(old, before).cmp(&now);
                if order.is_eq() && !is_replaced(pair) {
                    next_old += 1;
                    break Some(before);
                } else if order.is_gt() {
                    break None;
                }
                leave(next_old, kept);
                next_old += 1;
            };
            match before {
                Some(before) if before.marks.has(Marks::SILENT | Marks::SIDE) => inherit(found, at, before),
                Some(_) => {}
                None => new.push((at + kept.len()) as u32),
            }
            at += 1;
        }
        (next_old..old.contacts.len()).for_each(|at| leave(at, kept));
    }

    /// Merges the kept contacts into `found`, from the back, in place.
    fn add_kept(&mut self, old: &List<D>) {
        let (capacities, found) = (self.found.capacities(), &mut self.found);
        let mut unplaced = found.contacts.len();
        found.contacts.resize(unplaced + self.kept.len(), old.contacts[0]);
        for (kept_left, &at) in self.kept.iter().enumerate().rev() {
            let stored = &old.contacts[at as usize];
            let key: Key = old.key(0, stored);
            while unplaced > 0 && found.key(0, &found.contacts[unplaced - 1]) > key {
                found.contacts[unplaced + kept_left] = found.contacts[unplaced - 1];
                unplaced -= 1;
            }
            found.contacts[unplaced + kept_left] = found.adopt(old, stored);
        }
        found.keep_headroom(capacities);
    }
}

/// A contact stays silent for as long as it lasts, and keeps its side for as long as it keeps its normal.
#[cold]
fn inherit<D: Space>(found: &mut List<D>, at: usize, before: &Stored<D>) {
    let now = &mut found.contacts[at];
    now.marks |= before.marks.only(Marks::SILENT | Marks::SIDE.when(before.normal.dot(now.normal) > 0.999));
    found.marks |= now.marks;
}

impl<D: Space> Scene<'_, D> {
    /// Marks a contact as new, and settles what only its first tick can tell.
    #[inline]
    fn begin(&self, page: usize, list: &mut List<D>, at: usize) {
        let (bodies, stored) = (self.bodies, &list.contacts[at]);
        let [a, b] = stored.pair.slots(page);
        let are_balls = bodies.cores[a as usize].class | bodies.cores[b as usize].class == 0;
        if are_balls && stored.marks == Marks::NONE && bodies.muted.get(a) == 0 && !is_diagonal(stored.normal) {
            list.contacts[at].marks = Marks::NEW;
        } else {
            self.begin_with_care([a, b], list, at);
        }
    }

    #[inline(never)]
    fn begin_with_care(&self, [a, b]: [u32; 2], list: &mut List<D>, at: usize) {
        let (bodies, stored) = (self.bodies, &list.contacts[at]);
        let detail = list.detail(stored);
        let colliders = || [bodies.collider(a, detail.zones[0]), bodies.collider(b, detail.zones[1])];
        let mut marks = Marks::NEW;
        if bodies.muted.get(a) != 0 && bodies.muted.get(b) != 0 {
            let of_bodies = [a, b].map(|slot| bodies.layers[slot as usize].member_of());
            let [first, second] = if stored.marks.has(Marks::ZONED) { detail.member_of } else { of_bodies };
            marks |= Marks::SILENT.when(!bodies.wants_events(a, second) && !bodies.wants_events(b, first));
        }
        if !stored.marks.has(Marks::PASSING) {
            let placed = || colliders().map(|collider| collider.placed);
            marks |= side_by_motion(placed, bodies.motion(a) - bodies.motion(b), &detail.manifold);
        }
        list.contacts[at].marks |= marks;
        list.marks |= marks;
    }
}
