//! Random input through closed random levels. `RAAK_SOAK_MOVES` sets the length, and `RAAK_SOAK_SEED` the first level.

mod plane;
mod space;

use fastrand::Rng;
use raak_world::{Body, BodyId, Mover, Response, Space, World};

/// A closed room, in the world's units.
struct Level<D: Space> {
    /// With whether each is one-way.
    walls: Vec<(Body<D>, bool)>,
    hero: Body<D>,
    /// About the hero's width.
    size: f32,
    /// Whether a position is in the room, by arithmetic alone.
    holds: Box<dyn Fn(D::Array) -> bool>,
}

trait Dimension: Space {
    fn level(rng: &mut Rng) -> Level<Self>;
    fn convex(rng: &mut Rng, size: f32) -> Self::Shape;
    fn depth(a: &Body<Self>, b: &Body<Self>) -> f32;
    fn hits(a: &Body<Self>, delta: Self::Array, b: &Body<Self>) -> bool;
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}

struct Run<D: Space> {
    level: Level<D>,
    world: World<D>,
    hero: BodyId,
    mover: Mover<D>,
    has_up: bool,
    is_grounded: bool,
    disagreements: u32,
    /// A body that keeps running into the hero, in some levels.
    piston: Option<BodyId>,
    moves: usize,
}

impl<D: Dimension> Run<D> {
    fn new(rng: &mut Rng) -> Self {
        let is_clear = |level: &Level<D>| level.walls.iter().all(|(wall, _)| D::depth(&level.hero, wall) == 0.0);
        let level = std::iter::repeat_with(|| D::level(rng)).find(is_clear).unwrap();
        let mut world = World::new();
        level.walls.iter().for_each(|(wall, _)| _ = world.insert(wall.clone()).unwrap());
        let hero = world.insert(level.hero.clone()).unwrap();
        let (kind, mut down) = (rng.u8(..8), D::Array::default());
        down.as_mut()[1] = -1.0;
        let mover = match kind {
            0 => Mover::top_down(),
            1 => Mover::top_down().corner_nudge(0.2 * level.size),
            2 => Mover::default().step_height(0.4 * level.size).corner_nudge(0.2 * level.size),
            3 => Mover::default().up(down),
            _ => Mover::default(),
        };
        Self {
            level,
            world,
            hero,
            mover,
            has_up: kind > 1,
            is_grounded: false,
            disagreements: 0,
            piston: None,
            moves: 0,
        }
    }

    fn position(&self) -> D::Array {
        self.world.position(self.hero).unwrap()
    }

    /// What the rounding of positions can account for.
    fn rounding(&self) -> f32 {
        let furthest = self.position().as_ref().iter().fold(0.0, |most, x| x.abs().max(most));
        4.0 * f32::EPSILON * (furthest + 32.0 * self.level.size)
    }

    /// Returns how far the hero went.
    fn tick(&mut self, delta: D::Array) -> f32 {
        let before = self.position();
        // A closure takes the general way, where a plain move may take the quick one.
        let general = self.world.preview_move_with(self.hero, delta, &self.mover, |_| Response::Slide).unwrap();
        let moved = self.world.move_and_slide(self.hero, delta, &self.mover).unwrap();
        self.world.step();
        (self.moves, self.is_grounded) = (self.moves + 1, moved.is_grounded());
        let hero = self.level.hero.clone().pose(self.world.pose(self.hero).unwrap());
        let solids = self.level.walls.iter().filter(|(_, is_one_way)| !is_one_way);
        let depth = solids.fold(0.0, |deepest, (wall, _)| D::depth(&hero, wall).max(deepest));
        let story = || format!("move {} from {before:?} by {delta:?}: {moved:?}", self.moves);
        assert!(depth <= self.rounding(), "{depth} deep in a wall after {}", story());
        assert!((self.level.holds)(moved.position()), "left the level in {}", story());
        let apart = distance(general.position().as_ref(), moved.position().as_ref());
        let is_alike =
            apart <= self.rounding() + 1e-3 * self.level.size && general.is_grounded() == moved.is_grounded();
        // A lip as low as the rounding is a hit to only one of them, after which the other still leans on a wall.
        self.disagreements += u32::from(!is_alike && self.piston.is_none());
        assert!(self.disagreements < 2, "a closure gave {general:?} in {}", story());
        assert!((self.piston.is_some() || !moved.is_crushed()) && !moved.is_cut_short(), "gave up in {}", story());
        distance(before.as_ref(), moved.position().as_ref())
    }

    /// Holds one input until the hero rests. One that is still on its way must be getting somewhere.
    fn hold(&mut self, delta: D::Array) {
        let mut fruitless = 0;
        for _ in 0..8 {
            let (start, mut path, mut grounded) = (self.position(), 0.0, 0);
            for _ in 0..24 {
                let way = self.tick(delta);
                if way == 0.0 {
                    assert_eq!(self.tick(delta) + self.tick(delta), 0.0, "woke up under {delta:?}");
                    self.assert_is_blocked(delta);
                    let events = self.world.began().count() + self.world.ended().count();
                    return assert_eq!(events, 0, "flickers at {:?} under {delta:?}", self.position());
                }
                (path, grounded) = (path + way, grounded + u32::from(self.is_grounded));
            }
            let gain = distance(start.as_ref(), self.position().as_ref());
            // In space, a floor can lead a walker up beside a steep slope, which then brings it back.
            let runs_laps = start.as_ref().len() == 3 && (1..24).contains(&grounded);
            fruitless = if gain < 0.25 * path && !runs_laps { fruitless + 1 } else { 0 };
            assert!(fruitless < 3, "jitters by {} at {start:?} under {delta:?} in move {}", path / 24.0, self.moves);
        }
    }

    /// A body at rest has no open way that its input points along. With an up, only the level way counts.
    fn assert_is_blocked(&self, mut delta: D::Array) {
        if self.has_up {
            delta.as_mut()[1] = 0.0;
        }
        let length = distance(delta.as_ref(), D::Array::default().as_ref());
        let hero = self.level.hero.clone().pose(self.world.pose(self.hero).unwrap());
        let mut rng = Rng::with_seed(self.moves as u64);
        for attempt in 0..if self.has_up { 1 } else { 16 } {
            let (mut way, spread) = (delta, if attempt == 0 { 0.0 } else { 1.5 });
            way.as_mut().iter_mut().for_each(|x| *x = *x / length + between(&mut rng, -spread, spread));
            let along: f32 = way.as_ref().iter().zip(delta.as_ref()).map(|(a, b)| a * b / length).sum();
            way.as_mut().iter_mut().for_each(|x| *x *= 0.2 * self.level.size);
            if along > 0.7 && length > 8.0 * self.rounding() {
                let is_blocked = self.level.walls.iter().any(|(wall, _)| D::hits(&hero, way, wall));
                assert!(is_blocked, "snags at {:?} under {delta:?} in move {}: {way:?}", self.position(), self.moves);
            }
        }
    }

    /// Drives a body through the hero, which may be pushed, carried or crushed, but not put into a wall.
    fn ram(&mut self, rng: &mut Rng, delta: D::Array) {
        let (mut at, mut stride) = (self.position(), D::Array::default());
        let (speed, is_digital) = (self.level.size * between(rng, 0.1, 0.6), rng.bool());
        for (at, stride) in at.as_mut().iter_mut().zip(stride.as_mut()) {
            *stride = speed * if is_digital { rng.i8(-1..=1).into() } else { between(rng, -1.0, 1.0) };
            *at -= 6.0 * *stride;
        }
        let piston = self.world.insert(Body::new(D::convex(rng, 2.0 * self.level.size)).at(at)).unwrap();
        self.piston = Some(piston);
        for tick in 0..20 {
            if tick < 16 {
                self.world.translate(piston, stride).unwrap();
            }
            self.tick(if tick % 4 == 0 { delta } else { D::Array::default() });
        }
        self.world.remove(piston);
        self.piston = None;
    }

    fn play(&mut self, rng: &mut Rng) {
        while self.moves < 400 {
            let (mut delta, speed) = (D::Array::default(), self.level.size * 10f32.powf(between(rng, -1.5, 1.0)));
            // Input along the axes and the diagonals meets the exact cases.
            let is_digital = rng.bool();
            delta
                .as_mut()
                .fill_with(|| speed * if is_digital { rng.i8(-1..=1).into() } else { between(rng, -1.0, 1.0) });
            match rng.u8(..4) {
                0 => self.hold(delta),
                1 if self.moves > 300 => self.ram(rng, delta),
                _ => (0..rng.u8(1..10)).for_each(|_| _ = self.tick(delta)),
            }
        }
    }
}

fn soak<D: Dimension>(short: usize) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<usize>().expect("a whole number"));
    let (wanted, moves) = (setting("RAAK_SOAK_MOVES").unwrap_or(short), std::cell::Cell::new(0));
    let seeds = (setting("RAAK_SOAK_SEED").unwrap_or(0) as u64..).take_while(|_| moves.get() < wanted);
    crate::stage::for_all(seeds, |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut run = Run::<D>::new(&mut rng);
        // A level that fails counts too, or a soak of failures would never end.
        moves.set(moves.get() + 1);
        run.play(&mut rng);
        moves.set(moves.get() + run.moves - 1);
    });
}

#[test]
fn in_the_plane_no_body_enters_a_wall_leaves_the_level_or_jitters() {
    soak::<raak::D2>(20_000);
}

#[test]
fn in_space_no_body_enters_a_wall_leaves_the_level_or_jitters() {
    soak::<raak::d3::D3>(4_000);
}
