//! The boxes of the bodies that have left their fences since the last step. The first query after a write adds that
//! body's, so a game that writes every pose and then steps pays nothing for it.

use crate::space::entry;
use crate::store::{Bodies, Flags};
use crate::{Space, World};
use alloc::vec::Vec;
use raak_broad::internal::{Entry, Index, make_room};

/// Up to this many boxes are quicker to check one by one than to sort into a grid.
const LATEST: usize = 32;

/// A body may still have an older box here as well. That only costs an exact test, which reads the present pose.
#[derive(Default)]
pub(crate) struct Overlay<D: Space> {
    pub(super) index: Index<D::Array>,
    /// Boxes that are not in the index yet.
    pub(super) latest: Vec<Entry<D::Array>>,
    slots: Vec<u32>,
    /// Which of the journal's lists it follows, and how far it has read.
    epoch: u64,
    read: usize,
}

impl<D: Space> World<D> {
    #[inline]
    pub(super) fn overlay(&self) -> Option<&Overlay<D>> {
        let journal = &self.journal;
        (journal.strays > 0).then(|| {
            journal.overlay.get(|overlay| {
                if core::mem::replace(&mut overlay.epoch, journal.epoch) != journal.epoch {
                    overlay.index.clear();
                    overlay.latest.clear();
                    overlay.read = 0;
                }
                let unread = &journal.listed[core::mem::replace(&mut overlay.read, journal.listed.len())..];
                overlay.add(&self.bodies, unread, &journal.rewritten);
            })
        })
    }
}

impl<D: Space> Overlay<D> {
    fn add(&mut self, bodies: &Bodies<D>, unread: &[u32], rewritten: &[u32]) {
        let is_active = |slot: &u32| bodies.flags(*slot).is_active();
        let written = unread.iter().chain(rewritten).copied().filter(|&slot| bodies.has(slot, Flags::STRAY));
        let count = self.latest.len() + written.clone().count();
        if count <= LATEST {
            make_room(&mut self.latest, LATEST);
            for slot in written.filter(is_active) {
                let entry = entry::<D>(bodies.bounds(slot), slot);
                match self.latest.iter_mut().find(|known| known.id == slot) {
                    Some(known) => *known = entry,
                    None => self.latest.push(entry),
                }
            }
            return;
        }
        let Self { index, latest, slots, .. } = self;
        slots.clear();
        make_room(slots, count);
        slots.extend(latest.drain(..).map(|entry| entry.id).chain(written));
        // The threads of the pool may be waiting for this very update.
        index.keep_serial();
        index.admit(bodies.cores.len());
        slots.iter().for_each(|&slot| index.set_role(slot, bodies.role(slot)));
        index.update(slots, |staged| {
            staged.extend(slots.iter().copied().filter(is_active).map(|slot| entry::<D>(bodies.bounds(slot), slot)));
        });
    }
}
