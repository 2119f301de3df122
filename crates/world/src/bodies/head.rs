//! All that a step reads of a block, and of any pair that turns out to be apart.

use super::{Bodies, Flags};
use crate::Space;
use crate::space::ROUNDING;
use raak_narrow::internal::{Aabb, Block, Vector};

/// Half a cache line in 2D. The size and the position come first, so that one vector load takes them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Head<D: Space> {
    /// The body as a packed [`Block`]. For a [`Flags::GENERAL`] one, a ball that holds it with its zones and margin.
    pub size: D::Vector,
    pub pose: D::Pose,
    pub generation: u32,
    /// Without [`Flags::NEWS`].
    pub flags: Flags,
}

impl<D: Space> Head<D> {
    #[inline(always)]
    pub fn position(&self) -> D::Vector {
        D::position(&self.pose)
    }

    /// No less than the distance from its position to its furthest point.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        let Block { half, radius } = Block::unpacked(self.size);
        (half.length() + radius) * (1.0 + ROUNDING) + 1e-18
    }

    /// The box around its block, relative to its position, with room for rounding.
    #[inline(always)]
    pub fn extent(&self) -> Aabb<D::Vector> {
        let Block { half, radius } = Block::unpacked(self.size);
        let half = (half + D::Vector::splat(radius)) * (1.0 + ROUNDING);
        Aabb { min: -half, max: half }
    }
}

impl<D: Space> Bodies<D> {
    /// Sets what follows from the shape, its rotation, the zones and the margin.
    #[inline]
    pub(super) fn derive_head(&mut self, slot: u32) {
        self.heads[slot as usize] = self.derived_head(slot);
    }

    #[inline(always)]
    pub(super) fn derived_head(&self, slot: u32) -> Head<D> {
        let (head, form, zones) = (self.heads[slot as usize], self.form(slot), self.zones(slot));
        let is_zoned = !zones.is_empty() || !D::regions(form.shape).is_empty();
        let is_plain = !is_zoned && !head.flags.has(Flags::MARGIN);
        let block = D::as_block(form).filter(|_| is_plain).and_then(|block| block.packed());
        let reach =
            || (D::reach(form.shape).max(self.zone_reach(slot)) + self.margin_reach(slot)) * (1.0 + 2.0 * ROUNDING);
        let derived = Flags::GENERAL.when(block.is_none())
            | Flags::ZONED.when(is_zoned)
            | Flags::SLENDER.when(D::spine(form.shape).is_some())
            | Flags::of_class(D::class(form.shape).max(u8::from(!is_plain)));
        let flags = head.flags.difference(Flags::GENERAL | Flags::ZONED | Flags::SLENDER | Flags::CLASS) | derived;
        Head { size: block.unwrap_or_else(|| D::Vector::splat(-reach())), flags, ..head }
    }

    /// Call once a body has another rotation, at which it may have become a block or stopped being one.
    #[inline(always)]
    pub(super) fn note_turn(&mut self, slot: u32) {
        let Head { flags, pose, .. } = &self.heads[slot as usize];
        if !flags.is_ball() && (!flags.has(Flags::GENERAL) || D::is_square(pose)) {
            self.derive_turned_head(slot);
        }
    }

    #[inline(never)]
    fn derive_turned_head(&mut self, slot: u32) {
        self.derive_head(slot);
    }
}
