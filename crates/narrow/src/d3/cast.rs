//! Straight moves of any shape against any other.

use super::convex::Spots;
use super::earliest::Earliest;
use super::math::{offset, round_normal, span, unit};
use super::pair::{self, Pair};
use super::seam::{LastExposed, Piece};
use super::solid::Solid;
use super::strike::{Motion, Stop, Strike};
use super::{Placed, Pose, RawHit, inside};
use crate::touch;
use glam::{DVec3, Vec3};

#[inline]
pub(super) fn cast(a: &Placed<'_>, delta: Vec3, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    if passes_wide(a, delta.as_dvec3(), b) {
        return None;
    }
    let pair = Pair::new(a, b);
    let motion = given_motion(&pair, a, delta, b);
    let stop = first_stop(&pair, &motion, limit.min(1.0).next_up().into())?;
    hit(&stop, &pair, &motion, a, b).filter(|hit| hit.time <= limit)
}

pub(super) fn cast_parts(a: &Placed<'_>, delta: Vec3, b: &Placed<'_>, each: &mut dyn FnMut(RawHit) -> f32) {
    let Some(first) = cast(a, delta, b, 1.0) else { return };
    let mut limit = f64::from(each(first).min(1.0));
    if b.shape.is_convex() || limit < first.time.into() {
        return;
    }
    let pair = Pair::new(a, b);
    let motion = given_motion(&pair, a, delta, b);
    if first.started_inside {
        pair::manifolds(*a, *b, -motion.tolerance as f32, &mut |manifold| {
            if manifold.parts != first.parts && limit >= 0.0 {
                limit = limit.min(each(touch::started_inside(&manifold, a.pose.position)).into());
            }
        });
    }
    let mut exposed = LastExposed::default();
    pair.meetings(motion.delta, 0.0, limit + f64::from(f32::EPSILON), |part_a, part_b, latest| {
        if let Some(Stop::At(strike)) = motion.stop(part_a, part_b, latest)
            && strike.parts != first.parts
            && f64::from(strike.time as f32) <= limit
            && exposed.admits(part_a, motion.delta * strike.time, part_b, &strike.gap, || {
                !motion.is_ghost(part_a, part_b, &strike)
            })
            && let Some(hit) = touching(&strike, &pair, motion.delta * strike.time, a)
        {
            // Earlier parts may well overlap here, so it stops clear of this one alone.
            let position = hit.position + hit.normal * touch::tolerance(hit.position, b.pose.position, a.shape.reach());
            limit = limit.min(each(RawHit { position, ..hit }).into());
        }
        limit + f64::from(f32::EPSILON)
    });
}

/// A move by a `delta` that the game gave, so that only its direction is rounded.
#[inline]
fn given_motion(pair: &Pair, a: &Placed<'_>, delta: Vec3, b: &Placed<'_>) -> Motion {
    let (delta, tolerance) = (delta.as_dvec3(), tolerance(a, b));
    Motion { delta, tolerance, slack: f64::from(2.0 * f32::EPSILON) * delta.length(), is_ray: pair.a.is_point() }
}

#[inline]
pub(super) fn tolerance(a: &Placed<'_>, b: &Placed<'_>) -> f64 {
    touch::tolerance(a.pose.position, b.pose.position, a.shape.reach().min(b.shape.reach())).into()
}

/// A quick look at the spheres around the shapes, which spares most misses the exact test.
#[inline]
pub(super) fn passes_wide(a: &Placed<'_>, delta: DVec3, b: &Placed<'_>) -> bool {
    let between = offset(a.pose.position, b.pose.position);
    let reach = f64::from(a.shape.reach() + b.shape.reach()) * 1.001 + 1e-6 * span(between);
    delta.cross(between).length_squared() > reach * reach * delta.length_squared()
}

#[inline]
pub(super) fn first_stop(pair: &Pair, motion: &Motion, limit: f64) -> Option<Stop> {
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
            Some(Stop::At(strike)) if earliest.wants(&strike) => {
                let is_ghost =
                    !exposed.admits(a, motion.delta * strike.time, b, &strike.gap, || !motion.is_ghost(a, b, &strike));
                if !is_ghost || !motion.skims(a, b, &strike) {
                    earliest.add(strike, is_ghost);
                }
            }
            _ => {}
        }
        if is_inside { -1.0 } else { earliest.limit(limit) }
    });
    if is_inside {
        Some(Stop::Inside)
    } else if earliest.has_only_ghosts() && limit < 1.0 {
        // The strike that would take its place may lie just past the limit.
        first_of_parts(pair, motion, 1f32.next_up().into())
    } else {
        let approach = earliest.ghost_normal().map_or(0.0, |normal| normal.dot(motion.delta));
        earliest.first(approach, motion.tolerance).map(Stop::At)
    }
}

#[inline]
fn hit(stop: &Stop, pair: &Pair, motion: &Motion, a: &Placed<'_>, b: &Placed<'_>) -> Option<RawHit> {
    let Stop::At(strike) = stop else { return started_inside(a, b) };
    let hit = touching(strike, pair, motion.delta * strike.time, a)?;
    Some(settled(hit, pair, a, motion.delta * strike.time, b))
}

pub(super) fn started_inside(a: &Placed<'_>, b: &Placed<'_>) -> Option<RawHit> {
    // Two spheres, whose depth is found in f32, may not overlap there.
    let manifold = pair::contact(*a, *b, 0.0).or_else(|| pair::contact(*a, *b, f32::INFINITY))?;
    Some(touch::started_inside(&manifold, a.pose.position))
}

/// The hit for a strike after `a` has moved by `way`. Its position may overlap by rounding.
pub(super) fn touching(strike: &Strike, pair: &Pair, way: DVec3, a: &Placed<'_>) -> Option<RawHit> {
    let Strike { time, gap, parts } = *strike;
    let (point, normal) = if pair.a.is_point() {
        (gap.on_b(), gap.normal)
    } else {
        // The middle of a flat contact, rather than whichever corner came first.
        let (moved, struck) = (pair.a.part(parts[0])?.moved(way), pair.b.part(parts[1])?);
        (Spots::new(&moved, &struck, &gap, gap.distance).mean().position, pair.levelled(gap.normal, parts))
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

/// Moves a hit's position clear of `b`. The poses are those at the time of the hit, apart from `a`'s position.
pub(super) fn settled(hit: RawHit, pair: &Pair, a: &Placed<'_>, way: DVec3, b: &Placed<'_>) -> RawHit {
    let mut a = Placed { pose: Pose { position: hit.position, ..a.pose }, ..*a };
    let tolerance = tolerance(&a, b);
    let is_thin = |solid: &Solid, part| solid.part(part).is_some_and(|part| part.is_thinner_than(4.0 * tolerance));
    if hit.time > 0.0 && is_thin(&pair.a, hit.parts[0]) && is_thin(&pair.b, hit.parts[1]) {
        // Shapes of no width do not overlap when they have just crossed, so stop short to stay on this side.
        let back = -unit(way).unwrap_or_default().as_vec3();
        // Backing along the way keeps it out of any other part, but gains too little at a shallow angle.
        let back = if back.dot(hit.normal) > 0.3 { back / back.dot(hit.normal) } else { back * 2.0 + hit.normal };
        a.pose.position += back * (tolerance as f32 + 1e-12 * (a.shape.reach() + b.shape.reach()));
    }
    if pair.a.is_point() && pair.b.is_hollow() {
        return RawHit { position: a.pose.position, ..hit };
    }
    RawHit { position: touch::clear_position(a, *b, tolerance as f32, way.as_vec3()), ..hit }
}
