use crate::cast::{Sweep, cast};
use crate::error::{MAX_COORDINATE, MAX_IDS};
use crate::nearest::nearest;
use crate::pairs::{PairSearch, Pairs};
use crate::proxies::Proxies;
use crate::ranked::Visit;
use crate::region::touching;
use crate::roles::Role;
use crate::stage::{Proxy, Stage};
use crate::threads::Tuning;
use crate::{Error, Layers, Point};
use alloc::vec::Vec;
use fearless_simd::dispatch;
use hashbrown::HashMap;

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
    proxies: Proxies<P>,
    search: PairSearch,
    /// The number of ids in the last update.
    moved: usize,
    given: Given<P>,
    pairs: Vec<[u32; 2]>,
}

/// The boxes as [`Grid::set`] and [`Grid::add`] were given them.
#[derive(Clone, Debug, Default)]
struct Given<P> {
    slots: Vec<Slot<P>>,
    further: HashMap<u32, Vec<Proxy<P>>>,
    changed: Vec<u32>,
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

    /// An empty grid whose cells are no narrower than `size`. Larger boxes still get grids with larger cells.
    pub fn with_cell_size(size: f32) -> Result<Self, Error> {
        if !(size.is_finite() && size > 0.0) {
            return Err(Error::CellSize(size));
        }
        let mut grid = Self::default();
        grid.set_cell_size(Some(size));
        Ok(grid)
    }

    /// Gives an id one box, in place of any that it had.
    pub fn set(&mut self, id: u32, item: Item<P>) -> Result<(), Error> {
        check(id, &item.min, &item.max)?;
        if id as usize >= self.given.slots.len() {
            self.given.slots.resize(id as usize + 1, Slot::default());
        }
        self.replace(id, Some(item));
        Ok(())
    }

    /// Gives an id a further box, with the layers of its first. An id that has none gets the default layers.
    pub fn add(&mut self, id: u32, min: P, max: P) -> Result<(), Error> {
        if self.given.slots.get(id as usize).is_none_or(|slot| slot.item.is_none()) {
            return self.set(id, Item::new(min, max));
        }
        check(id, &min, &max)?;
        self.given.further.entry(id).or_default().push(Proxy { min, max, id });
        self.given.mark(id);
        Ok(())
    }

    /// Takes away an id's boxes, and tells whether it had any.
    pub fn remove(&mut self, id: u32) -> bool {
        self.given.slots.get(id as usize).is_some_and(|slot| slot.item.is_some()) && self.replace(id, None).is_some()
    }

    /// Each pair of ids whose boxes touch and whose layers meet, exactly once, in ascending order with the lower first.
    pub fn pairs(&mut self) -> &[[u32; 2]] {
        if self.given.changed.is_empty() {
            return &self.pairs;
        }
        let mut given = core::mem::take(&mut self.given);
        let boxes = given.changed.iter().flat_map(|&id| given.boxes(id));
        self.update(&given.changed, |stage| boxes.for_each(|proxy| stage.push(proxy)));
        let mut pairs = core::mem::take(&mut self.pairs);
        pairs.retain(|pair| pair.iter().all(|&id| !given.slots[id as usize].is_changed));
        self.find_pairs(&pairs, usize::MAX);
        pairs.clear();
        pairs.extend(self.found_pairs().iter());
        given.changed.drain(..).for_each(|id| given.slots[id as usize].is_changed = false);
        (self.given, self.pairs) = (given, pairs);
        &self.pairs
    }

    /// The ids with a box that touches the region, which may be endless, in ascending order. Boxes changed since the
    /// last call of [`pairs`](Self::pairs) count too, and are checked one by one.
    pub fn query(&self, min: P, max: P) -> Vec<u32> {
        let mut ids = Vec::new();
        if (0..P::AXES).all(|k| min[k] <= max[k]) {
            self.for_each_in([min, max], &|_| true, &mut |batch| {
                ids.extend(batch.iter().filter(|&&id| !self.given.slots[id as usize].is_changed));
                true
            });
            let changed = self.given.changed.iter().flat_map(|&id| self.given.boxes(id));
            ids.extend(changed.filter(|proxy| proxy.touches(&min, &max)).map(|proxy| proxy.id));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The width of the cells that most boxes got in the last call of [`pairs`](Self::pairs); 0 if there were none.
    pub fn cell_size(&self) -> f32 {
        let fullest = self.proxies.levels().max_by_key(|housed| housed.level.entries.len());
        fullest.map_or(0.0, |housed| housed.level.layout.cell)
    }

    fn replace(&mut self, id: u32, item: Option<Item<P>>) -> Option<Item<P>> {
        let old = core::mem::replace(&mut self.given.slots[id as usize].item, item);
        if old.map(|old| old.role) != item.map(|item| item.role) {
            self.set_role(id, item.map(|item| item.role));
        }
        if !self.given.further.is_empty() {
            self.given.further.remove(&id);
        }
        self.given.mark(id);
        old
    }
}

/// For a caller that keeps its own record of boxes and pairs, as a world does. Nothing here is checked, and it
/// sees the boxes as of the last update.
#[doc(hidden)]
impl<P: Point> Grid<P> {
    /// Makes room for ids below `count`.
    pub fn admit(&mut self, count: usize) {
        self.proxies.admit(count);
    }

    /// Sets what an id may pair with, or takes it out. The next update must list it as changed.
    #[inline]
    pub fn set_role(&mut self, id: u32, role: Option<Role>) {
        self.proxies.set_role(id, role);
    }

    /// Drops the boxes of the `changed` ids, which are distinct, and takes one or more for each that has a role.
    /// Returns whether all the ids of the last update are among them.
    pub fn update(&mut self, changed: &[u32], stage: impl FnOnce(&mut Stage<P>)) -> bool {
        self.moved = changed.len();
        self.proxies.update(changed, stage)
    }

    /// Gives ids of the last update further boxes, which are paired with all but each other, and which no query sees.
    pub fn set_trails(&mut self, stage: impl FnOnce(&mut Stage<P>)) {
        self.proxies.set_trails(stage);
    }

    /// The width of the cells that most of the boxes that meet these layers have; `None` if there are none.
    pub fn cell_size_for(&self, layers: Layers) -> Option<f32> {
        let levels = self.proxies.levels().filter(|housed| housed.level.shared.union.layers.meets(layers));
        levels.max_by_key(|housed| housed.level.entries.len()).map(|housed| housed.level.layout.cell)
    }

    /// Drops every box. Roles stay.
    pub fn clear(&mut self) {
        self.proxies.clear();
    }

    /// Finds the pairs with an id of the last update, and adds `more`. Past `limit` it finds none, and returns false.
    pub fn find_pairs(&mut self, more: &[[u32; 2]], limit: usize) -> bool {
        self.search.run(&mut self.proxies, self.moved, more, limit)
    }

    pub fn found_pairs(&self) -> Pairs<'_> {
        self.search.pairs()
    }

    /// Gives, in batches, each id with a box that touches the region, some perhaps twice, while `each` asks for more.
    /// `layers` is asked about those of whole levels.
    pub fn for_each_in(
        &self,
        corners: [P; 2],
        layers: &dyn Fn(Layers) -> bool,
        each: &mut dyn FnMut(&mut [u32]) -> bool,
    ) {
        dispatch!(self.tuning().simd, simd => touching(simd, &self.proxies, corners, layers, each));
    }

    /// Gives each id with a box that the sweep may touch by the time `limit`, some perhaps twice. Returns the last limit.
    pub fn cast(&self, sweep: &Sweep<P>, limit: f32, layers: &dyn Fn(Layers) -> bool, visit: Visit<'_>) -> f32 {
        dispatch!(self.tuning().simd, simd => cast(simd, &self.proxies, sweep, limit, layers, visit))
    }

    /// Gives each id on the layers with a box within `limit` of a point, some perhaps twice. Returns the last limit.
    pub fn nearest(&self, point: P, limit: f32, layers: Option<u32>, visit: Visit<'_>) -> f32 {
        dispatch!(self.tuning().simd, simd => nearest(simd, &self.proxies, point, limit, layers, visit))
    }

    /// Every box, with the corners of the cell that holds its lower corner.
    pub fn boxes(&self) -> impl Iterator<Item = (Proxy<P>, [P; 2])> {
        self.proxies.iter().map(|(level, proxy)| (proxy, level.layout.cell_around(&proxy.min)))
    }

    pub fn role(&self, id: u32) -> Option<Role> {
        self.proxies.roles().get(id)
    }

    /// Fixes the least cell size of the levels built from now on.
    pub fn set_cell_size(&mut self, size: Option<f32>) {
        self.proxies.cell_size = size.map(|size| size.min(MAX_COORDINATE));
    }

    /// An empty grid with the same settings.
    #[must_use]
    pub fn emptied(&self) -> Self {
        let mut grid = Self::default();
        (grid.proxies.cell_size, grid.proxies.tuning) = (self.proxies.cell_size, self.tuning());
        grid
    }

    #[inline(always)]
    pub fn tuning(&self) -> Tuning {
        self.proxies.tuning
    }

    pub fn set_tuning(&mut self, tuning: Tuning) {
        self.proxies.tuning = tuning;
    }

    /// Panics unless all that it has derived from its boxes and roles is right.
    pub fn validate(&self) {
        self.proxies.validate();
    }
}

impl<P: Point> Given<P> {
    fn mark(&mut self, id: u32) {
        if !core::mem::replace(&mut self.slots[id as usize].is_changed, true) {
            self.changed.push(id);
        }
    }

    fn boxes(&self, id: u32) -> impl Iterator<Item = Proxy<P>> {
        let first = self.slots[id as usize].item.map(|Item { min, max, .. }| Proxy { min, max, id });
        first.into_iter().chain(self.further.get(&id).into_iter().flatten().copied())
    }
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
