//! Convex shapes as lists of points in f64, with slow answers that share no method with the crate.

use fastrand::Rng;
use glam::{DQuat, DVec3, Vec3};
use raak_narrow::d3::{D3, Manifold, Pose, Shape};
use raak_narrow::internal::{Geometry, Placed};

/// The hull of `points`, grown by a ball of `radius` and by a disc whose normal is as long as its radius.
#[derive(Clone, Debug)]
pub struct Model {
    pub points: Vec<DVec3>,
    pub radius: f64,
    pub disc: DVec3,
}

/// A shape at a pose, and its model in world space.
#[derive(Clone, Debug)]
pub struct Body {
    pub shape: Shape,
    pub pose: Pose,
    pub model: Model,
}

pub fn wide(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

impl Model {
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        Self { points: points.into_iter().collect(), radius: 0.0, disc: DVec3::ZERO }
    }

    pub fn at(&self, pose: &Pose) -> Self {
        let turn = DQuat::from_array(pose.rotation().map(f64::from)).normalize();
        let points = self.points.iter().map(|&point| turn * point + wide(pose.position())).collect();
        Self { points, radius: self.radius, disc: turn * self.disc }
    }

    pub fn height(&self, direction: DVec3) -> f64 {
        let top = self.points.iter().map(|point| point.dot(direction)).fold(f64::MIN, f64::max);
        top + self.radius + self.disc.cross(direction).length()
    }

    pub fn separation(&self, other: &Self, direction: DVec3) -> f64 {
        let direction = direction.normalize();
        -other.height(-direction) - self.height(direction)
    }

    fn lines(&self) -> impl Iterator<Item = DVec3> {
        (0..self.points.len()).flat_map(move |i| self.points[..i].iter().map(move |&point| point - self.points[i]))
    }

    /// The signed distance: the greatest separation along any direction that corners and edges define. With a cylinder
    /// those are not all, so it climbs from the best of them and may fall short.
    pub fn gap(&self, other: &Self) -> f64 {
        let lines: Vec<_> =
            self.lines().chain(other.lines()).chain([self.disc, other.disc, DVec3::X, DVec3::Y]).collect();
        let mut best = (f64::MIN, DVec3::X);
        let offer = |best: &mut (f64, DVec3), direction: DVec3| {
            for direction in direction.try_normalize().into_iter().flat_map(|unit| [unit, -unit]) {
                let separation = self.separation(other, direction);
                if separation > best.0 {
                    *best = (separation, direction);
                }
            }
        };
        for (i, &line) in lines.iter().enumerate() {
            offer(&mut best, line);
            lines[..i].iter().for_each(|&second| offer(&mut best, line.cross(second)));
        }
        for between in self.points.iter().flat_map(|&from| other.points.iter().map(move |&to| to - from)) {
            offer(&mut best, between);
            lines.iter().for_each(|&line| offer(&mut best, line.cross(between).cross(line)));
        }
        if self.disc != DVec3::ZERO || other.disc != DVec3::ZERO {
            let rng = &mut Rng::with_seed(0);
            for step in 0..1500 {
                let nearby = best.1 + scatter(rng, 4.0 * 0.99f32.powi(step)).as_dvec3();
                offer(&mut best, nearby);
            }
        }
        best.0
    }

    pub fn gap_to(&self, point: DVec3) -> f64 {
        if self.disc == DVec3::ZERO {
            return self.gap(&Self::of([point]));
        }
        let (axis, arm) = (self.disc.normalize(), point - self.points[0].midpoint(self.points[1]));
        let past_cap = arm.dot(axis).abs() - 0.5 * self.points[0].distance(self.points[1]);
        let past_side = arm.cross(axis).length() - self.disc.length();
        if past_cap > 0.0 && past_side > 0.0 { past_cap.hypot(past_side) } else { past_cap.max(past_side) }
    }
}

impl Body {
    pub fn point(pose: Pose) -> Self {
        Self { shape: Shape::point(), pose, model: Model::of([wide(pose.position())]) }
    }

    pub fn placed(&self) -> Placed<'_, D3> {
        Placed::whole(&self.shape, self.pose)
    }

    pub fn contact(&self, other: &Self, margin: f32) -> Option<Manifold> {
        D3::contact(self.placed(), other.placed(), margin).map(|raw| raw.wrapped())
    }
}

pub fn scatter(rng: &mut Rng, most: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * most))
}

/// How the numbers of a scene are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub unit: f32,
    pub centre: Vec3,
    /// Whole numbers and quarter turns, where shapes touch exactly.
    pub lattice: bool,
}

pub const SETTINGS: [Setting; 5] = [
    Setting { unit: 1.0, centre: Vec3::ZERO, lattice: false },
    Setting { unit: 100.0, centre: Vec3::ZERO, lattice: false },
    Setting { unit: 1.0, centre: Vec3::new(9000.0, -700.0, 20_000.0), lattice: false },
    Setting { unit: 1.0, centre: Vec3::ZERO, lattice: true },
    Setting { unit: 1.0, centre: Vec3::new(-4096.0, 100.0, 5000.0), lattice: true },
];

impl Setting {
    /// What f32 may lose of a length within the scene.
    pub fn fine(&self) -> f64 {
        2e-6 * f64::from(self.unit)
    }

    /// What it may lose of a position.
    pub fn coarse(&self) -> f64 {
        2.0 * self.fine() + f64::from(2.0 * f32::EPSILON * self.centre.length())
    }

    pub fn vector(&self, rng: &mut Rng, most: f32) -> Vec3 {
        if self.lattice { scatter(rng, most + 0.49).round() } else { scatter(rng, most * self.unit) }
    }

    pub fn pose(&self, rng: &mut Rng, most: f32) -> Pose {
        let quarter_turns = [[0., 0., 0., 1.], [1., 0., 0., 1.], [0., 1., 0., -1.], [0., 0., 1., 1.], [1.; 4]];
        let rotation = match (self.lattice, rng.u8(..6)) {
            (true, _) | (_, 0) => quarter_turns[rng.usize(..5)],
            (_, 1) => [0.0, rng.f32() - 0.5, 0.0, 0.3],
            (_, 2) => scatter(rng, 1e-6).extend(1.0).into(),
            _ => scatter(rng, 1.0).extend(rng.f32()).into(),
        };
        let spread = if rng.u8(..20) == 0 { 0.0 } else { most };
        Pose::new(self.centre + self.vector(rng, spread), rotation)
    }

    /// Any convex shape, and its model in its own frame.
    pub fn shape(&self, rng: &mut Rng) -> (Shape, Model) {
        let size = self.vector(rng, 2.0).abs();
        let (radius, upright) = (f64::from(size.x), [-0.5, 0.5].map(|side| DVec3::Y * f64::from(side * size.y)));
        let (shape, model) = match rng.u8(..8) {
            0 => (Shape::sphere(size.x), Model { radius, ..Model::of([DVec3::ZERO]) }),
            1 | 2 => {
                let corner = |i: u8| DVec3::from([1, 2, 4].map(|bit| if i & bit == 0 { -0.5 } else { 0.5 }));
                (Shape::cuboid(size.x, size.y, size.z), Model::of((0..8).map(|i| corner(i) * size.as_dvec3())))
            }
            3 => {
                let ends = if rng.bool() { upright } else { [(); 2].map(|()| self.vector(rng, 1.0).as_dvec3()) };
                let radius = if rng.u8(..4) == 0 { 0.0 } else { 0.5 * radius };
                (
                    Shape::capsule(ends[0].as_vec3(), ends[1].as_vec3(), radius as f32),
                    Model { radius, ..Model::of(ends) },
                )
            }
            4 | 5 => (Shape::cylinder(size.x, size.y), Model { disc: DVec3::Y * radius, ..Model::of(upright) }),
            _ => {
                let points: Vec<_> = (0..rng.usize(1..9)).map(|_| self.vector(rng, 1.0)).collect();
                (Shape::hull(&points), Model::of(points.iter().map(|point| point.as_dvec3())))
            }
        };
        (shape.unwrap(), model)
    }

    pub fn body(&self, rng: &mut Rng, spread: f32) -> Body {
        let ((shape, model), pose) = (self.shape(rng), self.pose(rng, spread));
        Body { model: model.at(&pose), shape, pose }
    }
}

/// Runs a check `count` times in each setting. `RAAK_SOAK=100` runs it a hundred times as often.
pub fn for_all(count: u64, check: impl Fn(&Setting, &mut Rng)) {
    let times = std::env::var("RAAK_SOAK").map_or(1, |times| times.parse().unwrap());
    for (setting, first) in SETTINGS.iter().zip((0..).step_by(1 << 24)) {
        (first..first + count * times).for_each(|seed| check(setting, &mut Rng::with_seed(seed)));
    }
}
