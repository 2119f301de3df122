//! Two convex parts that turn as they move, as a course for conservative advancement.

use super::pair::Piece;
use crate::advance::{self, Course};
use crate::d3::convex::gap;
use crate::d3::frame::Frame;
use crate::d3::shapes::primitive::{Convex, Core};
use crate::d3::shapes::solid::Solid;
use crate::d3::{Placed, Shape};
use crate::geometry::Select;
use crate::tolerance::EPSILON;
use crate::tolerance::space::UNDERFLOW;
use glam::{DVec3, Vec3};

/// A shape on a straight move that turns at a steady rate about its origin.
pub struct Track<'a> {
    shape: &'a Shape,
    select: Select,
    pub start: Frame,
    pub delta: DVec3,
    axis: DVec3,
    pub angle: f64,
}

impl<'a> Track<'a> {
    pub fn new(placed: &Placed<'a>, viewpoint: Vec3, delta: DVec3, spin: Option<(DVec3, f64)>) -> Self {
        let (axis, angle) = spin.unwrap_or((DVec3::Y, 0.0));
        Self { shape: placed.shape, select: placed.select, start: placed.pose.frame(viewpoint), delta, axis, angle }
    }

    pub fn reach(&self) -> f64 {
        self.shape.reach().into()
    }

    pub fn at(&self, time: f64) -> Solid<'a> {
        let origin = self.start.origin + self.delta * time;
        let mut solid = Solid::new(self.shape, &Frame { axes: self.turned(self.start.axes, time), origin });
        solid.select(self.select);
        solid
    }

    /// Rodrigues' formula.
    fn turned<const N: usize>(&self, vectors: [DVec3; N], time: f64) -> [DVec3; N] {
        if self.angle == 0.0 {
            return vectors;
        }
        let (sine, cosine) = libm::sincos(self.angle * time);
        vectors.map(|vector| {
            let sideways = self.axis.cross(vector);
            vector + sideways * sine + self.axis.cross(sideways) * (1.0 - cosine)
        })
    }

    /// How fast a unit vector swings if it turns with the shape.
    fn swing(&self, direction: DVec3) -> f64 {
        self.angle * self.axis.cross(direction).length()
    }
}

/// One part of the shape on a track.
#[derive(Clone, Copy)]
pub struct Rider<'a> {
    track: &'a Track<'a>,
    number: u32,
    start: &'a Convex<'a>,
    /// No less than the distance from the pivot to the furthest point of the core.
    arm: f64,
}

impl<'a> Rider<'a> {
    pub fn new(track: &'a Track<'a>, piece: Piece<'a>) -> Self {
        let [min, max] = piece.convex.bounds().map(|corner| (corner - track.start.origin).abs());
        let arm = (min.max(max) - piece.convex.radius).length().min(track.reach());
        Self { track, number: piece.number, start: piece.convex, arm }
    }

    pub fn at(&self, time: f64) -> Convex<'a> {
        if self.track.angle == 0.0 {
            return self.start.moved(self.track.delta * time);
        }
        self.track.at(time).part(self.number).unwrap_or(*self.start)
    }
}

struct Riders<'a> {
    riders: [Rider<'a>; 2],
    /// Width lent to shapes that have none, which could otherwise cross without ever being deep.
    lent: f64,
}

/// From `a` to `b`. A face's normal is kept as it was at time 0, and turns with its owner.
struct Axis {
    direction: DVec3,
    owner: Option<usize>,
}

impl Course for Riders<'_> {
    type Axis = Axis;

    fn gap(&self, time: f64) -> (f64, Axis) {
        let shapes = self.riders.map(|rider| rider.at(time));
        let found = gap(&shapes[0], &shapes[1], f64::INFINITY);
        let (distance, normal) = found.map_or((0.0, DVec3::Y), |gap| (gap.distance, gap.normal));
        let owner = [(1, -normal), (0, normal)].into_iter().find(|&(k, outward)| {
            matches!(shapes[1 - k].core, Core::Point(_)) || shapes[k].core.face_near(outward).is_some()
        });
        let owner = owner.map(|(k, _)| k);
        let direction = owner.map_or(normal, |k| self.riders[k].track.turned([normal], -time)[0]);
        (distance - self.lent, Axis { direction, owner })
    }

    fn gap_along(&self, axis: &Axis, time: f64) -> f64 {
        let normal = axis.owner.map_or(axis.direction, |k| self.riders[k].track.turned([axis.direction], time)[0]);
        -(self.riders[0].at(time).height(normal) + self.riders[1].at(time).height(-normal)) - self.lent
    }

    /// A corner at `p` from its pivot, which turns at `ω`, has the height `n · p`. With a fixed `n`, its second derivative
    /// is `n · ω × (ω × p)`, at most `|ω × n| |ω| |p|`. If `n` turns with a face, the product rule adds `n″ · p` and
    /// `2 n′ · p′`, where `p` is now measured from the face's pivot.
    fn bend(&self, axis: &Axis) -> f64 {
        // A turn about the axis itself changes no height, so a turntable costs its rider nothing.
        let whirl = |Rider { track, arm, .. }: &Rider, lean: f64| {
            track.angle * arm * (track.swing(axis.direction) + track.angle * lean).min(track.angle)
        };
        let Some(owner) = axis.owner else { return whirl(&self.riders[0], 0.0) + whirl(&self.riders[1], 0.0) };
        let (face, other) = (self.riders[owner].track, &self.riders[1 - owner]);
        let (swing, drift) = (face.swing(axis.direction), (other.track.delta - face.delta).length());
        let far = other.track.start.origin.distance(face.start.origin) + drift + other.arm;
        swing * face.angle * far + 2.0 * swing * (drift + other.track.angle * other.arm) + whirl(other, swing)
    }
}

/// When two parts that do not start inside each other first touch, if that is by `limit`.
pub fn time_of_impact(riders: [Rider; 2], tolerance: f64, limit: f64) -> Option<f64> {
    let arm = |rider: &Rider| if rider.track.angle == 0.0 { 0.0 } else { rider.arm + rider.start.radius };
    let tolerance = tolerance + EPSILON * (arm(&riders[0]) + arm(&riders[1])) + f64::from(UNDERFLOW * UNDERFLOW);
    let are_thin = riders.iter().all(|rider| rider.start.is_thinner_than(4.0 * tolerance));
    let riders = Riders { riders, lent: if are_thin { 3.0 * tolerance } else { 0.0 } };
    advance::time_of_impact(&riders, tolerance, limit).filter(|&time| time <= limit)
}
