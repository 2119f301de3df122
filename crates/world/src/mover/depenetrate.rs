//! Getting a body out of what it overlaps, without putting it into anything else.

use super::cast::Inside;
use super::planes::{MAX_PLANES, nearest};
use super::scene::{Touch, Touches};
use super::solver::Fit;
use super::solver::Solver;
use crate::Space;
use crate::bodies::Flags;
use glam::DVec3;
use raak_narrow::internal::{Plane, Vicinity};
use smallvec::SmallVec;

type Planes = SmallVec<[Plane; MAX_PLANES]>;
/// The ends of some straight legs.
pub(super) type Way = SmallVec<[DVec3; 8]>;

/// A body is not squeezed out of a wedge by more than this many times the depth.
pub(super) const MAX_LEVERAGE: f64 = 20.0;

impl<D: Space> Solver<'_, '_, D> {
    /// Leaves the body at a place that a position can hold.
    #[inline]
    pub fn depenetrate(&mut self) -> Fit {
        let mut overlaps = Touches::new();
        for _ in 0..4 {
            self.round();
            self.scene.overlaps(self.at, [0.0, f64::INFINITY], &mut overlaps);
            let (depth, is_in_outline) = (self.depth(&overlaps), self.scene.is_in_outline(self.at));
            if depth <= 2.0 * self.skin() && !is_in_outline {
                let fit = if overlaps.is_empty() { Fit::Clear } else { self.settle(&mut overlaps, f64::INFINITY) };
                if fit == Fit::Clear || self.scene.has_shoved || !self.scene.may_shove() {
                    return fit;
                }
                self.scene.has_shoved = true;
                continue;
            }
            if let Some(fit) = self.leave_within_budget(&overlaps, is_in_outline) {
                self.round();
                if fit == Fit::Crushed {
                    // It stays out of the wall that it is pressed against.
                    self.scene.overlaps(self.at, [0.0, 2.0 * self.skin()], &mut overlaps);
                    self.settle(&mut overlaps, 2.0 * self.skin());
                }
                return fit;
            }
        }
        self.round();
        Fit::Inside
    }

    #[inline]
    fn round(&mut self) {
        self.at = self.scene.figure.rounded(self.at);
    }

    #[inline]
    fn depth(&self, overlaps: &Touches) -> f64 {
        overlaps.first().map_or(0.0, |deepest| -deepest.plane.gap(self.at))
    }

    /// The plane that keeps the body its clearance from a touch.
    pub fn clear_of(&self, touch: &Touch) -> Plane {
        Plane { offset: touch.plane.offset + self.scene.figure.clearance(touch.plane.normal), ..touch.plane }
    }

    /// The nearest place in front of all the planes. It is straight up out of a floor that the body has barely sunk
    /// into, or it would creep.
    fn nearest_clear(&self, from: DVec3, planes: &[Plane]) -> Option<DVec3> {
        let (slopes, shallow) = (&self.scene.slopes, self.scene.figure.size / 8.0 + 4.0 * self.skin());
        let seen: Planes = planes.iter().map(|plane| Plane { offset: -plane.gap(from), ..*plane }).collect();
        let depth = seen.iter().fold(0.0, |max: f64, plane| max.max(plane.offset));
        let floors = seen.iter().filter(|plane| slopes.is_floor(plane.normal) && plane.offset < shallow);
        let lift = floors.fold(0.0, |max: f64, floor| max.max(floor.offset / slopes.rise(floor.normal)));
        let shift = nearest(slopes.up * lift.min(MAX_LEVERAGE * depth / 2.0), &seen)?.0;
        (shift.length() <= MAX_LEVERAGE * depth).then_some(from + shift)
    }

    /// For a body that is about as deep as its skin at most. A gap as wide as the body may have no place that overlaps
    /// nothing. Then it takes one that overlaps only by rounding. What is deeper than `max_depth` does not count.
    fn settle(&mut self, overlaps: &mut Touches, max_depth: f64) -> Fit {
        let (start, depth, grain) = (self.at, self.depth(overlaps), self.scene.figure.grain);
        for allowance in [0.0, grain] {
            if depth <= allowance {
                return Fit::Clear;
            }
            let mut planes = Planes::new();
            if allowance > 0.0 {
                self.scene.overlaps(start, [0.0, max_depth], overlaps);
            }
            for _ in 0..6 {
                let snug = |touch: &Touch| Plane { offset: touch.plane.offset - 0.5 * grain, ..touch.plane };
                let more =
                    overlaps.iter().map(|touch| if allowance > 0.0 { snug(touch) } else { self.clear_of(touch) });
                planes.extend(more.take(MAX_PLANES - planes.len()));
                let Some(exact) = self.nearest_clear(start, &planes) else { break };
                let place = self.scene.figure.rounded_away(exact, if allowance > 0.0 { exact } else { start });
                self.scene.overlaps(place, [allowance, max_depth], overlaps);
                if overlaps.is_empty() {
                    self.at = place;
                    return Fit::Clear;
                }
            }
        }
        if depth > self.skin() { Fit::Crushed } else { Fit::Inside }
    }

    /// Takes the body as far out as the budget allows. `None` if that was all the way.
    #[inline(never)]
    fn leave_within_budget(&mut self, overlaps: &Touches, is_in_outline: bool) -> Option<Fit> {
        let planes: Planes = overlaps.iter().take(MAX_PLANES).map(|touch| self.clear_of(touch)).collect();
        // A rider that rises into the body has to be got out of as fast as it comes.
        let carry = |touch: &Touch| self.scene.sources[self.scene.obstacles[touch.obstacle.0].source].carry;
        let lift = overlaps.first().map_or(0.0, |deepest| carry(deepest).length());
        // Something that holds it from one side only, with the way out barred, is a press.
        let is_one_sided = !is_in_outline
            && self.nearest_clear(self.at, &planes).and_then(|clear| (clear - self.at).try_normalize()).is_some_and(
                |way| {
                    let width = self.scene.parts.body_height(way) + self.scene.parts.body_height(-way);
                    self.depth(overlaps) < width - 4.0 * self.skin()
                },
            );
        // The whole way is tried, or a body would set out each time along one that turns out to be barred.
        let (mut way, mut is_free) = if is_in_outline { Default::default() } else { self.give_way(&planes) };
        let bodies = &self.scene.world.bodies;
        // What is not fixed may be a press that is moved after the body, unless it holds it deep from several sides.
        let is_deep = !is_one_sided && self.depth(overlaps) > 0.45 * self.scene.figure.size;
        let may_move = |&Touch { target: (slot, _), .. }: &Touch| {
            bodies.has(slot, Flags::MOVED) || !(is_deep || bodies.has(slot, Flags::FIXED))
        };
        if !is_free && !overlaps.is_empty() && overlaps.iter().all(|touch| touch.is_one_way) {
            return Some(Fit::Clear);
        }
        if !is_free && (is_in_outline || !overlaps.iter().any(may_move)) {
            let is_buried = !is_one_sided && self.scene.is_in_solid(self.at);
            way = self.escape(overlaps, is_buried).into_iter().collect();
            is_free = !way.is_empty();
        }
        let start = self.at;
        self.budget += 2.0 * lift;
        for &end in &way {
            let length = end.distance(self.at);
            let fraction = if length > self.budget { self.budget / length } else { 1.0 };
            self.go(if fraction < 1.0 { self.at.lerp(end, fraction) } else { end }, self.time);
            self.budget = (self.budget - length).max(0.0);
        }
        self.forget_touches();
        overlaps.first().inspect(|deepest| self.note(deepest, self.scene.slopes.is_floor(deepest.plane.normal)));
        let Some(&end) = way.last().filter(|_| is_free) else { return Some(Fit::Crushed) };
        self.way_out = (end - start).normalize_or_zero();
        if self.at == end {
            self.at = self.scene.figure.rounded_away(end, start);
            return None;
        }
        Some(Fit::Inside)
    }

    /// The way to the nearest place in front of the planes, along whatever else blocks, and whether it gets there.
    pub fn give_way(&mut self, planes: &[Plane]) -> (Way, bool) {
        let among_all = self.way_to_front(planes);
        if among_all.1 || !self.scene.may_shove() {
            return among_all;
        }
        self.scene.is_shoving = true;
        self.scene.ignore(self.scene.ignoring);
        let shoving = self.way_to_front(planes);
        (self.scene.is_shoving, self.scene.has_shoved) = (false, self.scene.has_shoved || shoving.1);
        self.scene.ignore(self.scene.ignoring);
        if shoving.1 { shoving } else { among_all }
    }

    fn way_to_front(&mut self, planes: &[Plane]) -> (Way, bool) {
        let (mut way, mut from, mut planes) = (Way::new(), self.at, Planes::from_slice(planes));
        while way.len() < way.inline_size() && planes.len() < MAX_PLANES {
            let Some(to) = self.nearest_clear(from, &planes) else { break };
            let Some(touch) = self.scene.cast(from, to - from, Inside::Passes) else {
                way.push(to);
                return (way, true);
            };
            let (plane, resting) = (self.clear_of(&touch), self.scene.figure.resting_gap(touch.plane.normal));
            if touch.plane.gap(from) > resting {
                from += (to - from) * (plane.gap(from) / plane.normal.dot(from - to));
            }
            way.push(from);
            planes.push(Plane { offset: plane.offset.min(plane.normal.dot(from)), ..plane });
        }
        (way, false)
    }
}
