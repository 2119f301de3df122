use super::*;
use crate::vector::Vector;
use fastrand::Rng;
use glam::{Vec2, Vec3};

/// Small whole numbers, with both zeros.
fn lattice<V: Vector>(rng: &mut Rng, max: i32) -> V {
    V::from_fn(|_| rng.i32(0..=max) as f32 * if rng.bool() { 1.0 } else { -1.0 })
}

fn lattice_box<V: Vector>(rng: &mut Rng) -> Aabb<V> {
    Aabb::around(lattice(rng, 6), lattice::<V>(rng, 1).abs())
}

/// When `moving` first touches `fixed`. Equal fractions of small whole numbers round alike, so this is exact.
fn time_of_impact<V: Vector>(moving: &Aabb<V>, delta: V, fixed: &Aabb<V>) -> Option<f32> {
    let (mut enter, mut leave) = (0.0f32, 1.0f32);
    for k in 0..V::AXES {
        let (low, high) = (fixed.min[k] - moving.max[k], fixed.max[k] - moving.min[k]);
        if delta[k] != 0.0 {
            enter = enter.max((low / delta[k]).min(high / delta[k]));
            leave = leave.min((low / delta[k]).max(high / delta[k]));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

fn gap<V: Vector>(a: &Aabb<V>, b: &Aabb<V>) -> f32 {
    ((a.centre() - b.centre()).abs() - (a.size() + b.size()) * 0.5).max(V::ZERO).length()
}

fn check_searches<V: Axes>() {
    let rng = &mut Rng::with_seed(1);
    for count in (0..300).map(|round| round % 100) {
        let boxes: Vec<Aabb<V>> = (0..count).map(|_| lattice_box(rng)).collect();
        let tree = Bvh::new(boxes.iter().copied());
        let (query, delta) = (lattice_box::<V>(rng), lattice::<V>(rng, 7));
        let time = |i: u32| time_of_impact(&query, delta, &boxes[i as usize]);
        let distance = |i: u32| gap(&query, &boxes[i as usize]);

        let (mut touched, mut met, mut earliest, mut nearest) = (Vec::new(), Vec::new(), 1.0f32, f32::INFINITY);
        tree.touching(&query, |i| touched.push(i));
        tree.cast(query.centre(), query.size() * 0.5, delta, 1.0, |i| {
            met.push(i);
            1.0
        });
        tree.cast(query.centre(), query.size() * 0.5, delta, 1.0, |i| {
            earliest = earliest.min(time(i).unwrap());
            earliest
        });
        tree.nearest(&query, nearest, |i| {
            nearest = nearest.min(distance(i));
            nearest
        });
        touched.sort();
        met.sort();
        assert_eq!(touched, (0..count).filter(|&i| distance(i) == 0.0).collect::<Vec<_>>());
        assert_eq!(met, (0..count).filter(|&i| time(i).is_some()).collect::<Vec<_>>());
        assert_eq!(earliest, (0..count).filter_map(time).fold(1.0, f32::min));
        assert_eq!(nearest, (0..count).map(distance).fold(f32::INFINITY, f32::min));
    }
}

#[test]
fn searches_match_brute_force_on_borders() {
    check_searches::<Vec2>();
    check_searches::<Vec3>();
}

#[test]
fn lopsided_and_repeated_boxes_fit_the_stack() {
    let doubling = (0..150).map(|i| Aabb::around(Vec2::splat(2f32.powi(i - 120)), Vec2::ZERO));
    let tree = Bvh::new(doubling.chain([Aabb::default(); 5000]));
    let (all, mut found) = (tree.bounds().unwrap(), 0);
    tree.touching(&all, |_| found += 1);
    tree.nearest(&all, 0.0, |_| {
        found += 1;
        0.0
    });
    assert_eq!(found, 2 * 5150);
}

#[test]
fn groups_hold_each_box_once_and_are_found_by_any_member() {
    let rng = &mut Rng::with_seed(2);
    for count in 1..200 {
        let (boxes, mut groups): (Vec<Aabb<Vec3>>, _) = ((0..count).map(|_| lattice_box(rng)).collect(), Vec::new());
        let tree = Bvh::grouped::<4>(boxes.iter().copied(), |members| {
            groups.push(members.to_vec());
            groups.len() as u32 - 1
        });
        let mut all = groups.concat();
        all.sort();
        assert!(all.into_iter().eq(0..count) && groups.iter().all(|group| (1..=4).contains(&group.len())));
        for (number, bounds) in (0..).zip(&boxes) {
            let mut is_found = false;
            tree.touching(bounds, |group| is_found |= groups[group as usize].contains(&number));
            assert!(is_found);
        }
    }
}
