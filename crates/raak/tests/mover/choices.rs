//! Masks, responses, velocities and refusals.

use crate::stage::*;
use raak::{Body, ErrorKind, Layers, Mover, Response, Shape, TileKind};

#[test]
fn what_does_not_block_is_passed_and_reported_in_order() {
    everywhere(|stage| {
        let slab = |stage: &Stage, x: f32| stage.block([x, -50.0], [x + 2.0, 50.0]);
        let wall = stage.add(slab(stage, 80.0).user_data(7));
        let water = stage.add(slab(stage, 40.0).layers(Layers::new(2, u32::MAX)));
        let coin = stage.add(slab(stage, 20.0).sensor());
        stage.add(slab(stage, 30.0).layers(Layers::new(1, 0)));
        stage.add(slab(stage, 50.0).disabled());
        let (friend, hero) = (stage.add(slab(stage, 60.0)), stage.spawn([0.0, 0.0]));
        stage.world.set_exempt(hero, friend, true).unwrap();

        let moved = stage.ticks(1, [200.0, 0.0], &Mover::default().blocked_by(1));
        stage.assert_feet([74.0, 0.0]);
        let hits: Vec<_> = moved.hits().iter().map(|hit| (hit.body(), hit.response())).collect();
        assert_eq!(hits, [(coin, Response::Pass), (water, Response::Pass), (wall, Response::Slide)]);
        for (hit, x) in moved.hits().iter().zip([20.0, 40.0, 80.0]) {
            assert_near([stage.in_pixels(hit.point())[0]], [x], stage.slack());
            assert_eq!(hit.normal(), [-1.0, 0.0]);
        }
        assert_eq!(moved.hits()[2].user_data(), 7);
        assert_eq!(stage.world.began_of(hero).map(|contact| contact.b()).collect::<Vec<_>>(), [coin, water, wall]);
        stage.world.step();
        assert_eq!(stage.world.ended().map(|contact| contact.a()).collect::<Vec<_>>(), [water, coin]);
    });
}

#[test]
fn a_closure_chooses_the_response_and_the_velocity_follows_it() {
    everywhere(|stage| {
        stage.add(stage.block([16.0, -90.0], [20.0, 90.0]).user_data(9));
        for (response, end, velocity) in [
            (Response::Slide, [10.0, 20.0], [0.0, 2.0]),
            (Response::Stop, [10.0, 5.0], [0.0, 0.0]),
            (Response::Bounce, [-20.0, 20.0], [-4.0, 2.0]),
            (Response::Pass, [40.0, 20.0], [4.0, 2.0]),
        ] {
            let (hero, delta, mut asked) = (stage.spawn([0.0, 0.0]), stage.scaled([40.0, 20.0]), Vec::new());
            let preview = stage.world.preview_move_with(hero, delta, &Mover::default(), |_| response).unwrap();
            let choose = |hit: raak::MoveHit| {
                asked.push(hit.user_data());
                response
            };
            let moved = stage.world.move_and_slide_with(hero, delta, &Mover::default(), choose).unwrap();
            stage.assert_feet(end);
            assert_eq!((&moved, asked), (&preview, vec![9]));
            assert_eq!(moved.hits().iter().map(|hit| hit.response()).collect::<Vec<_>>(), [response]);
            assert_eq!(moved.slide([4.0, 2.0]), velocity);
        }
    });
}

#[test]
fn a_closure_can_pass_one_tile_and_be_stopped_by_another() {
    everywhere(|stage| {
        stage.add(stage.tiles([0.0, -32.0], &[TileKind::full()], &["0 0", "0 0", "0 0", "0 0"]));
        let (hero, delta) = (stage.spawn([-20.0, -10.0]), stage.scaled([100.0, 0.0]));
        let choose = |hit: raak::MoveHit| if hit.part().is_multiple_of(3) { Response::Pass } else { Response::Slide };
        let moved = stage.world.move_and_slide_with(hero, delta, &Mover::default(), choose).unwrap();
        stage.assert_feet([26.0, -10.0]);
        assert_eq!(moved.hits().iter().map(|hit| hit.part() % 3).collect::<Vec<_>>(), [0, 2]);
    });
}

#[test]
fn sensor_tiles_are_reported_as_zones() {
    everywhere(|stage| {
        let map =
            stage.add(stage.tiles([0.0, -16.0], &[TileKind::full(), TileKind::full().sensor()], &["  1  ", "00000"]));
        let hero = stage.spawn([8.0, 0.0]);
        let moved = stage.tick([64.0, -1.0]);
        stage.assert_feet([72.0, 0.0]);
        assert_eq!(
            moved.hits().iter().map(|hit| (hit.body(), hit.zone())).collect::<Vec<_>>(),
            [(map, None), (map, Some(1))]
        );
        assert_eq!(stage.world.began_of(hero).count(), 2);
    });
}

#[test]
fn floors_walls_and_ceilings_each_take_their_part_of_a_velocity() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, 0.0], [64.0, 0.0], [64.0, 64.0], [80.0, 64.0]]);
        stage.add_block([0.0, 50.0], [64.0, 60.0]);
        stage.spawn([20.0, 5.0]);
        for (velocity, slid, bounced) in [
            ([3.0, -1.0], [3.0, -1.0], [3.0, -1.0]),
            ([3.0, -8.0], [3.0, 0.0], [3.0, 4.0]),
            ([50.0, -8.0], [0.0, 0.0], [-25.0, 4.0]),
            ([2.0, 6.0], [0.0, 6.0], [-1.0, 6.0]),
            ([-2.0, 60.0], [-2.0, 0.0], [-2.0, -30.0]),
        ] {
            let moved = stage.tick(velocity);
            assert_near(moved.slide(velocity), slid, 1e-4);
            assert_near(moved.bounce(velocity, 0.5), bounced, 1e-4);
        }
    });
}

#[test]
fn endless_bouncing_is_cut_short_and_says_so() {
    everywhere(|stage| {
        stage.add_block([-20.0, -50.0], [-10.0, 50.0]);
        stage.add_block([10.0, -50.0], [20.0, 50.0]);
        let hero = stage.spawn([0.0, 0.0]);
        for (distance, is_cut_short) in [(80.0, false), (1e6, true)] {
            let delta = stage.scaled([distance, 0.0]);
            let moved = stage.world.move_and_slide_with(hero, delta, &Mover::default(), |_| Response::Bounce).unwrap();
            assert_eq!((moved.is_cut_short(), stage.depth()), (is_cut_short, 0.0));
        }
    });
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let mut world = raak::World::new();
    let mut add = |shape: Result<Shape, _>, x| world.insert(Body::new(shape.unwrap()).at([x, 0.0])).unwrap();
    let (hero, gone) = (add(Shape::circle(1.0), 9e8), add(Shape::circle(1.0), 0.0));
    let bent = add(Shape::chain(&[[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]]), 0.0);
    world.remove(gone);
    let (hash, mover, step) = (world.state_hash(), Mover::default(), [1.0, 0.0]);
    for (id, delta, mover, kind, words) in [
        (gone, step, mover, ErrorKind::StaleId, "names no body"),
        (bent, step, mover, ErrorKind::NotConvex, "not convex"),
        (hero, [f32::NAN, 0.0], mover, ErrorKind::NotFinite, "delta is NaN"),
        (hero, [0.0, f32::INFINITY], mover, ErrorKind::NotFinite, "delta is inf"),
        (hero, [2e9, 0.0], mover, ErrorKind::LimitExceeded, "delta is 2e9"),
        (hero, [9e8, 0.0], mover, ErrorKind::LimitExceeded, "position is (1.8e9, 0)"),
        (hero, step, mover.up([0.0, 0.0]), ErrorKind::InvalidValue, "up is zero"),
        (hero, step, mover.up([f32::NAN, 1.0]), ErrorKind::NotFinite, "up is NaN"),
        (hero, step, mover.max_slope(45.0), ErrorKind::InvalidValue, "max slope is 45; use radians"),
        (hero, step, mover.skin(-1.0), ErrorKind::InvalidValue, "skin is -1"),
        (hero, step, mover.snap_to_floor(f32::NAN), ErrorKind::NotFinite, "snap distance is NaN"),
        (hero, step, mover.step_height(-2.0), ErrorKind::InvalidValue, "step height is -2"),
        (hero, step, mover.corner_nudge(f32::INFINITY), ErrorKind::NotFinite, "corner nudge is inf"),
        (hero, step, mover.ledge_nudge(-1.0), ErrorKind::InvalidValue, "ledge nudge is -1"),
        (hero, step, mover.tick_length(0.0), ErrorKind::InvalidValue, "tick length is 0"),
        (hero, step, mover.max_ease(-3.0), ErrorKind::InvalidValue, "max ease is -3"),
    ] {
        let error = world.move_and_slide(id, delta, &mover).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
        assert_eq!((world.preview_move(id, delta, &mover), world.state_hash()), (Err(error), hash));
    }
}

#[test]
fn ignored_layers_and_bodies_neither_block_nor_are_listed() {
    everywhere(|stage| {
        let slab = |stage: &Stage, x: f32| stage.block([x, -50.0], [x + 2.0, 50.0]);
        stage.add(slab(stage, 20.0).layers(Layers::new(2 | 1, u32::MAX)));
        stage.add(slab(stage, 30.0).layers(Layers::new(4, u32::MAX)).sensor());
        let [first, second, wall] = [40.0, 50.0, 80.0].map(|x| stage.add(slab(stage, x)));
        stage.spawn([0.0, 0.0]);
        let mover = Mover::default().ignoring_layers(2).ignoring_layers(4).ignoring(first).ignoring(second);
        assert_eq!(stage.go([200.0, 0.0], &mover).hits().iter().map(|hit| hit.body()).collect::<Vec<_>>(), [wall]);
        stage.assert_feet([74.0, 0.0]);
    });
}

#[test]
fn a_sensor_has_the_time_at_which_a_move_entered_it() {
    everywhere(|stage| {
        stage.add_block([-20.0, -9.0], [400.0, 0.0]);
        let sensors =
            [[26.0, 28.0], [86.0, 200.0]].map(|[from, to]| stage.add(stage.block([from, 0.0], [to, 50.0]).sensor()));
        stage.spawn([0.0, 0.0]);
        let moved = stage.tick([100.0, -1.0]);
        for (sensor, time) in sensors.into_iter().zip([0.2, 0.8]) {
            let hit = moved.hits().iter().find(|hit| hit.body() == sensor).unwrap();
            let contact = stage.world.began_of(sensor).find(|contact| contact.b() == stage.hero()).unwrap();
            assert_near([hit.time(), contact.time()], [time; 2], 1e-3);
        }
    });
}
