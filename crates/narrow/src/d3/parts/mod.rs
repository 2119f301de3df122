//! Shapes made of numbered convex parts, with an index over them.

mod field;
mod mesh;

pub(super) use field::HeightField;
pub(super) use mesh::Mesh;

use super::convex::{Convex, Core, Triangle};
use super::frame::Frame;
use super::math::{greatest, outer_box};
use super::solid::Solid;
use super::{Pose, Shape};
use crate::bounds::Aabb;
use crate::bvh::{Boxes, Bvh, Costs};
use alloc::boxed::Box;
use core::fmt;
use glam::{DVec3, Vec3};

const MAX_TRIANGLES: usize = 1 << 25;

pub(super) struct Parts {
    pub source: Source,
    tree: Bvh<Vec3>,
}

#[derive(PartialEq)]
pub(super) enum Source {
    Compound(Box<[Leaf]>),
    Mesh(Mesh),
    Field(HeightField),
}

/// A convex shape, without an offset of its own, in a compound.
#[derive(Clone, PartialEq)]
pub(super) struct Leaf {
    pub shape: Shape,
    pub pose: Pose,
    /// The number that a game sees. The leaves of a nested compound share one.
    pub part: u32,
}

impl Parts {
    pub fn new(source: Source) -> Self {
        let around =
            |Leaf { shape, pose, .. }: &Leaf| outer_box(Solid::new(shape, &Frame::of(pose, Vec3::ZERO)).bounds());
        let tree = match &source {
            Source::Compound(parts) => Bvh::new(parts.iter().map(around)),
            Source::Mesh(mesh) => Bvh::new(mesh.boxes()),
            Source::Field(field) => Bvh::new(field.block_boxes()),
        };
        Self { source, tree }
    }

    /// In the shape's own frame.
    pub fn bounds(&self) -> Aabb<Vec3> {
        self.tree.bounds().unwrap_or_default()
    }

    /// Whether it is made of triangles, which hold no point.
    pub fn is_hollow(&self) -> bool {
        !matches!(self.source, Source::Compound(_))
    }

    /// A part that a search gave, with the whole shape at `frame`.
    #[inline]
    pub fn part(&self, number: u32, frame: &Frame) -> Option<Convex<'_>> {
        let corners = match &self.source {
            Source::Compound(parts) => {
                let Leaf { shape, pose, .. } = &parts[number as usize];
                return Solid::new(shape, &frame.then(&Frame::of(pose, Vec3::ZERO))).convex();
            }
            Source::Mesh(mesh) => mesh.corners(number),
            Source::Field(field) => field.corners(number),
        };
        // The normal is found before turning, where the corners are exact.
        let Triangle { corners, normal } = Triangle::new(corners.map(|corner| corner.as_dvec3()))?;
        let triangle = Triangle { corners: corners.map(|corner| frame.point(corner)), normal: frame.rotate(normal) };
        Some(Convex::new(Core::Triangle(triangle), 0.0))
    }

    /// As [`Bvh::best_first`], but gives the numbers of parts.
    #[inline]
    pub fn search(&self, mut limit: f32, cost: impl Fn(&Boxes<Vec3>, f32) -> Costs, mut each: impl FnMut(u32) -> f32) {
        self.tree.best_first(limit, &cost, |item, _| match &self.source {
            Source::Compound(_) => each(item),
            Source::Mesh(mesh) => each(mesh.number_of(item)),
            Source::Field(field) => {
                field.triangles_of(item, |bounds, number| {
                    if cost(&Boxes::new([*bounds]), limit).passed != 0 {
                        limit = limit.min(each(number));
                    }
                });
                limit
            }
        });
    }

    /// The least and the greatest corner of the tight box around the shape at `frame`.
    pub fn bounds_at(&self, frame: &Frame) -> [DVec3; 2] {
        if frame.axes == DVec3::AXES && self.is_hollow() {
            return [self.bounds().min, self.bounds().max].map(|corner| corner.as_dvec3() + frame.origin);
        }
        [-1.0, 1.0].map(|side| DVec3::AXES.map(|axis| side * self.height(frame, axis * side)).into())
    }

    /// How far the shape at `frame` goes along a unit vector.
    pub fn height(&self, frame: &Frame, direction: DVec3) -> f64 {
        let (local, base) = (frame.unrotate(direction), frame.origin.dot(direction));
        let cost = |boxes: &Boxes<Vec3>, limit| {
            let top = |lane: usize| {
                (0..3).map(|k| f64::from(boxes.0[k][usize::from(local[k] > 0.0)][lane]) * local[k]).sum::<f64>()
            };
            boxes.within([0, 1, 2, 3].map(|lane| -(base + top(lane)) as f32).into(), limit)
        };
        let mut best = f64::NEG_INFINITY;
        self.search(f32::INFINITY, cost, |number| {
            best = greatest(self.part(number, frame).map(|part| part.height(direction)).into_iter().chain([best])).1;
            // Only a box that is higher after rounding can change the result.
            (-best as f32).next_down()
        });
        best
    }

    /// No less than the distance from the origin to the furthest point.
    pub fn reach(&self) -> f64 {
        let (_, reach) = match &self.source {
            Source::Compound(parts) => greatest(parts.iter().map(|leaf| leaf.shape.reach_at(&leaf.pose))),
            Source::Mesh(mesh) => greatest(mesh.vertices.iter().map(|vertex| vertex.as_dvec3().length())),
            Source::Field(_) => return self.bounds().min.abs().max(self.bounds().max.abs()).as_dvec3().length(),
        };
        reach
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

fn box_around([a, b, c]: [Vec3; 3]) -> Aabb<Vec3> {
    Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
}
