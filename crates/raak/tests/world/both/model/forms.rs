//! Random shapes, with what the rules say of each.

use super::*;

#[derive(Clone, Debug)]
pub struct Form {
    pub shape: Shape,
    /// The least and the most that the rules allow.
    pub thickness: [f32; 2],
    pub is_convex: bool,
    /// Whether it is convex, and the same on both sides of its middle.
    pub is_symmetric: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shapes {
    Balls,
    Simple,
    /// Whole numbers across, so that edges and corners meet exactly.
    Whole,
    Slender,
    All,
}

impl Form {
    fn symmetric(shape: Shape, width: f32) -> Self {
        Self { shape, thickness: [width; 2], is_convex: true, is_symmetric: true }
    }

    fn ball(radius: f32) -> Self {
        Self::symmetric(ball(radius), 2.0 * radius)
    }

    fn block(sides: Vector) -> Self {
        Self::symmetric(block(sides), sides.into_iter().fold(f32::MAX, f32::min))
    }

    fn capsule(a: Vector, b: Vector, radius: f32) -> Self {
        Self::symmetric(Shape::capsule(a, b, radius).unwrap(), 2.0 * radius)
    }

    fn hull(points: &[Vector]) -> Self {
        let width = least_width(points);
        Self {
            shape: Shape::hull(points).unwrap(),
            thickness: [0.4 * width, width],
            is_convex: true,
            is_symmetric: false,
        }
    }

    fn concave((shape, thickness): (Shape, [f32; 2])) -> Self {
        Self { shape, thickness, is_convex: false, is_symmetric: false }
    }
}

/// A hull is narrowest across a direction that is square to two edges; in the plane, one of them is the z axis.
fn least_width(points: &[Vector]) -> f32 {
    let pairs = (0..points.len()).flat_map(|i| (0..i).map(move |j| minus(points[i], points[j])));
    let edges: Vec<[f32; 3]> = pairs.map(|edge| from_fn(|k| edge.get(k).copied().unwrap_or(0.0))).collect();
    let mut least = f32::MAX;
    for (at, p) in edges.iter().enumerate() {
        for q in if AXES == 2 { &[[0.0, 0.0, 1.0]] } else { &edges[..at] } {
            let across = from_fn(|k| p[(k + 1) % 3] * q[(k + 2) % 3] - p[(k + 2) % 3] * q[(k + 1) % 3]);
            let heights = points.iter().map(|&point| dot(point, across));
            let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)));
            least = least.min((high - low) / length(across));
        }
    }
    least
}

impl Regime {
    pub fn form(&self, rng: &mut Rng) -> Form {
        let size = self.unit * (0.6 + 0.6 * rng.f32()) * self.sizes.powf(rng.f32().powi(6));
        let kind = match self.shapes {
            Shapes::Balls => 0,
            Shapes::Simple => rng.u8(..3),
            Shapes::Whole => {
                let sides = from_fn(|_| rng.u8(..3) as f32 * 2.0);
                return if rng.u8(..4) == 0 { Form::ball(rng.u8(..2).into()) } else { Form::block(sides) };
            }
            Shapes::Slender if rng.u8(..6) == 0 => {
                let (end, radius) = (scatter(rng, 30.0 * size), 0.1 * size * f32::from(rng.u8(..2)));
                let plank = || Form::block(from_fn(|k| if k == 0 { 60.0 * size } else { 0.2 * size }));
                return if rng.bool() { Form::capsule(times(end, -0.5), end, radius) } else { plank() };
            }
            Shapes::Slender => rng.u8(..2),
            Shapes::All => rng.u8(..10),
        };
        let mut point = || scatter(rng, 0.6 * size);
        match kind {
            0 => Form::ball(0.5 * size),
            1 => Form::block(point().map(|x| x.abs() + 0.4 * size)),
            2 => Form::capsule(point(), point(), 0.25 * size),
            3 => Form::symmetric(Shape::segment(point(), point()).unwrap(), 0.0),
            4 => Form::symmetric(Shape::point(), 0.0),
            5 => Form::hull(&[(); 6].map(|()| point())),
            6 => Form::symmetric(ball(0.4 * size).offset(point()).unwrap(), 0.8 * size),
            7 => {
                let parts = [(ball(0.3 * size), point()), (block([0.5 * size; AXES]), point())];
                Form::concave((Shape::compound(&parts).unwrap(), [0.5 * size; 2]))
            }
            _ => {
                let (shape, thickness, is_convex) = rng.choice(own_forms()).unwrap();
                Form { is_convex, ..Form::concave((shape.scaled([size; AXES]).unwrap(), thickness.map(|x| x * size))) }
            }
        }
    }

    pub fn level(&self, rng: &mut Rng) -> Form {
        let size = self.unit * if self.layout == Layout::Grid { 2.0 } else { 1.0 + rng.f32() };
        Form::concave(levels::level(rng, size, self.features > 0))
    }
}

/// No less than the distance from the shape's origin to its furthest point.
pub fn radius_of(shape: &Shape) -> f32 {
    let bounds = shape.bounds([0.0; AXES]);
    let (min, max) = (bounds.min(), bounds.max());
    length(from_fn(|k| min[k].abs().max(max[k].abs())))
}

pub fn middle_of(shape: &Shape) -> Vector {
    let bounds = shape.bounds([0.0; AXES]);
    times(plus(bounds.min(), bounds.max()), 0.5)
}
