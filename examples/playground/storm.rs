//! Thousands of swept bullets, which never test against one another, and a ship that hides behind turning shields.

use crate::view::{self, STAGE};
use crate::{Result, Scene, TICK};
use macroquad::prelude::*;
use raak::{Body, BodyId, Drawing, Layers, LineKind, Pose, Shape, World};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

const BULLET: u32 = 1;
const SHIELD: u32 = 2;
const SHIP: u32 = 4;
const GUNS: [Vec2; 3] = [vec2(160.0, 130.0), vec2(480.0, 110.0), vec2(800.0, 130.0)];
const COLOURS: [LineKind; 3] = [LineKind::Sweep, LineKind::Zone, LineKind::Sensor];

struct Bullet {
    position: Vec2,
    velocity: Vec2,
    gun: usize,
}

pub struct Storm {
    world: World,
    bullets: BTreeMap<BodyId, Bullet>,
    bullet: Body,
    shields: Vec<(BodyId, Vec2)>,
    ship: BodyId,
    /// Bullets that each gun fires in a tick.
    arms: u32,
    blocked: u32,
    hits: u32,
}

impl Storm {
    pub fn new() -> Result<Self> {
        let (mut world, mut shields) = (World::new(), Vec::new());
        let bar = Shape::segment([-70.0, 0.0], [70.0, 0.0])?;
        let hook = Shape::outline(&[
            [-50.0, -30.0],
            [50.0, -30.0],
            [50.0, 40.0],
            [30.0, 40.0],
            [30.0, -10.0],
            [-50.0, -10.0],
        ])?;
        for (shape, at) in [(bar.clone(), vec2(240.0, 330.0)), (hook, vec2(480.0, 350.0)), (bar, vec2(720.0, 330.0))] {
            shields.push((world.insert(Body::fixed(shape).at(at).layers(Layers::new(SHIELD, BULLET)))?, at));
        }
        let hull = Shape::polygon(&[[0.0, -14.0], [10.0, 10.0], [-10.0, 10.0]])?;
        let ship = world.insert(Body::new(hull).at([480.0, 520.0]).layers(Layers::new(SHIP, BULLET)))?;
        let bullet = Body::new(Shape::point()).layers(Layers::new(BULLET, SHIELD | SHIP)).swept_to_first_solid();
        Ok(Self { world, bullets: BTreeMap::new(), bullet, shields, ship, arms: 8, blocked: 0, hits: 0 })
    }

    fn fire(&mut self, seconds: f32) -> Result {
        for (gun, position) in GUNS.into_iter().enumerate() {
            for arm in 0..self.arms {
                let angle = TAU * arm as f32 / self.arms as f32 + 1.5 * (1.3 * seconds + 2.0 * gun as f32).sin();
                let body = self.world.insert(self.bullet.clone().at(position))?;
                self.bullets.insert(body, Bullet { position, velocity: 200.0 * Vec2::from_angle(angle), gun });
            }
        }
        Ok(())
    }
}

impl Scene for Storm {
    fn help(&self) -> &'static str {
        "Mouse: fly   Up, Down: more or fewer bullets"
    }

    fn status(&self) -> String {
        let (bullets, rate, blocked, hits) =
            (self.bullets.len(), self.arms * GUNS.len() as u32, self.blocked, self.hits);
        format!("{bullets} bullets, {rate} new a tick: {blocked} blocked by shields, {hits} hit the ship")
    }

    fn input(&mut self) -> Result {
        self.arms = (self.arms as f32 * 2f32.powi(view::up_or_down())).clamp(1.0, 128.0) as u32;
        if STAGE.contains(view::mouse()) {
            self.world.teleport(self.ship, view::mouse())?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result {
        let seconds = self.world.tick() as f32 * TICK;
        self.fire(seconds)?;
        for &(shield, at) in &self.shields {
            self.world.set_pose(shield, Pose::new(at, 0.6 * seconds + at.x))?;
        }
        self.bullets.retain(|&body, bullet| STAGE.contains(bullet.position) || self.world.remove(body).is_none());
        for (&body, bullet) in &mut self.bullets {
            bullet.position += bullet.velocity * TICK;
            self.world.set_position(body, bullet.position)?;
        }
        self.world.step();
        for contact in self.world.began().between(BULLET, SHIELD | SHIP) {
            if self.world.remove(contact.a()).is_some() {
                self.bullets.remove(&contact.a());
                *(if contact.b() == self.ship { &mut self.hits } else { &mut self.blocked }) += 1;
            }
        }
        Ok(())
    }

    fn draw(&self) {
        self.bullets.values().for_each(|bullet| view::dot(bullet.position, 2.0, view::colour(COLOURS[bullet.gun])));
        let is_hurt = self.world.last_hit(self.ship).is_some_and(|hit| self.world.tick() - hit.tick() < 6);
        let ship = view::colour(if is_hurt { LineKind::Contact } else { LineKind::Moving });
        self.world.draw(Drawing::default().contacts(false), |line| match line.kind() {
            LineKind::Fixed => view::stroke(line.start(), line.end(), 3.0, view::TEXT),
            _ if line.body() == Some(self.ship) => view::stroke(line.start(), line.end(), 3.0, ship),
            _ => {}
        });
    }
}
