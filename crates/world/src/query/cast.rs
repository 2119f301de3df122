use super::{BodyHit, Candidate, Filter, Search};
use crate::{BodyId, Space, World};

/// # Ray and shape casts
///
/// A cast goes from its start to its start plus `delta`. Ties go to the lower id. An infinite delta reaches as far as
/// there is, and NaN finds nothing. Each `_with` call also takes a closure, and skips the bodies for which that returns false.
impl<D: Space> World<D> {
    /// The first body along a ray.
    #[inline]
    #[doc(alias = "raycast")]
    pub fn cast_ray(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
    ) -> Option<BodyHit<D>> {
        self.cast_ray_with(origin, delta, filter, |_| true)
    }

    /// [`cast_ray`](Self::cast_ray) with a closure.
    pub fn cast_ray_with(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> Option<BodyHit<D>> {
        self.first_on_ray(origin, delta, filter, accept)
    }

    /// Whether any body lies along a ray, which is quicker to find than the first: the test for a line of sight.
    pub fn cast_ray_any(&self, origin: impl Into<D::Array>, delta: impl Into<D::Array>, filter: Filter) -> bool {
        self.cast_ray_any_with(origin, delta, filter, |_| true)
    }

    /// [`cast_ray_any`](Self::cast_ray_any) with a closure.
    pub fn cast_ray_any_with(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> bool {
        self.any_on_ray(origin, delta, filter, accept)
    }

    /// The first hit on each body along a ray, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
    ) -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static {
        self.cast_ray_all_with(origin, delta, filter, |_| true)
    }

    /// [`cast_ray_all`](Self::cast_ray_all) with a closure.
    pub fn cast_ray_all_with(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static {
        self.all_on_ray(origin, delta, filter, accept)
    }

    /// The first body that a shape would hit on a straight move.
    #[doc(alias = "shapecast")]
    pub fn cast_shape(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        delta: impl Into<D::Array>,
        filter: Filter,
    ) -> Option<BodyHit<D>> {
        self.cast_shape_with(shape, pose, delta, filter, |_| true)
    }

    /// [`cast_shape`](Self::cast_shape) with a closure.
    pub fn cast_shape_with(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> Option<BodyHit<D>> {
        self.first_for_shape(shape, pose, delta, filter, accept)
    }

    /// The first hit of a moving shape on each body along its way, nearest first.
    pub fn cast_shape_all(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        delta: impl Into<D::Array>,
        filter: Filter,
    ) -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static {
        self.cast_shape_all_with(shape, pose, delta, filter, |_| true)
    }

    /// [`cast_shape_all`](Self::cast_shape_all) with a closure.
    pub fn cast_shape_all_with(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static {
        self.all_for_shape(shape, pose, delta, filter, accept)
    }

    /// What a body would hit first if it moved by `delta`, among the bodies that it collides with. It does not move.
    pub fn cast_body(&self, id: BodyId, delta: impl Into<D::Array>, filter: Filter) -> Option<BodyHit<D>> {
        self.cast_body_with(id, delta, filter, |_| true)
    }

    /// [`cast_body`](Self::cast_body) with a closure.
    pub fn cast_body_with(
        &self,
        id: BodyId,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> Option<BodyHit<D>> {
        self.first_for_body(id, delta, filter, accept)
    }
}
