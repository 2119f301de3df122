//! Contacts as messages and observer events.

use crate::*;
use bevy_raak::generic::Strike;
use bevy_raak::raak::{Tile, TileKind};
use bevy_raak::{Layers, Shape};

in_both!(
    a_contact_begins_and_ends_once,
    each_entity_observes_the_contact_from_its_own_side,
    despawning_ends_contacts_with_both_entities,
    a_bullet_that_an_observer_despawns_hits_once,
    a_replaced_collider_continues_its_contacts,
    edits_of_a_collider_reach_the_world,
    an_exemption_holds_whenever_the_other_gets_its_collider,
    a_hit_once_collider_strikes_until_reset,
    a_last_hit_outlives_the_other_entity,
    every_fixed_tick_of_a_frame_is_heard,
    both_sides_see_the_world_before_either_changes_it,
    contacts_outlast_a_despawn_until_the_step,
    a_despawn_while_the_world_is_lent_out_leaves_no_body,
    a_message_has_layers_and_turns_by_them,
    began_of_has_only_what_the_entity_wants,
);

#[derive(Default, Resource)]
struct Heard(Vec<(&'static str, Entity, Entity, Vec3)>);

fn touching<D: Dimension>() -> (Game<D>, Entity, Entity) {
    let mut game = Game::<D>::new();
    game.app.init_resource::<Heard>();
    let [a, b] = [0.0, 1.5].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0))));
    (game, a, b)
}

fn listen<D: Dimension>(game: &mut Game<D>, entity: Entity) {
    game.entity(entity)
        .observe(|on: On<Began<D>>, mut heard: ResMut<Heard>| {
            heard.0.push(("began", on.a(), on.b(), D::wide(on.normal())));
        })
        .observe(|on: On<Ended<D>>, mut heard: ResMut<Heard>| {
            heard.0.push(("ended", on.a(), on.b(), D::wide(on.normal())));
        });
}

fn heard<D: Dimension>(game: &mut Game<D>) -> Vec<(&'static str, Entity, Entity, Vec3)> {
    std::mem::take(&mut game.app.world_mut().resource_mut::<Heard>().0)
}

fn a_contact_begins_and_ends_once<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    assert_eq!(game.frame(), Frame::began(a, b));
    assert_eq!(game.frame(), Frame::default());
    let contact = game.collisions().contacts_of(b).next().unwrap();
    assert_eq!((contact.a(), contact.b(), contact.normal(), contact.depth()), (b, a, D::xy(-1.0, 0.0), 0.5));
    assert!(contact.points().map(|point| (point.position(), point.depth())).eq([(D::xy(0.75, 0.0), 0.5)]));
    game.transform(b).translation.x = 2.0;
    assert_eq!(game.frame(), Frame::ended(a, b));
    assert_eq!(game.frame(), Frame::default());
}

fn each_entity_observes_the_contact_from_its_own_side<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    listen(&mut game, a);
    listen(&mut game, b);
    game.frame();
    assert_eq!(heard(&mut game), [("began", a, b, Vec3::X), ("began", b, a, -Vec3::X)]);
    game.transform(a).translation.y = 9.0;
    game.frame();
    assert_eq!(heard(&mut game), [("ended", a, b, Vec3::X), ("ended", b, a, -Vec3::X)]);
}

fn despawning_ends_contacts_with_both_entities<D: Dimension>() {
    let ways: [fn(&mut Game<D>, Entity); 3] = [
        |game, entity| game.entity(entity).despawn(),
        |game, entity| _ = game.entity(entity).remove::<Collider<D>>(),
        |game, entity| _ = game.app.world_mut().spawn_empty().add_child(entity).despawn_children(),
    ];
    for remove in ways {
        let (mut game, a, b) = touching::<D>();
        game.frame();
        listen(&mut game, a);
        remove(&mut game, b);
        assert_eq!(game.collisions().body(b), None);
        // It takes the slot of the body that went.
        let heir = game.spawn((ball::<D>(1.0), at(0.0, 1.0)));
        assert_eq!(game.frame(), Frame { began: vec![pair(a, heir)], ended: vec![pair(a, b)] });
        assert_eq!(heard(&mut game), [("ended", a, b, Vec3::X), ("began", a, heir, Vec3::Y)]);
    }
}

fn a_bullet_that_an_observer_despawns_hits_once<D: Dimension>() {
    let mut game = Game::<D>::new();
    // The further wall has the lower id.
    let [far, near] = [7.0, 3.0].map(|x| game.spawn((wall::<D>(0.1, 2.0), at(x, 0.0))));
    let bullet = game.spawn(ball::<D>(0.1).swept());
    game.entity(bullet).observe(|on: On<Began<D>>, mut commands: Commands| {
        commands.entity(on.a()).despawn();
        commands.entity(on.b()).despawn();
    });
    game.frame();
    game.transform(bullet).translation.x = 10.0;
    assert_eq!(game.frame().began, [pair(bullet, near), pair(bullet, far)]);
    assert_eq!([bullet, near, far].map(|entity| game.app.world().get_entity(entity).is_ok()), [false, false, true]);
    assert_eq!(game.frame().ended.len(), 2);
}

fn a_replaced_collider_continues_its_contacts<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    game.frame();
    game.entity(a).insert(D::collider(D::boxy(2.5, 9.0)).sensor());
    assert_eq!(game.frame(), Frame::default());
    let contact = game.collisions().contact_between(a, b).unwrap();
    assert_eq!((contact.depth(), contact.is_solid()), (0.75, false));
}

fn edits_of_a_collider_reach_the_world<D: Dimension>() {
    let edits: [fn(&mut Collider<D>, Entity, bool); 5] = [
        |collider, _, apart| collider.set_enabled(!apart),
        |collider, _, apart| collider.set_layers(Layers::new(1, if apart { 2 } else { 1 })),
        |collider, _, apart| collider.set_margin(if apart { -0.6 } else { 0.0 }),
        |collider, _, apart| *collider.get_shape_mut().unwrap() = D::round(if apart { 0.5 } else { 1.0 }),
        |collider, other, apart| collider.set_exempt(other, apart),
    ];
    let (mut game, a, b) = touching::<D>();
    game.frame();
    for edit in edits {
        edit(&mut game.collider(a), b, true);
        assert_eq!(game.frame(), Frame::ended(a, b));
        edit(&mut game.collider(a), b, false);
        assert_eq!(game.frame(), Frame::began(a, b));
    }
}

fn an_exemption_holds_whenever_the_other_gets_its_collider<D: Dimension>() {
    let mut game = Game::<D>::new();
    let shooter = game.spawn(());
    let bullet = game.spawn(ball::<D>(1.0).exempt(shooter));
    for collider in [ball::<D>(1.0), wall::<D>(1.0, 1.0), ball::<D>(1.0).exempt(bullet)] {
        game.entity(shooter).insert(collider);
        assert_eq!(game.frame(), Frame::default());
    }
    game.collider(bullet).set_exempt(shooter, false);
    assert_eq!(game.frame(), Frame::default());
    game.collider(shooter).set_exempt(bullet, false);
    assert_eq!(game.frame(), Frame::began(shooter, bullet));
}

fn a_hit_once_collider_strikes_until_reset<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    game.entity(b).insert(ball::<D>(1.0).hit_once()).observe(|on: On<Strike<D>>, mut heard: ResMut<Heard>| {
        heard.0.push(("strike", on.a(), on.b(), D::wide(on.normal())));
    });
    for x in [1.5, 9.0, 1.5] {
        game.transform(b).translation.x = x;
        game.frame();
    }
    assert_eq!(heard(&mut game), [("strike", b, a, -Vec3::X)]);
    game.app.world_mut().resource_mut::<CollisionWorld<D>>().reset_strikes(b).unwrap();
    game.frame();
    assert_eq!(game.messages::<Strike<D>>().iter().map(|on| [on.a(), on.b()]).collect::<Vec<_>>(), [[b, a]]);
}

fn a_last_hit_outlives_the_other_entity<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    game.frame();
    game.entity(b).despawn();
    let heir = game.spawn((ball::<D>(1.0), at(9.0, 0.0)));
    game.frame();
    let hit = game.collisions().last_hit(a).unwrap();
    assert_eq!((hit.other(), hit.tick(), hit.is_touching()), (b, 1, false));
    assert_eq!(game.collisions().last_hit(heir), None);
}

fn every_fixed_tick_of_a_frame_is_heard<D: Dimension>() {
    let mut game = Game::<D>::with(RaakPlugin::new(FixedPostUpdate));
    let post = game.spawn((wall::<D>(1.0, 1.0), at(2.0, 0.0)));
    let runner = game.spawn(ball::<D>(0.5));
    game.app.add_systems(FixedUpdate, move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(runner).unwrap().translation.x += 1.0;
    });
    game.app.add_systems(RunFixedMainLoop, |world: &mut World| {
        (0..4).for_each(|_| world.run_schedule(bevy_app::FixedMain))
    });
    assert_eq!(game.frame(), Frame { began: vec![pair(post, runner)], ended: vec![pair(post, runner)] });
    assert_eq!(game.collisions().tick(), 4);
}

fn both_sides_see_the_world_before_either_changes_it<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    for entity in [a, b] {
        game.entity(entity).observe(
            |on: On<Began<D>>, all: Query<&Transform>, mut heard: ResMut<Heard>, mut commands: Commands| {
                heard.0.push(("saw", on.a(), on.b(), all.get(on.b()).unwrap().translation));
                commands.entity(on.a()).despawn();
            },
        );
    }
    game.frame();
    assert_eq!(heard(&mut game), [("saw", a, b, 1.5 * Vec3::X), ("saw", b, a, Vec3::ZERO)]);
}

fn contacts_outlast_a_despawn_until_the_step<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    game.frame();
    game.entity(b).despawn();
    let heir = game.spawn(ball::<D>(1.0));
    assert_eq!(game.collisions().contacts_of(b).map(|contact| contact.b()).collect::<Vec<_>>(), [a]);
    assert_eq!([b, heir].map(|other| game.collisions().contact_between(a, other).map(|it| it.b())), [Some(b), None]);
    game.frame();
    assert_eq!(game.collisions().contacts_of(b).len(), 0);
}

fn a_despawn_while_the_world_is_lent_out_leaves_no_body<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    game.frame();
    let heir = game.app.world_mut().resource_scope(|world, _: Mut<CollisionWorld<D>>| {
        world.despawn(b);
        world.spawn(ball::<D>(1.0)).id()
    });
    assert_eq!(game.frame(), Frame { began: vec![pair(a, heir)], ended: vec![pair(a, b)] });
    assert_eq!(game.collisions().world().len(), 2);
}

fn a_message_has_layers_and_turns_by_them<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [ship, shot] = [2, 4].map(|layer| game.spawn(ball::<D>(1.0).layers(Layers::new(layer, 6))));
    game.app.update();
    let [began] = game.messages::<Began<D>>()[..] else { panic!("one contact began") };
    let turned = began.between(4, 2 | 8).unwrap();
    assert_eq!((turned.a(), turned.layers_a(), turned.b(), turned.layers_b()), (shot, 4, ship, 2));
    assert_eq!((began.between(4, 8), began.tick()), (None, 1));
}

fn began_of_has_only_what_the_entity_wants<D: Dimension>() {
    let (mut game, a, b) = touching::<D>();
    game.collider(a).set_events_for(0);
    game.frame();
    let others = |entity| game.collisions().began_of(entity).map(|contact| contact.b()).collect::<Vec<_>>();
    assert_eq!((others(a), others(b)), (vec![], vec![a]));
}

#[test]
fn an_edited_tile_reaches_the_world() {
    let mut game = Game::<D2>::new();
    let map = game.spawn(Collider::<D2>::fixed(Shape::tile_map([2, 1], [1.0, 1.0], &[TileKind::full()], &[])));
    let digger = game.spawn((ball::<D2>(0.4), at(1.5, 0.5)));
    assert_eq!(game.frame(), Frame::default());
    game.collider(map).get_shape_mut().unwrap().set_tile([1, 0], Tile::new(0)).unwrap();
    assert_eq!(game.frame(), Frame::began(map, digger));
}
