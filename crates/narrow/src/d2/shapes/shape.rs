//! The shape type, the convex shapes that a game builds, and what is known of any shape in constant time.

use super::compound::Compound;
use super::contour::edges::{Contour, Topology};
use super::convex::Convex;
use super::instance::Instance;
use super::polygon::Polygon;
use super::tiles::map::Tiles;
use crate::d2::affine::{Affine, Isometry};
use crate::d2::hull::{check_follows, checked_points, hull_bounds, hull_of};
use crate::d2::pose::Pose;
use crate::d2::{Aabb, Bounds};
use crate::digest::Digest;
use crate::error::error;
use crate::geometry::Spine;
use crate::row::WIDTH;
use crate::scalar::max;
use crate::tolerance::MIN_LENGTH;
use crate::tolerance::plane::ROUNDED;
use crate::vector::Vector;
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use glam::{DVec2, Vec2};

/// Any shape in the plane, in its own frame. It is valid once built, and cheap to clone.
#[derive(Clone, Debug)]
pub struct Shape(pub(crate) Kind);

#[derive(Clone, Debug)]
pub(crate) enum Kind {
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
    Instance(Arc<Instance>),
}

const _: () = assert!(size_of::<Shape>() <= 16 && size_of::<Pose>() == 16);

pub(crate) const MAX_CORNERS: usize = 1024;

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
        Ok(Self::centred(a, b, radius).unwrap_or_else(|| Self::of_corners(&hull_of([a, b]), radius)))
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
        let corners = hull_of(ring.iter().copied());
        check_follows(&ring, &corners)?;
        Ok(Self::of_corners(&corners, check::size("radius", radius)?))
    }

    /// The smallest convex polygon around points in any order. It may have up to 1,024 corners.
    pub fn hull<P: Copy + Into<[f32; 2]>>(points: &[P]) -> Result<Self, Error> {
        let corners = hull_of(checked_points(points)?);
        check::count("hull", "corners", corners.len(), 1, MAX_CORNERS)?;
        Ok(Self::of_corners(&corners, 0.0))
    }

    /// The tight box around the shape at a pose.
    #[inline]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Bounds {
        let pose = pose.into();
        crate::Bounds(self.extent(pose.rotation).moved(pose.position))
    }

    #[inline]
    pub(crate) fn block(half: Vec2) -> Self {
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
            (half.abs().max_element() > MIN_LENGTH).then_some(Self(Kind::Rod { half, radius }))
        }
    }

    /// `corners` is a hull.
    pub(crate) fn of_corners(corners: &[Vec2], radius: f32) -> Self {
        let in_place = match *corners {
            [a] => Self::centred(a, a, radius),
            [a, b] => Self::centred(a, b, radius),
            _ => None,
        };
        in_place.unwrap_or_else(|| Self(Kind::Polygon(Arc::new(Polygon::new(corners, radius)))))
    }

    #[inline]
    pub(crate) fn extent(&self, rotation: Vec2) -> Aabb {
        let half = match &self.0 {
            Kind::Ball { radius } => Vec2::splat(*radius),
            Kind::Rect { half } => rotation.abs() * half.x + rotation.perp().abs() * half.y,
            Kind::Rod { half, radius } => rotation.rotate(*half).abs() + *radius,
            Kind::Polygon(polygon) => return polygon.extent(rotation),
            _ => {
                return self
                    .bounds_under(&Affine::of(&Isometry { origin: DVec2::ZERO, rotation: rotation.as_dvec2() }));
            }
        };
        Aabb { min: -half, max: half }
    }

    /// The tight box around the shape's image.
    #[inline(never)]
    pub(crate) fn bounds_under(&self, map: &Affine) -> Aabb {
        match &self.0 {
            Kind::Instance(instance) => instance.source.bounds_under(&map.after(&instance.map)),
            Kind::Compound(compound) if !(map.keeps_axes() && compound.are_bounds_tight) => compound.bounds_under(map),
            Kind::Contour(contour) if !map.keeps_axes() => hull_bounds(&contour.hull, 0.0, map),
            _ => match self.convex(&Isometry::IDENTITY).filter(|_| !map.keeps_axes()) {
                Some(convex) => hull_bounds(convex.corners(), convex.radius as f32, map),
                None => map.bounds(&self.own_bounds()),
            },
        }
    }

    /// A box around the shape in its own frame, in constant time. It is tight unless something large in it is turned.
    pub(crate) fn own_bounds(&self) -> Aabb {
        match &self.0 {
            Kind::Polygon(polygon) => polygon.bounds,
            Kind::Compound(compound) => compound.bounds,
            Kind::Contour(contour) => contour.bounds,
            Kind::Tiles(tiles) => tiles.bounds,
            Kind::Instance(instance) => instance.bounds,
            _ => self.extent(Vec2::X),
        }
    }

    /// The shape that holds the data, and the map from that one's frame to this one's.
    #[inline]
    pub(crate) fn source(&self) -> (&Self, Affine) {
        if let Kind::Instance(instance) = &self.0 { (&instance.source, instance.map) } else { (self, Affine::IDENTITY) }
    }

    /// Whether placing it shares its data. A small polygon is copied, which keeps it on the quick routines.
    pub(crate) fn is_large(&self) -> bool {
        match &self.0 {
            Kind::Ball { .. } | Kind::Rect { .. } | Kind::Rod { .. } => false,
            Kind::Polygon(polygon) => polygon.corners.len() > WIDTH,
            _ => true,
        }
    }

    /// The shapes of a compound before its placement, or else this one.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = &Self> {
        let (leaves, own) = match &self.source().0.0 {
            Kind::Compound(compound) => (&compound.leaves[..], None),
            _ => (&[][..], Some(self)),
        };
        leaves.iter().map(|(leaf, _)| leaf).chain(own)
    }

    #[inline]
    pub(crate) fn is_convex(&self) -> bool {
        matches!(self.0, Kind::Ball { .. } | Kind::Rect { .. } | Kind::Rod { .. } | Kind::Polygon(_))
            || matches!(&self.0, Kind::Instance(instance) if matches!(instance.source.0, Kind::Polygon(_)))
    }

    /// The radius of a circle around the origin.
    #[inline]
    pub(crate) fn as_ball(&self) -> Option<f32> {
        if let Kind::Ball { radius } = self.0 { Some(radius) } else { None }
    }

    #[inline(always)]
    pub(crate) fn is_point(&self) -> bool {
        self.as_ball() == Some(0.0) || matches!(&self.0, Kind::Polygon(polygon) if polygon.is_point())
    }

    /// The shape in a frame, unless it is not convex.
    #[inline]
    pub(crate) fn convex(&self, frame: &Isometry) -> Option<Convex<'_>> {
        Some(match &self.0 {
            Kind::Ball { radius } => Convex::small([Vec2::ZERO; 4], 1, *radius, frame),
            &Kind::Rect { half } => {
                Convex::small([-half, half.with_y(-half.y), half, half.with_x(-half.x)], 4, 0.0, frame)
            }
            &Kind::Rod { half, radius } => Convex::small([-half, half, half, half], 2, radius, frame),
            Kind::Polygon(polygon) => Convex::new(&polygon.corners, polygon.radius, Affine::of(frame)),
            Kind::Instance(instance) => {
                let Kind::Polygon(polygon) = &instance.source.0 else { return None };
                let radius = f64::from(polygon.radius) * instance.map.even_scale().unwrap_or(0.0);
                Convex::new(&polygon.corners, radius as f32, instance.map).within(frame)
            }
            _ => return None,
        })
    }

    /// The error for a call that does not apply to this kind of shape.
    #[cold]
    pub(crate) fn wrong(&self, deed: &str, remedy: &str) -> Error {
        let name = match &self.source().0.0 {
            Kind::Compound(_) => "a compound",
            Kind::Contour(contour) if contour.topology == Topology::Outline => "an outline",
            Kind::Contour(_) => "a chain",
            Kind::Tiles(_) => "a tile map or mask",
            _ => "a convex shape",
        };
        error(ErrorKind::WrongShape, format_args!("{name} cannot {deed}; use {remedy}"))
    }

    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        const ROUND_UP: f32 = 1.0 + ROUNDED;
        let span = |half: &Vec2| max(Vector::length(*half), MIN_LENGTH);
        match &self.0 {
            Kind::Ball { radius } => *radius,
            Kind::Rect { half } => span(half) * ROUND_UP,
            Kind::Rod { half, radius } => (span(half) + radius) * ROUND_UP,
            Kind::Polygon(polygon) => polygon.reach,
            Kind::Compound(compound) => compound.reach,
            Kind::Contour(contour) => contour.reach,
            Kind::Tiles(tiles) => tiles.reach,
            Kind::Instance(instance) => instance.reach,
        }
    }

    #[inline]
    pub(crate) fn thickness(&self) -> f32 {
        match &self.0 {
            Kind::Ball { radius } | Kind::Rod { radius, .. } => 2.0 * radius,
            Kind::Rect { half } => 2.0 * half.min_element(),
            Kind::Polygon(polygon) => polygon.thickness,
            Kind::Compound(compound) => compound.thickness,
            Kind::Contour(contour) => contour.thickness,
            Kind::Tiles(tiles) => tiles.step.abs().min_element(),
            Kind::Instance(instance) => instance.thickness,
        }
    }

    #[inline]
    pub(crate) fn spine(&self) -> Option<Spine<Vec2>> {
        match &self.0 {
            Kind::Rect { half } if half.max_element() >= 16.0 * half.min_element() => {
                let end = if half.x > half.y { half.with_y(0.0) } else { half.with_x(0.0) };
                Some(Spine { ends: [-end, end], radius: half.min_element() })
            }
            &Kind::Rod { half, radius } if half.length_squared() >= 225.0 * radius * radius => {
                Some(Spine { ends: [-half, half], radius })
            }
            Kind::Polygon(polygon) => polygon.spine,
            Kind::Instance(instance) => instance.spine(),
            _ => None,
        }
    }

    /// Whether the shape, or a part of it, may have no width.
    #[inline]
    pub(crate) fn is_thin(&self) -> bool {
        match &self.0 {
            Kind::Ball { radius } | Kind::Rod { radius, .. } => *radius == 0.0,
            Kind::Rect { .. } => false,
            Kind::Polygon(polygon) => polygon.radius == 0.0 && polygon.corners.len() < 3,
            Kind::Contour(contour) => contour.topology != Topology::Outline,
            Kind::Compound(compound) => compound.is_thin,
            Kind::Tiles(tiles) => tiles.grid.palette.is_thin,
            Kind::Instance(instance) => instance.source.is_thin(),
        }
    }

    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        match &self.0 {
            Kind::Ball { radius } => Digest::new(0).number(*radius).0,
            Kind::Rect { half } => Digest::new(1).vector(*half).0,
            Kind::Rod { half, radius } => Digest::new(2).vector(*half).number(*radius).0,
            Kind::Polygon(polygon) => polygon.fingerprint,
            Kind::Compound(compound) => compound.fingerprint,
            Kind::Contour(contour) => contour.fingerprint,
            Kind::Tiles(tiles) => tiles.fingerprint(),
            Kind::Instance(instance) => instance.fingerprint,
        }
    }
}
