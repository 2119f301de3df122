//! The resource: a world of raak's, and which entity each of its bodies stands for.
//!
//! Changes flow one way. `read` copies them from the entities into the `tree`, and `write` from there into the bodies.

mod contacts;
mod crowd;
mod exemptions;
mod link;
mod mover;
mod query;
mod read;
mod riders;
mod skeleton;
mod tree;
mod write;

pub(crate) use contacts::Key;
pub use query::{Filter, Rewound};

use crate::events::Refused;
use crate::space::Space;
use crate::sync::Inbox;
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::{Entity, Resource};
use contacts::LastStep;
use exemptions::ExemptedBy;
use link::Link;
use raak::{BodyId, Error, ErrorKind, Report};
use raak_narrow::internal::error;
use raak_world::World;
use tree::{NodeId, Tree};

/// The bodies of all colliders, and what touched in the last step.
///
/// Systems reach it as [`Collisions`](crate::Collisions) or [`CollisionsMut`](crate::CollisionsMut). It borrows no
/// component, so it goes with any `Query`.
///
/// # Rollback
///
/// Save a clone with the entities, and put a clone of that back with them. A clone takes no notice of entities until
/// its `map_entities` is called or [`sync`](crate::sync) runs, so the two can be restored in any order.
#[derive(Clone, Debug, Resource)]
pub struct CollisionWorld<D: Space> {
    world: World<D>,
    tree: Tree<D>,
    exempted_by: ExemptedBy,
    inbox: Inbox<D>,
    last_step: LastStep<D>,
    /// The characters that have been moved since the last step.
    riders: Vec<NodeId>,
    /// The fixed bodies that have moved after one of those, and have yet to push them.
    pushers: Vec<BodyId>,
    /// The entities to read in the next sync, though nothing says that they have changed.
    unsure: Vec<Entity>,
    listed: Vec<NodeId>,
    pub(crate) standing: Standing,
    /// Whether a write since the last step can have begun a contact.
    pub(crate) has_news: bool,
    pub(crate) refusals: Vec<Refused>,
}

/// How far the entities are known to be those that were last read.
#[derive(Debug, PartialEq)]
pub(crate) enum Standing {
    /// They are being restored, so what happens to them means nothing.
    Restoring,
    /// The next sync reads them all.
    Unchecked,
    Current,
}

impl Clone for Standing {
    fn clone(&self) -> Self {
        Self::Restoring
    }
}

/// # The world behind
impl<D: Space> CollisionWorld<D> {
    /// raak's own world, for records, `why_not`, `to_svg` and the state hash. A body's user data is `Entity::to_bits`.
    pub fn world(&self) -> &World<D> {
        &self.world
    }

    /// An entity's body in [`world`](Self::world); `None` if it has no collider or was [`Refused`]. A collider that is
    /// switched on again gets a new one.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.link(entity)?.body()
    }

    /// The entity that a body stands for; `None` if the body is gone.
    pub fn entity(&self, body: BodyId) -> Option<Entity> {
        self.world.user_data(body).map(Entity::from_bits)
    }

    /// The [owner](crate::Owner) of an entity's collider, such as the one that a ray has hit; `None` if it has none.
    pub fn owner(&self, entity: Entity) -> Option<Entity> {
        Some(self.link(entity)?.owner)
    }

    /// The number of steps taken.
    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// Counts from the last step.
    pub fn report(&self) -> Report {
        self.last_step.report
    }

    /// Overrides the cell size, on which no result depends; `None` lets the world choose again.
    pub fn set_cell_size(&mut self, size: Option<f32>) -> Result<(), Error> {
        self.world.set_cell_size(size)
    }

    /// Limits the contacts of a step. The [`report`](Self::report) tells when some were left out.
    pub fn set_contact_budget(&mut self, contacts: Option<usize>) {
        self.world.set_contact_budget(contacts);
    }
}

impl<D: Space> CollisionWorld<D> {
    pub(crate) fn new() -> Self {
        let (world, tree, exempted_by, inbox, last_step, riders, pushers, unsure, listed, refusals) =
            Default::default();
        let (standing, has_news) = (Standing::Unchecked, false);
        Self {
            world,
            tree,
            exempted_by,
            inbox,
            last_step,
            riders,
            pushers,
            unsure,
            listed,
            standing,
            has_news,
            refusals,
        }
    }

    /// Whether the entity has a collider, or is above one.
    pub(crate) fn follows(&self, entity: Entity) -> bool {
        self.tree.find(entity).is_some()
    }

    fn link(&self, entity: Entity) -> Option<&Link<D>> {
        self.tree.link(self.tree.find(entity)?)
    }

    /// An entity's body, or why it has none.
    fn body_or_fault(&self, entity: Entity) -> Result<BodyId, Error> {
        self.body(entity).ok_or_else(|| {
            self.link(entity).and_then(|link| link.fault.clone()).unwrap_or_else(|| {
                error(ErrorKind::StaleId, format_args!("entity {entity} has no body; give it a Collider"))
            })
        })
    }
}

/// For a rollback that has spawned entities again under other ids. Call it once the entities are back.
impl<D: Space> MapEntities for CollisionWorld<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.tree.map_entities(mapper);
        self.exempted_by.map_entities(mapper);
        self.inbox.map_entities(mapper);
        self.last_step.map_entities(mapper);
        self.unsure.map_entities(mapper);
        for id in self.tree.ids() {
            let (body, user_data) = (self.tree.link(id).and_then(Link::body), self.tree[id].entity.to_bits());
            if let Some(body) = body.filter(|&body| self.world.user_data(body) != Some(user_data)) {
                self.world.set_user_data(body, user_data).expect("a link's body is in the world");
            }
        }
        self.standing = Standing::Unchecked;
    }
}
