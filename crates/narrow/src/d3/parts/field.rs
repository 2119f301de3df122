//! A grid of heights. Its triangles are made on demand, and its index holds only blocks of cells.

use super::MAX_TRIANGLES;
use crate::bounds::Aabb;
use crate::check;
use crate::error::{Error, ErrorKind, error};
use alloc::boxed::Box;
use core::ops::Range;
use glam::Vec3;

/// The cells along each side of a block.
const BLOCK: u32 = 4;

#[derive(Debug, PartialEq)]
pub struct HeightField {
    pub heights: Box<[f32]>,
    pub columns: u32,
    /// Along x and z; negative where the field is mirrored.
    pub cell: [f32; 2],
    rows: u32,
}

impl HeightField {
    pub fn new(heights: &[f32], columns: usize, cell: [f32; 2]) -> Result<Self, Error> {
        let (count, rows) = (heights.len(), heights.len().checked_div(columns).unwrap_or(0));
        if columns < 2 || rows < 2 || rows * columns != count {
            let message = format_args!("{count} heights in rows of {columns}; give 2 or more whole rows of 2 or more");
            return Err(error(ErrorKind::InvalidValue, message));
        }
        check::count("height field", "cells", (columns - 1) * (rows - 1), 1, MAX_TRIANGLES / 2)?;
        for (step, cells) in cell.into_iter().zip([columns - 1, rows - 1]) {
            check::positive("cell size", step.abs())?;
            check::size("length of the height field", step.abs() * cells as f32)?;
        }
        let heights = heights.iter().map(|height| height + 0.0).collect();
        let field = Self { heights, columns: columns as u32, cell, rows: rows as u32 };
        for index in 0..count as u32 {
            let vertex = field.vertex(index % field.columns, index / field.columns);
            check::point(format_args!("the point of height {index}"), vertex)?;
        }
        Ok(field)
    }

    #[inline]
    fn vertex(&self, column: u32, row: u32) -> Vec3 {
        let height = self.heights[(row * self.columns + column) as usize];
        Vec3::new(column as f32 * self.cell[0], height, row as f32 * self.cell[1])
    }

    /// Anticlockwise from above.
    #[inline]
    pub(super) fn corners(&self, number: u32) -> [Vec3; 3] {
        let (column, row) = (number / 2 % (self.columns - 1), number / 2 / (self.columns - 1));
        let [near, far] = [self.vertex(column, row), self.vertex(column + 1, row + 1)];
        let is_second = number % 2 == 1;
        let aside = if is_second { self.vertex(column, row + 1) } else { self.vertex(column + 1, row) };
        let mirrored = (self.cell[0] < 0.0) != (self.cell[1] < 0.0);
        if is_second == mirrored { [near, far, aside] } else { [near, aside, far] }
    }

    fn blocks_across(&self) -> u32 {
        (self.columns - 1).div_ceil(BLOCK)
    }

    /// The columns and the rows of a block's cells.
    #[inline]
    fn cells_of(&self, block: u32) -> [Range<u32>; 2] {
        let (column, row) = (block % self.blocks_across() * BLOCK, block / self.blocks_across() * BLOCK);
        [column..(column + BLOCK).min(self.columns - 1), row..(row + BLOCK).min(self.rows - 1)]
    }

    pub(super) fn block_boxes(&self) -> impl Iterator<Item = Aabb<Vec3>> {
        (0..self.blocks_across() * (self.rows - 1).div_ceil(BLOCK)).map(|block| {
            let mut all = Aabb { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
            self.triangles_of(block, |cell, _| all = all.union(cell));
            all
        })
    }

    /// Gives the number of each triangle in a block, with the box around its cell.
    #[inline]
    pub(super) fn triangles_of(&self, block: u32, mut each: impl FnMut(&Aabb<Vec3>, u32)) {
        let [columns, rows] = self.cells_of(block);
        for row in rows {
            let rung = |column| {
                let (near, far) = (self.vertex(column, row), self.vertex(column, row + 1));
                Aabb { min: near.min(far), max: near.max(far) }
            };
            let mut before = rung(columns.start);
            for column in columns.clone() {
                let after = rung(column + 1);
                let (cell, first) = (before.union(&after), 2 * (row * (self.columns - 1) + column));
                each(&cell, first);
                each(&cell, first + 1);
                before = after;
            }
        }
    }
}
