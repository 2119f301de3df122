//! Points and rays right at a border, against arithmetic.

use crate::concave::solid;
use crate::model::{for_seeds, wide};
use raak_narrow::d2::*;

#[test]
fn a_point_near_a_slope_tile_is_as_deep_as_it_is_below_the_face() {
    for rise in [24.0, 12.0, 7.0] {
        let wedge = Shape::polygon(&[[-12.0, -12.0], [12.0, -12.0], [12.0, rise - 12.0]]).unwrap();
        let map = Shape::tile_map([1, 1], [24.0; 2], &[TileKind::new(wedge)], &[Tile::new(0)]).unwrap();
        let up = wide([-rise, 24.0]).normalize();
        for step in -200..200 {
            let point = [12.0, 0.5 * rise + step as f32 * 2e-6];
            let depth = contact(&map, [0.0; 2], &Shape::point(), point).map_or(0.0, |found| found.depth());
            assert!((f64::from(depth) - (-up.dot(wide(point))).max(0.0)).abs() < 1e-6, "{depth} {point:?}");

            let from = [2412.0 + step as f32 * 0.02, 510.0];
            let hit = cast_ray(from, [1.0, -40.0], &map, [2400.0, 480.0]).unwrap();
            assert!(wide(hit.position()).distance(wide(hit.point())) < 2e-3, "{hit:?}");
        }
    }
}

#[test]
fn a_ray_that_stopped_at_the_origin_hits_again() {
    for (x, y) in (1..8).flat_map(|x| (-7..8).map(move |y| (x as f32, y as f32))) {
        let (from, to, down) = ([-x, -y], [x, y], [0.0, -8.0]);
        let wedge = [from, to, [0.0, -20.0]];
        for wall in
            [Shape::segment(from, to), Shape::chain(&[from, to]), Shape::polygon(&wedge), Shape::outline(&wedge)]
        {
            let wall = wall.unwrap();
            let stop = cast_ray([0.0, 4.0], down, &wall, [0.0; 2]).unwrap().position();
            let again = cast_ray(stop, down, &wall, [0.0; 2]);
            assert!(again.is_some_and(|hit| hit.time() < 1e-6 && !hit.started_inside()), "{again:?} {wall:?}");
        }
    }
}

#[test]
fn a_ray_far_out_hits_what_it_hits_at_the_origin() {
    const FAR: f32 = 1e6;
    let mut hits = 0;
    for_seeds(300, |dice| {
        let shape = solid(dice);
        for _ in 0..20 {
            // Sixteenths are exact in both places.
            let from = dice.point(10).map(|x| (x * 16.0).round() / 16.0);
            let delta = (2.0 * (wide(dice.point(4)) - wide(from))).as_vec2();
            // A start within the rounding of the far positions is a touch there.
            if distance(&shape, [0.0; 2], &Shape::point(), from) > 0.25 {
                let found = |hit: Hit| (hit.time(), hit.normal(), hit.part());
                let near = cast_ray(from, delta, &shape, [0.0; 2]).map(found);
                let far = cast_ray(from.map(|x| x + FAR), delta, &shape, [FAR; 2]).map(found);
                assert_eq!(far, near, "{from:?} {delta} {shape:?}");
                hits += usize::from(near.is_some());
            }
        }
    });
    assert!(hits > 2_000, "{hits}");
}

#[test]
fn a_compound_of_squares_holds_the_points_that_have_squares_all_round() {
    let square = Shape::rect(2.0, 2.0).unwrap();
    for_seeds(60, |dice| {
        let cells = (0..16).map(|k| [k % 4, k / 4].map(|index| (2 * index) as f32));
        let cells: Vec<_> = cells.filter(|&cell| cell == [0.0; 2] || dice.rng.u8(..4) > 0).collect();
        let block = Shape::compound(&cells.iter().map(|&cell| (square.clone(), cell)).collect::<Vec<_>>()).unwrap();
        let is_solid = |[x, y]: [f32; 2]| cells.iter().any(|cell| (cell[0] - x).abs().max((cell[1] - y).abs()) < 1.0);
        for [x, y] in (0..81).map(|k| [k % 9, k / 9].map(|index| index as f32 - 1.0)) {
            let expected =
                [[0.5, 0.5], [0.5, -0.5], [-0.5, 0.5], [-0.5, -0.5]].iter().all(|[u, v]| is_solid([x + u, y + v]));
            assert_eq!(contains_point(&block, [0.0; 2], [x, y]), expected, "{x} {y} {cells:?}");
            let hit = cast_ray([x, y], [0.0, 3.0], &block, [0.0; 2]);
            assert_eq!(hit.is_some_and(|hit| hit.started_inside()), expected, "{x} {y} {cells:?}");
        }
    });
}

#[test]
fn a_segment_that_crosses_a_chain_has_a_contact_whatever_else_it_touches() {
    let points = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    let (chain, place) = (Shape::closed_chain(&points).unwrap(), |k: i32| [k % 8 - 2, k / 8 - 2].map(|x| x as f32));
    let side = |[a, b]: [[f32; 2]; 2], point| (wide(b) - wide(a)).perp_dot(wide(point) - wide(a));
    let parts = |line, [a, b]: [[f32; 2]; 2]| side(line, a) * side(line, b) < 0.0;
    for ends in (0..64).flat_map(|j| (0..j).map(move |k| [place(j), place(k)])) {
        if (0..6).map(|k| [points[k], points[(k + 1) % 6]]).any(|edge| parts(edge, ends) && parts(ends, edge)) {
            assert!(
                contact(&chain, [0.0; 2], &Shape::segment(ends[0], ends[1]).unwrap(), [0.0; 2]).is_some(),
                "{ends:?}"
            );
        }
    }
}

#[test]
fn the_end_of_a_narrow_crack_is_not_inside() {
    for rise in [1.0, 2.0, 0.25] {
        let points = [[0.0, 0.0], [-4.0, rise], [-4.0, 5.0], [3.0, 5.0], [3.0, -5.0], [-4.0, -5.0], [-4.0, 0.0]];
        let outline = Shape::outline(&points).unwrap();
        let pieces: Vec<_> = outline.convex_pieces().into_iter().map(|piece| (piece, [0.0; 2])).collect();
        for shape in [Shape::compound(&pieces).unwrap(), outline] {
            for factors in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
                let shape = shape.scaled(factors).unwrap();
                assert!(!contains_point(&shape, [0.0; 2], [0.0; 2]), "{shape:?}");
                assert!(contains_point(&shape, [0.0; 2], [0.01 * factors[0], 0.0]), "{shape:?}");
            }
        }
    }
}

#[test]
fn a_seam_beside_a_rounded_part_is_inside() {
    let capsule = Shape::capsule([0.0, -2.0], [0.0, 2.0], 1.0).unwrap();
    for other in [capsule.clone(), Shape::rect(2.0, 4.0).unwrap()] {
        let pair = Shape::compound(&[(capsule.clone(), [-1.0, 0.0]), (other, [1.0, 0.0])]).unwrap();
        let way_out = |at: [f32; 2]| contact(&pair, [0.0; 2], &Shape::point(), at).map(|found| found.normal());
        assert_eq!([[0.0, 1.0], [0.0, -1.0]].map(way_out), [Some([0.0, 1.0]), Some([0.0, -1.0])]);
        assert_eq!([[0.0, 2.5], [-2.0, 0.0]].map(way_out), [None; 2]);
    }
}
