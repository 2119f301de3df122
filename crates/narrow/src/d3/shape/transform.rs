//! Offset, scaled and mirrored copies of a shape. Parts keep their numbers.

use super::{Form, Kind, MAX_HULL_CORNERS, Shape};
use crate::check::{self, Shown};
use crate::d3::Pose;
use crate::d3::frame::Frame;
use crate::d3::parts::{Leaf, Source};
use crate::error::{Error, ErrorKind, error};
use alloc::vec::Vec;
use core::f32::consts::TAU;
use glam::{DVec3, Vec3};

const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

/// Corners round a stretched curve, which keeps its hull within a hundredth of the radius.
const STEPS: usize = 32;

impl Shape {
    /// The shape moved to `pose` within its own frame, such as a cylinder with its origin at its foot. It shares the
    /// original's storage.
    pub fn offset(&self, pose: impl Into<Pose>) -> Result<Self, Error> {
        let (shape, pose) = self.bare_at(pose.into())?;
        Ok(if pose == Pose::IDENTITY { shape.clone() } else { Self::shared(Form::Offset(shape.clone(), pose)) })
    }

    /// The shape scaled about its origin by a factor for each axis. A negative factor mirrors, and 0 is refused. So are
    /// factors that would skew a turned height field.
    ///
    /// Factors that make a round shape oval turn it into a hull, within a hundredth of its radius.
    pub fn scaled(&self, factors: impl Into<[f32; 3]>) -> Result<Self, Error> {
        let factors = check::point("scale", Vec3::from(factors.into()))?;
        check::positive("the least scale", factors.abs().min_element())?;
        self.stretched(factors)
    }

    /// The shape reflected in the plane x = 0.
    pub fn mirrored(&self) -> Self {
        self.stretched(MIRROR).expect("a reflection changes no size, so it passes no limit")
    }

    /// The shape within any offset, and where that is when this shape is at `pose`.
    pub(super) fn bare_at(&self, pose: Pose) -> Result<(&Self, Pose), Error> {
        pose.check()?;
        let Some(Form::Offset(shape, local)) = self.form() else { return Ok((self, pose)) };
        let pose = pose.compose(local);
        pose.check().map(|()| (shape, pose))
    }

    fn stretched(&self, factors: Vec3) -> Result<Self, Error> {
        let size = factors.abs();
        let map = Map { frame: Frame::IDENTITY, factors };
        match self.0 {
            Kind::Cuboid { half } => {
                let [x, y, z] = (2.0 * half * size).into();
                return Self::cuboid(x, y, z);
            }
            Kind::Cylinder { radius, half } if size.x == size.z => {
                return Self::cylinder(radius * size.x, 2.0 * half * size.y);
            }
            _ => {}
        }
        match (self.form(), self.source()) {
            (Some(Form::Offset(shape, pose)), _) => {
                shape.stretched_at(pose, factors).and_then(|(shape, pose)| shape.offset(pose))
            }
            (_, Some(Source::Field(field))) => {
                let heights: Vec<f32> = field.heights.iter().map(|height| height * factors.y).collect();
                let cell = [field.cell[0] * factors.x, field.cell[1] * factors.z];
                Self::signed_field(&heights, field.columns as usize, cell)
            }
            (_, Some(Source::Compound(leaves))) => Self::of_leaves(leaves.iter().map(|leaf| {
                leaf.shape.stretched_at(&leaf.pose, factors).map(|(shape, pose)| Leaf { shape, pose, part: leaf.part })
            })),
            _ => self.mapped(&map),
        }
    }

    /// A shape and a pose that give this shape at `pose`, scaled along the outer axes.
    fn stretched_at(&self, pose: &Pose, factors: Vec3) -> Result<(Self, Pose), Error> {
        let frame = Frame { origin: DVec3::ZERO, ..Frame::of(pose, Vec3::ZERO) };
        let images = frame.axes.map(|axis| axis * factors.abs().as_dvec3());
        let position = pose.position * factors + 0.0;
        if (0..3).all(|k| images[k].cross(frame.axes[k]).length() <= 1e-6 * images[k].length()) {
            let own = Vec3::from(images.map(|image| image.length() as f32)) * factors.signum();
            return Ok((self.stretched(own)?, Pose { position, ..pose.reflected(factors.signum()) }));
        }
        Ok((self.mapped(&Map { frame, factors })?, position.into()))
    }

    /// Rebuilds a shape from its mapped points.
    fn mapped(&self, map: &Map) -> Result<Self, Error> {
        let all = |points: &[Vec3]| points.iter().map(|&point| map.point(point)).collect::<Vec<_>>();
        let swept = |ends: &[Vec3], radius, curve: Vec<Vec3>| {
            let axis = (ends[0] - ends[ends.len() - 1]).as_dvec3();
            // What faces the other end by more than a step of the curve lies within the hull.
            let is_outer = |k: usize, point: Vec3| point.as_dvec3().dot(axis) * [1.0, -1.0][k] >= -0.2 * axis.length();
            let around = |(k, &end): (usize, &Vec3)| {
                curve.iter().filter(move |&&point| is_outer(k, point)).map(move |&point| end + point * radius)
            };
            let points = ends.iter().enumerate().flat_map(around);
            Self::hull(&points.map(|point| map.point(point)).collect::<Vec<_>>())
        };
        let capsule = |[a, b]: [Vec3; 2], radius| match map.radius(radius) {
            Some(radius) => Self::capsule(map.point(a), map.point(b), radius),
            None => swept(&[a, b], radius, globe()),
        };
        let form = match &self.0 {
            &Kind::Sphere { radius } => {
                return map.radius(radius).map_or_else(|| swept(&[Vec3::ZERO], radius, globe()), Self::sphere);
            }
            &Kind::Upright { radius, half } => return capsule([Vec3::Y * -half, Vec3::Y * half], radius),
            &Kind::Cylinder { radius, half } => {
                return swept(&[Vec3::Y * -half, Vec3::Y * half], radius, ring(STEPS).collect());
            }
            Kind::Cuboid { half } => {
                let corner = |bits: usize| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
                return Self::hull(&all(&core::array::from_fn::<_, 8, _>(|bits| corner(bits) * *half)));
            }
            Kind::Shared(shared) => &shared.form,
        };
        match (form, self.source()) {
            (&Form::Capsule { ends, radius }, _) => capsule(ends, radius),
            (Form::Hull(hull), _) => {
                let max_corners = if map.factors == MIRROR { usize::MAX } else { MAX_HULL_CORNERS };
                Self::hull_within(&all(&hull.points), max_corners)
            }
            (_, Some(Source::Mesh(mesh))) => {
                let reverses = map.factors.signum().element_product() < 0.0;
                let wound = |&[a, b, c]: &[u32; 3]| if reverses { [a, c, b] } else { [a, b, c] };
                Self::mesh(&all(&mesh.vertices), &mesh.triangles.iter().map(wound).collect::<Vec<_>>())
            }
            (_, Some(Source::Compound(leaves))) => Self::of_leaves(leaves.iter().map(|leaf| {
                let frame = map.frame.then(&Frame::of(&leaf.pose, Vec3::ZERO));
                Ok(Leaf { shape: leaf.shape.mapped(&Map { frame, ..*map })?, pose: Pose::IDENTITY, part: leaf.part })
            })),
            _ => {
                let scale = Shown(map.factors);
                let message =
                    format_args!("scale {scale} would distort a turned height field; use factors of one size");
                Err(error(ErrorKind::WrongShape, message))
            }
        }
    }
}

/// Into a frame, and then scaled.
struct Map {
    frame: Frame,
    factors: Vec3,
}

impl Map {
    fn point(&self, point: Vec3) -> Vec3 {
        (self.frame.point(point.as_dvec3()) * self.factors.as_dvec3()).as_vec3()
    }

    /// `None` if a ball does not stay round.
    fn radius(&self, radius: f32) -> Option<f32> {
        let size = self.factors.abs();
        (radius == 0.0 || size == Vec3::splat(size.x)).then_some(radius * size.x)
    }
}

/// Points on the unit circle about the y axis.
fn ring(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |step| {
        let [cos, sin] = crate::d2::Pose::new([0.0; 2], TAU * step as f32 / count as f32).cos_sin();
        Vec3::new(cos, 0.0, sin)
    })
}

/// Points on the unit sphere, no further apart on any ring than on the equator.
fn globe() -> Vec<Vec3> {
    let rings = ring(STEPS).take(STEPS / 2).skip(1).flat_map(|level| {
        let count = 4 * libm::ceilf(level.z * (STEPS / 4) as f32) as usize;
        ring(count).map(move |point| point * level.z + Vec3::Y * level.x)
    });
    rings.chain([Vec3::Y, Vec3::NEG_Y]).collect()
}
