//! Overlaps that no two parts show, because all of them only touch: a thin shape in a seam of a compound, closed
//! meshes that cross along their edges, and what [`crossing`] finds.

use super::pair::{Found, Pair, Piece};
use super::{crossing, seam};
use crate::d3::convex::{Gap, Spots, gap};
use crate::d3::math::{span, unit};
use crate::d3::shapes::primitive::{Convex, Core};
use crate::d3::shapes::solid::Solid;
use crate::tolerance::space::{SKEW, WELD};
use glam::DVec3;
use smallvec::SmallVec;

/// A direction in which no level is likely to have an edge or a face.
const ASKEW: DVec3 = DVec3::new(0.517_638_09, 0.669_130_61, 0.533_204_43);

/// [`ASKEW`], mirrored in the axes that `bits` names.
pub fn octant(bits: u8) -> DVec3 {
    ASKEW * DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }))
}

/// For shapes whose parts overlap by no more than rounding. Meshes can hide an overlap only if they touch.
#[inline]
pub fn hidden_overlap(pair: &Pair, is_touching: bool) -> Option<Found> {
    (is_touching || !(pair.a.is_hollow() && pair.b.is_hollow())).then(|| overlap(pair, 0.0))?
}

/// The overlap of shapes whose parts are no deeper in each other than `touch`, if they have one.
#[inline]
pub fn overlap(pair: &Pair, touch: f64) -> Option<Found> {
    match (&pair.a, &pair.b) {
        (Solid::One(thin), whole @ Solid::Many(_)) | (whole @ Solid::Many(_), Solid::One(thin))
            if thin.is_thinner_than(touch) =>
        {
            match whole.is_hollow() {
                false => in_seam(pair, touch + weld(whole), touch),
                true if thin.as_point().is_some() => None,
                true => crossing::of_thin(pair, touch + weld(whole)),
            }
        }
        (a, b) if a.is_hollow() && b.is_hollow() => {
            of_closed_meshes(pair, touch).or_else(|| crossing::of_meshes(pair, touch + weld(a) + weld(b)))
        }
        _ => None,
    }
}

/// No less than the distance within which any two parts meet.
fn weld(whole: &Solid) -> f64 {
    let Solid::Many(whole) = whole else { return 0.0 };
    let bounds = whole.parts.bounds();
    WELD * whole.frame.max_stretch() * (span(bounds.min.into()) + span(bounds.max.into()))
}

/// The length of the diagonal of a box around it.
pub fn size(whole: &Solid) -> f64 {
    let [min, max] = whole.envelope().bounds();
    min.distance(max)
}

fn comes_within(whole: &Solid, point: DVec3, range: f64) -> bool {
    let (probe, mut is_near) = (Convex::point(point), false);
    whole.near(&probe, range, |_, part| {
        is_near |= gap(&probe, part, range).is_some();
        if is_near { -1.0 } else { range }
    });
    is_near
}

fn in_seam(pair: &Pair, range: f64, touch: f64) -> Option<Found> {
    let mut best = None;
    pair.gaps(range, |a, b, gap| {
        let part = if a.whole.has_parts() { a } else { b };
        let point = Spots::new(a.convex, b.convex, gap, range).mean().position;
        let step = 64.0 * part.weld(point) + 4.0 * touch;
        if is_surrounded(part, point, step) {
            Found { gap: way_out_of_seam(a, b, gap, step), parts: [a.number, b.number] }.keep_if_best(&mut best);
        }
        range
    });
    best
}

/// A part that has others all round it has no face to leave by, and is a `step` deep.
pub fn way_out_of_seam(a: Piece, b: Piece, gap: &Gap, step: f64) -> Gap {
    seam::way_out(a, b).filter(|way| way.distance < -step).unwrap_or(Gap { distance: -step, ..*gap })
}

/// Whether a compound is solid a step away from a point of one part, on every side.
pub fn is_surrounded(part: Piece, point: DVec3, step: f64) -> bool {
    let (probe, weld) = (Convex::point(point), part.weld(point));
    let is_solid = |way: DVec3| comes_within(part.whole, point + way * step, weld);
    if !(0..8).map(octant).all(is_solid) {
        return false;
    }
    // A narrow notch can lie between those, but it opens along the sum of its faces' normals.
    let mut normals = SmallVec::<[DVec3; 16]>::new();
    part.whole.near(&probe, step, |_, other| {
        other.core.faces(|normal, height| {
            let is_new = normals.len() < normals.inline_size() && !normals.contains(&normal);
            normals.extend((is_new && (normal.dot(point) - height).abs() <= step).then_some(normal));
        });
        step
    });
    normals.iter().enumerate().all(|(k, &a)| normals[..k].iter().filter_map(|&b| unit(a + b)).all(is_solid))
}

/// Whether a point is within a closed mesh, by the parity of the triangles that a ray from it crosses. `None` if the
/// opposite ray disagrees, as the mesh is open.
fn encloses(mesh: &Solid, point: DVec3, way: DVec3) -> Option<bool> {
    let range = point.distance(mesh.envelope().core.centre()) + size(mesh);
    let [ahead, behind] = [way * range, way * -range].map(|delta| {
        let mut is_odd = false;
        mesh.along(&Convex::point(point), delta, 0.0, 1.0, |_, triangle| {
            is_odd ^= triangle.chord(point, delta).is_some_and(|chord| chord.enter > 0.0);
            1.0
        });
        is_odd
    });
    (ahead == behind).then_some(ahead)
}

/// Whether a mesh encloses what lies a step to one side of a triangle. One line would do for a bowl, so it tries four.
fn is_closed(mesh: &Solid, number: u32, step: f64) -> bool {
    let Some(Convex { core: core @ Core::Triangle(triangle), .. }) = mesh.part(number) else { return false };
    let holds = |point: DVec3| (0..4).all(|bits| encloses(mesh, point, octant(bits)) == Some(true));
    [step, -step].into_iter().any(|step| holds(core.centre() + triangle.normal * step))
}

/// The normal of a triangle that points away from its mesh: out of a closed one, and otherwise away from its middle.
/// `None` if the mesh is flat to within `touch`.
pub fn outward(part: Piece, touch: f64) -> Option<DVec3> {
    let Core::Triangle(triangle) = part.convex.core else { return None };
    let (centre, normal) = (part.convex.core.centre(), triangle.normal);
    let step = 4.0 * part.weld(centre);
    match [step, -step].map(|step| encloses(part.whole, centre + normal * step, ASKEW)) {
        [Some(false), Some(true)] => Some(normal),
        [Some(true), Some(false)] => Some(-normal),
        _ => {
            let height = (centre - part.whole.envelope().core.centre()).dot(normal);
            (height.abs() > step + touch).then(|| normal * height.signum())
        }
    }
}

/// Closed meshes cross if each has points both within and outside the other. One that only rests against the other,
/// from either side, has not. They also overlap if they are one and the same surface.
fn of_closed_meshes(pair: &Pair, touch: f64) -> Option<Found> {
    let clearance = 4.0 * (touch + weld(&pair.a) + weld(&pair.b));
    // For each mesh, whether it has a point outside the other, and one within.
    let (mut sides, mut coincide, mut crossing) = ([[false; 2]; 2], true, None);
    let mut normals = SmallVec::<[DVec3; 16]>::new();
    pair.gaps(touch, |a, b, gap| {
        for (k, own, other) in [(0, a, b), (1, b, a)] {
            let Core::Triangle(triangle) = own.convex.core else { continue };
            for point in triangle.corners.into_iter().chain([own.convex.core.centre()]) {
                if sides[k] != [true; 2] && !comes_within(other.whole, point, clearance) {
                    coincide = false;
                    encloses(other.whole, point, ASKEW).inspect(|&is_within| sides[k][usize::from(is_within)] = true);
                }
            }
            let is_new = normals.iter().all(|known| known.cross(triangle.normal).length_squared() > SKEW * SKEW);
            normals.extend((is_new && normals.len() < normals.inline_size()).then_some(triangle.normal));
        }
        Found { gap: *gap, parts: [a.number, b.number] }.keep_if_best(&mut crossing);
        touch
    });
    let is_overlap =
        |found: &Found| sides == [[true; 2]; 2] || (coincide && is_closed(&pair.a, found.parts[0], clearance));
    let Found { gap, parts } = crossing.filter(is_overlap)?;
    let ways = normals.iter().flat_map(|&normal| [normal, -normal]);
    let gaps = ways.map(|normal| Gap { distance: -pair.a.height(normal) - pair.b.height(-normal), normal, ..gap });
    gaps.reduce(|best, next| if next.distance > best.distance { next } else { best }).map(|gap| Found { gap, parts })
}
