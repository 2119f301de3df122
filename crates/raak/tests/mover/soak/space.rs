use super::{Dimension, Level, between};
use fastrand::Rng;
use raak::d3::{Body, D3, Pose, Shape, cast_shape, contact};

fn convex(rng: &mut Rng, size: f32) -> Shape {
    let [a, b, c] = [(); 3].map(|()| size * [0.5, between(rng, 0.2, 0.8)][rng.usize(..2)]);
    match rng.u8(..9) {
        0 | 1 => Shape::cuboid(2.0 * a, 2.0 * b, 2.0 * c),
        2 | 3 => Shape::sphere(a),
        4 | 5 => Shape::capsule([0.0, -b, 0.0], [0.0, b, 0.0], a),
        6 | 7 => Shape::cylinder(a, 2.0 * b),
        _ => Shape::hull(&[[-a, -b, -c], [a, -b, -c], [0.0, -b, c], [0.3 * a, b, 0.2 * c], [-a, 0.5 * b, c]]),
    }
    .unwrap()
}

/// The faces of a cube around the origin, as one mesh or as six slabs.
fn room(rng: &mut Rng, half: f32, origin: [f32; 3]) -> Vec<Body> {
    if rng.bool() {
        let corners: Vec<_> = (0..8).map(|n| [1, 2, 4].map(|bit| if n & bit == 0 { -half } else { half })).collect();
        let quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
        let triangles = quads.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        return vec![Body::fixed(Shape::mesh(&corners, triangles.as_flattened()).unwrap()).at(origin)];
    }
    let slab = |side: usize| {
        let mut centre = origin;
        centre[side / 2] += [-2.0, 2.0][side % 2] * half;
        Body::fixed(Shape::cuboid(2.0 * half, 2.0 * half, 2.0 * half).unwrap()).at(centre)
    };
    (0..6).map(slab).collect()
}

impl Dimension for D3 {
    fn level(rng: &mut Rng) -> Level<Self> {
        let size = [32.0, 1.0, 0.6, between(rng, 0.05, 50.0)][rng.usize(..4)];
        let far = size * [0.0, 0.0, 30.0, 1000.0][rng.usize(..4)];
        let (origin, half) = ([(); 3].map(|()| far * between(rng, -1.0, 1.0)), 4.0 * size);
        let mut walls = room(rng, half, origin);
        if rng.bool() {
            let relief = between(rng, 0.2, 3.0) * size;
            let heights: Vec<_> = (0..49).map(|_| relief * rng.f32()).collect();
            let field = Shape::height_field(&heights, 7, [half / 3.0; 2]).unwrap();
            walls.push(Body::fixed(field).at(origin.map(|x| x - half)));
        }
        let is_on_grid = rng.bool();
        for _ in 0..rng.u8(..30) {
            let position = origin.map(|x| x + size * (f32::from(rng.i8(-4..4)) + 0.5));
            let turn = if rng.bool() { [0.0, 0.0, 0.0, 1.0] } else { [(); 4].map(|()| between(rng, -1.0, 1.0)) };
            walls.push(match is_on_grid {
                true => Body::fixed(Shape::cuboid(size, size, size).unwrap()).at(position),
                false => Body::fixed(convex(rng, 2.0 * size)).pose(Pose::new(position, turn)),
            });
        }
        let hero = Body::new(convex(rng, size)).at(origin.map(|x| x + 0.5 * size));
        let holds = Box::new(move |at: [f32; 3]| (0..3).all(|k| (at[k] - origin[k]).abs() < half));
        Level { walls: walls.into_iter().map(|wall| (wall, false)).collect(), hero, size, holds }
    }

    fn convex(rng: &mut Rng, size: f32) -> Shape {
        convex(rng, size)
    }

    fn hits(a: &Body, delta: [f32; 3], b: &Body) -> bool {
        cast_shape(a.get_shape(), a.get_pose(), delta, b.get_shape(), b.get_pose()).is_some()
    }

    fn depth(a: &Body, b: &Body) -> f32 {
        contact(a.get_shape(), a.get_pose(), b.get_shape(), b.get_pose()).map_or(0.0, |contact| contact.depth())
    }
}
