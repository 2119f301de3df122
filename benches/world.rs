//! The world: whole ticks, and rays.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use raak::Filter;
use raak_benches::game::Game;
use raak_benches::scenes::{NAMES, Ray, Scene};
use raak_benches::timing::only_timed;

const COUNTS: [usize; 3] = [1_000, 10_000, 100_000];

fn tick(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tick");
    for (name, n) in NAMES.into_iter().flat_map(|name| COUNTS.map(|n| (name, n))) {
        let mut scene = Scene::new(name, n, 1).expect("known scene");
        let mut game = Game::new(&scene);
        group.throughput(Throughput::Elements(n as u64)).bench_function(BenchmarkId::new(name, n), |bencher| {
            bencher.iter_custom(|rounds| {
                only_timed(rounds, |timings| {
                    scene.advance();
                    timings.time(|| game.tick(&scene));
                })
            });
        });
    }
}

fn rays(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rays");
    for (name, n) in ["mixed", "level"].into_iter().flat_map(|name| COUNTS.map(|n| (name, n))) {
        let scene = Scene::new(name, n, 1).expect("known scene");
        let (mut game, rays) = (Game::new(&scene), scene.rays(10_000, 50.0, 1));
        game.step(&scene);
        let cast =
            |ray: &Ray| game.world.cast_ray(ray.origin, ray.direction.map(|x| x * ray.length), Filter::default());
        group.throughput(Throughput::Elements(rays.len() as u64)).bench_function(
            BenchmarkId::new(name, n),
            |bencher| {
                bencher.iter(|| rays.iter().filter_map(cast).map(|hit| hit.time()).sum::<f32>());
            },
        );
    }
}

criterion_group!(benches, tick, rays);
criterion_main!(benches);
