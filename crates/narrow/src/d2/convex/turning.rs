//! Two convex shapes that turn as they move, as a course for conservative advancement.

use super::gap::Gap;
use super::motion::Impact;
use crate::advance;
use crate::advance::Course;
use crate::d2::affine::Isometry;
use crate::d2::math::{cos_sin, length};
use crate::d2::pose::Pose;
use crate::d2::shapes::convex::Convex;
use crate::d2::shapes::search::Search;
use crate::scalar::{max, min};
use crate::tolerance::EPSILON;
use crate::tolerance::plane::PADDING;
use glam::DVec2;

/// A straight move that turns at a steady rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    pub start: Isometry,
    pub delta: DVec2,
    pub angle: f64,
}

impl Track {
    pub fn new(from: &Pose, to: &Pose, turns: bool) -> Self {
        let (start, angle) = (Isometry::of(from), if turns { from.angle_to(to) } else { 0.0 });
        Self { start, delta: to.position.as_dvec2() - start.origin, angle }
    }

    /// In the frame that follows this track, where to look for what meets a box that follows the other.
    pub fn search_for(&self, around: &Search, other: &Self) -> Search {
        let (seen, delta) = (self.start.localise(&other.start), self.start.unrotate(other.delta - self.delta));
        let (centre, size) = (seen.place(around.centre), length(around.half));
        // Turning shifts a point by no more than its arc, nor than the circle's width.
        let arc = |angle: f64, arm: f64| min(angle.abs(), 2.0) * arm;
        let swing = arc(other.angle, length(around.centre));
        let drift = swing + arc(self.angle, length(centre) + length(delta) + swing);
        Search::new(centre, DVec2::splat(size + drift + PADDING * (length(centre) + size))).along(delta, 1.0)
    }

    pub fn at(&self, time: f64) -> Isometry {
        let turn = if self.angle == 0.0 { DVec2::X } else { cos_sin(self.angle * time) };
        Isometry { origin: self.start.origin + self.delta * time, rotation: turn.rotate(self.start.rotation) }
    }
}

/// A convex shape, given in the frame that follows the track.
#[derive(Clone, Copy)]
pub(crate) struct Rider<'a> {
    pub shape: Convex<'a>,
    pub track: &'a Track,
}

impl<'a> Rider<'a> {
    pub fn at(&self, time: f64) -> Convex<'a> {
        self.shape.within(&self.track.at(time))
    }

    /// Whether a one-sided edge shows its `front` to another shape, which it meets with `normal`.
    pub fn shows(&self, front: DVec2, normal: DVec2, other: &Rider<'_>, time: f64) -> bool {
        let (edge, front) = (self.at(time), self.track.at(time).rotation.rotate(front));
        front.dot(normal) >= 0.0 && front.dot(other.at(time).middle() - edge.corner(0)) >= 0.0
    }

    /// The distance from the pivot to the furthest corner.
    fn arm(&self) -> f64 {
        self.shape.furthest_from(DVec2::ZERO)
    }
}

struct Riders<'a>([Rider<'a>; 2]);

/// From `a` to `b`. A face's normal is kept in its owner's frame, and turns with it.
struct Axis {
    direction: DVec2,
    owner: Option<usize>,
}

impl<'a> Riders<'a> {
    fn at(&self, time: f64) -> ([Isometry; 2], [Convex<'a>; 2]) {
        let frames = self.0.map(|rider| rider.track.at(time));
        (frames, [0, 1].map(|k| self.0[k].shape.within(&frames[k])))
    }
}

impl Course for Riders<'_> {
    type Axis = Axis;

    fn gap(&self, time: f64) -> (f64, Axis) {
        let (frames, shapes) = self.at(time);
        let gap = Gap::between(&shapes[0], &shapes[1]);
        let owner = gap.face.map(|face| face.owner);
        (gap.distance, Axis { direction: owner.map_or(gap.normal, |k| frames[k].unrotate(gap.normal)), owner })
    }

    fn gap_along(&self, axis: &Axis, time: f64) -> f64 {
        let (frames, shapes) = self.at(time);
        let normal = axis.owner.map_or(axis.direction, |k| frames[k].rotation.rotate(axis.direction));
        -(shapes[0].support(normal) + shapes[1].support(-normal))
    }

    /// A corner at `arm` from a pivot that turns by `angle` accelerates by `angle² * arm`. Along an axis that turns by
    /// `spin`, the height `n·p` has the second derivative `n''·p + 2 n'·p' + n·p''`, which is at most
    /// `spin² |p| + 2 spin |p'| + |p''|`. That is taken for the other's pivot and for its corners, and the lesser holds.
    fn bend(&self, axis: &Axis) -> f64 {
        let whirl = |rider: &Rider<'_>| rider.track.angle * rider.track.angle * rider.arm();
        let Some(owner) = axis.owner else { return whirl(&self.0[0]) + whirl(&self.0[1]) };
        let (face, other) = (self.0[owner].track, &self.0[1 - owner]);
        let (spin, speed) = (face.angle.abs(), length(other.track.delta - face.delta));
        // A point `far` from the face's pivot that moves at `speed`, as seen from the turning face.
        let seen = |far: f64, speed: f64| spin * spin * (far + speed) + 2.0 * spin * speed;
        let relative = other.track.angle - face.angle;
        let by_pivot =
            seen(length(other.track.start.origin - face.start.origin), speed) + relative * relative * other.arm();
        let swing = other.track.angle.abs() * other.arm();
        min(by_pivot, seen(other.at(0.0).furthest_from(face.start.origin), speed + swing) + whirl(other))
    }
}

/// The first touch of two shapes that do not start inside each other, in world space.
pub(crate) fn first_impact(a: Rider<'_>, b: Rider<'_>, tolerance: f64, limit: f64) -> Option<Impact> {
    let swing = |rider: &Rider<'_>| if rider.track.angle == 0.0 { 0.0 } else { rider.arm() + rider.shape.radius };
    let tolerance = tolerance + EPSILON * (swing(&a) + swing(&b));
    let mut pair = Riders([a, b]);
    // Shapes of no width could cross without ever being deep, so lend them some.
    if a.shape.is_thinner_than(4.0 * tolerance) && b.shape.is_thinner_than(4.0 * tolerance) {
        pair.0[0].shape.radius = max(a.shape.radius, 3.0 * tolerance);
    }
    let time = advance::time_of_impact(&pair, tolerance, limit).filter(|&time| time <= limit)?;
    let gap = Gap::between(&pair.0[0].at(time), &b.at(time));
    Some(Impact { time, normal: -gap.normal, point: gap.point_on_b(), parts: [0; 2] })
}
