//! Moves ids between the tiers, and rebuilds those that change.

use super::{AMENDED, FRESH, Index, NOWHERE, RECENT, SETTLED, TIERS};
use crate::buffer::make_room;
use crate::columns::Columns;
use crate::entry::Entry;
use crate::point::Point;
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::dispatch;

impl<P: Point> Index<P> {
    /// Drops the boxes of the `changed` ids, then takes their new ones from `stage`. Each id that has a role
    /// gets one or more. An id may be listed twice only after `set_role`.
    pub fn update(&mut self, changed: &[u32], stage: impl FnOnce(&mut Columns<P>)) {
        // When the same ids move in every update, nobody leaves for another tier.
        let is_routine = !core::mem::take(&mut self.has_new_roles)
            && changed.len() == self.fresh_count()
            && changed.iter().fold(0, |any, &id| any | self.homes[id as usize].tier()) <= FRESH;
        if is_routine {
            let Self { tiers, homes, .. } = self;
            for &id in tiers[AMENDED].columns.ids() {
                if homes[id as usize].tier() == AMENDED {
                    homes[id as usize].move_to(FRESH);
                }
            }
            (self.living[FRESH], self.departed[FRESH]) = (changed.len(), 0);
        } else {
            self.evict(changed);
            self.settle(changed.len());
        }
        self.empty(AMENDED);
        self.tiers[FRESH].clear();
        self.tiers[FRESH].columns.reserve(changed.len());
        stage(&mut self.tiers[FRESH].columns);
        if !is_routine {
            self.fresh_groups = self.house(FRESH);
        }
        self.build(FRESH, self.fresh_groups);
    }

    /// Like [`update`](Self::update), but the other fresh ids stay as they are. Every id with a new role is `changed`.
    pub fn amend(&mut self, changed: &[u32], stage: impl FnOnce(&mut Columns<P>)) {
        self.has_new_roles = false;
        self.evict(changed);
        self.clear_amendment();
        if changed.is_empty() {
            return;
        }
        stage(&mut self.amendment);
        self.gather_in(AMENDED);
        self.tiers[AMENDED].columns.extend((0..self.amendment.ids().len()).map(|at| self.amendment.entry(at)));
        let groups = self.house(AMENDED);
        self.fresh_groups |= groups;
        self.amendment_groups = groups;
        self.build(AMENDED, groups);
    }

    /// Whether so few ids changed that it pays to [`nudge`](Self::nudge) them.
    pub fn is_mostly_settled(&self, changed: usize) -> bool {
        changed < self.living[SETTLED] / 16
    }

    /// Overwrites the boxes of ids at rest that have moved within their cells, which spares sorting them again. They
    /// become the amendment, and the others are put in `rest`.
    ///
    /// `moved` gives an id's new box, if it has only one, had only one, and has kept its role.
    pub fn nudge(&mut self, changed: &[u32], rest: &mut Vec<u32>, moved: impl Fn(u32) -> Option<Entry<P>>) {
        const BATCH: usize = 32;
        const MOST_SEARCHED: usize = 16;
        self.clear_amendment();
        self.amendment.reserve(changed.len());
        rest.clear();
        make_room(rest, changed.len());
        // A batch at a time, so that its cache misses overlap.
        for batch in changed.chunks(BATCH) {
            let mut found: [(Entry<P>, Range<usize>); BATCH] = Default::default();
            for (&id, found) in batch.iter().zip(&mut found) {
                let home = self.homes[id as usize];
                if let Some(entry) = matches!(home.tier(), RECENT | SETTLED).then(|| moved(id)).flatten() {
                    *found = (entry, self.tiers[home.tier()].cellmates(home.group(), &entry));
                }
            }
            for (&id, (entry, cellmates)) in batch.iter().zip(found) {
                let home = self.homes[id as usize];
                match cellmates.take(MOST_SEARCHED).find(|&at| self.tiers[home.tier()].columns.ids()[at] == id) {
                    Some(at) => {
                        self.tiers[home.tier()].columns.set(at, entry);
                        self.amendment.push(entry);
                        self.amendment_groups |= 1 << home.group();
                    }
                    None => rest.push(id),
                }
            }
        }
    }

    pub fn clear_amendment(&mut self) {
        self.amendment.clear();
        self.amendment_groups = 0;
    }

    /// Makes room for amendments of this many boxes in all.
    pub fn reserve_amendments(&mut self, count: usize) {
        self.tiers[AMENDED].reserve(count);
        self.amendment.reserve(count);
    }

    /// Every fresh or amended id, and some that were.
    pub fn fresh_ids(&self) -> impl Iterator<Item = u32> {
        self.tiers[FRESH].columns.ids().iter().chain(self.tiers[AMENDED].columns.ids()).copied()
    }

    fn empty(&mut self, tier: usize) {
        self.tiers[tier].clear();
        (self.living[tier], self.departed[tier]) = (0, 0);
    }

    /// Brings the living boxes of a tier and of all younger ones into its columns, and leaves their ids with no home.
    fn gather_in(&mut self, into: usize) {
        let (younger, older) = self.tiers.split_at_mut(into);
        let (columns, homes) = (&mut older[0].columns, &mut self.homes);
        if self.departed[into] > 0 {
            columns.retain(|id| homes[id as usize].tier() == into);
        }
        for (tier, from) in younger.iter().map(|tier| &tier.columns).enumerate() {
            let living = from.ids().iter().enumerate().filter(|&(_, &id)| homes[id as usize].tier() == tier);
            columns.extend(living.map(|(at, _)| from.entry(at)));
        }
        columns.ids().iter().for_each(|&id| homes[id as usize].move_to(NOWHERE));
        (0..into).for_each(|tier| self.empty(tier));
    }

    fn evict(&mut self, changed: &[u32]) {
        let mut left = [0; TIERS];
        for &id in changed {
            let home = &mut self.homes[id as usize];
            for tier in 0..TIERS {
                left[tier] += usize::from(home.tier() == tier);
            }
            home.move_to(NOWHERE);
        }
        for tier in 0..TIERS {
            self.living[tier] -= left[tier];
            self.departed[tier] += left[tier];
        }
    }

    /// Moves the ids that stayed put out of the fresh tier.
    fn settle(&mut self, changed: usize) {
        let (stayed, resting) = (self.fresh_count(), self.fresh_count() + self.living[RECENT]);
        let recent_limit = self.living[SETTLED] / 4 + 64;
        let is_stale = |tier: usize| self.departed[tier] > self.living[tier];
        let is_due = stayed > 0 && (resting > recent_limit || self.debt > self.living[SETTLED] + 256);
        let into = if is_due || is_stale(SETTLED) {
            SETTLED
        } else if stayed > 0 || is_stale(RECENT) {
            RECENT
        } else {
            return;
        };

        if resting > 0 {
            let everyone = resting + self.living[SETTLED] + changed;
            self.tiers[SETTLED].reserve(everyone);
            self.tiers[RECENT].reserve(everyone / 4 + 64);
            self.builder.reserve(everyone);
        }
        self.gather_in(into);
        self.debt = if into == SETTLED { 0 } else { self.debt + self.tiers[into].columns.ids().len() };
        let groups = self.house(into);
        self.build(into, groups);
    }

    /// Makes a tier the home of the ids in its columns, and returns a mask of their groups.
    fn house(&mut self, tier: usize) -> u32 {
        let (mut groups, mut living) = (0, 0);
        for &id in self.tiers[tier].columns.ids() {
            let home = &mut self.homes[id as usize];
            groups |= 1u32.wrapping_shl(home.group() as u32);
            living += usize::from(home.tier() == NOWHERE);
            home.move_to(tier);
        }
        (self.living[tier], self.departed[tier]) = (living, 0);
        groups
    }

    fn build(&mut self, tier: usize, groups: u32) {
        let Self { tiers, homes, builder, .. } = self;
        dispatch!(self.simd, simd => tiers[tier].build(simd, groups, |id| homes[id as usize].group(), builder));
    }
}
