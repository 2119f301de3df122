//! When the world steps, and how the game is told what it found.

use crate::events::{Began, Ended, Strike};
use crate::results::{Contact, Events, Kind};
use crate::space::Space;
use crate::sync::sync;
use crate::world::{CollisionWorld, Key};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::event::EntityTrigger;
use bevy_ecs::prelude::*;
use std::marker::PhantomData;
use std::sync::Arc;

/// What a game moves things by.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Pace {
    #[default]
    Frames,
    FixedTicks,
}

#[derive(Default, Resource)]
pub(crate) struct Clock<D: Space> {
    /// Bevy's change tick at the last step.
    pub last_step: Tick,
    /// That of the last step.
    pace: Pace,
    has_stepped_in_fixed_loop: bool,
    dimension: PhantomData<D>,
}

/// A step's events. As a message, it is dropped once the systems of every schedule have had their turn.
#[derive(Message)]
pub(crate) struct Stepped<D: Space> {
    pub at: Tick,
    pub events: Arc<Events<D>>,
}

/// Steps if there is something new to test, or the game last moved things at this pace.
///
/// A step ends what rests on a tick's motion, so a game that keeps to one pace must get none at the other.
pub(crate) fn step_if_due<D: Space>(world: &mut World, pace: Pace) {
    sync::<D>(world);
    let has_news = world.get_resource::<CollisionWorld<D>>().is_some_and(|collisions| collisions.has_news);
    let mut clock = world.resource_mut::<Clock<D>>();
    if has_news || clock.pace == pace {
        (clock.pace, clock.has_stepped_in_fixed_loop) = (pace, pace == Pace::FixedTicks);
        step_and_tell::<D>(world);
    }
}

/// What the last fixed tick of a frame did after its step is for the next tick to test, as in the middle of a frame.
pub(crate) fn leave_fixed_loop<D: Space>(mut clock: ResMut<Clock<D>>, mut collisions: ResMut<CollisionWorld<D>>) {
    if std::mem::take(&mut clock.has_stepped_in_fixed_loop) {
        collisions.has_news = false;
    }
}

pub(crate) fn step<D: Space>(world: &mut World) {
    sync::<D>(world);
    step_and_tell::<D>(world);
}

fn step_and_tell<D: Space>(world: &mut World) {
    let Some(mut collisions) = world.get_resource_mut::<CollisionWorld<D>>() else { return };
    collisions.step();
    let (events, unheard) = (collisions.events().clone(), std::mem::take(collisions.unheard()));
    let at = world.increment_change_tick();
    world.resource_mut::<Clock<D>>().last_step = at;
    if events.is_empty() {
        return;
    }
    world.write_message_batch(events.of(Kind::Ended).iter().copied().map(Ended));
    world.write_message_batch(events.of(Kind::Began).iter().copied().map(Began));
    world.write_message_batch(events.of(Kind::Strike).iter().copied().map(Strike));
    world.write_message(Stepped { at, events: events.clone() });
    trigger_observers(world, &events, &unheard);
}

/// A bullet that an observer has spent hits nothing more, and a contact that was not heard to begin is not heard to end.
fn trigger_observers<D: Space>(world: &mut World, events: &Events<D>, were_unheard: &[Key]) {
    let is_in_play = |world: &mut World, contact: &Contact<D>| {
        world.get_resource_mut::<CollisionWorld<D>>().is_some_and(|mut collisions| collisions.is_in_play(contact))
    };
    for contact in if_observed::<Ended<D>, D>(world, events.of(Kind::Ended)) {
        if is_observed::<Ended<D>, D>(world, contact) && were_unheard.binary_search(&key(contact)).is_err() {
            trigger(world, [Ended(*contact), Ended(contact.flipped())]);
        }
    }

    let mut unheard = Vec::new();
    for contact in if_observed::<Began<D>, D>(world, events.of(Kind::Began)) {
        if !is_in_play(world, contact) {
            unheard.push(key(contact));
        } else if is_observed::<Began<D>, D>(world, contact) {
            trigger(world, [Began(*contact), Began(contact.flipped())]);
        }
    }
    unheard.sort_unstable();

    // The contact that spent a bullet as it began is still its strike.
    let strikes = if_observed::<Strike<D>, D>(world, events.of(Kind::Strike));
    let were_spent: Vec<_> = strikes.iter().map(|contact| !is_in_play(world, contact)).collect();
    for (contact, was_spent) in strikes.iter().zip(were_spent) {
        if unheard.binary_search(&key(contact)).is_err() && (was_spent || is_in_play(world, contact)) {
            trigger(world, [Strike(*contact)]);
        }
    }
    if let Some(mut collisions) = world.get_resource_mut::<CollisionWorld<D>>() {
        *collisions.unheard() = unheard;
    }
}

/// The sides of a contact see the same entities, since the commands of neither are applied until both have run.
fn trigger<E: for<'a> Event<Trigger<'a> = EntityTrigger>>(world: &mut World, sides: impl IntoIterator<Item = E>) {
    sides.into_iter().for_each(|side| world.trigger(side));
    world.flush();
}

/// The contacts, or none if nothing observes the event.
fn if_observed<'a, E: Event, D: Space>(world: &World, contacts: &'a [Contact<D>]) -> &'a [Contact<D>] {
    if world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key)).is_some() {
        contacts
    } else {
        &[]
    }
}

fn is_observed<E: Event, D: Space>(world: &World, contact: &Contact<D>) -> bool {
    world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key)).is_some_and(|observers| {
        let has_own = |entity| observers.entity_observers().contains_key(&entity);
        !observers.global_observers().is_empty() || has_own(contact.a()) || has_own(contact.b())
    })
}

fn key<D: Space>(contact: &Contact<D>) -> Key {
    let (a, b) = ((contact.0.a(), contact.zone_a()), (contact.0.b(), contact.zone_b()));
    [a.min(b), a.max(b)]
}
