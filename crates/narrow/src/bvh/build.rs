//! Builds the tree from the top, by the binned surface area heuristic (SAH).
//!
//! A ray meets a box about in proportion to its surface, or its perimeter in the plane. So the cut to take is the one
//! with the least sum, over both sides, of that measure times the leaves that the side needs.

use super::boxes::{Axes, Boxes, WIDTH, widened};
use crate::bounds::Aabb;
use alloc::vec::Vec;
use glam::{Vec4, Vec4Swizzles};
use smallvec::SmallVec;

/// No leaf lies below more cuts, so a search needs only a fixed stack.
pub const MAX_DEPTH: usize = 48;
/// Marks a link as an item's number rather than a node's.
pub const LEAF: u32 = 1 << 31;
pub const CHILDREN: usize = 2 * WIDTH;
const MAX_BINS: usize = 16;

/// Aligned so that it spans as few cache lines as it can.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Node<V: Axes> {
    pub boxes: [Boxes<V>; 2],
    pub links: [u32; CHILDREN],
}

/// A link, and what its box costs in a search.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Child {
    pub cost: f32,
    pub link: u32,
}

/// Adds the nodes over groups of up to `N` boxes, and returns the box around all.
pub fn tree<V: Axes, const N: usize>(
    boxes: impl IntoIterator<Item = Aabb<V>>,
    nodes: &mut Vec<Node<V>>,
    mut group: impl FnMut(&[u32]) -> u32,
) -> Option<Aabb<V>> {
    let extents: Vec<_> = boxes.into_iter().map(|it| Extent { min: widened(it.min), max: widened(it.max) }).collect();
    let mut members: Vec<_> = (0..extents.len() as u32).collect();
    let mut builder = Builder::<V, N> { extents: &extents, nodes, group: &mut group };
    let all = builder.set(&mut members, MAX_DEPTH as u32);
    let bounds = all.extent.narrowed();
    (!extents.is_empty()).then(|| builder.node(all)).map(|_| bounds)
}

struct Builder<'a, V: Axes, const N: usize> {
    extents: &'a [Extent],
    nodes: &'a mut Vec<Node<V>>,
    group: &'a mut dyn FnMut(&[u32]) -> u32,
}

/// Boxes that will share a branch.
struct Set<'a> {
    members: &'a mut [u32],
    extent: Extent,
    /// Around the doubled centres.
    centres: Extent,
    cuts_left: u32,
}

impl<V: Axes, const N: usize> Builder<'_, V, N> {
    fn set<'m>(&self, members: &'m mut [u32], cuts_left: u32) -> Set<'m> {
        let (mut extent, mut centres) = (Extent::EMPTY, Extent::EMPTY);
        for own in members.iter().map(|&member| self.extents[member as usize]) {
            (extent, centres) = (extent.union(own), centres.union(Extent { min: own.centre(), max: own.centre() }));
        }
        Set { members, extent, centres, cuts_left }
    }

    /// Cuts the largest child in two until there are enough.
    fn node(&mut self, all: Set) -> u32 {
        let mut children = SmallVec::<[Set; CHILDREN]>::new();
        children.push(all);
        while children.len() < CHILDREN {
            let open = children.iter().enumerate().filter(|(_, set)| set.members.len() > N);
            let sizes = open.map(|(k, set)| (set.extent.measure::<V>(), k));
            let Some((_, largest)) = sizes.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let [low, high] = self.cut(children.swap_remove(largest));
            children.push(low);
            children.push(high);
        }
        let boxes = |first| Boxes::new(children.iter().skip(first).take(WIDTH).map(|set| set.extent.narrowed()));
        let (index, boxes) = (self.nodes.len(), [0, WIDTH].map(boxes));
        self.nodes.push(Node { boxes, links: [LEAF; CHILDREN] });
        for (lane, set) in children.into_iter().enumerate() {
            let link = if set.members.len() > N { self.node(set) } else { LEAF | (self.group)(set.members) };
            self.nodes[index].links[lane] = link;
        }
        index as u32
    }

    /// Two sets, neither empty, that each need one cut less.
    fn cut<'m>(&self, Set { members, centres, cuts_left, .. }: Set<'m>) -> [Set<'m>; 2] {
        let may_be_uneven = members.len() > 2 && members.len().ilog2() + 1 < cuts_left;
        let cheapest = match members.len() {
            _ if !may_be_uneven => None,
            ..16 => self.cheapest_cut::<4>(members, centres),
            16..64 => self.cheapest_cut::<8>(members, centres),
            _ => self.cheapest_cut::<MAX_BINS>(members, centres),
        };
        let count = cheapest.unwrap_or_else(|| {
            let (axis, half) = ((centres.max - centres.min).max_position(), members.len() / 2);
            let key = |member: &u32| self.extents[*member as usize].centre()[axis];
            members.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)).then(a.cmp(b)));
            half.next_multiple_of(N)
        });
        let (low, high) = members.split_at_mut(count);
        [self.set(low, cuts_left - 1), self.set(high, cuts_left - 1)]
    }

    /// Puts the lower side first, and returns its count; `None` if all centres coincide.
    fn cheapest_cut<const BINS: usize>(&self, members: &mut [u32], centres: Extent) -> Option<usize> {
        let scale = BINS as f32 / (centres.max - centres.min);
        let last = Vec4::splat((BINS - 1) as f32);
        let places = |own: Extent| ((own.centre() - centres.min) * scale).min(last);
        let mut bins = [[(Extent::EMPTY, 0usize); BINS]; 3];
        for own in members.iter().map(|&member| self.extents[member as usize]) {
            for (row, place) in bins.iter_mut().zip(places(own).to_array()).take(V::AXES) {
                let bin = &mut row[usize::from(place as u8) % BINS];
                *bin = (bin.0.union(own), bin.1 + 1);
            }
        }

        let joined = |a: (Extent, usize), b: (Extent, usize)| (a.0.union(b.0), a.1 + b.1);
        let cost = |(extent, count): (Extent, usize)| extent.measure::<V>() * count.div_ceil(N) as u32 as f32;
        let mut best = (f32::INFINITY, 0, 0);
        for (axis, row) in bins.iter().enumerate().take(V::AXES) {
            let (mut costs, mut below, mut above) = ([0.0; BINS], (Extent::EMPTY, 0), (Extent::EMPTY, 0));
            for first_high in (1..BINS).rev() {
                above = joined(above, row[first_high]);
                costs[first_high] = cost(above);
            }
            for first_high in 1..BINS {
                below = joined(below, row[first_high - 1]);
                // An empty side costs NaN, and never wins.
                let total = cost(below) + costs[first_high];
                best = if total < best.0 { (total, axis, first_high) } else { best };
            }
        }
        let ((_, axis, first_high), mut low) = (Some(best).filter(|best| best.2 > 0)?, 0);
        for k in 0..members.len() {
            let is_low = places(self.extents[members[k] as usize]).as_ref()[axis] < first_high as f32;
            members.swap(low, k);
            low += usize::from(is_low);
        }
        Some(low)
    }
}

/// A box with an axis in each lane.
#[derive(Clone, Copy)]
struct Extent {
    min: Vec4,
    max: Vec4,
}

impl Extent {
    const EMPTY: Self = Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY };

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Doubled.
    #[inline(always)]
    fn centre(self) -> Vec4 {
        self.min + self.max
    }

    /// Half the perimeter, or half the surface.
    #[inline(always)]
    fn measure<V: Axes>(self) -> f32 {
        let size = self.max - self.min;
        let faces = size * size.yzxw();
        if V::AXES == 2 { size.x + size.y } else { faces.x + faces.y + faces.z }
    }

    fn narrowed<V: Axes>(self) -> Aabb<V> {
        Aabb { min: V::from_fn(|k| self.min[k]), max: V::from_fn(|k| self.max[k]) }
    }
}
