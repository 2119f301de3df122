//! The grid alone: every box moves, and the pairs are found again.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use raak::broad::{Grid, Item};
use raak_benches::scenes::Scene;
use raak_benches::timing::only_timed;

fn pairs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pairs");
    for name in ["swarm", "sizes", "islands"] {
        for n in [1_000, 10_000, 100_000] {
            let (mut scene, mut grid) = (Scene::new(name, n, 1).expect("known scene"), Grid::new());
            group.throughput(Throughput::Elements(n as u64)).bench_function(BenchmarkId::new(name, n), |bencher| {
                bencher.iter_custom(|rounds| {
                    only_timed(rounds, |timings| {
                        scene.advance();
                        timings.time(|| {
                            for (id, (pose, shape)) in (0..).zip(scene.poses.iter().zip(&scene.shapes)) {
                                let corner = |sign: f32| pose.position.map(|x| x + sign * shape.bounding_radius());
                                grid.set(id, Item::new(corner(-1.0), corner(1.0))).expect("valid box");
                            }
                            grid.pairs().len()
                        });
                    })
                });
            });
        }
    }
}

criterion_group!(benches, pairs);
criterion_main!(benches);
