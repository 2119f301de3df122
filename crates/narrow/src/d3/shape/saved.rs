//! The form in which shapes and poses are saved: what a constructor takes, and nothing that is worked out from it.
//!
//! Saved games rely on it for good. Names and the order of fields and variants never change; new variants go last.

use super::{Form, Kind, Shape};
use crate::d3::Pose;
use crate::d3::parts::{Leaf, Source};
use crate::error::{Error, ErrorKind, error};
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
    form: SavedForm<SavedLeaf>,
    offset: Option<Pose>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Form", rename_all = "snake_case", deny_unknown_fields)]
enum SavedForm<L> {
    Sphere { radius: f32 },
    Cuboid { size: Point },
    Capsule { a: Point, b: Point, radius: f32 },
    Cylinder { radius: f32, height: f32 },
    Hull { points: Vec<Point> },
    Compound { leaves: Vec<L> },
    Mesh { vertices: Vec<Point>, triangles: Vec<[u32; 3]> },
    HeightField { heights: Vec<f32>, columns: u32, cell: [f32; 2] },
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Leaf", deny_unknown_fields)]
struct SavedLeaf {
    part: u32,
    form: SavedForm<NoLeaf>,
    pose: Pose,
}

/// A leaf has no leaves, so no input can nest deeply.
#[derive(Serialize, Deserialize)]
enum NoLeaf {}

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
        let offset = if let Some(Form::Offset(_, pose)) = self.form() { Some(*pose) } else { None };
        let leaf = |leaf: &Leaf| {
            Some(SavedLeaf { part: leaf.part, form: SavedForm::of(&leaf.shape, &|_| None), pose: leaf.pose })
        };
        SavedShape { form: SavedForm::of(self, &leaf), offset }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedShape { form, offset } = SavedShape::deserialize(deserializer)?;
        form.build(compound).and_then(|shape| shape.offset(offset.unwrap_or_default())).map_err(de::Error::custom)
    }
}

impl<L> SavedForm<L> {
    /// Leaves out any offset.
    fn of(shape: &Shape, leaf: &dyn Fn(&Leaf) -> Option<L>) -> Self {
        let arrays = |points: &[Vec3]| points.iter().map(Vec3::to_array).collect();
        let form = match shape.0 {
            Kind::Sphere { radius } => return Self::Sphere { radius },
            Kind::Cuboid { half } => return Self::Cuboid { size: (2.0 * half).into() },
            Kind::Upright { radius, half } => {
                return Self::Capsule { a: [0.0, -half, 0.0], b: [0.0, half, 0.0], radius };
            }
            Kind::Cylinder { radius, half } => return Self::Cylinder { radius, height: 2.0 * half },
            Kind::Shared(ref shared) => &shared.form,
        };
        match form {
            &Form::Capsule { ends: [a, b], radius } => Self::Capsule { a: a.into(), b: b.into(), radius },
            Form::Hull(hull) => Self::Hull { points: arrays(&hull.points) },
            Form::Offset(shape, _) => Self::of(shape, leaf),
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

    fn build(self, compound: fn(Vec<L>) -> Result<Shape, Error>) -> Result<Shape, Error> {
        match self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Cuboid { size: [x, y, z] } => Shape::cuboid(x, y, z),
            Self::Capsule { a, b, radius } => Shape::capsule(a, b, radius),
            Self::Cylinder { radius, height } => Shape::cylinder(radius, height),
            Self::Hull { points } => Shape::hull(&points),
            Self::Compound { leaves } => compound(leaves),
            Self::Mesh { vertices, triangles } => Shape::mesh(&vertices, &triangles),
            Self::HeightField { heights, columns, cell } => Shape::signed_field(&heights, columns as usize, cell),
        }
    }
}

fn compound(leaves: Vec<SavedLeaf>) -> Result<Shape, Error> {
    let (mut next, mut hulls) = (0, BTreeMap::<Vec<[u32; 3]>, Shape>::new());
    Shape::of_leaves(leaves.into_iter().map(|SavedLeaf { part, form, pose }| {
        if part != next && part.checked_add(1) != Some(next) {
            return Err(error(ErrorKind::OutOfRange, format_args!("part {part} is out of order; use {next}")));
        }
        next = part + 1;
        let shape = match form {
            // Each leaf is saved in full, but those that were one hull share it again.
            SavedForm::Hull { points } => {
                match hulls.entry(points.iter().map(|point| point.map(f32::to_bits)).collect()) {
                    Entry::Occupied(known) => known.get().clone(),
                    Entry::Vacant(place) => place.insert(Shape::hull(&points)?).clone(),
                }
            }
            form => form.build(|_| Shape::of_leaves([]))?,
        };
        Ok(Leaf { shape, pose, part })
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
        let Some(Source::Compound(leaves)) = loaded.source() else { panic!("{loaded:?}") };
        assert!(D3::is_same(&leaves[0].shape, &leaves[2].shape) && !D3::is_same(&leaves[0].shape, &leaves[1].shape));
    }
}
