use super::{Candidate, Filter, Overlap, Search};
use crate::{BodyId, Space, World};
use raak_narrow::Placement;

/// # Overlap queries
///
/// Results ascend by id, and do not borrow the world. Sharing an edge is no overlap, and margins do not count. A box
/// may be endless, and NaN finds nothing. Each `_with` call also takes a closure, and skips the bodies for which that
/// returns false.
impl<D: Space> World<D> {
    /// The bodies that have a point inside them.
    pub fn bodies_at(
        &self,
        point: impl Into<D::Array>,
        filter: Filter,
    ) -> impl ExactSizeIterator<Item = BodyId> + 'static {
        self.bodies_at_with(point, filter, |_| true)
    }

    /// [`bodies_at`](Self::bodies_at) with a closure.
    pub fn bodies_at_with(
        &self,
        point: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = BodyId> + 'static {
        self.around_point(point, filter, accept)
    }

    /// The bodies whose shapes overlap the axis-aligned box between two opposite corners.
    pub fn bodies_in(
        &self,
        corner: impl Into<D::Array>,
        opposite: impl Into<D::Array>,
        filter: Filter,
    ) -> impl ExactSizeIterator<Item = BodyId> + 'static {
        self.bodies_in_with(corner, opposite, filter, |_| true)
    }

    /// [`bodies_in`](Self::bodies_in) with a closure.
    pub fn bodies_in_with(
        &self,
        corner: impl Into<D::Array>,
        opposite: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = BodyId> + 'static {
        self.in_box(corner, opposite, filter, accept)
    }

    /// The bodies that a shape overlaps, each with its manifold. The shape need not be in the world.
    pub fn overlapping(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        filter: Filter,
    ) -> impl ExactSizeIterator<Item = Overlap<D>> + 'static {
        self.overlapping_with(shape, pose, filter, |_| true)
    }

    /// [`overlapping`](Self::overlapping) with a closure.
    pub fn overlapping_with(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = Overlap<D>> + 'static {
        self.in_shape(shape, pose, filter, accept)
    }

    /// Whether a body would overlap any that it collides with, were it at another pose or position. It does not move.
    pub fn would_overlap(&self, id: BodyId, pose: impl Placement<D>, filter: Filter) -> bool {
        self.would_overlap_with(id, pose, filter, |_| true)
    }

    /// [`would_overlap`](Self::would_overlap) with a closure.
    pub fn would_overlap_with(
        &self,
        id: BodyId,
        pose: impl Placement<D>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> bool {
        self.any_in_body(id, pose, filter, accept)
    }
}
