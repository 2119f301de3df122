//! What the routines ask of a surface.

use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::search::Search;
use crate::tolerance::plane::{ON_LINE, SAME_WAY};
use glam::DVec2;

/// From where a facet can be touched, by its unit normal.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Side {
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
pub(crate) struct Facet<'a> {
    pub shape: Convex<'a>,
    pub side: Side,
    pub part: u32,
    /// The surface's own number for the facet.
    pub index: u32,
    /// Of a one-way tile, which hides nothing from the other tiles.
    pub is_soft: bool,
}

pub(crate) trait Surface {
    fn bounds(&self) -> Search;
    /// Parts that are nearer than this are welded.
    fn grain(&self) -> f64;
    /// About the length of a facet.
    fn pitch(&self) -> f64;
    /// Gives the boundary that a search meets. On the move, it may leave out the edges of solids that face away.
    fn facets(&self, search: &Search, each: &mut dyn FnMut(&Facet<'_>) -> f64);
    fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64);
    /// If the point is in the solid or on its boundary: whether all there is soft.
    fn solid_at(&self, point: DVec2) -> Option<bool>;
    /// The spokes at the end of a facet that is nearer to `point`, if the surface stores how its facets join. Otherwise
    /// they are found from its pieces.
    fn joint(&self, _facet: &Facet<'_>, _point: DVec2) -> Option<[DVec2; 4]> {
        None
    }
}

impl<'a> Facet<'a> {
    /// A stretch of the boundary of a piece.
    #[inline]
    pub fn of(piece: &Piece<'_>, shape: Convex<'a>, side: Side) -> Self {
        Self { shape, side, part: piece.part, index: 0, is_soft: piece.is_soft }
    }

    /// The facet's own normal, on the side that `towards` points to if it has two.
    #[inline]
    pub fn face(&self, towards: DVec2) -> Option<DVec2> {
        match self.side {
            Side::Both(normal) if normal.dot(towards) < 0.0 => Some(-normal),
            Side::Solid(normal) | Side::Front(normal) | Side::Both(normal) => Some(normal),
            Side::Round => None,
        }
    }

    /// Whether the facet is one-sided, and the middle of `shape` is more than `tolerance` behind it.
    #[inline]
    pub fn ignores(&self, shape: &Convex<'_>, tolerance: f64) -> bool {
        matches!(self.side, Side::Front(normal) if is_behind(shape.middle() - self.shape.corner(0), normal, tolerance))
    }
}

/// For an offset from an edge. The normal is rounded, which must not put a point on the edge's line behind it.
#[inline]
pub(crate) fn is_behind(offset: DVec2, normal: DVec2, tolerance: f64) -> bool {
    normal.dot(offset) < -(tolerance + ON_LINE * offset.abs().element_sum())
}

#[inline]
pub(crate) fn is_same_way(a: DVec2, b: DVec2) -> bool {
    a.dot(b) > 0.0 && a.perp_dot(b).abs() <= SAME_WAY
}
