//! A shape of several parts answers as the one shape that they make.

use crate::casts::moved;
use crate::model::{Dice, Model, assert_near, for_seeds, wide};
use raak_narrow::d2::*;
use raak_narrow::internal::{Geometry, Placed};

fn model_of(points: &[[f32; 2]]) -> Model {
    Model { shape: Shape::hull(points).unwrap(), points: points.to_vec(), radius: 0.0 }
}

/// A rectangle of full tiles, or of tiles that are each cut in two.
fn tiled_slab(dice: &mut Dice) -> (Model, Shape) {
    let (counts, size) =
        ([dice.rng.u32(1..9), dice.rng.u32(1..5)], [0; 2].map(|_| [0.5, 1.0, 2.0][dice.rng.usize(..3)]));
    let [x, y] = size.map(|side| side / 2.0);
    let halves = [1.0, -1.0].map(|k| (Shape::polygon(&[[-x, -y], [k * x, -k * y], [x, y]]).unwrap(), [0.0; 2]));
    let kinds = [TileKind::full(), TileKind::new(Shape::compound(&halves).unwrap())];
    let used = dice.rng.u32(1..=2);
    let tiles: Vec<_> = (0..counts[0] * counts[1])
        .map(|_| [Tile::flip_x, Tile::transpose][dice.rng.usize(..2)](Tile::new(dice.rng.u32(..used))))
        .collect();
    let ([w, h], flip) = ([0, 1].map(|k| counts[k] as f32 * size[k] / 2.0), if dice.rng.bool() { 1.0 } else { -1.0 });
    let map =
        Shape::tile_map(counts, size, &kinds, &tiles).unwrap().offset([-w, -h]).unwrap().scaled([1.0, flip]).unwrap();
    (model_of(&[[-w, -h], [w, -h], [w, h], [-w, h]]), map)
}

/// A triangle of full tiles under a line of slopes.
fn tiled_ramp(dice: &mut Dice) -> (Model, Shape) {
    let (count, slope) = (dice.rng.u32(1..7), Shape::polygon(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]).unwrap());
    let tile = |k: u32| [Tile::EMPTY, Tile::new(1), Tile::new(0)][((k % count).cmp(&(k / count)) as i32 + 1) as usize];
    let tiles: Vec<_> = (0..count * count).map(tile).collect();
    let map = Shape::tile_map([count; 2], [1.0; 2], &[TileKind::full(), TileKind::new(slope)], &tiles).unwrap();
    let far = count as f32 - 2.0;
    (model_of(&[[-2.0, -2.0], [far, -2.0], [far, far]]), map.offset([-2.0; 2]).unwrap())
}

/// A convex outline with extra points along its edges.
fn split_outline(dice: &mut Dice) -> (Model, Shape) {
    let corners: &[[f32; 2]] = [
        &[[-4.0, -2.0], [4.0, -2.0], [4.0, 2.0], [-4.0, 2.0]][..],
        &[[-4.0, 0.0], [-2.0, 3.0], [2.0, 4.0], [4.0, -1.0], [0.0, -4.0]],
        &[[-6.0, 0.0], [6.0, -1.0], [2.0, 1.0]],
    ][dice.rng.usize(..3)];
    let steps = 1 << dice.rng.u32(..3);
    let along = |k: usize| {
        [0, 1].map(|axis| {
            let (from, to) = (corners[k / steps][axis], corners[(k / steps + 1) % corners.len()][axis]);
            from + (to - from) * (k % steps) as f32 / steps as f32
        })
    };
    (model_of(corners), Shape::outline(&(0..corners.len() * steps).map(along).collect::<Vec<_>>()).unwrap())
}

fn split_segment(_: &mut Dice) -> (Model, Shape) {
    let points = [-4.0, -3.0, 0.0, 1.0, 4.0].map(|x| [x, x / 2.0]);
    (model_of(&points), Shape::chain(&points).unwrap())
}

/// A rectangle of boxes and triangles that abut or overlap, perhaps placed.
fn split_compound(dice: &mut Dice) -> (Model, Shape) {
    let (mut parts, half) = (Vec::new(), [dice.rng.i32(1..4), dice.rng.i32(1..3)]);
    for (x, y) in (-half[0]..half[0]).flat_map(|x| (-half[1]..half[1]).map(move |y| (x, y))) {
        let (at, width) = ([x as f32, y as f32], dice.rng.i32(1..=2).min(half[0] - x) as f32);
        let corners = [[0.0, 0.0], [width, 0.0], [width, 1.0], [0.0, 1.0]];
        let halves = [0, 2].map(|k| Shape::polygon(&[0, 1, 2].map(|j| corners[(j + k) % 4])));
        match dice.rng.u8(..4) {
            0 => parts.extend(halves.map(|half| (half.unwrap(), at))),
            1 => parts.push((Shape::outline(&corners).unwrap(), at)),
            _ => parts.push((Shape::polygon(&corners).unwrap(), at)),
        }
    }
    let factors = dice.rng.choice([[1.0, 1.0], [-1.0, 1.0], [0.5, -2.0]]).unwrap();
    let [w, h] = [0, 1].map(|k| half[k] as f32 * factors[k]);
    (model_of(&[[-w, -h], [w, -h], [w, h], [-w, h]]), Shape::compound(&parts).unwrap().scaled(factors).unwrap())
}

/// A compound is one whole only for a convex shape.
fn whole_and_any_parts(dice: &mut Dice) -> (Model, Shape) {
    if dice.rng.u8(..4) == 0 { split_compound(dice) } else { whole_and_parts(dice) }
}

fn whole_and_parts(dice: &mut Dice) -> (Model, Shape) {
    [tiled_slab, tiled_slab, tiled_ramp, split_outline, split_outline, split_segment][dice.rng.usize(..6)](dice)
}

#[test]
fn parts_that_form_a_convex_shape_have_its_manifold_and_distance() {
    for_seeds(30_000, |dice| {
        let ((whole, parts), pose_b) = (whole_and_any_parts(dice), dice.pose(1));
        let (a, pose_a, margin) = (dice.model(), dice.pose(5), [0.0, 0.0, 0.75, -0.25][dice.rng.usize(..4)]);
        let against =
            |b| D2::contact(Placed::whole(&a.shape, pose_a), Placed::whole(b, pose_b), margin).map(|raw| raw.wrapped());
        let (expected, found) = (against(&whole.shape), against(&parts));
        let context = (&a.shape, pose_a, &whole.points, pose_b, margin, expected, found, D2::class(&parts));
        let depth = |manifold: Option<Manifold>| manifold.map_or(-margin, |manifold| manifold.depth());
        assert_near(depth(found), depth(expected), &context);
        assert!(!dice.lattice || found.is_some() == expected.is_some(), "{context:?}");
        if let Some(found) = found {
            let along = a.gap_along(pose_a, &whole, pose_b, wide(found.normal()));
            assert!((along + f64::from(found.depth())).abs() < 2e-4, "{along} {context:?}");
        }
        assert_near(
            distance(&parts, pose_b, &a.shape, pose_a),
            distance(&a.shape, pose_a, &whole.shape, pose_b),
            &context,
        );
    });
}

#[test]
fn parts_that_form_a_convex_shape_stop_a_cast_as_it_does() {
    for_seeds(30_000, |dice| {
        let ((whole, parts), pose_b) = (whole_and_any_parts(dice), dice.pose(1));
        let (a, pose_a) = (if dice.rng.u8(..4) == 0 { Model::point() } else { dice.model() }, dice.pose(7));
        let delta = if dice.rng.bool() { dice.point(12) } else { dice.point(1).map(|x| x * 12.0) };
        let [expected, found] = [&whole.shape, &parts].map(|b| cast_shape(&a.shape, pose_a, delta, b, pose_b));
        let context = (&a.shape, pose_a, delta, &whole.points, pose_b, expected, found, D2::class(&parts));
        assert_eq!(found.map(|hit| hit.started_inside()), expected.map(|hit| hit.started_inside()), "{context:?}");
        let (Some(expected), Some(found)) = (expected, found.filter(|hit| !hit.started_inside())) else { return };
        assert!((found.time() - expected.time()).abs() < 2e-4, "{context:?}");
        let stopped = Pose::from_cos_sin(found.position(), pose_a.cos_sin());
        assert!(!overlaps(&a.shape, stopped, &parts, pose_b), "{context:?}");
        assert!(a.gap_along(stopped, &whole, pose_b, -wide(found.normal())).abs() < 2e-4, "{context:?}");
        assert_near(whole.gap_to_point(pose_b, found.point()), 0.0, &context);
    });
}

#[test]
fn two_shapes_of_parts_overlap_and_meet_as_their_wholes_do() {
    for_seeds(4_000, |dice| {
        let ((whole_a, a), pose_a, (whole_b, b), pose_b) =
            (whole_and_parts(dice), dice.pose(8), whole_and_parts(dice), dice.pose(1));
        let (gap, delta) = (whole_a.gap(pose_a, &whole_b, pose_b), dice.point(12));
        let context = (&whole_a.points, pose_a, &whole_b.points, pose_b, delta, gap, D2::class(&a), D2::class(&b));
        assert_eq!(overlaps(&a, pose_a, &b, pose_b), gap < -1e-9, "{context:?}");
        assert_near(distance(&a, pose_a, &b, pose_b), gap.max(0.0), &context);
        if let Some(manifold) = contact(&a, pose_a, &b, pose_b).filter(|_| gap > -0.2) {
            assert_near(manifold.depth(), -gap, &context);
        }
        let time = |a, b| cast_shape(a, pose_a, delta, b, pose_b).map_or(2.0, |hit| hit.time());
        assert!((time(&a, &b) - time(&whole_a.shape, &whole_b.shape)).abs() < 2e-4, "{context:?}");
    });
}

#[test]
fn parts_that_form_a_convex_shape_stop_a_turning_sweep_as_it_does() {
    for_seeds(2_000, |dice| {
        dice.lattice = false;
        let ((whole, parts), a, way_a) = (whole_and_any_parts(dice), dice.model(), [dice.pose(9), dice.pose(9)]);
        let way_b = if dice.rng.bool() { [dice.pose(2), dice.pose(2)] } else { [dice.pose(2); 2] };
        let [expected, found] =
            [&whole.shape, &parts].map(|b| time_of_impact(&a.shape, way_a[0], way_a[1], b, way_b[0], way_b[1]));
        let context = (&a.shape, way_a, &whole.points, way_b, expected, found);
        assert_eq!(found.is_some(), expected.is_some(), "{context:?}");
        if let (Some(expected), Some(found)) = (expected, found.filter(|hit| !hit.started_inside())) {
            assert!((found.time() - expected.time()).abs() < 2e-4, "{context:?}");
            assert!(wide(found.normal()).distance(wide(expected.normal())) < 0.01, "{context:?}");
        }
    });
}

/// A floor with its top at y = 0 from x = 0 to 1600, and a wall from there on, in four forms.
fn floors() -> [Shape; 4] {
    let tiles: Vec<_> =
        (0..104 * 8).map(|k| if k / 104 < 4 || k % 104 >= 100 { Tile::new(0) } else { Tile::EMPTY }).collect();
    let map = Shape::tile_map([104, 8], [16.0; 2], &[TileKind::full()], &tiles).unwrap().offset([0.0, -64.0]).unwrap();
    let mut points: Vec<_> = (0..=100).map(|k| [16.0 * k as f32, 0.0]).collect();
    points.push([1600.0, 64.0]);
    let chain = Shape::chain(&points).unwrap().one_sided().unwrap();
    points.extend([[1664.0, 64.0], [1664.0, -64.0], [0.0, -64.0]]);
    let blocks: Vec<_> = map.convex_pieces().into_iter().map(|block| (block, [0.0; 2])).collect();
    [map, Shape::outline(&points).unwrap(), Shape::compound(&blocks).unwrap(), chain]
}

/// Each reaches 12 below its origin.
fn walkers() -> [Shape; 3] {
    [Shape::rect(12.0, 24.0), Shape::circle(12.0), Shape::capsule([0.0, -6.0], [0.0, 6.0], 6.0)].map(Result::unwrap)
}

#[test]
fn every_normal_of_a_floor_is_vertical() {
    for (floor, walker) in floors().iter().flat_map(|floor| walkers().map(|walker| (floor, walker))) {
        for step in 0..1000 {
            let x = 16.0 + step as f32 * if step % 2 == 0 { 1.37 } else { 1.0 };
            for sunk in [0.001, 0.5, 7.0, 11.0] {
                D2::manifolds(
                    Placed::whole(floor, Pose::IDENTITY),
                    Placed::whole(&walker, [x, 12.0 - sunk].into()),
                    1.0,
                    &mut |manifold| {
                        assert_eq!(manifold.normal.to_array(), [0.0, 1.0], "{x} {sunk} {walker:?}");
                    },
                );
                assert_near(contact(floor, [0.0; 2], &walker, [x, 12.0 - sunk]).unwrap().depth(), sunk, &x);
            }
            let hit = cast_shape(&walker, [x, 12.0], [1.37, -0.5], floor, [0.0; 2]).unwrap();
            assert_eq!((hit.time(), hit.normal(), hit.started_inside()), (0.0, [0.0, 1.0], false));
            assert_eq!(cast_shape(&walker, [x, 12.0f32.next_down()], [40.0, 0.0], floor, [0.0; 2]), None);
        }
    }
}

#[test]
fn a_chain_overlaps_what_it_crosses_at_a_joint_or_along_an_inner_edge() {
    let map = Shape::tile_map([2, 2], [1.0; 2], &[TileKind::full()], &[Tile::new(0); 4]).unwrap();
    for length in [1.5, 50.0] {
        let chain = Shape::chain(&[[1.0, -length], [1.0, 1.0], [1.0, length]]).unwrap();
        let bent = |end: [f32; 2]| Shape::chain(&[[-4.0, 3.0], [1.0, 1.0], end]).unwrap();
        assert!(!overlaps(&chain, [0.0; 2], &bent([-2.0, 0.0]), [0.0; 2]));
        for other in [map.clone(), Shape::chain(&[[-4.0, 1.0], [5.0, 1.0]]).unwrap(), bent([2.0, 3.0])] {
            assert!(overlaps(&chain, [0.0; 2], &other, [0.0; 2]), "{length} {other:?}");
        }
        assert!(!overlaps(&chain, [1.0, 0.0], &map, [0.0; 2]));
    }
}

#[test]
fn a_tilted_floor_of_tiles_of_any_size_is_one_slab() {
    for_seeds(1_500, |dice| {
        let size = dice.rng.choice([0.1, 0.16, 1.0 / 3.0, 1.7, 17.7]).unwrap();
        let half = Shape::rect(size, 0.5 * size).unwrap().offset([0.0, 0.25 * size]).unwrap();
        let tiles = [0; 400].map(|_| Tile::new(dice.rng.u32(..2)));
        let floor = Shape::tile_map([400, 1], [size; 2], &[TileKind::full(), TileKind::new(half)], &tiles).unwrap();
        let (ground, walker) = (dice.pose(100), dice.model().shape.scaled([size; 2]).unwrap());
        let (up, x) = (wide(ground.cos_sin()).perp(), size * (50.0 + dice.size(300)));
        let above = Pose::from_cos_sin(ground.to_world([x, 9.0 * size]), dice.pose(0).cos_sin());
        let cast = |from, delta: [f32; 2]| cast_shape(&walker, from, delta, &floor, ground);
        let context = (size, x, &walker, above, ground);
        let hit = cast(above, (up * f64::from(-20.0 * size)).as_vec2().into())
            .unwrap_or_else(|| panic!("missed: {context:?}"));
        assert_near(wide(hit.normal()).distance(up), 0.0, &context);
        let rest = Pose::from_cos_sin(hit.position(), above.cos_sin());
        if crate::outlines::edges(&walker).len() > 1 {
            assert_eq!(cast(rest, ground.cos_sin().map(|k| k * 20.0 * size)), None, "{context:?}");
        }
        let sunk = Placed::whole(&walker, moved(rest, hit.normal(), -0.02 * size));
        let mut count = 0;
        D2::manifolds(Placed::whole(&floor, ground), sunk, 0.0, &mut |manifold| {
            assert_near(wide(manifold.normal).distance(up), 0.0, &context);
            count += 1;
        });
        assert!(count > 0, "{context:?}");
    });
}

#[test]
fn a_spike_that_falls_on_a_seam_is_stopped() {
    let floor = Shape::tile_map([400, 1], [1.0 / 3.0; 2], &[TileKind::full()], &[Tile::new(0); 400]).unwrap();
    let spike = Shape::segment([0.0; 2], [-1.0 / 3.0, 4.0]).unwrap();
    for x in (100..300).map(|k| k as f32 / 3.0).flat_map(|x| [x.next_down(), x, x.next_up()]) {
        let hit = cast_shape(&spike, [x, 3.0], [0.0, -20.0], &floor, [0.0; 2]);
        assert_eq!(hit.map(|hit| hit.normal()), Some([0.0, 1.0]), "{x}");
    }
}

#[test]
fn a_box_across_a_seam_has_one_manifold_as_wide_as_itself() {
    for floor in floors() {
        let manifold = contact(&floor, [0.0; 2], &walkers()[0], [37.5, 11.0]).unwrap();
        let mut ends: Vec<_> = manifold.points().map(|point| point.position()[0]).collect();
        ends.sort_by(f32::total_cmp);
        assert_eq!(ends, [31.5, 43.5]);
    }
}

#[test]
fn a_shape_in_a_corner_touches_both_the_floor_and_the_wall() {
    for (floor, walker) in floors().iter().flat_map(|floor| walkers().map(|walker| (floor, walker))) {
        let (pose, mut found) = ([1602.0 - walker.bounds([0.0; 2]).max()[0], 11.0].into(), Vec::new());
        D2::manifolds(Placed::whole(floor, Pose::IDENTITY), Placed::whole(&walker, pose), 0.0, &mut |manifold| {
            found.push((manifold.normal.to_array(), manifold.depth()));
        });
        let expected = [([0.0, 1.0], 1.0), ([-1.0, 0.0], 2.0)];
        assert!(
            expected.iter().all(|one| found.contains(one)) && found.iter().all(|one| expected.contains(one)),
            "{found:?}"
        );
    }
}

#[test]
fn what_slides_along_a_floor_stops_at_the_wall() {
    let flat = [Shape::point(), Shape::segment([-3.0, 0.0], [0.0, 0.0]).unwrap()];
    for (floor, y) in floors().iter().flat_map(|floor| [0.0, -1e-5, 1e-5].map(|y| (floor, y))) {
        for shape in &flat {
            let hit = cast_shape(shape, [1500.0, y], [200.0, 0.0], floor, [0.0; 2]).unwrap();
            assert_eq!((hit.time(), hit.normal()), (0.5, [-1.0, 0.0]));
            assert!(!overlaps(shape, hit.position(), floor, [0.0; 2]));
        }
    }
}

#[test]
fn a_point_or_a_segment_on_an_inner_edge_overlaps() {
    let lying = Shape::segment([-8.0, 0.0], [8.0, 0.0]).unwrap();
    for floor in &floors()[..3] {
        let way_out = |shape: &Shape, at| {
            contact(floor, [0.0; 2], shape, at).map(|manifold| (manifold.normal(), manifold.depth()))
        };
        assert_eq!(way_out(&Shape::point(), [800.0, -16.0]), Some(([0.0, 1.0], 16.0)));
        assert_eq!(way_out(&Shape::point(), [1616.0, 0.0]), Some(([-1.0, 0.0], 16.0)));
        assert_eq!(way_out(&lying, [1596.0, 0.0]), Some(([-1.0, 0.0], 4.0)));
        assert_eq!(way_out(&lying, [1612.0, 0.0]), Some(([-1.0, 0.0], 20.0)));
        assert_eq!(way_out(&lying, [800.0, 0.0]), None);
    }
}

#[test]
fn a_tilted_floor_of_boxes_that_abut_or_overlap_is_one_slab() {
    for_seeds(1_000, |dice| {
        let (tilt, size) = (dice.pose(0), dice.rng.choice([0.1, 1.0 / 3.0, 17.7]).unwrap());
        let extra = dice.rng.choice([0.0, 0.001, 0.01, 0.5]).unwrap();
        let block = Shape::rect(size * (1.0 + extra), size).unwrap();
        let place = |k: i32| Pose::from_cos_sin(tilt.to_world([k as f32 * size, -0.5 * size]), tilt.cos_sin());
        let floor = Shape::compound(&(-6..=6).map(|k| (block.clone(), place(k))).collect::<Vec<_>>()).unwrap();
        let (up, foot) = (wide(tilt.cos_sin()).perp(), Shape::rect(0.3 * size, size).unwrap());
        for seam in (-5..5).map(|k| (k as f32 + 0.5) * size) {
            let down: [f32; 2] = (up * f64::from(-2.0 * size)).as_vec2().into();
            let hit = cast_ray(tilt.to_world([seam, size]), down, &floor, [0.0; 2]).expect("no seam is open");
            assert_near(wide(hit.normal()).distance(up), 0.0, &hit);
            assert_near(hit.time(), 0.5, &hit);
            // Only just over the seam, the shortest way out of the next box is back.
            let at =
                Pose::from_cos_sin(tilt.to_world([seam - (0.14 + 0.5 * extra) * size, 0.4 * size]), tilt.cos_sin());
            D2::manifolds(Placed::whole(&floor, Pose::IDENTITY), Placed::whole(&foot, at), 0.0, &mut |manifold| {
                assert_near(wide(manifold.normal).distance(up), 0.0, &manifold);
                assert_near(manifold.depth() / size, 0.1, &manifold);
            });
            assert!(overlaps(&floor, [0.0; 2], &foot, at));
        }
    });
}

#[test]
fn a_shape_that_is_sunk_in_a_floor_meets_no_inner_side() {
    for (floor, walker) in floors().iter().flat_map(|floor| walkers().map(|walker| (floor, walker))) {
        for height in [7.0, -3.0, -30.0] {
            let (walker, floor) =
                (Placed::whole(&walker, [100.0, height].into()), Placed::whole(floor, Pose::IDENTITY));
            D2::cast_parts(walker, [200.0, 0.0].into(), floor, &mut |hit| {
                assert!(hit.started_inside && hit.normal.x == 0.0, "{hit:?}");
                1.0
            });
        }
    }
}
