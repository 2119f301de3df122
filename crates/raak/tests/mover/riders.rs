//! Fast and turning platforms, and several characters on one.

use crate::stage::*;
use raak::{Body, BodyId, Mover, Pose, Response, Shape};

const FALL: Point = [0.0, -0.3];

#[test]
fn no_platform_jumps_over_a_body_but_a_teleport_and_a_bullet_do() {
    everywhere(|stage| {
        for (half, way, is_teleport, end) in
            [(20.0, 30.0, false, 17.0), (20.0, 900.0, false, 887.0), (20.0, 900.0, true, 0.0), (0.5, 900.0, false, 0.0)]
        {
            stage.world.clear();
            let middle = 0.5 * stage.height();
            let wall = stage.add_block([-20.0, middle - half], [-19.0, middle + half]);
            stage.spawn([0.0, 0.0]);
            stage.world.step();
            match is_teleport {
                true => stage.world.teleport(wall, stage.place([way, middle])).unwrap(),
                false => stage.shift(wall, [way, 0.0]),
            }
            // A second move in the tick is not pushed again.
            (0..2).for_each(|_| _ = stage.go([0.0; 2], &Mover::top_down()));
            stage.assert_feet([end, 0.0]);
        }
    });
}

#[test]
fn a_paddle_keeps_a_body_ahead_of_it_however_fast_it_turns() {
    everywhere(|stage| {
        for turn in [0.01, 0.06, 0.4, 1.5] {
            stage.world.clear();
            let shape = Shape::capsule([0.0; 2], stage.scaled([900.0, 0.0]), stage.unit).unwrap();
            let paddle = stage.add(Body::new(shape).at(stage.place([0.0; 2])));
            stage.spawn([100.0, 1.5]);
            stage.world.step();
            for tick in 1..5 {
                let pose = Pose::new(stage.place([0.0; 2]), turn * tick as f32);
                stage.world.set_pose(paddle, pose).unwrap();
                let moved = stage.ticks(1, [0.0; 2], &Mover::top_down());
                assert!(
                    pose.to_local(moved.position())[1] > 6.9 * stage.unit && !moved.is_crushed(),
                    "{turn} {moved:?}"
                );
            }
        }
    });
}

#[test]
fn a_bat_throws_a_ball_and_a_floor_tells_its_turn() {
    everywhere(|stage| {
        let bat = stage.add_block([-20.0, -50.0], [-8.0, 50.0]);
        stage.spawn([0.0, 0.0]);
        stage.world.step();
        stage.shift(bat, [5.0, 0.0]);
        let moved = stage.ticks(1, [0.0; 2], &Mover::top_down());
        assert_near(moved.hits()[0].surface_motion().map(|x| x / stage.unit), [5.0, 0.0], stage.slack());
        assert_near(
            moved.bounce(stage.scaled([-1.0, 2.0]), 0.5).map(|x| x / stage.unit),
            [8.0, 2.0],
            2.0 * stage.slack(),
        );

        stage.shift(bat, [5.0, 0.0]);
        let per_second = stage.ticks(1, [-1.0, 2.0], &Mover::top_down()).bounce(stage.scaled([-60.0, 120.0]), 0.5);
        assert_near(per_second.map(|x| x / stage.unit / 60.0), [8.0, 2.0], 2.0 * stage.slack());

        stage.shift(bat, [6.0, 0.0]);
        let from_rest = stage.ticks(1, [0.0; 2], &Mover::top_down().tick_length(0.02)).bounce([0.0; 2], 0.5);
        assert_near(from_rest.map(|x| x / stage.unit / 50.0), [9.0, 0.0], 2.0 * stage.slack());

        stage.world.clear();
        let floor = stage.add_block([-60.0, -4.0], [60.0, 0.0]);
        stage.spawn([30.0, 0.0]);
        stage.tick(FALL);
        stage.world.set_pose(floor, Pose::new(stage.place([0.0, -2.0]), 0.05)).unwrap();
        assert_near([stage.tick(FALL).floor_turn(), stage.tick(FALL).floor_turn()], [0.05, 0.0], 1e-6);
    });
}

#[test]
fn stacks_and_neighbours_ride_together_in_any_order() {
    everywhere(|stage| {
        let height = stage.height();
        let starts = [[0.0, 0.0], [0.0, height], [0.0, 2.0 * height], [12.0, 0.0], [-12.0, 0.0]];
        for order in [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [1, 3, 0, 4, 2]] {
            stage.world.clear();
            let lift = stage.add_block([-40.0, -4.0], [40.0, 0.0]);
            let (ids, mut way) = (starts.map(|feet| stage.add(stage.figure(feet))), [0.0; 2]);
            for motion in
                [[0.0; 2], [0.0, 1.0], [2.0, 0.0], [-30.0, 7.0], [1.0, -9.0]].into_iter().flat_map(|it| [it; 3])
            {
                stage.shift(lift, motion);
                way = [way[0] + motion[0], way[1] + motion[1]];
                for k in order {
                    let moved = stage.world.move_and_slide(ids[k], stage.scaled(FALL), &Mover::default()).unwrap();
                    assert!(moved.is_grounded() && !moved.is_crushed(), "{order:?} {motion:?} {k} {moved:?}");
                    let expected = [starts[k][0] + way[0], starts[k][1] + way[1] + 0.5 * height];
                    assert_near(stage.in_pixels(moved.position()), expected, 0.05);
                }
                stage.world.step();
            }
        }
    });
}

/// Moves each by its gravity, in this order, and steps. Returns whether any was crushed.
fn fall(stage: &mut Stage, ids: impl IntoIterator<Item = BodyId>) -> bool {
    let moves =
        ids.into_iter().map(|id| stage.world.move_and_slide(id, FALL.map(|x| x * stage.unit), &Mover::default()));
    let crushes = moves.filter(|moved| moved.as_ref().unwrap().is_crushed()).count();
    stage.world.step();
    crushes > 0
}

fn place_of(stage: &Stage, id: BodyId) -> Point {
    stage.in_pixels(stage.world.position(id).unwrap())
}

#[test]
fn riders_that_are_carried_into_a_wall_queue_up_in_any_order() {
    everywhere(|stage| {
        for (order, speed) in [([0, 1, 2], 1.3), ([2, 1, 0], 1.3), ([1, 0, 2], 1.3), ([0, 1, 2], 17.0)] {
            stage.world.clear();
            let ferry = stage.add_block([-900.0, -4.0], [900.0, 0.0]);
            stage.add_block([50.0, 1.0], [60.0, 40.0]);
            let ids = [0.0, 12.0, 27.0].map(|x| stage.add(stage.figure([x, 0.0])));
            for _ in 0..30 {
                assert!(!fall(stage, order.map(|k| ids[k])), "{order:?}");
                let [a, b, c] = ids.map(|id| place_of(stage, id)[0]);
                assert!(b - a > 11.9 && c - b > 11.9, "{order:?} {speed} {a} {b} {c}");
                stage.shift(ferry, [speed, 0.0]);
            }
            assert_near(ids.map(|id| place_of(stage, id)[0]), [20.0, 32.0, 44.0], 0.1);
        }
    });
}

#[test]
fn a_body_that_lands_on_a_rider_of_a_rising_lift_crushes_nobody() {
    everywhere(|stage| {
        let height = stage.height();
        for (order, speed, gap) in [[0, 1], [1, 0]].into_iter().flat_map(|it| [(it, 0.7, 4.1), (it, 3.0, 9.7)]) {
            stage.world.clear();
            let lift = stage.add_block([-40.0, -4.0], [40.0, 0.0]);
            let ids = [0.0, height + gap].map(|y| stage.add(stage.figure([0.0, y])));
            for _ in 0..12 {
                assert!(!fall(stage, order.map(|k| ids[k])), "{order:?} {speed}");
                stage.shift(lift, [0.0, speed]);
            }
            assert_near(ids.map(|id| place_of(stage, id)[1] - 11.0 * speed), [0.5 * height, 1.5 * height], 0.1);
        }
    });
}

#[test]
fn a_stack_rides_a_seesaw() {
    everywhere(|stage| {
        for order in [[0, 1], [1, 0]] {
            stage.world.clear();
            let plank = stage.add_block([-90.0, -4.0], [90.0, 0.0]);
            let ids = [0.0, stage.height()].map(|y| stage.add(stage.figure([36.0, y])));
            for tick in 0..140 {
                let pose = Pose::new(stage.place([0.0, -2.0]), 0.3 * (0.05 * tick as f32).sin());
                stage.world.set_pose(plank, pose).unwrap();
                assert!(!fall(stage, order.map(|k| ids[k])), "{order:?} {tick}");
            }
        }
    });
}

#[test]
fn a_piston_pushes_a_row_and_crushes_it_only_at_a_wall() {
    everywhere(|stage| {
        for order in [[0, 1], [1, 0]] {
            stage.world.clear();
            stage.add_block([-90.0, -4.0], [90.0, 0.0]);
            stage.add_block([50.0, 0.0], [60.0, 40.0]);
            let piston = stage.add_block([-46.0, 1.0], [-6.0, 40.0]);
            let ids = [0.0, 12.0].map(|x| stage.add(stage.figure([x, 0.0])));
            let first_crush = (0..60).position(|_| {
                let is_crushed = fall(stage, order.map(|k| ids[k]));
                stage.shift(piston, [1.5, 0.0]);
                is_crushed
            });
            assert!(matches!(first_crush, Some(22..=23)), "{order:?} {first_crush:?}");
        }
    });
}

#[test]
fn a_neighbour_that_is_no_longer_moved_blocks_where_it_is() {
    everywhere(|stage| {
        let ferry = stage.add_block([-400.0, -4.0], [400.0, 0.0]);
        let statue = stage.add(stage.figure([30.0, 0.0]));
        stage.world.move_and_slide(statue, stage.scaled(FALL), &Mover::default()).unwrap();
        stage.spawn([0.0, 0.0]);
        for _ in 0..30 {
            stage.tick(FALL);
            stage.shift(ferry, [2.0, 0.0]);
        }
        assert_near(stage.feet(), [18.0, 0.0], 0.05);
    });
}

#[test]
fn one_move_drops_a_body_through_a_lift_however_fast_that_sinks() {
    everywhere(|stage| {
        for speed in [-1.0, 0.0, 0.2, 1.0, 4.0] {
            stage.world.clear();
            let shape = Shape::rect(64.0 * stage.unit, 8.0 * stage.unit).unwrap();
            let lift = stage.add(Body::new(shape).at(stage.place([0.0, -4.0])).one_way([0.0, 1.0]));
            let (_, mut velocity) = (stage.spawn([0.0, 0.0]), [0.0; 2]);
            for tick in 0..50 {
                velocity[1] -= 0.3;
                let moved = stage.ticks(1, velocity, &Mover::default().drop_through(tick == 5));
                assert_eq!(moved.is_grounded(), tick < 5, "{speed} {tick}");
                velocity = moved.slide(velocity);
                stage.shift(lift, [0.0, -speed]);
            }
        }
    });
}

#[test]
fn every_bounce_is_listed_with_its_time() {
    everywhere(|stage| {
        let walls = [stage.add_block([16.0, -90.0], [20.0, 90.0]), stage.add_block([-20.0, -90.0], [-16.0, 90.0])];
        for count in 1..12 {
            let (hero, way) = (stage.spawn([0.0, 0.0]), 20.0 * count as f32);
            let delta = stage.scaled([way, 1.0]);
            let moved = stage.world.move_and_slide_with(hero, delta, &Mover::top_down(), |_| Response::Bounce).unwrap();
            assert_eq!(moved.hits().len(), count);
            for (k, hit) in moved.hits().iter().enumerate() {
                assert_eq!(hit.body(), walls[k % 2]);
                assert_near([hit.time()], [(10.0 + 20.0 * k as f32) / way], 1e-3);
            }
            assert_eq!(moved.bounce([way, 1.0], 1.0), [if count % 2 == 0 { way } else { -way }, 1.0]);
        }
    });
}

#[test]
fn far_bodies_have_no_say_in_whether_a_move_foresees_a_long_rider() {
    // Their size decides into how many boxes the grid cuts the beam.
    let [among_small, among_large] = [1.0, 900.0].map(|radius| {
        let mut stage = Stage::at_the_origin(Form::Box, Ground::Blocks);
        for k in 0..32 {
            stage.add(Body::fixed(Shape::circle(radius).unwrap()).at([2000.0 * k as f32, -9000.0]));
        }
        let lift = stage.add_block([-20.0, -4.0], [20.0, 0.0]);
        let beam = stage.add(Body::new(Shape::capsule([0.0, 2.0], [600.0, 602.0], 2.0).unwrap()));
        stage.spawn([236.0, 312.0]);
        fall(&mut stage, [beam]);
        stage.shift(lift, [-60.0, 0.0]);
        stage.go([0.0, -20.0], &Mover::default()).position()
    });
    assert_eq!(among_small, among_large);
}
