//! Takes a world to its limits, each check under a cap on memory and time. The arguments name the checks to run.

#[path = "../../raak/tests/world/meter.rs"]
mod meter;

use meter::Meter;
use raak::{Body, BodyId, Error, ErrorKind, Filter, MAX_BODIES, Report, Shape, Snapshot, World};
use std::process::ExitCode;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const MEGABYTE: usize = 1_000_000;
/// Far above what any check needs, so that only a hang or a blow-up passes it.
const TIME_CAP: Duration = Duration::from_secs(120);

/// A check says what it saw.
type Check = fn() -> Result<String, Error>;

const CHECKS: [(&str, Check); 6] = [
    ("heap", heap),
    ("budget", budget),
    ("drift", drift),
    ("scaling", scaling),
    ("rollback", rollback),
    ("full", full),
];

fn on_one_spot(count: usize) -> Result<World, Error> {
    let (mut world, body) = (World::new(), Body::new(Shape::circle(1.0)?));
    (0..count).try_for_each(|_| world.insert(body.clone()).map(drop))?;
    Ok(world)
}

fn heap() -> Result<String, Error> {
    const PAIRS: usize = 3000 * 2999 / 2;
    let meter = Meter::new(2, 1500 * MEGABYTE);
    meter.run(|| {
        let mut world = on_one_spot(3000)?;
        world.step();
        assert_eq!(world.began().filter(|contact| contact.depth() == 2.0).count(), PAIRS);
        let peak = meter.peak_bytes() / MEGABYTE;
        world.clear();
        world.step();
        assert_eq!((world.contacts().count(), world.ended().count()), (0, PAIRS));
        let ended = meter.peak_bytes() / MEGABYTE;
        world.step();
        world.shrink_to_fit();
        assert!(meter.bytes() < MEGABYTE, "an empty world keeps {} bytes", meter.bytes());
        Ok(format!("{PAIRS} contacts began in {peak} MB and ended in {ended} MB"))
    })
}

fn budget() -> Result<String, Error> {
    let meter = Meter::new(2, 100 * MEGABYTE);
    meter.run(|| {
        let mut world = on_one_spot(100_000)?;
        world.set_contact_budget(Some(100_000));
        for report in [world.step(), world.step()] {
            assert_eq!((report.overflowed(), report.contacts()), (true, 100_000));
        }
        Ok(format!("100000 bodies on one spot overflowed in {} MB", meter.peak_bytes() / MEGABYTE))
    })
}

fn drift() -> Result<String, Error> {
    const BODIES: usize = 12;
    let meter = Meter::new(1, MEGABYTE);
    meter.run(|| {
        let mut world = on_one_spot(BODIES)?;
        let mut ids: Vec<_> = world.records().map(|record| record.id()).collect();
        let (first, mut settled) = (ids[0], (0, 0));
        for tick in 0..1_000_000 {
            // It starts at the far end, where rounding widens the boxes and so uses other buffers.
            let (x, oldest) = (3.0 * ((tick + 999_500) % 1_000_000) as f32, tick % BODIES);
            world.remove(ids[oldest]);
            let body = Body::new(Shape::circle(1.0)?).at([x, oldest as f32]);
            let new = world.insert(if tick % 4 == 0 { body.swept().hit_once() } else { body })?;
            assert!(new > std::mem::replace(&mut ids[oldest], new) && !world.contains(first));
            world.set_poses(ids.iter().zip(0..).map(|(&id, row)| (id, [x, 1.5 * row as f32])))?;
            assert_eq!(world.bodies_at([x, 0.0], Filter::default()).count(), 1);
            assert!(world.step().contacts() >= BODIES - 1);
            settled = if tick < 1000 { (meter.peak_bytes(), meter.allocations()) } else { settled };
        }
        assert_eq!((meter.peak_bytes(), meter.allocations()), settled);
        Ok(format!("a million ticks peaked at the {} bytes of the first thousand", settled.0))
    })
}

/// Drifting circles that cover 30% of a square.
struct Swarm {
    ids: Vec<BodyId>,
    /// Each one's start, and its velocity.
    courses: Vec<[f32; 4]>,
}

impl Swarm {
    fn new(count: usize) -> Self {
        let (mut rng, side) = (fastrand::Rng::with_seed(1), (2.6 * count as f32).sqrt());
        let courses = (0..count).map(|_| [side, side, 0.1, 0.1].map(|range| range * (rng.f32() - 0.5))).collect();
        Self { ids: Vec::with_capacity(count), courses }
    }

    fn populate(&mut self) -> Result<World, Error> {
        let mut world = World::new();
        for &[x, y, ..] in &self.courses {
            self.ids.push(world.insert(Body::new(Shape::circle(0.5)?).at([x, y]))?);
        }
        Ok(world)
    }

    fn tick(&self, world: &mut World) -> Result<Report, Error> {
        let time = world.tick() as f32;
        for (&id, [x, y, dx, dy]) in self.ids.iter().zip(&self.courses) {
            world.set_position(id, [x + dx * time, y + dy * time])?;
        }
        Ok(world.step())
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let (start, outcome) = (Instant::now(), work());
    *total += start.elapsed();
    outcome
}

/// The peak bytes, and a tick's candidates and nanoseconds, each by the body.
fn costs_of(count: usize) -> Result<[f64; 3], Error> {
    const TICKS: usize = 16;
    let (meter, mut swarm) = (Meter::new(1, 1000 * count), Swarm::new(count));
    meter.run(|| {
        let (mut world, mut spent, mut candidates) = (swarm.populate()?, Duration::ZERO, 0);
        (0..4).try_for_each(|_| swarm.tick(&mut world).map(drop))?;
        for _ in 0..TICKS {
            candidates += timed(&mut spent, || swarm.tick(&mut world))?.candidates();
        }
        let totals = [meter.peak_bytes(), candidates / TICKS, spent.as_nanos() as usize / TICKS];
        Ok(totals.map(|total| total as f64 / count as f64))
    })
}

/// Time is only shown, since it depends on the machine's caches and load.
fn scaling() -> Result<String, Error> {
    let costs = [costs_of(10_000)?, costs_of(100_000)?, costs_of(1_000_000)?];
    assert!(costs.iter().all(|cost| cost[0] < 1.5 * costs[0][0] && cost[1] < 1.5 * costs[0][1]), "{costs:?}");
    let [bytes, candidates, nanoseconds] = [0, 1, 2].map(|which| costs.map(|cost| cost[which]));
    Ok(format!("each of 10k, 100k and 1M bodies took {bytes:.0?} bytes, {candidates:.1?} tests, {nanoseconds:.0?} ns"))
}

/// Each round takes a snapshot before each of eight ticks, and then goes back four.
fn rollback() -> Result<String, Error> {
    const ROUNDS: u32 = 60;
    let mut swarm = Swarm::new(10_000);
    Meter::new(1, 50 * MEGABYTE).run(|| {
        let (mut world, mut history) = (swarm.populate()?, vec![Snapshot::default(); 8]);
        let mut spent = [Duration::ZERO; 3];
        for round in 0..=ROUNDS {
            let mut hash = 0;
            for (snapshot, index) in history.iter_mut().zip(0..) {
                hash = if index == 4 { world.state_hash() } else { hash };
                timed(&mut spent[0], || world.snapshot_into(snapshot));
                timed(&mut spent[1], || swarm.tick(&mut world))?;
            }
            timed(&mut spent[2], || world.restore(&history[4]));
            assert_eq!(world.state_hash(), hash);
            spent = if round == 0 { [Duration::ZERO; 3] } else { spent };
        }
        let [snapshot, tick, restore] = [spent[0] / 8, spent[1] / 8, spent[2]].map(|spent| spent / ROUNDS);
        Ok(format!("10000 bodies took {snapshot:.0?} for a snapshot, {restore:.0?} to restore, {tick:.0?} for a tick"))
    })
}

fn full() -> Result<String, Error> {
    let meter = Meter::new(2, 400 * MAX_BODIES);
    meter.run(|| {
        let (mut world, body) = (World::new(), Body::new(Shape::circle(0.4)?));
        for index in 0..MAX_BODIES - 1 {
            world.insert(body.clone().at([(index % 4096) as f32, (index / 4096) as f32]))?;
        }
        let last = world.insert(body.clone())?;
        assert_eq!(world.insert(body).map_err(|error| error.kind()), Err(ErrorKind::LimitExceeded));
        world.step();
        assert!(world.began().map(|contact| (contact.a().index(), contact.b())).eq([(0, last)]));
        Ok(format!("{MAX_BODIES} bodies stepped in {} MB, and one more was refused", meter.peak_bytes() / MEGABYTE))
    })
}

fn run_in_time(check: Check) -> Result<String, String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || sender.send(check()));
    match receiver.recv_timeout(TIME_CAP) {
        Ok(outcome) => outcome.map_err(|error| error.to_string()),
        Err(RecvTimeoutError::Timeout) => Err(format!("not done after {TIME_CAP:?}")),
        Err(RecvTimeoutError::Disconnected) => Err("an assertion failed".into()),
    }
}

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args_os().skip(1).collect();
    let names = CHECKS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|given| !names.iter().any(|name| given == name)) {
        eprintln!("stress: there is no check {unknown:?}; choose from {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, check) in CHECKS.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(&name.into())) {
        let start = Instant::now();
        match run_in_time(check) {
            Ok(seen) => println!("{name:<8} {:>5.1} s  {seen}", start.elapsed().as_secs_f32()),
            Err(cause) => {
                eprintln!("stress: {name}: {cause}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
