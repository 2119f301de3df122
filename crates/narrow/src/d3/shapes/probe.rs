//! A convex shape as the search for another's parts sees it: a rounded box in f32, in that shape's own frame.
//!
//! It rules triangles out by separating axes (SAT). Any axis that parts the two will do, so it does not matter that
//! rounding has bent the axis. Only the heights along it need a margin.

use super::packet::{Packet, Vectors};
use crate::bvh::{Costs, Path};
use crate::d3::Aabb;
use crate::tolerance::space::{FILTER_FLOOR, FILTER_ROUNDING};
use glam::{Vec3, Vec4};

pub struct Probe {
    /// The box along the frame's axes, which may be the tighter one.
    pub bounds: Aabb,
    pub centre: Vec3,
    /// From the centre to the middles of three faces.
    pub arms: [Vec3; 3],
    /// It includes the margin for rounding.
    pub radius: f32,
}

impl Probe {
    /// The triangles within `range`, and no more than their distances. A step along each axis is as long as `steps` says.
    #[inline(always)]
    pub fn distances(&self, packet: &Packet, steps: Vec3, range: f32) -> Costs {
        let mut costs = packet.boxes().distances(&self.bounds, steps, range);
        costs.passed &= packet.used();
        if costs.passed != 0 {
            let corners = self.seen(packet);
            let normal = cross(&minus(&corners[1], &corners[0]), &minus(&corners[2], &corners[0]));
            let ([low, high], length) = self.overlap(&corners, &normal);
            let distance = low.max(-high) / length * (steps.min_element() * (1.0 - FILTER_ROUNDING));
            costs.values = distance.max(costs.values);
            costs.passed &= costs.values.cmple(Vec4::splat(range)).bitmask();
        }
        costs
    }

    /// The triangles that it may meet by time `limit` of a move by `delta` along `path`, and no later than when.
    #[inline(always)]
    pub fn entries(&self, packet: &Packet, path: &Path<Vec3>, delta: Vec3, limit: f32) -> Costs {
        let [mut enter, mut leave] = path.times(&packet.boxes(), limit);
        let mut passed = enter.cmple(leave).bitmask() & packet.used();
        if passed != 0 {
            let (corners, delta) = (self.seen(packet), splat(delta));
            let edges = [0, 1, 2].map(|k| minus(&corners[(k + 1) % 3], &corners[k]));
            let normal = cross(&edges[0], &edges[1]);
            // The face, and then the three planes that hold an edge and the move.
            for k in 0..4 {
                let axis = if k == 0 { normal } else { cross(&delta, &edges[k - 1]) };
                let (([low, high], _), pace) = (self.overlap(&corners, &axis), dot(&axis, &delta));
                let (first, second) = (low / pace, high / pace);
                (enter, leave) = (first.min(second).max(enter), first.max(second).min(leave));
                passed &= enter.cmple(leave).bitmask();
                if passed == 0 {
                    break;
                }
            }
        }
        Costs { values: enter, passed }
    }

    #[inline(always)]
    fn seen(&self, packet: &Packet) -> [Vectors; 3] {
        let (centre, [a, b, c]) = (splat(self.centre), &packet.corners);
        [minus(a, &centre), minus(b, &centre), minus(c, &centre)]
    }

    /// Between which heights along `axis` the centre must be for the two to overlap on it, and no less than its length.
    #[inline(always)]
    fn overlap(&self, [a, b, c]: &[Vectors; 3], axis: &Vectors) -> ([Vec4; 2], Vec4) {
        let (a, b, c, length) = (dot(a, axis), dot(b, axis), dot(c, axis), (dot(axis, axis) + FILTER_FLOOR).sqrt());
        let arm = |k: usize| dot(&splat(self.arms[k]), axis).abs();
        let half = (arm(0) + arm(1)) + (arm(2) + FILTER_FLOOR) + length * self.radius;
        ([a.min(b).min(c) - half, a.max(b).max(c) + half], length)
    }
}

#[inline(always)]
fn splat(vector: Vec3) -> Vectors {
    [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)]
}

#[inline(always)]
fn minus(a: &Vectors, b: &Vectors) -> Vectors {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot(a: &Vectors, b: &Vectors) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn cross(a: &Vectors, b: &Vectors) -> Vectors {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
