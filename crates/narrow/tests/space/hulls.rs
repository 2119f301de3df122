//! Hulls of many corners, against their points.

use crate::model::{scatter, wide};
use fastrand::Rng;
use glam::Vec3;
use raak_narrow::d3::{self, Pose, Shape};
use std::f32::consts::TAU;

fn ring(count: u32, radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    (0..count)
        .map(move |k| TAU * k as f32 / count as f32)
        .map(move |a| Vec3::new(radius * a.cos(), y, radius * a.sin()))
}

#[test]
fn each_face_of_a_large_hull_rests_on_its_furthest_point() {
    let rng = &mut Rng::with_seed(1);
    let clouds: [Vec<Vec3>; 4] = [
        (0..3000).map(|_| scatter(rng, 1.0).normalize()).collect(),
        (0..3000).map(|_| scatter(rng, 4.0).round() / 4.0).collect(),
        ring(700, 1.0, -0.5).chain(ring(700, 1.0, 0.5)).collect(),
        ring(1500, 1.0, -0.5).chain([Vec3::Y]).collect(),
    ];
    for (cloud, tilt) in clouds.iter().flat_map(|cloud| [(cloud, 0.0), (cloud, 0.7)]) {
        let tilt = Pose::from_axis_angle([0.0; 3], [1.0, 0.2, 0.4], tilt);
        let points: Vec<_> = cloud.iter().map(|&point| tilt.to_world(point)).collect();
        let hull = Shape::hull(&points).unwrap();
        for _ in 0..100 {
            let from = scatter(rng, 1.0).normalize() * 4.0;
            let hit = d3::cast_ray(from, -from, &hull, Pose::IDENTITY).unwrap();
            let above = points.iter().map(|&point| (wide(point) - wide(hit.point())).dot(wide(hit.normal())));
            assert!(above.fold(f64::MIN, f64::max).abs() < 1e-6, "{hit:?}");
            // The distance uses the corners alone, so this fails if a face is missing.
            assert!(d3::distance(&hull, Pose::IDENTITY, &Shape::cuboid(1e-6, 1e-6, 1e-6).unwrap(), hit.point()) < 1e-6);
        }
    }
}

#[test]
fn a_cylinder_on_a_nearly_flat_hull_sinks_by_its_height() {
    let tilt = Pose::from_axis_angle([0.0; 3], [0.2, 0.5, 1.0], 0.6);
    let disc = Shape::hull(&ring(500, 8.0, 0.0).map(|point| tilt.to_world(point)).collect::<Vec<_>>()).unwrap();
    let (cylinder, up) = (Shape::cylinder(0.5, 2.0).unwrap(), wide(tilt.to_world(Vec3::Y)));
    for x in -5..=5 {
        let pose = Pose::new(tilt.to_world([x as f32, 0.9, 1.0]), tilt.rotation());
        let found = d3::contact(&disc, Pose::IDENTITY, &cylinder, pose).unwrap();
        assert!((found.depth() - 0.1).abs() < 1e-5 && wide(found.normal()).distance(up) < 1e-5, "{found:?}");
    }
}

#[test]
fn a_ray_misses_a_plate_beyond_its_rim_however_nearly_flat_it_is() {
    for bend in [0.0, 1e-20, 1e-14, 1e-12, 1e-9] {
        let plate = Shape::hull(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, bend, 1.0], [0.0, 0.0, 1.0]]).unwrap();
        let hits = |x: f32, z: f32| d3::cast_ray([x, 1.0, z], [0.0, -2.0, 0.0], &plate, [0.0; 3]).is_some();
        for (along, is_hit) in [(-1e-6, false), (0.0, true), (0.3, true), (1.0, true), (1.000001, false)] {
            assert_eq!([hits(along, 0.5), hits(0.5, along)], [is_hit; 2], "{bend} {along}");
        }
    }
}
