//! Straight moves of a point or a circle against the common shapes, and of rectangles and capsules that lie square to
//! each other. Clean misses and clean hits are decided here; grazes, touches and starts inside are not.

use super::line::Line;
use super::verdict::NoImpact;
use crate::d2::Placed;
use crate::d2::affine::Isometry;
use crate::d2::convex::contact::{contact, is_rounded};
use crate::d2::convex::motion::{Impact, Motion};
use crate::d2::math::length;
use crate::d2::pose::Pose;
use crate::d2::shapes::shape::{Kind, Shape};
use crate::tolerance::plane::{CAST_DOUBT, NOISE, QUICK_SPEEDS, STOP_GUARD};
use crate::tolerance::{DOUBT, EPSILON, MIN_LENGTH};
use glam::{DVec2, Vec2};

/// The first touch, if it comes by `limit`.
#[inline(always)]
pub(crate) fn quick_impact(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Result<Impact, NoImpact> {
    if !QUICK_SPEEDS.contains(&motion.speed) {
        return Err(NoImpact::Unsure);
    }
    let impact = match (&a.shape.0, &b.shape.0) {
        (&Kind::Ball { radius }, _) => of_ball(a.pose.position, radius.into(), b, motion)?,
        (_, &Kind::Ball { radius }) => {
            let backward = Motion { delta: -motion.delta, ..*motion };
            of_ball(b.pose.position, radius.into(), a, &backward)?.reversed(motion.delta)
        }
        _ => of_blocks(a, b, motion)?,
    };
    let offset = a.pose.position.as_dvec2() - b.pose.position.as_dvec2();
    let near = 2.0 * motion.tolerance + CAST_DOUBT * offset.abs().element_sum();
    let approach = -impact.normal.dot(motion.delta);
    if approach * impact.time > near && approach > 2.0 * motion.slack {
        return if impact.is_by(limit) { Ok(impact) } else { Err(NoImpact::Miss) };
    }
    // The line went in before the start, so shapes that are apart there have left each other for good.
    let is_past = approach * impact.time < -near && contact(a, b, 2.0 * near as f32).is_none();
    Err(if is_past { NoImpact::Miss } else { NoImpact::Unsure })
}

/// The line of a move from `origin`, in a frame.
#[inline(always)]
fn line_in(frame: &Isometry, origin: DVec2, motion: &Motion) -> Line {
    // A rotation's length is 1 only within rounding, and the exact test lets it scale the corners. Near 1, the inverse of
    // its square is 2 less that square.
    let inverse = Isometry { rotation: frame.rotation * (2.0 - frame.rotation.length_squared()), ..*frame };
    Line::new(inverse.unrotate(origin - frame.origin), inverse.unrotate(motion.delta), motion)
}

#[inline(always)]
fn of_ball(centre: Vec2, radius: f64, target: &Placed<'_>, motion: &Motion) -> Result<Impact, NoImpact> {
    let (centre, mut frame) = (centre.as_dvec2(), Isometry::of(&target.pose));
    let (time, normal) = match &target.shape.0 {
        &Kind::Ball { radius: own } => {
            frame.rotation = DVec2::X;
            Line::new(centre - frame.origin, motion.delta, motion).into_disc(radius + f64::from(own))?
        }
        Kind::Rect { half } => line_in(&frame, centre, motion).into_block(half.as_dvec2(), radius)?,
        &Kind::Rod { half, radius: own } if own > 0.0 || radius > 0.0 => {
            let mut half = half.as_dvec2();
            if half.x * half.y != 0.0 {
                let arm = frame.rotation.rotate(half);
                (frame.rotation, half) = (arm / length(arm), DVec2::new(length(arm), 0.0));
            }
            line_in(&frame, centre, motion).into_block(half.abs(), radius + f64::from(own))?
        }
        Kind::Polygon(polygon) if radius > 0.0 || !target.shape.is_thin() => {
            let (lanes, radii) = (polygon.lanes.as_ref().ok_or(NoImpact::Unsure)?, radius + f64::from(polygon.radius));
            line_in(&frame, centre, motion).into_polygon(lanes, polygon.reach.into(), radii)?
        }
        _ => return Err(NoImpact::Unsure),
    };
    let normal = frame.rotation.rotate(normal);
    Ok(Impact { time, normal, point: centre + motion.delta * time - normal * radius, parts: [0; 2] })
}

/// The half sizes and the radius of a rectangle, or of a capsule along one of its own axes.
#[inline(always)]
fn as_block(shape: &Shape) -> Result<(DVec2, f64), NoImpact> {
    match shape.0 {
        Kind::Rect { half } => Ok((half.as_dvec2(), 0.0)),
        Kind::Rod { half, radius } if radius > 0.0 && (half.x == 0.0 || half.y == 0.0) => {
            Ok((half.abs().as_dvec2(), radius.into()))
        }
        _ => Err(NoImpact::Unsure),
    }
}

/// Blocks that lie square to each other meet when the middle of one goes into their sum, which is a block.
#[inline(always)]
fn of_blocks(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion) -> Result<Impact, NoImpact> {
    let ((half_a, radius_a), (half_b, radius_b), frame) =
        (as_block(a.shape)?, as_block(b.shape)?, Isometry::of(&b.pose));
    let (centre, turn) = (a.pose.position.as_dvec2(), frame.unrotate(a.pose.rotation.as_dvec2()));
    if turn.x * turn.y != 0.0 {
        return Err(NoImpact::Unsure);
    }
    let half_a = if turn.y == 0.0 { half_a } else { DVec2::new(half_a.y, half_a.x) };
    let (time, normal) = line_in(&frame, centre, motion).into_block(half_a + half_b, radius_a + radius_b)?;
    let middle = frame.unrotate(centre + motion.delta * time - frame.origin);
    let onto_b = |point: DVec2| point.clamp(-half_b, half_b);
    let point = (onto_b(middle - half_a) + onto_b(middle + half_a)) * 0.5 + normal * radius_b;
    Ok(Impact { time, normal: frame.rotation.rotate(normal), point: frame.place(point), parts: [0; 2] })
}

/// Where `a` stops after a quick impact: on the surface if single precision can say so, or else just outside it, which
/// spares the exact test to which every touch would go. `None` if that place overlaps after all.
#[inline(always)]
pub(crate) fn quick_position(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, impact: &Impact) -> Option<Vec2> {
    let (way, normal, target) = (motion.delta * impact.time, impact.normal, b.pose.position.as_dvec2());
    let centre = a.pose.position.as_dvec2() + way;
    let height = |position: Vec2| normal.dot(position.as_dvec2() - centre);
    let if_clear =
        |position| contact(&Placed { pose: Pose { position, ..a.pose }, ..*a }, b, 0.0).is_none().then_some(position);
    let noise = NOISE * (centre.abs() + way.abs() + target.abs()).element_sum();
    if height(centre.as_vec2()).abs() <= noise {
        return if_clear(centre.as_vec2());
    }
    // Here a rotation's length has scaled the radii, and has stood in for that of `a`'s.
    let radius = |shape: &Shape| match &shape.0 {
        Kind::Ball { radius } | Kind::Rod { radius, .. } => *radius,
        Kind::Polygon(polygon) => polygon.radius,
        _ => 0.0,
    };
    let sizes = f64::from(radius(a.shape) + radius(b.shape)) + as_block(a.shape).map_or(0.0, |it| it.0.element_sum());
    let guard =
        0.5 * EPSILON * normal.abs().dot(centre.abs()) + STOP_GUARD * sizes + noise + f64::from(f32::MIN_POSITIVE);
    let position = (centre + normal * guard).as_vec2();
    let doubt = f64::from(DOUBT) * ((centre - target).abs().element_sum() + sizes) + f64::from(MIN_LENGTH);
    if is_rounded(a.shape, b.shape) && height(position) <= doubt { if_clear(position) } else { Some(position) }
}
