//! The constructors of shapes.

use super::compound::{Compound, Leaf};
use super::field::HeightField;
use super::hull::{Built, Hull};
use super::mesh::Mesh;
use super::parts::{Parts, Source};
use super::shape::{Form, Kind, Shape, Shared, Stretch};
use super::template::ring;
use crate::d3::{Bounds, Pose};
use crate::error::error;
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec3;

const MAX_HULL_POINTS: usize = 1 << 16;
const MAX_HULL_CORNERS: usize = 4096;
/// The middle of each is then `1 - cos(π / 64)` of the radius short of the circle.
const CONE_SIDES: usize = 64;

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

    /// A cone on the y axis, by the radius of its base and its full height. The tip is at `height / 2`, and the base
    /// as far below the origin.
    ///
    /// It is a hull of 64 sides, which is within an 800th of the radius of the round cone.
    pub fn cone(radius: f32, height: f32) -> Result<Self, Error> {
        let (radius, tip) = (check::size("radius", radius)?, Vec3::Y * (0.5 * check::size("height", height)?));
        Self::hull(&ring(CONE_SIDES).map(|point| point * radius - tip).chain([tip]).collect::<Vec<_>>())
    }

    /// The smallest convex shape around 1 to 65,536 points, with up to 4,096 corners. Points may repeat. If they lie
    /// in a plane or on a line, the hull is a flat polygon, a segment or a point.
    pub fn hull<P: Copy + Into<[f32; 3]>>(points: &[P]) -> Result<Self, Error> {
        check::count("hull", "points", points.len(), 1, MAX_HULL_POINTS)?;
        match Hull::around(checked_points("point", points)?, MAX_HULL_CORNERS) {
            Built::Line([a, b]) => Self::segment(a, b),
            Built::Hull(hull) => Ok(Self::shared(Form::Hull(hull))),
            Built::TooManyCorners => {
                let message =
                    format_args!("hull has more than {MAX_HULL_CORNERS} corners; use fewer points, or Shape::mesh");
                Err(error(ErrorKind::LimitExceeded, message))
            }
        }
    }

    /// Several shapes as one, each at a pose in the new shape's frame. Part `k` is the shape at index `k`.
    ///
    /// Parts are any shapes but tile maps, and may overlap. There may be 65,536 in all, with those of nested compounds.
    pub fn compound<P: Copy + Into<Pose>>(parts: &[(Shape, P)]) -> Result<Self, Error> {
        let poses = parts.iter().map(|(shape, pose)| shape.offset_at((*pose).into())).collect::<Result<Vec<_>, _>>()?;
        Self::of_leaves(parts.iter().zip(poses).zip(0..).flat_map(|(((shape, _), pose), part)| {
            let (source, stretch, _) = shape.placement();
            let nested = if let Some(Source::Compound(inner)) = source.parts() { &inner.leaves[..] } else { &[] };
            let own = nested.is_empty().then(|| Ok(Leaf { shape: shape.centred(), pose, part }));
            let adopted = move |leaf: &Leaf| {
                if stretch == Stretch::NONE {
                    return Ok(Leaf { pose: pose.compose(&leaf.pose), part, ..leaf.clone() });
                }
                let (source, inner, _) = leaf.shape.placement();
                let shape = Self::placed(source, inner, &leaf.pose, stretch)?;
                Ok(Leaf { pose: shape.offset_at(pose)?, shape: shape.centred(), part })
            };
            nested.iter().map(adopted).chain(own)
        }))
    }

    /// A surface of triangles, each three indices into `vertices`. It blocks from both sides and has no inside. A
    /// triangle's place in the list is its part number; one of no area is never touched, nor is a sliver that is
    /// only as wide as the rounding of its vertices.
    pub fn mesh<P: Copy + Into<[f32; 3]>>(vertices: &[P], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Ok(Self::of_parts(Parts::new(Source::Mesh(Mesh::new(checked_points("vertex", vertices)?, triangles)?))))
    }

    /// A mesh or a height field that blocks only from the front, where a triangle's corners run anticlockwise. A
    /// field's front is its top. A triangle is not there for a shape whose middle is behind it.
    ///
    /// It copies a mesh, so call it before making instances.
    pub fn one_sided(&self) -> Result<Self, Error> {
        if !self.is_surface() {
            return Err(self.wrong("be one-sided", "Shape::mesh or Shape::height_field"));
        }
        let mut shape = self.clone();
        shape.change_parts(&mut |parts| (parts.is_one_sided, parts.watch) = (true, None));
        Ok(shape)
    }

    /// A surface over a grid that starts at the origin. `heights` holds rows of `columns` values of y; a row runs
    /// along +x, and the rows follow each other along +z, with the steps in x and z that `cell_size` gives.
    ///
    /// Cell `n`, counted in the same order, is the parts `2n` and `2n + 1`, split from its first corner to its last.
    /// As with a mesh, there is nothing beneath.
    pub fn height_field(heights: &[f32], columns: usize, cell_size: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let [x, z] = cell_size.into();
        let cell = [check::positive("cell size x", x)?, check::positive("cell size z", z)?];
        Ok(Self::of_parts(Parts::new(Source::Field(HeightField::new(heights, columns, cell.into())?))))
    }

    /// The tight box around the shape at a pose.
    #[inline]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Bounds {
        let pose = pose.into();
        crate::Bounds(self.extent(&pose).moved(pose.position))
    }

    #[inline]
    pub(in crate::d3) fn block(half: Vec3) -> Self {
        if half == Vec3::ZERO { Self::point() } else { Self(Kind::Cuboid { half }) }
    }

    pub(super) fn of_leaves(mut leaves: impl Iterator<Item = Result<Leaf, Error>>) -> Result<Self, Error> {
        Ok(Self::of_parts(Parts::new(Source::Compound(Compound::new(&mut leaves)?))))
    }

    pub(super) fn of_parts(parts: Parts) -> Self {
        Self::shared(Form::Parts(parts))
    }

    fn shared(form: Form) -> Self {
        Self(Kind::Shared(Arc::new(Shared { measures: form.measures(), form })))
    }
}

fn checked_points<P: Copy + Into<[f32; 3]>>(name: &str, points: &[P]) -> Result<Vec<Vec3>, Error> {
    let checked = |(index, &point): (usize, &P)| check::point(format_args!("{name} {index}"), Vec3::from(point.into()));
    points.iter().enumerate().map(checked).collect()
}
