//! Kinds of scene, each of which leads the world down other paths.

use super::bodies::{Entry, ZonePlan};
use super::edits::Change;
use super::*;

#[derive(Clone, Copy)]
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
    pub layers: u32,
    pub overrides_cells: bool,
    pub budgets: bool,
    pub rolls_back: bool,
    /// Of each world.
    pub threads: &'static [usize],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shapes {
    Balls,
    Simple,
    /// Whole numbers across, so that edges and corners meet exactly.
    Whole,
    Slender,
    All,
}

#[derive(Clone, Copy, PartialEq)]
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
        layers: 1,
        overrides_cells: false,
        budgets: false,
        rolls_back: false,
        threads: &[1, 1],
    };

    pub fn offset(&self, rng: &mut Rng, most: f32) -> Vector {
        scatter(rng, most * self.unit).map(|x| if self.layout == Layout::Grid { x.round() } else { x })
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

    pub fn shape(&self, rng: &mut Rng) -> Shape {
        let size = self.unit * (0.6 + 0.6 * rng.f32()) * self.sizes.powf(rng.f32().powi(6));
        let kind = match self.shapes {
            Shapes::Balls => 0,
            Shapes::Simple => rng.u8(..3),
            Shapes::Whole => {
                let sides = from_fn(|_| rng.u8(..3) as f32 * 2.0);
                return if rng.u8(..4) == 0 { ball(rng.u8(..2).into()) } else { block(sides) };
            }
            Shapes::Slender if rng.u8(..6) == 0 => {
                let (end, radius) = (scatter(rng, 30.0 * size), 0.1 * size * f32::from(rng.u8(..2)));
                let plank = || block(from_fn(|k| if k == 0 { 60.0 * size } else { 0.2 * size }));
                return if rng.bool() { Shape::capsule(end.map(|x| -0.5 * x), end, radius).unwrap() } else { plank() };
            }
            Shapes::Slender => rng.u8(..2),
            Shapes::All => rng.u8(..10),
        };
        let mut point = || scatter(rng, 0.6 * size);
        match kind {
            0 => ball(0.5 * size),
            1 => block(point().map(|x| x.abs() + 0.4 * size)),
            2 => Shape::capsule(point(), point(), 0.25 * size).unwrap(),
            3 => Shape::segment(point(), point()).unwrap(),
            4 => Shape::point(),
            5 => Shape::hull(&[(); 7].map(|()| point())).unwrap(),
            6 => ball(0.4 * size).offset(point()).unwrap(),
            7 => Shape::compound(&[(ball(0.3 * size), point()), (block([0.5 * size; AXES]), point())]).unwrap(),
            _ => rng.choice(own_shapes()).unwrap().scaled([size; AXES]).unwrap(),
        }
    }

    pub fn mask(&self, rng: &mut Rng) -> u32 {
        (rng.u32(..) | rng.u32(..)) & (u32::MAX >> (32 - self.layers))
    }

    fn some_layers(&self, rng: &mut Rng) -> Layers {
        let member_of = if rng.u8(..5) == 0 { self.mask(rng) } else { 1 << rng.u32(..self.layers) };
        if self.layers == 1 && rng.u8(..8) > 0 { Layers::default() } else { Layers::new(member_of, self.mask(rng)) }
    }

    fn margin(&self, rng: &mut Rng) -> f32 {
        self.unit * (0.7 * rng.f32() - 0.2)
    }

    fn zones(&self, rng: &mut Rng) -> Vec<ZonePlan> {
        let mut zones = Vec::new();
        for _ in 0..rng.u8(..4) {
            zones.push(ZonePlan {
                tag: rng.u32(..4),
                shape: self.shape(rng),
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
        let [is_sensor, is_disabled, is_mirrored, hits_once, has_margin, has_zones, is_choosy] =
            from_fn(|_| rng.u8(..100) < self.features);
        let is_swept = rng.u8(..100) < self.swept;
        Entry {
            layers: self.some_layers(rng),
            user_data: rng.u64(..),
            margin: if has_margin { self.margin(rng) } else { 0.0 },
            events_for: if is_choosy { self.mask(rng) & rng.u32(..) } else { u32::MAX },
            zones: if has_zones { self.zones(rng) } else { Vec::new() },
            is_fixed: rng.u8(..6) == 0,
            is_sensor,
            is_swept,
            stops_at_solid: is_swept && rng.u8(..3) == 0,
            is_enabled: !is_disabled,
            is_mirrored,
            hits_once,
            ..Entry::new(self.shape(rng), self.pose(rng, position))
        }
    }

    pub fn moves(&self, rng: &mut Rng, model: &Model, share: f32) -> Vec<Edit> {
        let mut moves = Vec::new();
        for (&id, body) in &model.bodies {
            if rng.f32() < if body.is_fixed { 0.1 * share } else { share } {
                // Long strides would soon scatter the crowd.
                let position = match self.stride > 5.0 && rng.bool() {
                    true => self.place(rng),
                    false => plus(body.pose.position(), self.offset(rng, self.stride)),
                };
                let change = match self.layout == Layout::Grid || rng.u8(..4) > 0 {
                    true => Change::Position(position),
                    false if self.stride > 0.1 => Change::Pose(self.pose(rng, position)),
                    // Only bodies that are hardly turned can turn a little without a product of rotations.
                    false if body.pose.to_world(xy(1.0, 0.0))[0] - body.pose.position()[0] < 0.999 => continue,
                    false => Change::Pose(randomly_turned(rng, position, self.stride)),
                };
                moves.push(Edit::Change(id, change));
            }
        }
        if self.budgets && (model.tick == 0 || rng.u8(..3) == 0) {
            moves.push(Edit::Budget((self.spacing < 0.1 || rng.u8(..4) > 0).then(|| rng.usize(..500))));
        }
        moves
    }

    pub fn edit(&self, rng: &mut Rng, model: &Model) -> Edit {
        let id = model
            .any_body(rng)
            .filter(|_| rng.usize(..4 * self.bodies) + 3 * model.bodies.len() > 3 * self.bodies + self.bodies / 2);
        let Some(id) = id else { return Edit::Insert(Box::new(self.body(rng))) };
        let (body, position) = (&model.bodies[&id], self.place(rng));
        let change = match rng.u8(..if self.features > 0 { 21 } else { 13 }) {
            0..3 if self.bodies < 20 && rng.u8(..30) == 0 => return Edit::Clear,
            0..3 => return Edit::Remove(id),
            3 => return Edit::Poses(vec![(id, self.pose(rng, position)), (id, body.pose)]),
            4 => Change::Position(position),
            5 => Change::Pose(body.previous),
            6 => Change::Teleport(self.pose(rng, position)),
            7 => Change::Shape(self.shape(rng)),
            8 => Change::Layers(self.some_layers(rng)),
            9 => Change::UserData(rng.u64(..)),
            10 | 11 => Change::Enabled(!body.is_enabled || rng.bool()),
            12 => Change::Swept(self.swept > 0 && !body.is_swept),
            13 => Change::Margin(if rng.bool() { self.margin(rng) } else { 0.0 }),
            14 => Change::EventsFor(self.mask(rng) & rng.u32(..)),
            15 => Change::Sensor(rng.bool()),
            16 => Change::Mirrored(rng.bool()),
            17 => Change::Zones(self.zones(rng)),
            18 => Change::ResetStrikes,
            _ => {
                let touching = model.contacts.keys().map(|key| key.map(|party| party.0));
                let pairs = touching.chain(model.exempt.iter().copied());
                let alive: Vec<_> = pairs.filter(|ids| ids.iter().all(|id| model.bodies.contains_key(id))).collect();
                match rng.choice(alive) {
                    Some(ids) => return Edit::Exempt(ids, !model.exempt.contains(&ids)),
                    None => Change::ResetStrikes,
                }
            }
        };
        Edit::Change(id, change)
    }
}
