//! The heights of a field, in a tree of squares whose nodes clones share until one is edited.
//!
//! Each node has four rows of four children, and knows the least and the greatest height of each. The lowest nodes are
//! pages, and their children are blocks of cells. A point on the border of two pages is in both.

use crate::bvh::WIDTH;
use alloc::boxed::Box;
use alloc::sync::Arc;
use glam::{UVec2, Vec4};

/// Each place from one to another, row by row.
pub fn places([low, high]: [UVec2; 2]) -> impl Iterator<Item = UVec2> {
    (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| UVec2::new(x, y)))
}

/// The children along each side of a node, and the cells along each side of a block.
pub(super) const FAN: u32 = WIDTH as u32;
/// The cells along each side of a page.
pub(super) const PAGE: u32 = FAN * FAN;

#[derive(Clone, PartialEq)]
pub struct Node {
    /// For each row of children, their least and their greatest heights.
    pub(super) spans: [[Vec4; 2]; WIDTH],
    pub(super) content: Content,
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Page(Page),
    /// Those that are in the field, row by row.
    Branch(Box<[Arc<Node>]>),
}

#[derive(Clone, PartialEq)]
pub struct Page {
    /// By [`Square::index`].
    pub heights: Box<[f32]>,
    /// A bit for each cell, and a word to a row.
    pub(super) holes: [u16; PAGE as usize],
}

/// The cells of a node or a block.
#[derive(Clone, Copy)]
pub struct Square {
    pub first: UVec2,
    /// Its last point that is in the field.
    pub last: UVec2,
    /// Each child has 2 to this power of cells along a side.
    pub(super) shift: u32,
}

impl Square {
    pub fn whole(cells: UVec2) -> Self {
        let bits = cells.max_element().max(PAGE).next_power_of_two().ilog2();
        Self { first: UVec2::ZERO, last: cells, shift: bits.next_multiple_of(2) - 2 }
    }

    /// The column and the row of its last child in the field.
    #[inline]
    pub(super) fn last_child(self) -> UVec2 {
        (self.last - 1 - self.first) >> self.shift
    }

    #[inline]
    pub(super) fn child(self, child: UVec2) -> Self {
        let first = self.first + (child << self.shift);
        Self { first, last: self.last.min(first + (1 << self.shift)), shift: self.shift - 2 }
    }

    /// The place of a child in a branch.
    #[inline]
    pub(super) fn slot(self, child: UVec2) -> usize {
        (child.y * (self.last_child().x + 1) + child.x) as usize
    }

    /// The place of a point in a page.
    #[inline]
    pub fn index(self, at: UVec2) -> usize {
        ((at.y - self.first.y) * (self.last.x - self.first.x + 1) + at.x - self.first.x) as usize
    }
}

impl Page {
    /// The bits of a cell and of those after it in its row.
    #[inline]
    pub fn holes_from(&self, at: UVec2) -> u16 {
        self.holes[(at.y % PAGE) as usize] >> (at.x % PAGE)
    }

    pub fn toggle_hole(&mut self, at: UVec2) {
        self.holes[(at.y % PAGE) as usize] ^= 1 << (at.x % PAGE);
    }
}

impl Node {
    pub fn new(square: Square, height: &dyn Fn(UVec2) -> f32) -> Arc<Self> {
        let children = || places([UVec2::ZERO, square.last_child()]);
        let content = match FAN << square.shift {
            PAGE => Content::Page(Page {
                heights: places([square.first, square.last]).map(height).collect(),
                holes: [0; _],
            }),
            _ => Content::Branch(children().map(|child| Self::new(square.child(child), height)).collect()),
        };
        let mut node = Self { spans: [[Vec4::INFINITY, Vec4::NEG_INFINITY]; WIDTH], content };
        children().for_each(|child| node.refit(square, child));
        Arc::new(node)
    }

    /// Its least and its greatest height.
    pub fn span(&self) -> [f32; 2] {
        let [low, high] =
            self.spans.iter().fold(self.spans[0], |[low, high], [min, max]| [low.min(*min), high.max(*max)]);
        [low.min_element(), high.max_element()]
    }

    fn refit(&mut self, square: Square, child: UVec2) {
        let Square { first, last, .. } = square.child(child);
        let [low, high] = match &self.content {
            Content::Branch(children) => children[square.slot(child)].span(),
            Content::Page(page) => places([first, last])
                .map(|at| page.heights[square.index(at)])
                .fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], height| [low.min(height), high.max(height)]),
        };
        let [min, max] = &mut self.spans[child.y as usize];
        (min[child.x as usize], max[child.x as usize]) = (low, high);
    }

    /// Gives each page that holds a point from `low` to `high`, of which the node holds some, to be changed there.
    pub fn edit(&mut self, square: Square, range @ [low, high]: [UVec2; 2], edit: &mut dyn FnMut(&mut Page, Square)) {
        if let Content::Page(page) = &mut self.content {
            edit(page, square);
        }
        let children = [low.saturating_sub(square.first + 1), high - square.first].map(|place| place >> square.shift);
        for child in places([children[0], children[1].min(square.last_child())]) {
            if let Content::Branch(children) = &mut self.content {
                Arc::make_mut(&mut children[square.slot(child)]).edit(square.child(child), range, edit);
            }
            self.refit(square, child);
        }
    }
}
