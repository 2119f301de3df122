//! A character is carried by its floor once, and at once.

use crate::*;

in_both!(
    a_rider_keeps_up_with_no_sync_in_either_order,
    a_stack_keeps_up_with_no_sync,
    a_one_way_lift_picks_up_a_rider_with_no_sync,
    a_fast_thin_door_pushes_with_no_sync,
    a_jump_from_a_lift_is_not_undone,
    a_late_ride_passes_what_the_move_passed,
    a_sailor_stays_where_he_is_on_deck,
    a_lift_on_a_ship_carries_by_its_own_motion,
    a_parent_that_is_not_the_floor_still_moves_its_child,
);

fn standing<D: Dimension>(game: &mut Game<D>, bundle: impl Bundle) -> Entity {
    let hero = game.spawn((hero::<D>(), bundle));
    assert!(game.walk(hero, 0.0, -0.5).unwrap().is_grounded());
    game.frame();
    hero
}

fn a_rider_keeps_up_with_no_sync_in_either_order<D: Dimension>() {
    for (is_lift_first, rise) in [(true, 0.25), (true, -0.75), (false, 0.25), (false, -0.75)] {
        let mut game = Game::<D>::new();
        let lift = game.spawn((wall::<D>(4.0, 2.0), at(0.0, -1.0)));
        let hero = standing(&mut game, at(0.0, 1.25));
        for tick in (1..20u8).map(f32::from) {
            for is_lift in [is_lift_first, !is_lift_first] {
                if is_lift {
                    game.transform(lift).translation += Vec3::new(0.5, rise, 0.0);
                } else {
                    let told = f32::from(tick > 1.0);
                    assert_near::<D>(game.walk(hero, 0.0, -0.1).unwrap().floor_motion(), 0.5 * told, rise * told);
                }
            }
            assert_eq!(game.frame(), Frame::default());
            let drawn = game.entity(hero).get::<GlobalTransform>().unwrap().translation();
            assert_near::<D>(D::narrow(drawn), 0.5 * tick, 1.0 + rise * tick);
        }
    }
}

fn a_stack_keeps_up_with_no_sync<D: Dimension>() {
    let mut game = Game::<D>::new();
    let (upper, lift) = (game.spawn((hero::<D>(), at(0.0, 3.25))), game.spawn((wall::<D>(4.0, 2.0), at(0.0, -1.0))));
    let lower = standing(&mut game, at(0.0, 1.1));
    for tick in (1..10u8).map(f32::from) {
        game.transform(lift).translation += Vec3::new(0.5, 0.25, 0.0);
        for hero in [upper, lower] {
            game.walk(hero, 0.0, -0.5).unwrap();
        }
        game.frame();
        assert_near::<D>(D::narrow(game.transform(upper).translation), 0.5 * tick, 3.0 + 0.25 * tick);
    }
}

fn a_one_way_lift_picks_up_a_rider_with_no_sync<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn((wall::<D>(40.0, 2.0), at(0.0, -1.0)));
    let lift = game.spawn((wall::<D>(4.0, 0.2).one_way(D::xy(0.0, 1.0)), at(0.0, -0.7)));
    let hero = standing(&mut game, at(0.0, 1.25));
    for tick in (1..10u8).map(f32::from) {
        game.transform(lift).translation.y += 0.25;
        game.walk(hero, 0.0, -0.1).unwrap();
        game.frame();
        assert_near::<D>(game.position(hero), 0.0, 1.0 + (0.25 * tick - 0.6).max(0.0));
    }
}

fn a_fast_thin_door_pushes_with_no_sync<D: Dimension>() {
    let mut game = Game::<D>::new();
    let (door, hero) = (game.spawn((wall::<D>(0.1, 9.0), at(-1.0, 0.0))), game.spawn(hero::<D>()));
    game.frame();
    for tick in (1..5u8).map(f32::from) {
        game.transform(door).translation.x += 3.0;
        game.walk(hero, 0.0, 0.0).unwrap();
        game.frame();
        assert_near::<D>(D::narrow(game.transform(hero).translation), 3.0 * tick - 0.45, 0.0);
    }
}

fn a_jump_from_a_lift_is_not_undone<D: Dimension>() {
    for (rise, end) in [(0.25, 1.5), (-0.25, 1.5), (0.75, 1.75)] {
        let mut game = Game::<D>::new();
        let lift = game.spawn((wall::<D>(4.0, 2.0), at(0.0, -1.0)));
        let hero = standing(&mut game, at(0.0, 1.25));
        game.transform(lift).translation.y += rise;
        game.walk(hero, 0.0, 0.5).unwrap();
        game.frame();
        assert_near::<D>(game.position(hero), 0.0, end);
    }
}

fn a_late_ride_passes_what_the_move_passed<D: Dimension>() {
    let mut game = Game::<D>::new();
    let lift = game.spawn((wall::<D>(4.0, 2.0), at(0.0, -1.0)));
    let hero = standing(&mut game, at(0.0, 1.25));
    let curtain = game.spawn((wall::<D>(2.0, 1.0), at(1.25, 1.0)));
    game.transform(lift).translation.x += 0.5;
    let mut transform = *game.transform(hero);
    let choose = |hit: bevy_raak::generic::MoveHit<D>| match hit.entity() == curtain {
        true => bevy_raak::Response::Pass,
        false => bevy_raak::Response::Slide,
    };
    game.collisions_mut()
        .move_and_slide_with(hero, &mut transform, D::xy(0.0, -0.1), &Mover::default(), choose)
        .unwrap();
    game.frame();
    assert_near::<D>(game.position(hero), 0.5, 1.0);
}

/// The deck is the parent or a sibling. The thin mast ahead of him goes further in a tick than it is from him.
fn a_sailor_stays_where_he_is_on_deck<D: Dimension>() {
    for (is_sibling, has_sync) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut game = Game::<D>::new();
        let ship = game.spawn(at(0.0, 0.0));
        let deck = if is_sibling { game.spawn(ChildOf(ship)) } else { ship };
        game.entity(deck).insert(D::collider(D::boxy(20.0, 1.0)));
        game.spawn((D::collider(D::boxy(0.1, 4.0)), at(0.55, 2.5), ChildOf(ship)));
        let sailors = [-0.01, -1.5].map(|x| standing(&mut game, (at(x, 1.75), ChildOf(ship))));
        for tick in 0..20 {
            game.transform(ship).translation += Vec3::new(1.5, if tick < 10 { 0.5 } else { -0.5 }, 0.0);
            if has_sync {
                bevy_raak::generic::sync::<D>(game.app.world_mut());
            }
            assert!(sailors.iter().all(|&sailor| game.walk(sailor, 0.0, -0.1).unwrap().is_grounded()));
            game.frame();
            for (sailor, x) in sailors.into_iter().zip([-0.01, -1.5]) {
                assert_near::<D>(D::narrow(game.transform(sailor).translation), x, 1.5);
            }
        }
        assert_eq!(game.collisions().contact_between(sailors[1], deck).unwrap().owner_a(), sailors[1]);
    }
}

fn a_lift_on_a_ship_carries_by_its_own_motion<D: Dimension>() {
    let mut game = Game::<D>::new();
    let ship = game.spawn(at(0.0, 0.0));
    let lift = game.spawn((wall::<D>(4.0, 2.0), at(0.0, -1.0), ChildOf(ship)));
    let sailor = standing(&mut game, (at(0.0, 1.25), ChildOf(ship)));
    for tick in (1..10u8).map(f32::from) {
        game.transform(ship).translation.x += 2.0;
        game.transform(lift).translation += Vec3::new(-0.5, 0.25, 0.0);
        game.walk(sailor, 0.0, -0.1).unwrap();
        game.frame();
        assert_near::<D>(game.position(sailor), 1.5 * tick, 1.0 + 0.25 * tick);
    }
}

fn a_parent_that_is_not_the_floor_still_moves_its_child<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn((wall::<D>(40.0, 2.0), at(0.0, -1.0)));
    let leash = game.spawn(at(0.0, 0.0));
    let dog = standing(&mut game, (at(0.0, 1.25), ChildOf(leash)));
    for _ in 0..5 {
        game.transform(leash).translation.x += 1.0;
        game.walk(dog, 0.0, -0.1).unwrap();
        game.frame();
    }
    assert_near::<D>(game.position(dog), 5.0, 1.0);
}
