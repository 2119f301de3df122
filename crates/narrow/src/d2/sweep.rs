//! The first touch of two shapes that both move, and may turn.

use super::cast::{self, Stop};
use super::math::{length, most, nearest_on_segment};
use super::passage::{Motion, Strike};
use super::pieces::for_each_piece;
use super::search::Search;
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
        let inside =
            pair::contact(*a, *b, 0.0).filter(|manifold| f64::from(manifold.depth()) > tolerance).map(Stop::Inside);
        inside.or_else(|| turning_strike(a, b, &tracks, slack).map(Stop::At))?
    } else {
        let is_ray = cast::is_point(a) || (cast::is_point(b) && b.pose.position != b_end.position);
        let motion = Motion { delta, speed: length(delta), tolerance, slack, is_ray, passes_through: false };
        match cast::first_stop(a, b, &motion, 1.0)? {
            Stop::At(strike) => Stop::At(Strike { point: strike.point + tracks[1].delta * strike.time, ..strike }),
            inside => inside,
        }
    };
    Some(match stop {
        Stop::Inside(manifold) => touch::started_inside(&manifold, a.pose.position),
        Stop::At(strike) => {
            let time = strike.time as f32;
            let position = (tracks[0].start.origin + tracks[0].delta * strike.time).as_vec2();
            let a = Placed { pose: Pose { position, ..a.pose.interpolate(a_end, time) }, ..*a };
            let b = Placed { pose: b.pose.interpolate(b_end, time), ..*b };
            let is_of_pieces = (a_turns || b_turns) && !(a.shape.is_convex() && b.shape.is_convex());
            cast::settled(&if is_of_pieces { on_boundary(strike, &a, &b, slack) } else { strike }, &a, &b, delta)
        }
    })
}

fn turning_strike(a: &Placed<'_>, b: &Placed<'_>, [track_a, track_b]: &[Track; 2], tolerance: f64) -> Option<Strike> {
    let (mut first, mut limit) = (None::<Strike>, 1.0);
    let around_b = Search::of_box(&b.shape.own_bounds()).grown(tolerance);
    for_each_piece(a, &track_a.search_for(&around_b, track_b), &mut |piece_a| {
        let around = Search::around(&piece_a.shape).grown(tolerance);
        for_each_piece(b, &Search { limit, ..track_b.search_for(&around, track_a) }, &mut |piece_b| {
            let riders =
                [Rider { shape: piece_a.shape, track: track_a }, Rider { shape: piece_b.shape, track: track_b }];
            let is_in_front = |strike: &Strike| {
                let sides = [(piece_a.front, 0, -strike.normal), (piece_b.front, 1, strike.normal)];
                sides.iter().all(|&(front, k, normal)| {
                    front.is_none_or(|front| riders[k].shows(front, normal, &riders[1 - k], strike.time))
                })
            };
            if let Some(strike) = turning::first_strike(riders[0], riders[1], tolerance, limit).filter(is_in_front) {
                let parts = [piece_a.part, piece_b.part];
                first = first
                    .filter(|first| (first.time, first.parts) <= (strike.time, parts))
                    .or(Some(Strike { parts, ..strike }));
                limit = strike.time;
            }
            limit
        });
        limit
    });
    first
}

/// A strike between convex pieces, with the normal and parts of the true boundary there.
fn on_boundary(strike: Strike, a: &Placed<'_>, b: &Placed<'_>, tolerance: f64) -> Strike {
    let (mut best, mut nearest) = (strike, f64::INFINITY);
    let margin = 8.0 * (tolerance as f32 + f32::EPSILON * most(a.shape.reach(), b.shape.reach()));
    pair::manifolds(a, b, margin, &mut |manifold| {
        let normal = -manifold.normal.as_dvec2();
        let ends = [0, manifold.count as usize - 1].map(|k| manifold.points[k].position.as_dvec2());
        let apart = length(nearest_on_segment(ends[0], ends[1], strike.point) - strike.point);
        let unlike = apart - f64::from(margin) * normal.dot(strike.normal);
        if unlike < nearest && normal.dot(strike.normal) > -0.5 {
            (best, nearest) = (Strike { normal, parts: manifold.parts, ..strike }, unlike);
        }
    });
    best
}
