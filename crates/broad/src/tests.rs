//! The grid against brute force, in both dimensions and on every vector back end.

use crate::cast::Sweep;
use crate::point::point;
use crate::roles::Role;
use crate::stage::Proxy;
use crate::threads::Tuning;
use crate::{Error, Grid, Item, Layers, Point};
use fastrand::Rng;
use fearless_simd::{Level, Simd};
use std::collections::{BTreeMap, BTreeSet};

/// The scalar fallback, and each back end that this machine runs.
fn back_ends() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_sse2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)]
            .into_iter()
            .flatten(),
    );
    levels.dedup_by_key(|level| core::mem::discriminant(level));
    levels
}

const SCENES: u64 = 8;

fn random_box<P: Point>(rng: &mut Rng, scene: u64) -> (P, P) {
    let side = if P::AXES == 2 { 30.0 } else { 10.0 };
    let spot: P = point(|_| (rng.f32() - 0.5) * side);
    let (min, size): (P, f32) = match scene % SCENES {
        0 => (spot, 1.0 + rng.f32()),
        1 => (point(|k| spot[k].round()), 1.0),
        2 => (point(|k| spot[k] * 8.0), 0.01 * 8f32.powf(rng.f32() * 5.0)),
        3 => (point(|k| spot[k] * 0.2 + 65_536.0 * rng.i32(-2..2) as f32), 1.0),
        4 => (point(|k| if k == 1 { spot[k] * 30.0 } else { spot[k] * 0.05 }), 1.0),
        5 => (point(|k| spot[k] * if rng.u8(..50) == 0 { 3e10 } else { 1e-3 }), 1e-3),
        6 => (point(|k| spot[k].round() * 0.25), 0.0),
        _ => (point(|k| spot[k] * 64.0 + 1e9), 100.0),
    };
    (min, point(|k| min[k] + size * if scene % SCENES == 1 { rng.u8(..3) as f32 } else { 0.3 + 0.7 * rng.f32() }))
}

fn random_role(rng: &mut Rng, variety: u64) -> Role {
    match variety % 3 {
        0 => Role::default(),
        1 => Role { layers: Layers::new(1 << rng.u32(..2), [1, 2, 3][rng.usize(..3)]), fixed: rng.u8(..4) == 0 },
        _ => Role { layers: Layers::new(rng.u32(..16), rng.u32(..16)), fixed: rng.bool() },
    }
}

type Model<P> = BTreeMap<u32, (Role, Vec<Proxy<P>>)>;

fn edit<P: Point>(grid: &mut Grid<P>, model: &mut Model<P>, rng: &mut Rng, seed: u64, id: u32) {
    let (min, max) = random_box(rng, seed);
    match rng.u8(..10) {
        0 => assert_eq!(grid.remove(id), model.remove(&id).is_some()),
        1 => {
            grid.add(id, min, max).unwrap();
            model.entry(id).or_default().1.push(Proxy { min, max, id });
        }
        _ => {
            let role = random_role(rng, seed);
            let item = Item::new(min, max).layers(role.layers);
            grid.set(id, if role.fixed { item.fixed() } else { item }).unwrap();
            model.insert(id, (role, vec![Proxy { min, max, id }]));
        }
    }
}

fn touch<P: Point>(boxes: &[Proxy<P>], min: &P, max: &P) -> bool {
    boxes.iter().any(|entry| (0..P::AXES).all(|k| entry.min[k] <= max[k] && min[k] <= entry.max[k]))
}

fn brute_force<P: Point>(model: &Model<P>) -> Vec<[u32; 2]> {
    let mut pairs = Vec::new();
    for (&a, (role_a, boxes_a)) in model {
        for (&b, (role_b, boxes_b)) in model.range(a + 1..) {
            if role_a.meets(*role_b) && boxes_a.iter().any(|entry| touch(boxes_b, &entry.min, &entry.max)) {
                pairs.push([a, b]);
            }
        }
    }
    pairs
}

fn passes_through<P: Point>(sweep: &Sweep<P>, entry: &Proxy<P>) -> bool {
    let (mut enter, mut leave) = (0f64, 1f64);
    for k in 0..P::AXES {
        let low = f64::from(entry.min[k]) - f64::from(sweep.max[k]);
        let high = f64::from(entry.max[k]) - f64::from(sweep.min[k]);
        let delta = f64::from(sweep.delta[k]);
        if delta != 0.0 {
            (enter, leave) = (enter.max((low / delta).min(high / delta)), leave.min((low / delta).max(high / delta)));
        } else if low > 0.0 || high < 0.0 {
            return false;
        }
    }
    enter <= leave
}

fn check_cast<P: Point>(grid: &Grid<P>, model: &Model<P>, rng: &mut Rng, seed: u64) {
    let ((min, max), (to, _)) = (random_box::<P>(rng, seed), random_box::<P>(rng, seed));
    let delta = point(|k| if rng.u8(..4) == 0 { -0.0 } else { to[k] - min[k] });
    let sweep = Sweep { min, max: if rng.bool() { min } else { max }, delta };
    let mut found = BTreeSet::new();
    grid.cast(&sweep, 1.0, &|_| true, &mut |touched, limit| {
        touched.visit(limit, |id| {
            found.insert(id);
            1.0
        })
    });
    assert!(found.iter().all(|id| model.contains_key(id)), "seed {seed}");
    for entry in model.values().flat_map(|(_, boxes)| boxes).filter(|entry| passes_through(&sweep, entry)) {
        assert!(found.contains(&entry.id), "seed {seed}: {sweep:?} missed {entry:?}");
    }
}

/// Asks for the third nearest box on some layers.
fn check_nearest<P: Point>(grid: &Grid<P>, model: &Model<P>, rng: &mut Rng, seed: u64) {
    let (inside, far) = (random_box::<P>(rng, seed).0, if rng.bool() { 1.0 } else { 9.0 });
    let (from, layers) = (point::<P>(|k| inside[k] * far), rng.bool().then(|| rng.u32(1..16)));
    let distance = |id: &u32| {
        let gap = |it: &Proxy<P>, k: usize| f64::from((it.min[k] - from[k]).max(from[k] - it.max[k]).max(0.0));
        let of = |it: &Proxy<P>| (0..P::AXES).map(|k| gap(it, k).powi(2)).sum::<f64>().sqrt() as f32;
        model[id].1.iter().map(of).fold(f32::INFINITY, f32::min)
    };
    let third = |ids: &BTreeSet<u32>| {
        let mut distances: Vec<_> = ids.iter().map(distance).collect();
        distances.sort_by(f32::total_cmp);
        distances.get(2).copied().unwrap_or(f32::INFINITY)
    };
    let is_on = |id: &u32| layers.is_none_or(|layers| model[id].0.layers.member_of() & layers != 0);
    let (wanted, mut found) = (model.keys().copied().filter(is_on).collect::<BTreeSet<_>>(), BTreeSet::new());
    let limit = grid.nearest(from, f32::INFINITY, layers, &mut |ranked, limit| {
        ranked.visit(limit, |id| {
            found.insert(id);
            third(&found)
        })
    });
    assert!(found.is_subset(&wanted) && limit == third(&wanted), "seed {seed}: {from:?} {layers:?}");
    assert!(wanted.iter().all(|id| distance(id) > limit || found.contains(id)), "seed {seed}: a tie was missed");
}

fn matches_brute_force<P: Point>() {
    for seed in 0..3 * SCENES {
        for level in back_ends() {
            let rng = &mut Rng::with_seed(seed);
            let mut grid = if seed % 5 == 4 { Grid::with_cell_size(0.6).unwrap() } else { Grid::new() };
            grid.set_tuning(Tuning { simd: level, divisor: if seed % 2 == 0 { 1 } else { 64 }, is_serial: false });
            let mut model = Model::<P>::new();
            for round in 0..14 {
                for _ in 0..if round % 9 == 0 { 900 } else { rng.usize(..60) } {
                    let id = rng.u32(..500);
                    edit(&mut grid, &mut model, rng, seed, id);
                }
                let (min, max) = random_box(rng, seed);
                let inside = model.iter().filter(|(_, (_, boxes))| touch(boxes, &min, &max)).map(|(&id, _)| id);
                assert_eq!(grid.query(min, max), inside.collect::<Vec<_>>(), "seed {seed} on {level:?}");
                assert_eq!(grid.pairs(), brute_force(&model), "seed {seed}, round {round} on {level:?}");
                grid.validate();
                (0..8).for_each(|_| check_cast(&grid, &model, rng, seed));
                (0..2).for_each(|_| check_nearest(&grid, &model, rng, seed));
            }
        }
    }
}

#[test]
fn pairs_queries_and_casts_match_brute_force_in_2d() {
    matches_brute_force::<[f32; 2]>();
}

#[test]
fn pairs_queries_and_casts_match_brute_force_in_3d() {
    matches_brute_force::<[f32; 3]>();
}

#[test]
fn a_scene_large_enough_for_threads_gives_each_pair_once() {
    let mut grid = Grid::new();
    for id in 0..20_000 {
        let [x, y] = [(id % 200) as f32, (id / 200) as f32 * 2.0];
        grid.set(id, Item::new([x, y], [x + 1.5, y + 1.5])).unwrap();
    }
    let neighbours: Vec<_> = (0..20_000).filter(|id| id % 200 != 199).map(|id| [id, id + 1]).collect();
    assert_eq!(grid.pairs(), neighbours);
}

#[test]
fn a_box_one_float_step_from_a_cell_border_keeps_its_pairs() {
    let shifts: [fn(f32) -> f32; 3] = [f32::next_down, |x| x, f32::next_up];
    for (cell, shift) in [0.1, 0.2, 0.6].into_iter().flat_map(|cell| shifts.map(|shift| (cell, shift))) {
        let mut boxes = vec![([3.585_830_2, 1.453_782_7].map(shift), [3.6, 1.471_331].map(shift))];
        for (x, y) in (-3..40).flat_map(|x| (-3..18).map(move |y| (x as f32 * 0.1, y as f32 * 0.1))) {
            boxes.push(([x, y], [x + 0.09, y + 0.1]));
        }
        let (mut grid, mut model) = (Grid::with_cell_size(cell).unwrap(), Model::new());
        for (id, (min, max)) in (0..).zip(boxes) {
            grid.set(id, Item::new(min, max)).unwrap();
            model.insert(id, (Role::default(), vec![Proxy { min, max, id }]));
        }
        assert_eq!(grid.pairs(), brute_force(&model));
    }
}

#[test]
fn cells_follow_the_crowd_and_not_a_stray_or_a_giant() {
    let rng = &mut Rng::with_seed(1);
    let mut grid = Grid::new();
    for id in 0..2000 {
        let [x, y] = [rng.f32() * 70.0, rng.f32() * 70.0];
        grid.set(id, Item::new([x, y], [x + 1.0, y + 1.0])).unwrap();
    }
    grid.set(2000, Item::new([1e9, 1e9], [1e9, 1e9])).unwrap();
    grid.set(2001, Item::new([-1e6, 5e5], [-1e6 + 1.0, 5e5 + 1.0])).unwrap();
    grid.set(2002, Item::new([-5e5, -5e5], [5e5, 5e5])).unwrap();
    grid.pairs();
    assert!((1.0..4.0).contains(&grid.cell_size()), "{}", grid.cell_size());
}

#[test]
fn a_bad_box_is_refused_and_changes_nothing() {
    let mut grid = Grid::new();
    grid.set(0, Item::new([0.0, 0.0], [1.0, 1.0])).unwrap();
    grid.set(1, Item::new([0.5, 0.5], [2.0, 2.0])).unwrap();
    for x in [5e18, f32::INFINITY, f32::NAN] {
        assert!(matches!(grid.set(1, Item::new([x, 0.0], [x, 1.0])), Err(Error::Coordinate(_))));
    }
    assert_eq!(grid.add(1, [2.0, 0.0], [1.0, 1.0]), Err(Error::Inverted(2.0, 1.0)));
    assert_eq!(grid.set(1 << 24, Item::new([0.0; 2], [1.0; 2])), Err(Error::Id(1 << 24)));
    assert_eq!(grid.pairs(), [[0, 1]]);
    assert_eq!(grid.query([f32::NAN; 2], [1.0; 2]), []);
}
