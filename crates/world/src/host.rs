//! Hidden calls for a host with a hierarchy and names of its own, which is `bevy_raak`.

use crate::bodies::Move;
use crate::contacts::Marks;
use crate::space::corners;
use crate::{BodyId, Contact, Space, World};
use raak_narrow::Error;

#[doc(hidden)]
impl<D: Space> World<D> {
    /// Moves a character with its parent, which is travel and no jump. `floor_pose` is where the floor of its last move
    /// has been taken by the same motion, which must not carry it again.
    pub fn carry(&mut self, id: BodyId, pose: D::Pose, floor_pose: Option<D::Pose>) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        self.bodies.write_pose(slot, pose, Move::Walk)?;
        let footing = self.bodies.extra(slot).and_then(|extra| extra.footing).filter(|footing| !footing.is_dropping);
        if let (Some(mut footing), Some(floor_pose)) = (footing, floor_pose) {
            footing.floor_pose = floor_pose;
            self.bodies.extra_mut(slot).footing = Some(footing);
        }
        Ok(())
    }

    /// Whether a character's floor has moved since it last carried the character.
    pub fn has_ride_due(&self, id: BodyId) -> bool {
        let footing = self.bodies.find(id).and_then(|slot| self.bodies.extra(slot)?.footing);
        footing.is_some_and(|it| !it.is_dropping && self.pose(it.floor).is_some_and(|pose| pose != it.floor_pose))
    }

    /// The corners of a box around where a body was at the last step and where it is.
    pub fn way_bounds(&self, id: BodyId) -> Option<[D::Array; 2]> {
        let record = self.record(id)?;
        let bounds = |pose| D::extent(record.shape(), &pose).moved(D::position(&pose));
        Some(corners::<D>(bounds(record.previous_pose()).union(&bounds(record.pose()))))
    }

    /// The other body of [`last_hit`](Self::last_hit), without a search of the contacts.
    #[inline]
    pub fn last_hit_body(&self, id: BodyId) -> Option<BodyId> {
        Some(self.last_hits.get(self.bodies.find(id)?)?.other)
    }
}

#[doc(hidden)]
impl<D: Space> Contact<D> {
    /// Whether it has just begun, and `a` wants events for it.
    #[inline]
    pub fn is_event_for_a(&self) -> bool {
        self.marks & (Marks::NEW | Marks::A_DEAF) == Marks::NEW
    }
}
