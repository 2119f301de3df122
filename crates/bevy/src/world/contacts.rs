use super::CollisionWorld;
use crate::results::{Contact, Contacts, Events, Kind, LastHit, Parties, Party};
use crate::space::Space;
use bevy_ecs::entity::{Entity, EntityHashMap, EntityMapper, MapEntities};
use raak::{BodyId, Error, Report};
use std::sync::Arc;

/// What tells a contact from all others.
pub(crate) type Key = [(BodyId, Option<u32>); 2];

/// Whom the bodies stood for in the last step, and how that has changed since.
#[derive(Clone, Debug, Default)]
pub(super) struct LastStep<D: Space> {
    pub report: Report,
    events: Arc<Events<D>>,
    parties: Arc<Parties>,
    /// Whom each body last hit, which raak cannot tell once that body is gone.
    last_hit: Parties,
    arrivals: Vec<(BodyId, Party)>,
    departures: EntityHashMap<BodyId>,
    /// The contacts whose beginning observers were not told of, ascending.
    unheard: Vec<Key>,
}

impl<D: Space> LastStep<D> {
    pub fn note_arrival(&mut self, body: BodyId, party: Party) {
        self.arrivals.push((body, party));
    }

    pub fn note_departure(&mut self, entity: Entity, body: BodyId) {
        self.departures.entry(entity).or_insert(body);
    }
}

impl<D: Space> MapEntities for LastStep<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        Arc::make_mut(&mut self.events).map_entities(mapper);
        Arc::make_mut(&mut self.parties).map_entities(mapper);
        self.last_hit.map_entities(mapper);
        self.arrivals.iter_mut().for_each(|(_, party)| party.map_entities(mapper));
        self.departures = self.departures.iter().map(|(&entity, &body)| (mapper.get_mapped(entity), body)).collect();
    }
}

/// # Contacts
///
/// These describe the last step, whatever has changed since. A frame may have several steps or none, so
/// [`Collisions`](crate::Collisions) has its own calls for events, which give a system each one once.
impl<D: Space> CollisionWorld<D> {
    /// Every contact.
    pub fn contacts(&self) -> Contacts<D> {
        self.named(self.world.contacts())
    }

    /// The contacts that the step before did not have, earliest first.
    pub fn began(&self) -> Contacts<D> {
        Contacts::events([self.events()], Kind::Began)
    }

    /// The contacts of the step before that are gone, with their last geometry.
    pub fn ended(&self) -> Contacts<D> {
        Contacts::events([self.events()], Kind::Ended)
    }

    /// The first contact of each hit-once collider or zone with each target, with the attacker as `a`.
    pub fn strikes(&self) -> Contacts<D> {
        Contacts::events([self.events()], Kind::Strike)
    }

    /// One entity's contacts, each with that entity as `a`.
    pub fn contacts_of(&self, entity: Entity) -> Contacts<D> {
        self.named(self.world.contacts_of(self.stepped_body(entity).unwrap_or(BodyId::from_bits(0))))
    }

    /// The new contacts that an entity wants events for, earliest first, each with that entity as `a`.
    pub fn began_of(&self, entity: Entity) -> impl ExactSizeIterator<Item = Contact<D>> + use<D> {
        self.events().began_of(entity).collect::<Vec<_>>().into_iter()
    }

    /// The contact between two entities, with `a` first.
    pub fn contact_between(&self, a: Entity, b: Entity) -> Option<Contact<D>> {
        let contact = self.world.contact_between(self.stepped_body(a)?, self.stepped_body(b)?)?;
        Some(self.last_step.parties.name(contact, self.tick()))
    }

    /// The contact of an entity that began most recently.
    pub fn last_hit(&self, entity: Entity) -> Option<LastHit<D>> {
        let body = self.body(entity)?;
        Some(LastHit(self.world.last_hit(body)?, self.last_step.last_hit.get(body)))
    }

    /// Makes a hit-once collider forget whom it has struck.
    pub fn reset_strikes(&mut self, entity: Entity) -> Result<(), Error> {
        self.world.reset_strikes(self.body_or_fault(entity)?)
    }

    pub(crate) fn events(&self) -> &Arc<Events<D>> {
        &self.last_step.events
    }

    pub(crate) fn step(&mut self) {
        let Self { world, last_step: last, .. } = self;
        last.report = world.step();
        let name = |contacts: raak_world::Contacts<D>, parties: &Parties| {
            contacts.map(|contact| parties.name(contact, world.tick())).collect::<Vec<_>>()
        };
        let ended = name(world.ended(), &last.parties);
        if !last.arrivals.is_empty() {
            let parties = Arc::make_mut(&mut last.parties);
            last.arrivals.drain(..).for_each(|(body, party)| parties.set(body, party));
        }
        let began = name(world.began(), &last.parties);
        // Only a contact that fires an event can be a last hit.
        for [a, b] in began.iter().map(|contact| [contact.0.a(), contact.0.b()]) {
            for (own, other) in [(a, b), (b, a)] {
                if world.last_hit_body(own) == Some(other) {
                    last.last_hit.set(own, last.parties.get(other));
                }
            }
        }
        last.events = Arc::new(Events::new(ended, began, name(world.strikes(), &last.parties)));
        last.departures.clear();
        self.riders.clear();
        self.pushers.clear();
        self.has_news = false;
    }

    /// Whether neither collider has been despawned or switched off since the step.
    pub(crate) fn is_in_play(&mut self, contact: &Contact<D>) -> bool {
        self.read_inbox();
        self.write_changes();
        [contact.0.a(), contact.0.b()].iter().all(|&body| self.world.record(body).is_some_and(|it| it.is_enabled()))
    }

    pub(crate) fn unheard(&mut self) -> &mut Vec<Key> {
        &mut self.last_step.unheard
    }

    fn named(&self, contacts: raak_world::Contacts<D>) -> Contacts<D> {
        Contacts::present(contacts, self.last_step.parties.clone(), self.tick())
    }

    /// The body that the entity had in the last step, if it had one.
    fn stepped_body(&self, entity: Entity) -> Option<BodyId> {
        self.last_step.departures.get(&entity).copied().or_else(|| self.body(entity))
    }
}
