//! The boundary of a tile map.

use crate::d2::affine::Affine;
use crate::d2::math::length;
use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::search::Search;
use crate::d2::shapes::tiles::variant::Variant;
use crate::d2::shapes::tiles::view::TileView;
use crate::d2::surface::facet::{Facet, Side, Surface};
use crate::d2::surface::inner_edges::{boundary_of, exposed, solid_among_pieces};
use crate::scalar::max;
use crate::tolerance::plane::{ONE_WAY_SIDE, TILE_GRAIN};
use glam::{DVec2, IVec2, Vec2};

impl Surface for TileView<'_> {
    fn bounds(&self) -> Search {
        Search::of_box(&self.tiles.bounds)
    }

    fn grain(&self) -> f64 {
        TILE_GRAIN * self.pitch()
    }

    fn pitch(&self) -> f64 {
        max(self.step().x.abs(), self.step().y.abs())
    }

    fn facets(&self, search: &Search, each: &mut dyn FnMut(&Facet<'_>) -> f64) {
        let (within, mut limit) = (search.swept(), search.limit);
        self.visit(search, true, &mut |at, variant| {
            let mut give = |facet: &Facet<'_>| limit = each(facet);
            if variant.is_block {
                self.block_facets(at, variant, search, &mut give);
            } else {
                let clip = |ends, each: &mut dyn FnMut(Convex<'_>)| self.clip(at, variant, ends, each);
                self.pieces_of(at, variant, &within, &mut |piece| boundary_of(piece, search, clip, &mut give));
            }
            limit
        });
    }

    fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        self.pieces(search, each);
    }

    fn solid_at(&self, point: DVec2) -> Option<bool> {
        solid_among_pieces(self, point)
    }
}

impl TileView<'_> {
    /// Gives what is exposed of an edge of a tile.
    fn clip(&self, at: IVec2, variant: &Variant, ends @ [from, to]: [DVec2; 2], each: &mut dyn FnMut(Convex<'_>)) {
        // If tiles keep to their cells, only the tile beside a side of the cell can hide an edge of a tile of one piece.
        if self.tiles.overhang == DVec2::ZERO && variant.shards.len() == 1 {
            let (out, middle) = (-(to - from).perp(), self.middle(at));
            let axis = usize::from(out.y.abs() > out.x.abs());
            let inset = |end: DVec2| 0.5 * self.step()[axis].abs() - (end - middle)[axis] * out[axis].signum();
            let way = IVec2::AXES[axis] * if out[axis] * self.step()[axis] > 0.0 { 1 } else { -1 };
            match self.get(at + way).filter(|_| max(inset(from), inset(to)) <= self.grain()) {
                None => return each(Convex::segment(from, to)),
                Some(beside) if beside.is_block => return,
                Some(_) => {}
            }
        }
        // Each one-way tile of a stack is a platform, so another hides its sides but not its top.
        let is_side =
            self.tiles.one_way(variant).is_some_and(|way| way.perp_dot(to - from) <= ONE_WAY_SIDE * length(to - from));
        exposed(self, ends, &|other| !other.is_soft || is_side || other.part == self.part(at), each);
    }

    /// The same for the four sides of a block, which need no look at its piece.
    #[inline]
    fn block_facets(&self, at: IVec2, variant: &Variant, search: &Search, give: &mut impl FnMut(&Facet<'_>)) {
        let (step, middle, part) = (self.tiles.step, self.middle(at), self.part(at));
        for way in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let beside = self.get(at + way);
            if beside.is_some_and(|beside| beside.is_block) {
                continue;
            }
            let normal = way.as_vec2() * step.signum() + Vec2::ZERO;
            let (out, along) = (normal * step.abs() * 0.5, normal.perp() * step.abs() * 0.5);
            let corners = [out - along, out + along];
            let ends = corners.map(|corner| middle + corner.as_dvec2());
            if !search.may_meet(ends) {
                continue;
            }
            let side = Side::Solid(normal.as_dvec2());
            let mut give = |shape: Convex<'_>| give(&Facet { shape, side, part, index: 0, is_soft: false });
            if beside.is_none() && self.tiles.overhang == DVec2::ZERO {
                give(Convex::new(&corners, 0.0, Affine::at(middle)));
            } else {
                self.clip(at, variant, ends, &mut give);
            }
        }
    }
}
