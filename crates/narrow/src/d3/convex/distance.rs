//! The signed distance between two convex shapes, by the fastest method that fits the pair.

use super::gap::{Gap, Wanted};
use super::simplex::Simplex;
use super::{boxed_hull, cuboid, cylinder, gjk, rim, segment, triangle};
use crate::d3::math::{arg_max, span};
use crate::d3::shapes::hull::Face;
use crate::d3::shapes::primitive::{Convex, Core, Polyhedron};
use crate::d3::shapes::stretched::Stretched;
use crate::tolerance::space::TINY;
use glam::DVec3;

/// The gap, if it is at most `limit`. A touch within the noise of the arithmetic is exactly 0.
#[inline]
pub fn gap(a: &Convex, b: &Convex, limit: f64) -> Option<Gap> {
    gap_before(a, DVec3::ZERO, b, limit).filter(|gap| gap.distance <= limit)
}

/// The gap now, unless it is found to stay above `limit` while `a` moves by `way`.
#[inline]
pub(super) fn gap_before(a: &Convex, way: DVec3, b: &Convex, limit: f64) -> Option<Gap> {
    let (radii, noise) = (a.radius + b.radius, a.noise + b.noise + TINY);
    let wanted = Wanted { limit: limit + radii + 2.0 * noise, way, noise };
    let cores = if rank(&a.core) <= rank(&b.core) {
        between_cores(&a.core, &b.core, wanted)?
    } else {
        between_cores(&b.core, &a.core, Wanted { way: -way, ..wanted })?.flipped()
    };
    let distance = cores.distance - radii;
    let distance = if distance.abs() <= 2.0 * noise { 0.0 } else { distance };
    Some(Gap { distance, normal: cores.normal, on_a: cores.on_a + cores.normal * a.radius })
}

#[inline]
fn rank(core: &Core) -> u8 {
    match core {
        Core::Point(_) => 0,
        Core::Segment(_) => 1,
        Core::Cylinder(_) => 2,
        Core::Cuboid(_) => 3,
        Core::Hull(_) | Core::Stretched(_) => 4,
        Core::Triangle(_) => 5,
    }
}

fn between_cores(a: &Core, b: &Core, wanted: Wanted) -> Option<Gap> {
    let iterate = || gjk::gap(a, b, b.centre() - a.centre(), wanted);
    // SAT tries many axes, so it gives up only on the whole way's length.
    let anyhow = || Wanted { limit: wanted.limit + span(wanted.way), ..wanted };
    // Between shapes that are apart, SAT gives only a bound, and GJK goes on from its axis.
    let refine = |best: Gap| if best.distance <= 0.0 { Some(best) } else { gjk::gap(a, b, best.normal, wanted) };
    match (a, b) {
        (Core::Point(a), Core::Point(b)) => Some(Gap::between(*a, *b, wanted.noise, || DVec3::Y)),
        (Core::Point(a), Core::Segment(b)) => Some(segment::from_point(*a, b, wanted.noise)),
        (Core::Point(a), Core::Cylinder(b)) => Some(cylinder::from_point(*a, b)),
        (Core::Point(a), Core::Cuboid(b)) => Some(cuboid::from_point(*a, b, wanted.noise)),
        (Core::Point(a), Core::Hull(b)) => point_to_hull(*a, b, wanted),
        (Core::Point(a), Core::Stretched(b)) => point_in_stretched(*a, b).or_else(iterate),
        (Core::Point(a), Core::Triangle(b)) => Some(triangle::from_point(*a, b, wanted.noise)),
        (Core::Segment(a), Core::Segment(b)) => Some(segment::from_segment(a, b, wanted.noise)),
        (Core::Segment(a), Core::Cylinder(b)) => {
            cylinder::from_parallel_segment(a, b).or_else(|| rim::from_segment(a, b, wanted.noise)).or_else(iterate)
        }
        (Core::Segment(ends), Core::Hull(b)) => segment_to_hull(ends, b, wanted),
        (Core::Segment(a), Core::Cuboid(b)) => cuboid::from_segment(a, b, anyhow()),
        (Core::Cylinder(a), Core::Cylinder(b)) => cylinder::from_parallel_cylinder(a, b).or_else(iterate),
        (Core::Cylinder(cylinder), Core::Cuboid(b)) => cylinder::to_parallel_cuboid(cylinder, b, wanted.noise)
            .or_else(|| cuboid::over_face(a, b, wanted.noise))
            .or_else(iterate),
        (Core::Cuboid(first), Core::Cuboid(second)) if first.half.min(second.half).min_element() > 0.0 => {
            if first.frame.axes == second.frame.axes {
                return Some(cuboid::aligned(first, second, wanted.noise));
            }
            refine(cuboid::separating_axis(first, second, anyhow())?)
        }
        (Core::Cuboid(cuboid), Core::Hull(b)) => match b.hull.creases().filter(|_| cuboid.half.min_element() > 0.0) {
            Some(creases) => refine(boxed_hull::separating_axis(cuboid, b, creases, anyhow())?),
            None => iterate(),
        },
        (_, Core::Triangle(b)) => triangle::from_core(a, b, wanted),
        _ => iterate(),
    }
}

fn point_to_hull(point: DVec3, b @ Polyhedron { hull, frame, scale }: &Polyhedron, wanted: Wanted) -> Option<Gap> {
    let local = frame.local(point);
    let (face, distance) = arg_max(hull.faces().iter().map(|face| face.normal.dot(local) - face.offset * scale));
    let normal = -frame.rotate(hull.faces()[face].normal);
    if wanted.rules_out(distance, normal) {
        return None;
    }
    if distance <= 0.0 {
        return Some(Gap { distance, normal, on_a: point });
    }
    // The nearest point is seldom far from that face, so the search starts there.
    let corners = hull.outline(&hull.faces()[face]).take(3).map(|corner| b.corner(corner));
    gjk::gap_from(&Core::Point(point), &Core::Hull(*b), Simplex::from_point(point, corners), normal, wanted)
}

/// `None` if the point is outside.
fn point_in_stretched(point: DVec3, b: &Stretched) -> Option<Gap> {
    let local = b.frame.dual().local(point);
    b.hull.faces().iter().all(|face| face.normal.dot(local) <= b.offset(face)).then_some(())?;
    let gaps =
        b.planes().map(|(normal, height)| Gap { distance: normal.dot(point) - height, normal: -normal, on_a: point });
    gaps.reduce(|best, next| if next.distance > best.distance { next } else { best })
}

fn segment_to_hull(
    ends: &[DVec3; 2],
    b @ Polyhedron { hull, frame, scale }: &Polyhedron,
    wanted: Wanted,
) -> Option<Gap> {
    let (middle, arm) = (frame.local((ends[0] + ends[1]) * 0.5), frame.unrotate((ends[1] - ends[0]) * 0.5));
    let above = |face: &Face| face.normal.dot(middle) - face.normal.dot(arm).abs() - face.offset * scale;
    let (face, distance) = arg_max(hull.faces().iter().map(above));
    let (face, a) = (&hull.faces()[face], Core::Segment(*ends));
    let normal = -frame.rotate(face.normal);
    if wanted.rules_out(distance, normal) {
        return None;
    }
    let start = Simplex::from_point(a.support(normal), hull.outline(face).take(3).map(|corner| b.corner(corner)));
    gjk::gap_from(&a, &Core::Hull(*b), start, normal, wanted)
}
