//! Nanoseconds per manifold call: world poses in, world-space manifold out, no warm start.

use crate::glue::box2d_shapes::{self, B2Shape};
use crate::glue::parry_shapes::{self, ParryShape, to_parry};
use crate::scenes::{Pose, Rng, Shape};
use crate::{Timings, seed};
use raak_benches::game::{to_pose, to_shape};
use std::hint::black_box;

/// More poses than a branch predictor can learn.
const POSES: usize = 20_000;

pub fn run() {
    let rng = &mut Rng(seed());
    let circle = Shape::Circle { radius: 0.5 };
    let cuboid = Shape::Box { half: [0.5, 0.4] };
    let capsule = Shape::Capsule { half_length: 0.4, radius: 0.25 };
    let cases = [
        ("circle-circle", circle.clone(), circle),
        ("box-box", cuboid.clone(), cuboid.clone()),
        ("capsule-box", capsule, cuboid),
        ("8gon-8gon", rng.polygon(8, 0.65), rng.polygon(8, 0.65)),
    ];
    println!("\nmanifolds: ns per call, median (min); near miss = only the bounding boxes overlap");
    println!("{:<14} {:<10} {:>16} {:>16} {:>16} {:>9}", "pair", "case", "raak", "parry", "box2d", "disagree");
    for (name, a, b) in cases {
        let (parry_a, parry_b) = (ParryShape::new(&a), ParryShape::new(&b));
        let (b2_a, b2_b) = (B2Shape::new(&a), B2Shape::new(&b));
        let (raak_a, raak_b) = (to_shape(&a), to_shape(&b));
        let raak = |[p, q]: &[Pose; 2]| raak::contact(&raak_a, to_pose(p), &raak_b, to_pose(q));
        let parry =
            |[p, q]: &[Pose; 2]| parry_shapes::collide([0, 1], (&parry_a, &to_parry(p)), (&parry_b, &to_parry(q)));
        let box2d = |[p, q]: &[Pose; 2]| box2d_shapes::collide([0, 1], (&b2_a, p), (&b2_b, q));
        for (case, touching) in [("touching", true), ("near miss", false)] {
            let mut pose = || Pose { position: rng.point([-2.0; 2], [2.0; 2]), rotation: rng.direction() };
            let poses: Vec<_> = std::iter::repeat_with(|| [pose(), pose()])
                .filter(|p| b2_a.aabb(&p[0]).overlaps(&b2_b.aabb(&p[1])) && box2d(p).is_some() == touching)
                .take(POSES)
                .collect();
            let disagree =
                poses.iter().filter(|p| parry(p).is_some() != touching || raak(p).is_some() != touching).count();
            let mut timings = [Timings::default(), Timings::default(), Timings::default()];
            for _ in 0..21 {
                timings[0].time(|| poses.iter().for_each(|p| _ = black_box(&parry(p))));
                timings[1].time(|| poses.iter().for_each(|p| _ = black_box(&box2d(p))));
                timings[2].time(|| poses.iter().for_each(|p| _ = black_box(&raak(p))));
            }
            let ns = |ms: f64| ms * 1e6 / POSES as f64;
            let [parry, box2d, raak] = timings.map(|t| format!("{:.1} ({:.1})", ns(t.median()), ns(t.min())));
            println!("{name:<14} {case:<10} {raak:>16} {parry:>16} {box2d:>16} {disagree:>9}");
        }
    }
}
