//! A grid of heights. Its triangles are made on demand, and its tree holds only blocks of cells.

use super::mesh::MAX_TRIANGLES;
use super::packet::Packet;
use crate::bvh::{Boxes, Bvh, WIDTH};
use crate::check;
use crate::d3::Aabb;
use crate::error::{Error, ErrorKind, error};
use alloc::boxed::Box;
use core::array::from_fn;
use glam::{Vec3, Vec4};

/// The cells along each side of a block. A row of them fills two packets.
const BLOCK: u32 = WIDTH as u32;

#[derive(Debug, PartialEq)]
pub struct HeightField {
    pub heights: Box<[f32]>,
    pub columns: u32,
    /// Along x and z.
    pub cell: [f32; 2],
    rows: u32,
}

/// The cells of one row of a block.
pub struct Strip {
    /// Of each cell's first and last column, and then row. A lane past the field's edge has NaN for x.
    x: [Vec4; 2],
    z: [Vec4; 2],
    /// By row, and then column.
    heights: [[Vec4; 2]; 2],
    first_part: u32,
}

impl HeightField {
    pub fn new(heights: &[f32], columns: usize, cell: [f32; 2]) -> Result<(Self, Bvh<Vec3>), Error> {
        let (count, rows) = (heights.len(), heights.len().checked_div(columns).unwrap_or(0));
        if columns < 2 || rows < 2 || rows * columns != count {
            let message = format_args!("{count} heights in rows of {columns}; give 2 or more whole rows of 2 or more");
            return Err(error(ErrorKind::InvalidValue, message));
        }
        check::count("height field", "cells", (columns - 1) * (rows - 1), 1, MAX_TRIANGLES / 2)?;
        for (step, cells) in cell.into_iter().zip([columns - 1, rows - 1]) {
            check::size("length of the height field", step * cells as f32)?;
        }
        let heights = heights.iter().map(|height| height + 0.0).collect();
        let field = Self { heights, columns: columns as u32, cell, rows: rows as u32 };
        for index in 0..count as u32 {
            let vertex = field.vertex(index % field.columns, index / field.columns);
            check::point(format_args!("the point of height {index}"), vertex)?;
        }
        let blocks = 0..field.blocks_across() * (field.rows - 1).div_ceil(BLOCK);
        let tree = Bvh::new(blocks.map(|block| field.bounds_of(block)));
        Ok((field, tree))
    }

    #[inline]
    fn vertex(&self, column: u32, row: u32) -> Vec3 {
        let height = self.heights[(row * self.columns + column) as usize];
        Vec3::new(column as f32 * self.cell[0], height, row as f32 * self.cell[1])
    }

    /// Anticlockwise from above.
    #[inline]
    pub fn corners(&self, number: u32) -> [Vec3; 3] {
        let (column, row) = (number / 2 % (self.columns - 1), number / 2 / (self.columns - 1));
        let [near, far] = [self.vertex(column, row), self.vertex(column + 1, row + 1)];
        match number % 2 {
            0 => [near, far, self.vertex(column + 1, row)],
            _ => [near, self.vertex(column, row + 1), far],
        }
    }

    fn blocks_across(&self) -> u32 {
        (self.columns - 1).div_ceil(BLOCK)
    }

    /// The column and the row of a block's first cell.
    #[inline]
    fn start_of(&self, block: u32) -> [u32; 2] {
        [block % self.blocks_across() * BLOCK, block / self.blocks_across() * BLOCK]
    }

    fn bounds_of(&self, block: u32) -> Aabb {
        let ([column, row], mut all) = (self.start_of(block), Aabb { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY });
        for row in row..self.rows.min(row + BLOCK + 1) {
            for vertex in (column..self.columns.min(column + BLOCK + 1)).map(|column| self.vertex(column, row)) {
                all = Aabb { min: all.min.min(vertex), max: all.max.max(vertex) };
            }
        }
        all
    }

    /// The rows of a block.
    #[inline]
    pub fn strips(&self, block: u32) -> impl Iterator<Item = Strip> {
        let ([column, first_row], last) = (self.start_of(block), self.columns - 1);
        let place = |column: u32| if column <= last { column as f32 * self.cell[0] } else { f32::NAN };
        let pair = |five: [f32; WIDTH + 1]| [Vec4::from_slice(&five), Vec4::from_slice(&five[1..])];
        let [start, end] = pair(from_fn(|k| place(column + k as u32)));
        let x = [Vec4::select(end.is_nan_mask(), end, start), end];
        let heights = move |row: u32| {
            pair(from_fn(|k| self.heights[(row * self.columns + last.min(column + k as u32)) as usize]))
        };
        let mut far = heights(first_row);
        (first_row..(first_row + BLOCK).min(self.rows - 1)).map(move |row| {
            let near = core::mem::replace(&mut far, heights(row + 1));
            let z = [row, row + 1].map(|row| Vec4::splat(row as f32 * self.cell[1]));
            Strip { x, z, heights: [near, far], first_part: 2 * (row * last + column) }
        })
    }
}

impl Strip {
    /// Around each cell. Those of lanes past the edge mean nothing.
    #[inline(always)]
    pub fn boxes(&self) -> Boxes<Vec3> {
        let [[a, b], [c, d]] = self.heights;
        Boxes([self.x, [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))], self.z])
    }

    /// The first or the second half of each cell, as [`HeightField::corners`] has them.
    #[inline(always)]
    pub fn packet(&self, half: u32) -> Packet {
        let corner = |column: usize, row: usize| [self.x[column], self.heights[row][column], self.z[row]];
        let corners = match half {
            0 => [corner(0, 0), corner(1, 1), corner(1, 0)],
            _ => [corner(0, 0), corner(0, 1), corner(1, 1)],
        };
        Packet { corners, numbers: from_fn(|k| self.first_part + 2 * k as u32 + half) }
    }
}
