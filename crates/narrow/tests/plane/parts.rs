//! Compounds, ellipses, and shapes made from others.

use crate::casts::moved;
use crate::model::{Dice, assert_near, for_seeds, wide};
use crate::outlines::edges;
use raak_narrow::ErrorKind;
use raak_narrow::d2::*;
use raak_narrow::internal::Geometry;

type Ask<'a> = &'a dyn Fn(&Shape, Pose) -> f32;

/// Any kind of shape.
pub fn any_shape(dice: &mut Dice) -> Shape {
    let hook = [(0.0, 0.0), (4.0, 0.0), (4.0, 1.0), (1.0, 1.0), (1.0, 3.0), (0.0, 3.0)];
    match dice.rng.u8(..8) {
        0 => Shape::outline_with_holes(&hook, &[[(0.25, 0.25), (0.75, 0.25), (0.5, 2.0)]]),
        1 => Shape::closed_chain(&hook),
        2 => Shape::chain(&hook).unwrap().one_sided(),
        3 => Shape::compound(&[(dice.model().shape, dice.pose(2)), (Shape::outline(&hook).unwrap(), dice.pose(2))]),
        4 => {
            let kinds = [
                TileKind::full().value(7),
                TileKind::new(dice.model().shape).layers([1, 2]),
                TileKind::full().one_way([0.0, 1.0]),
            ];
            let tiles = [0; 12].map(|_| {
                [Tile::EMPTY, Tile::new(0), Tile::new(1).transpose(), Tile::new(2).flip_y()][dice.rng.usize(..4)]
            });
            Shape::tile_map([4, 3], [2.0, 2.0], &kinds, &tiles)
        }
        _ => Ok(dice.model().shape),
    }
    .unwrap()
}

#[test]
fn a_compound_answers_as_the_best_of_its_parts() {
    for_seeds(3_000, |dice| {
        dice.lattice = false;
        let parts: Vec<_> = (0..dice.rng.usize(1..6)).map(|_| (dice.model().shape, dice.pose(5))).collect();
        let (compound, pose, other, from, delta) =
            (Shape::compound(&parts).unwrap(), dice.pose(2), dice.model().shape, dice.pose(9), dice.point(12));
        let in_world = |local: &Pose| Pose::new(pose.to_world(local.position()), pose.angle() + local.angle());
        let each = |ask: Ask<'_>| parts.iter().map(|(shape, local)| ask(shape, in_world(local))).collect::<Vec<_>>();
        let asks: [Ask<'_>; 4] = [
            &|shape, pose| contact(shape, pose, &other, from).map_or(0.0, |manifold| -manifold.depth()),
            &|shape, pose| distance(&other, from, shape, pose),
            &|shape, pose| cast_shape(&other, from, delta, shape, pose).map_or(0.2, |hit| hit.time() / 10.0),
            &|shape, pose| cast_shape(shape, pose, delta, &other, from).map_or(0.2, |hit| hit.time() / 10.0),
        ];
        // The way out of one part is that of the whole only if it leaves the others too.
        let overlap = contact(&compound, pose, &other, from);
        let deepest = parts.iter().filter_map(|(shape, local)| contact(shape, in_world(local), &other, from));
        let deepest = deepest.max_by(|a, b| a.depth().total_cmp(&b.depth()));
        assert_eq!(overlap.is_some(), deepest.is_some(), "{parts:?}");
        let is_freed = deepest.is_none_or(|it| {
            let freed = moved(from, it.normal(), it.depth() + 1e-4);
            parts.iter().all(|(shape, local)| !overlaps(shape, in_world(local), &other, freed))
        });
        for ask in &asks[usize::from(!is_freed)..] {
            assert_near(ask(&compound, pose), each(ask).into_iter().fold(f32::MAX, f32::min), &parts);
        }
        if let Some(manifold) = overlap.filter(|_| is_freed) {
            assert_near(each(asks[0])[manifold.part_a() as usize], -manifold.depth(), &parts);
        }
        assert_near(
            compound.bounds(pose).min()[0],
            each(&|shape, pose| shape.bounds(pose).min()[0]).into_iter().fold(f32::MAX, f32::min),
            &parts,
        );
    });
}

#[test]
fn offsetting_scaling_and_mirroring_a_shape_does_the_same_to_its_answers() {
    for_seeds(3_000, |dice| {
        dice.lattice = false;
        let (shape, point, shift) = (any_shape(dice), dice.point(8), dice.point(4));
        let gap = |shape: &Shape, point: [f32; 2]| distance(shape, [0.0; 2], &Shape::point(), point).min(99.0);
        let ([x, y], expected) = (point, gap(&shape, point));
        assert_near(gap(&shape.mirrored(), [-x, y]), expected, &shape);
        if let (Ok(turned), pose) = (shape.offset(Pose::new(shift, x)), Pose::new(shift, x)) {
            assert_near(gap(&turned, pose.to_world(point)), expected, &shape);
        } else {
            assert!(shape.cell_counts().is_some(), "{shape:?}");
        }
        assert_near(gap(&shape.offset(shift).unwrap(), [x + shift[0], y + shift[1]]), expected, &shape);
        assert_near(
            gap(&shape.scaled([0.5, -0.5]).unwrap(), [0.5 * x, -0.5 * y]),
            if expected < 99.0 { 0.5 * expected } else { 99.0 },
            &shape,
        );
        assert_eq!(shape.mirrored().mirrored(), shape);
        let stretched = shape.scaled([3.0, -1.0]).unwrap();
        let time =
            |shape, origin: [f32; 2]| cast_ray(origin, origin.map(|k| -k), shape, [0.0; 2]).map(|hit| hit.time());
        if let (Some(before), Some(after)) = (time(&shape, point), time(&stretched, [3.0 * x, -y])) {
            assert!(
                after >= before - 1e-4 && gap(&shape, point.map(|k| k * (1.0 - after))) < 1e-4
                    || D2::class(&shape) == 5,
                "{shape:?}"
            );
        }
    });
}

#[test]
fn any_two_shapes_agree_with_themselves_across_queries() {
    for_seeds(6_000, |dice| {
        let (a, pose_a, b, pose_b, delta) =
            (any_shape(dice), dice.pose(9), any_shape(dice), dice.pose(2), dice.point(12));
        let context = (&a, pose_a, &b, pose_b, delta);
        let overlap = contact(&a, pose_a, &b, pose_b);
        assert_eq!(overlap.is_some(), overlaps(&b, pose_b, &a, pose_a), "{context:?}");
        overlap.inspect(|manifold| assert_near(wide(manifold.normal()).length(), 1.0, &context));
        let hit = cast_shape(&a, pose_a, delta, &b, pose_b);
        assert_eq!(
            hit.is_some_and(|hit| hit.started_inside()),
            overlap.is_some_and(|overlap| overlap.depth() > 1e-6),
            "{context:?}"
        );
        if let Some(hit) = hit.filter(|hit| !hit.started_inside()) {
            assert!(
                !overlaps(&a, Pose::from_cos_sin(hit.position(), pose_a.cos_sin()), &b, pose_b),
                "{hit:?} {context:?}"
            );
        }
    });
}

#[test]
fn an_ellipse_keeps_within_its_tolerance() {
    for tolerance in [1.0, 0.1, 0.001] {
        let ellipse = Shape::ellipse(20.0, 6.0, tolerance).unwrap();
        assert!(edges(&ellipse).iter().all(|[corner, _]| ((corner.x / 10.0).hypot(corner.y / 3.0) - 1.0).abs() < 1e-6));
        for [cos, sin] in (0..999).map(|k| Pose::new([0.0; 2], k as f32).cos_sin()) {
            assert!(distance(&ellipse, [0.0; 2], &Shape::point(), [10.0 * cos, 3.0 * sin]) <= tolerance);
        }
    }
    assert_eq!(Shape::ellipse(4.0, 4.0, 0.1), Shape::circle(2.0));
    assert_eq!(Shape::ellipse(20.0, 6.0, 1e-9).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_compound_that_doubles_for_ever_is_refused() {
    let doubled =
        (0..20).try_fold(Shape::point(), |shape, _| Shape::compound(&[(shape.clone(), [0.0; 2]), (shape, [0.0; 2])]));
    assert_eq!(doubled.unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(Shape::circle(1e9).unwrap().scaled([2.0; 2]).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(Shape::point().scaled([0.0, 1.0]).unwrap_err().kind(), ErrorKind::InvalidValue);
}
