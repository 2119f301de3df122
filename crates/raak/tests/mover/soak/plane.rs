use super::{Dimension, Level, between};
use fastrand::Rng;
use raak::{Body, D2, Pose, Shape, Tile, TileKind};
use std::f32::consts::TAU;

type Point = [f32; 2];

fn convex(rng: &mut Rng, size: f32) -> Shape {
    let [a, b] = [(); 2].map(|()| size * [0.5, between(rng, 0.15, 0.8)][rng.usize(..2)]);
    match rng.u8(..7) {
        0 | 1 => Shape::rect(2.0 * a, 2.0 * b),
        2 | 3 => Shape::circle(a),
        4 | 5 => Shape::capsule([0.0, -b], [0.0, b], a),
        _ => Shape::polygon(&[[-a, -b], [a, -0.6 * b], [0.7 * a, b], [-0.4 * a, 0.8 * b]]),
    }
    .unwrap()
}

/// 12 by 12 cells of blocks, slopes and half blocks inside a solid rim, as one map or as separate bodies.
fn grid(rng: &mut Rng, size: f32, origin: Point) -> Vec<(Body, bool)> {
    let half = 0.5 * size;
    let shapes = [
        Shape::rect(size, size),
        Shape::polygon(&[[-half, -half], [half, -half], [half, half]]),
        Shape::polygon(&[[-half, -half], [half, -half], [-half, 0.0]]),
        Shape::polygon(&[[-half, half], [half, half], [half, -half]]),
        Shape::polygon(&[[-half, -half], [half, -half], [half, 0.0], [-half, 0.0]]),
    ]
    .map(Result::unwrap);
    let (is_plain, cells) = (rng.bool(), (0..144).map(|n| [n % 12, n / 12]));
    let mut kind = |cell: [u32; 2]| match cell.iter().any(|&k| k % 11 == 0) {
        true => Some(0),
        false => (rng.u8(..5) == 0).then(|| if is_plain { 0 } else { rng.u32(..8).saturating_sub(3) }),
    };
    let kinds: Vec<_> = cells.clone().map(&mut kind).collect();
    if rng.bool() {
        let tiles: Vec<_> = kinds.iter().map(|kind| kind.map_or(Tile::EMPTY, Tile::new)).collect();
        let mut palette = shapes.map(TileKind::new);
        palette[0] = TileKind::full();
        let map = Shape::tile_map([12; 2], [size; 2], &palette, &tiles).unwrap();
        return vec![(Body::fixed(map).at(origin.map(|x| x - 6.0 * size)), false)];
    }
    let centre = |cell: [u32; 2]| [0, 1].map(|k| origin[k] + (cell[k] as f32 - 5.5) * size);
    let body =
        |(cell, kind): (_, Option<u32>)| Some((Body::fixed(shapes[kind? as usize].clone()).at(centre(cell)), false));
    cells.zip(kinds).filter_map(body).collect()
}

/// The walls along a ring, as a chain, as segments or as a hole in an outline.
fn cave(rng: &mut Rng, ring: &[Point], size: f32, origin: Point) -> Vec<(Body, bool)> {
    let rock =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner: Point| corner.map(|x| 12.0 * size * x));
    let shapes = match rng.u8(..3) {
        0 => vec![Shape::closed_chain(ring)],
        1 => vec![Shape::outline_with_holes(&rock, &[ring])],
        _ => (0..ring.len()).map(|k| Shape::segment(ring[k], ring[(k + 1) % ring.len()])).collect(),
    };
    shapes.into_iter().map(|shape| (Body::fixed(shape.unwrap()).at(origin), false)).collect()
}

fn is_in(ring: &[Point], [x, y]: Point) -> bool {
    let edges = (0..ring.len()).map(|k| (ring[k], ring[(k + 1) % ring.len()]));
    edges.filter(|(a, b)| (a[1] > y) != (b[1] > y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])).count() % 2
        == 1
}

impl Dimension for D2 {
    fn level(rng: &mut Rng) -> Level<Self> {
        let size = [16.0, 1.0, 0.6, between(rng, 0.05, 50.0)][rng.usize(..4)];
        let far = size * [0.0, 0.0, 30.0, 1000.0, 10_000.0][rng.usize(..5)];
        let origin = [(); 2].map(|()| far * between(rng, -1.0, 1.0));
        let (ring, mut walls): (Vec<Point>, _) = if rng.bool() {
            let ring =
                [[-5.0, -5.0], [5.0, -5.0], [5.0, 5.0], [-5.0, 5.0]].map(|corner: Point| corner.map(|x| x * size));
            (ring.into(), grid(rng, size, origin))
        } else {
            let count = rng.u32(5..24);
            let corner = |k: u32| {
                let (angle, radius) =
                    (TAU * (k as f32 + 0.7 * rng.f32()) / count as f32, between(rng, 3.0, 10.0) * size);
                [radius * angle.cos(), radius * angle.sin()]
            };
            let ring: Vec<_> = (0..count).map(corner).collect();
            let walls = cave(rng, &ring, size, origin);
            (ring, walls)
        };
        for _ in 0..rng.u8(..12).saturating_sub(3) {
            let (position, scale) = (origin.map(|x| x + size * between(rng, -6.0, 6.0)), between(rng, 0.3, 3.0) * size);
            let shape = if rng.u8(..4) == 0 {
                Shape::segment([-scale, 0.0], [scale, 0.0]).unwrap()
            } else {
                convex(rng, scale)
            };
            let body = Body::fixed(shape).pose(Pose::new(position, if rng.bool() { 0.0 } else { TAU * rng.f32() }));
            walls.push(if rng.u8(..6) == 0 { (body.one_way([0.0, 1.0]), true) } else { (body, false) });
        }
        let angle = if rng.u8(..5) == 0 { TAU * rng.f32() } else { 0.0 };
        let hero = Body::new(convex(rng, size)).pose(Pose::new(origin.map(|x| x + 0.5 * size), angle));
        Level { walls, hero, size, holds: Box::new(move |at| is_in(&ring, [at[0] - origin[0], at[1] - origin[1]])) }
    }

    fn convex(rng: &mut Rng, size: f32) -> Shape {
        convex(rng, size)
    }

    fn hits(a: &Body, delta: Point, b: &Body) -> bool {
        raak::cast_shape(a.get_shape(), a.get_pose(), delta, b.get_shape(), b.get_pose()).is_some()
    }

    fn depth(a: &Body, b: &Body) -> f32 {
        raak::contact(a.get_shape(), a.get_pose(), b.get_shape(), b.get_pose()).map_or(0.0, |contact| contact.depth())
    }
}
