//! From the tree into the bodies.

use super::CollisionWorld;
use super::link::Changes;
use super::link::Place;
use super::tree::NodeId;
use crate::events::Refused;
use crate::placement::Chain;
use crate::results::Party;
use crate::space::Space;
use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform;
use raak::Error;

impl<D: Space> CollisionWorld<D> {
    /// Writes every listed node's body, and drops the nodes that no collider needs.
    pub(super) fn write_changes(&mut self) {
        let mut listed = std::mem::take(&mut self.listed);
        loop {
            self.tree.take_listed(&mut listed);
            if listed.is_empty() {
                break;
            }
            for id in listed.drain(..) {
                let changes = std::mem::take(&mut self.tree[id].changes);
                if self.tree.link(id).is_some() {
                    self.write(id, changes);
                } else if self.tree.is_used(id) && !self.tree.has_children(id) {
                    self.tree.set_parent(id, None);
                    self.tree.remove(id);
                }
            }
        }
        self.listed = listed;
    }

    /// The short way for a collider that has only a new pose, and nothing beneath it. Returns whether it could be taken.
    #[inline]
    pub(super) fn shift(&mut self, id: NodeId, new: &Transform) -> bool {
        let node = &self.tree[id];
        let Some(body) = node.lone_body.filter(|_| node.changes.is_empty() && node.transform.scale == new.scale) else {
            return false;
        };
        let written = if node.transform.rotation != new.rotation {
            let reduced = D::reduce(new);
            if node.parent.is_some() || reduced.scale != D::reduce(&node.transform).scale {
                return false;
            }
            self.world.set_pose(body, D::pose_at(reduced.translation, reduced.rotation))
        } else if D::truncate(node.transform.translation) == D::truncate(new.translation) {
            self.tree[id].transform = *new;
            return true;
        } else if node.parent.is_none() {
            self.world.set_position(body, D::truncate(new.translation))
        } else {
            self.world.set_position(body, Chain { own: new, ..self.tree.chain(id) }.position::<D>())
        };
        if written.is_ok() {
            (self.tree[id].transform, self.has_news) = (*new, true);
            self.note_pusher(body);
        }
        written.is_ok()
    }

    /// Writes a node's link into the world, or takes its body out and reports why.
    fn write(&mut self, id: NodeId, changes: Changes) {
        let (entity, owner, is_disabled) = (self.tree[id].entity, self.tree.owner(id), self.tree[id].is_disabled);
        let (party, has_children) = (Party { entity, owner: self.tree[owner].entity }, self.tree.has_children(id));
        let group = if owner != id || has_children { owner.group() } else { 0 };
        let place = self.place(id, group, changes);

        let Some(link) = self.tree.link_mut(id) else { return };
        let (before, has_new_owner) = (link.body(), std::mem::replace(&mut link.owner, party.owner) != party.owner);
        match place.and_then(|place| link.write(&mut self.world, place, changes)) {
            Ok(is_news) => (link.fault, self.has_news) = (None, self.has_news || is_news || has_new_owner),
            Err(error) => {
                link.remove_body(&mut self.world);
                if link.fault.replace(error.clone()).is_none_or(|told| told.kind() != error.kind()) {
                    self.refusals.push(Refused { entity, error });
                }
            }
        }

        let body = link.body();
        let is_lone = link.collider.is_enabled() && !is_disabled && link.stranded.is_none() && !has_children;
        if body != before {
            let others: Vec<_> =
                link.collider.settings.exempt.iter().copied().chain(self.exempted_by.naming(entity)).collect();
            others.into_iter().for_each(|other| self.write_exemption(entity, other));
            before.into_iter().for_each(|before| self.last_step.note_departure(entity, before));
        }
        if let Some(body) = body.filter(|_| body != before || has_new_owner) {
            self.last_step.note_arrival(body, party);
        }
        self.tree[id].lone_body = body.filter(|_| is_lone);
        body.filter(|_| changes.contains(Changes::MOVED)).into_iter().for_each(|body| self.note_pusher(body));
    }

    fn place(&self, id: NodeId, group: u32, changes: Changes) -> Result<Place<D>, Error> {
        let (node, link) = (&self.tree[id], self.tree.link(id));
        let is_scaled = link.is_none_or(|link| link.collider.settings.is_scaled);
        let (pose, fit) = match link.and_then(|link| link.stranded.as_deref()) {
            Some(own) => Chain { own, ancestors: std::iter::empty() }.resolve::<D>(is_scaled)?,
            None => self.tree.chain(id).resolve::<D>(is_scaled)?,
        };
        let floor_pose = changes.contains(Changes::CARRIED).then(|| self.carried_floor(id)).flatten();
        Ok(Place { entity: node.entity, pose, fit, group, is_disabled: node.is_disabled, floor_pose })
    }

    /// Returns whether the node had a collider.
    pub(super) fn unlink(&mut self, id: NodeId) -> bool {
        let (entity, Some(mut link)) = (self.tree[id].entity, self.tree.link_mut(id).take()) else { return false };
        link.body().into_iter().for_each(|body| self.last_step.note_departure(entity, body));
        link.remove_body(&mut self.world);
        self.tree[id].lone_body = None;
        self.name_exempt(entity, &link.collider.settings.exempt, false);
        true
    }

    pub(super) fn name_exempt(&mut self, entity: Entity, others: &[Entity], is_named: bool) {
        for &other in others {
            self.exempted_by.set(entity, other, is_named);
            self.write_exemption(entity, other);
        }
    }

    fn write_exemption(&mut self, a: Entity, b: Entity) {
        if let (Some(first), Some(second)) = (self.body(a), self.body(b)) {
            // Only an entity that names itself is refused, and it has no contact with itself anyway.
            _ = self.world.set_exempt(first, second, self.exempted_by.is_exempt(a, b));
        }
    }
}
