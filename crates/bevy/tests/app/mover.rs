//! Characters that systems move.

use crate::*;
use bevy_raak::raak::ErrorKind;
use bevy_raak::{Response, Side};

in_both!(
    a_character_lands_walks_and_stops_at_a_wall,
    a_child_moves_by_world_space_deltas,
    a_move_starts_from_the_transform_as_it_is,
    a_platform_carries_its_rider,
    a_one_way_floor_flips_with_its_entity,
    a_closure_chooses_by_entity,
    a_refused_move_leaves_the_transform,
    a_move_uses_the_shape_that_was_just_given,
    a_move_meets_a_door_as_it_was_just_set,
    a_move_uses_the_parent_that_was_just_given,
    a_character_pops_in_from_no_size,
);

fn a_character_lands_walks_and_stops_at_a_wall<D: Dimension>() {
    let mut game = Game::<D>::new();
    let floor = game.spawn((wall::<D>(40.0, 2.0), at(0.0, -1.0)));
    let post = game.spawn((wall::<D>(2.0, 9.0), at(6.0, 0.0)));
    let hero = game.spawn((hero::<D>(), at(0.0, 3.0)));
    assert_eq!(game.walk(hero, 0.0, -5.0).unwrap().floor().unwrap().entity(), floor);
    assert_eq!(game.frame(), Frame::began(hero, floor));
    assert_eq!(game.collisions().contact_between(hero, floor).unwrap().side(), Side::Top);
    for _ in 0..4 {
        assert!(game.walk(hero, 1.0, -0.1).unwrap().is_grounded());
        assert_eq!(game.frame(), Frame::default());
    }
    let moved = game.walk(hero, 1.0, -0.1).unwrap();
    assert_eq!((moved.wall_normal(), moved.slide(D::xy(3.0, -3.0))), (Some(D::xy(-1.0, 0.0)), D::xy(0.0, 0.0)));
    assert_eq!(game.frame(), Frame::began(hero, post));
    assert_near::<D>(D::narrow(game.transform(hero).translation), 4.5, 1.0);
}

fn a_child_moves_by_world_space_deltas<D: Dimension>() {
    let mut game = Game::<D>::new();
    let floor = game.spawn((wall::<D>(90.0, 2.0), at(0.0, -1.0)));
    let level = game.spawn(at(3.0, 7.0).with_rotation(Quat::from_rotation_z(0.7)).with_scale(Vec3::splat(3.0)));
    let hero = game.spawn((ball::<D>(0.5), Transform::from_xyz(0.0, 0.0, 2.0), ChildOf(level)));
    game.walk(hero, 0.0, -9.0).unwrap();
    assert_eq!(game.frame(), Frame::began(hero, floor));
    for _ in 0..50 {
        assert!(game.walk(hero, 0.1, -0.1).unwrap().is_grounded());
        assert_eq!(game.frame(), Frame::default());
    }
    let drawn = game.entity(hero).get::<GlobalTransform>().unwrap().translation();
    assert!(drawn.abs_diff_eq(Vec3::new(8.0, 1.5, 6.0), 1e-3), "{drawn}");
}

fn a_move_starts_from_the_transform_as_it_is<D: Dimension>() {
    let mut game = Game::<D>::new();
    let hero = game.spawn(hero::<D>());
    game.frame();
    game.transform(hero).translation.x = 7.0;
    assert_eq!(game.walk(hero, 1.0, 0.0).unwrap().position(), D::xy(8.0, 0.0));
    let preview = game.collisions().preview_move(hero, D::xy(1.0, 0.0), &Mover::default()).unwrap();
    assert_eq!((preview.position(), game.transform(hero).translation.x), (D::xy(9.0, 0.0), 8.0));
}

fn a_platform_carries_its_rider<D: Dimension>() {
    let mut game = Game::<D>::new();
    let platform = game.spawn((wall::<D>(4.0, 2.0), at(0.0, -1.0)));
    let hero = game.spawn((hero::<D>(), at(0.0, 1.5)));
    game.walk(hero, 0.0, -1.0).unwrap();
    game.frame();
    for _ in 0..20 {
        game.transform(platform).translation += Vec3::new(0.5, 0.25, 0.0);
        bevy_raak::generic::sync::<D>(game.app.world_mut());
        assert_near::<D>(game.walk(hero, 0.0, -0.1).unwrap().floor_motion(), 0.5, 0.25);
        assert_eq!(game.frame(), Frame::default());
    }
    assert_near::<D>(D::narrow(game.transform(hero).translation), 10.0, 6.0);
}

fn a_one_way_floor_flips_with_its_entity<D: Dimension>() {
    for (scale, end) in [(1.0, 1.5), (-2.0, -4.0)] {
        let mut game = Game::<D>::new();
        game.spawn((wall::<D>(4.0, 1.0).one_way(D::xy(0.0, 1.0)), Transform::from_scale(Vec3::new(1.0, scale, 1.0))));
        let hero = game.spawn((hero::<D>(), at(0.0, 4.0)));
        assert_near::<D>(game.walk(hero, 0.0, -8.0).unwrap().position(), 0.0, end);
    }
}

fn a_closure_chooses_by_entity<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [curtain, post] = [3.0, 6.0].map(|x| game.spawn((wall::<D>(1.0, 9.0), at(x, 0.0))));
    let (hero, mut transform) = (game.spawn(hero::<D>()), at(0.0, 0.0));
    let mut collisions = game.app.world_mut().resource_mut::<CollisionWorld<D>>();
    let moved = collisions.move_and_slide_with(hero, &mut transform, D::xy(6.0, 0.0), &Mover::top_down(), |hit| {
        if hit.entity() == curtain { Response::Pass } else { Response::Bounce }
    });
    let hits: Vec<_> = moved.unwrap().hits().map(|hit| (hit.entity(), hit.response())).collect();
    assert_eq!(hits[..2], [(curtain, Response::Pass), (post, Response::Bounce)]);
    assert_near::<D>(D::narrow(transform.translation), 4.0, 0.0);
}

fn a_refused_move_leaves_the_transform<D: Dimension>() {
    let mut game = Game::<D>::new();
    let (ghost, hero) = (game.spawn(at(1.0, 2.0)), game.spawn((hero::<D>(), at(1.0, 2.0))));
    assert!(game.walk(ghost, 1.0, 0.0).unwrap_err().to_string().contains("give it a Collider"));
    assert_eq!(game.walk(hero, f32::NAN, 0.0).unwrap_err().kind(), ErrorKind::NotFinite);
    assert_eq!([ghost, hero].map(|entity| *game.transform(entity)), [at(1.0, 2.0); 2]);
}

fn a_move_uses_the_shape_that_was_just_given<D: Dimension>() {
    let crouches: [fn(&mut Game<D>, Entity); 2] = [
        |game, hero| _ = game.entity(hero).insert(D::collider(D::boxy(1.0, 1.0))),
        |game, hero| D::set_shape(&mut game.collider(hero), D::boxy(1.0, 1.0)),
    ];
    for crouch in crouches {
        let mut game = Game::<D>::new();
        game.spawn((wall::<D>(2.0, 2.0), at(3.0, 1.75)));
        let hero = game.spawn(hero::<D>());
        game.frame();
        crouch(&mut game, hero);
        assert_eq!(game.walk(hero, 6.0, 0.0).unwrap().position(), D::xy(6.0, 0.0));
    }
}

fn a_move_meets_a_door_as_it_was_just_set<D: Dimension>() {
    let mut game = Game::<D>::new();
    let (door, hero) = (game.spawn((wall::<D>(1.0, 9.0), at(3.0, 0.0))), game.spawn(hero::<D>()));
    game.frame();
    // A clone is no longer the door's.
    game.collider(door).clone().set_enabled(false);
    assert_near::<D>(game.walk(hero, 6.0, 0.0).unwrap().position(), 2.0, 0.0);
    game.collider(door).set_sensor(true);
    assert_near::<D>(game.walk(hero, 6.0, 0.0).unwrap().position(), 8.0, 0.0);
}

fn a_move_uses_the_parent_that_was_just_given<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [cart, boat] = [100.0, 200.0].map(|x| game.spawn(at(x, 0.0)));
    let hero = game.spawn((hero::<D>(), ChildOf(cart)));
    game.frame();
    game.transform(boat).translation.y = 7.0;
    game.entity(hero).insert(ChildOf(boat));
    assert_eq!(game.walk(hero, 1.0, 0.0).unwrap().position(), D::xy(201.0, 7.0));
    game.entity(hero).remove::<ChildOf>();
    assert_eq!(game.walk(hero, 1.0, 0.0).unwrap().position(), D::xy(2.0, 0.0));
}

fn a_character_pops_in_from_no_size<D: Dimension>() {
    for is_by_parent in [false, true] {
        let mut game = Game::<D>::new();
        game.spawn((wall::<D>(40.0, 2.0), at(0.0, -1.0)));
        let parent = game.spawn(at(0.0, 0.0));
        let hero = game.spawn((hero::<D>(), at(0.0, 1.0), ChildOf(parent)));
        for size in [0.0, 0.0, 0.25, 0.5, 0.75, 1.0, 1.0] {
            game.transform(if is_by_parent { parent } else { hero }).scale = Vec3::splat(size);
            game.frame();
            let moved = game.walk(hero, 0.0, -1.0).unwrap();
            assert_eq!(moved.is_grounded(), size > 0.0);
            assert_near::<D>(moved.position(), 0.0, if size > 0.0 || is_by_parent { size } else { 1.0 });
        }
    }
}
