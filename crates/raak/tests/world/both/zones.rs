//! Hit zones, and hitting once.

use super::*;

const HEAD: u32 = 1;
const BLADE: u32 = 2;

fn zone_at(tag: u32, x: f32, y: f32) -> Zone {
    Zone::new(tag, ball(1.0)).pose(xy(x, y))
}

fn tags(contacts: impl Iterator<Item = Contact>) -> Vec<[Option<u32>; 2]> {
    contacts.map(|contact| [contact.zone_a(), contact.zone_b()]).collect()
}

#[test]
fn contacts_events_and_last_hits_name_the_zones() -> Outcome {
    let (mut world, [knight, foe]) = world_of([
        ball_at(1.0, 0.0, 0.0).zones(&Zones::new([zone_at(BLADE, 4.0, 3.0)])?),
        ball_at(1.0, 5.0, 0.0).zones(&Zones::new([zone_at(HEAD, 0.0, 3.0)])?),
    ]);
    world.step();
    let contact = only(world.began());
    assert_eq!((contact.zone_a(), contact.zone_b(), contact.is_solid()), (Some(BLADE), Some(HEAD), false));
    assert_at(contact.point(), 4.5, 3.0);
    assert_eq!(world.last_hit(foe).map(|hit| [hit.zone(), hit.other_zone()]), Some([Some(HEAD), Some(BLADE)]));
    world.remove(knight);
    world.step();
    assert_eq!(tags(world.ended()), [[Some(BLADE), Some(HEAD)]]);
    Ok(())
}

#[test]
fn a_body_carries_any_number_of_zones_each_with_a_contact_of_its_own() -> Outcome {
    let zones = Zones::new((0..500).rev().map(|tag| zone_at(tag, 0.0, 0.0)))?;
    let (mut world, _) = world_of([ball_at(1.0, 0.0, 0.0).zones(&zones), ball_at(1.0, 1.0, 0.0)]);
    world.step();
    assert!(world.contacts().map(|contact| contact.zone_a()).eq([None].into_iter().chain((0..500).map(Some))));
    Ok(())
}

#[test]
fn a_zone_has_its_own_layers() -> Outcome {
    let [bodies, blades] = [1, 2];
    let zones = Zones::new([zone_at(BLADE, 0.0, 0.0).layers(Layers::new(blades, bodies))])?;
    let (mut world, [foe, knight]) =
        world_of([ball_at(1.0, 1.0, 0.0).layers(Layers::new(bodies, blades)), ball_at(1.0, 0.0, 0.0).zones(&zones)]);
    world.step();
    assert_eq!(tags(world.contacts()), [[None, Some(BLADE)]]);
    assert_eq!(pairs(world.began().between(blades, bodies)), [[knight, foe]]);
    Ok(())
}

#[test]
fn zones_never_block() -> Outcome {
    let zones = Zones::new([zone_at(BLADE, 3.0, 0.0)])?;
    let (mut world, [knight, foe]) = world_of([0.0, 9.0].map(|x| ball_at(1.0, x, 0.0)));
    world.set_zones(knight, &zones)?;
    let first = |filter| world.cast_ray(xy(6.0, 0.0), xy(-9.0, 0.0), filter).map(|hit| hit.zone());
    assert_eq!((first(Filter::default()), first(Filter::default().with_zones())), (Some(None), Some(Some(BLADE))));
    assert_at(world.move_and_slide(foe, xy(-6.0, 0.0), &Mover::default())?.position(), 3.0, 0.0);
    Ok(())
}

#[test]
fn in_another_frames_set_the_same_tag_continues_its_contacts() -> Outcome {
    let frames = [
        Zones::new([zone_at(BLADE, 4.0, 0.0), zone_at(HEAD, 4.0, 1.0)])?,
        Zones::new([Zone::new(BLADE, slab(4.0, 0.5)).pose(turned(xy(4.0, 0.0), 0.2))])?,
        Zones::default(),
    ];
    let (mut world, [knight, _]) = world_of([0.0, 5.0].map(|x| ball_at(1.0, x, 0.0)));
    let mut events = |frame| {
        world.set_zones(knight, frame).unwrap();
        world.step();
        (world.began().count(), tags(world.ended()))
    };
    assert_eq!(events(&frames[0]), (2, vec![]));
    assert_eq!(events(&frames[1]), (0, vec![[Some(HEAD), None]]));
    assert_eq!(events(&frames[2]), (0, vec![[Some(BLADE), None]]));
    Ok(())
}

#[test]
fn mirroring_turns_the_shape_and_the_zones_round() -> Outcome {
    let knight = Body::new(ball(1.0).offset(xy(2.5, 0.0))?).zones(&Zones::new([zone_at(BLADE, 4.0, 1.0)])?);
    let (mut world, [knight, left, right]) = world_of([knight, ball_at(1.0, -4.0, 0.0), ball_at(1.0, 4.0, 0.0)]);
    assert_step(&mut world, &[[knight, right]; 2], &[]);
    world.set_mirrored(knight, true)?;
    assert_step(&mut world, &[[knight, left]; 2], &[[knight, right]; 2]);
    world.set_zones(knight, &Zones::new([zone_at(HEAD, -4.0, 0.0)])?)?;
    assert_step(&mut world, &[[knight, right]], &[[knight, left]]);
    Ok(())
}

#[test]
fn a_left_and_a_right_zone_never_fire_together() -> Outcome {
    let [left, right] = [10, 11];
    let zones = Zones::new([(left, -1.0), (right, 1.0)].map(|(tag, x)| zone_at(tag, x, 0.0).only_moving(xy(x, 0.0))))?;
    let (mut world, [hero, _]) = world_of([ball_at(1.0, 0.0, 0.0).zones(&zones), ball_at(20.0, 0.0, 0.0)]);
    for (x, y, expected) in [(1.0, 0.0, Some(right)), (0.0, 0.0, Some(left)), (0.0, 0.0, None), (0.0, 1.0, None)] {
        world.set_position(hero, xy(x, y))?;
        world.step();
        assert!(world.contacts().filter_map(|contact| contact.zone_a()).eq(expected));
    }
    Ok(())
}

#[test]
fn a_swept_bodys_zone_follows_its_arc() -> Outcome {
    let knight = Body::new(ball(1.0)).pose(turned(xy(0.0, 0.0), -1.4)).zones(&Zones::new([zone_at(BLADE, 20.0, 0.0)])?);
    let (mut world, [knight, on_the_arc, _]) =
        world_of([knight.swept(), ball_at(0.1, 20.0, 0.0), ball_at(0.1, 3.4, 0.0)]);
    world.set_pose(knight, turned(xy(0.0, 0.0), 1.4))?;
    assert_step(&mut world, &[[knight, on_the_arc]], &[]);
    Ok(())
}

#[test]
fn an_attack_hits_each_target_once_until_it_is_reset() -> Outcome {
    let attack = Zones::new([BLADE, BLADE + 1].map(|tag| zone_at(tag, 4.0, 0.0).hit_once()))?;
    let (mut world, [foe, knight]) = world_of([
        ball_at(1.0, 5.0, 0.0).zones(&Zones::new([zone_at(HEAD, 0.0, 1.0)])?),
        ball_at(1.0, 0.0, 0.0).zones(&attack),
    ]);
    assert_step(&mut world, &[[foe, knight]; 4], &[]);
    assert_eq!(pairs(world.strikes()), [[knight, foe]]);

    world.set_zones(knight, &Zones::default())?;
    assert_step(&mut world, &[], &[[foe, knight]; 4]);
    world.set_zones(knight, &attack)?;
    assert_step(&mut world, &[[foe, knight]; 4], &[]);
    assert_eq!(world.strikes().count(), 0);

    world.reset_strikes(knight)?;
    assert_step(&mut world, &[], &[]);
    assert_eq!(pairs(world.strikes()), [[knight, foe]]);
    world.step();
    assert_eq!(world.strikes().count(), 0);
    Ok(())
}

#[test]
fn a_piercing_shot_strikes_in_time_order_and_knows_a_new_body_from_an_old() -> Outcome {
    let (mut world, [far, near, shot]) =
        world_of([wall_at(20.0), wall_at(10.0), ball_at(0.1, 0.0, 0.0).swept().hit_once()]);
    world.set_position(shot, xy(30.0, 0.0))?;
    world.step();
    assert_eq!(pairs(world.strikes()), [[shot, near], [shot, far]]);
    world.remove(near);
    let new = world.insert(wall_at(10.0))?;
    world.step();
    world.set_position(shot, xy(0.0, 0.0))?;
    world.step();
    assert_eq!((world.began().count(), pairs(world.strikes())), (2, vec![[shot, new]]));
    Ok(())
}
