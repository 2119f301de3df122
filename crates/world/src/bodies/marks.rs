//! Marks, by which `raak-levels` knows its bodies after a restore has given their ids out again. A snapshot keeps
//! them, but its saved form and `state_hash` do not.

use super::{Bodies, Flags};
use crate::{Body, BodyId, Record, Space, World};
use raak_narrow::Error;

/// A body that came from a saved snapshot. Every other mark but 0 is a level's.
const UNKNOWN: u32 = 1;

impl<D: Space> Bodies<D> {
    /// Only a fixed body can have had one.
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    pub fn forget_mark(&mut self, slot: u32) {
        self.marks.set(slot, if self.has(slot, Flags::FIXED) { UNKNOWN } else { 0 });
    }
}

impl<D: Space> World<D> {
    /// A mark for content with this hash. It differs when the same is loaded again after a restore, but agrees between
    /// worlds that load the same things, so that they can swap snapshots.
    #[doc(hidden)]
    pub fn new_mark(&mut self, hash: u32) -> u32 {
        self.bodies.marks_made = self.bodies.marks_made.wrapping_add(1);
        hash.wrapping_add(self.bodies.marks_made).max(UNKNOWN + 1)
    }

    /// Inserts a body that [`Record::has_mark`] will know.
    #[doc(hidden)]
    pub fn insert_marked(&mut self, body: Body<D>, mark: u32) -> Result<BodyId, Error> {
        self.insert(body).inspect(|id| self.bodies.marks.set(id.slot, mark))
    }
}

impl<D: Space> Record<'_, D> {
    /// Whether the body was inserted with this mark; `None` if it came from a saved snapshot.
    #[doc(hidden)]
    pub fn has_mark(&self, mark: u32) -> Option<bool> {
        Some(self.bodies.marks.get(self.slot)).filter(|&own| own != UNKNOWN).map(|own| own == mark)
    }
}
