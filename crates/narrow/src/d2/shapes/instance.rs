//! A shape that shares another's storage, and carries its own offset, mirror and scale.

use super::shape::{Kind, Shape};
use crate::d2::Aabb;
use crate::d2::affine::Affine;
use crate::d2::math::{length, reach_of};
use crate::digest::Digest;
use crate::error::error;
use crate::geometry::Spine;
use crate::scalar::{max, min};
use crate::tolerance::plane::{ROUNDED, SCALES};
use crate::{Error, ErrorKind, MAX_COORDINATE, check};
use alloc::sync::Arc;
use glam::Vec2;

/// Routines map a search into the source's frame, and what they find there back out. So the map need not keep angles,
/// and nothing is copied or indexed again.
#[derive(Debug)]
pub(crate) struct Instance {
    /// A large polygon, an outline, a chain or a compound. A polygon's curves stay round.
    pub source: Shape,
    /// Of numbers in single precision, and never the identity.
    pub map: Affine,
    /// Tight unless the map turns.
    pub bounds: Aabb,
    pub reach: f32,
    pub thickness: f32,
    pub fingerprint: u64,
}

impl Instance {
    /// Takes constant time, unless the shape comes near the limit of coordinates.
    pub fn build(source: &Shape, map: Affine) -> Result<Shape, Error> {
        let (own, [min_scale, max_scale]) = (source.own_bounds(), map.scales());
        if !(SCALES.contains(&min_scale) && SCALES.contains(&max_scale)) {
            let (low, high) = SCALES.into_inner();
            let message =
                format_args!("shape is scaled by {min_scale:e} to {max_scale:e} in all; use {low:e} to {high:e}");
            return Err(error(ErrorKind::LimitExceeded, message));
        }
        let furthest = |bounds: &Aabb| bounds.min.abs().max(bounds.max.abs());
        // A radius may already stick out past the limit.
        let (bounds, limit) = (map.bounds(&own), max(furthest(&own).max_element(), MAX_COORDINATE));
        if !map.origin.is_finite() {
            check::point("offset", map.origin.as_vec2())?;
        }
        if furthest(&bounds).max_element() > limit {
            let corner = furthest(&source.bounds_under(&map));
            if corner.max_element() > limit {
                check::point("corner", corner)?;
            }
        }
        let by_circle = ((length(map.origin) + max_scale * f64::from(source.reach())) as f32).next_up();
        Ok(Shape(Kind::Instance(Arc::new(Self {
            source: source.clone(),
            map,
            bounds,
            reach: min(by_circle, reach_of(&[furthest(&bounds)], 0.0) * (1.0 + ROUNDED)),
            thickness: (f64::from(source.thickness()) * map.even_scale().unwrap_or(min_scale)) as f32,
            fingerprint: Digest::new(7).word(source.fingerprint()).vectors(&map.columns()).0,
        }))))
    }

    /// The source's, if the map keeps it a capsule.
    pub fn spine(&self) -> Option<Spine<Vec2>> {
        let Spine { ends, radius } = self.source.spine()?;
        let radius = (f64::from(radius) * self.map.even_scale()?) as f32 + ROUNDED * self.reach;
        Some(Spine { ends: ends.map(|end| self.map.rounded_point(end)), radius })
    }
}
