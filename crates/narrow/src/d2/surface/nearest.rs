//! The nearest part of a surface, by a search that widens.

use super::facet::{Facet, Surface, is_behind};
use crate::d2::RawClosest;
use crate::d2::convex::gap::Gap;
use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::search::{GO_ON, Search};
use crate::scalar::{max, min};
use crate::tolerance::plane::PADDING;
use glam::DVec2;

/// Shows the facets in ever wider boxes around `start`, until all within the distance that `each` returns were shown.
pub(crate) fn widen(surface: &dyn Surface, start: &Search, limit: f64, mut each: impl FnMut(&Facet<'_>) -> f64) {
    widen_search(surface, start, limit, |search, limit| {
        surface.facets(search, &mut |facet| {
            *limit = min(*limit, each(facet));
            GO_ON
        })
    });
}

/// As [`widen`], for the pieces.
pub(crate) fn widen_pieces(surface: &dyn Surface, start: &Search, limit: f64, mut each: impl FnMut(&Piece<'_>) -> f64) {
    widen_search(surface, start, limit, |search, limit| {
        surface.pieces(search, &mut |piece| {
            *limit = min(*limit, each(piece));
            GO_ON
        })
    });
}

/// `look` may lower the limit.
fn widen_search(surface: &dyn Surface, start: &Search, mut limit: f64, mut look: impl FnMut(&Search, &mut f64)) {
    let bounds = surface.bounds();
    let apart = max(start.gap_to(&bounds), 0.0);
    let all = apart + 2.0 * bounds.half.element_sum();
    let mut step = max(surface.pitch(), PADDING * all);
    loop {
        let range = min(apart + step, limit);
        look(&start.grown(range + surface.grain()), &mut limit);
        if limit <= range || range >= all {
            return;
        }
        step *= 2.0;
    }
}

/// The least gap between a shape and the boundary, and the part there, if it is at most `limit`.
pub(crate) fn nearest_facet(shape: &Convex<'_>, surface: &dyn Surface, limit: f64) -> Option<(Gap, u32)> {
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
        min(gap.distance, distance)
    });
    best
}

/// As [`nearest_facet`], between `piece` and those of the surface's pieces that it is there for and that are there for it.
pub(crate) fn nearest_piece(piece: &Piece<'_>, surface: &dyn Surface, limit: f64) -> Option<(Gap, u32)> {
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
        let (distance, part) = best.map_or((limit, u32::MAX), |(gap, part)| (max(gap.distance, 0.0), part));
        let is_far = around.gap_to(&Search::around(&other.shape)) > distance + surface.grain();
        if is_far || ignores(piece, other) || ignores(other, piece) {
            return distance;
        }
        let gap = Gap::between(&piece.shape, &other.shape);
        if (max(gap.distance, 0.0), other.part) < (distance, part) {
            best = Some((gap, other.part));
        }
        min(max(gap.distance, 0.0), distance)
    });
    best
}

/// Whether a piece is one-sided, and the middle of `other` is behind it.
fn ignores(piece: &Piece<'_>, other: &Piece<'_>) -> bool {
    piece.front.is_some_and(|front| is_behind(other.shape.middle() - piece.shape.corner(0), front, 0.0))
}

/// The nearest of several pairs of parts. The lower parts win a tie.
pub(crate) struct Nearest {
    pub best: Option<RawClosest>,
    limit: f32,
}

impl Nearest {
    pub fn within(limit: f32) -> Self {
        Self { best: None, limit }
    }

    /// Pairs that are this far apart no longer matter.
    pub fn bound(&self) -> f32 {
        self.best.map_or(self.limit, |best| min(best.distance, self.limit)).next_up()
    }

    /// Returns the new bound.
    pub fn offer(&mut self, found: Option<RawClosest>) -> f32 {
        let wins = |found: &RawClosest| {
            self.best.is_none_or(|best| (found.distance, found.parts) < (best.distance, best.parts))
        };
        self.best = found.filter(wins).or(self.best);
        self.bound()
    }
}
