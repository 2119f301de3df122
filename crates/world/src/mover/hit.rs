use crate::query::names_its_target;
use crate::{Candidate, Space};
use core::cmp::Ordering;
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

/// Something that a moving body hit or touches, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveHit<D: Space> {
    pub(super) target: Candidate,
    pub(super) part: u32,
    pub(super) point: D::Vector,
    pub(super) normal: D::Vector,
    /// Negative for a gap; 0 for the hit of a cast.
    pub(super) depth: f32,
    pub(super) response: Response,
    pub(super) is_one_way: bool,
    /// Whether it moved into the body.
    pub(super) is_shove: bool,
    pub(super) is_floor: bool,
}

names_its_target!(MoveHit);

impl<D: Space> MoveHit<D> {
    #[inline]
    pub(super) fn new(target: Candidate, part: u32, point: D::Vector, normal: D::Vector, is_floor: bool) -> Self {
        let response = Response::Slide;
        Self { target, part, point, normal, depth: 0.0, response, is_one_way: false, is_shove: false, is_floor }
    }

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

    /// What the body did about it. A closure that is asked to choose sees [`Response::Slide`].
    pub fn response(&self) -> Response {
        self.response
    }

    pub(super) fn slot(&self) -> u32 {
        self.target.key().0
    }

    /// Settles a tie. A face along an axis comes before the corner of its neighbour, and then the lower id does.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        let straightness = |hit: &Self| hit.normal.abs().max_element();
        let numbers =
            |hit: &Self| [hit.normal, hit.point].into_iter().flat_map(|v| (0..D::Vector::AXES).map(move |k| v[k]));
        (straightness(other).total_cmp(&straightness(self)))
            .then_with(|| (self.target.key(), self.part).cmp(&(other.target.key(), other.part)))
            .then_with(|| numbers(self).map(f32::to_bits).cmp(numbers(other).map(f32::to_bits)))
    }

    /// The deepest first.
    pub(super) fn order_by_depth(&self, other: &Self) -> Ordering {
        other.depth.total_cmp(&self.depth).then_with(|| self.order(other))
    }
}
