//! Room set aside ahead of need, so that a steady tick does not allocate when a small count wavers.
//!
//! A large world's pages would waste too much that way. They grow with headroom instead.

use super::{Worker, Workspace};
use crate::contact::{Frame, List, PAGE_SLOTS};
use crate::{Space, World};
use alloc::sync::Arc;
use alloc::vec::Vec;

/// For each slot of a page in a small world.
const CONTACTS: usize = 3;
const CANDIDATES: usize = 10;

impl<D: Space> World<D> {
    /// Gives back what only the filling of a large world needed. Call as a step begins.
    pub(super) fn trim(&mut self) {
        match self.tick {
            1 if self.bodies.is_large() => self.bodies.trim(),
            2 if self.bodies.is_large() => {
                // In the first step every body was edited and every contact was new.
                self.journal.edited.shrink_to(2 * self.journal.edited.len() + 256);
                let frame = Arc::make_mut(&mut self.frame);
                frame.forget_events(true);
                frame.events.new = Vec::new();
            }
            _ => {}
        }
    }

    /// Call after the slots or the contacts have changed in number.
    pub(super) fn reserve(&mut self) {
        let (slots, is_large) = (self.bodies.cores.len(), self.bodies.is_large());
        let Frame { pages, events, contact_count, .. } = Arc::make_mut(&mut self.frame);
        let Workspace { candidates, workers, reserved, has_room_for_pairs, .. } = &mut self.workspace;
        let has_details = self.bodies.may_have_details;
        let event_count = if is_large { *contact_count / 4 } else { *contact_count } + slots.min(1024);
        events.reserve(event_count, has_details);
        let tasks = workers.len();
        workers.iter_mut().skip(1).for_each(|worker| worker.events.reserve(2 * event_count / tasks, has_details));

        let is_partial = !self.journal.listed.is_empty() && !self.journal.has_all_changed(&self.bodies);
        if is_partial && !core::mem::replace(has_room_for_pairs, true) {
            pages.iter_mut().for_each(List::reserve_pairs);
        }

        let wanted = (slots, has_details, workers.len(), candidates.task_count());
        if core::mem::replace(reserved, wanted) != wanted {
            let width = slots.next_power_of_two().clamp(16, PAGE_SLOTS);
            workers.iter_mut().for_each(|worker| worker.reserve(width, has_details));
            if !is_large {
                for page in pages {
                    page.reserve(CONTACTS * width, has_details);
                    page.reserve_pairs();
                }
                candidates.reserve(CANDIDATES * width);
            }
        }
    }
}

impl<D: Space> Worker<D> {
    fn reserve(&mut self, width: usize, has_details: bool) {
        let (contacts, candidates) = (2 * CONTACTS * width, 2 * CANDIDATES * width);
        for list in [&mut self.found, &mut self.stale, &mut self.ended] {
            list.reserve(contacts, has_details);
        }
        for places in [&mut self.stale_places, &mut self.new] {
            raak_broad::internal::make_room(places, contacts);
        }
        self.sorter.reserve(candidates);
        self.batch.reserve(contacts);
    }
}
