//! Tiles with collision shapes, and how cells and tile objects draw them.

use super::built::{Built, narrow};
use super::figure::Figure;
use crate::error::{Result, refused};
use crate::note::Log;
use raak::{Pose, Shape};
use std::cell::OnceCell;
use std::rc::Rc;

/// The collision shapes that were drawn on a tile, or some of them.
pub(crate) struct Picture {
    /// From its top left corner.
    parts: Vec<Figure>,
    weight: u64,
    /// Built on first use, so that a tile that is never placed costs nothing and cannot fail.
    built: OnceCell<Result<Option<Built>>>,
}

impl Picture {
    pub fn new(parts: Vec<Figure>) -> Rc<Self> {
        let weight = parts.iter().map(Figure::weight).fold(4, u64::saturating_add);
        Rc::new(Self { weight, parts, built: OnceCell::new() })
    }

    pub fn has_shapes(&self) -> bool {
        !self.parts.is_empty()
    }

    /// Its collision shapes, or else its rectangle, around its middle.
    fn shape(&self, size: [f64; 2], log: &Log) -> Result<Option<Built>> {
        if self.parts.is_empty() {
            return Ok(Some(Built { shape: Shape::rect(size[0] as f32, size[1] as f32).map_err(refused)?, weight: 4 }));
        }
        let placed = |part: &Figure| {
            let pose = Pose::new(narrow(part.centre()), part.radians());
            part.shape(log)?.map(|built| built.map(|shape| shape.offset(pose))).transpose()
        };
        let build =
            || Built::join(self.parts.iter().filter_map(|part| placed(part).transpose()).collect::<Result<_>>()?);
        let centred = |built: Built| built.map(|shape| shape.offset(narrow(size.map(|side| -0.5 * side))));
        self.built.get_or_init(build).clone()?.map(centred).transpose()
    }
}

/// A picture as one cell or tile object draws it.
#[derive(Clone)]
pub(crate) struct Stamp {
    pub picture: Rc<Picture>,
    /// Of the tile's image.
    pub size: [f64; 2],
    /// The tileset's drawing offset, which scales but does not flip.
    pub offset: [f64; 2],
    pub keeps_aspect: bool,
    /// Comes before the two flips.
    pub transposes: bool,
    pub flips: [bool; 2],
    /// Sixths of a turn after the flips, up to three.
    pub sixths: usize,
}

impl Stamp {
    pub fn upright(picture: Rc<Picture>, size: [f64; 2], offset: [f64; 2]) -> Self {
        Self { picture, size, offset, keeps_aspect: false, transposes: false, flips: [false; 2], sixths: 0 }
    }

    pub fn weight(&self) -> u64 {
        self.picture.weight
    }

    /// Its shape when it is drawn at this size, around the middle of that box.
    pub fn shape(&self, size: [f64; 2], log: &Log) -> Result<Option<Built>> {
        const SIN_60: f32 = 0.866_025_4;
        let mut scale = [0, 1].map(|k| size[k] / self.size[k]);
        if self.keeps_aspect {
            scale = [scale[0].min(scale[1]); 2];
        }
        let drawn = |shape: &Shape| {
            let mut shape = shape.scaled(narrow(scale))?;
            // A transposed picture keeps the bottom left corner of its box.
            let mut slip = 0.0;
            if self.transposes {
                shape = shape.offset(Pose::from_cos_sin([0.0; 2], [0.0, 1.0]))?.mirrored();
                slip = 0.5 * (size[1] - size[0]);
            }
            let turn = [[1.0, 0.0], [0.5, SIN_60], [-0.5, SIN_60], [-1.0, 0.0]][self.sixths];
            let pose = Pose::from_cos_sin(narrow([0, 1].map(|k| self.offset[k] * scale[k] + slip)), turn);
            shape.scaled(self.flips.map(|flips| if flips { -1.0 } else { 1.0 }))?.offset(pose)
        };
        self.picture.shape(self.size, log)?.map(|built| built.map(drawn)).transpose()
    }
}
