//! A collider as a query tests it.

use super::filter::OneWay;
use super::{BodyHit, Candidate, Filter};
use crate::Space;
use crate::bodies::Collider;
use raak_narrow::internal::{OneWayParts, Placed, RawHit, Select, Vector};

/// The least cosine between the side that blocks and a normal that counts as on it. The end of a platform is no wall to
/// a round shape that passes.
pub(crate) const MIN_FACING: f32 = 0.4;

/// A collider that has passed a filter, with what a result says of its body.
#[derive(Debug)]
pub struct Target<'a, D: Space> {
    /// What a closure is asked about.
    pub candidate: Candidate,
    /// Its shape.
    pub placed: Placed<'a, D>,
    /// The side from which all of it blocks, in its frame and of any length.
    pub one_way: Option<D::Vector>,
}

impl<'a, D: Space> Target<'a, D> {
    #[inline(always)]
    pub(super) fn new(candidate: Candidate, collider: &Collider<'a, D>, one_way: Option<D::Vector>) -> Self {
        Self { candidate, placed: collider.placed, one_way: one_way.filter(|_| !collider.is_carried) }
    }

    /// What the filter finds of it from every side.
    #[inline(always)]
    pub(super) fn solid(&self, filter: &Filter) -> Option<Placed<'a, D>> {
        if filter.one_way == OneWay::Whole { Some(self.placed) } else { self.parts(false) }
    }

    /// Those that are one-way, or those that are not.
    fn parts(&self, is_one_way: bool) -> Option<Placed<'a, D>> {
        let region = if let Select::Region(tag) = self.placed.select { Some(tag) } else { None };
        match if self.one_way.is_some() { OneWayParts::All } else { D::one_way_parts(self.placed.shape) } {
            OneWayParts::Some => Some(Placed { select: Select::Sided { region, is_one_way }, ..self.placed }),
            parts => (is_one_way == (parts == OneWayParts::All)).then_some(self.placed),
        }
    }

    /// In world space.
    #[inline]
    fn side(&self, part: u32) -> Option<D::Vector> {
        Some(D::rotate(&self.placed.pose, D::one_way(self.placed.shape, part).or(self.one_way)?))
    }

    /// The first hit. `cast` finds that on any parts, and `moved` is what it casts.
    #[inline(always)]
    pub(super) fn cast(
        &self,
        filter: &Filter,
        (moved, delta): (Placed<'_, D>, D::Vector),
        cast: impl Fn(Placed<'_, D>) -> Option<RawHit<D::Vector>>,
    ) -> Option<BodyHit<D>> {
        let mut first = self.solid(filter).and_then(cast);
        if filter.one_way == OneWay::Heeded {
            first = earliest(first, self.onto_one_way(moved, delta));
        }
        let is_one_way =
            |part| self.one_way.is_some() || (!D::is_convex(self.placed.shape) && self.side(part).is_some());
        first.map(|hit| BodyHit { target: self.candidate, is_one_way: is_one_way(hit.parts[1]), hit })
    }

    #[inline(never)]
    fn onto_one_way(&self, moved: Placed<'_, D>, delta: D::Vector) -> Option<RawHit<D::Vector>> {
        let (parts, mut on_face, mut on_any, mut is_inside) = (self.parts(true)?, None, None, false);
        let mut take = |hit: RawHit<D::Vector>| {
            let side = self.side(hit.parts[1]).and_then(Vector::direction).filter(|_| !hit.started_inside);
            let facing = side.map_or(0.0, |side| side.dot(hit.normal));
            is_inside |= hit.started_inside;
            on_any = earliest(on_any, Some(hit).filter(|_| facing > MIN_FACING));
            on_face = earliest(on_face, Some(hit).filter(|_| facing > 0.999));
            1.0
        };
        match D::is_convex(moved.shape) {
            true => D::cast_parts(moved, delta, parts, &mut take),
            false => _ = D::cast_shape(moved, delta, parts, 1.0).map(take),
        }
        // A shape that is half way through a platform must not catch on the corner of its next part.
        if is_inside { on_face } else { on_any }
    }
}

fn earliest<V: Vector>(a: Option<RawHit<V>>, b: Option<RawHit<V>>) -> Option<RawHit<V>> {
    let order = |p: &RawHit<V>, q: &RawHit<V>| p.time.total_cmp(&q.time).then(p.parts.cmp(&q.parts));
    a.into_iter().chain(b).min_by(order)
}
