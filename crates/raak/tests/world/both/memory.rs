//! What the world allocates. `raak-checks` repeats the slow ones at full size.

use super::*;
use crate::meter::Meter;

const CAP: usize = 256 << 20;

/// The allocations of 100 ticks that follow 200, each with writes, a step, reads and queries.
fn steady_allocations(
    threads: usize,
    [count, moving]: [usize; 2],
    dress: impl Fn(usize, Body) -> Body + Send,
) -> usize {
    let meter = Meter::new(threads, CAP);
    let meter = &meter;
    meter.run(move || {
        let mut world = World::new();
        let mut crowd = Crowd::new(&mut world, count, dress);
        let mut tick = || {
            crowd.fly(&mut world, moving);
            let (id, position, _) = crowd.fliers[0];
            let rays = world.cast_ray(position, xy(9.0, 1.0), Filter::default()).into_iter().count();
            let found = rays + world.bodies_at(position, Filter::default()).count();
            world.step();
            let streams = [world.contacts(), world.began(), world.ended(), world.strikes(), world.contacts_of(id)];
            found + streams.into_iter().flatten().fold(0, |sum, contact| sum + contact.points().count())
        };
        assert!((0..200).all(|_| tick() > count / 20));
        let before = meter.allocations();
        assert!((0..100).all(|_| tick() > count / 20));
        meter.allocations() - before
    })
}

#[test]
fn a_steady_tick_allocates_nothing() {
    for counts in [[40, 40], [1000, 1000], [3000, 30], [1000, 0]] {
        assert_eq!(steady_allocations(1, counts, |_, body| body), 0, "{counts:?}");
    }
}

#[test]
fn a_steady_tick_allocates_nothing_when_other_bodies_move_in_each() {
    let meter = Meter::new(1, CAP);
    meter.run(|| {
        let mut world = World::new();
        let mut crowd = Crowd::new(&mut world, 3000, |_, body| body);
        let mut tick = || {
            crowd.fliers.rotate_left(30);
            crowd.fly(&mut world, 30);
            world.step();
        };
        (0..200).for_each(|_| tick());
        let before = meter.allocations();
        (0..300).for_each(|_| tick());
        assert_eq!(meter.allocations(), before);
    });
}

#[test]
fn a_steady_walk_among_hundreds_of_parts_allocates_nothing() {
    let meter = Meter::new(1, CAP);
    meter.run(|| {
        let mut world = World::new();
        let pebbles: Vec<_> = (0..900).map(|n| (ball(0.02), xy(0.01 * n as f32, -0.03 * (n % 3) as f32))).collect();
        world.insert(Body::fixed(Shape::compound(&pebbles).unwrap())).unwrap();
        let hero = world.insert(ball_at(1.0, 3.0, 1.1)).unwrap();
        let mut tick = |n: u32| {
            let (delta, mover) = (xy(if n % 40 < 20 { 0.1 } else { -0.1 }, -0.2), Mover::default());
            world.preview_move(hero, delta, &mover).unwrap();
            assert!(world.move_and_slide_with(hero, delta, &mover, |_| Response::Slide).unwrap().is_grounded());
            world.step();
        };
        (0..80).for_each(&mut tick);
        let before = meter.allocations();
        (0..80).for_each(tick);
        assert_eq!(meter.allocations(), before);
    });
}

#[test]
fn reaching_a_new_part_of_a_large_world_allocates_nothing() {
    let meter = Meter::new(1, CAP);
    meter.run(|| {
        let mut world = World::new();
        let place = |index: usize| {
            ball_at(1.0, (index / 2 % 100) as f32 * 5.0 + (index % 2) as f32, (index / 200) as f32 * 5.0)
        };
        let ids: Vec<_> = (0..20_000).map(|index| world.insert(place(index)).unwrap()).collect();
        world.step();
        let mut visit = |index: usize| {
            world.translate(ids[index], xy(0.001, 0.0)).unwrap();
            assert_eq!(world.step().contacts(), 10_000);
        };
        (0..20).for_each(&mut visit);
        let before = meter.allocations();
        (1000..20_000).step_by(256).for_each(visit);
        assert_eq!(meter.allocations(), before);
    });
}

#[test]
fn a_steady_tick_allocates_nothing_on_several_threads() {
    assert_eq!(steady_allocations(2, [4500; 2], |_, body| Body::new(block([0.8; AXES])).pose(body.get_pose())), 0);
}

#[test]
fn a_steady_tick_allocates_nothing_with_sweeps_zones_and_margins() -> Outcome {
    let zones = Zones::new([Zone::new(0, ball(0.3)).pose(xy(0.5, 0.0)).only_moving(xy(1.0, 0.0))])?;
    let dress = |index: usize, body: Body| match index % 10 {
        1 => body.swept(),
        2 => body.swept_to_first_solid(),
        3 => body.zones(&zones),
        4 => body.margin(0.1).sensor(),
        5 => body.events_for(2).layers(Layers::new(3, 1)),
        _ => body,
    };
    assert_eq!(steady_allocations(1, [500; 2], dress), 0);
    Ok(())
}

#[test]
fn steady_rollback_allocates_nothing() {
    let meter = Meter::new(1, CAP);
    meter.run(|| {
        let (mut world, mut snapshot) = (World::new(), Snapshot::default());
        let mut crowd = Crowd::new(&mut world, 500, |_, body| body);
        let mut round = || {
            world.snapshot_into(&mut snapshot);
            world.clear();
            world.restore(&snapshot);
            crowd.fly(&mut world, 500);
            world.step();
        };
        (0..200).for_each(|_| round());
        let before = meter.allocations();
        (0..100).for_each(|_| round());
        assert_eq!(meter.allocations(), before);
    });
}

#[test]
fn inserting_removing_and_drifting_for_ever_does_not_grow_memory() {
    let meter = Meter::new(1, CAP);
    meter.run(|| {
        let (mut world, mut ids) = world_of([(); 24].map(|()| ball_at(1.0, 0.0, 0.0)));
        let (first, mut settled) = (ids[0], 0);
        for tick in 0..10_000 {
            let (x, oldest) = (3.0 * tick as f32, tick % ids.len());
            world.remove(ids[oldest]);
            let body = ball_at(1.0, x, oldest as f32);
            let new = world.insert(if tick % 2 == 0 { body.swept().hit_once() } else { body }).unwrap();
            assert!(new > std::mem::replace(&mut ids[oldest], new) && !world.contains(first));
            ids.iter().zip(0..).for_each(|(&id, row)| world.set_position(id, xy(x, row as f32)).unwrap());
            assert!(world.bodies_at(xy(x, 0.0), Filter::default()).count() > 0 && world.step().contacts() > 0);
            settled = if tick < 1000 { meter.peak_bytes() } else { settled };
        }
        assert_eq!(meter.peak_bytes(), settled);
    });
}

#[test]
fn ten_times_the_bodies_take_about_ten_times_the_memory_and_the_tests() {
    let [small, large] = [2000, 20_000].map(|count| {
        let meter = Meter::new(1, CAP);
        let report = meter.run(|| {
            let mut world = World::new();
            let mut crowd = Crowd::new(&mut world, count, |_, body| body);
            world.step();
            crowd.fly(&mut world, count);
            world.step()
        });
        [meter.peak_bytes(), report.candidates()]
    });
    assert!(large[0] < 14 * small[0] && large[1] < 12 * small[1], "{small:?} {large:?}");
}

#[test]
fn a_budget_bounds_the_memory_of_a_heap() {
    for is_swept in [false, true] {
        Meter::new(2, 16 << 20).run(|| {
            let mut world = World::new();
            world.set_contact_budget(Some(10_000));
            for _ in 0..3000 {
                let id = world.insert(ball_at(1.0, 0.0, 0.0)).unwrap();
                world.set_swept(id, is_swept).and(world.set_position(id, xy(100.0, 0.0))).unwrap();
            }
            for report in [world.step(), world.step()] {
                assert_eq!((report.overflowed(), report.contacts()), (true, 10_000));
            }
        });
    }
}

#[test]
fn a_small_world_takes_little_memory() {
    let meter = Meter::new(1, CAP);
    meter.run(|| {
        let (before, mut world) = (meter.bytes(), Box::new(World::new()));
        let mut crowd = Crowd::new(&mut world, 50, |_, body| body);
        for _ in 0..200 {
            crowd.fly(&mut world, 50);
            assert!(world.step().contacts() > 0);
        }
        drop(crowd);
        let bytes = meter.bytes() - before;
        assert!(bytes <= [30_000, 45_000][AXES - 2], "{bytes}");
    });
}

#[test]
fn a_peak_leaves_snapshots_small_and_shrinking_gives_it_back() {
    let meter = Meter::new(1, CAP);
    meter.run(|| {
        let mut world = World::new();
        let crowd = Crowd::new(&mut world, 20_000, |_, body| body);
        world.step();
        crowd.fliers[100..].iter().for_each(|flier| _ = world.remove(flier.0));
        drop(crowd);
        (0..2).for_each(|_| _ = world.step());
        let (at_the_peak, hash) = (meter.bytes(), world.state_hash());
        let snapshot = world.snapshot();
        assert!(meter.bytes() - at_the_peak < at_the_peak / 100, "{} of {at_the_peak}", meter.bytes() - at_the_peak);
        world.shrink_to_fit();
        assert!(meter.bytes() < at_the_peak / 10, "{} of {at_the_peak}", meter.bytes());

        let mut twin = validated(1);
        twin.restore(&snapshot);
        assert_eq!([&world, &twin].map(World::state_hash), [hash; 2]);
        // The vacant slots come back in the reverse order of their removal, through all the frozen ones.
        for index in (100..20_000).rev().chain([20_000]) {
            let ids = [&mut world, &mut twin].map(|world| world.insert(ball_at(0.1, index as f32, 900.0)).unwrap());
            let generation = if index < 20_000 { 2 } else { 1 };
            assert_eq!(ids, [BodyId::from_bits(index << 32 | generation); 2]);
        }
        assert_eq!(world.step().contacts(), twin.step().contacts());
        assert_eq!(world.state_hash(), twin.state_hash());
    });
}
