//! The first touch of two shapes that move and turn.

use super::earliest::Earliest;
use super::impact::Impact;
use super::pair::{Pair, Piece};
use super::seam;
use super::turning::{self, Rider, Track};
use crate::d3::convex::gap;
use crate::d3::math::span;
use smallvec::SmallVec;

pub fn first_impact(pair: &Pair, tracks: &[Track; 2], tolerance: f64) -> Option<Impact> {
    // Only what can come within reach of the other shape matters, however large the turning one is.
    let apart = tracks[0].start.origin.length() + tracks[0].delta.length();
    let arm = |k: usize| tracks[k].reach().min(apart + tracks[1 - k].reach());
    let swing = |k: usize| tracks[k].angle.min(2.0) * arm(k);
    let (swing, mut earliest) = (swing(0) + swing(1), Earliest::default());
    let mut test = |a: Piece, b: Piece, latest: f64| {
        let riders = [Rider::new(&tracks[0], a), Rider::new(&tracks[1], b)];
        if let Some(time) = turning::time_of_impact(riders, tolerance, latest) {
            let wholes = tracks.each_ref().map(|track| track.at(time));
            let parts = riders.map(|rider| rider.at(time));
            let [a, b] = [(a, 0), (b, 1)].map(|(piece, k)| Piece { whole: &wholes[k], convex: &parts[k], ..piece });
            if let Some(gap) = gap(a.convex, b.convex, f64::INFINITY) {
                earliest.add(Impact { time, gap, parts: [a.number, b.number] }, seam::is_ghost(a, b, &gap));
            }
        }
        earliest.limit(1.0)
    };
    if pair.a.has_parts() && pair.b.has_parts() {
        let (speed, mut limit) = (tracks[0].angle * arm(0) + tracks[1].angle * arm(1), 1.0);
        pair.a.along(&pair.b.envelope(), -tracks[0].delta, swing + tolerance, 1.0, |number, convex| {
            let a = Piece { whole: &pair.a, number, convex };
            let mut tested = SmallVec::<[u32; 64]>::new();
            let passage = Passage { rider: Rider::new(&tracks[0], a), tracks, speed, tolerance };
            passage.search(0.0, 1.0, &mut limit, &mut |number, latest| {
                let Some(convex) = &pair.b.part(number).filter(|_| !tested.contains(&number)) else { return latest };
                if tested.len() == tested.inline_size() {
                    tested.remove(0);
                }
                tested.push(number);
                if a.faces(convex) { test(a, Piece { whole: &pair.b, number, convex }, latest) } else { latest }
            });
            limit
        });
    } else {
        pair.meetings(tracks[0].delta, swing + tolerance, 1.0, test);
    }
    earliest.first(0.125 * (span(tracks[0].delta) + swing), tolerance)
}

/// One part of the first shape, on its way past all of the second.
struct Passage<'a> {
    rider: Rider<'a>,
    tracks: &'a [Track<'a>; 2],
    /// No less than how fast turning brings two points together.
    speed: f64,
    tolerance: f64,
}

impl Passage<'_> {
    /// Gives at least the parts that it meets within `span` of time from `start`, some more than once. `each` takes
    /// the limit, and returns the new one.
    ///
    /// Over the whole time, a small part could swing to very many others. So the time is halved until the swing is
    /// small beside the part, and a half in which nothing is near is dropped.
    fn search(&self, start: f64, span: f64, limit: &mut f64, each: &mut impl FnMut(u32, f64) -> f64) {
        const MIN_SPAN: f64 = 1.0 / 256.0;
        if start > *limit {
            return;
        }
        let (half, delta) = (0.5 * span, self.tracks[0].delta * span);
        let (part, whole) = (self.rider.at(start + half).moved(delta * -0.5), self.tracks[1].at(start + half));
        let ([min, max], swing) = (part.bounds(), self.speed * half);
        let (is_short, mut is_near) = (span <= MIN_SPAN || 8.0 * swing <= min.distance(max), false);
        whole.along(&part, delta, swing + self.tolerance, 1.0, |number, _| {
            is_near = true;
            if !is_short {
                return -1.0;
            }
            *limit = each(number, *limit);
            1.0
        });
        if is_near && !is_short {
            self.search(start, half, limit, each);
            self.search(start + half, half, limit, each);
        }
    }
}
