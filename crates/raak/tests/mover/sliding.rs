//! Walls, corners and slopes.

use crate::stage::*;
use raak::{Body, Mover, Shape};

#[test]
fn a_body_pushed_into_a_wedge_comes_to_rest() {
    everywhere(|stage| {
        for (spread, mover) in
            [(50.0, Mover::default()), (50.0, Mover::top_down()), (15.0, Mover::default()), (170.0, Mover::default())]
        {
            let walls = [spread, -spread].map(|y| stage.add(stage.segment([0.0, 0.0], [300.0, 3.0 * y])));
            stage.spawn([150.0, 2.0 - 0.5 * stage.height()]);
            stage.ticks(400, [-1.33, 0.0], &mover);
            let (sine, run) = (spread / spread.hypot(100.0), 100.0 / spread);
            let x = match stage.form {
                Form::Box => 6.0 + 12.0 * run,
                Form::Circle => 6.0 / sine,
                Form::Capsule => 6.0 / sine + 6.0 * run,
            };
            assert_near(stage.in_pixels(stage.position()), [x, 0.0], stage.slack() / sine);
            stage.assert_rests([-1.33, 0.0], &mover);
            assert_eq!((stage.world.contacts().count(), stage.depth()), (2, 0.0));
            walls.into_iter().for_each(|wall| _ = stage.world.remove(wall));
        }
    });
}

#[test]
fn sliding_along_a_wall_keeps_all_the_speed_along_it() {
    everywhere(|stage| {
        stage.add_block([60.0, -100.0], [80.0, 1300.0]);
        for mover in [Mover::default(), Mover::top_down()] {
            stage.spawn([48.0, 0.0]);
            for _ in 0..1000 {
                let (before, moved) = (stage.feet(), stage.ticks(1, [1.2, 0.6], &mover));
                stage.assert_feet([(before[0] + 1.2).min(54.0), before[1] + 0.6]);
                assert!(!moved.is_grounded());
            }
        }
    });
}

#[test]
fn a_long_walk_never_loses_speed_or_the_ground() {
    everywhere(|stage| {
        stage.add_block([-100.0, -12.0], [6100.0, 0.0]);
        stage.spawn([0.0, 0.0]);
        for _ in 0..10_000 {
            let (before, moved) = (stage.position(), stage.tick([0.6, -1.2]));
            assert_eq!(moved.position()[0], before[0] + 0.6 * stage.unit);
            assert!(moved.is_grounded() && stage.world.ended().count() == 0);
        }
    });
}

fn slope(degrees: f32) -> [Point; 2] {
    [-96.0, 96.0].map(|x| [x, x * degrees.to_radians().tan()])
}

#[test]
fn nothing_creeps_on_a_walkable_slope() {
    on(SHAPED_GROUND, |stage| {
        for degrees in [5.0, -12.0, 20.0, 33.0, -40.0, 45.0] {
            stage.world.clear();
            stage.lay(&slope(degrees));
            for (x, fall) in [(0.0, 0.2), (6.0, 2.4), (-3.3, 50.0)] {
                stage.spawn([x, 14.0]);
                let start = stage.position();
                assert!(stage.ticks((20.0 / fall) as usize + 2, [0.0, -fall], &Mover::default()).is_grounded());
                assert_eq!((stage.position()[0], stage.depth()), (start[0], 0.0), "{degrees}");
                stage.assert_rests([0.0, -fall], &Mover::default());
            }
        }
    });
}

#[test]
fn a_slope_that_is_too_steep_sheds_a_body_and_cannot_be_climbed() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-64.0, 0.0], [0.0, 0.0], [64.0, 96.0], [128.0, 96.0]]);
        stage.spawn([40.0, 80.0]);
        let moved = stage.ticks(30, [0.0, -1.0], &Mover::default());
        assert!(!moved.is_grounded() && moved.is_at_wall() && stage.feet()[0] < 35.0);
        let moved = stage.ticks(200, [2.0, -1.0], &Mover::default());
        assert!(moved.is_grounded() && moved.is_at_wall());
        assert_near([stage.feet()[1]], [0.0], stage.slack());
        stage.assert_rests([2.0, -1.0], &Mover::default());

        stage.ticks(75, [2.0, -1.0], &Mover::default().max_slope(1.0));
        assert_near([stage.feet()[1]], [96.0], stage.slack());
    });
}

#[test]
fn a_walker_stays_on_the_ground_over_hills() {
    on(SHAPED_GROUND, |stage| {
        let heights = [0.0, 0.0, 30.0, 30.0, -10.0, 25.0, 20.0, -20.0, -20.0, -20.0];
        stage.lay(&(0..).zip(heights).map(|(n, y)| [48.0 * n as f32, y]).collect::<Vec<_>>());
        for (speed, fall) in [(1.3, 0.05), (7.0, 0.3), (2.0, 9.0)] {
            stage.spawn([10.0, 0.0]);
            for way in [1.0, -1.0] {
                while (stage.feet()[0] - 210.0) * way < 200.0 {
                    let (before, moved) = (stage.feet(), stage.tick([way * speed, -fall]));
                    let gain = (stage.feet()[0] - before[0]) * way;
                    assert!(moved.is_grounded() && !moved.is_at_wall(), "{before:?} {speed} {moved:?}");
                    assert!((0.7 * speed..speed + stage.slack()).contains(&gain), "{before:?} {speed} {gain}");
                    assert_eq!(stage.depth(), 0.0);
                }
            }
        }
    });
}

#[test]
fn snapping_can_be_turned_off_and_never_spoils_a_jump() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&slope(-30.0));
        for (delta, mover, stays) in [
            ([4.0, -0.1], Mover::default().snap_to_floor(0.0), false),
            ([4.0, 0.0], Mover::default().snap_to_floor(3.0 * stage.unit), true),
            ([0.0, 0.2], Mover::default().snap_to_floor(3.0 * stage.unit), false),
            ([0.0, 0.2], Mover::default(), false),
        ] {
            stage.spawn([0.0, 20.0]);
            stage.tick([0.0, -40.0]);
            assert_eq!(stage.go(delta, &mover).is_grounded(), stays, "{delta:?}");
        }
    });
}

#[test]
fn a_body_rests_between_two_steep_slopes_and_can_jump_out() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-48.0, 100.0], [0.0, 0.0], [48.0, 70.0]]);
        stage.spawn([-9.0, 70.0]);
        assert!(stage.ticks(100, [0.0, -2.0], &Mover::default()).is_grounded());
        stage.assert_rests([0.0, -2.0], &Mover::default());
        let before = stage.feet();
        stage.tick([0.0, 5.0]);
        stage.assert_feet([before[0], before[1] + 5.0]);
    });
}

#[test]
fn up_can_point_any_way() {
    everywhere(|stage| {
        stage.add_block([-50.0, 40.0], [50.0, 60.0]);
        stage.spawn([0.0, 0.0]);
        let moved = stage.go([1.0, 100.0], &Mover::default().up([0.0, -9.8]));
        assert!(moved.is_grounded() && !moved.is_under_ceiling());
        let moved = stage.go([0.0, 1.0], &Mover::default());
        assert!(!moved.is_grounded() && moved.is_under_ceiling() && !moved.is_at_wall());
        for mover in [Mover::default().up([1.0, 0.0]), Mover::top_down()] {
            let moved = stage.go([0.0, 1.0], &mover);
            assert!(!moved.is_grounded() && !moved.is_under_ceiling() && moved.is_at_wall());
        }
    });
}

#[test]
fn no_speed_takes_a_body_through_a_thin_wall() {
    everywhere(|stage| {
        stage.add(stage.segment([50.0, -1000.0], [50.0, 1000.0]));
        for speed in [45.0, 1e3, 1e6] {
            stage.spawn([0.0, 0.0]);
            stage.tick([speed, 7.0]);
            stage.assert_feet([44.0, 7.0]);
        }
    });
}

#[test]
fn points_and_segments_move_too() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, 0.0], [96.0, 0.0], [96.0, 32.0], [112.0, 32.0]]);
        for shape in [Shape::point(), Shape::segment([0.0, 0.0], stage.scaled([0.0, 9.0])).unwrap()] {
            stage.cast(Body::new(shape).at(stage.place([3.0, 4.0])));
            assert!(stage.ticks(100, [1.0, -0.5], &Mover::default()).is_grounded());
            assert_near(stage.in_pixels(stage.position()), [96.0, 0.0], 4.0 * stage.slack());
        }
    });
}

#[test]
fn a_body_that_starts_inside_leaves_by_the_shortest_way_a_bounded_amount_at_a_time() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, -48.0], [16.0, -48.0], [16.0, 0.0], [128.0, 0.0]]);
        let is_solid = matches!(stage.ground, Ground::Blocks | Ground::Outline | Ground::Tiles);
        for (x, depth) in [(56.0, 1.0), (64.0, 0.9), (64.0, 9.0), (61.0, 11.0), (67.0, 20.0)] {
            if is_solid || depth <= 1.0 {
                stage.spawn([x, -depth]);
                for _ in 0..10 {
                    let (before, moved) =
                        (stage.feet(), stage.go([0.0; 2], &Mover::default().max_ease(2.5 * stage.unit)));
                    stage.assert_feet([x, (before[1] + 2.5).min(0.0)]);
                    assert!(!moved.is_crushed());
                }
                assert_eq!(stage.depth(), 0.0);
            }
        }
        stage.spawn([10.75, -40.0]);
        stage.tick([0.0; 2]);
        stage.assert_feet([10.0, -40.0]);
    });
}
