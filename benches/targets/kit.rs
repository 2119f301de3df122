//! What a crowd and a history cost, beside the step of the same scene.

use crate::{pool, show};
use raak_benches::timing::{Timings, race};
use std::hint::black_box;

const ENEMY: u32 = 1;
const WALL: u32 = 2;
const PLAYER: u32 = 4;

/// Circles that close in on a player between pillars. They start loosely, and end up packed.
struct Horde {
    world: raak::World,
    crowd: raak::Crowd,
    ids: Vec<raak::BodyId>,
}

impl Horde {
    fn new(count: usize) -> Self {
        use raak::{Body, Crowd, Layers, Shape, World};
        let (mut world, mut rng, side) = (World::new(), fastrand::Rng::with_seed(1), (count as f32).sqrt() * 1.3);
        let mut place = || [(); 2].map(|()| (rng.f32() - 0.5) * side);
        let body =
            |new: fn(Shape) -> Body, radius, layer| new(Shape::circle(radius).unwrap()).layers(Layers::new(layer, !0));
        world.insert(body(Body::new, 0.5, PLAYER)).unwrap();
        (0..count / 500).for_each(|_| _ = world.insert(body(Body::fixed, 2.0, WALL).at(place())).unwrap());
        let ids = (0..count).map(|_| world.insert(body(Body::new, 0.5, ENEMY).at(place())).unwrap()).collect();
        Self { world, crowd: Crowd::new(ENEMY).blocked_by(WALL | PLAYER), ids }
    }

    fn tick(&mut self, [separating, stepping]: &mut [Timings; 2]) {
        for &id in &self.ids {
            let [x, y] = self.world.position(id).unwrap();
            let pace = -0.1 / x.hypot(y).max(0.1);
            self.world.translate(id, [x * pace, y * pace]).unwrap();
        }
        separating.time(|| self.crowd.separate(&mut self.world).unwrap());
        stepping.time(|| self.world.step());
    }
}

pub fn crowd() {
    for count in [5000, 50_000] {
        let (mut horde, pools) = (Horde::new(count), [1, 2].map(pool));
        for phase in ["closing in", "packed"] {
            let mut timings = [(); 2].map(|()| [Timings::default(), Timings::default()]);
            (0..if phase == "packed" { 400 } else { 20 }).for_each(|_| horde.tick(&mut Default::default()));
            for turn in 0..8 {
                pools[turn % 2].install(|| (0..8).for_each(|_| horde.tick(&mut timings[turn % 2])));
            }
            let [[separating, stepping], [on_two, _]] = timings.map(|both| both.map(|it| it.median()));
            show(&format!("{count} {phase}: step"), stepping, stepping);
            show("separate", separating, stepping);
            show("separate, on two threads", on_two, stepping);
        }
    }
}

/// 64 players of 16 zones each, among 2,000 walls.
struct Match {
    world: raak::d3::World,
    history: raak::d3::History,
    players: Vec<(raak::BodyId, [f32; 3])>,
}

impl Match {
    fn new() -> Self {
        use raak::d3::{Body, History, Layers, Shape, World, Zone, Zones};
        let (mut world, mut rng) = (World::new(), fastrand::Rng::with_seed(1));
        let mut place = |side: f32| [(rng.f32() - 0.5) * side, 0.0, (rng.f32() - 0.5) * side];
        let wall = Body::fixed(Shape::cuboid(2.0, 3.0, 0.3).unwrap()).layers(Layers::new(WALL, !0));
        (0..2000).for_each(|_| _ = world.insert(wall.clone().at(place(400.0))).unwrap());
        let capsule = |half: f32, radius| Shape::capsule([0.0, -half, 0.0], [0.0, half, 0.0], radius).unwrap();
        let zones = Zones::new((0..16).map(|tag| Zone::new(tag, capsule(0.1, 0.08)).layers(Layers::new(PLAYER, 0))));
        let player = Body::new(capsule(0.55, 0.35)).zones(&zones.unwrap()).layers(Layers::new(PLAYER, !0));
        let players = (0..64).map(|_| place(120.0)).map(|home| (world.insert(player.clone().at(home)).unwrap(), home));
        let players = players.collect();
        Self { world, history: History::new(PLAYER, 30).unwrap(), players }
    }

    fn animate(&mut self, poses_zones: bool) {
        use raak::d3::Pose;
        let time = 0.05 * self.world.tick() as f32;
        let bones: [(u32, Pose); 16] = std::array::from_fn(|k| {
            let position = [0.1 * (k % 3) as f32 - 0.1, 0.1 * k as f32 - 0.75, 0.1 * time.sin()];
            (k as u32, Pose::from_axis_angle(position, [1.0, 0.0, 0.0], time + k as f32))
        });
        let (offset, turn) = (time.sin(), Pose::from_axis_angle([0.0; 3], [0.0, 1.0, 0.0], time).rotation());
        for &(id, [x, y, z]) in &self.players {
            self.world.set_pose(id, Pose::new([x + offset, y, z], turn)).unwrap();
            if poses_zones {
                self.world.set_zone_poses(id, bones).unwrap();
            }
        }
    }

    /// From each player at another, where that was some ticks ago.
    fn shots(&self, ticks_ago: f32) -> Vec<(raak::Filter, [f32; 3], [f32; 3])> {
        let past = self.history.rewound(&self.world, ticks_ago).unwrap();
        let shot = |n: usize| {
            let [shooter, target] = [n % 64, (n + 1 + n / 64) % 64].map(|k| self.players[k].0);
            let [from, to] = [shooter, target].map(|id| past.pose(id).unwrap().position());
            (
                raak::Filter::default().preferring_zones().excluding(shooter),
                from,
                [0, 1, 2].map(|k| 1.5 * (to[k] - from[k])),
            )
        };
        (0..1024).map(shot).collect()
    }
}

pub fn history() {
    let mut game = Match::new();
    for (zones, poses_zones) in [("rigid", false), ("posed", true)] {
        let mut timings = [(); 3].map(|()| Timings::default());
        for _ in 0..5000 {
            timings[0].time(|| game.animate(poses_zones));
            timings[1].time(|| game.world.step());
            timings[2].time(|| game.history.record(&game.world));
        }
        let [writing, stepping, recording] = timings.map(|it| it.median());
        show(&format!("64 players of 16 {zones} zones: step"), stepping, stepping);
        show("the writes before it", writing, stepping);
        show("recording", recording, stepping);
    }

    let (Match { world, history, .. }, now, then) = (&game, game.shots(0.0), game.shots(7.4));
    let [plain, rewound] = race(
        4,
        [
            Box::new(|timings| {
                timings.time(|| {
                    now.iter().filter_map(|&(filter, from, delta)| world.cast_ray(from, delta, filter)).count()
                });
            }),
            Box::new(|timings| {
                let past = || history.rewound(world, black_box(7.4)).unwrap();
                timings.time(|| {
                    then.iter().filter_map(|&(filter, from, delta)| past().cast_ray(from, delta, filter)).count()
                });
            }),
        ],
    );
    show("1,024 shots", plain, plain);
    show("each rewound", rewound, plain);
}
