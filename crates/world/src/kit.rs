//! Hidden calls for `raak-kit`.

use crate::bodies::Flags;
use crate::query::Target;
use crate::space::corners;
use crate::{BodyId, Filter, Record, Space, World};
use alloc::vec::Vec;
use raak_broad::Layers;
use raak_broad::internal::Tuning;
use raak_narrow::Error;
use raak_narrow::internal::Aabb;

#[doc(hidden)]
impl<D: Space> World<D> {
    /// Lists, ascending, the enabled bodies with anything on some layers, whose boxes touch a region if one is given.
    /// It may give up, and return false, if there are more than `limit`. Unlike a query it builds no overlay.
    pub fn list_on(&self, layers: u32, region: Option<Aabb<D::Vector>>, limit: usize, ids: &mut Vec<BodyId>) -> bool {
        let bodies = &self.bodies;
        let counts = |slot: &u32| {
            bodies.head(*slot).flags.is_active()
                && (bodies.layers(*slot).member_of() & layers != 0
                    || bodies.all_layers(*slot).member_of() & layers != 0)
                && region.is_none_or(|region| bodies.bounds(*slot).touches(&region))
        };
        ids.clear();
        if 8 * bodies.listed().len() >= self.len() {
            ids.extend(bodies.occupied().iter().filter(counts).map(|slot| bodies.id(slot)));
            return ids.len() <= limit;
        }
        let everywhere = Aabb::default().grown(f32::MAX);
        let is_wanted = |layers_of_level: Layers| layers_of_level.member_of() & layers != 0;
        self.grid.for_each_in(corners::<D>(region.unwrap_or(everywhere)), &is_wanted, &mut |slots| {
            let resting = slots.iter().filter(|&&slot| !bodies.has(slot, Flags::LISTED)).copied();
            ids.extend(resting.filter(counts).map(|slot| bodies.id(slot)));
            ids.len() <= limit
        });
        let is_whole = ids.len() <= limit;
        ids.extend(bodies.listed().iter().copied().filter(counts).map(|slot| bodies.id(slot)));
        ids.sort_unstable_by_key(|id| id.slot);
        ids.dedup();
        is_whole
    }

    /// Gives what a filter finds of one body, wherever it is.
    #[inline]
    pub fn for_each_target<'a>(&'a self, id: BodyId, filter: &Filter, mut each: impl FnMut(&Target<'a, D>)) {
        if let Some(slot) = self.bodies.find(id) {
            self.for_each_admitted(slot, filter, |collider| each(&self.target(collider)));
        }
    }

    /// Replaces a body's way in this tick by a straight one to a position.
    #[inline]
    pub fn redirect(&mut self, id: BodyId, position: D::Vector) -> Result<(), Error> {
        self.bodies.redirect(self.bodies.slot_of(id)?, position)
    }

    /// The sum of the shifts of the origin.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    pub fn tuning(&self) -> Tuning {
        self.grid.tuning()
    }
}

#[doc(hidden)]
impl<D: Space> Record<'_, D> {
    /// The layers that the body, its tiles or its zones are on.
    #[inline]
    pub fn all_layers(&self) -> u32 {
        self.bodies.all_layers(self.slot).member_of()
    }

    /// Whether it was teleported or enabled just before the last step, or since.
    #[inline]
    pub fn has_jumped(&self) -> bool {
        self.bodies.has_just_jumped(self.slot)
    }

    #[inline]
    pub fn is_exempt_from(&self, other: &Self) -> bool {
        self.bodies.are_exempt(self.slot, other.slot)
    }
}
