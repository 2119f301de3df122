//! Every id's boxes, in three tiers by how lately they changed, so that an update costs by what changed.
//!
//! The *fresh* tier holds the ids of the last update. Those that then stay put move to the small *recent* tier, which
//! is merged into the large *settled* one once re-sorting it has cost as much as the merge will. A box that changes is
//! not dug out of its tier: the id's home changes, and the old box is ignored.

use crate::Layers;
use crate::buffer::make_room;
use crate::cast::{Sweep, cast};
use crate::entry::Entry;
use crate::groups::{Groups, Role};
use crate::join::{Batch, Share, between, probes_backwards, within};
use crate::point::Point;
use crate::search::touching;
use crate::tier::{Builder, Level, Tier};
use alloc::vec::Vec;
use fearless_simd::{Simd, dispatch};

const FRESH: usize = 0;
const RECENT: usize = 1;
const SETTLED: usize = 2;
const NOWHERE: usize = 3;

/// An id's tier and group, in a byte.
#[derive(Clone, Copy, Debug)]
struct Home(u8);

impl Home {
    const UNKNOWN: Self = Self(u8::MAX);

    #[inline(always)]
    fn tier(self) -> usize {
        usize::from(self.0 & 3)
    }

    #[inline(always)]
    fn group(self) -> usize {
        usize::from(self.0 >> 2)
    }

    #[inline(always)]
    fn move_to(&mut self, tier: usize) {
        self.0 = self.0 & !3 | tier as u8;
    }
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Index<P> {
    tiers: [Tier<P>; 3],
    /// How many ids live in each tier, and how many have left it since it was built.
    living: [usize; 3],
    departed: [usize; 3],
    /// Boxes sorted into the recent tier since the last merge.
    debt: usize,
    has_new_roles: bool,
    /// A mask of the groups in the fresh tier.
    fresh_groups: u32,
    homes: Vec<Home>,
    layers: Vec<Layers>,
    groups: Groups,
    staged: Vec<Entry<P>>,
    builder: Builder<P>,
    pub simd: fearless_simd::Level,
}

impl<P: Point> Default for Index<P> {
    fn default() -> Self {
        Self {
            tiers: Default::default(),
            living: [0; 3],
            departed: [0; 3],
            debt: 0,
            has_new_roles: false,
            fresh_groups: 0,
            homes: Vec::new(),
            layers: Vec::new(),
            groups: Groups::default(),
            staged: Vec::new(),
            builder: Builder::default(),
            simd: fearless_simd::Level::try_detect().unwrap_or(fearless_simd::Level::baseline()),
        }
    }
}

impl<P: Point> Index<P> {
    /// Makes room for ids below `count`.
    pub fn admit(&mut self, count: usize) {
        if count > self.homes.len() {
            make_room(&mut self.homes, count);
            make_room(&mut self.layers, count);
            self.homes.resize(count, Home::UNKNOWN);
            self.layers.resize(count, Layers::default());
        }
    }

    /// Sets what an id may pair with, or takes its role away. The next update must list it as changed.
    pub fn set_role(&mut self, id: u32, role: Option<Role>) {
        self.has_new_roles = true;
        let home = &mut self.homes[id as usize];
        if home.group() != Home::UNKNOWN.group() {
            self.groups.leave(home.group());
        }
        let group = role.map_or(Home::UNKNOWN.group(), |role| self.groups.join(role));
        *home = Home((group << 2 | home.tier()) as u8);
        self.layers[id as usize] = role.unwrap_or_default().layers;
    }

    /// Fixes the least cell size of the grids built from now on.
    pub fn set_cell_size(&mut self, size: Option<f32>) {
        self.builder.cell_size = size;
    }

    /// The cell size of the fullest grid; 0 if there is none.
    pub fn cell_size(&self) -> f32 {
        let fullest = self.tiers.iter().filter_map(|tier| tier.levels.first()).max_by_key(|level| level.boxes.len());
        fullest.map_or(0.0, |level| level.layout.cell as f32)
    }

    /// Drops every box. Roles stay.
    pub fn clear(&mut self) {
        for tier in &mut self.tiers {
            tier.ids().iter().for_each(|&id| self.homes[id as usize].move_to(NOWHERE));
            tier.clear();
        }
        (self.living, self.departed, self.debt) = ([0; 3], [0; 3], 0);
    }

    /// Drops the boxes of the `changed` ids, then takes their new ones from `stage`. Each id that has a role
    /// gets one or more. An id may be listed twice only after `set_role`.
    pub fn update(&mut self, changed: &[u32], stage: impl FnOnce(&mut Vec<Entry<P>>)) {
        // When the same ids move in every update, nobody changes tier.
        let is_routine = !core::mem::take(&mut self.has_new_roles)
            && changed.len() == self.living[FRESH]
            && changed.iter().fold(FRESH, |any, &id| any | self.homes[id as usize].tier()) == FRESH;
        if !is_routine {
            self.evict(changed);
            self.settle(changed.len());
        }
        self.staged.clear();
        make_room(&mut self.staged, changed.len());
        stage(&mut self.staged);
        if !is_routine {
            self.fresh_groups = self.house(FRESH);
        }
        self.build(FRESH, self.fresh_groups);
    }

    fn evict(&mut self, changed: &[u32]) {
        let mut left = [0; 3];
        for &id in changed {
            let home = &mut self.homes[id as usize];
            for tier in 0..3 {
                left[tier] += usize::from(home.tier() == tier);
            }
            home.move_to(NOWHERE);
        }
        for tier in 0..3 {
            self.living[tier] -= left[tier];
            self.departed[tier] += left[tier];
        }
    }

    /// Moves the ids that stayed put out of the fresh tier.
    fn settle(&mut self, changed: usize) {
        let resting = self.living[FRESH] + self.living[RECENT];
        let recent_limit = self.living[SETTLED] / 4 + 64;
        let is_stale = |tier: usize| self.departed[tier] > self.living[tier];
        let is_due = self.living[FRESH] > 0 && (resting > recent_limit || self.debt > self.living[SETTLED] + 256);
        let into = if is_due || is_stale(SETTLED) {
            SETTLED
        } else if self.living[FRESH] > 0 || is_stale(RECENT) {
            RECENT
        } else {
            return;
        };

        self.staged.clear();
        for tier in (FRESH..=into).filter(|&tier| self.living[tier] > 0) {
            let (homes, from) = (&self.homes, &self.tiers[tier]);
            let living = from.ids().iter().enumerate().filter(|&(_, &id)| homes[id as usize].tier() == tier);
            self.staged.extend(living.map(|(at, _)| from.entry(at)));
        }
        for tier in FRESH..=into {
            self.tiers[tier].clear();
            (self.living[tier], self.departed[tier]) = (0, 0);
        }
        self.staged.iter().for_each(|entry| self.homes[entry.id as usize].move_to(NOWHERE));
        self.debt = if into == SETTLED { 0 } else { self.debt + self.staged.len() };
        if !self.staged.is_empty() {
            let everyone = self.staged.len() + self.living[SETTLED] + changed;
            self.tiers[SETTLED].reserve(everyone);
            self.tiers[RECENT].reserve(everyone / 4 + 64);
            make_room(&mut self.staged, everyone);
            self.builder.reserve(everyone);
        }
        let groups = self.house(into);
        self.build(into, groups);
    }

    /// Makes a tier the home of the staged ids, and returns a mask of their groups.
    fn house(&mut self, tier: usize) -> u32 {
        let (mut groups, mut living) = (0, 0);
        for entry in &self.staged {
            let home = &mut self.homes[entry.id as usize];
            groups |= 1u32.wrapping_shl(home.group() as u32);
            living += usize::from(home.tier() == NOWHERE);
            home.move_to(tier);
        }
        (self.living[tier], self.departed[tier]) = (living, 0);
        groups
    }

    /// Makes the staged boxes the contents of a tier.
    fn build(&mut self, tier: usize, groups: u32) {
        let Self { tiers, staged, homes, builder, .. } = self;
        dispatch!(self.simd, simd => tiers[tier].build(simd, staged, groups, |id| homes[id as usize].group(), builder));
    }

    /// Whether the id got its boxes in the last update.
    #[inline]
    pub fn is_fresh(&self, id: u32) -> bool {
        self.homes[id as usize].tier() == FRESH
    }

    /// How many ids got boxes in the last update.
    pub fn fresh_count(&self) -> usize {
        self.living[FRESH]
    }

    fn levels(&self) -> impl Iterator<Item = (usize, &Level<P>)> {
        [SETTLED, FRESH, RECENT].into_iter().flat_map(|t| self.tiers[t].levels.iter().map(move |level| (t, level)))
    }

    /// Gives, in batches, each pair of ids whose roles meet, whose boxes touch, and of which at least one is fresh.
    ///
    /// A pair may come more than once and either way round, and an id may be paired with itself.
    /// Returns false as soon as `sink` does.
    pub fn fresh_pairs(&self, share: Share, sink: &mut dyn FnMut(&[u32], &[u32]) -> bool) -> bool {
        dispatch!(self.simd, simd => self.join_levels(simd, share, sink))
    }

    #[inline(always)]
    fn join_levels<S: Simd>(&self, simd: S, share: Share, sink: &mut dyn FnMut(&[u32], &[u32]) -> bool) -> bool {
        let (fresh, batch) = (&self.tiers[FRESH], &mut Batch::new());
        for ours in &fresh.levels {
            for (tier, theirs) in self.levels() {
                let (a, b) = (&self.groups.0[ours.group], &self.groups.0[theirs.group]);
                if !a.role.meets(b.role) || (tier == FRESH && theirs.boxes.start < ours.boxes.start) {
                    continue;
                }
                let (check_layers, check_homes) = (a.needs_layer_check(b), self.departed[tier] > 0);
                let is_swapped = tier != FRESH && probes_backwards(ours, theirs);
                let sink = &mut |probes: &mut [u32], touched: &mut [u32]| {
                    let (a, b) = if is_swapped { (touched, probes) } else { (probes, touched) };
                    let mut len = a.len();
                    if check_homes {
                        len = retain(a, b, |_, b| self.homes[b].tier() == tier);
                    }
                    if check_layers {
                        len = retain(&mut a[..len], &mut b[..len], |a, b| self.layers[a].meets(self.layers[b]));
                    }
                    sink(&a[..len], &b[..len])
                };
                let goes_on = match core::ptr::eq(ours, theirs) {
                    true => within(simd, (fresh, ours), share, batch, sink),
                    false => between(simd, (fresh, ours), (&self.tiers[tier], theirs), share, batch, sink),
                };
                if !goes_on {
                    return false;
                }
            }
        }
        true
    }

    /// Gives each id with a box that touches the region, some perhaps twice. Whole groups are skipped by `layers`.
    pub fn query(&self, min: P, max: P, layers: impl Fn(Layers) -> bool, found: &mut dyn FnMut(u32)) {
        for (tier, level) in self.levels().filter(|(_, level)| layers(self.groups.0[level.group].role.layers)) {
            let found = |id| {
                if self.lives_in(tier, id) {
                    found(id);
                }
            };
            dispatch!(self.simd, simd => touching(simd, &self.tiers[tier], level, (min, max), found));
        }
    }

    /// Gives each id with a box that the sweep may touch by `limit`, some perhaps twice, and roughly nearest first.
    /// `found` returns the latest time still of interest, and so does this.
    pub fn cast(
        &self,
        sweep: &Sweep<P>,
        mut limit: f32,
        layers: impl Fn(Layers) -> bool,
        found: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        for (tier, level) in self.levels().filter(|(_, level)| layers(self.groups.0[level.group].role.layers)) {
            let found = |id| if self.lives_in(tier, id) { found(id) } else { 1.0 };
            limit = dispatch!(self.simd, simd => cast(simd, &self.tiers[tier], level, sweep, limit, found));
        }
        limit
    }

    #[inline(always)]
    fn lives_in(&self, tier: usize, id: u32) -> bool {
        self.departed[tier] == 0 || self.homes[id as usize].tier() == tier
    }

    /// Gives the corners of each cell that holds a box.
    pub fn occupied_cells(&self, cell: &mut dyn FnMut(P, P)) {
        for (tier, level) in self.levels() {
            let entries = level.boxes.clone().map(|at| self.tiers[tier].entry(at));
            let mut last = None;
            for entry in entries.filter(|entry| self.lives_in(tier, entry.id)) {
                let corners = level.layout.cell_around(&entry.min);
                if last.replace(corners) != Some(corners) {
                    cell(corners.0, corners.1);
                }
            }
        }
    }
}

/// Packs the pairs that pass to the front, without a branch, and returns their number.
#[inline]
fn retain(a: &mut [u32], b: &mut [u32], passes: impl Fn(usize, usize) -> bool) -> usize {
    let mut len = 0;
    for i in 0..a.len() {
        (a[len], b[len]) = (a[i], b[i]);
        len += usize::from(passes(a[len] as usize, b[len] as usize));
    }
    len
}
