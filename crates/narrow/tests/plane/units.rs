//! Answers do not depend on the unit of length or on the distance from the origin, and no number breaks them.

use crate::casts::moved;
use crate::model::{Dice, for_seeds, wide};
use crate::parts::any_shape;
use raak_narrow::d2::*;

/// Depth or minus the distance, then the times of a cast and of a ray; 2 is a miss and -1 a start inside.
fn answers(a: &Shape, pose_a: Pose, delta: [f32; 2], b: &Shape, pose_b: Pose, unit: f32) -> [f32; 3] {
    let depth = contact(a, pose_a, b, pose_b).map_or_else(|| -distance(a, pose_a, b, pose_b), |found| found.depth());
    let time = |hit: Option<Hit>| hit.map_or(2.0, |hit| if hit.started_inside() { -1.0 } else { hit.time() });
    let hits = [cast_shape(a, pose_a, delta, b, pose_b), cast_ray(pose_a.position(), delta, b, pose_b)];
    [(depth / unit).max(-99.0), time(hits[0]), time(hits[1])]
}

fn are_alike(first: [f32; 3], second: [f32; 3]) -> bool {
    (first[0] > 0.0) == (second[0] > 0.0) && (0..3).all(|k| (first[k] - second[k]).abs() < 1e-4)
}

#[test]
fn a_scene_gives_the_same_answers_at_any_scale() {
    for_seeds(3_000, |dice| {
        let (a, pose_a, b, pose_b) = (any_shape(dice), dice.pose(7), any_shape(dice), dice.pose(2));
        let (delta, unit) = (dice.point(12), 2f32.powi(dice.rng.i32(-26..=24)));
        let shape = |shape: &Shape| shape.scaled([unit; 2]).unwrap();
        let pose = |pose: Pose| Pose::from_cos_sin(pose.position().map(|x| x * unit), pose.cos_sin());
        let plain = answers(&a, pose_a, delta, &b, pose_b, 1.0);
        let scaled = answers(&shape(&a), pose(pose_a), delta.map(|x| x * unit), &shape(&b), pose(pose_b), unit);
        assert!(are_alike(plain, scaled), "{plain:?} {scaled:?} {unit} {:?}", (a, pose_a, delta, b, pose_b));
    });
}

#[test]
fn a_scene_gives_the_same_answers_far_from_the_origin() {
    for_seeds(3_000, |dice| {
        dice.lattice = true;
        let (a, pose_a, b, pose_b) = (any_shape(dice), dice.pose(7), any_shape(dice), dice.pose(2));
        let (delta, far) = (dice.point(12), dice.point(4_000_000));
        let near = answers(&a, pose_a, delta, &b, pose_b, 1.0);
        let at = |far| answers(&a, moved(pose_a, far, 1.0), delta, &b, moved(pose_b, far, 1.0), 1.0);
        let context = (near, far, &a, pose_a, delta, &b, pose_b);
        assert_eq!(at(far)[0], near[0], "{context:?}");
        // Further out, the rounding of a position is enough to make a shallow hit a graze.
        let found = at(far.map(|x| (x / 8_000.0).round()));
        assert!(are_alike(found, near), "{found:?} {context:?}");
    });
}

#[test]
fn a_small_shape_meets_a_huge_one_as_finely_as_its_position_allows() {
    for_seeds(4_000, |dice| {
        let (small, pose, half) = (dice.model(), dice.pose(3), 10f32.powi(dice.rng.i32(2..=7)));
        let corners = [[-half, -8.0], [half, -8.0], [half, 0.0], [-half, 0.0]];
        let floors = [
            (Shape::rect(2.0 * half, 8.0), [0.0, -4.0]),
            (Shape::capsule([-half, 0.0], [half, 0.0], 4.0), [0.0, -4.0]),
            (Shape::polygon(&corners), [0.0; 2]),
            (Shape::outline(&corners), [0.0; 2]),
        ];
        let lowest = small.at(pose).iter().map(|point| point.y).fold(f64::MAX, f64::min) - small.radius;
        for (floor, at) in floors.map(|(floor, at)| (floor.unwrap(), at)) {
            let context = (lowest, &small.shape, pose, &floor);
            let found = contact(&floor, at, &small.shape, pose);
            if lowest.abs() > 1e-5 && lowest > -2.0 {
                assert_eq!(found.map(|found| found.normal()), (lowest < 0.0).then_some([0.0, 1.0]), "{context:?}");
                assert!(found.is_none_or(|found| (f64::from(found.depth()) + lowest).abs() < 1e-5), "{context:?}");
            }
            if lowest > 1e-5 {
                let hit = cast_shape(&small.shape, pose, [5.0, -10.0], &floor, at).unwrap();
                let stop = f64::from(pose.position()[1]) - lowest;
                assert!((f64::from(hit.time()) * 10.0 - lowest).abs() < 1e-5, "{hit:?} {context:?}");
                assert!((wide(hit.position()).y - stop).abs() < 2e-5, "{hit:?} {context:?}");
            }
        }
    });
}

fn extreme(dice: &mut Dice) -> f32 {
    dice.rng.choice([1e-44, 1e-38, 1e-30, 1e-20, 1e-14, 1e-7, 1.0, 1.0, 1e4, 5e7]).unwrap()
}

#[test]
fn extreme_sizes_give_finite_answers_and_unit_normals() {
    for_seeds(3_000, |dice| {
        let shared = extreme(dice);
        let unit = |dice: &mut Dice| if dice.rng.u8(..3) == 0 { extreme(dice) } else { shared };
        let shape = |dice: &mut Dice| {
            let (width, is_even) = (unit(dice), dice.rng.u8(..4) > 0);
            any_shape(dice).scaled([width, if is_even { width } else { unit(dice) }])
        };
        let (Ok(a), Ok(b)) = (shape(dice), shape(dice)) else { return };
        let [pose_a, pose_b, end] = [0; 3].map(|_| {
            let (pose, unit) = (dice.pose(5), unit(dice));
            Pose::from_cos_sin(pose.position().map(|x| x * unit), pose.cos_sin())
        });
        let speed = if dice.rng.u8(..8) == 0 { 2.5e37 } else { unit(dice) };
        let delta = dice.point(12).map(|x| x * speed);
        let context = (&a, pose_a, delta, end, &b, pose_b);
        let is_unit = |normal| (wide(normal).length() - 1.0).abs() < 1e-5;
        if let Some(found) = contact(&a, pose_a, &b, pose_b) {
            let are_finite = found.points().all(|point| wide(point.position()).is_finite() && point.depth() > 0.0);
            assert!(is_unit(found.normal()) && are_finite && found.depth().is_finite(), "{found:?} {context:?}");
        }
        assert!(distance(&a, pose_a, &b, pose_b) >= 0.0, "{context:?}");
        let hits = [
            cast_shape(&a, pose_a, delta, &b, pose_b),
            cast_ray(pose_a.position(), delta, &b, pose_b),
            time_of_impact(&a, pose_a, end, &b, pose_b, pose_b),
        ];
        for hit in hits.into_iter().flatten() {
            let are_finite = (wide(hit.point()) + wide(hit.position())).is_finite();
            assert!(is_unit(hit.normal()) && are_finite && (0.0..=1.0).contains(&hit.time()), "{hits:?} {context:?}");
        }
    });
}
