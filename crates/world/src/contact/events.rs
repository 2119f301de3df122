//! What began and ended in a step. One list serves all pages, since its length wavers far less than theirs would.

use super::{List, Marks, Stored};
use crate::Space;
use alloc::vec::Vec;
use raak_broad::internal::make_room;

/// Where a contact is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub page: u32,
    pub at: u32,
}

/// Both kinds ascend by key.
#[derive(Debug, Default)]
pub(crate) struct Events<D: Space> {
    /// The new contacts, silent ones too.
    pub new: Vec<Place>,
    pub silent: usize,
    pub ended: List<D>,
    /// The page that each ended contact was in.
    pub ended_pages: Vec<u32>,
}

impl<D: Space> Clone for Events<D> {
    fn clone(&self) -> Self {
        let mut events = Self::default();
        events.append(self);
        events
    }

    fn clone_from(&mut self, other: &Self) {
        self.clear();
        self.append(other);
    }
}

impl<D: Space> Events<D> {
    pub fn clear(&mut self) {
        self.new.clear();
        self.silent = 0;
        self.ended.clear();
        self.ended_pages.clear();
    }

    /// Makes room for this many of each kind, and for as many details if any contact has one.
    pub fn reserve(&mut self, count: usize, has_details: bool) {
        make_room(&mut self.new, count);
        make_room(&mut self.ended_pages, count);
        self.ended.reserve(count, has_details);
    }

    /// Adds a page's: the places of the new among its `contacts`, and those that ended.
    #[inline]
    pub fn add_page(&mut self, page: usize, contacts: &List<D>, new: &[u32], ended: &List<D>) {
        self.new.extend(new.iter().map(|&at| Place { page: page as u32, at }));
        if contacts.marks.has(Marks::SILENT) {
            self.silent += new.iter().filter(|&&at| contacts.contacts[at as usize].marks.has(Marks::SILENT)).count();
        }
        for stored in &ended.contacts {
            self.ended.push_copy(ended, &Stored { marks: stored.marks.without(Marks::BEGINNING), ..*stored });
            self.ended_pages.push(page as u32);
        }
    }

    /// Adds those of later pages.
    pub fn append(&mut self, later: &Self) {
        let count = (self.new.len() + later.new.len()).max(self.ended_pages.len() + later.ended_pages.len());
        self.reserve(count, !later.ended.details.is_empty());
        self.new.extend_from_slice(&later.new);
        self.silent += later.silent;
        later.ended.contacts.iter().for_each(|stored| self.ended.push_copy(&later.ended, stored));
        self.ended_pages.extend_from_slice(&later.ended_pages);
    }
}
