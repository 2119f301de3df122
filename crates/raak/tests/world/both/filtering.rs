//! Which pairs collide, and why others do not.

use super::*;

#[test]
fn any_two_bodies_collide_unless_both_are_fixed_or_either_leaves_the_other_out() {
    let layers = || (0..4).flat_map(|member_of| (0..4).map(move |collides_with| [member_of, collides_with]));
    for (p, q) in layers().flat_map(|p| layers().map(move |q| (p, q))) {
        for fixed in 0..3 {
            let body = |is_fixed: bool, [member_of, collides_with]: [u32; 2]| {
                let body = if is_fixed { Body::fixed(ball(1.0)) } else { Body::new(ball(1.0)) };
                body.layers(Layers::new(member_of << 30, collides_with << 30))
            };
            let (mut world, _) = world_of([body(fixed > 0, p), body(fixed > 1, q)]);
            let collide = fixed < 2 && p[0] & q[1] != 0 && q[0] & p[1] != 0;
            assert_eq!(world.step().contacts(), usize::from(collide), "{p:?} {q:?} {fixed}");
        }
    }
}

#[test]
fn a_lookup_by_layers_puts_a_on_the_first() {
    let [ships, bullets, rocks] = [1, 2, 4];
    let on = |layer, x| ball_at(1.0, x, 0.0).layers(Layers::new(layer, u32::MAX));
    let (mut world, [early, ship, late, _]) =
        world_of([on(bullets, -1.5), on(ships, 0.0), on(bullets, 1.5), on(rocks, 3.0)]);
    world.step();
    assert_eq!(pairs(world.began().between(bullets, ships)), [[early, ship], [late, ship]]);
    assert!(world.contacts().between(ships, bullets).map(|contact| contact.normal()[0]).eq([-1.0, 1.0]));
    world.clear();
    world.step();
    assert_eq!(pairs(world.ended().between(ships, bullets)), [[ship, early], [ship, late]]);
}

#[test]
fn an_exemption_is_for_one_pair_and_ends_with_either_body() -> Outcome {
    let (mut world, [shooter, bullet, foe]) =
        world_of([ball_at(1.0, 0.0, 0.0), ball_at(0.1, 0.0, 0.0).swept(), ball_at(1.0, 5.0, 0.0)]);
    world.set_exempt(bullet, shooter, true)?;
    assert_eq!(world.cast_body(bullet, xy(9.0, 0.0), Filter::default()).map(|hit| hit.body()), Some(foe));
    world.set_position(bullet, xy(9.0, 0.0))?;
    assert_step(&mut world, &[[bullet, foe]], &[]);
    world.remove(bullet);
    let next = world.insert(ball_at(0.1, 0.0, 0.0))?;
    assert_step(&mut world, &[[shooter, next]], &[[bullet, foe]]);
    Ok(())
}

#[test]
fn the_bodies_of_a_group_meet_only_others() -> Outcome {
    let (mut world, [head, arm, foe]) =
        world_of([ball_at(1.0, 0.0, 0.0).group(7), ball_at(1.0, 1.0, 0.0).group(7), ball_at(1.0, 2.5, 0.0).group(8)]);
    // An exemption that comes and goes leaves the group as it is.
    world.set_exempt(head, foe, true)?;
    world.set_exempt(head, foe, false)?;
    assert_eq!(world.cast_body(head, xy(9.0, 0.0), Filter::default()).map(|hit| hit.body()), Some(foe));
    assert_step(&mut world, &[[arm, foe]], &[]);
    let (snapshot, hash) = (world.snapshot(), world.state_hash());

    world.set_group(arm, 8)?;
    assert_ne!(world.state_hash(), hash);
    assert_step(&mut world, &[[head, arm]], &[[arm, foe]]);
    #[cfg(feature = "serde")]
    let snapshot = postcard::from_bytes(&postcard::to_allocvec(&snapshot).unwrap()).unwrap();
    world.restore(&snapshot);
    assert_eq!((world.state_hash(), world.why_not(head, arm)), (hash, Some(NoContact::Exempt)));

    world.remove(arm);
    let heir = world.insert(ball_at(1.0, -1.0, 0.0))?;
    assert_step(&mut world, &[[head, heir]], &[[arm, foe]]);
    Ok(())
}

#[test]
fn a_disabled_body_keeps_its_record_and_nothing_else() -> Outcome {
    let (mut world, [a, b]) = world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 9.0, 0.0).disabled()]);
    world.set_position(b, xy(1.5, 0.0))?;
    assert_step(&mut world, &[], &[]);
    assert_eq!((world.len(), world.bodies_at(xy(2.0, 0.0), Filter::default()).count()), (2, 0));
    world.set_enabled(b, true)?;
    assert_eq!(only(world.bodies_at(xy(2.0, 0.0), Filter::default())), b);
    assert_step(&mut world, &[[a, b]], &[]);
    Ok(())
}

#[test]
fn why_not_names_each_reason() -> Outcome {
    let (mut world, [a, b, wall, other_wall]) =
        world_of([ball_at(1.0, 0.0, 0.0), ball_at(1.0, 5.0, 0.0), wall_at(50.0), wall_at(50.0)]);
    world.step();
    assert_eq!(world.why_not(wall, other_wall), Some(NoContact::BothFixed));
    assert_eq!(world.why_not(a, a), Some(NoContact::SameBody));
    assert_eq!(world.why_not(a, b), Some(NoContact::Apart(3.0)));
    world.set_margin(a, 0.5)?;
    assert_eq!(world.why_not(b, a).unwrap().to_string(), "they are 2.5 apart");
    world.set_position(b, xy(1.0, 0.0))?;
    assert_eq!(world.why_not(a, b), Some(NoContact::NotStepped));
    world.step();
    assert_eq!(world.why_not(a, b), None);

    world.set_layers(b, Layers::new(1, 2))?;
    world.step();
    assert_eq!(world.why_not(a, b), Some(NoContact::Layers));
    world.set_exempt(a, b, true)?;
    assert_eq!(world.why_not(b, a), Some(NoContact::Exempt));
    world.set_enabled(b, false)?;
    assert_eq!(world.why_not(a, b), Some(NoContact::Disabled(b)));
    world.remove(b);
    assert_eq!(world.why_not(a, b), Some(NoContact::Stale(b)));
    Ok(())
}

#[test]
fn why_not_tells_a_zone_that_is_out_of_reach_from_one_that_waits_for_motion() -> Outcome {
    let feet = Zones::new([Zone::new(0, ball(1.0)).layers(Layers::default()).only_moving(xy(0.0, -1.0))])?;
    let (mut world, [hero, foe]) =
        world_of([ball_at(1.0, 0.0, 5.0).layers(Layers::new(0, 0)).zones(&feet), ball_at(1.0, 0.0, 0.0)]);
    world.step();
    assert_eq!(world.why_not(hero, foe), Some(NoContact::Apart(3.0)));
    world.teleport(hero, xy(0.0, 1.0))?;
    world.step();
    assert_eq!(world.why_not(hero, foe), Some(NoContact::Direction));
    Ok(())
}
