//! Candidates for bodies that are tested along their way.
//!
//! A short move goes into the grid as one box. A long one would fill it, so that body is *fast*: it walks the grid
//! along its path to find the slow bodies, and meets the other fast ones in a grid of their own, a slice of time at once.

use super::Scene;
use super::buckets::Buckets;
use super::search::Search;
use crate::contact::PAGE_SLOTS;
use crate::journal::Journal;
use crate::space::{entry, sweep};
use crate::store::{Bodies, Flags};
use crate::touch::Cutoffs;
use crate::{Space, World};
use alloc::vec::Vec;
use raak_broad::Layers;
use raak_broad::internal::{Index, Role, Share, make_room};
use raak_narrow::internal::{Aabb, Vector};

/// What a body's move means for its box.
pub(super) enum Way<V> {
    /// No sweep cares about it.
    Ignored,
    /// This box holds all of it.
    Short(Aabb<V>),
    /// The body is fast.
    Long,
}

#[derive(Clone, Default)]
pub(super) struct Sweeps<D: Space> {
    /// The union of the layers of the bodies that are or lately were swept.
    swept_layers: Option<Layers>,
    /// The first `walkers` walk the grid.
    fast: Vec<u32>,
    walkers: usize,
    /// Bodies that are not swept, but moved far and could meet one that is.
    dashing: Vec<u32>,
    /// Its ids are places in `fast`.
    crossings: Index<D::Array>,
    places: Vec<u32>,
    /// Where each swept body went, for debug drawing.
    pub ways: Vec<[D::Vector; 2]>,
    pub cutoffs: Cutoffs,
}

impl<D: Space> Sweeps<D> {
    pub fn begin_step(&mut self, bodies: &Bodies<D>, journal: &Journal<D>) {
        self.cutoffs.clear();
        if bodies.census.swept == 0 {
            self.swept_layers = None;
            return;
        }
        make_room(&mut self.fast, bodies.used);
        make_room(&mut self.dashing, bodies.used);
        make_room(&mut self.ways, bodies.census.swept);
        for role in
            journal.listed.iter().filter(|&&slot| bodies.has(slot, Flags::SWEEPS)).filter_map(|&slot| bodies.role(slot))
        {
            self.swept_layers = Some(self.swept_layers.map_or(role.layers, |layers| layers.union(role.layers)));
        }
        for &slot in &journal.listed {
            if bodies.has(slot, Flags::SWEEPS) && bodies.has(slot, Flags::MOVED) {
                self.ways.extend(bodies.path(slot).legs().map(|leg| leg.map(|stop| stop.position)));
            }
        }
    }

    pub fn begin_search(&mut self) {
        self.fast.clear();
        self.dashing.clear();
    }

    /// Takes note of a body that is fast.
    #[inline]
    pub fn way(&mut self, bodies: &Bodies<D>, slot: u32) -> Way<D::Vector> {
        let is_swept = bodies.has(slot, Flags::SWEEPS);
        let meets_swept =
            || self.swept_layers.is_some_and(|swept| bodies.role(slot).is_some_and(|role| swept.meets(role.layers)));
        if !bodies.has(slot, Flags::MOVED) || !(is_swept || meets_swept()) {
            return Way::Ignored;
        }
        let path = bodies.path(slot);
        let (span, extent) = (path.whole_span(), bodies.turning_extent(slot, &path));
        if span.size().max_element() <= extent.size().max_element() * if is_swept { 6.0 } else { 1.0 } {
            return Way::Short(Aabb { min: span.min + extent.min, max: span.max + extent.max });
        }
        (if is_swept { &mut self.fast } else { &mut self.dashing }).push(slot);
        Way::Long
    }

    /// Decides who walks. When more bodies dash than are swept, it is cheaper to treat every swept one as fast.
    pub fn plan(&mut self, bodies: &Bodies<D>) {
        self.walkers = self.fast.len();
        if self.dashing.len() > bodies.census.swept {
            self.fast.sort_unstable();
            for slot in bodies.swept.iter().map(|slot| slot as u32).filter(|&slot| bodies.flags(slot).is_active()) {
                if self.fast[..self.walkers].binary_search(&slot).is_err() {
                    self.fast.push(slot);
                }
            }
        } else {
            self.walkers += self.dashing.len();
        }
        self.fast.extend_from_slice(&self.dashing);
    }

    pub fn walker_count(&self) -> usize {
        self.walkers
    }

    /// Pairs a share of the fast bodies with the slow ones along their paths.
    pub fn walk(&self, bodies: &Bodies<D>, index: &Index<D::Array>, share: Share, buckets: &mut Buckets) {
        for &slot in &self.fast[share.cut(&(0..self.walkers))] {
            let is_swept = bodies.has(slot, Flags::SWEEPS);
            along_path(bodies, index, slot, |other| {
                !(is_swept || bodies.has(other, Flags::SWEEPS))
                    || are_fixed(bodies, [slot, other])
                    || buckets.add(&[slot], &[other])
            });
        }
    }

    /// Pairs the fast bodies with each other.
    pub fn cross(&mut self, bodies: &Bodies<D>, buckets: &mut Buckets) {
        let Self { fast, crossings, places, .. } = self;
        // Two bodies that are not swept have nothing to find here, just as two fixed ones have not.
        let role =
            |slot: u32| Role { fixed: !bodies.has(slot, Flags::SWEEPS), ..bodies.role(slot).unwrap_or_default() };
        let all = fast.iter().fold(Layers::new(0, 0), |all, &slot| all.union(role(slot).layers));
        if fast.len() < 2 || !all.meets(all) {
            return;
        }
        crossings.clear();
        crossings.admit(fast.len());
        places.clear();
        make_room(places, fast.len());
        places.extend(0..fast.len() as u32);
        places.iter().for_each(|&place| crossings.set_role(place, Some(role(fast[place as usize]))));

        let slices = slice_count(bodies, fast);
        for slice in 0..slices {
            let [start, end] = [slice, slice + 1].map(|slice| slice as f32 / slices as f32);
            crossings.update(places, |staged| {
                staged.extend(fast.iter().zip(0..).map(|(&slot, place)| {
                    let path = bodies.path(slot);
                    let (span, extent) = (path.span(start, end), bodies.turning_extent(slot, &path));
                    entry::<D>(Aabb { min: span.min + extent.min, max: span.max + extent.max }, place)
                }));
            });
            crossings.fresh_pairs(Share::WHOLE, &mut |a, b| {
                let pairs = a.iter().zip(b).map(|(&a, &b)| [fast[a as usize], fast[b as usize]]);
                let mut changed = pairs.filter(|pair| pair.iter().any(|&slot| bodies.has(slot, Flags::CHANGED)));
                changed.all(|[a, b]| are_fixed(bodies, [a, b]) || buckets.add(&[a], &[b]))
            });
        }
    }

    /// Gives every body that one body could have a contact with, some perhaps twice, without storing any pair.
    pub fn partners(&self, bodies: &Bodies<D>, index: &Index<D::Array>, slot: u32, mut each: impl FnMut(u32)) {
        let Some(role) = bodies.role(slot) else { return };
        let mut offer = |other: u32| {
            if other != slot && bodies.role(other).is_some_and(|other| other.meets(role)) {
                each(other);
            }
            true
        };
        along_path(bodies, index, slot, &mut offer);
        let covered = |slot: u32| {
            let path = bodies.path(slot);
            let (span, extent) = (path.whole_span(), bodies.turning_extent(slot, &path));
            Aabb { min: span.min + extent.min, max: span.max + extent.max }
        };
        let own = covered(slot);
        self.fast.iter().filter(|&&other| own.touches(&covered(other))).for_each(|&other| _ = offer(other));
        bodies.holds(slot).iter().filter_map(|hold| bodies.find(hold.other)).for_each(|other| _ = offer(other));
        for holder in bodies.holders() {
            if bodies.holds(holder).iter().any(|hold| hold.other == bodies.id(slot)) {
                offer(holder);
            }
        }
    }
}

/// Such a pair must be no candidate: later steps keep those, and their quick test does not ask.
fn are_fixed<D: Space>(bodies: &Bodies<D>, slots: [u32; 2]) -> bool {
    slots.iter().all(|&slot| bodies.has(slot, Flags::FIXED))
}

/// Gives the bodies whose boxes lie along a body's path, while `each` asks for more.
fn along_path<D: Space>(bodies: &Bodies<D>, index: &Index<D::Array>, slot: u32, mut each: impl FnMut(u32) -> bool) {
    let (path, own) = (bodies.path(slot), bodies.role(slot).unwrap_or_default().layers);
    let extent = bodies.turning_extent(slot, &path);
    for [from, to] in path.legs() {
        let sweep = sweep::<D>(extent.moved(from.position), to.position - from.position);
        index.cast(&sweep, 1.0, &|layers| layers.meets(own), &mut |touched, limit| {
            touched.visit(limit, |other| if each(other) { 1.0 } else { -1.0 })
        });
    }
}

/// Enough that the average body covers about the distance to its neighbour in one slice.
fn slice_count<D: Space>(bodies: &Bodies<D>, fast: &[u32]) -> u32 {
    const MOST: f32 = 64.0;
    let swept = fast.iter().filter(|&&slot| bodies.has(slot, Flags::SWEEPS)).count() as f32;
    let (mut length, mut size, mut all) = (0.0, 0.0, bodies.path(fast[0]).whole_span());
    for &slot in fast {
        let span = bodies.path(slot).whole_span();
        length += span.size().max_element();
        size += 2.0 * D::reach(bodies.form(slot).shape);
        all = all.union(&span);
    }
    let spacing = all.size().max_element() / libm::powf(swept, 1.0 / D::Vector::AXES as f32);
    ((0.5 * length / size.max(spacing * fast.len() as f32)).min(MOST) as u32).max(1)
}

impl<D: Space> World<D> {
    /// Finds where each body that stops at the first solid thing does so, before any of its contacts is decided.
    pub(super) fn find_cutoffs(&mut self, search: Search) {
        if self.bodies.census.first_solid == 0 {
            return;
        }
        let mut cutoffs = core::mem::take(&mut self.workspace.sweeps.cutoffs);
        let none = Cutoffs::default();
        let scene = Scene::new(&self.bodies, &none, search, &self.journal, self.index.simd);
        let mut consider = |a: u32, b: u32| {
            let slots = [a.min(b), a.max(b)];
            if scene.either_has(slots, Flags::FIRST_SOLID) && scene.either_has(slots, Flags::CHANGED) {
                let old = (&self.frame.pages[slots[0] as usize / PAGE_SLOTS], 0);
                scene.for_each_touch(slots, old, |colliders, touch| cutoffs.propose(&self.bodies, colliders, &touch));
            }
        };
        if search.is_abandoned {
            for slot in self.bodies.swept.iter().map(|slot| slot as u32) {
                if self.bodies.has(slot, Flags::FIRST_SOLID) {
                    self.workspace.sweeps.partners(&self.bodies, &self.index, slot, |other| consider(slot, other));
                }
            }
        } else {
            self.workspace.candidates.iter().for_each(|[a, b]| consider(a, b));
        }
        cutoffs.settle();
        self.workspace.sweeps.cutoffs = cutoffs;
    }
}
