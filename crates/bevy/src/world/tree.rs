//! A copy of the part of the hierarchy that holds colliders.
//!
//! With it, a move can place an entity without a look at any component, and entities that have no collider beneath
//! them cost nothing.

use super::link::{Changes, Link};
use crate::placement::{Chain, MAX_DEPTH};
use crate::space::Space;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::{Entity, EntityIndexSet, EntityMapper, MapEntities};
use bevy_transform::components::Transform;
use raak::BodyId;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// Unlike entities and the order of queries, these come back the same after a rollback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(NonZeroU32);

impl NodeId {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The group of the bodies that it owns.
    pub fn group(self) -> u32 {
        self.0.get()
    }
}

/// An entity with a collider, or above one. It holds only what is read for every moving entity.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub transform: Transform,
    pub entity: Entity,
    /// The body, if a new position concerns nothing else.
    pub lone_body: Option<BodyId>,
    pub parent: Option<NodeId>,
    pub changes: Changes,
    pub has_transform: bool,
    /// Whether the entity has an [`Owner`](crate::Owner).
    pub is_owner: bool,
    pub is_disabled: bool,
}

#[derive(Clone, Debug, Default)]
struct Details<D: Space> {
    link: Option<Link<D>>,
    children: Vec<NodeId>,
    place_in_parent: usize,
    /// When a notice last had the entity read.
    read_at: Tick,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree<D: Space> {
    nodes: Vec<Node>,
    details: Vec<Details<D>>,
    free: Vec<NodeId>,
    by_entity_index: Vec<Option<NodeId>>,
    /// The entities whose nodes have children.
    branches: EntityIndexSet,
    /// The nodes with changes.
    listed: Vec<NodeId>,
}

impl<D: Space> Index<NodeId> for Tree<D> {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl<D: Space> IndexMut<NodeId> for Tree<D> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

/// # Reading
impl<D: Space> Tree<D> {
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<NodeId> {
        self.at_index_of(entity).filter(|&id| self[id].entity == entity)
    }

    /// The node of this entity, or of a despawned one whose index it has.
    #[inline]
    pub fn at_index_of(&self, entity: Entity) -> Option<NodeId> {
        *self.by_entity_index.get(entity.index_u32() as usize)?
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        let ids = (1..=self.nodes.len() as u32).filter_map(NonZeroU32::new).map(NodeId);
        ids.filter(|&id| self.is_used(id))
    }

    pub fn is_used(&self, id: NodeId) -> bool {
        self[id].entity != Entity::PLACEHOLDER
    }

    pub fn branches(&self) -> &EntityIndexSet {
        &self.branches
    }

    pub fn has_children(&self, id: NodeId) -> bool {
        !self.details[id.index()].children.is_empty()
    }

    pub fn link(&self, id: NodeId) -> Option<&Link<D>> {
        self.details[id.index()].link.as_ref()
    }

    pub fn link_mut(&mut self, id: NodeId) -> &mut Option<Link<D>> {
        &mut self.details[id.index()].link
    }

    pub fn read_at(&mut self, id: NodeId) -> &mut Tick {
        &mut self.details[id.index()].read_at
    }

    /// The node and those above it. It ends even if they form a loop.
    #[inline]
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        std::iter::successors(Some(id), |&id| self[id].parent).take(MAX_DEPTH + 1)
    }

    #[inline]
    pub fn chain(&self, id: NodeId) -> Chain<'_, impl Iterator<Item = &Transform> + Clone> {
        Chain { own: &self[id].transform, ancestors: self.lineage(id).skip(1).map(|id| &self[id].transform) }
    }

    /// The node, and those above it that it is a part of.
    pub fn kin(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let is_fixed = |id| self.link(id).map(|link| link.collider.settings.is_fixed);
        let mut is_loose = false;
        let above = move |&id: &NodeId| {
            let parent = self[id].parent.filter(|_| !self[id].is_owner)?;
            is_loose |= is_fixed(id) == Some(false);
            let is_on_scenery = is_loose && is_fixed(parent) == Some(true) && !self[parent].is_owner;
            (!is_on_scenery && self.link(id).is_none_or(|link| link.character.is_none())).then_some(parent)
        };
        std::iter::successors(Some(id), above).take(MAX_DEPTH + 1)
    }

    pub fn owner(&self, id: NodeId) -> NodeId {
        self.kin(id).filter(|&id| self[id].is_owner || self.link(id).is_some()).last().unwrap_or(id)
    }

    /// The node and all beneath it, ascending.
    pub fn subtree(&self, root: NodeId) -> Vec<NodeId> {
        let (mut ids, mut at) = (vec![root], 0);
        while let Some(id) = ids.get(at) {
            ids.extend(self.details[id.index()].children.iter().filter(|&&child| child != root));
            at += 1;
        }
        ids.sort_unstable();
        ids
    }
}

/// # Editing
impl<D: Space> Tree<D> {
    pub fn add(&mut self, entity: Entity) -> NodeId {
        let node = Node {
            transform: Transform::IDENTITY,
            entity,
            lone_body: None,
            parent: None,
            changes: Changes::empty(),
            has_transform: true,
            is_owner: false,
            is_disabled: false,
        };
        let id = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(node.clone());
            self.details.push(Details::default());
            NodeId(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32 - 1))
        });
        self[id] = node;
        self.enter(id);
        id
    }

    /// The node has no parent, children or link.
    pub fn remove(&mut self, id: NodeId) {
        let entity = std::mem::replace(&mut self[id].entity, Entity::PLACEHOLDER);
        self.by_entity_index[entity.index_u32() as usize].take_if(|entered| *entered == id);
        self.free.push(id);
    }

    /// Lists the parents that get their first child or lose their last.
    pub fn set_parent(&mut self, id: NodeId, parent: Option<NodeId>) {
        if let Some(old) = std::mem::replace(&mut self[id].parent, parent) {
            let place = self.details[id.index()].place_in_parent;
            let siblings = &mut self.details[old.index()].children;
            siblings.swap_remove(place);
            if let Some(&moved) = siblings.get(place) {
                self.details[moved.index()].place_in_parent = place;
            } else if siblings.is_empty() {
                self.branches.swap_remove(&self.nodes[old.index()].entity);
                self.note(old, Changes::empty());
            }
        }
        if let Some(new) = parent {
            self.details[id.index()].place_in_parent = self.details[new.index()].children.len();
            self.details[new.index()].children.push(id);
            if self.branches.insert(self.nodes[new.index()].entity) {
                self.note(new, Changes::empty());
            }
        }
    }

    pub fn note(&mut self, id: NodeId, changes: Changes) {
        if self[id].changes.is_empty() {
            self.listed.push(id);
        }
        self[id].changes |= changes | Changes::LISTED;
    }

    /// Notes changes for all that is beneath a node.
    pub fn note_beneath(&mut self, root: NodeId, changes: Changes) {
        let mut stack = smallvec::SmallVec::<[_; 16]>::from_slice(&self.details[root.index()].children);
        while let Some(id) = stack.pop() {
            if id != root {
                self.note(id, changes);
                stack.extend_from_slice(&self.details[id.index()].children);
            }
        }
    }

    /// Notes that a node has moved, and taken along all that is beneath it.
    pub fn note_move(&mut self, id: NodeId, how: Changes) {
        self.note(id, how | Changes::MOVED);
        self.note_beneath(id, how | Changes::MOVED | Changes::CARRIED);
    }

    /// Swaps the listed nodes into an empty list, ascending.
    pub fn take_listed(&mut self, into: &mut Vec<NodeId>) {
        std::mem::swap(&mut self.listed, into);
        into.sort_unstable();
    }

    /// Builds the look-ups by entity again.
    pub fn reindex(&mut self) {
        self.by_entity_index.fill(None);
        self.branches.clear();
        for id in self.ids().collect::<Vec<_>>() {
            self.enter(id);
            if self.has_children(id) {
                self.branches.insert(self.nodes[id.index()].entity);
            }
        }
    }

    fn enter(&mut self, id: NodeId) {
        let index = self[id].entity.index_u32() as usize;
        self.by_entity_index.resize(self.by_entity_index.len().max(index + 1), None);
        self.by_entity_index[index] = Some(id);
    }
}

impl<D: Space> MapEntities for Tree<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for id in self.ids().collect::<Vec<_>>() {
            self[id].entity.map_entities(mapper);
            self.link_mut(id).map_entities(mapper);
        }
        self.reindex();
    }
}
