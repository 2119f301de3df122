//! The ids in a region or along a path.

use super::{Index, LARGEST_FIRST};
use crate::Layers;
use crate::cast::{Found, Sweep, Walk};
use crate::point::Point;
use crate::search::touching;
use crate::touched::Touched;
use fearless_simd::{Simd, dispatch};

impl<P: Point> Index<P> {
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

    /// Gives, a stretch at a time, each id with a box that the sweep may touch by `limit`, some perhaps twice.
    /// `found` takes the latest time still of interest and returns a new one, and so does this.
    pub fn cast(&self, sweep: &Sweep<P>, limit: f32, layers: &dyn Fn(Layers) -> bool, found: Found<'_>) -> f32 {
        dispatch!(self.simd, simd => self.walk_levels(Walk::new(simd, sweep, limit), layers, found))
    }

    #[inline(always)]
    fn walk_levels<S: Simd>(&self, mut walk: Walk<S, P>, layers: &dyn Fn(Layers) -> bool, found: Found<'_>) -> f32 {
        for tier in LARGEST_FIRST {
            let found = &mut |touched: &mut Touched, limit: f32| {
                if self.departed[tier] > 0 {
                    touched.delay(|id| if self.homes[id as usize].tier() == tier { 0.0 } else { f32::INFINITY });
                }
                found(touched, limit)
            };
            for level in &self.tiers[tier].levels {
                if layers(self.groups.0[level.group].role.layers) {
                    walk.through(&self.tiers[tier], level, found);
                }
            }
        }
        walk.limit
    }

    /// Gives the corners of each cell that holds a box.
    pub fn occupied_cells(&self, cell: &mut dyn FnMut(P, P)) {
        for (tier, level) in self.levels() {
            let entries = level.boxes.clone().map(|at| self.tiers[tier].columns.entry(at));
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
