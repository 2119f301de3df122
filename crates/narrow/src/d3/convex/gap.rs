//! The signed distance between two convex shapes, by the fastest method that fits the pair.

use super::simplex::{Simplex, Vertex};
use super::{Convex, Core, Triangle, boxed_hull, cuboid, cylinder, gjk, rim, segment};
use crate::d3::frame::Frame;
use crate::d3::hull::{Face, Hull};
use crate::d3::math::{greatest, sign, span, unit};
use glam::DVec3;

/// How two shapes `a` and `b` lie.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Minus the depth when they overlap.
    pub distance: f64,
    /// From `a` to `b`.
    pub normal: DVec3,
    /// The point of `a` nearest to `b`, or deepest in it. Where flat faces overlap it may lie beside the overlap.
    pub on_a: DVec3,
}

impl Gap {
    #[inline]
    pub fn on_b(&self) -> DVec3 {
        self.on_a + self.normal * self.distance
    }

    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, on_a: self.on_b(), ..self }
    }

    /// The separation along a given unit vector, which is at most the signed distance.
    pub fn along(a: &Convex, b: &Convex, normal: DVec3) -> Self {
        let distance = -b.height(-normal) - a.height(normal);
        Self { distance, normal, on_a: a.core.support(normal) + normal * a.radius }
    }

    /// Between two points; `fallback` gives the normal if they are one.
    #[inline]
    pub(super) fn between(on_a: DVec3, on_b: DVec3, noise: f64, fallback: impl FnOnce() -> DVec3) -> Self {
        let distance = (on_b - on_a).length();
        Self { distance, normal: if distance > noise { (on_b - on_a) / distance } else { fallback() }, on_a }
    }
}

/// What a method needs besides the two cores.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    /// It may give up once it knows the cores to be further apart.
    pub limit: f64,
    /// Or that a plane keeps them so while `a` makes this move.
    pub way: DVec3,
    pub noise: f64,
}

impl Wanted {
    #[inline]
    pub fn rules_out(&self, separation: f64, normal: DVec3) -> bool {
        (separation > self.limit) & (separation - normal.dot(self.way) > self.limit)
    }
}

/// The gap, if it is at most `limit`. A touch within the noise of the arithmetic is exactly 0.
#[inline]
pub fn gap(a: &Convex, b: &Convex, limit: f64) -> Option<Gap> {
    gap_before(a, DVec3::ZERO, b, limit).filter(|gap| gap.distance <= limit)
}

/// The gap now, unless it is found to stay above `limit` while `a` moves by `way`.
#[inline]
pub(super) fn gap_before(a: &Convex, way: DVec3, b: &Convex, limit: f64) -> Option<Gap> {
    let (radii, noise) = (a.radius + b.radius, a.noise + b.noise + 1e-100);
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
        Core::Hull(..) => 4,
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
        (Core::Point(a), Core::Hull(hull, frame)) => point_to_hull(*a, hull, frame, wanted),
        (Core::Point(a), Core::Triangle(b)) => Some(point_to_triangle(*a, b, wanted.noise)),
        (Core::Segment(a), Core::Segment(b)) => Some(segment::from_segment(a, b, wanted.noise)),
        (Core::Segment(a), Core::Cylinder(b)) => {
            cylinder::from_parallel_segment(a, b).or_else(|| rim::from_segment(a, b, wanted.noise)).or_else(iterate)
        }
        (Core::Segment(ends), Core::Hull(hull, frame)) => segment_to_hull(ends, hull, frame, wanted),
        (Core::Segment(a), Core::Cuboid(b)) => cuboid::from_segment(a, b, anyhow()),
        (Core::Cylinder(a), Core::Cylinder(b)) => cylinder::from_parallel_cylinder(a, b).or_else(iterate),
        (Core::Cylinder(cylinder), Core::Cuboid(b)) => cylinder::to_parallel_cuboid(cylinder, b, wanted.noise)
            .or_else(|| cuboid::over_face(a, b, wanted.noise))
            .or_else(iterate),
        (Core::Cuboid(first), Core::Cuboid(second)) if first.half.min(second.half).min_element() > 0.0 => {
            refine(cuboid::separating_axis(first, second, anyhow())?)
        }
        (Core::Cuboid(cuboid), Core::Hull(hull, frame)) => {
            match hull.creases().filter(|_| cuboid.half.min_element() > 0.0) {
                Some(creases) => refine(boxed_hull::separating_axis(cuboid, hull, frame, creases, anyhow())?),
                None => iterate(),
            }
        }
        (_, Core::Triangle(triangle)) => to_triangle(a, triangle, wanted),
        _ => iterate(),
    }
}

fn point_to_hull(point: DVec3, hull: &Hull, frame: &Frame, wanted: Wanted) -> Option<Gap> {
    let local = frame.local(point);
    let (face, distance) = greatest(hull.faces().iter().map(|face| face.normal.dot(local) - face.offset));
    let normal = -frame.rotate(hull.faces()[face].normal);
    if wanted.rules_out(distance, normal) {
        return None;
    }
    if distance <= 0.0 {
        return Some(Gap { distance, normal, on_a: point });
    }
    // The nearest point is seldom far from that face, so the search starts there.
    let corners = hull.outline(&hull.faces()[face]).take(3).map(|corner| frame.point(corner));
    gjk::gap_from(&Core::Point(point), &Core::Hull(hull, *frame), Simplex::from_point(point, corners), normal, wanted)
}

fn segment_to_hull(ends: &[DVec3; 2], hull: &Hull, frame: &Frame, wanted: Wanted) -> Option<Gap> {
    let (middle, arm) = (frame.local((ends[0] + ends[1]) * 0.5), frame.unrotate((ends[1] - ends[0]) * 0.5));
    let above = |face: &Face| face.normal.dot(middle) - face.normal.dot(arm).abs() - face.offset;
    let (face, distance) = greatest(hull.faces().iter().map(above));
    let (face, a) = (&hull.faces()[face], Core::Segment(*ends));
    let normal = -frame.rotate(face.normal);
    if wanted.rules_out(distance, normal) {
        return None;
    }
    let start = Simplex::from_point(a.support(normal), hull.outline(face).take(3).map(|corner| frame.point(corner)));
    gjk::gap_from(&a, &Core::Hull(hull, *frame), start, normal, wanted)
}

fn point_to_triangle(point: DVec3, triangle: &Triangle, noise: f64) -> Gap {
    let toward = Simplex::nearest_of(triangle.corners.map(|corner| corner - point)).point;
    let distance = toward.length();
    let normal = unit(toward).filter(|_| distance > noise).unwrap_or(-triangle.normal);
    Gap { distance, normal, on_a: point }
}

/// Tries the face first: it is the usual answer, and it wins a tie with an edge.
fn to_triangle(a: &Core, triangle: &Triangle, wanted: Wanted) -> Option<Gap> {
    let toward = |normal: DVec3| {
        let on_a = a.support(normal);
        Gap { distance: (triangle.corners[0] - on_a).dot(normal), normal, on_a }
    };
    let near = toward(triangle.normal * sign((triangle.corners[0] - a.centre()).dot(triangle.normal)));
    if wanted.rules_out(near.distance, near.normal) {
        return None;
    }
    if near.distance >= -wanted.noise && triangle.covers(near.on_a) {
        return Some(near);
    }
    let b = Core::Triangle(*triangle);
    let found = match to_edges(a, triangle, wanted.noise) {
        Some(found) => found,
        None => gjk::gap(a, &b, b.centre() - a.centre(), wanted)?,
    };
    let ties = near.distance >= found.distance - 2.0 * wanted.noise;
    Some(if ties { Gap { on_a: found.on_a, ..near } } else { found })
}

/// The gap from a cylinder to the nearest edge, if a plane proves that it is the gap to the whole triangle.
fn to_edges(a: &Core, triangle: &Triangle, noise: f64) -> Option<Gap> {
    let (Core::Cylinder(cylinder), [p, q, r]) = (a, triangle.corners) else { return None };
    for edge in [[p, q], [q, r], [r, p]] {
        let gap =
            cylinder::from_parallel_segment(&edge, cylinder).or_else(|| rim::from_segment(&edge, cylinder, noise));
        let gap = gap.filter(|gap| gap.distance >= -noise)?.flipped();
        if Vertex::lowest(a, &Core::Triangle(*triangle), gap.normal).point.dot(gap.normal) >= gap.distance - noise {
            return Some(gap);
        }
    }
    None
}
