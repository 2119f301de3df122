//! The shapes that a game builds.

mod measure;
#[cfg(feature = "serde")]
mod saved;
mod transform;

use super::hull::{Built, Hull};
use super::parts::{HeightField, Leaf, Mesh, Parts, Source};
use super::{Bounds, Pose};
use crate::dimension::Spine;
use crate::error::error;
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec3;

const MAX_HULL_POINTS: usize = 1 << 16;
const MAX_HULL_CORNERS: usize = 4096;
const MAX_LEAVES: usize = 1 << 16;
const MAX_COMPOUND_POINTS: usize = 1 << 20;

/// Any shape in space, in its own frame. It is valid once built, and cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(super) Kind);

const _: () = assert!(size_of::<Shape>() <= 16);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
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
}

/// A shape too large to store in place, and what is worked out from it once.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Shared {
    reach: f32,
    pub form: Form,
    fingerprint: u64,
    spine: Option<Spine<Vec3>>,
    thickness: f32,
}

#[derive(Debug, PartialEq)]
pub(super) enum Form {
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
    },
    Hull(Hull),
    Parts(Parts),
    /// The shape is not itself an offset.
    Offset(Shape, Pose),
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other) || (self.fingerprint == other.fingerprint && self.form == other.form)
    }
}

impl Shape {
    /// The origin alone.
    pub const fn point() -> Self {
        Self(Kind::Sphere { radius: 0.0 })
    }

    /// A sphere around the origin. A radius of 0 gives a point.
    #[inline]
    pub fn sphere(radius: f32) -> Result<Self, Error> {
        Ok(Self(Kind::Sphere { radius: check::size("radius", radius)? }))
    }

    /// A box around the origin, by its full size along each axis. Any may be 0.
    #[inline]
    pub fn cuboid(x: f32, y: f32, z: f32) -> Result<Self, Error> {
        let size = Vec3::new(check::size("size x", x)?, check::size("size y", y)?, check::size("size z", z)?);
        Ok(Self::block(size * 0.5))
    }

    /// All points within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: impl Into<[f32; 3]>, b: impl Into<[f32; 3]>, radius: f32) -> Result<Self, Error> {
        let (a, b) = (check::point("end a", Vec3::from(a.into()))?, check::point("end b", Vec3::from(b.into()))?);
        let radius = check::size("radius", radius)?;
        Ok(if a != -b || a.x != 0.0 || a.z != 0.0 {
            Self::shared(Form::Capsule { ends: [a, b], radius })
        } else if a.y == 0.0 {
            Self(Kind::Sphere { radius })
        } else {
            Self(Kind::Upright { radius, half: a.y.abs() })
        })
    }

    /// The line from `a` to `b`, which has no width.
    pub fn segment(a: impl Into<[f32; 3]>, b: impl Into<[f32; 3]>) -> Result<Self, Error> {
        Self::capsule(a, b, 0.0)
    }

    /// A round cylinder on the y axis, centred on the origin, by its full height. A height of 0 gives a disc.
    pub fn cylinder(radius: f32, height: f32) -> Result<Self, Error> {
        let (radius, half) = (check::size("radius", radius)?, 0.5 * check::size("height", height)?);
        if radius == 0.0 {
            return Self::segment([0.0, -half, 0.0], [0.0, half, 0.0]);
        }
        Ok(Self(Kind::Cylinder { radius, half }))
    }

    /// The smallest convex shape around 1 to 65,536 points, with up to 4,096 corners. Points may repeat. If they lie
    /// in a plane or on a line, the hull is a flat polygon, a segment or a point.
    pub fn hull<P: Copy + Into<[f32; 3]>>(points: &[P]) -> Result<Self, Error> {
        Self::hull_within(points, MAX_HULL_CORNERS)
    }

    /// Several shapes as one, each at a pose in the new shape's frame. Part `k` is the shape at index `k`.
    ///
    /// Parts are convex shapes or compounds, and may overlap. There may be 65,536 convex shapes in all.
    pub fn compound<P: Copy + Into<Pose>>(parts: &[(Shape, P)]) -> Result<Self, Error> {
        let bare = parts.iter().map(|(shape, pose)| shape.bare_at((*pose).into())).collect::<Result<Vec<_>, _>>()?;
        Self::of_leaves(bare.into_iter().zip(0..).flat_map(|((shape, pose), part)| {
            let nested = if let Some(Source::Compound(leaves)) = shape.source() { &leaves[..] } else { &[] };
            let own = nested.is_empty().then(|| Leaf { shape: shape.clone(), pose, part });
            nested
                .iter()
                .map(move |leaf| Leaf { pose: pose.compose(&leaf.pose), part, ..leaf.clone() })
                .chain(own)
                .map(Ok)
        }))
    }

    /// A surface of triangles, each three indices into `vertices`. It blocks from both sides and has no inside. A
    /// triangle's place in the list is its part number; one of no area is never touched, nor is a sliver that is
    /// only as wide as the rounding of its vertices.
    pub fn mesh<P: Copy + Into<[f32; 3]>>(vertices: &[P], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Ok(Self::of_parts(Source::Mesh(Mesh::new(checked_points("vertex", vertices)?, triangles)?)))
    }

    /// A surface over a grid that starts at the origin. `heights` holds rows of `columns` values of y; a row runs
    /// along +x, and the rows follow each other along +z, with the steps in x and z that `cell_size` gives.
    ///
    /// Cell `n`, counted in the same order, is the parts `2n` and `2n + 1`, split from its first corner to its last.
    /// As with a mesh, there is nothing beneath.
    pub fn height_field(heights: &[f32], columns: usize, cell_size: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let [x, z] = cell_size.into();
        Self::signed_field(heights, columns, [check::positive("cell size x", x)?, check::positive("cell size z", z)?])
    }

    /// The tight box around the shape at a pose.
    #[inline]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Bounds {
        let pose = pose.into();
        crate::Bounds(self.extent(&pose).moved(pose.position))
    }

    #[inline]
    pub(super) fn block(half: Vec3) -> Self {
        if half == Vec3::ZERO { Self::point() } else { Self(Kind::Cuboid { half }) }
    }

    fn hull_within<P: Copy + Into<[f32; 3]>>(points: &[P], max_corners: usize) -> Result<Self, Error> {
        check::count("hull", "points", points.len(), 1, MAX_HULL_POINTS)?;
        match Hull::around(checked_points("point", points)?, max_corners) {
            Built::Line([a, b]) => Self::segment(a, b),
            Built::Hull(hull) => Ok(Self::shared(Form::Hull(hull))),
            Built::TooManyCorners => {
                let message =
                    format_args!("hull has more than {max_corners} corners; use fewer points, or Shape::mesh");
                Err(error(ErrorKind::LimitExceeded, message))
            }
        }
    }

    fn signed_field(heights: &[f32], columns: usize, cell: [f32; 2]) -> Result<Self, Error> {
        Ok(Self::of_parts(Source::Field(HeightField::new(heights, columns, cell)?)))
    }

    /// Stops at the first leaf past a limit, as clones of compounds can name very many.
    fn of_leaves(leaves: impl IntoIterator<Item = Result<Leaf, Error>>) -> Result<Self, Error> {
        let (mut all, mut points) = (Vec::new(), 0);
        for leaf in leaves.into_iter().take(MAX_LEAVES + 1) {
            let leaf = leaf?;
            leaf.pose.check()?;
            if !leaf.shape.is_convex() {
                let message = format_args!("part {} is a mesh or a height field; give it a body of its own", leaf.part);
                return Err(error(ErrorKind::WrongShape, message));
            }
            points += if let Some(Form::Hull(hull)) = leaf.shape.form() { hull.points.len() } else { 0 };
            check::count("compound", "points of hulls or more", points, 0, MAX_COMPOUND_POINTS)?;
            all.push(leaf);
        }
        check::count("compound", if all.is_empty() { "parts" } else { "parts or more" }, all.len(), 1, MAX_LEAVES)?;
        Ok(Self::of_parts(Source::Compound(all.into())))
    }

    /// The number that a game knows a convex piece by.
    #[inline]
    pub(super) fn part_of(&self, piece: u32) -> u32 {
        match (piece, self.form()) {
            (1.., Some(Form::Offset(shape, _))) => shape.part_of(piece),
            (1.., Some(Form::Parts(Parts { source: Source::Compound(leaves), .. }))) => leaves[piece as usize].part,
            _ => piece,
        }
    }

    fn of_parts(source: Source) -> Self {
        Self::shared(Form::Parts(Parts::new(source)))
    }

    fn shared(form: Form) -> Self {
        let (reach, fingerprint, spine) = (form.reach(), form.fingerprint(), form.spine());
        Self(Kind::Shared(Arc::new(Shared { thickness: form.thickness(), form, reach, fingerprint, spine })))
    }

    #[inline]
    pub(super) fn form(&self) -> Option<&Form> {
        if let Kind::Shared(shared) = &self.0 { Some(&shared.form) } else { None }
    }

    fn source(&self) -> Option<&Source> {
        if let Form::Parts(parts) = self.form()? { Some(&parts.source) } else { None }
    }
}

fn checked_points<P: Copy + Into<[f32; 3]>>(name: &str, points: &[P]) -> Result<Vec<Vec3>, Error> {
    let checked = |(index, &point): (usize, &P)| check::point(format_args!("{name} {index}"), Vec3::from(point.into()));
    points.iter().enumerate().map(checked).collect()
}
