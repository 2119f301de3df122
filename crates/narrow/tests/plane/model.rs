//! Random convex shapes, and their gap by brute force in double precision.

use fastrand::Rng;
use glam::DVec2;
use raak_narrow::d2::{Pose, Shape};

pub fn wide(point: impl Into<[f32; 2]>) -> DVec2 {
    point.into().map(f64::from).into()
}

/// Random numbers: small integers and quarter turns on a lattice, or any floats.
pub struct Dice {
    pub rng: Rng,
    pub lattice: bool,
}

/// Runs a check on both kinds of numbers. `RAAK_SOAK=100` runs it a hundred times as often.
pub fn for_seeds(rounds: u64, mut check: impl FnMut(&mut Dice)) {
    let rounds = std::env::var("RAAK_SOAK").map_or(rounds, |factor| rounds * factor.parse::<u64>().unwrap());
    (0..rounds).for_each(|seed| check(&mut Dice { rng: Rng::with_seed(seed), lattice: seed % 2 == 0 }));
}

impl Dice {
    pub fn size(&mut self, most: i32) -> f32 {
        if self.lattice { self.rng.i32(0..=most) as f32 } else { self.rng.f32() * most as f32 }
    }

    pub fn point(&mut self, most: i32) -> [f32; 2] {
        [0; 2].map(|_| self.size(2 * most) - most as f32)
    }

    pub fn pose(&mut self, most: i32) -> Pose {
        Pose::new(self.point(most), self.size(4) * std::f32::consts::FRAC_PI_2)
    }

    pub fn model(&mut self) -> Model {
        let radius = if self.rng.bool() { self.size(2) } else { 0.0 };
        let ([x, y], count) = (self.point(3), self.rng.usize(1..24));
        let (shape, points, radius) = match self.rng.u8(..6) {
            0 => (Shape::circle(radius), vec![[0.0; 2]], radius),
            1 => (Shape::rect(2.0 * x.abs(), 2.0 * y.abs()), vec![[x, y], [-x, y], [-x, -y], [x, -y]], 0.0),
            2 => (Shape::capsule([x, y], [-x, -y], radius), vec![[x, y], [-x, -y]], radius),
            3 => {
                let points: Vec<_> = (0..1 + count % 3).map(|_| self.point(3)).collect();
                (Shape::rounded_polygon(&points, radius), points, radius)
            }
            _ => {
                let points: Vec<_> = (0..count).map(|_| self.point(3)).collect();
                (Shape::hull(&points), points, 0.0)
            }
        };
        Model { shape: shape.unwrap(), points, radius: radius.into() }
    }
}

/// A shape, and loose points whose hull is its core.
#[derive(Clone, Debug)]
pub struct Model {
    pub shape: Shape,
    pub points: Vec<[f32; 2]>,
    pub radius: f64,
}

impl Model {
    pub fn point() -> Self {
        Self { shape: Shape::point(), points: vec![[0.0; 2]], radius: 0.0 }
    }

    pub fn at(&self, pose: Pose) -> Vec<DVec2> {
        self.points.iter().map(|&point| wide(pose.position()) + wide(pose.cos_sin()).rotate(wide(point))).collect()
    }

    /// The gap along one direction, from this shape to the other.
    pub fn gap_along(&self, pose: Pose, other: &Self, other_pose: Pose, direction: DVec2) -> f64 {
        separation(&self.at(pose), &other.at(other_pose), direction) - self.radius - other.radius
    }

    /// The gap, or minus the depth: the best over every direction across two points of a shape or between the shapes.
    pub fn gap(&self, pose: Pose, other: &Self, other_pose: Pose) -> f64 {
        let (a, b) = (self.at(pose), other.at(other_pose));
        let spans = |from: &[DVec2], to: &[DVec2]| {
            from.iter().flat_map(|&p| to.iter().map(move |&q| q - p)).collect::<Vec<_>>()
        };
        let across = [spans(&a, &a), spans(&b, &b)].concat().into_iter().map(DVec2::perp);
        let directions = across.chain(spans(&a, &b)).chain([DVec2::X]).filter_map(DVec2::try_normalize);
        directions.map(|direction| separation(&a, &b, direction)).fold(f64::MIN, f64::max) - self.radius - other.radius
    }

    pub fn gap_to_point(&self, pose: Pose, point: [f32; 2]) -> f64 {
        self.gap(pose, &Self::point(), point.into())
    }
}

fn separation(a: &[DVec2], b: &[DVec2], direction: DVec2) -> f64 {
    let furthest = |points: &[DVec2], way: DVec2| points.iter().map(|point| point.dot(way)).fold(f64::MIN, f64::max);
    -furthest(b, -direction) - furthest(a, direction)
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, context: &dyn std::fmt::Debug) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() <= 3e-5, "{found} for {expected}: {context:?}");
}
