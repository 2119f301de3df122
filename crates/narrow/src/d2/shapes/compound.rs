//! Several shapes as one.

use super::shape::{Kind, Shape};
use crate::bvh::Bvh;
use crate::d2::Aabb;
use crate::d2::affine::{Affine, Isometry};
use crate::d2::hull::{hull_bounds, hull_of};
use crate::d2::math::box_around;
use crate::digest::Digest;
use crate::scalar::{max, min};
use crate::{Error, check};
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec2;

const MAX_LEAVES: usize = 1 << 16;

/// Convex shapes, outlines and chains, all in the compound's frame. Nested compounds are flattened when built.
pub(crate) struct Compound {
    /// Each with the number of the part that it came from.
    pub leaves: Box<[(Shape, u32)]>,
    pub tree: Bvh<Vec2>,
    /// For each radius, the hull of the corners of the leaves that are not [large](Shape::is_large).
    hulls: Vec<(Box<[Vec2]>, f32)>,
    /// The other leaves, whose points are never copied.
    pub large: Box<[u32]>,
    pub bounds: Aabb,
    /// False if a large leaf is turned, so that its box has room to spare.
    pub are_bounds_tight: bool,
    pub reach: f32,
    /// About the size of a leaf.
    pub pitch: f64,
    pub fingerprint: u64,
    pub is_thin: bool,
    pub thickness: f32,
}

impl Compound {
    /// Stops at the first leaf past the limit, as clones of compounds can name very many.
    pub fn build(leaves: impl Iterator<Item = Result<(Shape, u32), Error>>) -> Result<Shape, Error> {
        let leaves: Box<[_]> = leaves.take(MAX_LEAVES + 1).collect::<Result<_, _>>()?;
        check::count(
            "compound",
            if leaves.is_empty() { "parts" } else { "parts or more" },
            leaves.len(),
            1,
            MAX_LEAVES,
        )?;
        let (mut by_radius, mut large) = (BTreeMap::<u32, Vec<Vec2>>::new(), Vec::new());
        for ((leaf, _), index) in leaves.iter().zip(0..) {
            if matches!(leaf.source().0.0, Kind::Tiles(_) | Kind::Compound(_)) {
                return Err(leaf.wrong("be part of a compound", "a body of its own"));
            }
            match leaf.convex(&Isometry::IDENTITY).filter(|_| !leaf.is_large()) {
                Some(small) => by_radius.entry((small.radius as f32).to_bits()).or_default().extend(small.corners()),
                None => large.push(index),
            }
        }
        let hull = |(radius, points)| (hull_of(points).into_boxed_slice(), f32::from_bits(radius));
        let fold_in =
            |digest: Digest, (leaf, part): &(Shape, u32)| digest.word(leaf.fingerprint()).word((*part).into());
        let shapes = || leaves.iter().map(|(leaf, _)| leaf);
        let boxes: Vec<_> = shapes().map(Shape::own_bounds).collect();
        Ok(Shape(Kind::Compound(Arc::new(Self {
            hulls: by_radius.into_iter().map(hull).collect(),
            large: large.into(),
            bounds: boxes.iter().fold(boxes[0], |all, next| all.union(next)),
            are_bounds_tight: shapes().all(|leaf| leaf.source().1.keeps_axes()),
            reach: shapes().map(Shape::reach).fold(0.0, max),
            pitch: boxes.iter().map(|own| f64::from(own.size().max_element())).sum::<f64>() / boxes.len() as f64,
            fingerprint: leaves.iter().fold(Digest::new(5), fold_in).0,
            is_thin: shapes().any(Shape::is_thin),
            thickness: shapes().map(Shape::thickness).fold(f32::INFINITY, min),
            tree: Bvh::new(boxes),
            leaves,
        }))))
    }

    /// The tight box around its image, leaf by leaf.
    pub fn bounds_under(&self, map: &Affine) -> Aabb {
        let small = self.hulls.iter().map(|(corners, radius)| hull_bounds(corners, *radius, map));
        self.large.iter().fold(small.fold(box_around([]), |all, next| all.union(&next)), |all, &index| {
            let leaf = &self.leaves[index as usize].0;
            let is_within = all.union(&map.bounds(&leaf.own_bounds())) == all;
            if is_within { all } else { all.union(&leaf.bounds_under(map)) }
        })
    }
}

impl core::fmt::Debug for Compound {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Compound").field("leaves", &self.leaves).finish()
    }
}
