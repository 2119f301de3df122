//! A top-down shooter in macroquad's own `Vec2`. WASD moves, the mouse aims and fires, and space starts again.

use macroquad::prelude::*;
use raak::{Body, BodyId, Drawing, Error, Filter, Layers, Mover, Pose, Shape, World};
use std::collections::BTreeMap;

const SIZE: Vec2 = vec2(800.0, 600.0);
const TICK: f32 = 1.0 / 60.0;
const RADIUS: f32 = 13.0;

const WALL: u32 = 1;
const PLAYER: u32 = 2;
const ENEMY: u32 = 4;
const BULLET: u32 = 8;

struct Input {
    walk: Vec2,
    aim: Vec2,
    fires: bool,
}

struct Game {
    world: World,
    player: BodyId,
    /// Where each enemy is going.
    enemies: BTreeMap<BodyId, Vec2>,
    velocities: BTreeMap<BodyId, Vec2>,
    rng: fastrand::Rng,
    health: u32,
    score: u32,
}

impl Game {
    fn new(seed: u64) -> Result<Self, Error> {
        let mut world = World::new();
        let corners = [vec2(8.0, 40.0), vec2(SIZE.x - 8.0, 40.0), SIZE - 8.0, vec2(8.0, SIZE.y - 8.0)];
        let nook = [(0.0, 0.0), (140.0, 0.0), (140.0, 24.0), (24.0, 24.0), (24.0, 120.0), (0.0, 120.0)];
        for wall in [
            Body::fixed(Shape::closed_chain(&corners)?),
            Body::fixed(Shape::outline(&nook)?).at(vec2(130.0, 140.0)),
            Body::fixed(Shape::rect(150.0, 2.0)?).pose(Pose::new(vec2(590.0, 190.0), 0.6)),
            Body::fixed(Shape::circle(45.0)?).at(vec2(600.0, 440.0)),
            Body::fixed(Shape::polygon(&[vec2(150.0, 480.0), vec2(290.0, 490.0), vec2(200.0, 390.0)])?),
        ] {
            world.insert(wall.layers(Layers::new(WALL, !WALL)))?;
        }
        let player = Body::new(Shape::circle(RADIUS)?).at(0.5 * SIZE).layers(Layers::new(PLAYER, WALL | ENEMY));
        let (player, rng) = (world.insert(player)?, fastrand::Rng::with_seed(seed));
        Ok(Self { world, player, enemies: BTreeMap::new(), velocities: BTreeMap::new(), rng, health: 5, score: 0 })
    }

    fn tick(&mut self, input: &Input) -> Result<(), Error> {
        let walk = input.walk.normalize_or_zero() * 220.0 * TICK;
        let player = Vec2::from(self.world.move_and_slide(self.player, walk, &Mover::top_down())?.position());
        if input.fires && self.world.tick().is_multiple_of(6) {
            self.fire(player, (input.aim - player).try_normalize().unwrap_or(Vec2::X))?;
        }
        for (&bullet, &velocity) in &self.velocities {
            self.world.translate(bullet, velocity * TICK)?;
        }
        if self.world.tick().is_multiple_of(40) {
            self.spawn_enemy(player)?;
        }
        self.chase(player)?;

        self.world.step();
        for contact in self.world.began().between(BULLET, WALL | ENEMY) {
            self.world.remove(contact.a());
            self.velocities.remove(&contact.a());
            self.score += u32::from(self.kill(contact.b()));
        }
        for contact in self.world.began().between(PLAYER, ENEMY) {
            self.health = self.health.saturating_sub(u32::from(self.kill(contact.b())));
        }
        Ok(())
    }

    fn fire(&mut self, from: Vec2, way: Vec2) -> Result<(), Error> {
        let bullet = Body::new(Shape::capsule(-6.0 * way, 6.0 * way, 1.5)?).layers(Layers::new(BULLET, WALL | ENEMY));
        self.velocities.insert(self.world.insert(bullet.at(from).swept_to_first_solid())?, 1500.0 * way);
        Ok(())
    }

    fn any_spot(rng: &mut fastrand::Rng) -> Vec2 {
        vec2(30.0, 60.0) + (SIZE - vec2(60.0, 90.0)) * vec2(rng.f32(), rng.f32())
    }

    fn spawn_enemy(&mut self, player: Vec2) -> Result<(), Error> {
        let (shape, spot) = (Shape::rect(24.0, 24.0)?, Self::any_spot(&mut self.rng));
        if spot.distance(player) > 200.0 && self.world.overlapping(&shape, spot, Filter::default()).len() == 0 {
            let enemy = Body::new(shape).at(spot).layers(Layers::new(ENEMY, u32::MAX));
            self.enemies.insert(self.world.insert(enemy)?, spot);
        }
        Ok(())
    }

    /// An enemy makes for where it last saw the player, and wanders once it is there or stuck.
    fn chase(&mut self, player: Vec2) -> Result<(), Error> {
        for (&enemy, goal) in &mut self.enemies {
            let Some(position) = self.world.position(enemy).map(Vec2::from) else { continue };
            if !self.world.cast_ray_any(position, player - position, Filter::default().layers(WALL)) {
                *goal = player;
            }
            let stride = (*goal - position).clamp_length_max(90.0 * TICK);
            let moved = self.world.move_and_slide(enemy, stride, &Mover::top_down())?;
            if position.distance(moved.position().into()) < 0.1 {
                *goal = Self::any_spot(&mut self.rng);
            }
        }
        Ok(())
    }

    /// Whether it was a live enemy: two bullets may hit one in the same tick.
    fn kill(&mut self, id: BodyId) -> bool {
        self.enemies.remove(&id).is_some() && self.world.remove(id).is_some()
    }

    fn draw(&self, aim: Vec2) {
        self.world.draw(Drawing::default().contacts(false), |line| {
            let layer = line.body().and_then(|id| self.world.record(id)).map(|record| record.layers().member_of());
            let colour = match layer {
                Some(PLAYER) => SKYBLUE,
                Some(ENEMY) => RED,
                Some(BULLET) => YELLOW,
                _ => GRAY,
            };
            let ([x1, y1], [x2, y2]) = (line.start(), line.end());
            draw_line(x1, y1, x2, y2, 2.0, colour);
        });
        if let Some(from) = self.world.position(self.player).map(Vec2::from)
            && let Some(hit) = self.world.cast_ray(from, (aim - from) * 1e3, Filter::default().layers(WALL | ENEMY))
        {
            let to = Vec2::from(hit.point());
            draw_line(from.x, from.y, to.x, to.y, 1.0, DARKGREEN);
        }
        let hint = if self.health == 0 { "Game over. Space plays again." } else { "WASD moves. The mouse fires." };
        draw_text(format!("Score {}   Health {}   {hint}", self.score, self.health), 12.0, 28.0, 28.0, WHITE);
    }
}

fn window() -> Conf {
    let (window_width, window_height) = (SIZE.x as i32, SIZE.y as i32);
    Conf { window_title: "Shooter".into(), window_width, window_height, window_resizable: false, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    // The clock is the seed, since fastrand has no source of its own on the web.
    let start = || Game::new(miniquad::date::now().to_bits());
    let (mut game, mut lag) = (start()?, 0.0);
    // A web page chooses the size of the canvas.
    set_camera(&Camera2D { target: 0.5 * SIZE, zoom: 2.0 / SIZE, ..Camera2D::default() });
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::Space) {
            game = start()?;
        }
        let walk = vec2(axis(KeyCode::A, KeyCode::D), axis(KeyCode::W, KeyCode::S));
        let aim = 0.5 * (mouse_position_local() + 1.0) * SIZE;
        let input = Input { walk, aim, fires: is_mouse_button_down(MouseButton::Left) };
        lag += get_frame_time().min(0.25);
        while lag >= TICK && game.health > 0 {
            game.tick(&input)?;
            lag -= TICK;
        }
        lag %= TICK;
        game.draw(input.aim);
        next_frame().await;
    }
    Ok(())
}

#[test]
fn nothing_leaves_the_arena_and_shots_score() -> Result<(), Error> {
    let arena = Rect::new(8.0, 40.0, SIZE.x - 16.0, SIZE.y - 48.0);
    for seed in 0..4 {
        let (mut game, mut rng, mut walk) = (Game::new(seed)?, fastrand::Rng::with_seed(!seed), Vec2::ZERO);
        for tick in 0..3000 {
            if tick % 90 == 0 {
                walk = Vec2::from_angle(7.0 * rng.f32());
            }
            game.tick(&Input { walk, aim: Game::any_spot(&mut rng), fires: true })?;
            let stray = game.world.records().find(|body| !body.is_fixed() && !arena.contains(body.position().into()));
            assert!(stray.is_none(), "seed {seed}, tick {tick}: {stray:?}");
        }
        assert!(game.score > 10, "seed {seed}: the score is {}", game.score);
    }
    Ok(())
}
