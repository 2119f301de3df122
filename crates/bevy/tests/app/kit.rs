//! Crowds, histories, posed zones, piercing shots and trying on a shape.

use super::*;
use bevy_raak::raak::generic::{Crowd, History, Zone, Zones};
use bevy_raak::{Filter, Layers};

in_both!(
    a_crowd_writes_transforms_also_beneath_a_parent,
    the_past_names_an_entity_that_has_been_despawned,
    a_posed_zone_is_scaled_with_its_entity,
    a_piercing_shot_stops_at_its_layers,
    a_scaled_entity_tries_on_a_scaled_shape,
);

const ENEMY: u32 = 2;
const WALL: u32 = 4;

fn on<D: Dimension>(layer: u32, collider: Collider<D>) -> Collider<D> {
    collider.layers(Layers::new(layer, u32::MAX))
}

fn a_crowd_writes_transforms_also_beneath_a_parent<D: Dimension>() {
    let mut game = Game::<D>::new();
    game.spawn((on(WALL, wall::<D>(0.2, 9.0)), at(5.1, 0.0)));
    let parent = game.spawn(at(-3.0, 0.0));
    let pair = [
        game.spawn((on(ENEMY, ball::<D>(0.5)), at(2.0, 0.0))),
        game.spawn((on(ENEMY, ball::<D>(0.5)), ChildOf(parent))),
    ];
    let mut crowd = Crowd::<D>::new(ENEMY).blocked_by(WALL);
    game.frame();
    game.app.add_systems(
        Update,
        move |mut collisions: ResMut<CollisionWorld<D>>, mut all: Query<(Entity, &mut Transform)>| {
            pair.iter().for_each(|&entity| all.get_mut(entity).unwrap().1.translation.x += 0.25);
            collisions.separate(&mut crowd, &mut all).unwrap();
        },
    );
    (0..40).for_each(|_| _ = game.frame());
    for (entity, own, in_world) in [(pair[0], 4.5, 4.5), (pair[1], 6.52, 3.52)] {
        assert_near::<D>(game.position(entity), in_world, 0.0);
        assert_near::<D>(D::narrow(game.transform(entity).translation), own, 0.0);
    }
}

fn the_past_names_an_entity_that_has_been_despawned<D: Dimension>() {
    let (mut game, mut history) = (Game::<D>::new(), History::new(ENEMY, 9).unwrap());
    let runner = game.spawn(on(ENEMY, ball::<D>(0.25)));
    for _ in 0..5 {
        game.transform(runner).translation.x += 1.0;
        game.frame();
        history.record(game.collisions().world());
    }
    game.entity(runner).despawn();
    let (past, any) = (game.collisions().rewound(&history, 1.5).unwrap(), Filter::default());
    assert_eq!(past.cast_ray(D::xy(3.5, 9.0), D::xy(0.0, -20.0), any).map(|hit| hit.entity()), Some(runner));
    assert_eq!(past.bodies_at(D::xy(3.5, 0.0), any).collect::<Vec<_>>(), [runner]);
    assert!(!past.cast_ray_any(D::xy(5.0, 9.0), D::xy(0.0, -20.0), any));
}

fn a_posed_zone_is_scaled_with_its_entity<D: Dimension>() {
    for scale in [1.0, 2.0] {
        let (mut game, zones) =
            (Game::<D>::new(), Zones::new([0, 1].map(|tag| Zone::new(tag, D::round(0.5)))).unwrap());
        let entity = game.spawn((ball::<D>(9.0).zones(&zones), Transform::from_scale(Vec3::splat(scale))));
        game.frame();
        game.collisions_mut().set_zone_pose(entity, 0, D::pose(3.0, 0.0)).unwrap();
        game.collisions_mut().set_zone_pose(entity, 1, D::pose(-3.0, 0.0)).unwrap();
        game.frame();
        let hit = game.collisions().cast_ray(D::xy(50.0, 0.0), D::xy(-99.0, 0.0), Filter::default().preferring_zones());
        assert_eq!(hit.map(|hit| hit.zone()), Some(Some(0)));
        assert_near::<D>(hit.unwrap().point(), 3.5 * scale, 0.0);
    }
}

fn a_piercing_shot_stops_at_its_layers<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [first, stop, _] =
        [(3.0, ENEMY), (6.0, WALL), (9.0, ENEMY)].map(|(x, layer)| game.spawn((on(layer, ball::<D>(1.0)), at(x, 0.0))));
    let shot = game.spawn(ball::<D>(0.1).swept_to_first(WALL));
    game.frame();
    let ahead =
        game.collisions().cast_shape_all(&D::round(0.1), D::pose(1.0, 0.0), D::xy(20.0, 0.0), Filter::default());
    assert_eq!(ahead.len(), 3);
    game.transform(shot).translation.x = 20.0;
    assert_eq!(game.frame().began, [pair(shot, first), pair(shot, stop)]);
}

fn a_scaled_entity_tries_on_a_scaled_shape<D: Dimension>()
where
    D::Shape: IntoShape<D>,
{
    let mut game = Game::<D>::new();
    game.spawn((wall::<D>(9.0, 1.0), at(0.0, 3.0)));
    let hero = game.spawn((ball::<D>(0.5), Transform::from_scale(Vec3::splat(2.0))));
    game.frame();
    let fits = |radius| game.collisions().would_fit(hero, D::round(radius), D::xy(0.0, 0.0), &Mover::default());
    assert_eq!([1.2, 1.3].map(fits), [Ok(true), Ok(false)]);
}
