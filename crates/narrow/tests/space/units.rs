//! Answers do not depend on the unit of length or on the distance from the origin.

use crate::model::{Body, Setting, for_all};
use crate::parts::assembly;
use glam::Vec3;
use raak_narrow::d3::{self, Hit, Pose, Shape};

/// Depth or minus the distance, then the times of a cast and of a ray; 2 is a miss and -1 a start inside.
fn answers(a: &Body, delta: Vec3, b: &Body, unit: f32, shift: Vec3) -> [f32; 3] {
    let [(a, pose_a), (b, pose_b)] = [a, b].map(|Body { shape, pose, .. }| {
        let shape = if unit == 1.0 { shape.clone() } else { shape.scaled([unit; 3]).unwrap() };
        (shape, Pose::new(Vec3::from(pose.position()) * unit + shift, pose.rotation()))
    });
    let depth = d3::contact(&a, pose_a, &b, pose_b).map(|found| found.depth());
    let time = |hit: Option<Hit>| hit.map_or(2.0, |hit| if hit.started_inside() { -1.0 } else { hit.time() });
    [
        depth.unwrap_or_else(|| -d3::distance(&a, pose_a, &b, pose_b)) / unit,
        time(d3::cast_shape(&a, pose_a, delta * unit, &b, pose_b)),
        time(d3::cast_ray(pose_a.position(), delta * unit, &b, pose_b)),
    ]
}

#[test]
fn a_scene_gives_the_same_answers_at_any_scale_and_far_from_the_origin() {
    for_all(300, |setting, rng| {
        let setting = Setting { unit: 1.0, centre: Vec3::ZERO, ..*setting };
        let (a, b) = (assembly(&setting, rng, 3.0).whole, assembly(&setting, rng, 1.0).whole);
        let delta = setting.vector(rng, 2.0) - Vec3::from(a.pose.position());
        let plain = answers(&a, delta, &b, 1.0, Vec3::ZERO);
        let unit = 2f32.powi(rng.i32(-26..=24));
        let scaled = answers(&a, delta, &b, unit, Vec3::ZERO);
        let are_alike = (plain[0] > 0.0) == (scaled[0] > 0.0) && (0..3).all(|k| (plain[k] - scaled[k]).abs() < 1e-4);
        assert!(are_alike, "{plain:?} {scaled:?} {unit} {a:?} {delta} {b:?}");
        if setting.lattice {
            let far = answers(&a, delta, &b, 1.0, setting.vector(rng, 4e6));
            assert_eq!(far[0], plain[0], "{a:?} {b:?}");
        }
    });
}

#[test]
fn a_small_shape_meets_a_huge_one_as_finely_as_its_position_allows() {
    for_all(200, |setting, rng| {
        let setting = Setting { unit: 1.0, centre: Vec3::ZERO, ..*setting };
        let (small, half) = (setting.body(rng, 2.0), 10f32.powi(rng.i32(2..=6)));
        let top = [[-half, 0.0, -half], [-half, 0.0, half], [half, 0.0, half], [half, 0.0, -half]];
        let floors = [
            (Shape::cuboid(2.0 * half, 16.0, 2.0 * half), -8.0),
            (Shape::cylinder(half, 16.0), -8.0),
            (Shape::hull(&[top, top.map(|[x, _, z]| [x, -16.0, z])].concat()), 0.0),
            (Shape::mesh(&[top[0], top[1], [half, 0.0, 0.0]], &[[0, 1, 2]]), 0.0),
        ];
        let [lowest, highest] = [-1.0, 1.0].map(|side| side * small.model.height(glam::DVec3::Y * side));
        for (floor, at) in floors.map(|(floor, y)| (floor.unwrap(), [0.0, y, 0.0])) {
            let found = d3::contact(&floor, at, &small.shape, small.pose);
            let scene = || format!("{lowest} {found:?} {small:?} {floor:?}");
            if lowest.abs() > 1e-4 && highest > 1e-3 - lowest {
                assert_eq!(found.map(|found| found.normal()), (lowest < 0.0).then_some([0.0, 1.0, 0.0]), "{}", scene());
                assert!(found.is_none_or(|found| (f64::from(found.depth()) + lowest).abs() < 1e-5), "{}", scene());
            }
            if lowest > 1e-4 {
                let hit = d3::cast_shape(&small.shape, small.pose, [5.0, -10.0, 2.0], &floor, at).unwrap();
                assert!((f64::from(hit.time()) * 10.0 - lowest).abs() < 3e-5, "{hit:?} {}", scene());
                assert_eq!(hit.normal(), [0.0, 1.0, 0.0], "{}", scene());
            }
        }
    });
}
