//! Shapes made of numbered convex parts, with a tree over them.

use super::field::HeightField;
use super::mesh::Mesh;
use super::packet::Packet;
use super::shape::Shape;
use crate::bvh::{Boxes, Bvh, Costs, lanes};
use crate::d3::{Aabb, Pose};
use alloc::boxed::Box;
use core::fmt;
use glam::Vec3;

pub struct Parts {
    pub source: Source,
    /// Its items are a compound's leaves, a mesh's packets or a field's blocks.
    tree: Bvh<Vec3>,
    /// No coordinate is further from zero.
    pub extent: f32,
}

#[derive(PartialEq)]
pub enum Source {
    Compound(Box<[Leaf]>),
    Mesh(Mesh),
    Field(HeightField),
}

/// A convex shape, without an offset of its own, in a compound.
#[derive(Clone, PartialEq)]
pub struct Leaf {
    pub shape: Shape,
    pub pose: Pose,
    /// The number that a game sees. The leaves of a nested compound share one.
    pub part: u32,
}

/// What a search of the tree finds.
pub enum Item<'a> {
    Leaf(u32),
    Triangles(&'a Packet),
}

impl Parts {
    pub fn new(source: Source, tree: Bvh<Vec3>) -> Self {
        let extent = tree.bounds().map_or(0.0, |bounds| (-bounds.min).max(bounds.max).max_element());
        Self { source, tree, extent }
    }

    /// In the shape's own frame.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds().unwrap_or_default()
    }

    /// Whether it is made of triangles, which hold no point.
    #[inline]
    pub fn is_hollow(&self) -> bool {
        !matches!(self.source, Source::Compound(_))
    }

    /// As [`Bvh::best_first`], but gives leaves and packets.
    #[inline(always)]
    pub fn search(
        &self,
        limit: f32,
        costs: impl Fn(&Boxes<Vec3>, f32) -> Costs + Copy,
        mut each: impl FnMut(Item, f32) -> f32,
    ) {
        match &self.source {
            Source::Mesh(mesh) => self.tree.best_first(
                limit,
                costs,
                #[inline(always)]
                |item, cost| each(Item::Triangles(&mesh.packets[item as usize]), cost),
            ),
            _ => self.search_slowly(limit, costs, &mut each),
        }
    }

    /// Out of line, so that the search of a mesh has `each` to itself, inlined.
    #[inline(never)]
    fn search_slowly(
        &self,
        mut limit: f32,
        costs: impl Fn(&Boxes<Vec3>, f32) -> Costs + Copy,
        each: &mut dyn FnMut(Item, f32) -> f32,
    ) {
        self.tree.best_first(limit, costs, |item, cost| {
            let Source::Field(field) = &self.source else { return each(Item::Leaf(item), cost) };
            for strip in field.strips(item) {
                let Costs { values, passed } = costs(&strip.boxes(), limit);
                if let Some(cost) = lanes(passed).map(|lane| values[lane]).reduce(f32::min) {
                    (0..2).for_each(|half| limit = limit.min(each(Item::Triangles(&strip.packet(half)), cost)));
                }
            }
            limit
        });
    }
}

/// Counts only, since a level has too much to print.
impl fmt::Debug for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Compound(parts) => write!(f, "Compound({} parts)", parts.len()),
            Source::Mesh(mesh) => write!(f, "Mesh({} triangles)", mesh.triangles.len()),
            Source::Field(field) => write!(f, "HeightField({} heights)", field.heights.len()),
        }
    }
}

impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}
