//! Keeps one entity's body in line with its collider and transforms.

use crate::collider::{Collider, Nature};
use crate::placement::{Chain, Fit};
use crate::space::Space;
use bevy_ecs::entity::Entity;
use raak::{BodyId, Error};
use raak_world::{Body, World};

/// How a body gets to its new pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Travel {
    Sweep,
    Jump,
}

/// What was last read of an entity, and what the world holds for it.
#[derive(Debug)]
pub(super) struct Link<D: Space> {
    pub collider: Collider<D>,
    pub chain: Chain,
    /// Whether the entity has Bevy's `Disabled`.
    pub is_disabled: bool,
    /// Whether the body lacks a change of the collider or of `is_disabled`.
    pub is_edited: bool,
    /// The world's tick when the collider was added.
    pub born: u64,
    pub fault: Option<Error>,
    body: Option<(BodyId, Nature<D>)>,
    /// How the body's shape and zones were made from the collider's; `None` if they must be made again.
    fit: Option<Fit>,
}

impl<D: Space> Link<D> {
    pub fn new(collider: Collider<D>, born: u64) -> Self {
        let chain = Chain::default();
        Self { collider, chain, is_disabled: false, is_edited: true, born, fault: None, body: None, fit: None }
    }

    pub fn body(&self) -> Option<BodyId> {
        self.body.map(|(id, _)| id)
    }

    pub fn edit(&mut self, collider: &Collider<D>) {
        if !matches!((&self.collider.shape, &collider.shape), (Ok(old), Ok(new)) if D::is_same(old, new)) {
            self.fit = None;
        }
        self.collider.clone_from(collider);
        self.is_edited = true;
    }

    pub fn remove_body(&mut self, world: &mut World<D>) {
        if let Some((id, _)) = self.body.take() {
            world.remove(id);
        }
        self.fit = None;
    }

    /// Makes or updates the body. After an error it is half written, and must be removed.
    pub fn write(&mut self, world: &mut World<D>, entity: Entity, travel: Travel) -> Result<(), Error> {
        let (pose, fit) = self.chain.resolve::<D>()?;
        if self.is_edited || self.fit.as_ref() != Some(&fit) {
            self.rebuild(world, entity, pose, fit)?;
        }
        let Some(id) = self.body() else { return Ok(()) };
        // A body that comes back does not sweep from where it left.
        let is_enabled = world.record(id).is_some_and(|record| record.is_enabled());
        match travel {
            Travel::Sweep if is_enabled => world.set_pose(id, pose)?,
            Travel::Sweep | Travel::Jump => world.teleport(id, pose)?,
        }
        if std::mem::take(&mut self.is_edited) {
            let collider = &self.collider;
            world.set_layers(id, collider.layers)?;
            world.set_margin(id, collider.margin)?;
            world.set_events_for(id, collider.events_for)?;
            world.set_sensor(id, collider.is_sensor)?;
            world.set_swept(id, collider.is_swept)?;
            world.set_enabled(id, collider.is_enabled && !self.is_disabled)?;
        }
        Ok(())
    }

    /// Brings in all that depends on the fit.
    fn rebuild(&mut self, world: &mut World<D>, entity: Entity, pose: D::Pose, fit: Fit) -> Result<(), Error> {
        let mut nature = self.collider.nature;
        nature.one_way = nature.one_way.map(|direction| fit.normal::<D>(direction));
        if self.body.is_some_and(|(_, old)| old != nature) {
            self.remove_body(world);
        }

        let shape = || fit.shape::<D>(self.collider.shape.as_ref().map_err(Error::clone)?);
        let id = match self.body() {
            Some(id) if self.fit.as_ref() == Some(&fit) => id,
            Some(id) => world.set_shape(id, shape()?).map(|()| id)?,
            None => {
                self.is_edited = true;
                world.insert(nature.body(shape()?).pose(pose).user_data(entity.to_bits()))?
            }
        };
        self.body = Some((id, nature));
        world.set_zones(id, &fit.zones(&self.collider.zones)?)?;
        self.fit = Some(fit);
        Ok(())
    }
}

impl<D: Space> Nature<D> {
    fn body(self, shape: D::Shape) -> Body<D> {
        let body = if self.is_fixed { Body::fixed(shape) } else { Body::new(shape) };
        let body = if self.stops_at_solid { body.swept_to_first_solid() } else { body };
        let body = if self.hits_once { body.hit_once() } else { body };
        self.one_way.into_iter().fold(body, Body::one_way)
    }
}
