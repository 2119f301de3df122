//! How a collider's setters reach the world without waiting for a sync.
//!
//! A system that moves characters may hold every `Collider`, so a move cannot read one. Each setter posts a copy instead.

use crate::collider::Collider;
use crate::space::Space;
use bevy_ecs::entity::{Entity, EntityMapper, MapEntities};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Posts<D> = Vec<(Entity, Collider<D>)>;

/// The edits that a world has yet to read. A clone has its own.
#[derive(Debug, Default)]
pub(crate) struct Inbox<D: Space>(Arc<Mutex<Posts<D>>>);

/// Where a collider posts its edits while it is on an entity. A clone posts nowhere.
#[derive(Default)]
pub(crate) struct Outbox<D: Space>(Mutex<Option<(Entity, Inbox<D>)>>);

impl<D: Space> Inbox<D> {
    pub fn take(&self) -> Posts<D> {
        std::mem::take(&mut lock(&self.0))
    }
}

impl<D: Space> Outbox<D> {
    pub fn address(&self, entity: Entity, inbox: &Inbox<D>) {
        *lock(&self.0) = Some((entity, Inbox(inbox.0.clone())));
    }

    pub fn close(&self) {
        *lock(&self.0) = None;
    }

    pub fn post(&self, collider: &Collider<D>) {
        if let Some((entity, inbox)) = &*lock(&self.0) {
            lock(&inbox.0).push((*entity, collider.clone()));
        }
    }
}

impl<D: Space> Clone for Inbox<D> {
    fn clone(&self) -> Self {
        Self(Arc::new(Mutex::new(lock(&self.0).clone())))
    }
}

impl<D: Space> Clone for Outbox<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<D: Space> MapEntities for Inbox<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for (entity, collider) in lock(&self.0).iter_mut() {
            entity.map_entities(mapper);
            collider.map_entities(mapper);
        }
    }
}

impl<D: Space> fmt::Debug for Outbox<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outbox").finish_non_exhaustive()
    }
}

/// No write here can be left half done by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
