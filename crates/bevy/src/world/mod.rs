//! The resource: a world of raak's, and which entity each of its bodies stands for.

mod contacts;
mod link;
mod mover;
mod query;

pub(crate) use link::Travel;
pub use query::Filter;

use crate::collider::Collider;
use crate::events::Refused;
use crate::placement::Chain;
use crate::space::Space;
use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::prelude::{Entity, Resource};
use link::Link;
use raak::{BodyId, Error, ErrorKind, Report};
use raak_narrow::internal::error;
use raak_world::World;

/// The bodies of all colliders, and what touched in the last step.
///
/// Systems reach it as [`Collisions`](crate::Collisions) or [`CollisionsMut`](crate::CollisionsMut). It borrows no
/// component, so it goes with any `Query`.
#[derive(Debug, Resource)]
pub struct CollisionWorld<D: Space> {
    world: World<D>,
    links: EntityHashMap<Link<D>>,
    /// For each entity, the colliders that name it as exempt.
    exempted_by: EntityHashMap<EntityIndexSet>,
    /// By body index, whom the body last hit, which raak cannot tell once that body is gone.
    last_others: Vec<Entity>,
    report: Report,
    /// The entities whose descendants must jump in the next sync.
    pub(crate) teleported: Vec<Entity>,
    pub(crate) refusals: Vec<Refused>,
}

/// # The world behind
impl<D: Space> CollisionWorld<D> {
    /// raak's own world, for records, `why_not`, `to_svg` and the state hash. A body's user data is `Entity::to_bits`.
    pub fn world(&self) -> &World<D> {
        &self.world
    }

    /// An entity's body in [`world`](Self::world); `None` if it has no collider or was [`Refused`].
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.links.get(&entity)?.body()
    }

    /// The entity that a body stands for; `None` if the body is gone.
    pub fn entity(&self, body: BodyId) -> Option<Entity> {
        self.world.user_data(body).map(Entity::from_bits)
    }

    /// The number of steps taken.
    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// Counts from the last step.
    pub fn report(&self) -> Report {
        self.report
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
        Self {
            world: World::new(),
            links: EntityHashMap::new(),
            exempted_by: EntityHashMap::new(),
            last_others: Vec::new(),
            report: Report::default(),
            teleported: Vec::new(),
            refusals: Vec::new(),
        }
    }

    /// Whether no step has seen the entity's collider.
    pub(crate) fn is_new(&self, entity: Entity) -> bool {
        self.links.get(&entity).is_none_or(|link| link.born == self.world.tick())
    }

    /// Notes a new or changed collider, which [`place`](Self::place) then writes.
    pub(crate) fn describe(&mut self, entity: Entity, collider: &Collider<D>) {
        let link = self
            .links
            .entry(entity)
            .or_insert_with(|| Link::new(Collider { exempt: Vec::new(), ..collider.clone() }, self.world.tick()));
        let exempt = (link.collider.exempt != collider.exempt).then(|| std::mem::take(&mut link.collider.exempt));
        link.edit(collider);
        if let Some(old) = exempt {
            old.into_iter().for_each(|other| self.name_exempt(entity, other, false));
            collider.exempt.iter().for_each(|&other| self.name_exempt(entity, other, true));
        }
    }

    pub(crate) fn place(&mut self, entity: Entity, chain: &Chain, is_disabled: bool, travel: Travel) {
        let Some(link) = self.links.get_mut(&entity) else { return };
        link.is_edited |= std::mem::replace(&mut link.is_disabled, is_disabled) != is_disabled;
        // What the mover wrote must not come back rounded by the ancestors' transforms.
        if link.is_edited || link.chain != *chain {
            link.chain.own = chain.own;
            link.chain.ancestors.clone_from(&chain.ancestors);
            self.write(entity, travel);
        }
    }

    pub(crate) fn unlink(&mut self, entity: Entity) {
        if let Some(mut link) = self.links.remove(&entity) {
            link.remove_body(&mut self.world);
            link.collider.exempt.into_iter().for_each(|other| self.name_exempt(entity, other, false));
        }
    }

    /// Writes an entity's link into the world, or takes its body out and reports why.
    fn write(&mut self, entity: Entity, travel: Travel) {
        let Some(link) = self.links.get_mut(&entity) else { return };
        let before = link.body();
        if let Err(error) = link.write(&mut self.world, entity, travel) {
            link.remove_body(&mut self.world);
            if link.fault.replace(error.clone()).is_none_or(|told| told.kind() != error.kind()) {
                self.refusals.push(Refused { entity, error });
            }
            return;
        }
        link.fault = None;
        if link.body() != before {
            let naming = self.exempted_by.get(&entity).into_iter().flatten();
            let others: Vec<_> = link.collider.exempt.iter().chain(naming).copied().collect();
            others.into_iter().for_each(|other| self.write_exemption(entity, other));
        }
    }

    fn name_exempt(&mut self, entity: Entity, other: Entity, is_named: bool) {
        let naming = self.exempted_by.entry(other).or_default();
        if is_named {
            naming.insert(entity);
        } else if naming.swap_remove(&entity) && naming.is_empty() {
            self.exempted_by.remove(&other);
        }
        self.write_exemption(entity, other);
    }

    fn write_exemption(&mut self, a: Entity, b: Entity) {
        let names = |one, other| self.exempted_by.get(&other).is_some_and(|naming| naming.contains(&one));
        if let (Some(first), Some(second)) = (self.body(a), self.body(b)) {
            // Only an entity that names itself is refused, and it has no contact with itself anyway.
            _ = self.world.set_exempt(first, second, names(a, b) || names(b, a));
        }
    }

    /// An entity's body, or why it has none.
    fn body_or_fault(&self, entity: Entity) -> Result<BodyId, Error> {
        self.body(entity).ok_or_else(|| {
            self.links.get(&entity).and_then(|link| link.fault.clone()).unwrap_or_else(|| {
                error(ErrorKind::StaleId, format_args!("entity {entity} has no body; give it a Collider"))
            })
        })
    }
}
