//! The world after panics, restores and readers on many threads.

use super::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn a_caught_panic_leaves_the_world_whole() -> Outcome {
    let lopsided = Body::new(slab(2.0, 2.0).offset(xy(1.0, 0.0))?).mirrored();
    let (mut world, [a, b]) = world_of([lopsided, ball_at(1.0, -2.5, 0.0)]);
    let mut twin = world.clone();
    let calls: [&dyn Fn(&mut World); 4] = [
        &|world| _ = world.edit_shape::<()>(a, |_| panic!()),
        &|world| _ = world.cast_ray_with(xy(-9.0, 0.0), xy(20.0, 0.0), Filter::default(), |_| panic!()),
        &|world| _ = world.nearest_with(xy(0.0, 0.0), 1, Filter::default(), |_| panic!()),
        &|world| _ = world.move_and_slide_with(b, xy(1.0, 0.0), &Mover::default(), |_| panic!()),
    ];
    for call in calls {
        assert!(catch_unwind(AssertUnwindSafe(|| call(&mut world))).is_err());
        _ = (world.step(), twin.step());
        assert_eq!((pairs(world.contacts()), world.state_hash()), (vec![[a, b]], twin.state_hash()));
    }
    Ok(())
}

#[test]
fn a_body_inserted_after_a_list_was_read_has_an_empty_one() -> Outcome {
    let (mut world, [first]) = world_of([ball_at(1.0, 0.0, 0.0)]);
    world.step();
    assert_eq!(world.contacts_of(first).len(), 0);
    let second = world.insert(ball_at(1.0, 100.0, 0.0))?;
    world.step();
    assert_eq!((world.began_of(second).len(), world.contacts_of(second).len()), (0, 0));
    Ok(())
}

#[test]
fn a_restore_with_a_write_pending_leaves_no_stale_contact() -> Outcome {
    let (mut world, [stays]) = world_of([ball_at(1.0, 0.0, 0.0)]);
    let others = (0..300).map(|k| if k < 24 { ball_at(1.0, -500.0, 0.0) } else { ball_at(1.0, 5.0 * k as f32, 0.0) });
    others.into_iter().try_for_each(|body| world.insert(body).map(drop))?;
    let leaves = world.insert(ball_at(1.0, 1.5, 0.0))?;
    world.step();
    let snapshot = world.snapshot();
    world.set_position(leaves, xy(0.0, 500.0))?;
    world.step();
    world.set_position(leaves, xy(0.0, 600.0))?;
    world.restore(&snapshot);
    world.set_position(leaves, xy(0.0, -900.0))?;
    assert_step(&mut world, &[], &[[stays, leaves]]);
    Ok(())
}

/// The pool's threads are all kept waiting, so a query that needed one would never return.
#[test]
fn a_query_needs_no_thread_of_the_pool() -> Outcome {
    let mut world = World::new();
    (0..70_000).try_for_each(|k| world.insert(ball_at(0.4, (k % 300) as f32, (k / 300) as f32)).map(drop))?;
    let (pool, gate) = (rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap(), std::sync::Barrier::new(2));
    let found = pool.broadcast(|_| {
        gate.wait();
        world.bodies_at(xy(7.0, 0.0), Filter::default()).map(BodyId::index).collect::<Vec<_>>()
    });
    assert_eq!(found, [[7], [7]]);
    Ok(())
}

#[test]
fn a_one_way_lift_carries_its_rider_whoever_wants_events() -> Outcome {
    for wanted in [0, u32::MAX] {
        let (mut world, [_, lift, hero]) = world_of([
            Body::fixed(slab(400.0, 10.0)).at(xy(0.0, -5.0)),
            Body::new(slab(80.0, 2.0)).at(xy(0.0, -11.0)).one_way(xy(0.0, 1.0)).events_for(wanted),
            Body::new(slab(12.0, 24.0)).at(xy(0.0, 12.0)).events_for(wanted),
        ]);
        for _ in 0..20 {
            world.move_and_slide(hero, xy(0.0, -1.0), &Mover::default())?;
            world.translate(lift, xy(0.0, 3.0))?;
            world.step();
        }
        assert_at(world.position(hero).unwrap(), 0.0, 59.0);
    }
    Ok(())
}
