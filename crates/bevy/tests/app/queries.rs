//! Queries, with entities and Bevy's vectors.

use crate::*;
use bevy_raak::{Filter, Layers};

in_both!(queries_name_entities_before_any_step, filters_leave_entities_out, an_entity_without_a_body_finds_nothing);

/// Balls of radius 1 at x = 0, 5 and 10. The last is on layer 2.
fn row<D: Dimension>() -> (Game<D>, [Entity; 3]) {
    let mut game = Game::<D>::new();
    let entities = [(0.0, 1), (5.0, 1), (10.0, 2)]
        .map(|(x, layer)| game.spawn((ball::<D>(1.0).layers(Layers::new(layer, 3)), at(x, 0.0))));
    (game, entities)
}

fn queries_name_entities_before_any_step<D: Dimension>() {
    let (game, [a, b, c]) = row::<D>();
    let (collisions, all, right) = (game.collisions(), Filter::default(), D::xy(10.0, 0.0));
    let ray = collisions.cast_ray(D::xy(2.0, 0.0), right, all).unwrap();
    assert_eq!((ray.entity(), ray.time(), ray.point(), ray.normal()), (b, 0.2, D::xy(4.0, 0.0), D::xy(-1.0, 0.0)));
    assert!(collisions.cast_ray_any(D::xy(7.0, 0.0), right, all));
    assert!(!collisions.cast_ray_any(D::xy(7.0, 0.0), right, all.excluding(c).excluding(a)));
    let pierced = collisions.cast_ray_all(D::xy(12.0, 0.0), D::xy(-20.0, 0.0), all);
    assert_eq!(pierced.map(|hit| hit.entity()).collect::<Vec<_>>(), [c, b, a]);

    let cast = collisions.cast_shape(&D::round(0.5), D::pose(2.0, 0.0), right, all).unwrap();
    assert_eq!(cast.entity(), b);
    assert_near::<D>(cast.position(), 3.5, 0.0);
    assert_near::<D>(collisions.cast_body(a, right, all).unwrap().position(), 3.0, 0.0);

    assert_eq!(collisions.bodies_at(D::xy(5.5, 0.0), all).collect::<Vec<_>>(), [b]);
    let corners = [Vec3::new(4.0, -1.0, -1.0), Vec3::new(12.0, 1.0, 1.0)].map(D::narrow);
    assert_eq!(collisions.bodies_in(corners[0], corners[1], all).collect::<Vec<_>>(), [b, c]);
    let overlap = collisions.overlapping(&D::round(1.0), D::pose(1.5, 0.0), all).next().unwrap();
    assert_eq!((overlap.entity(), overlap.manifold().depth()), (a, 0.5));
    assert_eq!([3.0, 3.1].map(|x| collisions.would_overlap(a, D::pose(x, 0.0), all)), [false, true]);
    let near = collisions.nearest(D::xy(8.0, 0.0), 2, all).map(|near| (near.entity(), near.distance()));
    assert_eq!(near.collect::<Vec<_>>(), [(c, 1.0), (b, 2.0)]);
}

fn filters_leave_entities_out<D: Dimension>() {
    let (mut game, [a, b, c]) = row::<D>();
    let sensor = game.spawn((ball::<D>(0.5).sensor(), at(2.5, 0.0)));
    let (origin, delta, others) = (D::xy(0.0, 0.0), D::xy(20.0, 0.0), Filter::default().excluding(a));
    let first = |game: &Game<D>, filter| game.collisions().cast_ray(origin, delta, filter).unwrap().entity();
    assert_eq!(first(&game, Filter::default()), a);
    assert_eq!(first(&game, others), b);
    assert_eq!(first(&game, others.layers(2)), c);
    assert_eq!(first(&game, others.with_sensors()), sensor);
    assert_eq!(game.collisions().cast_ray_with(origin, delta, others, |entity| entity != b).unwrap().entity(), c);
    game.entity(b).despawn();
    assert_eq!(first(&game, others), c);
}

fn an_entity_without_a_body_finds_nothing<D: Dimension>() {
    let (mut game, _) = row::<D>();
    let ghost = game.spawn(at(0.0, 0.0));
    game.spawn(ball::<D>(1.0));
    game.frame();
    let collisions = game.collisions();
    assert_eq!(collisions.contacts_of(ghost).len() + collisions.began_of(ghost).len(), 0);
    assert_eq!(collisions.cast_body(ghost, D::xy(9.0, 0.0), Filter::default()), None);
    assert!(!collisions.would_overlap(ghost, D::pose(0.0, 0.0), Filter::default()));
}

#[test]
fn the_system_parameters_go_with_any_query() {
    let (mut game, [a, b, _]) = row::<D2>();
    let look = move |collisions: bevy_raak::Collisions, _: Query<(&mut Transform, &mut bevy_raak::Collider)>| {
        collisions.cast_ray(Vec2::ZERO, 9.0 * Vec2::X, Filter::default().excluding(a)).map(|hit| hit.entity())
    };
    assert_eq!(game.app.world_mut().run_system_once(look).unwrap(), Some(b));
}
