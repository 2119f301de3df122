//! A fast ball and a thin wall. Without sweeping, the ball is past the wall before a tick can see it there.

use crate::{Result, Scene, view};
use macroquad::prelude::*;
use raak::{Body, BodyId, Drawing, LineKind, Shape, World};

const RATES: [u32; 7] = [4, 8, 15, 30, 60, 120, 240];
const SPEED: f32 = 1200.0;
const RADIUS: f32 = 6.0;

pub struct Wall {
    world: World,
    ball: BodyId,
    velocity: Vec2,
    /// Where each tick of this shot saw the ball.
    seen: Vec<Vec2>,
    hit: Option<Vec2>,
    /// Seconds since the shot ended.
    rest: f32,
    is_swept: bool,
    rate: usize,
    stopped: u32,
    missed: u32,
    random: fastrand::Rng,
}

impl Wall {
    pub fn new() -> Result<Self> {
        let mut world = World::new();
        world.insert(Body::fixed(Shape::rect(2.0, 460.0)?).at([620.0, view::STAGE.center().y]))?;
        let ball = world.insert(Body::new(Shape::circle(RADIUS)?).swept())?;
        let mut scene = Self {
            world,
            ball,
            velocity: Vec2::ZERO,
            seen: Vec::new(),
            hit: None,
            rest: 0.0,
            is_swept: true,
            rate: 2,
            stopped: 0,
            missed: 0,
            random: fastrand::Rng::with_seed(1),
        };
        scene.shoot()?;
        Ok(scene)
    }

    fn shoot(&mut self) -> Result {
        let start = vec2(20.0 + 100.0 * self.random.f32(), view::STAGE.center().y);
        self.velocity = SPEED * Vec2::from_angle(0.5 * (self.random.f32() - 0.5));
        (self.seen, self.hit, self.rest) = (vec![start], None, 0.0);
        Ok(self.world.teleport(self.ball, start)?)
    }

    fn position(&self) -> Vec2 {
        self.seen[self.seen.len() - 1]
    }
}

impl Scene for Wall {
    fn help(&self) -> &'static str {
        "Space: sweeping on or off   Up, Down: tick rate"
    }

    fn status(&self) -> String {
        let (sweeping, rate, stride) =
            (if self.is_swept { "on" } else { "off" }, RATES[self.rate], SPEED * self.seconds_per_tick());
        format!(
            "sweeping {sweeping}, {rate} ticks a second, {stride:.0} pixels a tick: {} stopped, {} went through",
            self.stopped, self.missed
        )
    }

    fn input(&mut self) -> Result {
        if is_key_pressed(KeyCode::Space) || view::up_or_down() != 0 {
            self.is_swept ^= is_key_pressed(KeyCode::Space);
            self.rate = self.rate.saturating_add_signed(view::up_or_down() as isize).min(RATES.len() - 1);
            (self.stopped, self.missed) = (0, 0);
            self.world.set_swept(self.ball, self.is_swept)?;
            self.shoot()?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result {
        let from = self.position();
        if self.hit.is_some() || from.x > view::STAGE.right() {
            self.rest += self.seconds_per_tick();
            return if self.rest > 0.7 { self.shoot() } else { Ok(()) };
        }
        let mut to = from + self.velocity * self.seconds_per_tick();
        self.world.set_position(self.ball, to)?;
        self.world.step();
        if let Some(contact) = self.world.began_of(self.ball).next() {
            // A sweep only reports. Stopping the ball is up to the game.
            to = from.lerp(to, contact.time());
            self.world.teleport(self.ball, to)?;
            self.hit = Some(contact.point().into());
            self.stopped += 1;
        }
        self.missed += u32::from(to.x > view::STAGE.right());
        self.seen.push(to);
        Ok(())
    }

    fn seconds_per_tick(&self) -> f32 {
        1.0 / RATES[self.rate] as f32
    }

    fn draw(&self) {
        if self.is_swept {
            view::stroke(self.seen[0], self.position(), 2.0 * RADIUS, view::colour(LineKind::Sweep).with_alpha(0.3));
        }
        self.seen.iter().for_each(|&at| view::dot(at, RADIUS, view::colour(LineKind::Moving).with_alpha(0.6)));
        self.world.draw(Drawing::default().contacts(false), view::line);
        if let Some(at) = self.hit {
            draw_poly_lines(at.x, at.y, 32, 16.0, 0.0, 2.0, view::colour(LineKind::Contact));
        }
    }
}
