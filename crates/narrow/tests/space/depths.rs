//! Shallow contacts with meshes, against a search over directions.

use crate::model::scatter;
use fastrand::Rng;
use glam::Vec3;
use raak_narrow::d3::{self, Pose, Shape};

/// Rings of vertices around the y axis, each by its radius and height, with a quad between each four.
fn tower(rings: &[(f32, f32)], sides: u32) -> (Shape, Vec<Vec3>) {
    let spoke = |k: u32| (k as f32 + 0.5) * std::f32::consts::TAU / sides as f32;
    let ring = |&(radius, y): &(f32, f32)| {
        (0..sides).map(spoke).map(move |a| Vec3::new(radius * a.cos(), y, radius * a.sin()))
    };
    let vertices: Vec<_> = rings.iter().flat_map(ring).collect();
    let quad = |k: u32| {
        let next = k - k % sides + (k + 1) % sides;
        [[k, next, k + sides], [next, next + sides, k + sides]]
    };
    let triangles: Vec<_> = (0..vertices.len() as u32 - sides).flat_map(quad).collect();
    (Shape::mesh(&vertices, &triangles).unwrap(), vertices)
}

/// Sinks bodies a little into a mesh near its vertices, and checks each contact.
fn check(mesh: &Shape, vertices: &[Vec3], rng: &mut Rng) -> usize {
    let bodies = [
        Shape::cuboid(0.7, 1.8, 0.7),
        Shape::capsule([0.0, -0.5, 0.0], [0.0, 0.5, 0.0], 0.35),
        Shape::cylinder(0.35, 1.8),
    ];
    let mut checked = 0;
    for body in bodies.iter().flatten().cycle().take(150) {
        let back = scatter(rng, 1.0).normalize();
        let from = vertices[rng.usize(..vertices.len())] + scatter(rng, 0.4) + back * 3.0;
        let hit = d3::cast_shape(body, from, back * -4.0, mesh, Pose::IDENTITY);
        let Some(hit) = hit.filter(|hit| !hit.started_inside()) else { continue };
        let at = Vec3::from(hit.position()) - back * (0.005 + 0.03 * rng.f32());
        let Some(found) = d3::contact(mesh, Pose::IDENTITY, body, at) else { continue };
        let frees = |way: Vec3| !d3::overlaps(mesh, Pose::IDENTITY, body, at + way);
        let (normal, depth) = (Vec3::from(found.normal()), found.depth());
        let shorter = (0..100).map(|_| scatter(rng, 1.0).normalize() * (0.7 * depth - 1e-5)).find(|&way| frees(way));
        assert_eq!(shorter, None, "{found:?} {body:?} {at}");
        assert!(frees(normal * (depth + 1e-4)), "{found:?} {body:?} {at}");
        checked += 1;
    }
    checked
}

#[test]
fn a_shallow_depth_at_a_skirted_pillar_is_near_the_shortest_way_out() {
    let rng = &mut Rng::with_seed(1);
    let mut checked = 0;
    for round in 0..16 {
        let (foot, skirt) = (2.0 + 0.5 * rng.f32(), 0.1 + 0.4 * rng.f32());
        let (mesh, vertices) = tower(&[(foot, 0.0), (2.0, skirt), (2.0, 4.0), (1.5, 4.2), (0.0, 4.2)], 4 + round % 4);
        checked += check(&mesh, &vertices, rng);
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn a_shallow_depth_in_rough_ground_is_near_the_shortest_way_out() {
    let rng = &mut Rng::with_seed(2);
    let mut checked = 0;
    for round in 0..16 {
        let (cell, roughness) = ([0.5, 1.5][round % 2], [0.02, 0.1, 0.4][round % 3]);
        let vertex = |k: usize| Vec3::new((k % 12) as f32 * cell, rng.f32() * roughness, (k / 12) as f32 * cell);
        let vertices: Vec<_> = (0..144).map(vertex).collect();
        let ground = Shape::height_field(&vertices.iter().map(|it| it.y).collect::<Vec<_>>(), 12, [cell; 2]).unwrap();
        checked += check(&ground, &vertices, rng);
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn moving_by_the_depth_frees_a_body_from_a_hollow_corner() {
    let rng = &mut Rng::with_seed(3);
    let mut checked = 0;
    for round in 0..16 {
        // A pit with a floor, whose walls lean either way.
        let top = 2.5 + 1.5 * rng.f32();
        let (pit, vertices) = tower(&[(0.0, 0.0), (3.0, 0.0), (top + 1.0, 4.0)], 3 + round % 4);
        let corners = &vertices[vertices.len() / 3..vertices.len() * 2 / 3];
        for body in [Shape::cuboid(0.7, 1.0, 0.5), Shape::sphere(0.4), Shape::cylinder(0.35, 1.0)].map(Result::unwrap) {
            for &corner in corners {
                // Slides into the corner, and then sinks into all its faces.
                let (mut at, way) = (Vec3::Y * 1.5, (corner - Vec3::Y * 2.5).normalize());
                for _ in 0..150 {
                    at += way * 0.04;
                    let Some(found) = d3::contact(&pit, Pose::IDENTITY, &body, at) else { continue };
                    assert!(found.depth() <= 0.0401, "going back is shorter: {found:?} {body:?} {at}");
                    at += Vec3::from(found.normal()) * (found.depth() + 1e-5);
                    assert!(!d3::overlaps(&pit, Pose::IDENTITY, &body, at), "{found:?} {body:?} {at}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 10_000, "{checked}");
}

#[test]
fn a_box_in_a_floor_and_a_wall_leaves_both_by_the_diagonal() {
    for level in crate::seams::corner(4.0) {
        let found = d3::contact(&level, Pose::IDENTITY, &Shape::cuboid(2.0, 2.0, 2.0).unwrap(), [-0.8125, 0.75, 0.0]);
        assert_eq!(found.map(|found| (found.normal(), found.depth())), Some(([-0.6, 0.8, 0.0], 0.3125)));
    }
}
