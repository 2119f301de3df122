//! Triangles over a list of vertices.

use super::packet::Packet;
use super::primitive::Triangle;
use crate::bvh::{Bvh, WIDTH};
use crate::check;
use crate::d3::Aabb;
use crate::d3::math::arg_max;
use crate::error::{Error, ErrorKind, error};
use crate::tolerance::EPSILON;
use crate::tolerance::space::SLIVER;
use alloc::boxed::Box;
use alloc::vec::Vec;
use glam::Vec3;

pub const MAX_TRIANGLES: usize = 1 << 25;

#[derive(Clone)]
pub struct Mesh {
    pub vertices: Box<[Vec3]>,
    pub triangles: Box<[[u32; 3]]>,
    /// The triangles that have area and are no slivers, in the order of the tree's leaves, which name them.
    pub packets: Box<[Packet]>,
    pub tree: Bvh<Vec3>,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.vertices == other.vertices && self.triangles == other.triangles
    }
}

impl Mesh {
    pub fn new(vertices: Vec<Vec3>, triangles: &[[u32; 3]]) -> Result<Self, Error> {
        check::count("mesh", "triangles", triangles.len(), 1, MAX_TRIANGLES)?;
        for (number, corners) in triangles.iter().enumerate() {
            if let Some(index) = corners.iter().find(|&&index| index as usize >= vertices.len()) {
                let count = vertices.len();
                let message = format_args!("triangle {number} names vertex {index}; indices must be below {count}");
                return Err(error(ErrorKind::OutOfRange, message));
            }
        }
        let mesh = Self {
            vertices: vertices.into(),
            triangles: triangles.into(),
            packets: Box::default(),
            tree: Bvh::default(),
        };
        let those = |is_kept: fn([Vec3; 3]) -> bool| -> Vec<u32> {
            (0..triangles.len() as u32).filter(|&number| is_kept(mesh.corners(number))).collect()
        };
        let mut kept = those(is_wide);
        if kept.is_empty() {
            kept = those(|corners| Triangle::new(corners.map(|corner| corner.as_dvec3())).is_some());
        }
        if kept.is_empty() {
            let count = triangles.len();
            let message = format_args!("none of the mesh's {count} triangles has area; use Shape::segment for a line");
            return Err(error(ErrorKind::InvalidValue, message));
        }

        let mut packets = Vec::with_capacity(kept.len() / 3);
        let boxes = kept.iter().map(|&number| mesh.corners(number));
        let boxes = boxes.map(|[a, b, c]| Aabb { min: a.min(b).min(c), max: a.max(b).max(c) });
        let tree = Bvh::grouped::<WIDTH>(boxes, |members| {
            let numbers = members.iter().map(|&member| kept[member as usize]);
            packets.push(Packet::new(numbers.map(|number| (number, mesh.corners(number)))));
            packets.len() as u32 - 1
        });
        Ok(Self { packets: packets.into(), tree, ..mesh })
    }

    #[inline]
    pub fn corners(&self, number: u32) -> [Vec3; 3] {
        self.triangles[number as usize].map(|index| self.vertices[index as usize])
    }
}

/// Whether a triangle has area, and is no sliver: a long one that has width only from the rounding of its corners.
/// Tools close a T with such a one, and its normal may point anywhere.
fn is_wide(corners: [Vec3; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let sides = [b - a, c - b, a - c];
    let (longest, squared) = arg_max(sides.map(|side| side.length_squared()));
    // The product of two sides is as long as the base times the height, and turning it about the base gives the
    // height as a vector.
    let width = sides[0].cross(c - a).cross(sides[longest]) * (1.0 / squared);
    let rounding = a.abs().max(b.abs()).max(c.abs()) * EPSILON;
    width.length_squared() > width.abs().dot(rounding) || width.length_squared() > SLIVER * SLIVER * squared
}
