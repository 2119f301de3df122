//! Candidates for bodies that are tested along their way.
//!
//! A short move goes into the grid as one box. A long one would fill it, so that body leaves a *trail* of boxes along
//! its path to find the others, and meets those that also went far in a grid of their own, a slice of time at once.

use super::{Scene, Workspace};
use crate::Space;
use crate::bodies::{Bodies, Flags, has_rotation_bits, sweep_slack};
use crate::contacts::List;
use crate::space::{corners, proxy, sweep};
use crate::touch::Cutoffs;
use alloc::boxed::Box;
use alloc::vec::Vec;
use raak_broad::internal::{Role, Stage, keep_headroom, make_room};
use raak_broad::{Grid, Layers};
use raak_narrow::internal::{Aabb, Vector};

/// What a body's move means for its box.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// No sweep cares about it.
    Ignored,
    /// Its box holds all of it.
    Short,
    Long,
}

/// A straight part of a long way, and the box around the body at any point of it.
#[derive(Clone, Copy)]
struct Leg<V> {
    slot: u32,
    ends: [V; 2],
    extent: Aabb<V>,
}

#[derive(Clone, Default)]
pub(super) struct Sweeps<D: Space> {
    /// The union of the layers of the bodies that sweep or lately did.
    layers: Option<Layers>,
    /// The bodies with long ways that sweep, and then all that cross.
    far: Vec<u32>,
    /// Those with long ways that do not sweep, but could meet one that does.
    dashing: Vec<u32>,
    /// Of both.
    legs: Vec<Leg<D::Vector>>,
    /// Its ids are places in `far`.
    crossings: Option<Box<Grid<D::Array>>>,
    places: Vec<u32>,
    /// The candidates that the bodies' boxes do not give.
    more: Vec<[u32; 2]>,
}

impl<D: Space> Sweeps<D> {
    pub fn begin_step(&mut self, bodies: &Bodies<D>) {
        self.far.clear();
        self.dashing.clear();
        self.legs.clear();
        if bodies.census().sweeps == 0 {
            self.layers = None;
            return;
        }
        make_room(&mut self.far, bodies.listed().len() + bodies.census().sweeps);
        make_room(&mut self.dashing, bodies.listed().len());
        make_room(&mut self.legs, bodies.listed().len());
        // A body starts to sweep by an edit, or by being fast.
        let news = bodies.edited().iter().chain(if bodies.census().fast > 0 { bodies.listed() } else { &[] });
        let layers = news.filter(|&&slot| bodies.has(slot, Flags::SWEEPS)).map(|&slot| bodies.all_layers(slot));
        self.layers = self.layers.into_iter().chain(layers).reduce(Layers::union);
    }

    /// Panics unless it knows the layers of each body that sweeps, and that the next step would not read.
    pub fn validate(&self, bodies: &Bodies<D>) {
        for slot in bodies.sweepers().filter(|&slot| !bodies.has(slot, Flags::EDITED | Flags::FAST)) {
            assert!(
                self.layers.is_some_and(|all| all.union(bodies.all_layers(slot)) == all),
                "the layers of slot {slot}"
            );
        }
    }

    /// Takes note of a body whose way is long.
    #[inline(always)]
    fn judge(&mut self, slot: u32, sweeps: bool, way: D::Vector, size: D::Vector) -> Way {
        if way.max_element() <= size.max_element() * if sweeps { 6.0 } else { 1.0 } {
            return Way::Short;
        }
        (if sweeps { &mut self.far } else { &mut self.dashing }).push(slot);
        Way::Long
    }

    pub fn way(&mut self, bodies: &Bodies<D>, slot: u32) -> Way {
        let sweeps = bodies.has(slot, Flags::SWEEPS);
        if !bodies.has(slot, Flags::MOVED)
            || !(sweeps || self.layers.is_some_and(|it| it.meets(bodies.all_layers(slot))))
        {
            return Way::Ignored;
        }
        let path = bodies.path(slot);
        let extent = bodies.turning_extent(slot, &path);
        let way = self.judge(slot, sweeps, path.whole_span().size(), extent.size());
        if way == Way::Long {
            self.legs.extend(path.segments().map(|ends| Leg { slot, ends, extent }));
        }
        way
    }

    /// What [`way`](Self::way) comes to for a body with no zones that went straight and did not turn: its box.
    #[inline(always)]
    pub fn straight_box(
        &mut self,
        bodies: &Bodies<D>,
        slot: u32,
        extent: Aabb<D::Vector>,
        ways: &mut Vec<[D::Vector; 2]>,
    ) -> Option<Aabb<D::Vector>> {
        let (flags, pose, previous) = (bodies.flags(slot), bodies.pose(slot), bodies.previous(slot));
        let (from, to, sweeps) = (D::position(&previous), D::position(&pose), flags.has(Flags::SWEEPS));
        if !flags.has(Flags::MOVED) || !(sweeps || self.layers.is_some_and(|it| it.meets(bodies.layers(slot)))) {
            return Some(extent.moved(to));
        }
        if flags.has(Flags::BENT | Flags::RUNS) || !(flags.is_ball() || has_rotation_bits::<D>(&previous, &pose)) {
            return None;
        }
        if sweeps {
            ways.push([from, to]);
        }
        let span = Aabb { min: from.min(to), max: from.max(to) };
        let extent = extent.grown(sweep_slack(&span));
        Some(match self.judge(slot, sweeps, span.size(), extent.size()) {
            Way::Long => {
                self.legs.push(Leg { slot, ends: [from, to], extent });
                extent.moved(to)
            }
            _ => Aabb { min: span.min + extent.min, max: span.max + extent.max },
        })
    }

    /// Has the grid find every candidate with a listed body. Past `limit` it finds none, and returns false.
    pub fn find_pairs(&mut self, bodies: &Bodies<D>, grid: &mut Grid<D::Array>, limit: usize) -> bool {
        self.more.clear();
        let (do_all_cross, capacity) = (self.plan(bodies), self.more.capacity());
        let layers = self.far.iter().fold(Layers::new(0, 0), |all, &slot| all.union(bodies.all_layers(slot)));
        if let Some(cell) = grid.cell_size_for(layers) {
            let legs = self.legs.iter().filter(|leg| !do_all_cross || bodies.has(leg.slot, Flags::SWEEPS));
            grid.set_trails(|stage| legs.for_each(|leg| lay_trail::<D>(leg, cell, stage)));
        }
        let is_complete = self.far.len() < 2 || !layers.meets(layers) || self.cross(bodies, grid, limit);
        for slot in bodies.holders() {
            for other in bodies.holds(slot).iter().filter_map(|hold| bodies.find(hold.other)) {
                let meet = || bodies.role(slot).zip(bodies.role(other)).is_some_and(|(a, b)| a.meets(b));
                add(
                    &mut self.more,
                    [slot, other],
                    (bodies.has(slot, Flags::LISTED) || bodies.has(other, Flags::LISTED)) && meet(),
                );
            }
        }
        let len = self.more.len();
        keep_headroom(&mut self.more, len, capacity);
        grid.find_pairs(&self.more, if is_complete { limit } else { 0 }) && is_complete
    }

    /// When more bodies dash than sweep, it is cheaper to let every one that sweeps cross than for those that dash to
    /// leave trails. Returns whether that is so.
    fn plan(&mut self, bodies: &Bodies<D>) -> bool {
        let do_all_cross = self.dashing.len() > bodies.census().sweeps;
        if do_all_cross {
            self.far.clear();
            self.far.extend(bodies.sweepers().filter(|&slot| bodies.flags(slot).is_active()));
        }
        self.far.extend_from_slice(&self.dashing);
        do_all_cross
    }

    /// Pairs the bodies that went far with each other. Returns false past `limit`.
    fn cross(&mut self, bodies: &Bodies<D>, grid: &Grid<D::Array>, limit: usize) -> bool {
        let Self { far, crossings, places, more, .. } = self;
        let role = |slot: u32| grid.role(slot).unwrap_or_default();
        let crossings = crossings.get_or_insert_default();
        crossings.clear();
        crossings.set_tuning(grid.tuning());
        places.clear();
        make_room(places, far.len());
        places.extend(0..far.len() as u32);
        for (&slot, place) in far.iter().zip(0..) {
            // Two bodies that do not sweep have nothing to find here, just as two fixed ones have not.
            crossings.set_role(place, Some(Role { fixed: !bodies.has(slot, Flags::SWEEPS), ..role(slot) }));
        }
        let slices = slice_count(bodies, far);
        (0..slices).all(|slice| {
            let [start, end] = [slice, slice + 1].map(|slice| slice as f32 / slices as f32);
            crossings.update(places, |stage| {
                stage.extend(places, |place| {
                    let (slot, path) = (far[place as usize], bodies.path(far[place as usize]));
                    let (span, extent) = (path.span(start, end), bodies.turning_extent(slot, &path));
                    Some(corners::<D>(Aabb { min: span.min + extent.min, max: span.max + extent.max }))
                });
            });
            let is_complete = crossings.find_pairs(&[], limit.saturating_sub(more.len()));
            for pair in crossings.found_pairs().iter().map(|pair| pair.map(|place| far[place as usize])) {
                add(
                    more,
                    pair,
                    pair.iter().any(|&slot| bodies.has(slot, Flags::LISTED)) && role(pair[0]).meets(role(pair[1])),
                );
            }
            is_complete
        })
    }

    /// Gives every body that one body could have a contact with, some perhaps twice, without storing any pair.
    pub fn partners(&self, bodies: &Bodies<D>, grid: &Grid<D::Array>, slot: u32, mut each: impl FnMut(u32)) {
        let Some(role) = bodies.role(slot) else { return };
        let mut offer = |other: u32| {
            if other != slot && grid.role(other).is_some_and(|other| other.meets(role)) {
                each(other);
            }
        };
        along_path(bodies, grid, slot, &mut offer);
        let covered = |slot: u32| {
            let path = bodies.path(slot);
            let (span, extent) = (path.whole_span(), bodies.turning_extent(slot, &path));
            Aabb { min: span.min + extent.min, max: span.max + extent.max }
        };
        let own = covered(slot);
        self.far.iter().copied().filter(|&other| own.touches(&covered(other))).for_each(&mut offer);
        bodies.holds(slot).iter().filter_map(|hold| bodies.find(hold.other)).for_each(&mut offer);
        bodies
            .holders()
            .filter(|&holder| bodies.holds(holder).iter().any(|hold| hold.other == bodies.id(slot)))
            .for_each(offer);
    }
}

#[inline(always)]
fn add(pairs: &mut Vec<[u32; 2]>, pair: [u32; 2], counts: bool) {
    if counts {
        make_room(pairs, pairs.len() + 1);
        pairs.push(pair);
    }
}

/// Covers a leg with boxes that are a few cells, or a few times the body's size, long.
#[inline(always)]
fn lay_trail<D: Space>(
    &Leg { slot, ends: [start, end], extent }: &Leg<D::Vector>,
    cell: f32,
    stage: &mut Stage<D::Array>,
) {
    const MAX_BOXES: f32 = 256.0;
    // The places along the way are rounded too.
    let extent = extent.grown(sweep_slack(&Aabb { min: start.min(end), max: start.max(end) }));
    let length = 2.0 * (cell + extent.size().max_element());
    let (count, mut from) = (((end - start).abs().max_element() / length).min(MAX_BOXES) as u32 + 1, start);
    for number in 1..=count {
        let to = if number == count { end } else { start + (end - start) * (number as f32 / count as f32) };
        stage.push(proxy::<D>(Aabb { min: from.min(to) + extent.min, max: from.max(to) + extent.max }, slot));
        from = to;
    }
}

/// Gives the bodies whose boxes lie along a body's path.
fn along_path<D: Space>(bodies: &Bodies<D>, grid: &Grid<D::Array>, slot: u32, mut each: impl FnMut(u32)) {
    let (path, own) = (bodies.path(slot), bodies.all_layers(slot));
    let extent = bodies.turning_extent(slot, &path);
    // Runs need not end where the body does.
    for [from, to] in path.segments().chain((!path.runs.is_empty()).then_some([D::position(&path.to); 2])) {
        grid.cast(
            &sweep::<D>(extent.moved(from), to - from),
            1.0,
            &|layers| layers.meets(own),
            &mut |ranked, limit| {
                ranked.ids().iter().for_each(|&other| each(other));
                limit
            },
        );
    }
}

/// Enough that the average body covers about the distance to its neighbour in one slice.
fn slice_count<D: Space>(bodies: &Bodies<D>, far: &[u32]) -> u32 {
    const MAX_SLICES: f32 = 64.0;
    let sweepers = far.iter().filter(|&&slot| bodies.has(slot, Flags::SWEEPS)).count() as f32;
    let (mut length, mut size, mut all) = (0.0, 0.0, bodies.path(far[0]).whole_span());
    for &slot in far {
        let span = bodies.path(slot).whole_span();
        length += span.size().max_element();
        size += 2.0 * bodies.head(slot).reach();
        all = all.union(&span);
    }
    let spacing = all.size().max_element() / libm::powf(sweepers, 1.0 / D::Vector::AXES as f32);
    ((0.5 * length / size.max(spacing * far.len() as f32)).min(MAX_SLICES) as u32).max(1)
}

/// Finds where each body that stops at the first solid thing does so, before any of its contacts is decided.
pub(super) fn find_cutoffs<D: Space>(
    bodies: &Bodies<D>,
    grid: &Grid<D::Array>,
    previous: &List<D>,
    has_candidates: bool,
    Workspace { sweeps, cutoffs, .. }: &mut Workspace<D>,
) {
    if bodies.census().first_solid == 0 {
        return;
    }
    let scene = Scene { bodies, previous, cutoffs: &Cutoffs::default(), tuning: grid.tuning() };
    let mut consider = |slots: [u32; 2], cursor: &mut usize| {
        scene.for_each_touch(slots, cursor, |colliders, touch| cutoffs.propose(bodies, colliders, &touch));
    };
    let (stops, mut cursor) = (|slot: &u32| bodies.has(*slot, Flags::FIRST_SOLID), 0);
    grid.found_pairs().iter().filter(|pair| pair.iter().any(stops)).for_each(|pair| consider(pair, &mut cursor));
    for slot in bodies.sweepers().take_while(|_| !has_candidates).filter(stops) {
        sweeps.partners(bodies, grid, slot, |other| consider([slot.min(other), slot.max(other)], &mut 0));
    }
    cutoffs.settle();
}
