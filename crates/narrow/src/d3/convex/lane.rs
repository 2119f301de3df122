//! Whether the endless line of a move takes one shape through another, or only past it.
//!
//! Seen along the move, `b - a` is a flat convex figure, and the shapes pass through each other as deeply as the origin
//! lies within it. A polygon grows inside the figure until it clears the origin, or a tangent does not.

use crate::d3::math::{perpendicular, unit};
use crate::d3::shapes::primitive::Convex;
use glam::DVec3;
use smallvec::SmallVec;

const MAX_STEPS: usize = 48;

/// If the shapes overlap sideways by no more than `tolerance`, a unit vector from `a` to `b` that shows it.
/// `ahead` is the unit vector along the move.
pub fn passing_side(a: &Convex, ahead: DVec3, b: &Convex, tolerance: f64) -> Option<DVec3> {
    let furthest = |side: DVec3| a.core.support(side) - b.core.support(-side) + side * (a.radius + b.radius);
    // Shapes smaller than the rounding of their positions must still be able to meet.
    let passes = |side: DVec3, overlap: f64| {
        overlap <= a.noise + b.noise || (overlap <= tolerance && 3.0 * overlap <= -furthest(-side).dot(side))
    };
    let up = perpendicular(ahead);
    let mut corners = [DVec3::ZERO; 4];
    for (corner, side) in corners.iter_mut().zip([-up, -ahead.cross(up), up, ahead.cross(up)]) {
        *corner = furthest(side);
        if passes(side, corner.dot(side)) {
            return Some(side);
        }
    }

    let mut edges = SmallVec::<[[DVec3; 2]; MAX_STEPS + 16]>::new();
    (0..4).for_each(|i| edges.push([corners[i], corners[(i + 1) % 4]]));
    for _ in 0..MAX_STEPS {
        let [from, to] = edges.pop()?;
        let Some(side) = unit((to - from).cross(ahead)).filter(|side| from.dot(*side) <= tolerance) else { continue };
        let corner = furthest(side);
        if passes(side, corner.dot(side)) {
            return Some(side);
        }
        if (corner - from).dot(side) > a.noise + b.noise {
            edges.extend([[from, corner], [corner, to]]);
        }
    }
    None
}
