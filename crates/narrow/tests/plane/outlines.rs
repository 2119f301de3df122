use crate::model::{assert_near, for_seeds, wide};
use glam::DVec2;
use raak_narrow::ErrorKind;
use raak_narrow::d2::*;
use raak_narrow::internal::{Geometry, Placed};
use std::f32::consts::TAU;

pub fn edges(shape: &Shape) -> Vec<[DVec2; 2]> {
    let mut edges = Vec::new();
    D2::trace(Placed::whole(shape, Pose::IDENTITY), &mut |from, to| edges.push([wide(from), wide(to)]));
    edges
}

pub fn traced_area(shape: &Shape) -> f64 {
    edges(shape).iter().map(|[from, to]| from.perp_dot(*to) / 2.0).sum()
}

fn area_of_pieces(shape: &Shape) -> f64 {
    shape.convex_pieces().iter().map(traced_area).inspect(|&area| assert!(area > 0.0)).sum()
}

fn ring_edges(ring: &[[f32; 2]]) -> impl Iterator<Item = [[f32; 2]; 2]> {
    (0..ring.len()).map(|k| [ring[k], ring[(k + 1) % ring.len()]]).filter(|[from, to]| from != to)
}

fn ring_area(ring: &[[f32; 2]]) -> f64 {
    ring_edges(ring).map(|[from, to]| wide(from).perp_dot(wide(to)) / 2.0).sum::<f64>().abs()
}

pub fn encloses(ring: &[[f32; 2]], point: [f32; 2]) -> bool {
    let crosses = |edge: &[[f32; 2]; 2]| {
        let [from, to] = edge.map(|end| wide(end) - wide(point));
        (from.y > 0.0) != (to.y > 0.0) && from.perp_dot(to) * (to.y - from.y) > 0.0
    };
    ring_edges(ring).filter(crosses).count() % 2 == 1
}

fn is_simple(rings: &[Vec<[f32; 2]>]) -> bool {
    let all: Vec<_> = rings.iter().flat_map(|ring| ring_edges(ring)).collect();
    let meetings = |[a0, a1]: [[f32; 2]; 2]| all.iter().filter_map(move |&[b0, b1]| segment_crossing(a0, a1, b0, b1));
    // Each edge meets itself along its length, and its two neighbours at a point.
    let stretches = |edge| meetings(edge).filter(|meeting| matches!(meeting, Crossing::Stretch(..))).count();
    rings.iter().all(|ring| ring_edges(ring).count() > 2)
        && all.iter().all(|&edge| meetings(edge).count() == 3 && stretches(edge) == 1)
}

#[test]
fn an_outline_builds_exactly_when_it_is_simple_and_its_pieces_fill_it() {
    let mut built = 0;
    for_seeds(4_000, |dice| {
        // Rings grow by points that keep them simple, and the last point may not.
        let mut rings = vec![vec![[-6.0, -6.0], [6.0, -5.0], [0.0, 6.0]]];
        for last in (0..dice.rng.usize(..40)).rev() {
            let (mut next, [x, y], ring) = (rings.clone(), dice.point(6), dice.rng.usize(..rings.len()));
            match dice.rng.u8(..6) {
                0 => next.push(vec![[x, y], [x + 1.0, y], [x, y + 1.0]]),
                _ => next[ring].insert(dice.rng.usize(..rings[ring].len()), [x, y]),
            }
            let is_nested = |k: usize| (0..next.len()).all(|j| j == k || encloses(&next[j], next[k][0]) == (j == 0));
            let is_valid = is_simple(&next) && (1..next.len()).all(is_nested);
            if is_valid {
                rings = next;
            } else if last < 4 {
                assert!(Shape::outline_with_holes(&next[0], &next[1..]).is_err(), "{next:?}");
            }
        }
        let shape =
            Shape::outline_with_holes(&rings[0], &rings[1..]).unwrap_or_else(|error| panic!("{error} {rings:?}"));
        let area = ring_area(&rings[0]) - rings[1..].iter().map(|hole| ring_area(hole)).sum::<f64>();
        assert_near(area_of_pieces(&shape), area, &rings);
        assert_near(traced_area(&shape), area, &rings);
        for point in (0..20).map(|_| dice.point(6)) {
            let is_on_edge = rings
                .iter()
                .flat_map(|ring| ring_edges(ring))
                .any(|[a, b]| segment_crossing(a, b, point, point).is_some());
            let is_inside = rings.iter().filter(|ring| encloses(ring, point)).count() == 1;
            assert_eq!(contains_point(&shape, [0.0; 2], point), is_inside && !is_on_edge, "{point:?} {rings:?}");
        }
        let (pieces, other) = (shape.convex_pieces(), dice.model());
        for pose in (0..10).map(|_| dice.pose(8)).filter(|_| edges(&other.shape).len() > 1) {
            let expected = pieces.iter().any(|piece| overlaps(piece, [0.0; 2], &other.shape, pose));
            assert_eq!(overlaps(&shape, [0.0; 2], &other.shape, pose), expected, "{other:?} {pose:?} {rings:?}");
            let delta = [-pose.position()[0], 3.0];
            let time = |target| cast_shape(&other.shape, pose, delta, target, [0.0; 2]).map_or(2.0, |hit| hit.time());
            assert!(
                (time(&shape) - pieces.iter().map(time).fold(2.0, f32::min)).abs() < 1e-4,
                "{other:?} {pose:?} {rings:?}"
            );
        }
        built += rings.len() - 1;
    });
    assert!(built > 500, "only {built} holes");
}

#[test]
fn outlines_that_broke_other_engines_build() {
    let repeated = [(-3.0, 15.0), (8.0, -5.0), (28.0, 0.0), (36.0, 1.0), (23.0, 28.0), (23.0, 28.0)];
    assert_eq!(area_of_pieces(&Shape::outline(&repeated).unwrap()), 738.5);
    let x = [22, 21, 20, 19, 18, 17, 15, 14, 15, 17, 19, 21, 22];
    let y = [-11, -12, -13, -14, -13, -12, -12, -11, -10, -10, -10, -10, -11];
    for scale in [1.0, 512.0] {
        let points: Vec<_> = x.iter().zip(y).map(|(&x, y)| [x as f32 / scale, y as f32 / scale]).collect();
        assert_eq!(area_of_pieces(&Shape::outline(&points).unwrap()) * f64::from(scale * scale), 18.0);
    }
    for count in (3..=250).chain([20_000]) {
        let ring: Vec<_> = (0..count).map(|k| Pose::new([0.0; 2], k as f32 * TAU / count as f32).cos_sin()).collect();
        assert_near(area_of_pieces(&Shape::outline(&ring).unwrap()), ring_area(&ring), &count);
    }
}

#[test]
fn a_crossing_or_a_stray_hole_is_refused_with_its_place() {
    let zigzag = Shape::outline(&[(0.0, 0.0), (2.0, 0.0), (0.0, 2.0), (2.0, 2.0)]).unwrap_err();
    assert_eq!(zigzag.kind(), ErrorKind::SelfCrossing);
    assert!(zigzag.to_string().contains("at (1, 1), on edges 1 and 3"), "{zigzag}");
    let triangle = |x: f32| [(x, 0.0), (x + 1.0, 0.0), (x, 1.0)];
    assert!(
        Shape::outline_with_holes(&triangle(0.0), &[triangle(5.0)])
            .unwrap_err()
            .to_string()
            .starts_with("hole 0 is outside")
    );
    assert_eq!(Shape::outline(&vec![[0.0; 2]; 200_000]).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_notch_is_open_and_the_back_of_the_outline_is_one_face() {
    let shape = Shape::outline(&[(-13.25, -7.51), (-13.25, 7.51), (0.77, 7.51), (-3.0, 0.41), (0.77, -7.51)]).unwrap();
    let circle = Shape::circle(1.0).unwrap();
    let manifold = contact(&shape, [0.0; 2], &circle, [-14.0, 0.0]).unwrap();
    assert_eq!((manifold.depth(), manifold.normal(), manifold.part_a()), (0.25, [-1.0, 0.0], 0));
    assert_near(distance(&shape, [0.0; 2], &circle, [0.0, 0.41]), 1.649637, &"notch");
}

#[test]
fn a_one_sided_chain_is_not_there_from_behind() {
    let chain = Shape::chain(&[(-4.0, 0.0), (-4.0, 0.0), (0.0, 0.0), (4.0, 0.0)]).unwrap();
    let (ledge, circle) = (chain.one_sided().unwrap(), Shape::circle(1.0).unwrap());
    assert!(overlaps(&chain, [0.0; 2], &circle, [2.0, -0.5]));
    for (shape, up, part) in
        [(ledge.clone(), 1.0, 2), (ledge.mirrored(), 1.0, 1), (ledge.scaled([1.0, -1.0]).unwrap(), -1.0, 2)]
    {
        assert!(
            overlaps(&shape, [0.0; 2], &circle, [2.0, 0.5 * up])
                && !overlaps(&shape, [0.0; 2], &circle, [2.0, -0.5 * up])
        );
        let fall = |from: f32, by: f32| cast_shape(&circle, [2.0, from * up], [0.0, by * up], &shape, [0.0; 2]);
        assert_eq!(fall(3.0, -4.0).map(|hit| (hit.time(), hit.part())), Some((0.5, part)));
        assert_eq!((fall(-3.0, 9.0), fall(-0.5, -9.0)), (None, None));
        assert_eq!(D2::one_way(&shape, part).unwrap().to_array(), [0.0, up]);
        let stick = Shape::rect(1.0, 0.2).unwrap();
        let spin = |from: f32| {
            time_of_impact(&stick, [2.0, from * up], Pose::new([2.0, -from * up], 1.0), &shape, [0.0; 2], [0.0; 2])
        };
        assert!(spin(3.0).is_some() && spin(-3.0).is_none());
    }
}

#[test]
fn a_closed_chain_has_no_inside() {
    let room = Shape::closed_chain(&[(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)]).unwrap();
    assert_eq!(distance(&room, [0.0; 2], &Shape::point(), [1.0, 0.0]), 3.0);
    assert_eq!(cast_ray([0.0; 2], [-8.0, 0.0], &room, [0.0; 2]).map(|hit| (hit.time(), hit.part())), Some((0.5, 3)));
    let rod = Shape::segment([0.0; 2], [-1.0, -1.0]).unwrap();
    assert_eq!(cast_shape(&rod, [0.0; 2], [8.0, 8.0], &room, [0.0; 2]).map(|hit| hit.time()), Some(0.5));
}
