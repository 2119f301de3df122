//! The next thing that happens to a pair that starts in touch, where a time of impact can only say "at once".
//!
//! It marches along the ways in steps too short to skip a wall. Once the two are clear, a sweep takes over.

use super::Touch;
use super::stretch::{Stretch, Ways};
use crate::Space;
use raak_narrow::internal::{Placed, RawManifold, Vector};

const MAX_STEPS: f32 = 4096.0;
const MAX_REFINEMENTS: u32 = 20;

/// The first touch after the time `start` and after a gap above `range`, or with another wall that is passed through,
/// or that is deeper than `forgiven`.
pub(super) fn search<D: Space>(ways: &Ways<'_, '_, D>, start: f32, range: f32, forgiven: f32) -> Option<Touch<D>> {
    let are_convex = ways.placed.iter().all(|placed| D::is_convex(placed.shape));
    // Two convex shapes on one straight move meet only once.
    if are_convex && forgiven == f32::INFINITY && ways.only_stretch().is_some_and(|only| lever(&only) == 0.0) {
        return None;
    }
    let mut is_clear = false;
    ways.stretches().filter(|stretch| stretch.times[0] >= start).find_map(|stretch| {
        if is_clear {
            return stretch.time_of_impact().map(|(touch, _)| touch);
        }
        let march = March::new(stretch, are_convex);
        if !are_convex
            && range > 0.0
            && let Some(wall) = march.wall_beyond(range)
        {
            return Some(wall);
        }
        let looks_at_the_end = !ways.is_straight() || forgiven < f32::INFINITY;
        let (found, clearing) = march.run(range, forgiven, looks_at_the_end);
        is_clear = clearing.is_some();
        // The looks miss a wall if a way out of the floor hides it, or if the traveller is thinner than a step.
        let is_missed = |(time, wall): &(f32, Touch<D>)| {
            found.as_ref().is_none_or(|found| found.time > *time) && clearing.is_none_or(|clear| wall.time < clear)
        };
        march.wall_crossed().filter(is_missed).map(|(_, wall)| wall).or(found)
    })
}

/// How far turning moves any point of the two. It moves none of a ball.
fn lever<D: Space>(stretch: &Stretch<'_, D>) -> f32 {
    let of = |Placed { shape, pose, .. }: Placed<'_, D>, to: &D::Pose| match D::as_ball(shape) {
        Some(_) => 0.0,
        // An arc of up to half a turn is at most this much longer than its chord.
        None => core::f32::consts::FRAC_PI_2 * D::turn(&pose, to) * D::reach(shape),
    };
    of(stretch.from[0], &stretch.to[0]) + of(stretch.from[1], &stretch.to[1])
}

struct March<'a, D: Space> {
    stretch: Stretch<'a, D>,
    are_convex: bool,
    /// Which of the two passes through the other's walls.
    traveller: usize,
    thickness: f32,
    /// The furthest that a point of one moves against the other.
    length: f32,
    /// As a share of the stretch.
    step: f32,
}

impl<'a, D: Space> March<'a, D> {
    fn new(stretch: Stretch<'a, D>, are_convex: bool) -> Self {
        let [a, b] = stretch.from.map(|placed| placed.shape);
        let traveller = usize::from((!D::is_convex(b), D::reach(b)) < (!D::is_convex(a), D::reach(a)));
        let shape = [a, b][traveller];
        let thickness = if are_convex { D::thickness(a).max(D::thickness(b)) } else { D::thickness(shape) };
        let length = stretch.motion().length() + lever(&stretch) + f32::MIN_POSITIVE;
        // A line has no thickness to go by.
        let pace = if thickness > 0.0 { thickness / 4.0 } else { D::reach(shape) / 64.0 };
        Self { stretch, are_convex, traveller, thickness, length, step: (pace / length).clamp(1.0 / MAX_STEPS, 1.0) }
    }

    /// The touch that the looks find, and the time at which they saw the two clear.
    fn run(&self, range: f32, forgiven: f32, looks_at_the_end: bool) -> (Option<Touch<D>>, Option<f32>) {
        // A pair that had a contact needs no look at its start.
        let (mut last, mut next) = (0.0, if forgiven < f32::INFINITY { 0.0 } else { self.step });
        while last < 1.0 && (next < 1.0 || looks_at_the_end) {
            let fraction = next.min(1.0);
            let [a, b] = self.stretch.at(fraction);
            let Some(deepest) = D::contact(a, b, range) else {
                let rest = self.stretch.after(fraction);
                return (rest.time_of_impact().map(|(touch, _)| touch), Some(rest.times[0]));
            };
            if deepest.depth() > forgiven {
                return (Some(self.first_deeper(forgiven, [last, fraction], deepest)), None);
            }
            if let Some(wall) = (!self.are_convex).then(|| self.wall_at(fraction)).flatten() {
                return (Some(wall), None);
            }
            // What is buried stays buried for as far as it is deep.
            let buried = if forgiven < f32::INFINITY { 0.0 } else { deepest.depth() - self.thickness };
            (last, next) = (fraction, fraction + self.step.max(0.5 * buried / self.length));
        }
        (None, None)
    }

    /// When the traveller's middle goes into a wall that it started clear of, and its first touch of that spot.
    fn wall_crossed(&self) -> Option<(f32, Touch<D>)> {
        let (own, other) = (self.stretch.from[self.traveller], self.stretch.from[1 - self.traveller]);
        if self.are_convex || self.stretch.turns() || !D::is_convex(own.shape) {
            return None;
        }
        let sign = [1.0, -1.0][self.traveller];
        let (motion, bounds) =
            (self.stretch.motion() * sign, D::extent(own.shape, &D::Pose::from(D::Vector::ZERO.into())));
        let middle = D::position(&own.pose) + D::rotate(&own.pose, bounds.centre());
        let wall = D::cast_ray(middle, motion, other, 1.0).filter(|hit| !hit.started_inside)?;
        let across_the_box = D::unrotate(&own.pose, wall.normal).abs().dot(bounds.max - bounds.centre());
        let overhang = across_the_box.min(D::reach(own.shape) + bounds.centre().length());
        let rounding = 4.0 * f32::EPSILON * (middle.abs().max_element() + self.length);
        if -motion.dot(wall.normal) * wall.time <= overhang + rounding {
            return None;
        }
        let fraction = D::cast_ray(wall.point, -motion, own, wall.time).map_or(wall.time, |hit| hit.time);
        let point =
            wall.point + (D::position(&self.stretch.at(fraction)[1 - self.traveller].pose) - D::position(&other.pose));
        let mut parts = [0; 2];
        parts[1 - self.traveller] = wall.parts[1];
        let face = RawManifold { parts, ..RawManifold::single(wall.normal * -sign, point, 0.0) };
        Some((self.stretch.time_at(wall.time), self.stretch.touch(fraction, face)))
    }

    /// The first touch of a face that was not touched at the start, that the traveller is a quarter of its width into,
    /// and that its middle will cross. A floor that it slides along is none, and nor is a wall that it comes to rest against.
    fn wall_at(&self, fraction: f32) -> Option<Touch<D>> {
        let (placed, sign) = (self.stretch.at(fraction), [1.0, -1.0][self.traveller]);
        let Placed { shape, pose, .. } = placed[self.traveller];
        let middle = D::position(&pose) + D::extent(shape, &pose).centre();
        let [back, onward] = [0.0, 1.0].map(|end| self.drift(middle, fraction, end));
        let mut first = None::<Touch<D>>;
        D::manifolds(placed[0], placed[1], 0.0, &mut |face| {
            let (depth, inward) = (face.depth(), face.normal * sign);
            // A manifold's point lies halfway between the surfaces.
            let ahead = (face.deepest().position - middle).dot(inward) - 0.5 * depth;
            let is_passed = depth < -back.dot(inward) && ahead <= depth && ahead <= onward.dot(inward);
            let order = |touch: &Touch<D>| (touch.time, touch.manifold.parts);
            if let Some(touch) =
                is_passed.then(|| self.refine_impact(face, fraction, -back.dot(inward) / fraction)).flatten()
                && first.as_ref().is_none_or(|first| order(&touch) < order(first))
            {
                first = Some(touch);
            }
        });
        first
    }

    /// A traveller of no thickness may pass a wall without ever being in it, while a margin keeps it from coming clear.
    fn wall_beyond(&self, range: f32) -> Option<Touch<D>> {
        let (touch, _) = (self.thickness == 0.0).then(|| self.stretch.time_of_impact())??;
        let [start, end] = self.stretch.times;
        let (fraction, point) = ((touch.time - start) / (end - start), touch.manifold.deepest().position);
        let Placed { shape, pose, .. } = self.stretch.at(fraction)[self.traveller];
        let middle = D::position(&pose) + D::extent(shape, &pose).centre();
        let inward = touch.manifold.normal * [1.0, -1.0][self.traveller];
        let [back, onward] = [0.0, 1.0].map(|end| self.drift(middle, fraction, end).dot(inward));
        (-back > range && (point - middle).dot(inward) <= onward).then_some(touch)
    }

    /// How far a point of the traveller moves between two shares, as the other sees it at the first.
    fn drift(&self, point: D::Vector, from: f32, to: f32) -> D::Vector {
        if !self.stretch.turns() {
            return self.stretch.motion() * ((to - from) * [1.0, -1.0][self.traveller]);
        }
        let [now, then] = [from, to].map(|fraction| self.stretch.at(fraction).map(|placed| placed.pose));
        let carried = |point, from: &D::Pose, to: &D::Pose| {
            D::position(to) + D::rotate(to, D::unrotate(from, point - D::position(from)))
        };
        let (own, other) = (self.traveller, 1 - self.traveller);
        carried(carried(point, &now[own], &then[own]), &then[other], &now[other]) - point
    }

    /// Goes back to where a face was only touched, by the secant method. For a flat face the first step is exact.
    /// `closing` is about how much deeper it gets over the whole stretch. `None` if it was touched from the start.
    fn refine_impact(&self, mut face: RawManifold<D>, latest: f32, mut closing: f32) -> Option<Touch<D>> {
        let (mut fraction, range) = (latest, face.depth());
        let rounding =
            4.0 * f32::EPSILON * (face.deepest().position.abs().max_element() + self.length + self.thickness);
        for _ in 0..MAX_REFINEMENTS {
            let earlier = (fraction - face.depth() / closing).clamp(0.0, latest);
            let ([a, b], mut same) = (self.stretch.at(earlier), None::<RawManifold<D>>);
            let likeness = |other: &RawManifold<D>| (other.normal.dot(face.normal), other.depth(), other.parts);
            D::manifolds(a, b, range, &mut |other| {
                if likeness(&other).0 > 0.5 && same.is_none_or(|same| likeness(&other) > likeness(&same)) {
                    same = Some(other);
                }
            });
            let same = same?;
            if same.depth().abs() <= rounding {
                return Some(self.touch(earlier, &same));
            }
            closing = Some((face.depth() - same.depth()) / (fraction - earlier)).filter(|&closing| closing > 0.0)?;
            (fraction, face) = (earlier, same);
        }
        None
    }

    /// Bisects between a share at which the two were no deeper than `forgiven` and one at which they were.
    fn first_deeper(&self, forgiven: f32, [mut early, mut late]: [f32; 2], mut deepest: RawManifold<D>) -> Touch<D> {
        for _ in 0..if early < late { MAX_REFINEMENTS } else { 0 } {
            let (middle, [a, b]) = (0.5 * (early + late), self.stretch.at(0.5 * (early + late)));
            match D::contact(a, b, -forgiven) {
                Some(deeper) => (late, deepest) = (middle, deeper),
                None => early = middle,
            }
        }
        self.touch(late, &deepest)
    }

    fn touch(&self, fraction: f32, face: &RawManifold<D>) -> Touch<D> {
        let point = face.deepest().position;
        self.stretch.touch(fraction, RawManifold { parts: face.parts, ..RawManifold::single(face.normal, point, 0.0) })
    }
}
