//! The first touch of each part, when a shape of several parts is on either side of a straight move.

use super::Placed;
use super::cast::{Stop, convex_stop};
use super::convex::Frame;
use super::makeup::{Makeup, is_backward};
use super::math::least;
use super::passage::{Motion, Strike};
use super::search::Search;
use super::surface::{self, Side, Surface};

/// Gives strikes in world space, but none of parts that start deep in each other. `each` returns the new limit.
pub(super) fn strikes(
    a: &Placed<'_>,
    b: &Placed<'_>,
    motion: &Motion,
    mut limit: f64,
    each: &mut dyn FnMut(Strike) -> f64,
) {
    if is_backward(a, b) {
        let backward = Motion { delta: -motion.delta, ..*motion };
        return strikes(b, a, &backward, limit, &mut |strike| each(strike.reversed(motion.delta)));
    }
    let frame = Frame::of(&b.pose);
    let local = Motion { delta: frame.unrotate(motion.delta), ..*motion };
    let mut in_world = |strike: Strike| {
        each(Strike { normal: frame.rotation.rotate(strike.normal), point: frame.place(strike.point), ..strike })
    };
    match (Makeup::of(a), Makeup::of(b)) {
        (Makeup::Convex(shape), Makeup::Surface(boundary)) => {
            surface::strikes(&shape.seen_from(&frame), boundary.get(), &local, limit, &mut in_world)
        }
        (Makeup::Surface(first), Makeup::Surface(second)) => {
            let own = Frame::of(&a.pose);
            let search = Search::seen_from(&own, b).grown(motion.tolerance).along(own.unrotate(-motion.delta), limit);
            of_surfaces(first.get(), &search, &frame.localise(&own), second.get(), &local).map(in_world);
        }
        (_, Makeup::Compound(compound)) => {
            compound.visit(
                b,
                &Search::seen_from(&frame, a).grown(motion.tolerance).along(local.delta, limit),
                |leaf, part| {
                    strikes(a, leaf, motion, limit, &mut |strike| {
                        limit = each(Strike { parts: [strike.parts[0], part], ..strike });
                        limit
                    });
                    limit
                },
            );
        }
        _ => {
            if let Some(Stop::At(strike)) = convex_stop(a, b, motion, limit) {
                each(strike);
            }
        }
    }
}

/// The first strike of the facets of `a` that a search meets, in the frame of `b`. `seen` is the frame of `a` there.
fn of_surfaces(a: &dyn Surface, search: &Search, seen: &Frame, b: &dyn Surface, motion: &Motion) -> Option<Strike> {
    // A normal that is not true for `a` counts as a little later, so that it loses a tie.
    let (delay, mut limit, mut best) = (motion.tolerance / motion.speed, search.limit, None::<(f64, Strike)>);
    a.facets(search, &mut |facet| {
        if !matches!(facet.side, Side::Solid(normal) if normal.dot(search.delta) >= 0.0) {
            surface::strikes(&facet.shape.within(seen), b, motion, limit, &mut |strike| {
                let is_true = facet.faces(a, seen.unrotate(-strike.normal));
                let (rank, parts) = (strike.time + if is_true { 0.0 } else { delay }, [facet.part, strike.parts[1]]);
                let is_behind =
                    matches!(facet.side, Side::Front(normal) if normal.dot(seen.unrotate(strike.normal)) > 0.0);
                if !is_behind && best.is_none_or(|(first, known)| (rank, parts) < (first, known.parts)) {
                    (best, limit) = (Some((rank, Strike { parts, ..strike })), least(rank, limit));
                }
                limit
            });
        }
        limit
    });
    best.map(|(_, strike)| strike)
}
