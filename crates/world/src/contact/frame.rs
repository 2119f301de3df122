//! The result of a step. Iterators share it through an `Arc`, so they do not borrow the world.

use super::identity::Identities;
use super::{Contact, Identity, Key, List, Marks, PAGE_SLOTS, Stored};
use crate::bit_set::BitSet;
use crate::body::ZoneKey;
use crate::lazy::Lazy;
use crate::{BodyId, Space};
use alloc::vec::Vec;
use raak_broad::internal::{make_room, prefetch_list};
use raak_narrow::internal::RawManifold;

#[derive(Debug, Default)]
pub(crate) struct Page<D: Space> {
    pub list: List<D>,
    /// The places in the list of the new contacts.
    pub new: Vec<u32>,
    pub ended: List<D>,
}

impl<D: Space> Page<D> {
    /// Turns the last step's new contacts into continuing ones.
    #[inline]
    pub fn forget_events(&mut self) {
        for at in self.new.drain(..) {
            let marks = &mut self.list.contacts[at as usize].marks;
            *marks = marks.without(Marks::NEW);
        }
        self.ended.clear();
    }
}

impl<D: Space> Clone for Page<D> {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), new: self.new.clone(), ended: self.ended.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.list.copy_from(&other.list);
        make_room(&mut self.new, other.new.len());
        self.new.clone_from(&other.new);
        self.ended.copy_from(&other.ended);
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
    pub identities: Identities,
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
            self.identities.lengthen(slots);
            self.pages.resize_with(slots.div_ceil(PAGE_SLOTS), Page::default);
            for set in [&mut self.occupied, &mut self.eventful, &mut self.loose] {
                set.admit(self.pages.len());
            }
        }
    }

    /// Forgets the last step's events, but leaves some pages to the caller, who is about to read them anyway.
    pub fn forget_events(&mut self, except: &BitSet) {
        self.eventful.iter().filter(|&page| !except.contains(page)).for_each(|page| self.pages[page].forget_events());
        self.identities.former.clear();
        self.eventful.clear();
        self.strikes.clear();
        (self.counts.began, self.counts.ended) = (0, 0);
    }

    /// Takes note of a page that was rewritten, and that had `old_len` contacts.
    pub fn account_for(&mut self, index: usize, old_len: usize) {
        let Page { list, new, ended } = &self.pages[index];
        self.counts.contacts = self.counts.contacts + list.contacts.len() - old_len;
        self.counts.ended += ended.contacts.len();
        self.counts.began += match list.marks.has(Marks::SILENT) {
            true => new.iter().filter(|&&at| !list.contacts[at as usize].marks.has(Marks::SILENT)).count(),
            false => new.len(),
        };
        self.occupied.set(index, !list.contacts.is_empty());
        self.eventful.set(index, !new.is_empty() || !ended.contacts.is_empty());
        self.loose.set(index, list.marks.has(Marks::PASSING | Marks::HELD));
    }

    /// Whether the id took part in the last step.
    pub fn saw(&self, id: BodyId) -> bool {
        self.identities.get(id.slot).generation == id.generation && id.generation > 0
    }

    pub fn find(&self, key: Key) -> Option<&Stored<D>> {
        self.pages.get(key.page())?.list.find(key)
    }

    #[inline(always)]
    pub fn contact(&self, page: usize, at: usize) -> Contact<D> {
        let list = &self.pages[page].list;
        self.expand(page, list, &list.contacts[at])
    }

    #[inline(always)]
    pub fn expand(&self, page: usize, list: &List<D>, stored: &Stored<D>) -> Contact<D> {
        let [a, b] = stored.pair.slots(page);
        expand([a, b], [self.identities.get(a), self.identities.get(b)], list, stored)
    }

    #[inline]
    pub fn ended_contact(&self, page: usize, at: usize) -> Contact<D> {
        let list = &self.pages[page].ended;
        let slots = list.contacts[at].pair.slots(page);
        expand(slots, slots.map(|slot| self.identities.get_former(slot)), list, &list.contacts[at])
    }

    /// The next page with contacts. Starts to load the one after it.
    #[inline(never)]
    pub fn turn_page(&self, page: usize) -> Option<usize> {
        let next = self.occupied.first_from(page + 1)?;
        if let Some(after) = self.occupied.first_from(next + 1).filter(|_| self.counts.contacts > 1 << 14) {
            prefetch_list(&self.pages[after].list.contacts);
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
