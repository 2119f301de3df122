//! Any shape as the routines read it: with its placement applied on the way, and its parts behind a search.

use super::compound::Compound;
use super::contour::view::ContourView;
use super::convex::{Convex, Piece};
use super::search::{GO_ON, Search};
use super::shape::{Kind, Shape};
use super::tiles::view::TileView;
use crate::d2::Aabb;
use crate::d2::affine::{Affine, Isometry};
use crate::geometry::Select;
use crate::tolerance::plane::PADDING;
use alloc::vec::Vec;

/// A shape in its own frame.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Convex(Convex<'a>),
    Compound(CompoundView<'a>),
    Contour(ContourView<'a>),
    Tiles(TileView<'a>),
}

impl<'a> Form<'a> {
    #[inline]
    pub fn of(shape: &'a Shape, select: Select) -> Self {
        let (source, map) = shape.source();
        match &source.0 {
            Kind::Compound(compound) => {
                Self::Compound(CompoundView { compound, map, reach: shape.reach(), skipped: None })
            }
            Kind::Contour(contour) => Self::Contour(ContourView { contour, map, reach: shape.reach() }),
            Kind::Tiles(tiles) => Self::Tiles(TileView::new(tiles, select)),
            _ => Self::Convex(shape.convex(&Isometry::IDENTITY).expect("every other kind is convex")),
        }
    }

    /// A box around it, in the frame in which its own is `seen`.
    #[inline]
    pub fn search(&self, seen: &Isometry) -> Search {
        match self {
            Self::Convex(shape) => Search::around(&shape.within(seen)).padded(seen),
            Self::Compound(view) => view.bounds().within(seen),
            Self::Contour(view) => view.bounds().within(seen),
            Self::Tiles(view) => Search::of_box(&view.tiles.bounds).within(seen),
        }
    }

    /// Gives the convex pieces that a search meets.
    pub fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        match self {
            Self::Convex(shape) => _ = each(&Piece::plain(*shape, 0)),
            Self::Compound(view) => view.pieces(search, each),
            Self::Contour(view) => view.pieces(search, each),
            Self::Tiles(view) => view.pieces(search, each),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CompoundView<'a> {
    pub compound: &'a Compound,
    pub map: Affine,
    pub reach: f32,
    skipped: Option<u32>,
}

/// A convex shape, an outline or a chain of a compound, in the compound's frame.
pub(crate) struct Leaf<'a> {
    /// Before the compound's own placement.
    pub shape: &'a Shape,
    pub form: Form<'a>,
    pub index: u32,
    pub part: u32,
}

impl CompoundView<'_> {
    #[inline]
    pub fn bounds(&self) -> Search {
        Search::of_box(&self.compound.bounds).mapped(&self.map)
    }

    /// All the other leaves.
    #[inline]
    pub fn without(&self, leaf: &Leaf<'_>) -> Self {
        Self { skipped: Some(leaf.index), ..*self }
    }

    #[inline]
    pub fn with_leaf<R>(&self, index: u32, show: impl FnOnce(&Leaf<'_>) -> R) -> R {
        let (shape, part) = &self.compound.leaves[index as usize];
        let show = |form: Form<'_>| show(&Leaf { shape, form, index, part: *part });
        match Form::of(shape, Select::All) {
            Form::Convex(own) if self.map != Affine::IDENTITY => {
                own.with_image(&self.map, |image| show(Form::Convex(image)))
            }
            Form::Contour(own) if self.map != Affine::IDENTITY => {
                show(Form::Contour(ContourView { map: self.map.after(&own.map), reach: self.reach, ..own }))
            }
            form => show(form),
        }
    }

    /// Gives the leaves whose boxes a search meets.
    pub fn leaves(&self, search: &Search, each: &mut dyn FnMut(&Leaf<'_>) -> f64) {
        let mut limit = search.limit;
        search.unmapped(&self.map).visit(&self.compound.tree, |index| {
            if Some(index) != self.skipped {
                limit = self.with_leaf(index, &mut *each);
            }
            limit
        });
    }

    /// Gives, near ones first, the leaves whose boxes are within `limit` of a box. `each` returns the new limit.
    pub fn nearest_leaves(&self, around: &Search, limit: f32, each: &mut dyn FnMut(&Leaf<'_>) -> f32) {
        // No distance in the source's frame is greater than its image over the least scale.
        let ratio = (1.0 + PADDING) / self.map.scales()[0];
        let unmapped = |limit: f32| ((f64::from(limit) * ratio) as f32).next_up();
        let region = around.unmapped(&self.map).rounded(&self.compound.bounds);
        let region = Aabb::around(region[0], region[1]);
        self.compound.tree.nearest(&region, unmapped(limit), |index| unmapped(self.with_leaf(index, &mut *each)));
    }

    pub fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        let mut limit = search.limit;
        self.leaves(search, &mut |leaf| {
            leaf.form.pieces(&Search { limit, ..*search }, &mut |piece| {
                limit = each(&Piece { part: leaf.part, ..*piece });
                limit
            });
            limit
        });
    }
}

impl Shape {
    /// Convex shapes whose union is this one, such as the pieces that an outline was split into.
    pub fn convex_pieces(&self) -> Vec<Self> {
        let mut pieces = Vec::new();
        self.all_pieces(|piece| {
            let (corners, radius) = piece.shape.baked(&Affine::IDENTITY);
            pieces.push(Self::of_corners(&corners, radius));
        });
        pieces
    }

    pub(crate) fn all_pieces(&self, mut each: impl FnMut(&Piece<'_>)) {
        let form = Form::of(self, Select::All);
        form.pieces(&form.search(&Isometry::IDENTITY), &mut |piece| {
            each(piece);
            GO_ON
        });
    }
}
