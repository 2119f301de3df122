//! The heights of a field, in a tree of squares whose nodes clones share until one is edited.
//!
//! Each node has four rows of four children, and knows the least and the greatest height of each. The lowest nodes are
//! pages, and their children are blocks of cells. A point on the border of two pages is in both.

use super::strip::Strip;
use super::{HeightField, places};
use crate::bvh::{Boxes, Costs, WIDTH, cheapest_first, lanes};
use crate::d3::shapes::packet::Packet;
use alloc::boxed::Box;
use alloc::sync::Arc;
use core::array::from_fn;
use glam::{UVec2, Vec3, Vec4};

/// The children along each side of a node, and the cells along each side of a block.
const FAN: u32 = WIDTH as u32;
/// The cells along each side of a page.
const PAGE: u32 = FAN * FAN;

#[derive(Clone, PartialEq)]
pub struct Node {
    /// For each row of children, their least and their greatest heights.
    spans: [[Vec4; 2]; WIDTH],
    content: Content,
}

#[derive(Clone, PartialEq)]
enum Content {
    Page(Page),
    /// Those that are in the field, row by row.
    Branch(Box<[Arc<Node>]>),
}

#[derive(Clone, PartialEq)]
pub struct Page {
    /// By [`Square::index`].
    pub heights: Box<[f32]>,
    /// A bit for each cell, and a word to a row.
    holes: [u16; PAGE as usize],
}

/// The cells of a node or a block.
#[derive(Clone, Copy)]
pub struct Square {
    pub first: UVec2,
    /// Its last point that is in the field.
    pub last: UVec2,
    /// Each child has 2 to this power of cells along a side.
    shift: u32,
}

impl Square {
    pub fn whole(cells: UVec2) -> Self {
        let bits = cells.max_element().max(PAGE).next_power_of_two().ilog2();
        Self { first: UVec2::ZERO, last: cells, shift: bits.next_multiple_of(2) - 2 }
    }

    /// The column and the row of its last child in the field.
    #[inline]
    fn last_child(self) -> UVec2 {
        (self.last - 1 - self.first) >> self.shift
    }

    #[inline]
    fn child(self, child: UVec2) -> Self {
        let first = self.first + (child << self.shift);
        Self { first, last: self.last.min(first + (1 << self.shift)), shift: self.shift - 2 }
    }

    /// The place of a child in a branch.
    #[inline]
    fn slot(self, child: UVec2) -> usize {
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

impl HeightField {
    /// The page of a cell.
    #[inline]
    pub(super) fn page(&self, at: UVec2) -> (&Page, Square) {
        let (mut node, mut square) = (&self.root, Square::whole(self.cells));
        loop {
            let child = (at - square.first) >> square.shift;
            match &node.content {
                Content::Page(page) => return (page, square),
                Content::Branch(children) => (node, square) = (&children[square.slot(child)], square.child(child)),
            }
        }
    }

    /// As [`Bvh::best_first`](crate::bvh::Bvh::best_first), but gives packets.
    #[inline]
    pub fn best_first(
        &self,
        mut limit: f32,
        costs: &impl Fn(&Boxes<Vec3>, f32) -> Costs,
        each: &mut dyn FnMut(&Packet, f32) -> f32,
    ) {
        self.descend(&self.root, Square::whole(self.cells), &mut limit, costs, each);
    }

    fn descend(
        &self,
        node: &Node,
        square: Square,
        limit: &mut f32,
        costs: &impl Fn(&Boxes<Vec3>, f32) -> Costs,
        each: &mut dyn FnMut(&Packet, f32) -> f32,
    ) {
        let borders = |k: usize| -> [f32; WIDTH + 1] {
            from_fn(|child| {
                square.last[k].min(square.first[k] + ((child as u32) << square.shift)) as f32 * self.cell[k]
            })
        };
        let (x, z, last) = (pair(borders(0)), borders(1), square.last_child());
        let (mut values, mut passed) = ([Vec4::ZERO; WIDTH], 0);
        for row in 0..=(last.y % FAN) as usize {
            let found = costs(&Boxes([x, node.spans[row], [z[row], z[row + 1]].map(Vec4::splat)]), *limit);
            values[row] = found.values;
            passed |= (found.passed & ((2 << last.x) - 1)) << (row * WIDTH);
        }
        for (index, cost) in cheapest_first(values, passed) {
            let child = UVec2::new(index as u32 % FAN, index as u32 / FAN);
            match &node.content {
                _ if cost > *limit => return,
                Content::Branch(children) => {
                    self.descend(&children[square.slot(child)], square.child(child), limit, costs, each);
                }
                Content::Page(page) => {
                    for strip in self.strips(page, square, square.child(child)) {
                        let Costs { values, passed } = costs(&strip.boxes(), *limit);
                        if let Some(cost) = lanes(passed).map(|lane| values[lane]).reduce(f32::min) {
                            (0..2).for_each(|half| *limit = limit.min(each(&strip.packet(half), cost)));
                        }
                    }
                }
            }
        }
    }

    /// The rows of a block.
    #[inline]
    fn strips(&self, page: &Page, square: Square, Square { first, last, .. }: Square) -> impl Iterator<Item = Strip> {
        let column = move |k: usize| last.x.min(first.x + k as u32);
        let x = pair(from_fn(|k| column(k) as f32 * self.cell.x));
        let heights = move |row: u32| pair(from_fn(|k| page.heights[square.index(UVec2::new(column(k), row))]));
        let mut far = heights(first.y);
        (first.y..last.y).map(move |row| {
            let near = core::mem::replace(&mut far, heights(row + 1));
            let absent = page.holes_from(first.with_y(row)) | u16::MAX << (last.x - first.x);
            let blank = Vec4::from_array(from_fn(|lane| if absent >> lane & 1 == 1 { f32::NAN } else { 0.0 }));
            let z = [row, row + 1].map(|row| Vec4::splat(row as f32 * self.cell.y));
            Strip { x: x.map(|x| x + blank), z, heights: [near, far], first_part: 2 * (row * self.cells.x + first.x) }
        })
    }
}

/// The first four of five numbers, and the last four.
#[inline(always)]
fn pair(five: [f32; WIDTH + 1]) -> [Vec4; 2] {
    [Vec4::from_slice(&five), Vec4::from_slice(&five[1..])]
}
