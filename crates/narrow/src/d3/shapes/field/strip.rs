//! Four cells of a height field, side by side.

use crate::bvh::Boxes;
use crate::d3::shapes::packet::Packet;
use core::array::from_fn;
use glam::{Vec3, Vec4};

/// The cells of one row of a block.
pub struct Strip {
    /// Of each cell's first and last column, and then row. A hole, or a lane past the field's edge, has NaN for x.
    pub x: [Vec4; 2],
    pub z: [Vec4; 2],
    /// By row, and then column.
    pub heights: [[Vec4; 2]; 2],
    pub first_part: u32,
}

impl Strip {
    /// Around each cell. Those of lanes past the edge mean nothing.
    #[inline(always)]
    pub fn boxes(&self) -> Boxes<Vec3> {
        let [[a, b], [c, d]] = self.heights;
        Boxes([self.x, [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))], self.z])
    }

    /// The first or the second half of each cell, as [`HeightField::vertices`](super::HeightField::vertices) has them.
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
