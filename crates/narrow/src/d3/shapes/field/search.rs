//! Finds the triangles of a field that a test asks for, the cheapest first.

use super::HeightField;
use super::strip::Strip;
use super::tree::{Content, FAN, Node, Page, Square};
use crate::bvh::{Boxes, Costs, WIDTH, cheapest_first, lanes};
use crate::d3::shapes::packet::Packet;
use core::array::from_fn;
use glam::{UVec2, Vec3, Vec4};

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
