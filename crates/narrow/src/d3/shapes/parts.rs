//! Shapes made of numbered convex pieces, and the search for those.

use super::compound::Compound;
use super::field::HeightField;
use super::mesh::Mesh;
use super::packet::Packet;
use super::tiles::map::TileMap;
use super::tiles::tile::Cell;
use crate::bvh::{Boxes, Costs};
use crate::d3::Aabb;
use crate::geometry::Select;
use core::fmt;
use glam::{UVec3, Vec3};

#[derive(Clone)]
pub struct Parts {
    pub source: Source,
    /// Whether the triangles of a mesh or a field block only from the front.
    pub is_one_sided: bool,
    bounds: Aabb,
    /// No coordinate is further from zero.
    pub extent: f32,
    pub watch: Option<Watch>,
}

/// The fingerprint that parts had when a world began to watch them, and the box that has been edited since.
#[derive(Clone, Copy)]
pub struct Watch {
    pub fingerprint: u64,
    pub edited: Option<Aabb>,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    Compound(Compound),
    Mesh(Mesh),
    Field(HeightField),
    Tiles(TileMap),
}

/// What a search finds.
pub enum Item<'a> {
    Leaf(u32),
    Tile(UVec3, Cell),
    Triangles(&'a Packet),
}

impl Parts {
    pub fn new(source: Source) -> Self {
        let mut parts = Self { source, is_one_sided: false, bounds: Aabb::default(), extent: 0.0, watch: None };
        parts.measure();
        parts
    }

    /// Brings what is worked out from the source up to date, in constant time.
    pub fn measure(&mut self) {
        self.bounds = match &self.source {
            Source::Compound(Compound { tree, .. }) | Source::Mesh(Mesh { tree, .. }) => {
                tree.bounds().unwrap_or_default()
            }
            Source::Field(field) => field.bounds(),
            Source::Tiles(map) => map.bounds(),
        };
        self.extent = (-self.bounds.min).max(self.bounds.max).max_element();
    }

    /// In the shape's own frame.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Whether it is a mesh or a height field.
    #[inline]
    pub fn is_surface(&self) -> bool {
        matches!(self.source, Source::Mesh(_) | Source::Field(_))
    }

    /// Whether it is made of triangles, which hold no point.
    #[inline]
    pub fn is_hollow(&self) -> bool {
        self.is_surface() || matches!(self.source, Source::Compound(Compound { is_hollow: true, .. }))
    }

    /// As [`Bvh::best_first`](crate::bvh::Bvh::best_first), but gives leaves, tiles and packets.
    #[inline(always)]
    pub fn search(
        &self,
        select: Select,
        limit: f32,
        costs: impl Fn(&Boxes<Vec3>, f32) -> Costs + Copy,
        mut each: impl FnMut(Item, f32) -> f32,
    ) {
        match &self.source {
            Source::Mesh(mesh) => mesh.tree.best_first(
                limit,
                costs,
                #[inline(always)]
                |item, cost| each(Item::Triangles(&mesh.packets[item as usize]), cost),
            ),
            _ => self.search_slowly(select, limit, costs, &mut each),
        }
    }

    /// Out of line, so that the search of a mesh has `each` to itself, inlined.
    #[inline(never)]
    fn search_slowly(
        &self,
        select: Select,
        limit: f32,
        costs: impl Fn(&Boxes<Vec3>, f32) -> Costs + Copy,
        each: &mut dyn FnMut(Item, f32) -> f32,
    ) {
        match &self.source {
            Source::Compound(it) => it.tree.best_first(limit, costs, |leaf, cost| each(Item::Leaf(leaf), cost)),
            Source::Field(field) => {
                field.best_first(limit, &costs, &mut |packet, cost| each(Item::Triangles(packet), cost))
            }
            Source::Tiles(map) => {
                map.best_first(select, limit, &costs, &mut |at, cell, cost| each(Item::Tile(at, cell), cost))
            }
            Source::Mesh(_) => unreachable!("a mesh is searched in line"),
        }
    }
}

/// Counts only, since a level has too much to print.
impl fmt::Debug for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Compound(compound) => write!(f, "Compound({} parts)", compound.leaves.len()),
            Source::Mesh(mesh) => write!(f, "Mesh({} triangles)", mesh.triangles.len()),
            Source::Field(field) => write!(f, "HeightField({} heights)", (field.cells + 1).element_product()),
            Source::Tiles(map) => write!(f, "TileMap({} cells)", map.cells.counts),
        }
    }
}

impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        self.is_one_sided == other.is_one_sided && self.source == other.source
    }
}
