//! The colliders around a move. The grid is asked once, and again only for a crowd or for a look further afield.

use crate::bodies::Collider;
use crate::body::ZoneKey;
use crate::contacts::{Key, Marks};
use crate::{Candidate, Filter, Space, World};
use raak_narrow::Dimension;
use raak_narrow::internal::{Aabb, Vector};
use smallvec::SmallVec;

const CAPACITY: usize = 24;

type Bounded<'a, D> = (Aabb<<D as Dimension>::Vector>, Collider<'a, D>);

/// Admits all that the body may collide with.
#[inline]
pub(super) fn filter_for<D: Space>(world: &World<D>, slot: u32) -> Filter {
    let layers = world.bodies.layers(slot).collides_with();
    Filter::default().layers(layers).solids_only().with_sensors().excluding(world.bodies.id(slot))
}

pub(super) struct Neighbours<'a, D: Space> {
    world: &'a World<D>,
    slot: u32,
    filter: Filter,
    /// Where the list is complete.
    region: Option<Aabb<D::Vector>>,
    list: SmallVec<[Bounded<'a, D>; CAPACITY]>,
}

impl<'a, D: Space> Neighbours<'a, D> {
    pub fn new(world: &'a World<D>, slot: u32) -> Self {
        let filter = filter_for(world, slot);
        Self { world, slot, filter, region: None, list: SmallVec::new() }
    }

    pub fn gather(&mut self, region: Aabb<D::Vector>) {
        self.region = Some(region);
        self.world.for_each_near(region, &self.filter.clone(), |collider| {
            let is_listed =
                || self.list.iter().any(|(_, known)| (known.slot, known.zone) == (collider.slot, collider.zone));
            if self.region.is_some()
                && let Some(bounds) = self.meeting(collider, &region)
                && !is_listed()
            {
                match self.list.len() {
                    CAPACITY => self.region = None,
                    _ => self.list.push((bounds, *collider)),
                }
            }
        });
    }

    /// The bounds of a collider that the body collides with, if they touch `area`.
    fn meeting(&self, collider: &Collider<'_, D>, area: &Aabb<D::Vector>) -> Option<Aabb<D::Vector>> {
        let bodies = &self.world.bodies;
        let meets = || self.world.could_meet(self.slot, Candidate::new(bodies, collider));
        Some(bodies.bounds(collider.slot)).filter(|bounds| bounds.touches(area) && meets())
    }

    /// Gives each collider whose bounds touch `area`, some perhaps twice, in any order.
    pub fn within(&self, area: Aabb<D::Vector>, each: &mut dyn FnMut(&Collider<'a, D>)) {
        if self.covers(&area) {
            return self
                .list
                .iter()
                .filter(|(bounds, _)| bounds.touches(&area))
                .for_each(|(_, collider)| each(collider));
        }
        self.world.for_each_near(area, &self.filter, |collider| {
            if self.meeting(collider, &area).is_some() {
                each(collider);
            }
        });
    }

    /// Like [`within`](Self::within), for the `area` that a box sweeps. `each` returns the latest time of interest.
    pub fn along(
        &self,
        start: Aabb<D::Vector>,
        motion: D::Vector,
        area: Aabb<D::Vector>,
        each: &mut dyn FnMut(&Collider<'a, D>) -> f32,
    ) {
        if self.covers(&area) {
            return self.within(area, &mut |collider| _ = each(collider));
        }
        self.world.for_each_along(start, motion, &self.filter, |collider, limit| {
            if self.meeting(collider, &area).is_some() {
                *limit = each(collider);
            }
        });
    }

    /// Whether a contact with this collider began in the last step, with or without an event.
    pub fn has_just_met(&self, other: &Collider<'_, D>) -> bool {
        let (bodies, frame, slots) = (&self.world.bodies, self.world.ledger.frame(), [self.slot, other.slot]);
        let contact = || frame.find(Key::new(slots, [ZoneKey::NONE, other.zone]));
        slots.iter().all(|&slot| frame.saw(bodies.id(slot))) && contact().is_some_and(|marks| marks.has(Marks::NEW))
    }

    fn covers(&self, area: &Aabb<D::Vector>) -> bool {
        let holds =
            |region: Aabb<D::Vector>| region.min.min(area.min) == region.min && region.max.max(area.max) == region.max;
        self.region.is_some_and(holds)
    }
}
