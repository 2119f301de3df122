//! The contacts between bodies that have been at rest for a while, which a step neither reads nor moves.

use super::List;
use super::chains::Chains;
use super::depths::Depths;
use crate::Space;
use crate::bit_set::BitSet;
use crate::lazy::Lazy;
use alloc::sync::Arc;
use raak_broad::internal::LANES;

#[derive(Clone, Debug, Default)]
struct Settled<D: Space> {
    list: List<D>,
    chains: Lazy<Chains>,
    depths: Lazy<Depths>,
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

    pub fn depths(&self, counts: impl Fn(u32) -> bool) -> &Depths {
        self.settled.depths.get(|depths| depths.rebuild(self.list(), counts))
    }

    #[inline]
    pub fn tombstone(&mut self, at: u32) {
        self.living.set(at, false);
        self.len -= 1;
    }

    /// Has `write` make a new list, all of whose contacts live, of one with any content.
    pub fn renew(&mut self, write: impl FnOnce(&mut List<D>)) {
        if Arc::get_mut(&mut self.settled).is_none() {
            self.settled = Arc::default();
        }
        let Settled { list, chains, depths } = Arc::make_mut(&mut self.settled);
        write(list);
        chains.outdate();
        depths.outdate();
        self.living.fill(list.len());
        self.len = list.len();
    }

    /// Shares nothing, so that neither has to allocate when it changes. What was struck off may name slots that are gone.
    pub fn copy_from(&mut self, other: &Self) {
        self.renew(|list| other.copy_living(list));
    }

    pub fn copy_living(&self, list: &mut List<D>) {
        list.clear();
        if self.len == self.list().len() {
            return list.append(self.list());
        }
        list.reserve(self.list().len() + LANES);
        list.extend(self.list(), self.living.iter().map(|at| at as usize));
    }

    pub fn shift_origin(&mut self, origin: D::Vector) {
        Arc::make_mut(&mut self.settled).list.shift_origin(origin);
    }

    pub fn validate(&self) {
        self.list().validate();
        assert_eq!(self.living.iter().inspect(|&at| assert!((at as usize) < self.list().len())).count(), self.len);
    }
}
