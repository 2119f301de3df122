//! A moving body's box in the grid can cover where it is heading as well as where it is. While the body keeps within
//! its *fence*, that box and its candidate pairs stay good, and a step need not search for them again.

use crate::Space;
use alloc::vec::Vec;
use raak_broad::internal::make_room;
use raak_narrow::internal::{Aabb, Vector};

/// Only a body whose pairs are among the present candidates has a fence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fences<D: Space> {
    /// Where each body's position may go.
    regions: Vec<Aabb<D::Vector>>,
    /// Whether its box holds it at any rotation.
    turning: Vec<bool>,
}

impl<D: Space> Fences<D> {
    #[inline(always)]
    pub fn allows(&self, slot: u32, position: D::Vector, has_turned: bool) -> bool {
        let holds = |region: &Aabb<D::Vector>| position.is_between(region.min, region.max);
        self.regions.get(slot as usize).is_some_and(holds)
            & (!has_turned || self.turning.get(slot as usize) == Some(&true))
    }

    pub fn admit(&mut self, slots: usize) {
        make_room(&mut self.regions, slots);
        self.regions.resize(slots.max(self.regions.len()), nowhere());
        make_room(&mut self.turning, slots);
        self.turning.resize(self.regions.len(), false);
    }

    /// Those of each `slots` slots in turn.
    pub fn shares(&mut self, slots: usize) -> impl Iterator<Item = FenceShare<'_, D>> {
        let shares = self.regions.chunks_mut(slots).zip(self.turning.chunks_mut(slots)).zip((0..).step_by(slots));
        shares.map(|((regions, turning), first)| FenceShare { first, regions, turning })
    }

    #[inline(always)]
    pub fn whole(&mut self) -> FenceShare<'_, D> {
        FenceShare { first: 0, regions: &mut self.regions, turning: &mut self.turning }
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        if let Some(region) = self.regions.get_mut(slot as usize) {
            *region = nowhere();
        }
    }
}

/// The fences of a range of slots, for one task to set.
pub(crate) struct FenceShare<'a, D: Space> {
    first: usize,
    regions: &'a mut [Aabb<D::Vector>],
    turning: &'a mut [bool],
}

impl<D: Space> FenceShare<'_, D> {
    #[inline(always)]
    pub fn set(&mut self, slot: u32, region: Aabb<D::Vector>, may_turn: bool) {
        (self.regions[slot as usize - self.first], self.turning[slot as usize - self.first]) = (region, may_turn);
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: u32) {
        self.regions[slot as usize - self.first] = nowhere();
    }
}

fn nowhere<V: Vector>() -> Aabb<V> {
    Aabb { min: V::splat(f32::INFINITY), max: V::splat(f32::NEG_INFINITY) }
}
