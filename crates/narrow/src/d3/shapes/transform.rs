//! Offset, scaled and mirrored shapes. Each shares its source's storage, and its parts keep their numbers.

use super::shape::{Form, Instance, Kind, Shape, Stretch};
use crate::MAX_COORDINATE;
use crate::check::{self, Shown};
use crate::d3::Pose;
use crate::d3::frame::Frame;
use crate::error::{Error, ErrorKind, error};
use crate::tolerance::space::SKEW;
use alloc::sync::Arc;
use glam::{DVec3, Vec3};

impl Shape {
    /// The shape moved to `pose` within its own frame, such as a cylinder with its origin at its foot. It shares the
    /// original's storage.
    pub fn offset(&self, pose: impl Into<Pose>) -> Result<Self, Error> {
        let (source, stretch, _) = self.placement();
        Ok(Self::instance(source, stretch, self.offset_at(pose.into())?))
    }

    /// The shape scaled about its origin by a factor for each axis. A negative factor mirrors, and 0 is refused. It
    /// shares the original's storage, and takes the same short time for any shape.
    ///
    /// Factors that make a round shape oval turn it into a hull, within a hundredth of its radius.
    pub fn scaled(&self, factors: impl Into<[f32; 3]>) -> Result<Self, Error> {
        let factors = check::point("scale", Vec3::from(factors.into()))?;
        check::positive("the least scale", factors.abs().min_element())?;
        let (source, stretch, pose) = self.placement();
        Self::placed(source, stretch, &pose, Stretch::of_factors(factors))
    }

    /// The shape reflected in the plane x = 0. It shares the original's storage.
    pub fn mirrored(&self) -> Self {
        self.scaled([-1.0, 1.0, 1.0]).expect("a reflection changes no size, so it passes no limit")
    }

    /// Where its source is when it is at `pose`.
    pub(super) fn offset_at(&self, pose: Pose) -> Result<Pose, Error> {
        pose.check()?;
        let Kind::Instance(instance) = &self.0 else { return Ok(pose) };
        let pose = pose.compose(&instance.pose);
        pose.check().map(|()| pose)
    }

    /// The shape without its offset.
    pub(super) fn centred(&self) -> Self {
        let (source, stretch, pose) = self.placement();
        if pose == Pose::IDENTITY { self.clone() } else { Self::instance(source, stretch, Pose::IDENTITY) }
    }

    /// `source`, stretched by `inner`, moved to `pose`, and then stretched by `outer`.
    ///
    /// If `outer` only scales the pose's axes, the pose keeps its rotation, and a cuboid stays a cuboid. With factors
    /// `S = Σ |S|` of signs `Σ`, and `|S| R = R D` for a diagonal `D`, that is `S R = (Σ R Σ) (Σ D)`. Otherwise the
    /// rotation becomes part of the stretch.
    pub(super) fn placed(source: &Self, inner: Stretch, pose: &Pose, outer: Stretch) -> Result<Self, Error> {
        let (turn, position) = (pose.frame(pose.position), outer.frame().rotate(pose.position.into()).as_vec3() + 0.0);
        let own = outer.factors().and_then(|factors| {
            let images = turn.axes.map(|axis| axis * factors.abs().as_dvec3());
            let is_kept = (0..3).all(|k| images[k].cross(turn.axes[k]).length() <= SKEW * images[k].length());
            is_kept.then(|| Vec3::from(images.map(|image| image.length() as f32)) * factors.signum())
        });
        let (outer, pose) = match own {
            Some(own) => (Stretch::of_factors(own).frame(), Pose { position, ..pose.reflected(own.signum()) }),
            None => (outer.frame().then(&turn), position.into()),
        };
        Self::checked(source, Stretch(outer.then(&inner.frame()).axes.map(|axis| axis.as_vec3() + 0.0)), pose)
    }

    /// Refuses a stretch that flattens the source or takes it past the limit. The source is no instance.
    pub(super) fn checked(source: &Self, stretch: Stretch, pose: Pose) -> Result<Self, Error> {
        pose.check()?;
        if stretch == Stretch::NONE {
            return Ok(Self::instance(source, stretch, pose));
        }
        if let Some(resized) = stretch.factors().and_then(|factors| source.resized(factors)) {
            return Ok(Self::instance(&resized?, Stretch::NONE, pose));
        }
        let (frame, bounds) = (stretch.frame(), source.own_bounds());
        let furthest = (-bounds.min).max(bounds.max);
        let (corner, limit) = (frame.spread(furthest.into()), furthest.max_element().max(MAX_COORDINATE));
        if !corner.cmple(DVec3::splat(limit.into())).all() {
            check::point("the far corner of the scaled shape", corner.as_vec3().map(f32::next_up))?;
        }
        // The volume that is left of a cube, beside that of a square box with the same edges.
        let volume = Frame { axes: frame.axes.map(|axis| axis / axis.length()), ..frame }.determinant();
        if volume.is_nan() || volume.abs() < SKEW * SKEW {
            let [x, y, z] = stretch.0.map(Shown);
            let message =
                format_args!("the scale takes the axes to {x}, {y} and {z}, which is flat; use milder factors");
            return Err(error(ErrorKind::InvalidValue, message));
        }
        Ok(Self::instance(source, stretch, pose))
    }

    /// A shape of a few numbers, if it stays of its kind when it is scaled.
    fn resized(&self, factors: Vec3) -> Option<Result<Self, Error>> {
        let size = factors.abs();
        let stays_round = |radius: f32| radius == 0.0 || size == Vec3::splat(size.x);
        let capsule = |[a, b]: [Vec3; 2], radius| {
            stays_round(radius).then(|| Self::capsule(a * factors, b * factors, radius * size.x))
        };
        match (&self.0, self.form()) {
            (&Kind::Sphere { radius }, _) => stays_round(radius).then(|| Self::sphere(radius * size.x)),
            (&Kind::Cuboid { half }, _) => Some(2.0 * half * size).map(|it| Self::cuboid(it.x, it.y, it.z)),
            (&Kind::Cylinder { radius, half }, _) => {
                (size.x == size.z).then(|| Self::cylinder(radius * size.x, 2.0 * half * size.y))
            }
            (&Kind::Upright { radius, half }, _) => capsule([Vec3::Y * -half, Vec3::Y * half], radius),
            (_, Some(&Form::Capsule { ends, radius })) => capsule(ends, radius),
            _ => None,
        }
    }

    fn instance(source: &Self, stretch: Stretch, pose: Pose) -> Self {
        if stretch == Stretch::NONE && pose == Pose::IDENTITY {
            return source.clone();
        }
        let measures = source.measures_at(&stretch, &pose);
        Self(Kind::Instance(Arc::new(Instance { source: source.clone(), stretch, pose, measures })))
    }
}
