//! What sweeps, queries between writes, tile maps and rollback cost.

use crate::{plain_ticks, scene, show, ticks};
use raak::{Body, Filter, Layers, Shape, Snapshot, Tile, TileKind};
use raak_benches::game::Game;
use raak_benches::timing::{Lane, race};
use std::hint::black_box;

pub fn sweeps() {
    let swept = |units_a_tick: f32| {
        let mut scene = scene("bullets", 20_000);
        scene.speed_up(units_a_tick / 0.5);
        let game = Game::with(&scene, |i, body| if scene.actors().contains(&i) { body.swept() } else { body });
        ticks(scene, game)
    };
    let [plain, slow, fast, faster] =
        race(32, [plain_ticks(scene("bullets", 20_000)), swept(0.5), swept(5.0), swept(20.0)]);
    show("bullets 20k", plain, plain);
    show("swept, 0.5 units a tick", slow, plain);
    show("swept, 5 units a tick", fast, plain);
    show("swept, 20 units a tick", faster, plain);
}

/// The same small moves of 10,000 bodies, and a step. A slow `translate` only has to tell that it is slow.
pub fn slow_translate() {
    let lane = |translates: bool| -> Lane<'static> {
        let mut scene = scene("steer", 10_000);
        let mut game = Game::new(&scene);
        Box::new(move |timings| {
            let before = scene.poses.clone();
            scene.advance();
            timings.time(|| {
                for ((&id, old), new) in game.ids.iter().zip(&before).zip(&scene.poses) {
                    let written = match translates {
                        true => game.world.translate(id, [0, 1].map(|k| new.position[k] - old.position[k])),
                        false => game.world.set_position(id, new.position),
                    };
                    written.expect("valid move");
                }
                game.world.step()
            });
        })
    };
    let [placed, translated] = race(32, [lane(false), lane(true)]);
    show("steer 10k by set_position", placed, placed);
    show("by translate", translated, placed);
}

/// 2,000 moves, or 2,000 rays, or both in turn, among 100,000 bodies that all moved in the last step.
pub fn queries_between_writes() {
    let lane = |share_of_move: Option<f32>, casts: bool| -> Lane<'static> {
        let mut scene = scene("swarm", 100_000);
        let (mut game, rays) = (Game::new(&scene), scene.rays(2000, 50.0, 1));
        Box::new(move |timings| {
            game.step(&scene);
            let before = scene.poses.clone();
            scene.advance();
            let moves: Vec<_> = (0..rays.len())
                .map(|round| round * 7919 % 100_000)
                .map(|i| (game.ids[i], [0, 1].map(|k| scene.poses[i].position[k] - before[i].position[k])))
                .collect();
            timings.time(|| {
                for (ray, &(id, delta)) in rays.iter().zip(&moves) {
                    if let Some(share) = share_of_move {
                        game.world.translate(id, delta.map(|x| x * share)).expect("valid move");
                    }
                    if casts {
                        let delta = ray.direction.map(|x| x * ray.length);
                        black_box(game.world.cast_ray(ray.origin, delta, Filter::default()));
                    }
                }
            });
        })
    };
    let lanes = [lane(Some(1.0), false), lane(None, true), lane(Some(1.0), true), lane(Some(-100.0), true)];
    let [moves, casts, on_course, jumping] = race(8, lanes);
    show("2,000 moves and 2,000 rays apart", moves + casts, moves + casts);
    show("in turn, with bodies on their course", on_course, moves + casts);
    show("in turn, with bodies that jump", jumping, moves + casts);
}

pub fn tile_map() {
    const COUNTS: [u32; 2] = [1000, 500];
    let bodies = scene("level", 100_000);
    let (corner, mut tiles) = (COUNTS.map(|count| -0.5 * count as f32), vec![Tile::EMPTY; 500_000]);
    for pose in &bodies.poses[bodies.targets()] {
        let [x, y] = [0, 1].map(|k| (pose.position[k] - corner[k]) as usize);
        tiles[y * COUNTS[0] as usize + x] = Tile::new(0);
    }
    let map = Shape::tile_map(COUNTS, [1.0, 1.0], &[TileKind::full()], &tiles).expect("valid map");
    let (member_of, collides_with) = bodies.layers(bodies.targets().start);

    let mut actors = bodies.clone();
    actors.shapes.truncate(actors.actors().end);
    let mut game = Game::new(&actors);
    game.world.insert(Body::fixed(map).at(corner).layers(Layers::new(member_of, collides_with))).expect("valid body");
    let [as_bodies, as_map] = race(32, [plain_ticks(bodies), ticks(actors, game)]);
    show("level as 100,000 bodies", as_bodies, as_bodies);
    show("as one tile map", as_map, as_bodies);
}

pub fn rollback() {
    let lane = |times_restore: bool| -> Lane<'static> {
        let mut scene = scene("swarm", 10_000);
        let (mut game, mut snapshot) = (Game::new(&scene), Snapshot::default());
        Box::new(move |timings| {
            scene.advance();
            game.step(&scene);
            if !times_restore {
                return timings.time(|| game.world.snapshot_into(&mut snapshot));
            }
            game.world.snapshot_into(&mut snapshot);
            scene.advance();
            game.step(&scene);
            timings.time(|| game.world.restore(&snapshot));
        })
    };
    let [tick, take, restore] = race(32, [plain_ticks(scene("swarm", 10_000)), lane(false), lane(true)]);
    show("a tick of swarm 10k", tick, tick);
    show("taking a snapshot", take, tick);
    show("restoring one", restore, tick);
}
