//! Drifting circles, the grid that sorts them, and what a tick costs.

use crate::stopwatch::Stopwatch;
use crate::view::{self, STAGE};
use crate::{Result, Scene, TICK};
use macroquad::prelude::*;
use raak::{Body, BodyId, Drawing, LineKind, Report, Shape, World};

const COUNTS: [usize; 8] = [100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000];
/// The share of the stage that the circles cover.
const COVER: f32 = 0.15;

struct Drifter {
    body: BodyId,
    position: Vec2,
    velocity: Vec2,
}

pub struct Swarm {
    world: World,
    drifters: Vec<Drifter>,
    radius: f32,
    count: usize,
    shows_grid: bool,
    report: Report,
    /// Times the writing of every position, and the step.
    stopwatch: Stopwatch,
}

impl Swarm {
    pub fn new() -> Result<Self> {
        Self::of(2, true)
    }

    fn of(count: usize, shows_grid: bool) -> Result<Self> {
        let radius = (COVER * STAGE.w * STAGE.h / (COUNTS[count] as f32 * std::f32::consts::PI)).sqrt();
        let (mut world, mut drifters, mut random) = (World::new(), Vec::new(), fastrand::Rng::with_seed(1));
        let circle = Shape::circle(radius)?;
        for _ in 0..COUNTS[count] {
            let position = STAGE.point() + vec2(random.f32(), random.f32()) * STAGE.size();
            let velocity = (vec2(random.f32(), random.f32()) - 0.5) * 16.0 * radius;
            drifters.push(Drifter { body: world.insert(Body::new(circle.clone()).at(position))?, position, velocity });
        }
        let report = world.step();
        Ok(Self { world, drifters, radius, count, shows_grid, report, stopwatch: Stopwatch::default() })
    }
}

impl Scene for Swarm {
    fn help(&self) -> &'static str {
        "Up, Down: more or fewer bodies   G: the grid's occupied cells"
    }

    fn status(&self) -> String {
        let (bodies, candidates, contacts) = (self.report.bodies(), self.report.candidates(), self.report.contacts());
        let (time, grid) = (&self.stopwatch, if self.shows_grid { "shown" } else { "hidden" });
        format!("{bodies} bodies, {time}, {candidates} candidates, {contacts} contacts, grid {grid}")
    }

    fn input(&mut self) -> Result {
        self.shows_grid ^= is_key_pressed(KeyCode::G);
        let count = self.count.saturating_add_signed(view::up_or_down() as isize).min(COUNTS.len() - 1);
        if count != self.count {
            *self = Self::of(count, self.shows_grid)?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result {
        for Drifter { position, velocity, .. } in &mut self.drifters {
            *position += *velocity * TICK;
            let is_out = position.cmplt(STAGE.point()) | position.cmpgt(STAGE.point() + STAGE.size());
            *velocity = Vec2::select(is_out, velocity.copysign(STAGE.center() - *position), *velocity);
        }
        self.stopwatch.time(|| {
            for drifter in &self.drifters {
                self.world.set_position(drifter.body, drifter.position)?;
            }
            self.report = self.world.step();
            Ok(())
        })
    }

    fn draw(&self) {
        self.world.draw(Drawing::default().shapes(false).contacts(false).cells(self.shows_grid), view::line);
        for drifter in &self.drifters {
            let is_touching = self.world.contacts_of(drifter.body).next().is_some();
            let kind = if is_touching { LineKind::Contact } else { LineKind::Moving };
            view::dot(drifter.position, self.radius, view::colour(kind));
        }
    }
}
