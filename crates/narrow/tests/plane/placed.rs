//! Offset, scaled and mirrored shapes, against copies that are built from the moved points.

use crate::model::{Dice, assert_near, for_seeds, wide};
use crate::outlines::traced_area;
use raak_narrow::ErrorKind;
use raak_narrow::d2::*;
use raak_narrow::internal::Geometry;

/// A scale, and then an offset.
#[derive(Clone, Copy, Debug)]
struct Map([f32; 2], Pose);

impl Map {
    fn random(dice: &mut Dice) -> Self {
        let (even, sign) = (0.5 + dice.size(1), |dice: &mut Dice| if dice.rng.bool() { 1.0 } else { -1.0 });
        let other = if dice.rng.bool() { even } else { 0.5 + dice.size(1) };
        Self([even * sign(dice), other * sign(dice)], dice.pose(2))
    }

    fn place(&self, shape: &Shape) -> Shape {
        shape.scaled(self.0).unwrap().offset(self.1).unwrap()
    }
}

fn moved(points: &[[f32; 2]], maps: &[Map]) -> Vec<[f32; 2]> {
    let step = |[x, y]: [f32; 2], Map([u, v], pose): &Map| pose.to_world([x * u, y * v]);
    points.iter().map(|&point| maps.iter().fold(point, step)).collect()
}

const HOOK: [[f32; 2]; 6] = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
const HOLE: [[f32; 2]; 3] = [[0.25, 0.25], [0.75, 0.25], [0.5, 2.0]];

/// A simple shape of one kind, through its plain constructor.
fn baked(kind: u8, maps: &[Map]) -> Shape {
    let mirrors = maps.iter().map(|Map([u, v], _)| u * v).product::<f32>() < 0.0;
    let arch: Vec<_> = (-6..=6).map(|k| [k as f32 / 2.0, (k * k) as f32 / 16.0]).collect();
    match kind {
        0 => Shape::outline_with_holes(&moved(&HOOK, maps), &[moved(&HOLE, maps)]),
        1 => Shape::closed_chain(&moved(&HOOK, maps)),
        // A mirror swaps left and right.
        2 if mirrors => Shape::chain(&moved(&HOOK, maps).into_iter().rev().collect::<Vec<_>>()).unwrap().one_sided(),
        2 => Shape::chain(&moved(&HOOK, maps)).unwrap().one_sided(),
        3 => Shape::polygon(&moved(&arch, maps)),
        _ => Shape::polygon(&moved(&HOLE, maps)),
    }
    .unwrap()
}

fn placed_and_baked(dice: &mut Dice) -> [Shape; 2] {
    let maps = [Map::random(dice), Map::random(dice)];
    let maps = &maps[..dice.rng.usize(1..=2)];
    let place = |shape: Shape| maps.iter().fold(shape, |shape, map| map.place(&shape));
    match dice.rng.u8(..7) {
        kind @ ..4 => [place(baked(kind, &[])), baked(kind, maps)],
        4 => {
            // Tiles cannot be turned, and a copy can only be mirrored by turning its rows round.
            let (factors, shift) = (maps[0].0, maps[0].1.position());
            let tiles = [0; 12].map(|_| [Tile::EMPTY, Tile::new(0), Tile::new(1), Tile::new(2)][dice.rng.usize(..4)]);
            let map = |[u, v]: [f32; 2], tiles: &[Tile]| {
                let slope = Shape::polygon(&[[-u, -v], [u, -v], [u, v]]).unwrap();
                let round = Shape::circle(0.75).unwrap().scaled([u, v]).unwrap();
                let kinds = [TileKind::full(), TileKind::new(slope), TileKind::new(round)];
                Shape::tile_map([4, 3], [2.0 * u.abs(), 2.0 * v.abs()], &kinds, tiles).unwrap()
            };
            let index = |k: usize, count: usize, factor: f32| if factor < 0.0 { count - 1 - k } else { k };
            let turned: Vec<_> =
                (0..12).map(|k| tiles[index(k / 4, 3, factors[1]) * 4 + index(k % 4, 4, factors[0])]).collect();
            let corner = [0, 1].map(|k| shift[k] + [8.0, 6.0][k] * factors[k].min(0.0));
            [Map(factors, shift.into()).place(&map([1.0; 2], &tiles)), map(factors, &turned).offset(corner).unwrap()]
        }
        _ => {
            let parts: Vec<_> = (0..3).map(|_| (dice.rng.u8(..5), Map::random(dice))).collect();
            let placed =
                parts.iter().map(|&(kind, Map(factors, pose))| (baked(kind, &[]).scaled(factors).unwrap(), pose));
            let copies = parts.iter().map(|&(kind, map)| (baked(kind, &[&[map], maps].concat()), Pose::IDENTITY));
            [
                place(Shape::compound(&placed.collect::<Vec<_>>()).unwrap()),
                Shape::compound(&copies.collect::<Vec<_>>()).unwrap(),
            ]
        }
    }
}

fn assert_alike([placed, copy]: &[Shape; 2], dice: &mut Dice) {
    let (pose, other, from, end) = (dice.pose(1), dice.model().shape, dice.pose(6), dice.pose(6));
    let (delta, context) = (dice.point(12), (placed, copy, pose, &other, from, end));
    let time = |hit: Option<Hit>| hit.map_or(0.2, |hit| hit.time() / 10.0);
    // Deep in a concave shape, the way out that is found depends on the order of the parts, which a copy need not share.
    let stop = cast_shape(&other, from, delta, copy, pose).filter(|hit| !hit.started_inside());
    let away = if D2::is_convex(copy) { from } else { [99.0; 2].into() };
    let sunk = stop.map_or(away, |hit| crate::casts::moved(from, delta, hit.time() + 0.002));
    let asks: [&dyn Fn(&Shape) -> f32; 8] = [
        &|shape| f32::from(overlaps(shape, pose, &other, from)),
        &|shape| contact(shape, pose, &other, sunk).map_or(0.0, |found| found.depth()),
        &|shape| distance(shape, pose, &other, from).min(99.0),
        &|shape| time(cast_shape(&other, from, delta, shape, pose)),
        &|shape| time(cast_ray(from.position(), delta, shape, pose)),
        &|shape| time(time_of_impact(&other, from, end, shape, pose, pose)),
        &|shape| shape.bounds(Pose::IDENTITY).min()[0],
        &|shape| shape.bounds(Pose::IDENTITY).max()[1],
    ];
    for (index, ask) in asks.iter().enumerate() {
        assert_near(ask(placed), ask(copy), &(index, delta, context));
    }
    let corner = |shape: &Shape| wide(shape.bounds(pose).max()) - wide(pose.position());
    assert!(corner(placed).max_element() <= f64::from(D2::reach(placed)) + 1e-5, "{context:?}");
}

#[test]
fn a_placed_shape_answers_as_a_copy_of_its_moved_points() {
    for_seeds(3_000, |dice| {
        dice.lattice = false;
        let shapes @ [placed, copy] = &placed_and_baked(dice);
        (0..4).for_each(|_| assert_alike(shapes, dice));
        let turned = dice.pose(0);
        assert_near(wide(placed.bounds(turned).min()).distance(wide(copy.bounds(turned).min())), 0.0, shapes);
        if D2::thickness(copy) > 0.0 {
            assert_near(traced_area(placed) / 10.0, traced_area(copy) / 10.0, shapes);
        }
        assert!(D2::thickness(placed) <= 1.001 * D2::thickness(copy), "{shapes:?}");
    });
}

#[test]
fn a_scaled_compound_stretches_its_curves_as_they_do_alone() {
    for_seeds(1_000, |dice| {
        dice.lattice = false;
        let (parts, Map(factors, _)) = ([0; 3].map(|_| (dice.model().shape, dice.pose(4))), Map::random(dice));
        let alone = parts.clone().map(|(shape, pose)| (shape.offset(pose).unwrap().scaled(factors).unwrap(), [0.0; 2]));
        let placed = Shape::compound(&parts).unwrap().scaled(factors).unwrap();
        assert_alike(&[placed, Shape::compound(&alone).unwrap()], dice);
    });
}

#[test]
fn a_stretched_curve_is_within_a_thousandth_of_its_radius() {
    for_seeds(300, |dice| {
        let (model, [u, v]) = (dice.model(), [1.0 + dice.size(2), -0.5]);
        let stretched = model.shape.scaled([u, v]).unwrap();
        for pose in [0; 8].map(|_| dice.pose(0)) {
            // The image goes as far along a direction as the shape does along that direction scaled.
            let way = wide(pose.cos_sin()) * wide([u, -v]);
            let core = model.points.iter().map(|&point| wide(point).dot(way)).fold(f64::MIN, f64::max);
            let (curve, found) = (model.radius * way.length(), f64::from(stretched.bounds(pose).max()[0]));
            assert!((core + 0.999 * curve - 1e-5..=core + curve + 1e-5).contains(&found), "{found} {model:?}");
        }
    });
}

#[test]
fn a_placed_chain_keeps_its_parts_and_sides() {
    let chain = Shape::chain(&[[0.0, 0.0], [4.0, 0.0], [8.0, 4.0]]).unwrap();
    let ledge = chain.one_sided().unwrap().scaled([-0.5, 2.0]).unwrap();
    let hit = cast_ray([-3.0, 9.0], [0.0, -10.0], &ledge, [0.0; 2]).unwrap();
    assert_eq!((hit.part(), hit.point(), D2::one_way(&ledge, 1).map(Into::into)), (1, [-3.0, 4.0], Some(hit.normal())));
    // Once it is mirrored, it runs along -x.
    assert_eq!(D2::one_way(&chain.mirrored().one_sided().unwrap(), 0).map(Into::into), Some([0.0, -1.0]));
    assert_eq!(chain.offset([1.0, 0.0]), Shape::chain(&[[1.0, 0.0], [5.0, 0.0], [9.0, 4.0]]));
    assert_ne!(D2::fingerprint(&chain.mirrored()), D2::fingerprint(&chain));
}

#[test]
fn a_placement_past_the_limits_is_refused() {
    let outline = Shape::outline(&HOOK).unwrap();
    for shape in
        [outline.scaled([1e9, 1.0]), outline.scaled([1.0, 1e-30]), outline.scaled([1e8; 2]).unwrap().offset([9e8; 2])]
    {
        assert_eq!(shape.unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}
