//! What the plugin reads of the entities, disabled ones included.

use crate::collider::{Collider, Owner};
use crate::space::Space;
use bevy_ecs::archetype::Archetype;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use bevy_transform::components::{GlobalTransform, Transform};

type Parts<D> = (
    Option<&'static Transform>,
    Option<&'static ChildOf>,
    Option<&'static Collider<D>>,
    Has<Owner>,
    &'static Archetype,
);
type Watched<D> = (Entity, Option<Ref<'static, Transform>>, Ref<'static, Collider<D>>);

#[derive(SystemParam)]
pub(super) struct Queries<'w, 's, D: Space> {
    all: Query<'w, 's, Parts<D>>,
    globals: Query<'w, 's, &'static GlobalTransform>,
    colliders: Query<'w, 's, Watched<D>>,
    parents: Query<'w, 's, (Entity, Ref<'static, Transform>), With<Children>>,
    filters: Res<'w, DefaultQueryFilters>,
    ticks: SystemChangeTick,
}

/// Notices are read between syncs, so changes count from the last sync, and not from the queries' last use.
pub(crate) struct Entities<'w, 's, D: Space> {
    pub(super) queries: Queries<'w, 's, D>,
    pub(super) last_sync: Tick,
}

/// What a body is made from.
pub(crate) struct Reading<'a, D: Space> {
    pub transform: Option<&'a Transform>,
    pub parent: Option<Entity>,
    pub collider: Option<&'a Collider<D>>,
    pub is_owner: bool,
    pub is_disabled: bool,
}

impl<D: Space> Entities<'_, '_, D> {
    pub fn now(&self) -> Tick {
        self.queries.ticks.this_run()
    }

    /// `None` if the entity is gone.
    pub fn get(&self, entity: Entity) -> Option<Reading<'_, D>> {
        let (transform, parent, collider, is_owner, archetype) = self.queries.all.get(entity).ok()?;
        let is_disabled = self.queries.filters.disabling_ids().any(|id| archetype.contains(id));
        Some(Reading { transform, parent: parent.map(ChildOf::parent), collider, is_owner, is_disabled })
    }

    pub fn global(&self, entity: Entity) -> Transform {
        self.queries.globals.get(entity).map_or(Transform::IDENTITY, GlobalTransform::compute_transform)
    }

    pub fn with_colliders(&self) -> impl Iterator<Item = Entity> {
        self.queries.colliders.iter().map(|(entity, ..)| entity)
    }

    /// Whether a collider's transform has been written since both a tick and the last sync.
    pub fn was_moved_since(&self, entity: Entity, tick: Tick) -> bool {
        let written = self.queries.colliders.get(entity).ok().and_then(|(_, transform, _)| transform);
        written.is_some_and(|it| self.is_new(it.last_changed()) && it.last_changed().is_newer_than(tick, self.now()))
    }

    /// Those of some parents whose transforms have been written.
    pub fn moved_among(&self, branches: &EntityIndexSet) -> Vec<(Entity, &Transform)> {
        /// How many rows of a table are read in the time that one entity is looked up.
        const ROWS_PER_LOOKUP: usize = 8;
        let (parents, mut moved) = (&self.queries.parents, Vec::new());
        let is_moved = |transform: &Ref<Transform>| self.is_new(transform.last_changed());
        if branches.is_empty() || branches.len() * ROWS_PER_LOOKUP < parents.count() {
            let found = branches.iter().filter_map(|&entity| parents.get(entity).ok());
            moved
                .extend(found.filter(|it| is_moved(&it.1)).map(|(entity, transform)| (entity, transform.into_inner())));
        } else {
            let changed = parents.iter().filter(|it| is_moved(&it.1));
            changed.for_each(|(entity, transform)| moved.push((entity, transform.into_inner())));
        }
        moved
    }

    /// Gives each entity with a collider whichever of its transform and collider has been written.
    #[inline]
    pub fn for_each_change(&self, mut each: impl FnMut(Entity, Option<&Transform>, Option<&Collider<D>>)) {
        let tables = self.queries.colliders.contiguous_iter().expect("both components are stored in tables");
        for (entities, transforms, colliders) in tables {
            let (moves, edits) =
                (transforms.as_ref().map_or(&[][..], |it| it.changed_ticks_slice()), colliders.changed_ticks_slice());
            // With no early exit, these are vector loops, so a table at rest costs little.
            let [has_moves, has_edits] =
                [moves, edits].map(|ticks| ticks.iter().fold(false, |any, &it| any | self.is_new(it)));
            if !has_moves && !has_edits {
                continue;
            }
            let transforms = transforms.map_or(&[][..], ContiguousRef::into_inner);
            for (row, &entity) in entities.iter().enumerate() {
                let transform = transforms.get(row).filter(|_| self.is_new(moves[row]));
                let collider = (has_edits && self.is_new(edits[row])).then(|| &colliders[row]);
                if transform.is_some() || collider.is_some() {
                    each(entity, transform, collider);
                }
            }
        }
    }

    /// Bevy keeps every component's ticks from wrapping past the present, and syncs come in every frame.
    #[inline]
    fn is_new(&self, tick: Tick) -> bool {
        let age = |tick: Tick| self.now().get().wrapping_sub(tick.get());
        age(tick) < age(self.last_sync)
    }
}
