//! What has been written since the last step, so that a step and a query need look at nothing else.

use crate::Space;
use crate::lazy::Lazy;
use crate::query::Overlay;
use crate::store::{Bodies, Flags, is_same_rotation};
use alloc::vec::Vec;
use raak_narrow::internal::{Aabb, Vector};

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal<D: Space> {
    /// The slots whose boxes in the grid are out of date.
    pub listed: Vec<u32>,
    /// Whether any of those has not changed, so that its pairs need no new test.
    pub lists_unchanged: bool,
    /// The slots that had more than a new pose.
    pub edited: Vec<u32>,
    /// Listed slots that were written again since the overlay last read the list.
    pub rewritten: Vec<u32>,
    /// The bounds that the first listed bodies had at the last step: they lead to the contacts that may have ended.
    pub old_bounds: Vec<Aabb<D::Vector>>,
    /// With more listed than this, it is quicker to look through all contacts.
    pub old_bounds_limit: usize,
    /// The furthest that any point of any body has moved along an axis.
    pub stride: f32,
    /// Counts the times that the lists were emptied.
    pub epoch: u64,
    pub overlay: Lazy<Overlay<D>>,
}

impl<D: Space> Journal<D> {
    /// Call before changing anything that a body's contacts depend on.
    #[inline(always)]
    pub fn change(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        let flags = bodies.flags(slot);
        if flags.has(Flags::LISTED) || self.listed.len() < self.old_bounds_limit || self.overlay.is_ready() {
            return self.change_with_care(bodies, slot);
        }
        bodies.statuses[slot as usize].flags = flags | Flags::LISTED | Flags::CHANGED;
        self.listed.push(slot);
    }

    #[inline(never)]
    fn change_with_care(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        if !bodies.has(slot, Flags::LISTED) && self.listed.len() < self.old_bounds_limit {
            self.old_bounds.push(bodies.bounds(slot));
        }
        self.list(bodies, slot, Flags::CHANGED);
    }

    /// Call before changing more than a body's pose.
    #[inline]
    pub fn edit(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        self.change(bodies, slot);
        self.note_edit(bodies, slot);
    }

    /// Has the next step read the body's layers and user data again.
    #[inline]
    pub fn note_edit(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        if !bodies.has(slot, Flags::EDITED) {
            bodies.statuses[slot as usize].flags = bodies.flags(slot) | Flags::EDITED;
            self.edited.push(slot);
        }
    }

    /// Has the grid take a body's boxes again, without a new test of its pairs.
    #[inline]
    pub fn relist(&mut self, bodies: &mut Bodies<D>, slot: u32) {
        self.list(bodies, slot, Flags::NONE);
        (self.lists_unchanged, self.stride, self.old_bounds_limit) = (true, f32::INFINITY, 0);
    }

    #[inline]
    fn list(&mut self, bodies: &mut Bodies<D>, slot: u32, also: Flags) {
        if self.overlay.is_ready() {
            self.overlay.outdate();
            for slot in self.rewritten.drain(..) {
                bodies.statuses[slot as usize].flags = bodies.flags(slot).without(Flags::REWRITTEN);
            }
        }
        let flags = &mut bodies.statuses[slot as usize].flags;
        if !flags.has(Flags::LISTED) {
            self.listed.push(slot);
        } else if !flags.has(Flags::REWRITTEN) {
            self.rewritten.push(slot);
            *flags = *flags | Flags::REWRITTEN;
        }
        *flags = *flags | Flags::LISTED | also;
    }

    /// Moves a body to a valid pose. Writing the pose that it has costs no more than the comparison.
    #[inline(always)]
    pub fn write_pose(&mut self, bodies: &mut Bodies<D>, slot: u32, pose: D::Pose) {
        let old = bodies.form(slot).pose;
        if D::pose_bits(&old) == D::pose_bits(&pose) {
            return;
        }
        let previous = bodies.previous(slot);
        self.change(bodies, slot);
        bodies.statuses[slot as usize].flags = bodies.flags(slot) | Flags::MOVED;
        bodies.previous[slot as usize] = previous;
        bodies.forms[slot as usize].pose = pose;

        let mut stride = (D::position(&pose) - D::position(&previous)).abs().max_element();
        if !is_same_rotation::<D>(&previous, &pose) {
            stride += bodies.lever(slot) * D::turn(&previous, &pose);
        }
        if stride > self.stride {
            core::hint::black_box(());
            self.stride = stride;
        }
    }

    /// Makes the present poses the previous ones, and starts afresh.
    pub fn close(&mut self, bodies: &mut Bodies<D>, contacts: usize) {
        for &slot in self.listed.iter().chain(&self.edited) {
            let flags = &mut bodies.statuses[slot as usize].flags;
            *flags = flags.without(Flags::SINCE_STEP);
        }
        self.listed.clear();
        self.edited.clear();
        self.rewritten.clear();
        self.old_bounds.clear();
        self.overlay.outdate();
        (self.lists_unchanged, self.stride, self.old_bounds_limit) = (false, 0.0, contacts / 256);
        raak_broad::internal::make_room(&mut self.old_bounds, self.old_bounds_limit);
        self.epoch += 1;
    }
}
