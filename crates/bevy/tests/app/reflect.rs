//! Colliders in inspectors and scenes.

use crate::*;
use bevy_ecs::reflect::{AppTypeRegistry, ReflectComponent};
use bevy_raak::{Filter, Shape, Zone, Zones};
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_reflect::{GetPath, PartialReflect};
use serde::de::DeserializeSeed;

in_both!(an_inspector_edits_a_collider);

fn an_inspector_edits_a_collider<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [a, b] = [0.0, 2.5].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0))));
    assert_eq!(game.frame(), Frame::default());
    *game.collider(a).path_mut::<f32>("settings.margin").unwrap() = 1.0;
    assert_eq!(game.frame(), Frame::began(a, b));
}

fn through_text(game: &Game<D2>, collider: &dyn PartialReflect) -> Box<dyn PartialReflect> {
    let registry = game.app.world().resource::<AppTypeRegistry>().read();
    let text = serde_json::to_string(&ReflectSerializer::new(collider, &registry)).unwrap();
    ReflectDeserializer::new(&registry).deserialize(&mut serde_json::Deserializer::from_str(&text)).unwrap()
}

/// As a scene does it.
fn spawn_mapped(game: &mut Game<D2>, collider: &dyn PartialReflect, mut map: impl EntityMapper) -> Entity {
    let registry = game.app.world().resource::<AppTypeRegistry>().clone();
    let (registry, path) = (registry.read(), collider.get_represented_type_info().unwrap().type_path());
    let component = registry.get_with_type_path(path).unwrap().data::<ReflectComponent>().unwrap();
    let (entity, mode) = (game.spawn(()), bevy_ecs::relationship::RelationshipHookMode::Skip);
    component.apply_or_insert_mapped(&mut game.entity(entity), collider, &registry, &mut map, mode);
    entity
}

#[test]
fn a_scene_file_holds_colliders_of_both_dimensions_and_broken_ones() {
    let mut game = Game::<D2>::new();
    game.app.add_plugins(RaakPlugin::<D3>::default());
    let foe = game.spawn((ball::<D2>(1.0), at(5.0, 0.0)));
    let blade = Zones::new([Zone::new(7, Shape::circle(1.0).unwrap()).pose([4.0, 0.0])]).unwrap();
    let (knight, broken) = (hero::<D2>().zones(&blade).one_way(Vec2::Y), bevy_raak::Collider::new(Circle::new(-1.0)));
    let [knight, solid, _] = [&knight as &dyn PartialReflect, &ball::<D3>(2.0), &broken].map(|collider| {
        let read = through_text(&game, collider);
        spawn_mapped(&mut game, &*read, ())
    });
    assert!(game.messages::<bevy_raak::Refused>()[0].to_string().contains("radius is -1"));
    assert_eq!(game.frame(), Frame::began(knight, foe));
    assert_eq!(game.collisions().contact_between(knight, foe).unwrap().zone_a(), Some(7));
    assert!(game.app.world().resource::<CollisionWorld<D3>>().bodies_at(1.9 * Vec3::Z, Filter::default()).eq([solid]));
}

#[test]
fn a_scene_maps_exemptions() {
    let mut game = Game::<D2>::new();
    let (saved, friend, foe) = (game.spawn(()), game.spawn(wall::<D2>(1.0, 1.0)), game.spawn(wall::<D2>(1.0, 1.0)));
    let copy = spawn_mapped(&mut game, &*hero::<D2>().exempt(saved).to_dynamic().unwrap(), (saved, friend));
    assert_eq!(game.frame(), Frame::began(copy, foe));
}
