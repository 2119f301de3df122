//! The exact gap or depth between any two convex shapes, in time linear in their corners.

use super::convex::{Convex, Frame};
use super::math::{clamp, length, most, outward};
use super::minkowski::{Edge, for_each_edge};
use super::{RawClosest, RawManifold};
use crate::manifold::RawPoint;
use glam::DVec2;

/// How two convex shapes `a` and `b` lie along one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// Below 0 for an overlap.
    pub distance: f64,
    /// From `a` to `b`.
    pub normal: DVec2,
    /// On the surface of `a`. The one on `b` is `distance` further along the normal.
    pub point: DVec2,
    /// The edge that gives the normal, unless two corners do.
    pub face: Option<Face>,
}

/// An edge of one shape against a corner of the other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub owner: usize,
    /// Of `a` and of `b`. The owner's is where its edge starts.
    pub corners: [usize; 2],
}

impl Gap {
    pub fn between(a: &Convex<'_>, b: &Convex<'_>) -> Self {
        // The nearest edge with the origin in front of it or beside it, and the nearest with the origin behind it.
        let (mut outer, mut inner, mut is_outside) = ((f64::INFINITY, None), (f64::INFINITY, None), false);
        for_each_edge(a, b, |edge| {
            let run = edge.to - edge.from;
            let (along, span, height) = (-edge.from.dot(run), run.length_squared(), run.perp_dot(edge.from));
            is_outside |= height > 1e-14 * span;
            let (square, nearest) = if along < 0.0 || along > span {
                // A face as near as its corner wins.
                (if along < 0.0 { edge.from } else { edge.to }.length_squared() * (1.0 + 1e-12), &mut outer)
            } else {
                (height * height / span, if height < 0.0 { &mut inner } else { &mut outer })
            };
            if square < nearest.0 {
                *nearest = (square, Some(edge));
            }
        });
        // From outside, the back of a flat difference is as near as its front.
        let nearest = if inner.0 < outer.0 * if is_outside { 0.25 } else { 1.0 } { inner.1 } else { outer.1 };
        nearest.map_or_else(|| Self::of_corners(a, b, [0, 0]), |edge| Self::to_edge(a, b, &edge))
    }

    /// From the origin to one edge of the difference.
    fn to_edge(a: &Convex<'_>, b: &Convex<'_>, edge: &Edge) -> Self {
        let Edge { mut corners, owner, .. } = *edge;
        let run = edge.to - edge.from;
        let along = -edge.from.dot(run);
        if along < 0.0 || along > run.length_squared() {
            if along > 0.0 {
                corners[owner] = [a, b][owner].beside(corners[owner])[1];
            }
            return Self::of_corners(a, b, corners);
        }
        Self::of_face(a, b, Face { owner, corners }, outward(run), run.perp_dot(edge.from) / length(run))
    }

    /// `apart` is the gap between the cores.
    fn of_face(a: &Convex<'_>, b: &Convex<'_>, face: Face, normal: DVec2, apart: f64) -> Self {
        let core = if face.owner == 0 { b.corner(face.corners[1]) - normal * apart } else { a.corner(face.corners[0]) };
        Self { distance: apart - (a.radius + b.radius), normal, point: core + normal * a.radius, face: Some(face) }
    }

    fn of_corners(a: &Convex<'_>, b: &Convex<'_>, corners: [usize; 2]) -> Self {
        let turned = |shape: &Convex<'_>, k: usize| shape.frame.rotation.rotate(shape.corners()[k].as_dvec2());
        let offset = (b.frame.origin - a.frame.origin) + (turned(b, corners[1]) - turned(a, corners[0]));
        let apart = length(offset);
        let normal = if apart > 0.0 { offset / apart } else { DVec2::Y };
        let point = a.corner(corners[0]) + normal * a.radius;
        Self { distance: apart - (a.radius + b.radius), normal, point, face: None }
    }

    pub fn point_on_b(&self) -> DVec2 {
        self.point + self.normal * self.distance
    }

    /// The other end of the stretch along which the shapes face each other: the point on `a`, and the gap there.
    pub fn far_end(&self, a: &Convex<'_>, b: &Convex<'_>) -> Option<(DVec2, f64)> {
        let Face { owner, corners } = self.face?;
        let (reference, incident, sign) = if owner == 0 { (a, b, 1.0) } else { (b, a, -1.0) };
        let (start, tip) = (corners[owner], corners[1 - owner]);
        let (up, along, origin) = (self.normal * sign, self.normal.perp() * sign, incident.corner(tip));
        let [before, after] = incident.beside(tip).map(|k| incident.corner(k) - origin);
        let is_flatter = before.dot(up) * after.dot(along).abs() < after.dot(up) * before.dot(along).abs();
        let run = if is_flatter { before } else { after };
        let [low, high] = [start, reference.beside(start)[1]].map(|k| (reference.corner(k) - origin).dot(along));
        let share = clamp(run.dot(along), low, high) / run.dot(along);
        let rise = most(run.dot(up) * share, 0.0);
        let shift = run * share - if owner == 0 { up * rise } else { DVec2::ZERO };
        (share > 1e-9 && share <= 1.0).then(|| (self.point + shift, self.distance + rise))
    }

    /// The manifold in world space, for shapes that were given in `frame`.
    pub fn manifold(&self, far_end: Option<(DVec2, f64)>, margin: f32, frame: &Frame) -> RawManifold {
        let halfway = |point: DVec2, distance: f64| RawPoint {
            position: frame.place(point + self.normal * (0.5 * distance)).as_vec2(),
            depth: (0.0 - distance) as f32,
        };
        let first = halfway(self.point, self.distance);
        let mut manifold =
            RawManifold::single(frame.rotation.rotate(self.normal).as_vec2(), first.position, first.depth);
        let second = far_end.map(|(point, distance)| halfway(point, distance));
        if let Some(second) = second.filter(|second| second.depth > -most(margin, 0.0)) {
            (manifold.points[1], manifold.count) = (second, 2);
        }
        manifold
    }

    pub fn is_within(&self, margin: f32) -> bool {
        (self.distance as f32) < margin
    }

    pub fn closest(&self, frame: &Frame) -> RawClosest {
        let ends = [self.point, self.point_on_b()];
        let ends = if self.distance < 0.0 { [(ends[0] + ends[1]) * 0.5; 2] } else { ends };
        let points = ends.map(|point| frame.place(point).as_vec2());
        RawClosest { distance: most(self.distance, 0.0) as f32, points, parts: [0; 2] }
    }
}
