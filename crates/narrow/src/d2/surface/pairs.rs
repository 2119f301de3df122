//! Two surfaces against each other. One is taken facet by facet, or piece by piece, against all of the other.

use super::contacts::contacts;
use super::facet::{Side, Surface};
use super::impacts::impacts;
use super::inner_edges::crossing_at_joint;
use super::nearest::{Nearest, nearest_facet, nearest_piece, widen, widen_pieces};
use super::overlap::enters;
use crate::d2::affine::Isometry;
use crate::d2::convex::gap::Gap;
use crate::d2::convex::motion::{Impact, Motion};
use crate::d2::shapes::convex::Convex;
use crate::d2::shapes::search::{GO_ON, Search};
use crate::d2::{RawClosest, RawManifold};
use crate::scalar::{max, min};
use crate::tolerance::plane::NEIGHBOURHOOD;
use glam::DVec2;
use smallvec::SmallVec;

/// A surface in the world.
#[derive(Clone, Copy)]
pub(crate) struct Border<'a> {
    pub surface: &'a dyn Surface,
    pub frame: Isometry,
    /// Whether any of it may be one-sided.
    pub has_fronts: bool,
    /// Whether it is a chain that blocks from both sides.
    pub is_plain_chain: bool,
}

impl Border<'_> {
    /// Its frame as seen from the other's, and a box around the other in its own.
    fn facing(&self, other: &Self) -> (Isometry, Search) {
        (other.frame.localise(&self.frame), other.surface.bounds().within(&self.frame.localise(&other.frame)))
    }
}

/// Whether the border of one clearly enters the other, in a place where no side matters.
pub(crate) fn clearly_overlap(a: Border<'_>, b: Border<'_>) -> bool {
    let border_enters = |a: Border<'_>, b: Border<'_>| {
        let ((seen, around), mut is_found) = (a.facing(&b), false);
        a.surface.facets(&around, &mut |facet| {
            is_found = is_found || enters(&facet.shape.within(&seen), b.surface);
            GO_ON
        });
        is_found
    };
    !a.has_fronts && !b.has_fronts && (border_enters(a, b) || border_enters(b, a))
}

/// Convex pieces tell whether two surfaces meet. Facets then give normals that are true for both, if there are any.
pub(crate) fn manifolds(a: Border<'_>, b: Border<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    let range = max(margin, 0.0);
    let by_pieces = || {
        let rough = of_pieces(a, b, range);
        let may_cross = rough.is_none_or(|rough| rough.depth() <= 0.0) && a.is_plain_chain && b.is_plain_chain;
        may_cross.then(|| of_joints(a, b)).flatten().or(rough)
    };
    // Where the borders show an overlap, the pieces that are buried need no look.
    let rough = if clearly_overlap(a, b) {
        None
    } else {
        let Some(rough) = by_pieces() else { return };
        Some(rough)
    };
    let (is_apart, mut is_found) = (rough.is_some_and(|rough| rough.depth() <= 0.0), false);
    for (first, second, is_flipped) in [(a, b, false), (b, a, true)] {
        of_facets(first, second, range, &mut |manifold| {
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
fn of_pieces(a: Border<'_>, b: Border<'_>, margin: f32) -> Option<RawManifold> {
    let ((seen, around), mut deepest) = (a.facing(&b), None::<RawManifold>);
    a.surface.pieces(&around.grown(margin.into()), &mut |piece| {
        // The contacts heed only the sides of `b`.
        if piece.front.is_some() && nearest_piece(&piece.within(&seen), b.surface, margin.into()).is_none() {
            return GO_ON;
        }
        contacts(&piece.shape.within(&seen), b.surface, margin, &mut |touch| {
            let manifold = touch.manifold(margin, &b.frame);
            let is_in_front =
                piece.front.is_none_or(|front| front.dot(a.frame.unrotate(manifold.normal.as_dvec2())) >= 0.0);
            if is_in_front && deepest.is_none_or(|deepest| manifold.depth() > deepest.depth()) {
                deepest = Some(RawManifold { parts: [piece.part, touch.part], ..manifold });
            }
        });
        GO_ON
    });
    deepest
}

fn of_joints(a: Border<'_>, b: Border<'_>) -> Option<RawManifold> {
    let ((seen, around), mut found) = (a.facing(&b), None);
    a.surface.facets(&around, &mut |facet| {
        let joint = facet.shape.corner(0);
        if let Some(touch) = crossing_at_joint(a.surface, joint, &seen, b.surface) {
            found = Some(RawManifold { parts: [facet.part, touch.part], ..touch.manifold(0.0, &b.frame) });
        }
        GO_ON
    });
    found
}

fn of_facets(a: Border<'_>, b: Border<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    let (seen, around) = a.facing(&b);
    let mut searched = SmallVec::<[(DVec2, f64); 32]>::new();
    a.surface.facets(&around.grown(margin.into()), &mut |facet| {
        if searched.iter().any(|&(centre, radius)| facet.shape.furthest_from(centre) < radius) {
            return GO_ON;
        }
        let mut depth = 0.0;
        contacts(&facet.shape.within(&seen), b.surface, margin, &mut |touch| {
            let manifold = touch.manifold(margin, &b.frame);
            if facet.faces(a.surface, a.frame.unrotate(manifold.normal.as_dvec2())) {
                depth = max(depth, manifold.depth().into());
                each(RawManifold { parts: [facet.part, touch.part], ..manifold });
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

/// For surfaces that do not overlap. What is further than `limit` may be left out.
pub(crate) fn closest(a: Border<'_>, b: Border<'_>, limit: f32) -> Option<RawClosest> {
    let mut nearest = Nearest::within(limit);
    let closest = |(gap, part): (Gap, u32), own, frame| RawClosest { parts: [own, part], ..gap.closest(frame) };
    if a.has_fronts || b.has_fronts {
        // A side goes by the middles of convex pieces, as in an overlap or a turning sweep.
        let (seen, around) = b.facing(&a);
        widen_pieces(b.surface, &around, nearest.bound().into(), |piece| {
            let found = nearest_piece(&piece.within(&seen), a.surface, nearest.bound().into());
            nearest.offer(found.map(|found| closest(found, piece.part, &a.frame).flipped())).into()
        });
    } else {
        let (seen, around) = a.facing(&b);
        widen(a.surface, &around, nearest.bound().into(), |facet| {
            let found = nearest_facet(&facet.shape.within(&seen), b.surface, nearest.bound().into());
            nearest.offer(found.map(|found| closest(found, facet.part, &b.frame))).into()
        });
    }
    nearest.best
}

/// The first impact of a facet of `a`, in the frame of `b`. The motion is in world space.
pub(crate) fn first_impact(a: Border<'_>, b: Border<'_>, motion: &Motion, mut limit: f64) -> Option<Impact> {
    let ((seen, around), local) = (a.facing(&b), Motion { delta: b.frame.unrotate(motion.delta), ..*motion });
    let search = around.grown(motion.tolerance).along(a.frame.unrotate(-motion.delta), limit);
    // A normal that is not true for `a` counts as a little later, so that it loses a tie.
    let (delay, mut best) = (motion.tolerance / motion.speed, None::<(f64, Impact)>);
    a.surface.facets(&search, &mut |facet| {
        if matches!(facet.side, Side::Solid(normal) if normal.dot(search.delta) >= 0.0) {
            return limit;
        }
        impacts(&facet.shape.within(&seen), b.surface, &local, limit, &mut |impact, other| {
            let normal = seen.unrotate(-impact.normal);
            let middle = Convex::point(seen.unrotate(other.shape.middle() - seen.origin - local.delta * impact.time));
            // An edge of a solid does not tell where the middle of its piece is.
            let is_behind = matches!(facet.side, Side::Front(front) if front.dot(normal) < 0.0)
                || (!matches!(other.side, Side::Solid(_)) && facet.ignores(&middle, motion.tolerance));
            let rank = impact.time + if facet.faces(a.surface, normal) { 0.0 } else { delay };
            let parts = [facet.part, other.part];
            if !is_behind && best.is_none_or(|(first, known)| (rank, parts) < (first, known.parts)) {
                (best, limit) = (Some((rank, Impact { parts, ..impact })), min(rank, limit));
            }
            limit
        });
        limit
    });
    best.map(|(_, impact)| impact)
}
