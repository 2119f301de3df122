//! Finds the entities whose bodies are out of date.
//!
//! It reads `Transform` and `ChildOf` itself, because `GlobalTransform` is a frame old until the end of `PostUpdate`.

use crate::collider::Collider;
use crate::events::Refused;
use crate::placement::Chain;
use crate::space::Space;
use crate::world::{CollisionWorld, Travel};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;

/// The system that brings changed transforms and colliders into the world of one dimension.
pub fn sync<D: Space>(world: &mut World) {
    // One cached system serves every place where this is scheduled, so that each change is handled once.
    if let Err(error) = world.run_system_cached(sync_changes::<D>) {
        log::warn!("colliders were not synced; add the RaakPlugin of their dimension ({error})");
    }
}

type Outdated<D> = (
    Or<(Changed<Transform>, Changed<ChildOf>, Changed<Collider<D>>, Added<Disabled>)>,
    Or<(With<Collider<D>>, With<Children>)>,
    Allow<Disabled>,
);

fn sync_changes<D: Space>(
    mut collisions: ResMut<CollisionWorld<D>>,
    mut tree: Tree<D>,
    outdated: Query<Entity, Outdated<D>>,
    mut removed: (RemovedComponents<ChildOf>, RemovedComponents<Transform>, RemovedComponents<Disabled>),
    mut refusals: MessageWriter<Refused>,
) {
    while let Some(root) = collisions.teleported.pop() {
        tree.visited.clear();
        tree.descend(root, |entities, entity| {
            if entity != root {
                entities.refresh(&mut collisions, entity, Travel::Jump);
            }
        });
    }

    tree.visited.clear();
    for root in outdated.iter().chain(removed.0.read()).chain(removed.1.read()).chain(removed.2.read()) {
        tree.descend(root, |entities, entity| entities.refresh(&mut collisions, entity, Travel::Sweep));
    }

    for refused in collisions.refusals.drain(..) {
        log::warn!("{refused}");
        refusals.write(refused);
    }
}

/// Gives a new collider its body at once. A transform or a parent that is inserted before the body's first step is
/// part of spawning it, and no move.
pub(crate) fn place_spawned<D: Space>(
    insert: On<Insert, (Collider<D>, Transform, ChildOf)>,
    collisions: Option<ResMut<CollisionWorld<D>>>,
    mut tree: Tree<D>,
) {
    let Some(mut collisions) = collisions else { return };
    tree.visited.clear();
    tree.descend(insert.entity, |entities, entity| {
        if entities.colliders.contains(entity) && collisions.is_new(entity) {
            entities.refresh(&mut collisions, entity, Travel::Jump);
        }
    });
}

pub(crate) fn forget_removed<D: Space>(remove: On<Remove, Collider<D>>, collisions: Option<ResMut<CollisionWorld<D>>>) {
    if let Some(mut collisions) = collisions {
        collisions.unlink(remove.entity);
    }
}

/// Walks down the hierarchy.
#[derive(SystemParam)]
pub(crate) struct Tree<'w, 's, D: Space> {
    entities: Entities<'w, 's, D>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    stack: Local<'s, Vec<Entity>>,
    /// The parents whose descendants have been given.
    visited: Local<'s, EntityHashSet>,
}

impl<'w, 's, D: Space> Tree<'w, 's, D> {
    /// Gives an entity and its descendants, but for those of parents that were visited before.
    fn descend(&mut self, root: Entity, mut each: impl FnMut(&mut Entities<'w, 's, D>, Entity)) {
        self.stack.push(root);
        while let Some(entity) = self.stack.pop() {
            each(&mut self.entities, entity);
            if let Ok(children) = self.children.get(entity)
                && self.visited.insert(entity)
            {
                self.stack.extend(children.iter().rev());
            }
        }
    }
}

/// Reads what a body is made from.
#[derive(SystemParam)]
struct Entities<'w, 's, D: Space> {
    colliders: Query<'w, 's, (Ref<'static, Collider<D>>, Has<Disabled>)>,
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
    chain: Local<'s, Chain>,
}

impl<D: Space> Entities<'_, '_, D> {
    fn refresh(&mut self, collisions: &mut CollisionWorld<D>, entity: Entity, travel: Travel) {
        let Ok((collider, is_disabled)) = self.colliders.get(entity) else { return };
        if collider.is_changed() || travel == Travel::Jump {
            collisions.describe(entity, &collider);
        }

        // As in Bevy's own propagation, an entity without a transform passes nothing on.
        let up = |(_, parent): &(&Transform, Option<&ChildOf>)| self.transforms.get((*parent)?.parent()).ok();
        let mut transforms =
            std::iter::successors(self.transforms.get(entity).ok(), up).map(|(transform, _)| *transform);
        self.chain.own = transforms.next().unwrap_or_default();
        self.chain.ancestors.clear();
        self.chain.ancestors.extend(transforms.take(Chain::MAX_DEPTH + 1));
        collisions.place(entity, &self.chain, is_disabled, travel);
    }
}
