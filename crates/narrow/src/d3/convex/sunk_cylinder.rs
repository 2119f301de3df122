//! The depth of a cylinder in a small polyhedron, by the separating axis test (SAT). EPA would crawl along the curve.
//!
//! The shortest way out of an overlap is square to a face or to a cap, or takes the side or a rim off an edge, or the
//! side off a corner. A rim off a corner is never the shortest, since seen from within, the cap or the side is nearer.

use super::gap::Gap;
use super::rim::Outline;
use super::segment;
use crate::d3::math::{arg_max, sqrt, unit};
use crate::d3::shapes::hull::MAX_CREASED_FACES;
use crate::d3::shapes::primitive::{Core, Cuboid, Cylinder, Triangle};
use crate::tolerance::space::{FLUSH, SHARP};
use glam::DVec3;
use smallvec::SmallVec;

/// A face of the polyhedron, with the normal that points into it.
#[derive(Clone, Copy)]
struct Face {
    normal: DVec3,
    /// The cylinder's furthest point along that normal.
    peak: DVec3,
    separation: f64,
}

/// The ends of an edge, and the numbers of the faces beside it.
type Edge = ([DVec3; 2], [u8; 2]);

/// The gap of two cores that are known to overlap, and whether its point is true. `None` if `b` has no list of edges.
#[inline(never)]
pub(super) fn deepest(a: &Cylinder, b: &Core, noise: f64) -> Option<(Gap, bool)> {
    let (cylinder, mut edges) = (Core::Cylinder(*a), SmallVec::<[Edge; 64]>::new());
    let mut faces = SmallVec::<[Face; MAX_CREASED_FACES]>::new();
    let mut add_face = |outward: DVec3, height: f64| {
        let peak = cylinder.support(-outward);
        faces.push(Face { normal: -outward, peak, separation: outward.dot(peak) - height });
    };
    match b {
        Core::Cuboid(cuboid) => edges_of_cuboid(cuboid, &mut edges),
        Core::Hull(it) => {
            let corner = |number: u8| it.corner(it.hull.corners()[usize::from(number)]);
            edges.extend(it.hull.creases()?.iter().map(|it| ([corner(it.ends[0]), corner(it.ends[1])], it.faces)));
        }
        Core::Triangle(_) => {}
        _ => return None,
    }
    b.faces(&mut add_face);
    if let Core::Triangle(Triangle { corners: [p, q, r], normal, .. }) = *b {
        // The normals around an edge span half a turn, so a plane along the edge splits them in two.
        for ([from, to], k) in [[p, q], [q, r], [r, p]].into_iter().zip(2..) {
            let outward = unit((to - from).cross(normal))?;
            add_face(outward, outward.dot(from));
            edges.extend([([from, to], [0, k]), ([from, to], [1, k])]);
        }
    }

    let Face { normal, peak, separation } = faces[arg_max(faces.iter().map(|face| face.separation)).0];
    let rise = normal.dot(a.axis).abs();
    let mut best = (Gap { distance: separation, normal, on_a: peak }, rise > FLUSH && rise < 1.0 - FLUSH);
    // Measures a normal that takes the cylinder off a point of `b`. Faces win a tie.
    let offer = |best: &mut (Gap, bool), normal: DVec3, on_b: Option<DVec3>| {
        let lowest = b.support(-normal);
        let distance = (lowest - cylinder.support(normal)).dot(normal);
        if distance > best.0.distance + noise {
            let on_a = on_b.unwrap_or(lowest) - normal * distance;
            let (height, slack) = ((on_a - a.centre).dot(a.axis), SHARP * noise * FLUSH);
            let is_on = height.abs() <= a.half + slack && a.axis.cross(on_a - a.centre).length() <= a.radius + slack;
            *best = (Gap { distance, normal, on_a }, is_on);
        }
    };
    offer(&mut best, a.axis, None);
    offer(&mut best, -a.axis, None);
    if let Some((on_b, blend)) = nearest_to_axis(a, &faces, &edges) {
        for normal in [blend, on_b - a.centre].into_iter().filter_map(|way| a.outward(way)) {
            offer(&mut best, normal, Some(on_b));
        }
    }
    for &([start, end], beside) in &edges {
        let [left, right] = [&faces[usize::from(beside[0])], &faces[usize::from(beside[1])]];
        if !may_beat(left, right, start, best.0.distance + noise) {
            continue;
        }
        for cap in [a.axis, -a.axis] {
            if (left.normal.dot(cap) > 0.0 || right.normal.dot(cap) > 0.0)
                && let Some(gap) = Outline::along(start, end, a).and_then(|outline| outline.rim_gap(cap))
                && gap.distance > best.0.distance + noise
            {
                offer(&mut best, -gap.normal, Some(gap.on_a));
            }
        }
    }
    Some(best)
}

/// In the order of [`Core::faces`], face `2k` lies along axis `k` and the next against it.
fn edges_of_cuboid(Cuboid { frame, half }: &Cuboid, edges: &mut SmallVec<[Edge; 64]>) {
    for [k, u, v] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
        let [along, first, second] = [frame.axes[k] * half[k], frame.axes[u] * half[u], frame.axes[v] * half[v]];
        for (middle, [i, j]) in [first + second, first - second, second - first, -first - second].into_iter().zip([
            [0, 0],
            [0, 1],
            [1, 0],
            [1, 1],
        ]) {
            edges.push((
                [frame.origin + middle - along, frame.origin + middle + along],
                [2 * u as u8 + i, 2 * v as u8 + j],
            ));
        }
    }
}

/// Seen along the axis, the nearest point of the polyhedron's outline, and the way into the polyhedron across its edge.
fn nearest_to_axis(a: &Cylinder, faces: &[Face], edges: &[Edge]) -> Option<(DVec3, DVec3)> {
    let flat = |vector: DVec3| vector - a.axis * vector.dot(a.axis);
    let mut nearest = (f64::INFINITY, None);
    for &([start, end], beside) in edges {
        let [left, right] = [faces[usize::from(beside[0])].normal, faces[usize::from(beside[1])].normal];
        let rises = [left.dot(a.axis), right.dot(a.axis)];
        if (rises[0] < 0.0) != (rises[1] < 0.0) {
            let (arm, along) = (flat(start - a.centre), flat(end - start));
            let fraction = segment::fraction(-arm.dot(along), along.length_squared());
            let toward = arm + along * fraction;
            if toward.length_squared() < nearest.0 {
                // The blend of the two normals that has no part along the axis is square to the edge.
                let blend = left * rises[1].abs() + right * rises[0].abs();
                nearest = (toward.length_squared(), Some((start + (end - start) * fraction, blend)));
            }
        }
    }
    nearest.1
}

/// Whether any normal between those of two faces could part the shapes by more than `best`, which is below zero.
///
/// The cylinder reaches at least as far as either face's peak, so along a blend of the normals the separation lies
/// under two straight lines. They cross once, and if that point is no better than `best`, none is.
#[inline]
fn may_beat(left: &Face, right: &Face, corner: DVec3, best: f64) -> bool {
    let (from_left, from_right) = (right.normal.dot(corner - left.peak), left.normal.dot(corner - right.peak));
    let weights = [(from_left - right.separation).max(0.0), (from_right - left.separation).max(0.0)];
    let blend = left.normal * weights[0] + right.normal * weights[1];
    left.separation * weights[0] + from_left * weights[1] > best * sqrt(blend.length_squared())
}
