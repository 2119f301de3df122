//! The exact gap or depth between any two convex shapes, in time linear in their corners: the distance from the origin to
//! the boundary of their Minkowski difference.

use super::minkowski::{DifferenceEdge, for_each_edge};
use crate::d2::affine::Isometry;
use crate::d2::math::{length, outward};
use crate::d2::shapes::convex::Convex;
use crate::d2::{RawClosest, RawManifold};
use crate::dimension::RawPoint;
use crate::scalar::{clamp, max};
use crate::tolerance::plane::{NOISE, ON_LINE, TIE};
use glam::DVec2;

/// How two convex shapes `a` and `b` lie along one direction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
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
pub(crate) struct Face {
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
            is_outside |= height > ON_LINE * span;
            let (square, nearest) = if along < 0.0 || along > span {
                // A face as near as its corner wins.
                (if along < 0.0 { edge.from } else { edge.to }.length_squared() * (1.0 + NOISE), &mut outer)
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
    fn to_edge(a: &Convex<'_>, b: &Convex<'_>, edge: &DifferenceEdge) -> Self {
        let DifferenceEdge { mut corners, owner, .. } = *edge;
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
        let offset = (b.map.origin - a.map.origin) + (b.arm(corners[1]) - a.arm(corners[0]));
        let apart = length(offset);
        let normal = if apart > 0.0 { offset / apart } else { DVec2::Y };
        let point = a.corner(corners[0]) + normal * a.radius;
        Self { distance: apart - (a.radius + b.radius), normal, point, face: None }
    }

    pub fn point_on_b(&self) -> DVec2 {
        self.point + self.normal * self.distance
    }

    /// The other end of the stretch along which the shapes face each other: the point on `a`, and the gap there.
    ///
    /// It clips the flatter edge from the incident corner to the sides of the reference face.
    pub fn far_end(&self, a: &Convex<'_>, b: &Convex<'_>) -> Option<(DVec2, f64)> {
        let Face { owner, corners } = self.face?;
        let (reference, incident, sign) = if owner == 0 { (a, b, 1.0) } else { (b, a, -1.0) };
        let (start, tip) = (corners[owner], corners[1 - owner]);
        let (up, along, origin) = (self.normal * sign, self.normal.perp() * sign, incident.corner(tip));
        let [before, after] = incident.beside(tip).map(|k| incident.corner(k) - origin);
        let is_flatter = before.dot(up) * after.dot(along).abs() < after.dot(up) * before.dot(along).abs();
        let run = if is_flatter { before } else { after };
        let [low, high] = [start, reference.beside(start)[1]].map(|k| (reference.corner(k) - origin).dot(along));
        let fraction = clamp(run.dot(along), low, high) / run.dot(along);
        let rise = max(run.dot(up) * fraction, 0.0);
        let shift = run * fraction - if owner == 0 { up * rise } else { DVec2::ZERO };
        (fraction > TIE && fraction <= 1.0).then(|| (self.point + shift, self.distance + rise))
    }

    pub fn is_within(&self, margin: f32) -> bool {
        (self.distance as f32) < margin
    }

    pub fn closest(&self, frame: &Isometry) -> RawClosest {
        let ends = [self.point, self.point_on_b()];
        let ends = if self.distance < 0.0 { [(ends[0] + ends[1]) * 0.5; 2] } else { ends };
        let points = ends.map(|point| frame.place(point).as_vec2());
        RawClosest { distance: max(self.distance, 0.0) as f32, points, parts: [0; 2] }
    }
}

/// A gap or an overlap with one part of `b`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub gap: Gap,
    /// See [`Gap::far_end`].
    pub far_end: Option<(DVec2, f64)>,
    pub part: u32,
}

impl Touch {
    /// `None` unless the depth is above `-margin`.
    #[inline]
    pub fn between(a: &Convex<'_>, b: &Convex<'_>, margin: f32) -> Option<Self> {
        let gap = Gap::between(a, b);
        gap.is_within(margin).then(|| Self { gap, far_end: gap.far_end(a, b), part: 0 })
    }

    /// The manifold in world space, for shapes that were given in `frame`.
    pub fn manifold(&self, margin: f32, frame: &Isometry) -> RawManifold {
        let Gap { distance, normal, point, .. } = self.gap;
        let halfway = |(point, distance): (DVec2, f64)| RawPoint {
            position: frame.place(point + normal * (0.5 * distance)).as_vec2(),
            depth: (0.0 - distance) as f32,
        };
        let second = self.far_end.map(halfway).filter(|second| second.depth > -max(margin, 0.0));
        RawManifold {
            normal: frame.rotation.rotate(normal).as_vec2(),
            points: [halfway((point, distance)), second.unwrap_or_default()],
            count: 1 + u32::from(second.is_some()),
            parts: [0, self.part],
        }
    }
}
