//! The cells of a map, in an octree whose nodes clones share until one is edited.
//!
//! A cube whose cells are all alike is a single node, whatever its size. Cells past the edge of the map do not count.
//! So the tree depends only on what the map holds, and not on the edits that led there.

use super::brick::{self, Brick, window};
use super::tile::Cell;
use crate::digest::Digest;
use alloc::sync::Arc;
use core::array::from_fn;
use glam::UVec3;

/// The first and the last cell of a box.
pub type Range = [UVec3; 2];

#[derive(Clone, PartialEq, Eq)]
pub struct Cells {
    pub counts: UVec3,
    pub root: Node,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Node {
    Uniform(Cell),
    Brick(Arc<Brick>),
    Branch(Arc<Branch>),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Branch {
    /// The sum of [`Node::term`] over the children.
    hash: u64,
    /// Those past the edge of the map are empty.
    pub children: [Node; 8],
}

/// The cells of a node, or of a part of one.
#[derive(Clone, Copy)]
pub struct Cube {
    pub first: UVec3,
    /// A power of two.
    pub side: u32,
    /// The last cell of the map.
    end: UVec3,
}

/// Each cell of a range that is not empty, with x running fastest.
pub fn places([low, high]: Range) -> impl Iterator<Item = UVec3> {
    core::iter::successors(Some(low), move |at| match [at.x < high.x, at.y < high.y, at.z < high.z] {
        [true, ..] => Some(at + UVec3::X),
        [_, true, _] => Some(UVec3::new(low.x, at.y + 1, at.z)),
        [.., goes_on] => goes_on.then(|| low.with_z(at.z + 1)),
    })
}

impl Cube {
    #[inline]
    pub fn whole(counts: UVec3) -> Self {
        Self { first: UVec3::ZERO, side: counts.max_element().next_power_of_two().max(brick::SIDE), end: counts - 1 }
    }

    /// Bits 0, 1 and 2 of the index choose the upper half along x, y and z.
    #[inline(always)]
    pub fn child(self, index: usize) -> Self {
        let (side, index) = (self.side / 2, index as u32);
        Self { first: self.first + UVec3::new(index & 1, index >> 1 & 1, index >> 2) * side, side, ..self }
    }

    #[inline(always)]
    fn index_of(self, at: UVec3) -> usize {
        let is_upper = |place: u32| usize::from(place & (self.side / 2) != 0);
        is_upper(at.x) | is_upper(at.y) << 1 | is_upper(at.z) << 2
    }

    #[inline(always)]
    pub fn is_in_map(self) -> bool {
        self.first.cmple(self.end).all()
    }

    /// Those of its cells that are in the map.
    #[inline(always)]
    pub fn range(self) -> Range {
        [self.first, (self.first + (self.side - 1)).min(self.end)]
    }

    /// A bit for each child that has cells of a range that touches this cube.
    #[inline(always)]
    pub fn children_in(self, [low, high]: Range) -> u32 {
        let middle = self.first + self.side / 2;
        let halves =
            |k: usize, lower: u32| (u32::from(low[k] < middle[k]) * lower) | (u32::from(high[k] >= middle[k]) * !lower);
        halves(0, 0x55) & halves(1, 0x33) & halves(2, 0x0f) & 0xff
    }
}

impl Node {
    pub fn hash(&self) -> u64 {
        match self {
            Self::Uniform(cell) => (*cell).into(),
            Self::Brick(brick) => brick.hash,
            Self::Branch(branch) => branch.hash,
        }
    }

    /// A cell of a node that is no branch.
    #[inline(always)]
    pub fn get(&self, at: UVec3) -> Cell {
        match self {
            Self::Uniform(cell) => *cell,
            Self::Brick(brick) => brick.get(at),
            Self::Branch(_) => unreachable!("a leaf is no branch"),
        }
    }

    fn term(&self, index: usize) -> u64 {
        Digest::new(index as u64).word(self.hash()).0
    }

    fn from_fn(cube: Cube, cell: &impl Fn(UVec3) -> Cell) -> Self {
        if !cube.is_in_map() {
            return Self::Uniform(0);
        } else if cube.side > brick::SIDE {
            return Self::of_children(cube, from_fn(|index| Self::from_fn(cube.child(index), cell)));
        }
        let first = cell(cube.first);
        if places(cube.range()).all(|at| cell(at) == first) { Self::Uniform(first) } else { Self::brick(cube, cell) }
    }

    fn brick(cube: Cube, cell: impl Fn(UVec3) -> Cell) -> Self {
        let mut brick = Brick::default();
        places(cube.range()).for_each(|at| brick.set(at, cell(at)));
        Self::Brick(Arc::new(brick))
    }

    pub fn of_children(cube: Cube, children: [Self; 8]) -> Self {
        Self::common(cube, &children).map_or_else(|| Self::branch(children), Self::Uniform)
    }

    fn branch(children: [Self; 8]) -> Self {
        let hash = children.iter().enumerate().fold(0, |sum, (index, child)| child.term(index).wrapping_add(sum));
        Self::Branch(Arc::new(Branch { hash, children }))
    }

    /// What all cells of the children hold, if they are alike.
    fn common(cube: Cube, children: &[Self; 8]) -> Option<Cell> {
        let Self::Uniform(first) = children[0] else { return None };
        (1..8).all(|index| children[index] == Self::Uniform(first) || !cube.child(index).is_in_map()).then_some(first)
    }

    fn set(&mut self, cube: Cube, at: UVec3, cell: Cell) {
        let common = match self {
            &mut Self::Uniform(all) => {
                let child = |index| Self::Uniform(if cube.child(index).is_in_map() { all } else { 0 });
                *self = if cube.side > brick::SIDE { Self::branch(from_fn(child)) } else { Self::brick(cube, |_| all) };
                return self.set(cube, at, cell);
            }
            Self::Brick(brick) => {
                Arc::make_mut(brick).set(at, cell);
                brick.uniform(cube.range()[1])
            }
            Self::Branch(branch) => {
                let (Branch { hash, children }, index) = (Arc::make_mut(branch), cube.index_of(at));
                let others = hash.wrapping_sub(children[index].term(index));
                children[index].set(cube.child(index), at, cell);
                *hash = others.wrapping_add(children[index].term(index));
                Self::common(cube, children)
            }
        };
        if let Some(cell) = common {
            *self = Self::Uniform(cell);
        }
    }

    /// Gives the filled cells of a range until `each` returns false, and then returns that.
    fn scan(
        &self,
        cube: Cube,
        range: Range,
        is_wanted: &dyn Fn(Cell) -> bool,
        each: &mut dyn FnMut(UVec3, Cell) -> bool,
    ) -> bool {
        let own @ [low, high] = [range[0].max(cube.first), range[1].min(cube.range()[1])];
        match self {
            &Self::Uniform(cell) => cell == 0 || !is_wanted(cell) || places(own).all(|at| each(at, cell)),
            Self::Branch(branch) => crate::bvh::lanes(cube.children_in(own))
                .all(|index| branch.children[index % 8].scan(cube.child(index), own, is_wanted, each)),
            Self::Brick(brick) => (low.y..high.y + 1).all(|y| {
                let mut bits = brick.filled[(y % brick::SIDE) as usize] & window(own);
                while bits != 0 {
                    let bit = bits.trailing_zeros();
                    let at = UVec3::new(cube.first.x + bit % brick::SIDE, y, cube.first.z + bit / brick::SIDE);
                    let cell = brick.get(at);
                    if is_wanted(cell) && !each(at, cell) {
                        return false;
                    }
                    bits &= bits - 1;
                }
                true
            }),
        }
    }
}

impl Cells {
    pub fn from_fn(counts: UVec3, cell: impl Fn(UVec3) -> Cell) -> Self {
        Self { counts, root: Node::from_fn(Cube::whole(counts), &cell) }
    }

    /// The node that holds a cell of the map, which is no branch, and its cube.
    #[inline(always)]
    pub fn leaf(&self, at: UVec3) -> (&Node, Cube) {
        let (mut node, mut cube) = (&self.root, Cube::whole(self.counts));
        while let Node::Branch(branch) = node {
            (node, cube.side) = (&branch.children[cube.index_of(at)], cube.side / 2);
        }
        (node, Cube { first: at & !(cube.side - 1), ..cube })
    }

    /// The cell is in the map.
    #[inline]
    pub fn get(&self, at: UVec3) -> Cell {
        self.leaf(at).0.get(at)
    }

    /// The cell is in the map. After a clone, this copies one node of each level.
    pub fn set(&mut self, at: UVec3, cell: Cell) {
        self.root.set(Cube::whole(self.counts), at, cell);
    }

    /// Gives the wanted tiles of a range in the map until `each` returns false, and then returns that.
    #[inline]
    pub fn scan(
        &self,
        range: Range,
        is_wanted: &dyn Fn(Cell) -> bool,
        each: &mut dyn FnMut(UVec3, Cell) -> bool,
    ) -> bool {
        self.root.scan(Cube::whole(self.counts), range, is_wanted, each)
    }
}
