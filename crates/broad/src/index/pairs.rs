//! The pairs that an update, an amendment or a nudge may have made.

use super::{FRESH, Index};
use crate::groups::Group;
use crate::join::{Batch, Share, between, probe_each, probes_backwards, within};
use crate::point::Point;
use crate::tier::Level;
use fearless_simd::{Simd, dispatch};

/// Takes a batch of pairs as two lists of ids, and returns whether to go on.
///
/// A pair may come more than once and either way round, and an id may be paired with itself.
type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> bool;

impl<P: Point> Index<P> {
    /// Right after an update, gives each pair with an updated or nudged id whose roles meet and whose boxes touch.
    pub fn fresh_pairs(&self, share: Share, sink: Sink<'_>) -> bool {
        // The fresh boxes find the nudged ones by themselves.
        dispatch!(self.simd, simd => self.join_levels(simd, share, &mut *sink)) && self.probe(Some(FRESH), share, sink)
    }

    /// Likewise for the ids of the last amendment.
    pub fn amended_pairs(&self, share: Share, sink: Sink<'_>) -> bool {
        self.probe(None, share, sink)
    }

    fn probe(&self, skipped_tier: Option<usize>, share: Share, sink: Sink<'_>) -> bool {
        self.amendment_groups == 0 || dispatch!(self.simd, simd => self.probe_levels(simd, skipped_tier, share, sink))
    }

    #[inline(always)]
    fn join_levels<S: Simd>(&self, simd: S, share: Share, sink: Sink<'_>) -> bool {
        let (fresh, batch) = (&self.tiers[FRESH], &mut Batch::new());
        for ours in &fresh.levels {
            let group = &self.groups.0[ours.group];
            for (tier, theirs) in self.levels() {
                if !self.meets(group, theirs) || (tier == FRESH && theirs.boxes.start < ours.boxes.start) {
                    continue;
                }
                let is_swapped = tier != FRESH && probes_backwards(ours, theirs);
                let sink = &mut |probes: &mut [u32], touched: &mut [u32]| {
                    let (a, b) = if is_swapped { (touched, probes) } else { (probes, touched) };
                    self.pass_on((group, a), (tier, theirs, b), sink)
                };
                let goes_on = match core::ptr::eq(ours, theirs) {
                    true => within(simd, (fresh, ours), share, batch, sink),
                    false => between(simd, (fresh, ours), (&self.tiers[tier], theirs), share, batch, sink),
                };
                if !goes_on {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    fn probe_levels<S: Simd>(&self, simd: S, skipped_tier: Option<usize>, share: Share, sink: Sink<'_>) -> bool {
        let (entries, batch) = (share.cut(&(0..self.amendment.ids().len())), &mut Batch::new());
        for (number, group) in
            self.groups.0.iter().enumerate().filter(|(number, _)| self.amendment_groups >> number & 1 == 1)
        {
            for (tier, theirs) in
                self.levels().filter(|&(tier, theirs)| Some(tier) != skipped_tier && self.meets(group, theirs))
            {
                let members = entries
                    .clone()
                    .map(|at| self.amendment.entry(at))
                    .filter(|entry| self.homes[entry.id as usize].group() == number);
                let sink = &mut |a: &mut [u32], b: &mut [u32]| self.pass_on((group, a), (tier, theirs, b), sink);
                if !probe_each(simd, members, (&self.tiers[tier], theirs), batch, sink) {
                    return false;
                }
            }
        }
        true
    }

    fn meets(&self, group: &Group, level: &Level<P>) -> bool {
        group.role.meets(self.groups.0[level.group].role)
    }

    /// Drops the pairs with an outdated box in `b`, and those whose own layers do not meet.
    fn pass_on(
        &self,
        (group, a): (&Group, &mut [u32]),
        (tier, level, b): (usize, &Level<P>, &mut [u32]),
        sink: Sink<'_>,
    ) -> bool {
        let mut len = a.len();
        if self.departed[tier] > 0 {
            len = retain(a, b, |_, b| self.homes[b].tier() == tier);
        }
        if group.needs_layer_check(&self.groups.0[level.group]) {
            len = retain(&mut a[..len], &mut b[..len], |a, b| self.layers[a].meets(self.layers[b]));
        }
        sink(&a[..len], &b[..len])
    }
}

/// Packs the pairs that pass to the front, without a branch, and returns their number.
#[inline]
fn retain(a: &mut [u32], b: &mut [u32], passes: impl Fn(usize, usize) -> bool) -> usize {
    let mut len = 0;
    for i in 0..a.len() {
        (a[len], b[len]) = (a[i], b[i]);
        len += usize::from(passes(a[len] as usize, b[len] as usize));
    }
    len
}
