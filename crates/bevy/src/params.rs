//! The system parameters.
#![expect(missing_debug_implementations, reason = "the derive of `SystemParam` makes a hidden type without it")]

use crate::results::{Contact, Contacts, Events, Kind};
use crate::space::Space;
use crate::step::{Clock, Stepped};
use crate::world::CollisionWorld;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The recent steps, and when the system last ran.
#[derive(SystemParam)]
struct History<'w, D: Space> {
    steps: Res<'w, Messages<Stepped<D>>>,
    clock: Res<'w, Clock<D>>,
    ticks: SystemChangeTick,
}

impl<D: Space> History<'_, D> {
    /// The last step's events are the world's, which a rollback restores. A system that had yet to see those of the
    /// last step before the rollback is one that had yet to see the restored ones.
    fn unseen<'a>(&'a self, collisions: &'a CollisionWorld<D>) -> impl Iterator<Item = &'a Arc<Events<D>>> {
        let (last, ticks) = (self.clock.last_step, self.ticks);
        let kept = (self.steps.oldest_message_count()..).map_while(|id| Some(self.steps.get_message(id)?.0));
        let earlier = kept.filter(move |step| step.at != last).map(|step| (step.at, &step.events));
        let steps = earlier.chain([(last, collisions.events())]);
        steps.filter(move |(at, _)| at.is_newer_than(ticks.last_run(), ticks.this_run())).map(|step| step.1)
    }
}

macro_rules! parameter {
    ($(#[$doc:meta])* $name:ident($resource:ident)) => {
        $(#[$doc])*
        ///
        /// It has the calls of [`CollisionWorld`]. Those for events give what has happened since the system last ran,
        /// so a system in any schedule sees each event once. Events are kept for as long as Bevy keeps messages.
        #[derive(SystemParam)]
        pub struct $name<'w, D: Space> {
            collisions: $resource<'w, CollisionWorld<D>>,
            history: History<'w, D>,
        }

        impl<D: Space> $name<'_, D> {
            /// The contacts that have begun, earliest first.
            pub fn began(&self) -> Contacts<D> {
                Contacts::events(self.history.unseen(self), Kind::Began)
            }

            /// The contacts that have ended, with their last geometry.
            pub fn ended(&self) -> Contacts<D> {
                Contacts::events(self.history.unseen(self), Kind::Ended)
            }

            /// The first contact of each hit-once collider or zone with each target, with the attacker as `a`.
            pub fn strikes(&self) -> Contacts<D> {
                Contacts::events(self.history.unseen(self), Kind::Strike)
            }

            /// The new contacts that an entity wants events for, earliest first, each with that entity as `a`.
            pub fn began_of(&self, entity: Entity) -> impl ExactSizeIterator<Item = Contact<D>> + use<D> {
                let steps = self.history.unseen(self);
                steps.flat_map(|step| step.began_of(entity)).collect::<Vec<_>>().into_iter()
            }
        }

        impl<D: Space> Deref for $name<'_, D> {
            type Target = CollisionWorld<D>;

            fn deref(&self) -> &CollisionWorld<D> {
                &self.collisions
            }
        }

        impl<D: Space> fmt::Debug for $name<'_, D> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.collisions.fmt(f)
            }
        }
    };
}

parameter! {
    /// The system parameter for contacts and queries.
    Collisions(Res)
}

parameter! {
    /// The system parameter that can also move characters.
    CollisionsMut(ResMut)
}

impl<D: Space> DerefMut for CollisionsMut<'_, D> {
    fn deref_mut(&mut self) -> &mut CollisionWorld<D> {
        &mut self.collisions
    }
}
