//! How deep the contacts of each map are, which says how far from an edit of it a body may notice.

use super::List;
use crate::Space;
use alloc::vec::Vec;

/// Derived from one list: some slots, ascending, each with the greatest depth or gap among its contacts.
#[derive(Debug, Default)]
pub(super) struct Depths(Vec<(u32, f32)>);

impl Depths {
    pub fn rebuild<D: Space>(&mut self, list: &List<D>, counts: impl Fn(u32) -> bool) {
        self.0.clear();
        for at in 0..list.len() {
            for slot in list.slots(at).into_iter().filter(|&slot| counts(slot)) {
                match self.0.last_mut() {
                    Some((last, depth)) if *last == slot => *depth = depth.max(list.depth(at).abs()),
                    _ => self.0.push((slot, list.depth(at).abs())),
                }
            }
        }
        self.0.sort_unstable_by(|p, q| p.0.cmp(&q.0).then(q.1.total_cmp(&p.1)));
        self.0.dedup_by_key(|known| known.0);
    }

    pub fn of(&self, slot: u32) -> f32 {
        self.0.binary_search_by_key(&slot, |known| known.0).map_or(0.0, |at| self.0[at].1)
    }
}
