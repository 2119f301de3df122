//! The nearest points of any two shapes.

use super::convex::Frame;
use super::gap::Gap;
use super::makeup::{Makeup, is_backward};
use super::math::{clamp, least, length};
use super::search::Search;
use super::shape::Kind;
use super::{Aabb, Placed, RawClosest, pair, surface};
use glam::DVec2;

pub(super) fn closest(a: &Placed<'_>, b: &Placed<'_>, limit: f32) -> Option<RawClosest> {
    if let Some(closest) = from_ball(a, b) {
        return (closest.distance <= limit).then_some(closest);
    }
    let overlap = if a.shape.is_convex() && b.shape.is_convex() { None } else { pair::contact(*a, *b, 0.0) };
    let shared = overlap.map(|manifold| RawClosest {
        distance: 0.0,
        points: [manifold.deepest().position; 2],
        parts: manifold.parts,
    });
    shared.or_else(|| apart(a, b, limit)).filter(|closest| closest.distance <= limit)
}

/// From a circle to a circle, a rectangle or a capsule that is plainly apart from it, by clamping its centre.
#[inline]
fn from_ball(a: &Placed<'_>, b: &Placed<'_>) -> Option<RawClosest> {
    let Kind::Ball { radius } = a.shape.0 else { return None };
    let (centre, frame) = (a.pose.position.as_dvec2(), Frame::of(&b.pose));
    let offset = centre - frame.origin;
    let onto = |arm: DVec2| arm * clamp(arm.dot(offset) / arm.length_squared(), -1.0, 1.0);
    let (core, rounding) = match b.shape.0 {
        Kind::Ball { radius } => (DVec2::ZERO, radius),
        Kind::Rect { half } => {
            (onto(frame.rotation * f64::from(half.x)) + onto(frame.rotation.perp() * f64::from(half.y)), 0.0)
        }
        Kind::Rod { half, radius } => (onto(frame.rotation.rotate(half.as_dvec2())), radius),
        _ => return None,
    };
    let ([radius, rounding], apart) = ([radius, rounding].map(f64::from), length(offset - core));
    let (distance, outward) = (apart - radius - rounding, (offset - core) / apart);
    let points = [centre - outward * radius, frame.origin + (core + outward * rounding)].map(|point| point.as_vec2());
    (distance > 1e-6 * length(offset)).then_some(RawClosest { distance: distance as f32, points, parts: [0; 2] })
}

/// For shapes that are convex or do not overlap. What is further than `limit` may be left out.
fn apart(a: &Placed<'_>, b: &Placed<'_>, limit: f32) -> Option<RawClosest> {
    if is_backward(a, b) {
        return apart(b, a, limit).map(swapped);
    }
    let (frame, mut best) = (Frame::of(&b.pose), None::<RawClosest>);
    let mut bound = limit.next_up();
    let mut offer = |found: Option<RawClosest>| {
        best = found
            .filter(|found| best.is_none_or(|best| (found.distance, found.parts) < (best.distance, best.parts)))
            .or(best);
        best.map_or(limit, |best| least(best.distance, limit)).next_up()
    };
    match (Makeup::of(a), Makeup::of(b)) {
        (Makeup::Convex(first), Makeup::Convex(second)) => {
            return Some(Gap::between(&first, &second).closest(&Frame::IDENTITY));
        }
        (Makeup::Convex(shape), Makeup::Surface(boundary)) => {
            let (gap, part) = surface::nearest(&shape.seen_from(&frame), boundary.get(), bound.into())?;
            return Some(RawClosest { parts: [0, part], ..gap.closest(&frame) });
        }
        (_, Makeup::Compound(compound)) => {
            let around = Search::seen_from(&frame, a).grown(1e-6 * f64::from(b.shape.reach()));
            compound.tree.nearest(&Aabb::around(around.centre.as_vec2(), around.half.as_vec2()), bound, |index| {
                let (leaf, part) = &compound.leaves[index as usize];
                let found = apart(a, &Placed::whole(leaf, b.pose), bound);
                bound = offer(found.map(|found| RawClosest { parts: [found.parts[0], *part], ..found }));
                bound
            });
        }
        // A side goes by the middles of convex pieces, as in an overlap or a turning sweep.
        (Makeup::Surface(first), Makeup::Surface(second)) if first.get().has_fronts() || second.get().has_fronts() => {
            let own = Frame::of(&a.pose);
            let seen = own.localise(&frame);
            surface::widen_pieces(second.get(), &Search::seen_from(&frame, a), bound.into(), |piece| {
                let found = surface::nearest_piece(&piece.within(&seen), first.get(), bound.into());
                bound = offer(
                    found.map(|(gap, part)| swapped(RawClosest { parts: [piece.part, part], ..gap.closest(&own) })),
                );
                bound.into()
            });
        }
        (Makeup::Surface(first), Makeup::Surface(second)) => {
            let seen = frame.localise(&Frame::of(&a.pose));
            surface::widen(first.get(), &Search::seen_from(&Frame::of(&a.pose), b), bound.into(), |facet| {
                let found = surface::nearest(&facet.shape.within(&seen), second.get(), bound.into());
                bound = offer(found.map(|(gap, part)| RawClosest { parts: [facet.part, part], ..gap.closest(&frame) }));
                bound.into()
            });
        }
        _ => unreachable!("the pair is in order"),
    }
    best
}

fn swapped(RawClosest { distance, points: [on_b, on_a], parts: [of_b, of_a] }: RawClosest) -> RawClosest {
    RawClosest { distance, points: [on_a, on_b], parts: [of_a, of_b] }
}
