//! A set of boxes, counting-sorted by cell into flat arrays: one grid for each group and size class.

use crate::buffer::{make_room, scratch};
use crate::classes::{Classes, LABELS, Splitter};
use crate::entry::{Entry, Spread};
use crate::lanes::{Boxes, LANES};
use crate::layout::{Layout, least_cell, most_buckets};
use crate::point::{Point, greater, point};
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::Simd;

/// One uniform grid. Each box is in one cell, by its lower corner.
#[derive(Clone, Debug)]
pub(crate) struct Level<P> {
    pub group: usize,
    pub spread: Spread<P>,
    pub layout: Layout,
    /// Its boxes in the tier's arrays.
    pub boxes: Range<usize>,
    /// Where its table begins in the tier's `starts`.
    table: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tier<P> {
    /// The fullest first.
    pub levels: Vec<Level<P>>,
    len: usize,
    /// One array for each coordinate, with room for a whole vector to be read from the last box.
    min: [Vec<f32>; 3],
    max: [Vec<f32>; 3],
    ids: Vec<u32>,
    /// For each bucket of each level, and one more: the position of its first box.
    starts: Vec<u32>,
}

/// What building a tier needs besides the boxes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Builder<P> {
    pub cell_size: Option<f32>,
    splitter: Splitter<P>,
    buckets: Vec<u32>,
    order: Vec<u32>,
}

impl<P> Builder<P> {
    pub fn reserve(&mut self, count: usize) {
        make_room(&mut self.buckets, count);
        make_room(&mut self.order, count);
    }
}

impl<P: Point> Tier<P> {
    pub fn clear(&mut self) {
        self.levels.clear();
        self.len = 0;
    }

    pub fn ids(&self) -> &[u32] {
        &self.ids[..self.len]
    }

    pub fn entry(&self, at: usize) -> Entry<P> {
        Entry { min: point(|k| self.min[k][at]), max: point(|k| self.max[k][at]), id: self.ids[at] }
    }

    /// Only for a tier with a level.
    #[inline(always)]
    pub fn boxes(&self) -> Boxes<'_, P> {
        Boxes::new(&self.min, &self.max, &self.ids[..self.len + LANES])
    }

    #[inline(always)]
    pub fn starts(&self, level: &Level<P>) -> &[u32] {
        &self.starts[level.table..][..level.layout.buckets as usize + 1]
    }

    /// Makes room for `count` boxes, so that a tier that fills slowly does not allocate on the way.
    pub fn reserve(&mut self, count: usize) {
        for k in 0..P::AXES {
            make_room(&mut self.min[k], count + LANES);
            make_room(&mut self.max[k], count + LANES);
        }
        make_room(&mut self.ids, count + LANES);
        make_room(&mut self.starts, most_buckets(count) + 1024);
        make_room(&mut self.levels, 1);
    }

    /// Replaces the contents. `groups` is a mask of the groups that occur, and `group_of` gives an id's.
    #[inline(always)]
    pub fn build<S: Simd>(
        &mut self,
        simd: S,
        entries: &mut [Entry<P>],
        groups: u32,
        group_of: impl Fn(u32) -> usize,
        builder: &mut Builder<P>,
    ) {
        self.clear();
        if entries.is_empty() {
            return;
        }
        self.reserve(entries.len());
        for k in 0..P::AXES {
            scratch(&mut self.min[k], entries.len() + LANES);
            scratch(&mut self.max[k], entries.len() + LANES);
        }
        scratch(&mut self.ids, entries.len() + LANES);

        let by_group = match groups.is_power_of_two() {
            true => all_with_label(groups.trailing_zeros() as usize, entries.len()),
            false => builder.splitter.split(entries, |entry| group_of(entry.id)),
        };
        for (group, range) in ranges(&by_group) {
            let entries = &mut entries[range];
            let whole = Spread::of(simd, entries);
            let by_class = match Classes::choose(entries, &whole, builder.cell_size) {
                Some(classes) => builder.splitter.split(entries, |entry| classes.of(entry.size())),
                None => all_with_label(0, entries.len()),
            };
            for (_, range) in ranges(&by_class) {
                let spread =
                    if range.len() == entries.len() { whole } else { Spread::of(simd, &entries[range.clone()]) };
                self.add_level(&entries[range], group, spread, builder);
            }
        }
        self.levels.sort_unstable_by_key(|level| core::cmp::Reverse(level.boxes.len()));
    }

    #[inline(always)]
    fn add_level(&mut self, entries: &[Entry<P>], group: usize, spread: Spread<P>, builder: &mut Builder<P>) {
        let table = self.levels.last().map_or(0, |last| last.table + last.layout.buckets as usize + 1);
        let buckets = scratch(&mut builder.buckets, entries.len());
        let mut search = LayoutSearch::new(&spread, entries.len(), builder.cell_size);
        let (layout, starts) = loop {
            let layout = search.layout;
            let starts = &mut scratch(&mut self.starts, table + layout.buckets as usize + 1)[table..];
            if search.accept(count_by_bucket(entries, &layout, buckets, starts)) {
                break (layout, starts);
            }
        };

        // Counts become ends, and placing each box moves its bucket's end back to its start.
        let mut end = self.len as u32;
        for count in starts.iter_mut() {
            end += *count;
            *count = end;
        }
        let order = scratch(&mut builder.order, entries.len());
        for (i, &bucket) in buckets.iter().enumerate() {
            let start = &mut starts[bucket as usize];
            *start -= 1;
            order[*start as usize - self.len] = i as u32;
        }

        let boxes = self.len..self.len + entries.len();
        self.gather(entries, order, boxes.clone());
        self.len = boxes.end;
        self.levels.push(Level { group, spread, layout, boxes, table });
    }

    #[inline(always)]
    fn gather(&mut self, entries: &[Entry<P>], order: &[u32], to: Range<usize>) {
        fn columns<P: Point>(columns: &mut [Vec<f32>; 3], start: usize, len: usize) -> [&mut [f32]; 3] {
            let [x, y, z] = columns;
            [&mut x[start..][..len], &mut y[start..][..len], if P::AXES > 2 { &mut z[start..][..len] } else { &mut [] }]
        }
        let min = columns::<P>(&mut self.min, to.start, order.len());
        let max = columns::<P>(&mut self.max, to.start, order.len());
        let ids = &mut self.ids[to.start..][..order.len()];
        for at in 0..order.len() {
            let entry = &entries[order[at] as usize];
            for k in 0..P::AXES {
                min[k][at] = entry.min[k];
                max[k][at] = entry.max[k];
            }
            ids[at] = entry.id;
        }
    }
}

fn all_with_label(label: usize, count: usize) -> [usize; LABELS + 1] {
    core::array::from_fn(|i| if i <= label { 0 } else { count })
}

fn ranges(starts: &[usize; LABELS + 1]) -> impl Iterator<Item = (usize, Range<usize>)> {
    (0..LABELS).map(|label| (label, starts[label]..starts[label + 1])).filter(|(_, range)| !range.is_empty())
}

/// Returns the crowding: how many other boxes share the average box's bucket.
#[inline(always)]
fn count_by_bucket<P: Point>(entries: &[Entry<P>], layout: &Layout, buckets: &mut [u32], counts: &mut [u32]) -> f64 {
    for (bucket, entry) in buckets.iter_mut().zip(entries) {
        *bucket = layout.bucket_of::<P>(|k| entry.min[k]);
    }
    counts.fill(0);
    let mut sharing = 0u64;
    for &bucket in &*buckets {
        sharing += u64::from(counts[bucket as usize]);
        counts[bucket as usize] += 1;
    }
    2.0 * sharing as f64 / entries.len() as f64
}

/// Starts with cells that suit evenly spread boxes, and shrinks them while the boxes turn out to huddle.
struct LayoutSearch {
    layout: Layout,
    least: f64,
    count: usize,
    tries: usize,
    is_rewrapped: bool,
}

impl LayoutSearch {
    fn new<P: Point>(spread: &Spread<P>, count: usize, cell_size: Option<f32>) -> Self {
        let least = greater(least_cell(spread), f64::from(cell_size.unwrap_or(0.0)));
        let mut layout = Layout::compact(spread, count, least);
        if cell_size.is_some() && layout.cell > least {
            layout = Layout::wrapped(count, least, 0);
        }
        Self { layout, least, count, tries: 0, is_rewrapped: false }
    }

    /// Whether the layout will do. If not, moves on to the next.
    fn accept(&mut self, crowding: f64) -> bool {
        const ROOMY: f64 = 4.0;
        const MOST_TRIES: usize = 8;
        self.tries += 1;
        if crowding <= ROOMY || self.tries == MOST_TRIES {
            return true;
        }
        if self.layout.cell > 1.5 * self.least {
            let cell = self.layout.cell / (2.0 * libm::sqrt(crowding));
            self.layout = Layout::wrapped(self.count, if cell < 4.0 * self.least { self.least } else { cell }, 0);
            return false;
        }
        // Either the boxes really are piled up, or the scene repeats at just the distance at which the table wraps.
        if self.layout.mask != u32::MAX && crowding > 2.0 * ROOMY && !self.is_rewrapped {
            self.is_rewrapped = true;
            self.layout = Layout::wrapped(self.count, self.least * 1.037, 1);
            return false;
        }
        true
    }
}
