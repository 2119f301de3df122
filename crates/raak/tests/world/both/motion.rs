//! What a translation meets, and what a placement does not.

use super::*;

#[test]
fn a_translated_body_meets_a_thin_wall_at_any_speed() -> Outcome {
    let wall = Body::fixed(slab(0.0, 10.0)).at(xy(20.0, 0.0));
    for shape in [ball(0.5), slab(0.3, 4.0), Shape::point()].into_iter().chain(own_shapes()) {
        for speed in [0.07, 0.31, 0.9, 2.3, 17.0] {
            let (mut world, [wall, body]) = world_of([wall.clone(), Body::new(shape.clone())]);
            while world.position(body).unwrap()[0] < 25.0 {
                world.translate(body, xy(speed, 0.0))?;
                world.step();
            }
            assert_eq!(world.last_hit(body).map(|hit| hit.other()), Some(wall), "{shape:?} at {speed}");
        }
    }
    Ok(())
}

#[test]
fn a_fast_body_gets_the_first_touch_of_what_it_skips_and_the_depth_of_what_it_ends_in() -> Outcome {
    let (mut world, [body, ..]) = world_of([ball_at(0.5, 0.0, 0.0), wall_at(5.0), wall_at(10.75)]);
    (0..40).try_for_each(|_| world.translate(body, xy(0.25, 0.0)))?;
    world.step();
    let found: Vec<_> = world.began_of(body).map(|contact| (contact.time(), contact.depth())).collect();
    assert_eq!(found, [(0.4, 0.0), (1.0, 0.25)]);
    Ok(())
}

#[test]
fn two_fast_bodies_meet_where_their_ways_cross() -> Outcome {
    let (mut world, [a, b]) = world_of([ball_at(0.5, -10.0, 0.0), ball_at(0.5, 0.0, -10.0)]);
    world.translate(a, xy(20.0, 0.0))?;
    world.translate(b, xy(0.0, 20.0))?;
    assert_step(&mut world, &[[a, b]], &[]);
    world.translate(a, xy(-20.0, 0.0))?;
    world.step();
    world.set_position(b, xy(0.0, -10.0))?;
    world.translate(a, xy(20.0, 0.0))?;
    assert_step(&mut world, &[], &[]);
    Ok(())
}

#[test]
fn only_the_translations_among_a_ticks_writes_leave_a_trail() -> Outcome {
    let walls = [5.0, 15.0, 25.0, 35.0].map(wall_at);
    let (mut world, [first, _, third, _]) = world_of(walls);
    let body = world.insert(ball_at(0.5, 0.0, 0.0))?;
    world.translate(body, xy(10.0, 0.0))?;
    world.set_position(body, xy(20.0, 0.0))?;
    world.translate(body, xy(10.0, 0.0))?;
    world.set_pose(body, turned(xy(30.0, 0.0), 1.0))?;
    world.set_position(body, xy(40.0, 0.0))?;
    world.translate(body, xy(0.1, 0.0))?;
    assert_step(&mut world, &[[first, body], [third, body]], &[]);

    world.translate(body, xy(-40.0, 0.0))?;
    world.translate(body, xy(40.0, 0.0))?;
    assert_step(&mut world, &[], &[[first, body], [third, body]]);
    world.translate(body, xy(-40.0, 0.0))?;
    world.teleport(body, xy(0.0, 0.0))?;
    assert_step(&mut world, &[], &[]);
    Ok(())
}

#[test]
fn a_body_that_comes_back_starts_at_the_first_place_that_it_is_given() -> Outcome {
    type Place = fn(&mut World, BodyId) -> Outcome;
    let places: [Place; 3] = [
        |world, id| world.set_position(id, xy(0.0, 0.0)),
        |world, id| world.teleport(id, xy(0.0, 0.0)),
        |world, id| world.translate(id, xy(-100.0, 0.0)),
    ];
    for (place, case) in places.into_iter().flat_map(|place| (0..4).map(move |case| (place, case))) {
        let bullet = ball_at(0.5, 100.0, 0.0).disabled();
        let bullet = if case & 1 == 1 { bullet.swept() } else { bullet };
        let (mut world, [bullet, target, _]) = world_of([bullet, wall_at(5.0), wall_at(50.0)]);
        world.step();
        world.set_enabled(bullet, case < 2)?;
        place(&mut world, bullet)?;
        world.set_enabled(bullet, true)?;
        world.translate(bullet, xy(10.0, 0.0))?;
        assert_step(&mut world, &[[bullet, target]], &[]);
    }
    Ok(())
}

#[test]
fn a_bare_position_keeps_the_rotation_and_a_pose_sets_it() -> Outcome {
    let upright = |x: f32| turned(xy(x, 0.0), std::f32::consts::FRAC_PI_2);
    let (mut world, [car, _]) = world_of([Body::new(slab(8.0, 1.0)).pose(upright(50.0)), ball_at(1.0, 0.0, 4.0)]);
    assert!(world.would_overlap(car, xy(0.0, 0.0), Filter::default()));
    assert!(!world.would_overlap(car, Pose::from(xy(0.0, 0.0)), Filter::default()));
    world.teleport(car, xy(1.0, 0.0))?;
    world.set_pose(car, xy(2.0, 0.0))?;
    world.set_poses([(car, xy(3.0, 0.0))])?;
    assert_eq!(world.pose(car), Some(upright(3.0)));
    world.teleport(car, Pose::default())?;
    assert_eq!(world.pose(car), Some(Pose::default()));
    Ok(())
}

#[test]
fn a_pooled_bullet_hits_one_target_with_every_shot() -> Outcome {
    for (bullet, reach) in [(ball_at(1.0, 0.0, 0.0).swept(), 40.0), (ball_at(1.0, 0.0, 0.0), 20.0)] {
        let (mut world, [target, bullet]) = world_of([ball_at(5.0, 20.0, 0.0), bullet]);
        for shot in 0..3 {
            world.teleport(bullet, xy(0.0, 0.0))?;
            world.translate(bullet, xy(reach, 0.0))?;
            assert_step(&mut world, &[[target, bullet]], &[[target, bullet]][..shot.min(1)]);
        }
    }
    Ok(())
}

#[test]
fn a_forgiven_graze_becomes_a_contact_where_it_gets_too_deep() -> Outcome {
    let (mut world, [body, wall]) = world_of([ball_at(1.0, 0.0, 0.0).margin(-0.25).swept(), wall_at(1.375)]);
    world.step();
    world.set_position(body, xy(0.0, 2.0))?;
    assert_step(&mut world, &[], &[]);
    world.set_position(body, xy(10.0, 2.0))?;
    assert_step(&mut world, &[[body, wall]], &[]);
    assert_near(only(world.began()).time(), 0.0125);
    Ok(())
}

#[test]
fn only_a_reported_hit_of_its_own_shape_cuts_a_sweep_off() -> Outcome {
    let aura = Zones::new([Zone::new(1, ball(3.0))])?;
    let bullet = |x, y| ball_at(0.1, x, y).swept_to_first_solid();
    let (mut world, [a, b, wall, floor, bystander]) = world_of([
        bullet(-20.0, 0.0).zones(&aura),
        bullet(0.0, -20.0),
        wall_at(12.0),
        Body::fixed(slab(4.0, 1.0)).at(xy(0.0, -12.0)),
        ball_at(1.0, -10.0, 3.0),
    ]);
    world.set_position(a, xy(20.0, 0.0))?;
    world.set_position(b, xy(0.0, 20.0))?;
    world.step();
    let met = |id| world.began_of(id).map(|contact| (contact.zone_a(), contact.b())).collect::<Vec<_>>();
    assert_eq!(met(a), [(Some(1), bystander), (Some(1), wall), (None, wall)]);
    assert_eq!(met(b), [(None, floor)]);
    Ok(())
}

#[test]
fn drawn_sweeps_follow_the_origin_and_not_an_abandoned_future() -> Outcome {
    let (mut world, [body]) = world_of([ball_at(1.0, 0.0, 0.0)]);
    let before = world.snapshot();
    let sweeps = |world: &World| {
        let mut lines = Vec::new();
        world.draw(Drawing::default().shapes(false).sweeps(true), |line| lines.push([line.start(), line.end()]));
        lines
    };
    world.translate(body, xy(8.0, 0.0))?;
    world.step();
    world.shift_origin(xy(1.0, 1.0))?;
    assert_eq!(sweeps(&world), [[xy(-1.0, -1.0), xy(7.0, -1.0)]]);
    world.restore(&before);
    assert!(sweeps(&world).is_empty());
    Ok(())
}

#[test]
fn a_mover_that_becomes_a_level_has_the_contact_of_the_two_shapes() -> Outcome {
    let mut compared = 0;
    for mut rng in (0..40).map(Rng::with_seed) {
        let [ground, later] = [(); 2].map(|()| levels::level(&mut rng, 1.0, false).0);
        let (mut world, [_, body]) = world_of([Body::fixed(ground.clone()), ball_at(0.5, 0.1, 5.0)]);
        world.move_and_slide(body, xy(0.0, -10.0), &Mover::default())?;
        let pose = randomly_turned(&mut rng, xy(0.3, 0.2), 3.0);
        world.set_shape(body, later.clone())?;
        world.set_pose(body, pose)?;
        world.step();
        if let Some(expected) = contact(&ground, xy(0.0, 0.0), &later, pose) {
            assert_near(only(world.contacts()).depth(), expected.depth());
            compared += 1;
        }
    }
    assert!(compared > 20);
    Ok(())
}

#[test]
fn a_mover_that_is_put_into_its_floor_has_the_contact_of_the_two_shapes() -> Outcome {
    let (shape, mut compared) = (block(from_fn(|k| [4.0, 4.0, 2.0][k])), 0);
    for mut rng in (0..200).map(Rng::with_seed) {
        let ground = levels::level(&mut rng, 2.0, false).0;
        let (mut world, [_, body]) = world_of([Body::fixed(ground.clone()), Body::new(shape.clone()).at(xy(0.0, 9.0))]);
        world.move_and_slide(body, xy(0.0, -12.0), &Mover::default())?;
        let place = scatter(&mut rng, 1.4).map(f32::round);
        world.set_position(body, place)?;
        world.step();
        if let Some(expected) = contact(&ground, xy(0.0, 0.0), &shape, place) {
            assert_near(only(world.contacts()).depth(), expected.depth());
            compared += 1;
        }
    }
    assert!(compared > 100);
    Ok(())
}

#[test]
fn two_fixed_bodies_never_meet_after_one_has_dashed_onto_the_other() -> Outcome {
    for both_dash in [false, true] {
        let fixed = |y: f32| Body::fixed(ball(0.5)).at(xy(100.0, y));
        let (mut world, [a, b]) = world_of([fixed(0.0), fixed(0.5)]);
        let mut crowd = Crowd::new(&mut world, 200, |_, body| body);
        for tick in 0..100 {
            crowd.fly(&mut world, 200);
            for (id, way) in
                [(a, 9.0), (b, -9.0)].into_iter().take(1 + usize::from(both_dash)).filter(|_| tick % 7 == 6)
            {
                world.translate(id, xy(way, 0.0))?;
                world.teleport(id, world.position(id).unwrap())?;
                world.translate(id, xy(-way, 0.0))?;
            }
            world.translate(a, xy(0.0, 0.001))?;
            world.step();
            assert_eq!(world.contacts_of(a).count(), 0, "in tick {tick}");
        }
    }
    Ok(())
}
