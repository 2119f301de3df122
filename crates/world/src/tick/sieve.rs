//! The first test of a page's candidates, eight at a time: their bounding circles. For two plain balls it is the last.

use super::Scene;
use crate::Space;
use crate::contact::{List, PAGE_SLOTS, Pair, Stored};
use crate::store::{Core, Flags};
use alloc::vec::Vec;
use fearless_simd::{dispatch, f32x8, prelude::*, u32x8};
use raak_broad::internal::{keep_headroom, make_room, prefetch_item, prefetch_list, set_bits};
use raak_narrow::internal::{RawManifold, Vector};

const LANES: usize = 8;
/// The candidates whose verdicts fit in a word.
const BLOCK: usize = 64;

/// A pair whose shapes have yet to be tested.
#[derive(Clone, Copy, Default)]
pub(super) struct Pending {
    /// The place that is kept for its contact.
    pub at: u32,
    /// The classes of the two shapes, three bits each.
    pub kind: u8,
}

#[derive(Clone, Default)]
pub(super) struct Sieve {
    pub pending: Vec<Pending>,
    /// The pairs that need more than one test of two shapes, ascending.
    pub special: Vec<Pair>,
    lower: Circles,
    higher: Circles,
    /// The contacts that a block's pairs would have as balls.
    normals: [Column; 3],
    points: [Column; 3],
    depths: Column,
}

type Column = [[f32; LANES]; BLOCK / LANES];

/// A bit for each candidate of a block.
#[derive(Default)]
struct Verdicts {
    /// Their bounding circles overlap, or nearly.
    near: u64,
    /// They are plain balls, and their contact is in the columns.
    settled: u64,
    special: u64,
}

impl Sieve {
    pub fn reserve(&mut self, near: usize) {
        make_room(&mut self.pending, near);
        make_room(&mut self.special, near);
    }

    /// Adds to `found` the contacts of plain balls, and between them a stand-in for each pending pair.
    pub fn sift<D: Space>(
        &mut self,
        scene: &Scene<'_, D>,
        page: usize,
        candidates: &[Pair],
        old: &List<D>,
        found: &mut List<D>,
    ) {
        let capacities = [self.pending.capacity(), self.special.capacity()];
        self.pending.clear();
        self.special.clear();
        dispatch!(scene.simd, simd => self.sift_blocks(simd, scene, page, candidates, old, found));
        keep_headroom(&mut self.pending, capacities[0]);
        keep_headroom(&mut self.special, capacities[1]);
    }

    #[inline(always)]
    fn sift_blocks<S: Simd, D: Space>(
        &mut self,
        simd: S,
        scene: &Scene<'_, D>,
        page: usize,
        candidates: &[Pair],
        old: &List<D>,
        found: &mut List<D>,
    ) {
        let (cores, own) = (&scene.bodies.cores[..], &scene.bodies.cores[page * PAGE_SLOTS..]);
        let load = |pair: &Pair| prefetch_item(cores, pair.higher() as usize);
        // The merge reads these next. A share for each block keeps the memory busy, and never floods it.
        let is_needed = scene.bodies.is_large() && scene.has_all_changed;
        let share = (old.contacts.len() * BLOCK / (candidates.len() + 1)).min(BLOCK) + 1;
        let mut shares = old.contacts[..if is_needed { old.contacts.len() } else { 0 }].chunks(share);
        for (turn, block) in candidates.chunks(BLOCK).enumerate() {
            let next = candidates.get((turn + 1) * BLOCK..).unwrap_or_default();
            let mut gather = |lane: usize, pair: Pair| {
                self.lower.set(lane, &own[pair.place_in_page()]);
                self.higher.set(lane, &cores[pair.higher() as usize]);
            };
            if let (Some(block), Some(next)) = (block.first_chunk::<BLOCK>(), next.first_chunk::<BLOCK>()) {
                for lane in 0..BLOCK {
                    load(&next[lane]);
                    gather(lane, block[lane]);
                }
            } else {
                next.iter().for_each(load);
                block.iter().zip(0..BLOCK).for_each(|(&pair, lane)| gather(lane, pair));
            }
            shares.next().map(prefetch_list);
            let mut verdicts = Verdicts::default();
            for row in 0..block.len().div_ceil(LANES).min(BLOCK / LANES) {
                self.measure::<S, D>(simd, row, &mut verdicts);
            }
            verdicts.near &= u64::MAX >> (BLOCK - block.len());
            verdicts.special &= u64::MAX >> (BLOCK - block.len());
            self.hand_out(scene, page, block, verdicts, found);
        }
    }

    /// The arithmetic of [`RawManifold::of_balls`], in the same order, so that the bits are the same.
    #[inline(always)]
    fn measure<S: Simd, D: Space>(&mut self, simd: S, row: usize, verdicts: &mut Verdicts) {
        let (a, b) = (self.lower.row(simd, row), self.higher.row(simd, row));
        let offset = [b.centre[0] - a.centre[0], b.centre[1] - a.centre[1], b.centre[2] - a.centre[2]];
        let mut square = offset[0] * offset[0];
        for k in 1..D::Vector::AXES {
            square += offset[k] * offset[k];
        }
        let (distance, reach) = (square.sqrt(), a.reach + b.reach);
        let depth = reach - distance;
        for k in 0..D::Vector::AXES {
            let normal = offset[k] / distance;
            normal.store_slice(&mut self.normals[k][row]);
            (a.centre[k] + normal * (a.reach - depth * 0.5)).store_slice(&mut self.points[k][row]);
        }
        depth.store_slice(&mut self.depths[row]);

        let flags = a.flags | b.flags;
        let are_plain = (flags & (Flags::CLASS | Flags::SPECIAL).0).simd_eq(0);
        let settled = are_plain & depth.simd_gt(0.0) & distance.simd_gt(RawManifold::<D>::LEAST_DISTANCE);
        verdicts.near |= square.simd_le(reach * reach * 1.0001).to_bitmask() << (row * LANES);
        verdicts.settled |= settled.to_bitmask() << (row * LANES);
        verdicts.special |= (flags & Flags::SPECIAL.0).simd_gt(0).to_bitmask() << (row * LANES);
    }

    #[inline(always)]
    fn hand_out<D: Space>(
        &mut self,
        scene: &Scene<'_, D>,
        page: usize,
        block: &[Pair],
        Verdicts { mut near, settled, mut special }: Verdicts,
        found: &mut List<D>,
    ) {
        let slots = |lane: usize| block[lane].slots(page);
        if scene.has_unchanged {
            let unchanged = |lane: usize| u64::from(!scene.either_has(slots(lane), Flags::CHANGED)) << lane;
            let unchanged = set_bits(near | special).fold(0, |bits, lane| bits | unchanged(lane));
            (near, special) = (near & !unchanged, special & !unchanged);
        }
        if special != 0 {
            self.keep_special(scene, page, block, special, near);
        }
        let (kept, first) = (near & !special, found.contacts.len());
        let contacts = set_bits(kept).map(|lane| self.contact(block[lane], lane));
        match scene.bodies.is_large() {
            true => found.contacts.extend(contacts.map(|stored| with_generation(stored, &scene.bodies.cores))),
            false => found.contacts.extend(contacts),
        }
        for lane in set_bits(kept & !settled) {
            let ([a, b], at) = (slots(lane), first as u32 + (kept & !(u64::MAX << lane)).count_ones());
            prefetch_item(&scene.bodies.shapes, a as usize);
            prefetch_item(&scene.bodies.shapes, b as usize);
            self.pending.push(Pending { at, kind: self.lower.class(lane) << 3 | self.higher.class(lane) });
        }
    }

    /// Bodies that sweep, or that the mover holds together, may have a contact though their circles are apart.
    #[inline(never)]
    fn keep_special<D: Space>(&mut self, scene: &Scene<'_, D>, page: usize, block: &[Pair], special: u64, near: u64) {
        let (mut kept, mut count) = ([Pair::NONE; BLOCK], 0);
        for lane in set_bits(special) {
            let slots = block[lane].slots(page);
            let looks_back = scene.either_has(slots, Flags::SWEEPS | Flags::HOLDS);
            kept[count] = block[lane];
            count += usize::from(if looks_back { scene.may_touch(slots) } else { near >> lane & 1 == 1 });
        }
        self.special.extend_from_slice(&kept[..count]);
    }

    #[inline(always)]
    fn contact<D: Space>(&self, pair: Pair, lane: usize) -> Stored<D> {
        let vector = |columns: &[Column; 3]| D::Vector::from_fn(|k| columns[k].as_flattened()[lane]);
        let depth = self.depths.as_flattened()[lane];
        Stored::plain(pair, &RawManifold::single(vector(&self.normals), vector(&self.points), depth))
    }
}

#[inline(always)]
fn with_generation<D: Space>(stored: Stored<D>, cores: &[Core<D>]) -> Stored<D> {
    Stored { generation: cores[stored.pair.higher() as usize].generation.try_into().unwrap_or(0), ..stored }
}

impl<D: Space> Scene<'_, D> {
    /// Starts to load the bodies of a page's first block. Each block does so for the next.
    pub(super) fn prefetch_first_block(&self, page: usize, candidates: &[Pair]) {
        let slots = candidates.iter().take(BLOCK).flat_map(|pair| pair.slots(page));
        slots.for_each(|slot| prefetch_item(&self.bodies.cores, slot as usize));
    }
}

/// The bounding circles of one side of a block's pairs.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Circles {
    /// The first four words of each record, which are one load.
    heads: [[[u32; 4]; LANES]; BLOCK / LANES],
    z: Column,
}

/// Eight of them.
struct Row<S: Simd> {
    flags: u32x8<S>,
    reach: f32x8<S>,
    centre: [f32x8<S>; 3],
}

impl Circles {
    #[inline(always)]
    fn set<D: Space>(&mut self, lane: usize, core: &Core<D>) {
        let centre = D::position(&core.pose);
        self.heads.as_flattened_mut()[lane] =
            [core.flags.0, core.reach.to_bits(), centre[0].to_bits(), centre[1].to_bits()];
        if D::Vector::AXES > 2 {
            self.z.as_flattened_mut()[lane] = centre[2];
        }
    }

    #[inline(always)]
    fn class(&self, lane: usize) -> u8 {
        Flags(self.heads.as_flattened()[lane][0]).class()
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> Row<S> {
        let (halves, _) = self.heads[row].as_flattened().as_chunks();
        let (low, high) = (simd.load_four_interleaved_u32x4(&halves[0]), simd.load_four_interleaved_u32x4(&halves[1]));
        let (x, y) = (low[2].combine(high[2]).bitcast(), low[3].combine(high[3]).bitcast());
        let centre = [x, y, f32x8::from_slice(simd, &self.z[row])];
        Row { flags: low[0].combine(high[0]), reach: low[1].combine(high[1]).bitcast(), centre }
    }
}
