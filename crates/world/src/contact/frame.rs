//! The result of a step. Iterators share it through an `Arc`, so they do not borrow the world.

use super::{Contact, Key, List, Marks, PAGE_SLOTS, Stored};
use crate::bit_set::BitSet;
use crate::lazy::Lazy;
use crate::store::Bodies;
use crate::{BodyId, Space};
use alloc::vec::Vec;
use raak_broad::internal::make_room;

/// Who was in a slot at the last step. Contacts store only slots, and look the rest up when they are read.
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
            true => Self { user_data: bodies.user_data[at], generation, member_of: bodies.layers[at].member_of() },
            false => Self::default(),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Page<D: Space> {
    pub list: List<D>,
    /// The places in the list of the new contacts.
    pub new: Vec<u32>,
    pub ended: Vec<Contact<D>>,
}

impl<D: Space> Clone for Page<D> {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), new: self.new.clone(), ended: self.ended.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.list.copy_from(&other.list);
        make_room(&mut self.new, other.new.len());
        make_room(&mut self.ended, other.ended.len());
        self.new.clone_from(&other.new);
        self.ended.clone_from(&other.ended);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub contacts: usize,
    pub began: usize,
    pub ended: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Frame<D: Space> {
    pub pages: Vec<Page<D>>,
    pub identities: Vec<Identity>,
    pub strikes: Vec<Contact<D>>,
    pub counts: Counts,
    /// The pages with contacts; with new or ended ones; and with ones whose bodies' boxes need not touch.
    pub occupied: BitSet,
    pub eventful: BitSet,
    pub loose: BitSet,
    pub chains: Lazy<Chains>,
}

crate::reusing_clone!(Frame<D: Space> { pages, identities, strikes, counts, occupied, eventful, loose, chains });

impl<D: Space> Frame<D> {
    pub fn admit(&mut self, slots: usize) {
        if slots > self.identities.len() {
            make_room(&mut self.identities, slots);
            self.identities.resize(slots, Identity::default());
            self.pages.resize_with(slots.div_ceil(PAGE_SLOTS), Page::default);
            for set in [&mut self.occupied, &mut self.eventful, &mut self.loose] {
                set.admit(self.pages.len());
            }
        }
    }

    /// Turns the last step's new contacts into continuing ones.
    pub fn forget_events(&mut self) {
        for page in self.eventful.iter() {
            let Page { list, new, ended } = &mut self.pages[page];
            for at in new.drain(..) {
                let marks = &mut list.contacts[at as usize].marks;
                *marks = marks.without(Marks::NEW);
            }
            ended.clear();
        }
        self.eventful.clear();
        self.strikes.clear();
        (self.counts.began, self.counts.ended) = (0, 0);
    }

    /// Takes note of a page that was rewritten, and that had `old_len` contacts.
    pub fn account_for(&mut self, index: usize, old_len: usize) {
        let Page { list, new, ended } = &self.pages[index];
        self.counts.contacts = self.counts.contacts + list.contacts.len() - old_len;
        self.counts.ended += ended.len();
        self.counts.began += match list.marks.has(Marks::SILENT) {
            true => new.iter().filter(|&&at| !list.contacts[at as usize].marks.has(Marks::SILENT)).count(),
            false => new.len(),
        };
        self.occupied.set(index, !list.contacts.is_empty());
        self.eventful.set(index, !new.is_empty() || !ended.is_empty());
        self.loose.set(index, list.marks.has(Marks::PASSING | Marks::HELD));
    }

    /// Whether the id took part in the last step.
    pub fn saw(&self, id: BodyId) -> bool {
        self.identities
            .get(id.index())
            .is_some_and(|identity| identity.generation == id.generation && id.generation > 0)
    }

    pub fn find(&self, key: Key) -> Option<&Stored<D>> {
        self.pages.get(key.page())?.list.find(key)
    }

    #[inline(always)]
    pub fn contact(&self, page: usize, at: usize) -> Contact<D> {
        let list = &self.pages[page].list;
        expand(&self.identities, page, list, &list.contacts[at])
    }

    pub fn chains(&self) -> &Chains {
        self.chains.get(|chains| chains.rebuild(self))
    }
}

#[inline(always)]
pub(crate) fn expand<D: Space>(identities: &[Identity], page: usize, list: &List<D>, stored: &Stored<D>) -> Contact<D> {
    // Nothing here can panic, so that the loads of fields that the game does not read are optimised away.
    let identity = |slot: u32| identities.get(slot as usize).copied().unwrap_or_default();
    let (slots, detail) = (stored.pair.slots(page), list.detail(stored));
    let mut identities = [identity(slots[0]), identity(slots[1])];
    if stored.marks.has(Marks::ZONED) {
        [identities[0].member_of, identities[1].member_of] = detail.member_of;
    }
    let time = if stored.marks.has(Marks::NEW) { detail.time } else { 0.0 };
    Contact { slots, identities, zones: detail.zones, manifold: detail.manifold, time, marks: stored.marks }
}

/// For each slot, a linked list of the contacts in which it is the higher.
#[derive(Debug, Default)]
pub(crate) struct Chains {
    /// Never cleared: a head counts only if it leads to a link of that slot.
    heads: Vec<u32>,
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    slot: u32,
    next: u32,
    pub page: u32,
    pub at: u32,
}

impl Chains {
    fn rebuild<D: Space>(&mut self, frame: &Frame<D>) {
        make_room(&mut self.heads, frame.identities.len());
        self.heads.resize(frame.identities.len(), 0);
        self.links.clear();
        make_room(&mut self.links, frame.counts.contacts);
        for page in frame.occupied.iter() {
            let contacts = frame.pages[page].list.contacts.iter().zip(0..);
            let link = |(stored, at): (&Stored<D>, u32)| Link {
                slot: stored.pair.slots(page)[1],
                next: 0,
                page: page as u32,
                at,
            };
            self.links.extend(contacts.map(link));
        }
        self.links.iter().for_each(|link| self.heads[link.slot as usize] = u32::MAX);
        for (at, link) in self.links.iter_mut().enumerate().rev() {
            link.next = core::mem::replace(&mut self.heads[link.slot as usize], at as u32);
        }
    }

    pub fn first(&self, slot: u32) -> Option<Link> {
        self.links.get(self.heads[slot as usize] as usize).copied().filter(|link| link.slot == slot)
    }

    pub fn after(&self, link: Link) -> Option<Link> {
        self.links.get(link.next as usize).copied()
    }
}
