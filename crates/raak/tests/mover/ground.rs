//! At rest means grounded, and speed along the ground is what was asked for.

use crate::stage::*;
use raak::{Body, Mover, Pose, Shape, TileKind};

#[test]
fn a_body_that_walks_up_a_slope_into_a_wall_or_a_steeper_slope_is_grounded() {
    on(SHAPED_GROUND, |stage| {
        for (rise, run) in [(16.0, 0.0), (32.0, 0.0), (24.0, 24.0), (-16.0, 30.0)] {
            stage.world.clear();
            stage.lay(&[[-32.0, 0.0], [0.0, 0.0], [32.0, rise], [32.0 + run, rise + 64.0], [96.0, rise + 64.0]]);
            stage.spawn([-16.0, 0.0]);
            for tick in 0..60 {
                let moved = stage.tick([if tick < 40 { 2.0 } else { 0.0 }, -0.3]);
                assert!(moved.is_grounded(), "{rise} {run} {tick} {moved:?}");
            }
            stage.assert_rests([0.0, -0.3], &Mover::default());
        }
    });
}

#[test]
fn speed_along_a_slope_depends_on_neither_the_way_nor_the_gravity() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-96.0, -72.0], [96.0, 72.0]]);
        for (speed, fall) in [(1.5, 0.001), (1.5, 40.0), (-1.5, 0.001), (-1.5, 0.7), (-1.5, 40.0), (0.05, 0.3)] {
            stage.spawn([0.0, 20.0]);
            stage.tick([0.0, -40.0]);
            let [x, y] = stage.feet();
            assert!(stage.ticks(20, [speed, -fall], &Mover::default()).is_grounded());
            assert_near(stage.feet(), [x + 16.0 * speed, y + 12.0 * speed], 8.0 * stage.slack());
        }
    });
}

#[test]
fn moves_and_slides_that_are_shorter_than_the_skin_add_up() {
    for_all(FORMS, |form| {
        let mut stage = Stage::at_the_origin(form, Ground::Chain);
        stage.lay(&[[-32.0, 0.0], [0.0, 0.0], [16.0, 32.0]]);
        stage.spawn([-16.0, 0.0]);
        stage.ticks(1000, [2e-4, -1e-5], &Mover::default());
        assert_near(stage.feet(), [-15.8, 0.0], 2e-3);

        stage.spawn([-4.0, 12.0]);
        stage.tick([20.0, 0.0]);
        let [x, y] = stage.feet();
        assert!(!stage.ticks(1000, [0.0, -2e-4], &Mover::default()).is_grounded());
        assert_near(stage.feet(), [x - 0.08, y - 0.16], 4e-3);
    });
}

#[test]
fn turning_a_body_loses_neither_its_snap_nor_its_ride() {
    everywhere(|stage| {
        let floor = stage.add_block([-90.0, -9.0], [90.0, 0.0]);
        let hero = stage.cast(stage.figure([0.0, 0.0]).pose(Pose::new(stage.place([0.0, 20.0]), 0.1)));
        let mover = Mover::default().snap_to_floor(8.0 * stage.unit);
        stage.ticks(1, [0.0, -20.0], &mover);
        stage.world.set_pose(hero, Pose::from(stage.position())).unwrap();
        stage.shift(floor, [2.0, 0.0]);
        assert!(stage.ticks(1, [3.0, -0.01], &mover).is_grounded());
        stage.assert_feet([5.0, 0.0]);
    });
}

#[test]
fn the_default_mover_walks_slopes_that_were_drawn_by_hand_and_set_limits_are_exact() {
    everywhere(|stage| {
        for (foot, strict) in [
            ([-8.0, -7.6], Mover::default().step_height(0.0)),
            ([-7.5, -8.0], Mover::default().max_slope(std::f32::consts::FRAC_PI_4)),
        ] {
            stage.world.clear();
            let ramp =
                Shape::polygon(&[[foot[0], -8.0], [8.0, -8.0], [8.0, 8.0], foot].map(|point| stage.scaled(point)));
            stage.add(stage.tiles(
                [0.0, -16.0],
                &[TileKind::full(), TileKind::new(ramp.unwrap())],
                &["  100", "00000"],
            ));
            for (mover, climbs) in [(Mover::default(), true), (strict, foot[1] > -8.0 && stage.form != Form::Box)] {
                stage.spawn([16.0, 0.0]);
                assert!((0..55).all(|_| stage.ticks(1, [1.0, -0.5], &mover).is_grounded()));
                assert_near([stage.feet()[1]], [if climbs { 16.0 } else { 0.0 }], stage.slack());
            }
        }
    });
}

#[test]
fn a_lip_on_a_slope_is_walked_over_in_both_ways() {
    on(&[Ground::Outline, Ground::Chain, Ground::Segments], |stage| {
        for (gradient, lip) in [(0.5, 0.1), (0.8, 0.7), (1.0, 0.3)] {
            stage.world.clear();
            stage.lay(&[[-48.0, -48.0 * gradient], [0.0, 0.0], [0.0, lip], [48.0, 48.0 * gradient + lip]]);
            for way in [1.0, -1.0] {
                stage.spawn([-15.0 * way, 30.0]);
                stage.tick([0.0, -90.0]);
                assert!((0..60).all(|_| stage.tick([0.7 * way, -0.3]).is_grounded()), "{gradient} {way}");
                assert!(stage.feet()[0] * way > 10.0, "{gradient} {way} {:?}", stage.feet());
            }
        }
    });
}

#[test]
fn a_crawl_up_a_slope_is_not_lost_to_rounding_or_gravity() {
    on(&[Ground::Segments], |stage| {
        stage.lay(&[[-16.0, -6.0], [16.0, 6.0]]);
        stage.spawn([3.0, 9.0]);
        stage.tick([0.0, -20.0]);
        let ([x, y], speed) = (stage.feet(), 0.75 * stage.slack());
        stage.ticks(200, [speed, -4.0], &Mover::default());
        assert_near([(stage.feet()[0] - x).hypot(stage.feet()[1] - y) / (200.0 * speed)], [1.0], 0.1);
    });
}

#[test]
fn a_dash_follows_a_slope_down_but_flies_off_a_ledge() {
    on(SHAPED_GROUND, |stage| {
        for (run, stays) in [(16.0, true), (0.0, false)] {
            stage.world.clear();
            stage.lay(&[[-32.0, 0.0], [0.0, 0.0], [run, -16.0], [96.0, -16.0]]);
            stage.spawn([-8.0, 0.0]);
            assert_eq!(stage.tick([40.0, -0.3]).is_grounded(), stays);
            stage.assert_feet([32.0, if stays { -16.0 } else { 0.0 }]);
        }
    });
}

#[test]
fn no_dash_is_snapped_down_a_ledge_wherever_its_ticks_fall() {
    on(&[Ground::Blocks], |stage| {
        stage.lay(&[[-64.0, 0.0], [0.0, 0.0], [0.0, -8.0], [128.0, -8.0]]);
        for (speed, phase) in [8.0, 16.0, 30.0].into_iter().flat_map(|speed| (0..16).map(move |n| (speed, n as f32))) {
            stage.spawn([-speed * (0.5 + phase / 16.0), 0.0]);
            stage.ticks(3, [speed, -0.3], &Mover::default());
            assert!(stage.feet()[1] > -5.0, "{speed} {phase} {:?}", stage.feet());
        }
    });
}

#[test]
fn walking_off_a_steep_bank_does_not_throw_a_body_sideways() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-32.0, 0.0], [0.0, 0.0], [4.0, -5.0], [32.0, -5.0]]);
        stage.spawn([-1.0, 0.0]);
        for _ in 0..150 {
            let before = stage.feet()[0];
            stage.ticks(1, [0.1, -0.1], &Mover::default().step_height(6.0 * stage.unit));
            assert!(stage.feet()[0] - before < 1.1, "{before} {:?}", stage.feet());
        }
        assert_near([stage.feet()[1]], [-5.0], stage.slack());
    });
}

#[test]
fn a_slippery_floor_lets_a_body_gather_speed_downhill() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-96.0, -72.0], [96.0, 72.0]]);
        let (mover, mut velocity) = (Mover::default().slippery(true), [0.0; 2]);
        stage.spawn([40.0, 50.0]);
        stage.tick([0.0, -40.0]);
        for _ in 0..20 {
            velocity[1] -= 0.2;
            let moved = stage.ticks(1, velocity, &mover);
            assert!(moved.is_grounded());
            velocity = moved.slide(velocity);
        }
        assert_near(velocity, [-0.8, -0.6].map(|way| way * 20.0 * 0.2 * 0.6), 0.02);
    });
}

#[test]
fn a_deeply_buried_body_rises_to_the_surface() {
    on(&[Ground::Blocks, Ground::Outline, Ground::Tiles], |stage| {
        stage.lay(&[[-176.0, -192.0], [-160.0, -192.0], [-160.0, 0.0], [160.0, 0.0]]);
        for x in [0.0, 8.0, 3.3] {
            stage.spawn([x, -90.0]);
            assert!((0..20).all(|_| !stage.tick([0.0, -0.5]).is_crushed()));
            stage.assert_feet([x, 0.0]);
        }
    });
}

#[test]
fn a_body_that_is_buried_in_things_that_could_move_is_freed_too() {
    everywhere(|stage| {
        for (x, y) in (-3..3).flat_map(|x| (-3..0).map(move |y| (16.0 * x as f32, 16.0 * y as f32))) {
            let block = stage.block([x, y], [x + 16.0, y + 16.0]);
            stage.add(Body::new(block.get_shape().clone()).pose(block.get_pose()));
        }
        for x in [0.0, 3.3] {
            stage.spawn([x, -22.0]);
            assert!((0..20).all(|_| !stage.tick([0.0, -0.5]).is_crushed()));
            assert_near([stage.feet()[1]], [0.0], stage.slack());
        }
    });
}
