//! The form in which shapes and poses are saved: what a constructor takes, and nothing that is worked out from it.
//!
//! Saved games rely on it for good. Names and the order of fields and variants never change; new variants go last.

use super::parts::{Leaf, Source};
use super::shape::{Form, Kind, Shape, Stretch};
use crate::d3::Pose;
use crate::error::{Error, ErrorKind, error};
use alloc::boxed::Box;
use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::vec::Vec;
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

type Point = [f32; 3];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", deny_unknown_fields)]
struct SavedPose {
    position: Point,
    rotation: [f32; 4],
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
struct SavedShape {
    form: Stretchable<SavedLeaf>,
    offset: Option<Pose>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Form", rename_all = "snake_case", deny_unknown_fields)]
enum SavedForm<L, S> {
    Sphere {
        radius: f32,
    },
    Cuboid {
        size: Point,
    },
    Capsule {
        a: Point,
        b: Point,
        radius: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Hull {
        points: Vec<Point>,
    },
    Compound {
        leaves: Vec<L>,
    },
    Mesh {
        vertices: Vec<Point>,
        triangles: Vec<[u32; 3]>,
    },
    HeightField {
        heights: Vec<f32>,
        columns: u32,
        cell: [f32; 2],
    },
    /// The images of the source's axes.
    Stretched {
        source: Box<S>,
        axes: [Point; 3],
    },
}

/// A leaf has no leaves and a stretched source is not stretched, so no input can nest deeply.
type Stretchable<L> = SavedForm<L, SavedForm<L, Never>>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Leaf", deny_unknown_fields)]
struct SavedLeaf {
    part: u32,
    form: Stretchable<Never>,
    pose: Pose,
}

#[derive(Serialize, Deserialize)]
enum Never {}

impl Serialize for Pose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedPose { position: self.position(), rotation: self.rotation }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedPose { position, rotation } = SavedPose::deserialize(deserializer)?;
        let pose = Self::new(position, rotation);
        pose.check().map(|()| pose).map_err(de::Error::custom)
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let offset = Some(self.placement().2).filter(|&pose| pose != Pose::IDENTITY);
        let leaf = |leaf: &Leaf| {
            Some(SavedLeaf { part: leaf.part, form: Stretchable::of(&leaf.shape, &|_| None), pose: leaf.pose })
        };
        SavedShape { form: Stretchable::of(self, &leaf), offset }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedShape { form, offset } = SavedShape::deserialize(deserializer)?;
        let shape = form.build(&mut Hulls::new()).and_then(|shape| shape.offset(offset.unwrap_or_default()));
        shape.map_err(de::Error::custom)
    }
}

impl<L> Stretchable<L> {
    /// Leaves out any offset.
    fn of(shape: &Shape, leaf: &dyn Fn(&Leaf) -> Option<L>) -> Self {
        let (source, stretch, _) = shape.placement();
        let signs = stretch.factors().filter(|factors| factors.abs() == Vec3::ONE && factors.y > 0.0);
        match (signs, source.parts()) {
            _ if stretch == Stretch::NONE => Self::unstretched(source, leaf),
            // A mirrored field has a form of its own, with negative cells.
            (Some(signs), Some(Source::Field(field))) => {
                let cell = [field.cell[0] * signs.x, field.cell[1] * signs.z];
                Self::HeightField { heights: field.heights.to_vec(), columns: field.columns, cell }
            }
            _ => {
                Self::Stretched { source: SavedForm::unstretched(source, leaf).into(), axes: stretch.0.map(Into::into) }
            }
        }
    }
}

impl<L, S> SavedForm<L, S> {
    fn unstretched(shape: &Shape, leaf: &dyn Fn(&Leaf) -> Option<L>) -> Self {
        let arrays = |points: &[Vec3]| points.iter().map(Vec3::to_array).collect();
        let form = match shape.0 {
            Kind::Sphere { radius } => return Self::Sphere { radius },
            Kind::Cuboid { half } => return Self::Cuboid { size: (2.0 * half).into() },
            Kind::Upright { radius, half } => {
                return Self::Capsule { a: [0.0, -half, 0.0], b: [0.0, half, 0.0], radius };
            }
            Kind::Cylinder { radius, half } => return Self::Cylinder { radius, height: 2.0 * half },
            Kind::Instance(ref instance) => return Self::unstretched(&instance.source, leaf),
            Kind::Shared(ref shared) => &shared.form,
        };
        match form {
            &Form::Capsule { ends: [a, b], radius } => Self::Capsule { a: a.into(), b: b.into(), radius },
            Form::Hull(hull) => Self::Hull { points: arrays(&hull.points) },
            Form::Parts(parts) => match &parts.source {
                Source::Compound(leaves) => Self::Compound { leaves: leaves.iter().filter_map(leaf).collect() },
                Source::Mesh(mesh) => {
                    Self::Mesh { vertices: arrays(&mesh.vertices), triangles: mesh.triangles.to_vec() }
                }
                Source::Field(field) => {
                    Self::HeightField { heights: field.heights.to_vec(), columns: field.columns, cell: field.cell }
                }
            },
        }
    }
}

/// Each leaf is saved in full, but those that were one hull share it again.
type Hulls = BTreeMap<Vec<[u32; 3]>, Shape>;

/// A saved form, and the `T` that it stands for.
trait Build<T> {
    fn build(self, hulls: &mut Hulls) -> Result<T, Error>;
}

impl<T> Build<T> for Never {
    fn build(self, _: &mut Hulls) -> Result<T, Error> {
        match self {}
    }
}

impl Build<Leaf> for SavedLeaf {
    fn build(self, hulls: &mut Hulls) -> Result<Leaf, Error> {
        Ok(Leaf { shape: self.form.build(hulls)?, pose: self.pose, part: self.part })
    }
}

impl<L: Build<Leaf>, S: Build<Shape>> Build<Shape> for SavedForm<L, S> {
    fn build(self, hulls: &mut Hulls) -> Result<Shape, Error> {
        match self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Cuboid { size: [x, y, z] } => Shape::cuboid(x, y, z),
            Self::Capsule { a, b, radius } => Shape::capsule(a, b, radius),
            Self::Cylinder { radius, height } => Shape::cylinder(radius, height),
            Self::Hull { points } => match hulls.entry(points.iter().map(|point| point.map(f32::to_bits)).collect()) {
                Entry::Occupied(known) => Ok(known.get().clone()),
                Entry::Vacant(place) => Ok(place.insert(Shape::hull(&points)?).clone()),
            },
            Self::Compound { leaves } => compound(leaves.into_iter().map(|leaf| leaf.build(hulls))),
            Self::Mesh { vertices, triangles } => Shape::mesh(&vertices, &triangles),
            Self::HeightField { heights, columns, cell: [x, z] } => {
                Shape::height_field(&heights, columns as usize, [x.abs(), z.abs()])?.scaled([
                    x.signum(),
                    1.0,
                    z.signum(),
                ])
            }
            Self::Stretched { source, axes } => {
                let shape = source.build(hulls)?;
                let (source, inner, pose) = shape.placement();
                Shape::placed(source, inner, &pose, Stretch(axes.map(Vec3::from)))
            }
        }
    }
}

/// Refuses parts that are not numbered as [`Shape::compound`] numbers them.
pub(super) fn compound(leaves: impl Iterator<Item = Result<Leaf, Error>>) -> Result<Shape, Error> {
    let mut next = 0;
    Shape::of_leaves(leaves.map(|leaf| {
        let leaf @ Leaf { part, .. } = leaf?;
        if part != next && part.checked_add(1) != Some(next) {
            return Err(error(ErrorKind::OutOfRange, format_args!("part {part} is out of order; use {next}")));
        }
        next = part + 1;
        Ok(leaf)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::d3::D3;
    use crate::dimension::Geometry;

    #[test]
    fn a_loaded_compound_shares_its_equal_hulls() {
        let rock = |size: f32| Shape::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z * size]).unwrap();
        let heap = Shape::compound(&[(rock(1.0), Vec3::X), (rock(2.0), Vec3::Y), (rock(1.0), Vec3::Z)]).unwrap();
        let loaded: Shape = serde_json::from_str(&serde_json::to_string(&heap).unwrap()).unwrap();
        assert_eq!(loaded, heap);
        let Some(Source::Compound(leaves)) = loaded.parts() else { panic!("{loaded:?}") };
        assert!(D3::is_same(&leaves[0].shape, &leaves[2].shape) && !D3::is_same(&leaves[0].shape, &leaves[1].shape));
    }
}
