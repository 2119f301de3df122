//! Kinds of scene, each of which leads the world down other paths.

use super::*;

#[derive(Clone, Copy, Debug)]
pub struct Regime {
    pub bodies: usize,
    pub ticks: usize,
    pub shapes: Shapes,
    pub layout: Layout,
    /// The size of a small body. The other lengths are multiples of it.
    pub unit: f32,
    /// How many times larger the largest bodies are.
    pub sizes: f32,
    /// The usual distance between neighbours.
    pub spacing: f32,
    pub stride: f32,
    /// The share of the bodies that move, each for a spell of ticks.
    pub moving: &'static [f32],
    pub spell: usize,
    /// Without it, each move is random.
    pub flight: Option<Weather>,
    /// The most other edits in a tick.
    pub edits: usize,
    /// Rounds of every query, each time that some are asked.
    pub queries: usize,
    /// The percentage of bodies with each of margins, zones and the like.
    pub features: u8,
    /// The percentage of swept bodies.
    pub swept: u8,
    /// The percentage of bodies that are levels.
    pub levels: u8,
    /// The percentage of bodies with a negative margin.
    pub forgiving: u8,
    /// The percentage of bodies that are one-way, and of those that want no events.
    pub lifts: u8,
    /// The share of moves that are made with `translate`.
    pub translating: f32,
    /// The share of bodies that the mover moves.
    pub walking: f32,
    /// The number of bodies that may leap anywhere between any two calls.
    pub leapers: usize,
    pub layers: u32,
    pub overrides_cells: bool,
    pub budgets: bool,
    pub rolls_back: bool,
    pub asks_at_once: bool,
    /// Of the world, the open twin and the restored twin.
    pub threads: [usize; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Even,
    Grid,
    Clusters,
    Far,
}

impl Regime {
    pub const PLAIN: Self = Self {
        bodies: 150,
        ticks: 12,
        shapes: Shapes::All,
        layout: Layout::Even,
        unit: 1.0,
        sizes: 1.0,
        spacing: 1.3,
        stride: 0.4,
        moving: &[1.0, 0.05, 0.5, 0.0],
        spell: 3,
        flight: None,
        edits: 12,
        queries: 3,
        features: 0,
        swept: 0,
        levels: 0,
        forgiving: 0,
        lifts: 0,
        translating: 0.1,
        walking: 0.0,
        leapers: 0,
        layers: 1,
        overrides_cells: false,
        budgets: false,
        rolls_back: false,
        asks_at_once: false,
        threads: [1; 3],
    };

    /// A small world, or now and then a dense one in which little moves.
    pub fn any(rng: &mut Rng) -> Self {
        fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
            choices[rng.usize(..choices.len())]
        }
        let layout = one_of(rng, &[[Layout::Even; 4], [Layout::Grid, Layout::Grid, Layout::Clusters, Layout::Far]]);
        let (layout, is_quiet) = (one_of(rng, &layout), rng.u8(..80) == 0);
        let shapes =
            one_of(rng, &[Shapes::Balls, Shapes::Simple, Shapes::Simple, Shapes::Slender, Shapes::All, Shapes::All]);
        let weather = Weather { spin: one_of(rng, &[0.0, 0.1]), swerves: 0.05, gravity: 0.05, ..Weather::CALM };
        let busy: [&[f32]; 4] = [&[1.0], &[0.5], &[1.0, 0.0, 0.1], &[0.1, 0.0, 0.0, 0.8]];
        Self {
            bodies: if is_quiet { rng.usize(200..340) } else { rng.usize(2..20) },
            ticks: rng.usize(8..24),
            shapes: if layout == Layout::Grid {
                Shapes::Whole
            } else if is_quiet {
                Shapes::Balls
            } else {
                shapes
            },
            layout,
            unit: if layout == Layout::Even { one_of(rng, &[1.0, 1.0, 64.0, 0.001]) } else { 1.0 },
            sizes: one_of(rng, &[1.0, 1.0, 10.0]),
            spacing: if is_quiet { 0.9 } else { one_of(rng, &[0.6, 1.0, 1.6]) },
            stride: one_of(rng, &[0.02, 0.3, 1.0, 2.0, 6.0]),
            moving: if is_quiet { &[0.0, 0.005] } else { one_of(rng, &busy) },
            spell: rng.usize(1..4),
            flight: (layout != Layout::Grid && rng.u8(..6) == 0).then_some(weather),
            edits: one_of(rng, &[0, 1, 3, 8]),
            queries: usize::from(rng.u8(..4) > 0),
            features: one_of(rng, &[0, 5, 15, 40]),
            swept: one_of(rng, &[0, 10, 40, 90]),
            levels: if is_quiet { 0 } else { one_of(rng, &[0, 0, 10, 30]) },
            forgiving: one_of(rng, &[0, 0, 0, 50]),
            lifts: one_of(rng, &[0, 0, 0, 70]),
            translating: one_of(rng, &[0.0, 0.5, 1.0]),
            walking: one_of(rng, &[0.0, 0.0, 0.2, 0.7]),
            leapers: if is_quiet { 1 } else { one_of(rng, &[0, 0, 1]) },
            layers: one_of(rng, &[1, 1, 2, 3]),
            overrides_cells: rng.u8(..4) == 0,
            budgets: rng.u8(..6) == 0,
            rolls_back: is_quiet || rng.bool(),
            asks_at_once: rng.u8(..50) == 0,
            threads: [1; 3],
        }
    }

    pub fn offset(&self, rng: &mut Rng, most: f32) -> Vector {
        scatter(rng, most * self.unit).map(|x| if self.layout == Layout::Grid { x.round() + 0.0 } else { x })
    }

    pub fn half_side(&self) -> f32 {
        0.5 * self.spacing * (self.bodies as f32).powf(1.0 / AXES as f32)
    }

    pub fn centre(&self) -> Vector {
        from_fn(|k| if self.layout == Layout::Far { [1e6, -3e4, 2e5][k] } else { 0.0 })
    }

    pub fn place(&self, rng: &mut Rng) -> Vector {
        let half_side = self.half_side();
        match self.layout {
            Layout::Even | Layout::Grid => self.offset(rng, half_side),
            Layout::Clusters => plus(self.offset(rng, 0.5 * half_side), from_fn(|_| 4096.0 * rng.i8(-1..1) as f32)),
            Layout::Far => plus(self.offset(rng, half_side), self.centre()),
        }
    }

    pub fn pose(&self, rng: &mut Rng, position: Vector) -> Pose {
        if self.layout == Layout::Grid || rng.u8(..4) == 0 {
            position.into()
        } else {
            randomly_turned(rng, position, 3.2)
        }
    }

    pub fn mask(&self, rng: &mut Rng) -> u32 {
        (rng.u32(..) | rng.u32(..)) & (u32::MAX >> (32 - self.layers))
    }

    pub fn some_layers(&self, rng: &mut Rng) -> Layers {
        let member_of = if rng.u8(..5) == 0 { self.mask(rng) } else { 1 << rng.u32(..self.layers) };
        if self.layers == 1 && rng.u8(..8) > 0 { Layers::default() } else { Layers::new(member_of, self.mask(rng)) }
    }

    pub fn margin(&self, rng: &mut Rng) -> f32 {
        self.unit * (0.7 * rng.f32() - 0.2)
    }

    pub fn zones(&self, rng: &mut Rng) -> Vec<ZonePlan> {
        let mut zones = Vec::new();
        for _ in 0..rng.u8(..4) {
            zones.push(ZonePlan {
                tag: rng.u32(..4),
                form: self.form(rng),
                offset: self.offset(rng, 1.0),
                layers: rng.bool().then(|| self.some_layers(rng)),
                heading: (rng.u8(..4) == 0).then(|| scatter(rng, 1.0)),
                hits_once: rng.u8(..4) == 0,
            });
        }
        zones
    }

    pub fn body(&self, rng: &mut Rng) -> Entry {
        let position = self.place(rng);
        let [is_sensor, is_disabled, is_mirrored, hits_once, has_margin, has_zones, is_choosy, is_one_way] =
            from_fn(|_| rng.u8(..100) < self.features);
        let [is_swept, is_level, forgives] =
            [self.swept, self.levels, self.forgiving].map(|share| rng.u8(..100) < share);
        let [is_lift, is_deaf] = from_fn(|_| rng.u8(..100) < self.lifts);
        let margin = if forgives { -0.3 * self.unit * rng.f32() } else { 0.0 };
        let form = if is_level { self.level(rng) } else { self.form(rng) };
        Entry {
            layers: self.some_layers(rng),
            user_data: rng.u64(..),
            margin: if has_margin { self.margin(rng) } else { margin },
            events_for: if is_choosy { self.mask(rng) & rng.u32(..) } else { u32::MAX * u32::from(!is_deaf) },
            zones: if has_zones { self.zones(rng) } else { Vec::new() },
            is_fixed: rng.u8(..6) < if is_level { 5 } else { 1 },
            is_sensor,
            is_swept,
            stops_at_solid: is_swept && rng.u8(..5) < 2,
            is_enabled: !is_disabled,
            is_mirrored,
            is_one_way: is_one_way || is_lift,
            hits_once,
            ..Entry::new(form, self.pose(rng, position))
        }
    }
}
