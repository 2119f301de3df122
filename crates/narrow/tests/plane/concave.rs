//! Random outlines and masks, against their edges and pieces taken one by one.

use crate::casts::moved;
use crate::model::{Dice, assert_near, for_seeds, wide};
use crate::outlines::{edges, encloses};
use raak_narrow::d2::*;
use raak_narrow::internal::Geometry;

/// An outline that grows by the points and holes that keep it simple, and its rings.
pub fn outline(dice: &mut Dice) -> (Shape, Vec<Vec<[f32; 2]>>) {
    let build = |rings: &[Vec<[f32; 2]>]| Shape::outline_with_holes(&rings[0], &rings[1..]);
    let mut rings = vec![vec![[-5.0, -5.0], [5.0, -5.0], [0.0, 5.0]]];
    for _ in 0..dice.rng.usize(..24) {
        let (mut next, [x, y], ring) = (rings.clone(), dice.point(6), dice.rng.usize(..rings.len()));
        match dice.rng.u8(..6) {
            0 => next.push(vec![[x, y], [x + 2.0, y], [x, y + 1.0]]),
            _ => next[ring].insert(dice.rng.usize(..rings[ring].len()), [x, y]),
        }
        rings = if build(&next).is_ok() { next } else { rings };
    }
    (build(&rings).unwrap(), rings)
}

pub fn solid(dice: &mut Dice) -> Shape {
    if dice.rng.bool() {
        return outline(dice).0;
    }
    let alpha = [0; 36].map(|_| dice.rng.u8(..));
    Shape::pixel_mask([6, 6], &alpha, dice.rng.u8(60..200), 1).unwrap().offset([-3.0; 2]).unwrap()
}

/// Or a compound of shapes that may overlap.
pub fn solid_or_heap(dice: &mut Dice) -> Shape {
    if dice.rng.u8(..3) > 0 {
        return solid(dice);
    }
    let part =
        |dice: &mut Dice| (if dice.rng.u8(..5) == 0 { outline(dice).0 } else { dice.model().shape }, dice.pose(3));
    Shape::compound(&(0..dice.rng.usize(2..6)).map(|_| part(dice)).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_concave_shape_is_met_where_its_first_piece_is() {
    for_seeds(1_000, |dice| {
        let (b, pose_b) = (solid_or_heap(dice), dice.pose(1));
        let others = [solid(dice), dice.model().shape, dice.model().shape, Shape::point(), Shape::point()];
        for a in &others {
            let (pose_a, [x, y], pieces) = (dice.pose(9), dice.point(4), [a.convex_pieces(), b.convex_pieces()]);
            let delta = moved([x, y].into(), pose_a.position(), -1.0).position();
            let pairs = || pieces[0].iter().flat_map(|a| pieces[1].iter().map(move |b| (a, b)));
            let context = (a, pose_a, delta, &b, pose_b, b.cell_counts().map(|_| &pieces[1]));
            let gap = pairs().map(|(a, b)| distance(a, pose_a, b, pose_b)).fold(99.0, f32::min);
            assert_near(distance(a, pose_a, &b, pose_b).min(99.0), gap, &context);
            // A shape of no width can lie on a seam between pieces, and graze both.
            let is_plain = !dice.lattice || pieces.iter().flatten().all(|piece| edges(piece).len() > 1);
            if is_plain {
                let expected = pairs().any(|(a, b)| overlaps(a, pose_a, b, pose_b));
                assert_eq!(overlaps(a, pose_a, &b, pose_b), expected, "{context:?}");
            }
            if is_plain || (gap > 0.0 && *a == Shape::point()) {
                let time = |(a, b)| cast_shape(a, pose_a, delta, b, pose_b).map_or(2.0, |hit| hit.time());
                let (found, expected) = (time((a, &b)), pairs().map(time).fold(2.0, f32::min));
                assert!((found - expected).abs() < 1e-4, "{found} for {expected}: {context:?}");
            }
        }
    });
}

#[test]
fn a_point_or_a_segment_overlaps_an_outline_if_some_of_it_is_inside() {
    for_seeds(1_000, |dice| {
        dice.lattice = true;
        let (shape, rings) = outline(dice);
        let is_on = |point: [f32; 2], [from, to]: [glam::DVec2; 2]| {
            (from - wide(point)).perp_dot(to - from) == 0.0 && (from - wide(point)).dot(to - wide(point)) <= 0.0
        };
        let border = edges(&shape);
        let is_inside = |point: [f32; 2]| {
            let depth = rings.iter().filter(|ring| encloses(ring, point)).count();
            depth == 1 && !border.iter().any(|&edge| is_on(point, edge))
        };
        for _ in 0..4 {
            let (at, arm) = (dice.point(6), dice.point(2));
            assert_eq!(contains_point(&shape, [0.0; 2], at), is_inside(at), "{at:?} {shape:?}");
            let expected = (0..=512).any(|k| is_inside(moved(at.into(), arm, k as f32 / 512.0).position()));
            let found = contact(&shape, [0.0; 2], &Shape::segment([0.0; 2], arm).unwrap(), at);
            // Only the samples can miss a sliver.
            assert!(found.is_some() || !expected, "{at:?} {arm:?} {shape:?}");
            let crosses = |&[from, to]: &[glam::DVec2; 2]| {
                let edge = Shape::segment(from.as_vec2(), to.as_vec2()).unwrap();
                overlaps(&edge, [0.0; 2], &Shape::segment([0.0; 2], arm).unwrap(), at)
            };
            assert!(found.is_none() || expected || border.iter().any(crosses), "{found:?} {at:?} {arm:?} {shape:?}");
        }
    });
}

#[test]
fn a_shape_that_turns_past_a_concave_one_stops_before_it_sinks_in() {
    for_seeds(400, |dice| {
        let (a, b) = (if dice.rng.u8(..4) == 0 { solid(dice) } else { dice.model().shape }, solid(dice));
        let (way_a, way_b) = ([dice.pose(12), dice.pose(4)], [dice.pose(1), dice.pose(1)]);
        let at = |way: [Pose; 2], time| D2::interpolate(&way[0], &way[1], time);
        let hit = time_of_impact(&a, way_a[0], way_a[1], &b, way_b[0], way_b[1]);
        let (end, context) = (hit.map_or(1.0, |hit| hit.time()), (hit, &a, way_a, &b, way_b));
        if hit.is_some_and(|hit| hit.started_inside()) {
            return assert!(overlaps(&a, way_a[0], &b, way_b[0]), "{context:?}");
        }
        for time in (0..=40).map(|k| end * k as f32 / 40.0) {
            let overlap = contact(&a, at(way_a, time), &b, at(way_b, time));
            assert!(overlap.is_none_or(|overlap| overlap.depth() < 1e-4), "{time} {overlap:?} {context:?}");
        }
        assert!(hit.is_none() || distance(&a, at(way_a, end), &b, at(way_b, end)) < 1e-4, "{context:?}");
    });
}

/// Against a solid, a depth is never far more than the overlap, as when a small dent leaves by a far face.
#[test]
fn a_shape_that_has_just_sunk_in_is_no_deeper_than_it_went() {
    for_seeds(4_000, |dice| {
        let (a, b, pose_a, pose_b) = (dice.model().shape, solid_or_heap(dice), dice.pose(10), dice.pose(1));
        let delta = moved(dice.point(4).into(), pose_a.position(), -1.0).position();
        let Some(hit) = cast_shape(&a, pose_a, delta, &b, pose_b).filter(|hit| !hit.started_inside()) else { return };
        let sunk = moved(Pose::from_cos_sin(hit.position(), pose_a.cos_sin()), delta, 1.0 / 4096.0);
        let (found, went) = (contact(&a, sunk, &b, pose_b), wide(delta).length() / 4096.0);
        let context = (found, hit, &a, sunk, delta, &b, pose_b);
        assert!(found.is_none_or(|found| f64::from(found.depth()) <= went + 1e-5), "{context:?}");
    });
}

#[test]
fn shapes_overlap_exactly_when_they_have_a_contact() {
    let any = |dice: &mut Dice| match dice.rng.u8(..7) {
        0 | 1 => solid(dice),
        2 => Shape::closed_chain(&outline(dice).1[0]).unwrap(),
        3 => Shape::chain(&outline(dice).1[0]).unwrap().one_sided().unwrap(),
        4 => Shape::compound(&[(outline(dice).0, dice.pose(3)), (dice.model().shape, dice.pose(3))]).unwrap(),
        5 => Shape::point(),
        _ => dice.model().shape,
    };
    for_seeds(1_000, |dice| {
        let (a, b) = (any(dice), any(dice));
        for _ in 0..8 {
            let (pose_a, pose_b) = (dice.pose(8), dice.pose(1));
            let expected = contact(&a, pose_a, &b, pose_b).is_some();
            assert_eq!(overlaps(&a, pose_a, &b, pose_b), expected, "{a:?} {pose_a:?} {b:?} {pose_b:?}");
        }
    });
}

#[test]
fn two_round_masks_are_about_as_deep_as_their_circles() {
    let is_solid = |k: i32| (2 * (k % 80) - 79).pow(2) + (2 * (k / 80) - 79).pow(2) < 80 * 80;
    let alpha: Vec<u8> = (0..80 * 80).map(|k| u8::from(is_solid(k))).collect();
    let disc = Shape::pixel_mask([80, 80], &alpha, 1, 1).unwrap();
    for depth in [1.5, 4.25, 12.5, 30.25] {
        for way in [[1.0, 0.0], [0.0, -1.0]] {
            let found = contact(&disc, [0.0; 2], &disc, way.map(|x| x * (80.0 - depth))).unwrap();
            assert!(found.normal() == way && (0.75 * depth..=depth).contains(&found.depth()), "{depth} {found:?}");
        }
    }
}

#[test]
fn a_tip_that_has_just_sunk_into_a_hollow_corner_is_shallow() {
    let ground = Shape::outline(&[[2.0, -1.0], [6.0, 1.0], [5.0, 1.0], [1.0, 6.0], [0.0, 0.0]]).unwrap();
    let wedge = Shape::polygon(&[[0.0, 0.0], [5.0, 2.0], [0.0, 4.0]]).unwrap();
    let found = contact(&wedge, [5.0 - 0.003, 1.0 - 0.004], &ground, [0.0; 2]).unwrap();
    assert!((0.0039..=0.0051).contains(&found.depth()), "{found:?}");
}
