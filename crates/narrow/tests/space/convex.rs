//! Two convex shapes at rest.

use crate::model::{Model, for_all, scatter, wide};
use glam::{DVec3, Vec3};
use raak_narrow::d3::{self, D3, Pose, Shape};
use raak_narrow::internal::{Geometry, RawManifold};

#[test]
fn the_normal_and_depth_are_the_shortest_way_apart() {
    for_all(400, |setting, rng| {
        let (a, b) = (setting.body(rng, 1.0), setting.body(rng, 1.0));
        let manifold = a.contact(&b, f32::MAX).unwrap();
        let (gap, normal) = (-f64::from(manifold.depth()), wide(manifold.normal()));
        let (along, best) = (a.model.separation(&b.model, normal), a.model.gap(&b.model));
        assert!((normal.length() - 1.0).abs() < 2e-7, "{a:?} {b:?} {manifold:?}");
        assert!((gap - along).abs() < setting.fine(), "{gap} {along} {a:?} {b:?}");
        assert!(gap > best - setting.fine(), "{gap} {best} {a:?} {b:?}");
        assert!((b.contact(&a, f32::MAX).unwrap().depth() - manifold.depth()).abs() < setting.fine() as f32);
        assert_eq!(d3::overlaps(&a.shape, a.pose, &b.shape, b.pose), gap < 0.0);
        if setting.lattice {
            assert!(gap == 0.0 || gap.abs() > 1e-5, "a touch has a gap of {gap}: {a:?} {b:?}");
        }
    });
}

#[test]
fn contact_points_lie_between_the_surfaces() {
    for_all(300, |setting, rng| {
        let (a, b) = (setting.body(rng, 1.0), setting.body(rng, 1.0));
        let Some(manifold) = a.contact(&b, 0.1 * setting.unit) else { return };
        for point in manifold.points() {
            let half = wide(manifold.normal()) * f64::from(0.5 * point.depth());
            let (on_a, on_b) = (wide(point.position()) + half, wide(point.position()) - half);
            let outside = a.model.gap_to(on_a).max(b.model.gap_to(on_b));
            assert!(outside < setting.coarse(), "{outside} {a:?} {b:?} {manifold:?}");
            assert!(point.depth() <= manifold.depth() && point.depth() >= -0.1 * setting.unit);
        }
    });
}

#[test]
fn closest_points_are_on_the_shapes_and_as_far_apart_as_the_distance() {
    for_all(300, |setting, rng| {
        let (a, b) = (setting.body(rng, 2.0), setting.body(rng, 2.0));
        let closest = d3::closest_points(&a.shape, a.pose, &b.shape, b.pose).unwrap();
        let (on_a, on_b) = (wide(closest.point_a()), wide(closest.point_b()));
        assert!((on_a.distance(on_b) - f64::from(closest.distance())).abs() < setting.coarse());
        assert_eq!(closest.distance(), (-a.contact(&b, f32::MAX).unwrap().depth()).max(0.0));
        if !d3::overlaps(&a.shape, a.pose, &b.shape, b.pose) {
            let off = a.model.gap_to(on_a).abs().max(b.model.gap_to(on_b).abs());
            assert!(off < setting.coarse(), "{off} {a:?} {b:?} {closest:?}");
        }
    });
}

#[test]
fn a_margin_only_decides_whether_there_is_a_contact() {
    for_all(1000, |setting, rng| {
        let (a, b) = (setting.body(rng, 2.0), setting.body(rng, 1.0));
        let (depth, margin) = (a.contact(&b, f32::MAX).unwrap().depth(), setting.vector(rng, 1.0).x);
        assert_eq!(a.contact(&b, margin).map(|found| found.depth()), (depth > -margin).then_some(depth));
        assert!(a.contact(&b, -depth).is_none());
    });
}

#[test]
fn bounds_reach_and_spine_hold_the_shape() {
    for_all(500, |setting, rng| {
        let (shape, local) = setting.shape(rng);
        let pose = setting.pose(rng, 3.0);
        let (model, bounds) = (local.at(&pose), shape.bounds(pose));
        for axis in DVec3::AXES {
            assert!((wide(bounds.max()).dot(axis) - model.height(axis)).abs() < setting.coarse());
            assert!((wide(bounds.min()).dot(axis) + model.height(-axis)).abs() < setting.coarse());
        }
        let direction = scatter(rng, 1.0).as_dvec3().normalize();
        assert!(local.height(direction) <= f64::from(D3::reach(&shape)));
        if let Some(spine) = D3::spine(&shape) {
            let capsule = Model { radius: spine.radius.into(), ..Model::of(spine.ends.map(|end| end.as_dvec3())) };
            assert!(local.height(direction) <= capsule.height(direction) + 1e-12);
        }
    });
}

#[test]
fn spheres_use_the_arithmetic_that_a_world_batches() {
    for_all(100, |setting, rng| {
        let ([a, b], radii) = ([(); 2].map(|()| setting.pose(rng, 1.0)), setting.vector(rng, 2.0).abs());
        let found = d3::contact(&Shape::sphere(radii.x).unwrap(), a, &Shape::sphere(radii.y).unwrap(), b);
        let batched = RawManifold::<D3>::of_balls(a.position().into(), radii.x, b.position().into(), radii.y);
        assert_eq!(found, (batched.depth() > 0.0).then(|| batched.wrapped()));
    });
}

#[test]
fn stacked_cubes_touch_at_four_corners() {
    let cube = Shape::cuboid(2.0, 2.0, 2.0).unwrap();
    let corners: Vec<_> = (0..8).map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 })).collect();
    for shape in [cube.clone(), Shape::hull(&corners).unwrap()] {
        let manifold = d3::contact(&cube, [0.0; 3], &shape, [0.0, 0.0, 1.9]).unwrap();
        assert_eq!((manifold.normal(), manifold.depth()), ([0.0, 0.0, 1.0], 2.0 - 1.9));
        let spots: Vec<_> = manifold.points().map(|point| Vec3::from(point.position()).abs()).collect();
        assert_eq!(spots, [Vec3::new(1.0, 1.0, 0.95); 4]);
    }
}

#[test]
fn a_flat_floor_gives_its_exact_normal_to_any_shape() {
    let corners = [[-9.0, 0.0, -9.0], [9.0, 0.0, -8.0], [7.0, 0.0, 9.0], [-9.0, 0.0, 9.0], [0.0, -5.0, 0.0]];
    let floors =
        [Shape::cuboid(30.0, 2.0, 30.0), Shape::cylinder(12.0, 2.0)].map(|it| it.unwrap().offset([0.0, -1.0, 0.0]));
    let floors = floors.into_iter().chain([Shape::hull(&corners)]).map(Result::unwrap).collect::<Vec<_>>();
    for_all(200, |setting, rng| {
        let setting = crate::model::Setting { unit: 1.0, centre: Vec3::ZERO, ..*setting };
        let body = setting.body(rng, 1.0);
        let [x, y, z] = body.pose.position();
        let sunk = y + body.model.height(-DVec3::Y) as f32 - (rng.f32() - 0.5) * 0.01;
        let body = crate::model::Body { pose: Pose::new([x, sunk, z], body.pose.rotation()), ..body };
        for floor in &floors {
            let floor = crate::model::Body { shape: floor.clone(), pose: Pose::IDENTITY, model: Model::of([]) };
            assert_eq!(floor.contact(&body, 0.1).unwrap().normal(), [0.0, 1.0, 0.0], "{floor:?} {body:?}");
        }
    });
}
