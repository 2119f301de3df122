//! The contact of two shapes of which at least one has parts.

use super::exit::{self, Exit};
use super::inside;
use super::pair::{Found, Pair};
use super::seam::{self, LastExposed};
use crate::d3::convex::Gap;
use crate::d3::math::span;
use crate::tolerance::space::WELD;
use glam::DVec3;

/// The one gap that stands for the contact, if it is at most `range`. For an overlap it does not depend on the range.
///
/// An overlap gets the shortest way out of all parts. If none is near, it gets the deepest gap on the true surface.
pub fn main_gap(pair: &Pair, range: f64) -> Option<Exit> {
    let plain = |found| Exit { found, is_corner: false };
    let min = pair.min_gap(range);
    let distance = min.map_or(f64::INFINITY, |min| min.gap.distance);
    let is_shallow = min.is_none_or(|min| distance >= -WELD * span(min.gap.on_a));
    if let Some(hidden) = is_shallow.then(|| inside::hidden_overlap(pair, distance <= 0.0)).flatten() {
        return Some(plain(hidden));
    }
    let min = min?;
    if distance < 0.0 {
        return exit::shortest(pair, &min).or_else(|| exposed_gap(pair, 0.0).map(plain));
    }
    let is_plain = pair.with_parts(min.parts, |a, b| seam::is_plain(a, b, min.gap.normal))?;
    if is_plain { Some(min) } else { exposed_gap(pair, range) }.map(plain)
}

/// Whether [`main_gap`] finds an overlap. It stops at the first parts that show one.
pub fn overlaps(pair: &Pair) -> bool {
    let (mut is_touching, mut is_found) = (false, false);
    pair.gaps(0.0, |_, _, gap| {
        (is_touching, is_found) = (true, is_found || (gap.distance as f32) < 0.0);
        if is_found { -1.0 } else { 0.0 }
    });
    is_found || inside::hidden_overlap(pair, is_touching).is_some()
}

/// Gives the gap of each two parts whose normal is on the true surface, if it is at most `range`. The deepest is first.
pub fn each_gap(pair: &Pair, range: f64, mut each: impl FnMut(&Found)) {
    let Some(Exit { found, is_corner }) = main_gap(pair, range) else { return };
    // In a hollow corner each face speaks for itself, unless its own way out is the longer one.
    let face = is_corner.then(|| exposed_gap(pair, 0.0)).flatten();
    let first = face.filter(|face| face.gap.distance as f32 >= found.gap.distance as f32).unwrap_or(found);
    each(&first);
    let mut exposed = LastExposed::default();
    pair.gaps(range, |a, b, gap| {
        let judge = || !seam::is_ghost(a, b, gap) && !seam::is_from_within(a, b, gap);
        if [a.number, b.number] != first.parts && exposed.admits(a, DVec3::ZERO, b, gap, judge) {
            each(&Found { gap: *gap, parts: [a.number, b.number] });
        }
        range
    });
}

/// The min gap whose normal is on the true surface of both shapes.
#[inline(never)]
fn exposed_gap(pair: &Pair, range: f64) -> Option<Found> {
    let (mut real, mut ghost, mut exposed) = (None, None, LastExposed::default());
    pair.gaps(range, |a, b, &gap| {
        let found = Found { gap, parts: [a.number, b.number] };
        if found.beats(&real) {
            let is_real = exposed.admits(a, DVec3::ZERO, b, &gap, || !seam::is_ghost(a, b, &gap));
            found.keep_if_best(if is_real { &mut real } else { &mut ghost });
        }
        range
    });
    let floor = real.map_or(0.0, |real| real.gap.distance.min(0.0));
    if ghost.is_some_and(|ghost| ghost.gap.distance < floor) {
        // Parts overlap by more than any true normal accounts for, so they leave through a face instead.
        pair.gaps(0.0, |a, b, gap| {
            if let Some(gap) = (gap.distance < floor).then(|| seam::way_out(a, b)).flatten() {
                Found { gap, parts: [a.number, b.number] }.keep_if_best(&mut real);
            }
            0.0
        });
        real = real.filter(|real| real.gap.distance < 0.0);
    }
    // Surfaces that cross along their edges have only ghosts there, and a true normal far off is no answer.
    let leads = |&Found { gap: Gap { distance, on_a, .. }, .. }: &Found| {
        let rounding = 4.0 * WELD * (span(on_a) + distance.abs());
        real.is_none_or(|real| real.gap.distance > distance.max(0.0) + rounding)
    };
    ghost.filter(leads).or(real)
}
