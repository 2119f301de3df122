//! The boxes of the bodies that were written since the last step. The first query after a write adds that body's, so a
//! game that writes every pose and then steps pays nothing for it.

use super::{Bodies, Flags};
use crate::Space;
use crate::lazy::Lazy;
use crate::space::{corners, proxy};
use alloc::vec::Vec;
use raak_broad::internal::{Proxy, Tuning, make_room};
use raak_broad::{Grid, Layers};
use raak_narrow::internal::{Aabb, Vector};

/// Up to this many boxes are quicker to check one by one than to sort into a grid.
const LATEST: usize = 32;

#[derive(Default)]
pub(crate) struct Overlay<D: Space> {
    pub boxes: Boxes<D>,
    /// The bodies that have gone far enough to jump over something, in the order of the writes.
    leapers: Vec<u32>,
    /// The boxes around their whole ways, which only the mover asks for.
    wakes: Lazy<Boxes<D>>,
}

/// Boxes that follow a list of slots. A body may still have an older box here as well. That only costs an exact test,
/// which reads the present pose.
#[derive(Default)]
pub(crate) struct Boxes<D: Space> {
    pub grid: Grid<D::Array>,
    /// Boxes that are not in the grid yet.
    pub latest: Vec<Proxy<D::Array>>,
    slots: Vec<u32>,
    /// Which tick's list it follows, and how far it has read.
    epoch: u64,
    read: usize,
}

impl<D: Space> Bodies<D> {
    /// `None` if nothing has been written.
    #[inline]
    pub fn overlay(&self, tuning: Tuning) -> Option<&Overlay<D>> {
        (!self.listed().is_empty()).then(|| self.journal.overlay.get(|overlay| overlay.catch_up(self, tuning)))
    }

    /// Whether a body has gone straight, and further than it is thick.
    #[inline]
    pub fn has_leapt(&self, slot: u32) -> bool {
        let swing = || {
            let turn = D::turn(&self.previous(slot), &self.pose(slot));
            if turn > 0.0 { turn * self.lever(slot) } else { 0.0 }
        };
        self.flags(slot) & (Flags::MOVED | Flags::BENT) == Flags::MOVED
            && self.motion(slot).length() + swing() > self.thickness(slot)
    }

    pub fn wake(&self, slot: u32) -> Aabb<D::Vector> {
        let path = super::Path { from: self.previous(slot), to: self.pose(slot), bends: &[], runs: &[] };
        let (span, extent) = (path.whole_span(), self.turning_extent(slot, &path));
        Aabb { min: span.min + extent.min, max: span.max + extent.max }
    }
}

impl<D: Space> Overlay<D> {
    /// `None` if no body has leapt.
    #[inline]
    pub fn wakes(&self, bodies: &Bodies<D>, tuning: Tuning) -> Option<&Boxes<D>> {
        let catch_up = |wakes: &mut Boxes<D>| {
            let unread = wakes.unread(bodies.journal.epoch, &self.leapers);
            wakes.add(bodies, [&[], unread], tuning, |slot| bodies.wake(slot));
        };
        (!self.leapers.is_empty()).then(|| self.wakes.get(catch_up))
    }

    fn catch_up(&mut self, bodies: &Bodies<D>, tuning: Tuning) {
        let journal = &bodies.journal;
        if self.boxes.epoch != journal.epoch {
            self.leapers.clear();
        }
        let (written, known) =
            ([self.boxes.unread(journal.epoch, &journal.listed), &journal.rewritten], self.leapers.len());
        self.boxes.add(bodies, written, tuning, |slot| bodies.bounds(slot));
        make_room(&mut self.leapers, known + written[0].len() + written[1].len());
        self.leapers.extend(written.into_iter().flatten().filter(|&&slot| bodies.has_leapt(slot)));
        if self.leapers.len() > known {
            self.wakes.outdate();
        }
    }
}

impl<D: Space> Boxes<D> {
    /// Gives, in batches, each slot with a box that touches the region, some perhaps twice, while `each` asks for more.
    #[inline]
    pub fn for_each_in(
        &self,
        corners: [D::Array; 2],
        layers: &dyn Fn(Layers) -> bool,
        mut each: impl FnMut(&[u32]) -> bool,
    ) {
        self.grid.for_each_in(corners, layers, &mut |slots| each(slots));
        let near = self.latest.iter().filter(|proxy| proxy.touches(&corners[0], &corners[1]));
        near.for_each(|proxy| _ = each(&[proxy.id]));
    }

    /// The end of the list that it has not been given yet. In a new tick it starts afresh.
    fn unread<'a>(&mut self, epoch: u64, list: &'a [u32]) -> &'a [u32] {
        if core::mem::replace(&mut self.epoch, epoch) != epoch {
            self.grid.clear();
            self.latest.clear();
            self.read = 0;
        }
        &list[core::mem::replace(&mut self.read, list.len())..]
    }

    /// Takes the boxes of slots that are new to it, and of those that may not be.
    fn add(
        &mut self,
        bodies: &Bodies<D>,
        [new, again]: [&[u32]; 2],
        tuning: Tuning,
        bounds: impl Fn(u32) -> Aabb<D::Vector>,
    ) {
        let Self { grid, latest, slots, .. } = self;
        let is_active = |slot: &u32| bodies.head(*slot).flags.is_active();
        let (count, written) = (latest.len() + new.len() + again.len(), new.iter().chain(again).copied());
        if count <= tuning.threshold(LATEST) {
            make_room(latest, LATEST);
            latest.retain(|known| !again.contains(&known.id));
            return latest.extend(written.filter(is_active).map(|slot| proxy::<D>(bounds(slot), slot)));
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
        grid.update(slots, |stage| stage.extend(slots, |slot| is_active(&slot).then(|| corners::<D>(bounds(slot)))));
    }
}
