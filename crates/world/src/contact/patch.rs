//! Changes a few of a page's contacts, and reads as little as it can of the rest.

use super::{List, Marks, Pair};
use crate::Space;
use alloc::vec::Vec;
use raak_broad::internal::{make_room, prefetch_list};

impl<D: Space> List<D> {
    /// Each contact's pair.
    pub fn pairs(&mut self) -> &[Pair] {
        if self.pairs.is_empty() {
            self.reserve_pairs();
            self.pairs.extend(self.contacts.iter().map(|stored| stored.pair));
        }
        &self.pairs
    }

    /// Starts to load what [`pairs`](Self::pairs) will read.
    pub fn prefetch_pairs(&self) {
        if self.pairs.is_empty() { prefetch_list(&self.contacts) } else { prefetch_list(&self.pairs) }
    }

    pub fn reserve_pairs(&mut self) {
        self.pairs.reserve_exact(self.contacts.capacity() - self.pairs.len());
    }

    /// Puts another list's contacts in place of those at the ascending `places`, which it overwrites.
    /// `new` has the places in `other` of those that do not continue an old one, and gets their places here.
    pub fn patch(&mut self, places: &mut [u32], other: &Self, new: &mut [u32], spare: &mut Self) {
        if !other.details.is_empty() {
            make_room(&mut self.details, 2 * self.contacts.len() + other.details.len());
        }
        self.pairs();
        let ended = self.overwrite(places, other, new);
        remove_all(&mut self.contacts, ended);
        remove_all(&mut self.pairs, ended);
        self.insert_all(other, new);
        self.marks = self.marks.without(Marks::NEW);
        if self.marks != Marks::NONE {
            self.marks = self.contacts.iter().fold(Marks::NONE, |all, stored| all | stored.marks).without(Marks::NEW);
        }
        // The details of replaced contacts pile up.
        if self.details.len() > 2 * self.contacts.len() {
            spare.clone_from(self);
            self.clear();
            spare.contacts.iter().for_each(|stored| self.push_copy(spare, stored));
        }
    }

    /// Renews the contacts that continue, and returns the places of the others.
    fn overwrite<'a>(&mut self, places: &'a mut [u32], other: &Self, new: &[u32]) -> &'a [u32] {
        let mut new = new.iter().peekable();
        let continuing = other.contacts.iter().zip(0..).filter(|(_, at)| new.next_if_eq(&at).is_none());
        let (mut continuing, mut ended) = (continuing.map(|(stored, _)| stored).peekable(), 0);
        for turn in 0..places.len() {
            let at = places[turn] as usize;
            match continuing.next_if(|stored| other.key(0, stored) == self.key(0, &self.contacts[at])) {
                Some(stored) => self.contacts[at] = self.adopt(other, stored),
                None => (places[ended], ended) = (at as u32, ended + 1),
            }
        }
        &places[..ended]
    }

    fn insert_all(&mut self, other: &Self, new: &mut [u32]) {
        let mut end = self.contacts.len();
        make_room(&mut self.contacts, end + new.len());
        self.reserve_pairs();
        self.contacts.extend(new.iter().map(|&at| other.contacts[at as usize]));
        self.pairs.resize(self.contacts.len(), Pair::NONE);
        for (before, place) in new.iter_mut().enumerate().rev() {
            let stored = &other.contacts[*place as usize];
            let first = self.pairs[..end].partition_point(|pair| pair.place_in_page() < stored.pair.place_in_page());
            let run =
                self.pairs[first..end].partition_point(|pair| pair.place_in_page() == stored.pair.place_in_page());
            let at =
                first + self.contacts[first..][..run].partition_point(|ours| self.key(0, ours) < other.key(0, stored));
            self.contacts.copy_within(at..end, at + before + 1);
            self.pairs.copy_within(at..end, at + before + 1);
            (self.contacts[at + before], self.pairs[at + before]) = (self.adopt(other, stored), stored.pair);
            (*place, end) = ((at + before) as u32, at);
        }
    }
}

fn remove_all<T: Copy>(list: &mut Vec<T>, places: &[u32]) {
    let len = list.len();
    for (removed, &at) in places.iter().enumerate() {
        let end = places.get(removed + 1).map_or(len, |&next| next as usize);
        list.copy_within(at as usize + 1..end, at as usize - removed);
    }
    list.truncate(len - places.len());
}
