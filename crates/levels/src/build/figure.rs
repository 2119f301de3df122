//! Shapes as the editors describe them: in pixels, with +y down and angles clockwise.

use super::Stamp;
use raak::{Error, Pose, Shape};
use std::sync::Arc;

/// How far an ellipse's polygon may be from it, as a share of its longer side.
const ELLIPSE_TOLERANCE: f32 = 1e-3;
/// What a curve counts for against the limit on points, since it may become a polygon.
const CURVE_WEIGHT: u64 = 64;

#[derive(Clone)]
pub(crate) enum Form {
    /// A point or text, which marks a place and never collides.
    Marker,
    Rect,
    Ellipse,
    Capsule,
    Polygon(Arc<[[f64; 2]]>),
    Polyline(Arc<[[f64; 2]]>),
    Tile(Stamp),
}

pub(crate) struct Figure {
    pub form: Form,
    /// What it is placed by and turns about.
    pub anchor: [f64; 2],
    /// Where in its box the anchor is, from 0 to 1.
    pub pivot: [f64; 2],
    pub size: [f64; 2],
    pub degrees: f64,
}

impl Figure {
    pub fn radians(&self) -> f32 {
        (self.degrees % 360.0).to_radians() as f32
    }

    /// The origin of its [`shape`](Self::shape).
    pub fn centre(&self) -> [f64; 2] {
        match self.form {
            Form::Polygon(_) | Form::Polyline(_) => self.anchor,
            _ => self.place([0, 1].map(|k| (0.5 - self.pivot[k]) * self.size[k])),
        }
    }

    /// A polygon's or a polyline's points, in place.
    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        let points = if let Form::Polygon(points) | Form::Polyline(points) = &self.form { &**points } else { &[] };
        points.iter().map(|&point| self.place(point))
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [cos, sin] = Pose::new([0.0; 2], self.radians()).cos_sin().map(f64::from);
        [self.anchor[0] + cos * x - sin * y, self.anchor[1] + sin * x + cos * y]
    }

    /// About how many points its shape has.
    pub fn weight(&self) -> u64 {
        match &self.form {
            Form::Marker | Form::Rect => 4,
            Form::Ellipse | Form::Capsule => CURVE_WEIGHT,
            Form::Polygon(points) | Form::Polyline(points) => 4.max(points.len() as u64),
            Form::Tile(stamp) => stamp.weight(),
        }
    }

    /// Its shape around its centre, not turned.
    pub fn shape(&self) -> Result<Shape, Error> {
        let [width, height] = narrow(self.size);
        match &self.form {
            Form::Marker => Ok(Shape::point()),
            Form::Rect => Shape::rect(width, height),
            Form::Ellipse => Shape::ellipse(width, height, ELLIPSE_TOLERANCE * width.max(height)),
            Form::Capsule => {
                let radius = 0.5 * width.min(height);
                let [x, y] = [0.5 * width - radius, 0.5 * height - radius];
                Shape::capsule([-x, -y], [x, y], radius)
            }
            Form::Polygon(points) => polygon(&points.iter().copied().map(narrow).collect::<Vec<_>>()),
            Form::Polyline(points) => polyline(&points.iter().copied().map(narrow).collect::<Vec<_>>()),
            Form::Tile(stamp) => stamp.shape(self.size),
        }
    }

    /// Why a polygon is not valid, in coordinates that can be found in the editor.
    pub fn fault_in_place(&self) -> Option<Error> {
        matches!(self.form, Form::Polygon(_)).then(|| polygon(&self.points().map(narrow).collect::<Vec<_>>()).err())?
    }
}

fn polygon(points: &[[f32; 2]]) -> Result<Shape, Error> {
    Shape::polygon(points).or_else(|_| Shape::outline(points))
}

/// A line that was begun and never drawn is a point.
fn polyline(points: &[[f32; 2]]) -> Result<Shape, Error> {
    match points {
        [first, rest @ ..] if rest.iter().all(|point| point == first) => Shape::point().offset(*first),
        _ => Shape::chain(points),
    }
}

pub(super) fn narrow(pair: [f64; 2]) -> [f32; 2] {
    pair.map(|value| value as f32)
}
