//! How a tick's cost follows rest, size, threads and layout.

use crate::{plain_ticks, pool, scene, show};
use raak_benches::game::Game;
use raak_benches::scenes::{Rng, Scene, VARIANTS};
use raak_benches::timing::{Lane, race};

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

/// Whole ticks from the main thread, as a game calls them. The ratios are of one thread's time to all threads'.
pub fn threads() {
    let scenes = [("brawl", 200, 320), ("steer", 10_000, 64), ("horde", 20_000, 8), ("steer", 100_000, 16)];
    for (name, n, block) in scenes.into_iter().chain([("mixed", 100_000, 8), ("swarm", 1_000_000, 4)]) {
        let lane = |pool: Option<rayon::ThreadPool>| -> Lane<'static> {
            let mut scene = scene(name, n);
            let mut game = Game::new(&scene);
            Box::new(move |timings| {
                scene.advance();
                let mut tick = || timings.time(|| game.tick(&scene));
                match &pool {
                    Some(pool) => pool.install(tick),
                    None => tick(),
                }
            })
        };
        let [one, all] = race(block, [lane(Some(pool(1))), lane(None)]);
        let threads = rayon::current_num_threads();
        println!("  {name} {n:<8} {one:>8.4} ms on one, {all:>8.4} ms on {threads} {:>7.3}", one / all);
    }
}

pub fn layouts() {
    let other_seed = ("another seed", Scene::new("swarm", 100_000, 7).expect("known scene"));
    for (name, variant) in VARIANTS.into_iter().map(|name| (name, scene(name, 100_000))).chain([other_seed]) {
        let [swarm, variant] = race(16, [plain_ticks(scene("swarm", 100_000)), plain_ticks(variant)]);
        show(name, variant, swarm);
    }
}
