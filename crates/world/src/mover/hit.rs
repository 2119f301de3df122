use crate::body::ZoneKey;
use crate::query::names_its_target;
use crate::{Candidate, Space};
use raak_broad::Layers;
use raak_narrow::internal::Vector;

/// What a moving body does when it hits something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Response {
    /// Goes on along the surface.
    #[default]
    Slide,
    /// Ends the move.
    Stop,
    /// Goes on with the rest of the move reflected.
    Bounce,
    /// Goes through.
    Pass,
}

/// A body's slot, and a zone of it.
pub(super) type Target = (u32, ZoneKey);

/// Something that a moving body hit or touches, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveHit<D: Space> {
    pub(super) target: Candidate,
    pub(super) part: u32,
    pub(super) point: D::Vector,
    pub(super) normal: D::Vector,
    pub(super) time: f32,
    pub(super) surface_motion: D::Vector,
    pub(super) response: Response,
    pub(super) is_floor: bool,
}

names_its_target!(MoveHit);

impl<D: Space> MoveHit<D> {
    /// The layers of the body or zone.
    pub fn layers(&self) -> Layers {
        self.target.layers()
    }

    /// Which part, tile, edge or triangle was hit; 0 for a convex shape.
    pub fn part(&self) -> u32 {
        self.part
    }

    /// Where the two touched.
    pub fn point(&self) -> D::Array {
        self.point.into()
    }

    /// The unit vector out of what was hit.
    pub fn normal(&self) -> D::Array {
        self.normal.into()
    }

    /// The share of the move that was spent before the hit; 0 for what pushed the body or was touched at the start.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// How far the surface has moved at [`point`](Self::point) since the last step, turning included.
    pub fn surface_motion(&self) -> D::Array {
        self.surface_motion.into()
    }

    /// What the body did about it. A closure that is asked to choose sees [`Response::Slide`].
    pub fn response(&self) -> Response {
        self.response
    }

    pub(super) fn slot(&self) -> u32 {
        self.target.key().0
    }

    /// Whether it is on about this face of a body.
    #[inline]
    pub(super) fn is_on(&self, target: Target, normal: D::Vector) -> bool {
        self.target.key() == target && (self.normal - normal).abs().max_element() < 1e-4
    }
}
