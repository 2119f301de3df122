//! Holes and edits in height fields, one-sided surfaces, hit triangles, meshes in compounds, and cones.

use crate::model::{Setting, for_all, scatter};
use fastrand::Rng;
use glam::Vec3;
use raak_narrow::ErrorKind;
use raak_narrow::d3::{self, D3, Pose, Shape};
use raak_narrow::internal::Geometry;

const ORIGIN: [f32; 3] = [0.0; 3];

/// Faces up, from -2 to 2.
fn square() -> Shape {
    let corners = [[-2.0, 0.0, -2.0], [2.0, 0.0, -2.0], [2.0, 0.0, 2.0], [-2.0, 0.0, 2.0]];
    Shape::mesh(&corners, &[[0, 2, 1], [0, 3, 2]]).unwrap()
}

#[cfg(feature = "serde")]
fn check_saving(shape: &Shape) {
    let loaded: Shape = postcard::from_bytes(&postcard::to_allocvec(shape).unwrap()).unwrap();
    assert_eq!((&loaded, D3::fingerprint(&loaded)), (shape, D3::fingerprint(shape)));
}

#[cfg(not(feature = "serde"))]
fn check_saving(_: &Shape) {}

#[test]
fn an_edited_field_with_holes_is_the_mesh_of_its_other_cells() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (columns, rows) = [(rng.u32(2..80), rng.u32(2..20)), (17, 33), (3, 65)][rng.usize(..3)];
        let mut heights: Vec<_> = (0..columns * rows).map(|_| rng.f32()).collect();
        let build = |heights: &[f32]| Shape::height_field(heights, columns as usize, [1.0, 0.5]).unwrap();
        let (mut field, first) = (build(&heights), heights.clone());
        let before = field.clone();
        for _ in 0..10 {
            let (x, z) = (rng.u32(..columns), rng.u32(..rows));
            let (wide, long) = (rng.u32(1..=columns - x), rng.u32(1..=rows - z).min(3));
            let patch: Vec<_> = (0..wide * long).map(|_| 8.0 * rng.f32() - 4.0).collect();
            field.set_heights([x, z], &patch, wide as usize).unwrap();
            (0..)
                .zip(patch)
                .for_each(|(k, height)| heights[((z + k / wide) * columns + x + k % wide) as usize] = height);
        }
        assert_eq!((&field, &before), (&build(&heights), &build(&first)));
        assert_eq!(field.bounds(ORIGIN), build(&heights).bounds(ORIGIN));

        let mut triangles = Vec::new();
        for (x, z) in (0..rows - 1).flat_map(|z| (0..columns - 1).map(move |x| (x, z))) {
            let (is_hole, near) = (x + z > 0 && rng.u8(..3) == 0, z * columns + x);
            field.set_hole([x, z], true).and_then(|()| field.set_hole([x, z], is_hole)).unwrap();
            assert_eq!((field.is_hole([x, z]), field.height([x, z])), (Some(is_hole), Some(heights[near as usize])));
            let far = near + columns + 1;
            triangles.extend(if is_hole { [[0; 3]; 2] } else { [[near, far, near + 1], [near, far - 1, far]] });
        }
        check_saving(&field);
        let points = (0..).zip(&heights).map(|(k, &y)| Vec3::new((k % columns) as f32, y, (k / columns) as f32 * 0.5));
        let (points, ball) = (points.collect::<Vec<_>>(), Shape::sphere(0.2).unwrap());
        let mesh = Shape::mesh(&points, &triangles).unwrap();
        for _ in 0..100 {
            let (from, delta) = (points[rng.usize(..points.len())] + scatter(rng, 1.0), scatter(rng, 3.0));
            let answers = |shape: &Shape| {
                let ray = d3::cast_ray(from, delta, shape, ORIGIN).map(|hit| (hit.time(), hit.triangle(shape, ORIGIN)));
                let cast = d3::cast_shape(&ball, from, delta, shape, ORIGIN).map(|hit| hit.time());
                (ray, cast, d3::distance(&ball, from, shape, ORIGIN))
            };
            assert_eq!(answers(&field), answers(&mesh), "{seed} {from} {delta}");
        }
    }
}

#[test]
fn bad_edits_of_a_field_are_refused_and_change_nothing() {
    let mut field = Shape::height_field(&[0.0; 6], 3, [1.0; 2]).and_then(|it| it.scaled([1.0, 100.0, 1.0])).unwrap();
    let before = field.clone();
    let results = [
        (field.set_height([3, 0], 1.0), ErrorKind::OutOfRange),
        (field.set_heights([u32::MAX, 0], &[1.0; 2], 2), ErrorKind::OutOfRange),
        (field.set_heights([0, 0], &[1.0; 3], 2), ErrorKind::InvalidValue),
        (field.set_heights([0, 0], &[1.0], 0), ErrorKind::InvalidValue),
        (field.set_heights([0, 0], &[1.0, f32::NAN], 2), ErrorKind::NotFinite),
        (field.set_height([0, 0], 1e8), ErrorKind::LimitExceeded),
        (field.set_hole([0, 1], true), ErrorKind::OutOfRange),
        (square().set_hole([0, 0], true), ErrorKind::WrongShape),
    ];
    results.into_iter().for_each(|(result, kind)| assert_eq!(result.map_err(|error| error.kind()), Err(kind)));
    assert_eq!(field, before);

    [[0, 0], [1, 0]].into_iter().for_each(|cell| field.set_hole(cell, true).unwrap());
    let pose = Pose::from_axis_angle(ORIGIN, [0.0, 1.0, 0.0], 1.0);
    assert!(Vec3::from(field.bounds(pose).size()).abs_diff_eq(before.bounds(pose).size().into(), 1e-5));
    assert_eq!(d3::closest_points(&field, ORIGIN, &Shape::point(), ORIGIN), None);
}

#[test]
fn a_one_sided_surface_is_not_there_from_behind() {
    let field = Shape::height_field(&[0.0; 4], 2, [4.0; 2]).and_then(|field| field.offset([-2.0, 0.0, -2.0])).unwrap();
    let ball = Shape::sphere(0.5).unwrap();
    for (both, scale) in
        [square(), field].iter().flat_map(|it| [[1.0; 3], [-1.0, 1.0, 2.0], [1.0, -1.0, 1.0]].map(|by| (it, by)))
    {
        let sheet = both.one_sided().and_then(|sheet| sheet.scaled(scale)).unwrap();
        assert_ne!(sheet, both.scaled(scale).unwrap());
        let nested = Shape::compound(&[(sheet.clone(), ORIGIN)]).unwrap();
        for (shape, side, x) in [&sheet, &nested]
            .into_iter()
            .flat_map(|it| [(it, 1.0, 0.0), (it, 1.0, 0.7), (it, -1.0, 0.0), (it, -1.0, 0.7)])
        {
            check_saving(shape);
            let (from, way) = (Vec3::new(x, side, 0.0), Vec3::Y * (-4.0 * side));
            let spun = Pose::from_axis_angle(from + way, [0.0, 1.0, 0.0], 1.0);
            let found = [
                d3::cast_ray(from, way, shape, ORIGIN).is_some(),
                d3::cast_shape(&ball, from, way, shape, ORIGIN).is_some(),
                d3::time_of_impact(&Shape::cuboid(1.0, 1.0, 1.0).unwrap(), from, spun, shape, ORIGIN, ORIGIN).is_some(),
                d3::overlaps(&ball, from * 0.25, shape, ORIGIN),
                d3::contact(shape, ORIGIN, &ball, from * 0.25).is_some(),
                d3::closest_points(shape, ORIGIN, &ball, from).is_some(),
            ];
            assert_eq!(found, [side == scale[1]; 6], "{shape:?} {from}");
        }
        assert_eq!(D3::one_way(&sheet, 1), Some(Vec3::Y * scale[1]));
    }
    assert_eq!(ball.one_sided().unwrap_err().kind(), ErrorKind::WrongShape);
}

fn soup(setting: &Setting, rng: &mut Rng) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    ((0..12).map(|_| scatter(rng, 2.0 * setting.unit)).collect(), (0..8).map(|k| [k, k + 1, k + 4]).collect())
}

#[test]
fn a_hit_triangle_gives_back_the_point_and_the_side() {
    for_all(100, |setting, rng| {
        let (vertices, triangles) = soup(setting, rng);
        let (scale, pose) = ([Vec3::ONE, Vec3::new(-1.0, 0.5, 2.0)][rng.usize(..2)], setting.pose(rng, 1.0));
        let mesh = Shape::mesh(&vertices, &triangles).and_then(|mesh| mesh.scaled(scale)).unwrap();
        let far = Vec3::X * 100.0 * setting.unit;
        let nested = Shape::compound(&[(square(), far), (mesh.clone(), Vec3::ZERO)]).unwrap();
        let (shape, from) =
            (if rng.bool() { &mesh } else { &nested }, setting.centre + scatter(rng, 6.0 * setting.unit));
        let Some(hit) = d3::cast_ray(from, 2.0 * (setting.centre - from), shape, pose) else { return };
        let found = hit.triangle(shape, pose).unwrap();
        assert_eq!(found.vertices(), triangles[found.index() as usize]);
        let [a, b, c] = found.vertices().map(|index| Vec3::from(pose.to_world(vertices[index as usize] * scale)));
        let ([u, v, w], slack) = (found.barycentric(), 4.0 * setting.coarse() as f32);
        assert!([a, b, c].iter().zip(found.corners()).all(|(due, own)| due.distance(own.into()) < slack));
        assert!((a + (b - a) * v + (c - a) * w).distance(hit.point().into()) < slack && (u + v + w - 1.0).abs() < 1e-6);
        assert_eq!(found.is_back_face(), (b - a).cross(c - a).dot(from - a) * scale.x < 0.0);
        assert_eq!(shape.hit_triangle(pose, 8, hit.point(), hit.normal()), None);
    });
}

#[test]
fn a_compound_with_meshes_is_the_nearest_of_its_parts() {
    for_all(60, |setting, rng| {
        let local = Setting { centre: Vec3::ZERO, lattice: false, ..*setting };
        let part = |rng: &mut Rng| {
            let ((vertices, triangles), heights) = (soup(setting, rng), [(); 6].map(|()| rng.f32() * setting.unit));
            let shapes = [Shape::mesh(&vertices, &triangles), Shape::height_field(&heights, 3, [setting.unit; 2])];
            (shapes.get(rng.usize(..3)).map_or(local.shape(rng).0, |it| it.clone().unwrap()), local.pose(rng, 3.0))
        };
        let parts: Vec<_> = (0..4).map(|_| part(rng)).collect();
        let (whole, pose) = (Shape::compound(&parts).unwrap(), setting.pose(rng, 1.0));
        check_saving(&whole);
        let parts: Vec<_> = parts.iter().map(|(shape, pose)| shape.offset(*pose).unwrap()).collect();
        let top = parts.iter().map(|part| part.bounds(pose).max()[1]).fold(f32::MIN, f32::max);
        assert!(f64::from(whole.bounds(pose).max()[1] - top).abs() < setting.coarse());

        let a = Setting { lattice: false, ..*setting }.body(rng, 8.0);
        let gaps: Vec<_> = parts.iter().map(|part| d3::distance(&a.shape, a.pose, part, pose)).collect();
        let (least, closest) = (
            gaps.iter().copied().fold(f32::MAX, f32::min),
            d3::closest_points(&a.shape, a.pose, &whole, pose).unwrap(),
        );
        assert!(
            [closest.distance(), gaps[closest.part_b() as usize]]
                .iter()
                .all(|gap| f64::from(gap - least).abs() < setting.fine())
        );
        let delta = 2.0 * (setting.centre - Vec3::from(a.pose.position()));
        let time = |shape: &Shape| d3::cast_shape(&a.shape, a.pose, delta, shape, pose).map_or(2.0, |hit| hit.time());
        assert!((time(&whole) - parts.iter().map(time).fold(2.0, f32::min)).abs() < 1e-5, "{a:?} {whole:?}");
    });
}

#[test]
fn a_cone_is_within_an_800th_of_the_round_one() {
    let (cone, rng) = (Shape::cone(2.0, 6.0).unwrap(), &mut Rng::with_seed(1));
    assert_eq!((cone.bounds(ORIGIN).min(), cone.bounds(ORIGIN).max()), ([-2.0, -3.0, -2.0], [2.0, 3.0, 2.0]));
    for _ in 0..1000 {
        let ((sine, cosine), y) = ((7.0 * rng.f32()).sin_cos(), 5.8 * rng.f32() - 2.9);
        let holds = |share: f32| {
            d3::contains_point(&cone, ORIGIN, Vec3::new(cosine, 0.0, sine) * share * (3.0 - y) / 3.0 + Vec3::Y * y)
        };
        assert!(holds(1.0 - 1.0 / 800.0) && !holds(1.0001));
    }
    assert_eq!(Shape::cone(0.0, 2.0), Shape::segment([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]));
    assert_eq!(Shape::cone(-1.0, 2.0).unwrap_err().kind(), ErrorKind::InvalidValue);
}
