//! A static tree of boxes over the parts of a shape.

mod build;
#[cfg(test)]
mod tests;

use crate::bounds::Aabb;
use crate::vector::{Vector, sqrt};
use alloc::boxed::Box;

/// No leaf lies deeper, so a search needs only a fixed stack.
const MAX_DEPTH: usize = 48;
/// Marks a link as an item's number rather than a node's.
const LEAF: u32 = 1 << 31;
/// Covers the rounding of a box test.
const SLACK: f32 = 4.0 * f32::EPSILON;

/// A tree over numbered boxes. Searches allocate nothing, and their order depends only on the boxes and the query.
#[derive(Clone, Debug, Default)]
pub struct Bvh<V> {
    root: Option<Branch<V>>,
    nodes: Box<[[Branch<V>; 2]]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Branch<V> {
    bounds: Aabb<V>,
    link: u32,
}

impl<V: Vector> Bvh<V> {
    /// Indexes fewer than 2^31 finite boxes, numbered in the order given.
    pub fn new(boxes: impl IntoIterator<Item = Aabb<V>>) -> Self {
        build::tree(boxes)
    }

    /// The box around all items; `None` if there are none.
    pub fn bounds(&self) -> Option<Aabb<V>> {
        self.root.map(|root| root.bounds)
    }

    /// Gives every item whose box shares a point with `region`.
    #[inline]
    pub fn touching(&self, region: &Aabb<V>, mut each: impl FnMut(u32)) {
        let Some(root) = self.root.filter(|root| root.bounds.touches(region)) else { return };
        let mut stack = [root.link; MAX_DEPTH + 1];
        let mut pending = 1;
        while pending > 0 {
            pending -= 1;
            let link = stack[pending];
            if link & LEAF == 0 {
                for branch in self.nodes[link as usize].iter().rev() {
                    stack[pending] = branch.link;
                    pending += usize::from(branch.bounds.touches(region));
                }
            } else {
                each(link & !LEAF);
            }
        }
    }

    /// Gives, early ones first, every item whose box is met by time `limit` by a box of half size `half` that moves
    /// from `origin` by `delta`. A graze counts. `each` returns the new limit; a negative one ends the search.
    #[inline]
    pub fn cast(&self, origin: V, half: V, delta: V, limit: f32, each: impl FnMut(u32) -> f32) {
        let path = Path::new(origin, half, delta);
        self.best_first(limit, |bounds| path.entry(bounds), each);
    }

    /// Gives, near ones first, every item whose box is within `limit` of `region`. `each` returns the new limit; a
    /// negative one ends the search.
    #[inline]
    pub fn nearest(&self, region: &Aabb<V>, limit: f32, each: impl FnMut(u32) -> f32) {
        self.best_first(limit, |bounds| Some(distance(bounds, region)), each);
    }

    /// Gives every item whose box costs at most `limit`, going into the cheaper branch first. `cost` is `None` for a
    /// box to skip, and is never less for a box than for one around it. `each` returns the new limit, which only shrinks.
    #[inline]
    pub fn best_first(&self, mut limit: f32, cost: impl Fn(&Aabb<V>) -> Option<f32>, mut each: impl FnMut(u32) -> f32) {
        let priced = |branch: &Branch<V>| cost(&branch.bounds).map(|cost| (cost, branch.link));
        let mut next = self.root.as_ref().and_then(priced);
        let mut stack = [(0.0, 0); MAX_DEPTH];
        let mut pending = 0;
        loop {
            next = match next.filter(|&(cost, _)| cost <= limit) {
                None if pending == 0 => return,
                None => {
                    pending -= 1;
                    Some(stack[pending])
                }
                Some((_, link)) if link & LEAF != 0 => {
                    let wanted = each(link & !LEAF);
                    limit = if wanted < limit { wanted } else { limit };
                    None
                }
                Some((_, link)) => match self.nodes[link as usize].each_ref().map(priced) {
                    [Some(left), Some(right)] => {
                        let (near, far) = if right.0 < left.0 { (right, left) } else { (left, right) };
                        stack[pending] = far;
                        pending += 1;
                        Some(near)
                    }
                    [left, right] => left.or(right),
                },
            };
        }
    }
}

/// No more than the distance between two boxes.
#[inline]
pub fn distance<V: Vector>(a: &Aabb<V>, b: &Aabb<V>) -> f32 {
    let gap = (a.min - b.max).max(b.min - a.max).max(V::ZERO);
    sqrt(gap.dot(gap)) * (1.0 - SLACK)
}

/// A moving box, prepared for tests against many others.
#[derive(Clone, Copy, Debug)]
pub struct Path<V> {
    origin: V,
    /// The half size, with the sign of the motion.
    lead: V,
    inverse: V,
}

impl<V: Vector> Path<V> {
    #[inline]
    pub fn new(origin: V, half: V, delta: V) -> Self {
        let half = half * (1.0 + SLACK) + V::splat(f32::MIN_POSITIVE);
        let inverse = V::from_fn(|k| 1.0 / delta[k]);
        Self { origin, lead: V::from_fn(|k| half[k].copysign(inverse[k])), inverse }
    }

    /// No later than the first time, from 0 on, at which it shares a point with `bounds`.
    #[inline]
    pub fn entry(&self, bounds: &Aabb<V>) -> Option<f32> {
        let (mut enter, mut leave) = (0.0, f32::MAX / 2.0);
        for k in 0..V::AXES {
            let (low, high) = (bounds.min[k] - self.origin[k], bounds.max[k] - self.origin[k]);
            let (near, far) = if self.inverse[k] < 0.0 { (high, low) } else { (low, high) };
            // Resting on a border gives zero times infinity, and these comparisons let that NaN pass as "no bound".
            let (from, until) = ((near - self.lead[k]) * self.inverse[k], (far + self.lead[k]) * self.inverse[k]);
            enter = if from > enter { from } else { enter };
            leave = if until < leave { until } else { leave };
        }
        let enter = enter * (1.0 - 2.0 * SLACK);
        (enter <= leave).then_some(enter)
    }
}
