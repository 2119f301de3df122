//! However a collider is switched off and on, it is like one that is despawned and spawned.

use crate::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_raak::generic::Strike;

in_both!(
    a_reused_bullet_sweeps_from_the_muzzle,
    a_reused_bullet_leaves_no_trail,
    a_bullet_that_an_observer_puts_away_hits_once,
    a_sword_that_is_switched_on_again_strikes_again,
    a_reused_enemy_can_be_struck_again,
    a_reused_parent_brings_its_children_without_a_trail,
);

#[derive(Component)]
struct Asleep;

type Switch = fn(&mut EntityWorldMut, bool);

/// A game for each kind of switch. The game's own is registered after the plugin.
fn pools<D: Dimension>() -> [(Game<D>, Switch); 3] {
    let switches: [Switch; 3] = [
        |entity, is_on| _ = if is_on { entity.remove::<Disabled>() } else { entity.insert(Disabled) },
        |entity, is_on| _ = if is_on { entity.remove::<Asleep>() } else { entity.insert(Asleep) },
        |entity, is_on| entity.get_mut::<Collider<D>>().unwrap().set_enabled(is_on),
    ];
    switches.map(|switch| {
        let mut game = Game::<D>::new();
        game.app.register_disabling_component::<Asleep>();
        game.app.update();
        (game, switch)
    })
}

type Start<D> = fn(&mut Game<D>, Entity);

fn fire_again<D: Dimension>((mut game, switch): (Game<D>, Switch), parked: f32, [before, after]: [Start<D>; 2]) {
    let screen = game.spawn((wall::<D>(0.1, 2.0), at(5.0, 0.0)));
    game.spawn((wall::<D>(9.0, 0.1), at(0.0, 25.0)));
    let bullet = game.spawn((ball::<D>(0.1).swept(), at(0.0, parked)));
    switch(&mut game.entity(bullet), false);
    game.frame();
    before(&mut game, bullet);
    switch(&mut game.entity(bullet), true);
    after(&mut game, bullet);
    game.transform(bullet).translation.x += 10.0;
    assert_eq!(game.frame(), Frame::began(bullet, screen));
}

fn a_reused_bullet_sweeps_from_the_muzzle<D: Dimension>() {
    let [nothing, write, insert, teleport]: [Start<D>; 4] = [
        |_, _| (),
        |game, bullet| *game.transform(bullet) = at(0.0, 0.0),
        |game, bullet| _ = game.entity(bullet).insert(at(0.0, 0.0)),
        |game, bullet| {
            *game.transform(bullet) = at(0.0, 0.0);
            game.collisions_mut().teleport(bullet, &at(0.0, 0.0));
        },
    ];
    for parked in [0.0, 50.0] {
        for starts in [[teleport, nothing], [nothing, teleport], [nothing, insert]] {
            pools::<D>().into_iter().for_each(|pool| fire_again(pool, parked, starts));
        }
        // A command reads the transform as it is applied, which a setter cannot.
        for start in [write, insert] {
            pools::<D>().into_iter().take(2).for_each(|pool| fire_again(pool, parked, [start, nothing]));
        }
    }
}

fn a_reused_bullet_leaves_no_trail<D: Dimension>() {
    for frames_in_pool in [0, 1] {
        for (mut game, switch) in pools::<D>() {
            game.spawn((wall::<D>(0.1, 9.0), at(50.0, 0.0)));
            let bullet = game.spawn((ball::<D>(0.1).swept(), at(90.0, 0.0)));
            game.frame();
            game.transform(bullet).translation.x += 10.0;
            switch(&mut game.entity(bullet), false);
            (0..frames_in_pool).for_each(|_| _ = game.frame());
            switch(&mut game.entity(bullet), true);
            *game.transform(bullet) = at(0.0, 0.0);
            assert_eq!((game.frame(), game.position(bullet)), (Frame::default(), D::xy(0.0, 0.0)));
        }
    }
}

fn a_bullet_that_an_observer_puts_away_hits_once<D: Dimension>() {
    #[derive(Default, Resource)]
    struct Heard(Vec<(&'static str, Entity)>);

    for (mut game, switch) in pools::<D>() {
        let [_, near, _] = [6.0, 3.0, 9.0].map(|x| game.spawn((ball::<D>(0.5), at(x, 0.0))));
        let bullet = game.spawn(ball::<D>(0.1).swept().hit_once());
        game.entity(bullet).observe(move |on: On<Began<D>>, mut commands: Commands| {
            commands.entity(on.a()).queue(move |mut bullet: EntityWorldMut| switch(&mut bullet, false));
        });
        game.app.init_resource::<Heard>();
        game.app.add_observer(|on: On<Began<D>>, mut heard: ResMut<Heard>| heard.0.push(("began", on.b())));
        game.app.add_observer(|on: On<Strike<D>>, mut heard: ResMut<Heard>| heard.0.push(("strike", on.b())));
        game.app.add_observer(|on: On<Ended<D>>, mut heard: ResMut<Heard>| heard.0.push(("ended", on.b())));
        game.transform(bullet).translation.x = 20.0;
        (0..2).for_each(|_| game.app.update());
        let expected = [("began", bullet), ("began", near), ("strike", near), ("ended", bullet), ("ended", near)];
        assert_eq!(game.app.world().resource::<Heard>().0, expected);
    }
}

fn strikes_after_switching<D: Dimension>(is_sword_switched: bool) {
    for frames_off in [0, 1] {
        for (mut game, switch) in pools::<D>() {
            let [sword, foe] = [ball::<D>(1.0).hit_once(), ball::<D>(1.0)].map(|collider| game.spawn(collider));
            (0..2).for_each(|_| game.app.update());
            assert_eq!(game.messages::<Strike<D>>().len(), 1);
            let switched = if is_sword_switched { sword } else { foe };
            switch(&mut game.entity(switched), false);
            (0..frames_off).for_each(|_| assert_eq!(game.frame().ended, [pair(sword, foe)]));
            switch(&mut game.entity(switched), true);
            (0..2).for_each(|_| game.app.update());
            assert_eq!(game.messages::<Strike<D>>().len(), 1);
        }
    }
}

fn a_sword_that_is_switched_on_again_strikes_again<D: Dimension>() {
    strikes_after_switching::<D>(true);
}

fn a_reused_enemy_can_be_struck_again<D: Dimension>() {
    strikes_after_switching::<D>(false);
}

fn a_reused_parent_brings_its_children_without_a_trail<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn((wall::<D>(0.1, 9.0), at(50.0, 0.0)));
    let rocket = game.spawn(at(100.0, 0.0));
    let tip = game.spawn((ball::<D>(0.1).swept(), ChildOf(rocket)));
    game.frame();
    game.entity(rocket).insert_recursive::<Children>(Disabled);
    game.entity(rocket).remove_recursive::<Children, Disabled>().insert(at(0.0, 0.0));
    assert_eq!((game.frame(), game.position(tip)), (Frame::default(), D::xy(0.0, 0.0)));
}
