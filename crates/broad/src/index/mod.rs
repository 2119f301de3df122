//! Every id's boxes, in tiers by how lately they changed, so that an update costs by what changed.
//!
//! The *fresh* tier holds the ids of the last update. Those that then stay put move to the small *recent* tier, which
//! is merged into the large *settled* one once re-sorting it has cost as much as the merge will. The *amended* tier
//! takes a few new boxes between updates, and leaves the others alone. A box that changes is not dug out of its tier:
//! the id's home changes, and the old box is ignored. Only one at rest that keeps its cell is overwritten in place.

mod lookup;
mod pairs;
mod update;

use crate::Layers;
use crate::buffer::make_room;
use crate::columns::Columns;
use crate::groups::{Groups, Role};
use crate::point::Point;
use crate::tier::{Builder, Level, Tier};
use alloc::vec::Vec;

const AMENDED: usize = 0;
const FRESH: usize = 1;
const RECENT: usize = 2;
const SETTLED: usize = 3;
const TIERS: usize = 4;
const LARGEST_FIRST: [usize; TIERS] = [SETTLED, FRESH, RECENT, AMENDED];
const NOWHERE: usize = 7;

/// An id's tier and group, in a byte.
#[derive(Clone, Copy, Debug)]
struct Home(u8);

impl Home {
    const UNKNOWN: Self = Self(u8::MAX);

    #[inline(always)]
    fn tier(self) -> usize {
        usize::from(self.0 & 7)
    }

    #[inline(always)]
    fn group(self) -> usize {
        usize::from(self.0 >> 3)
    }

    #[inline(always)]
    fn move_to(&mut self, tier: usize) {
        self.0 = self.0 & !7 | tier as u8;
    }
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Index<P> {
    tiers: [Tier<P>; TIERS],
    /// How many ids live in each tier, and how many have left it since it was built.
    living: [usize; TIERS],
    departed: [usize; TIERS],
    /// Boxes sorted into the recent tier since the last merge.
    debt: usize,
    has_new_roles: bool,
    /// A mask that has every group in the fresh and amended tiers.
    fresh_groups: u32,
    homes: Vec<Home>,
    /// Empty until a group's members differ in their layers.
    layers: Vec<Layers>,
    groups: Groups,
    /// The boxes of the last amendment or nudge, and a mask that has their groups.
    amendment: Columns<P>,
    amendment_groups: u32,
    builder: Builder,
    pub simd: fearless_simd::Level,
}

impl<P: Point> Default for Index<P> {
    fn default() -> Self {
        Self {
            tiers: Default::default(),
            living: [0; TIERS],
            departed: [0; TIERS],
            debt: 0,
            has_new_roles: false,
            fresh_groups: 0,
            homes: Vec::new(),
            layers: Vec::new(),
            groups: Groups::default(),
            amendment: Columns::default(),
            amendment_groups: 0,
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
            self.homes.resize(count, Home::UNKNOWN);
            if !self.layers.is_empty() {
                self.spell_out_layers();
            }
        }
    }

    /// Gives each id that lacks an entry in `layers` its group's.
    fn spell_out_layers(&mut self) {
        make_room(&mut self.layers, self.homes.len());
        let of_group =
            |home: &Home| self.groups.0.get(home.group()).map_or_else(Layers::default, |group| group.role.layers);
        self.layers.extend(self.homes[self.layers.len()..].iter().map(of_group));
    }

    /// Sets what an id may pair with, or takes its role away. The next update must list it as changed.
    #[inline]
    pub fn set_role(&mut self, id: u32, role: Option<Role>) {
        self.has_new_roles = true;
        let home = self.homes[id as usize];
        if home.group() != Home::UNKNOWN.group() {
            self.groups.leave(home.group());
        }
        let group = role.map_or(Home::UNKNOWN.group(), |role| {
            let group = self.groups.choose(role);
            if self.layers.is_empty() && !self.groups.0[group].is_all(role) {
                self.spell_out_layers();
            }
            self.groups.0[group].join(role);
            group
        });
        self.homes[id as usize] = Home((group << 3 | home.tier()) as u8);
        if let Some(layers) = self.layers.get_mut(id as usize) {
            *layers = role.unwrap_or_default().layers;
        }
    }

    /// Fixes the least cell size of the grids built from now on.
    pub fn set_cell_size(&mut self, size: Option<f32>) {
        self.builder.cell_size = size;
    }

    /// Keeps its updates on the calling thread.
    pub fn keep_serial(&mut self) {
        self.builder.is_serial = true;
    }

    /// The cell size of the fullest grid; 0 if there is none.
    pub fn cell_size(&self) -> f32 {
        let fullest = self.tiers.iter().filter_map(|tier| tier.levels.first()).max_by_key(|level| level.boxes.len());
        fullest.map_or(0.0, |level| level.layout.cell as f32)
    }

    /// Drops every box. Roles stay.
    pub fn clear(&mut self) {
        for tier in &mut self.tiers {
            tier.columns.ids().iter().for_each(|&id| self.homes[id as usize].move_to(NOWHERE));
            tier.clear();
        }
        (self.living, self.departed, self.debt) = ([0; TIERS], [0; TIERS], 0);
    }

    /// How many ids got boxes in the last update or have been amended since.
    pub fn fresh_count(&self) -> usize {
        self.living[FRESH] + self.living[AMENDED]
    }

    /// How many ids have been amended since the last update.
    pub fn amended_count(&self) -> usize {
        self.living[AMENDED]
    }

    #[inline(always)]
    fn levels(&self) -> impl Iterator<Item = (usize, &Level<P>)> {
        LARGEST_FIRST.into_iter().flat_map(|t| self.tiers[t].levels.iter().map(move |level| (t, level)))
    }

    #[inline(always)]
    fn lives_in(&self, tier: usize, id: u32) -> bool {
        self.departed[tier] == 0 || self.homes[id as usize].tier() == tier
    }
}
