//! When bodies move little against their size, padded boxes keep one search for candidates good for many steps.

use super::boxes::typical_size;
use crate::{Space, World};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reuse {
    /// How much further every body may move before a box could leave its padding.
    slack: f32,
}

impl Reuse {
    pub fn forget(&mut self) {
        self.slack = 0.0;
    }
}

impl<D: Space> World<D> {
    /// Whether the last candidates still include every pair that could touch, and are not mostly wasted.
    pub(super) fn can_reuse_candidates(&mut self) -> bool {
        let listed = &self.journal.listed;
        self.workspace.reuse.slack -= self.journal.stride;
        self.workspace.reuse.slack > 0.0
            && self.has_only_box_pairs()
            && 2 * listed.len() >= self.index.fresh_count()
            && listed.iter().all(|&slot| self.index.is_fresh(slot))
    }

    /// The padding for a new search; 0 if the bodies move too fast for it to pay.
    pub(super) fn choose_padding(&mut self) -> f32 {
        const MOST_OF_SIZE: f32 = 0.125;
        const LEAST_STEPS: f32 = 3.0;
        const MOST_STEPS: f32 = 32.0;
        let stride = self.journal.stride;
        let mut padding = 0.0;
        if stride.is_finite() && self.has_only_box_pairs() {
            padding = (MOST_OF_SIZE * typical_size(&self.bodies)).min(MOST_STEPS * stride);
            padding = if padding >= LEAST_STEPS * stride { padding } else { 0.0 };
        }
        // The rest allows for the rounding of the strides.
        self.workspace.reuse.slack = 0.98 * padding;
        padding
    }

    /// Sweeps and the mover add pairs of their own in each step.
    fn has_only_box_pairs(&self) -> bool {
        self.bodies.census.swept == 0 && self.bodies.census.holders == 0 && self.contact_budget.is_none()
    }
}
