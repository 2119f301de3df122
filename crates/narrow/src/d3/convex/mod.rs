//! Convex shapes, placed in one space: each is a core plus a radius.
//!
//! Along a unit vector `n`, two shapes are apart by `min(n·b) - max(n·a)`. Their signed distance is the greatest such
//! separation. Every method here returns a separation that it has measured, so stopping early can only err towards
//! contact.

mod advance;
mod boxed_hull;
mod cuboid;
mod cylinder;
mod epa;
mod gap;
mod gjk;
mod lane;
mod patch;
mod points;
mod ray;
mod rim;
mod segment;
mod simplex;

pub(super) use advance::time_of_impact;
pub(super) use gap::{Gap, gap};
pub(super) use lane::passing_side;
pub(super) use points::Spots;

use super::frame::Frame;
use super::hull::Hull;
use super::math::{sign, span, unit};
use glam::DVec3;

/// The share of a coordinate that f64 arithmetic may get wrong here.
const ROUNDING: f64 = 1e-14;
/// The share of a cylinder's radius to which iteration follows its curve.
const CONVERGENCE: f64 = 1e-11;

#[derive(Clone, Copy, Debug)]
pub(super) struct Convex<'a> {
    pub core: Core<'a>,
    pub radius: f64,
    /// Lengths below this are lost in the arithmetic.
    pub noise: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Core<'a> {
    Point(DVec3),
    Segment([DVec3; 2]),
    Triangle(Triangle),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Hull(&'a Hull, Frame),
}

/// The corners run anticlockwise around the unit normal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cuboid {
    pub frame: Frame,
    pub half: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cylinder {
    pub centre: DVec3,
    pub axis: DVec3,
    pub radius: f64,
    pub half: f64,
}

impl<'a> Convex<'a> {
    #[inline(always)]
    pub fn new(core: Core<'a>, radius: f64) -> Self {
        let size = match &core {
            Core::Point(point) => span(*point),
            Core::Segment([start, end]) => span(*start) + span(*end),
            Core::Triangle(triangle) => triangle.corners.iter().map(|&corner| span(corner)).sum(),
            Core::Cuboid(cuboid) => span(cuboid.frame.origin) + cuboid.half.element_sum(),
            Core::Cylinder(it) => span(it.centre) + it.half + it.radius * (CONVERGENCE / ROUNDING),
            Core::Hull(hull, frame) => span(frame.origin) + hull.reach(),
        };
        Self { core, radius, noise: (size + radius) * ROUNDING }
    }

    pub fn point(at: DVec3) -> Self {
        Self::new(Core::Point(at), 0.0)
    }

    #[inline]
    pub fn is_ball(&self) -> bool {
        matches!(self.core, Core::Point(_))
    }

    /// Where it is, if it has no size.
    #[inline]
    pub fn as_point(&self) -> Option<DVec3> {
        if let (Core::Point(at), 0.0) = (&self.core, self.radius) { Some(*at) } else { None }
    }

    pub fn width(&self, direction: DVec3) -> f64 {
        self.height(direction) + self.height(-direction)
    }

    /// Whether it is about that thin in some direction.
    pub fn is_thinner_than(&self, width: f64) -> bool {
        let half = match &self.core {
            Core::Point(_) | Core::Segment(_) | Core::Triangle(_) => self.radius,
            Core::Cuboid(cuboid) => cuboid.half.min_element(),
            Core::Cylinder(cylinder) => cylinder.half.min(cylinder.radius),
            Core::Hull(hull, _) => hull.clearance(),
        };
        2.0 * half <= width
    }

    pub fn moved(&self, by: DVec3) -> Self {
        Self { core: self.core.moved(by), noise: self.noise + span(by) * ROUNDING, ..*self }
    }

    /// How far the shape goes along a unit vector.
    #[inline]
    pub fn height(&self, direction: DVec3) -> f64 {
        self.core.support(direction).dot(direction) + self.radius
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [DVec3; 2] {
        let around = |centre: DVec3, half: DVec3| [centre - half, centre + half];
        let [min, max] = match &self.core {
            Core::Point(point) => [*point; 2],
            Core::Segment([start, end]) => [start.min(*end), start.max(*end)],
            Core::Triangle(Triangle { corners: [a, b, c], .. }) => [a.min(*b).min(*c), a.max(*b).max(*c)],
            Core::Cuboid(cuboid) => around(cuboid.frame.origin, cuboid.frame.spread(cuboid.half)),
            Core::Cylinder(cylinder) => around(cylinder.centre, cylinder.spread()),
            Core::Hull(hull, frame) => hull.bounds(frame),
        };
        [min - self.radius, max + self.radius]
    }
}

impl Core<'_> {
    fn moved(mut self, by: DVec3) -> Self {
        match &mut self {
            Self::Point(centre) | Self::Cylinder(Cylinder { centre, .. }) => *centre += by,
            Self::Segment(ends) => *ends = ends.map(|end| end + by),
            Self::Triangle(triangle) => triangle.corners = triangle.corners.map(|corner| corner + by),
            Self::Cuboid(Cuboid { frame, .. }) | Self::Hull(_, frame) => frame.origin += by,
        }
        self
    }

    /// A point that is furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let further = |a: DVec3, b: DVec3| [a, b][usize::from((b - a).dot(direction) > 0.0)];
        match self {
            Self::Point(point) => *point,
            Self::Segment([start, end]) => further(*start, *end),
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => further(further(*a, *b), *c),
            Self::Cuboid(cuboid) => cuboid.frame.point(cuboid.corner(cuboid.frame.unrotate(direction))),
            Self::Cylinder(cylinder) => {
                let cap = cylinder.axis * (cylinder.half * sign(cylinder.axis.dot(direction)));
                cylinder.centre + cap + cylinder.outward(direction).unwrap_or_default() * cylinder.radius
            }
            Self::Hull(hull, frame) => frame.point(hull.support(frame.unrotate(direction))),
        }
    }

    /// A point well inside.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        match self {
            Self::Point(centre) | Self::Cylinder(Cylinder { centre, .. }) => *centre,
            Self::Segment([start, end]) => (*start + *end) * 0.5,
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => (*a + *b + *c) / 3.0,
            Self::Cuboid(cuboid) => cuboid.frame.origin,
            Self::Hull(hull, frame) => frame.point(hull.centre()),
        }
    }

    /// The normal of a flat face that differs from a unit vector by no more than a seam or rounding explains.
    pub fn face_near(&self, outward: DVec3) -> Option<DVec3> {
        let mut best = (None, 4e-5 * 4e-5);
        self.faces(|normal, _| {
            if normal.distance_squared(outward) < best.1 {
                best = (Some(normal), normal.distance_squared(outward));
            }
        });
        best.0
    }

    /// Gives the outward normal of each flat face, and the face's height along it.
    #[inline]
    pub fn faces(&self, mut each: impl FnMut(DVec3, f64)) {
        let mut slab = |centre: DVec3, normal: DVec3, half: f64| {
            each(normal, half + centre.dot(normal));
            each(-normal, half - centre.dot(normal));
        };
        match self {
            Self::Point(_) | Self::Segment(_) => {}
            Self::Triangle(triangle) => slab(triangle.corners[0], triangle.normal, 0.0),
            Self::Cuboid(Cuboid { frame, half }) => (0..3).for_each(|k| slab(frame.origin, frame.axes[k], half[k])),
            Self::Cylinder(cylinder) => slab(cylinder.centre, cylinder.axis, cylinder.half),
            Self::Hull(hull, frame) => {
                for face in hull.faces() {
                    let normal = frame.rotate(face.normal);
                    each(normal, face.offset + frame.origin.dot(normal));
                }
            }
        }
    }
}

impl Triangle {
    /// `None` if it has no area.
    #[inline]
    pub fn new(corners: [DVec3; 3]) -> Option<Self> {
        unit((corners[1] - corners[0]).cross(corners[2] - corners[0])).map(|normal| Self { corners, normal })
    }

    /// Whether the point lies straight above or below the triangle, its border included.
    pub fn covers(&self, point: DVec3) -> bool {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(self.normal) >= 0.0)
    }
}
