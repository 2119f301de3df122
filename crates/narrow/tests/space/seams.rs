//! A surface of many parts behaves as one.

use crate::model::{scatter, wide};
use fastrand::Rng;
use glam::Vec3;
use raak_narrow::d3::{self, D3, Pose, Shape};
use raak_narrow::internal::{Geometry, Placed, RawHit, RawManifold};

const UP: Vec3 = Vec3::Y;

/// Quads that share no vertices.
fn quads(quads: impl IntoIterator<Item = [Vec3; 4]>) -> Shape {
    let vertices: Vec<_> = quads.into_iter().flatten().collect();
    let firsts = (0..vertices.len() as u32).step_by(4);
    Shape::mesh(&vertices, &firsts.flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]]).collect::<Vec<_>>()).unwrap()
}

fn level_quad(x: f32, z: f32, width: f32, depth: f32) -> [Vec3; 4] {
    [(x, z), (x, z + depth), (x + width, z + depth), (x + width, z)].map(|(x, z)| Vec3::new(x, 0.0, z))
}

/// The square from the origin to (16, 0, 16), built in each way.
fn floors() -> Vec<Shape> {
    let cells = || (0..256).map(|i| ((i % 16) as f32, (i / 16) as f32));
    let block = Shape::cuboid(1.0, 1.0, 1.0).unwrap();
    let strips = (0..16).map(|z| level_quad(0.0, z as f32, 8.0, 1.0));
    vec![
        quads(cells().map(|(x, z)| level_quad(x, z, 1.0, 1.0))),
        quads(strips.chain([level_quad(8.0, 0.0, 8.0, 16.0)])),
        Shape::height_field(&[0.0; 17 * 17], 17, [1.0, 1.0]).unwrap(),
        Shape::compound(&cells().map(|(x, z)| (block.clone(), [x + 0.5, -0.5, z + 0.5])).collect::<Vec<_>>()).unwrap(),
    ]
}

/// Each is 1.8 tall.
fn walkers() -> [Shape; 5] {
    let capsule = Shape::capsule([0.0, -0.55, 0.0], [0.0, 0.55, 0.0], 0.35);
    let post = Shape::cuboid(0.05, 1.8, 0.05);
    [Shape::cuboid(0.6, 1.8, 0.6), Shape::cylinder(0.4, 1.8), capsule, Shape::sphere(0.9), post].map(Result::unwrap)
}

fn manifolds(floor: &Shape, shape: &Shape, pose: impl Into<Pose>, margin: f32) -> Vec<RawManifold<D3>> {
    let mut all = Vec::new();
    D3::manifolds(Placed::whole(floor, Pose::IDENTITY), Placed::whole(shape, pose.into()), margin, &mut |it| {
        all.push(it)
    });
    all
}

fn hits(shape: &Shape, pose: impl Into<Pose>, delta: Vec3, floor: &Shape) -> Vec<RawHit<Vec3>> {
    let mut all = Vec::new();
    D3::cast_parts(Placed::whole(shape, pose.into()), delta, Placed::whole(floor, Pose::IDENTITY), &mut |hit| {
        all.push(hit);
        1.0
    });
    all
}

/// Every walker on every floor, at places on and off the seams, with the pose for a given height of its foot.
fn for_each_stance(check: impl Fn(&Shape, &Shape, &dyn Fn(f32) -> Pose)) {
    let rng = &mut Rng::with_seed(3);
    for (floor, walker) in floors().iter().flat_map(|floor| walkers().map(|walker| (floor, walker))) {
        for round in 0..120 {
            let place = Vec3::splat(8.0) + scatter(rng, 4.0);
            let place = if round % 2 == 0 { place } else { (place * 10.0).round() / 10.0 };
            let yaw = if round % 3 == 0 { rng.f32() } else { 0.0 };
            check(floor, &walker, &|foot| Pose::new(place.with_y(0.9 + foot), [0.0, yaw, 0.0, 1.0]));
        }
    }
}

#[test]
fn every_manifold_on_a_flat_floor_is_vertical() {
    for_each_stance(|floor, walker, stance| {
        for foot in [0.05, 0.0, -0.01, -0.3] {
            let all = manifolds(floor, walker, stance(foot), 0.1);
            assert!(
                all.iter().all(|manifold| manifold.normal == UP),
                "{floor:?} {walker:?} {:?} {all:?}",
                stance(foot)
            );
            assert!((all[0].depth() + foot).abs() < 1e-6, "{floor:?} {walker:?} {:?} {all:?}", stance(foot));
        }
    });
}

#[test]
fn every_hit_on_a_flat_floor_is_vertical() {
    for_each_stance(|floor, walker, stance| {
        for (foot, delta) in [(0.0, [0.1, -0.01, 0.07]), (0.001, [2.0, -0.01, 0.0]), (0.5, [1.0, -1.0, 1.0])] {
            let all = hits(walker, stance(foot), delta.into(), floor);
            assert!(all.iter().all(|hit| hit.normal == UP), "{floor:?} {walker:?} {:?} {all:?}", stance(foot));
            assert!((all[0].position.y - 0.9).abs() < 4e-6 && !all[0].started_inside);
        }
    });
}

#[test]
fn a_floor_never_hits_what_slides_along_it() {
    for_each_stance(|floor, walker, stance| {
        for (foot, delta) in [(1e-3, [3.0, 0.0, 2.1]), (0.0, [-3.0, 0.0, 0.0]), (-2e-7, [0.1, 0.0, 0.07])] {
            let hit = d3::cast_shape(walker, stance(foot), delta, floor, Pose::IDENTITY);
            assert_eq!(hit, None, "{floor:?} {walker:?} {:?}", stance(foot));
        }
    });
}

#[test]
fn a_tilted_floor_gives_its_own_normal_and_lets_shapes_slide() {
    let rng = &mut Rng::with_seed(4);
    for (floor, walker) in floors().iter().flat_map(|floor| walkers().map(|walker| (floor, walker))) {
        for _ in 0..40 {
            let tilt = Pose::new(scatter(rng, 100.0), scatter(rng, 0.3).extend(1.0));
            let (start, up) = (tilt.to_world(scatter(rng, 2.0) + Vec3::new(8.0, 4.0, 8.0)), D3::rotate(&tilt, UP));
            let hit = d3::cast_shape(&walker, start, up * -8.0 + scatter(rng, 1.0), floor, tilt).unwrap();
            assert!(up.distance(hit.normal().into()) < 2e-7, "{floor:?} {walker:?} {tilt:?} {hit:?}");
            let along = scatter(rng, 1.5).as_dvec3().cross(wide(hit.normal())).as_vec3();
            assert_eq!(d3::cast_shape(&walker, hit.position(), along, floor, tilt), None, "{floor:?} {walker:?}");
        }
    }
}

#[test]
fn a_sphere_crosses_the_diagonal_of_a_square() {
    let (square, sphere) = (quads([level_quad(0.0, 0.0, 10.0, 10.0)]), Shape::sphere(0.5).unwrap());
    for step in 0..=800 {
        let all = manifolds(&square, &sphere, [1.0 + step as f32 / 100.0, 0.49, 5.0], 0.0);
        assert!(!all.is_empty() && all.iter().all(|manifold| manifold.normal == UP));
    }
}

#[test]
fn nothing_thin_slips_through_a_seam() {
    let needle = Shape::segment([0.0; 3], [0.0, 1.0, 0.0]).unwrap();
    for floor in floors() {
        for (shape, start) in [Shape::point(), needle.clone()].iter().flat_map(|it| [(it, 2.0), (it, 0.0)]) {
            for (x, z) in [(8.0, 8.0), (8.0, 2.63113), (9.50162, 5.0), (4.5, 4.5)] {
                let hit = d3::cast_shape(shape, [x, start, z], [0.0, -8.0, 0.0], &floor, Pose::IDENTITY);
                let found = hit.map(|hit| (hit.time(), hit.normal()));
                assert_eq!(found, Some((start / 8.0, UP.into())), "{floor:?} {shape:?} {x} {z}");
                assert_eq!(d3::cast_shape(shape, [x, 0.0, z], [0.0, 1.0, 0.0], &floor, Pose::IDENTITY), None);
                assert_eq!(d3::cast_shape(shape, [x, 0.0, z], [3.0, 0.0, 0.0], &floor, Pose::IDENTITY), None);
            }
        }
    }
}

#[test]
fn rays_down_the_borders_of_cells_hit_a_height_field() {
    let field = Shape::height_field(&[0.0; 16], 4, [5.0, 5.0]).unwrap();
    for origin in [[5.0, 10.0, 2.63113], [9.50162, 10.0, 5.0], [0.0, 10.0, 0.0], [15.0, 10.0, 15.0]] {
        assert_eq!(d3::cast_ray(origin, [-0.0, -20.0, 0.0], &field, Pose::IDENTITY).unwrap().time(), 0.5);
    }
}

#[test]
fn no_ray_leaves_a_closed_mesh() {
    let rng = &mut Rng::with_seed(5);
    let triangles: Vec<_> = (0..8).map(|i| [i & 1, 2 + (i >> 1 & 1), 4 + (i >> 2)]).collect();
    for round in 0..400 {
        let size = [0.01, 1.0, 1000.0][round % 3];
        let tips =
            [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z].map(|tip| (tip + scatter(rng, 0.2)) * size);
        let pose = if round % 2 == 0 { Pose::IDENTITY } else { Pose::new([0.0; 3], scatter(rng, 1.0).extend(0.5)) };
        let mesh = Shape::mesh(&tips, &triangles).unwrap();
        for (&[a, b, _], share) in triangles.iter().flat_map(|corners| [0.0, 0.5, 0.3, 1.0].map(|it| (corners, it))) {
            let aim = Vec3::from(pose.to_world(tips[a as usize].lerp(tips[b as usize], share)));
            let hit = d3::cast_ray([0.0; 3], aim * 2.0, &mesh, pose).unwrap();
            assert!((hit.time() - 0.5).abs() < 1e-6);
            assert!(d3::cast_ray(hit.position(), aim, &mesh, pose).is_some(), "it stopped on this side");
        }
    }
}

/// A floor for x below 0, and a wall at x = 0 that rises or falls to `end`.
pub fn corner(end: f32) -> [Shape; 2] {
    let wall = [(0.0, -4.0), (0.0, 4.0), (end, 4.0), (end, -4.0)].map(|(y, z)| Vec3::new(0.0, y, z));
    let block = Shape::cuboid(4.0, 4.0, 8.0).unwrap();
    let second = if end > 0.0 { [2.0, 2.0, 0.0] } else { [-2.0, -6.0, 0.0] };
    let blocks = Shape::compound(&[[-2.0, -2.0, 0.0], second].map(|at| (block.clone(), at)));
    [quads([level_quad(-4.0, -4.0, 4.0, 8.0), wall]), blocks.unwrap()]
}

#[test]
fn a_concave_corner_gives_its_two_faces() {
    for (level, walker) in corner(4.0).iter().flat_map(|level| walkers().map(|walker| (level, walker))) {
        let half = walker.bounds(Pose::IDENTITY).max()[0];
        let all = manifolds(level, &walker, [0.005 - half, 0.89, 0.1], 0.0);
        let count = |normal| all.iter().filter(|manifold| manifold.normal == normal).count();
        assert!(count(UP) > 0 && count(-Vec3::X) > 0 && count(UP) + count(-Vec3::X) == all.len(), "{all:?}");
        let hit = d3::cast_shape(&walker, [-2.0, 0.9, 0.0], [4.0, 0.0, 1.0], level, Pose::IDENTITY).unwrap();
        assert_eq!(hit.normal(), [-1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_cliff_gives_its_edge_but_never_its_face_from_within() {
    for level in corner(-4.0) {
        let all = manifolds(&level, &Shape::cuboid(0.6, 1.8, 0.6).unwrap(), [-0.299, 0.89, 0.0], 0.0);
        assert!(!all.is_empty() && all.iter().all(|manifold| manifold.normal == UP), "{all:?}");
        let on_edge = d3::contact(&level, Pose::IDENTITY, &Shape::sphere(6.0).unwrap(), [3.0, 4.0, 0.0]).unwrap();
        assert_eq!((on_edge.normal(), on_edge.depth()), ([0.6, 0.8, 0.0], 1.0));
    }
}

#[test]
fn the_foot_of_a_ramp_stops_a_shape_that_slides_into_it() {
    let slope = [(0.0, 0.0, -4.0), (0.0, 0.0, 4.0), (4.0, 3.0, 4.0), (4.0, 3.0, -4.0)].map(Vec3::from);
    let wedge = Shape::hull(&[slope, slope.map(|corner| corner.with_y(0.0))].concat()).unwrap();
    let blocks = Shape::compound(&[(Shape::cuboid(8.0, 2.0, 8.0).unwrap(), -UP), (wedge, Vec3::ZERO)]).unwrap();
    for level in [quads([level_quad(-4.0, -4.0, 4.0, 8.0), slope]), blocks] {
        for (walker, skin) in walkers().iter().flat_map(|walker| [(walker, 0.0), (walker, 1e-3)]) {
            let hit = d3::cast_shape(walker, [-2.0, 0.9 + skin, 0.3], [4.0, 0.0, 0.0], &level, Pose::IDENTITY).unwrap();
            assert_eq!(hit.normal(), [-0.6, 0.8, 0.0], "{level:?} {walker:?} {skin}");
        }
    }
}

#[test]
fn a_ray_down_a_tilted_t_junction_hits_the_floor_with_or_without_a_stitch() {
    let rng = &mut Rng::with_seed(6);
    let points = [[-5.0, 0.0, 0.0], [0.0, 0.0, -6.0], [0.0, 0.0, 6.0], [7.0, 0.0, 0.0], [0.0, 0.0, 0.7]];
    let triangles = [[0, 2, 1], [1, 4, 3], [4, 2, 3], [1, 2, 4]];
    for round in 0..200 {
        let tilt = Pose::new(scatter(rng, [3.0, 100.0, 2000.0][round % 3]), scatter(rng, 0.3).extend(1.0));
        let floor = Shape::mesh(&points.map(|point| tilt.to_world(point)), &triangles[..3 + round % 2]).unwrap();
        let up = D3::rotate(&tilt, UP);
        for _ in 0..200 {
            let (aim, way) = (Vec3::from(tilt.to_world(Vec3::Z * scatter(rng, 5.0).z)), scatter(rng, 0.5) - up);
            let hit = d3::cast_ray(aim - way, way * 2.0, &floor, Pose::IDENTITY).unwrap();
            assert!(up.distance(hit.normal().into()) < 1e-3 && (hit.time() - 0.5).abs() < 2e-3, "{hit:?} {tilt:?}");
            assert!(d3::cast_ray(hit.position(), way, &floor, Pose::IDENTITY).is_some(), "it stopped on this side");
        }
    }
}

#[test]
fn a_ray_just_past_the_rim_of_a_mesh_misses() {
    let floor = quads([level_quad(100.0, 100.0, 4.0, 4.0), level_quad(100.0, 104.0, 4.0, 4.0)]);
    for z in [101.0, 104.0, 108.0] {
        let drop = |x: f32| d3::cast_ray([x, 1.0, z], [0.0, -2.0, 0.0], &floor, Pose::IDENTITY).is_some();
        assert_eq!([drop(104.0), drop(104f32.next_up())], [true, false]);
    }
}

#[test]
fn the_tip_of_a_fan_gives_only_the_normal_towards_a_ball() {
    let rim = (0..200).map(|k| k as f32 * std::f32::consts::TAU / 200.0).map(|a| Vec3::new(a.cos(), -1.0, a.sin()));
    let fan: Vec<_> = (0..200).map(|k| [200, k, (k + 1) % 200]).collect();
    let cone = Shape::mesh(&rim.chain([Vec3::ZERO]).collect::<Vec<_>>(), &fan).unwrap();
    let (ball, centre) = (Shape::sphere(0.5).unwrap(), Vec3::new(0.1, 0.4, -0.05));
    let all = manifolds(&cone, &ball, centre, 0.0);
    assert!(all.len() == 200 && all.iter().all(|found| found.normal.distance(centre.normalize()) < 1e-6), "{all:?}");
    let all = hits(&ball, centre * 3.0, centre * -2.0, &cone);
    assert!(all.len() == 200 && all.iter().all(|hit| hit.normal.distance(centre.normalize()) < 1e-5), "{all:?}");
}
