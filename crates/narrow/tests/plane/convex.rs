use crate::model::{assert_near, for_seeds, wide};
use raak_narrow::ErrorKind;
use raak_narrow::d2::*;
use raak_narrow::internal::{Geometry, Placed};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

#[test]
fn a_manifold_is_the_shortest_parting_move_with_points_between_the_surfaces() {
    for_seeds(20_000, |dice| {
        let (a, pose_a, b, pose_b, margin) =
            (dice.model(), dice.pose(3), dice.model(), dice.pose(3), dice.size(3) - 1.0);
        let (gap, context) =
            (a.gap(pose_a, &b, pose_b), (&a.points, a.radius, pose_a, &b.points, b.radius, pose_b, margin));
        let found = D2::contact(Placed::whole(&a.shape, pose_a), Placed::whole(&b.shape, pose_b), margin);
        if dice.lattice || (gap - f64::from(margin)).abs() > 1e-5 {
            assert_eq!(found.is_some(), gap < f64::from(margin) - 1e-9, "{gap} {context:?}");
        }
        let Some(manifold) = found.map(|raw| raw.wrapped()) else { return };
        let normal = wide(manifold.normal());
        assert_near(-manifold.depth(), gap, &context);
        assert_near(normal.length(), 1.0, &context);
        assert_near(a.gap_along(pose_a, &b, pose_b, normal), gap, &context);
        for point in manifold.points() {
            let surface =
                |side: f64| (wide(point.position()) + normal * side * f64::from(point.depth())).as_vec2().into();
            assert!(point.depth() <= manifold.depth());
            assert!(a.gap_to_point(pose_a, surface(0.5)) < 3e-5, "{manifold:?} {context:?}");
            assert!(b.gap_to_point(pose_b, surface(-0.5)) < 3e-5, "{manifold:?} {context:?}");
        }
    });
}

#[test]
fn closest_points_lie_on_the_shapes_and_span_the_gap() {
    for_seeds(4_000, |dice| {
        let (a, pose_a, b, pose_b) = (dice.model(), dice.pose(8), dice.model(), dice.pose(8));
        let (closest, gap) = (closest_points(&a.shape, pose_a, &b.shape, pose_b).unwrap(), a.gap(pose_a, &b, pose_b));
        assert_near(closest.distance(), gap.max(0.0), &closest);
        assert_near(wide(closest.point_a()).distance(wide(closest.point_b())), gap.max(0.0), &closest);
        if gap > 0.0 {
            assert_near(a.gap_to_point(pose_a, closest.point_a()), 0.0, &closest);
            assert_near(b.gap_to_point(pose_b, closest.point_b()), 0.0, &closest);
        }
    });
}

#[test]
fn bounds_are_tight_and_reach_and_spine_hold_the_shape() {
    for_seeds(4_000, |dice| {
        let (model, pose) = (dice.model(), dice.pose(8));
        let bounds = model.shape.bounds(pose);
        for axis in 0..2 {
            let along = || model.at(pose).into_iter().map(|point| point[axis]);
            assert_near(bounds.min()[axis], along().fold(f64::MAX, f64::min) - model.radius, &model);
            assert_near(bounds.max()[axis], along().fold(f64::MIN, f64::max) + model.radius, &model);
        }
        for &point in &model.points {
            assert!(wide(point).length() + model.radius <= D2::reach(&model.shape).into());
            if let Some(spine) = D2::spine(&model.shape) {
                let axis = Shape::segment(spine.ends[0], spine.ends[1]).unwrap();
                let aside = distance(&axis, Pose::IDENTITY, &Shape::point(), point);
                assert!(aside + model.radius as f32 <= spine.radius + 1e-6, "{model:?}");
            }
        }
    });
}

#[test]
fn a_box_on_a_box_has_two_points_at_the_ends_of_the_shared_stretch() {
    let corners = |x: f32| [[-x, -1.0], [x, -1.0], [x, 1.0], [-x, 1.0]];
    let forms = |x: f32| [Shape::rect(2.0 * x, 2.0).unwrap(), Shape::polygon(&corners(x)).unwrap()];
    for (a, b) in forms(4.0).iter().flat_map(|a| forms(1.0).map(|b| (a, b))) {
        for (x, expected) in [(0.0, [-1.0, 1.0]), (3.5, [2.5, 4.0]), (-4.0, [-4.0, -3.0])] {
            for manifold in [contact(a, [0.0, 0.0], &b, [x, 1.75]), contact(&b, [x, 1.75], a, [0.0, 0.0])] {
                let mut points: Vec<_> = manifold.unwrap().points().map(|point| point.position()).collect();
                points.sort_by(|p, q| p[0].total_cmp(&q[0]));
                assert_eq!(points, expected.map(|x| [x, 0.875]));
            }
        }
    }
}

#[test]
fn polygons_of_many_corners_have_the_depth_of_their_circles() {
    let ring: Vec<_> = (0..1024).map(|k| Pose::new([0.0; 2], k as f32 * TAU / 1024.0).cos_sin()).collect();
    let disc = Shape::polygon(&ring).unwrap();
    for_seeds(50, |dice| {
        let pose = dice.pose(1);
        assert_near(
            contact(&disc, [0.0; 2], &disc, pose).unwrap().depth(),
            2.0 - wide(pose.position()).length(),
            &pose,
        );
    });
}

#[test]
fn winding_repeats_and_collinear_points_do_not_change_a_polygon() {
    let plain = Shape::polygon(&[(0.0, 0.0), (4.0, 0.0), (4.0, 2.0)]).unwrap();
    let untidy = [(2.0, 1.0), (4.0, 2.0), (4.0, 2.0), (4.0, 0.0), (1.0, 0.0), (-0.0, 0.0), (2.0, 1.0)];
    assert_eq!(Shape::polygon(&untidy).unwrap(), plain);
    assert_eq!(Shape::polygon(&[(1.0, 1.0), (2.0, 2.0), (3.0, 3.0)]), Shape::segment([3.0, 3.0], [1.0, 1.0]));
}

#[test]
fn bad_shapes_are_refused_by_name() {
    let dented = Shape::polygon(&[(0.0, 0.0), (8.0, 0.0), (8.0, 4.0), (4.0, 1.0), (0.0, 4.0)]).unwrap_err();
    assert_eq!(dented.to_string(), "polygon is not convex at point 3 (4, 1); use Shape::outline for concave shapes");
    let star = [0, 2, 4, 1, 3].map(|k| Pose::new([0.0; 2], k as f32 * TAU / 5.0).cos_sin());
    assert_eq!(Shape::polygon(&star).unwrap_err().kind(), ErrorKind::NotConvex);
    assert_eq!(Shape::circle(-1.0).unwrap_err().to_string(), "radius is -1; use a number from 0 to 1e9");
    assert_eq!(Shape::rect(1.0, f32::NAN).unwrap_err().kind(), ErrorKind::NotFinite);
    assert_eq!(Shape::segment([0.0, 2e9], [0.0; 2]).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(Shape::hull::<[f32; 2]>(&[]).unwrap_err().kind(), ErrorKind::InvalidValue);
    assert_eq!(Shape::polygon(&[[0.0; 2]; 1025]).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn quarter_turns_are_exact_and_other_rotations_are_normalised() {
    let turned = |radians| Pose::new([0.0; 2], radians).cos_sin();
    assert_eq!(
        [FRAC_PI_2, PI, -FRAC_PI_2, 3.0 * FRAC_PI_2].map(turned),
        [[0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [0.0, -1.0]]
    );
    assert_eq!(Pose::from_cos_sin([0.0; 2], [3e-30, 4e-30]).cos_sin(), [0.6, 0.8]);
    for_seeds(10_000, |dice| assert!(D2::check_pose(&Pose::new([0.0; 2], dice.size(1000))).is_ok()));
}

#[test]
fn a_rotation_is_the_nearest_cosine_and_sine() {
    for_seeds(100_000, |dice| {
        let radians = (dice.rng.f32() - 0.5) * 10f32.powi(dice.rng.i32(-12..12));
        let (found, (sin, cos)) = (wide(Pose::new([0.0; 2], radians).cos_sin()), f64::from(radians).sin_cos());
        let snapped = if found.x * found.y == 0.0 { f64::from(radians.abs()) } else { 0.0 };
        for (found, expected) in [(found.x, cos), (found.y, sin)] {
            let rounding = f64::from(f32::EPSILON) * (0.51 * expected.abs() + snapped);
            assert!((found - expected).abs() <= rounding + 1e-15 * f64::from(radians.abs().min(1e6)), "{radians}");
        }
    });
}

#[test]
fn a_bad_pose_is_refused_and_finds_nothing() {
    let circle = Shape::circle(1e9).unwrap();
    for pose in [
        Pose::from_cos_sin([0.0; 2], [0.0; 2]),
        Pose::new([0.0; 2], f32::NAN),
        [1.5e9, 0.0].into(),
        [f32::NAN; 2].into(),
    ] {
        assert!(D2::check_pose(&pose).is_err());
        assert!(!overlaps(&circle, pose, &circle, [0.0; 2]));
        assert_eq!(distance(&circle, pose, &circle, [0.0; 2]), f32::INFINITY);
    }
}

#[test]
fn segments_cross_where_they_have_no_gap() {
    for_seeds(20_000, |dice| {
        let [a0, a1, b0, b1] = [0; 4].map(|_| dice.point(2));
        let (a, b) = (Shape::segment(a0, a1).unwrap(), Shape::segment(b0, b1).unwrap());
        let gap = |a: &Shape, b: &Shape, at: [f32; 2]| distance(a, [0.0; 2], b, at);
        let ends = match segment_crossing(a0, a1, b0, b1) {
            Some(Crossing::Point(point)) => vec![point],
            Some(Crossing::Stretch(from, to)) => vec![from, to],
            _ => vec![],
        };
        assert_eq!(ends.is_empty(), gap(&a, &b, [0.0; 2]) > 0.0);
        assert!(ends.iter().all(|&end| gap(&a, &Shape::point(), end).max(gap(&b, &Shape::point(), end)) < 1e-6));
    });
    let stretch = segment_crossing([1.0, 5.0], [1.0, 0.0], [1.0, 2.0], [1.0, 9.0]);
    assert_eq!(stretch, Some(Crossing::Stretch([1.0, 5.0], [1.0, 2.0])));
}
