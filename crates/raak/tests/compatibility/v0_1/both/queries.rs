//! Asking the world.

use super::*;

/// What a game keeps between ticks.
#[derive(Clone, Copy, Default)]
struct Sight {
    filter: Filter,
}

/// Balls at 0, 6 and 12, with user data 0, 1 and 2.
fn row() -> (World, [BodyId; 3], Filter) {
    let (world, ids) = world_of([0u8, 1, 2].map(|k| ball_at(6.0 * f32::from(k)).user_data(k.into())));
    (world, ids, Sight::default().filter.excluding(ids[0]))
}

fn is_last(candidate: Candidate) -> bool {
    assert_eq!((candidate.zone(), candidate.layers()), (None::<u32>, Layers::default()));
    assert_eq!(BodyId::index(candidate.body()) as u64, candidate.user_data());
    candidate.user_data() == 2u64
}

#[test]
fn a_filter_is_built_in_constant_functions() {
    const fn widened(filter: Filter, id: BodyId) -> Filter {
        filter.layers(1u32).excluding(id).with_sensors().with_zones()
    }
    let (world, [asker, sensor]) = world_of([ball_at(0.0), ball_at(0.0).sensor()]);
    assert_eq!(all(world.bodies_at(xy(0.0, 0.0), widened(Filter::default(), asker))), [sensor]);
}

#[test]
fn casts() -> Outcome {
    let (world, [first, second, last], filter) = row();
    let (round, from, delta) = (&ball(1.0)?, vector(0.0, 0.0), tuple(20.0, 0.0));
    let hit: BodyHit = world.cast_ray(from, delta, filter).unwrap();
    assert_eq!((hit.body(), hit.zone(), hit.user_data()), (second, None::<u32>, 1u64));
    assert_eq!((hit.started_inside(), hit.part()), (false, 0u32));
    assert_near([hit.time()], [0.25]);
    assert_near(hit.point(), xy(5.0, 0.0));
    assert_near(hit.position(), xy(5.0, 0.0));
    assert_near(hit.normal(), xy(-1.0, 0.0));

    let body = |hit: Option<BodyHit>| hit.unwrap().body();
    assert_ne!(body(world.cast_ray_any(from, delta, filter)), first);
    assert_eq!(body(world.cast_shape(round, from, delta, filter)), second);
    assert_eq!(body(world.cast_body(first, delta, filter)), second);
    assert_eq!(all(world.cast_ray_all(from, delta, filter).map(Some).map(body)), [second, last]);

    let mut asked = 0;
    let mut accept = |candidate| {
        asked += 1;
        is_last(candidate)
    };
    assert_eq!(body(world.cast_ray_with(from, delta, filter, &mut accept)), last);
    assert_eq!(body(world.cast_ray_any_with(from, delta, filter, &mut accept)), last);
    assert_eq!(body(world.cast_shape_with(round, from, delta, filter, &mut accept)), last);
    assert_eq!(body(world.cast_body_with(first, delta, filter, &mut accept)), last);
    assert_eq!(all(world.cast_ray_all_with(from, delta, filter, &mut accept).map(Some).map(body)), [last]);
    assert!(asked >= 5);
    Ok(())
}

#[test]
fn overlaps_and_neighbours() -> Outcome {
    let (mut world, [first, second, last], filter) = row();
    let (round, point, corners) = (&ball(1.0)?, vector(4.5, 0.0), [Array::default().map(|_| -20.0), xy(20.0, 20.0)]);
    assert_eq!(all(world.bodies_at(vector(6.0, 0.0), filter)), [second]);
    assert_eq!(all(world.bodies_at_with(tuple(12.0, 0.0), filter, is_last)), [last]);
    assert_eq!(all(world.bodies_in(Vector(corners[0]), Vector(corners[1]), filter)), [second, last]);
    assert_eq!(all(world.bodies_in_with(corners[0], corners[1], filter, is_last)), [last]);
    assert!(world.would_overlap(first, point, filter) && !world.would_overlap_with(first, point, filter, is_last));

    let [overlap]: [Overlap; 1] = all(world.overlapping(round, point, filter));
    assert_eq!((overlap.body(), overlap.zone(), overlap.user_data()), (second, None::<u32>, 1u64));
    assert_eq!(Manifold::depth(&overlap.manifold()), 0.5);
    let []: [Overlap; 0] = all(world.overlapping_with(round, point, filter, is_last));

    let [nearby]: [Nearby; 1] = all(world.nearest(point, 1usize, filter));
    assert_eq!((nearby.body(), nearby.zone(), nearby.user_data()), (second, None::<u32>, 1u64));
    assert_near([nearby.distance()], [0.5]);
    assert_near(nearby.point(), xy(5.0, 0.0));
    assert_eq!(all(world.nearest_with(point, 9, filter, is_last)).map(|nearby| nearby.body()), [last]);

    // The results do not borrow the world.
    for id in world.bodies_in(corners[0], corners[1], filter) {
        world.remove(id);
    }
    assert_eq!(world.len(), 1);
    Ok(())
}
