//! Any shape, placed for a test, and the searches for its convex parts.
//!
//! A test runs along the world's axes but around the position of one shape, so that distance from the world's origin
//! costs nothing.

use super::convex::{Convex, Core, Cuboid, Cylinder};
use super::frame::Frame;
use super::math::{offset, outer_box, round_up, span};
use super::parts::Parts;
use super::shape::{Form, Kind};
use super::{Pose, Shape};
use crate::bvh::{Boxes, Costs, Path};
use glam::{DVec3, Vec3};

#[derive(Clone, Copy)]
pub(super) enum Solid<'a> {
    One(Convex<'a>),
    Many(&'a Parts, Frame),
}

impl<'a> Solid<'a> {
    #[inline(always)]
    pub fn at(shape: &'a Shape, pose: &Pose, viewpoint: Vec3) -> Self {
        match shape.0 {
            Kind::Sphere { radius } => {
                Self::One(Convex::new(Core::Point(offset(viewpoint, pose.position)), radius.into()))
            }
            _ => Self::new(shape, &Frame::of(pose, viewpoint)),
        }
    }

    #[inline(always)]
    pub fn new(shape: &'a Shape, frame: &Frame) -> Self {
        let one = |core, radius: f32| Self::One(Convex::new(core, radius.into()));
        match shape.0 {
            Kind::Sphere { radius } => one(Core::Point(frame.origin), radius),
            Kind::Cuboid { half } => one(Core::Cuboid(Cuboid { frame: *frame, half: half.as_dvec3() }), 0.0),
            Kind::Upright { radius, half } => {
                let arm = frame.axes[1] * f64::from(half);
                one(Core::Segment([frame.origin - arm, frame.origin + arm]), radius)
            }
            Kind::Cylinder { radius, half } => {
                let (radius, half) = (radius.into(), half.into());
                one(Core::Cylinder(Cylinder { centre: frame.origin, axis: frame.axes[1], radius, half }), 0.0)
            }
            Kind::Shared(ref shared) => match &shared.form {
                &Form::Capsule { ends: [a, b], radius } if a == b => {
                    one(Core::Point(frame.point(a.as_dvec3())), radius)
                }
                Form::Capsule { ends, radius } => {
                    one(Core::Segment(ends.map(|end| frame.point(end.as_dvec3()))), *radius)
                }
                Form::Hull(hull) => one(Core::Hull(hull, *frame), 0.0),
                Form::Parts(parts) => Self::Many(parts, *frame),
                Form::Offset(shape, pose) => Self::offset(shape, pose, frame),
            },
        }
    }

    #[inline(never)]
    fn offset(shape: &'a Shape, pose: &Pose, frame: &Frame) -> Self {
        Self::new(shape, &frame.then(&Frame::of(pose, Vec3::ZERO)))
    }

    pub fn convex(self) -> Option<Convex<'a>> {
        if let Self::One(convex) = self { Some(convex) } else { None }
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        matches!(self, Self::One(convex) if convex.as_point().is_some())
    }

    /// Whether it is made of triangles, which hold no point.
    #[inline]
    pub fn is_hollow(&self) -> bool {
        matches!(self, Self::Many(parts, _) if parts.is_hollow())
    }

    pub fn moved(&self, by: DVec3) -> Self {
        match self {
            Self::One(convex) => Self::One(convex.moved(by)),
            Self::Many(parts, frame) => Self::Many(parts, Frame { origin: frame.origin + by, ..*frame }),
        }
    }

    pub fn part(&self, number: u32) -> Option<Convex<'a>> {
        match self {
            Self::One(convex) => Some(*convex),
            Self::Many(parts, frame) => parts.part(number, frame),
        }
    }

    /// The least and the greatest corner of the tight box.
    #[inline]
    pub fn bounds(&self) -> [DVec3; 2] {
        match self {
            Self::One(convex) => convex.bounds(),
            Self::Many(parts, frame) => parts.bounds_at(frame),
        }
    }

    /// How far it goes along a unit vector.
    pub fn height(&self, direction: DVec3) -> f64 {
        match self {
            Self::One(convex) => convex.height(direction),
            Self::Many(parts, frame) => parts.height(frame, direction),
        }
    }

    /// A convex shape that holds all of it.
    pub fn envelope(&self) -> Convex<'a> {
        match self {
            Self::One(convex) => *convex,
            Self::Many(parts, frame) => {
                let (min, max) = (parts.bounds().min.as_dvec3(), parts.bounds().max.as_dvec3());
                let frame = Frame { origin: frame.point((min + max) * 0.5), ..*frame };
                Convex::new(Core::Cuboid(Cuboid { frame, half: (max - min) * 0.5 }), 0.0)
            }
        }
    }

    /// Gives at least the parts within `reach` of the probe, near ones first. `each` returns the new reach; a negative
    /// one ends the search.
    pub fn near(&self, probe: &Convex, reach: f64, mut each: impl FnMut(u32, &Convex<'a>) -> f64) {
        match self {
            Self::One(convex) => _ = each(0, convex),
            Self::Many(parts, frame) => {
                let region = outer_box(box_in(frame, probe));
                let cost = |boxes: &Boxes<Vec3>, limit| boxes.distances(&region, Vec3::ONE, limit);
                search(parts, frame, reach, cost, each);
            }
        }
    }

    /// Gives at least the parts that the probe comes within `reach` of by time `limit` of a move, early ones first.
    /// `each` returns the new limit.
    pub fn along(
        &self,
        probe: &Convex,
        delta: DVec3,
        reach: f64,
        limit: f64,
        mut each: impl FnMut(u32, &Convex<'a>) -> f64,
    ) {
        match self {
            Self::One(convex) => _ = each(0, convex),
            Self::Many(parts, frame) => {
                let ([min, max], delta) = (box_in(frame, probe), frame.unrotate(delta));
                let (centre, half) = ((min + max) * 0.5, (max - min) * 0.5);
                // Rounding the path to f32 shifts it by a share of the way that it can travel before it is past.
                let whole = span(parts.bounds().min.as_dvec3()) + span(parts.bounds().max.as_dvec3());
                let way = span(delta).min(span(centre) + span(half) + whole);
                let half = half + (reach + f64::from(f32::EPSILON) * (span(centre) + span(half) + way));
                let path = Path::new(centre.as_vec3(), half.as_vec3(), delta.as_vec3());
                search(parts, frame, limit, |boxes, limit| path.entries(boxes, limit), each);
            }
        }
    }

    /// Gives every part.
    pub fn parts(&self, mut each: impl FnMut(&Convex<'a>)) {
        self.near(&self.envelope(), f64::INFINITY, |_, part| {
            each(part);
            f64::INFINITY
        });
    }
}

#[inline]
fn search<'a>(
    parts: &'a Parts,
    frame: &Frame,
    limit: f64,
    cost: impl Fn(&Boxes<Vec3>, f32) -> Costs,
    mut each: impl FnMut(u32, &Convex<'a>) -> f64,
) {
    parts.search(round_up(limit), cost, |number| {
        parts.part(number, frame).map_or(f32::INFINITY, |part| round_up(each(number, &part)))
    });
}

/// The box around a shape, along a frame's axes and from its origin.
fn box_in(frame: &Frame, probe: &Convex) -> [DVec3; 2] {
    let [min, max] = if frame.axes == DVec3::AXES {
        probe.bounds()
    } else {
        [-1.0, 1.0].map(|side| frame.axes.map(|axis| side * probe.height(axis * side)).into())
    };
    let (origin, noise) = (frame.unrotate(frame.origin), 4.0 * probe.noise + 1e-13 * span(frame.origin));
    [min - origin - noise, max - origin + noise]
}
