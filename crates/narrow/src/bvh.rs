//! A bounding volume hierarchy (BVH) over the parts of a shape. Each node has eight children, whose boxes are tested
//! four at a time.

mod boxes;
mod build;
#[cfg(test)]
mod tests;

pub use boxes::{Axes, Boxes, Costs, Path, WIDTH, cheapest_first, lanes};

use crate::bounds::Aabb;
use alloc::boxed::Box;
use alloc::vec::Vec;
use build::{CHILDREN, Child, LEAF, MAX_DEPTH, Node};
use smallvec::SmallVec;

/// A tree over numbered boxes. Searches allocate nothing, and their order depends only on the boxes and the query.
#[derive(Clone, Debug, Default)]
pub struct Bvh<V: Axes> {
    bounds: Option<Aabb<V>>,
    /// The root comes first.
    nodes: Box<[Node<V>]>,
}

impl<V: Axes> Bvh<V> {
    /// Indexes fewer than 2^31 finite boxes, numbered in the order given.
    pub fn new(boxes: impl IntoIterator<Item = Aabb<V>>) -> Self {
        Self::grouped::<1>(boxes, |members| members[0])
    }

    /// A tree whose items are groups of up to `N` boxes. `group` takes the numbers of each group's boxes, in leaf order,
    /// and returns the number of the item.
    pub fn grouped<const N: usize>(boxes: impl IntoIterator<Item = Aabb<V>>, group: impl FnMut(&[u32]) -> u32) -> Self {
        let mut nodes = Vec::new();
        let bounds = build::tree::<V, N>(boxes, &mut nodes, group);
        Self { bounds, nodes: nodes.into() }
    }

    /// The box around all items; `None` if there are none.
    #[inline]
    pub fn bounds(&self) -> Option<Aabb<V>> {
        self.bounds
    }

    /// Gives every item whose box shares a point with `region`.
    #[inline]
    pub fn touching(&self, region: &Aabb<V>, mut each: impl FnMut(u32)) {
        let each = |item, _| {
            each(item);
            0.0
        };
        self.best_first(0.0, |boxes, _| boxes.touching(region), each);
    }

    /// Gives, early ones first, every item whose box is met by time `limit` by a box of half size `half` that moves
    /// from `origin` by `delta`. A graze counts. `each` returns the new limit; a negative one ends the search.
    #[inline]
    pub fn cast(&self, origin: V, half: V, delta: V, limit: f32, mut each: impl FnMut(u32) -> f32) {
        let path = Path::new(origin, half, delta);
        self.best_first(limit, |boxes, limit| path.entries(boxes, limit), |item, _| each(item));
    }

    /// Gives, near ones first, every item whose box is within `limit` of `region`. `each` returns the new limit; a
    /// negative one ends the search.
    #[inline]
    pub fn nearest(&self, region: &Aabb<V>, limit: f32, mut each: impl FnMut(u32) -> f32) {
        self.best_first(limit, |boxes, limit| boxes.distances(region, V::splat(1.0), limit), |item, _| each(item));
    }

    /// Gives every item whose box costs at most `limit`, and that cost, going into the cheapest child first. A box
    /// never costs less than one around it. `each` returns the new limit, which only shrinks.
    #[inline(always)]
    pub fn best_first(
        &self,
        mut limit: f32,
        costs: impl Fn(&Boxes<V>, f32) -> Costs,
        mut each: impl FnMut(u32, f32) -> f32,
    ) {
        // Each node on the way down leaves fewer children waiting than it has, so this stays within its inline room.
        let mut waiting = SmallVec::<[Child; CHILDREN * MAX_DEPTH]>::new();
        let mut next = Child { cost: 0.0, link: 0 };
        loop {
            if next.link & LEAF != 0 {
                let wanted = each(next.link & !LEAF, next.cost);
                limit = if wanted < limit { wanted } else { limit };
            } else {
                let Some(node) = self.nodes.get(next.link as usize) else { return };
                let (low, high) = (costs(&node.boxes[0], limit), costs(&node.boxes[1], limit));
                let values = [low.values.to_array(), high.values.to_array()];
                let child = |lane: usize| Child { cost: values.as_flattened()[lane], link: node.links[lane] };
                let mut children = lanes(low.passed | high.passed << WIDTH).map(|lane| child(lane % CHILDREN));
                if let Some(first) = children.next() {
                    next = first;
                    for child in children {
                        let is_cheaper = child.cost < next.cost;
                        waiting.push(core::hint::select_unpredictable(is_cheaper, next, child));
                        next = core::hint::select_unpredictable(is_cheaper, child, next);
                    }
                    continue;
                }
            }
            next = loop {
                match waiting.pop() {
                    None => return,
                    Some(child) if child.cost <= limit => break child,
                    Some(_) => {}
                }
            };
        }
    }
}
