//! The first touch of two shapes that both move, and may turn. Turning takes conservative advancement, piece by piece.

use super::cast::{passes_wide, settled};
use super::convex::motion::{Impact, Motion, Stop, lesser_reach};
use super::convex::turning::{Rider, Track, first_impact};
use super::math::{length, nearest_on_segment};
use super::pose::Pose;
use super::shapes::form::Form;
use super::shapes::search::Search;
use super::{Placed, RawHit, dispatch};
use crate::hit::Halt;
use crate::scalar::max;
use crate::tolerance::plane::SWEEP_TOLERANCES;
use crate::touch;

pub(crate) fn sweep(a: &Placed<'_>, a_end: &Pose, b: &Placed<'_>, b_end: &Pose, halt: Halt) -> Option<RawHit> {
    let turns = |shape: &Placed<'_>, end: &Pose| shape.pose.rotation != end.rotation && shape.shape.as_ball().is_none();
    let (a_turns, b_turns) = (turns(a, a_end), turns(b, b_end));
    let tracks = [Track::new(&a.pose, a_end, a_turns), Track::new(&b.pose, b_end, b_turns)];
    let delta = tracks[0].delta - tracks[1].delta;
    if passes_wide(a, delta.as_vec2(), b) {
        return None;
    }
    let reach = lesser_reach(a, b);
    let rounding = |a: &Pose, b: &Pose| f64::from(touch::tolerance(a.position, b.position, reach));
    let tolerance = rounding(&a.pose, &b.pose);
    // The way is the difference of rounded positions, so a slide may seem to sink by as much as they are rounded.
    let slack = max(tolerance, rounding(a_end, b_end));
    let stop = if a_turns || b_turns {
        let inside = dispatch::contact(a, b, 0.0)
            .map(|found| found.0)
            .filter(|manifold| f64::from(manifold.depth()) > tolerance)
            .map(Stop::Inside);
        inside.or_else(|| turning_impact(a, b, &tracks, slack).map(Stop::At))?
    } else {
        let is_ray = a.shape.is_point() || (b.shape.is_point() && b.pose.position != b_end.position);
        let motion = Motion { delta, speed: length(delta), tolerance, slack, is_ray, passes_through: false };
        match dispatch::first_stop(a, b, &motion, 1.0)? {
            Stop::At(impact) => Stop::At(Impact { point: impact.point + tracks[1].delta * impact.time, ..impact }),
            inside => inside,
        }
    };
    let is_of_pieces = (a_turns || b_turns) && !(a.shape.is_convex() && b.shape.is_convex());
    Some(match stop {
        Stop::Inside(manifold) => touch::started_inside(&manifold, a.pose.position),
        Stop::At(impact) => {
            let time = impact.time as f32;
            let position = (tracks[0].start.origin + tracks[0].delta * impact.time).as_vec2();
            let a = || Placed { pose: Pose { position, ..a.pose.interpolate(a_end, time) }, ..*a };
            let b = || Placed { pose: b.pose.interpolate(b_end, time), ..*b };
            let impact = if is_of_pieces { on_boundary(impact, &a(), &b(), slack) } else { impact };
            match halt {
                Halt::Touching => impact.hit(position),
                Halt::Clear => settled(&impact, &a(), &b(), delta),
            }
        }
    })
}

fn turning_impact(a: &Placed<'_>, b: &Placed<'_>, [track_a, track_b]: &[Track; 2], tolerance: f64) -> Option<Impact> {
    let (mut first, mut limit) = (None::<Impact>, 1.0);
    let (form_a, form_b) = (Form::of(a.shape, a.select), Form::of(b.shape, b.select));
    let around_b = Search::of_box(&b.shape.own_bounds()).grown(tolerance);
    form_a.pieces(&track_a.search_for(&around_b, track_b), &mut |piece_a| {
        let around = Search::around(&piece_a.shape).grown(tolerance);
        form_b.pieces(&Search { limit, ..track_b.search_for(&around, track_a) }, &mut |piece_b| {
            let riders =
                [Rider { shape: piece_a.shape, track: track_a }, Rider { shape: piece_b.shape, track: track_b }];
            let is_in_front = |impact: &Impact| {
                let sides = [(piece_a.front, 0, -impact.normal), (piece_b.front, 1, impact.normal)];
                sides.iter().all(|&(front, k, normal)| {
                    front.is_none_or(|front| riders[k].shows(front, normal, &riders[1 - k], impact.time))
                })
            };
            if let Some(impact) = first_impact(riders[0], riders[1], tolerance, limit).filter(is_in_front) {
                let parts = [piece_a.part, piece_b.part];
                first = first
                    .filter(|first| (first.time, first.parts) <= (impact.time, parts))
                    .or(Some(Impact { parts, ..impact }));
                limit = impact.time;
            }
            limit
        });
        limit
    });
    first
}

/// An impact between convex pieces, with the normal and parts of the true boundary there.
fn on_boundary(impact: Impact, a: &Placed<'_>, b: &Placed<'_>, tolerance: f64) -> Impact {
    let (mut best, mut nearest) = (impact, f64::INFINITY);
    let margin = SWEEP_TOLERANCES * (tolerance as f32 + f32::EPSILON * max(a.shape.reach(), b.shape.reach()));
    dispatch::manifolds(a, b, margin, &mut |manifold| {
        let normal = -manifold.normal.as_dvec2();
        let ends = [0, manifold.count as usize - 1].map(|k| manifold.points[k].position.as_dvec2());
        let apart = length(nearest_on_segment(ends[0], ends[1], impact.point) - impact.point);
        let unlike = apart - f64::from(margin) * normal.dot(impact.normal);
        if unlike < nearest && normal.dot(impact.normal) > -0.5 {
            (best, nearest) = (Impact { normal, parts: manifold.parts, ..impact }, unlike);
        }
    });
    best
}
