//! Levels in the plane: tiles with slopes and one-way platforms, and caves.

use super::solid::{DVec3, Solid, wide};
use super::{Dimension, Level, Wall, between};
use fastrand::Rng;
use raak::{D2, Pose, Shape, Tile, TileKind};
use std::f32::consts::TAU;

type Point = [f32; 2];

fn rect([x, y]: Point) -> [Point; 4] {
    [[-x, -y], [x, -y], [x, y], [-x, y]]
}

fn polygon(points: &[Point]) -> (Shape, Solid) {
    (Shape::polygon(points).unwrap(), Solid::of(points, 0.0))
}

/// 12 by 12 cells inside a solid rim, as one map or as separate bodies. The last kind is one-way.
fn grid(rng: &mut Rng, size: f32, origin: Point) -> Vec<Wall<D2>> {
    let (half, lip) = (0.5 * size, size * between(rng, 0.0, 0.02));
    let block = || (Shape::rect(size, size).unwrap(), Solid::of(&rect([half; 2]), 0.0));
    let kinds = [
        block(),
        polygon(&[[-half, -half], [half, -half], [half, half]]),
        polygon(&[[-half, -half], [half, -half], [-half, 0.0]]),
        polygon(&[[-half, half], [half, half], [half, -half]]),
        polygon(&[[-half, -half], [half, -half], [half, 0.0], [-half, 0.0]]),
        polygon(&[[-half, -half], [0.0, -half], [-half, half]]),
        // As drawn by hand.
        polygon(&[[-half, -half], [half, -half], [half, lip - half], [lip - half, half], [-half, half]]),
        block(),
    ];
    let (is_plain, cells, one_way) = (rng.bool(), (0..144).map(|n| [n % 12, n / 12]), kinds.len() - 1);
    let mut kind = |cell: [u32; 2]| match cell.iter().any(|&k| k % 11 == 0) {
        true => Some(0),
        false if is_plain => (rng.u8(..5) == 0).then(|| one_way * usize::from(rng.u8(..4) == 0)),
        false => (rng.u8(..4) == 0).then(|| rng.usize(..one_way + 3).saturating_sub(2)),
    };
    let cells: Vec<_> = cells.map(|cell| (cell, kind(cell))).collect();
    let corner = origin.map(|x| x - 6.0 * size);
    let whole = rng.bool().then(|| {
        let tiles: Vec<_> =
            cells.iter().map(|(_, kind)| kind.map_or(Tile::EMPTY, |kind| Tile::new(kind as u32))).collect();
        let mut palette = kinds.clone().map(|kind| TileKind::new(kind.0));
        (palette[0], palette[one_way]) = (TileKind::full(), TileKind::full().one_way([0.0, 1.0]));
        D2::wall((Shape::tile_map([12; 2], [size; 2], &palette, &tiles).unwrap(), &[]), corner.into())
    });
    let (is_whole, mut walls) = (whole.is_some(), Vec::from_iter(whole));
    for (cell, kind) in cells.into_iter().filter_map(|(cell, kind)| Some((cell, kind?))) {
        let (shape, solid) = &kinds[kind];
        let mut centre = wide(&corner) + wide(&cell.map(|k| k as f32 + 0.5)) * f64::from(size);
        if !is_whole {
            let position = centre.truncate().as_vec2().to_array();
            let mut wall = D2::wall((shape.clone(), &[]), position.into());
            wall.body = if kind == one_way { wall.body.one_way([0.0, 1.0]) } else { wall.body };
            centre = wide(&position);
            walls.push(wall);
        }
        let wall = walls.last_mut().unwrap();
        (if kind == one_way { &mut wall.one_way } else { &mut wall.solids }).push(solid.moved(centre));
    }
    walls
}

/// The walls along a ring, as a chain, as segments or as a hole in an outline.
fn cave(rng: &mut Rng, ring: &[Point], size: f32, origin: Point) -> Vec<Wall<D2>> {
    let edges = (0..ring.len()).map(|k| [ring[k], ring[(k + 1) % ring.len()]]);
    let solids: Vec<_> = edges.clone().map(|edge| Solid::of(&edge, 0.0)).collect();
    let wall = |shape: Result<Shape, _>, solids: &[Solid]| D2::wall((shape.unwrap(), solids), origin.into());
    match rng.u8(..3) {
        0 => vec![wall(Shape::closed_chain(ring), &solids)],
        1 => vec![wall(Shape::outline_with_holes(&rect([12.0 * size; 2]), &[ring]), &solids)],
        _ => edges.zip(solids.chunks(1)).map(|([a, b], solid)| wall(Shape::segment(a, b), solid)).collect(),
    }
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
            (rect([5.0 * size; 2]).into(), grid(rng, size, origin))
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
            let ends = [[-scale, 0.0], [scale, 0.0]];
            let segment = (Shape::segment(ends[0], ends[1]).unwrap(), Solid::of(&ends, 0.0));
            let (shape, solid) = if rng.u8(..4) == 0 { segment } else { Self::convex(rng, scale) };
            let mut wall =
                Self::wall((shape, &[solid]), Pose::new(position, if rng.bool() { 0.0 } else { TAU * rng.f32() }));
            if rng.u8(..6) == 0 {
                wall = Wall { body: wall.body.one_way([0.0, 1.0]), solids: Vec::new(), one_way: wall.solids };
            }
            walls.push(wall);
        }
        let start = Pose::new(origin.map(|x| x + 0.5 * size), if rng.u8(..5) == 0 { TAU * rng.f32() } else { 0.0 });
        let holds = Box::new(move |at: DVec3| is_in(&ring, (at - wide(&origin)).truncate().as_vec2().into()));
        Level { walls, hero: Self::convex(rng, size), start, size, holds }
    }

    fn convex(rng: &mut Rng, size: f32) -> (Shape, Solid) {
        let [a, b] = [(); 2].map(|()| size * [0.5, between(rng, 0.15, 0.8)][rng.usize(..2)]);
        match rng.u8(..7) {
            0 | 1 => (Shape::rect(2.0 * a, 2.0 * b).unwrap(), Solid::of(&rect([a, b]), 0.0)),
            2 | 3 => (Shape::circle(a).unwrap(), Solid::of(&[[0.0; 2]], a)),
            4 | 5 => (Shape::capsule([0.0, -b], [0.0, b], a).unwrap(), Solid::of(&[[0.0, -b], [0.0, b]], a)),
            _ => polygon(&[[-a, -b], [a, -0.6 * b], [0.7 * a, b], [-0.4 * a, 0.8 * b]]),
        }
    }

    fn turned(position: Point, radians: f32) -> Pose {
        Pose::new(position, radians)
    }

    fn place(solid: &Solid, pose: Pose) -> Solid {
        let turn = wide(&pose.cos_sin()).truncate();
        solid.placed(|point| turn.rotate(point.truncate()).extend(0.0), wide(&pose.position()))
    }
}
