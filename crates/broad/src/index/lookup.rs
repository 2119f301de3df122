//! The ids in a region or along a path.

use super::Index;
use crate::Layers;
use crate::cast::{Sweep, cast};
use crate::point::Point;
use crate::search::touching;
use fearless_simd::dispatch;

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
