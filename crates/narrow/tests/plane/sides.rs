//! One-sided chains and one-way tiles, against their pieces taken one by one.

use crate::model::{Dice, Model, assert_near, for_seeds, wide};
use crate::outlines::edges;
use glam::DVec2;
use raak_narrow::d2::*;
use raak_narrow::internal::{Geometry, Placed};

/// A convex piece by its corners. One that is one-sided faces left of the way from the first to the second.
#[derive(Clone, Debug)]
struct Piece {
    model: Model,
    is_one_sided: bool,
}

impl Piece {
    fn around(points: &[[f32; 2]], radius: f64) -> Self {
        let shape = Shape::hull(points).unwrap();
        let mut points: Vec<_> = edges(&shape).concat().iter().map(|corner| corner.as_vec2().to_array()).collect();
        points.sort_by(|a, b| a.partial_cmp(b).unwrap());
        points.dedup();
        Self { model: Model { shape, points, radius }, is_one_sided: false }
    }

    fn edge(ends: [[f32; 2]; 2], is_one_sided: bool) -> Self {
        Self { model: Model { points: ends.to_vec(), ..Model::point() }, is_one_sided }
    }

    /// Exact on a grid, since it neither divides nor takes a root.
    fn is_there_for(&self, pose: Pose, other: &Self, other_pose: Pose) -> bool {
        let ends = self.model.at(pose);
        let offsets: DVec2 = other.model.at(other_pose).iter().map(|&corner| corner - ends[0]).sum();
        !self.is_one_sided || (ends[1] - ends[0]).perp_dot(offsets) >= 0.0
    }
}

fn chain(dice: &mut Dice, is_one_sided: bool) -> (Shape, Vec<Piece>) {
    loop {
        let (mut points, is_closed) =
            ((0..dice.rng.usize(2..6)).map(|_| dice.point(4)).collect::<Vec<_>>(), dice.rng.bool());
        let Ok(shape) = (if is_closed { Shape::closed_chain(&points) } else { Shape::chain(&points) }) else {
            continue;
        };
        points.extend(is_closed.then_some(points[0]));
        points.dedup();
        if points.len() > if is_closed { 3 } else { 1 } {
            let pieces = points.windows(2).map(|ends| Piece::edge([ends[0], ends[1]], is_one_sided)).collect();
            return (if is_one_sided { shape.one_sided().unwrap() } else { shape }, pieces);
        }
    }
}

fn solid_pieces(shape: &Shape) -> Vec<Piece> {
    let corners = |piece| edges(piece).iter().map(|[from, _]| from.as_vec2().to_array()).collect::<Vec<_>>();
    shape.convex_pieces().iter().map(|piece| Piece::around(&corners(piece), 0.0)).collect()
}

/// Blocks, and perhaps one-sided edges across the middles of their cells.
fn map(dice: &mut Dice) -> (Shape, Vec<Piece>) {
    let ledge = Shape::chain(&[[-1.0, 0.0], [1.0, 0.0]]).unwrap().one_sided().unwrap();
    let kinds = &[TileKind::full(), TileKind::new(ledge)][..dice.rng.usize(1..=2)];
    let (mut tiles, mut pieces) = ([Tile::EMPTY; 9], Vec::new());
    for k in 0..9 {
        let (x, y, kind) = (2.0 * (k % 3) as f32, 2.0 * (k / 3) as f32, dice.rng.usize(..=kinds.len()));
        if kind < kinds.len() {
            tiles[k] = Tile::new(kind as u32);
            pieces.push(match kind {
                0 => Piece::around(&[[x, y], [x + 2.0, y], [x + 2.0, y + 2.0], [x, y + 2.0]], 0.0),
                _ => Piece::edge([[x, y + 1.0], [x + 2.0, y + 1.0]], true),
            });
        }
    }
    (Shape::tile_map([3, 3], [2.0; 2], kinds, &tiles).unwrap(), pieces)
}

fn leaf(dice: &mut Dice) -> (Shape, Vec<Piece>) {
    match dice.rng.u8(..6) {
        0 => chain(dice, false),
        1 | 2 => chain(dice, true),
        3 => {
            let hook = [(0.0, 0.0), (4.0, 0.0), (4.0, 1.0), (1.0, 1.0), (1.0, 3.0), (0.0, 3.0)];
            let shape = Shape::outline(&hook).unwrap();
            (shape.clone(), solid_pieces(&shape))
        }
        _ => {
            let model = if dice.rng.u8(..4) == 0 { Model::point() } else { dice.model() };
            (model.shape, vec![Piece::around(&model.points, model.radius)])
        }
    }
}

fn any_shape(dice: &mut Dice) -> (Shape, Vec<Piece>) {
    match dice.rng.u8(..5) {
        0 => map(dice),
        1 => {
            let (first, second) = (leaf(dice), leaf(dice));
            (Shape::compound(&[(first.0, [0.0; 2]), (second.0, [0.0; 2])]).unwrap(), [first.1, second.1].concat())
        }
        _ => leaf(dice),
    }
}

#[test]
fn the_distance_is_that_of_the_nearest_pieces_that_are_there_for_each_other() {
    for_seeds(3_000, |dice| {
        let (a, pieces_a) = any_shape(dice);
        let (b, pieces_b) = if dice.rng.u8(..4) == 0 { map(dice) } else { chain(dice, true) };
        let (pose_a, pose_b) = (dice.pose(7), dice.pose(1));
        let pairs = pieces_a.iter().flat_map(|a| pieces_b.iter().map(move |b| (a, b)));
        let gaps: Vec<_> = pairs
            .filter(|(a, b)| a.is_there_for(pose_a, b, pose_b) && b.is_there_for(pose_b, a, pose_a))
            .map(|(a, b)| (a.model.gap(pose_a, &b.model, pose_b).max(0.0), &a.model, &b.model))
            .collect();
        let expected = gaps.iter().map(|pair| pair.0).reduce(f64::min);
        let [there, back] = [closest_points(&a, pose_a, &b, pose_b), closest_points(&b, pose_b, &a, pose_a)];
        let context = (expected, there, back, &pieces_a, pose_a, &pieces_b, pose_b);
        assert_eq!([there.is_some(), back.is_some()], [expected.is_some(); 2], "{context:?}");
        let (Some(expected), Some(there), Some(back)) = (expected, there, back) else {
            return assert_eq!(distance(&a, pose_a, &b, pose_b), f32::INFINITY);
        };
        assert_near(distance(&a, pose_a, &b, pose_b), expected, &context);
        assert_near(distance(&b, pose_b, &a, pose_a), expected, &context);
        for [on_a, on_b] in [[there.point_a(), there.point_b()], [back.point_b(), back.point_a()]] {
            assert_near(wide(on_a).distance(wide(on_b)), expected, &context);
            let off =
                |&(_, a, b): &(f64, &Model, &Model)| a.gap_to_point(pose_a, on_a).max(b.gap_to_point(pose_b, on_b));
            // The point of an overlap is halfway between the surfaces, and so need not be on a shape of no width.
            if expected > 0.0 {
                assert_near(gaps.iter().map(off).fold(f64::MAX, f64::min), 0.0, &context);
            }
        }
        // The world's search for the nearest bodies sets a limit.
        let within = |limit| D2::closest(Placed::whole(&a, pose_a), Placed::whole(&b, pose_b), limit).is_some();
        assert!(within(there.distance()) && !within(there.distance() - 1e-3), "{context:?}");
    });
}

#[test]
fn two_one_sided_chains_are_there_for_each_other_only_face_to_face() {
    let up = Shape::chain(&[[-4.0, 0.0], [4.0, 0.0]]).unwrap().one_sided().unwrap();
    let down = up.scaled([1.0, -1.0]).unwrap();
    for (low, high, gap) in [(&up, &down, 3.0), (&up, &up, f32::INFINITY), (&down, &down, f32::INFINITY)] {
        assert_eq!([distance(low, [0.0; 2], high, [0.0, 3.0]), distance(high, [0.0, 3.0], low, [0.0; 2])], [gap; 2]);
    }
}

/// Every map of two by two cells, with 0 for a block, 1 for a one-way tile and 2 for none.
fn corners_of_four_cells() -> impl Iterator<Item = ([u32; 4], Shape)> {
    let kinds = [TileKind::full(), TileKind::full().one_way([0.0, 1.0])];
    (0..81).map(move |code| {
        let cells = [1, 3, 9, 27].map(|digit| code / digit % 3);
        let tiles = cells.map(|kind| if kind < 2 { Tile::new(kind) } else { Tile::EMPTY });
        (cells, Shape::tile_map([2, 2], [8.0; 2], &kinds, &tiles).unwrap().offset([-8.0; 2]).unwrap())
    })
}

/// The ways to the points of a small grid.
fn ways() -> impl Iterator<Item = [f32; 2]> {
    (0..25).map(|k| [(k % 5 - 2) as f32, (k / 5 - 2) as f32]).filter(|&way| way != [0.0; 2])
}

/// Whether a point is inside four cells around the origin: all the cells that it touches are filled.
fn is_inside(cells: [u32; 4], point: DVec2) -> bool {
    let is_near = |k: usize| point.x * [-1.0, 1.0][k % 2] >= 0.0 && point.y * [-1.0, 1.0][k / 2] >= 0.0;
    (0..4).all(|k| !is_near(k) || cells[k] < 2)
}

#[test]
fn from_the_corner_of_one_way_tiles_only_a_move_inward_hits() {
    let (mut shapes, origin) = (vec![vec![[0.0; 2]]], [0.0; 2]);
    for way @ [x, y] in ways().filter(|way| way[0].abs() == 2.0 || way[1].abs() == 2.0) {
        shapes.extend([vec![origin, way], vec![origin, way, [x - 0.5 * y, y + 0.5 * x]]]);
    }
    shapes.extend(
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, y]| vec![origin, [x, 0.0], [x, y], [0.0, y]]),
    );
    for (cells, map) in corners_of_four_cells() {
        // Tiles that meet only at a corner leave no way between them, even for a shape of no width.
        let is_pinched = matches!(cells, [0 | 1, 2, 2, 0 | 1] | [2, 0 | 1, 0 | 1, 2]);
        for points in &shapes {
            let (shape, corners) = (Shape::hull(points).unwrap(), points.iter().copied().map(wide).collect::<Vec<_>>());
            let is_in = |shift: DVec2| {
                let between = |from: DVec2, to: DVec2| (0..=16).map(move |k| from.lerp(to, f64::from(k) / 16.0));
                let mut spans = corners.iter().flat_map(|&from| corners.iter().map(move |&to| (from, to)));
                spans.any(|(from, to)| between(from, to).any(|point| is_inside(cells, point + shift)))
            };
            for delta in ways().filter(|_| !is_in(DVec2::ZERO)) {
                let hit = cast_shape(&shape, origin, delta, &map, origin);
                let is_through =
                    corners.iter().all(|corner| corner.perp_dot(wide(delta)) == 0.0 && corner.dot(wide(delta)) <= 0.0);
                // The cells look alike at every scale, so a move that ever gets in does so at once.
                let is_stopped =
                    [1.0 / 64.0, 0.25, 1.0].iter().any(|&time| is_in(wide(delta) * time)) || (is_pinched && is_through);
                let (found, context) = (hit.map(|hit| (hit.time(), hit.started_inside())), (cells, points, delta, hit));
                assert_eq!(found, is_stopped.then_some((0.0, false)), "{context:?}");
            }
        }
    }
}

#[test]
fn a_spike_is_stopped_on_every_seam_of_stacked_one_way_tiles() {
    let kinds = [TileKind::full().one_way([0.0, 1.0])];
    for size in [1.0, 1.0 / 3.0] {
        let stack = Shape::tile_map([200, 3], [size; 2], &kinds, &[Tile::new(0); 600]).unwrap();
        let tails = [[0.0, 0.0], [0.0, 0.5], [-0.1, 0.5]].map(|tail: [f32; 2]| tail.map(|k| k * size));
        for spike in tails.map(|tail| Shape::hull(&[[0.0; 2], tail]).unwrap()) {
            for x in (100..130).map(|k| k as f32 * size).flat_map(|x| [x.next_down(), x, x.next_up()]) {
                for (height, drift) in [3.0, 4.0].into_iter().flat_map(|y| [0.0, 1e-6, -1e-4, 1.0].map(|x| (y, x))) {
                    let (from, delta) = ([x, height * size], [drift * size, -8.0 * size]);
                    let hit = cast_shape(&spike, from, delta, &stack, [0.0; 2]);
                    assert_eq!(hit.map(|hit| hit.normal()), Some([0.0, 1.0]), "{from:?} {delta:?} {spike:?}");
                    assert_near(hit.unwrap().time(), (height - 3.0) / 8.0, &from);
                    // Each row is a platform for what has been let into the row above.
                    let mut rows = [false; 3];
                    let (spike, stack) = (Placed::whole(&spike, from.into()), Placed::whole(&stack, Pose::IDENTITY));
                    D2::cast_parts(spike, delta.into(), stack, &mut |hit| {
                        rows[hit.parts[1] as usize / 200] |= hit.normal.to_array() == [0.0, 1.0];
                        1.0
                    });
                    assert_eq!(rows, [true; 3], "{from:?} {delta:?} {:?}", spike.shape);
                }
            }
        }
    }
}

#[test]
fn a_spike_does_not_slip_between_tiles_that_meet_at_a_corner() {
    let tiles: Vec<_> = (0..40 * 40).map(|k| if k % 40 == k / 40 { Tile::new(0) } else { Tile::EMPTY }).collect();
    for kind in [TileKind::full(), TileKind::full().one_way([0.0, 1.0])] {
        for size in [1.0, 1.0 / 3.0] {
            let wall = Shape::tile_map([40; 2], [size; 2], std::slice::from_ref(&kind), &tiles).unwrap();
            let inward = || ways().filter(|&[x, y]| x > 0.0 && y < 0.0).map(|way| way.map(|k| k * size));
            for (tail, way) in inward().chain([[0.0; 2]]).flat_map(|tail| inward().map(move |way| (tail, way))) {
                let spike = Shape::hull(&[[0.0; 2], tail.map(|k| -0.25 * k)]).unwrap();
                for corner in (20..30).map(|k| k as f32 * size).flat_map(|x| [x.next_down(), x, x.next_up()]) {
                    let hit = cast_shape(&spike, way.map(|k| corner - k), way.map(|k| 2.0 * k), &wall, [0.0; 2]);
                    assert_near(hit.map_or(2.0, |hit| hit.time()), 0.5, &(corner, way, &spike));
                }
            }
        }
    }
}

#[test]
fn a_cast_between_one_sided_chains_asks_that_each_has_its_middle_in_front_of_the_other() {
    let edge = |ends: [[f32; 2]; 2]| Shape::chain(&ends).unwrap().one_sided().unwrap();
    let ledge = edge([[-4.0, 0.0], [4.0, 0.0]]);
    // Each lands on the ledge with its lower end. Only the last has the ledge's middle in front of it.
    for (ends, time) in
        [([[4.0, 1.0], [2.0, 0.0]], None), ([[0.0, 1.0], [2.0, 0.0]], None), ([[2.0, 0.0], [0.0, 1.0]], Some(0.5))]
    {
        // The order in which a pair is tested goes by the positions.
        for shift in [-10.0, 10.0] {
            let (rod, from) = (edge(ends.map(|[x, y]| [x - shift, y])), [shift, 2.0]);
            assert_eq!(
                cast_shape(&rod, from, [0.0, -4.0], &ledge, [0.0; 2]).map(|hit| hit.time()),
                time,
                "{ends:?} {shift}"
            );
            assert_eq!(
                cast_shape(&ledge, [0.0; 2], [0.0, 4.0], &rod, from).map(|hit| hit.time()),
                time,
                "{ends:?} {shift}"
            );
        }
    }
}

#[test]
fn at_a_corner_of_four_cells_tiles_and_the_parts_of_a_compound_stop_a_point_alike() {
    for (cells, map) in corners_of_four_cells().filter(|(cells, _)| !cells.contains(&1) && *cells != [2; 4]) {
        let parts: Vec<_> = map.convex_pieces().into_iter().map(|piece| (piece, [0.0; 2])).collect();
        let compound = Shape::compound(&parts).unwrap();
        for (from, delta) in ways().chain([[0.0; 2]]).flat_map(|from| ways().map(move |delta| (from, delta))) {
            let stop = |shape| cast_ray(from, delta, shape, [0.0; 2]).map(|hit| (hit.time(), hit.started_inside()));
            assert_eq!(stop(&compound), stop(&map), "{cells:?} {from:?} {delta:?}");
        }
    }
}
