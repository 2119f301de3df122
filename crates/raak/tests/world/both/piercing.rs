//! Shots that go through some things, and queries that go through one-way ones.

use super::*;

const ENEMY: u32 = 2;
const WALL: u32 = 4;

#[test]
fn a_piercing_shot_meets_all_up_to_the_first_thing_on_its_layers() -> Outcome {
    let on = |layer, body: Body| body.layers(Layers::new(layer, u32::MAX));
    let shield = Zones::new([Zone::new(0, ball(0.2)).layers(Layers::new(WALL, u32::MAX))])?;
    for stopper in
        [on(WALL, wall_at(9.0)), on(WALL, wall_at(9.0).sensor()), on(ENEMY, ball_at(0.1, 9.0, 0.0).zones(&shield))]
    {
        for (layers, count) in [(WALL, 3), (WALL | ENEMY, 1), (0, 4), (8, 4)] {
            let [a, b, c] = [3.0, 6.0, 12.0].map(|x| on(ENEMY, ball_at(0.5, x, 0.0)));
            let (mut world, ids) = world_of([a, b, stopper.clone(), c, ball_at(0.1, 0.0, 0.0).swept_to_first(layers)]);
            #[cfg(feature = "serde")]
            world.restore(&postcard::from_bytes(&postcard::to_allocvec(&world.snapshot()).unwrap()).unwrap());
            world.translate(ids[4], xy(20.0, 0.0))?;
            world.step();
            let mut met: Vec<_> = world.began_of(ids[4]).map(|contact| contact.b()).collect();
            met.dedup();
            assert_eq!(met, ids[..count], "{layers}");
        }
    }
    Ok(())
}

#[test]
fn all_the_hits_of_a_shape_are_those_of_the_casts_at_each_body() {
    let (mut rng, shapes, mut count) = (Rng::with_seed(1), own_shapes(), 0);
    let (world, _) =
        world_of::<40>(from_fn(|n| Body::new(shapes[n % shapes.len()].clone()).at(scatter(&mut rng, 5.0))));
    for _ in 0..50 {
        let (probe, start, delta) = (block([1.0; AXES]), scatter(&mut rng, 6.0), scatter(&mut rng, 12.0));
        let cast =
            |body: Record<'_>| Some((cast_shape(&probe, start, delta, body.shape(), body.pose())?.time(), body.id()));
        let mut expected: Vec<_> = world.records().filter_map(cast).collect();
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let found = world.cast_shape_all(&probe, start, delta, Filter::default()).map(|hit| (hit.time(), hit.body()));
        assert_eq!(found.collect::<Vec<_>>(), expected);
        count += expected.len();
    }
    assert!(count > 30, "{count}");
}

#[test]
fn a_filter_can_skip_a_one_way_body_or_heed_its_side() {
    let ledge = Body::fixed(slab(8.0, 1.0)).one_way(xy(0.0, 1.0));
    let (world, [ledge, roof, floor]) =
        world_of([ledge, Body::fixed(slab(8.0, 1.0)).at(xy(0.0, 9.0)), Body::fixed(slab(8.0, 1.0)).at(xy(0.0, -9.0))]);
    let (all, heeding, without) =
        (Filter::default(), Filter::default().heeding_one_way(), Filter::default().without_one_way());
    for (filter, [up, down, from_inside]) in
        [(all, [ledge; 3]), (heeding, [roof, ledge, floor]), (without, [roof, floor, floor])]
    {
        for (y, way, expected) in [(-4.0, 20.0, up), (4.0, -20.0, down), (0.2, -20.0, from_inside)] {
            let hits = [
                world.cast_ray(xy(0.0, y), xy(0.0, way), filter),
                world.cast_shape(&ball(0.5), xy(0.0, y), xy(0.0, way), filter),
            ];
            assert_eq!(
                hits.map(|hit| hit.map(|hit| (hit.body(), hit.is_one_way()))),
                [Some((expected, expected == ledge)); 2]
            );
        }
        let around =
            [world.bodies_at(xy(0.0, 0.0), filter).len(), world.overlapping(&ball(1.0), xy(0.0, 0.0), filter).len()];
        assert_eq!(around, [usize::from(filter == all); 2]);
        assert_eq!(world.nearest(xy(0.0, 1.0), 1, filter).next().map(|it| it.body()), Some(up));
    }
}
