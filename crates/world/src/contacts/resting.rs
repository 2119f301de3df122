//! The contacts between bodies that have been at rest for a while, which a step neither reads nor moves.

use super::List;
use super::chains::Chains;
use crate::Space;
use crate::bit_set::BitSet;
use crate::lazy::Lazy;
use alloc::sync::Arc;

#[derive(Clone, Debug, Default)]
struct Settled<D: Space> {
    list: List<D>,
    chains: Lazy<Chains>,
    /// The greatest depth or gap among its contacts with a shape that is not convex.
    max_depth: Lazy<f32>,
}

/// A contact that is disturbed is not dug out of the list, but only struck off, so frames can share the list.
#[derive(Clone, Debug, Default)]
pub(super) struct Resting<D: Space> {
    settled: Arc<Settled<D>>,
    living: BitSet,
    len: usize,
}

impl<D: Space> Resting<D> {
    /// With the contacts that were struck off.
    #[inline(always)]
    pub fn list(&self) -> &List<D> {
        &self.settled.list
    }

    /// The places of those that were not.
    #[inline(always)]
    pub fn living(&self) -> &BitSet {
        &self.living
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn chains(&self, slots: usize) -> &Chains {
        self.settled.chains.get(|chains| chains.rebuild(self.list(), slots))
    }

    pub fn max_depth(&self, of: impl FnOnce(&List<D>) -> f32) -> f32 {
        *self.settled.max_depth.get(|depth| *depth = of(self.list()))
    }

    #[inline]
    pub fn strike_off(&mut self, at: u32) {
        self.living.set(at, false);
        self.len -= 1;
    }

    /// Has `write` make a new list, all of whose contacts live, of one with any content.
    pub fn renew(&mut self, write: impl FnOnce(&mut List<D>)) {
        if Arc::get_mut(&mut self.settled).is_none() {
            self.settled = Arc::default();
        }
        let Settled { list, chains, max_depth } = Arc::make_mut(&mut self.settled);
        write(list);
        chains.outdate();
        max_depth.outdate();
        self.living.fill(list.len());
        self.len = list.len();
    }

    /// Shares nothing, so that neither has to allocate when it changes.
    pub fn copy_from(&mut self, other: &Self) {
        self.renew(|list| list.clone_from(other.list()));
        self.living.clone_from(&other.living);
        self.len = other.len;
    }

    pub fn shift_origin(&mut self, origin: D::Vector) {
        Arc::make_mut(&mut self.settled).list.shift_origin(origin);
    }

    pub fn validate(&self) {
        self.list().validate();
        assert_eq!(self.living.iter().inspect(|&at| assert!((at as usize) < self.list().len())).count(), self.len);
    }
}
