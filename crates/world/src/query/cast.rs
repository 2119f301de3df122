use super::{Candidate, Filter, Search, names_its_target};
use crate::{BodyId, Space, World};
use core::cmp::Ordering;
use raak_narrow::internal::{RawHit, Travel};

/// The first touch of a ray or a moving shape with a body, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyHit<D: Space> {
    pub(crate) target: Candidate,
    pub(crate) hit: RawHit<D::Vector>,
    pub(super) is_one_way: bool,
}

names_its_target!(BodyHit);

impl<D: Space> BodyHit<D> {
    /// The share of `delta` travelled before the hit; 0 if it started inside, or if `delta` is infinite.
    #[inline]
    pub fn time(&self) -> f32 {
        self.hit.time
    }

    /// Where the two touch.
    #[inline]
    pub fn point(&self) -> D::Array {
        self.hit.point.into()
    }

    /// The unit vector out of the body that was hit.
    #[inline]
    pub fn normal(&self) -> D::Array {
        self.hit.normal.into()
    }

    /// Where the moved shape stops. Unless it started inside, it does not overlap the body there.
    #[inline]
    pub fn position(&self) -> D::Array {
        self.hit.position.into()
    }

    /// Whether the two overlapped at the start.
    #[inline]
    pub fn started_inside(&self) -> bool {
        self.hit.started_inside
    }

    /// Which part, tile, edge or triangle was hit; 0 for a convex shape.
    #[inline]
    pub fn part(&self) -> u32 {
        self.hit.parts[1]
    }

    /// Whether it is a one-way body or tile, or a one-sided chain.
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.is_one_way
    }

    #[inline]
    pub(super) fn as_given(self, travel: &Travel<D::Vector>) -> Self {
        Self { hit: travel.as_given(self.hit), ..self }
    }

    /// By time, then id, zone and part. Zones that share a tag are told apart by their normals.
    #[inline]
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let by_time = self.hit.time.partial_cmp(&other.hit.time).unwrap_or(Ordering::Equal);
        let by_normal = || self.normal().as_ref().partial_cmp(other.normal().as_ref()).unwrap_or(Ordering::Equal);
        by_time
            .then_with(|| (self.target.rank(), self.part()).cmp(&(other.target.rank(), other.part())))
            .then_with(by_normal)
    }
}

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
