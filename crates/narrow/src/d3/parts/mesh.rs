//! Triangles over a list of vertices.

use super::{MAX_TRIANGLES, box_around};
use crate::bounds::Aabb;
use crate::check;
use crate::d3::convex::Triangle;
use crate::d3::math::greatest;
use crate::error::{Error, ErrorKind, error};
use alloc::boxed::Box;
use alloc::vec::Vec;
use glam::Vec3;

#[derive(Debug, PartialEq)]
pub struct Mesh {
    pub vertices: Box<[Vec3]>,
    pub triangles: Box<[[u32; 3]]>,
    /// The numbers of the triangles that have area and are no slivers. Only these are in the index.
    kept: Box<[u32]>,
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
        let mesh = Self { vertices: vertices.into(), triangles: triangles.into(), kept: Box::default() };
        let has_area = |&number: &u32| Triangle::new(mesh.corners(number).map(|corner| corner.as_dvec3())).is_some();
        let kept: Box<[u32]> = (0..triangles.len() as u32).filter(has_area).collect();
        if kept.is_empty() {
            let count = triangles.len();
            let message = format_args!("none of the mesh's {count} triangles has area; use Shape::segment for a line");
            return Err(error(ErrorKind::InvalidValue, message));
        }
        let wide: Box<[u32]> = kept.iter().copied().filter(|&number| !is_sliver(mesh.corners(number))).collect();
        Ok(Self { kept: if wide.is_empty() { kept } else { wide }, ..mesh })
    }

    #[inline]
    pub(super) fn corners(&self, number: u32) -> [Vec3; 3] {
        self.triangles[number as usize].map(|index| self.vertices[index as usize])
    }

    pub(super) fn boxes(&self) -> impl Iterator<Item = Aabb<Vec3>> {
        self.kept.iter().map(|&number| box_around(self.corners(number)))
    }

    #[inline]
    pub(super) fn number_of(&self, item: u32) -> u32 {
        self.kept[item as usize]
    }
}

/// Whether a long triangle has width only from the rounding of its corners. Tools close a T with such a one, and its
/// normal may point anywhere.
fn is_sliver(corners: [Vec3; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let sides = [b - a, c - b, a - c];
    let (longest, squared) = greatest(sides.map(|side| side.length_squared()));
    // The triangle's height over its longest side, as a vector.
    let width = sides[0].cross(sides[1]).cross(sides[longest]) / squared;
    let rounding = a.abs().max(b.abs()).max(c.abs()) * f64::from(f32::EPSILON);
    width.length_squared() <= width.abs().dot(rounding) && 1e4 * width.length_squared() < squared
}
