//! The arena's `swarm` and `mixed`, in a cube.

use fastrand::Rng;
use std::f32::consts::PI;

/// The shapes' volume divided by the cube's. A sphere then has as many contacts as a circle of the arena does.
const COVERAGE: f32 = 0.15;

pub type Vec3 = [f32; 3];

#[derive(Clone)]
pub enum Shape {
    Sphere {
        radius: f32,
    },
    Cuboid {
        half: Vec3,
    },
    /// Along the y axis.
    Capsule {
        half_length: f32,
        radius: f32,
    },
    Hull {
        points: Vec<Vec3>,
    },
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: [f32; 4],
}

#[derive(Clone)]
pub struct Scene {
    pub shapes: Vec<Shape>,
    pub poses: Vec<Pose>,
    /// The move and the turn of each tick.
    motions: Vec<Pose>,
    half_side: f32,
}

const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

impl Scene {
    pub fn swarm(count: usize) -> Self {
        let rng = &mut Rng::with_seed(1);
        let shapes = (0..count).map(|_| Shape::Sphere { radius: between(rng, 0.4, 0.6) }).collect();
        Self::scatter(shapes, false, rng)
    }

    pub fn mixed(count: usize) -> Self {
        let rng = &mut Rng::with_seed(1);
        let shapes = (0..count).map(|index| Shape::random(index % 4, rng)).collect();
        Self::scatter(shapes, true, rng)
    }

    fn scatter(shapes: Vec<Shape>, spins: bool, rng: &mut Rng) -> Self {
        let half_side = 0.5 * (shapes.iter().map(Shape::volume).sum::<f32>() / COVERAGE).cbrt();
        let mut draw = |reach: f32, lean: f32| {
            let [x, y, z] = scatter(rng, lean);
            Pose { position: scatter(rng, reach), rotation: if spins { normalised([x, y, z, 1.0]) } else { UPRIGHT } }
        };
        let (poses, motions) = shapes.iter().map(|_| (draw(half_side, 3.0), draw(0.1, 0.015))).unzip();
        Self { shapes, poses, motions, half_side }
    }

    pub fn advance(&mut self) {
        for (pose, motion) in self.poses.iter_mut().zip(&mut self.motions) {
            for (place, speed) in pose.position.iter_mut().zip(&mut motion.position) {
                *speed = if (*place + *speed).abs() > self.half_side { -*speed } else { *speed };
                *place += *speed;
            }
            let ([x, y, z, w], [i, j, k, r]) = (motion.rotation, pose.rotation);
            pose.rotation = normalised([
                w * i + x * r + y * k - z * j,
                w * j - x * k + y * r + z * i,
                w * k + x * j - y * i + z * r,
                w * r - x * i - y * j - z * k,
            ]);
        }
    }
}

impl Shape {
    fn random(kind: usize, rng: &mut Rng) -> Self {
        let reach = between(rng, 0.5, 0.8);
        match kind {
            0 => Self::Sphere { radius: reach },
            1 => {
                let proportions = [1.0, between(rng, 0.5, 1.0), between(rng, 0.5, 1.0)];
                Self::Cuboid { half: normalised(proportions).map(|part| part * reach) }
            }
            2 => {
                let radius = reach * between(rng, 0.3, 0.6);
                Self::Capsule { half_length: reach - radius, radius }
            }
            _ => {
                // Eight to twelve points along a spiral round the sphere, each a little astray.
                let count = rng.usize(8..=12);
                let point = |index: usize| {
                    let height = (2 * index + 1) as f32 / count as f32 - 1.0;
                    let (sin, cos) = (2.4 * index as f32 + between(rng, -0.2, 0.2)).sin_cos();
                    let ring = (1.0 - height * height).sqrt();
                    [ring * cos, height, ring * sin].map(|part| part * reach)
                };
                Self::Hull { points: (0..count).map(point).collect() }
            }
        }
    }

    /// A hull counts as half of the sphere around it.
    fn volume(&self) -> f32 {
        let sphere = |radius: f32| 4.0 / 3.0 * PI * radius.powi(3);
        match self {
            Self::Sphere { radius } => sphere(*radius),
            Self::Cuboid { half } => 8.0 * half.iter().product::<f32>(),
            Self::Capsule { half_length, radius } => sphere(*radius) + 2.0 * half_length * PI * radius * radius,
            Self::Hull { points } => 0.5 * sphere(length(points[0])),
        }
    }
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn scatter(rng: &mut Rng, reach: f32) -> Vec3 {
    [(); 3].map(|()| between(rng, -reach, reach))
}

fn length<const N: usize>(vector: [f32; N]) -> f32 {
    vector.iter().map(|part| part * part).sum::<f32>().sqrt()
}

fn normalised<const N: usize>(vector: [f32; N]) -> [f32; N] {
    let length = length(vector);
    vector.map(|part| part / length)
}
