use super::{Candidate, Filter, names_its_target};
use crate::{Space, World};
use raak_narrow::MAX_COORDINATE;
use raak_narrow::internal::{Aabb, Placed, Vector};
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
        mut accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = Nearby<D>> + 'static {
        let (point, dot) = (point.into(), D::ball(0.0));
        let probe = Placed::<D>::whole(&dot, point.into());
        let mut found = SmallVec::<[Nearby<D>; 32]>::new();
        if count == 0 || self.is_empty() || D::check_pose(&probe.pose).is_err() {
            return found.into_iter();
        }

        // Looks within a radius that doubles until it holds enough, or everything.
        let mut radius = self.index.cell_size().max(self.overlay().map_or(0.0, |overlay| overlay.index.cell_size()));
        radius = if radius > 1e-6 { radius } else { 1.0 };
        while found.len() < count && radius.is_finite() {
            radius = if radius > 16.0 * MAX_COORDINATE { f32::INFINITY } else { radius };
            found.clear();
            let region = Aabb::around(point.into(), D::Vector::splat((1.001 * radius).min(f32::MAX)));
            self.for_each_near(region, &filter, |collider| {
                let target = self.candidate(collider);
                if let Some(closest) = accept(target).then(|| D::closest(probe, collider.placed, radius)).flatten() {
                    let point = if closest.distance > 0.0 { closest.points[1] } else { point.into() };
                    found.push(Nearby { target, distance: closest.distance, point });
                }
            });
            found.sort_unstable_by(|p, q| p.body().cmp(&q.body()).then_with(|| p.order(q)));
            found.dedup_by_key(|nearby| nearby.body());
            radius *= if found.is_empty() { 3.0 } else { 2.0 };
        }
        found.sort_unstable_by(Nearby::order);
        found.truncate(count);
        found.into_iter()
    }
}

impl<D: Space> Nearby<D> {
    fn order(&self, other: &Self) -> core::cmp::Ordering {
        self.distance.total_cmp(&other.distance).then(self.target.key().cmp(&other.target.key()))
    }
}
