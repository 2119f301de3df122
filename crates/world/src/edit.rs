//! The writes to a body that is in a world.

use crate::bodies::{Flags, Move};
use crate::space::{ROUNDING, check_number, corners};
use crate::{BodyId, Space, World, Zones};
use raak_broad::Layers;
use raak_narrow::internal::{Aabb, error};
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
        self.bodies.write_pose(slot, pose, Move::Translation)
    }

    /// Puts a body at a pose, or at a position with the rotation that it has. Unless it is swept, it meets nothing on
    /// the way there.
    #[inline(always)]
    pub fn set_pose(&mut self, id: BodyId, pose: impl Placement<D>) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        let pose = pose.resolve(&self.bodies.pose(slot));
        self.bodies.write_pose(slot, pose, Move::Placement)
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
        self.bodies.teleport(id.slot, pose);
        Ok(())
    }

    #[inline]
    fn checked_pose(&self, id: BodyId, pose: impl Placement<D>) -> Result<D::Pose, Error> {
        let pose = pose.resolve(&self.bodies.pose(self.bodies.slot_of(id)?));
        D::check_pose(&pose).map(|()| pose)
    }

    /// Gives a body another shape. Contacts that it still has continue.
    pub fn set_shape(&mut self, id: BodyId, shape: D::Shape) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        self.bodies.edit(slot);
        self.bodies.put_shape(slot, shape);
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
        let slot = self.bodies.slot_of(id)?;
        // The body must hold the only reference, or the edit would copy the shape's data.
        let mut shape = self.bodies.take_shape(slot);
        let watch = D::watch_edits(&mut shape).filter(|_| !self.bodies.has(slot, Flags::LISTED | Flags::MIRRORED));
        let watch = watch.map(|watch| (watch, D::extent(&shape, &self.bodies.pose(slot))));
        edit(&mut Loan { world: self, slot, shape, watch }.shape)
    }

    /// Changes what a body is and what it collides with.
    pub fn set_layers(&mut self, id: BodyId, layers: Layers) -> Result<(), Error> {
        self.bodies.set_layers(self.bodies.slot_of(id)?, layers);
        Ok(())
    }

    /// Changes a body's [margin](crate::Body::margin).
    pub fn set_margin(&mut self, id: BodyId, margin: f32) -> Result<(), Error> {
        check_number("margin", margin)?;
        self.bodies.set_margin(self.bodies.slot_of(id)?, margin);
        Ok(())
    }

    /// Changes the game's own number for a body. Contacts show it from the next step.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        self.bodies.set_user_data(self.bodies.slot_of(id)?, user_data);
        Ok(())
    }

    /// Changes the layers that a body [wants events for](crate::Body::events_for), for contacts that begin from now on.
    pub fn set_events_for(&mut self, id: BodyId, layers: u32) -> Result<(), Error> {
        self.bodies.set_events_for(self.bodies.slot_of(id)?, layers);
        Ok(())
    }

    /// Takes a body out of contacts and queries, or brings it back.
    ///
    /// It leaves no trail from where it was parked: its way starts at the first place that it is given in this tick.
    pub fn set_enabled(&mut self, id: BodyId, is_enabled: bool) -> Result<(), Error> {
        self.bodies.set_enabled(self.bodies.slot_of(id)?, is_enabled);
        Ok(())
    }

    /// Makes a body a [sensor](crate::Body::sensor), or solid.
    pub fn set_sensor(&mut self, id: BodyId, is_sensor: bool) -> Result<(), Error> {
        self.bodies.switch(self.bodies.slot_of(id)?, Flags::SENSOR, is_sensor);
        Ok(())
    }

    /// Turns [sweeping](crate::Body::swept) on or off.
    pub fn set_swept(&mut self, id: BodyId, is_swept: bool) -> Result<(), Error> {
        self.bodies.switch(self.bodies.slot_of(id)?, Flags::SWEPT, is_swept);
        Ok(())
    }

    /// Puts one of a body's zones at another pose in the body's frame, until the next [`set_zones`](Self::set_zones).
    /// The tag must name exactly one. Like a change of shape, this leaves no sweep.
    pub fn set_zone_pose(&mut self, id: BodyId, tag: u32, pose: impl Into<D::Pose>) -> Result<(), Error> {
        self.set_zone_poses(id, [(tag, pose.into())])
    }

    /// Poses many zones by their tags, such as a skeleton's, or none if any is refused. Ascending tags are the quickest.
    pub fn set_zone_poses<P: Into<D::Pose>>(
        &mut self,
        id: BodyId,
        poses: impl IntoIterator<Item = (u32, P)>,
    ) -> Result<(), Error> {
        let (slot, staged) = (self.bodies.slot_of(id)?, &mut self.workspace.zone_poses);
        let zones = self.bodies.zones(slot);
        staged.clear();
        match self.bodies.zone_poses(slot) {
            [] => staged.extend(zones.placed().iter().map(|zone| zone.given.pose)),
            posed => staged.extend_from_slice(posed),
        }
        for (guess, (tag, pose)) in poses.into_iter().enumerate() {
            let (place, pose) = (zones.place_of(tag, guess)?, pose.into());
            zones.placed()[place].check_pose(&pose)?;
            staged[place] = pose;
        }
        self.bodies.pose_zones(slot, staged);
        Ok(())
    }

    /// Swaps in another set of zones, at that set's poses. A zone with the same tag continues its contacts.
    pub fn set_zones(&mut self, id: BodyId, zones: &Zones<D>) -> Result<(), Error> {
        self.bodies.set_zones(self.bodies.slot_of(id)?, zones);
        Ok(())
    }

    /// Reflects a body's shape and zones in its own y axis, or back.
    pub fn set_mirrored(&mut self, id: BodyId, is_mirrored: bool) -> Result<(), Error> {
        self.bodies.set_mirrored(self.bodies.slot_of(id)?, is_mirrored);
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
        self.bodies.set_exempt(first, second, is_exempt);
        Ok(())
    }

    /// Changes a body's [group](crate::Body::group).
    pub fn set_group(&mut self, id: BodyId, group: u32) -> Result<(), Error> {
        self.bodies.set_group(self.bodies.slot_of(id)?, group);
        Ok(())
    }

    /// Makes a hit-once body forget whom it has struck. Targets that it still touches are struck in the next step.
    pub fn reset_strikes(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.bodies.slot_of(id)?;
        self.bodies.change(slot);
        if self.bodies.extra(slot).is_some() {
            self.bodies.extra_mut(slot).struck.clear();
        }
        Ok(())
    }

    /// Has the next step test the bodies whose contacts with a map may depend on a part of it, given in its frame.
    fn disturb(&mut self, slot: u32, part: Aabb<D::Vector>) {
        let Self { bodies, grid, .. } = self;
        let (Some(role), pose) = (bodies.role(slot), bodies.pose(slot)) else { return };
        // The way out of a map reaches as far as the body is deep, also where margins forgive that.
        let depth = self.ledger.sheet().max_depth(slot, |slot| !D::is_convex(bodies.form(slot).shape));
        let range = 2.0 * depth.max(2.0 * bodies.max_forgiven()) + bodies.margin_reach(slot);
        let turned = D::extent(&D::block(part.size() * 0.5), &pose).moved(D::rotate(&pose, part.centre()));
        let region = turned.grown(range + ROUNDING * bodies.head(slot).reach()).moved(D::position(&pose));
        grid.for_each_in(corners::<D>(region), &|layers| layers.meets(role.layers), &mut |others| {
            let meets = |other: &&u32| **other != slot && grid.role(**other).is_some_and(|other| other.meets(role));
            others.iter().filter(meets).for_each(|&other| bodies.change(other));
            true
        });
    }
}

/// A body's shape in the game's hands. It goes back even if the game panics.
struct Loan<'a, D: Space> {
    world: &'a mut World<D>,
    slot: u32,
    shape: D::Shape,
    /// What `edited_since` takes, and the box that the shape had. That of a turned height field follows its heights.
    watch: Option<(u64, Aabb<D::Vector>)>,
}

impl<D: Space> Drop for Loan<'_, D> {
    fn drop(&mut self) {
        let pose = self.world.bodies.pose(self.slot);
        let watch = self.watch.filter(|&(_, extent)| D::extent(&self.shape, &pose) == extent);
        let edited = watch.and_then(|(watch, _)| D::edited_since(&self.shape, watch));
        self.world.bodies.put_shape(self.slot, core::mem::replace(&mut self.shape, D::ball(0.0)));
        match edited {
            Some(part) => self.world.disturb(self.slot, part),
            None => self.world.bodies.edit(self.slot),
        }
    }
}
