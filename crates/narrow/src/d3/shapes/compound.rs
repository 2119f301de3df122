//! Several shapes as one.

use super::shape::{Form, Shape};
use super::solid::Solid;
use crate::bvh::Bvh;
use crate::d3::Pose;
use crate::d3::math::outer_box;
use crate::error::error;
use crate::{Error, ErrorKind, check};
use alloc::boxed::Box;
use alloc::vec::Vec;
use glam::Vec3;

const MAX_LEAVES: usize = 1 << 16;
const MAX_POINTS: usize = 1 << 20;
const MAX_PIECES: usize = 1 << 30;

#[derive(Clone)]
pub struct Compound {
    pub leaves: Box<[Leaf]>,
    pub tree: Bvh<Vec3>,
    /// The number of each leaf's first convex piece, and then the count of all. Empty if each leaf is one piece.
    starts: Box<[u32]>,
    /// Whether all leaves are meshes or height fields.
    pub is_hollow: bool,
}

/// A convex shape, a mesh or a height field, without an offset of its own, in a compound.
#[derive(Clone, PartialEq)]
pub struct Leaf {
    pub shape: Shape,
    pub pose: Pose,
    /// The number that a game sees. The leaves of a nested compound share one.
    pub part: u32,
}

impl Compound {
    /// Stops at the first leaf past a limit, as clones of compounds can name very many.
    pub fn new(leaves: &mut dyn Iterator<Item = Result<Leaf, Error>>) -> Result<Self, Error> {
        let (mut all, mut points, mut starts, mut pieces) = (Vec::new(), 0, alloc::vec![0], 0);
        for leaf in leaves.take(MAX_LEAVES + 1) {
            let leaf = leaf?;
            leaf.pose.check()?;
            if !leaf.shape.is_convex() && !leaf.shape.is_surface() {
                let name = if leaf.shape.cell_counts().is_some() { "a tile map" } else { "a compound of its own" };
                let message = format_args!("part {} is {name}; give it a body of its own", leaf.part);
                return Err(error(ErrorKind::WrongShape, message));
            }
            points += if let Some(Form::Hull(hull)) = leaf.shape.source().form() { hull.points.len() } else { 0 };
            check::count("compound", "points of hulls or more", points, 0, MAX_POINTS)?;
            pieces += leaf.shape.piece_count();
            check::count("compound", "triangles and convex shapes or more", pieces as usize, 0, MAX_PIECES)?;
            starts.push(pieces);
            all.push(leaf);
        }
        check::count("compound", if all.is_empty() { "parts" } else { "parts or more" }, all.len(), 1, MAX_LEAVES)?;
        let tree = Bvh::new(all.iter().map(|leaf| outer_box(Solid::at(&leaf.shape, &leaf.pose, Vec3::ZERO).bounds())));
        let starts = if pieces as usize == all.len() { Box::default() } else { starts.into() };
        Ok(Self { is_hollow: all.iter().all(|leaf| leaf.shape.is_surface()), leaves: all.into(), tree, starts })
    }

    /// The number of a leaf's first piece.
    #[inline]
    pub fn start_of(&self, leaf: u32) -> u32 {
        self.starts.get(leaf as usize).copied().unwrap_or(leaf)
    }

    /// The leaf that holds a piece.
    #[inline]
    pub fn leaf_of(&self, piece: u32) -> u32 {
        if self.starts.is_empty() { piece } else { self.starts.partition_point(|&start| start <= piece) as u32 - 1 }
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.leaves == other.leaves
    }
}
