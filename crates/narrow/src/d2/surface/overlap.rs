//! Whether a convex shape overlaps a surface, without working out by how much.

use super::facet::{Facet, Side, Surface};
use crate::d2::convex::gap::Gap;
use crate::d2::shapes::convex::Convex;
use crate::d2::shapes::search::{GO_ON, Search};
use crate::tolerance::plane::CLEAR_GRAINS;

/// Whether a shape crosses a facet, or has its middle in the solid and clear of them all, by more than any rounding.
pub(crate) fn enters(shape: &Convex<'_>, surface: &dyn Surface) -> bool {
    let clearly = CLEAR_GRAINS * surface.grain();
    let any_facet = |shape: &Convex<'_>, test: &dyn Fn(&Facet<'_>) -> bool| {
        let mut is_found = false;
        surface.facets(&Search::around(shape).grown(clearly), &mut |facet| {
            is_found = is_found || test(facet);
            GO_ON
        });
        is_found
    };
    let middle = Convex::point(shape.middle());
    let is_at_middle = |facet: &Facet<'_>| Gap::between(&middle, &facet.shape).distance <= clearly;
    let is_crossed = |facet: &Facet<'_>| {
        matches!(facet.side, Side::Solid(_) | Side::Both(_)) && Gap::between(shape, &facet.shape).distance < -clearly
    };
    (surface.solid_at(middle.map.origin).is_some() && !any_facet(&middle, &is_at_middle))
        || ((shape.radius > 0.0 || shape.len() > 1) && any_facet(shape, &is_crossed))
}
