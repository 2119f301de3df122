//! Exact tests between two shapes, over more poses than a branch predictor can learn.
//!
//! `cargo bench -p raak-benches --bench narrow -- [FILTER]`
#![allow(missing_docs, reason = "criterion's macros define undocumented functions")]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use std::f32::consts::TAU;
use std::hint::black_box;
use std::iter::repeat_with;
use std::time::Duration;

const CASES: usize = 10_000;

fn run<T, R>(criterion: &mut Criterion, group: &str, name: &str, cases: &[T], test: impl Fn(&T) -> R) {
    let mut group = criterion.benchmark_group(group);
    group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500)).sample_size(10);
    group.throughput(Throughput::Elements(cases.len() as u64));
    group.bench_function(name, |bencher| bencher.iter(|| cases.iter().for_each(|case| _ = black_box(&test(case)))));
}

fn scatter<const N: usize>(rng: &mut Rng, reach: f32) -> [f32; N] {
    [(); N].map(|()| reach * (2.0 * rng.f32() - 1.0))
}

/// The same benchmarks in either dimension, whose module gives `shapes`, `levels` and `pose`.
macro_rules! benchmarks {
    ($dimension:literal) => {
        pub fn contacts(criterion: &mut Criterion) {
            let (rng, shapes) = (&mut Rng::with_seed(1), shapes());
            for (index, (first, a)) in shapes.iter().enumerate() {
                for (second, b) in &shapes[..=index] {
                    for (outcome, touches) in [("touching", true), ("near miss", false)] {
                        let is_wanted =
                            |&[p, q]: &[Pose; 2]| a.bounds(p).touches(&b.bounds(q)) && overlaps(a, p, b, q) == touches;
                        let poses = repeat_with(|| [pose(rng, 1.0), pose(rng, 1.0)]);
                        let cases: Vec<_> = poses.filter(is_wanted).take(CASES).collect();
                        let name = format!("{first}-{second}/{outcome}");
                        run(criterion, concat!($dimension, "/contact"), &name, &cases, |&[p, q]| contact(a, p, b, q));
                    }
                }
            }
        }

        /// Each move starts clear of its target and passes near it.
        pub fn casts(criterion: &mut Criterion) {
            let (rng, shapes) = (&mut Rng::with_seed(1), shapes());
            for (first, a) in [("ray", Shape::point())].iter().chain(&shapes) {
                for (second, b) in &shapes {
                    let ways = repeat_with(|| (pose(rng, 3.0), pose(rng, 0.7)));
                    let cases: Vec<_> = ways.filter(|&(p, q)| !overlaps(a, p, b, q)).take(CASES).collect();
                    let name = format!("{first}-{second}");
                    run(criterion, concat!($dimension, "/cast"), &name, &cases, |&(p, q)| {
                        let delta = p.position().map(|x| -2.0 * x);
                        if *first == "ray" {
                            cast_ray(p.position(), delta, b, q)
                        } else {
                            cast_shape(a, p, delta, b, q)
                        }
                    });
                }
                let cases: Vec<_> = repeat_with(|| [pose(rng, 3.0), pose(rng, 3.0)]).take(CASES / 10).collect();
                run(criterion, concat!($dimension, "/turning sweep"), first, &cases, |&[from, to]| {
                    time_of_impact(a, from, to, &shapes[1].1, Pose::IDENTITY, Pose::IDENTITY)
                });
            }
        }

        pub fn bounds(criterion: &mut Criterion) {
            let rng = &mut Rng::with_seed(1);
            let poses: Vec<_> = repeat_with(|| pose(rng, 1.0)).take(CASES).collect();
            for (name, shape) in shapes() {
                run(criterion, concat!($dimension, "/bounds"), name, &poses, |&pose| black_box(&shape).bounds(pose));
            }
        }

        /// The cost follows the part that is touched, so it hardly grows with the count.
        pub fn large_shapes(criterion: &mut Criterion) {
            let (rng, hero) = (&mut Rng::with_seed(1), &shapes()[2].1);
            for parts in [1_000, 10_000, 100_000] {
                for (name, level) in levels(parts) {
                    let (size, name) = (level.bounds(Pose::IDENTITY).max(), format!("{name}/{parts}"));
                    let spots: Vec<_> = repeat_with(|| size.map(|side| side * rng.f32())).take(CASES / 10).collect();
                    run(criterion, concat!($dimension, "/level contact"), &name, &spots, |&at| {
                        contact(hero, at, &level, Pose::IDENTITY)
                    });
                    run(criterion, concat!($dimension, "/level ray"), &name, &spots, |&(mut at)| {
                        at[1] += 5.0;
                        cast_ray(at, at.map(|_| -10.0), &level, Pose::IDENTITY)
                    });
                }
            }
        }
    };
}

mod plane {
    use super::*;
    use raak::*;

    benchmarks!("2d");

    fn shapes() -> [(&'static str, Shape); 4] {
        let corners: Vec<_> = (0..8).map(|k| Pose::new([0.0; 2], k as f32 * TAU / 8.0).to_world([0.65, 0.0])).collect();
        [
            ("circle", Shape::circle(0.5)),
            ("rect", Shape::rect(1.0, 0.8)),
            ("capsule", Shape::capsule([0.0, -0.4], [0.0, 0.4], 0.25)),
            ("octagon", Shape::polygon(&corners)),
        ]
        .map(|(name, shape)| (name, shape.expect("valid shape")))
    }

    fn levels(parts: u32) -> [(&'static str, Shape); 4] {
        let hills = (0..parts).map(|x| [x as f32, 1.0 + 0.5 * (x as f32).sin()]);
        let ground: Vec<_> = hills.chain([[parts as f32, 0.0], [0.0; 2]]).collect();
        let tiles: Vec<_> = (0..parts).map(|k| if k % 7 < 3 { Tile::new(0) } else { Tile::EMPTY }).collect();
        let brick = Shape::rect(1.0, 1.0).expect("valid shape");
        let bricks: Vec<_> = (0..parts.min(65_536)).map(|x| (brick.clone(), [x as f32 + 0.5, 0.5])).collect();
        [
            ("compound", Shape::compound(&bricks)),
            ("chain", Shape::chain(&ground)),
            ("outline", Shape::outline(&ground)),
            ("tile map", Shape::tile_map([parts / 100, 100], [1.0; 2], &[TileKind::full()], &tiles)),
        ]
        .map(|(name, shape)| (name, shape.expect("valid shape")))
    }

    fn pose(rng: &mut Rng, reach: f32) -> Pose {
        Pose::new(scatter::<2>(rng, reach), rng.f32() * TAU)
    }

    pub fn building(criterion: &mut Criterion) {
        let rng = &mut Rng::with_seed(1);
        let numbers: Vec<_> = repeat_with(|| 100.0 * rng.f32()).take(CASES).collect();
        run(criterion, "2d/build", "pose", &numbers, |&radians| Pose::new([0.0; 2], radians));
        run(criterion, "2d/build", "circle", &numbers, |&radius| Shape::circle(radius));
        for (name, shape) in levels(10_000).into_iter().chain(shapes()) {
            run(criterion, "2d/stretch", name, &numbers[..100], |&factor| shape.scaled([1.0 + factor, -1.0]));
        }
    }
}

mod space {
    use super::*;
    use raak::d3::*;

    benchmarks!("3d");

    fn shapes() -> [(&'static str, Shape); 5] {
        let rng = &mut Rng::with_seed(1);
        [
            ("sphere", Shape::sphere(0.5)),
            ("cuboid", Shape::cuboid(1.0, 0.8, 0.6)),
            ("capsule", Shape::capsule([0.0, -0.4, 0.0], [0.0, 0.4, 0.0], 0.25)),
            ("cylinder", Shape::cylinder(0.4, 1.0)),
            ("hull", Shape::hull(&[(); 12].map(|()| scatter::<3>(rng, 0.5)))),
        ]
        .map(|(name, shape)| (name, shape.expect("valid shape")))
    }

    fn levels(parts: u32) -> [(&'static str, Shape); 2] {
        let side = (parts / 2).isqrt() + 1;
        let heights: Vec<_> = (0..side * side).map(|k| 0.5 + 0.5 * (k as f32).sin()).collect();
        let vertices: Vec<_> = (0..).zip(&heights).map(|(k, &y)| [(k % side) as f32, y, (k / side) as f32]).collect();
        let cells = (0..side * (side - 1)).filter(|k| k % side < side - 1);
        let triangles: Vec<_> = cells.flat_map(|k| [[k, k + side + 1, k + 1], [k, k + side, k + side + 1]]).collect();
        [
            ("mesh", Shape::mesh(&vertices, &triangles)),
            ("height field", Shape::height_field(&heights, side as usize, [1.0; 2])),
        ]
        .map(|(name, shape)| (name, shape.expect("valid shape")))
    }

    fn pose(rng: &mut Rng, reach: f32) -> Pose {
        Pose::new(scatter::<3>(rng, reach), scatter::<4>(rng, 1.0))
    }
}

criterion_group!(plane, plane::contacts, plane::casts, plane::bounds, plane::large_shapes, plane::building);
criterion_group!(space, space::contacts, space::casts, space::bounds, space::large_shapes);
criterion_main!(plane, space);
