//! The writes to a body that is in a world.

use crate::space::check_number;
use crate::store::{Bodies, Flags, Move};
use crate::{BodyId, Space, World, Zones};
use raak_broad::Layers;
use raak_narrow::internal::error;
use raak_narrow::{Error, ErrorKind, Placement};

/// # Moving and editing bodies
///
/// Each refuses a stale id and a value that is not finite or is past 1e9.
impl<D: Space> World<D> {
    /// Puts a body at a position, and keeps its rotation. Unless it is swept, it meets nothing on the way there.
    #[inline(always)]
    pub fn set_position(&mut self, id: BodyId, position: impl Into<D::Array>) -> Result<(), Error> {
        self.set_pose(id, position.into())
    }

    /// Moves a body by `delta`. If it goes far enough in a tick to skip something, it meets what it passes as well.
    ///
    /// Nothing blocks it, as things do in [`move_and_slide`](Self::move_and_slide).
    #[inline(always)]
    pub fn translate(&mut self, id: BodyId, delta: impl Into<D::Array>) -> Result<(), Error> {
        let (slot, delta) = (self.bodies.slot_of(id)?, D::Vector::from(delta.into()));
        crate::space::check_vector("delta", delta)?;
        let pose = self.bodies.pose(slot);
        let pose = D::with_position(&pose, D::position(&pose) + delta);
        self.journal.write_pose(&mut self.bodies, slot, pose, Move::Translation)
    }

    /// Puts a body at a pose, or at a position with the rotation that it has. Unless it is swept, it meets nothing on
    /// the way there.
    #[inline(always)]
    pub fn set_pose(&mut self, id: BodyId, pose: impl Placement<D>) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        let pose = pose.resolve(&self.bodies.pose(slot));
        self.journal.write_pose(&mut self.bodies, slot, pose, Move::Placement)
    }

    /// Sets many poses, or none if any is refused. The iterator is run twice.
    pub fn set_poses<P: Placement<D>>(
        &mut self,
        poses: impl IntoIterator<Item = (BodyId, P), IntoIter: Clone>,
    ) -> Result<(), Error> {
        let mut poses = poses.into_iter();
        poses.clone().try_for_each(|(id, pose)| self.checked_pose(id, pose).map(drop))?;
        poses.try_for_each(|(id, pose)| self.set_pose(id, pose))
    }

    /// Puts a body somewhere without its having travelled there: it leaves no sweep, and carries no rider. A position
    /// keeps its rotation.
    pub fn teleport(&mut self, id: BodyId, pose: impl Placement<D>) -> Result<(), Error> {
        let pose = self.checked_pose(id, pose)?;
        self.journal.teleport(&mut self.bodies, id.slot, pose);
        Ok(())
    }

    #[inline]
    fn checked_pose(&self, id: BodyId, pose: impl Placement<D>) -> Result<D::Pose, Error> {
        let pose = pose.resolve(&self.bodies.pose(self.bodies.slot_of(id)?));
        D::check_pose(&pose).map(|()| pose)
    }

    /// Gives a body another shape. Contacts that it still has continue.
    pub fn set_shape(&mut self, id: BodyId, shape: D::Shape) -> Result<(), Error> {
        let slot = self.edit(id)?;
        self.bodies.set_shape(slot, shape);
        Ok(())
    }

    /// Edits a body's shape in place, such as a tile or a pixel of it, and returns what `edit` does. It shows at once.
    ///
    /// What the closure has changed stays changed if it then fails or panics.
    #[doc(alias = "set_tile")]
    pub fn edit_shape<T>(
        &mut self,
        id: BodyId,
        edit: impl FnOnce(&mut D::Shape) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let slot = self.edit(id)?;
        // The body must hold the only reference, or the edit would copy the shape's data.
        let shape = self.bodies.take_shape(slot);
        edit(&mut Loan { bodies: &mut self.bodies, slot, shape }.shape)
    }

    /// Changes what a body is and what it collides with.
    pub fn set_layers(&mut self, id: BodyId, layers: Layers) -> Result<(), Error> {
        let slot = self.edit(id)?;
        self.bodies.set_layers(slot, layers);
        Ok(())
    }

    /// Changes a body's [margin](crate::Body::margin).
    pub fn set_margin(&mut self, id: BodyId, margin: f32) -> Result<(), Error> {
        check_number("margin", margin)?;
        let slot = self.edit(id)?;
        self.bodies.set_margin(slot, margin);
        Ok(())
    }

    /// Changes the game's own number for a body. Contacts show it from the next step.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        self.journal.note_edit(&mut self.bodies, slot);
        self.bodies.user_data[slot as usize] = user_data;
        Ok(())
    }

    /// Changes the layers that a body [wants events for](crate::Body::events_for), for contacts that begin from now on.
    pub fn set_events_for(&mut self, id: BodyId, layers: u32) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        self.bodies.muted.set(slot, !layers);
        Ok(())
    }

    /// Takes a body out of contacts and queries, or brings it back.
    ///
    /// It leaves no trail from where it was parked: its way starts at the first place that it is given in this tick.
    pub fn set_enabled(&mut self, id: BodyId, is_enabled: bool) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        if self.bodies.has(slot, Flags::DISABLED) == is_enabled {
            self.switch(id, Flags::DISABLED, !is_enabled)?;
            let parked = Flags::PARKED.when(!self.bodies.has(slot, Flags::JUMPED));
            self.bodies.set_flags(slot, Flags::WAY, false);
            self.bodies.set_flags(slot, Flags::JUMPED | parked, is_enabled);
        }
        Ok(())
    }

    /// Makes a body a [sensor](crate::Body::sensor), or solid.
    pub fn set_sensor(&mut self, id: BodyId, is_sensor: bool) -> Result<(), Error> {
        self.switch(id, Flags::SENSOR, is_sensor)
    }

    /// Turns [sweeping](crate::Body::swept) on or off.
    pub fn set_swept(&mut self, id: BodyId, is_swept: bool) -> Result<(), Error> {
        self.switch(id, Flags::SWEPT, is_swept)
    }

    /// Swaps in another set of zones. A zone with the same tag continues its contacts.
    pub fn set_zones(&mut self, id: BodyId, zones: &Zones<D>) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        if !self.bodies.extras.get(slot).map_or(zones.is_empty(), |extra| extra.zones.is_same(zones)) {
            self.edit(id)?;
            self.bodies.extras.get_or_add(slot).zones = zones.clone();
            self.bodies.classify(slot);
        }
        Ok(())
    }

    /// Reflects a body's shape and zones in its own y axis, or back.
    pub fn set_mirrored(&mut self, id: BodyId, is_mirrored: bool) -> Result<(), Error> {
        if self.bodies.has(self.bodies.slot_of(id)?, Flags::MIRRORED) != is_mirrored {
            let slot = self.edit(id)?;
            self.bodies.turn_round(slot);
        }
        Ok(())
    }

    /// Keeps two bodies, such as a bullet and its shooter, from colliding, or lets them again.
    #[doc(alias = "ignore")]
    pub fn set_exempt(&mut self, a: BodyId, b: BodyId, is_exempt: bool) -> Result<(), Error> {
        let (first, second) = (self.bodies.slot_of(a)?, self.bodies.slot_of(b)?);
        if a == b {
            return Err(error(
                ErrorKind::InvalidValue,
                format_args!("{a:?} is given twice; an exemption needs two bodies"),
            ));
        }
        self.journal.change(&mut self.bodies, first);
        self.bodies.set_exempt(first, second, is_exempt);
        self.bodies.set_exempt(second, first, is_exempt);
        Ok(())
    }

    /// Makes a hit-once body forget whom it has struck. Targets that it still touches are struck in the next step.
    pub fn reset_strikes(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        self.journal.change(&mut self.bodies, slot);
        if let Some(extra) = self.bodies.extras.get_mut(slot) {
            extra.struck.clear();
        }
        Ok(())
    }

    fn edit(&mut self, id: BodyId) -> Result<u32, Error> {
        let slot = self.bodies.slot_of(id)?;
        self.journal.edit(&mut self.bodies, slot);
        Ok(slot)
    }

    fn switch(&mut self, id: BodyId, flag: Flags, on: bool) -> Result<(), Error> {
        if self.bodies.has(self.bodies.slot_of(id)?, flag) != on {
            let slot = self.edit(id)?;
            self.bodies.set_flags(slot, flag, on);
        }
        Ok(())
    }
}

/// A body's shape in the game's hands. It goes back even if the game panics.
struct Loan<'a, D: Space> {
    bodies: &'a mut Bodies<D>,
    slot: u32,
    shape: D::Shape,
}

impl<D: Space> Drop for Loan<'_, D> {
    fn drop(&mut self) {
        self.bodies.set_shape(self.slot, core::mem::replace(&mut self.shape, D::ball(0.0)));
    }
}
