//! Queries with known answers. The model compares them with brute force.

use super::*;

fn any() -> Filter {
    Filter::default()
}

#[test]
fn queries_see_every_write_at_once() -> Outcome {
    for steps in [0, 1, 40] {
        let (mut world, [id]) = world_of([ball_at(1.0, 5.0, 0.0)]);
        let time = |world: &World| world.cast_ray(xy(0.0, 0.0), xy(10.0, 0.0), any()).map_or(1.0, |hit| hit.time());
        (0..steps).for_each(|_| _ = world.step());
        assert_near(time(&world), 0.4);
        world.set_position(id, xy(8.0, 0.0))?;
        assert_near(time(&world), 0.7);
        world.set_shape(id, ball(6.0))?;
        assert_near(time(&world), 0.2);
        world.set_sensor(id, true)?;
        assert_near(time(&world), 1.0);
        world.set_sensor(id, false)?;
        assert_near(time(&world), 0.2);
        world.remove(id);
        assert_near(time(&world), 1.0);
    }
    Ok(())
}

#[test]
fn each_query_gives_its_own_answer() {
    let (world, [far, near, aside]) =
        world_of([ball_at(1.0, 9.0, 0.0), ball_at(1.0, 5.0, 0.0), ball_at(1.0, 5.0, 4.0)]);
    let (origin, right) = (xy(0.0, 0.0), xy(10.0, 0.0));
    assert_eq!(only(world.bodies_at(xy(5.5, 0.5), any())), near);
    assert_eq!(world.bodies_at(xy(5.9, 0.9), any()).count(), 0);
    assert!(world.bodies_in(xy(8.5, 0.5), xy(5.5, -0.5), any()).eq([far, near]));

    let overlap = only(world.overlapping(&ball(1.0), xy(5.0, 5.5), any()));
    assert_eq!((overlap.body(), overlap.manifold().normal(), overlap.manifold().depth()), (aside, xy(0.0, -1.0), 0.5));
    assert!(world.cast_ray_all(origin, right, any()).map(|hit| hit.body()).eq([near, far]));
    assert!(world.cast_ray_any(origin, right, any()));

    let hit = world.cast_shape(&ball(1.0), origin, right, any()).unwrap();
    assert_near(hit.time(), 0.3);
    assert_at(hit.position(), 3.0, 0.0);
    assert_at(hit.point(), 4.0, 0.0);
    assert_at(hit.normal(), -1.0, 0.0);

    let nearest: Vec<_> = world.nearest(xy(5.0, -3.0), 2, any()).map(|near| (near.body(), near.distance())).collect();
    assert_eq!(nearest, [(near, 2.0), (far, 4.0)]);
    assert_eq!(world.nearest(origin, usize::MAX, any()).count(), 3);
    assert!(world.would_overlap(near, xy(8.0, 0.0), any()) && !world.would_overlap(near, xy(5.5, 0.0), any()));
    assert_eq!(world.cast_body(near, right, any()).map(|hit| hit.body()), Some(far));
}

#[test]
fn a_filter_takes_layers_a_body_to_leave_out_and_sensors_and_a_closure_sees_user_data() {
    let (world, [mist, first, second, third]) = world_of([
        wall_at(2.0).sensor(),
        wall_at(4.0),
        wall_at(6.0).user_data(6),
        wall_at(8.0).layers(Layers::new(2, 0)),
    ]);
    let (origin, delta) = (xy(0.0, 0.0), xy(10.0, 0.0));
    let filters = [any().with_sensors(), any(), any().excluding(first), any().layers(2)];
    assert_eq!(
        filters.map(|filter| world.cast_ray(origin, delta, filter).unwrap().body()),
        [mist, first, second, third]
    );
    let hit = world.cast_ray_with(origin, delta, any(), |candidate| candidate.user_data() == 6).unwrap();
    assert_eq!((hit.body(), hit.user_data()), (second, 6));
}

#[test]
fn a_ray_that_starts_inside_hits_at_once_and_ties_go_to_the_lower_id() {
    let (world, [first, _]) = world_of([wall_at(5.0), wall_at(5.0)]);
    let hit =
        |x| world.cast_ray(xy(x, 0.0), xy(9.0, 0.0), any()).map(|hit| (hit.body(), hit.time(), hit.started_inside()));
    assert_eq!([0.0, 5.0, 5.5].map(hit), [Some((first, 0.5, false)), Some((first, 0.0, true)), None]);
}

#[test]
fn a_query_finds_the_one_body_of_its_layer_in_a_heap_of_others() -> Outcome {
    let mut world = World::new();
    let layers = |index| if index == 1500 { Layers::new(2, 0) } else { Layers::new(1, 0) };
    let ids: Vec<_> =
        (0..3001).map(|index| world.insert(Body::new(ball(1.0)).layers(layers(index))).unwrap()).collect();
    for _ in 0..2 {
        assert_eq!(only(world.bodies_at(xy(0.0, 0.0), any().layers(2))), ids[1500]);
        assert_eq!(only(world.nearest(xy(9.0, 0.0), 5, any().layers(2))).body(), ids[1500]);
        assert_eq!(only(world.cast_ray_all(xy(-5.0, 0.0), xy(9.0, 0.0), any().layers(2))).body(), ids[1500]);
        assert_eq!(world.bodies_at(xy(0.0, 0.0), any()).count(), 3001);
        assert_eq!(world.step().candidates(), 0, "layers that never meet are never compared");
    }
    Ok(())
}

#[test]
fn rays_along_cell_borders_and_through_corners_hit_what_they_would_without_a_grid() -> Outcome {
    let (shape, centre) = (block([1.0; AXES]), xy(3.5, 2.5));
    let (mut world, _) = world_of([Body::fixed(shape.clone()).at(centre)]);
    world.set_cell_size(Some(1.0))?;
    world.step();
    let numbers = [-8.0, -4.0, -0.0, 0.0, 4.0, 8.0];
    for origin in (0..64).map(|index| xy((index % 8) as f32, (index / 8) as f32)) {
        for delta in numbers.iter().flat_map(|&x| numbers.map(|y| xy(x, y))) {
            let expected = cast_ray(origin, delta, &shape, centre).map(|hit| hit.time());
            assert_eq!(world.cast_ray(origin, delta, any()).map(|hit| hit.time()), expected, "{origin:?} {delta:?}");
        }
    }
    for (y, x, way) in [(2.0, 0.0, 8.0), (3.0, 0.0, 8.0), (2.0, 7.0, -8.0), (3.0, 7.0, -8.0)] {
        assert_near(world.cast_ray(xy(x, y), xy(way, -0.0), any()).unwrap().time(), 0.375);
    }
    Ok(())
}

#[test]
fn nan_or_a_place_at_infinity_finds_nothing() {
    let (mut world, [id, _]) = world_of([ball_at(9.0, 0.0, 0.0), ball_at(9.0, 0.0, 0.0)]);
    world.step();
    let (good, shape, nan) = (xy(1.0, 1.0), ball(1.0), xy(0.0, f32::NAN));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY].map(|x| xy(0.0, x)) {
        assert_eq!(world.bodies_at(bad, any()).count() + world.overlapping(&shape, bad, any()).count(), 0);
        assert_eq!(world.nearest(bad, 1, any()).count(), 0);
        assert!(world.cast_body(id, nan, any()).is_none() && !world.would_overlap(id, bad, any()));
        for [p, q] in [[good, nan], [bad, good]] {
            assert!(world.cast_ray_all(p, q, any()).count() == 0 && !world.cast_ray_any(p, q, any()));
            assert_eq!([world.cast_ray(p, q, any()), world.cast_shape(&shape, p, q, any())], [None; 2]);
        }
    }
    assert_eq!(world.bodies_in(good, nan, any()).count() + world.bodies_in(nan, good, any()).count(), 0);
}

#[test]
fn a_vast_query_ends_and_finds_each_body_once() {
    let mut world = World::new();
    Crowd::new(&mut world, 300, |_, body| body);
    let target = world.insert(ball_at(1.0, 0.0, 500.0)).unwrap();
    world.step();
    for far in [1e4, 1e9, 1e30, f32::MAX] {
        assert_eq!(world.bodies_in([-far; AXES], [far; AXES], any()).count(), 301, "{far}");
        assert_eq!(world.cast_ray(xy(0.0, 100.0), xy(0.0, far), any()).map(|hit| hit.body()), Some(target), "{far}");
        assert_eq!(world.cast_ray_all(xy(0.0, 600.0), [far; AXES], any()).count(), 0, "{far}");
    }
    assert_eq!(world.overlapping(&ball(1e9), xy(0.0, 0.0), any()).count(), 301);
    assert_eq!(world.nearest(xy(-1e9, 1e9), 1000, any()).count(), 301);
}

#[test]
fn threads_can_share_a_world_that_has_writes_pending() {
    let mut world = World::new();
    let mut crowd = Crowd::new(&mut world, 500, |_, body| body);
    world.step();
    crowd.fly(&mut world, 500);
    world.teleport(crowd.fliers[0].0, crowd.fliers[0].1).unwrap();
    let finds_all = || crowd.fliers.iter().all(|(id, at, _)| world.bodies_at(*at, any()).any(|found| found == *id));
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| assert!(finds_all()))));
}

#[test]
fn a_named_layer_finds_its_sensors_and_the_zones_that_are_on_it() -> Outcome {
    let layer = |bits| Layers::new(bits, u32::MAX);
    let zones =
        [Zone::new(7, ball(0.5)).pose(xy(2.0, 0.0)).layers(layer(4)), Zone::new(8, ball(0.5)).pose(xy(4.0, 0.0))];
    let (world, [solid, sensor]) =
        world_of([ball_at(0.5, 2.0, 0.0).zones(&Zones::new(zones)?), ball_at(0.5, 8.0, 0.0).layers(layer(6)).sensor()]);
    let found = |filter| {
        world.cast_ray_all(xy(0.0, 0.0), xy(9.0, 0.0), filter).map(|hit| (hit.body(), hit.zone())).collect::<Vec<_>>()
    };
    let filter = Filter::default();
    assert_eq!(found(filter), [(solid, None)]);
    assert_eq!(found(filter.layers(4)), [(solid, Some(7)), (sensor, None)]);
    assert_eq!(found(filter.layers(1)), [(solid, None)]);
    assert_eq!(found(filter.layers(5).solids_only()), [(solid, None)]);
    assert_eq!(found(filter.layers(5).without_layers(2).without_layers(1)), [(solid, Some(7))]);
    assert_eq!(found(filter.without_layers(1)), []);
    Ok(())
}

#[test]
fn any_number_of_exclusions_add_up() {
    let (world, ids) = world_of::<100>(from_fn(|k| ball_at(0.4, k as f32 + 1.0, 0.0)));
    let filters =
        ids.iter().scan(Filter::default(), |filter, &id| Some(std::mem::replace(filter, filter.excluding(id))));
    for (filter, id) in filters.collect::<Vec<_>>().into_iter().zip(ids) {
        assert_eq!(world.cast_ray(xy(0.0, 0.0), xy(200.0, 0.0), filter).map(|hit| hit.body()), Some(id));
    }
}

#[test]
fn an_endless_reach_goes_as_far_as_there_is() {
    let (start, filter) = (xy(-7.0, 0.1), Filter::default());
    for shape in [ball(0.5), block([1.0; AXES])].into_iter().chain(own_shapes()) {
        let (world, [far, near]) = world_of([wall_at(9e8), Body::new(shape.clone()).pose(turned(xy(0.0, 0.0), 0.3))]);
        let casts = |length| {
            let delta = xy(length, 0.0);
            [world.cast_ray(start, delta, filter), world.cast_shape(&ball(0.2), start, delta, filter)]
                .map(Option::unwrap)
        };
        for length in [1e12, f32::MAX, f32::INFINITY] {
            for (hit, expected) in casts(length).into_iter().zip(casts(16.0)) {
                let miss = minus(hit.point(), expected.point());
                assert!(hit.body() == near && dot(miss, miss) < 1e-8, "{shape:?} {hit:?} {expected:?}");
                assert_near(
                    hit.time() * length.min(f32::MAX),
                    if length.is_finite() { 16.0 * expected.time() } else { 0.0 },
                );
            }
            assert!(world.cast_ray_all(start, xy(length, 0.0), filter).map(|hit| hit.body()).eq([near, far]));
            assert!(world.cast_ray_any(start, xy(length, 0.0), filter));
            assert!(!world.cast_ray_any(start, xy(-length, 0.0), filter));
            assert!(cast_ray(start, xy(length, 0.0), &ball(1.0), xy(0.0, 0.0)).is_some());
            assert!(world.bodies_in([-length; AXES], [length; AXES], filter).eq([far, near]));
        }
    }
}
