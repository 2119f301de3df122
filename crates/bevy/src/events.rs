//! What the plugin tells the game.

use crate::results::Contact;
use crate::space::Space;
use bevy_ecs::event::EntityTrigger;
use bevy_ecs::prelude::{Entity, EntityEvent, Event, Message};
use raak::Error;
use std::fmt;
use std::ops::Deref;

macro_rules! contact_event {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Message, PartialEq)]
        pub struct $name<D: Space>(pub(crate) Contact<D>);

        impl<D: Space> Event for $name<D> {
            type Trigger<'a> = EntityTrigger;
        }

        impl<D: Space> EntityEvent for $name<D> {
            fn event_target(&self) -> Entity {
                self.0.a()
            }
        }

        impl<D: Space> Deref for $name<D> {
            type Target = Contact<D>;

            fn deref(&self) -> &Contact<D> {
                &self.0
            }
        }
    };
}

contact_event! {
    /// A [`Contact`] that the step before did not have.
    ///
    /// It is written once as a message, and triggered once for each of the two entities, with that entity as `a`. Those
    /// of one step come earliest first. The commands of both sides' observers are applied before the next contact, which
    /// is not triggered if they have despawned or disabled either of its colliders.
    Began
}

contact_event! {
    /// A [`Contact`] that is gone, with its last geometry. Each one that began ends once, also after a despawn.
    ///
    /// It is written and triggered wherever its [`Began`] was, and before those of the same step.
    Ended
}

contact_event! {
    /// The first [`Contact`] of a hit-once collider or zone with a target.
    ///
    /// It is written as a message and triggered for the attacker, which is `a`.
    Strike
}

/// The message that an entity's collider or transform is not valid, or that the plugin of its dimension is missing.
/// It is also logged as a warning.
///
/// The entity has no body until the fault is mended, so its contacts end. A lasting fault is told once.
#[derive(Clone, Debug, Message, PartialEq)]
pub struct Refused {
    pub(crate) entity: Entity,
    pub(crate) error: Error,
}

impl Refused {
    /// The entity with the collider.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// What is wrong.
    pub fn error(&self) -> &Error {
        &self.error
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {} collides with nothing: {}", self.entity, self.error)
    }
}
