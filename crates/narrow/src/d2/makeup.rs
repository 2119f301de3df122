//! Which test a shape takes, and in which order a pair takes it.

use super::Placed;
use super::compound::Compound;
use super::contour::Contour;
use super::convex::{Convex, Frame};
use super::shape::Kind;
use super::surface::Surface;
use super::tiles::View;

/// A placed shape, by the way in which it is tested.
pub(super) enum Makeup<'a> {
    /// In world space.
    Convex(Convex<'a>),
    Compound(&'a Compound),
    Surface(Boundary<'a>),
}

pub(super) enum Boundary<'a> {
    Contour(&'a Contour),
    Tiles(View<'a>),
}

impl<'a> Makeup<'a> {
    #[inline]
    pub fn of(shape: &Placed<'a>) -> Self {
        match &shape.shape.0 {
            Kind::Compound(compound) => Self::Compound(compound),
            Kind::Contour(contour) => Self::Surface(Boundary::Contour(contour)),
            Kind::Tiles(tiles) => Self::Surface(Boundary::Tiles(View::new(tiles, shape.select))),
            _ => Self::Convex(Convex::of(shape.shape, Frame::of(&shape.pose)).expect("every other kind is convex")),
        }
    }
}

impl Boundary<'_> {
    #[inline]
    pub fn get(&self) -> &dyn Surface {
        match self {
            Self::Contour(contour) => *contour,
            Self::Tiles(view) => view,
        }
    }
}

/// Whether it is a chain that blocks from both sides.
pub(super) fn is_plain_chain(shape: &Placed<'_>) -> bool {
    matches!(&shape.shape.0, Kind::Contour(contour) if shape.shape.is_thin() && !contour.is_one_sided())
}

/// Whether to test a pair as `b` against `a`. A compound comes second, then a one-sided chain, then a solid, whose
/// seams a chain could slip through were it first, then the larger surface.
pub(super) fn is_backward(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    let rank = |shape: &Placed<'_>| match &shape.shape.0 {
        Kind::Compound(_) => (4, 0.0),
        Kind::Contour(contour) if contour.is_one_sided() => (3, 0.0),
        _ if is_plain_chain(shape) => (1, shape.shape.reach()),
        Kind::Contour(_) | Kind::Tiles(_) => (2, shape.shape.reach()),
        _ => (0, 0.0),
    };
    // Alike surfaces are put in an order too, so that neither swapping nor shifting both can change the answer.
    let tie = |shape: &Placed<'_>| (shape.pose.position(), shape.pose.cos_sin(), shape.shape.fingerprint());
    rank(a) > rank(b) || (rank(a) == rank(b) && matches!(rank(a).0, 1..=3) && tie(a) > tie(b))
}
