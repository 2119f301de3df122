//! A moving body's box in the grid can cover where it is heading as well as where it is. While the body keeps within
//! its *fence*, that box and its candidate pairs stay good, and a step need not search for them again.

use crate::Space;
use crate::bit_set::BitSet;
use alloc::vec::Vec;
use raak_broad::internal::make_room;
use raak_narrow::internal::{Aabb, Vector};

/// Only a body whose pairs are among the present candidates has a fence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fences<D: Space> {
    /// Where each body's position may go.
    regions: Vec<Aabb<D::Vector>>,
    /// The bodies whose boxes hold them at any rotation.
    turning: BitSet,
}

impl<D: Space> Fences<D> {
    #[inline(always)]
    pub fn allows(&self, slot: u32, position: D::Vector, has_turned: bool) -> bool {
        let holds = |region: &Aabb<D::Vector>| position.is_between(region.min, region.max);
        self.regions.get(slot as usize).is_some_and(holds) & (!has_turned || self.turning.contains(slot as usize))
    }

    pub fn admit(&mut self, slots: usize) {
        make_room(&mut self.regions, slots);
        self.regions.resize(slots.max(self.regions.len()), Self::nowhere());
        self.turning.admit(slots);
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u32, region: Aabb<D::Vector>, may_turn: bool) {
        self.regions[slot as usize] = region;
        if self.turning.contains(slot as usize) != may_turn {
            self.turning.set(slot as usize, may_turn);
        }
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        if let Some(region) = self.regions.get_mut(slot as usize) {
            *region = Self::nowhere();
        }
    }

    fn nowhere() -> Aabb<D::Vector> {
        Aabb { min: D::Vector::splat(f32::INFINITY), max: D::Vector::splat(f32::NEG_INFINITY) }
    }
}
