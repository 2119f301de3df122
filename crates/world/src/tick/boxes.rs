//! From records to the boxes that the grid holds.

use super::forecast::Leeway;
use super::sweeps::{Sweeps, Way};
use crate::Space;
use crate::fence::{FenceShare, Fences};
use crate::space::{ROUNDING, entry};
use crate::store::{Bodies, Flags, is_same_rotation, turning_slack};
use raak_broad::internal::{Columns, Entry, MOST_TASKS, task_count};
use raak_narrow::internal::{Aabb, Vector};

/// Fewer bodies than this are not worth waking a thread for.
pub(super) const TASK_BODIES: usize = 1 << 14;

/// Turns bodies into the boxes for an update of the grid.
pub(super) struct Stage<'a, D: Space> {
    bodies: &'a Bodies<D>,
    sweeps: &'a mut Sweeps<D>,
    staged: &'a mut Columns<D::Array>,
    typical_size: Option<f32>,
}

impl<'a, D: Space> Stage<'a, D> {
    pub fn new(bodies: &'a Bodies<D>, sweeps: &'a mut Sweeps<D>, staged: &'a mut Columns<D::Array>) -> Self {
        Self { bodies, sweeps, staged, typical_size: None }
    }

    /// Boxes that hold each body in this tick.
    pub fn tight(mut self, slots: &[u32]) {
        let bodies = self.bodies;
        self.add_plain(slots, |_| core::iter::repeat(()), |(), slot| plain_box(bodies, slot));
        self.others(slots).for_each(|slot| self.add(slot, |_| None));
    }

    /// Boxes that also hold each body anywhere within a new fence, for those that can have one.
    pub fn fenced(mut self, slots: &[u32], leeway: Leeway, fences: &mut Fences<D>) {
        let bodies = self.bodies;
        self.add_plain(slots, |share| fences.shares(share), |fences, slot| fenced_box(bodies, slot, leeway, fences));
        for slot in self.others(slots) {
            fences.remove(slot);
            self.add(slot, |slot| fence(bodies, slot, leeway, &mut fences.whole()));
        }
    }

    /// Adds the bodies that have one box and no sweep. Tasks take a range of slots each, and the state that goes with it.
    #[inline(always)]
    fn add_plain<T: Send, I: Iterator<Item = T> + Send>(
        &mut self,
        slots: &[u32],
        states: impl FnOnce(usize) -> I,
        to_box: impl Fn(&mut T, u32) -> Entry<D::Array> + Sync,
    ) {
        let bodies = self.bodies;
        if bodies.census.swept > 0 {
            return;
        }
        let tasks =
            Some(task_count(slots.len(), TASK_BODIES)).filter(|&tasks| tasks > 1 && slots.is_sorted()).unwrap_or(1);
        let share = bodies.cores.len().div_ceil(tasks).max(1);
        let (mut counts, mut runs, mut rest) = ([0; MOST_TASKS], [&[][..]; MOST_TASKS], slots);
        for task in 0..tasks {
            counts[task] = rest.partition_point(|&slot| (slot as usize) < (task + 1) * share);
            (runs[task], rest) = rest.split_at(counts[task]);
        }
        self.staged.extend_at_once(&counts[..tasks], states(share).zip(runs), |(mut state, run), window| {
            for &slot in run.iter().filter(|&&slot| is_plain(bodies, slot)) {
                window.push(to_box(&mut state, slot));
            }
        });
    }

    /// The bodies that [`add_plain`](Self::add_plain) left out.
    fn others<'b>(&self, slots: &'b [u32]) -> impl Iterator<Item = u32> + use<'a, 'b, D> {
        let (bodies, are_all_in) = (self.bodies, self.staged.count() == slots.len());
        let slots = if are_all_in { &[] } else { slots };
        slots.iter().copied().filter(move |&slot| bodies.census.swept > 0 || !is_plain(bodies, slot))
    }

    #[inline(never)]
    fn add(&mut self, slot: u32, fence: impl FnOnce(u32) -> Option<Fenced<D::Vector>>) {
        let bodies = self.bodies;
        if !bodies.flags(slot).is_active() {
            return;
        }
        let position = D::position(&bodies.pose(slot));
        match self.sweeps.way(bodies, slot) {
            Way::Short(trail) if bodies.has(slot, Flags::SLENDER) => self.push(trail, slot),
            Way::Short(trail) => self.push(fence(slot).map_or(trail, |fenced| fenced.bounds().union(&trail)), slot),
            way if bodies.has(slot, Flags::SLENDER) && !bodies.has(slot, Flags::ZONED) => {
                let piece = 4.0 * *self.typical_size.get_or_insert_with(|| typical_size(bodies));
                let may_be_fenced = matches!(way, Way::Ignored) && !is_turning(bodies, slot);
                let fenced = may_be_fenced.then(|| fence(slot)).flatten();
                let region = fenced.map_or(Aabb { min: position, max: position }, |fenced| fenced.region);
                slices(bodies, slot, piece, |extent| self.push(Fenced { region, extent }.bounds(), slot));
            }
            Way::Long => self.push(bodies.bounds(slot), slot),
            Way::Ignored => self.push(fence(slot).map_or_else(|| bodies.bounds(slot), Fenced::bounds), slot),
        }
    }

    #[inline(always)]
    fn push(&mut self, bounds: Aabb<D::Vector>, slot: u32) {
        self.staged.push(entry::<D>(bounds, slot));
    }
}

/// The new box of a body that has only moved, if it is a single one that needs no sweep.
#[inline(always)]
pub(super) fn moved_box<D: Space>(bodies: &Bodies<D>, slot: u32) -> Option<Entry<D::Array>> {
    (bodies.census.swept == 0 && is_plain(bodies, slot) && !bodies.has(slot, Flags::EDITED))
        .then(|| plain_box(bodies, slot))
}

#[inline(always)]
fn plain_box<D: Space>(bodies: &Bodies<D>, slot: u32) -> Entry<D::Array> {
    entry::<D>(bodies.own_extent(slot).moved(D::position(&bodies.pose(slot))), slot)
}

#[inline(always)]
fn fenced_box<D: Space>(
    bodies: &Bodies<D>,
    slot: u32,
    leeway: Leeway,
    fences: &mut FenceShare<'_, D>,
) -> Entry<D::Array> {
    let core = &bodies.cores[slot as usize];
    if let Some(region) = leeway.region(bodies, slot).filter(|_| core.flags.is_ball()) {
        fences.set(slot, region, true);
        return entry::<D>(Fenced::at_any_rotation(region, core.reach).bounds(), slot);
    }
    fences.remove(slot);
    fence(bodies, slot, leeway, fences)
        .map_or_else(|| plain_box(bodies, slot), |fenced| entry::<D>(fenced.bounds(), slot))
}

#[inline(always)]
fn is_plain<D: Space>(bodies: &Bodies<D>, slot: u32) -> bool {
    let telling = Flags::ALIVE | Flags::DISABLED | Flags::ZONED | Flags::MARGIN | Flags::SLENDER;
    bodies.cores[slot as usize].flags & telling == Flags::ALIVE
}

/// Where a body's position may go, and its box around that position.
#[derive(Clone, Copy)]
struct Fenced<V> {
    region: Aabb<V>,
    extent: Aabb<V>,
}

impl<V: Vector> Fenced<V> {
    #[inline(always)]
    fn at_any_rotation(region: Aabb<V>, reach: f32) -> Self {
        let reach = V::splat(reach * (1.0 + 2e-4) + turning_slack(&region));
        Self { region, extent: Aabb { min: -reach, max: reach } }
    }

    #[inline(always)]
    fn bounds(self) -> Aabb<V> {
        Aabb { min: self.region.min + self.extent.min, max: self.region.max + self.extent.max }
    }
}

#[inline(always)]
fn is_turning<D: Space>(bodies: &Bodies<D>, slot: u32) -> bool {
    !is_same_rotation::<D>(&bodies.previous(slot), &bodies.pose(slot))
}

/// Fences a body in, if it can have a fence.
#[inline(always)]
fn fence<D: Space>(
    bodies: &Bodies<D>,
    slot: u32,
    leeway: Leeway,
    fences: &mut FenceShare<'_, D>,
) -> Option<Fenced<D::Vector>> {
    let (core, region) = (&bodies.cores[slot as usize], leeway.region(bodies, slot)?);
    let may_turn = core.flags.is_ball() || is_turning(bodies, slot);
    // A door or a sword fills too little of the circle that it turns in.
    if !core.flags.is_ball() && may_turn && core.reach > 1.25 * bodies.extent(slot).size().max_element() {
        return None;
    }
    fences.set(slot, region, may_turn);
    Some(if may_turn {
        Fenced::at_any_rotation(region, core.reach)
    } else {
        Fenced { region, extent: bodies.extent(slot) }
    })
}

/// Covers a long slanted body with a row of boxes, so that it costs by its length and not by its area.
fn slices<D: Space>(bodies: &Bodies<D>, slot: u32, piece: f32, mut each: impl FnMut(Aabb<D::Vector>)) {
    const MOST: f32 = 256.0;
    let (form, whole) = (bodies.form(slot), bodies.extent(slot));
    let Some(spine) = D::spine(form.shape) else { return each(whole) };
    let [from, to] = spine.ends.map(|end| D::rotate(&form.pose, end));
    let run = (to - from).abs();
    let across = (0..D::Vector::AXES).map(|k| run[k]).sum::<f32>() - run.max_element();
    let count = (across / (piece + 4.0 * spine.radius)).min(MOST) as u32;
    if count < 2 || across == 0.0 {
        return each(whole);
    }
    let thickness = spine.radius + bodies.margin_reach(slot) + 2.0 * ROUNDING * D::reach(form.shape);
    for i in 0..count {
        let [a, b] = [i, i + 1].map(|i| from + (to - from) * (i as f32 / count as f32));
        each(Aabb { min: a.min(b), max: a.max(b) }.grown(thickness));
    }
}

/// The width of a smallish body, from a sample.
fn typical_size<D: Space>(bodies: &Bodies<D>) -> f32 {
    const SAMPLES: usize = 16;
    let mut reaches: [f32; SAMPLES] = core::array::from_fn(|i| {
        let slot = scattered(i, bodies.used) as u32;
        if bodies.has(slot, Flags::ALIVE) { bodies.cores[slot as usize].reach } else { f32::INFINITY }
    });
    reaches.sort_unstable_by(f32::total_cmp);
    let alive = reaches.partition_point(|reach| reach.is_finite());
    if alive == 0 { 0.0 } else { 2.0 * reaches[alive / 4] }
}

/// The place of a sample among `len` items: spaced by the golden ratio, so that no period in their order biases it.
pub(super) fn scattered(sample: usize, len: usize) -> usize {
    ((u64::from((sample as u32).wrapping_mul(0x9E37_79B9)) * len as u64) >> 32) as usize
}
