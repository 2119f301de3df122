//! What the mover leaves for the next step: the things that it touched, and the floor that it stands on.

use super::{Bodies, Flags};
use crate::body::ZoneKey;
use crate::{BodyId, Space};
use raak_narrow::internal::RawManifold;

/// Keeps a contact alive across the mover's skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold<D: Space> {
    pub other: BodyId,
    /// The holder's, then the other's.
    pub zones: [ZoneKey; 2],
    /// The contact lasts while the gap is below this.
    pub range: f32,
    /// A touch since the last step, from the holder to the other. It is reported even if they have parted.
    pub touch: Option<RawManifold<D>>,
    /// The share of the move at which that touch entered something that does not block; otherwise 1.
    pub time: f32,
}

/// What a mover stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footing<D: Space> {
    pub floor: BodyId,
    /// The floor's pose when it last carried the body.
    pub floor_pose: D::Pose,
    /// That of the body's last move.
    pub tick: u64,
    /// Whether the body has let go of this floor, to drop through it.
    pub is_dropping: bool,
}

impl<D: Space> Bodies<D> {
    pub fn holds(&self, slot: u32) -> &[Hold<D>] {
        self.extras.get(slot).map_or(&[], |extra| &extra.holds)
    }

    /// Either body's hold on the other, with its touch from the first to the second.
    pub fn hold_between(&self, [a, b]: [u32; 2], [zone_a, zone_b]: [ZoneKey; 2]) -> Option<Hold<D>> {
        let find = |slot, other, zones| {
            self.holds(slot).iter().find(|hold| hold.other == self.id(other) && hold.zones == zones)
        };
        let theirs =
            find(b, a, [zone_b, zone_a]).map(|hold| Hold { touch: hold.touch.map(RawManifold::flipped), ..*hold });
        match (find(a, b, [zone_a, zone_b]), theirs) {
            (Some(ours), Some(theirs)) => Some(Hold {
                range: ours.range.max(theirs.range),
                ..if ours.touch.is_some() { *ours } else { Hold { touch: theirs.touch, time: theirs.time, ..*ours } }
            }),
            (ours, theirs) => ours.copied().or(theirs),
        }
    }

    /// The first touch of a tick stays.
    pub fn hold(&mut self, slot: u32, new: Hold<D>) {
        self.change(slot);
        let holds = &mut self.extras.get_or_add(slot).holds;
        match holds.iter_mut().find(|hold| hold.other == new.other && hold.zones == new.zones) {
            Some(hold) if hold.touch.is_some() => hold.range = new.range,
            Some(hold) => *hold = new,
            None => holds.push(new),
        }
        self.set_flags(slot, Flags::HOLDS, true);
    }

    #[inline]
    pub fn set_footing(&mut self, slot: u32, footing: Option<Footing<D>>) {
        if let Some(floor) = footing.map(|footing| footing.floor.slot).filter(|&floor| !self.has(floor, Flags::RIDDEN))
        {
            self.set_flags(floor, Flags::RIDDEN, true);
        }
        if footing.is_some() || self.extra(slot).is_some() {
            self.extra_mut(slot).footing = footing;
        }
    }

    /// Parts a body from its floor, and from whoever stands on it.
    pub fn forget_footing(&mut self, id: BodyId) {
        if let Some(extra) = self.extras.get_mut(id.slot) {
            extra.footing = None;
        }
        if self.has(id.slot, Flags::RIDDEN) {
            for extra in self.extras.iter_mut() {
                extra.footing.take_if(|footing| footing.floor == id);
            }
            self.set_flags(id.slot, Flags::RIDDEN, false);
        }
    }
}
