//! A set of boxes, sorted into levels: one for each group and size class.

use crate::buffer::{make_room, scratch};
use crate::entries::{PLACE, Part, enter};
use crate::lanes::{LANES, count, scatter, table_len};
use crate::layout::LayoutSearch;
use crate::level::{BLOCK, Boxes, Columns, ID, Level, View};
use crate::point::{Point, greater, lesser, point};
use crate::roles::{GROUPS, Roles};
use crate::stage::Stage;
use crate::threads::{Tuning, for_each_task};
use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};
use fearless_simd::{Simd, dispatch};

/// After each level's entries come this many that touch nothing, so that a sweep may run past the end.
pub(crate) const PADDING: usize = 2 * LANES;
/// What is left of a group after this many size classes goes in one more.
const MAX_CLASSES: usize = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tier<P> {
    /// The fullest first.
    levels: Vec<Level<P>>,
    columns: Columns,
    starts: Vec<u32>,
    /// For each block of entries: the box around them, and as its tag the layers that they are on.
    summaries: Columns,
    /// For each eight entries: the most entries ahead of itself that one of them may touch.
    lookaheads: Vec<u32>,
}

/// What building a tier reads.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub roles: &'a Roles,
    pub cell_size: Option<f32>,
    pub tuning: Tuning,
}

impl<P: Point> Tier<P> {
    pub fn clear(&mut self) {
        self.levels.clear();
    }

    #[inline(always)]
    pub fn levels(&self) -> &[Level<P>] {
        &self.levels
    }

    #[inline(always)]
    pub fn view<'a>(&'a self, level: &'a Level<P>) -> View<'a, P> {
        View { level, boxes: self.columns.cut::<P>(&level.entries, PADDING), starts: &self.starts[level.table.clone()] }
    }

    #[inline(always)]
    pub fn summaries(&self, level: &Level<P>) -> Boxes<'_> {
        self.summaries.cut::<P>(&level.summaries, LANES)
    }

    pub fn lookaheads(&self, level: &Level<P>) -> &[u32] {
        &self.lookaheads[level.entries.start / LANES..][..level.entries.len().div_ceil(LANES)]
    }

    /// Makes room for about this many boxes.
    pub fn reserve(&mut self, boxes: usize) {
        let entries = 2 * boxes + BLOCK;
        self.columns.reserve::<P>(entries);
        self.summaries.reserve::<P>(entries / BLOCK + 2 * LANES);
        make_room(&mut self.starts, 2 * entries);
        make_room(&mut self.lookaheads, entries / LANES);
    }

    /// Makes the staged boxes the tier's, and empties the stage.
    pub fn build(&mut self, stage: &mut Stage<P>, setup: Setup<'_>) {
        self.levels.clear();
        match setup.roles.only_group() {
            Some(_) => self.add_group(stage, 0..stage.len(), setup),
            None => by_group(stage, setup.roles).into_iter().for_each(|boxes| self.add_group(stage, boxes, setup)),
        }
        stage.truncate(0);
        self.levels.sort_unstable_by_key(|level| core::cmp::Reverse(level.entries.len()));
    }

    /// Each level takes the boxes that fit it, and leaves the rest at the end of the stage for the next.
    fn add_group(&mut self, stage: &mut Stage<P>, mut boxes: Range<usize>, setup: Setup<'_>) {
        let (end, mut class) = (stage.len(), 0);
        while !boxes.is_empty() {
            let must_fit = class == MAX_CLASSES || boxes.len() <= setup.tuning.threshold(32);
            let (search, rest) = (LayoutSearch::new(stage, boxes.clone(), setup.cell_size, must_fit), stage.len());
            dispatch!(setup.tuning.simd, simd => self.add_level(simd, stage, boxes, search, setup));
            (boxes, class) = (rest..stage.len(), class + 1);
        }
        stage.truncate(end);
    }

    #[inline(always)]
    fn add_level<S: Simd>(
        &mut self,
        simd: S,
        stage: &mut Stage<P>,
        boxes: Range<usize>,
        mut search: LayoutSearch<P>,
        setup: Setup<'_>,
    ) {
        let ends = |last: &Level<P>| [last.entries.end + PADDING, last.table.end, last.summaries.end];
        let ([first, table, summary], rest) = (self.levels.last().map_or([0; 3], ends), stage.len());
        let first = first.next_multiple_of(LANES);
        self.columns.reserve::<P>(first + boxes.len() * [5, 8][P::AXES - 2] / 4);
        // The columns are not needed until the order is known, so the sort works in them.
        let (layout, len) = loop {
            let (layout, Columns { min: [keys, ranks, _], max: [values, ..], .. }) = (search.layout, &mut self.columns);
            let len = enter(simd, stage, boxes.clone(), &layout, [&mut *keys, values], first);
            let starts = &mut scratch(&mut self.starts, table + table_len(layout.buckets()))[table..];
            let (ranks, starts) =
                (&mut scratch(ranks, first + len)[first..], &mut starts[..table_len(layout.buckets())]);
            let sharing = count(simd, keys[first..][..len].iter().copied(), ranks, starts);
            if search.accept(2.0 * sharing as f32 / len.max(1) as f32) {
                break (layout, len);
            }
            stage.truncate(rest);
        };
        if len == 0 {
            return;
        }
        let (table, entries) = (table..table + layout.buckets() + 1, first..first + len);
        self.columns.lengthen::<P>(entries.end + PADDING);
        let Columns { min: [keys, ranks, _], max: [values, ..], tags } = &mut self.columns;
        let (starts, order) = (&self.starts[table.clone()], &mut tags[first..]);
        let [keys, ranks, values] = [keys, ranks, values].map(|column| &column[first..][..len]);
        scatter(ranks, starts, |at| (keys[at], values[at]), order);
        let (last, shared) = (order[len - 1], setup.roles.shared_by(stage.ids()[(order[0] & PLACE) as usize]));
        order[len..][..LANES].fill(last);

        let summaries = summary..summary + len.div_ceil(BLOCK);
        let mut level = Level { shared, layout, bounds: [P::default(); 2], span: 0, entries, table, summaries };
        self.fill(stage, &mut level, setup.tuning);
        self.summarise(&mut level, setup.roles);
        make_room(&mut self.levels, 4);
        self.levels.push(level);
    }

    /// Puts the boxes in the columns, in the order that the tags give. Tasks take some blocks each.
    fn fill(&mut self, stage: &Stage<P>, level: &mut Level<P>, tuning: Tuning) {
        let (Level { layout, entries, .. }, blocks) = (level.clone(), level.summaries.len());
        self.summaries.lengthen::<P>(level.summaries.end + LANES);
        let mut rest = Part {
            entries: 0..entries.len(),
            columns: self.columns.cut_mut(entries.start..entries.end + PADDING),
            summaries: self.summaries.cut_mut(level.summaries.clone()),
            lookaheads: &mut scratch(&mut self.lookaheads, entries.end.div_ceil(LANES))[entries.start / LANES..],
        };
        let (starts, span) = (&self.starts[level.table.clone()], AtomicI32::new(0));
        let per_task = blocks.div_ceil(tuning.task_count(entries.len(), 16_384));
        for_each_task((0..blocks).step_by(per_task).map(|_| rest.split_off(per_task)), |part| {
            span.fetch_max(dispatch!(tuning.simd, simd => part.fill(simd, stage, &layout, starts)), Relaxed);
        });
        level.span = span.into_inner();
        // NaN fails every comparison.
        self.columns.min[0][entries.end..][..PADDING].fill(f32::NAN.to_bits());
    }

    /// Finds what the level's blocks, and all its boxes, have in common.
    fn summarise(&mut self, level: &mut Level<P>, roles: &Roles) {
        let tags = &self.columns.tags[level.entries.clone()];
        let is_mixed = roles.is_mixed(roles.group(tags[0] & ID));
        for (block, layers) in tags.chunks(BLOCK).zip(&mut self.summaries.tags[level.summaries.clone()]) {
            *layers = if is_mixed { 0 } else { level.shared.union.layers.member_of() };
            for own in block.iter().take(if is_mixed { BLOCK } else { 0 }).map(|tag| roles.layers(tag & ID)) {
                level.shared.add(own);
                *layers |= own.member_of();
            }
        }
        let Boxes { min, max, .. } = self.summaries.cut::<P>(&level.summaries, 0);
        let fold = |column: &[u32], pick: fn(f32, f32) -> f32| column.iter().map(|&x| f32::from_bits(x)).reduce(pick);
        level.bounds =
            [point(|k| fold(min[k], lesser).unwrap_or(0.0)), point(|k| fold(max[k], greater).unwrap_or(0.0))];
    }
}

/// Brings each group's boxes together, unless they are so already, and gives their ranges.
fn by_group<P: Point>(stage: &mut Stage<P>, roles: &Roles) -> [Range<usize>; GROUPS] {
    let (mut ranges, mut is_scattered, mut at) = ([const { 0..0 }; GROUPS], false, 0);
    while let Some(group) = stage.ids().get(at).map(|&id| roles.group(id)).filter(|_| !is_scattered) {
        let end = at + roles.count_leading(&stage.ids()[at..], group);
        is_scattered = core::mem::replace(&mut ranges[group], at..end).end > 0;
        at = end;
    }
    if is_scattered {
        let (mut next, len) = ([0; GROUPS], stage.len());
        stage.ids().iter().for_each(|&id| next[roles.group(id)] += 1);
        at = 0;
        for (range, next) in ranges.iter_mut().zip(&mut next) {
            *range = len + at..len + at + *next;
            at += core::mem::replace(next, at);
        }
        stage.append_permuted(|id| {
            next[roles.group(id)] += 1;
            next[roles.group(id)] - 1
        });
    }
    ranges
}
