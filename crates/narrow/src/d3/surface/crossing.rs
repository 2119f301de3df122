//! Shapes of no width that go through a mesh exactly at an inner edge or corner, and so only touch each triangle.
//!
//! The method is perturbation: such a shape pierces a triangle whichever way it is nudged. At a rim or on a ridge, some
//! way frees it.

use super::inside::{octant, way_out_of_seam};
use super::pair::{Found, Pair, Piece};
use crate::d3::shapes::primitive::Core;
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
    pair.gaps(range, |a, b, _| {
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
