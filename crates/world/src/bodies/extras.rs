//! Side tables, which take no memory until a body needs them.

use super::skeleton::Skeleton;
use super::{Footing, Hold};
use crate::runs::Runs;
use crate::{BodyId, Space, Zones};
use alloc::vec::Vec;

/// A value for each slot, stored only up to the last that is not the default.
#[derive(Debug, Default)]
pub(super) struct Column<T> {
    values: Vec<T>,
}

crate::reusing_clone!(Column<T: Clone> { values });

impl<T: Copy + Default + PartialEq> Column<T> {
    /// Whether no value but the default was ever set.
    pub fn is_unused(&self) -> bool {
        self.values.is_empty()
    }

    pub fn pack(&self, runs: &Runs, packed: &mut Self) {
        runs.pack(&self.values, &mut packed.values);
    }

    #[inline]
    pub fn get(&self, slot: u32) -> T {
        self.values.get(slot as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set(&mut self, slot: u32, value: T) {
        if slot as usize >= self.values.len() {
            if value == T::default() {
                return;
            }
            self.values.resize(slot as usize + 1, T::default());
        }
        self.values[slot as usize] = value;
    }
}

/// The data that few bodies have.
#[derive(Debug)]
pub(crate) struct Extra<D: Space> {
    pub zones: Zones<D>,
    pub skeleton: Skeleton<D>,
    /// The shape the other way round from how it is now.
    pub reflection: Option<D::Shape>,
    pub one_way: Option<D::Vector>,
    /// The slots that it never collides with, ascending.
    pub exempt: Vec<u32>,
    /// The bodies that it has hit once, ascending.
    pub struck: Vec<BodyId>,
    /// The positions that the mover took it through since the last step.
    pub bends: Vec<D::Vector>,
    /// From where to where it was translated between placements since the last step. Only the last may be short.
    pub runs: Vec<[D::Vector; 2]>,
    pub holds: Vec<Hold<D>>,
    pub footing: Option<Footing<D>>,
    /// Until this tick, other characters count on it to be moved again, and to have room to give way.
    pub yields_before: u64,
}

impl<D: Space> Default for Extra<D> {
    fn default() -> Self {
        let (zones, skeleton, reflection, one_way, exempt, struck, bends, runs, holds, footing) = Default::default();
        Self { zones, skeleton, reflection, one_way, exempt, struck, bends, runs, holds, footing, yields_before: 0 }
    }
}

crate::reusing_clone!(Extra<D: Space> { zones, skeleton, reflection, one_way, exempt, struck, bends, runs, holds, footing, yields_before });

#[derive(Debug, Default)]
pub(super) struct Extras<D: Space> {
    /// One more than the slot's position in `items`, or 0.
    places: Column<u32>,
    items: Vec<Extra<D>>,
    free: Vec<u32>,
}

crate::reusing_clone!(Extras<D: Space> { places, items, free });

impl<D: Space> Extras<D> {
    #[inline]
    pub fn get(&self, slot: u32) -> Option<&Extra<D>> {
        self.items.get(self.places.get(slot).checked_sub(1)? as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut Extra<D>> {
        self.items.get_mut(self.places.get(slot).checked_sub(1)? as usize)
    }

    pub fn get_or_add(&mut self, slot: u32) -> &mut Extra<D> {
        if self.places.get(slot) == 0 {
            let place = self.free.pop().unwrap_or_else(|| {
                self.items.push(Extra::default());
                self.items.len() as u32
            });
            self.places.set(slot, place);
        }
        &mut self.items[self.places.get(slot) as usize - 1]
    }

    /// The item keeps its buffers for the next body.
    #[inline]
    pub fn remove(&mut self, slot: u32) {
        if let Some(extra) = self.get_mut(slot) {
            extra.clone_from(&Extra::default());
            self.free.push(self.places.get(slot));
            self.places.set(slot, 0);
        }
    }

    pub fn pack(&self, runs: &Runs, packed: &mut Self) {
        packed.places.values.clear();
        packed.free.clear();
        packed.free.extend((1..=packed.items.len() as u32).rev());
        for (slot, at) in runs.slots().zip(0..).take_while(|&(slot, _)| (slot as usize) < self.places.values.len()) {
            self.get(slot).into_iter().for_each(|extra| packed.get_or_add(at).clone_from(extra));
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Extra<D>> {
        self.items.iter_mut()
    }
}
