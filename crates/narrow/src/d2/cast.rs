//! Straight moves of any shape against any other, and where the moved shape stops.

use super::convex::cast::exact_stop;
use super::convex::motion::{Impact, Motion, Stop, lesser_reach};
use super::convex::quick::cast::{quick_impact, quick_position};
use super::convex::quick::verdict::NoImpact;
use super::pose::Pose;
use super::shapes::shape::Shape;
use super::{Placed, RawHit, RawManifold, dispatch};
use crate::scalar::min;
use crate::tolerance::MIN_LENGTH;
use crate::tolerance::plane::{NOISE, PADDING};
use crate::touch;
use glam::{DVec2, Vec2};

pub(crate) fn ray(origin: Vec2, delta: Vec2, target: &Placed<'_>, limit: f32) -> Option<RawHit> {
    let point = Shape::point();
    quickly(&Placed::whole(&point, origin.into()), delta, target, limit)
}

pub(crate) fn cast(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    quickly(a, delta, b, limit)
}

/// Inlined, so that a ray gets a copy of its own that knows it moves a point.
#[inline(always)]
fn quickly(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    let motion = Motion::given(a, delta, b);
    match quick_impact(a, b, &motion, limit.into()) {
        Ok(impact) => Some(match quick_position(a, b, &motion, &impact) {
            Some(position) => impact.hit(position),
            None => settled(&impact, &moved(a, &motion, &impact), b, motion.delta),
        }),
        Err(NoImpact::Miss) => None,
        Err(NoImpact::Unsure) => exactly(*a, delta, b, limit),
    }
}

#[inline(never)]
fn exactly(a: Placed<'_>, delta: Vec2, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    if passes_wide(&a, delta, b) {
        return None;
    }
    let (a, motion) = (&a, Motion::given(&a, delta, b));
    let stop = if a.shape.is_convex() && b.shape.is_convex() { exact_stop } else { dispatch::first_stop };
    Some(match stop(a, b, &motion, limit.into())? {
        Stop::Inside(manifold) => touch::started_inside(&manifold, a.pose.position),
        Stop::At(impact) => settled(&impact, &moved(a, &motion, &impact), b, motion.delta),
    })
}

/// A quick look at the circles around the shapes, which spares most misses the exact test.
#[inline]
pub(crate) fn passes_wide(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>) -> bool {
    let offset = b.pose.position - a.pose.position;
    let reach = (a.shape.reach() + b.shape.reach()) * (1.0 + 4.0 * PADDING as f32)
        + PADDING as f32 * offset.abs().element_sum();
    let (aside, bound) = (delta.perp_dot(offset), reach * reach * delta.length_squared());
    aside * aside > bound + f32::MIN_POSITIVE && delta.length_squared() > MIN_LENGTH * MIN_LENGTH && reach > MIN_LENGTH
}

pub(crate) fn cast_parts(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>, each: &mut dyn FnMut(RawHit) -> f32) {
    if b.shape.is_convex() {
        cast(a, delta, b, 1.0).map(each);
        return;
    }
    let (motion, mut limit) = (Motion { passes_through: true, ..Motion::given(a, delta, b) }, 1.0);
    dispatch::manifolds(a, b, 0.0, &mut |manifold| {
        if motion.is_deep(&manifold) {
            limit = min(limit, each(touch::started_inside(&manifold, a.pose.position)));
        }
    });
    if limit >= 0.0 {
        dispatch::impacts(a, b, &motion, limit.into(), &mut |impact| {
            // The shape may be deep in parts that it was let through. Only those that it has just reached move it.
            let shallow = |a: Placed<'_>, tolerance: f32| {
                let mut found = None;
                dispatch::manifolds(&a, b, 0.0, &mut |manifold| {
                    found = found.or((manifold.depth() <= 4.0 * tolerance).then_some(manifold))
                });
                found
            };
            each(settled_by(&impact, &moved(a, &motion, &impact), b, motion.delta, shallow)).into()
        });
    }
}

#[inline]
fn moved<'a>(a: &Placed<'a>, motion: &Motion, impact: &Impact) -> Placed<'a> {
    let position = (a.pose.position.as_dvec2() + motion.delta * impact.time).as_vec2();
    Placed { pose: Pose { position, ..a.pose }, ..*a }
}

/// The hit for shapes that are placed as at the time of the impact.
#[inline(never)]
pub(crate) fn settled(impact: &Impact, a: &Placed<'_>, b: &Placed<'_>, delta: DVec2) -> RawHit {
    settled_by(impact, a, b, delta, |a, _| dispatch::contact(&a, b, 0.0).map(|found| found.0))
}

/// `overlap` is given `a` at some position, and the tolerance of a touch there.
#[inline]
fn settled_by(
    impact: &Impact,
    a: &Placed<'_>,
    b: &Placed<'_>,
    delta: DVec2,
    overlap: impl Fn(Placed<'_>, f32) -> Option<RawManifold>,
) -> RawHit {
    let (normal, wanted) = (impact.normal.as_vec2() + Vec2::ZERO, a.pose.position);
    let tolerance = touch::tolerance(wanted, b.pose.position, lesser_reach(a, b));
    let at = |position| overlap(Placed { pose: Pose { position, ..a.pose }, ..*a }, tolerance);
    // Shapes of no width do not overlap when they have just crossed, so they stop short to stay on this side.
    let short = (a.shape.is_thin() && b.shape.is_thin()).then(|| {
        let arm = (impact.point.as_vec2() - b.pose.position).abs().element_sum();
        // At the origin no position is rounded, but the test's own arithmetic still is.
        let noise = NOISE as f32 * (a.shape.reach() + b.shape.reach());
        wanted + normal * (tolerance + f32::EPSILON * arm + noise + f32::MIN_POSITIVE)
    });
    let clear = || touch::first_clear(wanted, tolerance, (delta * impact.time).as_vec2(), at).unwrap_or(wanted);
    impact.hit(short.filter(|&short| at(short).is_none()).unwrap_or_else(clear))
}
