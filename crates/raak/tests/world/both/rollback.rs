//! Snapshots, and the state hash.

use super::*;

/// A little of everything that a snapshot must hold. Tick `n` depends only on `n` and on the world.
pub fn play(world: &mut World) -> Outcome {
    let tick = world.tick();
    let mut rng = Rng::with_seed(tick);
    if tick == 0 {
        world.insert(Body::fixed(slab(60.0, 1.0)).at(xy(0.0, -4.0)))?;
        world.insert(Body::fixed(slab(6.0, 0.5)).at(xy(20.0, -2.0)).one_way(xy(0.0, 1.0)))?;
        world.insert(ball_at(0.5, 20.0, -1.0))?;
        world.insert(ball_at(0.5, -20.0, -2.9).swept())?;
        for shape in own_shapes() {
            world.insert(Body::fixed(shape).at(scatter(&mut rng, 2.0)))?;
        }
    }
    world.step();

    let ids: Vec<_> = world.records().map(|record| record.id()).collect();
    world.set_position(ids[1], xy(20.0 + 0.05 * tick as f32, -2.0))?;
    for walker in [ids[2], ids[3]] {
        world.move_and_slide(walker, xy(0.03, if tick % 7 == 6 { 0.4 } else { -0.3 }), &Mover::default())?;
    }
    let blade = Zone::new(1, ball(0.4)).pose(xy(0.8, 0.0)).hit_once();
    let feet = Zone::new(2, ball(0.3)).layers(Layers::new(2, 3)).only_moving(xy(0.0, -1.0));
    let body = Body::new(block([0.8; AXES])).at(scatter(&mut rng, 2.0)).user_data(rng.u64(..));
    let new = world.insert(match tick % 5 {
        0 => body.swept_to_first_solid().events_for(2),
        1 => body.zones(&Zones::new([blade, feet])?).mirrored(),
        2 => body.sensor().margin(0.25).events_for(2),
        3 => body.swept().hit_once(),
        _ => body,
    })?;
    for &id in &ids[4 + own_shapes().len()..] {
        let position = plus(world.position(id).unwrap(), scatter(&mut rng, 0.6));
        match rng.u8(..14) {
            0 => _ = world.remove(id),
            1 => world.set_exempt(id, new, true)?,
            2 => world.set_enabled(id, rng.bool())?,
            3 => world.reset_strikes(id)?,
            4 => world.set_user_data(id, tick)?,
            5..8 => {}
            _ => world.set_pose(id, randomly_turned(&mut rng, position, 0.5))?,
        }
    }
    Ok(())
}

/// All that a game can read, without the help of the hash.
pub fn observe(world: &World) -> String {
    let bodies = world.records().map(|record| {
        let set_up = (record.layers(), record.user_data(), record.margin(), record.is_enabled(), record.bounds());
        (record.id(), record.pose(), record.previous_pose(), set_up, world.last_hit(record.id()))
    });
    let streams = [world.contacts(), world.began(), world.ended(), world.strikes()];
    let found = world.overlapping(&ball(2.0), xy(0.0, 0.0), Filter::default().with_zones().with_sensors());
    format!("{:?}", (world.state_hash(), bodies.collect::<Vec<_>>(), streams, found.collect::<Vec<_>>()))
}

#[test]
fn after_a_restore_the_same_calls_give_the_same_bits() -> Outcome {
    let (mut world, mut history) = (World::new(), Vec::new());
    for _ in 0..60 {
        history.push((world.snapshot(), observe(&world)));
        play(&mut world)?;
    }
    let mut rng = Rng::with_seed(1);
    for round in 0..60 {
        if round % 10 == 9 {
            world = World::new();
        }
        let start = rng.usize(..history.len());
        world.restore(&history[start].0);
        for (_, expected) in history[start..].iter().take(rng.usize(1..8)) {
            assert_eq!(&observe(&world), expected);
            play(&mut world)?;
        }
    }
    Ok(())
}

#[test]
fn a_restore_fires_no_event_and_brings_back_the_next_ids() -> Outcome {
    let (mut world, [a, b, c]) = world_of([0.0, 1.0, 9.0].map(|x| ball_at(1.0, x, 0.0)));
    world.step();
    let snapshot = world.snapshot();
    let next = world.insert(ball_at(1.0, 0.0, 0.0))?;
    world.remove(b);
    world.set_position(c, xy(0.0, 1.0))?;
    world.step();

    world.restore(&snapshot);
    assert_eq!((world.tick(), pairs(world.began()), world.contains(next)), (1, vec![[a, b]], false));
    assert_step(&mut world, &[], &[]);
    assert_eq!(world.insert(ball_at(1.0, 0.0, 0.0))?, next);
    Ok(())
}

#[test]
fn a_reused_snapshot_and_a_clone_are_as_good_as_a_new_snapshot() -> Outcome {
    let (mut world, mut snapshot) = (World::new(), Snapshot::default());
    for ticks in [30, 3, 12, 0] {
        world.restore(&Snapshot::default());
        (0..ticks).try_for_each(|_| play(&mut world))?;
        world.snapshot_into(&mut snapshot);
        let mut copies = [world.clone(), World::new()];
        copies[1].restore(&snapshot);
        play(&mut world)?;
        for copy in &mut copies {
            play(copy)?;
            assert_eq!(observe(copy), observe(&world));
        }
    }
    Ok(())
}

#[test]
fn the_hash_tells_apart_worlds_that_differ_in_one_thing() -> Outcome {
    let edits: [fn(&mut World, [BodyId; 2]) -> Outcome; 17] = [
        |_, _| Ok(()),
        |world, _| Ok(_ = world.step()),
        |world, [a, _]| world.set_position(a, xy(1e-20, 0.0)),
        |world, [a, _]| world.teleport(a, xy(1e-20, 0.0)),
        |world, [a, _]| world.set_pose(a, turned(xy(0.0, 0.0), 1e-3)),
        |world, [a, _]| world.set_shape(a, ball(1f32.next_up())),
        |world, [a, _]| world.set_layers(a, Layers::new(1, 1)),
        |world, [a, _]| world.set_margin(a, 0.1),
        |world, [a, _]| world.set_user_data(a, 1),
        |world, [a, _]| world.set_events_for(a, 1),
        |world, [a, _]| world.set_sensor(a, true),
        |world, [a, _]| world.set_zones(a, &Zones::new([Zone::new(0, ball(1.0))])?),
        |world, [a, _]| world.reset_strikes(a),
        |world, [a, b]| world.set_exempt(a, b, true),
        |world, [_, b]| Ok(_ = world.remove(b)),
        |world, _| world.insert(ball_at(1.0, 0.0, 0.0)).map(|id| _ = world.remove(id)),
        |world, _| Ok(_ = [world.set_contact_budget(Some(9))]),
    ];
    let mut hashes = std::collections::BTreeSet::new();
    for (index, edit) in edits.iter().enumerate() {
        let (mut world, ids) = world_of([ball_at(1.0, 0.0, 0.0).hit_once(), ball_at(1.0, 1.0, 0.0)]);
        world.step();
        edit(&mut world, ids)?;
        assert!(hashes.insert(world.state_hash()), "edit {index}");
    }
    Ok(())
}

#[test]
fn what_a_disabled_mover_touched_is_forgotten_in_the_next_step() -> Outcome {
    let bodies = [ball_at(0.5, 0.0, 0.0).disabled(), ball_at(3.5, 0.0, -3.5), ball_at(0.0, 0.0, 0.0)];
    let (mut world, [ghost, ..]) = world_of(bodies);
    world.step();
    world.step();
    world.insert(ball_at(0.0, 0.0, 3.5))?;
    world.insert(ball_at(0.0, 1000.0, 0.0))?;
    assert!(!world.move_and_slide(ghost, xy(0.0, 0.0), &Mover::default())?.hits().is_empty());
    let mut copy = World::new();
    copy.restore(&world.snapshot());
    world.step();
    copy.step();
    assert_eq!(world.state_hash(), copy.state_hash());

    world.teleport(ghost, xy(50.0, 50.0))?;
    world.set_enabled(ghost, true)?;
    world.step();
    assert_eq!(world.contacts_of(ghost).count(), 0);
    Ok(())
}
