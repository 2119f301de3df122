//! What casts and overlap queries find.

use super::deferred::Deferred;
use super::{Candidate, names_its_target};
use crate::Space;
use core::cmp::Ordering;
use raak_narrow::Manifold;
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

    /// By time, then id, zone and part. Zones that share a tag are told apart by all else, so that the order in which
    /// they were found never shows.
    #[inline]
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let by_time = self.hit.time.partial_cmp(&other.hit.time).unwrap_or(Ordering::Equal);
        let by_geometry = || {
            let [ours, theirs] = [self, other].map(|it| [it.normal(), it.point(), it.position()]);
            ours.iter().map(AsRef::as_ref).partial_cmp(theirs.iter().map(AsRef::as_ref)).unwrap_or(Ordering::Equal)
        };
        by_time
            .then_with(|| (self.target.rank(), self.part()).cmp(&(other.target.rank(), other.part())))
            .then_with(by_geometry)
    }
}

/// A body that a shape overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap<D: Space> {
    pub(super) target: Candidate,
    pub(super) manifold: Deferred<D>,
}

names_its_target!(Overlap);

impl<D: Space> Overlap<D> {
    /// How they touch, with the shape as `a` and the body as `b`.
    pub fn manifold(&self) -> Manifold<D> {
        self.manifold.manifold()
    }
}
