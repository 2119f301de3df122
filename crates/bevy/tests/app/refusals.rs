//! Bad input takes one entity out, is told once, and can be mended.

use crate::*;
use bevy_raak::Refused;

in_both!(a_bad_transform_is_told_once_and_can_be_mended, a_bad_setting_is_refused);

fn a_bad_transform_is_told_once_and_can_be_mended<D: Dimension>() {
    let faults = [
        (at(f32::NAN, 0.0), "translation is [NaN, 0, 0]"),
        (at(0.0, 5e18), "e18"),
        (Transform::from_scale(Vec3::ZERO), "scale is [0, 0, 0]"),
        (Transform::from_scale(Vec3::INFINITY), "scale is [inf"),
        (Transform::from_scale(Vec3::splat(1e30)), "e30"),
        (Transform::from_rotation(Quat::from_array([0.0; 4])), "rotation is [0, 0, 0, 0]"),
        (Transform::from_rotation(Quat::NAN), "rotation is [NaN"),
    ];
    let mut game = Game::<D>::new();
    let (other, parent) = (game.spawn(ball::<D>(1.0)), game.spawn(at(0.0, 0.0)));
    let child = game.spawn((ball::<D>(1.0), ChildOf(parent)));
    game.frame();
    for ((fault, words), faulty) in faults.into_iter().flat_map(|fault| [(fault, child), (fault, parent)]) {
        *game.transform(faulty) = fault;
        assert_eq!(game.frame(), Frame::ended(child, other), "{words}");
        *game.transform(faulty) = fault;
        assert_eq!(game.frame(), Frame::default());
        let [refused] = &game.messages::<Refused>()[..] else { panic!("{words} is not told once") };
        assert!(refused.entity() == child && refused.to_string().contains(words), "{refused}");
        *game.transform(faulty) = Transform::IDENTITY;
        assert_eq!(game.frame(), Frame::began(child, other));
    }
}

fn a_bad_setting_is_refused<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn(ball::<D>(1.0));
    for (collider, words) in [(ball::<D>(1.0).margin(f32::NAN), "margin"), (ball(1.0).one_way(D::xy(0.0, 0.0)), "zero")]
    {
        game.spawn(collider);
        assert_eq!(game.frame(), Frame::default());
        assert!(matches!(&game.messages::<Refused>()[..], [refused] if refused.error().to_string().contains(words)));
    }
}

#[test]
fn a_shape_that_could_not_be_built_is_refused_until_replaced() {
    let mut game = Game::<D2>::new();
    let (other, entity) = (game.spawn(ball::<D2>(1.0)), game.spawn(bevy_raak::Collider::new(Circle::new(-1.0))));
    assert_eq!(game.frame(), Frame::default());
    assert!(game.messages::<Refused>()[0].to_string().contains("radius is -1"));
    game.collider(entity).set_shape(Circle::new(1.0));
    assert_eq!(game.frame(), Frame::began(entity, other));
}

#[test]
fn a_collider_without_its_plugin_is_refused() {
    let mut game = Game::<D2>::new();
    let entity = game.spawn(ball::<D3>(1.0));
    let [refused] = &game.messages::<Refused>()[..] else { panic!("it is not told once") };
    assert!(refused.entity() == entity && refused.to_string().contains("d3::RaakPlugin"), "{refused}");
}

#[test]
fn a_loop_of_parents_is_refused() {
    // Without Bevy's own propagation, which has its own checks.
    let mut game = Game::<D2> { app: App::new(), dimension: PhantomData };
    game.app.add_plugins(bevy_raak::RaakPlugin::default());
    let a = game.spawn(ball::<D2>(1.0));
    let b = game.spawn((at(0.0, 0.0), ChildOf(a)));
    game.entity(a).insert(ChildOf(b));
    game.frame();
    assert!(game.messages::<Refused>()[0].to_string().contains("loop of ChildOf"));
}
