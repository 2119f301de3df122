//! The way out of a shallow overlap with several parts, when no one part's own is right.
//!
//! Beside a seam, a part's shortest way out may lead into its neighbour, and its face may be far. So the normals that
//! the parts suggest are each tried against all of them.

use super::convex::{Convex, Gap, gap, time_of_impact};
use super::math::{span, unit};
use super::pair::{Found, Pair};
use super::seam::{self, Piece};
use super::solid::Solid;
use glam::DVec3;
use smallvec::SmallVec;

/// An overlap of more pairs of parts is not shallow.
pub(super) const MAX_OVERLAPS: usize = 32;
/// A way out that is this many times as long as the deepest overlap leaves by the far side of something.
const MAX_DETOUR: f64 = 4.0;
/// One that is within this many times needs no refining.
const GOOD_ENOUGH: f64 = 1.25;

/// The gap along `normal` of two parts that overlap: minus how far `b` must move that way to leave `a`.
pub(super) fn along(a: &Convex, b: &Convex, normal: DVec3) -> Gap {
    // The plane between them may reach further than the parts do, so back off to it and return until they touch.
    let plane = Gap::along(a, b, normal);
    let depth = -plane.distance;
    let touch = time_of_impact(&a.moved(normal * -depth), normal, b, depth).filter(|touch| touch.time < depth);
    touch.map_or(plane, |touch| {
        let left = depth - touch.time;
        Gap { distance: -left, on_a: touch.gap.on_a + normal * left, ..plane }
    })
}

/// All pairs of parts that overlap.
pub(super) struct Overlaps<'a> {
    pub pair: &'a Pair<'a>,
    pub all: &'a [Found],
}

impl<'a> Overlaps<'a> {
    /// A better answer than `known`, which is the deepest pair's own gap if `is_own`, and otherwise only a guess.
    pub fn improve(&self, known: &Found, is_own: bool) -> Option<Found> {
        if is_own && !self.leaves_only_ghosts(known) {
            return None;
        }
        // No way out is shorter than that of any two parts.
        let at_least = -self.all.iter().fold(0.0, |least, found| found.gap.distance.min(least));
        let normals = self.normals(known);
        let mut best = None;
        let offer = |best: &mut Option<Found>, normal: DVec3, limit: f64| {
            // Faces come first, and win a tie.
            let limit = best.map_or(limit, |best| -best.gap.distance * (1.0 - 1e-6));
            *best = self.leave(normal, limit).or(*best);
        };
        let limit = MAX_DETOUR * at_least.max(-known.gap.distance);
        normals.iter().for_each(|&normal| offer(&mut best, normal, limit));
        // In a hollow corner no one normal frees it. A guess that is longer than a way between two of them is wrong.
        if !is_own && best.is_none() {
            for (k, &first) in normals.iter().enumerate().take(8) {
                for between in normals[..k].iter().filter_map(|&second| unit(first + second)) {
                    offer(&mut best, between, -known.gap.distance);
                }
            }
        }
        // Where the parts lead different ways, the shortest is often between theirs.
        for found in self.all {
            let Some(long) = best.filter(|best| -best.gap.distance > GOOD_ENOUGH * at_least) else { break };
            unit(long.gap.normal + found.gap.normal).inspect(|&between| offer(&mut best, between, limit));
        }
        best
    }

    fn parts(&self, found: &Found) -> Option<[Convex<'a>; 2]> {
        Some([self.pair.a.part(found.parts[0])?, self.pair.b.part(found.parts[1])?])
    }

    /// Whether some parts still overlap after the move, and none of them has a manifold of its own to say so.
    fn leaves_only_ghosts(&self, known: &Found) -> bool {
        let Gap { normal, distance, on_a } = known.gap;
        let (rounding, mut is_left) = (1e-6 * (span(on_a) - distance), false);
        for found in self.all.iter().filter(|found| found.gap.normal != normal) {
            let Some([a, b]) = &self.parts(found) else { continue };
            if Gap::along(a, b, normal).distance >= distance - rounding
                || gap(&a.moved(normal * distance), b, -rounding).is_none()
            {
                continue;
            }
            let [a, b] = [(&self.pair.a, 0, a), (&self.pair.b, 1, b)].map(|(whole, k, convex)| Piece {
                whole,
                number: found.parts[k],
                convex,
            });
            if !seam::is_ghost(a, b, &found.gap) {
                return false;
            }
            is_left = true;
        }
        is_left
    }

    /// The directions to try: the face of each part that is nearest to its own way out, and then those ways.
    fn normals(&self, known: &Found) -> SmallVec<[DVec3; 2 * MAX_OVERLAPS]> {
        let mut normals = SmallVec::<[DVec3; 2 * MAX_OVERLAPS]>::new();
        let mut add = |normal: DVec3| {
            let is_new = normals.iter().all(|known| known.distance_squared(normal) > 1e-14);
            normals.extend((is_new && normals.len() < normals.inline_size()).then_some(normal));
        };
        add(known.gap.normal);
        for [a, b] in self.all.iter().filter_map(|found| self.parts(found)) {
            for (whole, own, other, order) in [(&self.pair.a, &a, &b, 1.0), (&self.pair.b, &b, &a, -1.0)] {
                let mut nearest = (f64::INFINITY, DVec3::ZERO);
                if let Solid::Many(..) = whole {
                    own.core.faces(|normal, height| {
                        let depth = height + other.height(-normal);
                        nearest = if depth < nearest.0 { (depth, normal * order) } else { nearest };
                    });
                }
                nearest.0.is_finite().then(|| add(nearest.1));
            }
        }
        self.all.iter().for_each(|found| add(found.gap.normal));
        normals
    }

    /// The last parts to part on a move along `normal`, if that is shorter than `limit` and ends clear of all others.
    fn leave(&self, normal: DVec3, limit: f64) -> Option<Found> {
        let mut last = None::<Found>;
        for found in self.all {
            let [a, b] = self.parts(found)?;
            if last.is_none_or(|last| Gap::along(&a, &b, normal).distance <= last.gap.distance) {
                let gap = Some(along(&a, &b, normal)).filter(|gap| -gap.distance < limit)?;
                Found { gap, ..*found }.keep_if_best(&mut last);
            }
        }
        let Gap { distance, on_a, .. } = last?.gap;
        let (rounding, mut is_free) = (1e-6 * (span(on_a) - distance), distance < 0.0);
        // A body that is moved a little too far, as rounding may do, must be free too. A tight slot is no way out.
        let room = -0.25 * distance;
        Pair { a: self.pair.a.moved(normal * (distance - room)), ..*self.pair }.gaps(0.0, |_, _, gap| {
            is_free &= gap.distance >= -rounding;
            if is_free { 0.0 } else { -1.0 }
        });
        last.filter(|_| is_free)
    }
}
