use crate::entry::Entry;
use crate::groups::Role;
use crate::index::Index;
use crate::join::Share;
use crate::threads::{for_each_task, task_count};
use crate::{Error, Layers, Point};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub(crate) const MAX_COORDINATE: f32 = 1e12;
pub(crate) const MAX_IDS: u32 = 1 << 24;

/// A box for a [`Grid`]. Its edges belong to it, so boxes that share an edge are a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item<P> {
    min: P,
    max: P,
    role: Role,
}

impl<P: Point> Item<P> {
    /// A moving box with the default layers.
    pub fn new(min: P, max: P) -> Self {
        Self { min, max, role: Role::default() }
    }

    /// Pairs it only with boxes whose layers meet these.
    #[must_use]
    pub fn layers(mut self, layers: Layers) -> Self {
        self.role.layers = layers;
        self
    }

    /// Never pairs it with another fixed box.
    #[must_use]
    pub fn fixed(mut self) -> Self {
        self.role.fixed = true;
        self
    }
}

/// Boxes under ids of your choosing, and the pairs of them that touch.
///
/// Ids index an array, so keep them small. Boxes that have not changed cost nothing to search again.
#[derive(Clone, Debug, Default)]
pub struct Grid<P: Point> {
    pub(crate) index: Index<P>,
    slots: Vec<Slot<P>>,
    further_boxes: BTreeMap<u32, Vec<Entry<P>>>,
    changed: Vec<u32>,
    pairs: Vec<[u32; 2]>,
    /// One list for each task.
    found: Vec<Vec<[u32; 2]>>,
    starts: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
struct Slot<P> {
    item: Option<Item<P>>,
    is_changed: bool,
}

impl<P: Point> Grid<P> {
    /// An empty grid.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty grid whose cells are no smaller than `size`. Larger boxes still get grids with larger cells.
    pub fn with_cell_size(size: f32) -> Result<Self, Error> {
        if !(size.is_finite() && size > 0.0) {
            return Err(Error::CellSize(size));
        }
        let mut grid = Self::default();
        grid.index.set_cell_size(Some(size));
        Ok(grid)
    }

    /// Gives an id one box, in place of any that it had.
    pub fn set(&mut self, id: u32, item: Item<P>) -> Result<(), Error> {
        check(id, &item.min, &item.max)?;
        if id as usize >= self.slots.len() {
            self.slots.resize(id as usize + 1, Slot::default());
            self.index.admit(self.slots.len());
        }
        self.replace(id, Some(item));
        Ok(())
    }

    /// Gives an id a further box, with the layers of its first. An id that has none gets the default layers.
    pub fn add(&mut self, id: u32, min: P, max: P) -> Result<(), Error> {
        if self.slots.get(id as usize).is_none_or(|slot| slot.item.is_none()) {
            return self.set(id, Item::new(min, max));
        }
        check(id, &min, &max)?;
        self.further_boxes.entry(id).or_default().push(Entry { min, max, id });
        self.mark(id);
        Ok(())
    }

    /// Takes away an id's boxes, and tells whether it had any.
    pub fn remove(&mut self, id: u32) -> bool {
        (id as usize) < self.slots.len() && self.replace(id, None).is_some()
    }

    /// Each pair of ids whose boxes touch and whose layers meet, exactly once, in ascending order with the lower first.
    pub fn pairs(&mut self) -> &[[u32; 2]] {
        if !self.changed.is_empty() {
            self.update_index();
            self.find_pairs();
            self.sort_pairs();
            self.changed.drain(..).for_each(|id| self.slots[id as usize].is_changed = false);
        }
        &self.pairs
    }

    /// The ids with a box that touches the region, in ascending order. Boxes changed since the last call of
    /// [`pairs`](Self::pairs) count too, and are checked one by one.
    pub fn query(&self, min: P, max: P) -> Vec<u32> {
        let mut ids = Vec::new();
        if (0..P::AXES).all(|k| min[k] <= max[k]) {
            self.index.query(min, max, |_| true, &mut |id| ids.push(id));
            ids.retain(|&id| !self.slots[id as usize].is_changed);
            let changed = self.changed.iter().flat_map(|&id| boxes(&self.slots, &self.further_boxes, id));
            ids.extend(changed.filter(|entry| entry.touches(&min, &max)).map(|entry| entry.id));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The cell size that most boxes got in the last call of [`pairs`](Self::pairs); 0 if there were none.
    pub fn cell_size(&self) -> f32 {
        self.index.cell_size()
    }

    fn replace(&mut self, id: u32, item: Option<Item<P>>) -> Option<Item<P>> {
        let old = core::mem::replace(&mut self.slots[id as usize].item, item);
        if old.map(|old| old.role) != item.map(|item| item.role) {
            self.index.set_role(id, item.map(|item| item.role));
        }
        if !self.further_boxes.is_empty() {
            self.further_boxes.remove(&id);
        }
        self.mark(id);
        old
    }

    fn mark(&mut self, id: u32) {
        if !core::mem::replace(&mut self.slots[id as usize].is_changed, true) {
            self.changed.push(id);
        }
    }

    fn update_index(&mut self) {
        let Self { index, slots, further_boxes, changed, .. } = self;
        index.update(changed, |staged| {
            staged.extend(changed.iter().flat_map(|&id| boxes(slots, further_boxes, id)));
        });
    }

    /// Leaves the new pairs, and the old ones that still stand, in `found`.
    fn find_pairs(&mut self) {
        let tasks = task_count(self.changed.len(), 4096);
        self.found.resize_with(tasks, Vec::new);
        let index = &self.index;
        for_each_task(self.found.iter_mut().enumerate(), |(task, found)| {
            found.clear();
            index.fresh_pairs(Share { index: task, of: tasks }, &mut |a, b| {
                found.extend(a.iter().zip(b).map(|(&a, &b)| [a.min(b), a.max(b)]));
                true
            });
        });
        let stands = |pair: &&[u32; 2]| pair.iter().all(|&id| !self.slots[id as usize].is_changed);
        self.found[0].extend(self.pairs.iter().filter(stands));
    }

    /// A counting sort by the lower id, then a small sort for each.
    fn sort_pairs(&mut self) {
        let found = || self.found.iter().flatten();
        self.pairs.clear();
        found().for_each(|pair| self.pairs.push(*pair));
        if self.pairs.len() < self.slots.len() / 16 {
            self.pairs.sort_unstable();
        } else {
            self.starts.clear();
            self.starts.resize(self.slots.len() + 1, 0);
            found().for_each(|pair| self.starts[pair[0] as usize + 1] += 1);
            (1..self.starts.len()).for_each(|id| self.starts[id] += self.starts[id - 1]);
            for pair in found() {
                self.pairs[self.starts[pair[0] as usize]] = *pair;
                self.starts[pair[0] as usize] += 1;
            }
            self.pairs.chunk_by_mut(|p, q| p[0] == q[0]).for_each(|run| run.sort_unstable_by_key(|pair| pair[1]));
        }
        self.pairs.dedup();
        self.pairs.retain(|[a, b]| a != b);
    }
}

fn boxes<'a, P: Point>(
    slots: &[Slot<P>],
    further_boxes: &'a BTreeMap<u32, Vec<Entry<P>>>,
    id: u32,
) -> impl Iterator<Item = Entry<P>> + use<'a, P> {
    let first = slots[id as usize].item.map(|Item { min, max, .. }| Entry { min, max, id });
    first.into_iter().chain(further_boxes.get(&id).into_iter().flatten().copied())
}

fn check<P: Point>(id: u32, min: &P, max: &P) -> Result<(), Error> {
    for k in 0..P::AXES {
        if let Some(x) = [min[k], max[k]].into_iter().find(|x| x.is_nan() || x.abs() > MAX_COORDINATE) {
            return Err(Error::Coordinate(x));
        }
        if min[k] > max[k] {
            return Err(Error::Inverted(min[k], max[k]));
        }
    }
    if id < MAX_IDS { Ok(()) } else { Err(Error::Id(id)) }
}
