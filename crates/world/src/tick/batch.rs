//! The exact tests of a page's candidates, in batches by kind of pair.

use super::Scene;
use super::sieve::{Pending, Sieve};
use crate::Space;
use crate::contact::{Detail, List, Marks, Pair, Stored};
use alloc::vec::Vec;
use raak_broad::internal::{make_room, prefetch_bytes, scratch};

const KINDS: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Batch {
    sieve: Sieve,
    /// The places of the pending pairs, by kind.
    order: Vec<u32>,
    /// Counts the pairs that the sieve did not settle.
    pub shape_tests: usize,
}

impl Batch {
    pub fn reserve(&mut self, near: usize) {
        self.sieve.reserve(near);
        make_room(&mut self.order, near);
    }

    /// Adds the contacts among a page's sorted candidates to `found`. `old` is the page's list of the last step.
    pub fn test<D: Space>(
        &mut self,
        scene: &Scene<'_, D>,
        page: usize,
        candidates: &[Pair],
        old: &List<D>,
        found: &mut List<D>,
    ) {
        self.sieve.sift(scene, page, candidates, old, found);
        self.shape_tests = self.shape_tests.saturating_add(self.sieve.pending.len() + self.sieve.special.len());
        if let Some(first) = self.sieve.pending.first() {
            let order = order_by_kind(&self.sieve.pending, &mut self.order);
            if !test_shapes(scene, page, order, found) {
                drop_misses(found, first.at as usize);
            }
        }
        if !self.sieve.special.is_empty() {
            let mut start = 0;
            for &pair in &self.sieve.special {
                let is_earlier = |old: Pair| old.place_in_page() < pair.place_in_page();
                start += old.contacts[start..].iter().take_while(|old| is_earlier(old.pair)).count();
                scene.test_pair(page, pair, (old, start), found);
            }
            found.sort();
        }
    }
}

/// Pairs of one kind take the same branches.
fn order_by_kind<'a>(pending: &[Pending], order: &'a mut Vec<u32>) -> &'a [u32] {
    let (order, mut starts, mut start) = (scratch(order, pending.len()), [0u32; KINDS], 0);
    pending.iter().for_each(|pair| starts[usize::from(pair.kind) % KINDS] += 1);
    for count in &mut starts {
        start += core::mem::replace(count, start);
    }
    for pair in pending {
        let next = &mut starts[usize::from(pair.kind) % KINDS];
        order[*next as usize] = pair.at;
        *next += 1;
    }
    order
}

/// Puts each pair's contact in the place of its stand-in, or strikes that out. Returns whether all had one.
fn test_shapes<D: Space>(scene: &Scene<'_, D>, page: usize, order: &[u32], found: &mut List<D>) -> bool {
    const AHEAD: usize = 6;
    let (is_large, mut all_touch) = (scene.bodies.is_large(), true);
    for (turn, &at) in order.iter().enumerate() {
        if let Some(&soon) = order.get(turn + AHEAD).filter(|_| is_large) {
            for slot in found.contacts[soon as usize].pair.slots(page) {
                D::shared_data(scene.bodies.form(slot).shape).inspect(|&(start, len)| prefetch_bytes(start, len));
            }
        }
        let Stored { pair, generation, .. } = found.contacts[at as usize];
        let [a, b] = pair.slots(page).map(|slot| scene.bodies.form(slot));
        match D::contact(a, b, 0.0) {
            Some(manifold) => {
                found.contacts[at as usize] =
                    Stored { generation, ..found.store(pair, Marks::NONE, &Detail::plain(manifold)) }
            }
            None => (found.contacts[at as usize].pair, all_touch) = (Pair::NONE, false),
        }
    }
    all_touch
}

/// Without a branch, since a miss is a coin toss.
fn drop_misses<D: Space>(found: &mut List<D>, from: usize) {
    let (contacts, mut len) = (&mut found.contacts[..], from);
    for at in from..contacts.len() {
        contacts[len] = contacts[at];
        len += usize::from(contacts[at].pair != Pair::NONE);
    }
    found.contacts.truncate(len);
}
