//! Joins the triangles of a hull into faces.

use super::quickhull::{Facet, shadow};
use super::{Crease, Face, MAX_CREASED_FACES, MAX_FACE_CORNERS};
use crate::d3::math::{arg_max, sign, span, unit};
use crate::tolerance::space::{NEARLY_ALIGNED, PARALLEL, WELD};
use alloc::vec;
use alloc::vec::Vec;
use glam::DVec3;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Surface {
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

    /// One of the corners `highest` goes furthest along the normal.
    fn add_face(&mut self, normal: DVec3, outline: [u32; 2], highest: &[u32]) -> usize {
        let (_, offset) = arg_max(highest.iter().map(|&corner| self.corners[corner as usize].dot(normal)));
        self.faces.push(Face { normal, offset, creases: 0, outline });
        self.faces.len() - 1
    }

    /// Adds a plane along each edge of the rim, if the hull is no thicker than `rounding`. Its faces meet there at so
    /// small an angle that their noise would carry it far past its corners.
    fn close_rim(&mut self, rounding: f64) {
        let Face { normal, offset, .. } = self.faces[0];
        if self.corners.iter().any(|corner| offset - corner.dot(normal) > rounding) {
            return;
        }
        let around = ring(&self.corners, &mut Vec::from_iter(0..self.corners.len() as u32), normal);
        // The ring is the outline as seen along this axis, so a plane that holds the axis cuts off no corner.
        let (axis, _) = arg_max(normal.abs().to_array());
        for (&from, &to) in around.iter().zip(around.iter().cycle().skip(1)) {
            let edge = self.corners[to as usize] - self.corners[from as usize];
            let outline = self.add_outline([from, to]);
            self.add_face(direction(edge.cross(DVec3::AXES[axis] * sign(normal[axis]))), outline, &[from, to]);
        }
    }

    /// `owners` has the face whose plane each facet lies in.
    fn add_creases(&mut self, facets: &[Facet], owners: &[usize]) {
        let are_whole = self.faces.iter().all(|face| (face.outline[1] - face.outline[0]) as usize <= MAX_FACE_CORNERS);
        if !are_whole || self.corners.len() > 1 << u8::BITS || self.faces.len() > MAX_CREASED_FACES {
            return;
        }
        let sides = facets
            .iter()
            .zip(owners)
            .flat_map(|(facet, &face)| facet.sides().map(|(ends, other)| (ends, [face, owners[other as usize]])));
        let mut pairs: Vec<_> = sides.filter(|(_, [left, right])| left < right).collect();
        pairs.sort_unstable();
        if pairs.len() <= u64::BITS as usize {
            for (bit, (ends, faces)) in pairs.into_iter().enumerate() {
                faces.iter().for_each(|&face| self.faces[face].creases |= 1 << bit);
                self.creases.push(Crease { ends: ends.map(|end| end as u8), faces: faces.map(|face| face as u8) });
            }
        }
    }
}

/// Triangles that are flush within the rounding of their corners share an outline. Each keeps its own plane unless
/// that is the very same, or a thin hull would lose the planes that close its rim.
pub fn of_solid(points: &[DVec3], facets: &[Facet]) -> Surface {
    let (corners, facets) = without_inner_points(points, facets);
    let mut surface = Surface { corners, ..Surface::default() };
    let rounding = WELD * arg_max(surface.corners.iter().map(|&corner| span(corner))).1;
    let areas: Vec<_> = facets.iter().map(|facet| area_normal(&surface.corners, facet.corners)).collect();
    let sizes: Vec<_> = areas.iter().map(|area| area.length_squared()).collect();
    let by_size = |a: &usize, b: &usize| sizes[*a].total_cmp(&sizes[*b]).then(a.cmp(b));
    let mut order: Vec<_> = (0..facets.len()).collect();
    order.sort_unstable_by(by_size);

    const NONE: usize = usize::MAX;
    let (mut owners, mut reached_from) = (vec![NONE; facets.len()], vec![NONE; facets.len()]);
    let (mut patch, mut flush) = (vec![], vec![]);
    for &seed in order.iter().rev() {
        if owners[seed] != NONE {
            continue;
        }
        let (normal, base) = (direction(areas[seed]), surface.corners[facets[seed].corners[0] as usize]);
        let is_flush = |corner: u32| (base - surface.corners[corner as usize]).dot(normal) <= rounding;
        // On a convex surface the flush facets are joined, so a flood finds them.
        reached_from[seed] = seed;
        patch.push(seed);
        let mut next = 0;
        while let Some(&facet) = patch.get(next) {
            flush.extend(facets[facet].corners);
            for other in facets[facet].beside.map(|other| other as usize) {
                if reached_from[other] != seed && facets[other].corners.into_iter().all(is_flush) {
                    reached_from[other] = seed;
                    patch.push(other);
                }
            }
            next += 1;
        }
        flush.sort_unstable();
        flush.dedup();
        let outline = surface.add_outline(ring(&surface.corners, &mut flush, normal));
        let face = surface.add_face(normal, outline, &flush);
        owners[seed] = face;
        flush.clear();
        patch.sort_unstable_by(by_size);
        for facet in patch.drain(..) {
            let Some(own) = (owners[facet] == NONE).then(|| direction(areas[facet])) else { continue };
            if span(own - normal) <= 0.1 * PARALLEL {
                owners[facet] = face;
            } else if own.dot(normal) > NEARLY_ALIGNED {
                owners[facet] = surface.add_face(own, outline, &facets[facet].corners);
            }
        }
    }
    surface.add_creases(&facets, &owners);
    surface.close_rim(rounding);
    surface
}

/// The points that are corners, in order, and the facets over those.
fn without_inner_points(points: &[DVec3], facets: &[Facet]) -> (Vec<DVec3>, Vec<Facet>) {
    let (mut is_used, mut corners, mut numbers) = (vec![false; points.len()], vec![], vec![]);
    facets.iter().flat_map(|facet| facet.corners).for_each(|index| is_used[index as usize] = true);
    for (&point, is_used) in points.iter().zip(is_used) {
        numbers.push(corners.len() as u32);
        corners.extend(is_used.then_some(point));
    }
    let renumbered = |facet: &Facet| Facet { corners: facet.corners.map(|index| numbers[index as usize]), ..*facet };
    (corners, facets.iter().map(renumbered).collect())
}

/// All points lie in the plane of the three.
pub fn of_flat(points: &[DVec3], spanning: [u32; 3]) -> Surface {
    let normal = direction(area_normal(points, spanning));
    let around = ring(points, &mut Vec::from_iter(0..points.len() as u32), normal);
    let mut surface = Surface { corners: around.iter().map(|&i| points[i as usize]).collect(), ..Surface::default() };
    let count = around.len() as u32;
    let (front, back) = (surface.add_outline(0..count), surface.add_outline((0..count).rev()));
    let all = Vec::from_iter(0..count);
    surface.add_face(normal, front, &all);
    surface.add_face(-normal, back, &all);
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
fn ring(points: &[DVec3], members: &mut [u32], normal: DVec3) -> SmallVec<[u32; MAX_FACE_CORNERS]> {
    let (axis, _) = arg_max(normal.abs().to_array());
    // Adding zero makes the two zeros sort as one.
    let key = |index: &u32, next: usize| points[*index as usize][(axis + next) % 3] + 0.0;
    members.sort_by(|a, b| key(a, 1).total_cmp(&key(b, 1)).then(key(a, 2).total_cmp(&key(b, 2))));
    let turns_left = |corners: [u32; 3]| shadow(corners.map(|i| points[i as usize]), axis) * sign(normal[axis]) > 0.0;
    let mut ring = SmallVec::new();
    for _ in 0..2 {
        let start = ring.len();
        for &next in &*members {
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
