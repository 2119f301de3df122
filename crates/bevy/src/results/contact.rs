use super::{ContactPoint, forward};
use crate::space::Space;
use bevy_ecs::entity::{Entity, EntityMapper, MapEntities};
use raak::Side;
use smallvec::SmallVec;
use std::sync::{Arc, OnceLock};

/// One side of a contact.
#[derive(Clone, Copy, Debug, MapEntities, PartialEq)]
pub(crate) struct Party {
    #[entities]
    pub entity: Entity,
    #[entities]
    pub owner: Entity,
}

/// A party for each body index.
#[derive(Clone, Debug, Default, MapEntities)]
pub(crate) struct Parties(#[entities] Vec<Party>);

impl Parties {
    #[inline]
    pub fn get(&self, body: raak::BodyId) -> Party {
        self.0[body.index()]
    }

    #[inline]
    pub fn set(&mut self, body: raak::BodyId, party: Party) {
        if self.0.len() <= body.index() {
            self.0.resize(body.index() + 1, party);
        }
        self.0[body.index()] = party;
    }

    #[inline]
    pub fn name<D: Space>(&self, contact: raak_world::Contact<D>, tick: u64) -> Contact<D> {
        Contact(contact, [self.get(contact.a()), self.get(contact.b())], tick)
    }
}

/// Two entities that touch, as a step saw them. Everything is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<D: Space>(pub(crate) raak_world::Contact<D>, [Party; 2], u64);

impl<D: Space> Contact<D> {
    /// The entity with the first collider, which may have been despawned. For an observer it is the one observed.
    pub fn a(&self) -> Entity {
        self.1[0].entity
    }

    /// The entity with the second collider, which may have been despawned.
    pub fn b(&self) -> Entity {
        self.1[1].entity
    }

    /// The [owner](crate::Owner) of `a`, such as the hero whose shield it is. Most colliders are their own.
    pub fn owner_a(&self) -> Entity {
        self.1[0].owner
    }

    /// The [owner](crate::Owner) of `b`.
    pub fn owner_b(&self) -> Entity {
        self.1[1].owner
    }

    /// The step that reports it, as [`tick`](crate::generic::CollisionWorld::tick) counts them. If a pair ends and
    /// begins in one step, it ends first.
    pub fn tick(&self) -> u64 {
        self.2
    }

    forward! {
        /// The layers that `a`, or its zone that touches, was on: a bit mask.
        layers_a -> u32;
        /// The layers that `b`, or its zone that touches, was on: a bit mask.
        layers_b -> u32;
        /// The tag of the zone of `a` that touches, or `None` for its own shape.
        zone_a -> Option<u32>;
        /// The tag of the zone of `b` that touches, or `None` for its own shape.
        zone_b -> Option<u32>;
        /// Which part, tile, edge or triangle of `a` is deepest in; 0 for a convex shape.
        part_a -> u32;
        /// Which part, tile, edge or triangle of `b` is deepest in; 0 for a convex shape.
        part_b -> u32;
        /// The unit vector from `a` to `b`. Moving `b` by `normal * depth` parts them.
        normal -> D::Vec;
        /// How far they overlap: 0 for a sweep's first touch, and negative for a gap that a margin or a skin spans.
        depth -> f32;
        /// The position of the deepest point.
        point -> D::Vec;
        /// The share of the tick at which a sweep first touched; 1 for other new contacts, and 0 for continuing ones.
        time -> f32;
        /// Whether neither side is a sensor or a zone.
        is_solid -> bool;
        /// The side of `b` that `a` hit. On a corner, the motion decides.
        side -> Side;
    }

    /// One or two points (3D: up to four), the deepest first.
    pub fn points(&self) -> impl ExactSizeIterator<Item = ContactPoint<D>> + use<D> {
        self.0.points().map(ContactPoint)
    }

    /// The same contact with `a` and `b` swapped.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self(self.0.flipped(), [self.1[1], self.1[0]], self.2)
    }

    /// The contact if it is between a member of the layers `a` and one of `b`, turned so that its `a` is the first.
    pub fn between(&self, a: u32, b: u32) -> Option<Self> {
        self.0.between(a, b).map(|turned| if turned.a() == self.0.a() { *self } else { self.flipped() })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Ended,
    Began,
    Strike,
}

/// What one step reported.
#[derive(Clone, Debug, Default)]
pub(crate) struct Events<D: Space> {
    lists: [Vec<Contact<D>>; 3],
    /// Each side of a new contact that wants it, and the contact's place. Built on first use.
    wanted: OnceLock<Vec<(Entity, usize)>>,
}

impl<D: Space> Events<D> {
    pub fn new(ended: Vec<Contact<D>>, mut began: Vec<Contact<D>>, strikes: Vec<Contact<D>>) -> Self {
        // Earliest first, so that a bullet is spent on the nearest thing in its way.
        if !began.is_sorted_by_key(Contact::time) {
            began.sort_by(|a, b| a.time().total_cmp(&b.time()));
        }
        Self { lists: [ended, began, strikes], wanted: OnceLock::new() }
    }

    pub fn of(&self, kind: Kind) -> &[Contact<D>] {
        &self.lists[kind as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.lists.iter().all(Vec::is_empty)
    }

    pub fn began_of(&self, entity: Entity) -> impl Iterator<Item = Contact<D>> {
        let began = self.of(Kind::Began);
        let wanted = self.wanted.get_or_init(|| {
            let sides = began.iter().zip(0..).flat_map(|(contact, at)| [(*contact, at), (contact.flipped(), at)]);
            let mut wanted: Vec<_> =
                sides.filter(|(side, _)| side.0.is_event_for_a()).map(|(side, at)| (side.a(), at)).collect();
            wanted.sort_unstable();
            wanted
        });
        let own = wanted[wanted.partition_point(|side| side.0 < entity)..].iter().take_while(move |it| it.0 == entity);
        own.map(move |&(_, at)| if began[at].a() == entity { began[at] } else { began[at].flipped() })
    }
}

impl<D: Space> MapEntities for Events<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.lists.iter_mut().flatten().for_each(|contact| contact.1.map_entities(mapper));
        self.wanted.take();
    }
}

/// An iterator over contacts or events, which does not borrow the world.
#[derive(Clone, Debug)]
pub struct Contacts<D: Space>(Source<D>);

#[derive(Clone, Debug)]
enum Source<D: Space> {
    Present {
        contacts: raak_world::Contacts<D>,
        parties: Arc<Parties>,
        tick: u64,
    },
    /// The earliest step is the last.
    Events {
        steps: SmallVec<[Arc<Events<D>>; 4]>,
        kind: Kind,
        at: usize,
    },
}

impl<D: Space> Contacts<D> {
    pub(crate) fn present(contacts: raak_world::Contacts<D>, parties: Arc<Parties>, tick: u64) -> Self {
        Self(Source::Present { contacts, parties, tick })
    }

    pub(crate) fn events<'a>(steps: impl IntoIterator<Item = &'a Arc<Events<D>>>, kind: Kind) -> Self {
        let mut steps: SmallVec<_> = steps.into_iter().cloned().collect();
        steps.reverse();
        Self(Source::Events { steps, kind, at: 0 })
    }

    /// Keeps the contacts between a member of the layers `a` and one of `b`, each turned so that its `a` is the first.
    pub fn between(self, a: u32, b: u32) -> impl Iterator<Item = Contact<D>> + Clone + use<D> {
        self.filter_map(move |contact| contact.between(a, b))
    }
}

impl<D: Space> Iterator for Contacts<D> {
    type Item = Contact<D>;

    #[inline]
    fn next(&mut self) -> Option<Contact<D>> {
        match &mut self.0 {
            Source::Present { contacts, parties, tick } => Some(parties.name(contacts.next()?, *tick)),
            Source::Events { steps, kind, at } => loop {
                if let Some(&contact) = steps.last()?.of(*kind).get(*at) {
                    *at += 1;
                    return Some(contact);
                }
                steps.pop();
                *at = 0;
            },
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = match &self.0 {
            Source::Present { contacts, .. } => contacts.len(),
            Source::Events { steps, kind, at } => steps.iter().map(|step| step.of(*kind).len()).sum::<usize>() - at,
        };
        (len, Some(len))
    }
}

impl<D: Space> ExactSizeIterator for Contacts<D> {}
