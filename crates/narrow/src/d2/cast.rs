//! Straight moves of any shape against any other.

use super::convex::{Convex, Frame};
use super::math::{least, length};
use super::passage::{Lane, Motion, Passage, Strike};
use super::quick::{self, NoStrike};
use super::strikes::strikes;
use super::{D2, Placed, Pose, RawHit, RawManifold, Shape, pair};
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
    #[inline(always)]
    pub fn given(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>) -> Self {
        let (delta, speed) = (delta.as_dvec2(), length(delta.as_dvec2()));
        let tolerance = touch::tolerance(a.pose.position, b.pose.position, lesser_reach(a, b)).into();
        let slack = f64::from(2.0 * f32::EPSILON) * speed;
        Self { delta, speed, tolerance, slack, is_ray: is_point(a), passes_through: false }
    }

    /// Whether an overlap at the start is more than a touch.
    #[inline]
    pub fn is_deep(&self, manifold: &RawManifold) -> bool {
        f64::from(manifold.depth()) > self.tolerance
    }
}

#[inline(always)]
pub(super) fn is_point(shape: &Placed<'_>) -> bool {
    D2::as_ball(shape.shape) == Some(0.0) || matches!(&shape.shape.0, super::shape::Kind::Polygon(p) if p.is_point())
}

#[inline(always)]
pub(super) fn lesser_reach(a: &Placed<'_>, b: &Placed<'_>) -> f32 {
    if D2::as_ball(a.shape) == Some(0.0) { 0.0 } else { least(a.shape.reach(), b.shape.reach()) }
}

pub(super) fn ray(origin: Vec2, delta: Vec2, target: &Placed<'_>, limit: f32) -> Option<RawHit> {
    let point = Shape::point();
    quickly(&Placed::whole(&point, origin.into()), delta, target, limit)
}

pub(super) fn cast(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    quickly(a, delta, b, limit)
}

/// Inlined, so that a ray gets a copy of its own that knows it moves a point.
#[inline(always)]
fn quickly(a: &Placed<'_>, delta: Vec2, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    let motion = Motion::given(a, delta, b);
    match quick::strike(a, b, &motion, limit.into()) {
        Ok(strike) => Some(match quick::clear_position(a, b, &motion, &strike) {
            Some(position) => strike.hit(position),
            None => settled(&strike, &moved(a, &motion, &strike), b, motion.delta),
        }),
        Err(NoStrike::Miss) => None,
        Err(NoStrike::Unsure) => exactly(*a, delta, b, limit),
    }
}

#[inline(never)]
fn exactly(a: Placed<'_>, delta: Vec2, b: &Placed<'_>, limit: f32) -> Option<RawHit> {
    if passes_wide(&a, delta, b) {
        return None;
    }
    let (a, motion) = (&a, Motion::given(&a, delta, b));
    let stop = if a.shape.is_convex() && b.shape.is_convex() { exact_stop } else { first_of_parts };
    Some(match stop(a, b, &motion, limit.into())? {
        Stop::Inside(manifold) => touch::started_inside(&manifold, a.pose.position),
        Stop::At(strike) => settled(&strike, &moved(a, &motion, &strike), b, motion.delta),
    })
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
    if b.shape.is_convex() {
        cast(a, delta, b, 1.0).map(each);
        return;
    }
    let (motion, mut limit) = (Motion { passes_through: true, ..Motion::given(a, delta, b) }, 1.0);
    pair::manifolds(a, b, 0.0, &mut |manifold| {
        if motion.is_deep(&manifold) {
            limit = least(limit, each(touch::started_inside(&manifold, a.pose.position)));
        }
    });
    if motion.speed > 0.0 && limit >= 0.0 {
        strikes(a, b, &motion, limit.into(), &mut |strike| {
            // The shape may be deep in parts that it was let through. Only those that it has just reached move it.
            let shallow = |a: Placed<'_>, tolerance: f32| {
                let mut found = None;
                pair::manifolds(&a, b, 0.0, &mut |manifold| {
                    found = found.or((manifold.depth() <= 4.0 * tolerance).then_some(manifold))
                });
                found
            };
            each(settled_by(&strike, &moved(a, &motion, &strike), b, motion.delta, shallow)).into()
        });
    }
}

#[inline]
pub(super) fn first_stop(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f32) -> Option<Stop> {
    if a.shape.is_convex() && b.shape.is_convex() {
        convex_stop(a, b, motion, limit.into())
    } else {
        first_of_parts(a, b, motion, limit.into())
    }
}

#[inline(never)]
fn first_of_parts(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Option<Stop> {
    if let Some(manifold) = pair::contact(*a, *b, 0.0).filter(|manifold| motion.is_deep(manifold)) {
        return (limit >= 0.0).then_some(Stop::Inside(manifold));
    }
    let mut first = None::<Strike>;
    if motion.speed > 0.0 {
        strikes(a, b, motion, limit, &mut |strike| {
            let order = |strike: &Strike| (strike.time as f32, strike.parts);
            first.insert(first.filter(|first| order(first) <= order(&strike)).unwrap_or(strike)).time
        });
    }
    first.map(Stop::At)
}

/// For two convex shapes.
pub(super) fn convex_stop(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Option<Stop> {
    match quick::strike(a, b, motion, limit) {
        Ok(strike) => Some(Stop::At(strike)),
        Err(NoStrike::Miss) => None,
        Err(NoStrike::Unsure) => exact_stop(a, b, motion, limit),
    }
}

#[inline(never)]
fn exact_stop(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Option<Stop> {
    let start = || pair::contact(*a, *b, f32::INFINITY);
    let (a, b) = (&Convex::of(a.shape, Frame::of(&a.pose))?, &Convex::of(b.shape, Frame::of(&b.pose))?);

    if motion.speed == 0.0 {
        return start().filter(|manifold| motion.is_deep(manifold)).map(Stop::Inside);
    }
    let lane = Lane::new(a, b, motion);
    if lane.is_free() {
        return None;
    }
    let Passage { mut strike, is_past } = Passage::new(a, b, motion)?;
    if !strike.is_by(limit) || is_past {
        return None;
    }
    let mut is_touching = false;
    if !motion.starts_clear_of(&strike) {
        let manifold = start()?;
        if motion.is_deep(&manifold) {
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
fn moved<'a>(a: &Placed<'a>, motion: &Motion, strike: &Strike) -> Placed<'a> {
    let position = (a.pose.position.as_dvec2() + motion.delta * strike.time).as_vec2();
    Placed { pose: Pose { position, ..a.pose }, ..*a }
}

/// The hit for shapes that are placed as at the time of the strike.
#[inline(never)]
pub(super) fn settled(strike: &Strike, a: &Placed<'_>, b: &Placed<'_>, delta: DVec2) -> RawHit {
    settled_by(strike, a, b, delta, |a, _| pair::contact(a, *b, 0.0))
}

/// `overlap` is given `a` at some position, and the tolerance of a touch there.
#[inline]
fn settled_by(
    strike: &Strike,
    a: &Placed<'_>,
    b: &Placed<'_>,
    delta: DVec2,
    overlap: impl Fn(Placed<'_>, f32) -> Option<RawManifold>,
) -> RawHit {
    let (normal, wanted) = (strike.normal.as_vec2() + Vec2::ZERO, a.pose.position);
    let tolerance = touch::tolerance(wanted, b.pose.position, lesser_reach(a, b));
    let at = |position| overlap(Placed { pose: Pose { position, ..a.pose }, ..*a }, tolerance);
    // Shapes of no width do not overlap when they have just crossed, so they stop short to stay on this side.
    let short = (a.shape.is_thin() && b.shape.is_thin()).then(|| {
        let arm = (strike.point.as_vec2() - b.pose.position).abs().element_sum();
        // At the origin no position is rounded, but the test's own arithmetic still is.
        let noise = 1e-12 * (a.shape.reach() + b.shape.reach());
        wanted + normal * (tolerance + f32::EPSILON * arm + noise + f32::MIN_POSITIVE)
    });
    let clear = || touch::first_clear(wanted, tolerance, (delta * strike.time).as_vec2(), at);
    strike.hit(short.filter(|&short| at(short).is_none()).unwrap_or_else(clear))
}

impl Strike {
    #[inline]
    fn hit(&self, position: Vec2) -> RawHit {
        let (time, point, normal) = (self.time as f32 + 0.0, self.point.as_vec2(), self.normal.as_vec2() + Vec2::ZERO);
        RawHit { time, point, normal, position, started_inside: false, parts: self.parts }
    }
}
