//! Straight moves of any shape against any other.

use super::earliest::Earliest;
use super::impact::{Impact, Motion, Stop};
use super::inside;
use super::pair::{Pair, Piece, snapped};
use super::seam::LastExposed;
use crate::d3::convex::Spots;
use crate::d3::math::round_normal;
use crate::d3::shapes::solid::Solid;
use crate::d3::{Placed, RawHit};
use crate::tolerance::EPSILON;
use glam::DVec3;

#[inline]
pub fn first_stop(pair: &Pair, motion: &Motion, limit: f64) -> Option<Stop> {
    let (Solid::One(a), Solid::One(b)) = (&pair.a, &pair.b) else { return first_of_parts(pair, motion, limit) };
    let [a, b] = [(&pair.a, a), (&pair.b, b)].map(|(whole, convex)| Piece { whole, number: 0, convex });
    motion.stop(a, b, limit)
}

fn first_of_parts(pair: &Pair, motion: &Motion, limit: f64) -> Option<Stop> {
    if inside::overlap(pair, motion.tolerance).is_some() {
        return Some(Stop::Inside);
    }
    let (mut earliest, mut is_inside, mut exposed) = (Earliest::default(), false, LastExposed::default());
    pair.meetings(motion.delta, 0.0, limit, |a, b, latest| {
        match motion.stop(a, b, latest) {
            Some(Stop::Inside) => is_inside = true,
            Some(Stop::At(impact)) if earliest.wants(&impact) => {
                let is_ghost =
                    !exposed.admits(a, motion.delta * impact.time, b, &impact.gap, || !motion.is_ghost(a, b, &impact));
                if !is_ghost || !motion.skims(a, b, &impact) {
                    earliest.add(impact, is_ghost);
                }
            }
            _ => {}
        }
        if is_inside { -1.0 } else { earliest.limit(limit) }
    });
    if is_inside {
        Some(Stop::Inside)
    } else if earliest.has_only_ghosts() && limit < 1.0 {
        // The impact that would take its place may lie just past the limit.
        first_of_parts(pair, motion, 1f32.next_up().into())
    } else {
        let approach = earliest.ghost_normal().map_or(0.0, |normal| normal.dot(motion.delta));
        earliest.first(approach, motion.tolerance).map(Stop::At)
    }
}

/// The hit for an impact after `a` has moved by `way`. Its position may overlap by rounding.
pub fn touching(impact: &Impact, pair: &Pair, way: DVec3, a: &Placed<'_>) -> Option<RawHit> {
    let Impact { time, gap, parts } = *impact;
    let (point, normal) = if pair.a.is_point() {
        (gap.on_b(), gap.normal)
    } else {
        // The middle of a flat contact, rather than whichever corner came first.
        pair.with_parts(parts, |a, b| {
            (Spots::new(&a.convex.moved(way), b.convex, &gap, gap.distance).mean().position, snapped(a, b, gap.normal))
        })?
    };
    Some(RawHit {
        time: time as f32 + 0.0,
        point: pair.to_world(point),
        normal: round_normal(-normal),
        position: (a.pose.position.as_dvec3() + way).as_vec3(),
        started_inside: false,
        parts,
    })
}

/// Gives the impact on each part that is met on its true surface by time `limit`. `each` returns the new limit.
pub fn each_impact(pair: &Pair, motion: &Motion, mut limit: f32, mut each: impl FnMut(&Impact) -> f32) {
    // A time is rounded before it is compared.
    let (mut exposed, padded) = (LastExposed::default(), |limit: f32| f64::from(limit) + EPSILON);
    pair.meetings(motion.delta, 0.0, padded(limit), |a, b, latest| {
        if let Some(Stop::At(impact)) = motion.stop(a, b, latest)
            && impact.time as f32 <= limit
            && exposed.admits(a, motion.delta * impact.time, b, &impact.gap, || !motion.is_ghost(a, b, &impact))
        {
            limit = limit.min(each(&impact));
        }
        padded(limit)
    });
}
