//! What both dimensions have. The parent says what `api` and a vector are.

use super::api::{self, *};
use super::{D, Isometry, Vector, ball, raak, xy};
use bevy_app::{App, Last, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_raak::generic;
use bevy_transform::components::Transform;
use std::convert::identity;
use std::ops::Deref;

type Outcome = Result<(), raak::Error>;

implements! {
    Began: [Copy + PartialEq + Message + EntityEvent + Deref<Target = Contact>];
    BodyHit: [Copy + PartialEq];
    Collider: [Clone + Component];
    CollisionWorld: [Resource];
    Contact: [Copy + PartialEq];
    ContactPoint: [Copy + PartialEq];
    Contacts: [Clone + ExactSizeIterator<Item = Contact>];
    D: [generic::Space<Vec = Vector, Isometry = Isometry>];
    Ended: [Copy + PartialEq + Message + EntityEvent + Deref<Target = Contact>];
    Filter: [Copy + Default + Eq];
    LastHit: [Copy + PartialEq];
    Manifold: [Copy + PartialEq];
    MoveHit: [Copy + PartialEq];
    Moved: [Clone + PartialEq];
    Nearby: [Copy + PartialEq];
    Overlap: [Copy + PartialEq];
    RaakPlugin: [Clone + Default + Plugin];
    RaakSystems: [Copy + Eq + std::hash::Hash + SystemSet];
    Refused: [Clone + PartialEq + Message + std::fmt::Display];
    Strike: [Copy + PartialEq + Message + EntityEvent + Deref<Target = Contact>];
}

shapes!(Shape, &'static Shape, Result<Shape, raak::Error>);

macro_rules! same_types {
    (generic: $($generic:ident),*; raak: $($plain:ident),*) => {
        $(const _: fn(generic::$generic<D>) -> $generic = identity;)*
        $(const _: fn(raak::$plain) -> $plain = identity;)*
    };
}

same_types! {
    generic: Began, BodyHit, Collider, CollisionWorld, Contact, ContactPoint, Contacts, Ended, LastHit, Manifold,
        MoveHit, Moved, Nearby, Overlap, RaakPlugin, Strike;
    raak: Drawing, Layers, Mover, Response, Shape, Side, Zone, Zones
}

#[cfg(feature = "gizmos")]
const _: () = {
    let _: fn(RaakPlugin, Drawing) -> RaakPlugin = RaakPlugin::gizmos;
    let _: fn(Collisions, bevy_gizmos::gizmos::Gizmos) =
        |collisions, mut gizmos| collisions.draw_gizmos(&mut gizmos, Drawing::default());
};

/// An app, after one frame, with these colliders on the x axis.
fn app_of<const N: usize>(colliders: [(Collider, f32); N]) -> (App, [Entity; N]) {
    let mut app = App::new();
    app.add_plugins(RaakPlugin::new(Last));
    app.add_systems(Update, (sync, generic::sync::<D>)).add_systems(Last, (|| ()).after(RaakSystems::Step));
    let entities = colliders.map(|(collider, x)| app.world_mut().spawn((collider, at(x))).id());
    app.update();
    (app, entities)
}

fn round() -> Collider {
    Collider::new(ball(1.0))
}

fn at(x: f32) -> Transform {
    Transform::from_xyz(x, 0.0, 0.0)
}

fn only<T>(mut items: impl ExactSizeIterator<Item = T>) -> T {
    assert_eq!(items.len(), 1);
    items.next().unwrap()
}

fn message<M: Message>(app: &mut App) -> M {
    only(app.world_mut().resource_mut::<Messages<M>>().drain().collect::<Vec<M>>().into_iter())
}

#[track_caller]
fn assert_near(found: Vector, x: f32, y: f32) {
    assert!(found.distance(xy(x, y)) < 0.01, "{found} != {x}, {y}");
}

#[test]
fn a_collider_is_built_and_edited() -> Outcome {
    let (layers, shape) = (Layers::new(2, 4), IntoShape::<D>::into_shape(ball(2.0))?);
    let zones = Zones::new([Zone::new(1, shape.clone()).pose(xy(0.0, 1.0))])?;
    let collider = Collider::fixed(&shape).layers(layers).swept().swept_to_first_solid().sensor().disabled().hit_once();
    let collider = collider.margin(0.5f32).events_for(4u32).one_way(xy(0.0, 1.0)).zones(&zones);
    let mut collider: Collider = collider.exempt(Entity::PLACEHOLDER);
    assert_eq!((collider.get_shape(), collider.get_layers()), (Some(&shape), layers));
    assert!(collider.is_sensor() && !collider.is_enabled());

    collider.set_shape(Shape::hull(&[xy(0.0, 0.0), xy(1.0, 0.0), xy(0.0, 1.0)]));
    *collider.get_shape_mut().unwrap() = shape.clone();
    collider.set_zones(&Zones::default());
    collider.set_layers(Layers::default());
    collider.set_margin(0f32);
    collider.set_events_for(u32::MAX);
    collider.set_enabled(true);
    collider.set_sensor(false);
    collider.set_swept(false);
    collider.set_exempt(Entity::PLACEHOLDER, false);
    let (mut app, [_, _, bad]) = app_of([(collider, 0.0), (round(), 2.5), (Collider::new(ball(-1.0)), 0.0)]);
    assert_eq!(message::<Began>(&mut app).depth(), 0.5);
    let refused: Refused = message(&mut app);
    assert_eq!((refused.entity(), raak::Error::kind(refused.error())), (bad, raak::ErrorKind::InvalidValue));
    Ok(())
}

#[test]
fn a_contact_begins_and_ends() -> Outcome {
    let (mut app, [a, b]) = app_of([(round().hit_once(), 0.0), (round(), 1.5)]);
    let (began, contact): (Contact, Contact) = (*message::<Began>(&mut app), *message::<Strike>(&mut app));
    assert!(began == contact || began == contact.flipped());
    assert_eq!([contact.a(), contact.b()], [a, b]);
    assert_eq!([contact.zone_a(), contact.zone_b()], [None::<u32>; 2]);
    assert_eq!([contact.part_a(), contact.part_b()], [0u32; 2]);
    assert_eq!([contact.normal(), contact.point()], [xy(1.0, 0.0), xy(0.75, 0.0)]);
    assert_eq!((contact.depth(), contact.time(), contact.is_solid(), contact.side()), (0.5f32, 1f32, true, Side::Left));
    let point: ContactPoint = only(contact.points());
    assert_eq!((point.position(), point.depth()), (xy(0.75, 0.0), 0.5f32));

    let system = move |mut collisions: CollisionsMut| -> Outcome {
        let lists: [Contacts; 3] = [collisions.contacts(), collisions.began(), collisions.strikes()];
        assert!(lists.into_iter().all(|list| list.between(1u32, 1u32).clone().count() > 0));
        assert_eq!([only(collisions.contacts_of(a)), only(collisions.began_of(a))], [contact; 2]);
        assert_eq!((collisions.contact_between(a, b), collisions.ended().len()), (Some(contact), 0));

        let hit: LastHit = collisions.last_hit(a).unwrap();
        assert_eq!((hit.other(), hit.tick(), collisions.tick(), hit.is_touching()), (b, 1u64, 1u64, true));
        assert_eq!((hit.time(), hit.point(), hit.normal()), (1f32, contact.point(), contact.normal()));
        assert_eq!([hit.zone(), hit.other_zone()], [None::<u32>; 2]);

        let (world, report): (&raak::World, raak::Report) = (collisions.world(), collisions.report());
        let body: raak::BodyId = collisions.body(a).unwrap();
        assert!(world.contains(body) && collisions.entity(body) == Some(a) && report.contacts() == 1);
        collisions.set_contact_budget(Some(9usize));
        collisions.set_cell_size(Some(4f32))?;
        collisions.reset_strikes(a)
    };
    app.world_mut().run_system_once::<_, Outcome, _>(system).unwrap()?;
    app.world_mut().despawn(b);
    app.update();
    assert_eq!(message::<Ended>(&mut app).depth(), 0.5);
    Ok(())
}

#[test]
fn queries_find_entities() {
    let (mut app, [first, second]) = app_of([(round(), 0.0), (round(), 6.0)]);
    let system = move |collisions: Collisions| {
        const fn widened(filter: Filter, entity: Entity) -> Filter {
            filter.layers(1u32).excluding(entity).with_sensors().with_zones()
        }
        let (filter, none) = (widened(Filter::default(), first), |_: Entity| false);
        let (shape, from, delta) = (&ball(1.0).into_shape().unwrap(), Vector::ZERO, xy(10.0, 0.0));
        let hit: BodyHit = collisions.cast_ray(from, delta, filter).unwrap();
        assert_eq!((hit.entity(), hit.zone(), hit.started_inside(), hit.part()), (second, None::<u32>, false, 0u32));
        for point in [hit.point(), hit.position(), hit.time() * delta, -5.0 * hit.normal()] {
            assert_near(point, 5.0, 0.0);
        }
        assert_eq!(collisions.cast_ray_any(from, delta, filter), Some(hit));
        assert_eq!(only(collisions.cast_ray_all(from, delta, filter)), hit);
        assert_near(collisions.cast_shape(shape, Isometry::IDENTITY, delta, filter).unwrap().position(), 4.0, 0.0);
        assert_near(collisions.cast_body(first, delta, filter).unwrap().position(), 4.0, 0.0);

        let (near, inside, far) = (xy(4.5, 0.0), xy(6.0, 0.0), Vector::splat(20.0));
        assert_eq!(only(collisions.bodies_at(inside, filter)), second);
        assert_eq!(only(collisions.bodies_in(-far, far, filter)), second);
        assert!(collisions.would_overlap(first, near, filter));
        let overlap: Overlap = only(collisions.overlapping(shape, near, filter));
        let manifold: Manifold = overlap.manifold();
        assert_eq!((overlap.entity(), overlap.zone()), (second, None::<u32>));
        assert_eq!((manifold.normal(), manifold.depth()), (xy(1.0, 0.0), 0.5f32));
        assert_eq!((manifold.part_a(), manifold.part_b(), only(manifold.points()).depth()), (0u32, 0u32, 0.5));
        let nearby: Nearby = only(collisions.nearest(near, 1usize, filter));
        assert_eq!((nearby.entity(), nearby.zone(), nearby.distance()), (second, None::<u32>, 0.5f32));
        assert_near(nearby.point(), 5.0, 0.0);

        assert_eq!(collisions.cast_ray_with(from, delta, filter, none), None::<BodyHit>);
        assert_eq!(collisions.cast_ray_any_with(from, delta, filter, none), None::<BodyHit>);
        assert_eq!(collisions.cast_ray_all_with(from, delta, filter, none).next(), None::<BodyHit>);
        assert_eq!(collisions.cast_shape_with(shape, from, delta, filter, none), None::<BodyHit>);
        assert_eq!(collisions.cast_body_with(first, delta, filter, none), None::<BodyHit>);
        assert_eq!(collisions.bodies_at_with(inside, filter, none).next(), None::<Entity>);
        assert_eq!(collisions.bodies_in_with(-far, far, filter, none).next(), None::<Entity>);
        assert_eq!(collisions.overlapping_with(shape, near, filter, none).next(), None::<Overlap>);
        assert_eq!(collisions.nearest_with(near, 1, filter, none).next(), None::<Nearby>);
        assert!(!collisions.would_overlap_with(first, near, filter, none));
    };
    app.world_mut().run_system_once(system).unwrap();
}

#[test]
fn a_character_stops_at_a_wall() -> Outcome {
    let (mut app, [hero, wall]) = app_of([(round(), 0.0), (Collider::fixed(ball(1.0)), 6.0)]);
    let mut collisions = app.world_mut().resource_mut::<CollisionWorld>();
    let (mover, delta, mut transform) = (&Mover::default(), xy(10.0, 0.0), at(0.0));
    let preview: Moved = collisions.preview_move(hero, delta, mover)?;
    let moved: Moved = collisions.move_and_slide(hero, &mut transform, delta, mover)?;
    assert!(moved == preview && transform.translation.x == moved.position().x);
    assert_near(moved.position(), 4.0, 0.0);
    assert!(moved.is_at_wall() && !moved.is_grounded() && !moved.is_under_ceiling());
    assert!(!moved.is_crushed() && !moved.is_cut_short());
    assert_eq!((moved.floor(), moved.floor_motion()), (None::<MoveHit>, Vector::ZERO));
    assert_near(moved.slide(delta), 0.0, 0.0);
    assert_near(moved.bounce(delta, 1f32), -10.0, 0.0);

    let hit: MoveHit = only(moved.hits());
    assert_eq!((hit.entity(), hit.zone(), hit.part()), (wall, None::<u32>, 0u32));
    assert_eq!((hit.layers(), hit.response()), (Layers::default(), Response::Slide));
    assert_near(hit.point(), 5.0, 0.0);
    assert_near(hit.normal() + moved.wall_normal().unwrap(), -2.0, 0.0);

    transform = at(1.0);
    let () = collisions.teleport(hero, &transform);
    let pass = |_: MoveHit| Response::Pass;
    assert_near(collisions.preview_move_with(hero, delta, mover, pass)?.position(), 11.0, 0.0);
    assert_near(collisions.move_and_slide_with(hero, &mut transform, delta, mover, pass)?.position(), 11.0, 0.0);
    Ok(())
}
