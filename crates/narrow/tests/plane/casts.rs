use crate::model::{Model, assert_near, for_seeds, wide};
use crate::outlines::edges;
use raak_narrow::d2::*;
use raak_narrow::internal::Geometry;

pub fn moved(pose: Pose, delta: [f32; 2], time: f32) -> Pose {
    Pose::from_cos_sin([0, 1].map(|k| pose.position()[k] + delta[k] * time), pose.cos_sin())
}

/// The least value of a convex function between two times.
fn lowest(function: impl Fn(f32) -> f64, mut from: f32, mut to: f32) -> f64 {
    for _ in 0..40 {
        let third = (to - from) / 3.0;
        if function(from + third) < function(to - third) { to -= third } else { from += third }
    }
    function(from)
}

#[test]
fn a_cast_stops_at_the_first_touch_and_misses_only_what_it_never_enters() {
    for_seeds(3_000, |dice| {
        let (a, pose_a, b, pose_b, delta) = (dice.model(), dice.pose(6), dice.model(), dice.pose(2), dice.point(12));
        let gap = |time| a.gap(moved(pose_a, delta, time), &b, pose_b);
        let hit = cast_shape(&a.shape, pose_a, delta, &b.shape, pose_b);
        let context = (&a.points, a.radius, pose_a, delta, &b.points, b.radius, pose_b, hit);
        let Some(hit) = hit else { return assert!(lowest(gap, 0.0, 1.0) > -1e-5, "{context:?}") };
        assert_eq!(hit.started_inside(), gap(0.0) < -1e-6, "{context:?}");
        if hit.started_inside() {
            return;
        }
        let stopped = Pose::from_cos_sin(hit.position(), pose_a.cos_sin());
        assert!(!overlaps(&a.shape, stopped, &b.shape, pose_b) && !overlaps(&b.shape, pose_b, &a.shape, stopped));
        assert_near(wide(hit.position()).distance(wide(moved(pose_a, delta, hit.time()).position())), 0.0, &context);
        assert_near(a.gap_along(stopped, &b, pose_b, -wide(hit.normal())), 0.0, &context);
        assert_near(a.gap_to_point(stopped, hit.point()), 0.0, &context);
        assert_near(b.gap_to_point(pose_b, hit.point()), 0.0, &context);
        assert!(wide(hit.normal()).dot(wide(delta)) < 1e-6, "{context:?}");
        if a.radius > 0.0 {
            assert!(lowest(gap, hit.time(), hit.time() + 1.0) < -1e-9, "grazed: {context:?}");
        }
    });
}

#[test]
fn on_a_lattice_a_ray_hits_exactly_what_it_touches() {
    for_seeds(4_000, |dice| {
        dice.lattice = true;
        let (target, pose, origin, delta) = (dice.model(), dice.pose(1), dice.point(5), dice.point(8));
        let gap = |time| target.gap_to_point(pose, moved(origin.into(), delta, time).position());
        let hit = cast_ray(origin, delta, &target.shape, pose);
        let expected = if gap(0.0).abs() > 1e-9 { lowest(gap, 0.0, 1.0) < 1e-5 } else { gap(1.0 / 256.0) < -1e-6 };
        // A start on a segment is on neither side of it.
        if gap(0.0).abs() > 1e-9 || target.radius > 0.0 || edges(&target.shape).len() > 1 {
            assert_eq!(hit.is_some(), expected, "{hit:?} {origin:?} {delta:?} {pose:?} {target:?}");
        }
    });
}

#[test]
fn a_circle_or_a_ray_stops_right_outside_what_it_hits() {
    for_seeds(60_000, |dice| {
        let (radius, target, far) = (dice.size(1), dice.model(), dice.point(1).map(|x| x * 300.0));
        let (ball, pose, from) = (Shape::circle(radius).unwrap(), moved(dice.pose(1), far, 1.0), dice.point(8));
        let (delta, from) = (moved(dice.point(3).into(), from, -1.0).position(), moved(from.into(), far, 1.0));
        let hit = cast_shape(&ball, from, delta, &target.shape, pose);
        let Some(hit) = hit.filter(|hit| !hit.started_inside()) else { return };
        let context = (hit, radius, from, delta, &target.shape, pose);
        assert!(!overlaps(&ball, hit.position(), &target.shape, pose), "{context:?}");
        assert!(!overlaps(&target.shape, pose, &ball, hit.position()), "{context:?}");
        let rounding = 4.0 * f32::EPSILON * (8.0 + far[0].abs() + far[1].abs());
        assert!(distance(&ball, hit.position(), &target.shape, pose) <= rounding, "{context:?}");
    });
}

#[test]
fn from_where_a_cast_stops_only_pressing_on_hits() {
    for_seeds(20_000, |dice| {
        let far = [0.0, 100.0, 5_000.0][dice.rng.usize(..3)];
        let (a, b, delta) = (dice.model(), dice.model(), dice.point(12));
        let (pose_a, pose_b) = (moved(dice.pose(6), [far, -far], 1.0), moved(dice.pose(2), [far, -far], 1.0));
        let cast = |from, delta| cast_shape(&a.shape, from, delta, &b.shape, pose_b);
        let Some(hit) = cast(pose_a, delta).filter(|hit| !hit.started_inside()) else { return };
        let stopped = Pose::from_cos_sin(hit.position(), pose_a.cos_sin());
        let context = (&a.points, a.radius, pose_a, delta, &b.points, b.radius, pose_b, hit);
        assert!(!overlaps(&a.shape, stopped, &b.shape, pose_b), "{context:?}");
        assert_eq!(cast(stopped, hit.normal()), None, "{context:?}");
        assert!(cast(stopped, delta).is_none_or(|again| !again.started_inside()), "{context:?}");
        if a.gap(moved(stopped, delta, 0.1), &b, pose_b) < -0.01 {
            assert!(cast(stopped, delta).is_some_and(|again| again.time() < 0.01), "{context:?}");
        }
    });
}

#[test]
fn sliding_along_a_slanted_floor_is_no_hit() {
    let floor = Shape::rect(200.0, 2.0).unwrap();
    for_seeds(4_000, |dice| {
        let (ground, x, step) = (dice.pose(500), dice.size(100) - 50.0, dice.size(20) - 10.0);
        let on_floor = |x| Pose::from_cos_sin(ground.to_world([x, 1.5]), ground.cos_sin());
        for shape in [Shape::circle(0.5).unwrap(), Shape::rect(1.0, 1.0).unwrap()] {
            assert_eq!(cast_shape(&shape, on_floor(x), ground.cos_sin().map(|k| k * step), &floor, ground), None);
            assert_eq!(time_of_impact(&shape, on_floor(x), on_floor(x + step), &floor, ground, ground), None);
        }
    });
}

#[test]
fn a_ray_that_grazes_hits_and_a_shape_does_not() {
    let (circle, square) = (Shape::circle(1.0).unwrap(), Shape::rect(2.0, 2.0).unwrap());
    for target in [&circle, &square] {
        assert!(cast_ray([-4.0, 1.0], [8.0, 0.0], target, [0.0; 2]).is_some());
        assert_eq!(cast_shape(&circle, [-4.0, 2.0], [8.0, 0.0], target, [0.0; 2]), None);
        assert_eq!(cast_shape(&square, [-4.0, 2.0], [8.0, 0.0], target, [0.0; 2]), None);
        assert_eq!(cast_ray([0.0, 1.0], [8.0, 0.0], target, [0.0; 2]), None);
        assert_eq!(cast_ray([0.0; 2], [f32::NAN, 0.0], target, [0.0; 2]), None);
    }
}

#[test]
fn a_point_stops_on_its_own_side_of_a_segment() {
    let wall = Shape::segment([0.0, -50.0], [0.0, 50.0]).unwrap();
    for_seeds(2_000, |dice| {
        let (pose, delta) = (dice.pose(3), dice.point(20));
        let Some(hit) = cast_ray([4.5, 0.5], delta, &wall, pose) else { return };
        assert!(cast_ray(hit.position(), delta, &wall, pose).is_some());
        assert_eq!(cast_ray(hit.position(), hit.normal(), &wall, pose), None);
    });
}

#[test]
fn two_moving_circles_meet_when_their_gap_closes() {
    let bullet = Shape::circle(0.1).unwrap();
    let hit = time_of_impact(&bullet, [-5.0, 0.0], [5.0, 0.0], &bullet, [5.0, 0.0], [-5.0, 0.0]).unwrap();
    assert_near(hit.time(), 0.49, &hit);
    assert_near(wide(hit.point()).length(), 0.0, &hit);
    assert_eq!(time_of_impact(&bullet, [-5.0, 0.0], [5.0, 0.0], &bullet, [0.0, -1.0], [0.0, 9.0]), None);
}

#[test]
fn a_turning_sweep_stops_at_a_touch_with_no_overlap_before_it() {
    for_seeds(1_500, |dice| {
        let (a, b, way_a) = (dice.model(), dice.model(), [dice.pose(8), dice.pose(8)]);
        let way_b = if dice.rng.bool() { [dice.pose(3), dice.pose(3)] } else { [dice.pose(2); 2] };
        let at = |way: [Pose; 2], time| D2::interpolate(&way[0], &way[1], time);
        let hit = time_of_impact(&a.shape, way_a[0], way_a[1], &b.shape, way_b[0], way_b[1]);
        let context = (&a.points, a.radius, way_a, &b.points, b.radius, way_b, hit);
        if hit.is_some_and(|hit| hit.started_inside()) {
            return assert!(a.gap(way_a[0], &b, way_b[0]) < 0.0);
        }
        let end = hit.map_or(1.0, |hit| hit.time());
        for time in (0..=200).map(|k| end * k as f32 / 200.0) {
            let overlap = contact(&a.shape, at(way_a, time), &b.shape, at(way_b, time));
            assert!(overlap.is_none_or(|overlap| overlap.depth() < 3e-5), "{time} {context:?}");
        }
        if let Some(hit) = hit {
            assert_near(a.gap_along(at(way_a, end), &b, at(way_b, end), -wide(hit.normal())), 0.0, &context);
            let stopped = Pose::from_cos_sin(hit.position(), at(way_a, end).cos_sin());
            assert!(!overlaps(&a.shape, stopped, &b.shape, at(way_b, end)), "{context:?}");
        }
    });
}

#[test]
fn a_blade_of_no_width_hits_a_point_in_its_swing() {
    let (blade, point) = (Shape::segment([0.0; 2], [10.0, 0.0]).unwrap(), Model::point().shape);
    let hit = time_of_impact(&blade, [0.0; 2], Pose::new([0.0; 2], 3.0), &point, [0.0, 7.0], [0.0, 7.0]).unwrap();
    assert_near(hit.time(), std::f32::consts::FRAC_PI_2 / 3.0, &hit);
    assert_near(hit.normal()[0], 1.0, &hit);
}

#[test]
fn turning_along_or_away_from_a_touch_is_no_hit() {
    let floor = Shape::rect(100.0, 2.0).unwrap();
    let sweep = |shape: &Shape, to| time_of_impact(shape, [0.0; 2], to, &floor, [0.0, -1.0], [0.0, -1.0]);
    let lever = Shape::polygon(&[[0.0, 0.0], [5.0, 0.0], [5.0, 1.0]]).unwrap();
    assert_eq!(sweep(&lever, Pose::new([20.0, 0.0], 2.5)), None);
    assert_eq!(sweep(&lever, Pose::new([20.0, 0.0], -0.1)).map(|hit| hit.time()), Some(0.0));
    let over = sweep(&lever, Pose::new([0.0; 2], 3.1)).unwrap();
    assert_near(over.time(), (std::f32::consts::PI - 0.2f32.atan()) / 3.1, &over);
}
