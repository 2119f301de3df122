//! The form in which shapes and poses are saved: what a constructor takes, and nothing that is worked out from it.
//!
//! Saved games rely on it for good. Names and the order of fields and variants never change; new variants go last.

use super::compound::Leaf;
use super::field::places;
use super::parts::{Parts, Source};
use super::shape::{Form, Kind, Shape, Stretch};
use super::tiles::map::TileMap;
use super::tiles::tile::TileKind;
use super::tiles::{build::palette, stream};
use crate::d3::Pose;
use crate::error::{Error, ErrorKind, error};
use alloc::boxed::Box;
use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::vec::Vec;
use glam::{UVec2, Vec3};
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
struct SavedShape<M> {
    form: Stretchable<SavedLeaf, M>,
    offset: Option<Pose>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Form", rename_all = "snake_case", deny_unknown_fields)]
enum SavedForm<L, S, M> {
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
    OneSidedMesh {
        vertices: Vec<Point>,
        triangles: Vec<[u32; 3]>,
    },
    /// A height field that has holes or is one-sided.
    Terrain {
        heights: Vec<f32>,
        columns: u32,
        cell: [f32; 2],
        holes: Vec<[u32; 2]>,
        one_sided: bool,
    },
    TileMap(M),
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileMap", deny_unknown_fields)]
struct SavedMap {
    counts: [u32; 3],
    tile_size: Point,
    kinds: Vec<SavedKind>,
    /// See [`stream`].
    cells: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileKind", deny_unknown_fields)]
struct SavedKind {
    shape: Option<SavedShape<Never>>,
    one_way: Option<Point>,
    value: u64,
    sensor: bool,
    layers: Option<[u32; 2]>,
}

/// A leaf has no leaves, a tile is no map and a stretched source is not stretched, so no input can nest deeply.
type Stretchable<L, M> = SavedForm<L, SavedForm<L, Never, M>, M>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Leaf", deny_unknown_fields)]
struct SavedLeaf {
    part: u32,
    form: Stretchable<Never, Never>,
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
        SavedShape::of(self, &SavedMap::of).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedShape::<SavedMap>::deserialize(deserializer)?.build(&mut Known::default()).map_err(de::Error::custom)
    }
}

/// Saves a map, where one may be.
type SaveMap<'a, M> = &'a dyn Fn(&TileMap) -> M;

fn no_map(_: &TileMap) -> Never {
    unreachable!("a leaf or a tile is never a map")
}

impl<M> SavedShape<M> {
    fn of(shape: &Shape, map: SaveMap<'_, M>) -> Self {
        let offset = Some(shape.placement().2).filter(|&pose| pose != Pose::IDENTITY);
        let leaf = |leaf: &Leaf| {
            Some(SavedLeaf { part: leaf.part, form: Stretchable::of(&leaf.shape, &|_| None, &no_map), pose: leaf.pose })
        };
        Self { form: Stretchable::of(shape, &leaf, map), offset }
    }
}

impl SavedMap {
    fn of(TileMap { palette, cells }: &TileMap) -> Self {
        let kinds =
            palette.kinds.iter().map(|&TileKind { ref shape, one_way, value, is_sensor: sensor, layers }| SavedKind {
                shape: shape.as_ref().map(|shape| SavedShape::of(shape, &no_map)),
                one_way,
                value,
                sensor,
                layers,
            });
        let (counts, tile_size) = (cells.counts.into(), palette.size.into());
        Self { counts, tile_size, kinds: kinds.collect(), cells: stream::write(cells) }
    }
}

impl<L, M> Stretchable<L, M> {
    /// Leaves out any offset.
    fn of(shape: &Shape, leaf: &dyn Fn(&Leaf) -> Option<L>, map: SaveMap<'_, M>) -> Self {
        let (source, stretch, _) = shape.placement();
        let signs = stretch.factors().filter(|factors| factors.abs() == Vec3::ONE && factors.y > 0.0);
        if stretch == Stretch::NONE {
            return Self::unstretched(source, leaf, map);
        }
        match (signs, SavedForm::unstretched(source, leaf, map)) {
            // A mirrored field has a form of its own, with negative cells.
            (Some(signs), SavedForm::HeightField { heights, columns, cell: [x, z] }) => {
                Self::HeightField { heights, columns, cell: [x * signs.x, z * signs.z] }
            }
            (_, source) => Self::Stretched { source: source.into(), axes: stretch.0.map(Into::into) },
        }
    }
}

impl<L, S, M> SavedForm<L, S, M> {
    fn unstretched(shape: &Shape, leaf: &dyn Fn(&Leaf) -> Option<L>, map: SaveMap<'_, M>) -> Self {
        let arrays = |points: &[Vec3]| points.iter().map(Vec3::to_array).collect();
        let form = match shape.0 {
            Kind::Sphere { radius } => return Self::Sphere { radius },
            Kind::Cuboid { half } => return Self::Cuboid { size: (2.0 * half).into() },
            Kind::Upright { radius, half } => {
                return Self::Capsule { a: [0.0, -half, 0.0], b: [0.0, half, 0.0], radius };
            }
            Kind::Cylinder { radius, half } => return Self::Cylinder { radius, height: 2.0 * half },
            Kind::Instance(ref instance) => return Self::unstretched(&instance.source, leaf, map),
            Kind::Shared(ref shared) => &shared.form,
        };
        match form {
            &Form::Capsule { ends: [a, b], radius } => Self::Capsule { a: a.into(), b: b.into(), radius },
            Form::Hull(hull) => Self::Hull { points: arrays(&hull.points) },
            &Form::Parts(Parts { ref source, is_one_sided: one_sided, .. }) => match source {
                Source::Compound(it) => Self::Compound { leaves: it.leaves.iter().filter_map(leaf).collect() },
                Source::Mesh(mesh) => match (arrays(&mesh.vertices), mesh.triangles.to_vec()) {
                    (vertices, triangles) if one_sided => Self::OneSidedMesh { vertices, triangles },
                    (vertices, triangles) => Self::Mesh { vertices, triangles },
                },
                Source::Field(field) => {
                    let heights = places([UVec2::ZERO, field.cells]).map(|at| field.height(at)).collect();
                    let holes = places([UVec2::ZERO, field.cells - 1]).filter(|&at| field.is_hole(at));
                    let (holes, columns, cell) =
                        (Vec::from_iter(holes.map(Into::into)), field.cells.x + 1, field.cell.into());
                    if holes.is_empty() && !one_sided {
                        return Self::HeightField { heights, columns, cell };
                    }
                    Self::Terrain { heights, columns, cell, holes, one_sided }
                }
                Source::Tiles(tiles) => Self::TileMap(map(tiles)),
            },
        }
    }
}

/// Each leaf is saved in full, but those that were one hull or one surface share it again.
#[derive(Default)]
struct Known {
    hulls: BTreeMap<Vec<[u32; 3]>, Shape>,
    /// By fingerprint.
    surfaces: BTreeMap<u64, Shape>,
}

impl Known {
    fn surface(&mut self, shape: Shape, one_sided: bool) -> Result<Shape, Error> {
        let shape = if one_sided { shape.one_sided()? } else { shape };
        let known = self.surfaces.entry(shape.fingerprint()).or_insert_with(|| shape.clone());
        Ok(if *known == shape { known.clone() } else { shape })
    }
}

/// A saved form, and the `T` that it stands for.
trait Build<T> {
    fn build(self, known: &mut Known) -> Result<T, Error>;
}

impl<T> Build<T> for Never {
    fn build(self, _: &mut Known) -> Result<T, Error> {
        match self {}
    }
}

impl Build<Leaf> for SavedLeaf {
    fn build(self, known: &mut Known) -> Result<Leaf, Error> {
        Ok(Leaf { shape: self.form.build(known)?, pose: self.pose, part: self.part })
    }
}

impl<M: Build<Shape>> Build<Shape> for SavedShape<M> {
    fn build(self, known: &mut Known) -> Result<Shape, Error> {
        self.form.build(known)?.offset(self.offset.unwrap_or_default())
    }
}

impl Build<Shape> for SavedMap {
    fn build(self, known: &mut Known) -> Result<Shape, Error> {
        let kinds = self.kinds.into_iter().map(|SavedKind { shape, one_way, value, sensor: is_sensor, layers }| {
            Ok(TileKind {
                shape: shape.map(|shape| shape.build(known)).transpose()?,
                one_way,
                value,
                is_sensor,
                layers,
            })
        });
        let palette = palette(self.counts, self.tile_size, &kinds.collect::<Result<Vec<_>, Error>>()?)?;
        stream::read(self.counts.into(), &self.cells, &palette).map(|cells| Shape::of_cells(palette, cells))
    }
}

impl<L: Build<Leaf>, S: Build<Shape>, M: Build<Shape>> Build<Shape> for SavedForm<L, S, M> {
    fn build(self, known: &mut Known) -> Result<Shape, Error> {
        match self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Cuboid { size: [x, y, z] } => Shape::cuboid(x, y, z),
            Self::Capsule { a, b, radius } => Shape::capsule(a, b, radius),
            Self::Cylinder { radius, height } => Shape::cylinder(radius, height),
            Self::Hull { points } => {
                match known.hulls.entry(points.iter().map(|point| point.map(f32::to_bits)).collect()) {
                    Entry::Occupied(known) => Ok(known.get().clone()),
                    Entry::Vacant(place) => Ok(place.insert(Shape::hull(&points)?).clone()),
                }
            }
            Self::Compound { leaves } => compound(leaves.into_iter().map(|leaf| leaf.build(known))),
            Self::Mesh { vertices, triangles } => known.surface(Shape::mesh(&vertices, &triangles)?, false),
            Self::OneSidedMesh { vertices, triangles } => known.surface(Shape::mesh(&vertices, &triangles)?, true),
            Self::HeightField { heights, columns, cell: [x, z] } => {
                let field = Shape::height_field(&heights, columns as usize, [x.abs(), z.abs()])?;
                known.surface(field, false)?.scaled([x.signum(), 1.0, z.signum()])
            }
            Self::Terrain { heights, columns, cell, holes, one_sided } => {
                let mut field = Shape::height_field(&heights, columns as usize, cell)?;
                holes.into_iter().try_for_each(|hole| field.set_hole(hole, true))?;
                known.surface(field, one_sided)
            }
            Self::TileMap(map) => map.build(known),
            Self::Stretched { source, axes } => {
                let shape = source.build(known)?;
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
    use crate::geometry::Geometry;

    #[test]
    fn a_loaded_compound_shares_its_equal_hulls() {
        let rock = |size: f32| Shape::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z * size]).unwrap();
        let heap = Shape::compound(&[(rock(1.0), Vec3::X), (rock(2.0), Vec3::Y), (rock(1.0), Vec3::Z)]).unwrap();
        let loaded: Shape = serde_json::from_str(&serde_json::to_string(&heap).unwrap()).unwrap();
        assert_eq!(loaded, heap);
        let Some(Source::Compound(compound)) = loaded.parts() else { panic!("{loaded:?}") };
        let leaves = &compound.leaves;
        assert!(D3::is_same(&leaves[0].shape, &leaves[2].shape) && !D3::is_same(&leaves[0].shape, &leaves[1].shape));
    }
}
