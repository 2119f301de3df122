//! Straight moves of any shape against any other.

use super::convex::{Convex, Frame};
use super::math::{least, length, most};
use super::passage::{Lane, Motion, Passage, Strike};
use super::{D2, Placed, Pose, RawHit, RawManifold, pair};
use crate::dimension::Geometry;
use crate::touch;
use glam::{DVec2, Vec2};

/// How a move ends early.
pub(super) enum Stop {
    Inside(RawManifold),
    At(Strike),
}

impl Motion {
    /// A move by a `delta` that the game gave, so that only its direction is rounded.
    #[inline]
    pub fn given(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>) -> Self {
        let (delta, speed) = (delta.as_dvec2(), length(delta.as_dvec2()));
        let tolerance = touch::tolerance(a.pose.position, b.pose.position, lesser_reach(a, b)).into();
        Self { delta, speed, tolerance, slack: f64::from(2.0 * f32::EPSILON) * speed, is_ray: is_point(a) }
    }
}

#[inline]
pub(super) fn is_point(shape: &Placed<'_>) -> bool {
    D2::as_ball(shape.shape) == Some(0.0) || matches!(&shape.shape.0, super::shape::Kind::Polygon(p) if p.is_point())
}

#[inline]
pub(super) fn lesser_reach(a: &Placed<'_>, b: &Placed<'_>) -> f32 {
    if D2::as_ball(a.shape) == Some(0.0) { 0.0 } else { least(a.shape.reach(), b.shape.reach()) }
}

#[inline]
pub(super) fn cast(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    if passes_wide(a, delta, b) {
        return None;
    }
    let motion = Motion::given(a, delta, b);
    first_stop(a, b, &motion, limit).map(|stop| hit(&stop, a, &motion, b))
}

/// A quick look at the circles around the shapes, which spares most misses the exact test.
#[inline]
pub(super) fn passes_wide(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>) -> bool {
    let offset = b.pose.position - a.pose.position;
    let reach = (a.shape.reach() + b.shape.reach()) * 1.001 + 1e-6 * (offset.x.abs() + offset.y.abs());
    let (aside, bound) = (delta.perp_dot(offset), reach * reach * delta.length_squared());
    aside * aside > bound + f32::MIN_POSITIVE && delta.length_squared() > 1e-30 && reach > 1e-15
}

pub(super) fn cast_parts(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>, each: &mut dyn FnMut(RawHit) -> f32) {
    cast(a, delta, b, 1.0).map(each);
}

#[inline]
pub(super) fn first_stop(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f32) -> Option<Stop> {
    let (first, second) = (Convex::of(a.shape, Frame::of(&a.pose))?, Convex::of(b.shape, Frame::of(&b.pose))?);
    convex_stop(&first, &second, motion, limit, || pair::contact(*a, *b, f32::INFINITY))
}

/// `start` gives the manifold at time 0, whatever the gap.
#[inline]
pub(super) fn convex_stop(
    a: &Convex<'_>,
    b: &Convex<'_>,
    motion: &Motion,
    limit: f32,
    start: impl Fn() -> Option<RawManifold>,
) -> Option<Stop> {
    let is_inside = |manifold: &RawManifold| f64::from(manifold.depth()) > motion.tolerance;
    if motion.speed == 0.0 {
        return start().filter(is_inside).map(Stop::Inside);
    }
    let lane = Lane::new(a, b, motion);
    if lane.is_free() {
        return None;
    }
    let Passage { mut strike, is_past } = Passage::new(a, b, motion)?;
    if most(strike.time, 0.0) as f32 > least(limit, 1.0) || is_past {
        return None;
    }
    let mut is_touching = false;
    if !motion.starts_clear_of(&strike) {
        let manifold = start()?;
        if is_inside(&manifold) {
            return Some(Stop::Inside(manifold));
        }
        is_touching = f64::from(manifold.depth()) >= -motion.tolerance;
        if strike.time < 0.0 {
            let (normal, point) = (-manifold.normal.as_dvec2(), manifold.deepest().position.as_dvec2());
            strike = is_touching.then_some(Strike { time: 0.0, normal, point, ..strike })?;
        }
    }
    let goes_in = || lane.grazes(motion) == [false; 2] && motion.presses(strike.normal);
    ((motion.is_ray && !is_touching) || goes_in()).then_some(Stop::At(strike))
}

#[inline]
pub(super) fn hit(stop: &Stop, a: &Placed<'_>, motion: &Motion, b: &Placed<'_>) -> RawHit {
    match stop {
        Stop::Inside(manifold) => touch::started_inside(manifold, a.pose.position),
        Stop::At(strike) => {
            let position = (a.pose.position.as_dvec2() + motion.delta * strike.time).as_vec2();
            settled(strike, &Placed { pose: Pose { position, ..a.pose }, ..*a }, b, motion.delta)
        }
    }
}

/// The hit for shapes that are placed as at the time of the strike.
#[inline]
pub(super) fn settled(strike: &Strike, a: &Placed<'_>, b: &Placed<'_>, delta: DVec2) -> RawHit {
    let (normal, mut a) = (strike.normal.as_vec2() + Vec2::ZERO, *a);
    let tolerance = touch::tolerance(a.pose.position, b.pose.position, lesser_reach(&a, b));
    if a.shape.is_thin() && b.shape.is_thin() {
        // Shapes of no width do not overlap when they have just crossed, so stop short to stay on this side.
        a.pose.position += normal * (tolerance + f32::EPSILON * b.shape.reach());
    }
    let position = touch::clear_position(a, *b, tolerance, (delta * strike.time).as_vec2());
    let (time, point) = (strike.time as f32 + 0.0, strike.point.as_vec2());
    RawHit { time, point, normal, position, started_inside: false, parts: strike.parts }
}
