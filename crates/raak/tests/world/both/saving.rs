//! Saving with serde, and loading what cannot be trusted.

use super::rollback::{observe, play};
use super::*;
use crate::meter::Meter;
use serde_json::{Value, json};

fn played(ticks: usize) -> World {
    let mut world = World::new();
    (0..ticks).for_each(|_| play(&mut world).unwrap());
    world
}

fn restored(snapshot: &Snapshot) -> World {
    let mut world = World::new();
    world.restore(snapshot);
    world
}

fn first_version() -> Value {
    serde_json::from_str(FIRST_VERSION.0).unwrap()
}

/// The world as it is saved now, without what the second version added.
fn as_first_version(world: &World) -> Value {
    let mut saved: Value = serde_json::from_str(&serde_json::to_string(&world.snapshot()).unwrap()).unwrap();
    saved["format"]["version"] = json!(1);
    saved.as_object_mut().unwrap().retain(|key, _| !["ways", "skeletons", "origin"].contains(&key.as_str()));
    saved.as_object_mut().unwrap().remove("characters");
    assert_eq!(saved.as_object_mut().unwrap().remove("links"), Some(json!([])));
    for list in ["contacts", "strikes"] {
        for contact in saved[list].as_array_mut().unwrap() {
            contact["notes"].as_array_mut().unwrap().retain(|note| note != "a_deaf" && note != "b_deaf");
        }
    }
    saved
}

#[test]
fn the_second_version_still_loads_whole() {
    let (text, bytes) = SECOND_VERSION;
    for snapshot in [serde_json::from_str(text).unwrap(), postcard::from_bytes(bytes).unwrap()] {
        let mut world = restored(&snapshot);
        assert_eq!(serde_json::to_string(&world.snapshot()).unwrap(), text.trim_end());
        assert_eq!(postcard::to_allocvec(&world.snapshot()).unwrap(), bytes);
        let [wall, deaf, runner, pooled, parked, lift, coin, hero] = from_fn(|k| world.records().nth(k).unwrap().id());
        assert_eq!([wall, deaf].map(|id| world.began_of(id).len()), [2, 0]);
        world.set_position(parked, xy(20.0, -3.0)).unwrap();
        assert_step(&mut world, &[[wall, runner], [wall, pooled], [lift, hero], [coin, hero]], &[[wall, pooled]]);
        assert_eq!(world.contact_between(coin, hero).map(|contact| contact.time()), Some(0.25));
        world.translate(lift, xy(0.0, -1.0)).unwrap();
        assert!(!world.move_and_slide(hero, xy(0.0, -2.0), &Mover::default()).unwrap().is_grounded());
    }
}

#[test]
fn a_loaded_world_plays_on_with_the_same_bits() -> Outcome {
    for ticks in 0..30 {
        let mut world = played(ticks);
        if ticks % 3 == 2 {
            world.step();
        }
        let (text, bytes) = (serde_json::to_string(&world.snapshot()), postcard::to_allocvec(&world.snapshot()));
        let mut copies = [played(35), World::new()];
        copies[0].restore(&serde_json::from_str(&text.unwrap()).unwrap());
        copies[1].restore(&postcard::from_bytes(&bytes.unwrap()).unwrap());
        for _ in 0..4 {
            for copy in &mut copies {
                assert_eq!(observe(copy), observe(&world), "saved after {ticks} ticks");
                play(copy)?;
            }
            play(&mut world)?;
        }
    }
    Ok(())
}

#[test]
fn what_is_saved_does_not_depend_on_the_grid_or_on_the_way_there() -> Outcome {
    let mut other = played(25);
    other.restore(&played(6).snapshot());
    other.set_cell_size(Some(100.0))?;
    (6..12).try_for_each(|_| play(&mut other))?;
    let saved = |world: &World| serde_json::to_string(&world.snapshot()).unwrap();
    assert_eq!(saved(&other), saved(&played(12)));
    Ok(())
}

#[test]
fn bodies_and_ids_are_saved_on_their_own() {
    for record in played(8).records() {
        let both = (record.id(), record.to_body());
        assert_eq!(serde_json::from_str::<(BodyId, Body)>(&serde_json::to_string(&both).unwrap()).unwrap(), both);
        assert_eq!(postcard::from_bytes::<(BodyId, Body)>(&postcard::to_allocvec(&both).unwrap()).unwrap(), both);
    }
    let mut body = serde_json::to_value(ball_at(1.0, 0.0, 0.0)).unwrap();
    body["margin"] = json!(1e20);
    assert!(serde_json::from_value::<Body>(body).unwrap_err().to_string().contains("margin is 1e20"));
}

#[test]
fn the_first_version_still_loads_whole() -> Outcome {
    let (text, bytes) = FIRST_VERSION;
    for snapshot in [serde_json::from_str(text).unwrap(), postcard::from_bytes(bytes).unwrap()] {
        let mut world = restored(&snapshot);
        let mut saved = first_version();
        // It only told the next step what to test again, which is now everything.
        saved["slots"].as_array_mut().unwrap().iter_mut().for_each(|slot| slot["changed"] = json!(true));
        assert_eq!(as_first_version(&world), saved);
        let count = |list: &str| saved[list].as_array().unwrap().len();
        assert_eq!((world.tick(), world.len()), (saved["tick"].as_u64().unwrap(), count("slots") - count("free")));
        assert_eq!((world.contacts().count(), world.ended().count()), (count("contacts"), count("ended")));
        let floor = world.cast_ray(xy(-10.0, 0.0), xy(0.0, -7.0), Filter::default()).unwrap();
        assert_eq!((floor.body().index(), floor.time()), (0, 0.5));
        play(&mut world)?;
    }
    Ok(())
}

#[test]
fn loading_says_what_is_wrong() {
    let faults = [
        ("/format/version", json!(3), "version 3 is newer"),
        ("/format/version", json!(0), "version 0 is unknown"),
        ("/format/dimensions", json!(5 - AXES), "D world, not a"),
        ("/tick", json!(u64::MAX), "out of range"),
        ("/tick", json!(0), "last hit from tick"),
        ("/shapes", json!([]), "there is no shape"),
        ("/zone_sets", json!([]), "there is no zone set"),
        ("/free", json!([0]), "free list"),
        ("/slots/0/generation", json!(0), "generation 0"),
        ("/slots/0/body/given/margin", json!(-1e10), "margin is -1e10"),
        ("/slots/0/body/given/one_way", json!(xy(0.0, 0.0)), "one-way direction is zero"),
        ("/slots/0/body/exempt", json!([1]), "exempt from 1"),
        ("/slots/0/body/exempt", json!([4_000_000_000u32]), "exempt from 4000000000"),
        ("/slots/0/seen/id/generation", json!(9), "cannot have held"),
        ("/contacts/0/parties/1/id/slot", json!(9999), "joins slots"),
        ("/contacts/0/parties/0/id/generation", json!(77), "no step saw"),
        ("/contacts/0/time", json!(2.0), "time is 2"),
        ("/contacts/0/manifold/points", json!([]), "has 0 points"),
        ("/contacts/0/manifold/normal", json!(xy(0.0, 0.0)), "normal is"),
    ];
    for (path, value, expected) in faults {
        let mut saved = first_version();
        *saved.pointer_mut(path).expect(path) = value;
        let error = serde_json::from_value::<Snapshot>(saved).expect_err(path).to_string();
        assert!(error.contains(expected), "{path}: {error}");
    }
}

#[test]
fn truncated_data_is_refused() {
    let (text, bytes) = (FIRST_VERSION.0.trim_end(), FIRST_VERSION.1);
    for length in (0..bytes.len()).step_by(7) {
        let error = postcard::from_bytes::<Snapshot>(&bytes[..length]).unwrap_err();
        assert_eq!(error, postcard::Error::DeserializeUnexpectedEnd);
    }
    for length in (0..text.len()).step_by(101) {
        assert!(serde_json::from_str::<Snapshot>(&text[..length]).unwrap_err().is_eof());
    }
}

/// Uses a world in every way that could trip over an inconsistency.
fn exercise(snapshot: &Snapshot) {
    let mut world = restored(snapshot);
    for round in 0..3 {
        let streams = [world.contacts(), world.began(), world.ended(), world.strikes()];
        for contact in streams.into_iter().flatten() {
            _ = (world.manifolds(&contact), contact.side(), world.contacts_of(contact.b()).last());
        }
        for id in world.records().map(|record| record.id()).collect::<Vec<_>>() {
            _ = world.last_hit(id);
            match (round, id.index() % 3) {
                (1, 0) => _ = world.remove(id),
                (1, 1) => _ = world.move_and_slide(id, xy(0.1, -0.1), &Mover::default()),
                _ => {}
            }
        }
        _ = (world.state_hash(), world.insert(ball_at(1.0, 0.0, 0.0)), world.step());
    }
    postcard::from_bytes::<Snapshot>(&postcard::to_allocvec(&world.snapshot()).unwrap()).unwrap();
    world.clear();
    assert_eq!(world.step().contacts(), 0);
}

#[test]
fn damaged_bytes_are_refused_or_load_as_a_working_world_in_little_memory() {
    let loaded = Meter::new(1, 32 << 20).run(|| {
        let mut rng = Rng::with_seed(AXES as u64);
        let mut damaged = || {
            let (mut bytes, at) = (FIRST_VERSION.1.to_vec(), rng.usize(..FIRST_VERSION.1.len()));
            match rng.u8(..4) {
                0 => drop(bytes.splice(at..=at, [0xFF, 0xFF, 0xFF, 0xFF, 0x0F])),
                1 => bytes[at] = rng.u8(..4),
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
            bytes
        };
        (0..1500).filter_map(|_| postcard::from_bytes(&damaged()).ok()).map(|snapshot| exercise(&snapshot)).count()
    });
    assert!((100..1400).contains(&loaded), "{loaded}");
}

#[test]
fn a_slot_whose_generations_are_spent_is_never_given_out_again() -> Outcome {
    let (mut world, [first]) = world_of([ball_at(1.0, 0.0, 0.0)]);
    world.remove(first);
    let mut saved = serde_json::to_value(world.snapshot()).unwrap();
    saved["slots"][0]["generation"] = json!(u32::MAX - 1);
    world.restore(&serde_json::from_value(saved).unwrap());
    let last = world.insert(ball_at(1.0, 0.0, 0.0))?;
    world.remove(last);
    assert_eq!([last, world.insert(ball_at(1.0, 0.0, 0.0))?].map(BodyId::index), [0, 1]);
    assert!(!world.contains(first) && !world.contains(last));
    Ok(())
}

#[test]
fn a_large_shape_that_many_mirrored_bodies_share_is_saved_and_loaded_once() -> Outcome {
    let parts: Vec<_> = (0..2000).map(|index| (ball(0.4), xy(index as f32, 0.0))).collect();
    let (world, _) = world_of([Body::fixed(Shape::compound(&parts)?).mirrored()]);
    let mut saved = serde_json::to_value(world.snapshot()).unwrap();
    saved["slots"] = json!(vec![saved["slots"][0].clone(); 1000]);
    let world = Meter::new(1, 8 << 20).run(|| restored(&serde_json::from_value(saved).unwrap()));
    assert_eq!(world.bodies_at(xy(-1999.0, 0.0), Filter::default()).count(), 1000);
    assert!(postcard::to_allocvec(&world.snapshot()).unwrap().len() < 200_000);
    Ok(())
}
