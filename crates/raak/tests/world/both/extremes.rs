//! Far places, huge sizes, heaps, and what they may cost.

use super::*;

fn pairs_by_brute_force(world: &World) -> Vec<[BodyId; 2]> {
    let records: Vec<_> = world.records().collect();
    let all = records.iter().enumerate().flat_map(|(at, a)| records[at + 1..].iter().map(move |b| (a, b)));
    all.filter(|(a, b)| overlaps(a.shape(), a.pose(), b.shape(), b.pose())).map(|(a, b)| [a.id(), b.id()]).collect()
}

#[test]
fn a_body_that_goes_far_away_or_is_refused_changes_no_other_pair() -> Outcome {
    for is_swept in [false, true] {
        let (mut world, [stray]) = world_of([Body::new(block([0.5; AXES])).at(xy(100.0, 100.0))]);
        world.set_swept(stray, is_swept)?;
        Crowd::new(&mut world, 200, |_, body| body);
        let contacts = world.step().contacts();
        for far in [1e6, 1e9, 5e18, f32::INFINITY, f32::NAN, 100.0] {
            assert_eq!(world.set_position(stray, xy(far, 100.0)).is_ok(), far <= 1e9);
            assert_step(&mut world, &[], &[]);
            assert_eq!(world.contacts().count(), contacts);
        }
    }
    Ok(())
}

#[test]
fn bodies_meet_at_the_limits_of_place_and_size() -> Outcome {
    let far = MAX_COORDINATE;
    let (mut world, [giant, dot, speck, shot]) = world_of([
        Body::fixed(ball(far)).at(xy(-far, -far)),
        Body::new(ball(1e-3)).at([far; AXES]),
        Body::new(ball(1e-3)).at([far; AXES]),
        ball_at(1.0, far, -far).swept(),
    ]);
    world.set_position(shot, xy(-far, -far))?;
    assert_step(&mut world, &[[giant, shot], [dot, speck]], &[]);
    assert_near(only(world.began_of(shot)).time(), 0.5);
    assert_eq!(only(world.began_of(dot)).depth(), 2e-3);
    Ok(())
}

#[test]
fn a_box_one_float_step_from_a_cell_border_has_the_pairs_of_brute_force() -> Outcome {
    let between = |min: [f32; 2], max: [f32; 2], sign: f32| {
        let centre = xy(sign * 0.5 * (min[0] + max[0]), sign * 0.5 * (min[1] + max[1]));
        Body::new(block(from_fn(|k| if k < 2 { max[k] - min[k] } else { 0.05 }))).at(centre)
    };
    let steps = [f32::next_down, std::convert::identity, f32::next_up];
    for cell_size in [0.1, 0.2, 0.6] {
        let mut world = World::new();
        world.set_cell_size(Some(cell_size))?;
        for (step, sign) in steps.into_iter().flat_map(|step| [(step, 1.0), (step, -1.0)]) {
            world.insert(between([3.585_830_2, 1.453_782_7].map(step), [3.6, 1.471_331].map(step), sign))?;
            world.insert(between([3.6, 1.4].map(step), [3.7, 1.5], sign))?;
            world.insert(between([0.0, -0.05].map(step), [0.1, 0.05], sign))?;
            world.insert(between([-0.05, 0.0].map(step), [0.05, 0.1], sign))?;
            world.step();
            assert_eq!(pairs(world.contacts()), pairs_by_brute_force(&world));
        }
    }
    Ok(())
}

#[test]
fn a_giant_costs_its_own_pairs_and_leaves_the_cells_alone() -> Outcome {
    let mut world = World::new();
    Crowd::new(&mut world, 100, |_, body| body);
    let alone = world.clone().step();
    world.insert(ball_at(500_000.0, 0.0, -500_000.0))?;
    let report = world.step();
    // The size comes from a sample, and one more body makes it another.
    let is_alike = (0.8..1.25).contains(&(report.cell_size() / alone.cell_size()));
    assert!(report.candidates() <= alone.candidates() + 100 && is_alike, "{report:?}");
    assert_eq!(pairs(world.contacts()), pairs_by_brute_force(&world));
    Ok(())
}

#[test]
fn a_step_tests_the_pairs_of_what_moved_and_not_of_what_rests() -> Outcome {
    let mut world = World::new();
    let mut crowd = Crowd::new(&mut world, 5000, |_, body| body);
    assert!(world.step().contacts() > 1000);
    for _ in 0..20 {
        crowd.fly(&mut world, 3);
        let (id, position, _) = crowd.fliers[100];
        world.set_position(id, position)?;
        let report = world.step();
        assert!(report.changed() == 3 && report.candidates() < 60, "{report:?}");
    }
    Ok(())
}

#[test]
fn a_resting_body_that_turns_wider_than_all_others_meets_what_it_reaches() -> Outcome {
    for step in 0..40 {
        let (mut world, x) = (World::new(), 100.0 + 0.05 * step as f32);
        for place in 0..400 {
            world.insert(ball_at(0.5, (place % 200) as f32, (place / 200) as f32 * 4.0 - 2.0))?;
        }
        let tilted = (0..).map(|seed| randomly_turned(&mut Rng::with_seed(seed), xy(x, 0.0), 3.2));
        let (cube, probe) = (block([1.0; AXES]), ball(0.01));
        let id = world.insert(Body::new(cube.clone()).at(xy(x, 0.0)))?;
        let other = world.insert(ball_at(0.5, 0.0, 0.0))?;
        world.step();
        world.translate(other, xy(0.1, 0.0))?;
        world.step();
        let tip = xy(x + 0.62, 0.0);
        world.set_pose(id, tilted.into_iter().find(|&pose| overlaps(&cube, pose, &probe, tip)).unwrap())?;
        world.step();
        assert_eq!(only(world.overlapping(&probe, tip, Filter::default())).body(), id);
    }
    Ok(())
}

#[test]
fn a_large_world_names_a_body_whose_slot_has_been_used_very_often() -> Outcome {
    let (mut world, [first]) = world_of([ball_at(1.0, 0.0, 0.0)]);
    for place in 1..17_000 {
        world.insert(ball_at(1.0, 3.0 * place as f32, 0.0))?;
    }
    let mut last = world.insert(ball_at(1.0, 0.0, 1.0))?;
    for turn in 0..65_540 {
        world.remove(last);
        last = world.insert(if turn % 2 == 0 { ball_at(1.0, 0.0, 1.0) } else { Body::new(slab(1.0, 1.0)) })?;
        if !(2..65_530).contains(&turn) {
            world.step();
            assert_eq!(pairs(world.began()), [[first, last]]);
            assert_eq!(world.last_hit(first).map(|hit| hit.other()), Some(last));
        }
    }
    Ok(())
}

#[test]
fn threads_that_share_every_stage_of_a_step_change_no_bit() -> Outcome {
    let zones = Zones::new([Zone::new(0, ball(0.3)).pose(xy(0.5, 0.0))])?;
    let dress = |index: usize, body: Body| match index % 1000 {
        1 => body.zones(&zones),
        2 => body.disabled(),
        3..50 => body,
        _ => Body::new(ball(0.3)).pose(body.get_pose()),
    };
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut world = World::new();
            let mut crowd = Crowd::new(&mut world, 70_000, dress);
            for _ in 0..4 {
                assert!(world.step().contacts() > 5000);
                crowd.fly(&mut world, 70_000);
            }
            world.state_hash()
        })
    });
    assert_eq!(one, three);
    Ok(())
}

#[test]
fn a_budget_keeps_the_lowest_keys_reports_the_overflow_and_recovers() {
    let (mut world, [a, b, c, d]) = world_of([(); 4].map(|()| ball_at(1.0, 0.0, 0.0)));
    world.set_contact_budget(Some(6));
    assert!(!world.step().overflowed());
    world.set_contact_budget(Some(4));
    assert_step(&mut world, &[], &[[b, d], [c, d]]);
    assert!(world.step().overflowed());
    assert_eq!(pairs(world.contacts()), [[a, b], [a, c], [a, d], [b, c]]);
    world.set_contact_budget(None);
    assert_step(&mut world, &[[b, d], [c, d]], &[]);
}

#[test]
fn shifting_the_origin_moves_everything_and_fires_nothing() -> Outcome {
    let (mut world, [a, b, wall, shot]) = world_of([
        ball_at(1.0, 4096.0, 0.0),
        ball_at(1.0, 4097.0, 0.0),
        wall_at(4110.0),
        ball_at(0.5, 4105.0, 0.0).swept(),
    ]);
    world.step();
    world.set_position(shot, xy(4106.0, 0.0))?;
    world.shift_origin(xy(4096.0, 8.0))?;
    assert_eq!((world.position(b), only(world.contacts()).point()), (Some(xy(1.0, -8.0)), xy(0.5, -8.0)));
    assert_eq!(world.last_hit(a).map(|hit| hit.point()), Some(xy(0.5, -8.0)));
    assert_eq!(only(world.bodies_at(xy(14.0, -8.0), Filter::default())), wall);
    assert_step(&mut world, &[], &[]);

    world.set_position(shot, xy(18.0, -8.0))?;
    world.shift_origin(xy(-100.0, 0.0))?;
    assert_step(&mut world, &[[wall, shot]], &[]);
    assert_near(only(world.began()).time(), 0.375);

    let before = world.state_hash();
    assert_eq!(world.shift_origin(xy(-1e9, 0.0)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(world.state_hash(), before);
    Ok(())
}

#[test]
fn the_step_after_a_shift_finds_the_contacts_of_the_rounded_positions() -> Outcome {
    let (mut world, mut fresh) = (World::new(), World::new());
    Crowd::new(&mut world, 1500, |_, body| body);
    world.step();
    world.shift_origin([4e6; AXES])?;
    world.records().try_for_each(|record| fresh.insert(record.to_body()).map(drop))?;
    _ = (world.step(), fresh.step());
    assert!(world.began().len() > 0 && world.ended().len() > 0);
    assert_eq!(pairs(world.contacts()), pairs(fresh.contacts()));
    Ok(())
}

#[test]
fn a_body_that_was_translated_and_then_placed_is_found_past_the_last_contact_of_a_budget() -> Outcome {
    let (mut world, [a, b, c, d]) =
        world_of([[0.0, 0.0], [1.0, 0.0], [100.0, 0.0], [0.0, 100.0]].map(|[x, y]| ball_at(1.0, x, y)));
    world.set_contact_budget(Some(0));
    world.step();
    world.set_contact_budget(Some(1));
    world.step();
    let e = world.insert(ball_at(1.0, 50.0, 50.0))?;
    world.insert(ball_at(1.0, 50.0, 51.0))?;
    world.translate(c, xy(10.0, 0.0))?;
    world.set_position(c, xy(0.5, 100.0))?;
    assert!(world.step().overflowed() && world.contacts_of(e).len() == 0);
    world.translate(c, xy(10.0, 0.0))?;
    world.set_position(c, xy(0.5, 100.0))?;
    world.remove(a);
    assert_step(&mut world, &[[c, d]], &[[a, b]]);
    Ok(())
}

#[test]
fn a_resting_contact_with_a_slot_that_has_been_given_back_is_gone() {
    let mut world = validated(1);
    let place = |i: usize| {
        if i < 400 {
            [i as f32, 0.0]
        } else if i < 1399 {
            [3.0 * i as f32, 50.0]
        } else {
            [0.0, 1.0]
        }
    };
    let ids: Vec<_> = (0..1400).map(|i| world.insert(ball_at(0.6, place(i)[0], place(i)[1])).unwrap()).collect();
    (0..5).for_each(|_| assert_eq!(world.step().contacts(), 400));
    ids[400..].iter().for_each(|&id| _ = world.remove(id));
    world.step();
    world.shrink_to_fit();
    assert_eq!(pairs(world.contacts_of(ids[0])), [[ids[0], ids[1]]]);
}
