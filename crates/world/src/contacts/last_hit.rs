use crate::body::ZoneKey;
use crate::runs::Runs;
use crate::{BodyId, Space};
use alloc::vec::Vec;
use raak_broad::internal::{make_room, prefetch};

/// What is kept of a body's last hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HitRecord<D: Space> {
    pub tick: u64,
    pub time: f32,
    pub other: BodyId,
    /// Its own, then the other's.
    pub zones: [ZoneKey; 2],
    pub point: D::Vector,
    pub normal: D::Vector,
}

/// The part that every hit has. Tick 0 means that there has been none.
#[derive(Clone, Copy, Debug, Default)]
struct Common<D: Space> {
    tick_low: u32,
    other: [u32; 2],
    point: D::Vector,
    normal: D::Vector,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Rare {
    tick_high: u32,
    time: f32,
    zones: [ZoneKey; 2],
}

/// Of a hit that was not swept and has no zone.
const PLAIN: Rare = Rare { tick_high: 0, time: 1.0, zones: [ZoneKey::NONE; 2] };

impl Default for Rare {
    fn default() -> Self {
        PLAIN
    }
}

#[derive(Debug, Default)]
pub(crate) struct LastHits<D: Space> {
    common: Vec<Common<D>>,
    /// Empty until a hit is not [`PLAIN`].
    rare: Vec<Rare>,
}

crate::reusing_clone!(LastHits<D: Space> { common, rare });

impl<D: Space> LastHits<D> {
    pub fn admit(&mut self, slots: usize) {
        make_room(&mut self.common, slots);
        self.common.resize_with(slots.max(self.common.len()), Common::default);
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<HitRecord<D>> {
        let Common { tick_low, other: [other, generation], point, normal } = *self.common.get(slot as usize)?;
        let Rare { tick_high, time, zones } = self.rare.get(slot as usize).copied().unwrap_or(PLAIN);
        let tick = u64::from(tick_high) << 32 | u64::from(tick_low);
        (tick > 0).then_some(HitRecord { tick, time, other: BodyId { slot: other, generation }, zones, point, normal })
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u32, HitRecord { tick, time, other, zones, point, normal }: HitRecord<D>) {
        self.common[slot as usize] =
            Common { tick_low: tick as u32, other: [other.slot, other.generation], point, normal };
        let rare = Rare { tick_high: (tick >> 32) as u32, time, zones };
        if slot as usize >= self.rare.len() {
            if rare == PLAIN {
                return;
            }
            make_room(&mut self.rare, self.common.len());
            self.rare.resize(self.common.len(), PLAIN);
        }
        self.rare[slot as usize] = rare;
    }

    #[inline]
    pub fn forget(&mut self, slot: u32) {
        self.common.get_mut(slot as usize).into_iter().for_each(|hit| hit.tick_low = 0);
        self.rare.get_mut(slot as usize).into_iter().for_each(|hit| *hit = PLAIN);
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        prefetch(&self.common, slot as usize);
    }

    pub fn pack(&self, runs: &Runs, packed: &mut Self) {
        runs.pack(&self.common, &mut packed.common);
        runs.pack(&self.rare, &mut packed.rare);
    }

    pub fn unpack(&mut self, runs: &Runs, packed: &Self) {
        runs.unpack(&packed.common, &mut self.common);
        runs.unpack(&packed.rare, &mut self.rare);
    }

    pub fn shift_origin(&mut self, origin: D::Vector) {
        self.common.iter_mut().for_each(|hit| hit.point -= origin);
    }
}

/// The contact of a body that began most recently. It is kept after the two part, and after the other is removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastHit<D: Space> {
    pub(crate) record: HitRecord<D>,
    pub(crate) is_touching: bool,
}

impl<D: Space> LastHit<D> {
    /// The other body, which may have been removed.
    pub fn other(&self) -> BodyId {
        self.record.other
    }

    /// The step in which the contact began. It equals [`World::tick`](crate::World::tick) until the next step.
    pub fn tick(&self) -> u64 {
        self.record.tick
    }

    /// The share of that tick at which it began; 1 unless it was swept.
    pub fn time(&self) -> f32 {
        self.record.time
    }

    /// Where it began, in world space.
    pub fn point(&self) -> D::Array {
        self.record.point.into()
    }

    /// The unit vector from this body to the other when it began, as in [`World::contacts_of`](crate::World::contacts_of).
    pub fn normal(&self) -> D::Array {
        self.record.normal.into()
    }

    /// The tag of this body's zone that was hit, or `None` for its own shape.
    pub fn zone(&self) -> Option<u32> {
        self.record.zones[0].tag()
    }

    /// The tag of the other body's zone, or `None` for its own shape.
    pub fn other_zone(&self) -> Option<u32> {
        self.record.zones[1].tag()
    }

    /// Whether the last step still found the contact.
    pub fn is_touching(&self) -> bool {
        self.is_touching
    }
}
