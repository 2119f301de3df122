//! One scene in every unit, place, shape and kind of ground. Tests give and read all lengths in pixels.

use raak::{Body, BodyId, Moved, Mover, Pose, Shape, Tile, TileKind, World};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Point = [f32; 2];

/// Each is 12 wide. The box and the capsule are 24 high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Box,
    Circle,
    Capsule,
}

pub const FORMS: [Form; 3] = [Form::Box, Form::Circle, Form::Capsule];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Blocks,
    /// Turned rectangles.
    Planks,
    Compound,
    Outline,
    Chain,
    Segments,
    /// Only for profiles that follow a grid of 16.
    Tiles,
}

use Ground::*;
pub const ANY_GROUND: &[Ground] = &[Blocks, Planks, Compound, Outline, Chain, Segments, Tiles];
pub const SHAPED_GROUND: &[Ground] = &[Blocks, Planks, Compound, Outline, Chain, Segments];
const BEDROCK: f32 = -1024.0;

pub struct Stage {
    pub world: World,
    pub form: Form,
    pub ground: Ground,
    /// The length of a pixel.
    pub unit: f32,
    origin: Point,
    hero: Option<BodyId>,
}

/// Runs every case, and names all that fail.
pub fn for_all<T: Debug + Copy>(cases: impl IntoIterator<Item = T>, test: impl Fn(T)) {
    let fails =
        |&case: &T| catch_unwind(AssertUnwindSafe(|| test(case))).inspect_err(|_| println!("in {case:?}")).is_err();
    let failed: Vec<_> = cases.into_iter().filter(fails).collect();
    assert!(failed.is_empty(), "{} cases failed", failed.len());
}

pub fn on(grounds: &[Ground], test: impl Fn(&mut Stage)) {
    let places = [(1.0, [0.0, 0.0]), (0.05, [0.0, 0.0]), (1.0, [-9000.3, 5000.7]), (0.031, [170.1, -93.7])];
    let cases = places.into_iter().flat_map(|place| {
        FORMS.into_iter().flat_map(move |form| grounds.iter().map(move |&ground| (place, form, ground)))
    });
    for_all(cases, |((unit, origin), form, ground)| {
        let mut world = World::new();
        world.validate_always(1);
        test(&mut Stage { world, form, ground, unit, origin, hero: None })
    });
}

pub fn everywhere(test: impl Fn(&mut Stage)) {
    on(&[Blocks], test);
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    let is_near = (0..N).all(|k| (found[k] - expected[k]).abs() <= tolerance);
    assert!(is_near, "{found:?} is not within {tolerance} of {expected:?}");
}

impl Stage {
    /// Where rounding is finest, in pixels.
    pub fn at_the_origin(form: Form, ground: Ground) -> Self {
        Self { world: World::new(), form, ground, unit: 1.0, origin: [0.0; 2], hero: None }
    }

    pub fn scaled(&self, vector: Point) -> Point {
        vector.map(|x| x * self.unit)
    }

    pub fn place(&self, point: Point) -> Point {
        [0, 1].map(|k| self.origin[k] + point[k] * self.unit)
    }

    pub fn in_pixels(&self, position: Point) -> Point {
        [0, 1].map(|k| (position[k] - self.origin[k]) / self.unit)
    }

    /// Twice the hero's documented skin.
    pub fn slack(&self) -> f32 {
        let position = self.world.position(self.hero()).unwrap();
        let furthest = [position, self.origin].as_flattened().iter().fold(0.0, |most, x| x.abs().max(most));
        2.0 * (4.0 * f32::EPSILON * (furthest / self.unit + 1024.0)).max(12.0 / 8192.0)
    }

    pub fn add(&mut self, body: Body) -> BodyId {
        self.world.insert(body).unwrap()
    }

    /// A fixed rectangle, by its corners.
    pub fn block(&self, min: Point, max: Point) -> Body {
        let [width, height] = self.scaled([max[0] - min[0], max[1] - min[1]]);
        Body::fixed(Shape::rect(width, height).unwrap()).at(self.place([0, 1].map(|k| 0.5 * (min[k] + max[k]))))
    }

    pub fn add_block(&mut self, min: Point, max: Point) -> BodyId {
        self.add(self.block(min, max))
    }

    pub fn segment(&self, a: Point, b: Point) -> Body {
        Body::fixed(Shape::segment(self.scaled(a), self.scaled(b)).unwrap()).at(self.origin)
    }

    pub fn shift(&mut self, id: BodyId, by: Point) {
        let (position, by) = (self.world.position(id).unwrap(), self.scaled(by));
        self.world.set_position(id, [position[0] + by[0], position[1] + by[1]]).unwrap();
    }

    /// Tiles of 16 from their lower left corner, with the top row first. A digit is a kind.
    pub fn tiles(&self, corner: Point, kinds: &[TileKind], rows: &[impl AsRef<str>]) -> Body {
        let tile = |letter: char| letter.to_digit(10).map_or(Tile::EMPTY, Tile::new);
        let tiles: Vec<_> = rows.iter().rev().flat_map(|row| row.as_ref().chars().map(tile)).collect();
        let counts = [tiles.len() / rows.len(), rows.len()].map(|count| count as u32);
        Body::fixed(Shape::tile_map(counts, self.scaled([16.0; 2]), kinds, &tiles).unwrap()).at(self.place(corner))
    }

    /// Builds the ground under a line that runs from left to right, with a seam at least every 16 pixels.
    pub fn lay(&mut self, profile: &[Point]) {
        let mut line = vec![profile[0]];
        for &[a, b] in profile.array_windows() {
            let count = ((b[0] - a[0]).abs().max((b[1] - a[1]).abs()) / 16.0).ceil();
            line.extend((1..=count as u32).map(|n| [0, 1].map(|k| a[k] + (b[k] - a[k]) * n as f32 / count)));
        }
        let (first, last) = (line[0], line[line.len() - 1]);
        let scaled = |points: &[Point]| points.iter().map(|&point| self.scaled(point)).collect::<Vec<_>>();
        let whole = |shape: Result<Shape, _>| Body::fixed(shape.unwrap()).at(self.origin);
        let stretches = line.array_windows().copied();
        let tops = stretches.clone().filter(|[a, b]| a[0] < b[0]);
        let column = |[a, b]: [Point; 2]| Shape::polygon(&scaled(&[a, b, [b[0], BEDROCK], [a[0], BEDROCK]]));
        let block = |[a, b]: [Point; 2]| match a[1] == b[1] {
            true => self.column(a[0], b, profile),
            false => vec![whole(column([a, b]))],
        };
        let bodies = match self.ground {
            Blocks => tops.flat_map(block).collect(),
            Planks => stretches.map(|[a, b]| self.plank(a, b)).collect(),
            Segments => stretches.map(|[a, b]| self.segment(a, b)).collect(),
            Compound => {
                vec![whole(Shape::compound(&tops.map(|top| (column(top).unwrap(), [0.0; 2])).collect::<Vec<_>>()))]
            }
            Outline => {
                vec![whole(Shape::outline(&scaled(&[&line[..], &[[last[0], BEDROCK], [first[0], BEDROCK]]].concat())))]
            }
            Chain => vec![whole(Shape::chain(&scaled(&line)))],
            Tiles => {
                let row = |y: i32| tops.clone().map(|[a, _]| if (y as f32) < a[1] { '0' } else { ' ' }).collect();
                let rows: Vec<String> = (BEDROCK as i32..256).step_by(16).rev().map(row).collect();
                vec![self.tiles([first[0], BEDROCK], &[TileKind::full()], &rows)]
            }
        };
        bodies.into_iter().for_each(|body| _ = self.add(body));
    }

    /// Blocks from a stretch of the profile down past its lowest point.
    fn column(&self, left: f32, [right, top]: Point, profile: &[Point]) -> Vec<Body> {
        let lowest = profile.iter().fold(top, |lowest, point| lowest.min(point[1]));
        let tops = (0..).map(|n| top - 16.0 * n as f32).take_while(|&y| y >= lowest - 15.0);
        tops.map(|y| self.block([left, y - 16.0], [right, y])).collect()
    }

    fn plank(&self, a: Point, b: Point) -> Body {
        let length = (b[0] - a[0]).hypot(b[1] - a[1]);
        let [cos, sin] = [0, 1].map(|k| (b[k] - a[k]) / length);
        let centre = self.place([0.5 * (a[0] + b[0]) + sin, 0.5 * (a[1] + b[1]) - cos]);
        Body::fixed(Shape::rect(length * self.unit, 2.0 * self.unit).unwrap())
            .pose(Pose::from_cos_sin(centre, [cos, sin]))
    }

    pub fn height(&self) -> f32 {
        if self.form == Form::Circle { 12.0 } else { 24.0 }
    }

    /// A body of the stage's form, by the middle of its feet.
    pub fn figure(&self, [x, y]: Point) -> Body {
        let half = 6.0 * self.unit;
        let shape = match self.form {
            Form::Box => Shape::rect(2.0 * half, 4.0 * half),
            Form::Circle => Shape::circle(half),
            Form::Capsule => Shape::capsule([0.0, -half], [0.0, half], half),
        };
        Body::new(shape.unwrap()).at(self.place([x, y + 0.5 * self.height()]))
    }

    /// Adds the hero, in place of any earlier one.
    pub fn cast(&mut self, body: Body) -> BodyId {
        self.hero.map(|hero| self.world.remove(hero));
        self.hero = Some(self.add(body));
        self.hero()
    }

    pub fn spawn(&mut self, feet: Point) -> BodyId {
        self.cast(self.figure(feet))
    }

    pub fn hero(&self) -> BodyId {
        self.hero.unwrap()
    }

    pub fn position(&self) -> Point {
        self.world.position(self.hero()).unwrap()
    }

    pub fn feet(&self) -> Point {
        let [x, y] = self.in_pixels(self.position());
        [x, y - 0.5 * self.height()]
    }

    #[track_caller]
    pub fn assert_feet(&self, expected: Point) {
        assert_near(self.feet(), expected, self.slack());
    }

    /// Moves the hero without a step.
    pub fn go(&mut self, delta: Point, mover: &Mover) -> Moved {
        let (hero, delta) = (self.hero(), self.scaled(delta));
        let preview = self.world.preview_move(hero, delta, mover).unwrap();
        let moved = self.world.move_and_slide(hero, delta, mover).unwrap();
        assert_eq!((&moved, moved.position()), (&preview, self.position()));
        moved
    }

    pub fn tick(&mut self, delta: Point) -> Moved {
        self.ticks(1, delta, &Mover::default())
    }

    /// Returns the last move.
    pub fn ticks(&mut self, count: usize, delta: Point, mover: &Mover) -> Moved {
        let tick = |_| {
            let moved = self.world.move_and_slide(self.hero(), self.scaled(delta), mover).unwrap();
            self.world.step();
            moved
        };
        (0..count).map(tick).reduce(|_, last| last).unwrap()
    }

    /// How deep the hero is in anything, by a test of every body.
    pub fn depth(&self) -> f32 {
        let hero = self.world.record(self.hero()).unwrap();
        let others = self.world.records().filter(|other| other.id() != hero.id());
        let contacts = others.filter_map(|other| raak::contact(hero.shape(), hero.pose(), other.shape(), other.pose()));
        contacts.fold(0.0, |deepest, contact| contact.depth().max(deepest)) / self.unit
    }

    /// Checks that the input no longer moves the hero, to the bit, and that no event fires.
    #[track_caller]
    pub fn assert_rests(&mut self, delta: Point, mover: &Mover) {
        let position = self.position();
        for _ in 0..20 {
            assert_eq!(self.ticks(1, delta, mover).position(), position);
            assert_eq!((self.world.began().count(), self.world.ended().count()), (0, 0));
        }
    }
}
