//! The result of a step. Iterators share it through an `Arc`, so they do not borrow the world.

use super::identity::Identities;
use super::{Contact, Events, Identity, Key, List, Marks, PAGE_SLOTS, Stored};
use crate::bit_set::BitSet;
use crate::body::ZoneKey;
use crate::lazy::Lazy;
use crate::{BodyId, Space};
use alloc::vec::Vec;
use raak_broad::internal::{make_room, prefetch_list};
use raak_narrow::internal::RawManifold;

#[derive(Debug, Default)]
pub(crate) struct Frame<D: Space> {
    pub pages: Vec<List<D>>,
    pub contact_count: usize,
    pub events: Events<D>,
    pub strikes: Vec<Contact<D>>,
    pub identities: Identities,
    /// The pages with contacts, and those with ones whose bodies' boxes need not touch.
    pub occupied: BitSet,
    pub loose: BitSet,
    pub chains: Lazy<Chains>,
}

crate::reusing_clone!(Frame<D: Space> { pages, contact_count, events, strikes, identities, occupied, loose, chains });

impl<D: Space> Frame<D> {
    pub fn admit(&mut self, slots: usize) {
        if slots > self.identities.len() {
            self.identities.lengthen(slots);
            self.pages.resize_with(slots.div_ceil(PAGE_SLOTS), List::default);
            for set in [&mut self.occupied, &mut self.loose] {
                set.admit(self.pages.len());
            }
        }
    }

    /// Turns the last step's new contacts into continuing ones, unless all contacts are about to be replaced.
    pub fn forget_events(&mut self, keeps_contacts: bool) {
        for place in self.events.new.iter().filter(|_| keeps_contacts) {
            let marks = &mut self.pages[place.page as usize].contacts[place.at as usize].marks;
            *marks = marks.without(Marks::BEGINNING);
        }
        self.events.clear();
        self.identities.former.clear();
        self.strikes.clear();
    }

    /// Takes note of a page that was rewritten, and that had `old_len` contacts.
    pub fn account_for(&mut self, index: usize, old_len: usize) {
        let list = &self.pages[index];
        self.contact_count = self.contact_count + list.contacts.len() - old_len;
        self.occupied.set(index, !list.contacts.is_empty());
        self.loose.set(index, list.marks.has(Marks::PASSING | Marks::HELD));
    }

    /// Whether the id took part in the last step.
    pub fn saw(&self, id: BodyId) -> bool {
        self.identities.get(id.slot).generation == id.generation && id.generation > 0
    }

    pub fn find(&self, key: Key) -> Option<&Stored<D>> {
        self.pages.get(key.page())?.find(key)
    }

    #[inline(always)]
    pub fn contact(&self, page: usize, at: usize) -> Contact<D> {
        let list = &self.pages[page];
        self.expand(page, list, &list.contacts[at])
    }

    #[inline(always)]
    pub fn expand(&self, page: usize, list: &List<D>, stored: &Stored<D>) -> Contact<D> {
        let [a, b] = stored.pair.slots(page);
        let generation = match stored.generation {
            0 => self.identities.generation(b),
            known => known.into(),
        };
        expand([a, b], [self.identities.get(a), Identity { generation, ..self.identities.get(b) }], list, stored)
    }

    #[inline]
    pub fn ended_contact(&self, at: usize) -> Contact<D> {
        let list = &self.events.ended;
        let slots = list.contacts[at].pair.slots(self.events.ended_pages[at] as usize);
        expand(slots, slots.map(|slot| self.identities.get_former(slot)), list, &list.contacts[at])
    }

    /// The next page with contacts. Starts to load the one after it.
    #[inline(never)]
    pub fn turn_page(&self, page: usize) -> Option<usize> {
        let next = self.occupied.first_from(page + 1)?;
        if let Some(after) = self.occupied.first_from(next + 1).filter(|_| self.contact_count > 1 << 14) {
            prefetch_list(&self.pages[after].contacts);
        }
        Some(next)
    }

    pub fn chains(&self) -> &Chains {
        self.chains.get(|chains| chains.rebuild(self))
    }
}

#[inline(always)]
fn expand<D: Space>(slots: [u32; 2], identities: [Identity; 2], list: &List<D>, stored: &Stored<D>) -> Contact<D> {
    let Stored { marks, normal, point, .. } = *stored;
    let (manifold, zones) = (RawManifold::<D>::single(normal, point.position, point.depth), [ZoneKey::NONE; 2]);
    let mut contact = Contact { slots, identities, zones, manifold, time: 1.0, marks };
    if let Some(detail) = list.details.get(stored.detail as usize) {
        // The normal and the deepest point stay, so that the common case needs no choice between two places.
        contact.manifold.points.as_mut()[1..].copy_from_slice(&detail.manifold.points.as_ref()[1..]);
        (contact.manifold.count, contact.manifold.parts) = (detail.manifold.count.max(1), detail.manifold.parts);
        (contact.zones, contact.time) = (detail.zones, detail.time);
        if marks.has(Marks::ZONED) {
            [contact.identities[0].member_of, contact.identities[1].member_of] = detail.member_of;
        }
    }
    Contact { time: if marks.has(Marks::NEW) { contact.time } else { 0.0 }, ..contact }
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
        make_room(&mut self.links, frame.contact_count);
        for page in frame.occupied.iter() {
            let contacts = frame.pages[page].contacts.iter().zip(0..);
            let link =
                |(stored, at): (&Stored<D>, u32)| Link { slot: stored.pair.higher(), next: 0, page: page as u32, at };
            self.links.extend(contacts.map(link));
        }
        self.links.iter().for_each(|link| self.heads[link.slot as usize] = u32::MAX);
        for (at, link) in self.links.iter_mut().enumerate().rev() {
            link.next = core::mem::replace(&mut self.heads[link.slot as usize], at as u32);
        }
    }

    pub fn first(&self, slot: u32) -> Option<Link> {
        self.links.get(*self.heads.get(slot as usize)? as usize).copied().filter(|link| link.slot == slot)
    }

    pub fn after(&self, link: Link) -> Option<Link> {
        self.links.get(link.next as usize).copied()
    }
}
