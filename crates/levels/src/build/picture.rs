//! Tiles with collision shapes, and how cells and tile objects draw them.

use super::figure::{Figure, narrow};
use raak::{Error, Pose, Shape};
use std::sync::Arc;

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
