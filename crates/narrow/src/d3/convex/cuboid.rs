//! Closed forms for cuboids, each worked in the cuboid's frame.

use super::gap::{Gap, Wanted};
use super::segment;
use crate::d3::math::{arg_max, sign, sqrt};
use crate::d3::shapes::primitive::{Core, Cuboid};
use crate::tolerance::space::PARALLEL;
use glam::DVec3;

/// Each axis, and the two that follow it.
const CYCLES: [[usize; 3]; 3] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]];

impl Cuboid {
    /// Of the edges along `axis`, the one furthest along a direction, both in the cuboid's frame.
    pub(super) fn edge(&self, axis: usize, direction: DVec3) -> [DVec3; 2] {
        let mut ends = [self.corner(direction); 2];
        ends[0][axis] = -ends[1][axis];
        ends
    }

    /// The way from the cuboid to a point in its frame; zero inside.
    #[inline]
    pub(super) fn excess(&self, point: DVec3) -> DVec3 {
        point - point.max(-self.half).min(self.half)
    }

    #[inline]
    pub(super) fn placed(&self, local: Gap) -> Gap {
        Gap { normal: self.frame.rotate(local.normal), on_a: self.frame.point(local.on_a), ..local }
    }
}

pub(super) fn from_point(point: DVec3, cuboid: &Cuboid, noise: f64) -> Gap {
    let local = cuboid.frame.local(point);
    let excess = cuboid.excess(local);
    let distance = excess.length();
    if distance > noise {
        return Gap { distance, normal: cuboid.frame.rotate(excess / -distance), on_a: point };
    }
    let (axis, distance) = arg_max((local.abs() - cuboid.half).to_array());
    Gap { distance, normal: cuboid.frame.axes[axis] * -sign(local[axis]), on_a: point }
}

/// The gap from any core whose nearest point lies straight over a face.
pub(super) fn over_face(a: &Core, cuboid: &Cuboid, noise: f64) -> Option<Gap> {
    let centre = cuboid.frame.local(a.centre());
    let (axis, _) = arg_max((centre.abs() - cuboid.half).to_array());
    let normal = cuboid.frame.axes[axis] * -sign(centre[axis]);
    let on_a = a.support(normal);
    let distance = (cuboid.frame.origin - on_a).dot(normal) - cuboid.half[axis];
    let mut aside = cuboid.excess(cuboid.frame.local(on_a));
    aside[axis] = 0.0;
    (distance >= -noise && aside == DVec3::ZERO).then_some(Gap { distance, normal, on_a })
}

pub(super) fn from_segment(ends: &[DVec3; 2], cuboid: &Cuboid, wanted: Wanted) -> Option<Gap> {
    let ends = ends.map(|end| cuboid.frame.local(end));
    let (middle, arm) = ((ends[0] + ends[1]) * 0.5, (ends[1] - ends[0]) * 0.5);
    let (face, distance) = arg_max((middle.abs() - arm.abs() - cuboid.half).to_array());
    if distance > wanted.limit {
        return None;
    }
    let nearest = nearest_on_segment(&ends, cuboid);
    let excess = cuboid.excess(nearest);
    let apart = excess.length();
    if apart > wanted.noise {
        return Some(cuboid.placed(Gap { distance: apart, normal: excess / -apart, on_a: nearest }));
    }

    let normal = DVec3::AXES[face] * -sign(middle[face]);
    let lead = arm.dot(normal);
    let on_a = if lead.abs() > wanted.noise { middle + arm * sign(lead) } else { nearest };
    let mut best = Gap { distance, normal, on_a };
    for [k, u, v] in CYCLES {
        let across = DVec3::AXES[k].cross(arm);
        let (length, ahead) = (across.length(), middle.dot(across));
        let separation = ahead.abs() - cuboid.half[u] * arm[v].abs() - cuboid.half[v] * arm[u].abs();
        if length > wanted.noise && separation > (best.distance + wanted.noise) * length {
            let normal = across * (-sign(ahead) / length);
            let [on_a, _] = segment::nearest_pair(&ends, &cuboid.edge(k, -normal));
            best = Gap { distance: separation / length, normal, on_a };
        }
    }
    Some(cuboid.placed(best))
}

/// The square of the distance has a rising slope along the segment, which is linear between the places where it
/// crosses the planes of the faces. This finds the two such places around the slope's zero.
fn nearest_on_segment(&[start, end]: &[DVec3; 2], cuboid: &Cuboid) -> DVec3 {
    let along = end - start;
    let slope_at = |fraction: f64| (fraction, cuboid.excess(start + along * fraction).dot(along));
    let (mut low, mut high) = (slope_at(0.0), slope_at(1.0));
    if low.1 >= 0.0 || high.1 <= 0.0 {
        return if low.1 >= 0.0 { start } else { end };
    }
    let crossings =
        [(cuboid.half - start) / along, (-cuboid.half - start) / along].map(|fractions| fractions.to_array());
    for &fraction in crossings.as_flattened() {
        if fraction > low.0 && fraction < high.0 {
            let middle = slope_at(fraction);
            *(if middle.1 < 0.0 { &mut low } else { &mut high }) = middle;
        }
    }
    start + along * (low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1)))
}

/// For cuboids that have the same axes, which are then the only ones that can part them.
pub(super) fn aligned(a: &Cuboid, b: &Cuboid, noise: f64) -> Gap {
    let centre = b.frame.local(a.frame.origin);
    let apart = centre.abs() - a.half - b.half;
    let (axis, distance) = arg_max(apart.to_array());
    let (toward_b, beyond) = (-centre.map(sign), DVec3::select(apart.cmpgt(DVec3::splat(noise)), apart, DVec3::ZERO));
    // In the middle of what they share on each axis, unless they are apart on it.
    let shared = ((centre - a.half).max(-b.half) + (centre + a.half).min(b.half)) * 0.5;
    let mut on_a = DVec3::select(apart.cmpgt(DVec3::ZERO), centre + toward_b * a.half, shared);
    on_a[axis] = centre[axis] + toward_b[axis] * a.half[axis];
    b.placed(if beyond.element_sum() > beyond[axis] {
        Gap { distance: beyond.length(), normal: toward_b * beyond / beyond.length(), on_a }
    } else {
        Gap { distance, normal: DVec3::AXES[axis] * toward_b[axis], on_a }
    })
}

/// The separating axis test (SAT): the best of the fifteen axes that can part two cuboids. It gives the signed
/// distance, unless that is above zero.
pub(super) fn separating_axis(a: &Cuboid, b: &Cuboid, wanted: Wanted) -> Option<Gap> {
    let seen = b.frame.view(&a.frame);
    let (face_b, apart_b) = arg_max((seen.origin.abs() - seen.spread(a.half) - b.half).to_array());
    if apart_b > wanted.limit {
        return None;
    }
    let sizes = seen.axes.map(DVec3::abs);
    let ahead = seen.unrotate(seen.origin);
    let (face_a, apart_a) = arg_max((0..3).map(|i| ahead[i].abs() - sizes[i].dot(b.half) - a.half[i]));
    if apart_a > wanted.limit {
        return None;
    }

    let a_wins = apart_a > apart_b + wanted.noise;
    let (mut distance, mut edges) = (if a_wins { apart_a } else { apart_b }, None);
    for [i, p, q] in CYCLES {
        let (edge, size) = (seen.axes[i], sizes[i]);
        for [k, u, v] in CYCLES {
            // Along the product of two edges, each cuboid extends only by its other two. The triple products of those
            // with the axis are parts of the rotation, since each of its axes is the product of the other two.
            let ahead = seen.origin[v] * edge[u] - seen.origin[u] * edge[v];
            let arm_a = a.half[p] * sizes[q][k] + a.half[q] * sizes[p][k];
            let arm_b = b.half[u] * size[v] + b.half[v] * size[u];
            // Taken off before the division, the noise keeps nearly parallel edges from winning by rounding.
            let separation = ahead.abs() - arm_a - arm_b;
            let (sure, squared) = (separation - wanted.noise, edge[u] * edge[u] + edge[v] * edge[v]);
            if sure * sure.abs() > distance * distance.abs() * squared && squared > PARALLEL * PARALLEL {
                (distance, edges) = (separation / sqrt(squared), Some((i, k)));
            }
        }
        if distance > wanted.limit {
            return None;
        }
    }

    let toward_b = |axis: DVec3| axis * -sign(axis.dot(seen.origin));
    let (normal, on_a) = if let Some((i, k)) = edges {
        let normal = toward_b(seen.axes[i].cross(DVec3::AXES[k]).normalize());
        let edge_a = a.edge(i, seen.unrotate(normal)).map(|end| seen.point(end));
        (normal, segment::nearest_pair(&edge_a, &b.edge(k, -normal))[0])
    } else if a_wins {
        let normal = toward_b(seen.axes[face_a]);
        (normal, b.corner(-normal) - normal * distance)
    } else {
        let normal = toward_b(DVec3::AXES[face_b]);
        (normal, seen.point(a.corner(seen.unrotate(normal))))
    };
    Some(b.placed(Gap { distance, normal, on_a }))
}
