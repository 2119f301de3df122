//! A collider may name an entity that has no body yet, so each body that is made looks up who has named it.

use bevy_ecs::entity::{Entity, EntityHashMap, EntityIndexSet, MapEntities};

/// For each entity, the colliders that name it as exempt.
#[derive(Clone, Debug, Default)]
pub(super) struct ExemptedBy(EntityHashMap<EntityIndexSet>);

impl ExemptedBy {
    pub fn set(&mut self, entity: Entity, other: Entity, is_named: bool) {
        let naming = self.0.entry(other).or_default();
        if is_named {
            naming.insert(entity);
        } else {
            naming.swap_remove(&entity);
        }
        if naming.is_empty() {
            self.0.remove(&other);
        }
    }

    pub fn naming(&self, other: Entity) -> impl Iterator<Item = Entity> {
        self.0.get(&other).into_iter().flatten().copied()
    }

    pub fn is_exempt(&self, a: Entity, b: Entity) -> bool {
        let names = |one, other| self.0.get(&other).is_some_and(|naming| naming.contains(&one));
        names(a, b) || names(b, a)
    }
}

impl MapEntities for ExemptedBy {
    fn map_entities<M: bevy_ecs::entity::EntityMapper>(&mut self, mapper: &mut M) {
        for (other, mut naming) in std::mem::take(&mut self.0) {
            naming.map_entities(mapper);
            self.0.insert(mapper.get_mapped(other), naming);
        }
    }
}
