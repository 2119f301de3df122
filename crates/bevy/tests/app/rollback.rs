//! A game that is rolled back as bevy_ggrs does it continues with the same bits.

use crate::*;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy_raak::generic::{Collisions, CollisionsMut, sync};
use bevy_raak::{Layers, RaakSystems};
use std::collections::BTreeMap;

in_both!(a_game_that_is_rolled_back_continues_with_the_same_bits, what_is_not_rolled_back_is_found_again);

#[derive(Clone, Debug, Eq, Hash, PartialEq, ScheduleLabel)]
struct Advance;

/// What names an entity across a rollback, which may give it another `Entity`.
#[derive(Clone, Component, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Id {
    Lift,
    Hero(u8),
    Sword(u8),
    Foe(u8),
    Limb(u8, u8),
    Shot(u32),
}

#[derive(Clone, Default, Resource)]
struct State {
    frame: u32,
    /// A player's input, which is guessed wrong at first.
    push: f32,
    log: Vec<String>,
}

struct Saved<D: Dimension> {
    entities: BTreeMap<Id, (Entity, Transform, Collider<D>, Option<Entity>)>,
    collisions: CollisionWorld<D>,
    state: State,
}

fn game<D: Dimension>() -> Game<D> {
    let mut game = Game::<D>::with(RaakPlugin::new(Advance));
    let before = (sync::<D>, log_events::<D>, play::<D>).chain().before(RaakSystems::Step);
    game.app.init_resource::<State>().add_systems(Advance, (before, log_contacts::<D>.after(RaakSystems::Step)));
    game.app.edit_schedule(Advance, |schedule| {
        schedule
            .set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    });
    game.app.add_observer(|on: On<Began<D>>, mut all: Query<(&Id, &mut Transform)>, mut commands: Commands| {
        match [on.a(), on.owner_b()].map(|entity| all.get(entity).map(|it| *it.0)) {
            [Ok(Id::Shot(_)), Ok(Id::Foe(_))] => {
                [on.a(), on.owner_b()].into_iter().for_each(|it| commands.entity(it).despawn())
            }
            // This write is still pending when the frame is saved.
            [Ok(Id::Sword(_)), Ok(Id::Foe(_))] => all.get_mut(on.owner_b()).unwrap().1.translation.x += 0.3,
            _ => {}
        }
    });

    game.spawn((wall::<D>(90.0, 2.0), at(0.0, -1.0)));
    let lift = game.spawn((Id::Lift, wall::<D>(4.0, 0.5), at(-6.0, 0.3)));
    for (k, x) in [(0, -1.0), (1, 1.0), (2, 0.0)] {
        let hero = game.spawn((Id::Hero(k), hero::<D>(), at(x, 2.0)));
        if k < 2 {
            game.entity(hero).insert(ChildOf(lift));
        }
        game.spawn((Id::Sword(k), ball::<D>(0.6).sensor().hit_once(), at(0.9, 0.0), ChildOf(hero)));
    }
    for k in 0..6 {
        let foe = game.spawn((Id::Foe(k), ball::<D>(0.5), at(2.0 + 3.0 * f32::from(k), 1.0)));
        (0..3).for_each(|limb| {
            _ = game.spawn((Id::Limb(k, limb), ball::<D>(0.3), at(0.0, 0.3 * f32::from(limb)), ChildOf(foe)))
        });
    }
    game
}

fn play<D: Dimension>(
    mut collisions: CollisionsMut<D>,
    mut all: Query<(Entity, &Id, &mut Transform, &mut Collider<D>)>,
    mut state: ResMut<State>,
    mut commands: Commands,
) {
    state.frame += 1;
    // The order of a query does not survive a rollback.
    for (entity, id, mut transform, mut collider) in all.iter_mut().sort::<&Id>() {
        match id {
            Id::Lift => transform.translation += Vec3::new(0.03, 0.02, 0.0),
            Id::Shot(_) => transform.translation.x -= 4.0,
            Id::Sword(_) => collider.set_enabled(!state.frame.is_multiple_of(5)),
            Id::Hero(_) => {
                let moved =
                    collisions.move_and_slide(entity, &mut transform, D::xy(state.push, -0.2), &Mover::default());
                let moved = moved.unwrap();
                state.log.push(format!("{id:?} {:?} {:?}", moved.position(), moved.floor_motion()));
            }
            Id::Foe(_) | Id::Limb(..) => {}
        }
    }
    if state.frame.is_multiple_of(7) {
        let shot = ball::<D>(0.1).swept().layers(Layers::new(2, 1));
        commands.spawn((Id::Shot(state.frame), shot, at(25.0 + 9.0 * state.push, 1.1)));
    }
}

fn log_events<D: Dimension>(collisions: Collisions<D>, ids: Query<&Id>, mut state: ResMut<State>) {
    for it in collisions.began().chain(collisions.ended()).chain(collisions.strikes()) {
        let names = [it.a(), it.b(), it.owner_a(), it.owner_b()].map(|entity| ids.get(entity).ok());
        state.log.push(format!("event {} {names:?} {:?} {:?}", it.tick(), it.point(), it.time()));
    }
}

fn log_contacts<D: Dimension>(collisions: Collisions<D>, ids: Query<&Id>, mut state: ResMut<State>) {
    state.log.push(format!("{} began", collisions.began().len()));
    for it in collisions.contacts() {
        let last = collisions.last_hit(it.a()).map(|hit| (hit.tick(), ids.get(hit.other()).ok()));
        let names = [it.a(), it.b()].map(|entity| ids.get(entity).ok());
        state.log.push(format!("{names:?} {:?} {:?} {last:?}", it.normal(), it.depth()));
    }
}

fn advance<D: Dimension>(game: &mut Game<D>, push: f32) {
    game.app.world_mut().resource_mut::<State>().push = push;
    game.app.world_mut().run_schedule(Advance);
}

fn save<D: Dimension>(world: &mut World) -> Saved<D> {
    let mut all = world.query::<(Entity, &Id, &Transform, &Collider<D>, Option<&ChildOf>)>();
    let entities = all.iter(world).map(|it| (*it.1, (it.0, *it.2, it.3.clone(), it.4.map(ChildOf::parent)))).collect();
    Saved {
        entities,
        collisions: world.resource::<CollisionWorld<D>>().clone(),
        state: world.resource::<State>().clone(),
    }
}

/// Entities, then data, then commands, then mapping. Returns how many entities had to be spawned again.
fn load<D: Dimension>(world: &mut World, saved: &Saved<D>) -> usize {
    let present: BTreeMap<_, _> =
        world.query::<(&Id, Entity)>().iter(world).map(|(&id, entity)| (id, entity)).collect();
    present.iter().filter(|it| !saved.entities.contains_key(it.0)).for_each(|it| _ = world.despawn(*it.1));
    let find = |(id, old): (&Id, &(Entity, _, _, _))| {
        (old.0, present.get(id).copied().unwrap_or_else(|| world.spawn(*id).id()))
    };
    let mut map: EntityHashMap<Entity> = saved.entities.iter().rev().map(find).collect();

    world.resource_mut::<CollisionWorld<D>>().clone_from(&saved.collisions);
    world.insert_resource(saved.state.clone());
    for (old, transform, collider, parent) in saved.entities.values().rev() {
        let mut entity = world.entity_mut(map[old]);
        if entity.contains::<Collider<D>>() {
            *entity.get_mut::<Transform>().unwrap() = *transform;
            entity.get_mut::<Collider<D>>().unwrap().clone_from(collider);
        } else {
            entity.insert(collider.clone()).insert(*transform);
        }
        parent.iter().for_each(|parent| _ = entity.insert(ChildOf(map[parent])));
    }
    world.resource_mut::<CollisionWorld<D>>().map_entities(&mut map);
    map.iter().filter(|(old, new)| old != new).count()
}

fn a_game_that_is_rolled_back_continues_with_the_same_bits<D: Dimension>() {
    let input = |frame: u32| if frame % 20 < 14 { 0.07 } else { -0.03 };
    let (mut plain, mut rolled, mut respawned) = (game::<D>(), game::<D>(), 0);
    for frame in 0..60 {
        let saved = save::<D>(rolled.app.world_mut());
        for _ in 0..=frame % 4 {
            advance(&mut rolled, -0.2);
        }
        // Bevy's own frames come between those of the game, at a rate of their own.
        (0..frame % 3).for_each(|_| rolled.app.update());
        respawned += load(rolled.app.world_mut(), &saved);
        advance(&mut plain, input(frame));
        advance(&mut rolled, input(frame));
        let [plain, rolled] =
            [&mut plain, &mut rolled].map(|game| game.app.world_mut().resource_mut::<State>().log.split_off(0));
        assert_eq!(plain, rolled, "frame {frame}");
    }
    assert!(respawned > 10, "only {respawned} entities were spawned again");
}

fn what_is_not_rolled_back_is_found_again<D: Dimension>() {
    let mut game = Game::<D>::new();
    let [stays, goes] = [0.0, 1.0].map(|x| game.spawn((ball::<D>(1.0), at(x, 0.0))));
    game.frame();
    let saved = game.collisions().clone();
    game.entity(goes).despawn();
    let comes = game.spawn((ball::<D>(1.0), at(9.0, 0.0)));
    game.transform(stays).translation.x = 8.0;
    game.frame();
    game.app.insert_resource(saved);
    assert_eq!(game.frame(), Frame { began: vec![pair(stays, comes)], ended: vec![pair(stays, goes)] });
}
