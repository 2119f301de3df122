//! The time of impact of a convex shape on a straight move, by conservative advancement.

use super::distance::gap_before;
use super::gap::Gap;
use super::gjk::shared_point;
use super::triangle;
use crate::d3::shapes::primitive::{Convex, Core};
use crate::tolerance::space::{SHARP, SKEW};
use glam::DVec3;

/// A graze of a curve converges slowest, and gains two bits a step.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub time: f64,
    /// At that time. Its distance is below zero only for an overlap at the start.
    pub gap: Gap,
}

/// The first time, up to `limit`, at which the gap is not above zero; a graze counts.
///
/// The gap is convex in time, so Newton's method never steps past the touch: each step goes to where the plane that
/// parts the shapes is reached.
pub fn time_of_impact(a: &Convex, delta: DVec3, b: &Convex, limit: f64) -> Option<Touch> {
    // Any plane between them will do for the first step, and a triangle's own is the likely answer.
    let face = if let Core::Triangle(triangle) = &b.core { Some(triangle::from_face(&a.core, triangle)) } else { None };
    let face = face.map(|face| Gap { distance: face.distance - a.radius, ..face });
    let start = face.filter(|face| face.distance > SHARP * (a.noise + b.noise));
    let mut touch = Touch { time: 0.0, gap: start.or_else(|| gap_before(a, delta * limit, b, 0.0))? };
    for _ in 0..MAX_STEPS {
        let Touch { time, gap: before } = touch;
        if before.distance <= 0.0 {
            break;
        }
        let approach = before.normal.dot(delta);
        if before.distance - 4.0 * (a.noise + b.noise) > approach * (limit - time) || approach <= 0.0 {
            return None;
        }
        let time = time + before.distance / approach;
        let now = gap_before(&a.moved(delta * time), delta * (limit - time), b, 0.0)?;
        // Where corners meet, many normals fit, and the one that was just followed is sure to face the motion.
        let is_astray = now.distance <= 0.0 && now.normal.dot(delta) < SKEW * approach;
        touch = Touch { time, gap: if is_astray { Gap { normal: before.normal, ..now } } else { now } };
    }
    Some(touch)
}

/// The gap along `normal` of two shapes that overlap: minus how far `b` must move that way to leave `a`.
pub fn gap_on_exit(a: &Convex, b: &Convex, normal: DVec3) -> Gap {
    // The plane between them may reach further than the shapes do, so back off to it and return until they touch.
    let plane = Gap::along(a, b, normal);
    let depth = -plane.distance;
    let touch = time_of_impact(&a.moved(normal * -depth), normal, b, depth).filter(|touch| touch.time < depth);
    match touch {
        Some(touch) => gap_until_touch(a, b, normal, depth - touch.time),
        // They only graze, and the plane's own point may be far from where they do.
        None => Gap { on_a: shared_point(a, b) + normal * (0.5 * depth), ..plane },
    }
}

/// The gap of two shapes that only touch once `b` has moved by `depth` along `normal`.
pub fn gap_until_touch(a: &Convex, b: &Convex, normal: DVec3, depth: f64) -> Gap {
    Gap { distance: -depth, normal, on_a: shared_point(&a.moved(normal * -depth), b) + normal * depth }
}
