//! Whether two shapes overlap, without working out by how much.

use super::convex::{Convex, Frame};
use super::gap::Gap;
use super::makeup::{Makeup, is_backward};
use super::search::{GO_ON, Search};
use super::surface::{Facet, Side, Surface};
use super::{Placed, pair};
use glam::Vec2;

/// Whether [`pair::contact`] finds a manifold.
#[inline]
pub(super) fn overlaps(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    let are_convex = a.shape.is_convex() && b.shape.is_convex();
    (!are_convex && is_plain(a, b)) || pair::contact(*a, *b, 0.0).is_some()
}

/// Whether they overlap by more than any rounding, in a place where no side matters. False decides nothing, but what
/// is left is shallow, and so is quick to work out.
pub(super) fn is_plain(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    if is_backward(a, b) {
        return is_plain(b, a);
    }
    let frame = Frame::of(&b.pose);
    match (Makeup::of(a), Makeup::of(b)) {
        (_, Makeup::Compound(compound)) => {
            let mut is_found = false;
            compound.visit(b, &Search::seen_from(&frame, a), |leaf, _| {
                is_found = is_found || overlaps(a, leaf);
                GO_ON
            });
            is_found
        }
        (Makeup::Convex(shape), Makeup::Surface(surface)) => enters(&shape.seen_from(&frame), surface.get()),
        (Makeup::Surface(first), Makeup::Surface(second)) => {
            border_enters((a, first.get()), (b, second.get())) || border_enters((b, second.get()), (a, first.get()))
        }
        _ => false,
    }
}

/// Whether a shape crosses a facet, or has its middle in the solid and clear of them all.
fn enters(shape: &Convex<'_>, surface: &dyn Surface) -> bool {
    let clearly = 64.0 * surface.grain();
    let any_facet = |shape: &Convex<'_>, test: &dyn Fn(&Facet<'_>) -> bool| {
        let mut is_found = false;
        surface.facets(&Search::around(shape).grown(clearly), &mut |facet| {
            is_found = is_found || test(facet);
            GO_ON
        });
        is_found
    };
    let middle = Convex::new(&[Vec2::ZERO], 0.0, Frame::at(shape.middle()));
    let is_at_middle = |facet: &Facet<'_>| Gap::between(&middle, &facet.shape).distance <= clearly;
    let is_crossed = |facet: &Facet<'_>| {
        matches!(facet.side, Side::Solid(_) | Side::Both(_)) && Gap::between(shape, &facet.shape).distance < -clearly
    };
    (surface.solid_at(middle.frame.origin).is_some() && !any_facet(&middle, &is_at_middle))
        || ((shape.radius > 0.0 || shape.corners().len() > 1) && any_facet(shape, &is_crossed))
}

fn border_enters(a: pair::PlacedSurface<'_>, b: pair::PlacedSurface<'_>) -> bool {
    if a.1.has_fronts() || b.1.has_fronts() {
        return false;
    }
    let (frame, mut is_found) = (Frame::of(&a.0.pose), false);
    let seen = Frame::of(&b.0.pose).localise(&frame);
    a.1.facets(&Search::seen_from(&frame, b.0), &mut |facet| {
        is_found = is_found || enters(&facet.shape.within(&seen), b.1);
        GO_ON
    });
    is_found
}
