//! Steps, and corners that the body barely clips.

use crate::stage::*;
use raak::Mover;

fn stairs(rise: f32) -> Vec<Point> {
    let step = |n: u32| [0.0, 1.0].map(|up| [48.0 + 16.0 * n as f32, rise * (n as f32 + up)]);
    [[0.0, 0.0]].into_iter().chain((0..4).flat_map(step)).chain([[192.0, 4.0 * rise]]).collect()
}

#[test]
fn a_walker_takes_stairs_up_and_down_without_leaving_the_ground() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&stairs(5.0));
        let mover = Mover::default().step_height(5.0 * stage.unit);
        for speed in [0.3, 1.7, 9.0] {
            stage.spawn([20.0, 0.0]);
            for (way, height) in [(1.0, 20.0), (-1.0, 0.0)] {
                for _ in 0..(140.0 / speed) as usize {
                    let moved = stage.ticks(1, [way * speed, -0.5], &mover);
                    assert!(moved.is_grounded() && stage.depth() == 0.0, "{speed} {:?} {moved:?}", stage.feet());
                }
                assert_near([stage.feet()[1]], [height], stage.slack());
                stage.spawn([160.0, 20.0]);
            }
        }
    });
}

#[test]
fn a_ledge_above_the_step_height_is_a_wall() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&stairs(5.0));
        for (height, speed) in [(0.0, 1.0), (4.5, 1.0), (4.5, 9.0)] {
            let mover = Mover::default().step_height(height * stage.unit);
            stage.spawn([20.0, 0.0]);
            assert!(stage.ticks(40, [speed, -0.5], &mover).is_at_wall());
            assert!(stage.feet()[0] < 43.0 && stage.feet()[1] <= stage.slack(), "{:?}", stage.feet());
            stage.assert_rests([speed, -0.5], &mover);
        }
    });
}

#[test]
fn a_step_needs_headroom_and_a_floor_to_start_from() {
    everywhere(|stage| {
        stage.lay(&stairs(5.0));
        let mover = Mover::default().step_height(8.0 * stage.unit);
        stage.spawn([40.0, 0.5]);
        stage.go([4.0, -0.01], &mover);
        assert!(stage.feet()[0] < 43.0);

        stage.add_block([0.0, stage.height() + 2.0], [64.0, 60.0]);
        stage.ticks(30, [1.0, -0.5], &mover);
        assert!(stage.feet()[0] < 44.0 && stage.depth() == 0.0, "{:?}", stage.feet());
        stage.assert_rests([1.0, -0.5], &mover);
    });
}

#[test]
fn steps_do_not_climb_a_steep_slope() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-64.0, 0.0], [0.0, 0.0], [48.0, 96.0]]);
        stage.spawn([-20.0, 0.0]);
        stage.ticks(60, [2.0, -0.5], &Mover::default().step_height(8.0 * stage.unit));
        assert_near([stage.feet()[1]], [0.0], stage.slack());
    });
}

#[test]
fn a_head_that_barely_clips_a_corner_is_nudged_past_it() {
    everywhere(|stage| {
        stage.add_block([0.0, 40.0], [16.0, 56.0]);
        stage.add_block([16.0, 40.0], [32.0, 56.0]);
        let mover = Mover::default().corner_nudge(3.0 * stage.unit);
        for (x, clear) in [(-3.5, -6.0), (36.0, 38.0)] {
            stage.spawn([x, 0.0]);
            stage.ticks(20, [0.0, 4.0], &mover);
            assert!(stage.feet()[1] > 76.0 && (stage.feet()[0] - clear).abs() < 2.0, "{:?}", stage.feet());
        }
        for x in [1.0, 12.0, 16.0, 21.0] {
            stage.spawn([x, 0.0]);
            assert!(stage.ticks(20, [0.0, 4.0], &mover).is_under_ceiling());
            stage.assert_feet([x, 40.0 - stage.height()]);
        }
    });
}

#[test]
fn a_body_seen_from_above_is_nudged_into_a_doorway() {
    everywhere(|stage| {
        stage.add_block([-50.0, 40.0], [0.0, 56.0]);
        stage.add_block([12.0, 40.0], [50.0, 56.0]);
        stage.spawn([4.0, 0.0]);
        stage.ticks(40, [0.0, 2.0], &Mover::top_down().corner_nudge(3.0 * stage.unit));
        assert!(stage.feet()[1] > 76.0, "{:?}", stage.feet());
    });
}

#[test]
fn feet_that_barely_miss_a_ledge_in_the_air_are_lifted_onto_it() {
    everywhere(|stage| {
        stage.add_block([0.0, -90.0], [64.0, 0.0]);
        for (short, nudge, makes_it) in [(2.5, 3.0, true), (3.5, 3.0, false), (2.5, 0.0, false)] {
            stage.spawn([-6.0, -short]);
            stage.ticks(12, [2.0, -0.2], &Mover::default().ledge_nudge(nudge * stage.unit));
            assert_eq!(stage.feet()[1] > -0.01, makes_it, "{short} {nudge} {:?}", stage.feet());
        }
    });
}

#[test]
fn a_jump_goes_on_rising_through_a_nudge() {
    everywhere(|stage| {
        stage.add_block([0.0, -90.0], [64.0, 0.0]);
        stage.spawn([-6.0, -2.0]);
        let moved = stage.go([2.0, 1.5], &Mover::default().ledge_nudge(3.0 * stage.unit));
        assert!(!moved.is_grounded() && stage.feet()[0] > -4.1 && stage.feet()[1] > -0.51, "{:?}", stage.feet());
    });
}

#[test]
fn a_body_would_fit_standing_up_except_under_a_solid_roof() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-96.0, 0.0], [0.0, 0.0], [96.0, 48.0]]);
        stage.add_block([-90.0, 30.0], [-60.0, 40.0]);
        stage.add(stage.block([-50.0, 30.0], [-20.0, 40.0]).one_way([0.0, 1.0]));
        for (x, fits) in [(-75.0, false), (-35.0, true), (40.0, true)] {
            let hero = stage.spawn([x, if x > 0.0 { 30.0 } else { 1.0 }]);
            stage.tick([0.0, -20.0]);
            let (short, taller) = (stage.world.record(hero).unwrap().shape().clone(), 20.0 * stage.unit);
            let tall = match stage.form {
                Form::Box => raak::Shape::rect(12.0 * stage.unit, 24.0 * stage.unit + taller),
                _ => {
                    let half = 0.5 * (short.bounds([0.0; 2]).size()[1] + taller) - 6.0 * stage.unit;
                    raak::Shape::capsule([0.0, -half], [0.0, half], 6.0 * stage.unit)
                }
            };
            let [x, y] = stage.position();
            assert_eq!(stage.world.would_fit(hero, &tall.unwrap(), [x, y + 0.5 * taller], &Mover::default()), Ok(fits));
            assert_eq!(stage.world.would_fit(hero, &short, [x, y - stage.unit], &Mover::default()), Ok(false));
        }
    });
}
