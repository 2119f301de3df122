//! The rules of the horde, and all that it asks of raak. The playground plays them too.

use macroquad::math::{Rect, Vec2, vec2};
use raak::{Body, BodyId, Crowd, Error, Filter, Layers, Mover, Pose, Shape, World};
use std::ops::Range;

pub const TICK: f32 = 1.0 / 60.0;
pub const ENEMIES: usize = 4000;
/// Of enemies, in pixels a second. Each keeps its own as its user data.
pub const SPEEDS: Range<u64> = 25..65;
pub const PLAYER_RADIUS: f32 = 9.0;
pub const BLAST_RADIUS: f32 = 110.0;
/// Ticks from one blast to the next.
pub const RECHARGE: u32 = 150;
/// Ticks that a corpse stays.
pub const DECAY: u32 = 24;

pub const WALL: u32 = 1;
pub const PLAYER: u32 = 2;
pub const ENEMY: u32 = 4;
pub const BOSS: u32 = 8;
pub const SHOT: u32 = 16;

#[derive(Default)]
pub struct Input {
    pub walk: Vec2,
    pub blasts: bool,
}

/// A place where something happened, and how many ticks ago.
pub struct Mark {
    pub at: Vec2,
    pub age: u32,
}

pub struct Game {
    pub world: World,
    pub arena: Rect,
    pub player: BodyId,
    pub enemies: Vec<BodyId>,
    pub shots: Vec<(BodyId, Vec2)>,
    pub corpses: Vec<Mark>,
    /// The last blast, until the next is ready.
    pub blast: Option<Mark>,
    /// From 1 down to 0, where the game is over.
    pub health: f32,
    pub is_bitten: bool,
    pub score: u32,
    crowd: Crowd,
    rng: fastrand::Rng,
}

impl Game {
    pub fn new(arena: Rect, seed: u64) -> Result<Self, Error> {
        let (mut world, middle) = (World::new(), arena.center());
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|way| Vec2::from(way) * arena.size());
        for (shape, [x, y], angle) in [
            (Shape::closed_chain(&corners)?, [0.0, 0.0], 0.0),
            (Shape::rect(1.0, 150.0)?, [-230.0, -95.0], 0.0),
            (Shape::rect(1.0, 150.0)?, [-230.0, 95.0], 0.0),
            (Shape::rect(170.0, 12.0)?, [220.0, -110.0], 0.9),
            (Shape::circle(28.0)?, [-40.0, -160.0], 0.0),
            (Shape::circle(28.0)?, [20.0, 170.0], 0.0),
            (Shape::circle(36.0)?, [230.0, 100.0], 0.0),
        ] {
            let wall = Body::fixed(shape).pose(Pose::new(middle + vec2(x, y), angle));
            world.insert(wall.layers(Layers::new(WALL, PLAYER | SHOT)))?;
        }
        let player = Body::new(Shape::circle(PLAYER_RADIUS)?).at(middle).layers(Layers::new(PLAYER, WALL));
        Ok(Self {
            player: world.insert(player)?,
            world,
            arena,
            enemies: Vec::new(),
            shots: Vec::new(),
            corpses: Vec::new(),
            blast: None,
            health: 1.0,
            is_bitten: false,
            score: 0,
            crowd: Crowd::new(ENEMY | BOSS).blocked_by(WALL | PLAYER),
            rng: fastrand::Rng::with_seed(seed),
        })
    }

    /// The horde goes on milling when the game is over.
    pub fn tick(&mut self, input: &Input) -> Result<(), Error> {
        let is_alive = self.health > 0.0;
        let walk = if is_alive { input.walk.normalize_or_zero() * 130.0 * TICK } else { Vec2::ZERO };
        let player = Vec2::from(self.world.move_and_slide(self.player, walk, &Mover::top_down())?.position());
        (self.enemies.len()..ENEMIES).take(40).try_for_each(|_| self.spawn_enemy())?;
        self.chase(player)?;
        self.age_marks();
        if is_alive {
            self.suffer(player)?;
            if self.world.tick().is_multiple_of(12) {
                self.fire(player)?;
            }
            if input.blasts && self.blast.is_none() {
                self.detonate(player)?;
            }
        }
        self.shots.iter().try_for_each(|&(shot, velocity)| self.world.translate(shot, velocity * TICK))?;

        self.world.step();
        self.world.began().between(SHOT, ENEMY).for_each(|contact| self.kill(contact.b()));
        self.world.began().between(SHOT, WALL | BOSS).for_each(|contact| _ = self.world.remove(contact.a()));
        self.enemies.retain(|&enemy| self.world.contains(enemy));
        self.shots.retain(|&(shot, _)| self.world.contains(shot));
        Ok(())
    }

    /// The crowd keeps enemies apart, so they need contacts only with shots.
    fn spawn_enemy(&mut self) -> Result<(), Error> {
        let half = 0.5 * self.arena.size() - 20.0;
        let side = if self.rng.bool() { 1.0 } else { -1.0 };
        let offset = vec2(side * (half.x - 60.0 * self.rng.f32()), half.y * (2.0 * self.rng.f32() - 1.0));
        let is_boss = self.world.tick() < 60 && self.enemies.len().is_multiple_of(500);
        let (radius, layer) = if is_boss { (15.0, BOSS) } else { (2.5 + self.rng.f32(), ENEMY) };
        let enemy = Body::new(Shape::circle(radius)?).at(self.arena.center() + offset).layers(Layers::new(layer, SHOT));
        self.enemies.push(self.world.insert(enemy.user_data(self.rng.u64(SPEEDS)))?);
        Ok(())
    }

    fn chase(&mut self, player: Vec2) -> Result<(), Error> {
        for &enemy in &self.enemies {
            let Some(body) = self.world.record(enemy) else { continue };
            let stride = (player - Vec2::from(body.position())).clamp_length_max(body.user_data() as f32 * TICK);
            self.world.translate(enemy, stride)?;
        }
        self.crowd.separate(&mut self.world)
    }

    fn age_marks(&mut self) {
        self.corpses.iter_mut().chain(&mut self.blast).for_each(|mark| mark.age += 1);
        self.corpses.retain(|corpse| corpse.age < DECAY);
        self.blast.take_if(|blast| blast.age >= RECHARGE);
    }

    /// The crowd keeps enemies off the player, so they bite from a little way.
    fn suffer(&mut self, player: Vec2) -> Result<(), Error> {
        let reach = Shape::circle(PLAYER_RADIUS + 1.0)?;
        let bites = self.world.overlapping(&reach, player, Filter::default().layers(ENEMY | BOSS)).len();
        self.is_bitten = bites > 0;
        self.health = (self.health + (0.02 - 0.04 * bites as f32) * TICK).clamp(0.0, 1.0);
        Ok(())
    }

    /// A fan at the nearest enemy. A shot goes through all of them, up to a wall or a boss.
    fn fire(&mut self, from: Vec2) -> Result<(), Error> {
        let Some(target) = self.world.nearest(from, 1, Filter::default().layers(ENEMY)).next() else { return Ok(()) };
        let shot = Body::new(Shape::circle(1.5)?).at(from).layers(Layers::new(SHOT, WALL | ENEMY | BOSS));
        let way = (Vec2::from(target.point()) - from).try_normalize().unwrap_or(Vec2::X);
        for angle in [-0.2, 0.0, 0.2] {
            let shot = self.world.insert(shot.clone().swept_to_first(WALL | BOSS))?;
            self.shots.push((shot, 900.0 * Vec2::from_angle(angle).rotate(way)));
        }
        Ok(())
    }

    fn detonate(&mut self, at: Vec2) -> Result<(), Error> {
        let caught = self.world.overlapping(&Shape::circle(BLAST_RADIUS)?, at, Filter::default().layers(ENEMY));
        caught.for_each(|enemy| self.kill(enemy.body()));
        self.blast = Some(Mark { at, age: 0 });
        Ok(())
    }

    /// Two shots may hit one enemy in the same tick.
    fn kill(&mut self, enemy: BodyId) {
        let Some(at) = self.world.position(enemy) else { return };
        self.world.remove(enemy);
        self.corpses.push(Mark { at: at.into(), age: 0 });
        self.score += 1;
    }
}
