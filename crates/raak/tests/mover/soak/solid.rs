//! The soak's own geometry, which shares no code with raak. In the plane, z is 0.

pub use glam::DVec3;

pub fn wide(point: &[f32]) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|k| point.get(k).map_or(0.0, |&x| x.into())))
}

/// The hull of some points, swept round a ball and a disc.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    pub points: Vec<DVec3>,
    pub radius: f64,
    /// The disc's axis, as long as its radius.
    pub disc: DVec3,
}

impl Solid {
    pub fn of<const N: usize>(points: &[[f32; N]], radius: f32) -> Self {
        Self { points: points.iter().map(|point| wide(point)).collect(), radius: radius.into(), disc: DVec3::ZERO }
    }

    pub fn placed(&self, turn: impl Fn(DVec3) -> DVec3, position: DVec3) -> Self {
        Self {
            points: self.points.iter().map(|&point| turn(point) + position).collect(),
            disc: turn(self.disc),
            ..*self
        }
    }

    pub fn moved(&self, by: DVec3) -> Self {
        self.placed(|point| point, by)
    }

    /// A copy with about `by` taken off every side.
    pub fn shrunk(&self, by: f64) -> Self {
        if self.radius > by {
            return Self { radius: self.radius - by, ..self.clone() };
        }
        let centre = self.points.iter().sum::<DVec3>() / self.points.len() as f64;
        let [min, max] = self.bounds();
        let width = (max - min).to_array().into_iter().filter(|&side| side > 0.0).fold(f64::INFINITY, f64::min);
        let factor = 1.0 - 3.0 * by / width;
        self.moved(-centre).placed(|point| point * factor, centre)
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        [-1.0, 1.0].map(|side| DVec3::AXES.map(|axis| self.furthest(axis * side).dot(axis) + side * self.radius).into())
    }

    /// Without the ball.
    fn furthest(&self, way: DVec3) -> DVec3 {
        let point = self.points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap();
        point + self.disc.cross(way).cross(self.disc).normalize_or_zero() * self.disc.length()
    }

    /// The distance, at most 0 for an overlap, by Wolfe's method for the point of a hull that is nearest to the origin.
    pub fn gap(&self, other: &Self) -> f64 {
        let lowest = |way: DVec3| self.furthest(-way) - other.furthest(way);
        let (mut corners, mut nearest, mut bound) = (vec![lowest(DVec3::X)], lowest(DVec3::X), 0.0);
        for _ in 0..100 {
            let (next, length) = (lowest(nearest), nearest.length());
            bound = f64::max(bound, next.dot(nearest) / length);
            if corners.len() == 4 || length - bound <= 1e-9 * length {
                break;
            }
            let subsets = (0..1 << corners.len()).map(|set: usize| {
                let some = corners.iter().enumerate().filter(|(k, _)| set >> k & 1 == 1).map(|(_, &corner)| corner);
                some.chain([next]).collect::<Vec<_>>()
            });
            let found = subsets.filter_map(|subset| Some((nearest_within(&subset)?, subset)));
            match found.min_by(|a, b| a.0.length().total_cmp(&b.0.length())) {
                Some(better) if better.0.length() < length => (nearest, corners) = better,
                _ => break,
            }
        }
        bound - self.radius - other.radius
    }
}

/// The origin's foot on the span of up to four points, if it lies between them.
fn nearest_within(corners: &[DVec3]) -> Option<DVec3> {
    let edge = |k: usize| corners[k] - corners[0];
    let (foot, weights) = match corners.len() {
        1 => (corners[0], DVec3::ZERO),
        2 => {
            let share = -corners[0].dot(edge(1)) / edge(1).length_squared();
            (corners[0] + edge(1) * share, DVec3::X * share)
        }
        count => {
            let third = if count == 3 { edge(1).cross(edge(2)) } else { edge(3) };
            let basis = glam::DMat3::from_cols(edge(1), edge(2), third);
            let weights = (basis.determinant() != 0.0).then(|| basis.inverse() * -corners[0])?;
            if count == 3 { (third * -weights.z, weights.with_z(0.0)) } else { (DVec3::ZERO, weights) }
        }
    };
    (weights.min_element() >= 0.0 && weights.element_sum() <= 1.0).then_some(foot)
}

#[test]
fn the_gaps_are_those_of_arithmetic() {
    let square = Solid::of(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], 0.0);
    let cylinder = Solid { disc: DVec3::Y, ..Solid::of(&[[0.0, -1.0, 0.0], [0.0, 1.0, 0.0]], 0.0) };
    for (a, b, gap) in [
        (&square, square.moved(DVec3::new(4.0, 5.0, 0.0)), 5.0),
        (&square, square.moved(DVec3::new(0.3, 0.9, 0.0)), 0.0),
        (&square, Solid::of(&[[0.5, 3.0]], 0.5), 1.5),
        (&cylinder, Solid::of(&[[2.4, 5.0, 3.2]], 0.0), 5.0),
    ] {
        assert!((a.gap(&b) - gap).abs() < 1e-6, "{b:?} {}", a.gap(&b));
    }
}
