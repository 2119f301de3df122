//! Things that move: they carry, push and crush.

use crate::stage::*;
use raak::{Body, Mover, Pose, Shape};

const FALL: Point = [0.0, -0.5];

#[test]
fn a_platform_carries_its_rider_once_a_tick_however_often_either_moves() {
    everywhere(|stage| {
        for (is_one_way, moves) in [(false, 1), (false, 3), (true, 2)] {
            stage.world.clear();
            let block = stage.block([-40.0, -4.0], [40.0, 0.0]);
            let platform = stage.add(if is_one_way { block.one_way([0.0, 1.0]) } else { block });
            stage.spawn([0.0, 0.0]);
            stage.tick(FALL);
            for motion in [[1.5, 0.0], [0.0, 2.0], [-0.7, -3.0], [9.0, 30.0], [0.0, -30.0], [0.0; 2]] {
                for _ in 0..10 {
                    let before = stage.feet();
                    (0..2).for_each(|_| stage.shift(platform, motion.map(|x| 0.5 * x)));
                    for _ in 0..moves {
                        let moved = stage.go(FALL, &Mover::default());
                        assert_eq!(moved.floor().map(|floor| floor.body()), Some(platform), "{motion:?}");
                        assert_near(moved.floor_motion().map(|x| x / stage.unit), motion, stage.slack());
                    }
                    stage.world.step();
                    stage.assert_feet([before[0] + motion[0], before[1] + motion[1]]);
                    assert_eq!((stage.world.began().count(), stage.world.contacts().count()), (0, 1));
                }
            }
        }
    });
}

#[test]
fn a_platform_that_moves_after_its_rider_carries_it_in_the_next_move() {
    everywhere(|stage| {
        let platform = stage.add_block([-40.0, -4.0], [40.0, 0.0]);
        stage.spawn([0.0, 0.0]);
        for tick in 0..20 {
            assert!(stage.go(FALL, &Mover::default()).is_grounded());
            assert_near(stage.feet(), [2.0 * tick as f32, -(tick as f32)], 0.05);
            stage.shift(platform, [2.0, -1.0]);
            stage.world.step();
            assert_eq!(stage.world.ended().count(), 0);
        }
    });
}

#[test]
fn a_tilting_platform_keeps_its_rider() {
    everywhere(|stage| {
        let platform = stage.add_block([-60.0, -4.0], [60.0, 0.0]);
        stage.spawn([30.0, 0.0]);
        stage.tick(FALL);
        for tick in 0..200 {
            let pose = Pose::new(stage.place([0.0, -2.0]), 0.5 * (0.05 * tick as f32).sin());
            stage.world.set_pose(platform, pose).unwrap();
            assert!(stage.tick(FALL).is_grounded() && stage.depth() == 0.0, "tick {tick}");
            assert_near([stage.feet()[0].hypot(stage.feet()[1] + 2.0)], [30.0], 4.0);
        }
    });
}

#[test]
fn a_teleport_of_either_and_a_jump_end_the_ride() {
    everywhere(|stage| {
        let platform = stage.add_block([-40.0, -4.0], [40.0, 0.0]);
        let hero = stage.spawn([0.0, 0.0]);
        stage.tick(FALL);
        stage.world.teleport(platform, stage.place([10.0, -2.0])).unwrap();
        stage.tick(FALL);
        stage.assert_feet([0.0, 0.0]);

        stage.shift(hero, [0.0, 20.0]);
        stage.shift(platform, [5.0, 0.0]);
        stage.tick([0.0, -30.0]);
        stage.tick([0.0, 3.0]);
        stage.shift(platform, [5.0, 0.0]);
        stage.tick([0.0, 3.0]);
        stage.assert_feet([0.0, 6.0]);
    });
}

#[test]
fn a_wall_scrapes_a_rider_off_its_platform() {
    everywhere(|stage| {
        let platform = stage.add_block([-40.0, -4.0], [40.0, 0.0]);
        stage.add_block([20.0, 1.0], [21.0, 50.0]);
        stage.spawn([0.0, 0.0]);
        for _ in 0..20 {
            assert!(!stage.tick(FALL).is_crushed());
            stage.shift(platform, [2.0, 0.0]);
        }
        stage.assert_feet([14.0, 0.0]);
    });
}

#[test]
fn a_moving_wall_pushes_a_body_ahead_of_it_even_when_its_far_side_is_nearer() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, 0.0], [480.0, 0.0]]);
        for speed in [0.4, 3.0, 11.0, 40.0] {
            let pusher = stage.add_block([if speed < 12.0 { 10.0 } else { -20.0 }, 0.0], [12.0, 40.0]);
            stage.spawn([18.0, 0.0]);
            stage.tick(FALL);
            for tick in 1..10 {
                stage.shift(pusher, [speed, 0.0]);
                let moved = stage.tick(FALL);
                assert_near(stage.feet(), [18.0 + speed * tick as f32, 0.0], 0.05);
                assert!(moved.is_grounded() && !moved.is_crushed() && moved.hits()[0].body() == pusher, "{moved:?}");
            }
            stage.world.remove(pusher);
        }
    });
}

#[test]
fn a_rising_platform_picks_a_body_up() {
    everywhere(|stage| {
        for speed in [1.0, 7.0, 11.0] {
            stage.world.clear();
            let lift = stage.add(stage.block([-40.0, -12.0], [40.0, -10.0]).one_way([0.0, 1.0]));
            stage.spawn([0.0, 0.0]);
            for _ in 0..20 {
                stage.shift(lift, [0.0, speed]);
                stage.tick(FALL);
            }
            assert_near(stage.feet(), [0.0, 20.0 * speed - 10.0], 0.05);
        }
    });
}

#[test]
fn a_one_way_lift_that_moves_after_the_body_picks_it_up_too() {
    everywhere(|stage| {
        let shape = Shape::rect(80.0 * stage.unit, 2.0 * stage.unit).unwrap();
        for speed in [0.7, 1.0, 3.0] {
            stage.world.clear();
            let lift = stage.add(Body::new(shape.clone()).at(stage.place([0.0, -11.0])).one_way([0.0, 1.0]));
            stage.spawn([0.0, 0.0]);
            for _ in 0..20 {
                stage.go(FALL, &Mover::default());
                stage.shift(lift, [0.0, speed]);
                stage.world.step();
            }
            assert!(stage.tick(FALL).is_grounded());
            assert_near(stage.feet(), [0.0, 20.0 * speed - 10.0], 0.05);
        }
    });
}

#[test]
fn a_squeezed_body_is_crushed_and_stays_out_of_the_wall() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, 0.0], [96.0, 0.0], [96.0, 64.0], [112.0, 64.0]]);
        let height = stage.height();
        for speed in [0.5, 2.0, 7.0] {
            for (min, max, way) in
                [([20.0, 0.0], [83.0, 60.0], [1.0, 0.0]), ([20.0, height + 1.0], [160.0, 90.0], [0.0, -1.0])]
            {
                let press = stage.add_block(min, max);
                stage.spawn([90.0, 0.0]);
                stage.tick(FALL);
                for tick in 1..=(9.0 / speed) as usize {
                    stage.shift(press, way.map(|x| x * speed));
                    assert_eq!(stage.tick(FALL).is_crushed(), speed * tick as f32 > 1.0, "{way:?} {speed} {tick}");
                    stage.assert_feet([90.0, 0.0]);
                }
                assert!(stage.ticks(5, FALL, &Mover::default()).is_crushed(), "{way:?} {speed} at rest");
                stage.assert_feet([90.0, 0.0]);
                stage.world.remove(press);
                assert!(!stage.tick(FALL).is_crushed());
            }
        }
    });
}

#[test]
fn platforms_carry_push_and_crush_as_well_when_the_step_comes_before_the_move() {
    everywhere(|stage| {
        stage.add_block([-50.0, -9.0], [90.0, 0.0]);
        stage.add_block([30.0, 0.0], [31.0, 50.0]);
        let shape = Shape::rect(30.0 * stage.unit, 30.0 * stage.unit).unwrap();
        let press = stage.add(Body::new(shape).at(stage.place([-21.0, 15.0])));
        let (rider, hero) = (stage.add(stage.figure([-21.0, 30.0])), stage.spawn([0.0, 0.0]));
        for tick in 0..15 {
            let moved = stage.world.move_and_slide(rider, stage.scaled(FALL), &Mover::default()).unwrap();
            assert_near([stage.in_pixels(moved.position())[0]], [2.0 * tick as f32 - 21.0], 0.05);
            let moved = stage.world.move_and_slide(hero, stage.scaled(FALL), &Mover::default()).unwrap();
            assert_near(stage.feet(), [(2.0 * tick as f32).min(24.0), 0.0], 0.05);
            assert!(tick == 12 || moved.is_crushed() == (tick > 12), "{tick}");
            stage.shift(press, [2.0, 0.0]);
            stage.world.step();
        }
    });
}

#[test]
fn a_lift_crushes_its_rider_against_a_ceiling() {
    everywhere(|stage| {
        let lift = stage.add_block([-40.0, -30.0], [40.0, 0.0]);
        stage.add(stage.segment([-40.0, stage.height() + 5.0], [40.0, stage.height() + 5.0]));
        stage.spawn([0.0, 0.0]);
        stage.tick(FALL);
        for tick in 1..7 {
            stage.shift(lift, [0.0, 2.0]);
            assert_eq!(stage.tick(FALL).is_crushed(), tick > 2);
            stage.assert_feet([0.0, (2.0 * tick as f32).min(5.0)]);
        }
    });
}
