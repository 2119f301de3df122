//! Outlines, chains and tile maps, seen as their boundary.
//!
//! Only the facets of the true boundary are ever tested, and a normal that is not a facet's own must point out of a true
//! corner. So an inner edge gives no normal. All here is in the surface's frame.

mod contacts;
mod exit;
mod joints;
mod strikes;

pub(super) use contacts::contacts;
pub(super) use joints::crossing;
pub(super) use strikes::strikes;

use super::convex::{Convex, Frame};
use super::gap::Gap;
use super::math::{least, most};
use super::search::{GO_ON, Search};
use glam::DVec2;

/// Normals less than this many radians apart are the same.
pub(super) const SAME_WAY: f64 = 1e-5;

/// From where a facet can be touched, by its unit normal.
#[derive(Clone, Copy, Debug)]
pub(super) enum Side {
    /// An edge with solid behind it.
    Solid(DVec2),
    /// An edge that is not there for a shape whose middle is behind it.
    Front(DVec2),
    /// An edge with space on both sides.
    Both(DVec2),
    /// A whole rounded piece, or a point.
    Round,
}

/// A stretch of the boundary.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facet<'a> {
    pub shape: Convex<'a>,
    pub side: Side,
    pub part: u32,
    /// The surface's own number for the facet.
    pub index: u32,
    /// Of a one-way tile, which hides nothing from the other tiles.
    pub is_soft: bool,
}

/// One of the convex shapes whose union is the whole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub shape: Convex<'a>,
    /// The only side from which it can be touched.
    pub front: Option<DVec2>,
    pub part: u32,
}

pub(super) trait Surface {
    fn bounds(&self) -> Search;
    /// Lengths below this are rounding.
    fn grain(&self) -> f64;
    /// About the length of a facet.
    fn pitch(&self) -> f64;
    /// Whether any of it may be one-sided.
    fn has_fronts(&self) -> bool;
    fn facets(&self, search: &Search, each: &mut dyn FnMut(&Facet<'_>) -> f64);
    fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64);
    /// Whether nothing that meets the facet at `point` rises along `normal`, by more than `slant` radians.
    fn is_corner(&self, facet: &Facet<'_>, point: DVec2, normal: DVec2, slant: f64) -> bool;
    /// As [`is_corner`](Self::is_corner), among only what a unit vector `way` from the point leads into or along. That
    /// differs where separate solids meet in the point.
    fn is_corner_along(&self, facet: &Facet<'_>, point: DVec2, normal: DVec2, slant: f64, _way: DVec2) -> bool {
        self.is_corner(facet, point, normal, slant)
    }
    /// If the point is in the solid or on its boundary: whether all there is soft.
    fn solid_at(&self, point: DVec2) -> Option<bool>;
}

impl Facet<'_> {
    /// The facet's own normal, on the side that `towards` points to if it has two.
    #[inline]
    pub fn face(&self, towards: DVec2) -> Option<DVec2> {
        match self.side {
            Side::Both(normal) if normal.dot(towards) < 0.0 => Some(-normal),
            Side::Solid(normal) | Side::Front(normal) | Side::Both(normal) => Some(normal),
            Side::Round => None,
        }
    }

    /// `normal`, or the facet's own if they are the same, unless the boundary does not face that way at `point`.
    #[inline]
    pub fn true_normal(&self, surface: &dyn Surface, point: DVec2, normal: DVec2) -> Option<DVec2> {
        let own = self.face(normal).filter(|&face| is_same_way(face, normal));
        own.or_else(|| surface.is_corner(self, point, normal, 0.1 * SAME_WAY).then_some(normal))
    }

    /// Whether `normal` is true where the facet goes furthest along it.
    pub fn faces(&self, surface: &dyn Surface, normal: DVec2) -> bool {
        self.true_normal(surface, self.shape.furthest_along(normal), normal).is_some()
    }

    /// Whether the facet is one-sided, and the middle of `shape` is more than `tolerance` behind it.
    #[inline]
    pub fn ignores(&self, shape: &Convex<'_>, tolerance: f64) -> bool {
        matches!(self.side, Side::Front(normal) if is_behind(shape.middle() - self.shape.corner(0), normal, tolerance))
    }
}

impl Piece<'_> {
    /// The same piece, if `parent` is the frame that it was given in.
    pub fn within(&self, parent: &Frame) -> Self {
        Self { shape: self.shape.within(parent), front: self.front.map(|front| parent.rotation.rotate(front)), ..*self }
    }

    /// Whether the piece is one-sided, and the middle of `other` is behind it.
    fn ignores(&self, other: &Piece<'_>) -> bool {
        self.front.is_some_and(|front| is_behind(other.shape.middle() - self.shape.corner(0), front, 0.0))
    }
}

/// For an offset from an edge. The normal is rounded, which must not put a point on the edge's line behind it.
#[inline]
fn is_behind(offset: DVec2, normal: DVec2, tolerance: f64) -> bool {
    normal.dot(offset) < -(tolerance + 1e-14 * offset.abs().element_sum())
}

#[inline]
fn is_same_way(a: DVec2, b: DVec2) -> bool {
    a.dot(b) > 0.0 && a.perp_dot(b).abs() <= SAME_WAY
}

/// Shows the facets in ever wider boxes around `start`, until all within the distance that `each` returns were shown.
pub(super) fn widen(surface: &dyn Surface, start: &Search, limit: f64, mut each: impl FnMut(&Facet<'_>) -> f64) {
    widen_search(surface, start, limit, |search, limit| {
        surface.facets(search, &mut |facet| {
            *limit = least(*limit, each(facet));
            GO_ON
        })
    });
}

/// As [`widen`], for the pieces.
pub(super) fn widen_pieces(surface: &dyn Surface, start: &Search, limit: f64, mut each: impl FnMut(&Piece<'_>) -> f64) {
    widen_search(surface, start, limit, |search, limit| {
        surface.pieces(search, &mut |piece| {
            *limit = least(*limit, each(piece));
            GO_ON
        })
    });
}

/// `look` may lower the limit.
fn widen_search(surface: &dyn Surface, start: &Search, mut limit: f64, mut look: impl FnMut(&Search, &mut f64)) {
    let bounds = surface.bounds();
    let apart = most(start.gap_to(&bounds), 0.0);
    let all = apart + 2.0 * bounds.half.element_sum();
    let mut step = most(surface.pitch(), 1e-6 * all);
    loop {
        let reach = least(apart + step, limit);
        look(&start.grown(reach + surface.grain()), &mut limit);
        if limit <= reach || reach >= all {
            return;
        }
        step *= 2.0;
    }
}

/// The least gap between a shape and the boundary, and the part there, if it is at most `limit`.
pub(super) fn nearest(shape: &Convex<'_>, surface: &dyn Surface, limit: f64) -> Option<(Gap, u32)> {
    let (around, mut best) = (Search::around(shape), None::<(Gap, u32)>);
    widen(surface, &around, limit, |facet| {
        let (distance, part) = best.map_or((limit, u32::MAX), |(gap, part)| (gap.distance, part));
        if around.gap_to(&Search::around(&facet.shape)) > distance + surface.grain() || facet.ignores(shape, 0.0) {
            return distance;
        }
        let gap = Gap::between(shape, &facet.shape);
        if (gap.distance, facet.part) < (distance, part) {
            best = Some((gap, facet.part));
        }
        least(gap.distance, distance)
    });
    best
}

/// As [`nearest`], between `piece` and those of the surface's pieces that it is there for and that are there for it.
pub(super) fn nearest_piece(piece: &Piece<'_>, surface: &dyn Surface, limit: f64) -> Option<(Gap, u32)> {
    let (around, bounds, mut best) = (Search::around(&piece.shape), surface.bounds(), None::<(Gap, u32)>);
    // The search would otherwise go through all of a large map, to find nothing.
    let hides_all = |front: DVec2| {
        let room = front.abs().dot(bounds.half) + surface.grain();
        is_behind(bounds.centre - piece.shape.corner(0), front, room)
    };
    if piece.front.is_some_and(hides_all) {
        return None;
    }
    widen_pieces(surface, &around, limit, |other| {
        // An overlap counts as 0, however deep.
        let (distance, part) = best.map_or((limit, u32::MAX), |(gap, part)| (most(gap.distance, 0.0), part));
        let is_far = around.gap_to(&Search::around(&other.shape)) > distance + surface.grain();
        if is_far || piece.ignores(other) || other.ignores(piece) {
            return distance;
        }
        let gap = Gap::between(&piece.shape, &other.shape);
        if (most(gap.distance, 0.0), other.part) < (distance, part) {
            best = Some((gap, other.part));
        }
        least(most(gap.distance, 0.0), distance)
    });
    best
}
