//! Smooth motion, as in a game: bodies keep their speed and spin for many ticks, and bounce off the scene's walls.

use super::*;

#[derive(Clone, Copy, Debug)]
pub struct Flight {
    velocity: Vector,
    angle: f32,
    spin: f32,
    /// The body moves while this is below the share of moving bodies, so the same ones keep moving.
    laziness: f32,
}

/// What disturbs straight flight. The speeds are shares of the regime's stride.
#[derive(Clone, Copy, Debug)]
pub struct Weather {
    pub gravity: f32,
    pub jitter: f32,
    /// The most radians a tick.
    pub spin: f32,
    /// The chance that a body takes a new course in a tick.
    pub swerves: f32,
    /// The chance that all speeds change at once in a tick, as after a long frame.
    pub gusts: f32,
}

impl Weather {
    pub const CALM: Self = Self { gravity: 0.0, jitter: 0.0, spin: 0.0, swerves: 0.0, gusts: 0.0 };
}

impl Regime {
    pub fn fly(&self, weather: Weather, rng: &mut Rng, model: &mut Model, share: f32) -> Vec<Edit> {
        let pace = if rng.f32() < weather.gusts { rng.choice([-1.0, 0.0, 0.5, 4.0]).unwrap() } else { 1.0 };
        let mut poses = Vec::new();
        for (&id, body) in model.bodies.iter_mut().filter(|(_, body)| !body.is_fixed) {
            let flight = body.flight.get_or_insert_with(|| Flight {
                velocity: self.offset(rng, self.stride),
                angle: 6.0 * rng.f32(),
                spin: weather.spin * (2.0 * rng.f32() - 1.0),
                laziness: rng.f32(),
            });
            if flight.laziness >= share {
                continue;
            }
            if rng.f32() < weather.swerves {
                flight.velocity = self.offset(rng, self.stride);
            }
            flight.velocity[1] -= weather.gravity * self.stride * self.unit;
            let way = plus(flight.velocity.map(|x| x * pace), self.offset(rng, weather.jitter * self.stride));
            let position = plus(body.pose.position(), way);
            for (k, from_centre) in minus(position, self.centre()).into_iter().enumerate() {
                if from_centre.abs() > self.half_side() * self.unit {
                    flight.velocity[k] = -flight.velocity[k].copysign(from_centre);
                }
            }
            flight.angle += flight.spin * pace;
            let pose = if flight.spin == 0.0 { moved_to(body.pose, position) } else { turned(position, flight.angle) };
            poses.push((id, pose));
        }
        let translates = rng.f32() < self.translating;
        let one_by_one = |(id, pose): (BodyId, Pose)| match weather.spin > 0.0 {
            true => Edit::Change(id, Change::Pose(pose)),
            false if translates => {
                Edit::Change(id, Change::Translate(minus(pose.position(), model.bodies[&id].pose.position())))
            }
            false => Edit::Change(id, Change::Position(pose.position())),
        };
        if self.edits == 0 && rng.bool() {
            vec![Edit::Poses(poses)]
        } else {
            poses.into_iter().map(one_by_one).collect()
        }
    }
}
