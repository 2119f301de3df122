//! Thousands of enemies close in. WASD moves, the gun aims by itself, and space starts again.
//!
//! With `--headless` it plays some seconds with no window, and checks what it sees.

use macroquad::prelude::*;
use raak::{Body, BodyId, Crowd, Drawing, Error, Filter, Layers, Mover, Pose, Shape, World};

const SIZE: Vec2 = vec2(1000.0, 720.0);
const TICK: f32 = 1.0 / 60.0;
const ENEMIES: usize = 4000;

const WALL: u32 = 1;
const PLAYER: u32 = 2;
const ENEMY: u32 = 4;
const BOSS: u32 = 8;
const SHOT: u32 = 16;

struct Game {
    world: World,
    crowd: Crowd,
    /// Their outlines.
    walls: Vec<[[f32; 2]; 2]>,
    player: BodyId,
    enemies: Vec<BodyId>,
    shots: Vec<(BodyId, Vec2)>,
    rng: fastrand::Rng,
    score: u32,
}

impl Game {
    fn new(seed: u64) -> Result<Self, Error> {
        let mut world = World::new();
        let pillar = |x, y| Ok::<_, Error>(Body::fixed(Shape::circle(28.0)?).at([x, y]));
        for wall in [
            Body::fixed(Shape::closed_chain(&[
                vec2(4.0, 40.0),
                vec2(SIZE.x - 4.0, 40.0),
                SIZE - 4.0,
                vec2(4.0, SIZE.y - 4.0),
            ])?),
            Body::fixed(Shape::rect(1.0, 220.0)?).at([300.0, 250.0]),
            Body::fixed(Shape::rect(1.0, 220.0)?).at([300.0, 500.0]),
            Body::fixed(Shape::rect(200.0, 12.0)?).pose(Pose::new([700.0, 220.0], 0.5)),
            pillar(480.0, 200.0)?,
            pillar(520.0, 560.0)?,
            pillar(720.0, 480.0)?,
        ] {
            world.insert(wall.layers(Layers::new(WALL, PLAYER | SHOT)))?;
        }
        let mut walls = Vec::new();
        world.draw(Drawing::default(), |line| walls.push([line.start(), line.end()]));
        let player = world.insert(Body::new(Shape::circle(9.0)?).at(0.5 * SIZE).layers(Layers::new(PLAYER, WALL)))?;
        let (crowd, rng) = (Crowd::new(ENEMY | BOSS).blocked_by(WALL | PLAYER), fastrand::Rng::with_seed(seed));
        Ok(Self { world, crowd, walls, player, enemies: Vec::new(), shots: Vec::new(), rng, score: 0 })
    }

    fn tick(&mut self, walk: Vec2) -> Result<(), Error> {
        let walk = walk.normalize_or_zero() * 150.0 * TICK;
        let player = Vec2::from(self.world.move_and_slide(self.player, walk, &Mover::top_down())?.position());
        (self.enemies.len()..ENEMIES).take(100).try_for_each(|_| self.spawn_enemy())?;
        for &enemy in &self.enemies {
            let way = self.world.position(enemy).map_or(Vec2::ZERO, |position| player - Vec2::from(position));
            self.world.translate(enemy, way.clamp_length_max(50.0 * TICK))?;
        }
        self.crowd.separate(&mut self.world)?;
        if self.world.tick().is_multiple_of(10) {
            self.fire(player)?;
        }
        self.shots.iter().try_for_each(|&(shot, velocity)| self.world.translate(shot, velocity * TICK))?;

        self.world.step();
        for contact in self.world.began().between(SHOT, ENEMY) {
            self.score += u32::from(self.world.remove(contact.b()).is_some());
        }
        self.world.began().between(SHOT, WALL | BOSS).for_each(|contact| _ = self.world.remove(contact.a()));
        self.enemies.retain(|&enemy| self.world.contains(enemy));
        self.shots.retain(|&(shot, _)| self.world.contains(shot));
        Ok(())
    }

    /// The crowd keeps enemies apart, so they need contacts only with shots.
    fn spawn_enemy(&mut self) -> Result<(), Error> {
        let x = 24.0 + 60.0 * self.rng.f32();
        let spot = vec2(if self.rng.bool() { x } else { SIZE.x - x }, 60.0 + (SIZE.y - 84.0) * self.rng.f32());
        let is_boss = self.world.tick() < 30 && self.enemies.len().is_multiple_of(1000);
        let (radius, layer) = if is_boss { (16.0, BOSS) } else { (3.5, ENEMY) };
        self.enemies
            .push(self.world.insert(Body::new(Shape::circle(radius)?).at(spot).layers(Layers::new(layer, SHOT)))?);
        Ok(())
    }

    /// At the nearest enemy. The shot goes through all of them, up to a wall or a boss.
    fn fire(&mut self, from: Vec2) -> Result<(), Error> {
        let Some(target) = self.world.nearest(from, 1, Filter::default().layers(ENEMY)).next() else { return Ok(()) };
        let shot = Body::new(Shape::circle(1.5)?).at(from).layers(Layers::new(SHOT, WALL | ENEMY | BOSS));
        let way = (Vec2::from(target.point()) - from).try_normalize().unwrap_or(Vec2::X);
        self.shots.push((self.world.insert(shot.swept_to_first(WALL | BOSS))?, 1500.0 * way));
        Ok(())
    }

    fn draw(&self) {
        for body in self.world.records().filter(|body| !body.is_fixed()) {
            let ([x, y], radius) = (body.position(), 0.5 * body.bounds().size()[0]);
            let (sides, colour) = match body.layers().member_of() {
                ENEMY => (6, RED),
                BOSS => (20, PURPLE),
                PLAYER => (16, SKYBLUE),
                _ => (4, YELLOW),
            };
            draw_poly(x, y, sides, radius, 0.0, colour);
        }
        self.walls.iter().for_each(|&[[x1, y1], [x2, y2]]| draw_line(x1, y1, x2, y2, 2.0, LIGHTGRAY));
        draw_text(
            format!("Score {}   Enemies {}   WASD moves.", self.score, self.enemies.len()),
            12.0,
            28.0,
            28.0,
            WHITE,
        );
    }
}

async fn play() -> Result<(), Error> {
    let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    let (mut game, mut lag) = (Game::new(fastrand::u64(..))?, 0.0);
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::Space) {
            game = Game::new(fastrand::u64(..))?;
        }
        lag += get_frame_time().min(0.1);
        while lag >= TICK {
            game.tick(vec2(axis(KeyCode::A, KeyCode::D), axis(KeyCode::W, KeyCode::S)))?;
            lag -= TICK;
        }
        game.draw();
        next_frame().await;
    }
    Ok(())
}

fn play_headless() -> Result<(), Error> {
    let mut game = Game::new(1)?;
    for tick in 0..120 {
        game.tick(Vec2::from_angle(0.02 * tick as f32))?;
    }
    let walls = Filter::default().layers(WALL | PLAYER);
    for enemy in game.enemies.iter().filter_map(|&enemy| game.world.record(enemy)) {
        assert_eq!(game.world.overlapping(enemy.shape(), enemy.pose(), walls).len(), 0, "{enemy:?} is in a wall");
    }
    println!("{} enemies, and {} killed by 12 shots", game.enemies.len(), game.score);
    assert!(game.enemies.len() > ENEMIES - 100 && game.score > 24);
    Ok(())
}

fn main() -> Result<(), Error> {
    if std::env::args().any(|argument| argument == "--headless") {
        return play_headless();
    }
    let (window_width, window_height) = (SIZE.x as i32, SIZE.y as i32);
    let window =
        Conf { window_title: "Horde".into(), window_width, window_height, window_resizable: false, ..Conf::default() };
    macroquad::Window::from_config(window, async { play().await.unwrap_or_else(|error| eprintln!("{error}")) });
    Ok(())
}
