//! Joins an outline's triangles into fewer convex pieces, by dropping diagonals (Hertel and Mehlhorn).

use super::sweep::{Corner, Rings};
use super::triangles::triangles;
use crate::Error;
use crate::d2::hull::hull_of;
use crate::d2::math::orientation;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use glam::Vec2;

/// Small pieces keep the cost of a test near the place that is touched.
const MAX_CORNERS: usize = 16;

/// The corners of a convex piece, and the part at one of them.
pub(crate) type OutlinePiece = (Box<[Vec2]>, u32);

pub(crate) fn convex_pieces(rings: &[Vec<Corner>]) -> Result<Vec<OutlinePiece>, Error> {
    let rings = Rings::new(rings);
    let mut pieces: Vec<Vec<u32>> = triangles(&rings)?.into_iter().map(Vec::from).collect();
    let edges = |piece: &[u32]| (0..piece.len()).map(|k| (piece[k], piece[(k + 1) % piece.len()])).collect::<Vec<_>>();
    let mut owners = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        owners.extend(edges(piece).into_iter().map(|edge| (edge, index)));
    }
    let diagonals: Vec<_> = owners.keys().copied().filter(|&(a, b)| a < b && owners.contains_key(&(b, a))).collect();
    for (a, b) in diagonals {
        let (first, second) = (owners[&(a, b)], owners[&(b, a)]);
        if let Some(joined) = join(&rings, starting_at(&pieces[first], b), starting_at(&pieces[second], a)) {
            owners.extend(edges(&joined).into_iter().map(|edge| (edge, first)));
            (pieces[first], pieces[second]) = (joined, Vec::new());
        }
    }
    let corners = |piece: &[u32]| hull_of(piece.iter().map(|&corner| rings.point(corner))).into_boxed_slice();
    Ok(pieces.iter().filter_map(|piece| Some((corners(piece), rings.corners[*piece.first()? as usize].1))).collect())
}

fn starting_at(piece: &[u32], corner: u32) -> Vec<u32> {
    piece.iter().copied().cycle().skip_while(|&other| other != corner).take(piece.len()).collect()
}

/// Each piece starts where the other ends. `None` unless they make a small convex one.
fn join(rings: &Rings, first: Vec<u32>, second: Vec<u32>) -> Option<Vec<u32>> {
    let is_convex = |from: &[u32], to: &[u32]| {
        orientation(rings.point(from[from.len() - 2]), rings.point(to[0]), rings.point(to[1])) >= 0.0
    };
    (first.len() + second.len() - 2 <= MAX_CORNERS && is_convex(&first, &second) && is_convex(&second, &first))
        .then(|| [&first[1..], &second[1..]].concat())
}
