//! Written once for both dimensions; the parent module supplies the types.

mod build;
mod kit;
mod panics;
mod queries;
mod writes;

use super::*;
use crate::traced;
use std::collections::BTreeSet;

/// Keeps a run short, so that a slow one is a finding.
const MOST_CALLS: usize = 64;

type Key = (BodyId, Option<u32>, BodyId, Option<u32>);

/// Makes the calls that the input spells, and checks the rules after each.
pub fn calls(input: &mut Input<'_>) {
    play(&mut World::new(), input, true);
}

/// Loads a snapshot that may be damaged, and plays on.
pub fn load(input: &mut Input<'_>) {
    let loaded: Option<Snapshot> = match input.below(8) {
        0 => serde_json::from_slice(input.0).ok(),
        1 => postcard::from_bytes(input.0).ok(),
        _ => postcard::from_bytes(&damaged(input)).ok(),
    };
    let Some(snapshot) = loaded else { return };
    let mut world = World::new();
    world.restore(&snapshot);
    traced("loaded", Json(&snapshot));
    assert_eq!(reloaded(&world).state_hash(), world.state_hash());
    world.draw(Drawing::default().sweeps(true), |_| {});
    play(&mut world, input, false);
    world.clear();
    world.step();
    assert_eq!(world.contacts().count(), 0);
}

struct Json<'a>(&'a Snapshot);

impl std::fmt::Debug for Json<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&serde_json::to_string(self.0).unwrap())
    }
}

/// A saved world with a few bytes changed, which gets much further into the checks than random bytes do.
fn damaged(input: &mut Input<'_>) -> Vec<u8> {
    let changes: Vec<_> = (0..=input.below(4)).map(|_| [(); 3].map(|()| input.byte())).collect();
    let (history, rest) = input.0.split_at(input.0.len() * 3 / 4);
    let mut world = World::new();
    play(&mut world, &mut Input(history), false);
    input.0 = rest;
    let mut bytes = postcard::to_allocvec(&world.snapshot()).unwrap();
    for [low, high, byte] in changes {
        let at = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
        bytes[at] = byte;
    }
    bytes
}

fn reloaded(world: &World) -> World {
    let (bytes, mut copy) = (postcard::to_allocvec(&world.snapshot()).unwrap(), World::new());
    copy.restore(&postcard::from_bytes(&bytes).unwrap_or_else(|_| {
        let text = serde_json::to_string(&world.snapshot()).unwrap();
        panic!("a saved world does not load: {:?}", serde_json::from_str::<Snapshot>(&text).err())
    }));
    copy
}

/// A damaged snapshot may hold a history that no calls could give, so only a world of our own `is_sound`.
fn play(world: &mut World, input: &mut Input<'_>, is_sound: bool) {
    let (mut ids, mut earlier) = (world.records().map(|record| record.id()).collect::<Vec<_>>(), world.snapshot());
    let (mut wants_all, mut history) = (true, History::new(1, 2).unwrap());
    if is_sound {
        world.validate_always(if input.flag() { 1 } else { 4096 });
    }
    for _ in 0..MOST_CALLS {
        if input.is_empty() {
            break;
        }
        match input.below(19) {
            0..3 => ids.extend(build::body(input).and_then(|body| world.insert(traced("insert", body))).ok()),
            3..6 => {
                step(world, is_sound, wants_all);
                history.record(world);
            }
            6 => queries::ask(world, id(&ids, input), input),
            7 if input.flag() => world.snapshot_into(traced("snapshot", &mut earlier)),
            7 => world.restore(traced("restore", &earlier)),
            8 => queries::read(world, id(&ids, input), is_sound),
            9 if input.flag() => panics::give_up_in_a_closure(world, id(&ids, input), input),
            9 => {
                wants_all &=
                    world.set_events_for(id(&ids, input), traced("set_events_for", input.below(4) as u32)).is_err()
            }
            10 => kit::rewind(world, &history, id(&ids, input), input),
            _ => {
                let before = is_sound.then(|| world.state_hash());
                if traced("gives", writes::write(world, &ids, input, is_sound)).is_err() {
                    assert!(before.is_none_or(|hash| hash == world.state_hash()), "a refused write changed the world");
                }
            }
        }
    }
}

/// Any id that was ever given out, so some are stale.
fn id(ids: &[BodyId], input: &mut Input<'_>) -> BodyId {
    traced("id", ids.get(input.below(ids.len().max(1))).copied().unwrap_or(BodyId::from_bits(u64::MAX)))
}

fn keys(contacts: impl Iterator<Item = Contact>) -> BTreeSet<Key> {
    contacts.map(|contact| (contact.a(), contact.zone_a(), contact.b(), contact.zone_b())).collect()
}

fn step(world: &mut World, is_sound: bool, wants_all: bool) {
    let (before, copy) = (keys(world.contacts()), is_sound.then(|| reloaded(world)));
    traced("step", world.tick());
    world.step();
    for contact in world.contacts().chain(world.ended()).chain(world.strikes()) {
        assert_unit(contact.normal(), &contact);
        assert!(contact.depth().is_finite() && (0.0..=1.0).contains(&contact.time()), "{contact:?}");
        assert!(contact.points().flat_map(|point| point.position()).all(f32::is_finite), "{contact:?}");
        _ = world.manifolds(&contact);
    }
    let Some(mut copy) = copy else { return };
    let [now, began, ended] = [world.contacts(), world.began(), world.ended()].map(keys);
    assert!(began.is_subset(&now) && ended.is_subset(&before));
    // A sweep may end a contact and begin it again in one step.
    assert!(!wants_all || &before - &ended == &now - &began, "a contact came or went without an event");
    copy.step();
    assert_eq!(copy.state_hash(), world.state_hash(), "a reloaded snapshot took another step");
}

fn assert_unit(normal: [f32; AXES], owner: &impl std::fmt::Debug) {
    assert!((normal.iter().map(|part| part * part).sum::<f32>() - 1.0).abs() < 2e-3, "{owner:?}");
}
