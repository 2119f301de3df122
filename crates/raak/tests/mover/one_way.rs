//! Platforms that block from one side.

use crate::stage::*;
use raak::{Mover, Shape, TileKind};

const UP: Point = [0.0, 1.0];
const PLATFORMS: &[Ground] = &[Ground::Blocks, Ground::Segments, Ground::Chain, Ground::Tiles];

/// From x = 0 to 64.
fn add_platform(stage: &mut Stage, top: f32) {
    let lefts = [0.0, 16.0, 32.0, 48.0];
    let bodies = match stage.ground {
        Ground::Blocks => lefts.map(|x| stage.block([x, top - 8.0], [x + 16.0, top]).one_way(UP)).into(),
        Ground::Segments => lefts.map(|x| stage.segment([x, top], [x + 16.0, top]).one_way(UP)).into(),
        Ground::Chain => {
            let chain = Shape::chain(&[0.0, 20.0, 64.0].map(|x| stage.scaled([x, top]))).unwrap();
            vec![raak::Body::fixed(chain.one_sided().unwrap()).at(stage.place([0.0; 2]))]
        }
        _ => vec![stage.tiles([0.0, top - 16.0], &[TileKind::full().one_way(UP)], &["0000"])],
    };
    bodies.into_iter().for_each(|body| _ = stage.add(body));
}

#[test]
fn a_body_lands_on_the_very_end_at_any_speed() {
    on(PLATFORMS, |stage| {
        add_platform(stage, 0.0);
        let x = if stage.form == Form::Box { 69.9 } else { 63.9 };
        for fall in [0.1, 0.37, 1.0, 5.0, 8.0, 13.3, 20.0] {
            stage.spawn([x, 10.0]);
            assert!(stage.ticks((10.0 / fall) as usize + 5, [0.0, -fall], &Mover::default()).is_grounded());
            stage.assert_feet([x, 0.0]);
        }
    });
}

#[test]
fn a_body_passes_from_below_and_from_the_side_and_lands_only_once_it_is_clear() {
    on(PLATFORMS, |stage| {
        add_platform(stage, 0.0);
        for (start, delta) in [
            ([30.0, -50.0], [0.0, 1.0]),
            ([32.0, -50.0], [0.2, 1.0]),
            ([-20.0, -4.0], [2.0, 0.0]),
            ([30.0, -1.0], [0.1, -1.0]),
        ] {
            stage.spawn(start);
            for _ in 0..55 {
                let (before, moved) = (stage.feet(), stage.tick(delta));
                stage.assert_feet([before[0] + delta[0], before[1] + delta[1]]);
                assert!(!moved.is_grounded() && moved.hits().is_empty(), "{before:?} {moved:?}");
            }
        }
        stage.spawn([10.0, -30.0]);
        stage.tick([0.0, 31.0]);
        assert!(stage.ticks(30, [1.5, -2.0], &Mover::default()).is_grounded());
        assert_near(stage.feet(), [55.0, 0.0], 0.05);
    });
}

#[test]
fn one_move_of_dropping_falls_through_one_platform() {
    on(PLATFORMS, |stage| {
        add_platform(stage, 0.0);
        add_platform(stage, -48.0);
        stage.add_block([0.0, -110.0], [64.0, -100.0]);
        stage.spawn([32.0, 0.0]);
        for floor in [-48.0, -100.0, -100.0] {
            stage.ticks(1, [0.0, -0.3], &Mover::default().drop_through(true));
            assert!(stage.ticks(40, [0.0, -2.0], &Mover::default()).is_grounded());
            stage.assert_feet([32.0, floor]);
        }
    });
}

#[test]
fn a_body_never_sinks_at_the_joint_of_two_slopes() {
    everywhere(|stage| {
        for [a, b, c] in [[0.0, 32.0, 64.0], [0.0, 20.0, 10.0], [10.0, 0.0, 25.0], [0.0, 0.0, 32.0]] {
            stage.world.clear();
            stage.add(stage.segment([0.0, a], [32.0, b]).one_way(UP));
            stage.add(stage.segment([32.0, b], [64.0, c]).one_way(UP));
            stage.spawn([24.0, 80.0]);
            stage.tick([0.0, -100.0]);
            let mut rng = fastrand::Rng::with_seed(1);
            for way in [1.0, -1.0].into_iter().cycle().take(250) {
                let delta = [way * (1.0 + 5.0 * rng.f32()), -0.1 - 4.0 * rng.f32()];
                while (stage.feet()[0] - 32.0) * way < 9.0 {
                    let (before, moved) = (stage.feet(), stage.tick(delta));
                    assert!(moved.is_grounded() && stage.depth() <= stage.slack(), "{before:?} {delta:?} {moved:?}");
                    assert!((stage.feet()[0] - before[0]) * way > 0.5, "{before:?} {delta:?} {moved:?}");
                }
            }
        }
    });
}

#[test]
fn a_one_way_wall_is_a_gate() {
    everywhere(|stage| {
        stage.add(stage.block([20.0, -50.0], [24.0, 50.0]).one_way([1.0, 0.0]));
        stage.spawn([0.0, 0.0]);
        stage.ticks(20, [2.0, 0.0], &Mover::top_down());
        assert!(stage.ticks(20, [-2.0, 0.0], &Mover::top_down()).is_at_wall());
        stage.assert_feet([30.0, 0.0]);
    });
}

#[test]
fn one_way_tiles_join_solid_ones_smoothly() {
    everywhere(|stage| {
        stage.add(stage.tiles([0.0, -16.0], &[TileKind::full(), TileKind::full().one_way(UP)], &["0011010100"]));
        stage.spawn([8.0, 0.0]);
        for speed in [1.37, -1.0] {
            for _ in 0..100 {
                let (before, moved) = (stage.feet(), stage.tick([speed, -0.5]));
                stage.assert_feet([before[0] + speed, 0.0]);
                assert!(moved.is_grounded() && !moved.is_at_wall());
            }
        }
    });
}

#[test]
fn a_body_falls_through_one_way_tiles_beside_or_diagonal_to_solid_ones() {
    everywhere(|stage| {
        for rows in [["011", "   "], ["011", "0  "], [" 11", "0  "], ["0  ", " 11"], ["011", "011"]] {
            stage.world.clear();
            stage.add(stage.tiles([0.0, -32.0], &[TileKind::full(), TileKind::full().one_way(UP)], &rows));
            stage.spawn([22.0, -16.1]);
            for _ in 0..8 {
                let before = stage.feet();
                stage.tick([if rows[0] == "011" { -2.0 } else { 0.0 }, -0.6]);
                stage.assert_feet([22.0, before[1] - 0.6]);
            }
        }
    });
}

#[test]
fn a_one_sided_chain_in_a_compound_is_one_way_too() {
    everywhere(|stage| {
        let chain = Shape::chain(&[[0.0, 0.0], [64.0, 0.0]].map(|point| stage.scaled(point))).unwrap();
        let ledge = Shape::compound(&[(chain.one_sided().unwrap(), [0.0; 2])]).unwrap();
        stage.add(raak::Body::fixed(ledge).at(stage.place([0.0; 2])));
        stage.spawn([30.0, -40.0]);
        stage.ticks(30, [0.0, 2.0], &Mover::default());
        assert!(stage.ticks(30, [0.0, -2.0], &Mover::default()).is_grounded());
        stage.assert_feet([30.0, 0.0]);
    });
}
