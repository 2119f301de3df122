use super::results::Results;
use super::{Candidate, Filter, names_its_target};
use crate::bodies::Head;
use crate::space::ROUNDING;
use crate::{Space, World};
use raak_broad::internal::Ranked;
use raak_narrow::internal::{Block, Placed, Vector};
use smallvec::SmallVec;

/// A body near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearby<D: Space> {
    target: Candidate,
    distance: f32,
    point: D::Vector,
}

names_its_target!(Nearby);

impl<D: Space> Nearby<D> {
    /// How far its shape is from the point; 0 if the point is inside.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The nearest point of its shape, in world space.
    pub fn point(&self) -> D::Array {
        self.point.into()
    }
}

/// # The nearest bodies
impl<D: Space> World<D> {
    /// The `count` bodies whose shapes are nearest to a point, nearest first. Ties go to the lower id.
    pub fn nearest(
        &self,
        point: impl Into<D::Array>,
        count: usize,
        filter: Filter,
    ) -> impl ExactSizeIterator<Item = Nearby<D>> + 'static {
        self.nearest_with(point, count, filter, |_| true)
    }

    /// [`nearest`](Self::nearest), without the bodies for which the closure returns false.
    pub fn nearest_with(
        &self,
        point: impl Into<D::Array>,
        count: usize,
        filter: Filter,
        accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = Nearby<D>> + 'static {
        Results::of(|found| self.find_nearest(point.into(), count, &filter, accept, found))
    }

    fn find_nearest(
        &self,
        point: D::Array,
        count: usize,
        filter: &Filter,
        mut accept: impl FnMut(Candidate) -> bool,
        found: &mut Found<D>,
    ) {
        let dot = D::ball(0.0);
        let probe = Placed::<D>::whole(&dot, point.into());
        if count == 0 || D::check_pose(&probe.pose).is_err() {
            return;
        }
        let mut visit = |ranked: &mut Ranked, limit: f32, is_in_overlay: bool| {
            self.visit(ranked, limit, is_in_overlay, filter, |collider, limit| {
                let target = self.target(collider).candidate;
                let is_wanted = min_distance(self.bodies.head(collider.slot), point.into()) <= *limit && accept(target);
                if let Some(closest) =
                    is_wanted.then(|| D::closest(probe, self.target(collider).solid(filter)?, *limit)).flatten()
                {
                    let point = if closest.distance > 0.0 { closest.points[1] } else { point.into() };
                    *limit =
                        keep_nearest(found, Nearby { target, distance: closest.distance, point }, count).min(*limit);
                }
            })
        };
        let (layers, overlay) = (filter.named_layers(), self.overlay_for(filter.named_layers()));
        let limit = self.grids(overlay).fold(f32::INFINITY, |limit, (grid, is_overlay)| {
            grid.nearest(point, limit, layers, &mut |ranked, limit| visit(ranked, limit, is_overlay))
        });
        if let Some(overlay) = overlay {
            let mut latest = Ranked::of(overlay.boxes.latest.iter().map(|proxy| proxy.id));
            latest.tighten(|slot| min_distance(self.bodies.head(slot), point.into()));
            visit(&mut latest, limit, true);
        }
        if count > FEW {
            tidy(found, count);
        }
    }
}

/// No more than the distance from a point to the body.
#[inline(always)]
fn min_distance<D: Space>(head: &Head<D>, point: D::Vector) -> f32 {
    let (Block { half, radius }, offset) = (Block::unpacked(head.size), (point - head.position()).abs());
    (offset - half).max(D::Vector::ZERO).length() - radius - ROUNDING * (offset.max_element() + radius) - 1e-15
}

/// Up to this many are kept in order as they come.
const FEW: usize = 32;

type Found<D> = SmallVec<[Nearby<D>; FEW]>;

/// Adds one, and returns a distance past which no other can be among the nearest `count`.
#[inline]
fn keep_nearest<D: Space>(found: &mut Found<D>, new: Nearby<D>, count: usize) -> f32 {
    if count > FEW {
        found.push(new);
        if found.len() < count.saturating_mul(2) {
            return f32::INFINITY;
        }
        tidy(found, count);
    } else {
        let rival = found.iter().position(|known| known.body() == new.body());
        let rival = rival.or((found.len() == count).then_some(count - 1));
        if rival.is_none_or(|at| new.order(&found[at]).is_lt()) {
            rival.into_iter().for_each(|at| _ = found.remove(at));
            found.insert(found.partition_point(|known| known.order(&new).is_le()), new);
        }
    }
    found.get(count - 1).map_or(f32::INFINITY, Nearby::distance)
}

/// Keeps each body's nearest collider, and the nearest `count` of those, in order.
fn tidy<D: Space>(found: &mut Found<D>, count: usize) {
    found.sort_by(|p, q| p.body().cmp(&q.body()).then_with(|| p.order(q)));
    found.dedup_by_key(|nearby| nearby.body());
    found.sort_unstable_by(Nearby::order);
    found.truncate(count);
}

impl<D: Space> Nearby<D> {
    fn order(&self, other: &Self) -> core::cmp::Ordering {
        self.distance.total_cmp(&other.distance).then(self.target.key().cmp(&other.target.key()))
    }
}
