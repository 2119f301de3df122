//! Questions about the bodies as they are now. Each asks the last step's grid and the overlay of later writes.

mod cast;
mod course;
mod deferred;
mod exclusions;
mod filter;
mod hit;
mod likeness;
mod nearest;
mod overlap;
mod results;
mod search;
mod target;

pub use exclusions::Exclusions;
pub(crate) use filter::names_its_target;
pub use filter::{Candidate, Filter};
pub use hit::{BodyHit, Overlap};
pub use likeness::Likeness;
pub use nearest::Nearby;
pub use search::Search;
pub(crate) use target::MIN_FACING;
pub use target::Target;

use crate::bodies::{Collider, Flags, Overlay};
use crate::space::{corners, sweep};
use crate::{BodyId, Space, World};
use raak_broad::internal::Ranked;
use raak_broad::{Grid, Layers};
use raak_narrow::internal::Aabb;
use smallvec::SmallVec;

impl<D: Space> World<D> {
    /// `None` if no body that was written since the last step can be on these layers, if any are named.
    #[inline(always)]
    fn overlay_for(&self, layers: Option<u32>) -> Option<&Overlay<D>> {
        layers
            .is_none_or(|layers| layers & self.bodies.listed_layers() != 0)
            .then(|| self.bodies.overlay(self.grid.tuning()))?
    }

    /// Whether a box from the last step's grid, or from the overlay, stands for its body.
    #[inline(always)]
    fn is_current(&self, slot: u32, is_in_overlay: bool) -> bool {
        match is_in_overlay {
            true => self.bodies.head(slot).flags.is_active(),
            false => self.bodies.listed().is_empty() || !self.bodies.has(slot, Flags::LISTED),
        }
    }

    /// Gives each body that may touch the region and be on the layers, some perhaps twice, while `each` asks for more.
    #[inline]
    pub(crate) fn for_each_slot_near(
        &self,
        region: Aabb<D::Vector>,
        wanted: Option<u32>,
        mut each: impl FnMut(u32) -> bool,
    ) {
        let (corners, mut goes_on) = (corners::<D>(region), true);
        let layers = |layers: Layers| wanted.is_none_or(|wanted| layers.member_of() & wanted != 0);
        let mut offer = |slots: &[u32], is_in_overlay: bool| {
            goes_on = goes_on && slots.iter().all(|&slot| !self.is_current(slot, is_in_overlay) || each(slot));
            goes_on
        };
        self.grid.for_each_in(corners, &layers, &mut |slots| offer(slots, false));
        if let Some(overlay) = self.overlay_for(wanted) {
            overlay.boxes.for_each_in(corners, &layers, |slots| offer(slots, true));
        }
    }

    /// Gives each body that may be on the layers and has leapt through a region since the last step, some perhaps twice.
    #[inline]
    pub(crate) fn for_each_wake(
        &self,
        region: impl FnOnce() -> Aabb<D::Vector>,
        wanted: u32,
        mut each: impl FnMut(u32),
    ) {
        let wakes = self.overlay_for(Some(wanted)).and_then(|overlay| overlay.wakes(&self.bodies, self.grid.tuning()));
        let Some((wakes, region, bodies)) = wakes.map(|wakes| (wakes, region(), &self.bodies)) else { return };
        wakes.for_each_in(corners::<D>(region), &|layers| layers.member_of() & wanted != 0, |slots| {
            let is_current =
                |slot: u32| self.is_current(slot, true) && bodies.has_leapt(slot) && bodies.wake(slot).touches(&region);
            slots.iter().copied().filter(|&slot| is_current(slot)).for_each(&mut each);
            true
        });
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
        let mut visit = |ranked: &mut Ranked, limit: f32, is_in_overlay: bool| {
            if let Some(course) = &course {
                ranked.tighten(|slot| {
                    self.bodies.prefetch(slot);
                    course.earliest(self.bodies.head(slot))
                });
            }
            self.visit(ranked, limit, is_in_overlay, filter, &mut each)
        };
        let overlay = self.overlay_for(filter.named_layers());
        let limit = self.grids(overlay).fold(1.0, |limit, (grid, is_overlay)| {
            grid.cast(&sweep, limit, &layers, &mut |ranked, limit| visit(ranked, limit, is_overlay))
        });
        if let Some(overlay) = overlay {
            let [min, max] = corners::<D>(start.union(&start.moved(delta)).grown(course::slack(&start, delta)));
            let near = overlay.boxes.latest.iter().filter(|proxy| proxy.touches(&min, &max));
            visit(&mut Ranked::of(near.map(|proxy| proxy.id)), limit, true);
        }
    }

    /// The grids, and whether each is the overlay's. That comes first if many bodies were written, so that a search has
    /// a limit before it meets all their old boxes.
    #[inline(always)]
    fn grids<'a>(&'a self, overlay: Option<&'a Overlay<D>>) -> impl Iterator<Item = (&'a Grid<D::Array>, bool)> {
        let (own, overlay) = (Some((&self.grid, false)), overlay.map(|overlay| (&overlay.boxes.grid, true)));
        if 16 * self.bodies.listed().len() > self.len() { [overlay, own] } else { [own, overlay] }.into_iter().flatten()
    }

    /// Gives the colliders of a batch that pass the filter, about the first first. `each` may lower the limit.
    #[inline(always)]
    fn visit<'a>(
        &'a self,
        ranked: &mut Ranked,
        mut limit: f32,
        is_in_overlay: bool,
        filter: &Filter,
        mut each: impl FnMut(&Collider<'a, D>, &mut f32),
    ) -> f32 {
        ranked.visit(limit, |slot| {
            if self.is_current(slot, is_in_overlay) {
                self.for_each_admitted(slot, filter, |collider| each(collider, &mut limit));
            }
            limit
        })
    }

    #[inline(always)]
    pub(crate) fn for_each_admitted<'a>(&'a self, slot: u32, filter: &Filter, mut each: impl FnMut(&Collider<'a, D>)) {
        if !filter.excluded.contains(self.bodies.id(slot).to_bits()) {
            let admits_shape = filter.admits_shape(|| !self.bodies.zones(slot).is_empty());
            self.bodies.for_each_collider_with(slot, filter.may_admit_zones(), |collider| {
                if filter.admits(collider) && (admits_shape || collider.is_carried) {
                    each(collider);
                }
            });
        }
    }

    #[inline(always)]
    pub(crate) fn target<'a>(&self, collider: &Collider<'a, D>) -> Target<'a, D> {
        Target::new(Candidate::new(&self.bodies, collider), collider, self.bodies.one_way(collider.slot))
    }

    /// Whether a body's own shape could have a contact with the collider, were they to touch.
    fn could_meet(&self, id: BodyId, other: Candidate) -> bool {
        other.body() != id
            && self.bodies.layers(id.slot).meets(other.layers())
            && self.bodies.find(other.body()).is_none_or(|other| !self.bodies.are_exempt(id.slot, other))
    }
}

impl<D: Space> Search<D> for World<D> {
    #[inline]
    fn world(&self) -> &Self {
        self
    }

    #[inline]
    fn along(
        &self,
        start: Aabb<D::Vector>,
        delta: D::Vector,
        filter: &Filter,
        mut each: impl FnMut(&Target<'_, D>, &mut f32),
    ) {
        self.for_each_along(start, delta, filter, |collider, limit| each(&self.target(collider), limit));
    }

    #[inline]
    fn near(
        &self,
        region: Aabb<D::Vector>,
        filter: &Filter,
        in_order: bool,
        mut each: impl FnMut(&Target<'_, D>) -> bool,
    ) {
        let (mut slots, mut goes_on) = (SmallVec::<[u32; 64]>::new(), true);
        let mut offer = |slot: u32| {
            self.for_each_admitted(slot, filter, |collider| goes_on = goes_on && each(&self.target(collider)));
            goes_on
        };
        if !in_order {
            return self.for_each_slot_near(region, filter.named_layers(), offer);
        }
        self.for_each_slot_near(region, filter.named_layers(), |slot| {
            self.bodies.prefetch(slot);
            slots.push(slot);
            true
        });
        sort_distinct(&mut slots);
        _ = slots.iter().all(|&slot| offer(slot));
    }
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
