//! Races raak against parry3d and rapier3d on one thread, and checks that all find the same contacts.
//!
//! `cargo bench -p raak-benches --features peers-3d --bench space -- [SCENE [BODIES]]`

mod game;
mod parry;
mod rapier;
mod scene;
mod skeletons;

use raak_benches::timing::{Lane, race};
use scene::{Scene, Vec3};
use std::process::ExitCode;

/// How far a peer's count of contacts may be from raak's, as a share of it. Rounding decides the shallowest.
const TOLERANCE: f64 = 2e-3;

/// One tick: write every pose, find the contacts and events, and read them all.
type Engine = Box<dyn FnMut(&Scene) -> Tally>;
type Entry = (&'static str, fn(&Scene) -> Engine);

const ENGINES: [Entry; 4] = [
    ("raak", game::build),
    ("parry", parry::build::<false>),
    ("parry-fat", parry::build::<true>),
    ("rapier", rapier::build),
];

#[derive(Clone, Copy, Default)]
struct Tally {
    contacts: u32,
    events: usize,
    depth: f64,
    /// Absorbs normals and points, so that reading them cannot be optimised away.
    sink: u32,
}

impl Tally {
    #[inline]
    fn add(&mut self, normal: Vec3, points: impl Iterator<Item = (Vec3, f32)>) {
        let bits = |[x, y, z]: Vec3| x.to_bits() ^ y.to_bits() ^ z.to_bits();
        let (sink, deepest) = points.fold((bits(normal), 0f32), |(sink, deepest), (position, depth)| {
            (sink ^ bits(position), deepest.max(depth))
        });
        self.sink ^= sink;
        self.contacts += u32::from(deepest > 0.0);
        self.depth += f64::from(deepest);
    }
}

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
    let mut verdicts = Vec::new();
    for (name, make) in [("swarm", Scene::swarm as fn(usize) -> Scene), ("mixed", Scene::mixed)] {
        for count in [10_000, 100_000] {
            if wanted.iter().zip([name, &count.to_string()]).all(|(wanted, given)| wanted == given) {
                println!("\n{name} {count}");
                verdicts.push(one_thread.install(|| compare(&make(count))));
            }
        }
    }
    if wanted.is_empty() || wanted == ["skeletons"] {
        one_thread.install(skeletons::compare);
        verdicts.push(true);
    }
    if verdicts.is_empty() {
        eprintln!("no scene is {wanted:?}; use swarm or mixed with 10000 or 100000, or skeletons");
    }
    if !verdicts.is_empty() && !verdicts.contains(&false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Returns whether the engines agreed on every tick.
fn compare(scene: &Scene) -> bool {
    let mut tallies = ENGINES.map(|_| Vec::new());
    let mut builders = ENGINES.iter();
    let lanes = tallies.each_mut().map(|tallies| -> Lane<'_> {
        let (mut engine, mut scene) = (builders.next().expect("one for each lane").1(scene), scene.clone());
        Box::new(move |timings| {
            scene.advance();
            tallies.push(timings.time(|| engine(&scene)));
        })
    });
    let times = race(if scene.poses.len() > 10_000 { 1 } else { 16 }, lanes);

    println!("{:<10} {:>9} {:>9} {:>5} {:>10} {:>7}", "engine", "ms", "contacts", "off", "depth sum", "events");
    let mut agreed = true;
    for (((name, _), time), own) in ENGINES.iter().zip(times).zip(&tallies) {
        let off = own.iter().zip(&tallies[0]).map(|(own, raak)| own.contacts.abs_diff(raak.contacts)).max();
        let (off, Tally { contacts, events, depth, .. }) = (off.unwrap_or(0), own[own.len() - 1]);
        let agrees = f64::from(off) <= TOLERANCE * f64::from(contacts);
        let flag = if agrees { "" } else { "  MISMATCH" };
        println!("{name:<10} {time:>9.3} {contacts:>9} {off:>5} {depth:>10.2} {events:>7}{flag}");
        agreed &= agrees;
    }
    let fastest_peer = times[1..].iter().copied().fold(f64::INFINITY, f64::min);
    println!("raak: {:.2} times the speed of the fastest peer", fastest_peer / times[0]);
    agreed
}
