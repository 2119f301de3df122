//! Who was in each slot at the last step. Contacts store slots, and look the rest up when they are read.

use crate::Space;
use crate::store::Bodies;
use alloc::vec::Vec;
use raak_broad::internal::{make_room, prefetch_item};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Identity {
    pub user_data: u64,
    pub generation: u32,
    pub member_of: u32,
}

impl Identity {
    pub fn of<D: Space>(bodies: &Bodies<D>, slot: u32) -> Self {
        let (at, generation) = (slot as usize, bodies.id(slot).generation);
        match bodies.flags(slot).is_active() {
            true => Self { user_data: bodies.user_data[at], generation, member_of: bodies.layers(slot).member_of() },
            false => Self::default(),
        }
    }
}

/// An array for each field, so that a game that reads only ids loads only those.
#[derive(Debug, Default)]
pub(crate) struct Identities {
    user_data: Vec<u64>,
    generations: Vec<u32>,
    member_of: Vec<u32>,
    /// What the ended contacts knew of the slots that have changed since, ascending.
    pub former: Vec<(u32, Identity)>,
}

crate::reusing_clone!(Identities { user_data, generations, member_of, former });

impl Identities {
    pub fn len(&self) -> usize {
        self.generations.len()
    }

    pub fn lengthen(&mut self, slots: usize) {
        fn lengthen<T: Clone + Default>(column: &mut Vec<T>, slots: usize) {
            make_room(column, slots);
            column.resize(slots, T::default());
        }
        lengthen(&mut self.user_data, slots);
        lengthen(&mut self.generations, slots);
        lengthen(&mut self.member_of, slots);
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

    #[inline(always)]
    pub fn prefetch_generation(&self, slot: u32) {
        prefetch_item(&self.generations, slot as usize);
    }

    /// For a contact that has ended.
    #[inline]
    pub fn get_former(&self, slot: u32) -> Identity {
        self.former
            .binary_search_by_key(&slot, |former| former.0)
            .map_or_else(|_| self.get(slot), |at| self.former[at].1)
    }

    #[inline]
    pub fn set(&mut self, slot: u32, identity: Identity) {
        let at = slot as usize;
        (self.user_data[at], self.generations[at]) = (identity.user_data, identity.generation);
        self.member_of[at] = identity.member_of;
    }
}
