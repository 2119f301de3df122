//! An outline or a chain as a surface.

use super::facet::{Facet, Side, Surface};
use crate::d2::math::{nearest_on_segment, orientation};
use crate::d2::shapes::contour::edges::{Edge, Topology};
use crate::d2::shapes::contour::view::ContourView;
use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::search::Search;
use crate::tolerance::plane::{CONTOUR_GRAIN, FINE_GRAINS};
use glam::{DVec2, Vec2};

impl Surface for ContourView<'_> {
    fn bounds(&self) -> Search {
        self.bounds()
    }

    fn grain(&self) -> f64 {
        CONTOUR_GRAIN * f64::from(self.reach)
    }

    fn pitch(&self) -> f64 {
        self.contour.pitch * self.map.scales()[0]
    }

    fn facets(&self, search: &Search, each: &mut dyn FnMut(&Facet<'_>) -> f64) {
        let side = match self.contour.topology {
            Topology::Outline => Side::Solid,
            Topology::Chain { front: Some(_), .. } => Side::Front,
            Topology::Chain { front: None, .. } => Side::Both,
        };
        self.edges(search, |edge, index| {
            let shape = Convex::new(&edge.ends, 0.0, self.map);
            each(&Facet { shape, side: side(self.normal(edge)), part: edge.part, index, is_soft: false })
        });
    }

    fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        self.pieces(search, each);
    }

    /// The two edges there, and up to two spokes into what lies behind them. One that is not needed is zero.
    fn joint(&self, facet: &Facet<'_>, point: DVec2) -> Option<[DVec2; 4]> {
        let Edge { ends, beyond, .. } = self.contour.edges[facet.index as usize];
        let [first, second] = ends.map(|end| self.map.point(end).distance_squared(point));
        let end = usize::from(second < first);
        let towards = |other: Vec2| self.map.vector(other.as_dvec2() - ends[end].as_dvec2());
        let (own, next) = (towards(ends[1 - end]), beyond[end].map_or(DVec2::ZERO, towards));
        let (Side::Solid(face) | Side::Front(face)) = facet.side else {
            return Some([own, next, DVec2::ZERO, DVec2::ZERO]);
        };
        let is_hollow = beyond[end].is_some_and(|other| orientation(ends[0], ends[1], other) <= 0.0);
        // Straight in from the face is solid, unless the corner is sharp. So is straight on, if it is hollow.
        let inward = if is_hollow || own.dot(next) <= 0.0 { -face * own.abs().element_sum() } else { DVec2::ZERO };
        Some([own, next, inward, if is_hollow { -own } else { DVec2::ZERO }])
    }

    /// Asks the first edge above the point. Pieces can be as long as the outline, so many of their boxes may hold it.
    fn solid_at(&self, point: DVec2) -> Option<bool> {
        let (bounds, grain) = (self.bounds(), FINE_GRAINS * self.grain());
        let around = Search::new(point, DVec2::splat(grain));
        if self.contour.topology != Topology::Outline || around.gap_to(&bounds) > 0.0 {
            return None;
        }
        let (height, mut first, mut is_inside) = (4.0 * bounds.half.y, (f64::INFINITY, 0.0), false);
        self.edges(&around.along(DVec2::Y * height, 1.0), |edge, _| {
            let [from, to] = edge.ends.map(|end| self.map.point(end) - point);
            let (left, right) = if from.x < to.x { (from, to) } else { (to, from) };
            if nearest_on_segment(from, to, DVec2::ZERO).length_squared() <= grain * grain {
                (first, is_inside) = ((f64::NEG_INFINITY, 0.0), true);
            } else if left.x <= 0.0 && right.x > 0.0 {
                // Of two edges from a corner right above the point, the one that rises less comes first.
                let slope = (right.y - left.y) / (right.x - left.x);
                let crossing = (left.y - slope * left.x, slope);
                if crossing.0 >= 0.0 && crossing < first {
                    (first, is_inside) = (crossing, (to.x < from.x) != self.map.mirrors());
                }
            }
            first.0 / height
        });
        is_inside.then_some(false)
    }
}
