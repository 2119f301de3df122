//! Transforms reach the world. Bevy's own propagation is the reference.

use crate::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_raak::{Filter, Shape, Zone, Zones};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI};

in_both!(
    bodies_are_where_bevy_draws_them_through_any_edits,
    a_moved_parent_makes_contacts_in_the_same_frame,
    an_uneven_scale_makes_a_ball_oval,
    turning_keeps_a_scaled_ball_round,
    a_system_sees_a_move_after_sync,
    a_spawned_collider_does_not_sweep_from_the_origin,
    a_teleport_leaves_no_sweep_for_descendants,
    a_disabled_entity_comes_back_without_a_sweep,
    colliders_from_before_the_plugin_count,
    beneath_a_gap_in_the_hierarchy_a_body_is_where_bevy_leaves_it,
    a_teleport_in_the_tick_of_a_new_parent_leaves_no_sweep,
    an_unscaled_collider_keeps_its_size_and_still_mirrors,
    a_few_moved_parents_are_found_among_many,
);

fn spread(rng: &mut Rng, most: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| (2.0 * rng.f32() - 1.0) * most))
}

fn any_transform<D: Dimension>(rng: &mut Rng) -> Transform {
    let turn = spread(rng, PI);
    let rotation = match rng.u8(..4) {
        0 => Quat::IDENTITY,
        1 => Quat::from_rotation_z(FRAC_PI_2),
        _ if !D::IS_FLAT => Quat::from_scaled_axis(turn),
        _ => {
            let flips = [Quat::IDENTITY, Quat::from_rotation_x(PI), Quat::from_rotation_y(PI)];
            Quat::from_rotation_z(turn.z) * rng.choice(flips).unwrap()
        }
    };
    let sizes = Vec3::ONE + spread(rng, 0.4);
    let scale = rng.choice([Vec3::ONE, Vec3::splat(sizes.x), sizes]).unwrap();
    let signs = if rng.bool() { spread(rng, 1.0).signum() } else { Vec3::ONE };
    Transform { translation: spread(rng, 3.0), rotation, scale: scale * signs }
}

/// A box away from the origin, so that every reflection shows.
fn lopsided<D: Dimension>() -> (Collider<D>, Vec3, Vec3) {
    let centre = Vec3::new(1.0, 0.5, if D::IS_FLAT { 0.0 } else { 0.25 });
    (D::collider(D::shifted(&D::boxy(2.0, 1.0), centre)), centre, Vec3::new(1.0, 0.5, 1.0))
}

fn bodies_are_where_bevy_draws_them_through_any_edits<D: Dimension>() {
    let (collider, centre, half) = lopsided::<D>();
    for seed in 0..12 {
        let (rng, mut game) = (&mut Rng::with_seed(seed), Game::<D>::new());
        let (mut entities, mut touching) = (Vec::new(), BTreeSet::new());
        for _ in 0..40 {
            for _ in 0..3 {
                edit(&mut game, &mut entities, &collider, rng);
            }
            let frame = game.frame();
            assert!(frame.ended.iter().all(|pair| touching.remove(pair)), "seed {seed}");
            assert!(frame.began.iter().all(|&pair| touching.insert(pair)), "seed {seed}");
            assert_eq!(touching, game.collisions().contacts().map(|contact| pair(contact.a(), contact.b())).collect());

            let mut colliders = game.app.world_mut().query_filtered::<(Entity, &GlobalTransform), With<Collider<D>>>();
            assert_eq!(colliders.iter(game.app.world()).count(), game.collisions().world().len());
            for (entity, global) in colliders.iter(game.app.world()) {
                let corner = half * spread(rng, 1.0).signum();
                for (local, is_inside) in [(0.99, true), (1.01, false)].map(|(by, is)| (centre + by * corner, is)) {
                    let point = D::narrow(global.transform_point(local));
                    let is_found = game.collisions().bodies_at(point, Filter::default()).any(|found| found == entity);
                    assert_eq!(is_found, is_inside, "seed {seed}: {local} under {global:?}");
                }
            }
        }
    }
}

/// A parent is always earlier in the list than its children, so there is no loop.
fn edit<D: Dimension>(game: &mut Game<D>, entities: &mut Vec<Entity>, collider: &Collider<D>, rng: &mut Rng) {
    entities.retain(|&entity| game.app.world().get_entity(entity).is_ok());
    if entities.len() < 8 {
        entities.push(game.spawn((collider.clone(), any_transform::<D>(rng))));
    }
    let index = rng.usize(..entities.len());
    let mut entity = game.entity(entities[index]);
    match rng.u8(..17) {
        0 => entity.despawn(),
        1 => _ = entity.remove::<Collider<D>>(),
        2 => _ = entity.insert(collider.clone()),
        3 => _ = entity.remove::<ChildOf>(),
        4..8 if index > 0 => _ = entity.insert(ChildOf(entities[rng.usize(..index)])),
        8 => _ = entity.insert(any_transform::<D>(rng)),
        9..12 => entity.get_mut::<Transform>().unwrap().translation = spread(rng, 3.0),
        12..14 => entity.get_mut::<Transform>().unwrap().rotation = any_transform::<D>(rng).rotation,
        _ => *entity.get_mut::<Transform>().unwrap() = any_transform::<D>(rng),
    }
}

fn a_moved_parent_makes_contacts_in_the_same_frame<D: Dimension>() {
    let mut game = Game::<D>::new();
    let target = game.spawn((wall::<D>(2.0, 2.0), at(10.0, 0.0)));
    let root = game.spawn(at(0.0, 0.0));
    let arm = game.spawn((at(1.0, 0.0), ChildOf(root)));
    let hand = game.spawn((ball::<D>(1.0), at(1.0, 0.0), ChildOf(arm)));
    assert_eq!(game.frame(), Frame::default());
    game.app.add_systems(Update, move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(root).unwrap().scale = Vec3::splat(3.5);
    });
    assert_eq!(game.frame(), Frame::began(hand, target));
    assert_eq!(game.collisions().contact_between(hand, target).unwrap().depth(), 7.0 + 3.5 - 9.0);
}

fn an_uneven_scale_makes_a_ball_oval<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn((ball::<D>(1.0), at(0.0, 0.0).with_scale(Vec3::new(4.0, 0.5, 1.0))));
    for way in [Vec2::X, Vec2::NEG_Y, Vec2::new(8.0, 1.0), Vec2::new(-3.0, 1.0)].map(|way| 9.0 * way) {
        let hit = game.collisions().cast_ray(D::xy(way.x, way.y), D::xy(-way.x, -way.y), Filter::default()).unwrap();
        let radius = (D::wide(hit.point()) / Vec3::new(4.0, 0.5, 1.0)).length();
        assert!((0.99..1.0001).contains(&radius), "{radius}");
    }
}

fn turning_keeps_a_scaled_ball_round<D: Dimension>() {
    let mut game = Game::<D>::new();
    let parent = game.spawn(Transform::from_scale(Vec3::new(2.0, 2.0000002, 2.0)));
    let child = game.spawn((ball::<D>(1.0), Transform::from_scale(Vec3::splat(1.5)), ChildOf(parent)));
    for _ in 0..20 {
        game.transform(parent).rotate_z(0.37);
        game.transform(child).rotate_z(0.11);
        game.frame();
        let record = game.collisions().world().record(game.collisions().body(child).unwrap()).unwrap();
        assert_eq!(*record.shape(), D::round(3.0));
    }
}

fn a_system_sees_a_move_after_sync<D: Dimension>() {
    #[derive(Resource)]
    struct Seen(Vec<Entity>);

    let mut game = Game::<D>::new();
    let mover = game.spawn(ball::<D>(1.0));
    let shove = |mut transform: Single<&mut Transform>| transform.translation.x = 5.0;
    let look = |collisions: Res<CollisionWorld<D>>, mut commands: Commands| {
        commands.insert_resource(Seen(collisions.bodies_at(D::xy(5.0, 0.0), Filter::default()).collect()));
    };
    game.app.add_systems(Update, (shove, bevy_raak::generic::sync::<D>, look).chain());
    game.frame();
    assert_eq!(game.app.world().resource::<Seen>().0, [mover]);
}

fn a_spawned_collider_does_not_sweep_from_the_origin<D: Dimension>() {
    let mut game = Game::<D>::new();
    let screen = game.spawn((wall::<D>(0.1, 9.0), at(5.0, 0.0)));
    let gun = game.spawn(at(10.0, 0.0));
    game.frame();
    let bullet = game.spawn(ball::<D>(0.1).swept());
    game.entity(bullet).insert(at(10.0, 1.0));
    let child = game.spawn(ball::<D>(0.1).swept());
    game.entity(gun).add_child(child);
    assert_eq!(game.frame(), Frame::default());

    // A write in the frame of the spawn is a move.
    let late = game.spawn((ball::<D>(0.1).swept(), at(0.0, 2.0)));
    game.transform(late).translation.x = 10.0;
    assert_eq!(game.frame(), Frame::began(late, screen));
    assert!((game.collisions().contact_between(late, screen).unwrap().time() - 0.485).abs() < 1e-5);
}

fn a_teleport_leaves_no_sweep_for_descendants<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn((wall::<D>(0.1, 9.0), at(5.0, 0.0)));
    let parent = game.spawn(ball::<D>(0.1).swept());
    game.spawn((ball::<D>(0.1).swept(), at(0.0, 1.0), ChildOf(parent)));
    game.frame();
    *game.transform(parent) = at(10.0, 0.0);
    game.app.world_mut().resource_mut::<CollisionWorld<D>>().teleport(parent, &at(10.0, 0.0));
    assert_eq!(game.frame(), Frame::default());
    *game.transform(parent) = at(0.0, 0.0);
    assert_eq!(game.frame().began.len(), 2);
}

fn a_disabled_entity_comes_back_without_a_sweep<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn((wall::<D>(0.1, 9.0), at(5.0, 0.0)));
    let [start, end] = [0.0, 10.0].map(|x| game.spawn((wall::<D>(1.0, 1.0), at(x, 0.0))));
    let pooled = game.spawn(ball::<D>(0.1).swept());
    assert_eq!(game.frame(), Frame::began(pooled, start));
    game.entity(pooled).insert(Disabled);
    assert_eq!(game.frame(), Frame::ended(pooled, start));
    game.entity(pooled).insert(at(10.0, 0.0)).remove::<Disabled>();
    assert_eq!(game.frame(), Frame::began(pooled, end));
}

fn colliders_from_before_the_plugin_count<D: Dimension>() {
    let mut game = Game::<D> { app: App::new(), dimension: PhantomData };
    let [a, b] = [0.0, 1.0].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0))));
    game.app.add_plugins(RaakPlugin::<D>::default());
    assert_eq!(game.frame(), Frame::began(a, b));
}

fn beneath_a_gap_in_the_hierarchy_a_body_is_where_bevy_leaves_it<D: Dimension>() {
    let mut game = Game::<D>::new();
    let (folder, arm) = (game.spawn(()), game.spawn(at(1.0, 0.0)));
    let old = game.spawn((ball::<D>(1.0), at(0.0, 2.0), ChildOf(arm)));
    game.frame();
    game.entity(arm).insert((ChildOf(folder), at(30.0, 0.0)));
    let new = game.spawn((ball::<D>(1.0), at(5.0, 0.0), ChildOf(folder)));
    let check = |game: &mut Game<D>, places: [[f32; 2]; 2]| {
        game.frame();
        for (entity, [x, y]) in [old, new].into_iter().zip(places) {
            let drawn = game.entity(entity).get::<GlobalTransform>().unwrap().translation();
            assert_eq!([game.position(entity), D::narrow(drawn)], [D::xy(x, y); 2]);
        }
    };
    check(&mut game, [[1.0, 2.0], [0.0, 0.0]]);
    assert!(game.walk(new, 1.0, 0.0).unwrap_err().to_string().contains("a Transform"));
    game.entity(folder).insert(at(0.0, 10.0));
    check(&mut game, [[30.0, 12.0], [5.0, 10.0]]);
}

fn a_teleport_in_the_tick_of_a_new_parent_leaves_no_sweep<D: Dimension>() {
    // A system's commands are applied after its call.
    for is_deferred in [false, true] {
        let mut game = Game::<D>::new();
        game.spawn((wall::<D>(0.1, 9.0), at(150.0, 0.0)));
        game.spawn((wall::<D>(0.1, 9.0), at(50.0, 0.0)));
        let hand = game.spawn(at(100.0, 0.0));
        let axe = game.spawn((ball::<D>(0.1).swept(), at(1.0, 0.0), ChildOf(hand)));
        game.frame();
        for is_call in [is_deferred, !is_deferred] {
            match is_call {
                true => game.collisions_mut().teleport(axe, &at(101.0, 0.0)),
                false => _ = game.entity(axe).remove::<ChildOf>().insert(at(101.0, 0.0)),
            }
        }
        assert_eq!((game.frame(), game.position(axe)), (Frame::default(), D::xy(101.0, 0.0)));
    }
}

fn an_unscaled_collider_keeps_its_size_and_still_mirrors<D: Dimension>() {
    let mut game = Game::<D>::new();
    let parent = game.spawn(Transform::from_scale(Vec3::new(2.0, 3.0, 4.0)));
    let child =
        game.spawn((D::collider(D::shifted(&D::round(1.0), Vec3::X)).unscaled(), at(5.0, 0.0), ChildOf(parent)));
    for (scale, left) in [(Vec3::new(1.2, 0.5, 1.0), 10.0), (Vec3::ZERO, 10.0), (Vec3::new(-0.8, 1.5, 1.0), 8.0)] {
        game.transform(child).scale = scale;
        game.frame();
        let hit = game.collisions().cast_ray(D::xy(0.0, 0.0), D::xy(20.0, 0.0), Filter::default()).unwrap();
        assert_near::<D>(hit.point(), left, 0.0);
    }
}

fn a_few_moved_parents_are_found_among_many<D: Dimension>() {
    let mut game = Game::<D>::new();
    let bones: Vec<_> =
        (0..40).map(|_| game.app.world_mut().spawn(at(0.0, 0.0)).with_child(at(0.0, 0.0)).id()).collect();
    let hand = game.spawn((ball::<D>(1.0), ChildOf(bones[7])));
    game.frame();
    bones.iter().zip(0u8..).for_each(|(&bone, x)| game.transform(bone).translation.x = x.into());
    game.frame();
    assert_eq!(game.position(hand), D::xy(7.0, 0.0));
}

#[test]
fn quarter_turned_tiles_only_share_an_edge() {
    let mut game = Game::<D2>::new();
    for turns in 0..8 {
        let rotation = Quat::from_rotation_z(FRAC_PI_2 * (turns % 4) as f32);
        game.spawn((D2::collider(D2::boxy(16.0, 16.0)), at(16.0 * turns as f32, 0.0).with_rotation(rotation)));
    }
    assert_eq!(game.frame(), Frame::default());
}

#[test]
fn zones_scale_and_mirror_with_their_entity() {
    let mut game = Game::<D2>::new();
    let blade = Zones::new([Zone::new(7, Shape::rect(2.0, 0.2).unwrap()).pose([2.0, 0.0])]).unwrap();
    let hero = game.spawn(ball::<D2>(0.5).zones(&blade));
    let foe = game.spawn((wall::<D2>(1.0, 1.0), at(-6.0, 0.0)));
    assert_eq!(game.frame(), Frame::default());
    game.transform(hero).scale = Vec3::new(-2.0, 2.0, 0.0);
    assert_eq!(game.frame(), Frame::began(hero, foe));
    assert_eq!(game.collisions().contact_between(hero, foe).unwrap().zone_a(), Some(7));
}

#[test]
fn the_two_dimensions_share_an_app_and_never_meet() {
    let mut game = Game::<D2>::new();
    game.app.add_plugins(bevy_raak::d3::RaakPlugin::default());
    let [a, b] = [0.0, 50.0].map(|z| game.spawn((ball::<D2>(1.0), ball::<D3>(1.0), Transform::from_xyz(0.0, 0.0, z))));
    let c = game.spawn(ball::<D3>(1.0));
    assert_eq!(game.frame(), Frame::began(a, b));
    let solid: Vec<_> = game.messages::<Began<D3>>().iter().map(|began| pair(began.a(), began.b())).collect();
    assert_eq!(solid, [pair(a, c)]);
}
