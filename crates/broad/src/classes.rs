//! Splits boxes into size classes four times apart, each of which gets a grid with cells to suit it.

use crate::buffer::scratch;
use crate::entry::{Entry, Spread};
use crate::point::Point;
use alloc::vec::Vec;

pub(crate) const LABELS: usize = 32;
/// The class of the typical box.
const MAIN: i32 = 8;

/// Maps a box's size to its class.
#[derive(Clone, Copy)]
pub(crate) struct Classes {
    /// The bits of the largest size in the main class.
    top: i32,
    /// Whether all smaller boxes go in the main class too.
    has_floor: bool,
}

impl Classes {
    /// `None` if one grid suits all the boxes.
    pub fn choose<P: Point>(entries: &[Entry<P>], spread: &Spread<P>, cell_size: Option<f32>) -> Option<Self> {
        const FEW: usize = 16;
        if entries.len() <= FEW {
            return None;
        }
        if let Some(size) = cell_size {
            return (spread.largest() > size).then_some(Self { top: size.to_bits() as i32, has_floor: true });
        }
        let mut sizes = sample(entries);
        sizes.iter().any(|&size| 4.0 * size < spread.largest()).then(|| {
            let upper_quartile = sizes.select_nth_unstable_by(SAMPLES * 3 / 4, f32::total_cmp).1.abs();
            Self { top: (2.0 * upper_quartile).to_bits() as i32, has_floor: false }
        })
    }

    #[inline(always)]
    pub fn of(self, size: f32) -> usize {
        // A float's bits are its logarithm, near enough, and a factor of four is 1 << 24.
        let above = size.abs().to_bits() as i32 - self.top;
        let class = if above > 0 { 1 + ((above - 1) >> 24) } else { -((-above - (1 << 23)).max(0) >> 24) };
        (MAIN + class).clamp(if self.has_floor { MAIN } else { 0 }, LABELS as i32 - 1) as usize
    }
}

const SAMPLES: usize = 64;

/// Sizes, spaced by the golden ratio so that no period in the order of insertion can bias them.
fn sample<P: Point>(entries: &[Entry<P>]) -> [f32; SAMPLES] {
    core::array::from_fn(|i| {
        let fraction = u64::from((i as u32).wrapping_mul(0x9E37_79B9));
        entries[((fraction * entries.len() as u64) >> 32) as usize].size()
    })
}

/// Buffers for [`Splitter::split`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Splitter<P> {
    labels: Vec<u8>,
    spare: Vec<Entry<P>>,
}

impl<P: Point> Splitter<P> {
    /// Brings entries with the same label together, and returns where each label's entries start and the last end.
    #[inline(always)]
    pub fn split(&mut self, entries: &mut [Entry<P>], label: impl Fn(&Entry<P>) -> usize) -> [usize; LABELS + 1] {
        let labels = scratch(&mut self.labels, entries.len());
        for (slot, entry) in labels.iter_mut().zip(&*entries) {
            *slot = label(entry) as u8;
        }
        let counts = count(labels);
        let mut starts = [0; LABELS + 1];
        for label in 0..LABELS {
            starts[label + 1] = starts[label] + counts[label];
        }

        // The commonest label's entries are packed in place, and only the others go through the spare buffer.
        let common = (0..LABELS).max_by_key(|&label| counts[label]).unwrap_or(0);
        let other_count = entries.len() - counts[common];
        if other_count == 0 {
            return starts;
        }
        let spare = scratch(&mut self.spare, other_count + 1);
        let (mut kept, mut moved) = (0, 0);
        for i in 0..entries.len() {
            let (entry, label) = (entries[i], labels[i]);
            (entries[kept], spare[moved], labels[moved]) = (entry, entry, label);
            kept += usize::from(usize::from(label) == common);
            moved += usize::from(usize::from(label) != common);
        }
        if starts[common] > 0 {
            entries.copy_within(..kept, starts[common]);
        }
        let mut next = starts;
        for (entry, &label) in spare[..moved].iter().zip(&*labels) {
            entries[next[usize::from(label)]] = *entry;
            next[usize::from(label)] += 1;
        }
        starts
    }
}

/// Four tallies, since one would wait on itself whenever a label repeats.
fn count(labels: &[u8]) -> [usize; LABELS] {
    let mut tallies = [[0; LABELS]; 4];
    for four in labels.chunks(4) {
        for (tally, &label) in tallies.iter_mut().zip(four) {
            tally[usize::from(label) % LABELS] += 1;
        }
    }
    core::array::from_fn(|label| tallies.iter().map(|tally| tally[label]).sum())
}
