//! Compares a page's new contacts with its old ones. Both are sorted, so no pair is ever hashed.

use super::{Scene, Worker};
use crate::Space;
use crate::contact::{List, Marks, PAGE_SLOTS, Pair, Stored, is_diagonal, side_by_motion};
use crate::store::{Flags, News};
use alloc::vec::Vec;
use raak_broad::internal::{keep_headroom, make_room, prefetch_item};
use raak_narrow::internal::Vector;

impl<D: Space> Worker<D> {
    /// Finds the page's contacts with a changed body, and starts to load them.
    pub(super) fn find_stale(&mut self, scene: &Scene<'_, D>, index: usize, list: &mut List<D>) {
        // Most runs of this many have no stale contact.
        const RUN: usize = 4;
        self.stale_places.clear();
        if scene.has_all_changed {
            return;
        }
        make_room(&mut self.stale_places, list.contacts.len() + RUN);
        let (news, mut own) = (&scene.bodies.news[..], [News::default(); PAGE_SLOTS]);
        own.iter_mut().zip(&news[index * PAGE_SLOTS..]).for_each(|(own, news)| *own = *news);
        let is_stale = |pairs: &[Pair]| {
            let of = |pair: &Pair| own[pair.place_in_page()] | news[pair.higher() as usize];
            pairs.iter().fold(News::default(), |any, pair| any | of(pair)).flags().has(Flags::CHANGED)
        };
        let mut look_at = |pairs: &[Pair], first: usize| {
            let (mut places, mut count) = ([0; RUN], 0);
            for at in 0..pairs.len() {
                places[count % RUN] = (first + at) as u32;
                count += usize::from(is_stale(&pairs[at..=at]));
            }
            let len = self.stale_places.len();
            self.stale_places.extend_from_slice(&places);
            self.stale_places.truncate(len + count);
        };
        let (runs, rest) = list.pairs().as_chunks::<RUN>();
        runs.iter().enumerate().filter(|(_, run)| is_stale(*run)).for_each(|(turn, run)| look_at(run, turn * RUN));
        look_at(rest, runs.len() * RUN);
        self.stale_places.iter().take(64).for_each(|&at| prefetch_item(&list.contacts, at as usize));
    }

    /// Makes `found`, and the old contacts between bodies that did not change, the page's contacts.
    pub(super) fn merge(&mut self, scene: &Scene<'_, D>, index: usize, list: &mut List<D>) {
        let Self { found, stale, stale_places: places, new, ended, .. } = self;
        new.clear();
        ended.clear();
        if scene.has_all_changed || places.len() == list.contacts.len() {
            scene.compare(index, list, found, new, ended);
            return list.clone_from(found);
        }
        if places.is_empty() && found.contacts.is_empty() {
            return;
        }
        stale.clear();
        make_room(&mut stale.contacts, list.contacts.len());
        make_room(&mut stale.details, list.details.len());
        places.iter().for_each(|&at| stale.push_copy(list, &list.contacts[at as usize]));
        scene.compare(index, stale, found, new, ended);
        list.patch(places, found, new, stale);
    }
}

impl<D: Space> Scene<'_, D> {
    /// Finds which of `found` are new, and which of `old` ended.
    fn compare(&self, index: usize, old: &List<D>, found: &mut List<D>, new: &mut Vec<u32>, ended: &mut List<D>) {
        let capacities = (new.capacity(), ended.capacities());
        match (old.marks | found.marks).has(Marks::ZONED) {
            true => self.compare_by(index, old, found, new, ended, |list, stored| list.key(index, stored)),
            false => self.compare_by(index, old, found, new, ended, |_, stored| stored.pair),
        }
        keep_headroom(new, capacities.0);
        ended.keep_headroom(capacities.1);
        // Apart from the comparison, whose branches would keep these cache misses from overlapping.
        new.iter().for_each(|&at| self.begin(index, found, at as usize));
    }

    #[inline(always)]
    fn compare_by<K: Ord>(
        &self,
        index: usize,
        old: &List<D>,
        found: &mut List<D>,
        new: &mut Vec<u32>,
        ended: &mut List<D>,
        key: impl Fn(&List<D>, &Stored<D>) -> K,
    ) {
        let is_replaced = |pair: Pair| self.has_edits && self.either_has(pair.slots(index), Flags::REPLACED);
        let (mut at, mut next_old) = (0, 0);
        loop {
            // Most contacts simply continue.
            let continues = |(now, before): &(&Stored<D>, &Stored<D>)| {
                key(found, now) == key(old, before)
                    && !before.marks.has(Marks::SILENT | Marks::SIDE)
                    && !now.marks.has(Marks::RENEWED)
                    && !is_replaced(now.pair)
            };
            let run = found.contacts[at..].iter().zip(&old.contacts[next_old..]).take_while(continues).count();
            (at, next_old) = (at + run, next_old + run);

            let (now, before) = (found.contacts.get(at), old.contacts.get(next_old));
            let order = match now.zip(before) {
                Some((now, before)) => key(old, before).cmp(&key(found, now)),
                None if now.is_none() && before.is_none() => return,
                None => now.is_some().cmp(&before.is_some()),
            };
            let is_renewed = now.is_some_and(|now| now.marks.has(Marks::RENEWED));
            match before.filter(|_| order.is_le()) {
                Some(before) if order.is_eq() && !is_renewed && !is_replaced(before.pair) => {
                    inherit(found, at, before);
                    (at, next_old) = (at + 1, next_old + 1);
                }
                Some(before) => {
                    if !before.marks.has(Marks::SILENT) {
                        ended.push_copy(old, before);
                    }
                    next_old += 1;
                }
                None => {
                    new.push(at as u32);
                    at += 1;
                }
            }
        }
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
        let are_balls = (bodies.cores[a as usize].flags | bodies.cores[b as usize].flags).is_ball();
        if are_balls && stored.marks == Marks::NONE && bodies.muted.is_unused() && !is_diagonal(stored.normal) {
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
        if !bodies.muted.is_unused() {
            let of_bodies = [a, b].map(|slot| bodies.layers(slot).member_of());
            let [first, second] = if stored.marks.has(Marks::ZONED) { detail.member_of } else { of_bodies };
            let [a, b] = [bodies.wants_events(a, second), bodies.wants_events(b, first)];
            marks |= Marks::A_DEAF.when(!a) | Marks::B_DEAF.when(!b) | Marks::SILENT.when(!a && !b);
        }
        if !stored.marks.has(Marks::PASSING) {
            let placed = || colliders().map(|collider| collider.placed);
            marks |= side_by_motion(placed, bodies.motion(a) - bodies.motion(b), &detail.manifold);
        }
        list.contacts[at].marks = stored.marks.without(Marks::RENEWED) | marks;
        list.marks |= marks;
    }
}
