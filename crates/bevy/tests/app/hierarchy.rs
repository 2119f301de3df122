//! The colliders of one owner are one thing.

use crate::*;
use bevy_raak::{Filter, Owner};

in_both!(
    the_parts_of_a_hero_neither_touch_nor_block_him,
    events_name_the_owner,
    casts_leave_out_the_parts_of_their_owner,
    the_children_of_a_level_collide,
    an_owner_gathers_and_parts_colliders,
    a_dropped_shield_is_its_own_thing,
    a_clones_exemptions_follow_the_clone,
);

/// A hero with a shield that overlaps him, on a bone.
fn knight<D: Dimension>(game: &mut Game<D>) -> [Entity; 2] {
    let hero = game.spawn(hero::<D>());
    let arm = game.spawn((at(0.25, 0.0), ChildOf(hero)));
    [hero, game.spawn((D::collider(D::boxy(0.5, 1.0)), at(0.25, 0.0), ChildOf(arm)))]
}

fn the_parts_of_a_hero_neither_touch_nor_block_him<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [hero, shield] = knight(&mut game);
    for x in [1.0, 2.0, 3.0] {
        assert_eq!(game.walk(hero, 1.0, 0.0).unwrap().position(), D::xy(x, 0.0));
        assert_eq!(game.position(shield), D::xy(x + 0.5, 0.0));
        assert_eq!(game.frame(), Frame::default());
    }
}

fn events_name_the_owner<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [hero, shield] = knight(&mut game);
    let arrow = game.spawn((ball::<D>(0.1), at(0.8, 0.0)));
    game.app.update();
    let began = game.collisions().began_of(arrow).next().unwrap();
    assert_eq!([began.a(), began.owner_a(), began.b(), began.owner_b()], [arrow, arrow, shield, hero]);
    game.entity(hero).despawn();
    game.app.update();
    let ended = game.collisions().ended().next().unwrap();
    assert_eq!(pair(ended.owner_a(), ended.owner_b()), pair(hero, arrow));
    assert_eq!(game.collisions().last_hit(arrow).unwrap().other_owner(), hero);
    assert_eq!(game.collisions().world().len(), 1);
}

fn casts_leave_out_the_parts_of_their_owner<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [hero, shield] = knight(&mut game);
    let post = game.spawn((wall::<D>(1.0, 9.0), at(5.0, 0.0)));
    let (collisions, all, right) = (game.collisions(), Filter::default(), D::xy(9.0, 0.0));
    let ray = |filter| collisions.cast_ray(D::xy(0.0, 0.0), right, filter).unwrap().entity();
    assert_eq!([ray(all.excluding(hero)), ray(all.excluding(shield))], [post, hero]);
    assert_eq!([hero, shield].map(|entity| collisions.cast_body(entity, right, all).unwrap().entity()), [post; 2]);
    assert!(!collisions.would_overlap(hero, D::xy(0.1, 0.0), all));
}

fn the_children_of_a_level_collide<D: Dimension>() {
    let mut game = Game::<D>::new();
    let (folder, map) = (game.spawn(at(0.0, 9.0)), game.spawn(wall::<D>(1.0, 1.0)));
    let [a, b] = [0.0, 1.0].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0), ChildOf(folder))));
    let [c, d] = [1.0, 2.5].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0), ChildOf(map))));
    let mut began = game.frame().began;
    let mut expected = [pair(a, b), pair(map, c), pair(c, d)];
    began.sort();
    expected.sort();
    assert_eq!(began, expected);
}

fn an_owner_gathers_and_parts_colliders<D: Dimension>() {
    let mut game = Game::<D>::new();
    let root = game.spawn((at(0.0, 0.0), Owner));
    let [a, b] = [0.0, 1.0].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0), ChildOf(root))));
    assert_eq!((game.frame(), game.collisions().owner(b)), (Frame::default(), Some(root)));
    game.entity(b).insert(Owner);
    assert_eq!(game.frame(), Frame::began(a, b));
    game.entity(b).remove::<Owner>();
    assert_eq!(game.frame(), Frame::ended(a, b));
    game.entity(root).remove::<Owner>();
    assert_eq!(game.frame(), Frame::began(a, b));
}

fn a_dropped_shield_is_its_own_thing<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [hero, shield] = knight(&mut game);
    game.frame();
    game.entity(shield).remove::<ChildOf>();
    assert_eq!((game.frame(), game.collisions().owner(shield)), (Frame::began(hero, shield), Some(shield)));
    game.entity(shield).insert(ChildOf(hero));
    assert_eq!(game.frame(), Frame::ended(hero, shield));
}

fn a_clones_exemptions_follow_the_clone<D: Dimension>() {
    let mut game = Game::<D>::new();
    let knight = game.spawn(ball::<D>(1.0));
    game.spawn((ball::<D>(1.0).exempt(knight), Owner, ChildOf(knight)));
    let twin = game.entity(knight).clone_and_spawn_with_opt_out(|clone| _ = clone.linked_cloning(true));
    game.entity(twin).insert(at(50.0, 0.0));
    assert_eq!((game.frame(), game.collisions().world().len()), (Frame::default(), 4));
}
