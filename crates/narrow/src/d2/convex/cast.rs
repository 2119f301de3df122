//! A straight move of one convex shape against another: in closed form if that is sure, or else exactly.

use super::motion::{Impact, Motion, Stop};
use super::passage::{Corridor, Passage};
use super::quick::cast::quick_impact;
use super::quick::verdict::NoImpact;
use crate::d2::Placed;
use crate::d2::affine::Isometry;

pub(crate) fn first_stop(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Option<Stop> {
    match quick_impact(a, b, motion, limit) {
        Ok(impact) => Some(Stop::At(impact)),
        Err(NoImpact::Miss) => None,
        Err(NoImpact::Unsure) => exact_stop(a, b, motion, limit),
    }
}

#[inline(never)]
pub(crate) fn exact_stop(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Option<Stop> {
    let start = || super::contact::contact(a, b, f32::INFINITY).map(|found| found.0);
    let (a, b) = (&a.shape.convex(&Isometry::of(&a.pose))?, &b.shape.convex(&Isometry::of(&b.pose))?);
    if motion.speed == 0.0 {
        return start().filter(|manifold| motion.is_deep(manifold)).map(Stop::Inside);
    }
    let corridor = Corridor::new(a, b, motion);
    if corridor.is_free() {
        return None;
    }
    let Passage { mut impact, is_past } = Passage::new(a, b, motion)?;
    if !impact.is_by(limit) || is_past {
        return None;
    }
    let mut is_touching = false;
    if !motion.starts_clear_of(&impact) {
        let manifold = start()?;
        if motion.is_deep(&manifold) {
            return Some(Stop::Inside(manifold));
        }
        is_touching = f64::from(manifold.depth()) >= -motion.tolerance;
        if impact.time < 0.0 {
            let (normal, point) = (-manifold.normal.as_dvec2(), manifold.deepest().position.as_dvec2());
            impact = is_touching.then_some(Impact { time: 0.0, normal, point, ..impact })?;
        }
    }
    let goes_in = || corridor.grazes(motion) == [false; 2] && motion.presses(impact.normal);
    ((motion.is_ray && !is_touching) || goes_in()).then_some(Stop::At(impact))
}
