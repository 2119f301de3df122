//! A set of boxes, counting-sorted by cell into flat arrays: one grid for each group and size class.

use crate::buffer::{make_room, scratch};
use crate::classes::{Classes, LABELS};
use crate::columns::Columns;
use crate::entry::{Entry, Spread};
use crate::lanes::Boxes;
use crate::layout::{Layout, least_cell, most_buckets};
use crate::point::{Point, greater};
use crate::prefetch::prefetch_item;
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
    pub columns: Columns<P>,
    /// For each bucket of each level, and one more: the position of its first box.
    starts: Vec<u32>,
}

/// What building a tier needs besides the boxes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Builder {
    pub cell_size: Option<f32>,
    pub is_serial: bool,
    /// Each box's label or bucket, and then the spare column.
    keys: Vec<u32>,
    order: Vec<u32>,
}

impl Builder {
    pub fn reserve(&mut self, count: usize) {
        make_room(&mut self.keys, count);
        make_room(&mut self.order, count);
    }

    /// Brings the boxes of a range that have the same label together, and gives each label's range.
    #[inline(always)]
    fn split<P: Point>(
        &mut self,
        columns: &mut Columns<P>,
        range: Range<usize>,
        label: impl Fn(&Entry<P>) -> usize,
    ) -> Ranges {
        let (keys, boxes) = (scratch(&mut self.keys, range.len()), columns.boxes().cut(range.clone()));
        for at in 0..keys.len() {
            keys[at] = label(&boxes.entry(at)) as u32;
        }
        // Four tallies, since one would wait on itself whenever a label repeats.
        let mut tallies = [[0; LABELS]; 4];
        for four in keys.chunks(4) {
            tallies.iter_mut().zip(four).for_each(|(tally, &label)| tally[label as usize % LABELS] += 1);
        }
        let mut starts = [range.start; LABELS + 1];
        for label in 0..LABELS {
            starts[label + 1] = starts[label] + tallies.iter().map(|tally| tally[label]).sum::<usize>();
        }
        if !keys.is_sorted() {
            let (order, mut next) = (scratch(&mut self.order, keys.len()), starts);
            for (&label, at) in keys.iter().zip(0..) {
                order[next[label as usize % LABELS] - range.start] = at;
                next[label as usize % LABELS] += 1;
            }
            columns.permute(range, order, keys, self.is_serial);
        }
        Ranges(starts)
    }
}

/// Where each label's boxes start, and where the last end.
struct Ranges([usize; LABELS + 1]);

impl Ranges {
    fn single(label: usize, range: Range<usize>) -> Self {
        Self(core::array::from_fn(|i| if i <= label { range.start } else { range.end }))
    }

    fn iter(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        (0..LABELS).map(|label| (label, self.0[label]..self.0[label + 1])).filter(|(_, range)| !range.is_empty())
    }
}

impl<P: Point> Tier<P> {
    pub fn clear(&mut self) {
        self.levels.clear();
        self.columns.clear();
    }

    #[inline(always)]
    pub fn starts(&self, level: &Level<P>) -> &[u32] {
        &self.starts[level.table..][..level.layout.buckets as usize + 1]
    }

    /// Makes room for `count` boxes, so that a tier that fills slowly does not allocate on the way.
    pub fn reserve(&mut self, count: usize) {
        self.columns.reserve(count);
        make_room(&mut self.starts, most_buckets(count) + 1024);
        make_room(&mut self.levels, 1);
    }

    /// The boxes that a box of this group would share a bucket with, if it fits a level as that is. Starts to load them.
    #[inline(always)]
    pub fn cellmates(&self, group: usize, entry: &Entry<P>) -> Range<usize> {
        let levels = self.levels.iter().filter(|level| level.group == group && level.spread.holds(entry));
        let Some(level) = levels.min_by_key(|level| level.spread.largest().to_bits()) else { return 0..0 };
        let (starts, bucket) = (self.starts(level), level.layout.bucket_of::<P>(|k| entry.min[k]) as usize);
        self.columns.boxes().prefetch(starts[bucket] as usize);
        for row in [bucket.wrapping_sub(level.layout.strides[1] as usize), bucket + level.layout.strides[1] as usize] {
            prefetch_item(starts, row & level.layout.mask as usize);
        }
        starts[bucket] as usize..starts[bucket + 1] as usize
    }

    /// Sorts the columns into levels. `groups` is a mask of the groups that occur, and `group_of` gives an id's.
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, groups: u32, group_of: impl Fn(u32) -> usize, builder: &mut Builder) {
        self.levels.clear();
        let all = 0..self.columns.ids().len();
        if all.is_empty() {
            return;
        }
        self.reserve(all.len());
        let by_group = match groups.is_power_of_two() {
            true => Ranges::single(groups.trailing_zeros() as usize, all),
            false => builder.split(&mut self.columns, all, |entry| group_of(entry.id)),
        };
        for (group, members) in by_group.iter() {
            let boxes = self.columns.boxes();
            let whole = Spread::of(simd, &boxes, members.clone());
            let by_class = match Classes::choose(&boxes.cut(members.clone()), &whole, builder.cell_size) {
                Some(classes) => builder.split(&mut self.columns, members.clone(), |entry| classes.of(entry.size())),
                None => Ranges::single(0, members.clone()),
            };
            for (_, range) in by_class.iter() {
                let spread =
                    if range == members { whole } else { Spread::of(simd, &self.columns.boxes(), range.clone()) };
                self.add_level(range, group, spread, builder);
            }
        }
        self.levels.sort_unstable_by_key(|level| core::cmp::Reverse(level.boxes.len()));
    }

    #[inline(always)]
    fn add_level(&mut self, boxes: Range<usize>, group: usize, spread: Spread<P>, builder: &mut Builder) {
        let table = self.levels.last().map_or(0, |last| last.table + last.layout.buckets as usize + 1);
        let buckets = scratch(&mut builder.keys, boxes.len());
        let mut search = LayoutSearch::new(&spread, boxes.len(), builder.cell_size);
        let (layout, starts) = loop {
            let layout = search.layout;
            let starts = &mut scratch(&mut self.starts, table + layout.buckets as usize + 1)[table..];
            if search.accept(count_by_bucket(&self.columns.boxes().cut(boxes.clone()), &layout, buckets, starts)) {
                break (layout, starts);
            }
        };

        // Counts become ends, and placing each box moves its bucket's end back to its start.
        let mut end = boxes.start as u32;
        for count in starts.iter_mut() {
            end += *count;
            *count = end;
        }
        let order = scratch(&mut builder.order, boxes.len());
        for (i, &bucket) in buckets.iter().enumerate() {
            let start = &mut starts[bucket as usize];
            *start -= 1;
            order[*start as usize - boxes.start] = i as u32;
        }
        self.columns.permute(boxes.clone(), order, buckets, builder.is_serial);
        self.levels.push(Level { group, spread, layout, boxes, table });
    }
}

/// Returns the crowding: how many other boxes share the average box's bucket.
#[inline(always)]
fn count_by_bucket<P: Point>(boxes: &Boxes<'_, P>, layout: &Layout, buckets: &mut [u32], counts: &mut [u32]) -> f64 {
    let boxes = boxes.cut(0..buckets.len());
    for at in 0..buckets.len() {
        buckets[at] = layout.bucket_of::<P>(|k| boxes.min[k][at]);
    }
    counts.fill(0);
    let mut sharing = 0u64;
    for &bucket in &*buckets {
        sharing += u64::from(counts[bucket as usize]);
        counts[bucket as usize] += 1;
    }
    2.0 * sharing as f64 / buckets.len() as f64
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
