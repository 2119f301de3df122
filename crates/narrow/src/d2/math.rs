//! Small pieces of arithmetic that round alike on every target.

use super::Aabb;
use crate::scalar::{max, sqrt};
use glam::{DVec2, Vec2};

#[inline]
pub(crate) fn length(vector: DVec2) -> f64 {
    sqrt(vector.length_squared())
}

/// The unit normal on the right of an edge: outward, if the edge runs counter-clockwise with y up.
#[inline]
pub(crate) fn outward(edge: DVec2) -> DVec2 {
    -edge.perp() / length(edge)
}

/// Turns `vector` back by the rotation `[cos, sin]`.
#[inline(always)]
pub(crate) fn unrotate(rotation: Vec2, vector: Vec2) -> Vec2 {
    Vec2::new(rotation.dot(vector), rotation.perp_dot(vector))
}

/// Above 0 if `c` is left of the line from `a` to `b`, and 0 if on it. The sign is exact.
pub(crate) fn orientation(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [a, b, c] = [a, b, c].map(|p| robust::Coord { x: p.x, y: p.y });
    robust::orient2d(a, b, c)
}

/// Orders points by x, then y.
pub(crate) fn left_to_right(a: Vec2, b: Vec2) -> core::cmp::Ordering {
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
pub(crate) fn nearest_on_segment(a: DVec2, b: DVec2, point: DVec2) -> DVec2 {
    let (along, span) = ((point - a).dot(b - a), (b - a).length_squared());
    if along >= span { b } else { a + (b - a) * (max(along, 0.0) / span) }
}

/// Twice the area, above 0 for a counter-clockwise ring.
pub(crate) fn double_area(ring: &[Vec2]) -> f64 {
    let from_first = |point: Vec2| point.as_dvec2() - ring[0].as_dvec2();
    ring.windows(2).map(|edge| from_first(edge[0]).perp_dot(from_first(edge[1]))).sum()
}

pub(crate) fn box_around(points: impl IntoIterator<Item = Vec2>) -> Aabb {
    let nothing = Aabb { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    points.into_iter().fold(nothing, |all, point| all.union(&Aabb { min: point, max: point }))
}

pub(crate) fn turned_box(points: &[Vec2], rotation: Vec2) -> Aabb {
    box_around(points.iter().map(|&point| rotation.rotate(point)))
}

/// No less than the distance from the origin to the furthest point, plus `radius`.
pub(crate) fn reach_of(points: &[Vec2], radius: f32) -> f32 {
    let furthest = sqrt(points.iter().fold(0.0, |far, point| max(far, point.as_dvec2().length_squared())));
    ((furthest + f64::from(radius)) as f32).next_up()
}

pub(crate) fn cos_sin(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}
