//! Any shape, placed for a test, and the searches for its convex parts.
//!
//! A test runs along the world's axes but around the position of one shape, so that distance from the world's origin
//! costs nothing.

use super::assembly::{Assembly, Fit};
use super::oval;
use super::primitive::{Convex, Core, Cuboid, Cylinder, Polyhedron};
use super::shape::{Form, Instance, Kind, Shape};
use super::stretched::Stretched;
use crate::d3::frame::Frame;
use crate::d3::math::offset;
use crate::d3::{Placed, Pose};
use crate::geometry::Select;
use glam::{DVec3, Vec3};

#[derive(Clone, Copy)]
pub enum Solid<'a> {
    One(Convex<'a>),
    Many(Assembly<'a>),
}

impl<'a> Solid<'a> {
    #[inline(always)]
    pub fn of(placed: &Placed<'a>, viewpoint: Vec3) -> Self {
        let mut solid = Self::at(placed.shape, &placed.pose, viewpoint);
        solid.select(placed.select);
        solid
    }

    /// Leaves only these tiles of a map.
    #[inline(always)]
    pub fn select(&mut self, select: Select) {
        if let Self::Many(whole) = self {
            whole.select = select;
        }
    }

    #[inline(always)]
    pub fn at(shape: &'a Shape, pose: &Pose, viewpoint: Vec3) -> Self {
        match shape.0 {
            Kind::Sphere { radius } => {
                Self::One(Convex::new(Core::Point(offset(viewpoint, pose.position)), radius.into()))
            }
            _ => Self::new(shape, &pose.frame(viewpoint)),
        }
    }

    /// `frame` is that of a pose.
    #[inline(always)]
    pub fn new(shape: &'a Shape, frame: &Frame) -> Self {
        Self::scaled(shape, frame, 1.0)
    }

    /// The axes of `frame` are square and of unit length, but may mirror.
    #[inline(always)]
    fn scaled(shape: &'a Shape, frame: &Frame, scale: f64) -> Self {
        let one = |core, radius: f32| Self::One(Convex::new(core, f64::from(radius) * scale));
        match shape.0 {
            Kind::Sphere { radius } => one(Core::Point(frame.origin), radius),
            Kind::Cuboid { half } => one(Core::Cuboid(Cuboid { frame: *frame, half: half.as_dvec3() * scale }), 0.0),
            Kind::Upright { radius, half } => {
                let arm = frame.axes[1] * (f64::from(half) * scale);
                one(Core::Segment([frame.origin - arm, frame.origin + arm]), radius)
            }
            Kind::Cylinder { radius, half } => {
                let (radius, half) = (f64::from(radius) * scale, f64::from(half) * scale);
                one(Core::Cylinder(Cylinder { centre: frame.origin, axis: frame.axes[1], radius, half }), 0.0)
            }
            Kind::Shared(ref shared) => match &shared.form {
                &Form::Capsule { ends, radius } => {
                    one(Core::between(ends.map(|end| frame.point(end.as_dvec3() * scale))), radius)
                }
                Form::Hull(hull) => one(Core::Hull(Polyhedron { hull, frame: *frame, scale }), 0.0),
                Form::Parts(parts) => {
                    let frame = frame.scaled(DVec3::splat(scale));
                    let fit = if frame.axes == DVec3::AXES { Fit::Unturned } else { Fit::Even(scale) };
                    Self::Many(Assembly { parts, frame, fit, select: Select::All })
                }
            },
            Kind::Instance(ref instance) => Self::of_instance(instance, frame, scale),
        }
    }

    #[inline(never)]
    fn of_instance(Instance { source, stretch, pose, .. }: &'a Instance, frame: &Frame, scale: f64) -> Self {
        let frame = frame.then_scaled(scale, &pose.frame(Vec3::ZERO));
        match stretch.factors().map(DVec3::from).filter(|it| it.abs() == DVec3::splat(it.x.abs())) {
            Some(factors) => Self::mirrored(source, &frame.scaled(factors.signum()), scale * factors.x.abs()),
            None => Self::stretched(source, &frame.scaled(DVec3::splat(scale)).then(&stretch.frame())),
        }
    }

    /// As [`scaled`](Self::scaled), but a cuboid gets the right-handed frame that its routines expect.
    #[inline(never)]
    pub(super) fn mirrored(shape: &'a Shape, frame: &Frame, scale: f64) -> Self {
        match shape.0 {
            Kind::Cuboid { .. } => Self::scaled(shape, &frame.right_handed(), scale),
            _ => Self::scaled(shape, frame, scale),
        }
    }

    /// The axes of `frame` have any lengths and angles.
    pub(super) fn stretched(shape: &'a Shape, frame: &Frame) -> Self {
        let (source, stretch, pose) = shape.placement();
        let frame = &frame.then(&pose.frame(Vec3::ZERO)).then(&stretch.frame());
        let upright = |half: f32| [-half, half].map(|y| DVec3::Y * f64::from(y));
        Self::One(match source.0 {
            Kind::Sphere { radius } => oval::capsule(upright(0.0), radius.into(), frame),
            Kind::Upright { radius, half } => oval::capsule(upright(half), radius.into(), frame),
            Kind::Cuboid { half } => oval::cuboid(half.into(), frame),
            Kind::Cylinder { radius, half } => oval::cylinder(radius.into(), half.into(), frame),
            Kind::Shared(ref shared) => match &shared.form {
                &Form::Capsule { ends, radius } => oval::capsule(ends.map(DVec3::from), radius.into(), frame),
                Form::Hull(hull) => Convex::new(Core::Stretched(Stretched { hull, frame: *frame, waist: 0.0 }), 0.0),
                Form::Parts(parts) => {
                    return Self::Many(Assembly { parts, frame: *frame, fit: Fit::Stretched, select: Select::All });
                }
            },
            Kind::Instance(_) => return Self::stretched(source, frame),
        })
    }

    #[inline]
    pub fn as_convex(&self) -> Option<&Convex<'a>> {
        if let Self::One(convex) = self { Some(convex) } else { None }
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        matches!(self, Self::One(convex) if convex.as_point().is_some())
    }

    #[inline]
    pub fn has_parts(&self) -> bool {
        matches!(self, Self::Many(_))
    }

    /// Whether it is made of triangles, which hold no point.
    #[inline]
    pub fn is_hollow(&self) -> bool {
        matches!(self, Self::Many(whole) if whole.parts.is_hollow())
    }

    #[inline]
    pub fn moved(&self, by: DVec3) -> Self {
        match self {
            Self::One(convex) => Self::One(convex.moved(by)),
            Self::Many(it) => Self::Many(Assembly { frame: Frame { origin: it.frame.origin + by, ..it.frame }, ..*it }),
        }
    }

    /// A part that a search gave.
    #[inline]
    pub fn part(&self, number: u32) -> Option<Convex<'a>> {
        match self {
            Self::One(convex) => Some(*convex),
            Self::Many(whole) => whole.part(number),
        }
    }

    /// The min and the max corner of the tight box.
    #[inline]
    pub fn bounds(&self) -> [DVec3; 2] {
        match self {
            Self::One(convex) => convex.bounds(),
            Self::Many(whole) => whole.bounds(),
        }
    }

    /// How far it goes along a unit vector.
    pub fn height(&self, direction: DVec3) -> f64 {
        match self {
            Self::One(convex) => convex.height(direction),
            Self::Many(whole) => whole.height(direction),
        }
    }

    /// A convex shape that holds all of it.
    pub fn envelope(&self) -> Convex<'a> {
        match self {
            Self::One(convex) => *convex,
            Self::Many(whole) => Convex::new(Core::Cuboid(whole.envelope()), 0.0),
        }
    }

    /// Gives at least the parts within `range` of a shape, near ones first. `each` returns the new range; a negative
    /// one ends the search.
    #[inline]
    pub fn near(&self, other: &Convex, range: f64, mut each: impl FnMut(u32, &Convex<'a>) -> f64) {
        match self {
            Self::One(convex) => _ = each(0, convex),
            Self::Many(whole) => whole.near(other, range, &mut each),
        }
    }

    /// Gives at least the parts that a shape comes within `range` of by time `limit` of a move, early ones first.
    /// `each` returns the new limit.
    #[inline]
    pub fn along(
        &self,
        other: &Convex,
        delta: DVec3,
        range: f64,
        limit: f64,
        mut each: impl FnMut(u32, &Convex<'a>) -> f64,
    ) {
        match self {
            Self::One(convex) => _ = each(0, convex),
            Self::Many(whole) => whole.along(other, delta, range, limit, &mut each),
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
