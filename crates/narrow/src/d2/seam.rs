//! A point or a segment in a seam of a compound. It only touches the parts on either side, but is inside the whole.

use super::Placed;
use super::convex::{Convex, Frame};
use super::gap::Gap;
use super::math::outward;
use super::pieces::for_each_piece;
use super::search::{GO_ON, Search};
use glam::{DVec2, Vec2};

/// Parts meet if they are within this distance, as f32 has rounded their corners.
pub(super) fn weld(compound: &Placed<'_>) -> f64 {
    f64::from(2.0 * f32::EPSILON * compound.shape.reach())
}

/// If a shape in the compound's frame lies in a seam: its way out of a part there, along the seam, and that part.
pub(super) fn overlap(shape: &Convex<'_>, compound: &Placed<'_>) -> Option<(Gap, u32)> {
    let (weld, mut best) = (weld(compound), None::<(Gap, u32)>);
    touching(shape, compound, &mut |piece, gap, part| {
        let point = gap.far_end(shape, piece).map_or(gap.point, |(end, _)| (gap.point + end) * 0.5);
        if best.is_none_or(|(_, known)| part < known) && is_surrounded(point, compound) {
            let exits = faces(piece, gap).map(|normal| (piece.support(normal) + shape.support(-normal), normal));
            let nearest = exits.filter(|&(depth, _)| depth > STEP * weld).reduce(|a, b| if b.0 < a.0 { b } else { a });
            let (depth, normal) = nearest.unwrap_or((STEP * weld, -gap.normal));
            best = Some((Gap { distance: -depth, normal: -normal, point, face: None }, part));
        }
    });
    best
}

/// How many welds away from a point to look for open space.
const STEP: f64 = 128.0;

/// Gives each piece with area that a shape touches, the gap to it and its part.
fn touching(shape: &Convex<'_>, compound: &Placed<'_>, each: &mut dyn FnMut(&Convex<'_>, &Gap, u32)) {
    let weld = weld(compound);
    for_each_piece(compound, &Search::around(shape).grown(weld), &mut |piece| {
        let gap = (!piece.shape.is_flat()).then(|| Gap::between(shape, &piece.shape));
        gap.filter(|gap| gap.distance <= weld).inspect(|gap| each(&piece.shape, gap, piece.part));
        GO_ON
    });
}

/// The outward normals of a piece's edges, and that at a gap, where a round piece may have no edge.
fn faces<'a>(piece: &'a Convex<'a>, gap: &Gap) -> impl Iterator<Item = DVec2> + 'a {
    let runs = (0..piece.corners().len()).map(|k| piece.corner(piece.beside(k)[1]) - piece.corner(k));
    runs.filter(|&run| run != DVec2::ZERO).map(outward).chain([-gap.normal])
}

/// Any open space at a point lies against a face through it, so this looks just outside each, in both directions.
fn is_surrounded(point: DVec2, compound: &Placed<'_>) -> bool {
    let (weld, probe) = (weld(compound), |at| Convex::new(&[Vec2::ZERO], 0.0, Frame::at(at)));
    let is_solid = |at: DVec2| {
        let mut is_found = false;
        touching(&probe(at), compound, &mut |_, _, _| is_found = true);
        is_found
    };
    let mut is_closed = None;
    touching(&probe(point), compound, &mut |piece, gap, _| {
        let mut through = faces(piece, gap).filter(|&normal| piece.support(normal) - normal.dot(point) <= 2.0 * weld);
        let is_covered = |normal: DVec2| {
            [STEP, -STEP].iter().all(|&step| is_solid(point + (normal * 4.0 + normal.perp() * step) * weld))
        };
        is_closed = Some(is_closed != Some(false) && through.all(is_covered));
    });
    is_closed == Some(true)
}
