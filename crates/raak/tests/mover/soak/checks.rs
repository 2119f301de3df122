//! One move, and the rules that it must keep.

use super::solid::{DVec3, Solid, wide};
use super::{Dimension, Level};
use raak_world::{Body, BodyId, Moved, Mover, Response, World};

/// The sine of the default mover's steepest floor, or a little more.
const MAX_CLIMB: f64 = 0.7432;

/// A solid, the box around it, and whether it is one-way.
type Part = (Solid, [DVec3; 2], bool);

pub(super) struct Run<D: Dimension> {
    pub level: Level<D>,
    parts: Vec<Part>,
    pub world: World<D>,
    pub hero: BodyId,
    mover: Mover<D>,
    /// Zero if there is none.
    pub up: DVec3,
    step_height: f64,
    nudge: f64,
    pub is_grounded: bool,
    /// A body that keeps running into the hero for a while.
    pub piston: Option<(BodyId, Solid)>,
    pub moves: usize,
}

impl<D: Dimension> Run<D> {
    /// `None` if the hero would start in a wall.
    pub fn new(level: Level<D>, seed: u64) -> Option<Self> {
        let (size, mut down, mut world) = (level.size, D::Array::default(), World::new());
        down.as_mut()[1] = -1.0;
        let (mover, up, step_height, nudge) = match seed % 8 {
            0 => (Mover::top_down(), 0.0, 0.0, 0.0),
            1 => (Mover::top_down().corner_nudge(0.2 * size), 0.0, 0.0, 0.2),
            2 => (Mover::default().step_height(0.4 * size).corner_nudge(0.2 * size), 1.0, 0.4, 0.2),
            3 => (Mover::default().up(down), -1.0, 0.1, 0.0),
            4 => (Mover::default().step_height(0.0), 1.0, 0.0, 0.0),
            5 => (Mover::default().step_height(0.5 * size), 1.0, 0.5, 0.0),
            _ => (Mover::default(), 1.0, 0.1, 0.0),
        };
        let mut parts = Vec::new();
        for wall in &level.walls {
            world.insert(wall.body.clone()).unwrap();
            for (solids, is_one_way) in [(&wall.solids, false), (&wall.one_way, true)] {
                parts.extend(solids.iter().map(|solid| (solid.clone(), solid.bounds(), is_one_way)));
            }
        }
        let hero = world.insert(Body::new(level.hero.0.clone()).pose(level.start)).unwrap();
        let [step_height, nudge] = [step_height, nudge].map(|share| share * f64::from(size));
        let (up, is_grounded, piston, moves) = (DVec3::Y * up, false, None, 0);
        let run = Self { level, parts, world, hero, mover, up, step_height, nudge, is_grounded, piston, moves };
        if std::env::var_os("RAAK_TRACE").is_some() {
            println!("hero {:?} of size {size} at {:?}", run.level.hero.1, run.level.start);
        }
        (!run.is_within(&run.figure(), run.skin(), false)).then_some(run)
    }

    pub fn position(&self) -> DVec3 {
        wide(self.world.position(self.hero).unwrap().as_ref())
    }

    pub fn figure(&self) -> Solid {
        D::place(&self.level.hero.1, self.world.pose(self.hero).unwrap())
    }

    /// What the rounding of positions can account for.
    pub fn rounding(&self) -> f64 {
        4.0 * f64::from(f32::EPSILON) * (self.position().abs().max_element() + 32.0 * f64::from(self.level.size))
    }

    /// No less than the documented skin.
    pub fn skin(&self) -> f64 {
        self.rounding().max(1.6 * f64::from(self.level.size) / 8192.0)
    }

    /// Whether a part of the level is no further than `gap` from a solid.
    pub fn is_within(&self, solid: &Solid, gap: f64, counts_one_way: bool) -> bool {
        let [min, max] = solid.bounds();
        self.parts.iter().any(|(part, [low, high], is_one_way)| {
            (counts_one_way || !is_one_way)
                && (*low - max).max(min - *high).max_element() <= gap
                && solid.gap(part) <= gap
        })
    }

    /// Makes a move, and returns it with how far the hero went.
    pub fn tick(&mut self, delta: D::Array) -> (Moved<D>, f64) {
        let (before, was_grounded) = (self.position(), self.is_grounded);
        let with_closure = self.world.preview_move_with(self.hero, delta, &self.mover, |_| Response::Slide).unwrap();
        let moved = self.world.move_and_slide(self.hero, delta, &self.mover).unwrap();
        self.world.step();
        (self.moves, self.is_grounded) = (self.moves + 1, moved.is_grounded());
        let (figure, made, asked) = (self.figure(), self.position() - before, wide(delta.as_ref()));
        let check = |holds: bool, fault: &str| {
            assert!(holds, "{fault}: move {} from {before} by {delta:?}: {moved:?}", self.moves)
        };
        if std::env::var_os("RAAK_TRACE").is_some() {
            println!(
                "{} by {delta:?} to {} {} {:?}",
                self.moves,
                self.position(),
                moved.is_grounded(),
                moved.hits().iter().map(|it| it.normal()).collect::<Vec<_>>()
            );
        }

        check(with_closure == moved, "a closure that always slides changes the move");
        check(!self.is_within(&figure.shrunk(self.rounding()), 0.0, false), "in a wall");
        check((self.level.holds)(self.position()), "out of the level");
        check(!moved.is_cut_short() && moved.hits().is_sorted_by_key(|hit| hit.time()), "a bad list of hits");
        let rise = |vector: DVec3| vector.dot(self.up);
        let kept = rise(wide(moved.slide(delta).as_ref()));
        check(kept <= rise(asked).max(0.0) + 1e-6 * asked.length(), "launched");
        if let Some((id, piston)) = &self.piston {
            let piston = D::place(piston, self.world.pose(*id).unwrap());
            let is_eased = made.length() >= 0.1 * f64::from(self.level.size);
            check(
                moved.is_crushed() || is_eased || figure.shrunk(4.0 * self.skin()).gap(&piston) > 0.0,
                "in a platform",
            );
            return (moved, made.length());
        }

        check(!moved.is_crushed(), "crushed");
        check(!moved.is_grounded() || self.is_within(&figure, 4.0 * self.skin(), true), "grounded on nothing");
        let (forward, tolerance) = ((asked - self.up * rise(asked)).length(), 4.0 * self.skin());
        let has_walked = was_grounded
            || moved.is_grounded()
            || moved.hits().iter().any(|hit| rise(wide(hit.normal().as_ref())) > 0.66);
        // It takes at most a step in each half of its width.
        let steps = (forward / (0.15 * f64::from(self.level.size))).ceil();
        let climb = if has_walked { MAX_CLIMB * forward + steps * self.step_height } else { 0.0 };
        check(rise(made) <= rise(asked).max(0.0) + climb + tolerance, "lifted");
        if rise(asked) < -tolerance {
            check(has_walked || rise(made) < 0.0 || -rise(asked) < 64.0 * self.skin(), "held in the air");
            check(
                made != DVec3::ZERO || moved.is_grounded() || -rise(asked) < 64.0 * self.skin(),
                "at rest in the air",
            );
            check(forward > 0.0 || !was_grounded || made.length() <= tolerance, "creeps");
        }
        let detours =
            self.nudge + if has_walked { 5.0 * (forward + self.step_height) + steps * self.step_height } else { 0.0 };
        check(made.length() <= asked.length() + detours + tolerance, "thrown");
        (moved, made.length())
    }
}
