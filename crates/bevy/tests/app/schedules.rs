//! The frame rate changes no result, and the plugin's systems can be ordered.

use crate::*;
use bevy_ecs::schedule::{InternedScheduleLabel, LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy_raak::{Collisions, CollisionsMut, Filter, RaakSystems, Shape, Zone, Zones};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use std::time::Duration;

const RATES: [u32; 5] = [240, 144, 60, 30, 13];

#[derive(Component)]
struct Runner;

#[derive(Default, Resource)]
struct Log(Vec<String>);

fn timed(plugin: RaakPlugin<D2>, rate: u32) -> Game<D2> {
    let mut game = Game::with(plugin);
    game.app.add_plugins(TimePlugin).init_resource::<Log>();
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
    game
}

/// Plays for two seconds.
fn log_of(mut game: Game<D2>, rate: u32) -> Vec<String> {
    (0..2 * rate).for_each(|_| game.app.update());
    game.app.world_mut().remove_resource::<Log>().unwrap().0
}

/// A ball passes ten coins, too slowly to skip one between two of its moves.
fn run_past_coins(game: &mut Game<D2>, schedule: impl ScheduleLabel) {
    game.spawn((Runner, ball::<D2>(0.5).hit_once()));
    (1..=10u8).for_each(|k| _ = game.spawn((ball::<D2>(0.5).sensor(), at(2.1 * f32::from(k), 0.0))));
    game.app.add_systems(schedule, |mut runner: Single<&mut Transform, With<Runner>>| runner.translation.x += 1.5);
}

#[test]
fn a_system_in_any_schedule_sees_each_event_once() {
    let readers = [First.intern(), FixedUpdate.intern(), FixedLast.intern(), Update.intern(), Last.intern()];
    let setups: [(_, InternedScheduleLabel); 4] = [
        (RaakPlugin::default(), FixedUpdate.intern()),
        (RaakPlugin::default(), Update.intern()),
        (RaakPlugin::new(FixedPostUpdate), FixedUpdate.intern()),
        (RaakPlugin::new(PostUpdate), Update.intern()),
    ];
    for ((plugin, moving), rate) in setups.iter().flat_map(|setup| [144, 60, 13].map(|rate| (setup, rate))) {
        let mut game = timed(plugin.clone(), rate);
        run_past_coins(&mut game, *moving);
        for reader in readers {
            let read = move |collisions: Collisions,
                             runner: Single<Entity, With<Runner>>,
                             mut messages: MessageReader<Began<D2>>,
                             mut log: ResMut<Log>| {
                let (began, ended, own) = (collisions.began(), collisions.ended(), collisions.began_of(*runner));
                let counts =
                    [began.count(), ended.len(), collisions.strikes().len(), own.len(), messages.read().count()];
                for (kind, count) in counts.into_iter().enumerate() {
                    log.0.extend(vec![format!("{reader:?} {kind}"); count]);
                }
            };
            game.app.add_systems(reader, read);
        }
        let mut log = log_of(game, rate);
        log.sort();
        let counts: Vec<_> = log.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        assert_eq!(counts, [10; 25], "{moving:?} at {rate}");
    }
}

/// Coins are despawned by frames, sparks are spawned by an observer, and a zone counts only while its body moves.
#[test]
fn a_game_in_fixed_ticks_has_the_same_events_at_any_frame_rate() {
    let logs = RATES.map(|rate| {
        let mut game = timed(RaakPlugin::default(), rate);
        run_past_coins(&mut game, FixedUpdate);
        let nose = Zones::new([Zone::new(0, Shape::circle(0.5).unwrap()).only_moving([1.0, 0.0])]).unwrap();
        game.spawn((ball::<D2>(0.1).zones(&nose), at(0.0, 50.0), Name::new("skater")));
        game.spawn((wall::<D2>(20.0, 0.5), at(15.0, 50.6)));
        game.app.add_systems(FixedUpdate, |mut skater: Single<&mut Transform, With<Name>>| skater.translation.x += 1.0);
        game.app.add_systems(Update, |mut all: Query<&mut Transform>| {
            all.iter_mut().for_each(|mut it| it.translation.z += 1.0)
        });
        game.app.add_observer(|on: On<Began<D2>>, runners: Query<&Transform, With<Runner>>, mut commands: Commands| {
            if let (Ok(&place), false) = (runners.get(on.a()), on.is_solid()) {
                commands.spawn((wall::<D2>(0.1, 0.1), place));
            }
        });
        game.app.add_systems(Last, |collisions: Collisions, mut log: ResMut<Log>| {
            let events = collisions.began().map(|it| (it, "began")).chain(collisions.ended().map(|it| (it, "ended")));
            log.0.extend(events.map(|(it, what)| format!("{:03} {what} {}", it.tick(), it.point())));
        });
        // The frames before the first fixed tick have steps too.
        let mut log = log_of(game, rate);
        log.sort();
        let first: u32 = log[0][..3].parse().unwrap();
        log.iter().map(|line| (line[..3].parse::<u32>().unwrap() - first, line[4..].to_owned())).collect::<Vec<_>>()
    });
    assert!(logs[0].len() > 20);
    assert!(logs.iter().all(|log| *log == logs[0]), "{logs:#?}");
}

#[test]
fn a_game_that_moves_things_at_both_paces_misses_none() {
    for rate in RATES {
        let mut game = timed(RaakPlugin::default(), rate);
        run_past_coins(&mut game, FixedUpdate);
        let drone = game.spawn((ball::<D2>(0.5), at(0.0, 50.0)));
        (1..=10u8).for_each(|k| _ = game.spawn((ball::<D2>(0.5), at(2.1 * f32::from(k), 50.0))));
        game.app.add_systems(Update, move |mut all: Query<&mut Transform>| {
            all.get_mut(drone).unwrap().translation.x += 1.5
        });
        game.app.add_systems(FixedUpdate, |collisions: Collisions, mut log: ResMut<Log>| {
            log.0.extend(collisions.began().map(|contact| contact.point().y.to_string()));
        });
        let mut log = log_of(game, rate);
        log.sort();
        assert_eq!(log, [["0"; 10], ["50"; 10]].concat(), "at {rate}");
    }
}

#[test]
fn a_character_walks_the_same_way_at_any_frame_rate() {
    let logs = RATES.map(|rate| {
        let mut game = timed(RaakPlugin::default(), rate);
        let lift = game.spawn((wall::<D2>(4.0, 1.0), at(0.0, -1.0)));
        let hero = game.spawn((hero::<D2>(), at(0.0, 1.0)));
        let play = move |mut collisions: CollisionsMut, mut all: Query<&mut Transform>, mut log: ResMut<Log>| {
            let [mut lift, mut place] = all.get_many_mut([lift, hero]).unwrap();
            lift.translation += Vec3::new(0.1, 0.03, 0.0);
            let moved = collisions.move_and_slide(hero, &mut place, Vec2::new(0.03, -0.1), &Mover::default()).unwrap();
            log.0.push(format!("{} {}", moved.position(), moved.floor_motion()));
        };
        game.app.add_systems(FixedUpdate, play);
        log_of(game, rate)[..110].to_vec()
    });
    assert!(logs.iter().all(|log| *log == logs[0]));
}

#[test]
fn a_system_is_ordered_by_the_sync_or_its_set() {
    let shift = || (|mut transform: Single<&mut Transform>| transform.translation.x = 7.0).into_configs();
    let orders = [
        (shift().before(bevy_raak::sync), 1),
        (shift().after(bevy_raak::sync), 0),
        (shift().before(RaakSystems::Sync), 1),
        (shift().after(RaakSystems::Sync), 0),
    ];
    for (system, seen) in orders {
        let mut game = Game::<D2>::new();
        game.spawn(ball::<D2>(1.0));
        game.app.add_systems(FixedFirst, system).world_mut().run_schedule(FixedFirst);
        assert_eq!(game.collisions().bodies_at(7.0 * Vec2::X, Filter::default()).len(), seen);
    }
}

#[test]
fn both_plugins_pass_strict_ambiguity_detection_and_step_in_order() {
    for schedule in [None, Some(FixedPostUpdate.intern()), Some(FixedUpdate.intern())] {
        let mut game = Game::<D2>::with(schedule.map_or_else(RaakPlugin::default, RaakPlugin::new));
        game.app.add_plugins((TimePlugin, schedule.map_or_else(RaakPlugin::<D3>::default, RaakPlugin::new)));
        game.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).init_resource::<Log>();
        game.app
            .configure_schedules(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
        (0..2).for_each(|_| _ = game.spawn((ball::<D2>(1.0), ball::<D3>(1.0))));
        game.app.add_observer(|_: On<Began<D2>>, mut log: ResMut<Log>| log.0.push("2D".into()));
        game.app.add_observer(|_: On<Began<D3>>, mut log: ResMut<Log>| log.0.push("3D".into()));
        assert_eq!(log_of(game, 2), ["2D", "2D", "3D", "3D"]);
    }
}
