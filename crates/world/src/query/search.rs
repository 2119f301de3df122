//! The casts and overlaps, written once for a world and for its past.

use super::deferred::{Deferred, PlacedBlock};
use super::results::Results;
use super::target::Target;
use super::{BodyHit, Candidate, Filter, Overlap};
use crate::space::loose_extent;
use crate::{BodyId, Space, World};
use raak_narrow::Placement;
use raak_narrow::internal::{Aabb, Placed, Travel, Vector};
use smallvec::SmallVec;

/// Says whether a query may find something.
pub trait Accept: FnMut(Candidate) -> bool {}

impl<F: FnMut(Candidate) -> bool> Accept for F {}

/// Some colliders that can be searched. The calls that are provided are [`World`]'s `_with` queries.
pub trait Search<D: Space> {
    /// The world whose bodies ask.
    fn world(&self) -> &World<D>;

    /// Gives what passes the filter and may lie on the way of a moving box, some perhaps twice. `each` may lower the
    /// latest time that is still of interest.
    fn along(
        &self,
        start: Aabb<D::Vector>,
        delta: D::Vector,
        filter: &Filter,
        each: impl FnMut(&Target<'_, D>, &mut f32),
    );

    /// Gives what passes the filter and may touch a region, some perhaps twice, while `each` asks for more. `in_order`
    /// asks for few repeats and mostly ascending ids, at the cost of finding all before the first is given.
    fn near(&self, region: Aabb<D::Vector>, filter: &Filter, in_order: bool, each: impl FnMut(&Target<'_, D>) -> bool);

    /// `each` returns the latest time still of interest.
    #[inline]
    fn ray_hits(
        &self,
        origin: D::Array,
        delta: D::Vector,
        filter: &Filter,
        mut accept: impl Accept,
        mut each: impl FnMut(BodyHit<D>) -> f32,
    ) {
        let (start, dot) = (D::Vector::from(origin), D::ball(0.0));
        if start.is_finite() {
            self.along(Aabb { min: start, max: start }, delta, filter, |target, limit| {
                let (point, latest) = (Placed::whole(&dot, origin.into()), *limit);
                if accept(target.candidate)
                    && let Some(hit) = target.cast(filter, (point, delta), |it| D::cast_ray(start, delta, it, latest))
                {
                    *limit = each(hit);
                }
            });
        }
    }

    /// The same for a shape.
    #[inline]
    fn shape_hits(
        &self,
        moved: Placed<'_, D>,
        delta: D::Vector,
        filter: &Filter,
        mut accept: impl Accept,
        mut each: impl FnMut(BodyHit<D>) -> f32,
    ) {
        if let Some(start) = bounds(moved) {
            self.along(start, delta, filter, |target, limit| {
                let latest = *limit;
                if accept(target.candidate)
                    && let Some(hit) = target.cast(filter, (moved, delta), |it| D::cast_shape(moved, delta, it, latest))
                {
                    *limit = each(hit);
                }
            });
        }
    }

    /// [`World::cast_ray_with`].
    #[inline]
    fn first_on_ray(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl Accept,
    ) -> Option<BodyHit<D>> {
        let (mut first, travel) = (None, Travel::new(delta.into().into())?);
        self.ray_hits(origin.into(), travel.delta, &filter, accept, |hit| keep_first(&mut first, hit));
        first.map(|hit| hit.as_given(&travel))
    }

    /// [`World::cast_ray_any_with`].
    fn any_on_ray(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl Accept,
    ) -> bool {
        let Some(travel) = Travel::new(delta.into().into()) else { return false };
        let mut is_blocked = false;
        self.ray_hits(origin.into(), travel.delta, &filter, accept, |_| {
            is_blocked = true;
            -1.0
        });
        is_blocked
    }

    /// [`World::cast_ray_all_with`].
    fn all_on_ray(
        &self,
        origin: impl Into<D::Array>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl Accept,
    ) -> Results<BodyHit<D>, 16> {
        all_hits(delta.into().into(), |delta, each| self.ray_hits(origin.into(), delta, &filter, accept, each))
    }

    /// [`World::cast_shape_with`].
    fn first_for_shape(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl Accept,
    ) -> Option<BodyHit<D>> {
        let (moved, mut first, travel) = (Placed::whole(shape, pose.into()), None, Travel::new(delta.into().into())?);
        self.shape_hits(moved, travel.delta, &filter, accept, |hit| keep_first(&mut first, hit));
        first.map(|hit| hit.as_given(&travel))
    }

    /// [`World::cast_shape_all_with`].
    fn all_for_shape(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        delta: impl Into<D::Array>,
        filter: Filter,
        accept: impl Accept,
    ) -> Results<BodyHit<D>, 16> {
        let moved = Placed::whole(shape, pose.into());
        all_hits(delta.into().into(), |delta, each| self.shape_hits(moved, delta, &filter, accept, each))
    }

    /// [`World::cast_body_with`].
    fn first_for_body(
        &self,
        id: BodyId,
        delta: impl Into<D::Array>,
        filter: Filter,
        mut accept: impl Accept,
    ) -> Option<BodyHit<D>> {
        let world = self.world();
        let form = world.bodies.form(world.bodies.find(id)?);
        self.first_for_shape(form.shape, form.pose, delta, filter, |other| world.could_meet(id, other) && accept(other))
    }

    /// [`World::bodies_at_with`].
    fn around_point(&self, point: impl Into<D::Array>, filter: Filter, accept: impl Accept) -> Results<BodyId, 64> {
        let point = point.into();
        self.in_box(point, point, filter, accept)
    }

    /// [`World::bodies_in_with`].
    fn in_box(
        &self,
        corner: impl Into<D::Array>,
        opposite: impl Into<D::Array>,
        filter: Filter,
        mut accept: impl Accept,
    ) -> Results<BodyId, 64> {
        let [corner, opposite] = [corner.into(), opposite.into()].map(D::Vector::from);
        Results::of(|ids| {
            if !(0..D::Vector::AXES).any(|k| corner[k].is_nan() || opposite[k].is_nan()) {
                let limit = D::Vector::splat(f32::MAX);
                let [corner, opposite] = [corner, opposite].map(|point| point.max(-limit).min(limit));
                let region = Aabb { min: corner.min(opposite), max: corner.max(opposite) };
                self.near(region, &filter, false, |target| {
                    if accept(target.candidate) && target.solid(&filter).is_some_and(|it| overlaps_box(it, &region)) {
                        ids.push(target.candidate.body());
                    }
                    true
                });
            }
            ids.sort_unstable();
            ids.dedup();
        })
    }

    /// [`World::overlapping_with`].
    fn in_shape(
        &self,
        shape: &D::Shape,
        pose: impl Into<D::Pose>,
        filter: Filter,
        mut accept: impl Accept,
    ) -> Results<Overlap<D>, 16> {
        let placed = Placed::whole(shape, pose.into());
        Results::of(|overlaps| {
            let (Some(region), block, mut last, mut ascends) = (bounds(placed), PlacedBlock::of(placed), None, true)
            else {
                return;
            };
            self.near(region, &filter, true, |target| {
                if accept(target.candidate)
                    && let Some(manifold) = target.solid(&filter).and_then(|it| Deferred::between(placed, block, it))
                {
                    ascends &= last.replace(target.candidate.rank()) < Some(target.candidate.rank());
                    overlaps.push(Overlap { target: target.candidate, manifold });
                }
                true
            });
            if !ascends {
                keep_deepest(overlaps);
            }
        })
    }

    /// [`World::would_overlap_with`].
    fn any_in_body(&self, id: BodyId, pose: impl Placement<D>, filter: Filter, mut accept: impl Accept) -> bool {
        let world = self.world();
        let Some(form) = world.bodies.find(id).map(|slot| world.bodies.form(slot)) else { return false };
        let (placed, mut is_found) = (Placed { pose: pose.resolve(&form.pose), ..form }, false);
        if let Some(region) = bounds(placed) {
            self.near(region, &filter, false, |target| {
                is_found = world.could_meet(id, target.candidate)
                    && accept(target.candidate)
                    && target.solid(&filter).is_some_and(|it| D::overlaps(placed, it));
                !is_found
            });
        }
        is_found
    }
}

/// `None` if the pose is invalid.
#[inline]
fn bounds<D: Space>(Placed { shape, pose, .. }: Placed<'_, D>) -> Option<Aabb<D::Vector>> {
    D::check_pose(&pose).is_ok().then(|| loose_extent::<D>(shape, &pose).moved(D::position(&pose)))
}

/// Returns the time of the first so far.
#[inline]
fn keep_first<D: Space>(first: &mut Option<BodyHit<D>>, hit: BodyHit<D>) -> f32 {
    first.insert(first.filter(|first| first.order(&hit).is_le()).unwrap_or(hit)).time()
}

/// The first hit on each body or zone, in order.
fn all_hits<D: Space>(
    delta: D::Vector,
    find: impl FnOnce(D::Vector, &mut dyn FnMut(BodyHit<D>) -> f32),
) -> Results<BodyHit<D>, 16> {
    Results::of(|hits: &mut SmallVec<[BodyHit<D>; 16]>| {
        let Some(travel) = Travel::new(delta) else { return };
        find(travel.delta, &mut |hit| {
            hits.push(hit);
            1.0
        });
        hits.sort_unstable_by(|p, q| p.target.rank().cmp(&q.target.rank()).then_with(|| p.order(q)));
        hits.dedup_by_key(|hit| hit.target.rank());
        hits.sort_unstable_by(BodyHit::order);
        hits.iter_mut().for_each(|hit| *hit = hit.as_given(&travel));
    })
}

/// Puts overlaps in order. Of zones that share a tag, the deepest stands for all.
#[cold]
fn keep_deepest<D: Space>(overlaps: &mut SmallVec<[Overlap<D>; 16]>) {
    overlaps.sort_by_key(|overlap| overlap.target.rank());
    overlaps.dedup_by(|new, known| {
        let is_same = new.target.rank() == known.target.rank();
        if is_same && new.manifold().depth() > known.manifold().depth() {
            *known = *new;
        }
        is_same
    });
}

/// Only the part of the region near the collider is tested, so that a vast region loses no precision.
fn overlaps_box<D: Space>(placed: Placed<'_, D>, region: &Aabb<D::Vector>) -> bool {
    let Placed { shape, pose, .. } = placed;
    let (extent, region) = (D::extent(shape, &pose), region.moved(-D::position(&pose)));
    if (0..D::Vector::AXES).any(|k| region.min[k] >= extent.max[k] || region.max[k] <= extent.min[k]) {
        return false;
    }
    // A power of two keeps the part's centre exact, so that a shared edge stays shared.
    let reach = extent.max.max(-extent.min).max_element().max(1e-12);
    let near = Aabb::<D::Vector>::default().grown(4.0 * f32::from_bits(reach.to_bits() & f32::INFINITY.to_bits()));
    let part = Aabb { min: region.min.max(near.min), max: region.max.min(near.max) };
    let probe = if part.min == part.max { D::ball(0.0) } else { D::block(part.size() * 0.5) };
    let at_origin = Placed { pose: D::with_position(&pose, D::Vector::ZERO), ..placed };
    D::overlaps(Placed::whole(&probe, D::Pose::from(part.centre().into())), at_origin)
}
