//! Inner edges: where the parts of a surface meet, and a part alone would give a normal that the whole does not have.
//!
//! Two rules serve outlines, chains, tiles and compounds alike.
//!
//! - **Only the boundary is tested.** An outline or a chain stores its own. That of tiles and compounds is what is left of
//!   each piece's edges, once the pieces right outside have hidden their stretches. It is found on each query, so an edit
//!   or a placement has nothing to rebuild.
//! - **A normal must be true.** It is if it is a facet's own, or if no *spoke* rises along it. The spokes of a point are
//!   the ways from it that stay in the surface: along the edges that end there, or to the corners of the pieces that hold
//!   it. At a hollow corner or a straight joint, some spoke rises along any normal but a face's.

use super::facet::{Facet, Side, Surface, is_same_way};
use crate::d2::affine::Isometry;
use crate::d2::convex::gap::{Gap, Touch};
use crate::d2::math::{length, nearest_on_segment, outward};
use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::search::{GO_ON, Search};
use crate::scalar::{clamp, max, min};
use crate::tolerance::plane::{PARALLEL, PROUD_GRAINS};
use glam::DVec2;
use smallvec::{SmallVec, smallvec};

/// Gives the facets of one piece that a search may meet. `clip` gives what is [`exposed`] of an edge of a solid.
#[inline]
pub(crate) fn boundary_of(
    piece: &Piece<'_>,
    search: &Search,
    clip: impl Fn([DVec2; 2], &mut dyn FnMut(Convex<'_>)),
    each: &mut dyn FnMut(&Facet<'_>),
) {
    let shape = piece.shape;
    if shape.is_solid() {
        for ends @ [from, to] in shape.edges().filter(|&ends| ends[0] != ends[1] && search.may_meet(ends)) {
            clip(ends, &mut |stretch| each(&Facet::of(piece, stretch, Side::Solid(outward(to - from)))));
        }
    } else if shape.is_flat() && shape.len() == 2 {
        let both =
            || Side::Both(outward(shape.map.vector(shape.corners()[1].as_dvec2() - shape.corners()[0].as_dvec2())));
        each(&Facet::of(piece, shape, piece.front.map_or_else(both, Side::Front)));
    } else {
        each(&Facet::of(piece, shape, Side::Round));
    }
}

/// Gives what is left of an edge of a solid, once the solid pieces that `hides` accepts have hidden their stretches.
pub(crate) fn exposed(
    surface: &dyn Surface,
    ends @ [from, to]: [DVec2; 2],
    hides: &dyn Fn(&Piece<'_>) -> bool,
    each: &mut dyn FnMut(Convex<'_>),
) {
    let (grain, run) = (surface.grain(), to - from);
    let mut left: SmallVec<[[f64; 2]; 8]> = smallvec![[0.0, 1.0]];
    surface.pieces(&Search::new((from + to) * 0.5, run.abs() * 0.5 + grain), &mut |other| {
        if !left.is_empty()
            && other.shape.is_solid()
            && hides(other)
            && let Some([low, high]) = hidden_stretch(&other.shape, ends, grain)
        {
            let remains = left.iter().flat_map(|&[start, end]| [[start, min(end, low)], [max(start, high), end]]);
            left = remains.filter(|[start, end]| (end - start) * run.abs().element_sum() > grain).collect();
        }
        GO_ON
    });
    for [start, end] in left {
        // An end that was not cut stays exact, so a ray still finds the corner that it grazes.
        let (start, end) = (from + run * start, if end == 1.0 { to } else { from + run * end });
        if start != end {
            each(if end == to { Convex::segment_to(start, end) } else { Convex::segment(start, end) });
        }
    }
}

/// The fractions of an edge between which a solid piece lies right outside it. It clips the edge to each side of the piece.
fn hidden_stretch(piece: &Convex<'_>, [from, to]: [DVec2; 2], grain: f64) -> Option<[f64; 2]> {
    // Only what is beside the piece is compared, since far along a line the rounding of the piece's corners has grown.
    let (run, origin) = (to - from, (piece.map.origin - from).dot(to - from));
    let beside =
        <[f64; 2]>::from(piece.shadow(run)).map(|along| clamp((origin + along) / run.length_squared(), 0.0, 1.0));
    let (ends, mut stretch) = (beside.map(|fraction| from + run * fraction), beside);
    for [start, end] in piece.edges().filter(|[start, end]| start != end) {
        let (side, near) = (end - start, grain * (end - start).abs().element_sum());
        let [first, second] = ends
            .map(|point| side.perp_dot(point - start))
            .map(|inside| if inside.abs() <= near { 0.0 } else { inside });
        let cut = || beside[0] + (beside[1] - beside[0]) * (first / (first - second));
        if first == 0.0 && second == 0.0 {
            // Edges on one line face each other if they run opposite ways.
            (side.dot(run) < 0.0).then_some(())?;
        } else if first <= 0.0 && second <= 0.0 {
            return None;
        } else if first < 0.0 {
            stretch[0] = max(stretch[0], cut());
        } else if second < 0.0 {
            stretch[1] = min(stretch[1], cut());
        }
    }
    (stretch[0] < stretch[1]).then_some(stretch)
}

/// [`Surface::solid_at`] for a surface that is made of pieces.
pub(crate) fn solid_among_pieces(surface: &dyn Surface, point: DVec2) -> Option<bool> {
    let (grain, mut is_soft) = (surface.grain(), None);
    surface.pieces(&Search::new(point, DVec2::splat(grain)), &mut |piece| {
        if piece.shape.is_solid() && piece.shape.holds(point, grain) {
            is_soft = Some(piece.is_soft && is_soft != Some(false));
        }
        GO_ON
    });
    is_soft
}

/// Whether a spoke, thickened by `radius`, rises along a normal by more than `slant` radians.
#[inline]
fn rises(spoke: DVec2, radius: f64, normal: DVec2, slant: f64, grain: f64) -> bool {
    normal.dot(spoke) + radius > slant * spoke.abs().element_sum() + PROUD_GRAINS * grain
}

/// Whether any piece that holds a point, and that `counts` accepts, rises from it along a normal.
pub(crate) fn any_piece_rises(
    surface: &dyn Surface,
    point: DVec2,
    normal: DVec2,
    slant: f64,
    counts: &dyn Fn(&Piece<'_>) -> bool,
) -> bool {
    let (grain, mut is_found) = (surface.grain(), false);
    surface.pieces(&Search::new(point, DVec2::splat(grain)), &mut |piece @ Piece { shape, .. }| {
        let is_rising = |k: usize| rises(shape.corner(k) - point, shape.radius, normal, slant, grain);
        let has_point = || match shape.is_solid() {
            true => shape.holds(point, grain),
            false => Gap::between(&Convex::point(point), shape).distance <= grain,
        };
        is_found = is_found || ((0..shape.len()).any(is_rising) && has_point() && counts(piece));
        GO_ON
    });
    is_found
}

impl Facet<'_> {
    /// `normal`, or the facet's own if they are the same, unless the boundary does not face that way at `point`.
    #[inline]
    pub fn true_normal(&self, surface: &dyn Surface, point: DVec2, normal: DVec2) -> Option<DVec2> {
        let own = self.face(normal).filter(|&face| is_same_way(face, normal));
        own.or_else(|| self.is_corner(surface, point, normal, PARALLEL, None).then_some(normal))
    }

    /// Whether `normal` is true where the facet goes furthest along it.
    pub fn faces(&self, surface: &dyn Surface, normal: DVec2) -> bool {
        self.true_normal(surface, self.shape.furthest_along(normal), normal).is_some()
    }

    /// Whether no spoke at a point of the facet rises along `normal`, by more than `slant` radians.
    ///
    /// With a unit vector `way`, only what that leads into or along counts. That differs where separate solids meet in
    /// the point.
    pub fn is_corner(
        &self,
        surface: &dyn Surface,
        point: DVec2,
        normal: DVec2,
        slant: f64,
        way: Option<DVec2>,
    ) -> bool {
        let grain = surface.grain();
        if let Some(spokes) = surface.joint(self, point) {
            return !spokes.iter().any(|&spoke| rises(spoke, 0.0, normal, slant, grain));
        }
        let counts = |piece: &Piece<'_>| {
            // Wider than the slant, so that a way all but along a seam is in the pieces on both sides.
            let is_reached = |way| !leads_out(&piece.shape, point, way, 10.0 * slant, grain);
            (self.is_soft || !piece.is_soft)
                && (piece.front.is_none() || matches!(self.side, Side::Front(_)))
                && way.is_none_or(is_reached)
        };
        !matches!(self.side, Side::Front(face) if normal.dot(face) < -slant)
            && !any_piece_rises(surface, point, normal, slant, &counts)
    }
}

/// Whether a piece has an inside, and a unit vector from a point of it leads straight out, by more than `slant` radians.
fn leads_out(piece: &Convex<'_>, point: DVec2, way: DVec2, slant: f64, grain: f64) -> bool {
    if piece.radius > 0.0 {
        let gap = Gap::between(piece, &Convex::point(point));
        return gap.distance >= -grain && gap.normal.dot(way) > slant;
    }
    piece.is_solid()
        && piece.edges().any(|[from, to]| {
            let (run, size) = (to - from, (to - from).abs().element_sum());
            run.perp_dot(point - from) <= grain * size && run.perp_dot(way) < -slant * size
        })
}

/// Where two chains cross right at a joint, each segment only touches the other chain.
///
/// If `b` goes from one side of `a` to the other at `joint`: a way apart in `b`'s frame, and the part of `b` there.
/// `joint` is in `a`'s frame, which is `seen` from `b`'s.
pub(crate) fn crossing_at_joint(a: &dyn Surface, joint: DVec2, seen: &Isometry, b: &dyn Surface) -> Option<Touch> {
    let point = seen.place(joint);
    let others = Some(spokes_of_chain(b, point)).filter(|others| others.len() > 1)?;
    let [(first, _), (second, _)] = spokes_of_chain(a, joint)[..] else { return None };
    let (first, second) = (seen.rotation.rotate(first), seen.rotation.rotate(second));
    let is_between = |from: DVec2, to: DVec2, spoke: DVec2| {
        let (is_after, is_before) = (from.perp_dot(spoke) > 0.0, spoke.perp_dot(to) > 0.0);
        if from.perp_dot(to) >= 0.0 { is_after && is_before } else { is_after || is_before }
    };
    let within = |from, to| others.iter().copied().find(|&(spoke, _)| is_between(from, to, spoke));
    let (left, right) = (within(first, second)?, within(second, first)?);
    let (spoke, part) = if left.0.length_squared() <= right.0.length_squared() { left } else { right };
    let gap = Gap { distance: -length(spoke), normal: -spoke / length(spoke), point, face: None };
    Some(Touch { gap, far_end: None, part })
}

/// The ways from a point to the ends of the facets that hold it, with their parts.
fn spokes_of_chain(surface: &dyn Surface, point: DVec2) -> SmallVec<[(DVec2, u32); 4]> {
    let (grain, mut found) = (surface.grain(), SmallVec::new());
    surface.facets(&Search::new(point, DVec2::splat(grain)), &mut |facet| {
        let ends = [0, 1].map(|k| facet.shape.corner(k) - point);
        if length(nearest_on_segment(ends[0], ends[1], DVec2::ZERO)) <= grain {
            found.extend(ends.into_iter().filter(|&end| length(end) > grain).map(|end| (end, facet.part)));
        }
        GO_ON
    });
    found
}
