use crate::body::ZoneKey;
use crate::{BodyId, Space};

/// What is kept of a body's last hit. Tick 0 means that it has had none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HitRecord<D: Space> {
    /// In two halves, which keeps the record at 44 bytes.
    tick: [u32; 2],
    pub time: f32,
    pub other: BodyId,
    /// Its own, then the other's.
    pub zones: [ZoneKey; 2],
    pub point: D::Vector,
    pub normal: D::Vector,
}

impl<D: Space> HitRecord<D> {
    #[inline]
    pub fn at(tick: u64) -> Self {
        Self { tick: [(tick >> 32) as u32, tick as u32], ..Self::default() }
    }

    #[inline]
    pub fn tick(&self) -> u64 {
        u64::from(self.tick[0]) << 32 | u64::from(self.tick[1])
    }
}

impl<D: Space> Default for HitRecord<D> {
    #[inline]
    fn default() -> Self {
        let (point, normal) = Default::default();
        Self { tick: [0; 2], time: 0.0, other: BodyId::from_bits(0), zones: [ZoneKey::NONE; 2], point, normal }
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
        self.record.tick()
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
