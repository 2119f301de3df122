use super::CollisionWorld;
use crate::results::{Contact, Contacts, LastHit};
use crate::space::Space;
use bevy_ecs::entity::Entity;
use raak::{BodyId, Error};

/// # Contacts
///
/// These describe the last step, whatever has changed since.
impl<D: Space> CollisionWorld<D> {
    /// Every contact.
    pub fn contacts(&self) -> Contacts<D> {
        Contacts(self.world.contacts())
    }

    /// The contacts that the step before did not have. Read the messages instead if a frame may have several steps.
    pub fn began(&self) -> Contacts<D> {
        Contacts(self.world.began())
    }

    /// The contacts of the step before that are gone, with their last geometry.
    pub fn ended(&self) -> Contacts<D> {
        Contacts(self.world.ended())
    }

    /// The first contact of each hit-once collider or zone with each target, with the attacker as `a`.
    pub fn strikes(&self) -> Contacts<D> {
        Contacts(self.world.strikes())
    }

    /// One entity's contacts, each with that entity as `a`.
    pub fn contacts_of(&self, entity: Entity) -> Contacts<D> {
        Contacts(self.world.contacts_of(self.body_or_none(entity)))
    }

    /// One entity's new contacts, earliest first, each with that entity as `a`.
    pub fn began_of(&self, entity: Entity) -> impl ExactSizeIterator<Item = Contact<D>> + use<D> {
        self.world.began_of(self.body_or_none(entity)).map(Contact)
    }

    /// The contact between two entities, with `a` first.
    pub fn contact_between(&self, a: Entity, b: Entity) -> Option<Contact<D>> {
        self.world.contact_between(self.body(a)?, self.body(b)?).map(Contact)
    }

    /// The contact of an entity that began most recently.
    pub fn last_hit(&self, entity: Entity) -> Option<LastHit<D>> {
        let body = self.body(entity)?;
        Some(LastHit(self.world.last_hit(body)?, *self.last_others.get(body.index())?))
    }

    /// Makes a hit-once collider forget whom it has struck.
    pub fn reset_strikes(&mut self, entity: Entity) -> Result<(), Error> {
        self.world.reset_strikes(self.body_or_fault(entity)?)
    }

    pub(crate) fn step(&mut self) {
        self.report = self.world.step();
        // Only a contact that fires an event can be a last hit.
        for body in self.world.began().flat_map(|contact| [contact.a(), contact.b()]) {
            if let Some(other) = self.world.last_hit(body).and_then(|hit| self.entity(hit.other())) {
                self.last_others.resize(self.last_others.len().max(body.index() + 1), Entity::PLACEHOLDER);
                self.last_others[body.index()] = other;
            }
        }
    }

    /// An entity without a body gets an id that names nothing.
    pub(super) fn body_or_none(&self, entity: Entity) -> BodyId {
        self.body(entity).unwrap_or(BodyId::from_bits(0))
    }
}
