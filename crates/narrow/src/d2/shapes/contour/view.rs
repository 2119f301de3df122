//! Finds the edges and pieces of an outline or a chain, under its placement.

use super::edges::{Contour, Edge, Topology};
use crate::d2::affine::Affine;
use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::search::Search;
use crate::tolerance::plane::CONTOUR_GRAIN;
use glam::{DVec2, Vec2};

#[derive(Clone, Copy)]
pub(crate) struct ContourView<'a> {
    pub contour: &'a Contour,
    pub map: Affine,
    pub reach: f32,
}

impl<'a> ContourView<'a> {
    #[inline]
    pub fn bounds(&self) -> Search {
        Search::of_box(&self.contour.bounds).mapped(&self.map)
    }

    /// Gives the edges whose boxes a search meets, with their indices.
    #[inline]
    pub fn edges(&self, search: &Search, mut each: impl FnMut(&'a Edge, u32) -> f64) {
        let Contour { edges, edge_tree, .. } = self.contour;
        search.unmapped(&self.map).visit(edge_tree, |index| each(&edges[index as usize], index));
    }

    /// The unit vector to the outside of an edge.
    #[inline]
    pub fn normal(&self, edge: &Edge) -> DVec2 {
        self.map.normal(-edge.run().perp())
    }

    /// The side from which an edge of a one-sided chain blocks.
    pub fn front_of(&self, part: u32) -> Option<Vec2> {
        let index = self.contour.edges.binary_search_by_key(&part, |edge| edge.part).ok()?;
        self.contour.is_one_sided().then(|| self.normal(&self.contour.edges[index]).as_vec2() + Vec2::ZERO)
    }

    pub fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        if self.contour.topology != Topology::Outline {
            return self.edges(search, |edge, _| {
                let front = self.contour.is_one_sided().then(|| self.normal(edge));
                each(&Piece { front, ..Piece::plain(Convex::new(&edge.ends, 0.0, self.map), edge.part) })
            });
        }
        let mut limit = search.limit;
        let around = search.grown(CONTOUR_GRAIN * f64::from(self.reach)).unmapped(&self.map);
        around.visit(&self.contour.piece_tree, |index| {
            let (corners, part) = &self.contour.pieces[index as usize];
            if !around.passes(corners) {
                limit = each(&Piece::plain(Convex::new(corners, 0.0, self.map), *part));
            }
            limit
        });
    }
}
