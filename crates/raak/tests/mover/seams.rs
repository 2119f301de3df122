//! Separate pieces make one smooth surface.

use crate::stage::*;
use raak::{Body, Mover, Shape, World};

#[test]
fn a_floor_of_pieces_costs_no_speed_and_has_only_vertical_normals() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, 0.0], [1600.0, 0.0]]);
        let hero = stage.spawn([8.0, 0.0]);
        for tick in 0..1000 {
            let (before, moved) = (stage.feet(), stage.tick([1.37, -0.5]));
            stage.assert_feet([before[0] + 1.37, 0.0]);
            assert!(moved.is_grounded() && !moved.is_at_wall(), "tick {tick}: {moved:?}");
            moved.hits().iter().for_each(|hit| assert_near(hit.normal(), [0.0, 1.0], 1e-4));
            assert_ne!(stage.world.contacts_of(hero).count(), 0);
            stage.world.contacts_of(hero).for_each(|contact| assert_near(contact.normal(), [0.0, -1.0], 1e-4));
        }
    });
}

#[test]
fn stopping_right_on_seams_changes_nothing() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, 0.0], [160.0, 0.0]]);
        let hero = stage.spawn([8.0, 0.0]);
        for (speed, fall) in [(2.0, 0.5), (-2.0, 30.0), (1.999, 0.001), (-2.001, 0.0)] {
            for _ in 0..64 {
                let (before, moved) = (stage.feet(), stage.tick([speed, -fall]));
                stage.assert_feet([before[0] + speed, 0.0]);
                assert!(moved.is_grounded() && !moved.is_at_wall(), "{moved:?}");
                stage.world.contacts_of(hero).for_each(|contact| assert_near(contact.normal(), [0.0, -1.0], 1e-4));
            }
        }
    });
}

#[test]
fn a_body_pressed_into_a_wall_of_pieces_falls_the_whole_way() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[-32.0, -640.0], [0.0, -640.0], [0.0, 32.0], [16.0, 32.0]]);
        for fall in [3.0, 16.0, 2.0] {
            let hero = stage.spawn([-6.0, 0.0]);
            for _ in 0..(600.0 / fall) as usize {
                let (before, moved) = (stage.feet(), stage.tick([2.0, -fall]));
                stage.assert_feet([-6.0, before[1] - fall]);
                assert!(!moved.is_grounded() && !moved.is_under_ceiling(), "{moved:?}");
                assert_near(moved.wall_normal().unwrap(), [-1.0, 0.0], 1e-4);
                stage.world.contacts_of(hero).for_each(|contact| assert_near(contact.normal(), [1.0, 0.0], 1e-4));
            }
        }
    });
}

#[test]
fn a_body_as_wide_as_a_shaft_falls_down_it() {
    on(SHAPED_GROUND, |stage| {
        stage.lay(&[[-32.0, 0.0], [0.0, 0.0], [0.0, -96.0], [12.0, -96.0], [12.0, 0.0], [44.0, 0.0]]);
        for sideways in [0.0, 0.7, -4.0] {
            stage.spawn([6.0, 3.0]);
            stage.ticks(10, [0.0, -2.0], &Mover::default());
            for _ in 0..30 {
                let (before, moved) = (stage.feet(), stage.tick([sideways, -2.3]));
                stage.assert_feet([6.0, before[1] - 2.3]);
                assert!(!moved.is_grounded() && !moved.is_crushed(), "{moved:?}");
            }
            assert!(stage.tick([sideways, -50.0]).is_grounded());
            stage.assert_feet([6.0, -96.0]);
        }
    });
}

#[test]
fn a_body_right_above_a_hole_as_wide_as_itself_does_not_stick() {
    on(&[Ground::Blocks, Ground::Outline, Ground::Compound], |stage| {
        stage.lay(&[[-16.0, 32.0], [0.0, 32.0], [0.0, -32.0], [12.0, -32.0], [12.0, 0.0], [92.0, 0.0]]);
        stage.spawn([6.0, 0.0]);
        stage.ticks(20, [2.3, -1.2], &Mover::default());
        let [x, y] = stage.feet();
        assert!(x > 40.0 || y < -20.0, "stuck at {x}, {y}");
    });
}

#[test]
fn a_body_as_high_as_a_tunnel_walks_through_it_and_a_higher_one_does_not() {
    on(ANY_GROUND, |stage| {
        stage.lay(&[[0.0, 0.0], [256.0, 0.0]]);
        let height = stage.height();
        for left in [64.0, 80.0, 96.0] {
            stage.add_block([left, height], [left + 16.0, 40.0]);
        }
        stage.add_block([192.0, height - 0.25], [208.0, 40.0]);
        stage.spawn([20.0, 5.0]);
        stage.ticks(20, [0.3, -0.7], &Mover::default());
        for _ in 0..100 {
            let (before, moved) = (stage.feet(), stage.tick([1.37, -0.5]));
            stage.assert_feet([before[0] + 1.37, 0.0]);
            assert!(moved.is_grounded() && !moved.is_crushed());
        }
        stage.ticks(40, [1.37, -0.5], &Mover::default());
        assert!((185.9..192.0).contains(&stage.feet()[0]), "{:?}", stage.feet());
        stage.assert_rests([1.37, -0.5], &Mover::default());
    });
}

#[test]
fn a_floor_whose_middle_is_far_away_holds_as_well() {
    let shapes = [Shape::rect(0.5, 0.5), Shape::circle(0.25), Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.25)];
    for_all(
        [0.0f32, 0.1, -0.4].into_iter().flat_map(|angle| (0..3).map(move |shape| (angle, shape))),
        |(angle, shape)| {
            let (mut world, (sin, cos)) = (World::new(), angle.sin_cos());
            let pose = raak::Pose::new([4000.0 * cos + 500.0 * sin, 4000.0 * sin - 500.0 * cos], angle);
            world.insert(Body::fixed(Shape::rect(10_000.0, 1000.0).unwrap()).pose(pose)).unwrap();
            let hero = world.insert(Body::new(shapes[shape].clone().unwrap()).at([0.0, 2.0])).unwrap();
            let mut last = world.move_and_slide(hero, [0.0, -5.0], &Mover::default()).unwrap().position();
            world.step();
            for _ in 0..500 {
                let moved = world.move_and_slide(hero, [0.05, -0.1], &Mover::default()).unwrap();
                world.step();
                assert!(moved.is_grounded() && moved.position()[0] - last[0] > 0.045, "{last:?} {moved:?}");
                assert_eq!((world.began().count(), world.contacts().count()), (0, 1));
                last = moved.position();
            }
        },
    );
}
