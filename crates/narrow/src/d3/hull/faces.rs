//! Joins the triangles of a hull into faces.

use super::wrap::shadow;
use super::{Crease, Face, MAX_CREASED_FACES, MAX_FACE_CORNERS};
use crate::d3::math::{greatest, sign, span, unit};
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use glam::DVec3;

#[derive(Default)]
pub(super) struct Surface {
    pub corners: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub outlines: Vec<u32>,
    pub creases: Vec<Crease>,
}

impl Surface {
    fn add_outline(&mut self, corners: impl IntoIterator<Item = u32>) -> [u32; 2] {
        let start = self.outlines.len() as u32;
        self.outlines.extend(corners);
        [start, self.outlines.len() as u32]
    }

    fn add_face(&mut self, normal: DVec3, outline: [u32; 2]) -> usize {
        let (_, offset) = greatest(self.corners.iter().map(|corner| corner.dot(normal)));
        self.faces.push(Face { normal, offset, creases: 0, outline });
        self.faces.len() - 1
    }

    /// `owned` has each triangle, and the face whose plane it lies in. `used` has the point of each corner, in order.
    fn add_creases(&mut self, used: &[u32], owned: &[([u32; 3], usize)]) {
        let sides = owned.iter().flat_map(|&([a, b, c], face)| [[a, b], [b, c], [c, a]].map(|side| (side, face)));
        let face_at: BTreeMap<_, _> = sides.collect();
        let pairs =
            face_at.iter().filter_map(|(&[from, to], &face)| Some(([from, to], [face, *face_at.get(&[to, from])?])));
        let pairs: Vec<_> = pairs.filter(|(_, [left, right])| left < right).collect();
        let are_whole = self.faces.iter().all(|face| (face.outline[1] - face.outline[0]) as usize <= MAX_FACE_CORNERS);
        if are_whole
            && used.len() <= 1 << u8::BITS
            && self.faces.len() <= MAX_CREASED_FACES
            && pairs.len() <= u64::BITS as usize
        {
            for (bit, (ends, faces)) in pairs.into_iter().enumerate() {
                faces.iter().for_each(|&face| self.faces[face].creases |= 1 << bit);
                let ends = ends.map(|end| used.partition_point(|&point| point < end) as u8);
                self.creases.push(Crease { ends, faces: faces.map(|face| face as u8) });
            }
        }
    }
}

/// Triangles that are level within the rounding of their corners share an outline. Each keeps its own plane unless
/// that is the very same, or a thin hull would lose the planes that close its rim.
pub(super) fn of_solid(points: &[DVec3], triangles: Vec<[u32; 3]>) -> Surface {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let corners = used.iter().map(|&index| points[index as usize]).collect();
    let mut surface = Surface { corners, ..Surface::default() };
    let rounding = 2.0 * f64::from(f32::EPSILON) * greatest(surface.corners.iter().map(|&corner| span(corner))).1;

    let mut open: Vec<_> = triangles.iter().map(|&corners| (area_normal(points, corners), corners)).collect();
    open.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
    let mut owned = vec![];
    while let Some((area, seed)) = open.pop() {
        let normal = direction(area);
        let is_level = |index: u32| (points[seed[0] as usize] - points[index as usize]).dot(normal) <= rounding;
        let level = (0..).zip(&used).filter(|&(_, &index)| is_level(index)).map(|(number, _)| number).collect();
        let outline = surface.add_outline(ring(&surface.corners, level, normal));
        let face = surface.add_face(normal, outline);
        owned.push((seed, face));
        let joins = |(area, corners): &mut (DVec3, [u32; 3])| {
            corners.iter().all(|&index| is_level(index)) && direction(*area).dot(normal) > 0.9999
        };
        for (area, corners) in open.extract_if(.., joins) {
            let is_same = span(direction(area) - normal) <= 1e-15;
            owned.push((corners, if is_same { face } else { surface.add_face(direction(area), outline) }));
        }
    }
    surface.add_creases(&used, &owned);
    surface
}

/// All points lie in the plane of the three.
pub(super) fn of_flat(points: &[DVec3], spanning: [u32; 3]) -> Surface {
    let normal = direction(area_normal(points, spanning));
    let around = ring(points, (0..points.len() as u32).collect(), normal);
    let mut surface = Surface { corners: around.iter().map(|&i| points[i as usize]).collect(), ..Surface::default() };
    let count = around.len() as u32;
    let (front, back) = (surface.add_outline(0..count), surface.add_outline((0..count).rev()));
    surface.add_face(normal, front);
    surface.add_face(-normal, back);
    for (from, to) in (0..count).zip((1..count).chain([0])) {
        let (start, end) = (surface.corners[from as usize], surface.corners[to as usize]);
        let (outward, outline) = (direction((end - start).cross(normal)), surface.add_outline([from, to]));
        surface.faces.push(Face { normal: outward, offset: outward.dot(start), creases: 0, outline });
    }
    surface
}

fn area_normal(points: &[DVec3], corners: [u32; 3]) -> DVec3 {
    let corners = corners.map(|index| points[index as usize]);
    DVec3::from_array([0, 1, 2].map(|axis| shadow(corners, axis)))
}

fn direction(vector: DVec3) -> DVec3 {
    unit(vector).unwrap_or(DVec3::Y)
}

/// Those of `members` that form their convex outline, anticlockwise around `normal`: Andrew's monotone chain.
fn ring(points: &[DVec3], mut members: Vec<u32>, normal: DVec3) -> Vec<u32> {
    let (axis, _) = greatest(normal.abs().to_array());
    // Adding zero makes the two zeros sort as one.
    let key = |index: &u32, next: usize| points[*index as usize][(axis + next) % 3] + 0.0;
    members.sort_by(|a, b| key(a, 1).total_cmp(&key(b, 1)).then(key(a, 2).total_cmp(&key(b, 2))));
    let turns_left = |corners: [u32; 3]| shadow(corners.map(|i| points[i as usize]), axis) * sign(normal[axis]) > 0.0;
    let mut ring = vec![];
    for _ in 0..2 {
        let start = ring.len();
        for &next in &members {
            while matches!(ring[start..], [.., a, b] if !turns_left([a, b, next])) {
                ring.pop();
            }
            ring.push(next);
        }
        ring.pop();
        members.reverse();
    }
    ring
}
