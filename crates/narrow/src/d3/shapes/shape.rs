//! What a shape holds.

use super::hull::Hull;
use super::parts::{Parts, Source};
use crate::d3::Pose;
use crate::d3::frame::Frame;
use crate::geometry::Spine;
use alloc::sync::Arc;
use glam::{DVec3, Vec3};

/// Any shape in space, in its own frame. It is valid once built, and cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(in crate::d3) Kind);

const _: () = assert!(size_of::<Shape>() <= 16 && size_of::<Instance>() <= 160);

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Sphere {
        radius: f32,
    },
    Cuboid {
        half: Vec3,
    },
    /// A capsule from `-half` to `half` on the y axis.
    Upright {
        radius: f32,
        half: f32,
    },
    Cylinder {
        radius: f32,
        half: f32,
    },
    Shared(Arc<Shared>),
    Instance(Arc<Instance>),
}

/// A shape too large to store in place.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Shared {
    pub measures: Measures,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Capsule { ends: [Vec3; 2], radius: f32 },
    Hull(Hull),
    Parts(Parts),
}

/// Another shape, stretched and then moved to a pose. It shares that shape's storage.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Not itself an instance.
    pub source: Shape,
    pub stretch: Stretch,
    pub pose: Pose,
    pub measures: Measures,
}

/// A linear map that can be undone, by the images of the axes. It may scale, mirror, turn and skew.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch(pub [Vec3; 3]);

/// What is worked out once from the rest of a shape. [`Geometry`](crate::geometry::Geometry) says what each means.
#[derive(Clone, Debug)]
pub struct Measures {
    pub reach: f32,
    pub thickness: f32,
    pub fingerprint: u64,
    pub spine: Option<Spine<Vec3>>,
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
            || (self.measures.fingerprint == other.measures.fingerprint && self.form == other.form)
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        (self.stretch, self.pose) == (other.stretch, other.pose) && self.source == other.source
    }
}

impl Stretch {
    pub const NONE: Self = Self(Vec3::AXES);

    pub fn of_factors(factors: Vec3) -> Self {
        Self(Vec3::AXES.map(|axis| axis * factors + 0.0))
    }

    /// The factor for each axis, if it does nothing but scale.
    pub fn factors(&self) -> Option<Vec3> {
        Some(Vec3::new(self.0[0].x, self.0[1].y, self.0[2].z)).filter(|&factors| Self::of_factors(factors) == *self)
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        Frame { axes: self.0.map(|axis| axis.as_dvec3()), origin: DVec3::ZERO }
    }
}

impl Shape {
    /// The shape that it is an instance of, or else itself.
    #[inline]
    pub(in crate::d3) fn source(&self) -> &Self {
        if let Kind::Instance(instance) = &self.0 { &instance.source } else { self }
    }

    /// Its source, and how that is stretched and then moved.
    pub(super) fn placement(&self) -> (&Self, Stretch, Pose) {
        match &self.0 {
            Kind::Instance(instance) => (&instance.source, instance.stretch, instance.pose),
            _ => (self, Stretch::NONE, Pose::IDENTITY),
        }
    }

    /// `None` for an instance, too.
    #[inline]
    pub(in crate::d3) fn form(&self) -> Option<&Form> {
        if let Kind::Shared(shared) = &self.0 { Some(&shared.form) } else { None }
    }

    #[inline]
    pub(super) fn parts(&self) -> Option<&Source> {
        if let Form::Parts(parts) = self.form()? { Some(&parts.source) } else { None }
    }

    /// The parts of its source.
    #[inline]
    pub(in crate::d3) fn assembled(&self) -> Option<&Parts> {
        if let Form::Parts(parts) = self.source().form()? { Some(parts) } else { None }
    }

    /// Whether it is a mesh or a height field.
    #[inline]
    pub(in crate::d3) fn is_surface(&self) -> bool {
        self.assembled().is_some_and(Parts::is_surface)
    }

    /// The frame of its source, as seen from its own.
    pub(in crate::d3) fn source_frame(&self) -> Frame {
        let (_, stretch, pose) = self.placement();
        pose.frame(Vec3::ZERO).then(&stretch.frame())
    }

    /// How many numbers its convex pieces take up. It is no tile map.
    pub(in crate::d3) fn piece_count(&self) -> u32 {
        match self.source().parts() {
            Some(Source::Compound(compound)) => compound.start_of(compound.leaves.len() as u32),
            Some(Source::Mesh(mesh)) => mesh.triangles.len() as u32,
            Some(Source::Field(field)) => field.triangle_count(),
            _ => 1,
        }
    }

    /// The number that a game knows a convex piece by.
    #[inline]
    pub(in crate::d3) fn part_of(&self, piece: u32) -> u32 {
        match (piece, self.source().parts()) {
            (1.., Some(Source::Compound(compound))) => compound.leaves[compound.leaf_of(piece) as usize].part,
            (1.., Some(Source::Tiles(map))) if map.palette.pieces > 1 => piece / map.palette.pieces,
            _ => piece,
        }
    }
}
