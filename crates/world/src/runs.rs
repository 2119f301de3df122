//! The slots that a snapshot holds, so that its cost follows the bodies that there are and not those that there were.

use crate::bit_set::BitSet;
use alloc::vec::Vec;
use core::ops::Range;
use raak_broad::internal::make_room;

/// Copying this many vacant slots is quicker than starting another run.
const MAX_GAP: u32 = 8;

/// Ascending ranges of slots. A *packed* column has their values one after another.
#[derive(Debug, Default)]
pub(crate) struct Runs {
    ranges: Vec<Range<u32>>,
}

crate::reusing_clone!(Runs { ranges });

impl Runs {
    pub fn cover(&mut self, slots: &BitSet) {
        self.ranges.clear();
        let mut end = 0;
        while let Some(start) = slots.first_from(end) {
            end = slots.first_gap(start);
            match self.ranges.last_mut() {
                Some(last) if start - last.end <= MAX_GAP => last.end = end,
                _ => self.ranges.push(start..end),
            }
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.ranges.iter().flat_map(Clone::clone)
    }

    /// Every slot is below this.
    pub fn end(&self) -> usize {
        self.ranges.last().map_or(0, |last| last.end as usize)
    }

    /// The least member of a set, from `from` on, that is in no run.
    pub fn first_outside(&self, slots: &BitSet, from: u32) -> Option<u32> {
        let mut slot = slots.first_from(from)?;
        for range in &self.ranges[self.ranges.partition_point(|range| range.end <= slot)..] {
            if slot < range.start {
                break;
            }
            slot = slots.first_from(range.end.max(slot))?;
        }
        Some(slot)
    }

    /// A column that ends early gives a packed one that does.
    pub fn pack<T: Clone>(&self, column: &[T], packed: &mut Vec<T>) {
        let pieces = self
            .ranges
            .iter()
            .map_while(|range| column[..column.len().min(range.end as usize)].get(range.start as usize..));
        let (len, mut at) = (pieces.clone().map(<[T]>::len).sum(), 0);
        packed.truncate(len);
        make_room(packed, len);
        for piece in pieces {
            // Overwriting spares shapes that are there already the atomic counting.
            let (old, new) = piece.split_at(piece.len().min(packed.len() - at));
            packed[at..][..old.len()].clone_from_slice(old);
            packed.extend_from_slice(new);
            at += piece.len();
        }
    }

    /// Slots that the packed column does not reach get the default.
    pub fn unpack<T: Copy + Default>(&self, mut packed: &[T], column: &mut Vec<T>) {
        let len = column.len().max(if packed.is_empty() { 0 } else { self.end() });
        make_room(column, len);
        column.resize(len, T::default());
        for range in &self.ranges {
            let piece = &mut column[len.min(range.start as usize)..len.min(range.end as usize)];
            let (given, blank) = piece.split_at_mut(piece.len().min(packed.len()));
            given.copy_from_slice(&packed[..given.len()]);
            blank.fill(T::default());
            packed = &packed[given.len()..];
        }
    }
}
