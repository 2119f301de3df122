//! Splits boxes by the surface area heuristic. A split depends on the set of boxes alone, never on their order.

use super::{Branch, Bvh, LEAF, MAX_DEPTH};
use crate::bounds::Aabb;
use crate::vector::Vector;
use alloc::vec::Vec;

const BINS: usize = 12;

pub(super) fn tree<V: Vector>(boxes: impl IntoIterator<Item = Aabb<V>>) -> Bvh<V> {
    let mut leaves: Vec<_> = boxes.into_iter().zip(LEAF..).map(|(bounds, link)| Branch { bounds, link }).collect();
    let mut nodes = Vec::with_capacity(leaves.len().saturating_sub(1));
    let root = (!leaves.is_empty()).then(|| branch(&mut leaves, MAX_DEPTH as u32, &mut nodes));
    Bvh { root, nodes: nodes.into() }
}

fn branch<V: Vector>(leaves: &mut [Branch<V>], levels: u32, nodes: &mut Vec<[Branch<V>; 2]>) -> Branch<V> {
    if let [leaf] = leaves {
        return *leaf;
    }
    let index = nodes.len();
    nodes.push(Default::default());
    let (low, high) = split(leaves, levels);
    let children = [branch(low, levels - 1, nodes), branch(high, levels - 1, nodes)];
    nodes[index] = children;
    Branch { bounds: children[0].bounds.union(&children[1].bounds), link: index as u32 }
}

/// Two sets, neither empty, that each fit in one level less.
fn split<V: Vector>(leaves: &mut [Branch<V>], levels: u32) -> (&mut [Branch<V>], &mut [Branch<V>]) {
    let centres = leaves.iter().map(|leaf| Aabb::around(leaf.bounds.centre(), V::ZERO));
    let spread = centres.reduce(|all, one| all.union(&one)).unwrap_or_default();
    let size = spread.size();
    let axis = (1..V::AXES).fold(0, |widest, k| if size[k] > size[widest] { k } else { widest });
    let key = |leaf: &Branch<V>| leaf.bounds.centre()[axis];
    let bin = |leaf: &Branch<V>| (((key(leaf) - spread.min[axis]) / size[axis] * BINS as f32) as usize).min(BINS - 1);

    let may_be_uneven = leaves.len() > 3 && leaves.len().ilog2() + 1 < levels;
    if let Some(first_high) = may_be_uneven.then(|| cheapest_cut(leaves, bin)).flatten() {
        let mut low = 0;
        for i in 0..leaves.len() {
            if bin(&leaves[i]) < first_high {
                leaves.swap(low, i);
                low += 1;
            }
        }
        return leaves.split_at_mut(low);
    }
    let half = leaves.len() / 2;
    leaves.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)).then(a.link.cmp(&b.link)));
    leaves.split_at_mut(half)
}

/// The first bin of the upper set; `None` if all share a bin.
fn cheapest_cut<V: Vector>(leaves: &[Branch<V>], bin: impl Fn(&Branch<V>) -> usize) -> Option<usize> {
    let mut below = [Group::empty(); BINS];
    for leaf in leaves {
        below[bin(leaf)].add(Group { bounds: leaf.bounds, count: 1 });
    }
    let mut above = below;
    for i in 1..BINS {
        below[i].add(below[i - 1]);
        above[BINS - 1 - i].add(above[BINS - i]);
    }
    let cuts = (1..BINS).filter(|&i| below[i - 1].count > 0 && above[i].count > 0);
    cuts.map(|i| (below[i - 1].cost() + above[i].cost(), i)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, i)| i)
}

#[derive(Clone, Copy)]
struct Group<V> {
    bounds: Aabb<V>,
    count: u32,
}

impl<V: Vector> Group<V> {
    fn empty() -> Self {
        Self { bounds: Aabb { min: V::splat(f32::MAX), max: V::splat(f32::MIN) }, count: 0 }
    }

    fn add(&mut self, other: Self) {
        *self = Self { bounds: self.bounds.union(&other.bounds), count: self.count + other.count };
    }

    /// The count times the half perimeter or half surface, which is how likely a ray is to meet the box.
    fn cost(&self) -> f32 {
        let size = self.bounds.size();
        let side = |skip| (0..V::AXES).filter(|&k| k != skip).map(|k| size[k]).product::<f32>();
        (0..V::AXES).map(side).sum::<f32>().abs() * self.count as f32
    }
}
