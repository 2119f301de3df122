//! One seed of a regime: a world, its twins and the model, taking the same calls.

use super::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::panic::{AssertUnwindSafe, catch_unwind};

struct Run<'a> {
    regime: Regime,
    rng: Rng,
    model: Model,
    world: World,
    /// It wants every event, has other cell sizes and gets no queries, none of which may change a contact or a move.
    open: World,
    pools: &'a [ThreadPool; 3],
    saved: Option<(Model, [Snapshot; 2])>,
}

impl<'a> Run<'a> {
    fn new(regime: Regime, seed: u64, pools: &'a [ThreadPool; 3]) -> Self {
        // The two take different paths, and each takes all of them in turn.
        let [world, open] = [0, 1].map(|turn| validated([4096, 1, 16][(seed as usize + turn) % 3]));
        let rng = Rng::with_seed(seed);
        Self { regime, rng, model: Model::default(), world, open, pools, saved: None }
    }

    fn fill(&mut self) {
        for _ in 0..self.regime.bodies {
            let body = self.regime.body(&mut self.rng);
            self.edit(Edit::Insert(Box::new(body)));
        }
    }

    fn edit(&mut self, edit: Edit) {
        trace(&edit);
        let inserted = edit.apply(&mut self.world);
        assert_eq!(edit.wanting_all().as_ref().unwrap_or(&edit).apply(&mut self.open), inserted);
        let is_shift = matches!(edit, Edit::ShiftOrigin(_));
        self.model.apply(edit, inserted);
        if is_shift && self.rng.bool() {
            self.model.check_reading(&self.world, &mut self.rng);
        }
    }

    fn slide(&mut self, call: Move) {
        trace(&call);
        let (preview, mut twin) = (call.preview(&self.world).ok(), restored(&self.world, &mut self.rng));
        let moved = call.make(&mut self.world).ok();
        assert_eq!(moved, preview, "the preview of {call:?}");
        assert_eq!(moved, call.make(&mut twin).ok(), "{call:?} in a restored twin");
        assert_eq!(moved, call.make(&mut self.open).ok(), "{call:?} with every event wanted");
        assert_eq!(moved.is_some(), self.model.bodies.get(&call.id).is_some_and(|body| body.form.is_convex));
        if let Some(moved) = moved {
            trace(&moved);
            self.model.take_move(&call, &moved, mover::bends_in(twin, call.id));
        }
    }

    fn tick(&mut self) {
        let regime = self.regime;
        let mut calls = regime.motion(&mut self.rng, &mut self.model).into_iter();
        // Reading changes the path that later writes take, so some ticks have none.
        let (rounds, reads) = (self.rng.usize(1..4), self.rng.bool());
        // A tick without motion is sometimes wholly quiet.
        let most_edits = if calls.len() == 0 && self.rng.bool() { 0 } else { regime.edits };
        for left in (1..=rounds).rev() {
            let share = calls.len() / left;
            for call in calls.by_ref().take(share) {
                match call {
                    Call::Edit(edit) => self.edit(edit),
                    Call::Move(call) => self.slide(call),
                }
                self.interrupt(reads);
            }
            for _ in 0..(self.rng.usize(..=most_edits) + left - 1) / rounds {
                for edit in regime.edits(&mut self.rng, &self.model) {
                    self.edit(edit);
                    self.interrupt(reads);
                }
            }
            self.leap();
            if regime.rolls_back {
                self.travel_in_time();
                self.leap();
            }
            if reads && left == 1 {
                self.read();
            }
        }
        self.step();
        self.model.check_reading(&self.world, &mut self.rng);
        if self.rng.u8(..4) > 0 {
            self.read();
        }
    }

    fn leap(&mut self) {
        self.regime.leaps(&mut self.rng, &self.model).into_iter().for_each(|edit| self.edit(edit));
    }

    /// Anything that must change nothing may come between any two calls, about once a tick.
    fn interrupt(&mut self, reads: bool) {
        if reads && self.rng.usize(..self.regime.bodies + self.regime.edits) == 0 {
            match self.rng.u8(..4) {
                0 => self.model.panic_in_a_closure(&mut self.world, &self.regime, &mut self.rng),
                1 => self.model.check_reading(&self.world, &mut self.rng),
                _ => self.read(),
            }
        }
    }

    fn read(&mut self) {
        trace(&"read");
        let Self { model, world, regime, .. } = &*self;
        let read = |seed: u64| {
            let rng = &mut Rng::with_seed(seed);
            model.check_lists(world, 3, rng);
            (0..regime.queries).for_each(|_| model.check_queries(world, regime, rng));
        };
        let seed = self.rng.clone().u64(..);
        match regime.asks_at_once {
            true => threads::at_once(&self.pools[0], |thread| read(seed ^ thread)),
            false => read(seed),
        }
        self.rng.u64(..);
    }

    fn step(&mut self) {
        if self.regime.overrides_cells && self.rng.u8(..4) == 0 {
            let size = self.rng.bool().then(|| 0.01 * 10f32.powf(4.0 * self.rng.f32()));
            if self.rng.bool() { &mut self.world } else { &mut self.open }.set_cell_size(size).unwrap();
        }
        trace(&"step");
        let mut twin = restored(&self.world, &mut self.rng);
        let mut unlimited = self.model.budget.map(|_| self.open.clone());
        unlimited.iter_mut().for_each(|world| world.set_contact_budget(None));
        let step = |pool: &ThreadPool, world: &mut World| pool.install(|| world.step());
        let report = step(&self.pools[0], &mut self.world);
        step(&self.pools[1], &mut self.open);
        step(&self.pools[2], &mut twin);
        unlimited.iter_mut().for_each(|world| _ = step(&self.pools[1], world));

        self.model.step(&self.world, unlimited.as_ref().unwrap_or(&self.open), report);
        if twin.state_hash() != self.world.state_hash() {
            [&self.world, &twin].into_iter().for_each(|world| self.model.check_reading(world, &mut self.rng));
            panic!("a restored twin took another step");
        }
    }

    fn travel_in_time(&mut self) {
        match (self.rng.u8(..10), &self.saved) {
            (0, _) => {
                trace(&"snapshot");
                self.saved = Some((self.model.clone(), [self.world.snapshot(), self.open.snapshot()]));
            }
            (1 | 2, Some((model, [world, open]))) => {
                trace(&"restore");
                self.model = Model { drawn: Vec::new(), ..model.clone() };
                self.world.restore(world);
                self.open.restore(open);
                if self.rng.bool() {
                    self.model.check_reading(&self.world, &mut self.rng);
                }
            }
            (3, _) => self.world = self.world.clone(),
            (4, _) if self.rng.u8(..4) == 0 => self.world.shrink_to_fit(),
            _ => {}
        }
    }
}

/// A fresh world in the same state, whose caches are cold.
fn restored(world: &World, rng: &mut Rng) -> World {
    let (snapshot, mut twin) = (world.snapshot(), validated(1));
    twin.restore(&if rng.u8(..8) == 0 { saved_and_loaded(snapshot) } else { snapshot });
    twin
}

#[cfg(feature = "serde")]
fn saved_and_loaded(snapshot: Snapshot) -> Snapshot {
    postcard::from_bytes(&postcard::to_allocvec(&snapshot).unwrap()).unwrap()
}

#[cfg(not(feature = "serde"))]
fn saved_and_loaded(snapshot: Snapshot) -> Snapshot {
    snapshot
}

fn trace(call: &impl std::fmt::Debug) {
    static IS_ON: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| std::env::var_os("RAAK_TRACE").is_some());
    if *IS_ON {
        println!("{call:?}");
    }
}

/// Runs every seed, and then names those that failed.
pub fn holds_in(seeds: u64, regime_of: impl Fn(u64) -> Regime) {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let (first, count) = (number("RAAK_FIRST_SEED", 0), number("RAAK_SEEDS", seeds));
    let pools = regime_of(first).threads.map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (mut failures, mut ticks, mut contacts) = (Vec::new(), 0, 0);
    for seed in first..first + count {
        let mut run = Run::new(regime_of(seed), seed, &pools);
        let play = || {
            run.fill();
            for _ in 0..run.regime.ticks {
                run.tick();
                (ticks, contacts) = (ticks + 1, contacts + run.model.contacts.len());
            }
        };
        if catch_unwind(AssertUnwindSafe(play)).is_err() {
            println!("seed {seed} failed in tick {} of {:?}\n", run.model.tick, run.regime);
            failures.push(seed);
        }
    }
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    // One seed that is picked by hand may well be sparse.
    let is_whole = count >= seeds && (first == 0 || count >= 10 * seeds);
    assert!(!is_whole || contacts > ticks, "the regime proves little: {contacts} contacts in {ticks} ticks");
}
