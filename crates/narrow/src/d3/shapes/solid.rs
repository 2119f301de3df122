//! Any shape, placed for a test, and the searches for its convex parts.
//!
//! A test runs along the world's axes but around the position of one shape, so that distance from the world's origin
//! costs nothing.

use super::oval;
use super::packet::Packet;
use super::parts::{Item, Leaf, Parts, Source};
use super::primitive::{Convex, Core, Cuboid, Cylinder, Polyhedron, Triangle};
use super::probe::Probe;
use super::shape::{Form, Instance, Kind, Shape};
use super::stretched::Stretched;
use crate::bvh::{Boxes, Costs, Path, WIDTH, lanes};
use crate::d3::frame::Frame;
use crate::d3::math::{arg_max, offset, round_up, span, unit};
use crate::d3::{Aabb, Pose};
use crate::tolerance::space::{FILTER_RANGE, FILTER_ROUNDING, ROUNDING};
use glam::{DVec3, Vec3};

#[derive(Clone, Copy)]
pub enum Solid<'a> {
    One(Convex<'a>),
    Many(Assembly<'a>),
}

/// A compound, a mesh or a height field, placed for a test.
#[derive(Clone, Copy)]
pub struct Assembly<'a> {
    pub parts: &'a Parts,
    pub frame: Frame,
    fit: Fit,
}

/// What the axes of an assembly's frame are like.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Unturned,
    /// Square, and all of this length. They may mirror.
    Even(f64),
    Stretched,
}

impl<'a> Solid<'a> {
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
                    Self::Many(Assembly { parts, frame, fit })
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
    fn mirrored(shape: &'a Shape, frame: &Frame, scale: f64) -> Self {
        match shape.0 {
            Kind::Cuboid { .. } => Self::scaled(shape, &frame.right_handed(), scale),
            _ => Self::scaled(shape, frame, scale),
        }
    }

    /// The axes of `frame` have any lengths and angles.
    fn stretched(shape: &'a Shape, frame: &Frame) -> Self {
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
                Form::Parts(parts) => return Self::Many(Assembly { parts, frame: *frame, fit: Fit::Stretched }),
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

type Visit<'v, 'a> = &'v mut dyn FnMut(u32, &Convex<'a>) -> f64;

impl<'a> Assembly<'a> {
    /// Seen from its own position, along its own axes.
    #[inline(always)]
    pub fn unturned(parts: &'a Parts) -> Self {
        Self { parts, frame: Frame::IDENTITY, fit: Fit::Unturned }
    }

    /// The frame whose `unrotate` takes a vector into the shape's own space, and whose `rotate` takes a normal out.
    #[inline(always)]
    fn dual(&self) -> Frame {
        match self.fit {
            Fit::Unturned => self.frame,
            Fit::Even(scale) => self.frame.scaled(DVec3::splat(1.0 / (scale * scale))),
            Fit::Stretched => self.frame.dual(),
        }
    }

    /// A point and a vector, in the shape's own space.
    #[inline(always)]
    pub fn own_line(&self, point: DVec3, vector: DVec3) -> (DVec3, DVec3) {
        if self.fit == Fit::Unturned {
            return (point - self.frame.origin, vector);
        }
        (self.dual().local(point), self.dual().unrotate(vector))
    }

    /// No less than the length, in the shape's own space, of any unit vector.
    #[inline(always)]
    pub fn shrink(&self) -> f64 {
        match self.fit {
            Fit::Unturned => 1.0,
            Fit::Even(scale) => 1.0 / scale,
            Fit::Stretched => self.frame.dual().max_stretch(),
        }
    }

    /// A normal of the shape's own space, in that of the test. Its length may change.
    #[inline(always)]
    pub fn outer_normal(&self, own: DVec3) -> DVec3 {
        if self.fit == Fit::Unturned { own } else { self.dual().rotate(own) }
    }

    #[inline]
    fn part(&self, number: u32) -> Option<Convex<'a>> {
        let corners = match &self.parts.source {
            Source::Compound(leaves) => return self.leaf(&leaves[number as usize]),
            Source::Mesh(mesh) => mesh.corners(number),
            Source::Field(field) => field.corners(number),
        };
        Some(Convex::new(Core::Triangle(self.triangle(corners)?), 0.0))
    }

    #[inline(never)]
    fn leaf(&self, Leaf { shape, pose, .. }: &'a Leaf) -> Option<Convex<'a>> {
        let pose = pose.frame(Vec3::ZERO);
        let solid = match self.fit {
            Fit::Unturned => Solid::new(shape, &Frame { origin: self.frame.origin + pose.origin, ..pose }),
            Fit::Even(scale) => {
                Solid::mirrored(shape, &self.frame.scaled(DVec3::splat(1.0 / scale)).then_scaled(scale, &pose), scale)
            }
            Fit::Stretched => Solid::stretched(shape, &self.frame.then(&pose)),
        };
        solid.as_convex().copied()
    }

    #[inline(always)]
    fn triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<Triangle> {
        // The normal is found first, where the corners are exact.
        let (a, b, c, frame) = (a.as_dvec3(), b.as_dvec3(), c.as_dvec3(), &self.frame);
        let normal = unit(self.outer_normal((b - a).cross(c - a)))?;
        let corners = match self.fit {
            Fit::Unturned => [frame.origin + a, frame.origin + b, frame.origin + c],
            _ if frame.determinant() < 0.0 => [frame.point(a), frame.point(c), frame.point(b)],
            _ => [frame.point(a), frame.point(b), frame.point(c)],
        };
        Some(Triangle { corners, normal })
    }

    fn envelope(&self) -> Cuboid {
        let (min, max) = (self.parts.bounds().min.as_dvec3(), self.parts.bounds().max.as_dvec3());
        let (origin, half) = (self.frame.point((min + max) * 0.5), (max - min) * 0.5);
        match self.fit {
            Fit::Even(scale) => {
                let frame = Frame { origin, ..self.frame.scaled(DVec3::splat(1.0 / scale)) };
                Cuboid { frame: frame.right_handed(), half: half * scale }
            }
            _ => Cuboid { frame: Frame { origin, ..Frame::IDENTITY }, half: self.frame.spread(half) },
        }
    }

    fn bounds(&self) -> [DVec3; 2] {
        let is_square = self.frame.axes.iter().all(|axis| axis.cmpne(DVec3::ZERO).bitmask().count_ones() == 1);
        if is_square && self.parts.is_hollow() {
            let [a, b] = [self.parts.bounds().min, self.parts.bounds().max].map(|it| self.frame.point(it.into()));
            return [a.min(b), a.max(b)];
        }
        [-1.0, 1.0].map(|side| DVec3::AXES.map(|axis| side * self.height(axis * side)).into())
    }

    fn height(&self, direction: DVec3) -> f64 {
        let (local, base) = (self.frame.unrotate(direction), self.frame.origin.dot(direction));
        // The highest box is the cheapest.
        let costs = |boxes: &Boxes<Vec3>, limit| {
            let along = |k: usize, lane: usize| f64::from(boxes.0[k][usize::from(local[k] > 0.0)][lane]) * local[k];
            let top = |lane| base + (along(0, lane) + along(1, lane) + along(2, lane));
            boxes.within([0, 1, 2, 3].map(|lane| -top(lane) as f32).into(), limit)
        };
        let mut best = f64::NEG_INFINITY;
        self.search(f64::INFINITY, costs, |packet, limit| costs(&packet.boxes(), limit), &mut |_, part| {
            best = arg_max([best, part.height(direction)]).1;
            // Only a box that is higher after rounding can change the result.
            (-best as f32).next_down().into()
        });
        best
    }

    fn near(&self, other: &Convex, range: f64, each: Visit<'_, 'a>) {
        let (probe, _) = self.probe(other, DVec3::ZERO, 0.0);
        let steps = match self.fit {
            Fit::Unturned => Vec3::ONE,
            Fit::Even(scale) => Vec3::splat(scale as f32),
            Fit::Stretched => self.frame.min_steps(),
        };
        let boxes = |boxes: &Boxes<Vec3>, range| boxes.distances(&probe.bounds, steps, range);
        self.search(range, boxes, |packet, range| probe.distances(packet, steps, range), each);
    }

    fn along(&self, other: &Convex, delta: DVec3, range: f64, limit: f64, each: Visit<'_, 'a>) {
        let (probe, delta) = self.probe(other, delta, range);
        let path = &Path::new(probe.bounds.centre(), probe.bounds.size() * 0.5, delta);
        let boxes = |boxes: &Boxes<Vec3>, limit| path.entries(boxes, limit);
        self.search(limit, boxes, |packet, limit| probe.entries(packet, path, delta, limit), each);
    }

    #[inline(always)]
    fn search(
        &self,
        limit: f64,
        boxes: impl Fn(&Boxes<Vec3>, f32) -> Costs + Copy,
        triangles: impl Fn(&Packet, f32) -> Costs,
        each: Visit<'_, 'a>,
    ) {
        let (mut wanted, mut limit) = (limit, round_up(limit));
        self.parts.search(limit, boxes, |item, _| {
            let before = limit;
            let mut visit = |number, part: &Convex<'a>| {
                let next = each(number, part);
                if next != wanted {
                    (wanted, limit) = (next, limit.min(round_up(next)));
                }
                limit
            };
            match item {
                Item::Leaf(number) => _ = self.part(number).as_ref().map(|part| visit(number, part)),
                Item::Triangles(packet) => {
                    let (Costs { values, passed }, mut left) = (triangles(packet, before), before);
                    for lane in lanes(passed).map(|lane| lane % WIDTH) {
                        if values.as_ref()[lane] <= left
                            && let Some(triangle) = self.triangle(packet.triangle(lane))
                        {
                            left = visit(packet.numbers[lane], &Convex::new(Core::Triangle(triangle), 0.0));
                        }
                    }
                }
            }
            limit
        });
    }

    /// A shape that is grown by `range`, and its move, in this one's own space.
    #[inline(always)]
    fn probe(&self, other: &Convex, delta: DVec3, range: f64) -> (Probe, Vec3) {
        let (centre, arms, radius) = other.rounded_box();
        let (origin, shrink) = (self.frame.origin, self.shrink());
        let ([min, max], centre, arms, delta) = if self.fit == Fit::Unturned {
            let [min, max] = other.bounds();
            ([min - origin, max - origin], centre - origin, arms, delta)
        } else {
            let dual = self.dual();
            let top = |axis: DVec3| (other.core.support(axis) - origin).dot(axis) + other.radius * axis.length();
            let bounds = [-1.0, 1.0].map(|side| dual.axes.map(|axis| side * top(axis * side)).into());
            (bounds, dual.local(centre), arms.map(|arm| dual.unrotate(arm)), dual.unrotate(delta))
        };
        let (own, extent) = (span(min.abs().max(max.abs())), 3.0 * f64::from(self.parts.extent));
        if own + span(delta) > FILTER_RANGE {
            let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(FILTER_RANGE as f32));
            return (Probe { bounds, centre: Vec3::ZERO, arms: [Vec3::ZERO; 3], radius: f32::INFINITY }, Vec3::ZERO);
        }
        // Rounding the move shifts it by a fraction of the way that it can travel before it is past.
        let way = span(delta).min(own + extent);
        let grown = (range + 4.0 * other.noise + 10.0 * ROUNDING * span(origin)) * shrink;
        let (radius, rounding) = (radius * shrink + grown, f64::from(FILTER_ROUNDING));
        let radius = (radius + rounding * (radius + 2.0 * own + way + extent)) as f32;
        let grown =
            (grown + 0.25 * rounding * (grown + own + way)).min(4.0 * FILTER_RANGE) + f64::from(f32::MIN_POSITIVE);
        let bounds = Aabb { min: (min - grown).as_vec3(), max: (max + grown).as_vec3() };
        let arms = [arms[0].as_vec3(), arms[1].as_vec3(), arms[2].as_vec3()];
        (Probe { bounds, centre: centre.as_vec3(), arms, radius }, delta.as_vec3())
    }
}
