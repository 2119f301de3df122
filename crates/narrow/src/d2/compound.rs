use super::convex::{Convex, Frame};
use super::envelope::Envelope;
use super::hull::hull_of;
use super::search::Search;
use super::shape::Kind;
use super::warp::Warp;
use super::{Placed, Pose, Shape};
use crate::bvh::Bvh;
use crate::digest::Digest;
use crate::{Error, check};
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec2;

pub(super) const MAX_LEAVES: usize = 1 << 16;
const MAX_POINTS: usize = 1 << 20;

/// Convex shapes, outlines and chains, all in the compound's frame. Nested compounds are flattened when built.
pub(super) struct Compound {
    /// Each with the number of the part that it came from.
    pub leaves: Vec<(Shape, u32)>,
    pub tree: Bvh<Vec2>,
    pub envelope: Envelope,
    pub fingerprint: u64,
    pub is_thin: bool,
    pub thickness: f32,
}

impl Shape {
    /// Several shapes as one, each at a pose in the new shape's frame. Part `k` is the shape at index `k`.
    ///
    /// Any shape but a tile map or a mask can be a part. Parts may overlap, and each keeps all its edges.
    pub fn compound<P: Copy + Into<Pose>>(parts: &[(Shape, P)]) -> Result<Self, Error> {
        Compound::check(parts.iter().flat_map(|(shape, _)| shape.leaves()))?;
        let mut leaves = Vec::new();
        for (part, (shape, pose)) in (0..).zip(parts) {
            let pose: Pose = (*pose).into();
            pose.check()?;
            for leaf in shape.leaves() {
                leaves.push((leaf.warped(&Warp::of(&Frame::of(&pose)))?, part));
            }
        }
        Compound::build(leaves)
    }

    pub(super) fn leaves(&self) -> impl Iterator<Item = &Self> + Clone {
        let (leaves, own) =
            if let Kind::Compound(compound) = &self.0 { (&compound.leaves[..], None) } else { (&[][..], Some(self)) };
        leaves.iter().map(|(leaf, _)| leaf).chain(own)
    }

    /// The number of points that the game gave for a leaf.
    pub(super) fn point_count(&self) -> usize {
        match &self.0 {
            Kind::Contour(contour) => contour.rings.iter().map(Vec::len).sum(),
            _ => Convex::of(self, Frame::IDENTITY).map_or(0, |convex| convex.corners().len()),
        }
    }
}

impl Compound {
    /// Stops at the first leaf past a limit, as clones of compounds can name very many.
    fn check<'a>(leaves: impl Iterator<Item = &'a Shape>) -> Result<(), Error> {
        let (mut count, mut points) = (0, 0);
        for leaf in leaves.take(MAX_LEAVES + 1) {
            if matches!(leaf.0, Kind::Tiles(_) | Kind::Compound(_)) {
                return Err(leaf.wrong("be part of a compound", "a body of its own"));
            }
            (count, points) = (count + 1, points + leaf.point_count());
            check::count("compound", "points or more", points, 0, MAX_POINTS)?;
        }
        check::count("compound", if count > 0 { "parts or more" } else { "parts" }, count, 1, MAX_LEAVES)
    }

    pub fn build(leaves: Vec<(Shape, u32)>) -> Result<Shape, Error> {
        Self::check(leaves.iter().map(|(leaf, _)| leaf))?;
        let mut by_radius = BTreeMap::<u32, Vec<Vec2>>::new();
        for (leaf, _) in &leaves {
            if let Kind::Contour(contour) = &leaf.0 {
                by_radius.entry(0).or_default().extend(&contour.rings[0]);
            } else if let Some(convex) = Convex::of(leaf, Frame::IDENTITY) {
                by_radius.entry((convex.radius as f32).to_bits()).or_default().extend(convex.corners());
            }
        }
        let hulls = by_radius.into_iter().map(|(radius, points)| (hull_of(&points), f32::from_bits(radius)));
        let fold_in =
            |digest: Digest, (leaf, part): &(Shape, u32)| digest.word(leaf.fingerprint()).word((*part).into());
        Ok(Shape(Kind::Compound(Arc::new(Self {
            tree: Bvh::new(leaves.iter().map(|(leaf, _)| leaf.own_bounds())),
            envelope: Envelope::new(hulls.collect()),
            fingerprint: leaves.iter().fold(Digest::new(5), fold_in).0,
            is_thin: leaves.iter().any(|(leaf, _)| leaf.is_thin()),
            thickness: leaves.iter().map(|(leaf, _)| leaf.thickness()).fold(f32::INFINITY, f32::min),
            leaves,
        }))))
    }

    /// Gives the leaves that a search in the compound's frame meets, placed as `whole` is, with their parts.
    pub fn visit(&self, whole: &Placed<'_>, search: &Search, mut each: impl FnMut(&Placed<'_>, u32) -> f64) {
        search.visit(&self.tree, |index| {
            let (leaf, part) = &self.leaves[index as usize];
            each(&Placed::whole(leaf, whole.pose), *part)
        });
    }
}

impl core::fmt::Debug for Compound {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Compound").field("leaves", &self.leaves).finish()
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.leaves == other.leaves
    }
}
