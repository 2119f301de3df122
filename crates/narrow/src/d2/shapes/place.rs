//! Shapes made from others by moving, turning, scaling and mirroring.

use super::instance::Instance;
use super::shape::{Kind, MAX_CORNERS, Shape};
use crate::check::Shown;
use crate::d2::affine::{Affine, Isometry};
use crate::d2::pose::Pose;
use crate::error::error;
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use glam::{DVec2, Vec2};

impl Shape {
    /// This shape, moved to `pose` within its own frame. A position is a pose. A tile map or a mask can be moved, but
    /// is turned by its body's pose instead.
    ///
    /// Like [`scaled`](Self::scaled) and [`mirrored`](Self::mirrored), it shares the storage of a large shape.
    pub fn offset(&self, pose: impl Into<Pose>) -> Result<Self, Error> {
        let pose = pose.into();
        pose.check()?;
        self.mapped(&Affine::of(&Isometry::of(&pose)))
    }

    /// This shape, scaled about its origin along x and y. A negative factor mirrors it, and parts keep their numbers.
    ///
    /// Factors of unequal size turn curves into edges, within a thousandth of their radius.
    pub fn scaled(&self, factors: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let factors = check::point("scale", Vec2::from(factors.into()))?;
        if factors.x == 0.0 || factors.y == 0.0 {
            return Err(error(
                ErrorKind::InvalidValue,
                format_args!("scale is {}; use factors other than 0", Shown(factors)),
            ));
        }
        self.mapped(&Affine::scaling(factors.as_dvec2()))
    }

    /// This shape with x negated, as a sprite that turns round. Parts keep their numbers.
    pub fn mirrored(&self) -> Self {
        self.mapped(&Affine::scaling(DVec2::new(-1.0, 1.0)))
            .expect("mirroring rounds nothing, so the shape stays valid")
    }

    pub(crate) fn mapped(&self, map: &Affine) -> Result<Self, Error> {
        if *map == Affine::IDENTITY {
            return Ok(self.clone());
        }
        let (source, own) = self.source();
        let whole = Affine::from_columns(map.after(&own).columns());
        let convex = source.convex(&Isometry::IDENTITY);
        match (&source.0, convex) {
            (Kind::Rect { half }, _) if map.origin == DVec2::ZERO && map.keeps_axes() => {
                Ok(Self::block(check::point("corner", map.rounded_point(*half).abs())?))
            }
            (Kind::Tiles(tiles), _) if map.x.y == 0.0 && map.y.x == 0.0 => {
                Ok(Self(Kind::Tiles(Arc::new(tiles.mapped(DVec2::new(map.x.x, map.y.y), map.origin)?))))
            }
            (Kind::Tiles(_), _) => Err(self.wrong("be turned within its frame", "the body's pose")),
            (_, Some(convex)) if !source.is_large() || (convex.radius > 0.0 && whole.even_scale().is_none()) => {
                let (corners, radius) = convex.baked(&map.after(&own));
                check::count("polygon", "corners", corners.len(), 1, MAX_CORNERS)?;
                corners.iter().try_for_each(|&corner| check::point("corner", corner).map(drop))?;
                Ok(Self::of_corners(&corners, check::size("radius", radius)?))
            }
            _ if whole == Affine::IDENTITY => Ok(source.clone()),
            _ => Instance::build(source, whole),
        }
    }
}
