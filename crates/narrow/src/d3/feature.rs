//! What a hit has met on a shape: which triangle and where on it, or which face of which cell.

use super::convex::gap;
use super::shapes::assembly::Assembly;
use super::shapes::parts::Source;
use super::shapes::primitive::{Convex, Core};
use super::shapes::solid::Solid;
use super::{Hit, Pose, Shape};
use crate::check::is_in_range;
use glam::{DVec3, Vec3};

/// The triangle that a hit has met, and the place on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitTriangle {
    index: u32,
    vertices: [u32; 3],
    corners: [[f32; 3]; 3],
    barycentric: [f32; 3],
    is_back_face: bool,
}

impl HitTriangle {
    /// Its number in its own mesh or height field, also if that is part of a compound or a tile.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The indices of its corners in the mesh's vertices, or in the field's heights.
    pub fn vertices(&self) -> [u32; 3] {
        self.vertices
    }

    /// In world space, in the order of the [`vertices`](Self::vertices).
    pub fn corners(&self) -> [[f32; 3]; 3] {
        self.corners
    }

    /// The weight of each corner in the point that was hit. They are from 0 to 1, and add up to 1.
    pub fn barycentric(&self) -> [f32; 3] {
        self.barycentric
    }

    /// Whether it was met from behind. The corners run anticlockwise when seen from the front, a height field's front
    /// is its top, and a mirrored shape's front is the mirror image of the original's.
    pub fn is_back_face(&self) -> bool {
        self.is_back_face
    }
}

/// The cell of a tile map that a hit has met, and the side from which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HitTile {
    cell: [u32; 3],
    face: [i32; 3],
    neighbour: Option<[u32; 3]>,
}

impl HitTile {
    /// As [`Shape::set_tile`] takes it.
    pub fn cell(&self) -> [u32; 3] {
        self.cell
    }

    /// The step out of the cell through the face that was hit, along the map's own axes: `[0, 1, 0]` for its top. On a
    /// slope or an edge, it is the step that is nearest to the normal.
    pub fn face(&self) -> [i32; 3] {
        self.face
    }

    /// The cell across that face, where a game would build; `None` outside the map.
    pub fn neighbour(&self) -> Option<[u32; 3]> {
        self.neighbour
    }
}

impl Hit {
    /// The triangle that was hit, given the shape and the pose that were cast against. `None` if it was no triangle.
    pub fn triangle(&self, shape: &Shape, pose: impl Into<Pose>) -> Option<HitTriangle> {
        shape.hit_triangle(pose, self.part(), self.point(), self.normal())
    }

    /// The cell and the face that were hit, given the shape and the pose that were cast against. `None` if that is no
    /// tile map.
    pub fn tile(&self, shape: &Shape, pose: impl Into<Pose>) -> Option<HitTile> {
        shape.hit_tile(pose, self.part(), self.normal())
    }
}

impl Shape {
    /// As [`Hit::triangle`], for any touch of this shape at `pose`: of a mover, a contact or a last hit. The point and
    /// the normal are in world space, and the normal points out of this shape.
    pub fn hit_triangle(
        &self,
        pose: impl Into<Pose>,
        part: u32,
        point: impl Into<[f32; 3]>,
        normal: impl Into<[f32; 3]>,
    ) -> Option<HitTriangle> {
        triangle(self, pose.into(), part, point.into().into(), normal.into().into())
    }

    /// As [`Hit::tile`], for any touch of this shape at `pose`. The normal points out of this shape, in world space.
    pub fn hit_tile(&self, pose: impl Into<Pose>, part: u32, normal: impl Into<[f32; 3]>) -> Option<HitTile> {
        tile(self, pose.into(), part, normal.into().into())
    }
}

fn tile(shape: &Shape, pose: Pose, part: u32, normal: Vec3) -> Option<HitTile> {
    let cell = shape.cell_of_part(part).filter(|_| pose.is_valid() && normal.is_finite())?;
    let own = pose.frame(pose.position).then(&shape.source_frame()).unrotate(normal.into());
    let axis = own.abs().max_position();
    let (mut face, mut next) = ([0; 3], cell);
    face[axis] = if own[axis] < 0.0 { -1 } else { 1 };
    next[axis] = cell[axis].wrapping_add_signed(face[axis]);
    Some(HitTile { cell, face, neighbour: shape.tile(next).map(|_| next) })
}

fn triangle(shape: &Shape, pose: Pose, part: u32, point: Vec3, normal: Vec3) -> Option<HitTriangle> {
    (pose.is_valid() && is_in_range(point * 0.25) && normal.is_finite()).then_some(())?;
    // All is seen from the point.
    let (Solid::Many(mut whole), probe) = (Solid::at(shape, &pose, point), Convex::point(DVec3::ZERO)) else {
        return None;
    };
    let mut index = match shape.is_surface() {
        true => Some(part).filter(|&part| part < shape.piece_count())?,
        false => nearest_piece(&whole, part, &probe)?,
    };
    while let Some((Solid::Many(inner), number)) = whole.owner(index) {
        (whole, index) = (inner, number);
    }
    let (vertices, corners) = match &whole.parts.source {
        Source::Mesh(mesh) => (mesh.triangles[index as usize], mesh.corners(index)),
        Source::Field(it) => (it.vertices(index).map(|at| at.y * (it.cells.x + 1) + at.x), it.corners(index)),
        _ => return None,
    };
    let piece @ Convex { core: Core::Triangle(face), .. } = whole.part(index)? else { return None };
    let nearest = gap(&probe, &piece, f64::INFINITY)?.on_b();
    let corners @ [a, b, c] = corners.map(|corner| whole.frame.point(corner.into()));
    // Each corner weighs as much as the area between the point and the other two.
    let areas =
        DVec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p - nearest).cross(q - nearest).dot(face.normal).abs()));
    Some(HitTriangle {
        index,
        vertices,
        corners: corners.map(|corner| ((corner + point.as_dvec3()).as_vec3() + 0.0).into()),
        barycentric: (areas / areas.element_sum()).as_vec3().into(),
        is_back_face: face.normal.dot(normal.into()) < 0.0,
    })
}

/// Of the pieces that a game knows as one part.
fn nearest_piece(whole: &Assembly, part: u32, probe: &Convex) -> Option<u32> {
    let mut best = (f64::INFINITY, None);
    whole.shapes_of(part, &mut |solid, start| {
        solid.near(probe, best.0, |number, piece| {
            let found = gap(probe, piece, best.0).map(|gap| (gap.distance.abs(), Some(start + number)));
            best = found.filter(|&found| found < best).unwrap_or(best);
            best.0
        });
    });
    best.1
}
