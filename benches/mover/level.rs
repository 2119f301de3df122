//! The level and the game that both engines play. A tile is 1 wide, and a character 0.75 by 1.5.

use fastrand::Rng;

pub const COLUMNS: u32 = 512;
pub const ROWS: u32 = 129;
pub const HALF_WIDTH: f32 = 0.375;
pub const HALF_HEIGHT: f32 = 0.75;
const CHARACTERS: usize = 2000;
const STOREY: u32 = 8;
const GRAVITY: f32 = 0.015;
const JUMP: f32 = 0.32;

#[derive(Clone, Copy, Debug)]
pub enum Ground {
    /// One shape: a tile map, or rapier's voxels.
    Map,
    /// A fixed body for each tile.
    Boxes,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Box,
    Capsule,
}

/// Storeys with holes, crates and ledges, inside a solid rim.
pub struct Level {
    /// Row by row.
    pub solid: Vec<bool>,
    pub starts: Vec<[f32; 2]>,
}

impl Level {
    pub fn new() -> Self {
        let mut rng = Rng::with_seed(5);
        let mut is_solid = |x: u32, y: u32| match y % STOREY {
            _ if x == 0 || y == 0 || x == COLUMNS - 1 || y == ROWS - 1 => true,
            0 => (x + 5 * y) % 48 > 2,
            1 => rng.f32() < 0.06,
            4 => (x + 3 * y) % 20 < 4,
            _ => false,
        };
        let solid = (0..COLUMNS * ROWS).map(|n| is_solid(n % COLUMNS, n / COLUMNS)).collect();
        let storeys = (0..ROWS / STOREY).cycle().take(CHARACTERS);
        let starts = storeys.map(|storey| [2.0 + rng.f32() * (COLUMNS - 4) as f32, (storey * STOREY + 3) as f32]);
        Self { solid, starts: starts.collect() }
    }

    pub fn cells(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(&self.solid).filter(|&(_, &is_solid)| is_solid).map(|(n, _)| [n % COLUMNS, n / COLUMNS])
    }
}

struct Character {
    position: [f32; 2],
    velocity: [f32; 2],
}

/// Each character runs, jumps now and then, and turns or jumps when it is stopped.
pub struct Crowd {
    characters: Vec<Character>,
    rng: Rng,
    moves: u32,
    grounded: u32,
    /// Sideways.
    asked: f64,
    made: f64,
}

impl Crowd {
    pub fn new(level: &Level) -> Self {
        let mut rng = Rng::with_seed(7);
        let character = |(n, &position): (usize, _)| Character {
            position,
            velocity: [[1.0, -1.0][n / 16 % 2] * (0.05 + 0.1 * rng.f32()), 0.0],
        };
        let characters = level.starts.iter().enumerate().map(character).collect();
        Self { characters, rng, moves: 0, grounded: 0, asked: 0.0, made: 0.0 }
    }

    pub fn tick(&mut self, mut walk: impl FnMut(usize, [f32; 2]) -> ([f32; 2], bool)) {
        for (n, Character { position, velocity }) in self.characters.iter_mut().enumerate() {
            velocity[1] -= GRAVITY;
            let ((end, is_grounded), whim) = (walk(n, *velocity), self.rng.f32());
            let made = [end[0] - position[0], end[1] - position[1]];
            (self.moves, self.grounded) = (self.moves + 1, self.grounded + u32::from(is_grounded));
            (self.asked, self.made) = (self.asked + f64::from(velocity[0].abs()), self.made + f64::from(made[0].abs()));
            *position = end;

            let is_stopped = made[0].abs() < 0.5 * velocity[0].abs();
            if is_grounded && velocity[1] <= 0.0 {
                velocity[1] = if whim < if is_stopped { 0.3 } else { 0.005 } { JUMP } else { 0.0 };
            } else if made[1] < 0.5 * velocity[1] {
                velocity[1] = velocity[1].min(0.0);
            }
            if is_stopped && whim > 0.9 {
                velocity[0] = -velocity[0];
            }
        }
    }

    pub fn share_grounded(&self) -> f64 {
        f64::from(self.grounded) / f64::from(self.moves)
    }

    /// How much of the sideways motion that was asked for was made.
    pub fn share_of_speed(&self) -> f64 {
        self.made / self.asked
    }

    /// The characters whose head, feet or sides are in a tile by more than a hundredth of it.
    pub fn count_in_walls(&self, level: &Level) -> usize {
        let (side, end) = (HALF_WIDTH - 0.01, HALF_HEIGHT - 0.01);
        let is_solid = |x: f32, y: f32| level.solid.get(y as usize * COLUMNS as usize + x as usize) != Some(&false);
        let is_in_wall = |&&Character { position: [x, y], .. }: &&Character| {
            is_solid(x - side, y) || is_solid(x + side, y) || is_solid(x, y - end) || is_solid(x, y + end)
        };
        self.characters.iter().filter(is_in_wall).count()
    }
}
