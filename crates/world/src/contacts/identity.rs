//! Who was in each slot at the last step. Contacts store slots, and look the rest up when they are read.

use crate::Space;
use crate::bodies::Bodies;
use crate::runs::Runs;
use alloc::vec::Vec;
use raak_broad::internal::make_room;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Identity {
    pub user_data: u64,
    pub generation: u32,
    pub member_of: u32,
}

impl Identity {
    #[inline]
    pub fn of<D: Space>(bodies: &Bodies<D>, slot: u32) -> Self {
        let (generation, member_of) = (bodies.id(slot).generation, bodies.layers(slot).member_of());
        let identity = Self { user_data: bodies.user_data(slot), generation, member_of };
        if bodies.head(slot).flags.is_active() { identity } else { Self::default() }
    }
}

/// An array for each field, so that a game that reads only ids loads only those.
#[derive(Clone, Debug, Default)]
pub(super) struct Identities {
    user_data: Vec<u64>,
    generations: Vec<u32>,
    member_of: Vec<u32>,
}

impl Identities {
    pub fn len(&self) -> usize {
        self.generations.len()
    }

    pub fn admit(&mut self, slots: usize) {
        fn lengthen<T: Clone + Default>(column: &mut Vec<T>, slots: usize) {
            make_room(column, slots);
            column.resize(slots.max(column.len()), T::default());
        }
        lengthen(&mut self.user_data, slots);
        lengthen(&mut self.generations, slots);
        lengthen(&mut self.member_of, slots);
    }

    pub fn pack(&self, runs: &Runs, packed: &mut Self) {
        runs.pack(&self.user_data, &mut packed.user_data);
        runs.pack(&self.generations, &mut packed.generations);
        runs.pack(&self.member_of, &mut packed.member_of);
    }

    pub fn unpack(&mut self, runs: &Runs, packed: &Self) {
        runs.unpack(&packed.user_data, &mut self.user_data);
        runs.unpack(&packed.generations, &mut self.generations);
        runs.unpack(&packed.member_of, &mut self.member_of);
    }

    /// Cannot panic, so that the loads of fields that the game does not read are optimised away.
    #[inline(always)]
    pub fn get(&self, slot: u32) -> Identity {
        Identity {
            user_data: self.user_data.get(slot as usize).copied().unwrap_or(0),
            generation: self.generation(slot),
            member_of: self.member_of.get(slot as usize).copied().unwrap_or(0),
        }
    }

    #[inline(always)]
    pub fn generation(&self, slot: u32) -> u32 {
        self.generations.get(slot as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn set(&mut self, slot: u32, identity: Identity) {
        let at = slot as usize;
        (self.user_data[at], self.generations[at]) = (identity.user_data, identity.generation);
        self.member_of[at] = identity.member_of;
    }
}
