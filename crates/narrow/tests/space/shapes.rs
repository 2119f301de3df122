//! Building shapes and poses, and what is refused.

use crate::model::{Model, Setting, for_all, scatter, wide};
use fastrand::Rng;
use glam::Vec3;
use raak_narrow::d3::{self, D3, Pose, Shape};
use raak_narrow::internal::Geometry;
use raak_narrow::{Error, ErrorKind};

#[test]
fn bad_input_is_refused_by_name() {
    let refused = |result: Result<Shape, Error>, kind, words: &str| {
        let error = result.unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    };
    let (corners, ball) = ([Vec3::ZERO, Vec3::X, Vec3::Z], Shape::sphere(1.0).unwrap());
    refused(Shape::sphere(-1.0), ErrorKind::InvalidValue, "radius is -1");
    refused(Shape::cuboid(1.0, f32::NAN, 1.0), ErrorKind::NotFinite, "size y");
    refused(Shape::cylinder(1.0, 2e9), ErrorKind::LimitExceeded, "height is 2e9");
    refused(Shape::hull::<Vec3>(&[]), ErrorKind::InvalidValue, "0 points");
    refused(Shape::hull(&[Vec3::ZERO, Vec3::INFINITY]), ErrorKind::NotFinite, "point 1");
    refused(Shape::mesh(&corners, &[[0, 1, 2], [0, 3, 1]]), ErrorKind::OutOfRange, "triangle 1 names vertex 3");
    refused(Shape::mesh(&corners, &[[0, 1, 1]]), ErrorKind::InvalidValue, "area");
    refused(Shape::height_field(&[0.0; 5], 2, [1.0; 2]), ErrorKind::InvalidValue, "5 heights");
    refused(Shape::height_field(&[0.0; 4], 0, [1.0; 2]), ErrorKind::InvalidValue, "rows of 0");
    refused(Shape::height_field(&[0.0; 4], 2, [1.0, -1.0]), ErrorKind::InvalidValue, "cell size z");
    refused(Shape::height_field(&[0.0, 0.0, f32::NAN, 0.0], 2, [1.0; 2]), ErrorKind::NotFinite, "height 2");
    refused(Shape::compound::<Pose>(&[]), ErrorKind::InvalidValue, "0 parts");
    refused(ball.offset(Pose::new([0.0; 3], [0.0; 4])), ErrorKind::InvalidValue, "rotation");
    let field = Shape::height_field(&[0.0; 4], 2, [10.0; 2]).unwrap();
    refused(field.scaled([1.0, 1.0, 2e8]), ErrorKind::LimitExceeded, "far corner");
    refused(field.scaled([1e-30; 3]).unwrap().scaled([1.0, 1e-30, 1.0]), ErrorKind::InvalidValue, "flat");
    refused(ball.scaled([0.0; 3]), ErrorKind::InvalidValue, "scale");
    let many = Shape::compound(&vec![(ball, [0.0; 3]); 1000]).unwrap();
    refused(Shape::compound(&vec![(many, [0.0; 3]); 100_000]), ErrorKind::LimitExceeded, "65537 parts or more");
    let rng = &mut Rng::with_seed(1);
    let round: Vec<_> = (0..5000).map(|_| scatter(rng, 1.0).normalize()).collect();
    refused(Shape::hull(&round), ErrorKind::LimitExceeded, "4096 corners");
}

#[test]
fn an_oval_is_within_a_hundredth_of_its_radius() {
    for_all(60, |setting, rng| {
        let body = Setting { centre: Vec3::ZERO, ..*setting }.body(rng, 1.0);
        let factors = Vec3::new(0.5, rng.choice([3.0, -1.0]).unwrap(), 2.0);
        let oval = body.shape.offset(body.pose).unwrap().scaled(factors).unwrap();
        for _ in 0..10 {
            let turn = Pose::new([0.0; 3], scatter(rng, 1.0).extend(rng.f32()));
            // The x axis of the world, as the shape saw it before the scale.
            let direction = wide(turn.to_local(Vec3::X)) * factors.as_dvec3();
            let lack = body.model.height(direction.normalize()) - wide(oval.bounds(turn).max()).x / direction.length();
            let allowed = 0.01 * (body.model.radius + body.model.disc.length());
            assert!((-setting.fine()..=allowed + setting.fine()).contains(&lack), "{lack} for {body:?}");
        }
    });
}

#[test]
fn a_hull_reaches_as_far_as_its_points_however_they_lie() {
    for_all(60, |setting, rng| {
        let squash = rng.choice([[1.0; 3], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 1e-6, 1.0]]).unwrap();
        let pose = setting.pose(rng, 1.0);
        let point = |_| pose.to_world(setting.vector(rng, 2.0) * Vec3::from(squash));
        let points: Vec<_> = (0..150).map(point).collect();
        let (hull, model) = (Shape::hull(&points).unwrap(), Model::of(points.iter().copied().map(wide)));
        for &point in &points[..20] {
            assert!(d3::distance(&hull, Pose::IDENTITY, &Shape::point(), point) == 0.0, "{point:?} {hull:?}");
            let from = Vec3::from(point) + scatter(rng, 1.0).normalize() * 16.0 * setting.unit;
            let toward = model.points.iter().sum::<glam::DVec3>().as_vec3() / 150.0 - from;
            if let Some(hit) = d3::cast_ray(from, toward * 2.0, &hull, Pose::IDENTITY) {
                let off = d3::distance(&hull, Pose::IDENTITY, &Shape::point(), hit.point());
                assert!(f64::from(off) < setting.coarse(), "{off} {hit:?} {hull:?}");
            }
        }
    });
}

#[test]
fn a_unit_quaternion_keeps_its_bits_and_others_are_normalised() {
    let rng = &mut Rng::with_seed(2);
    for scale in [1e-30, 0.5, 1.0, 1e30].repeat(100) {
        let given = scatter(rng, 1.0).extend(1.0);
        let pose = Pose::new([1.0, 2.0, 3.0], given * scale);
        assert!(given.normalize().distance(pose.rotation().into()) < 3e-7 && D3::check_pose(&pose).is_ok());
        assert_eq!(Pose::new(pose.position(), given.normalize()).rotation(), given.normalize().to_array());
    }
}

#[test]
fn a_query_on_a_bad_pose_finds_nothing() {
    let ball = Shape::sphere(1.0).unwrap();
    let bad = [[f32::NAN; 3], [2e9, 0.0, 0.0]].map(Pose::from);
    for pose in bad.into_iter().chain([0.0, f32::NAN, f32::INFINITY].map(|part| Pose::new([0.0; 3], [part; 4]))) {
        assert!(D3::check_pose(&pose).is_err() && !d3::overlaps(&ball, pose, &ball, pose));
        assert_eq!(d3::distance(&ball, pose, &ball, Pose::IDENTITY), f32::INFINITY);
        assert_eq!(d3::cast_ray([0.0; 3], [1.0; 3], &ball, pose), None);
    }
    assert_eq!(d3::cast_ray([0.0; 3], [f32::NAN; 3], &ball, Pose::IDENTITY), None);
}

#[test]
fn poses_turn_the_shorter_way_at_a_steady_rate() {
    let yaw = |radians: f32| Pose::from_axis_angle([radians, 0.0, 0.0], [0.0, 2.0, 0.0], radians);
    let (from, to) = (yaw(0.5), yaw(0.5 + 1.5 * std::f32::consts::PI));
    let seen = D3::rotate(&D3::interpolate(&from, &to, 0.25), Vec3::X);
    assert!(seen.distance(D3::rotate(&yaw(0.5 - std::f32::consts::FRAC_PI_8), Vec3::X)) < 1e-6);
    assert_eq!([0.0, 1.0].map(|time| D3::interpolate(&from, &to, time)), [from, to]);
    assert!((D3::turn(&from, &to) - 2f32.sqrt()).abs() < 1e-6 && D3::turn(&to, &to) == 0.0);
    let point = Vec3::new(1.0, 2.0, 3.0);
    let twice_offset = Shape::point().offset(point).and_then(|shape| shape.offset(to)?.offset(from)).unwrap();
    assert!(d3::distance(&twice_offset, Pose::IDENTITY, &Shape::point(), from.to_world(to.to_world(point))) < 2e-6);
    assert!(point.distance(from.to_local(from.to_world(point)).into()) < 1e-6);
}

#[test]
fn extreme_sizes_give_finite_answers() {
    let rng = &mut Rng::with_seed(3);
    let draw = |rng: &mut Rng| {
        let unit = rng.choice([1e-42, 1e-30, 1e-12, 1e-3, 1.0, 1e4, 1e8]).unwrap();
        let setting = crate::model::Setting { unit, centre: Vec3::ZERO, lattice: false };
        crate::parts::assembly(&setting, rng, 2.0).whole
    };
    for _ in 0..1500 {
        let (a, b, length) = (draw(rng), draw(rng), rng.choice([1e-40, 1e-9, 1.0, 1e9, 3e38]).unwrap());
        let is_unit = |normal: [f32; 3]| (wide(normal).length() - 1.0).abs() < 1e-6;
        let manifold = a.contact(&b, 1.0);
        assert!(
            manifold.is_none_or(|it| is_unit(it.normal()) && it.points().all(|it| wide(it.position()).is_finite()))
        );
        assert!(d3::distance(&a.shape, a.pose, &b.shape, b.pose).is_finite());
        let hit = d3::cast_shape(&a.shape, a.pose, scatter(rng, 1.0) * length, &b.shape, b.pose);
        let is_sound = |hit: d3::Hit| is_unit(hit.normal()) && (wide(hit.point()) + wide(hit.position())).is_finite();
        assert!(hit.is_none_or(|hit| is_sound(hit) && (0.0..=1.0).contains(&hit.time())), "{hit:?} {a:?} {b:?}");
    }
}
