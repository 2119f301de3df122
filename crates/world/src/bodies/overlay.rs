//! The boxes of the bodies that were written since the last step. The first query after a write adds that body's, so a
//! game that writes every pose and then steps pays nothing for it.

use super::Bodies;
use crate::Space;
use crate::space::proxy;
use alloc::vec::Vec;
use raak_broad::Grid;
use raak_broad::internal::{Proxy, Tuning, make_room};

/// Up to this many boxes are quicker to check one by one than to sort into a grid.
const LATEST: usize = 32;

/// A body may still have an older box here as well. That only costs an exact test, which reads the present pose.
#[derive(Default)]
pub(crate) struct Overlay<D: Space> {
    grid: Grid<D::Array>,
    /// Boxes that are not in the grid yet.
    latest: Vec<Proxy<D::Array>>,
    slots: Vec<u32>,
    /// Which of the journal's lists it follows, and how far it has read.
    epoch: u64,
    read: usize,
}

impl<D: Space> Bodies<D> {
    /// `None` if nothing has been written.
    #[inline]
    pub fn overlay(&self, tuning: Tuning) -> Option<&Overlay<D>> {
        (!self.listed().is_empty()).then(|| self.journal.overlay.get(|overlay| overlay.catch_up(self, tuning)))
    }
}

impl<D: Space> Overlay<D> {
    #[inline(always)]
    pub fn grid(&self) -> &Grid<D::Array> {
        &self.grid
    }

    #[inline(always)]
    pub fn latest(&self) -> &[Proxy<D::Array>] {
        &self.latest
    }

    fn catch_up(&mut self, bodies: &Bodies<D>, tuning: Tuning) {
        let (Self { grid, latest, slots, epoch, read }, journal) = (self, &bodies.journal);
        if core::mem::replace(epoch, journal.epoch) != journal.epoch {
            grid.clear();
            latest.clear();
            *read = 0;
        }
        let is_active = |slot: &u32| bodies.head(*slot).flags.is_active();
        let unread = &journal.listed[core::mem::replace(read, journal.listed.len())..];
        let count = latest.len() + unread.len() + journal.rewritten.len();
        let written = unread.iter().chain(&journal.rewritten).copied();
        if count <= tuning.threshold(LATEST) {
            make_room(latest, LATEST);
            latest.retain(|known| !journal.rewritten.contains(&known.id));
            return latest.extend(written.filter(is_active).map(|slot| proxy::<D>(bodies.bounds(slot), slot)));
        }
        slots.clear();
        make_room(slots, count);
        slots.extend(latest.drain(..).map(|known| known.id).chain(written));
        slots.sort_unstable();
        slots.dedup();
        // The threads of the pool may be waiting for this very update.
        grid.set_tuning(Tuning { is_serial: true, ..tuning });
        grid.admit(bodies.heads.len());
        slots.iter().for_each(|&slot| grid.set_role(slot, bodies.role(slot)));
        grid.update(slots, |stage| {
            stage.extend(slots, |slot| is_active(&slot).then(|| crate::space::corners::<D>(bodies.bounds(slot))));
        });
    }
}
