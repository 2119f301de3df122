//! Contacts, and how they begin and end.

use super::*;

/// Two balls of radius 1 that overlap by 1, after their first step.
fn touching() -> (World, [BodyId; 2]) {
    let (mut world, ids) = world_of([ball_at(1.0, 0.0, 0.0).user_data(10), ball_at(1.0, 1.0, 0.0).user_data(20)]);
    assert_step(&mut world, &[ids], &[]);
    (world, ids)
}

#[test]
fn a_contact_is_in_world_space_and_points_from_a_to_b() {
    let (mut world, [a, b]) = world_of([ball_at(1.0, 100.0, 50.0), ball_at(1.0, 100.9, 51.2)]);
    world.step();
    let contact = only(world.contacts());
    assert_eq!((contact.a(), contact.b(), contact.time(), contact.is_solid()), (a, b, 1.0, true));
    assert_at(contact.normal(), 0.6, 0.8);
    assert_at(only(contact.points()).position(), 100.45, 50.6);
    assert_near(contact.depth(), 0.5);
    assert_eq!((only(world.contacts_of(a)), world.contact_between(a, b)), (contact, Some(contact)));

    let turned = only(world.contacts_of(b));
    assert_eq!((turned.a(), turned.b(), world.contact_between(b, a)), (b, a, Some(turned)));
    assert_at(turned.normal(), -0.6, -0.8);
}

#[test]
fn a_shared_edge_is_no_contact_and_a_shared_centre_has_a_unit_normal() {
    let (mut world, [_, _, a, b]) = world_of([0.0, 2.0, 9.0, 9.0].map(|x| Body::new(slab(2.0, 2.0)).at(xy(x, 0.0))));
    let [c, d] = [(); 2].map(|()| world.insert(ball_at(1.0, 20.0, 0.0)).unwrap());
    assert_step(&mut world, &[[a, b], [c, d]], &[]);
    world.contacts().for_each(|contact| assert_near(dot(contact.normal(), contact.normal()), 1.0));
}

#[test]
fn a_pair_has_a_contact_while_its_gap_is_below_both_margins() -> Outcome {
    let (mut world, [a, b]) = world_of([ball_at(1.0, 0.0, 0.0).margin(0.25), ball_at(1.0, 2.75, 0.0).margin(0.5)]);
    assert_step(&mut world, &[], &[]);
    world.set_position(b, xy(2.5, 0.0))?;
    assert_step(&mut world, &[[a, b]], &[]);
    assert_eq!(only(world.contacts()).depth(), -0.5);

    world.set_margin(b, -0.75)?;
    world.set_position(b, xy(1.5, 0.0))?;
    assert_step(&mut world, &[], &[[a, b]]);
    world.set_position(b, xy(1.25, 0.0))?;
    assert_step(&mut world, &[[a, b]], &[]);
    assert_eq!(only(world.contacts()).depth(), 0.75);
    Ok(())
}

#[test]
fn a_continuing_contact_has_time_zero_and_the_present_geometry() -> Outcome {
    let (mut world, [_, b]) = touching();
    assert_step(&mut world, &[], &[]);
    assert_eq!(only(world.contacts()).time(), 0.0);
    world.set_position(b, xy(0.0, 1.5))?;
    assert_step(&mut world, &[], &[]);
    let contact = only(world.contacts());
    assert_eq!((contact.time(), contact.normal(), contact.depth()), (0.0, xy(0.0, 1.0), 0.5));
    Ok(())
}

#[test]
fn every_way_of_parting_ends_a_contact_once_with_its_last_geometry() -> Outcome {
    let ways: [fn(&mut World, [BodyId; 2]) -> Outcome; 9] = [
        |world, [_, b]| world.set_position(b, xy(9.0, 0.0)),
        |world, [a, _]| world.teleport(a, xy(1e6, 0.0)),
        |world, [a, _]| Ok(_ = world.remove(a)),
        |world, ids| Ok(_ = ids.map(|id| world.remove(id))),
        |world, _| Ok(_ = [world.clear(), world.clear()]),
        |world, [_, b]| world.set_layers(b, Layers::new(1, 0)),
        |world, [_, b]| world.set_enabled(b, false),
        |world, [_, b]| world.set_shape(b, ball(0.25).offset(xy(5.0, 0.0))?),
        |world, [a, b]| world.set_exempt(b, a, true),
    ];
    for part in ways {
        let (mut world, ids) = touching();
        part(&mut world, ids)?;
        assert_eq!((pairs(world.began()), pairs(world.contacts())), (vec![ids], vec![ids]), "until the next step");
        assert_step(&mut world, &[], &[ids]);
        let ended = only(world.ended());
        assert_eq!((ended.user_data_a(), ended.user_data_b()), (10, 20));
        assert_eq!((ended.normal(), ended.depth(), ended.point()), (xy(1.0, 0.0), 1.0, xy(0.5, 0.0)));
        assert_step(&mut world, &[], &[]);
        assert_eq!(world.contacts().count(), 0);
    }
    Ok(())
}

#[test]
fn edits_that_cancel_out_fire_nothing() -> Outcome {
    let (mut world, [a, b]) = touching();
    world.teleport(b, xy(50.0, 0.0))?;
    world.teleport(b, xy(1.0, 0.0))?;
    for is_on in [true, false] {
        world.set_enabled(a, !is_on)?;
        world.set_exempt(a, b, is_on)?;
        world.set_layers(b, if is_on { Layers::new(0, 0) } else { Layers::default() })?;
    }
    let brief = world.insert(ball_at(5.0, 0.0, 0.0))?;
    world.remove(brief);
    assert_step(&mut world, &[], &[]);
    assert_eq!(pairs(world.contacts()), [[a, b]]);
    Ok(())
}

#[test]
fn clearing_a_mask_ends_a_contact_and_restoring_it_begins_one() -> Outcome {
    let (mut world, [a, b]) = touching();
    world.set_layers(a, Layers::new(1, 0))?;
    assert_step(&mut world, &[], &[[a, b]]);
    world.set_layers(a, Layers::default())?;
    assert_step(&mut world, &[[a, b]], &[]);
    Ok(())
}

#[test]
fn a_new_body_in_an_old_slot_inherits_no_contact() -> Outcome {
    let (mut world, [sensor, a, ..]) = world_of([
        ball_at(9.0, 0.0, 0.0).sensor(),
        ball_at(1.0, -4.0, 0.0),
        ball_at(1.0, 0.0, 0.0),
        ball_at(1.0, 4.0, 0.0),
    ]);
    assert_eq!(world.step().contacts(), 3);
    world.remove(a);
    let far = world.insert(ball_at(1.0, 500.0, 0.0))?;
    assert_eq!(far.index(), a.index());
    assert_step(&mut world, &[], &[[sensor, a]]);

    world.set_position(far, xy(-4.0, 0.0))?;
    world.step();
    let body = world.remove(far).unwrap();
    let twin = world.insert(body)?;
    assert_step(&mut world, &[[sensor, twin]], &[[sensor, far]]);
    Ok(())
}

#[test]
fn a_new_shape_that_still_touches_continues_with_the_answers_of_a_new_world() -> Outcome {
    let prism = |sides: u8| {
        let angle = |corner: u8| std::f32::consts::TAU * f32::from(corner / 2) / f32::from(sides);
        let corner = |i: u8| from_fn(|k| [angle(i).cos(), angle(i).sin(), f32::from(i % 2) * 8.0 - 4.0][k]);
        Shape::hull(&(0..2 * sides).map(corner).collect::<Vec<Vector>>())
    };
    let other = Body::new(slab(1.0, 1.0)).at(xy(1.1, 0.2));
    let (mut edited, [id, _]) = world_of([Body::new(prism(8)?), other.clone()]);
    let (mut new, _) = world_of([Body::new(prism(3)?), other]);
    edited.step();
    edited.set_shape(id, prism(3)?)?;
    assert_step(&mut edited, &[], &[]);
    new.step();
    new.step();
    assert_eq!(only(edited.contacts()), only(new.contacts()));
    Ok(())
}

#[test]
fn a_sensor_has_full_contacts_that_are_not_solid() -> Outcome {
    let (mut world, [a, b]) = touching();
    for id in [a, b] {
        world.set_sensor(id, true)?;
        assert_step(&mut world, &[], &[]);
        let contact = only(world.contacts());
        assert_eq!((contact.is_solid(), contact.normal(), contact.depth()), (false, xy(1.0, 0.0), 1.0));
    }
    Ok(())
}

#[test]
fn a_game_can_remove_bodies_while_it_reads_events() {
    let (mut world, [left, right, enemy]) = world_of([-1.5, 1.5, 0.0].map(|x| ball_at(1.0, x, 0.0)));
    world.step();
    for contact in world.began() {
        world.remove(contact.b());
    }
    assert_step(&mut world, &[], &[[left, enemy], [right, enemy]]);
}

#[test]
fn parts_share_one_contact_and_the_world_gives_the_others_on_request() -> Outcome {
    let feet = Shape::compound(&[(ball(1.0), xy(-3.0, 0.0)), (ball(1.0), xy(3.0, -0.25))])?;
    let (mut world, ids) = world_of([Body::new(feet), Body::fixed(slab(20.0, 1.0)).at(xy(0.0, -1.0))]);
    assert_step(&mut world, &[ids], &[]);
    let contact = only(world.contacts());
    assert_eq!((contact.part_a(), contact.depth()), (1, 0.75));
    assert!(world.manifolds(&contact).map(|manifold: Manifold| manifold.depth()).eq([0.5, 0.75]));

    world.set_pose(ids[0], turned(xy(0.0, 0.0), 0.3))?;
    assert_step(&mut world, &[], &[]);
    assert_eq!(only(world.contacts()).part_a(), 0);
    Ok(())
}

#[test]
fn bullets_that_are_gone_are_never_found() -> Outcome {
    let (mut world, mut rng, mut volleys) = (World::new(), Rng::with_seed(1), std::collections::VecDeque::new());
    let half_side = if AXES == 2 { 25.0 } else { 8.0 };
    let (mut found, mut open) = (0, std::collections::BTreeSet::new());
    for _ in 0..130 {
        let volley = [(); 100].map(|()| world.insert(Body::new(ball(0.2)).at(scatter(&mut rng, half_side))).unwrap());
        volleys.push_back(volley);
        if volleys.len() > 60 {
            volleys.pop_front().unwrap().into_iter().for_each(|id| assert!(world.remove(id).is_some()));
        }
        for _ in 0..5 {
            for hit in
                world.cast_ray_all(scatter(&mut rng, half_side), scatter(&mut rng, 2.0 * half_side), Filter::default())
            {
                assert!(volleys.iter().any(|volley| volley.contains(&hit.body())));
                found += 1;
            }
        }
        world.step();
        assert!(pairs(world.ended()).iter().all(|pair| open.remove(pair)));
        assert!(pairs(world.began()).into_iter().all(|pair| open.insert(pair)));
    }
    assert!(found > 100 && open.into_iter().eq(pairs(world.contacts())));
    Ok(())
}

#[test]
fn a_body_hears_only_of_the_layers_that_it_wanted_at_the_step() -> Outcome {
    let (mut world, [wall, player]) = world_of([wall_at(0.0), ball_at(1.0, 1.0, 0.0).events_for(2)]);
    assert_step(&mut world, &[[wall, player]], &[]);
    world.set_events_for(player, u32::MAX)?;
    assert_eq!([wall, player].map(|id| (world.began_of(id).len(), world.contacts_of(id).len())), [(1, 1), (0, 1)]);
    Ok(())
}
