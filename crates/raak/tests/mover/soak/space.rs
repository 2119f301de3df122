//! Levels in space: a room with rough ground and boulders, or with a floor of mounds as modellers make them.

use super::solid::{DVec3, Solid, wide};
use super::{Dimension, Level, Wall, between};
use fastrand::Rng;
use raak::d3::{D3, Pose, Shape};
use std::f32::consts::TAU;

type Point = [f32; 3];
type Triangle = [Point; 3];

fn corners(half: Point) -> Vec<Point> {
    (0..8).map(|n| [0, 1, 2].map(|k| if n >> k & 1 == 0 { -half[k] } else { half[k] })).collect()
}

fn cuboid(half: Point) -> (Shape, Solid) {
    (Shape::cuboid(2.0 * half[0], 2.0 * half[1], 2.0 * half[2]).unwrap(), Solid::of(&corners(half), 0.0))
}

fn convex_wall((shape, solid): (Shape, Solid), pose: impl Into<Pose>) -> Wall<D3> {
    D3::wall((shape, &[solid]), pose.into())
}

fn mesh(triangles: &[Triangle], pose: Pose) -> Wall<D3> {
    let indices: Vec<_> = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    let solids: Vec<_> = triangles.iter().map(|triangle| Solid::of(triangle, 0.0)).collect();
    D3::wall((Shape::mesh(triangles.as_flattened(), &indices).unwrap(), &solids), pose)
}

fn quad([a, b, c, d]: [Point; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

/// The faces of a cube around the origin, as one mesh or as six slabs.
fn room(rng: &mut Rng, half: f32, origin: Point) -> Vec<Wall<D3>> {
    if rng.bool() {
        let (corners, faces) =
            (corners([half; 3]), [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]);
        return vec![mesh(faces.map(|face| quad(face.map(|k| corners[k]))).as_flattened(), origin.into())];
    }
    let slab = |side: usize| {
        let mut centre = origin;
        centre[side / 2] += [-2.0, 2.0][side % 2] * half;
        convex_wall(cuboid([half; 3]), centre)
    };
    (0..6).map(slab).collect()
}

fn rough_ground(rng: &mut Rng, size: f32, corner: Point) -> Wall<D3> {
    let (relief, cell) = (between(rng, 0.2, 3.0) * size, 4.0 * size / 3.0);
    let heights: Vec<_> = (0..49).map(|_| relief * rng.f32()).collect();
    let vertex = |n: usize| [(n % 7) as f32 * cell, heights[n], (n / 7) as f32 * cell];
    let triangles = (0..36).map(|n| n / 6 * 7 + n % 6).flat_map(|n| quad([n, n + 1, n + 8, n + 7].map(vertex)));
    let solids: Vec<_> = triangles.map(|triangle| Solid::of(&triangle, 0.0)).collect();
    D3::wall((Shape::height_field(&heights, 7, [cell; 2]).unwrap(), &solids), corner.into())
}

/// A pillar or a mound of three to six sides: a sliver at its foot, then skirting, a wall that may lean, and a top.
/// Where two of them overlap, their skirting makes creases.
fn mound(rng: &mut Rng, size: f32, [x, z]: [f32; 2]) -> Vec<Triangle> {
    let (sides, heading, radius) = (rng.usize(3..7), TAU * rng.f32(), size * between(rng, 0.9, 2.0));
    let (mut rings, mut inset, mut height) = (Vec::<Vec<Point>>::new(), 0.0, 0.0);
    let bands = [
        (0.0, 90.0),
        (0.006, between(rng, 20.0, 80.0)),
        (0.35, between(rng, 30.0, 70.0)),
        (2.0, between(rng, 80.0, 100.0)),
    ];
    for (rise, degrees) in bands {
        let rise = size * rise * rng.f32();
        (inset, height) = (inset + rise / f32::to_radians(degrees).tan(), height + rise);
        let corner = |k: usize| {
            let (sin, cos) = (heading + TAU * k as f32 / sides as f32).sin_cos();
            [x + (radius - inset) * cos, height + size * between(rng, -0.002, 0.002), z + (radius - inset) * sin]
        };
        rings.push((0..sides).map(corner).collect());
    }
    rings.push(vec![[x, height + size * between(rng, -0.4, 0.4), z]; sides]);
    let band = |rings: &[Vec<Point>], k: usize| {
        quad([rings[0][k], rings[0][(k + 1) % sides], rings[1][(k + 1) % sides], rings[1][k]])
    };
    rings.windows(2).flat_map(|rings| (0..sides).flat_map(move |k| band(rings, k))).collect()
}

/// The faces of a Wavefront OBJ file, as fans.
pub fn triangles_of(text: &str) -> Vec<Triangle> {
    let (mut vertices, mut triangles) = (Vec::<Point>::new(), Vec::new());
    for mut words in text.lines().map(str::split_whitespace) {
        match words.next() {
            Some("v") => vertices.push([(); 3].map(|()| words.next().unwrap().parse().unwrap())),
            Some("f") => {
                let face: Vec<_> =
                    words.map(|word| vertices[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1]).collect();
                triangles.extend(face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
            }
            _ => {}
        }
    }
    triangles
}

/// A level in metres, turned to one of eight headings and put in a box, with a person above one of its triangles.
pub fn level_of(triangles: &[Triangle], rng: &mut Rng) -> Level<D3> {
    let pose = Pose::from_axis_angle(
        [0.0; 3],
        [0.0, 1.0, 0.0],
        [0.0, 0.25, 0.125, 0.03, 0.31, 0.47, 0.66, 0.9][rng.usize(..8)] * TAU,
    );
    let [a, b, c] = triangles[rng.usize(..triangles.len())];
    let start = pose.to_world([0, 1, 2].map(|k| (a[k] + b[k] + c[k]) / 3.0 + [0.0, 1.5, 0.0][k]));
    let hero = match rng.u8(..3) {
        0 => cuboid([0.35, 0.9, 0.35]),
        1 => capsule(0.35, 0.55),
        _ => cylinder(0.35, 0.9),
    };
    let (mut walls, half) = (room(rng, 12.0, start), 12.0);
    walls.push(mesh(triangles, pose));
    let holds = Box::new(move |at: DVec3| (at - wide(&start)).abs().max_element() < half);
    Level { walls, hero, start: start.into(), size: 0.7, holds }
}

fn capsule(radius: f32, half: f32) -> (Shape, Solid) {
    let ends = [-half, half].map(|y| [0.0, y, 0.0]);
    (Shape::capsule(ends[0], ends[1], radius).unwrap(), Solid::of(&ends, radius))
}

fn cylinder(radius: f32, half: f32) -> (Shape, Solid) {
    (Shape::cylinder(radius, 2.0 * half).unwrap(), Solid { disc: DVec3::Y * f64::from(radius), ..capsule(0.0, half).1 })
}

impl Dimension for D3 {
    fn level(rng: &mut Rng) -> Level<Self> {
        let size = [32.0, 1.0, 0.6, between(rng, 0.05, 50.0)][rng.usize(..4)];
        let far = size * [0.0, 0.0, 30.0, 1000.0][rng.usize(..4)];
        let (origin, half) = ([(); 3].map(|()| far * between(rng, -1.0, 1.0)), 4.0 * size);
        let mut walls = room(rng, half, origin);
        match rng.u8(..4) {
            0 => {}
            1 => walls.push(rough_ground(rng, size, origin.map(|x| x - half))),
            _ => {
                let places: Vec<_> = (0..rng.u8(2..9)).map(|_| [(); 2].map(|()| between(rng, -half, half))).collect();
                let triangles: Vec<_> = places.into_iter().flat_map(|place| mound(rng, size, place)).collect();
                let base = [origin[0], origin[1] - half, origin[2]];
                walls.push(mesh(&triangles, Pose::from_axis_angle(base, [0.0, 1.0, 0.0], TAU * rng.f32())));
            }
        }
        let is_on_grid = rng.bool();
        for _ in 0..rng.u8(..30) {
            let position = origin.map(|x| x + size * (f32::from(rng.i8(-4..4)) + 0.5));
            let turn = if rng.bool() { [0.0, 0.0, 0.0, 1.0] } else { [(); 4].map(|()| between(rng, -1.0, 1.0)) };
            walls.push(match is_on_grid {
                true => convex_wall(cuboid([0.5 * size; 3]), position),
                false => convex_wall(Self::convex(rng, 2.0 * size), Pose::new(position, turn)),
            });
        }
        let holds = Box::new(move |at: DVec3| (at - wide(&origin)).abs().max_element() < half.into());
        Level { walls, hero: Self::convex(rng, size), start: origin.map(|x| x + 0.5 * size).into(), size, holds }
    }

    fn convex(rng: &mut Rng, size: f32) -> (Shape, Solid) {
        let [a, b, c] = [(); 3].map(|()| size * [0.5, between(rng, 0.2, 0.8)][rng.usize(..2)]);
        let points = [[-a, -b, -c], [a, -b, -c], [0.0, -b, c], [0.3 * a, b, 0.2 * c], [-a, 0.5 * b, c]];
        match rng.u8(..9) {
            0 | 1 => cuboid([a, b, c]),
            2 | 3 => capsule(a, 0.0),
            4 | 5 => capsule(a, b),
            6 | 7 => cylinder(a, b),
            _ => (Shape::hull(&points).unwrap(), Solid::of(&points, 0.0)),
        }
    }

    fn turned(position: Point, radians: f32) -> Pose {
        Pose::from_axis_angle(position, [0.2, 1.0, 0.5], radians)
    }

    fn place(solid: &Solid, pose: Pose) -> Solid {
        let turn = glam::DQuat::from_array(pose.rotation().map(f64::from)).normalize();
        solid.placed(|point| turn * point, wide(&pose.position()))
    }
}
