//! Questions about the bodies as they are now. Each asks the last step's grid and the overlay of later writes.

mod cast;
mod course;
mod exclusions;
mod filter;
mod nearest;
mod overlap;
mod overlay;

pub use cast::BodyHit;
pub use exclusions::Exclusions;
pub(crate) use filter::names_its_target;
pub use filter::{Candidate, Filter};
pub use nearest::Nearby;
pub use overlap::Overlap;
pub(crate) use overlay::Overlay;

use crate::space::sweep;
use crate::store::{Collider, Flags};
use crate::{Space, World};
use raak_broad::Layers;
use raak_broad::internal::{Touched, prefetch_item};
use raak_narrow::internal::Aabb;

impl<D: Space> World<D> {
    /// Gives each collider that passes the filter and may touch the region, some perhaps twice.
    pub(crate) fn for_each_near<'a>(
        &'a self,
        region: Aabb<D::Vector>,
        filter: &Filter,
        mut each: impl FnMut(&Collider<'a, D>),
    ) {
        let (min, max, layers) = (region.min.into(), region.max.into(), |layers: Layers| filter.admits_layers(layers));
        let mut offer = |slot: u32, is_current: bool| {
            if is_current {
                self.for_each_admitted(slot, filter, &mut each);
            }
        };
        self.index.query(min, max, layers, &mut |slot| offer(slot, !self.is_astray(slot)));
        let journal = &self.journal;
        let may_be_listed =
            journal.layers_read != journal.listed.len() || layers(Layers::new(journal.listed_layers, 0));
        if may_be_listed && let Some(overlay) = self.overlay() {
            let mut offer = |slot: u32| offer(slot, self.bodies.flags(slot).is_active());
            overlay.index.query(min, max, layers, &mut offer);
            overlay.latest.iter().filter(|entry| entry.touches(&min, &max)).for_each(|entry| offer(entry.id));
        }
    }

    /// Gives each collider that passes the filter and may lie on the way of a moving box, some perhaps twice.
    /// `each` may lower the latest time that is still of interest.
    #[inline]
    pub(crate) fn for_each_along<'a>(
        &'a self,
        start: Aabb<D::Vector>,
        delta: D::Vector,
        filter: &Filter,
        mut each: impl FnMut(&Collider<'a, D>, &mut f32),
    ) {
        let (sweep, layers) = (sweep::<D>(start, delta), |layers: Layers| filter.admits_layers(layers));
        let course = course::Course::new(&start, delta);
        let mut visit = |touched: &mut Touched, mut limit: f32, is_overlay: bool| {
            if let Some(course) = &course {
                touched.delay(|slot| {
                    prefetch_item(&self.bodies.shapes, slot as usize);
                    prefetch_item(&self.bodies.user_data, slot as usize);
                    prefetch_item(&self.bodies.collides_with, slot as usize);
                    course.earliest(&self.bodies.cores[slot as usize])
                });
            }
            touched.visit(limit, |slot| {
                if if is_overlay { self.bodies.flags(slot).is_active() } else { !self.is_astray(slot) } {
                    self.for_each_admitted(slot, filter, |collider| each(collider, &mut limit));
                }
                limit
            })
        };
        let limit = self.index.cast(&sweep, 1.0, &layers, &mut |touched, limit| visit(touched, limit, false));
        if let Some(overlay) = self.overlay() {
            let mut visit = |touched: &mut Touched, limit: f32| visit(touched, limit, true);
            let limit = overlay.index.cast(&sweep, limit, &layers, &mut visit);
            sweep.through(&overlay.latest, limit, &mut visit);
        }
    }

    /// Whether the body may have left its box in the last step's grid.
    #[inline(always)]
    fn is_astray(&self, slot: u32) -> bool {
        self.journal.strays > 0 && self.bodies.has(slot, Flags::STRAY)
    }

    #[inline(always)]
    fn for_each_admitted<'a>(&'a self, slot: u32, filter: &Filter, mut each: impl FnMut(&Collider<'a, D>)) {
        if !filter.excluded.contains(self.bodies.id(slot).to_bits()) {
            self.bodies.for_each_collider(slot, |collider| {
                if filter.admits(collider) {
                    each(collider);
                }
            });
        }
    }

    #[inline]
    fn candidate(&self, collider: &Collider<'_, D>) -> Candidate {
        Candidate::new(&self.bodies, collider)
    }

    /// Whether a body's own shape could have a contact with the collider, were they to touch.
    pub(crate) fn could_meet(&self, slot: u32, other: Candidate) -> bool {
        other.body().slot != slot
            && self.bodies.layers(slot).meets(other.layers())
            && !self.bodies.are_exempt(slot, other.body().slot)
    }
}
