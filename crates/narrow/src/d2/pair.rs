//! The manifolds of any two shapes.

use super::convex::{Convex, Frame};
use super::gap::Gap;
use super::makeup::{Boundary, Makeup, is_backward, is_plain_chain};
use super::math::most;
use super::quick;
use super::search::{GO_ON, Search};
use super::shape::Kind;
use super::surface::{self, Surface};
use super::{Placed, RawManifold, overlap, seam, tiles};
use crate::manifold::RawPoint;
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

#[inline]
pub(super) fn contact(a: Placed<'_>, b: Placed<'_>, margin: f32) -> Option<RawManifold> {
    quick::contact(&a, &b, margin).map(|manifold| manifold.0)
}

/// As [`contact`], without the quick tests.
pub(super) fn deepest(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<RawManifold> {
    let is_unmoved =
        |found: &RawManifold| tiles::quick_deepest(a, b, 0.0).flatten().is_some_and(|it| is_alike(&it, found));
    if let Some(found) = tiles::quick_deepest(a, b, margin)
        && found.is_none_or(|found| margin <= 0.0 || found.depth() <= 0.0 || is_unmoved(&found))
    {
        return found;
    }
    if let (Some(a), Some(b)) = (Convex::of(a.shape, Frame::of(&a.pose)), Convex::of(b.shape, Frame::of(&b.pose))) {
        let gap = Gap::between(&a, &b);
        return gap.is_within(margin).then(|| gap.manifold(gap.far_end(&a, &b), margin, &Frame::IDENTITY));
    }
    let is_one_slab = ![a, b].iter().any(|shape| matches!(shape.shape.0, Kind::Compound(_)));
    let mut best = None::<RawManifold>;
    manifolds(a, b, margin, &mut |next| {
        let Some(known) = best else { return best = Some(next) };
        let is_deeper = (-next.depth(), next.parts) < (-known.depth(), known.parts);
        let (first, second) = if is_deeper { (next, known) } else { (known, next) };
        best = Some(if is_one_slab { joined(&first, &second) } else { first });
    });
    best
}

/// The deeper manifold, widened to span both if they lie on one face.
fn joined(deeper: &RawManifold, other: &RawManifold) -> RawManifold {
    let (normal, first) = (deeper.normal, deeper.deepest());
    let offset = other.deepest().position - first.position;
    // Points lie halfway between the surfaces, so on one face their heights differ by half their depths.
    let step = normal.dot(offset).abs() - 0.5 * (first.depth - other.depth());
    let rounding = 4.0 * f32::EPSILON * (first.position.abs() + offset.abs()).element_sum();
    if normal.distance_squared(other.normal) > 1e-12 || step.abs() > rounding {
        return *deeper;
    }
    let all = || [deeper, other].into_iter().flat_map(|manifold| &manifold.points[..manifold.count as usize]);
    let apart = |a: &RawPoint<Vec2>, b: &RawPoint<Vec2>| normal.perp_dot(a.position - b.position).abs();
    let furthest = |from: RawPoint<Vec2>| {
        *all().fold(&from, |far, next| if apart(next, &from) > apart(far, &from) { next } else { far })
    };
    let (end, depth) = (furthest(first), first.depth);
    let start = Some(furthest(end)).filter(|start| start.depth >= depth - 1e-6 * depth.abs()).unwrap_or(first);
    if end == first { *deeper } else { RawManifold { points: [RawPoint { depth, ..start }, end], count: 2, ..*deeper } }
}

/// Gives the manifold of every pair of parts whose depth is above `-margin`.
pub(super) fn manifolds(a: &Placed<'_>, b: &Placed<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    if is_backward(a, b) {
        return manifolds(b, a, margin, &mut |manifold| each(manifold.flipped()));
    }
    let frame = Frame::of(&b.pose);
    match (Makeup::of(a), Makeup::of(b)) {
        (first, Makeup::Compound(compound)) => {
            let mut depth = 0.0;
            compound.visit(b, &Search::seen_from(&frame, a).grown(margin.into()), |leaf, part| {
                manifolds(a, leaf, margin, &mut |manifold| {
                    depth = most(depth, manifold.depth());
                    each(RawManifold { parts: [manifold.parts[0], part], ..manifold })
                });
                GO_ON
            });
            if let Makeup::Convex(shape) = first
                && shape.is_flat()
                && f64::from(depth) <= seam::weld(b)
                && let Some((gap, part)) =
                    seam::overlap(&shape.seen_from(&frame), b).filter(|(gap, _)| gap.is_within(margin))
            {
                each(RawManifold { parts: [0, part], ..gap.manifold(None, margin, &frame) });
            }
        }
        (Makeup::Convex(shape), Makeup::Surface(boundary)) => {
            let find = |margin: f32, each: &mut dyn FnMut(RawManifold)| {
                if !matches!(boundary, Boundary::Tiles(view) if view.quick_contacts(a, &frame, margin, each)) {
                    surface::contacts(&shape.seen_from(&frame), boundary.get(), &frame, margin, each);
                }
            };
            match boundary {
                Boundary::Tiles(_) if margin > 0.0 => with_plain_overlaps(find, margin, each),
                _ => find(margin, each),
            }
        }
        (Makeup::Surface(first), Makeup::Surface(second)) => {
            of_surfaces((a, first.get()), (b, second.get()), margin, each)
        }
        _ => _ = contact(*a, *b, margin).map(each),
    }
}

/// Slabs and facets may lead a sunken shape out by different ways, and a margin changes which of them answers. It must
/// not change the depth.
fn with_plain_overlaps(
    find: impl Fn(f32, &mut dyn FnMut(RawManifold)),
    margin: f32,
    each: &mut dyn FnMut(RawManifold),
) {
    let (mut wide, mut plain) = (None, None);
    let deepen = |best: &mut Option<RawManifold>, next: RawManifold| {
        *best = best.filter(|best| (-best.depth(), best.parts) <= (-next.depth(), next.parts)).or(Some(next));
    };
    find(margin, &mut |next| if next.depth() > 0.0 { deepen(&mut wide, next) } else { each(next) });
    let Some(wide) = wide else { return };
    find(0.0, &mut |next| deepen(&mut plain, next));
    // Only the margin's manifolds have the points that hover.
    find(if plain.is_none_or(|plain| is_alike(&plain, &wide)) { margin } else { 0.0 }, &mut |next| {
        if next.depth() > 0.0 {
            each(next);
        }
    });
}

fn is_alike(a: &RawManifold, b: &RawManifold) -> bool {
    a.normal.distance_squared(b.normal) <= 1e-12 && (a.depth() - b.depth()).abs() <= 1e-6 * a.depth()
}

pub(super) type PlacedSurface<'a> = (&'a Placed<'a>, &'a dyn Surface);

/// Convex pieces tell whether two surfaces meet. Facets then give normals that are true for both, if there are any.
fn of_surfaces(a: PlacedSurface<'_>, b: PlacedSurface<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    let reach = most(margin, 0.0);
    let by_pieces = || {
        let rough = of_pieces(a, b, reach);
        let may_cross = rough.is_none_or(|rough| rough.depth() <= 0.0) && is_plain_chain(a.0) && is_plain_chain(b.0);
        may_cross.then(|| of_joints(a, b)).flatten().or(rough)
    };
    // Where the borders show an overlap, the pieces that are buried need no look.
    let rough = if overlap::is_plain(a.0, b.0) {
        None
    } else {
        let Some(rough) = by_pieces() else { return };
        Some(rough)
    };
    let (is_apart, mut is_found) = (rough.is_some_and(|rough| rough.depth() <= 0.0), false);
    for (first, second, is_flipped) in [(a, b, false), (b, a, true)] {
        of_facets(first, second, reach, &mut |manifold| {
            is_found |= manifold.depth() > 0.0 || is_apart;
            if manifold.depth() > -margin {
                each(if is_flipped { manifold.flipped() } else { manifold });
            }
        });
        if is_found {
            return;
        }
    }
    rough.or_else(by_pieces).filter(|rough| rough.depth() > -margin).map(each);
}

/// The deepest manifold of a piece of `a` with all of `b`.
fn of_pieces(a: PlacedSurface<'_>, b: PlacedSurface<'_>, margin: f32) -> Option<RawManifold> {
    let (frame_a, frame_b, mut deepest) = (Frame::of(&a.0.pose), Frame::of(&b.0.pose), None::<RawManifold>);
    let seen = frame_b.localise(&frame_a);
    a.1.pieces(&Search::seen_from(&frame_a, b.0).grown(margin.into()), &mut |piece| {
        // The contacts heed only the sides of `b`.
        if piece.front.is_some() && surface::nearest_piece(&piece.within(&seen), b.1, margin.into()).is_none() {
            return GO_ON;
        }
        surface::contacts(&piece.shape.within(&seen), b.1, &frame_b, margin, &mut |manifold| {
            let is_in_front =
                piece.front.is_none_or(|front| front.dot(frame_a.unrotate(manifold.normal.as_dvec2())) >= 0.0);
            if is_in_front && deepest.is_none_or(|deepest| manifold.depth() > deepest.depth()) {
                deepest = Some(RawManifold { parts: [piece.part, manifold.parts[1]], ..manifold });
            }
        });
        GO_ON
    });
    deepest
}

fn of_joints(a: PlacedSurface<'_>, b: PlacedSurface<'_>) -> Option<RawManifold> {
    let (frame_a, frame_b, mut found) = (Frame::of(&a.0.pose), Frame::of(&b.0.pose), None);
    let seen = frame_b.localise(&frame_a);
    a.1.facets(&Search::seen_from(&frame_a, b.0), &mut |facet| {
        if let Some((gap, part)) = surface::crossing(a.1, facet.shape.corner(0), &seen, b.1) {
            found = Some(RawManifold { parts: [facet.part, part], ..gap.manifold(None, 0.0, &frame_b) });
        }
        GO_ON
    });
    found
}

/// A buried facet's way out takes a search as wide as it is deep. It stands for the facets within this share of that
/// depth, whose ways out are about the same.
const NEIGHBOURHOOD: f64 = 0.25;

fn of_facets(a: PlacedSurface<'_>, b: PlacedSurface<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    let (frame_a, frame_b) = (Frame::of(&a.0.pose), Frame::of(&b.0.pose));
    let seen = frame_b.localise(&frame_a);
    let mut searched = SmallVec::<[(DVec2, f64); 32]>::new();
    a.1.facets(&Search::seen_from(&frame_a, b.0).grown(margin.into()), &mut |facet| {
        if searched.iter().any(|&(centre, radius)| facet.shape.furthest_from(centre) < radius) {
            return GO_ON;
        }
        let mut depth = 0.0;
        surface::contacts(&facet.shape.within(&seen), b.1, &frame_b, margin, &mut |manifold| {
            if facet.faces(a.1, frame_a.unrotate(manifold.normal.as_dvec2())) {
                depth = most(depth, manifold.depth().into());
                each(RawManifold { parts: [facet.part, manifold.parts[1]], ..manifold });
            }
        });
        let (centre, radius) = (facet.shape.middle(), NEIGHBOURHOOD * depth);
        if radius > 2.0 * (facet.shape.furthest_from(centre) + facet.shape.radius) {
            if searched.len() == searched.inline_size() {
                searched.remove(0);
            }
            searched.push((centre, radius));
        }
        GO_ON
    });
}
