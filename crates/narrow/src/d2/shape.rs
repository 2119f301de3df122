use super::compound::Compound;
use super::contour::{Contour, Form};
use super::hull::{check_follows, hull_of};
use super::math::{most, turned_box};
use super::polygon::Polygon;
use super::tiles::Tiles;
use super::{Aabb, Bounds, Pose};
use crate::digest::Digest;
use crate::error::error;
use crate::vector::sqrt;
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec2;

/// Any shape in the plane, in its own frame. It is valid once built, and cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(super) Kind);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Ball {
        radius: f32,
    },
    /// Both half sizes are above 0.
    Rect {
        half: Vec2,
    },
    /// A capsule from `-half` to `half`.
    Rod {
        half: Vec2,
        radius: f32,
    },
    Polygon(Arc<Polygon>),
    Compound(Arc<Compound>),
    /// An outline or a chain.
    Contour(Arc<Contour>),
    /// A tile map or a mask.
    Tiles(Arc<Tiles>),
}

const _: () = assert!(size_of::<Shape>() <= 16 && size_of::<Pose>() == 16);

pub(super) const MAX_CORNERS: usize = 1024;

/// Below this, the square of a length loses digits.
pub(super) const LEAST_LENGTH: f32 = 1e-15;

impl Shape {
    /// The origin alone.
    pub const fn point() -> Self {
        Self(Kind::Ball { radius: 0.0 })
    }

    /// A circle around the origin. A radius of 0 gives a point.
    #[inline]
    pub fn circle(radius: f32) -> Result<Self, Error> {
        Ok(Self(Kind::Ball { radius: check::size("radius", radius)? }))
    }

    /// A rectangle around the origin, by its full width and height. Either may be 0.
    #[inline]
    pub fn rect(width: f32, height: f32) -> Result<Self, Error> {
        Ok(Self::block(Vec2::new(check::size("width", width)?, check::size("height", height)?) * 0.5))
    }

    /// All points within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>, radius: f32) -> Result<Self, Error> {
        let (a, b) = (check::point("end a", Vec2::from(a.into()))?, check::point("end b", Vec2::from(b.into()))?);
        let radius = check::size("radius", radius)?;
        Ok(Self::centred(a, b, radius).unwrap_or_else(|| Self::of_corners(hull_of(&[a, b]), radius)))
    }

    /// The line from `a` to `b`, which has no width.
    pub fn segment(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> Result<Self, Error> {
        Self::capsule(a, b, 0.0)
    }

    /// A convex polygon of up to 1,024 points in either winding. Repeated and collinear points are dropped, which may
    /// leave a segment or a point.
    pub fn polygon<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        Self::rounded_polygon(points, 0.0)
    }

    /// All points within `radius` of a convex [`polygon`](Self::polygon).
    pub fn rounded_polygon<P: Copy + Into<[f32; 2]>>(points: &[P], radius: f32) -> Result<Self, Error> {
        check::count("polygon", "points", points.len(), 1, MAX_CORNERS)?;
        let ring = checked_points(points)?;
        let corners = hull_of(&ring);
        check_follows(&ring, &corners)?;
        Ok(Self::of_corners(corners, check::size("radius", radius)?))
    }

    /// The smallest convex polygon around points in any order. It may have up to 1,024 corners.
    pub fn hull<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        let corners = hull_of(&checked_points(points)?);
        check::count("hull", "corners", corners.len(), 1, MAX_CORNERS)?;
        Ok(Self::of_corners(corners, 0.0))
    }

    /// The tight box around the shape at a pose.
    #[inline]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Bounds {
        let pose = pose.into();
        crate::Bounds(self.extent(pose.rotation).moved(pose.position))
    }

    #[inline]
    pub(super) fn block(half: Vec2) -> Self {
        match (half.x > 0.0, half.y > 0.0) {
            (true, true) => Self(Kind::Rect { half }),
            _ => Self::centred(-half, half, 0.0).unwrap_or(Self::point()),
        }
    }

    /// A capsule that is stored in place, if the origin is its middle.
    fn centred(a: Vec2, b: Vec2, radius: f32) -> Option<Self> {
        let half = if (a.x, a.y) < (b.x, b.y) { b } else { a } + Vec2::ZERO;
        if a != -b {
            None
        } else if half == Vec2::ZERO {
            Some(Self(Kind::Ball { radius }))
        } else {
            (half.abs().max_element() > LEAST_LENGTH).then_some(Self(Kind::Rod { half, radius }))
        }
    }

    /// `corners` is a hull.
    pub(super) fn of_corners(corners: Vec<Vec2>, radius: f32) -> Self {
        let in_place = match corners[..] {
            [a] => Self::centred(a, a, radius),
            [a, b] => Self::centred(a, b, radius),
            _ => None,
        };
        in_place.unwrap_or_else(|| Self(Kind::Polygon(Arc::new(Polygon::new(corners, radius)))))
    }

    #[inline]
    pub(super) fn extent(&self, rotation: Vec2) -> Aabb {
        let half = match &self.0 {
            Kind::Ball { radius } => Vec2::splat(*radius),
            Kind::Rect { half } => rotation.abs() * half.x + rotation.perp().abs() * half.y,
            Kind::Rod { half, radius } => rotation.rotate(*half).abs() + *radius,
            Kind::Polygon(polygon) => return polygon.extent(rotation),
            _ => return self.extent_of_parts(rotation),
        };
        Aabb { min: -half, max: half }
    }

    #[inline(never)]
    fn extent_of_parts(&self, rotation: Vec2) -> Aabb {
        match &self.0 {
            Kind::Compound(compound) => compound.envelope.extent(rotation),
            Kind::Contour(contour) => contour.envelope.extent(rotation),
            Kind::Tiles(tiles) => {
                let Aabb { min, max } = tiles.bounds;
                turned_box(&[min, max, min.with_x(max.x), max.with_x(min.x)], rotation)
            }
            _ => self.extent(rotation),
        }
    }

    /// The box around the shape in its own frame.
    pub(super) fn own_bounds(&self) -> Aabb {
        self.extent(Vec2::X)
    }

    #[inline]
    pub(super) fn is_convex(&self) -> bool {
        matches!(self.0, Kind::Ball { .. } | Kind::Rect { .. } | Kind::Rod { .. } | Kind::Polygon(_))
    }

    /// The error for a call that does not apply to this kind of shape.
    #[cold]
    pub(super) fn wrong(&self, deed: &str, remedy: &str) -> Error {
        let name = match &self.0 {
            Kind::Compound(_) => "a compound",
            Kind::Contour(contour) if contour.form == Form::Outline => "an outline",
            Kind::Contour(_) => "a chain",
            Kind::Tiles(_) => "a tile map or mask",
            _ => "a convex shape",
        };
        error(ErrorKind::WrongShape, format_args!("{name} cannot {deed}; use {remedy}"))
    }

    #[inline]
    pub(super) fn reach(&self) -> f32 {
        const ROUND_UP: f32 = 1.0 + 2.0 * f32::EPSILON;
        let span = |half: &Vec2| most(sqrt(half.length_squared()), LEAST_LENGTH);
        match &self.0 {
            Kind::Ball { radius } => *radius,
            Kind::Rect { half } => span(half) * ROUND_UP,
            Kind::Rod { half, radius } => (span(half) + radius) * ROUND_UP,
            Kind::Polygon(polygon) => polygon.reach,
            Kind::Compound(compound) => compound.envelope.reach,
            Kind::Contour(contour) => contour.envelope.reach,
            Kind::Tiles(tiles) => tiles.reach,
        }
    }

    /// Whether the shape, or a part of it, may have no width.
    #[inline]
    pub(super) fn is_thin(&self) -> bool {
        match &self.0 {
            Kind::Ball { radius } | Kind::Rod { radius, .. } => *radius == 0.0,
            Kind::Rect { .. } => false,
            Kind::Polygon(polygon) => polygon.radius == 0.0 && polygon.corners.len() < 3,
            Kind::Contour(contour) => contour.form != Form::Outline,
            Kind::Compound(compound) => compound.is_thin,
            Kind::Tiles(tiles) => tiles.palette.is_thin,
        }
    }

    #[inline]
    pub(super) fn fingerprint(&self) -> u64 {
        match &self.0 {
            Kind::Ball { radius } => Digest::new(0).number(*radius).0,
            Kind::Rect { half } => Digest::new(1).vector(*half).0,
            Kind::Rod { half, radius } => Digest::new(2).vector(*half).number(*radius).0,
            Kind::Polygon(polygon) => polygon.fingerprint,
            Kind::Compound(compound) => compound.fingerprint,
            Kind::Contour(contour) => contour.fingerprint,
            Kind::Tiles(tiles) => tiles.fingerprint(),
        }
    }
}

pub(super) fn checked_points<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Vec<Vec2>, Error> {
    let checked = |(index, &point): (usize, &P)| check::point(format_args!("point {index}"), Vec2::from(point.into()));
    points.iter().enumerate().map(checked).collect()
}
