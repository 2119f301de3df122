//! What a move leaves for the next step.

use crate::stage::*;
use raak::{Layers, Mover, World};

fn events(world: &World) -> [usize; 3] {
    [world.began().count(), world.contacts().count(), world.ended().count()]
}

#[test]
fn a_landing_begins_one_contact_that_lasts_until_the_jump() {
    everywhere(|stage| {
        let floor = stage.add(stage.block([-90.0, -9.0], [90.0, 0.0]).user_data(3));
        let hero = stage.spawn([0.0, 3.0]);
        stage.tick([0.0, -2.0]);
        assert_eq!(events(&stage.world), [0, 0, 0]);
        stage.tick([0.0, -2.0]);
        let contact = stage.world.began().next().unwrap();
        assert_eq!((contact.a(), contact.b(), contact.user_data_a(), contact.normal()), (floor, hero, 3, [0.0, 1.0]));
        assert!((-stage.slack()..=0.0).contains(&(contact.depth() / stage.unit)));

        for delta in [Some([0.0, -2.0]), None, None, Some([0.0, 0.0]), Some([3.0, 0.0]), None, Some([-1.0, -9.0])] {
            delta.inspect(|&delta| assert!(stage.go(delta, &Mover::default()).is_grounded()));
            stage.world.step();
            assert_eq!(events(&stage.world), [0, 1, 0]);
            for (id, other) in [(hero, floor), (floor, hero)] {
                let hit = stage.world.last_hit(id).unwrap();
                assert_eq!((hit.other(), hit.tick(), hit.is_touching()), (other, 2, true));
            }
        }
        stage.tick([0.0, 1.0]);
        assert_eq!(events(&stage.world), [0, 0, 1]);
        assert!(!stage.world.last_hit(hero).unwrap().is_touching());
    });
}

#[test]
fn a_contact_lasts_while_the_gap_is_within_twice_the_skin() {
    everywhere(|stage| {
        stage.add_block([-90.0, -9.0], [90.0, 0.0]);
        let hero = stage.spawn([0.0, 3.0]);
        stage.ticks(1, [0.0, -5.0], &Mover::default().skin(0.25 * stage.unit));
        for (height, expected) in [(0.45, [0, 1, 0]), (0.55, [0, 0, 1]), (0.1, [0, 0, 0])] {
            stage.shift(hero, [0.0, height - stage.feet()[1]]);
            stage.world.step();
            assert_eq!(events(&stage.world), expected);
        }
    });
}

#[test]
fn each_piece_of_a_floor_begins_once_and_ends_once() {
    on(&[Ground::Blocks, Ground::Planks, Ground::Segments], |stage| {
        stage.lay(&[[0.0, 0.0], [160.0, 0.0]]);
        for (start, speed) in [(8.0, 0.9), (152.0, -0.9), (8.0, 0.5), (152.0, -0.5)] {
            let (hero, mut began) = (stage.spawn([start, 0.0]), Vec::new());
            for _ in 0..(144.0 / f32::abs(speed)) as usize {
                stage.tick([speed, -0.5]);
                began.extend(stage.world.began_of(hero).map(|contact| contact.b().index()));
            }
            began.sort();
            assert_eq!(began, (0..10).collect::<Vec<_>>());
        }
    });
}

#[test]
fn a_hit_that_the_body_has_left_lasts_one_step() {
    everywhere(|stage| {
        let wall = stage.add_block([10.0, -50.0], [20.0, 50.0]);
        let hero = stage.spawn([0.0, 0.0]);
        stage.go([30.0, 0.0], &Mover::default());
        stage.tick([-30.0, 0.0]);
        assert_eq!(events(&stage.world), [1, 1, 0]);
        assert_eq!(stage.world.contacts_of(hero).map(|it| (it.b(), it.normal())).next(), Some((wall, [1.0, 0.0])));
        stage.world.step();
        assert_eq!(events(&stage.world), [0, 0, 1]);
    });
}

#[test]
fn removing_a_floor_ends_its_contact_and_its_successor_inherits_nothing() {
    everywhere(|stage| {
        let floor = stage.add_block([-90.0, -9.0], [90.0, 0.0]);
        stage.spawn([0.0, 0.0]);
        stage.tick([0.0, -1.0]);
        stage.go([0.0, -1.0], &Mover::default());
        stage.world.remove(floor);
        assert_eq!(stage.add_block([200.0, -9.0], [290.0, 0.0]).index(), floor.index());
        assert!(!stage.tick([0.0, -1.0]).is_grounded());
        assert_eq!(events(&stage.world), [0, 0, 1]);
        stage.assert_feet([0.0, -1.0]);
    });
}

#[test]
fn two_characters_block_each_other_and_share_one_contact() {
    everywhere(|stage| {
        let (other, mover) = (stage.add(stage.figure([40.0, 0.0])), Mover::top_down());
        stage.spawn([0.0, 0.0]);
        let mut began = 0;
        for _ in 0..30 {
            stage.world.move_and_slide(other, stage.scaled([-1.5, 0.0]), &mover).unwrap();
            stage.ticks(1, [1.0, 0.0], &mover);
            began += stage.world.began().count();
            assert_eq!(stage.depth(), 0.0);
        }
        assert_eq!((began, events(&stage.world)), (1, [0, 1, 0]));
    });
}

#[test]
fn a_move_sees_layers_that_changed_since_the_step() {
    everywhere(|stage| {
        let wall = stage.add(stage.block([200.0, -50.0], [210.0, 50.0]).layers(Layers::new(2, u32::MAX)));
        stage.cast(stage.figure([0.0, 0.0]).layers(Layers::new(4, 1)));
        stage.world.step();
        let start = stage.world.snapshot();
        stage.shift(wall, [-190.0, 0.0]);
        stage.go([1.0, 0.0], &Mover::default());
        stage.world.set_layers(wall, Layers::new(1, u32::MAX)).unwrap();
        let solid = stage.world.snapshot();
        stage.go([9.0, 0.0], &Mover::default());
        stage.assert_feet([4.0, 0.0]);

        stage.world.restore(&start);
        stage.world.step();
        stage.shift(wall, [-190.0, 0.0]);
        stage.go([1.0, 0.0], &Mover::default());
        stage.world.restore(&solid);
        stage.go([9.0, 0.0], &Mover::default());
        stage.assert_feet([4.0, 0.0]);
    });
}

#[test]
fn a_sweep_follows_the_bent_path() {
    everywhere(|stage| {
        stage.add_block([-20.0, -9.0], [400.0, 0.0]);
        let hero = stage.cast(stage.figure([0.0, 100.0]).swept());

        let spot = |stage: &mut Stage, [x, y]: Point| stage.add(stage.block([x, y], [x + 1.0, y + 1.0]).sensor());
        stage.world.step();
        stage.go([200.0, -400.0], &Mover::default());
        // These come after the move, so only the sweep can find them.
        let (on_the_way, _on_the_chord) = (spot(stage, [100.0, 5.0]), spot(stage, [100.0, 55.0]));
        stage.world.step();
        let found: Vec<_> = stage.world.began_of(hero).filter(|contact| !contact.is_solid()).collect();
        assert_eq!(found.iter().map(|contact| contact.b()).collect::<Vec<_>>(), [on_the_way]);
        let bend = 50f32.hypot(100.0);
        assert_near([found[0].time()], [(bend + 44.0) / (bend + 150.0)], 1e-3);
    });
}

#[test]
fn a_snapshot_keeps_pending_hits_and_the_ride() {
    everywhere(|stage| {
        let platform = stage.add_block([-90.0, -9.0], [90.0, 0.0]);
        stage.add_block([30.0, 1.0], [40.0, 50.0]);
        stage.cast(stage.figure([0.0, 9.0]).swept());
        stage.go([50.0, -40.0], &Mover::default());
        stage.go([-20.0, -1.0], &Mover::default());
        let snapshot = stage.world.snapshot();
        let play = |stage: &mut Stage| {
            stage.world.step();
            let began: Vec<_> = stage.world.began().collect();
            stage.shift(platform, [-3.0, 0.0]);
            (began, stage.tick([0.0, -1.0]), stage.world.state_hash())
        };
        let first = play(stage);
        assert_eq!(first.0.len(), 2);
        stage.assert_feet([1.0, 0.0]);
        for world in [stage.world.clone(), World::new()] {
            stage.world = world;
            stage.world.restore(&snapshot);
            assert_eq!(play(stage), first);
        }
    });
}

#[test]
fn a_preview_changes_nothing() {
    everywhere(|stage| {
        stage.add_block([-90.0, -9.0], [90.0, 0.0]);
        let (hero, hash) = (stage.spawn([0.0, 3.0]), stage.world.state_hash());
        assert!(stage.world.preview_move(hero, stage.scaled([1.0, -9.0]), &Mover::default()).unwrap().is_grounded());
        assert_eq!(stage.world.state_hash(), hash);
    });
}
