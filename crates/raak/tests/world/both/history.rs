//! Lag compensation, against copies of the world.

use super::*;
use crate::meter::Meter;

const PLAYER: u32 = 1;
const WALL: u32 = 2;

fn player(x: f32) -> Body {
    ball_at(1.0, x, 0.0).layers(Layers::new(PLAYER, u32::MAX))
}

/// Where a ray from the left meets something.
fn shot(past: &Rewound<'_>) -> Option<(BodyId, f32)> {
    past.cast_ray(xy(-64.0, 0.0), xy(256.0, 0.0), Filter::default()).map(|hit| (hit.body(), hit.point()[0]))
}

/// Asks a world or its past everything.
macro_rules! answers {
    ($source:expr, $seed:expr, $asker:expr) => {{
        let (source, mut rng) = (&$source, Rng::with_seed($seed));
        let (start, delta, probe) = (scatter(&mut rng, 5.0), scatter(&mut rng, 12.0), block([1.5; AXES]));
        let any = Filter::default();
        let filter =
            [any, any.with_zones().with_sensors(), any.preferring_zones(), any.layers(PLAYER), any.heeding_one_way()];
        let filter = filter[rng.usize(..5)];
        (
            [source.cast_ray(start, delta, filter), source.cast_shape(&probe, start, delta, filter)],
            source.cast_ray_with(start, delta, filter, |other| other.user_data() % 2 == 0),
            source.cast_body($asker, delta, filter),
            source
                .cast_ray_all(start, delta, filter)
                .chain(source.cast_shape_all(&probe, start, delta, filter))
                .collect::<Vec<_>>(),
            source.bodies_at(start, filter).chain(source.bodies_in(start, delta, filter)).collect::<Vec<_>>(),
            source.bodies_in([f32::NEG_INFINITY; AXES], [f32::INFINITY; AXES], filter).collect::<Vec<_>>(),
            source.overlapping(&probe, start, filter).collect::<Vec<_>>(),
            [source.cast_ray_any(start, delta, filter), source.would_overlap($asker, start, filter)],
        )
    }};
}

#[test]
fn whole_ticks_ago_every_query_answers_as_the_world_did() -> Outcome {
    let (mut world, mut rng, mut history) = (World::new(), Rng::with_seed(1), History::new(PLAYER, 6)?);
    let wall = |rng: &mut Rng| Body::fixed(slab(0.3, 2.0)).at(scatter(rng, 5.0)).layers(Layers::new(WALL, u32::MAX));
    let walls = (0..4).map(|_| world.insert(wall(&mut rng))).collect::<Result<Vec<_>, _>>()?;
    let asker = world.insert(ball_at(0.5, 0.0, 0.0).layers(Layers::new(WALL, u32::MAX)))?;
    let zones = |x| Zones::new([0, 1].map(|tag| Zone::new(tag, block([0.7; AXES])).pose(xy(x, tag as f32))));
    let (sets, shapes, mut ids, mut copies, mut hits) =
        ([zones(0.5)?, zones(-1.0)?], own_shapes(), Vec::new(), Vec::new(), 0);
    for tick in 0..60 {
        if ids.len() > 8 {
            world.remove(ids.swap_remove(rng.usize(..ids.len())));
        }
        let body = player(0.0).user_data(tick);
        ids.push(world.insert(if rng.u8(..4) == 0 { body.one_way(xy(0.0, 1.0)) } else { body.zones(&sets[0]) })?);
        for &id in &ids {
            let place = scatter(&mut rng, 4.0);
            world.set_pose(id, randomly_turned(&mut rng, place, 3.0))?;
            match rng.u8(..12) {
                0 => world.set_shape(id, shapes[rng.usize(..shapes.len())].clone())?,
                1 => world.set_zones(id, &sets[1])?,
                2 => world.set_mirrored(id, rng.bool())?,
                3 => world.set_enabled(id, rng.u8(..3) > 0)?,
                4 => world.set_sensor(id, rng.bool())?,
                5..9 => _ = world.set_zone_pose(id, 1, turned(scatter(&mut rng, 1.5), 1.0)),
                _ => {}
            }
        }
        world.step();
        history.record(&world);
        copies.push(world.clone());
        for (ago, copy) in copies.iter().rev().enumerate().take(8) {
            let past = history.rewound(&world, ago as f32);
            assert_eq!(past.is_some(), ago <= 6);
            if let Some(past) = past {
                let seed = rng.u64(..);
                let found = answers!(past, seed, asker);
                hits += found.3.iter().filter(|hit| !walls.contains(&hit.body())).count();
                assert_eq!(found, answers!(copy, seed, asker), "tick {tick}, {ago} ago");
            }
        }
    }
    assert!(hits > 200, "{hits}");
    Ok(())
}

#[test]
fn fractions_interpolate_poses_and_zones_but_not_a_teleport() -> Outcome {
    let (mut world, [id]) = world_of([player(0.0).zones(&Zones::new([Zone::new(3, ball(0.25))])?)]);
    let mut history = History::new(PLAYER, 4)?;
    for tick in 0..4 {
        let pose = turned(xy(8.0 * tick as f32, 0.0), 0.5 * tick as f32);
        if tick == 3 {
            world.teleport(id, pose)?
        } else {
            world.set_pose(id, pose)?
        }
        world.set_zone_pose(id, 3, xy(2.0 + tick as f32, 0.0))?;
        world.step();
        history.record(&world);
    }
    for (ago, then) in [(0.0, 3.0), (0.25, 2.0), (1.25, 1.75), (1.75, 1.25), (2.5, 0.5), (3.0, 0.0f32)] {
        let past = history.rewound(&world, ago).unwrap();
        assert_eq!(shot(&past), Some((id, 8.0 * then - 1.0)), "{ago}");
        let head = turned(xy(8.0 * then, 0.0), 0.5 * then).to_world(xy(2.0 + then, 0.0));
        let hit = past.cast_ray(plus(head, xy(0.0, 4.0)), xy(0.0, -8.0), Filter::default().zones_only()).unwrap();
        assert!(hit.zone() == Some(3) && (hit.time() - 3.75 / 8.0).abs() < 1e-4, "{ago} {hit:?}");
    }
    assert!([3.01, -0.5, f32::NAN, f32::INFINITY].into_iter().all(|ago| history.rewound(&world, ago).is_none()));
    Ok(())
}

#[test]
fn the_removed_are_there_the_newcomers_are_not_and_walls_are_as_they_are_now() -> Outcome {
    let (mut world, [old, corpse]) = world_of([player(0.0), player(20.0)]);
    let mut history = History::new(PLAYER, 4)?;
    assert!(history.rewound(&world, 0.0).is_none());
    history.record(&world);
    world.remove(old);
    let new = world.insert(player(-10.0))?;
    world.set_layers(corpse, Layers::new(WALL, 0))?;
    world.set_position(corpse, xy(-20.0, 0.0))?;
    world.step();
    history.record(&world);
    assert_eq!(new.index(), old.index());
    assert_eq!([0.5, 1.0].map(|ago| shot(&history.rewound(&world, ago).unwrap())), [Some((old, -1.0)); 2]);
    assert_eq!(shot(&history.rewound(&world, 0.0).unwrap()), Some((corpse, -21.0)));
    let door = world.insert(wall_at(-5.0).layers(Layers::new(WALL, 0)))?;
    let past = history.rewound(&world, 1.0).unwrap();
    assert_eq!((shot(&past), past.pose(new), past.pose(door)), (Some((door, -5.5)), None, world.pose(door)));
    Ok(())
}

#[test]
fn it_follows_restores_and_shifts_of_the_origin() -> Outcome {
    let ((mut world, [id]), mut history) = (world_of([player(0.0)]), History::new(PLAYER, 8)?);
    let mut walk = |world: &mut World, stride: f32| {
        world.translate(id, xy(stride, 0.0)).unwrap();
        world.step();
        history.record(world);
        history.clone()
    };
    let places = |history: &History, world: &World| {
        [0.0, 0.5, 1.0].map(|ago| shot(&history.rewound(world, ago).unwrap()).unwrap().1 + 1.0)
    };
    walk(&mut world, 1.0);
    walk(&mut world, 2.0);
    let snapshot = world.snapshot();
    world.shift_origin(xy(16.0, 0.0))?;
    let shifted = walk(&mut world, 4.0);
    assert_eq!(places(&shifted, &world), [-9.0, -11.0, -13.0]);
    world.restore(&snapshot);
    assert_eq!(places(&shifted, &world), [3.0, 2.0, 1.0]);
    let again = walk(&mut world, 40.0);
    assert_eq!(places(&again, &world), [43.0, 23.0, 3.0]);
    world.shift_origin(xy(-8.0, 0.0))?;
    #[cfg(feature = "serde")]
    world.restore(&postcard::from_bytes(&postcard::to_allocvec(&world.snapshot()).unwrap()).unwrap());
    assert_eq!(places(&again, &world), [51.0, 31.0, 11.0]);
    Ok(())
}

#[test]
fn memory_follows_the_kept_bodies_and_a_steady_tick_allocates_nothing() {
    let meter = Meter::new(1, 1 << 28);
    meter.run(|| {
        let zones = Zones::new((0..16).map(|tag| Zone::new(tag, ball(0.1)))).unwrap();
        let mut world = World::new();
        let ids = [0.0, 9.0].map(|x| world.insert(player(x).zones(&zones)).unwrap());
        (0..5000).for_each(|n| _ = world.insert(wall_at(20.0 + n as f32).layers(Layers::new(WALL, PLAYER))));
        let (mut history, mut snapshot) = (History::new(PLAYER, 30).unwrap(), Snapshot::default());
        let mut tick = |world: &mut World| {
            let lean = 0.01 * (world.tick() % 7) as f32;
            ids.iter().for_each(|&id| {
                world.set_zone_poses(id, (0..16).map(|tag| (tag, xy(lean, 0.1 * tag as f32)))).unwrap()
            });
            world.step();
            world.snapshot_into(&mut snapshot);
            let before = meter.bytes();
            history.record(world);
            assert!(shot(&history.rewound(world, 0.0).unwrap()).is_some());
            meter.bytes() - before
        };
        assert!((0..200).map(|_| tick(&mut world)).sum::<usize>() < 100_000);
        let before = meter.allocations();
        (0..40).for_each(|_| _ = tick(&mut world));
        assert_eq!(meter.allocations(), before);
    });
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (layers, ticks, words) in [(0, 9, "has no layers"), (1, 0, "keep 0 ticks"), (1, 65_537, "keep 65537 ticks")] {
        let error = History::new(layers, ticks).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
