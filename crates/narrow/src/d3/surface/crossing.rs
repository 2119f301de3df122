//! Shapes of no width that go through a mesh exactly at an inner edge or corner, and so only touch each triangle.
//!
//! The method is perturbation: such a shape pierces a triangle whichever way it is nudged. At a rim or on a ridge, some
//! way frees it. Where two meshes share an edge, the order of their triangles around it decides.

use super::inside::{octant, way_out_of_seam};
use super::pair::{Found, Pair, Piece};
use crate::d3::convex::gap;
use crate::d3::math::unit;
use crate::d3::shapes::primitive::{Convex, Core};
use crate::d3::shapes::solid::Solid;
use glam::DVec3;
use smallvec::SmallVec;

/// A nudge, in ranges. Some octant then gains over two ranges along any direction.
const STEP: f64 = 4.0;

/// Whether a piece reaches more than a `step` to both sides of a triangle's plane.
fn straddles(thin: Piece, part: Piece, step: f64) -> bool {
    let Core::Triangle(triangle) = &part.convex.core else { return false };
    [triangle.normal, -triangle.normal].iter().all(|&up| thin.convex.height(up) - triangle.corners[0].dot(up) > step)
}

/// For a convex shape and a mesh, in either order. They touch where they are within `range`.
pub fn of_thin(pair: &Pair, range: f64) -> Option<Found> {
    let (step, mut best) = (STEP * range, None);
    let pierces = |a: Piece, b: Piece| if b.whole.has_parts() { straddles(a, b, step) } else { straddles(b, a, step) };
    let stays_through = |way: DVec3| {
        let mut is_found = false;
        pair.moved(way * step).gaps(0.0, |a, b, _| {
            is_found |= pierces(a, b);
            if is_found { -1.0 } else { 0.0 }
        });
        is_found
    };
    (0..8).map(octant).all(stays_through).then_some(())?;
    pair.gaps(range, |a, b, gap| {
        if pierces(a, b) {
            Found { gap: way_out_of_seam(a, b, gap, step), parts: [a.number, b.number] }.keep_if_best(&mut best);
        }
        range
    });
    best
}

/// Each triangle is nudged alone, since a mesh that fits in another cannot be nudged clear as a whole.
pub fn of_meshes(pair: &Pair, range: f64) -> Option<Found> {
    let (mut triangles, mut best) = (SmallVec::<[(usize, u32); 16]>::new(), None);
    pair.gaps(range, |a, b, gap| {
        if shared_edge(a, b, range).is_some_and(|edge| edge.is_crossed(pair, range)) {
            Found { gap: way_out_of_seam(a, b, gap, STEP * range), parts: [a.number, b.number] }
                .keep_if_best(&mut best);
        }
        let sides = [(0, a, b), (1, b, a)].into_iter().filter(|&(_, own, other)| straddles(own, other, STEP * range));
        triangles.extend(sides.map(|(side, own, _)| (side, own.number)));
        range
    });
    triangles.sort_unstable();
    triangles.dedup();
    for (side, number) in triangles {
        let mut solids = [pair.a, pair.b];
        solids[side] = Solid::One(solids[side].part(number)?);
        if let Some(mut found) = of_thin(&Pair { a: solids[0], b: solids[1], ..*pair }, range) {
            found.parts[side] = number;
            found.keep_if_best(&mut best);
        }
    }
    best
}

/// The middle of a stretch of edge, and its direction.
#[derive(Clone, Copy)]
struct Edge {
    middle: DVec3,
    axis: DVec3,
}

fn shared_edge(a: Piece, b: Piece, range: f64) -> Option<Edge> {
    let (Core::Triangle(a), Core::Triangle(b)) = (&a.convex.core, &b.convex.core) else { return None };
    (0..3).find_map(|k| {
        let (start, side) = (a.corners[k], a.corners[(k + 1) % 3] - a.corners[k]);
        let axis = unit(side)?;
        let offsets = b.corners.into_iter().map(|corner| corner - start);
        let mut on_line = offsets.filter(|offset| offset.cross(axis).length_squared() <= range * range);
        let [from, to] = [on_line.next()?, on_line.next()?].map(|offset| offset.dot(axis).clamp(0.0, side.dot(axis)));
        ((to - from).abs() > STEP * range).then(|| Edge { middle: start + axis * (0.5 * (from + to)), axis })
    })
}

impl Edge {
    /// For each triangle of a mesh that hangs on the edge, the way to its third corner, square to the edge.
    fn wings(self, mesh: &Solid, range: f64) -> SmallVec<[DVec3; 4]> {
        let mut wings = SmallVec::new();
        let probe = Convex::point(self.middle);
        mesh.near(&probe, range, |_, part| {
            if let Core::Triangle(triangle) = &part.core
                && gap(&probe, part, range).is_some()
            {
                let ways = triangle.corners.map(|corner| (corner - self.middle).reject_from_normalized(self.axis));
                let mut off_line = ways.into_iter().filter(|way| way.length() > STEP * range);
                wings.extend(off_line.next().filter(|_| off_line.next().is_none()));
            }
            range
        });
        wings
    }

    /// Whether the wings of the two meshes alternate around the edge: as chords of a unit circle, they then cross.
    fn is_crossed(self, pair: &Pair, range: f64) -> bool {
        let [own, other] = [&pair.a, &pair.b].map(|mesh| self.wings(mesh, range));
        let shortest = own.iter().chain(&other).map(|wing| wing.length()).fold(f64::INFINITY, f64::min);
        let splits = |first: DVec3, second: DVec3| {
            let across = self.axis.cross(second - first);
            let reaches = |way: DVec3| {
                other.iter().any(|wing| (wing.normalize() - first).dot(way) * shortest > 2.0 * STEP * range)
            };
            reaches(across) && reaches(-across)
        };
        own.iter().enumerate().any(|(k, a)| own[..k].iter().any(|b| splits(a.normalize(), b.normalize())))
    }
}
