//! The shapes that a figure gives, and the skew that a map puts on them.

use crate::error::{Result, refused};
use raak::{Pose, Shape};

/// How an isometric or oblique map draws what was laid out square: the images of +x and +y.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Skew(pub [[f64; 2]; 2]);

impl Skew {
    pub const NONE: Self = Self([[1.0, 0.0], [0.0, 1.0]]);

    pub fn apply(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|k| x * self.0[0][k] + y * self.0[1][k])
    }
}

/// A shape, and about how many points it has.
#[derive(Clone)]
pub(crate) struct Built {
    pub shape: Shape,
    pub weight: u64,
}

impl Built {
    /// Part `k` of the whole is piece `k`, if there are several.
    pub fn join(mut pieces: Vec<Self>) -> Result<Option<Self>> {
        if pieces.len() <= 1 {
            return Ok(pieces.pop());
        }
        let weight = pieces.iter().map(|piece| piece.weight).sum();
        let parts: Vec<_> = pieces.into_iter().map(|piece| (piece.shape, Pose::IDENTITY)).collect();
        Ok(Some(Self { shape: Shape::compound(&parts).map_err(refused)?, weight }))
    }

    pub fn map(self, change: impl FnOnce(&Shape) -> std::result::Result<Shape, raak::Error>) -> Result<Self> {
        Ok(Self { shape: change(&self.shape).map_err(refused)?, ..self })
    }
}

pub(super) fn narrow(pair: [f64; 2]) -> [f32; 2] {
    pair.map(|value| value as f32)
}
