//! Any shape as convex pieces.

use super::convex::{Convex, Frame};
use super::hull::hull_of;
use super::search::{GO_ON, Search};
use super::shape::Kind;
use super::surface::{Piece, Surface};
use super::tiles::View;
use super::{Placed, Pose, Shape};
use alloc::vec::Vec;
use glam::Vec2;

impl Shape {
    /// Convex shapes whose union is this one, such as the pieces that an outline was split into.
    pub fn convex_pieces(&self) -> Vec<Self> {
        let mut pieces = Vec::new();
        let everywhere = Search::of_box(&self.own_bounds());
        for_each_piece(&Placed::whole(self, Pose::IDENTITY), &everywhere, &mut |Piece { shape, .. }| {
            let corners: Vec<_> = (0..shape.corners().len()).map(|k| shape.corner(k).as_vec2() + Vec2::ZERO).collect();
            pieces.push(Self::of_corners(hull_of(&corners), shape.radius as f32));
            GO_ON
        });
        pieces
    }
}

/// Gives the convex pieces of any shape that a search meets. Both are in the shape's frame.
pub(super) fn for_each_piece(shape: &Placed<'_>, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
    let mut limit = search.limit;
    match &shape.shape.0 {
        Kind::Contour(contour) => contour.pieces(search, each),
        Kind::Tiles(tiles) => View::new(tiles, shape.select).pieces(search, each),
        Kind::Compound(compound) => compound.visit(shape, search, |leaf, part| {
            for_each_piece(leaf, &Search { limit, ..*search }, &mut |piece| {
                limit = each(&Piece { part, ..*piece });
                limit
            });
            limit
        }),
        _ => _ = Convex::of(shape.shape, Frame::IDENTITY).map(|shape| each(&Piece { shape, front: None, part: 0 })),
    }
}
