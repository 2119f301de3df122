//! Times 2D collision engines on the same scenes. docs/performance.md has the method.
#![allow(unsafe_code, reason = "Box2D is a C library")]

mod chart;
mod engines;
mod glue;
mod leads;
mod manifolds;

use engines::{Engine, Entry, Query, Tally};
use leads::{GRIDS, LIBRARIES, Lead, Leads};
use raak_benches::scenes::{self, Scene};
use raak_benches::timing::{Timings, median};
use std::hint::black_box;
use std::process::{Command, ExitCode};

/// How far counts may be from the engines' median: this many pairs plus this fraction.
const TOLERANCE: (f64, f64) = (2.0, 1e-3);

/// Mostly bodies that fly straight.
const SUITE: &[(&str, usize)] = &[
    ("swarm", 1_000),
    ("swarm", 10_000),
    ("swarm", 100_000),
    ("swarm", 1_000_000),
    ("mixed", 10_000),
    ("mixed", 100_000),
    ("sizes", 100_000),
    ("level", 100_000),
    ("bullets", 20_000),
    ("pile", 100_000),
    ("islands", 100_000),
    ("churn", 10_000),
    ("rays-mixed", 10_000),
    ("rays-level", 100_000),
];

/// Loads shaped like real games.
const GAMES: &[(&str, usize)] = &[
    ("horde", 2_000),
    ("horde", 20_000),
    ("steer", 10_000),
    ("steer", 100_000),
    ("fast", 10_000),
    ("boxes", 10_000),
    ("brawl", 200),
    ("brawl", 10_000),
    ("area-mixed", 10_000),
    ("casts-mixed", 10_000),
    ("nearest-mixed", 10_000),
    ("nearest-level", 100_000),
];

fn seed() -> u64 {
    std::env::var("ARENA_SEED").map_or(1, |text| text.parse().expect("ARENA_SEED is a whole number"))
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match run(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            let engines: Vec<_> = engines::ALL.iter().map(|e| e.name).collect();
            eprintln!(
                "error: {message}\n\
                 usage: arena SCENE N [ENGINE...]\n       \
                        arena versus [SCENE N]\n       \
                        arena games\n       \
                        arena chart FILE\n       \
                        arena all [ENGINE...]\n       \
                        arena memory SCENE N [ENGINE...]\n       \
                        arena manifolds\n\
                 scenes: {}, each also after rays-, area-, casts- or nearest-\n\
                 engines: {}\n\
                 ARENA_WARM_UP=TICKS sets the number of untimed ticks, ARENA_SEED=N the seed",
                [&scenes::NAMES[..], &scenes::VARIANTS].concat().join(" "),
                engines.join(" ")
            );
            ExitCode::from(2)
        }
    }
}

/// Returns whether the engines agreed.
fn run(args: &[&str]) -> Result<bool, String> {
    match args {
        ["all", names @ ..] => {
            let entries = select(names)?;
            let mut agreed = true;
            for (scene, n) in SUITE {
                agreed &= bench(scene, *n, &entries)?.agreed;
            }
            memory("swarm", 100_000, &entries)?;
            manifolds::run();
            Ok(agreed)
        }
        ["versus"] => Ok(versus(SUITE)?.0),
        ["games"] => Ok(versus(GAMES)?.0),
        ["versus", scene, n] => Ok(versus(&[(scene, parse_count(n)?)])?.0),
        ["chart", file] => {
            let (games, straight) = (versus(GAMES)?, versus(SUITE)?);
            let svg = chart::draw(&[("Loads shaped like games", &games.1), ("Bodies that fly straight", &straight.1)]);
            std::fs::write(file, svg.map_err(|e| e.to_string())?).map_err(|e| format!("cannot write {file}: {e}"))?;
            Ok(games.0 && straight.0)
        }
        ["manifolds"] => {
            manifolds::run();
            Ok(true)
        }
        ["memory", scene, n, names @ ..] => memory(scene, parse_count(n)?, &select(names)?).map(|()| true),
        ["memory-child", scene, n, name] => memory_child(scene, parse_count(n)?, select(&[name])?[0]).map(|()| true),
        [scene, n, names @ ..] => bench(scene, parse_count(n)?, &select(names)?).map(|race| race.agreed),
        _ => Err("missing arguments".into()),
    }
}

/// Returns whether the engines agreed, and the leads.
fn versus(suite: &[(&str, usize)]) -> Result<(bool, Vec<Leads>), String> {
    let entries = select(&[&["raak"], LIBRARIES, GRIDS].concat())?;
    let races = suite.iter().map(|(scene, n)| bench(scene, *n, &entries)).collect::<Result<Vec<_>, _>>()?;
    let agreed = races.iter().all(|race| race.agreed);
    let leads: Vec<_> = races.into_iter().filter_map(|race| race.leads).collect();
    leads::print(&leads);
    Ok((agreed, leads))
}

fn parse_count(text: &str) -> Result<usize, String> {
    let digits = text.replace('k', "000").replace('M', "000000");
    digits.parse().ok().filter(|n| *n > 0).ok_or(format!("bad count: {text}"))
}

fn select(names: &[&str]) -> Result<Vec<&'static Entry>, String> {
    if names.is_empty() {
        return Ok(engines::ALL.iter().collect());
    }
    let find = |name: &&str| engines::ALL.iter().find(|e| e.name == *name).ok_or(format!("unknown engine: {name}"));
    names.iter().map(find).collect()
}

fn make_scene(name: &str, n: usize) -> Result<Scene, String> {
    Scene::new(name, n, seed()).ok_or(format!("unknown scene: {name}"))
}

/// An engine with its own copy of the scene, so that all engines see the same ticks.
struct Runner {
    entry: &'static Entry,
    engine: Box<dyn Engine>,
    scene: Scene,
    timings: Timings,
    tallies: Vec<Tally>,
}

struct Race {
    agreed: bool,
    /// If raak ran.
    leads: Option<Leads>,
}

/// Compares whole blocks of ticks, round by round, so that work done only now and then still counts.
fn leads(scene: String, runners: &[Runner], block: usize) -> Option<Leads> {
    let blocks = |r: &Runner| r.timings.0.chunks(block).map(|b| b.iter().sum()).collect::<Vec<f64>>();
    let ours = runners.iter().find(|r| r.entry.name == "raak")?;
    let peers = runners.iter().filter(|r| r.entry.name != "raak" && !r.entry.broadphase_only).map(|r| Lead {
        peer: r.entry.name,
        mean: median(blocks(r).iter().zip(blocks(ours)).map(|(peer, ours)| peer / ours).collect()),
        slow: r.timings.slow() / ours.timings.slow(),
    });
    Some(Leads { scene, ms: ours.timings.mean(), peers: peers.collect() })
}

/// Engines take turns in short blocks of ticks: they share the machine's noise, yet most ticks
/// find the caches as the same engine left them.
fn bench(name: &str, n: usize, entries: &[&'static Entry]) -> Result<Race, String> {
    let (query, scene_name) = Query::split(name).map_or((None, name), |(query, scene)| (Some(query), scene));
    let mut scene = make_scene(scene_name, n)?;
    let (warm_up, rounds, block) = match scene.moving().len() {
        _ if query.is_some() => (60, 7, 5),
        0..=5_000 => (60, 10, 32),
        5_001..=30_000 => (60, 8, 16),
        30_001..=300_000 => (16, 5, 8),
        _ => (4, 3, 4),
    };

    let warm_up = std::env::var("ARENA_WARM_UP").map_or(Ok(warm_up), |text| parse_count(&text))?;

    let mut runners = Vec::new();
    for &entry in entries {
        let Some(mut engine) = (entry.build)(&scene) else { continue };
        let mut scene = scene.clone();
        for _ in 0..warm_up {
            scene.advance();
            engine.tick(&scene);
        }
        if query.is_none_or(|query| engine.answer(query, &[]).is_some()) {
            runners.push(Runner { entry, engine, scene, timings: Timings::default(), tallies: Vec::new() });
        }
    }
    let probes = query.map(|query| {
        (0..warm_up).for_each(|_| scene.advance());
        (query, scene.rays(10_000, if query == Query::Casts { 10.0 } else { 50.0 }, seed()))
    });
    for _ in 0..rounds {
        for Runner { engine, scene, timings, tallies, .. } in &mut runners {
            for _ in 0..block {
                tallies.push(if let Some((query, probes)) = &probes {
                    timings.time(|| engine.answer(*query, probes)).expect("engine answers the query")
                } else {
                    scene.advance();
                    timings.time(|| engine.tick(scene))
                });
            }
        }
    }
    println!("\n{name} {n}: {} samples after {warm_up} warm-up ticks", rounds * block);
    let agreed = report(&runners, if query.is_some() { ["hits", "distance sum"] } else { ["contacts", "depth sum"] });
    let count = format!("{n};").replace("000000;", "M").replace("000;", "k").replace(';', "");
    let leads = leads(format!("{name} {count}"), &runners, block);
    if let Some(Lead { peer, mean, .. }) = leads.as_ref().and_then(|leads| leads.over(|_| true)) {
        println!("raak: {mean:.2} times the speed of {peer}");
    }
    Ok(Race { agreed, leads })
}

/// Prints the last tick's tally and `off`: the furthest that an engine's count was from the
/// engines' median on any tick. Returns whether all were within `TOLERANCE`.
fn report(runners: &[Runner], [count, sum]: [&str; 2]) -> bool {
    println!(
        "{:<12} {:>10} {:>10} {:>10} {:>10} {count:>9} {:>5} {sum:>13} {:>7} {:>7}",
        "engine", "median ms", "min ms", "mean ms", "slow ms", "off", "begins", "ends"
    );
    let consensus = |tick: usize| {
        median(runners.iter().filter(|r| !r.entry.broadphase_only).map(|r| r.tallies[tick].count.into()).collect())
    };
    let mut agreed = true;
    for Runner { entry, timings, tallies, .. } in runners {
        let last = tallies[tallies.len() - 1];
        print!("{:<12} {:>10.3} {:>10.3} {:>10.3}", entry.name, timings.median(), timings.min(), timings.mean());
        print!(" {:>10.3}", timings.slow());
        if entry.broadphase_only {
            println!(" {:>9} (box pairs)", last.count);
            continue;
        }
        let errors = tallies.iter().enumerate().map(|(tick, t)| (f64::from(t.count) - consensus(tick)).abs());
        let off = errors.fold(0.0, f64::max);
        let ok = off <= TOLERANCE.0 + TOLERANCE.1 * f64::from(last.count);
        let flag = if ok { "" } else { "  MISMATCH" };
        println!(" {:>9} {off:>5} {:>13.2} {:>7} {:>7}{flag}", last.count, last.sum, last.begins, last.ends);
        agreed &= ok;
    }
    agreed
}

/// Each engine runs in a fresh process, so that peaks do not mix and C allocations count too.
fn memory(scene: &str, n: usize, entries: &[&Entry]) -> Result<(), String> {
    println!("\nmemory, {scene} {n}: growth of peak RSS over building and 20 ticks");
    let exe = std::env::current_exe().map_err(|e| e.to_string())?;
    for entry in entries {
        let status = Command::new(&exe).args(["memory-child", scene, &n.to_string(), entry.name]).status();
        if !status.map_err(|e| e.to_string())?.success() {
            return Err(format!("measuring {} failed", entry.name));
        }
    }
    Ok(())
}

fn memory_child(scene: &str, n: usize, entry: &Entry) -> Result<(), String> {
    let mut scene = make_scene(scene, n)?;
    let before = status_bytes("VmRSS:")?;
    let Some(mut engine) = (entry.build)(&scene) else { return Ok(()) };
    for _ in 0..20 {
        scene.advance();
        black_box(engine.tick(&scene));
    }
    println!("{:<12} {:>6.0} bytes per body", entry.name, (status_bytes("VmHWM:")? - before) / scene.len() as f64);
    Ok(())
}

fn status_bytes(field: &str) -> Result<f64, String> {
    let status = std::fs::read_to_string("/proc/self/status").map_err(|e| format!("needs Linux: {e}"))?;
    let kib = status.lines().find_map(|l| l.strip_prefix(field)?.split_whitespace().next()?.parse::<f64>().ok());
    kib.map(|kib| kib * 1024.0).ok_or(format!("no {field} in /proc/self/status"))
}
