//! The regimes that are run.

use super::*;

/// Small worlds whose regime comes from the seed.
#[test]
fn any_small_world() {
    holds_in(40, |seed| Regime::any(&mut Rng::with_seed(!seed)));
}

macro_rules! regimes {
    ($($name:ident: { $($field:ident: $value:expr),* },)*) => {$(
        #[test]
        fn $name() {
            let regime = Regime { $($field: $value,)* ..Regime::PLAIN };
            holds_in(if regime.bodies < 20 { 3 } else { 1 }, |_| regime);
        }
    )*};
}

regimes! {
    a_few_bodies_with_every_feature: {
        bodies: 12, spacing: 0.8, ticks: 60, edits: 6, features: 40, swept: 30, layers: 2, rolls_back: true,
        queries: 1
    },
    all_bodies_moving: { moving: &[1.0], edits: 0 },
    only_balls: { shapes: Shapes::Balls, bodies: 700, moving: &[1.0, 1.0, 0.1] },
    tiny_moves: { shapes: Shapes::Simple, bodies: 400, stride: 0.004, edits: 0, moving: &[1.0, 0.7], ticks: 40 },
    tiny_moves_with_rare_edits: {
        stride: 0.01, edits: 1, features: 10, moving: &[1.0, 1.0, 0.6, 0.0], ticks: 40, bodies: 100, rolls_back: true
    },
    long_rests_in_a_dense_crowd: {
        shapes: Shapes::Simple, bodies: 900, spacing: 0.8, edits: 2, features: 2, ticks: 27, queries: 1,
        moving: &[0.001, 0.0, 0.002, 0.001, 0.3, 0.001, 0.001, 0.001]
    },
    a_resting_crowd_in_which_others_shuffle_in_each_tick: {
        shapes: Shapes::Simple, bodies: 500, spacing: 1.0, sizes: 12.0, layers: 3, stride: 0.3, edits: 1, features: 2,
        moving: &[0.04], ticks: 24, queries: 1, overrides_cells: true
    },
    shuffling_among_resting_slender_bodies: {
        shapes: Shapes::Slender, bodies: 300, spacing: 2.0, stride: 0.2, edits: 4, moving: &[0.03], ticks: 30,
        queries: 1
    },
    sweeps_through_a_resting_crowd: {
        shapes: Shapes::Balls, bodies: 900, spacing: 0.8, edits: 2, features: 5, swept: 50, stride: 6.0, ticks: 16,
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
        budgets: true, bodies: 420, shapes: Shapes::Balls, spacing: 0.02, stride: 0.05, ticks: 2, swept: 2,
        features: 2
    },
    rollback: { rolls_back: true, bodies: 280, shapes: Shapes::Simple, features: 15, swept: 10, ticks: 40, queries: 1 },
    flight_with_bounces: {
        flight: Some(Weather::CALM), shapes: Shapes::Balls, stride: 0.04, moving: &[1.0], edits: 0, ticks: 90,
        queries: 0
    },
    fast_flight: {
        flight: Some(Weather::CALM), shapes: Shapes::Simple, stride: 0.3, moving: &[1.0], edits: 0, ticks: 50,
        queries: 1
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
        flight: Some(Weather::CALM), shapes: Shapes::Simple, stride: 0.05, moving: &[1.0, 0.0, 0.03, 0.5, 1.0],
        spell: 35, edits: 0, ticks: 160, queries: 1
    },
    flight_with_churn: {
        flight: Some(Weather::CALM), shapes: Shapes::Simple, stride: 0.05, moving: &[1.0], edits: 14, ticks: 60,
        bodies: 200, queries: 1
    },
    flight_with_every_feature: {
        flight: Some(Weather { spin: 0.03, swerves: 0.005, ..Weather::CALM }), shapes: Shapes::Simple, stride: 0.04,
        moving: &[1.0, 0.9], spell: 25, edits: 2, ticks: 80, features: 8, swept: 4, layers: 2, rolls_back: true,
        queries: 1
    },
    flight_far_from_the_origin: {
        flight: Some(Weather::CALM), layout: Layout::Far, shapes: Shapes::Simple, stride: 0.1, moving: &[1.0],
        edits: 1, ticks: 50, queries: 1
    },
    thousands_in_flight_on_threads: {
        flight: Some(Weather { swerves: 0.001, ..Weather::CALM }), shapes: Shapes::Simple, stride: 0.03,
        moving: &[1.0], edits: 1, ticks: 10, bodies: 9_000, spacing: 1.5, threads: [4, 1, 2], queries: 0
    },
    thousands_of_bodies_on_threads: {
        bodies: 17_000, shapes: Shapes::Simple, threads: [8, 2, 1], ticks: 3, moving: &[1.0], spacing: 1.6,
        features: 1, swept: 1, queries: 1
    },
    pooled_bullets_among_levels: {
        bodies: 16, levels: 25, swept: 50, stride: 5.0, spacing: 2.0, shapes: Shapes::Simple, features: 10, layers: 2,
        translating: 0.6, moving: &[0.7], ticks: 60, edits: 3, queries: 1
    },
    a_crossfire_that_stops_at_solids: {
        bodies: 14, swept: 90, stride: 6.0, spacing: 1.5, shapes: Shapes::Simple, features: 30, moving: &[1.0],
        ticks: 25, edits: 1, queries: 0
    },
    grazes_that_margins_forgive: {
        bodies: 12, swept: 50, stride: 1.5, spacing: 0.6, shapes: Shapes::Simple, forgiving: 70, translating: 0.5,
        moving: &[0.6], ticks: 20, edits: 1, queries: 0
    },
    characters_among_levels_and_platforms: {
        bodies: 16, spacing: 0.8, levels: 15, walking: 0.6, stride: 0.7, features: 20, swept: 15, layers: 2,
        moving: &[0.9, 0.9, 0.1], ticks: 40, edits: 2, rolls_back: true, queries: 1
    },
    characters_on_lifts: {
        bodies: 12, shapes: Shapes::Simple, spacing: 0.8, walking: 0.6, lifts: 70, moving: &[1.0], ticks: 20, edits: 1,
        queries: 0
    },
    shots_that_skim_along_levels: {
        bodies: 16, levels: 20, swept: 50, stride: 4.0, spacing: 2.0, shapes: Shapes::Simple, moving: &[0.8], ticks: 30,
        edits: 0, queries: 0
    },
    a_few_bodies_leaping_through_a_quiet_world: {
        bodies: 300, shapes: Shapes::Balls, spacing: 0.9, leapers: 1, moving: &[0.0], edits: 0, ticks: 100,
        rolls_back: true, queries: 0
    },
    queries_from_many_threads: {
        asks_at_once: true, bodies: 80, features: 10, ticks: 5, queries: 1, threads: [2, 1, 1]
    },
}
