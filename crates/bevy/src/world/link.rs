//! Keeps one entity's body in line with its collider and transforms.

use super::riders::Character;
use crate::collider::{Collider, Settings};
use crate::placement::Fit;
use crate::space::Space;
use bevy_ecs::entity::{Entity, MapEntities};
use bevy_transform::components::Transform;
use raak::{BodyId, Error};
use raak_world::{Body, World, Zones};

bitflags::bitflags! {
    /// Why a node's body is out of date.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(super) struct Changes: u8 {
        /// It is listed. If that is all, its owner may be another.
        const LISTED = 1;
        /// Its transform, or one above it, has changed.
        const MOVED = 1 << 1;
        /// One above it has.
        const CARRIED = 1 << 2;
        /// A transform or a parent was inserted, which is no move for a body that no step has seen yet.
        const PLACED = 1 << 3;
        const JUMPED = 1 << 4;
        const EDITED = 1 << 5;
        /// It was switched on again.
        const REVIVED = 1 << 6;
    }
}

/// What was last read of an entity's collider, and what the world holds for it.
#[derive(Clone, Debug, MapEntities)]
pub(super) struct Link<D: Space> {
    #[entities]
    pub collider: Collider<D>,
    #[entities]
    pub owner: Entity,
    /// Its global transform, if a gap in the hierarchy keeps Bevy from updating that.
    pub stranded: Option<Box<Transform>>,
    pub character: Option<Box<Character<D>>>,
    /// The world's tick when it was last spawned, switched on, teleported, or placed while it was off.
    pub started: u64,
    /// The tick of its last teleport.
    pub teleported: Option<u64>,
    pub fault: Option<Error>,
    body: Option<(BodyId, Nature<D>)>,
    /// How the body's shape and zones were made from the collider's; `None` if they must be made again.
    fit: Option<Fit>,
    /// The collider's zones as the game has posed them, if they are scaled.
    posed: Option<Zones<D>>,
}

/// The settings that a body keeps for life.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Nature<D: Space> {
    is_fixed: bool,
    stops_at_solid: bool,
    stopped_by: u32,
    hits_once: bool,
    one_way: Option<D::Array>,
}

/// What an entity's place in the hierarchy makes of its body.
pub(super) struct Place<D: Space> {
    pub entity: Entity,
    pub pose: D::Pose,
    pub fit: Fit,
    pub group: u32,
    pub is_disabled: bool,
    /// Where the hierarchy has taken the floor of a character.
    pub floor_pose: Option<D::Pose>,
}

impl<D: Space> Link<D> {
    pub fn new(collider: Collider<D>, owner: Entity, started: u64) -> Self {
        let (stranded, character, teleported, fault, body, fit, posed) = Default::default();
        Self { collider, owner, stranded, character, started, teleported, fault, body, fit, posed }
    }

    pub fn body(&self) -> Option<BodyId> {
        self.body.map(|(id, _)| id)
    }

    /// Returns whether the collider differs from the one that it had.
    pub fn edit(&mut self, collider: &Collider<D>) -> bool {
        let (old, new) = (&self.collider.geometry, &collider.geometry);
        let has_shape = match (&old.shape, &new.shape) {
            (Ok(old), Ok(new)) => D::is_same(old, new),
            (old, new) => old == new,
        };
        let has_geometry = has_shape && old.zones == new.zones;
        if has_geometry && self.collider.settings == collider.settings {
            return false;
        }
        self.fit.take_if(|_| !has_geometry);
        self.collider.clone_from(collider);
        true
    }

    pub fn fit(&self) -> Option<&Fit> {
        self.fit.as_ref()
    }

    pub fn remove_body(&mut self, world: &mut World<D>) {
        if let Some((id, _)) = self.body.take() {
            world.remove(id);
        }
        self.fit = None;
        self.character.iter_mut().for_each(|character| character.forget_floor());
    }

    /// Under a scale, a zone's shape depends on its rotation, so the set is made anew.
    pub fn pose_zones<P: Into<D::Isometry>>(
        &mut self,
        world: &mut World<D>,
        body: BodyId,
        poses: impl IntoIterator<Item = (u32, P)>,
    ) -> Result<(), Error> {
        let poses = poses.into_iter().map(|(tag, pose)| (tag, D::pose_of(pose.into())));
        let Some(fit) = self.fit.as_ref().filter(|fit| !fit.is_none()) else {
            return world.set_zone_poses(body, poses);
        };
        let posed = self.posed.as_ref().unwrap_or(&self.collider.geometry.zones).posed(poses)?;
        world.set_zones(body, &fit.zones(&posed)?)?;
        self.posed = Some(posed);
        Ok(())
    }

    /// Makes or updates the body. Returns whether that can have begun a contact. After an error the body is half
    /// written, and must be removed.
    pub fn write(&mut self, world: &mut World<D>, place: Place<D>, mut changes: Changes) -> Result<bool, Error> {
        let (tick, is_on) = (world.tick(), self.collider.settings.is_enabled && !place.is_disabled);
        let record = self.body().and_then(|id| world.record(id));
        let (was_on, was_at) = record.map_or((false, None), |record| (record.is_enabled(), Some(record.pose())));
        let (is_moved, is_revived) = (changes.contains(Changes::MOVED), changes.contains(Changes::REVIVED));
        let is_jump = changes.contains(Changes::JUMPED)
            || (changes.contains(Changes::PLACED) && (is_revived || self.started == tick))
            || (is_moved && if is_revived { self.teleported != Some(tick) } else { !was_on });
        // If the game has given it no start in this tick, the first place that it gives will be one.
        let is_parked = is_revived && !is_jump && self.started != tick;
        if is_jump || is_revived {
            self.started = tick;
        }

        let nature = Nature::of(&self.collider.settings, &place.fit);
        if is_revived || self.body.is_some_and(|(_, old)| old != nature) {
            self.remove_body(world);
        }
        let id = match self.body() {
            Some(id) => id,
            None => {
                // One that was teleported, switched on and moved sweeps from where the teleport put it.
                let start = was_at.filter(|_| is_revived && !is_jump).unwrap_or(place.pose);
                let body = nature.body(D::ball(0.0)).pose(start).user_data(place.entity.to_bits());
                let id = world.insert(if is_parked { body.disabled() } else { body })?;
                self.body = Some((id, nature));
                changes =
                    Changes::EDITED | if start == place.pose { Changes::empty() } else { changes & Changes::MOVED };
                id
            }
        };

        let is_refitted = self.fit.as_ref() != Some(&place.fit);
        if is_refitted {
            let geometry = &self.collider.geometry;
            world.set_shape(id, place.fit.shape::<D>(geometry.shape.as_ref().map_err(Error::clone)?)?)?;
            world.set_zones(id, &place.fit.zones(&geometry.zones)?)?;
            (self.fit, self.posed) = (Some(place.fit), None);
        }
        // What the mover wrote must not come back rounded by the ancestors' transforms, so an edit writes no pose.
        let is_moved = changes.contains(Changes::MOVED);
        if is_moved && is_jump {
            world.teleport(id, place.pose)?;
        } else if changes.contains(Changes::CARRIED) && self.character.is_some() {
            world.carry(id, place.pose, place.floor_pose)?;
        } else if is_moved {
            world.set_pose(id, place.pose)?;
        }
        world.set_group(id, place.group)?;
        let is_edited = changes.contains(Changes::EDITED);
        if is_edited {
            let settings = &self.collider.settings;
            world.set_layers(id, self.collider.get_layers())?;
            world.set_margin(id, settings.margin)?;
            world.set_events_for(id, settings.events_for)?;
            world.set_sensor(id, settings.is_sensor)?;
            world.set_swept(id, settings.is_swept)?;
            world.set_enabled(id, is_on)?;
        }
        Ok(is_on && (is_edited || is_refitted || (is_moved && was_at != Some(place.pose))))
    }
}

impl<D: Space> Nature<D> {
    fn of(&Settings { is_fixed, stops_at_solid, stopped_by, hits_once, one_way, .. }: &Settings, fit: &Fit) -> Self {
        let one_way = one_way.map(|direction| fit.normal::<D>(D::truncate(direction)));
        Self { is_fixed, stops_at_solid, stopped_by, hits_once, one_way }
    }

    fn body(self, shape: D::Shape) -> Body<D> {
        let body = if self.is_fixed { Body::fixed(shape) } else { Body::new(shape) };
        let body = if self.stops_at_solid { body.swept_to_first_solid() } else { body };
        let body = if self.stopped_by != 0 { body.swept_to_first(self.stopped_by) } else { body };
        let body = if self.hits_once { body.hit_once() } else { body };
        self.one_way.into_iter().fold(body, Body::one_way)
    }
}
