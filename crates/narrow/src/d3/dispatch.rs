//! Which routine serves which pair of shapes.
//!
//! | pair | gap and contact | ray or straight move |
//! |---|---|---|
//! | two spheres | in f32, here | as for any convex pair |
//! | spheres, and cuboids and capsules square to the axes | `block` | as for any convex pair |
//! | point or sphere, and any convex shape | closed form; GJK outside a hull | a point: `convex::ray` |
//! | capsule, and capsule or cuboid | closed form | conservative advancement: `convex::advance` |
//! | cuboid, and cuboid, small hull or triangle | SAT | the same |
//! | cylinder, and capsule or a parallel cuboid or cylinder | closed form | the same |
//! | cylinder, and cuboid, small hull or triangle | GJK, then SAT if they overlap | the same |
//! | capsule or cylinder, and triangle | the face, then the edges | the same |
//! | any other convex pair, or one that a closed form passes on | GJK, then EPA if they overlap | the same |
//! | point, and mesh or height field | as below | `surface::ray`; near an edge, as below |
//! | point, and tile map | as below | `surface::march`; near an edge or a shaped tile, as below |
//! | anything, and compound, mesh, height field or tile map | `surface::contact`, over pairs of parts | `surface::cast` |
//!
//! `convex::distance` picks among the convex rows. A move that turns goes to `surface::sweep`, for every pair.

use super::convex::gap;
use super::math::{offset, round_normal, span, unit};
use super::shapes::assembly::Assembly;
use super::shapes::parts::{Parts, Source};
use super::shapes::shape::{Form, Kind, Shape};
use super::shapes::solid::Solid;
use super::surface::impact::{Impact, Motion, Stop};
use super::surface::inside::octant;
use super::surface::march::march;
use super::surface::pair::{Found, Pair};
use super::surface::ray::{self, Shot};
use super::surface::turning::Track;
use super::surface::{cast, contact, sweep};
use super::{Placed, Pose, RawClosest, RawHit, RawManifold};
use crate::block::BlockTest;
use crate::hit::Halt;
use crate::scalar::min;
use crate::tolerance::space::{DIRECTION_ROUNDING, ROUND_UP, ROUNDING, SKEW};
use crate::touch;
use glam::{DVec3, Vec3};

#[inline]
pub fn contact(a: Placed<'_>, b: Placed<'_>, margin: f32) -> Option<RawManifold> {
    match of_balls(&a, &b) {
        Some(manifold) => (manifold.depth() > -margin).then_some(manifold),
        None => of_solids(&a, &b, margin),
    }
}

#[inline]
fn of_balls(a: &Placed<'_>, b: &Placed<'_>) -> Option<RawManifold> {
    let (&Kind::Sphere { radius: radius_a }, &Kind::Sphere { radius: radius_b }) = (&a.shape.0, &b.shape.0) else {
        return None;
    };
    Some(RawManifold::of_balls(a.pose.position, radius_a, b.pose.position, radius_b))
}

#[inline(never)]
fn of_solids(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<RawManifold> {
    if are_far_apart(a, b, margin) {
        return None;
    }
    if let Some(found) = BlockTest::contact(a, b, margin) {
        return found;
    }
    for shape in [a.shape, b.shape] {
        match shape.source().form() {
            Some(Form::Hull(hull)) => hull.load(),
            Some(Form::Parts(_)) => return of_parts(a, b, margin),
            _ => {}
        }
    }
    let pair = Pair::new(a, b);
    let (Solid::One(a), Solid::One(b)) = (&pair.a, &pair.b) else { return None };
    let gap = gap(a, b, margin.into());
    Some(pair.manifold(a, b, gap.as_ref().filter(|gap| (gap.distance as f32) < margin)?, range_of(margin)))
}

#[inline(never)]
fn of_parts(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<RawManifold> {
    let ([a, b], restore) = in_order(a, b);
    let pair = Pair::new(a, b);
    let found = contact::main_gap(&pair, range_of(margin))?.found;
    manifold_within(&pair, &found, margin).map(restore)
}

/// Whether [`contact()`] finds a manifold.
#[inline]
pub fn overlaps(a: Placed<'_>, b: Placed<'_>) -> bool {
    if a.shape.is_convex() && b.shape.is_convex() {
        return contact(a, b, 0.0).is_some();
    }
    let ([a, b], _) = in_order(&a, &b);
    !are_far_apart(a, b, 0.0) && contact::overlaps(&Pair::new(a, b))
}

pub fn manifolds(a: Placed<'_>, b: Placed<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    if a.shape.is_convex() && b.shape.is_convex() {
        contact(a, b, margin).map(each);
    } else if !are_far_apart(&a, &b, margin) {
        let ([a, b], restore) = in_order(&a, &b);
        let pair = Pair::new(a, b);
        contact::each_gap(&pair, range_of(margin), |found| {
            manifold_within(&pair, found, margin).map(restore).map(&mut *each);
        });
    }
}

/// The pair in an order that depends only on the shapes, so that swapping them only flips a manifold, and the call that
/// restores a manifold's order. The one of parts, or else the larger, comes second.
#[inline]
fn in_order<'p, 'a>(
    a: &'p Placed<'a>,
    b: &'p Placed<'a>,
) -> ([&'p Placed<'a>; 2], impl Fn(RawManifold) -> RawManifold + Copy) {
    let rank = |it: &Placed<'_>| (it.shape.reach(), it.pose.position(), it.pose.rotation(), it.shape.fingerprint());
    let is_swapped = !a.shape.is_convex() && (b.shape.is_convex() || rank(a) > rank(b));
    (if is_swapped { [b, a] } else { [a, b] }, move |manifold: RawManifold| match is_swapped {
        true => RawManifold { normal: Vec3::ZERO - manifold.normal, ..manifold.flipped() },
        false => manifold,
    })
}

#[inline]
fn range_of(margin: f32) -> f64 {
    f64::from(margin).max(0.0)
}

#[inline]
fn manifold_within(pair: &Pair, found: &Found, margin: f32) -> Option<RawManifold> {
    ((found.gap.distance as f32) < margin).then(|| pair.manifold_of(found, range_of(margin)))?
}

/// A quick look at the spheres around the shapes.
#[inline]
fn are_far_apart(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> bool {
    let reach = (a.shape.reach() + b.shape.reach() + margin.max(0.0)) * ROUND_UP;
    a.pose.position.distance_squared(b.pose.position) > reach * reach + f32::MIN_POSITIVE
}

pub fn closest(a: Placed<'_>, b: Placed<'_>, limit: f32) -> Option<RawClosest> {
    let touching = |manifold: RawManifold| RawClosest {
        distance: 0.0,
        points: [manifold.deepest().position; 2],
        parts: manifold.parts,
    };
    let found = match of_balls(&a, &b) {
        Some(manifold) if manifold.depth() >= 0.0 => touching(manifold),
        Some(manifold) => {
            let (middle, half) = (manifold.deepest().position, manifold.normal * (0.5 * manifold.depth()));
            RawClosest { distance: -manifold.depth(), points: [middle + half, middle - half], parts: [0; 2] }
        }
        None => {
            // The distance of two blocks is the one that their contact has.
            let (pair, blocks) = (Pair::new(&a, &b), BlockTest::contact(&a, &b, f32::INFINITY).flatten());
            let Found { gap, parts } = pair.min_gap(blocks.map_or(limit.next_up(), |_| f32::INFINITY).into())?;
            if gap.distance > 0.0 {
                let points = [gap.on_a, gap.on_b()].map(|point| pair.to_world(point));
                RawClosest { distance: blocks.map_or(gap.distance as f32, |it| -it.depth()), points, parts }
            } else {
                touching(pair.manifold_of(&Found { gap, parts }, 0.0)?)
            }
        }
    };
    (found.distance <= limit).then_some(found)
}

/// Inlined, so that a game pays only for the parts of a hit that it reads.
#[inline(always)]
pub fn cast_ray(origin: Vec3, delta: Vec3, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    match shoot(origin, delta, b, limit) {
        Shot::Miss => None,
        Shot::Unsure => cast_any(&Placed::whole(&Shape::point(), origin.into()), delta, b, limit),
        Shot::Hit { time, normal, part } => {
            let (way, normal) = (delta.as_dvec3(), normal / normal.length());
            let (point, approach) = ((origin.as_dvec3() + way * time).as_vec3() + 0.0, -way.dot(normal));
            let normal = round_normal(normal);
            let position = point + way_back(way, normal, approach) * thin_clearance(point, b, 0.0);
            Some(RawHit { time: time as f32, point, normal, position, started_inside: false, parts: [0, part] })
        }
    }
}

/// Unsure of anything but a mesh, a height field or a tile map.
#[inline(never)]
fn shoot(origin: Vec3, delta: Vec3, b: &Placed<'_>, limit: f32) -> Shot {
    match b.shape.form() {
        // Most levels stand so, and this copy of the search is compiled without any change of frame.
        Some(Form::Parts(parts)) if parts.is_surface() && b.pose.is_unturned() => {
            ray::shoot(&Assembly::unturned(parts, b.select), b.pose.position, origin, delta, limit)
        }
        Some(Form::Parts(parts @ Parts { source: Source::Tiles(map), .. })) if b.pose.is_unturned() => {
            march(&Assembly::unturned(parts, b.select), map, b.pose.position, origin, delta, limit)
        }
        _ if b.shape.is_convex() => Shot::Unsure,
        _ => shoot_turned(origin, delta, b, limit),
    }
}

#[inline(never)]
fn shoot_turned(origin: Vec3, delta: Vec3, b: &Placed<'_>, limit: f32) -> Shot {
    let Solid::Many(whole) = &Solid::of(b, b.pose.position) else { return Shot::Unsure };
    match &whole.parts.source {
        Source::Mesh(_) | Source::Field(_) => ray::shoot(whole, b.pose.position, origin, delta, limit),
        Source::Tiles(map) => march(whole, map, b.pose.position, origin, delta, limit),
        Source::Compound(_) => Shot::Unsure,
    }
}

#[inline]
pub fn cast(a: &Placed<'_>, delta: Vec3, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    match a.shape.0 {
        Kind::Sphere { radius: 0.0 } => cast_ray(a.pose.position, delta, b, limit),
        _ => cast_any(a, delta, b, limit),
    }
}

#[inline(never)]
fn cast_any(a: &Placed<'_>, delta: Vec3, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    if passes_wide(a, delta.as_dvec3(), b) {
        return None;
    }
    let pair = Pair::new(a, b);
    let motion = given_motion(&pair, a, delta, b);
    let hit = match cast::first_stop(&pair, &motion, limit.min(1.0).next_up().into())? {
        Stop::Inside => started_inside(a, b),
        Stop::At(impact) => {
            let way = motion.delta * impact.time;
            let hit = cast::touching(&impact, &pair, way, a).filter(|hit| hit.time <= limit.min(1.0))?;
            Some(settled(RawHit { position: rounded_outward(&hit, a, way, &motion), ..hit }, &pair, a, way, b))
        }
    };
    hit.filter(|hit| hit.time <= limit)
}

pub fn cast_parts(a: &Placed<'_>, delta: Vec3, b: &Placed<'_>, each: &mut dyn FnMut(RawHit) -> f32) {
    let Some(first) = cast(a, delta, b, 1.0) else { return };
    let mut limit = each(first).min(1.0);
    if b.shape.is_convex() || limit < first.time {
        return;
    }
    let pair = Pair::new(a, b);
    let motion = given_motion(&pair, a, delta, b);
    if first.started_inside {
        manifolds(*a, *b, -motion.tolerance as f32, &mut |manifold| {
            if (manifold.parts != first.parts || manifold.normal != -first.normal) && limit >= 0.0 {
                limit = limit.min(each(touch::started_inside(&manifold, a.pose.position)));
            }
        });
    }
    cast::each_impact(&pair, &motion, limit, |impact| {
        let hit = (impact.parts != first.parts).then(|| cast::touching(impact, &pair, motion.delta * impact.time, a));
        hit.flatten().map_or(1.0, |hit| {
            // Earlier parts may well overlap here, so it stops clear of this one alone.
            let clearance = touch::tolerance(hit.position, b.pose.position, a.shape.reach());
            each(RawHit { position: hit.position + hit.normal * clearance, ..hit })
        })
    });
}

/// A move by a `delta` that the game gave, so that only its direction is rounded.
#[inline]
fn given_motion(pair: &Pair, a: &Placed<'_>, delta: Vec3, b: &Placed<'_>) -> Motion {
    let (delta, tolerance) = (delta.as_dvec3(), tolerance(a, b));
    Motion { delta, tolerance, slack: DIRECTION_ROUNDING * delta.length(), is_ray: pair.a.is_point() }
}

#[inline]
fn tolerance(a: &Placed<'_>, b: &Placed<'_>) -> f64 {
    touch::tolerance(a.pose.position, b.pose.position, a.shape.reach().min(b.shape.reach())).into()
}

/// Whether the line of a move keeps the spheres around the shapes apart: its distance from `b` is
/// `|delta × between| / |delta|`.
#[inline]
fn passes_wide(a: &Placed<'_>, delta: DVec3, b: &Placed<'_>) -> bool {
    let between = offset(a.pose.position, b.pose.position);
    let reach = f64::from((a.shape.reach() + b.shape.reach()) * ROUND_UP) + SKEW * span(between);
    delta.cross(between).length_squared() > reach * reach * delta.length_squared()
}

fn started_inside(a: &Placed<'_>, b: &Placed<'_>) -> Option<RawHit> {
    // Two spheres, whose depth is found in f32, may not overlap there.
    let manifold = contact(*a, *b, 0.0).or_else(|| contact(*a, *b, f32::INFINITY))?;
    Some(touch::started_inside(&manifold, a.pose.position))
}

/// A hit's position on its own side of the plane of contact, which spares [`settled`] a search for the way out.
#[inline]
fn rounded_outward(hit: &RawHit, a: &Placed<'_>, way: DVec3, motion: &Motion) -> Vec3 {
    let (mut position, mut nudge) = (hit.position, 0.25 * motion.tolerance as f32);
    for _ in 0..3 {
        let depth = (way - offset(a.pose.position, position)).dot(hit.normal.into());
        if motion.is_ray || depth <= SKEW * motion.tolerance {
            break;
        }
        (position, nudge) = (position + hit.normal * (depth as f32 + nudge), 2.0 * nudge);
    }
    position
}

/// Moves a hit's position clear of `b`. The poses are those at the time of the hit, apart from `a`'s position.
fn settled(hit: RawHit, pair: &Pair, a: &Placed<'_>, way: DVec3, b: &Placed<'_>) -> RawHit {
    let at = |position| Placed { pose: Pose { position, ..a.pose }, ..*a };
    let (mut position, tolerance) = (hit.position, tolerance(&at(hit.position), b));
    let is_thin = |solid: &Solid, part| solid.part(part).is_some_and(|part| part.is_thinner_than(4.0 * tolerance));
    if hit.time > 0.0 && is_thin(&pair.a, hit.parts[0]) && is_thin(&pair.b, hit.parts[1]) {
        position +=
            way_back(way, hit.normal, -way.dot(hit.normal.into())) * thin_clearance(position, b, a.shape.reach());
    }
    if pair.a.is_point() && pair.b.is_hollow() {
        return RawHit { position, ..hit };
    }
    let is_clear = |position| pair.b.has_parts() && !overlaps(at(position), *b);
    // A thin shape that rounding has put in a seam gets the depth of a whole part, but is only just inside.
    let fits_a_seam = pair.b.has_parts() && !pair.b.is_hollow() && is_thin(&pair.a, hit.parts[0]);
    let overlap = |position| {
        let mut manifold = if is_clear(position) { None } else { contact(at(position), *b, 0.0) }?;
        if fits_a_seam {
            manifold.points[0].depth = min(manifold.depth(), 4.0 * tolerance as f32);
        }
        Some(manifold)
    };
    // Where parts meet in a corner, each face out of it may count as buried, so it tries each octant around it.
    let out_of_corner = || {
        let ways = (0..8).map(|bits| b.pose.frame(b.pose.position).rotate(octant(bits) * (8.0 * tolerance)).as_vec3());
        ways.map(|way| position + way).find(|&position| fits_a_seam && is_clear(position))
    };
    let clear = touch::first_clear(position, tolerance as f32, way.as_vec3(), overlap).or_else(out_of_corner);
    RawHit { position: clear.unwrap_or(position), ..hit }
}

/// Shapes of no width do not overlap when they have just crossed, so one of this `reach` stops so far short of `b`.
#[inline]
fn thin_clearance(position: Vec3, b: &Placed<'_>, reach: f32) -> f32 {
    let own = b.shape.reach();
    let noise = (100.0 * ROUNDING) as f32 * (reach + own);
    touch::tolerance(position, b.pose.position, min(reach, own)) + noise
}

/// A step that gains a unit along `normal`, of which `way` loses `approach`. Backing along the way keeps a shape out of
/// any other part, but gains too little at a shallow angle.
#[inline]
fn way_back(way: DVec3, normal: Vec3, approach: f64) -> Vec3 {
    if approach > 0.0 && approach * approach > 0.09 * way.length_squared() {
        (way * (-1.0 / approach)).as_vec3()
    } else {
        normal - 2.0 * unit(way).unwrap_or_default().as_vec3()
    }
}

pub fn sweep(a: &Placed<'_>, a_end: &Pose, b: &Placed<'_>, b_end: &Pose, halt: Halt) -> Option<RawHit> {
    let (way_a, way_b) = (offset(a.pose.position, a_end.position), offset(b.pose.position, b_end.position));
    let delta = way_a - way_b;
    if passes_wide(a, delta, b) {
        return None;
    }
    let (pair, at_start) = (Pair::new(a, b), tolerance(a, b));
    // The way is the difference of rounded positions, so a slide may seem to sink by as much as they are rounded.
    let slack = at_start.max(tolerance(&Placed { pose: *a_end, ..*a }, &Placed { pose: *b_end, ..*b }));
    let spin = |shape: &Placed<'_>, end| match shape.shape.0 {
        Kind::Sphere { .. } => None,
        _ => shape.pose.spin_to(end),
    };
    let (impact, pair, moved): (Impact, _, _) = match (spin(a, a_end), spin(b, b_end)) {
        (None, None) => {
            let is_ray = pair.a.is_point() || (pair.b.is_point() && way_b != DVec3::ZERO);
            let motion = Motion { delta, tolerance: at_start, slack, is_ray };
            match cast::first_stop(&pair, &motion, 1f32.next_up().into())? {
                Stop::Inside => return started_inside(a, b),
                Stop::At(impact) => (impact, pair, delta * impact.time),
            }
        }
        _ if contact(*a, *b, -at_start as f32).is_some() => return started_inside(a, b),
        (spin_a, spin_b) => {
            let viewpoint = pair.viewpoint;
            let tracks = [Track::new(a, viewpoint, delta, spin_a), Track::new(b, viewpoint, DVec3::ZERO, spin_b)];
            let impact = sweep::first_impact(&pair, &tracks, slack)?;
            (impact, Pair { a: tracks[0].at(impact.time), b: tracks[1].at(impact.time), viewpoint }, DVec3::ZERO)
        }
    };

    // So far `b` was at rest.
    let hit = cast::touching(&impact, &pair, moved, a).filter(|hit| hit.time <= 1.0)?;
    let point = (hit.point.as_dvec3() + way_b * impact.time).as_vec3();
    let position = (a.pose.position.as_dvec3() + way_a * impact.time).as_vec3();
    let hit = RawHit { point, position, ..hit };
    if halt == Halt::Touching {
        return Some(hit);
    }
    let [a, b] = [(a, a_end), (b, b_end)].map(|(it, end)| Placed { pose: it.pose.interpolate(end, hit.time), ..*it });
    Some(settled(hit, &pair, &a, delta * impact.time, &b))
}
