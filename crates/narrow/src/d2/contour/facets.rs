//! An outline or a chain as a surface.

use super::{Contour, Form, Link};
use crate::d2::convex::{Convex, Frame};
use crate::d2::math::{length, nearest_on_segment, orientation, outward};
use crate::d2::search::Search;
use crate::d2::surface::{Facet, Piece, Side, Surface};
use glam::{DVec2, Vec2};

impl Surface for Contour {
    fn bounds(&self) -> Search {
        Search::of_box(&self.envelope.bounds)
    }

    fn grain(&self) -> f64 {
        1e-11 * f64::from(self.envelope.reach)
    }

    fn pitch(&self) -> f64 {
        self.pitch
    }

    fn has_fronts(&self) -> bool {
        self.is_one_sided()
    }

    fn facets(&self, search: &Search, each: &mut dyn FnMut(&Facet<'_>) -> f64) {
        let side = match self.form {
            Form::Outline => Side::Solid,
            Form::Chain { front: Some(_), .. } => Side::Front,
            Form::Chain { front: None, .. } => Side::Both,
        };
        search.visit(&self.link_tree, |index| {
            let link = &self.links[index as usize];
            let shape = Convex::new(&link.ends, 0.0, Frame::IDENTITY);
            each(&Facet { shape, side: side(outward(link.run())), part: link.part, index, is_soft: false })
        });
    }

    fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        if self.form != Form::Outline {
            return self.facets(search, &mut |facet| {
                let front = if let Side::Front(normal) = facet.side { Some(normal) } else { None };
                each(&Piece { shape: facet.shape, front, part: facet.part })
            });
        }
        let (mut limit, around) = (search.limit, search.grown(self.grain()));
        search.visit(&self.piece_tree, |index| {
            let (corners, part) = &self.pieces[index as usize];
            if !around.passes(corners) {
                limit = each(&Piece { shape: Convex::new(corners, 0.0, Frame::IDENTITY), front: None, part: *part });
            }
            limit
        });
    }

    fn is_corner(&self, facet: &Facet<'_>, point: DVec2, normal: DVec2, slant: f64) -> bool {
        let Link { ends, beyond, .. } = self.links[facet.index as usize];
        let end = usize::from(point.distance_squared(ends[1].as_dvec2()) < point.distance_squared(ends[0].as_dvec2()));
        let towards = |other: Vec2| other.as_dvec2() - ends[end].as_dvec2();
        let rises = |other: Vec2| normal.dot(towards(other)) > slant * length(towards(other));
        if rises(ends[1 - end]) || beyond[end].is_some_and(rises) {
            return false;
        }
        let (Side::Solid(face) | Side::Front(face)) = facet.side else { return true };
        // Both edges also fall away from a normal that points into a hollow corner's solid.
        beyond[end].map_or(normal.dot(face) >= -slant, |other| {
            let is_blunt = towards(other).dot(towards(ends[1 - end])) < 0.0;
            orientation(ends[0], ends[1], other) > 0.0 && !(is_blunt && normal.dot(face) < -0.5)
        })
    }

    /// Asks the first edge above the point. Pieces can be as long as the outline, so many of their boxes may hold it.
    fn solid_at(&self, point: DVec2) -> Option<bool> {
        let (bounds, grain) = (self.bounds(), 1e-3 * self.grain());
        let around = Search::new(point, DVec2::splat(grain));
        if self.form != Form::Outline || around.gap_to(&bounds) > 0.0 {
            return None;
        }
        let (height, mut first, mut is_inside) = (4.0 * bounds.half.y, (f64::INFINITY, 0.0), false);
        around.along(DVec2::Y * height, 1.0).visit(&self.link_tree, |index| {
            let [from, to] = self.links[index as usize].ends.map(|end| end.as_dvec2() - point);
            let (left, right) = if from.x < to.x { (from, to) } else { (to, from) };
            if nearest_on_segment(from, to, DVec2::ZERO).length_squared() <= grain * grain {
                (first, is_inside) = ((f64::NEG_INFINITY, 0.0), true);
            } else if left.x <= 0.0 && right.x > 0.0 {
                // Of two edges from a corner right above the point, the one that rises less comes first.
                let slope = (right.y - left.y) / (right.x - left.x);
                let crossing = (left.y - slope * left.x, slope);
                if crossing.0 >= 0.0 && crossing < first {
                    (first, is_inside) = (crossing, to.x < from.x);
                }
            }
            first.0 / height
        });
        is_inside.then_some(false)
    }
}
