//! A grid of heights. Its triangles are made on demand.

mod edit;
mod search;
mod strip;
mod tree;

use super::mesh::MAX_TRIANGLES;
use crate::check;
use crate::d3::Aabb;
use crate::digest::Digest;
use crate::error::{Error, ErrorKind, error};
use alloc::sync::Arc;
use glam::{UVec2, Vec2, Vec3};
pub use tree::places;
use tree::{Node, Square};

/// A place is a column and a row, of a point or of the cell that starts there.
#[derive(Clone, PartialEq)]
pub struct HeightField {
    /// Along x and z.
    pub cell: Vec2,
    /// The columns and rows of cells, each one fewer than those of points.
    pub cells: UVec2,
    /// The sum of a [`term`] for each height and each hole, so that it follows an edit.
    hash: u64,
    root: Arc<Node>,
}

/// No height has these bits.
const HOLE: u32 = u32::MAX;

fn term(at: UVec2, bits: u32) -> u64 {
    Digest(u64::from(at.x) << 32 | u64::from(at.y)).word(0).word(bits.into()).0
}

impl HeightField {
    pub fn new(heights: &[f32], columns: usize, cell: Vec2) -> Result<Self, Error> {
        let (count, rows) = (heights.len(), heights.len().checked_div(columns).unwrap_or(0));
        if columns < 2 || rows < 2 || rows * columns != count {
            let message = format_args!("{count} heights in rows of {columns}; give 2 or more whole rows of 2 or more");
            return Err(error(ErrorKind::InvalidValue, message));
        }
        check::count("height field", "cells", (columns - 1) * (rows - 1), 1, MAX_TRIANGLES / 2)?;
        let (cells, mut hash) = (UVec2::new(columns as u32, rows as u32) - 1, 0u64);
        for length in (cell * cells.as_vec2()).to_array() {
            check::size("length of the height field", length)?;
        }
        for (index, (at, &height)) in places([UVec2::ZERO, cells]).zip(heights).enumerate() {
            let point = check::point(format_args!("the point of height {index}"), point(cell, at, height))?;
            hash = hash.wrapping_add(term(at, point.y.to_bits()));
        }
        let root = Node::new(Square::whole(cells), &|at| heights[at.y as usize * columns + at.x as usize] + 0.0);
        Ok(Self { cell, cells, hash, root })
    }

    pub fn fingerprint(&self) -> u64 {
        Digest::new(9).word(self.cells.x.into()).vector(self.cell).word(self.hash).0
    }

    /// Around all points, those of holes too.
    pub fn bounds(&self) -> Aabb {
        let [low, high] = self.root.span();
        Aabb { min: point(self.cell, UVec2::ZERO, low), max: point(self.cell, self.cells, high) }
    }

    pub fn triangle_count(&self) -> u32 {
        2 * self.cells.element_product()
    }

    /// The places of a triangle's corners, anticlockwise from above.
    #[inline]
    pub fn vertices(&self, number: u32) -> [UVec2; 3] {
        let near = UVec2::new(number / 2 % self.cells.x, number / 2 / self.cells.x);
        match number % 2 {
            0 => [near, near + 1, near + UVec2::X],
            _ => [near, near + UVec2::Y, near + 1],
        }
    }

    #[inline]
    pub fn corners(&self, number: u32) -> [Vec3; 3] {
        let vertices = self.vertices(number);
        let (page, square) = self.page(vertices[0]);
        vertices.map(|at| point(self.cell, at, page.heights[square.index(at)]))
    }

    pub fn height(&self, at: UVec2) -> f32 {
        let (page, square) = self.page(at.min(self.cells - 1));
        page.heights[square.index(at)]
    }

    pub fn is_hole(&self, at: UVec2) -> bool {
        self.page(at).0.holes_from(at) & 1 == 1
    }
}

#[inline]
fn point(cell: Vec2, at: UVec2, height: f32) -> Vec3 {
    Vec3::new(at.x as f32 * cell.x, height, at.y as f32 * cell.y)
}
