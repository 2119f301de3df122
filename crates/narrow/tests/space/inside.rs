//! Shapes whose parts all lie flush, against the solid boxes that they stand for.

use crate::model::scatter;
use fastrand::Rng;
use glam::Vec3;
use raak_narrow::d3::{self, D3, Pose, Shape};
use raak_narrow::internal::Geometry;

/// The surface of a cuboid, with its faces wound at random.
fn shell(half: Vec3, rng: &mut Rng) -> Shape {
    let corner = |k: u8| half * Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 }));
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let triangles = faces.map(|[a, b, c, d]| if rng.bool() { [[a, b, c], [a, c, d]] } else { [[b, a, d], [d, c, b]] });
    Shape::mesh(&(0..8).map(corner).collect::<Vec<_>>(), triangles.as_flattened()).unwrap()
}

fn lattice(most: i32) -> impl Iterator<Item = Vec3> {
    let line = move || (-most..=most).map(|k| k as f32);
    line().flat_map(move |x| line().flat_map(move |y| line().map(move |z| Vec3::new(x, y, z))))
}

#[test]
fn a_block_in_eight_parts_holds_the_points_that_it_holds_in_one() {
    let cube = Shape::cuboid(2.0, 2.0, 2.0).unwrap();
    let places = lattice(1).filter(|at| at.abs() == Vec3::ONE);
    let block = Shape::compound(&places.map(|at| (cube.clone(), at)).collect::<Vec<_>>()).unwrap();
    for point in lattice(3) {
        let depth = 2.0 - point.abs().max_element();
        assert_eq!(d3::contains_point(&block, Pose::IDENTITY, point), depth > 0.0, "{point}");
        let found = d3::contact(&block, Pose::IDENTITY, &Shape::point(), point);
        assert_eq!(found.map(|found| found.depth()), (depth > 0.0).then_some(depth), "{point}");
        let hit = d3::cast_ray(point, [0.0, 7.0, 0.0], &block, Pose::IDENTITY);
        assert_eq!(hit.is_some_and(|hit| hit.started_inside()), depth > 0.0, "{point}");
    }
    let needle = Shape::segment([0.0, -0.5, 0.0], [0.0, 0.5, 0.0]).unwrap();
    assert!(d3::overlaps(&needle, [0.0, 1.0, 1.0], &block, Pose::IDENTITY));
    assert!(!d3::overlaps(&needle, [0.0, 1.0, 2.0], &block, Pose::IDENTITY));
}

#[test]
fn the_bottom_of_a_notch_is_outside_a_compound() {
    let prism = |[x, y]: [f32; 2], [u, v]: [f32; 2]| {
        let ends = [-1.0, 1.0].map(|z| [[0.0, 0.0, z], [x, y, z], [u, v, z]]);
        (Shape::hull(ends.as_flattened()).unwrap(), Pose::IDENTITY)
    };
    for (width, is_inside) in [(0.0, true), (0.2, false), (1.0, false)] {
        let parts =
            [prism([width, 2.0], [2.0, -2.0]), prism([2.0, -2.0], [-2.0, -2.0]), prism([-2.0, -2.0], [-width, 2.0])];
        assert_eq!(d3::contains_point(&Shape::compound(&parts).unwrap(), Pose::IDENTITY, Vec3::ZERO), is_inside);
    }
}

#[test]
fn equal_crates_overlap_where_their_cuboids_do() {
    let rng = &mut Rng::with_seed(1);
    for at in lattice(3) {
        let (a, b) = (shell(Vec3::ONE, rng), shell(Vec3::ONE, rng));
        let found = d3::contact(&a, Pose::IDENTITY, &b, at);
        assert_eq!(found.is_some(), at.abs().max_element() < 2.0, "{at}");
        assert_eq!(d3::overlaps(&a, Pose::IDENTITY, &b, at), found.is_some(), "{at}");
        let hit = d3::cast_shape(&b, at, at, &a, Pose::IDENTITY);
        assert_eq!(hit.map(|hit| hit.started_inside()), found.map(|_| true), "{at}");
        if let Some(found) = found.filter(|_| at.abs().element_sum() == 1.0) {
            assert_eq!((found.normal(), found.depth()), (at.into(), 1.0));
        }
    }
}

#[test]
fn a_crate_that_fits_a_room_exactly_only_touches_it() {
    let rng = &mut Rng::with_seed(2);
    let (room, fitted) = (shell(Vec3::new(4.0, 2.0, 1.0), rng), shell(Vec3::ONE, rng));
    for x in -3..=3 {
        assert!(!d3::overlaps(&room, Pose::IDENTITY, &fitted, [x as f32, -1.0, 0.0]));
    }
}

#[test]
fn a_crate_on_a_mesh_is_stopped_only_on_the_way_down() {
    let rng = &mut Rng::with_seed(3);
    let floors = [
        Shape::height_field(&[0.0; 4], 2, [20.0; 2]).unwrap().offset([-10.0, 0.0, -10.0]),
        Shape::height_field(&[0.0; 17 * 17], 17, [0.5; 2]).unwrap().offset([-4.0, 0.0, -4.0]),
        shell(Vec3::splat(8.0), rng).offset([0.0, -8.0, 0.0]),
        shell(Vec3::splat(8.0), rng).offset([0.0, 8.0, 0.0]),
    ];
    for (floor, round) in floors.iter().flatten().flat_map(|floor| (0..40).map(move |round| (floor, round))) {
        let (shape, place) = (shell(Vec3::ONE, rng), scatter(rng, 2.0).with_y(1.0));
        let tilt =
            if round < 20 { Pose::IDENTITY } else { Pose::new(scatter(rng, 30.0), scatter(rng, 0.4).extend(1.0)) };
        let pose = Pose::new(tilt.to_world(if round % 2 == 0 { place } else { place.round() }), tilt.rotation());
        for (way, is_stopped) in [([0.0, 1.0, 0.0], false), ([0.5, 0.2, 0.1], false), ([0.0, -1.0, 0.0], true)] {
            let delta = D3::rotate(&tilt, way.into());
            for hit in
                [d3::cast_shape(&shape, pose, delta, floor, tilt), d3::cast_shape(floor, tilt, -delta, &shape, pose)]
            {
                assert_eq!(hit.is_some(), is_stopped, "{hit:?} {round} {way:?} {floor:?}");
                assert!(hit.is_none_or(|hit| hit.time() < 1e-4 && !hit.started_inside()), "{hit:?} {round} {floor:?}");
            }
        }
    }
}

#[test]
fn a_closed_mesh_overlaps_its_twin_and_an_open_one_does_not() {
    let rng = &mut Rng::with_seed(4);
    let ground = Shape::height_field(&[0.0, 1.0, 0.0, 2.0, 0.0, 1.0, 0.0, 0.5, 0.0], 3, [2.0; 2]).unwrap();
    for _ in 0..40 {
        let (half, pose) = (scatter(rng, 1.0) + 2.0, Pose::new(scatter(rng, 50.0), scatter(rng, 1.0).extend(0.5)));
        let found = d3::contact(&shell(half, rng), pose, &shell(half, rng), pose).unwrap();
        assert!((found.depth() - 2.0 * half.min_element()).abs() < 1e-5, "{found:?} {half}");
        assert!(!d3::overlaps(&ground, pose, &ground, pose));
    }
}

#[test]
fn a_needle_or_a_sheet_goes_through_a_seam_of_a_mesh_but_only_touches_its_rim() {
    let ground = Shape::height_field(&[0.0; 25], 5, [1.0; 2]).unwrap().offset([-2.0, 0.0, -2.0]).unwrap();
    let needle = (Shape::segment([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]).unwrap(), 0.0);
    let corners = [[0.0, -1.0, -0.5], [0.0, 1.0, -0.5], [0.0, 1.0, 0.5], [0.0, -1.0, 0.5]];
    let sheets = [Shape::cuboid(0.0, 2.0, 1.0), Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]])];
    for (shape, reach) in sheets.map(|sheet| (sheet.unwrap(), 0.5)).into_iter().chain([needle]) {
        for at in lattice(5).map(|at| 0.5 * at) {
            let is_over = at.x.abs() < 2.0 && at.z.abs() < 2.0 + reach;
            let depth = Some(1.0 - at.y.abs()).filter(|&depth| is_over && depth > 0.0);
            let found = d3::contact(&ground, Pose::IDENTITY, &shape, at);
            assert_eq!(found.is_some(), depth.is_some(), "{at} {shape:?}");
            assert_eq!(d3::overlaps(&shape, at, &ground, Pose::IDENTITY), depth.is_some(), "{at} {shape:?}");
            let hit = d3::cast_shape(&shape, at, [0.0, 0.0, 1.0], &ground, Pose::IDENTITY);
            assert_eq!(hit.is_some_and(|hit| hit.started_inside()), depth.is_some(), "{at} {shape:?}");
            // Near the rim, the shortest way out is past it.
            if at.x.abs() <= 1.0 && at.z.abs() <= 1.0 && at.y != 0.0 {
                let expected = depth.map(|depth| ([0.0, at.y.signum(), 0.0], depth));
                assert_eq!(found.map(|found| (found.normal(), found.depth())), expected, "{at} {shape:?}");
            }
        }
    }
}

#[test]
fn a_needle_or_a_sheet_that_lies_on_a_ridge_only_touches_it() {
    let roof = Shape::height_field(&[0.0, 1.0, 0.0].repeat(3), 3, [1.0; 2]).unwrap();
    for shape in [Shape::segment([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]).unwrap(), Shape::cuboid(2.0, 0.0, 0.5).unwrap()] {
        for (y, is_through) in [(1.0, false), (0.5, true)] {
            for z in [0.5, 1.0] {
                assert_eq!(d3::overlaps(&shape, [1.0, y, z], &roof, Pose::IDENTITY), is_through, "{y} {z} {shape:?}");
            }
        }
    }
}

#[test]
fn open_meshes_that_share_an_edge_overlap_if_they_change_sides_there() {
    let fold = |[left, right]: [f32; 2]| {
        Shape::height_field(&[left, 0.0, right].repeat(3), 3, [1.0; 2]).unwrap().offset([-1.0, 0.0, -1.0]).unwrap()
    };
    let heights = [-2.0, 0.0, 0.5];
    let folds = || heights.into_iter().flat_map(|left| heights.map(|right| [left, right]));
    for (a, b) in folds().flat_map(|a| folds().map(move |b| (a, b))) {
        // At 2.0 the two meet only at their rims.
        for z in [0.0, 0.25, 1.0, 2.0] {
            let is_through = (a[0] - b[0]) * (a[1] - b[1]) < 0.0 && z < 2.0;
            let (first, second, at) = (fold(a), fold(b), [0.0, 0.0, z]);
            assert_eq!(d3::overlaps(&first, Pose::IDENTITY, &second, at), is_through, "{a:?} {b:?} {z}");
            assert_eq!(d3::contact(&second, at, &first, Pose::IDENTITY).is_some(), is_through, "{a:?} {b:?} {z}");
        }
    }
}
