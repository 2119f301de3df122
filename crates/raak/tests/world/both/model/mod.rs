//! The world against a plain model, which tests every pair with the two-shape functions, under random edits.
//!
//! `RAAK_SEEDS=100` runs that many seeds of each regime in place of one, and `RAAK_FIRST_SEED` says where to start.

mod bodies;
mod edits;
mod flight;
mod queries;
mod reading;
mod regime;
mod step;

use super::*;
use bodies::Model;
use edits::Edit;
use flight::{Flight, Weather};
use rayon::{ThreadPool, ThreadPoolBuilder};
use regime::{Layout, Regime, Shapes};

/// One seed of a regime. The first world is checked against the model.
///
/// The others get the same edits, but other threads and cell sizes and no queries, and must keep the same hash.
struct Run {
    regime: Regime,
    rng: Rng,
    model: Model,
    worlds: Vec<(World, ThreadPool)>,
    saved: Option<(Model, Snapshot)>,
}

impl Run {
    fn new(regime: Regime, seed: u64) -> Self {
        let world = |&threads: &usize| (World::new(), ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let worlds = regime.threads.iter().map(world).collect();
        let mut run = Self { regime, rng: Rng::with_seed(seed), model: Model::default(), worlds, saved: None };
        for _ in 0..regime.bodies {
            let body = regime.body(&mut run.rng);
            run.apply(Edit::Insert(Box::new(body)));
        }
        run
    }

    fn apply(&mut self, edit: Edit) {
        let inserted: Vec<_> = self.worlds.iter_mut().map(|(world, _)| edit.apply(world)).collect();
        assert!(inserted.iter().all(|id| *id == inserted[0]));
        self.model.apply(edit, inserted[0]);
    }

    fn tick(&mut self) {
        let (regime, tick) = (self.regime, self.model.tick as usize);
        let share = regime.moving[tick / regime.spell % regime.moving.len()];
        let mut edits = match regime.flight {
            Some(weather) => regime.fly(weather, &mut self.rng, &mut self.model, share),
            None => regime.moves(&mut self.rng, &self.model, share),
        };
        self.rng.shuffle(&mut edits);
        let mut edits = edits.into_iter();
        // Queries change the path that later writes take, so some ticks have none.
        let (rounds, asks) = (self.rng.usize(1..4), self.rng.bool());
        for left in (1..=rounds).rev() {
            let share = edits.len() / left;
            edits.by_ref().take(share).for_each(|edit| self.apply(edit));
            for _ in 0..(self.rng.usize(..=regime.edits) + left - 1) / rounds {
                let edit = regime.edit(&mut self.rng, &self.model);
                self.apply(edit);
            }
            if regime.rolls_back {
                self.travel_in_time();
            }
            if asks {
                self.ask();
            }
        }
        if regime.overrides_cells && self.rng.u8(..4) == 0 {
            let size = self.rng.bool().then(|| 0.01 * 10f32.powf(4.0 * self.rng.f32()));
            let which = self.rng.usize(..self.worlds.len());
            self.worlds[which].0.set_cell_size(size).unwrap();
        }

        let reports: Vec<_> = self.worlds.iter_mut().map(|(world, pool)| pool.install(|| world.step())).collect();
        let world = &self.worlds[0].0;
        self.model.step(world, reports[0]);
        self.model.check_reading(world, &mut self.rng);
        let hash = world.state_hash();
        self.worlds[1..].iter().for_each(|(other, _)| assert_eq!(other.state_hash(), hash));
        self.ask();
    }

    fn ask(&mut self) {
        (0..self.regime.queries).for_each(|_| self.model.check_queries(&self.worlds[0].0, &self.regime, &mut self.rng));
    }

    fn travel_in_time(&mut self) {
        match (self.rng.u8(..10), &self.saved) {
            (0, _) => self.saved = Some((self.model.clone(), self.worlds[0].0.snapshot())),
            (1, Some((model, snapshot))) => {
                self.model = model.clone();
                self.worlds.iter_mut().for_each(|(world, _)| world.restore(snapshot));
                self.model.check_reading(&self.worlds[0].0, &mut self.rng);
            }
            (2, _) => self.worlds[1].0 = self.worlds[0].0.clone(),
            _ => {}
        }
    }
}

fn holds_in(regime: Regime) {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let first = number("RAAK_FIRST_SEED", 0);
    for seed in first..first + number("RAAK_SEEDS", 1) {
        let mut run = Run::new(regime, seed);
        let mut contacts = 0;
        for round in 0..regime.ticks {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run.tick()));
            assert!(outcome.is_ok(), "seed {seed}, round {round}");
            contacts += run.model.contacts.len();
        }
        assert!(contacts > regime.ticks, "seed {seed} proves little: it had {contacts} contacts");
    }
}

#[test]
fn a_turning_sweep_that_touches_within_rounding_is_found_far_from_the_origin() {
    let mut run = Run::new(Regime { layout: Layout::Far, swept: 10, stride: 2.0, features: 10, ..Regime::PLAIN }, 111);
    (0..2).for_each(|_| run.tick());
}

macro_rules! regimes {
    ($($name:ident: { $($field:ident: $value:expr),* },)*) => {$(
        #[test]
        fn $name() {
            holds_in(Regime { $($field: $value,)* ..Regime::PLAIN });
        }
    )*};
}

regimes! {
    a_few_bodies_with_every_feature: {
        bodies: 12, spacing: 0.8, ticks: 150, edits: 6, features: 40, swept: 30, layers: 2, rolls_back: true, queries: 1
    },
    all_bodies_moving: { moving: &[1.0], edits: 0 },
    only_balls: { shapes: Shapes::Balls, bodies: 700, moving: &[1.0, 1.0, 0.1] },
    tiny_moves: { shapes: Shapes::Simple, bodies: 400, stride: 0.004, edits: 0, moving: &[1.0, 0.7], ticks: 40 },
    tiny_moves_with_rare_edits: {
        stride: 0.01, edits: 1, features: 10, moving: &[1.0, 1.0, 0.6, 0.0], ticks: 40, bodies: 100, rolls_back: true
    },
    long_rests_in_a_dense_crowd: {
        shapes: Shapes::Simple, bodies: 900, spacing: 0.8, edits: 2, features: 2, ticks: 45, queries: 1,
        moving: &[0.001, 0.0, 0.002, 0.001, 0.3, 0.001, 0.001, 0.001]
    },
    a_resting_crowd_in_which_others_shuffle_in_each_tick: {
        shapes: Shapes::Simple, bodies: 500, spacing: 1.0, sizes: 12.0, layers: 3, stride: 0.3, edits: 1, features: 2,
        moving: &[0.04], ticks: 40, queries: 1, overrides_cells: true
    },
    shuffling_among_resting_slender_bodies: {
        shapes: Shapes::Slender, bodies: 300, spacing: 2.0, stride: 0.2, edits: 4, moving: &[0.03], ticks: 30, queries: 1
    },
    sweeps_through_a_resting_crowd: {
        shapes: Shapes::Balls, bodies: 900, spacing: 0.8, edits: 2, features: 5, swept: 50, stride: 6.0, ticks: 30,
        moving: &[0.002], queries: 1
    },
    churn: { shapes: Shapes::Simple, bodies: 300, edits: 250, features: 10 },
    mixed_sizes: { sizes: 300.0, spacing: 6.0, shapes: Shapes::Simple, bodies: 300 },
    far_clusters: { layout: Layout::Clusters },
    long_slanted_bodies: { shapes: Shapes::Slender, spacing: 2.0, features: 10, swept: 3 },
    many_layers: { layers: 32, bodies: 300, spacing: 0.7, shapes: Shapes::Simple, features: 15 },
    overridden_cell_sizes: { overrides_cells: true, sizes: 5.0, swept: 10, ticks: 20 },
    an_integer_grid: { layout: Layout::Grid, shapes: Shapes::Whole, stride: 1.5, overrides_cells: true, queries: 12 },
    sweeps_on_an_integer_grid: { layout: Layout::Grid, shapes: Shapes::Whole, stride: 6.0, swept: 40, spacing: 2.5 },
    far_from_the_origin: { layout: Layout::Far, swept: 10, stride: 2.0, features: 10 },
    pixels: { unit: 64.0, features: 15, swept: 10 },
    millimetres: { unit: 0.001, features: 15, swept: 10 },
    a_few_sweeps_among_dashing_bodies: { swept: 4, stride: 8.0, spacing: 1.8, shapes: Shapes::Simple, layers: 3 },
    many_long_sweeps: { swept: 80, stride: 15.0, spacing: 3.0, shapes: Shapes::Simple, bodies: 120, features: 15 },
    a_contact_budget: { budgets: true, bodies: 300, shapes: Shapes::Simple, edits: 30, features: 5, swept: 5 },
    a_contact_budget_in_a_heap: {
        budgets: true, bodies: 420, shapes: Shapes::Balls, spacing: 0.02, stride: 0.05, ticks: 4, swept: 2, features: 2
    },
    rollback: { rolls_back: true, bodies: 280, shapes: Shapes::Simple, features: 15, swept: 10, ticks: 40, queries: 1 },
    flight_with_bounces: {
        flight: Some(Weather::CALM), shapes: Shapes::Balls, stride: 0.04, moving: &[1.0], edits: 0, ticks: 90, queries: 0
    },
    fast_flight: {
        flight: Some(Weather::CALM), shapes: Shapes::Simple, stride: 0.3, moving: &[1.0], edits: 0, ticks: 50, queries: 1
    },
    flight_with_jitter_and_gravity: {
        flight: Some(Weather { jitter: 0.3, gravity: 0.05, ..Weather::CALM }), shapes: Shapes::Simple, stride: 0.04,
        moving: &[1.0], edits: 0, ticks: 70, queries: 1, sizes: 6.0
    },
    flight_with_swerves_and_gusts: {
        flight: Some(Weather { swerves: 0.01, gusts: 0.08, ..Weather::CALM }), shapes: Shapes::Balls, stride: 0.06,
        moving: &[1.0], edits: 0, ticks: 90, queries: 1, layers: 3, bodies: 300
    },
    spinning_flight: {
        flight: Some(Weather { spin: 0.08, ..Weather::CALM }), stride: 0.03, moving: &[1.0], edits: 0, ticks: 50,
        bodies: 100, queries: 1
    },
    slender_bodies_spinning_in_place: {
        flight: Some(Weather { spin: 0.02, ..Weather::CALM }), shapes: Shapes::Slender, stride: 0.0, moving: &[1.0],
        edits: 0, ticks: 50, bodies: 100, spacing: 2.5, queries: 1
    },
    flight_between_long_rests: {
        flight: Some(Weather::CALM), shapes: Shapes::Simple, stride: 0.05, moving: &[1.0, 0.0, 0.03, 0.5, 1.0], spell: 35,
        edits: 0, ticks: 160, queries: 1
    },
    flight_with_churn: {
        flight: Some(Weather::CALM), shapes: Shapes::Simple, stride: 0.05, moving: &[1.0], edits: 14, ticks: 60,
        bodies: 200, queries: 1
    },
    flight_with_every_feature: {
        flight: Some(Weather { spin: 0.03, swerves: 0.005, ..Weather::CALM }), shapes: Shapes::Simple, stride: 0.04,
        moving: &[1.0, 0.9], spell: 25, edits: 2, ticks: 80, features: 8, swept: 4, layers: 2, rolls_back: true, queries: 1
    },
    flight_far_from_the_origin: {
        flight: Some(Weather::CALM), layout: Layout::Far, shapes: Shapes::Simple, stride: 0.1, moving: &[1.0], edits: 1,
        ticks: 50, queries: 1
    },
    thousands_in_flight_on_threads: {
        flight: Some(Weather { swerves: 0.001, ..Weather::CALM }), shapes: Shapes::Simple, stride: 0.03, moving: &[1.0],
        edits: 1, ticks: 14, bodies: 9_000, spacing: 1.5, threads: &[4, 1], queries: 0
    },
    thousands_of_bodies_on_threads: {
        bodies: 17_000, shapes: Shapes::Simple, threads: &[8, 2, 1], ticks: 3, moving: &[1.0], spacing: 1.6,
        features: 1, swept: 1, queries: 1
    },
}
