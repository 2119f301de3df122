use super::*;

#[test]
fn a_last_hit_stays_as_it_began_while_they_touch_after_they_part_and_after_a_removal() -> Outcome {
    let (mut world, [hero, foe]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 9.0, 0.0)]);
    world.step();
    assert_eq!(world.last_hit(hero), None);
    let check = |world: &mut World, is_touching: bool| {
        world.step();
        let hit = world.last_hit(hero).unwrap();
        assert_eq!((hit.other(), hit.tick(), hit.is_touching()), (foe, 2, is_touching));
        assert_eq!((hit.point(), hit.normal()), (xy(0.75, 0.0), xy(1.0, 0.0)));
    };
    world.set_position(foe, xy(1.5, 0.0))?;
    check(&mut world, true);
    assert_at(world.last_hit(foe).unwrap().normal(), -1.0, 0.0);
    world.set_position(foe, xy(0.0, 1.0))?;
    check(&mut world, true);
    world.set_position(foe, xy(0.0, 9.0))?;
    check(&mut world, false);
    world.remove(foe);
    check(&mut world, false);
    Ok(())
}

#[test]
fn the_last_hit_goes_by_tick_then_time_then_lowest_key() -> Outcome {
    let (mut world, [high, low, hero, shot]) = world_of([
        ball_at(1.0, 0.0, 9.0),
        ball_at(1.0, 0.0, -9.0),
        ball_at(1.0, 0.0, 0.0),
        ball_at(0.1, -9.0, 0.0).swept(),
    ]);
    let last = |world: &World| world.last_hit(hero).map(|hit| hit.other());
    world.set_poses([(high, xy(0.0, 1.9)), (low, xy(0.0, -1.5)), (shot, xy(9.0, 0.0))])?;
    assert_eq!(world.step().contacts(), 3);
    assert_eq!(last(&world), Some(high));
    world.step();
    world.set_position(shot, xy(-9.0, 0.0))?;
    world.step();
    assert_eq!(last(&world), Some(shot));
    Ok(())
}

#[test]
fn a_new_body_in_an_old_slot_neither_has_nor_keeps_up_a_last_hit() -> Outcome {
    let (mut world, [hero, foe]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 1.0, 0.0)]);
    world.step();
    world.set_events_for(hero, 2)?;
    let body = world.remove(foe).unwrap();
    let twin = world.insert(body)?;
    assert_eq!(world.last_hit(twin), None);
    world.step();
    assert_eq!(world.last_hit(hero).map(|hit| (hit.other(), hit.is_touching())), Some((foe, false)));
    Ok(())
}

#[test]
fn a_crowds_jostling_does_not_bury_the_bullet() -> Outcome {
    let [crowd, bullets] = [1, 2];
    let person = |x| ball_at(1.0, x, 0.0).events_for(bullets);
    let (mut world, [hero, neighbour, bullet]) =
        world_of([person(0.0), person(9.0), ball_at(0.1, -1.0, 0.0).layers(Layers::new(bullets, crowd))]);
    assert_step(&mut world, &[[hero, bullet]], &[]);
    world.set_position(neighbour, xy(1.5, 0.0))?;
    assert_step(&mut world, &[], &[]);
    assert_eq!(pairs(world.contacts()), [[hero, neighbour], [hero, bullet]]);
    assert_eq!((world.last_hit(hero).map(|hit| hit.other()), world.last_hit(neighbour)), (Some(bullet), None));

    // What began in silence ends in silence, and what was announced is closed.
    world.set_events_for(hero, crowd)?;
    world.set_events_for(bullet, 0)?;
    world.set_position(hero, xy(0.0, 9.0))?;
    assert_step(&mut world, &[], &[[hero, bullet]]);
    Ok(())
}
