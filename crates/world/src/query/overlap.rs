use super::deferred::{Deferred, PlacedBlock};
use super::results::Results;
use super::{Candidate, Filter, names_its_target};
use crate::bodies::Collider;
use crate::space::loose_extent;
use crate::{BodyId, Space, World};
use raak_narrow::internal::{Aabb, Placed, Vector};
use raak_narrow::{Manifold, Placement};
use smallvec::SmallVec;

/// A body that a shape overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap<D: Space> {
    target: Candidate,
    manifold: Deferred<D>,
}

names_its_target!(Overlap);

impl<D: Space> Overlap<D> {
    /// How they touch, with the shape as `a` and the body as `b`.
    pub fn manifold(&self) -> Manifold<D> {
        self.manifold.manifold()
    }
}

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
        let point = point.into();
        self.bodies_in_with(point, point, filter, accept)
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
        mut accept: impl FnMut(Candidate) -> bool,
    ) -> impl ExactSizeIterator<Item = BodyId> + 'static {
        let [corner, opposite] = [corner.into(), opposite.into()].map(D::Vector::from);
        let mut ids = SmallVec::<[BodyId; 64]>::new();
        if !(0..D::Vector::AXES).any(|k| corner[k].is_nan() || opposite[k].is_nan()) {
            let limit = D::Vector::splat(f32::MAX);
            let [corner, opposite] = [corner, opposite].map(|point| point.max(-limit).min(limit));
            let region = Aabb { min: corner.min(opposite), max: corner.max(opposite) };
            self.for_each_near(region, &filter, |collider| {
                let candidate = self.candidate(collider);
                if accept(candidate) && overlaps_box(collider, &region) {
                    ids.push(candidate.body());
                }
            });
        }
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter()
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
        Results::of(|overlaps| self.find_overlaps(Placed::whole(shape, pose.into()), &filter, accept, overlaps))
    }

    fn find_overlaps(
        &self,
        placed: Placed<'_, D>,
        filter: &Filter,
        mut accept: impl FnMut(Candidate) -> bool,
        overlaps: &mut SmallVec<[Overlap<D>; 16]>,
    ) {
        let (mut slots, block) = (SmallVec::<[u32; 64]>::new(), PlacedBlock::of(placed));
        if D::check_pose(&placed.pose).is_ok() {
            let region = loose_extent::<D>(placed.shape, &placed.pose).moved(D::position(&placed.pose));
            self.for_each_slot_near(region, filter.named_layers(), |slot| {
                self.bodies.prefetch(slot);
                slots.push(slot);
                true
            });
        }
        sort_distinct(&mut slots);
        for &slot in &slots {
            let first = overlaps.len();
            self.for_each_admitted(slot, filter, |collider| {
                let target = self.candidate(collider);
                if accept(target)
                    && let Some(manifold) = Deferred::between(placed, block, collider.placed)
                {
                    overlaps.push(Overlap { target, manifold });
                }
            });
            if overlaps.len() > first + 1 {
                keep_deepest(overlaps, first);
            }
        }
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
        mut accept: impl FnMut(Candidate) -> bool,
    ) -> bool {
        let Some(form) = self.bodies.find(id).map(|slot| self.bodies.form(slot)) else { return false };
        let (placed, mut is_found) = (Placed { pose: pose.resolve(&form.pose), ..form }, false);
        if D::check_pose(&placed.pose).is_ok() {
            let region = loose_extent::<D>(form.shape, &placed.pose).moved(D::position(&placed.pose));
            self.for_each_slot_near(region, filter.named_layers(), |slot| {
                self.for_each_admitted(slot, &filter, |collider| {
                    let other = self.candidate(collider);
                    is_found = is_found
                        || (self.could_meet(id.slot, other) && accept(other) && D::overlaps(placed, collider.placed));
                });
                !is_found
            });
        }
        is_found
    }
}

/// Puts one body's overlaps in order. Of zones that share a tag, the deepest stands for all.
#[cold]
fn keep_deepest<D: Space>(overlaps: &mut SmallVec<[Overlap<D>; 16]>, first: usize) {
    for at in (first + 1..overlaps.len()).rev() {
        let new = overlaps[at];
        if let Some(known) = overlaps[first..at].iter_mut().rfind(|known| known.target.key() == new.target.key()) {
            *known = if known.manifold().depth() >= new.manifold().depth() { *known } else { new };
            overlaps.remove(at);
        }
    }
    overlaps[first..].sort_unstable_by_key(|overlap| overlap.target.key());
}

/// Up to this many, each slot counts those before it, which takes no branch.
const FEW: usize = 24;

fn sort_distinct(slots: &mut SmallVec<[u32; 64]>) {
    if slots.len() > FEW {
        slots.sort_unstable();
    } else if slots.len() > 1 {
        // The place settles ties.
        let mut keys = [i32::MAX; FEW];
        keys.iter_mut().zip(slots.iter().zip(0..)).for_each(|(key, (&slot, place))| *key = (slot << 5 | place) as i32);
        for &key in &keys[..slots.len()] {
            slots[keys.iter().map(|&other| u32::from(other < key)).sum::<u32>() as usize] = key as u32 >> 5;
        }
    }
    slots.dedup();
}

/// Only the part of the region near the collider is tested, so that a vast region loses no precision.
fn overlaps_box<D: Space>(collider: &Collider<'_, D>, region: &Aabb<D::Vector>) -> bool {
    let Placed { shape, pose, .. } = collider.placed;
    let (extent, region) = (D::extent(shape, &pose), region.moved(-D::position(&pose)));
    if (0..D::Vector::AXES).any(|k| region.min[k] >= extent.max[k] || region.max[k] <= extent.min[k]) {
        return false;
    }
    // A power of two keeps the part's centre exact, so that a shared edge stays shared.
    let reach = extent.max.max(-extent.min).max_element().max(1e-12);
    let near = Aabb::<D::Vector>::default().grown(4.0 * f32::from_bits(reach.to_bits() & f32::INFINITY.to_bits()));
    let part = Aabb { min: region.min.max(near.min), max: region.max.min(near.max) };
    let probe = if part.min == part.max { D::ball(0.0) } else { D::block(part.size() * 0.5) };
    let at_origin = Placed { pose: D::with_position(&pose, D::Vector::ZERO), ..collider.placed };
    D::overlaps(Placed::whole(&probe, D::Pose::from(part.centre().into())), at_origin)
}
