//! From the entities into the tree.
//!
//! It reads `Transform` and `ChildOf` itself, because `GlobalTransform` is a frame old until the end of `PostUpdate`.

use super::link::Changes;
use super::link::Link;
use super::tree::NodeId;
use super::{CollisionWorld, Standing};
use crate::collider::Collider;
use crate::placement::MAX_DEPTH;
use crate::space::Space;
use crate::sync::{Entities, Notice, Reading};
use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform;

impl<D: Space> CollisionWorld<D> {
    /// Brings in every change since the last sync.
    pub(crate) fn read_changes(&mut self, entities: &Entities<D>) {
        if std::mem::replace(&mut self.standing, Standing::Current) != Standing::Current {
            return self.read_all(entities);
        }
        std::mem::take(&mut self.unsure).into_iter().for_each(|entity| self.read(entities, entity, Notice::Other));
        // The branches come first, so that nothing is written under a parent that is out of date.
        for (entity, transform) in entities.moved_among(self.tree.branches()) {
            if let Some(id) = self.tree.find(entity).filter(|&id| self.tree.has_children(id)) {
                self.read_transform(id, transform);
            }
        }
        self.read_inbox();
        entities.for_each_change(|entity, transform, collider| {
            let Some(id) = self.tree.find(entity) else { return };
            if let Some(collider) = collider {
                self.read_collider(id, Some(collider));
            }
            if let Some(transform) = transform
                && !self.shift(id, transform)
            {
                self.read_transform(id, transform);
            }
        });
        self.write_changes();
    }

    /// Brings in what a command has done to an entity.
    pub(crate) fn read_notice(&mut self, entities: &Entities<D>, entity: Entity, notice: Notice) {
        self.read_inbox();
        self.read(entities, entity, notice);
        self.write_changes();
    }

    /// Brings in what the colliders' setters have changed.
    pub(super) fn read_inbox(&mut self) {
        for (entity, collider) in self.inbox.take() {
            if let Some(id) = self.tree.find(entity).filter(|&id| self.tree.link(id).is_some()) {
                self.edit(id, &collider);
            }
        }
    }

    pub(super) fn read_transform(&mut self, id: NodeId, transform: &Transform) {
        let node = &mut self.tree[id];
        if std::mem::replace(&mut node.transform, *transform) != *transform {
            let how = if node.is_disabled { Changes::JUMPED } else { Changes::empty() };
            self.tree.note_move(id, how);
        }
    }

    /// Trusts no change tick. An entity that is as it was last read causes no write.
    fn read_all(&mut self, entities: &Entities<D>) {
        self.read_inbox();
        for id in self.tree.ids().collect::<Vec<_>>() {
            if self.tree.is_used(id) && entities.get(self.tree[id].entity).is_none() {
                self.forget(entities, id);
            }
        }
        self.tree.reindex();
        self.unsure.clear();
        let known: Vec<_> = self.tree.ids().map(|id| self.tree[id].entity).collect();
        let unknown: Vec<_> = entities.with_colliders().filter(|&entity| !self.follows(entity)).collect();
        known.into_iter().chain(unknown).for_each(|entity| self.read(entities, entity, Notice::Other));
        self.write_changes();
    }

    /// Reads an entity and all above it.
    fn read(&mut self, entities: &Entities<D>, entity: Entity, notice: Notice) {
        let (root, reading) = match (self.tree.find(entity), entities.get(entity)) {
            (Some(id), Some(reading)) => (id, reading),
            (None, Some(reading)) if reading.collider.is_some() => (self.add(entities, entity), reading),
            (Some(id), None) => return self.forget(entities, id),
            (None, _) => return,
        };
        let read_at = std::mem::replace(self.tree.read_at(root), entities.now());
        if notice == Notice::Enabled && entities.was_moved_since(entity, read_at) {
            // To write the place that it already has is to give it a start as well.
            self.tree.note_move(root, Changes::JUMPED);
        }

        let (mut next, mut regrown) = (Some((root, reading)), None);
        for _ in 0..=MAX_DEPTH {
            let Some((id, reading)) = next else { break };
            next = reading.parent.and_then(|parent| {
                let reading = entities.get(parent)?;
                Some((self.tree.find(parent).unwrap_or_else(|| self.add(entities, parent)), reading))
            });
            if self.read_node(id, &reading, next.as_ref().map(|next| next.0)) {
                regrown = Some(id);
            }
        }
        if notice == Notice::Placed {
            let (link, tick) = (self.tree.link(root), self.world.tick());
            let is_new = self.tree[root].is_disabled || link.is_some_and(|link| link.started == tick);
            self.tree.note(root, Changes::PLACED);
            self.tree.note_beneath(root, Changes::PLACED);
            if is_new {
                self.tree.note_move(root, Changes::JUMPED);
            }
        }
        regrown.into_iter().flat_map(|id| self.tree.subtree(id)).collect::<Vec<_>>().into_iter().for_each(|id| {
            self.read_ancestry(entities, id);
        });
    }

    /// Returns whether the node is new to its place in the hierarchy.
    fn read_node(&mut self, id: NodeId, reading: &Reading<D>, parent: Option<NodeId>) -> bool {
        let (node, has_transform) = (&self.tree[id], reading.transform.is_some());
        let is_relinked = node.parent != parent || node.has_transform != has_transform;
        let is_new = reading.collider.is_some() && self.tree.link(id).is_none();
        if is_relinked {
            self.tree[id].has_transform = has_transform;
            self.tree.set_parent(id, parent);
            self.tree.note(id, Changes::MOVED);
            self.tree.note_beneath(id, Changes::MOVED);
        }
        reading.transform.into_iter().for_each(|transform| self.read_transform(id, transform));
        if std::mem::replace(&mut self.tree[id].is_owner, reading.is_owner) != reading.is_owner {
            self.note_owners(id);
        }
        self.read_collider(id, reading.collider);
        if std::mem::replace(&mut self.tree[id].is_disabled, reading.is_disabled) != reading.is_disabled {
            self.tree.note(id, Changes::EDITED);
            self.note_revival(id);
        }
        is_relinked || is_new
    }

    /// Brings up to date what depends on who a collider's ancestors are.
    fn read_ancestry(&mut self, entities: &Entities<D>, id: NodeId) {
        // Bevy's propagation stops at an entity with no transform, and leaves all from there on where it was.
        let is_stranded = self.tree.lineage(id).any(|id| !self.tree[id].has_transform);
        let stranded = is_stranded.then(|| Box::new(entities.global(self.tree[id].entity)));
        if let Some(link) = self.tree.link_mut(id) {
            link.stranded = stranded;
            self.find_deck(id);
        }
    }

    fn read_collider(&mut self, id: NodeId, collider: Option<&Collider<D>>) {
        let entity = self.tree[id].entity;
        let Some(collider) = collider else {
            if self.unlink(id) {
                self.note_owners(id);
            }
            return;
        };
        collider.outbox.address(entity, &self.inbox);
        if self.tree.link(id).is_some() {
            return self.edit(id, collider);
        }
        *self.tree.link_mut(id) = Some(Link::new(collider.clone(), entity, self.world.tick()));
        self.name_exempt(entity, &collider.settings.exempt, true);
        self.note_owners(id);
    }

    fn edit(&mut self, id: NodeId, collider: &Collider<D>) {
        let entity = self.tree[id].entity;
        let Some(link) = self.tree.link_mut(id) else { return };
        let (old, new) = (&link.collider.settings, &collider.settings);
        let (is_switched, is_loosened) = (old.is_enabled != new.is_enabled, old.is_fixed != new.is_fixed);
        let exempt = (old.exempt != new.exempt).then(|| old.exempt.clone());
        if !link.edit(collider) {
            return;
        }
        self.tree.note(id, Changes::EDITED);
        if let Some(old) = exempt {
            self.name_exempt(entity, &old, false);
            self.name_exempt(entity, &new.exempt, true);
        }
        if is_loosened {
            self.note_owners(id);
        }
        if is_switched {
            self.note_revival(id);
        }
    }

    /// Call when either of a collider's two switches has been flipped.
    fn note_revival(&mut self, id: NodeId) {
        if !self.tree[id].is_disabled && self.tree.link(id).is_some_and(|link| link.collider.is_enabled()) {
            self.tree.note(id, Changes::REVIVED);
        }
    }

    pub(super) fn note_owners(&mut self, id: NodeId) {
        self.tree.note(id, Changes::empty());
        self.tree.note_beneath(id, Changes::empty());
    }

    fn add(&mut self, entities: &Entities<D>, entity: Entity) -> NodeId {
        self.tree.at_index_of(entity).into_iter().for_each(|despawned| self.forget(entities, despawned));
        self.tree.add(entity)
    }

    /// Drops a despawned entity with all that was despawned with it. The order of `Children`, which a rollback does
    /// not keep, so has no say in which bodies' slots are given out next.
    fn forget(&mut self, entities: &Entities<D>, id: NodeId) {
        let is_gone = |id: NodeId| entities.get(self.tree[id].entity).is_none();
        let ids = self.tree.subtree(self.tree.lineage(id).take_while(|&id| is_gone(id)).last().unwrap_or(id));
        for &id in &ids {
            self.unsure.extend(Some(self.tree[id].entity).filter(|&entity| entities.get(entity).is_some()));
            self.unlink(id);
            self.tree.set_parent(id, None);
        }
        ids.into_iter().for_each(|id| self.tree.remove(id));
    }
}
