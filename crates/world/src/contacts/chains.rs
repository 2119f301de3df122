//! Each body's contacts in a list.

use super::List;
use crate::Space;
use alloc::vec::Vec;
use raak_broad::internal::scratch;

/// Past the end of any list.
pub(super) const END: u32 = u32::MAX;

/// Derived from one list, at a cost that follows its contacts and not the slots.
#[derive(Debug, Default)]
pub(super) struct Chains {
    /// By slot: its first contact as the lower, and as the higher. Never cleared: a place counts only if it has the slot.
    heads: Vec<[u32; 2]>,
    /// By contact: the next with the same higher slot.
    next: Vec<u32>,
}

impl Chains {
    pub fn rebuild<D: Space>(&mut self, list: &List<D>, slots: usize) {
        if self.heads.len() < slots {
            // Zeroed pages take no memory until they are touched.
            self.heads = alloc::vec![[0; 2]; slots + slots / 2];
        }
        let next = scratch(&mut self.next, list.len());
        (0..list.len()).for_each(|at| self.heads[list.slots(at)[1] as usize][1] = END);
        for at in (0..list.len()).rev() {
            let [a, b] = list.slots(at);
            self.heads[a as usize][0] = at as u32;
            next[at] = core::mem::replace(&mut self.heads[b as usize][1], at as u32);
        }
    }

    #[inline]
    fn head<D: Space>(&self, list: &List<D>, slot: u32, side: usize) -> Option<u32> {
        let at = self.heads.get(slot as usize)?[side];
        ((at as usize) < list.len() && list.slots(at as usize)[side] == slot).then_some(at)
    }

    /// The place of a body's contact with the lowest key, or [`END`].
    #[inline]
    pub fn first<D: Space>(&self, list: &List<D>, slot: u32) -> u32 {
        self.head(list, slot, 1).or_else(|| self.head(list, slot, 0)).unwrap_or(END)
    }

    #[inline]
    pub fn after<D: Space>(&self, list: &List<D>, slot: u32, at: u32) -> u32 {
        match (list.slots(at as usize)[1] == slot, self.next[at as usize]) {
            (true, END) => self.head(list, slot, 0).unwrap_or(END),
            (true, next) => next,
            _ if at as usize + 1 < list.len() && list.slots(at as usize + 1)[0] == slot => at + 1,
            _ => END,
        }
    }

    pub fn of<D: Space>(&self, list: &List<D>, slot: u32) -> impl Iterator<Item = u32> {
        let place = |at: u32| (at != END).then_some(at);
        core::iter::successors(place(self.first(list, slot)), move |&at| place(self.after(list, slot, at)))
    }

    /// Panics unless each slot's chain is its contacts, in order.
    pub fn validate<D: Space>(&self, list: &List<D>, slots: usize) {
        let mut links = 0;
        for slot in 0..slots as u32 {
            assert!(self.of(list, slot).is_sorted_by(|a, b| a < b), "the chain of slot {slot}");
            links += self.of(list, slot).inspect(|&at| assert!(list.slots(at as usize).contains(&slot))).count();
        }
        assert_eq!(links, 2 * list.len(), "each contact is in two chains");
    }
}
