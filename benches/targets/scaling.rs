//! How a tick's cost follows rest, size, threads and layout.

use crate::{plain_ticks, pool, scene, show};
use raak_benches::game::Game;
use raak_benches::scenes::{Rng, Scene, VARIANTS};
use raak_benches::timing::{Lane, Timings, median, race};

/// Writes and steps, with no reading of the contacts that stayed.
pub fn rest() {
    let lane = |moved: usize, takes_turns: bool| -> Lane<'static> {
        let scene = scene("swarm", 100_000);
        let (mut game, mut rng) = (Game::new(&scene), Rng(1));
        let velocities: Vec<_> = game.ids.iter().map(|_| rng.point([-0.1; 2], [0.1; 2])).collect();
        let (stride, mut first) = (100_000 / moved.max(1), 0);
        Box::new(move |timings| {
            first = (first + usize::from(takes_turns)) % stride;
            timings.time(|| {
                for i in (first..).step_by(stride).take(moved) {
                    game.world.translate(game.ids[i], velocities[i]).expect("valid move");
                }
                game.world.step()
            });
        })
    };
    let [all, same, others, none] =
        race(16, [lane(100_000, false), lane(1000, false), lane(1000, true), lane(0, false)]);
    show("swarm 100k, all moved", all, all);
    show("the same 1% moved", same, all);
    show("another 1% moved in each tick", others, all);
    show("nothing moved", none, all);
}

/// The ratios are of the cost a body.
pub fn size() {
    let [small, medium, large] = race(10, [10_000, 100_000, 1_000_000].map(|n| plain_ticks(scene("swarm", n))));
    show("swarm 10k", small, medium / 10.0);
    show("swarm 100k", medium, medium);
    show("swarm 1M", large, medium * 10.0);
}

/// Whole ticks from outside the pool, as a game calls them. One world takes turns on one thread and on all, since two
/// worlds can differ by more than threads gain.
pub fn threads() {
    let scenes = [("brawl", 200, 320), ("steer", 10_000, 32), ("horde", 20_000, 8), ("steer", 100_000, 8)];
    for (name, n, block) in scenes.into_iter().chain([("mixed", 100_000, 4), ("swarm", 1_000_000, 2)]) {
        let (mut scene, one) = (scene(name, n), pool(1));
        let mut game = Game::new(&scene);
        let mut ticks = || {
            let mut timings = Timings::default();
            for _ in 0..=block {
                scene.advance();
                timings.time(|| game.tick(&scene));
            }
            // The first brings the world to this core.
            timings.0[1..].iter().sum::<f64>()
        };
        // Both on a thread that has just woken, or that alone would tell them apart.
        let round = |_| one.install(&mut ticks) / std::thread::scope(|scope| scope.spawn(&mut ticks).join().unwrap());
        let gain = median((0..31).map(round).collect());
        println!("  {name} {n:<8} {gain:.2} times as fast on {} threads", rayon::current_num_threads());
    }
}

pub fn layouts() {
    let other_seed = ("another seed", Scene::new("swarm", 100_000, 7).expect("known scene"));
    for (name, variant) in VARIANTS.into_iter().map(|name| (name, scene(name, 100_000))).chain([other_seed]) {
        let [swarm, variant] = race(16, [plain_ticks(scene("swarm", 100_000)), plain_ticks(variant)]);
        show(name, variant, swarm);
    }
}
