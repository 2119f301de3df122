//! The convex parts near a convex body, gathered once, for a mover that asks many questions about them.
//!
//! All is in double precision, along the world's axes and from the position at which the body started. In the plane, z
//! is 0.

use crate::geometry::{Geometry, Placed};
use alloc::vec::Vec;
use glam::DVec3;

/// The positions `x` of the body with `normal · x >= offset`. A plane of a part keeps the body out of that part.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    /// A unit vector, out of the part.
    pub normal: DVec3,
    /// How far along the normal the body only just touches the plane.
    pub offset: f64,
}

impl Plane {
    /// How far a position is in front of the plane. That is never more than the body's signed distance from the part.
    #[inline(always)]
    pub fn gap(&self, at: DVec3) -> f64 {
        self.normal.dot(at) - self.offset
    }
}

/// The plane of a part that a position is furthest in front of, so that its gap is the signed distance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Separation {
    /// Its normal is the shortest way out, or away.
    pub plane: Plane,
    /// On the part.
    pub point: DVec3,
    /// Whether the normal is that of a flat face of the part.
    pub is_face: bool,
}

/// Parts are numbered in the order of gathering.
pub trait Vicinity<'a, D: Geometry>: Default + Send + Sync {
    /// An empty one in the same memory.
    fn recycled<'b>(self) -> D::Vicinity<'b>;

    /// Call once, before all else. The body is convex.
    fn set_body(&mut self, body: Placed<'a, D>);

    /// Drops the parts.
    fn clear(&mut self);

    /// Adds at least the parts of a shape that touch a box once the shape is moved by `shift`, while `each` asks for
    /// more. It is given the number that the game knows each by, and the side from which a one-way part blocks. The
    /// order depends only on the arguments.
    ///
    /// Returns whether the parts are only the border of the shape's solid.
    fn gather(
        &mut self,
        shape: Placed<'a, D>,
        shift: DVec3,
        region: [DVec3; 2],
        each: impl FnMut(u32, Option<DVec3>) -> bool,
    ) -> bool;

    /// How far the body goes from its position along a unit vector.
    fn body_height(&self, direction: DVec3) -> f64;

    /// Whether the body has a curved side.
    fn is_round(&self) -> bool;

    /// The part's plane with this normal.
    fn plane(&self, part: usize, normal: DVec3) -> Plane;

    /// A plane that is quick to find, and that the position is likely to be well in front of.
    fn rough_plane(&self, part: usize, at: DVec3) -> Plane;

    /// The exact answer, by SAT, GJK or a closed form.
    fn separation(&self, part: usize, at: DVec3) -> Separation;

    /// Where the body meets the part's face with this normal, if that is plainly more than `margin` inside its border.
    fn point_on_face(&self, part: usize, normal: DVec3, at: DVec3, margin: f64) -> Option<DVec3>;

    /// Gives the normal of each flat face of the part that comes within about `range` of a point.
    fn faces_near(&self, part: usize, point: DVec3, range: f64, each: impl FnMut(DVec3));
}

/// An empty list in the same memory, for items that differ only in their lifetime. `collect` works in place.
#[inline]
pub fn recycled<A, B>(mut list: Vec<A>) -> Vec<B> {
    list.clear();
    list.into_iter().map(|_| unreachable!()).collect()
}
