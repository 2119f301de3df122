//! The first touch of two shapes that both move, and may turn.

use super::cast::{self, Stop};
use super::convex::{Convex, Frame};
use super::math::{length, most};
use super::passage::{Motion, Strike};
use super::turning::{self, Rider, Track};
use super::{D2, Placed, Pose, RawHit, pair};
use crate::dimension::Geometry;
use crate::touch;

pub(super) fn sweep(a: &Placed<'_>, a_end: &Pose, b: &Placed<'_>, b_end: &Pose) -> Option<RawHit> {
    let turns =
        |shape: &Placed<'_>, end: &Pose| shape.pose.rotation != end.rotation && D2::as_ball(shape.shape).is_none();
    let (a_turns, b_turns) = (turns(a, a_end), turns(b, b_end));
    let tracks = [Track::new(&a.pose, a_end, a_turns), Track::new(&b.pose, b_end, b_turns)];
    let delta = tracks[0].delta - tracks[1].delta;
    if cast::passes_wide(a, delta.as_vec2(), b) {
        return None;
    }
    let reach = cast::lesser_reach(a, b);
    let rounding = |a: &Pose, b: &Pose| f64::from(touch::tolerance(a.position, b.position, reach));
    let tolerance = rounding(&a.pose, &b.pose);
    // The way is the difference of rounded positions, so a slide may seem to sink by as much as they are rounded.
    let slack = most(tolerance, rounding(a_end, b_end));
    let stop = if a_turns || b_turns {
        let inside = pair::contact(*a, *b, -tolerance as f32).map(Stop::Inside);
        inside.or_else(|| turning_strike(a, b, &tracks, slack).map(Stop::At))?
    } else {
        let is_ray = cast::is_point(a) || (cast::is_point(b) && b.pose.position != b_end.position);
        match cast::first_stop(a, b, &Motion { delta, speed: length(delta), tolerance, slack, is_ray }, 1.0)? {
            Stop::At(strike) => Stop::At(Strike { point: strike.point + tracks[1].delta * strike.time, ..strike }),
            inside => inside,
        }
    };
    Some(match stop {
        Stop::Inside(manifold) => touch::started_inside(&manifold, a.pose.position),
        Stop::At(strike) => {
            let time = strike.time as f32;
            let position = (tracks[0].start.origin + tracks[0].delta * strike.time).as_vec2();
            let a = Placed { pose: Pose { position, ..a.pose.towards(a_end, time) }, ..*a };
            cast::settled(&strike, &a, &Placed { pose: b.pose.towards(b_end, time), ..*b }, delta)
        }
    })
}

fn turning_strike(a: &Placed<'_>, b: &Placed<'_>, tracks: &[Track; 2], tolerance: f64) -> Option<Strike> {
    let first = Rider { shape: Convex::of(a.shape, Frame::IDENTITY)?, track: &tracks[0] };
    let second = Rider { shape: Convex::of(b.shape, Frame::IDENTITY)?, track: &tracks[1] };
    turning::first_strike(first, second, tolerance, 1.0)
}
