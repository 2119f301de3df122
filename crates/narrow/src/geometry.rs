//! What code that is written for both dimensions asks of one.

use crate::block::Block;
use crate::bounds::Aabb;
use crate::closest::RawClosest;
use crate::hit::{Halt, RawHit};
use crate::manifold::{Manifold, RawManifold};
use crate::tolerance::DOUBT;
use crate::vector::Vector;
use crate::vicinity::Vicinity;
use crate::{Dimension, Error};

/// A shape at a valid pose, and which of its parts count.
#[derive(Debug)]
#[doc(hidden)]
pub struct Placed<'a, D: Dimension> {
    pub shape: &'a D::Shape,
    pub pose: D::Pose,
    pub select: Select,
}

// Deriving these would ask for a `Copy` shape.
impl<D: Dimension> Clone for Placed<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: Dimension> Copy for Placed<'_, D> {}

#[doc(hidden)]
impl<'a, D: Dimension> Placed<'a, D> {
    #[inline]
    pub fn whole(shape: &'a D::Shape, pose: D::Pose) -> Self {
        Self { shape, pose, select: Select::All }
    }

    /// Whether both are balls that are plainly apart. The poses need not be valid.
    #[inline(always)]
    pub(crate) fn is_ball_far_from(&self, other: &Self) -> bool
    where
        D: Geometry,
    {
        let (Some(first), Some(second)) = (D::as_ball(self.shape), D::as_ball(other.shape)) else { return false };
        let (offset, radii) = (D::position(&other.pose) - D::position(&self.pose), first + second);
        offset.dot(offset) > radii * radii * (1.0 + 2.0 * DOUBT) + f32::MIN_POSITIVE
    }
}

/// Which parts of a shape count. The others are empty space, so an edge against them is an outer edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Select {
    All,
    /// The parts that are in no [`Region`].
    Plain,
    /// The parts of the region with this tag.
    Region(u32),
    /// Of the plain parts, or those of a region, the ones that are one-way or the ones that are not.
    Sided {
        region: Option<u32>,
        is_one_way: bool,
    },
}

/// Which of a shape's parts block from one side only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum OneWayParts {
    None,
    /// [`Select::Sided`] tells them apart.
    Some,
    All,
}

/// Parts of a shape that a world treats as a zone: the tiles of a kind that is a sensor or has layers of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Region {
    pub tag: u32,
    /// Member of, and collides with.
    pub layers: Option<[u32; 2]>,
    pub sensor: bool,
}

impl Select {
    /// Whether a part counts, given the tag of its region and whether it is one-way.
    #[inline]
    pub(crate) fn admits(self, region: Option<u32>, is_one_way: bool) -> bool {
        match self {
            Self::All => true,
            Self::Plain => region.is_none(),
            Self::Region(tag) => region == Some(tag),
            Self::Sided { region: own, is_one_way: wanted } => (region, is_one_way) == (own, wanted),
        }
    }
}

/// A capsule that holds a shape, in the shape's frame.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Spine<V> {
    pub ends: [V; 2],
    pub radius: f32,
}

/// All that code written for both dimensions asks of one. Poses and vectors are valid: callers check them.
#[doc(hidden)]
pub trait Geometry: Dimension {
    type Vicinity<'a>: Vicinity<'a, Self>;

    fn position(pose: &Self::Pose) -> Self::Vector;
    fn with_position(pose: &Self::Pose, position: Self::Vector) -> Self::Pose;
    fn rotate(pose: &Self::Pose, local: Self::Vector) -> Self::Vector;
    fn unrotate(pose: &Self::Pose, world: Self::Vector) -> Self::Vector;
    /// The pose in the world of something that has the pose `local` in a frame.
    fn compose(frame: &Self::Pose, local: &Self::Pose) -> Self::Pose;
    /// The pose that takes a mirrored shape to the mirror image of where this one takes the shape.
    fn mirror_pose(pose: &Self::Pose) -> Self::Pose;
    /// The pose at `time` of a straight move that turns the shorter way at a steady rate; exact at 0 and 1.
    fn interpolate(from: &Self::Pose, to: &Self::Pose, time: f32) -> Self::Pose;
    /// The furthest that the change of rotation shifts a point 1 from the origin: the chord, found without
    /// trigonometry, and exactly 0 for equal rotations.
    fn turn(from: &Self::Pose, to: &Self::Pose) -> f32;
    /// Refuses a pose that is not finite, is past the limit or has a zero rotation.
    fn check_pose(pose: &Self::Pose) -> Result<(), Error>;
    /// The position's bits and then the rotation's, padded with zeros.
    fn pose_bits(pose: &Self::Pose) -> [u32; 7];

    /// A circle or sphere around the origin; the radius is valid, and 0 gives a point. Does not allocate.
    fn ball(radius: f32) -> Self::Shape;
    /// An axis-aligned box around the origin; the half sizes are valid. Does not allocate.
    fn block(half: Self::Vector) -> Self::Shape;
    /// The radius, if the shape is a circle or sphere around its origin.
    fn as_ball(shape: &Self::Shape) -> Option<f32>;
    /// False if a shape other than a ball cannot be a block at this rotation.
    fn is_square(pose: &Self::Pose) -> bool;
    /// The shape as a block, if it is one at this rotation.
    fn as_block(shape: Placed<'_, Self>) -> Option<Block<Self::Vector>>;
    /// The shape that gave this block when it was not turned. Does not allocate.
    fn of_block(block: Block<Self::Vector>) -> Self::Shape;
    /// A number below 8 that is equal for shapes that take the same path through `contact`; 0 for a ball.
    fn class(shape: &Self::Shape) -> u8;
    fn is_convex(shape: &Self::Shape) -> bool;
    /// The shape moved to `pose` within its own frame. Parts keep their numbers.
    fn offset_shape(shape: &Self::Shape, pose: &Self::Pose) -> Result<Self::Shape, Error>;
    /// The shape reflected in the plane x = 0. Parts keep their numbers.
    fn mirror_shape(shape: &Self::Shape) -> Self::Shape;
    /// The tight box around the turned shape, relative to the pose's position. Editing tiles does not change it.
    fn extent(shape: &Self::Shape, pose: &Self::Pose) -> Aabb<Self::Vector>;
    /// No less than the distance from the shape's origin to its furthest point, in constant time.
    fn reach(shape: &Self::Shape) -> f32;
    /// About the least width of the shape or of its parts, and no more, in constant time. A surface has none.
    fn thickness(shape: &Self::Shape) -> f32;
    /// A tight capsule around a convex shape that is at least 16 times as long as it is wide, in constant time.
    fn spine(shape: &Self::Shape) -> Option<Spine<Self::Vector>>;
    /// In ascending order of tag.
    fn regions(shape: &Self::Shape) -> &[Region];
    /// The side from which a one-way tile or a one-sided edge blocks, as a unit vector in the shape's frame.
    fn one_way(shape: &Self::Shape, part: u32) -> Option<Self::Vector>;
    fn one_way_parts(shape: &Self::Shape) -> OneWayParts;
    /// Whether two shapes are equal without a look at their data: small and alike, or sharing storage.
    fn is_same(a: &Self::Shape, b: &Self::Shape) -> bool;
    /// The address and size of what a contact reads besides the shape itself, for loading ahead.
    fn shared_data(shape: &Self::Shape) -> Option<(*const u8, usize)>;
    /// Has a tile map note where it is edited from now on, and returns what `edited_since` takes. `None` for other shapes.
    #[inline]
    fn watch_edits(_shape: &mut Self::Shape) -> Option<u64> {
        None
    }
    /// The box, in the shape's frame, outside which its surface is as it was. `None` if it may differ anywhere.
    #[inline]
    fn edited_since(_shape: &Self::Shape, _watch: u64) -> Option<Aabb<Self::Vector>> {
        None
    }
    /// A hash of what the game gave, alike on every target and after saving and loading. Cheap for large shapes.
    fn fingerprint(shape: &Self::Shape) -> u64;
    /// Gives the outline (3D: a wire frame) as lines in world space.
    fn trace(shape: Placed<'_, Self>, line: &mut dyn FnMut(Self::Vector, Self::Vector));

    /// The deepest manifold, if its depth is above `-margin`.
    fn contact(a: Placed<'_, Self>, b: Placed<'_, Self>, margin: f32) -> Option<RawManifold<Self>>;
    /// [`contact`](Self::contact) with no margin, as a game gets it. Wrapping a manifold afterwards costs a slow copy.
    #[inline]
    fn overlap(a: Placed<'_, Self>, b: Placed<'_, Self>) -> Option<Manifold<Self>> {
        Self::contact(a, b, 0.0).map(Manifold)
    }
    /// Whether [`contact`](Self::contact) with no margin finds a manifold. It stops at the first parts that overlap.
    fn overlaps(a: Placed<'_, Self>, b: Placed<'_, Self>) -> bool;
    /// The manifold of every pair of parts whose depth is above `-margin`.
    fn manifolds(a: Placed<'_, Self>, b: Placed<'_, Self>, margin: f32, each: &mut dyn FnMut(RawManifold<Self>));
    /// The nearest points, if they are no more than `limit` apart. The limit may be infinite.
    fn closest(a: Placed<'_, Self>, b: Placed<'_, Self>, limit: f32) -> Option<RawClosest<Self::Vector>>;
    /// The first hit, if its time is at most `limit`. The limit prunes, and never changes a hit's bits.
    fn cast_ray(
        origin: Self::Vector,
        delta: Self::Vector,
        target: Placed<'_, Self>,
        limit: f32,
    ) -> Option<RawHit<Self::Vector>>;
    /// The first hit of `a` on a straight move, if its time is at most `limit`.
    fn cast_shape(
        a: Placed<'_, Self>,
        delta: Self::Vector,
        b: Placed<'_, Self>,
        limit: f32,
    ) -> Option<RawHit<Self::Vector>>;
    /// The hit of a convex `a` on each part of `b`, in any order. `each` returns the latest time still of interest.
    fn cast_parts(
        a: Placed<'_, Self>,
        delta: Self::Vector,
        b: Placed<'_, Self>,
        each: &mut dyn FnMut(RawHit<Self::Vector>) -> f32,
    );
    /// The first touch while both move as in [`interpolate`](Self::interpolate). The normal points out of `b`.
    fn sweep(
        a: Placed<'_, Self>,
        a_end: &Self::Pose,
        b: Placed<'_, Self>,
        b_end: &Self::Pose,
        halt: Halt,
    ) -> Option<RawHit<Self::Vector>>;
}
