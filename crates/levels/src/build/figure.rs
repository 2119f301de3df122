//! Shapes as the editors describe them: in pixels, with +y down and angles clockwise.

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
            Form::Tile(stamp) => stamp.picture.weight,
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

fn narrow(pair: [f64; 2]) -> [f32; 2] {
    pair.map(|value| value as f32)
}

/// A tile of a tileset, with the collision shapes that were drawn on it.
pub(crate) struct Picture {
    pub size: [f64; 2],
    /// From its top left corner.
    parts: Vec<Figure>,
    weight: u64,
}

impl Picture {
    pub fn new(size: [f64; 2], parts: Vec<Figure>) -> Self {
        Self { size, weight: parts.iter().map(Figure::weight).fold(4, u64::saturating_add), parts }
    }

    pub fn has_shapes(&self) -> bool {
        !self.parts.is_empty()
    }

    /// Its collision shapes, or else its rectangle, around its middle.
    fn shape(&self) -> Result<Shape, Error> {
        let placed = |part: &Figure| {
            let centre = [0, 1].map(|k| part.centre()[k] - 0.5 * self.size[k]);
            let shape = part.shape().map_err(|error| part.fault_in_place().unwrap_or(error))?;
            shape.offset(Pose::new(narrow(centre), part.radians()))
        };
        match &self.parts[..] {
            [] => Shape::rect(self.size[0] as f32, self.size[1] as f32),
            [only] => placed(only),
            parts => {
                let parts = parts.iter().map(|part| Ok((placed(part)?, Pose::IDENTITY)));
                Shape::compound(&parts.collect::<Result<Vec<_>, Error>>()?)
            }
        }
    }
}

/// A picture as one cell or tile object draws it.
#[derive(Clone)]
pub(crate) struct Stamp {
    pub picture: Arc<Picture>,
    /// The tileset's drawing offset, which scales but does not flip.
    pub offset: [f64; 2],
    pub keeps_aspect: bool,
    /// Comes before the two flips.
    pub transposes: bool,
    pub flips: [bool; 2],
}

impl Stamp {
    pub fn weight(&self) -> u64 {
        self.picture.weight
    }

    /// Its shape when it is drawn at this size, around the middle of that box.
    pub fn shape(&self, size: [f64; 2]) -> Result<Shape, Error> {
        let mut scale = [0, 1].map(|k| size[k] / self.picture.size[k]);
        if self.keeps_aspect {
            scale = [scale[0].min(scale[1]); 2];
        }
        let mut shape = self.picture.shape()?.scaled(narrow(scale))?;
        // A transposed picture keeps the bottom left corner of its box.
        let mut slip = 0.0;
        if self.transposes {
            shape = shape.offset(Pose::from_cos_sin([0.0; 2], [0.0, 1.0]))?.mirrored();
            slip = 0.5 * (size[1] - size[0]);
        }
        let signs = self.flips.map(|flips| if flips { -1.0 } else { 1.0 });
        shape.scaled(signs)?.offset(narrow([0, 1].map(|k| self.offset[k] * scale[k] + slip)))
    }
}
