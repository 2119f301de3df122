//! Shapes as the editors describe them: in pixels, with +y down and angles clockwise.

use super::built::{Built, Skew, narrow};
use super::{Path, Stamp};
use crate::error::{Result, refused};
use crate::note::Log;
use raak::{Pose, Shape};
use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

/// How far an ellipse's polygon may be from it, as a share of its longer side.
const ELLIPSE_TOLERANCE: f32 = 1e-3;
/// What a curve counts for against the limit on points, since it may become a polygon.
const CURVE_WEIGHT: u64 = 64;
/// The edges of a quarter of a skewed curve, which keep it within that tolerance.
const QUARTER_STEPS: u8 = 15;

#[derive(Clone)]
pub(crate) enum Form {
    Point,
    /// Marks a place, and never collides.
    Text,
    Rect,
    Ellipse,
    Capsule,
    Path(Rc<Path>),
    Tile(Stamp),
}

#[derive(Clone)]
pub(crate) struct Figure {
    pub form: Form,
    /// What it is placed by and turns about.
    pub anchor: [f64; 2],
    /// Where in its box the anchor is, from 0 to 1.
    pub pivot: [f64; 2],
    /// A negative side reaches the other way from the anchor.
    pub size: [f64; 2],
    /// Comes before the turn.
    pub skew: Skew,
    pub degrees: f64,
}

impl Figure {
    pub fn radians(&self) -> f32 {
        (self.degrees % 360.0).to_radians() as f32
    }

    /// The origin of its [`shape`](Self::shape).
    pub fn centre(&self) -> [f64; 2] {
        match self.form {
            Form::Path(_) => self.anchor,
            _ => self.placing()([0, 1].map(|k| (0.5 - self.pivot[k]) * self.size[k])),
        }
    }

    /// A polygon's or a polyline's points, in place.
    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        let points = if let Form::Path(path) = &self.form { &*path.points } else { &[] };
        points.iter().copied().map(self.placing())
    }

    fn placing(&self) -> impl Fn([f64; 2]) -> [f64; 2] {
        let [cos, sin] = Pose::new([0.0; 2], self.radians()).cos_sin().map(f64::from);
        move |point| {
            let [x, y] = self.skew.apply(point);
            [self.anchor[0] + cos * x - sin * y, self.anchor[1] + sin * x + cos * y]
        }
    }

    /// About how many points its shape has, before it is built.
    pub fn weight(&self) -> u64 {
        match &self.form {
            Form::Point | Form::Text | Form::Rect => 4,
            Form::Ellipse | Form::Capsule => CURVE_WEIGHT,
            Form::Path(path) => 4.max(path.points.len() as u64),
            Form::Tile(stamp) => stamp.weight(),
        }
    }

    /// Its shape around its centre, not turned; `None` if it covers nothing. The caller has spent its weight.
    pub fn shape(&self, log: &Log) -> Result<Option<Built>> {
        let [width, height] = narrow(self.size.map(f64::abs));
        let (half, radius) = ([0.5 * width, 0.5 * height], 0.5 * width.min(height));
        let shape = match &self.form {
            Form::Tile(stamp) => return stamp.shape(self.size, log),
            Form::Path(path) => {
                let built = path.shape(self.skew, log)?;
                log.budget
                    .points
                    .spend(built.as_ref().map_or(0, |built| built.weight.saturating_sub(self.weight())))?;
                return Ok(built);
            }
            Form::Point | Form::Text => Ok(Shape::point()),
            Form::Rect if self.skew != Skew::NONE => self.skewed(half, [0.0; 2]),
            Form::Ellipse if self.skew != Skew::NONE => self.skewed(half, half),
            Form::Capsule if self.skew != Skew::NONE => self.skewed(half, [radius; 2]),
            Form::Rect => Shape::rect(width, height),
            Form::Ellipse => Shape::ellipse(width, height, ELLIPSE_TOLERANCE * width.max(height)),
            Form::Capsule => {
                let [x, y] = half.map(|half| half - radius);
                Shape::capsule([-x, -y], [x, y], radius)
            }
        };
        Ok(Some(Built { shape: shape.map_err(refused)?, weight: self.weight() }))
    }

    /// A box whose corners are quarters of an ellipse.
    fn skewed(&self, half: [f32; 2], radii: [f32; 2]) -> std::result::Result<Shape, raak::Error> {
        let steps = if radii == [0.0; 2] { 0 } else { QUARTER_STEPS };
        let corners = (0..=steps).flat_map(|step| {
            let way = Pose::new([0.0; 2], FRAC_PI_2 * (f32::from(step) / f32::from(QUARTER_STEPS))).cos_sin();
            let [x, y] = [0, 1].map(|k| f64::from(half[k] - radii[k] * (1.0 - way[k])));
            [[x, y], [-x, y], [-x, -y], [x, -y]]
        });
        Shape::hull(&corners.map(|corner| narrow(self.skew.apply(corner))).collect::<Vec<_>>())
    }
}
