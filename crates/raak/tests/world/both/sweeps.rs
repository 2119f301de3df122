//! Nothing tunnels.

use super::*;

#[test]
fn a_body_that_passes_right_through_begins_in_that_tick_and_ends_in_the_next() -> Outcome {
    let line = Body::fixed(slab(3.0, 100.0)).at(xy(10.0, 0.0));
    let (mut world, [plain, swept, line]) = world_of([ball_at(2.0, 0.0, 20.0), ball_at(2.0, 0.0, 0.0).swept(), line]);
    world.set_poses([(plain, xy(20.0, 20.0)), (swept, xy(20.0, 0.0))])?;
    assert_step(&mut world, &[[swept, line]], &[]);
    let contact = only(world.contacts());
    assert_near(contact.time(), 6.5 / 20.0);
    assert_at(contact.point(), 8.5, 0.0);
    assert_eq!((contact.normal(), contact.depth()), (xy(1.0, 0.0), 0.0));
    assert_eq!(world.position(swept), Some(xy(20.0, 0.0)), "a sweep moves nothing");
    assert_step(&mut world, &[], &[[swept, line]]);
    Ok(())
}

#[test]
fn a_swept_contact_begins_with_the_first_touch_and_continues_at_the_end_pose() -> Outcome {
    let (mut world, [shot, wall]) = world_of([ball_at(1.0, 0.0, 0.0).swept(), wall_at(5.0)]);
    world.set_position(shot, xy(4.0, 0.0))?;
    assert_step(&mut world, &[[shot, wall]], &[]);
    assert_near(only(world.contacts()).time(), 3.5 / 4.0);
    assert_eq!(only(world.contacts()).depth(), 0.0);
    assert_step(&mut world, &[], &[]);
    assert_eq!((only(world.contacts()).time(), only(world.contacts()).depth()), (0.0, 0.5));
    world.set_position(shot, xy(9.0, 0.0))?;
    assert_step(&mut world, &[], &[[shot, wall]]);
    Ok(())
}

#[test]
fn two_that_swap_places_meet_in_the_middle() -> Outcome {
    let (mut world, [a, b]) = world_of([-5.0, 5.0].map(|x| ball_at(0.1, x, 0.0).swept()));
    world.set_poses([(a, xy(5.0, 0.0)), (b, xy(-5.0, 0.0))])?;
    world.step();
    assert_near(only(world.began()).time(), 0.49);
    Ok(())
}

#[test]
fn a_swept_sensor_hits_what_it_passes() -> Outcome {
    let (mut world, [sensor, _]) =
        world_of([ball_at(0.1, 0.0, 0.0).swept().sensor(), Body::fixed(block([1.0; AXES])).at(xy(50.0, 0.0))]);
    world.set_position(sensor, xy(100.0, 0.0))?;
    world.step();
    assert_near(only(world.began()).time(), 0.494);
    Ok(())
}

#[test]
fn crossing_paths_meet_only_at_the_same_moment() -> Outcome {
    for (start, meetings) in [(-50.0, 1), (-49.0, 0), (-20.0, 0)] {
        for is_swept in [true, false] {
            let (mut world, [a, b]) = world_of([ball_at(0.1, -50.0, 0.0).swept(), ball_at(0.1, 0.0, start)]);
            world.set_swept(b, is_swept)?;
            world.set_poses([(a, xy(50.0, 0.0)), (b, xy(0.0, start + 100.0))])?;
            assert_eq!(world.step().contacts(), meetings, "from {start}");
        }
    }
    Ok(())
}

#[test]
fn a_swept_body_at_rest_is_hit_by_what_flies_through_it() -> Outcome {
    let (mut world, [target, shot]) = world_of([ball_at(1.0, 0.0, 0.0).swept(), ball_at(1.0, -50.0, 0.0)]);
    (0..40).for_each(|_| _ = world.step());
    world.set_position(shot, xy(50.0, 0.0))?;
    assert_step(&mut world, &[[target, shot]], &[]);
    assert_near(only(world.began()).time(), 0.48);
    Ok(())
}

#[test]
fn a_swing_hits_what_is_in_its_arc_and_turns_the_shorter_way() -> Outcome {
    let blade = Shape::capsule(xy(0.0, 0.0), xy(10.0, 0.0), 0.05)?;
    let sword = Body::new(blade).pose(turned(xy(0.0, 0.0), -1.0)).swept();
    let (mut world, [sword, ahead, _]) = world_of([sword, ball_at(0.05, 8.0, 0.0), ball_at(0.05, -8.0, 0.0)]);
    world.set_pose(sword, turned(xy(0.0, 0.0), 1.0 - std::f32::consts::TAU))?;
    assert_step(&mut world, &[[sword, ahead]], &[]);
    let expected = (1.0 - (0.1f32 / 8.0).asin()) / 2.0;
    assert!((only(world.began()).time() - expected).abs() < 1e-4);
    Ok(())
}

#[test]
fn a_teleport_leaves_no_trail_and_several_writes_make_one_straight_sweep() -> Outcome {
    let (mut world, [shot, wall]) = world_of([ball_at(0.1, 0.0, 0.0).swept(), wall_at(5.0)]);
    world.teleport(shot, xy(10.0, 0.0))?;
    assert_step(&mut world, &[], &[]);
    world.set_position(shot, xy(0.0, 0.0))?;
    world.set_position(shot, xy(9.0, 0.0))?;
    assert_step(&mut world, &[], &[]);
    world.teleport(shot, xy(0.0, 0.0))?;
    world.set_position(shot, xy(5.0, 50.0))?;
    world.set_position(shot, xy(10.0, 0.0))?;
    assert_step(&mut world, &[[shot, wall]], &[]);
    assert_near(only(world.began()).time(), 0.44);
    Ok(())
}

#[test]
fn sweeps_ignore_margins() -> Outcome {
    for (margin, y, hits) in [(1.0, 2.5, 0), (-0.5, 1.9, 1)] {
        let (mut world, [shot, _]) = world_of([ball_at(1.0, -9.0, y).swept().margin(margin), ball_at(1.0, 0.0, 0.0)]);
        world.set_position(shot, xy(9.0, y))?;
        assert_eq!(world.step().contacts(), hits);
    }
    Ok(())
}

#[test]
fn a_bullets_hits_come_in_time_order_and_its_last_hit_is_the_latest() -> Outcome {
    let (mut world, [second, third, shot, first]) =
        world_of([wall_at(20.0), wall_at(30.0), ball_at(0.1, 0.0, 0.0).swept(), wall_at(10.0)]);
    world.set_position(shot, xy(40.0, 0.0))?;
    world.step();
    assert_eq!(pairs(world.began_of(shot)), [[shot, first], [shot, second], [shot, third]]);
    assert_eq!(world.last_hit(shot).map(|hit| hit.other()), Some(third));
    Ok(())
}

#[test]
fn a_body_can_ask_for_only_the_first_solid_thing_on_its_way() -> Outcome {
    let shot = ball_at(0.1, 0.0, 0.0).swept_to_first_solid();
    let (mut world, [shot, _, _, wall, mist]) =
        world_of([shot, wall_at(30.0), wall_at(25.0).sensor(), wall_at(20.0), wall_at(10.0).sensor()]);
    world.set_position(shot, xy(40.0, 0.0))?;
    assert_step(&mut world, &[[shot, wall], [shot, mist]], &[]);
    Ok(())
}

#[test]
fn a_copy_made_while_sweeping_was_off_still_stops_at_the_first_solid_thing() -> Outcome {
    let (mut pool, [spare]) = world_of([ball_at(0.1, 0.0, 0.0).swept_to_first_solid()]);
    pool.set_swept(spare, false)?;
    let (mut world, [shot, wall, _]) = world_of([pool.remove(spare).unwrap(), wall_at(10.0), wall_at(20.0)]);
    world.set_swept(shot, true)?;
    world.set_position(shot, xy(40.0, 0.0))?;
    assert_step(&mut world, &[[shot, wall]], &[]);
    Ok(())
}

#[test]
fn a_long_diagonal_sweep_tests_only_what_is_near_its_way() -> Outcome {
    let (mut world, [shot]) = world_of([ball_at(0.1, -2.0, -2.0).swept()]);
    for index in 0..10_000 {
        world.insert(Body::fixed(ball(0.5)).at(xy((index % 100 * 3) as f32, (index / 100 * 3) as f32)))?;
    }
    world.step();
    world.set_position(shot, xy(300.0, 300.0))?;
    let report = world.step();
    assert!(report.contacts() == 100 && report.candidates() <= 400, "{report:?}");
    Ok(())
}

/// Each hit of one second of straight flight, with its moment, in order.
fn hits_of_a_second(bodies: &[(Body, Vector)], rate: u32) -> Vec<(f64, [BodyId; 2])> {
    let mut world = World::new();
    let ids: Vec<_> = bodies.iter().map(|(body, _)| world.insert(body.clone()).unwrap()).collect();
    let mut hits = Vec::new();
    for tick in 0..rate {
        let moment = |time: f32| (f64::from(tick) + f64::from(time)) / f64::from(rate);
        for (&id, (body, velocity)) in ids.iter().zip(bodies) {
            let start = body.get_pose().position();
            let position: Vector = from_fn(|k| (f64::from(start[k]) + f64::from(velocity[k]) * moment(1.0)) as f32);
            world.set_position(id, position).unwrap();
        }
        world.step();
        hits.extend(world.began().map(|contact| (moment(contact.time()), [contact.a(), contact.b()])));
    }
    hits.sort_by(|p, q| p.partial_cmp(q).unwrap());
    hits
}

#[test]
fn straight_paths_give_the_same_hits_at_any_tick_rate() -> Outcome {
    let corners = [[-0.9, -0.4, -0.3], [0.8, -0.5, 0.2], [0.1, 0.9, -0.6], [0.0, 0.2, 0.9]];
    let shapes = [
        ball(0.6),
        block(from_fn(|k| [0.1, 3.0, 2.0][k])),
        Shape::capsule(xy(-1.0, 0.0), xy(1.0, 0.0), 0.3)?,
        Shape::hull(&corners.map(|corner| from_fn::<_, AXES, _>(|k| corner[k])))?,
    ];
    for seed in 0..4 {
        let (mut rng, half_side) = (Rng::with_seed(seed), if AXES == 2 { 40.0 } else { 9.0 });
        let flier = |index: usize| {
            let (shape, position) = (shapes[index % 4].clone(), scatter(&mut rng, half_side));
            let pose = randomly_turned(&mut rng, position, 3.0);
            match index % 5 {
                0 => (Body::fixed(shape).pose(pose), [0.0; AXES]),
                _ => (Body::new(shape).pose(pose).swept(), scatter(&mut rng, 2.0 * half_side)),
            }
        };
        let bodies: Vec<_> = (0..100).map(flier).collect();
        let slowest = hits_of_a_second(&bodies, 5);
        assert!(slowest.len() > 30, "{}", slowest.len());
        for rate in [30, 60, 240] {
            let hits = hits_of_a_second(&bodies, rate);
            assert!(hits.iter().map(|hit| hit.1).eq(slowest.iter().map(|hit| hit.1)), "seed {seed} at {rate}");
            hits.iter().zip(&slowest).for_each(|(p, q)| assert!((p.0 - q.0).abs() < 1e-5, "{p:?} {q:?}"));
        }
    }
    Ok(())
}

#[test]
fn a_touch_exactly_at_the_end_of_a_tick_is_one_hit_at_any_tick_rate() {
    for shape in [ball(0.5), slab(1.0, 1.0)] {
        let walls = (1..10).map(|index| (wall_at(12.0 * index as f32 + 1.0), [0.0; AXES]));
        let bodies: Vec<_> = walls.chain([(Body::new(shape).swept(), xy(120.0, 0.0))]).collect();
        for rate in [5, 30, 60, 240] {
            let hits = hits_of_a_second(&bodies, rate);
            assert_eq!(hits.len(), 9, "at {rate}");
            hits.iter().zip(1..).for_each(|(hit, index)| assert_near(hit.0 as f32, 0.1 * index as f32));
        }
    }
}

#[test]
fn sliding_on_a_floor_that_tilts_as_it_rises_continues_the_contact() -> Outcome {
    let parts = Shape::compound(&[(slab(40.0, 2.0), xy(0.0, 0.0)), (slab(2.0, 2.0), xy(-30.0, 0.0))])?;
    let (mut world, [rider, floor]) = world_of([ball_at(1.0, 10.0, 1.4).swept(), Body::new(parts)]);
    assert_step(&mut world, &[[rider, floor]], &[]);
    world.set_pose(floor, turned(xy(0.0, 3.0), -0.3))?;
    assert_step(&mut world, &[], &[]);
    Ok(())
}

#[test]
fn a_forgiven_graze_begins_when_a_turn_makes_it_too_deep() -> Outcome {
    let (mut world, [target, blade]) =
        world_of([ball_at(1.0, 10.0, 1.9).margin(-0.3), Body::new(slab(40.0, 2.0)).swept()]);
    assert_step(&mut world, &[], &[]);
    world.set_pose(blade, turned(xy(0.0, 0.0), 0.5))?;
    assert_step(&mut world, &[[target, blade]], &[]);
    let then = turned(xy(0.0, 0.0), 0.5 * only(world.began()).time());
    assert_near(2.0 - then.to_local(xy(10.0, 1.9))[1], 0.3);
    Ok(())
}

#[test]
fn a_move_that_bounces_back_to_its_start_is_swept() -> Outcome {
    let blade = Zones::new([Zone::new(7, ball(0.5)).pose(xy(0.0, 3.0))])?;
    let (mut world, [knight, foe, _]) = world_of([
        ball_at(1.0, 0.0, 0.0).zones(&blade).swept(),
        ball_at(0.5, 2.5, 3.0),
        Body::fixed(slab(1.0, 2.0)).at(xy(5.5, 0.0)),
    ]);
    let moved = world.move_and_slide_with(knight, xy(8.0, 0.0), &Mover::top_down(), |_| Response::Bounce)?;
    assert_eq!(moved.position(), xy(0.0, 0.0));
    world.step();
    assert_eq!(world.contact_between(knight, foe).map(|contact| contact.zone_a()), Some(Some(7)));
    Ok(())
}

#[test]
fn far_from_the_origin_a_sweep_meets_a_point_if_the_two_shapes_do() -> Outcome {
    let mut hits = 0;
    for shape in own_shapes().into_iter().chain([block([1.0; AXES])]) {
        for height in (0..60).map(|k| 0.3 + 0.01 * k as f32) {
            let [from, to] = [xy(1e6 - 6.0, 3.0), xy(1e6 + 0.25, 0.0)].map(|at| turned(at, 2.9));
            let point = xy(1e6 + 0.5, -height);
            let bodies = [Body::new(shape.clone()).pose(from).swept(), Body::new(Shape::point()).at(point)];
            let (mut world, [body, _]) = world_of(bodies);
            world.set_pose(body, to)?;
            world.step();
            let expected = time_of_impact(&shape, from, to, &Shape::point(), point, point).map(|hit| hit.time());
            let found = world.began().next().map(|contact| contact.time());
            assert!(expected.is_none() || found == expected, "{found:?} is not {expected:?} at {height} for {shape:?}");
            hits += usize::from(expected.is_some());
        }
    }
    assert!(hits > 0);
    Ok(())
}
