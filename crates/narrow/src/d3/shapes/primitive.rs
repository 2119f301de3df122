//! Convex shapes, placed in one space: each is a core, grown by a radius.

use super::hull::Hull;
use super::stretched::Stretched;
use crate::d3::frame::Frame;
use crate::d3::math::{sign, span, sqrt, unit};
use crate::tolerance::space::{CONVERGENCE, FLUSH, PARALLEL, ROUNDING};
use core::hint::select_unpredictable;
use glam::DVec3;

#[derive(Clone, Copy, Debug)]
pub struct Convex<'a> {
    pub core: Core<'a>,
    pub radius: f64,
    /// Lengths below this are lost in the arithmetic.
    pub noise: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Core<'a> {
    Point(DVec3),
    Segment([DVec3; 2]),
    Triangle(Triangle),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Hull(Polyhedron<'a>),
    Stretched(Stretched<'a>),
}

/// The corners run anticlockwise around the unit normal.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
    /// Whether it is there only for what is in front of it.
    pub is_one_sided: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    pub frame: Frame,
    pub half: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    pub centre: DVec3,
    pub axis: DVec3,
    pub radius: f64,
    pub half: f64,
}

/// A hull, scaled evenly. The frame may mirror.
#[derive(Clone, Copy, Debug)]
pub struct Polyhedron<'a> {
    pub hull: &'a Hull,
    pub frame: Frame,
    pub scale: f64,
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
            Core::Hull(it) => span(it.frame.origin) + it.hull.reach() * it.scale,
            Core::Stretched(it) => span(it.frame.origin) + it.reach(),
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

    /// The only side from which it blocks.
    #[inline]
    pub fn front(&self) -> Option<DVec3> {
        if let Core::Triangle(Triangle { normal, is_one_sided: true, .. }) = self.core { Some(normal) } else { None }
    }

    /// Whether it is not there for another shape, because that one's middle is behind it.
    #[inline]
    pub fn is_open_to(&self, other: &Self) -> bool {
        self.front()
            .is_some_and(|front| front.dot(other.core.centre() - self.core.centre()) < -(self.noise + other.noise))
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
            Core::Hull(it) => it.hull.clearance() * it.scale,
            Core::Stretched(it) => it.clearance(),
        };
        2.0 * half <= width
    }

    #[inline(always)]
    pub fn moved(&self, by: DVec3) -> Self {
        Self { core: self.core.moved(by), noise: self.noise + span(by) * ROUNDING, ..*self }
    }

    /// How far the shape goes along a unit vector.
    #[inline]
    pub fn height(&self, direction: DVec3) -> f64 {
        let higher =
            |height: f64, point: &DVec3| if point.dot(direction) > height { point.dot(direction) } else { height };
        let top = match &self.core {
            Core::Segment([start, end]) => higher(start.dot(direction), end),
            Core::Triangle(Triangle { corners: [a, b, c], .. }) => higher(higher(a.dot(direction), b), c),
            Core::Cuboid(Cuboid { frame, half }) => {
                frame.origin.dot(direction) + frame.unrotate(direction).abs().dot(*half)
            }
            core => core.support(direction).dot(direction),
        };
        top + self.radius
    }

    /// The min and the max corner of the box around it.
    #[inline]
    pub fn bounds(&self) -> [DVec3; 2] {
        let around = |centre: DVec3, half: DVec3| [centre - half, centre + half];
        let [min, max] = match &self.core {
            Core::Point(point) => [*point; 2],
            Core::Segment([start, end]) => [start.min(*end), start.max(*end)],
            Core::Triangle(Triangle { corners: [a, b, c], .. }) => [a.min(*b).min(*c), a.max(*b).max(*c)],
            Core::Cuboid(cuboid) => around(cuboid.frame.origin, cuboid.frame.spread(cuboid.half)),
            Core::Cylinder(cylinder) => around(cylinder.centre, cylinder.spread()),
            Core::Hull(it) => it.bounds(),
            Core::Stretched(it) => it.bounds(),
        };
        [min - self.radius, max + self.radius]
    }

    /// A box, grown by a radius, that holds it: the centre, the arms to three faces, and the radius.
    #[inline]
    pub fn rounded_box(&self) -> (DVec3, [DVec3; 3], f64) {
        let rod = |centre, arm, radius| (centre, [arm, DVec3::ZERO, DVec3::ZERO], radius);
        let between = |frame: &Frame, [min, max]: [DVec3; 2]| {
            (frame.point((min + max) * 0.5), [0, 1, 2].map(|k| frame.axes[k] * (0.5 * (max[k] - min[k]))), 0.0)
        };
        match &self.core {
            Core::Point(centre) => rod(*centre, DVec3::ZERO, self.radius),
            Core::Segment([start, end]) => rod((*start + *end) * 0.5, (*end - *start) * 0.5, self.radius),
            Core::Cylinder(it) => rod(it.centre, it.axis * it.half, it.radius),
            Core::Cuboid(it) => between(&it.frame, [-it.half, it.half]),
            Core::Hull(it) => between(&it.frame, it.hull.own_bounds().map(|corner| corner * it.scale)),
            Core::Stretched(it) => between(&it.frame, it.own_bounds()),
            // The parallelogram of which it is half.
            &Core::Triangle(Triangle { corners: [a, b, c], .. }) => {
                ((b + c) * 0.5, [(b - a) * 0.5, (c - a) * 0.5, DVec3::ZERO], 0.0)
            }
        }
    }
}

impl Core<'_> {
    /// A segment, or a point if the ends are one.
    #[inline]
    pub fn between(ends: [DVec3; 2]) -> Self {
        if ends[0] == ends[1] { Self::Point(ends[0]) } else { Self::Segment(ends) }
    }

    #[inline(always)]
    pub fn moved(&self, by: DVec3) -> Self {
        let shifted = |frame: &Frame| Frame { origin: frame.origin + by, ..*frame };
        match self {
            Self::Point(centre) => Self::Point(*centre + by),
            Self::Segment([start, end]) => Self::Segment([*start + by, *end + by]),
            &Self::Triangle(Triangle { corners: [a, b, c], normal, is_one_sided }) => {
                Self::Triangle(Triangle { corners: [a + by, b + by, c + by], normal, is_one_sided })
            }
            Self::Cuboid(it) => Self::Cuboid(Cuboid { frame: shifted(&it.frame), ..*it }),
            Self::Cylinder(it) => Self::Cylinder(Cylinder { centre: it.centre + by, ..*it }),
            Self::Hull(it) => Self::Hull(Polyhedron { frame: shifted(&it.frame), ..*it }),
            Self::Stretched(it) => Self::Stretched(Stretched { frame: shifted(&it.frame), ..*it }),
        }
    }

    /// A point that is furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let is_further = |a: &DVec3, b: &DVec3| (*b - *a).dot(direction) > 0.0;
        match self {
            Self::Point(point) => *point,
            Self::Segment(ends) => ends[usize::from(is_further(&ends[0], &ends[1]))],
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                let first = select_unpredictable(is_further(a, b), b, a);
                *select_unpredictable(is_further(first, c), c, first)
            }
            Self::Cuboid(cuboid) => cuboid.frame.point(cuboid.corner(cuboid.frame.unrotate(direction))),
            Self::Cylinder(cylinder) => {
                let cap = cylinder.axis * (cylinder.half * sign(cylinder.axis.dot(direction)));
                cylinder.centre + cap + cylinder.outward(direction).unwrap_or_default() * cylinder.radius
            }
            Self::Hull(it) => it.support(direction),
            Self::Stretched(it) => it.support(direction),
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
            Self::Hull(it) => it.corner(it.hull.centre()),
            Self::Stretched(it) => it.frame.point(it.hull.centre()),
        }
    }

    /// The normal of a flat face that differs from a unit vector by no more than a seam or rounding explains.
    pub fn face_near(&self, outward: DVec3) -> Option<DVec3> {
        let mut best = (None, 16.0 * FLUSH * FLUSH);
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
            Self::Stretched(it) => it.planes().for_each(|(normal, height)| each(normal, height)),
            Self::Hull(Polyhedron { hull, frame, scale }) => {
                for face in hull.faces() {
                    let normal = frame.rotate(face.normal);
                    each(normal, face.offset * scale + frame.origin.dot(normal));
                }
            }
        }
    }
}

impl Triangle {
    /// `None` if it has no area.
    #[inline]
    pub fn new(corners: [DVec3; 3]) -> Option<Self> {
        unit((corners[1] - corners[0]).cross(corners[2] - corners[0])).map(|normal| Self {
            corners,
            normal,
            is_one_sided: false,
        })
    }

    /// Whether the point lies straight above or below the triangle, and at least `inset` from its edges.
    #[inline]
    pub fn covers(&self, point: DVec3, inset: f64) -> bool {
        let [a, b, c] = self.corners;
        // Twice the area between an edge and the point is the edge's length times their distance.
        let is_within = |from: DVec3, to: DVec3| {
            let area = (to - from).cross(point - from).dot(self.normal);
            (area >= 0.0) & (area * area >= inset * inset * from.distance_squared(to))
        };
        is_within(a, b) & is_within(b, c) & is_within(c, a)
    }
}

impl Polyhedron<'_> {
    /// Where a corner of the hull goes.
    #[inline]
    pub fn corner(&self, local: DVec3) -> DVec3 {
        self.frame.point(local * self.scale)
    }

    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.corner(self.hull.support(self.frame.unrotate(direction)))
    }

    #[inline]
    pub fn bounds(&self) -> [DVec3; 2] {
        self.hull.bounds(&self.frame.scaled(DVec3::splat(self.scale)))
    }
}

impl Cuboid {
    /// The corner furthest along a direction, both in the cuboid's frame.
    #[inline]
    pub fn corner(&self, direction: DVec3) -> DVec3 {
        self.half * DVec3::new(sign(direction.x), sign(direction.y), sign(direction.z))
    }
}

impl Cylinder {
    /// The unit vector at right angles to the axis that is nearest to `direction`; `None` along the axis.
    #[inline]
    pub fn outward(&self, direction: DVec3) -> Option<DVec3> {
        // Unlike a subtraction, two products leave nothing along the axis when the result is small.
        let across = self.axis.cross(direction).cross(self.axis);
        let squared = across.length_squared();
        (squared > PARALLEL * PARALLEL * direction.length_squared()).then(|| across / sqrt(squared))
    }

    /// The half size of the box around it.
    #[inline]
    pub fn spread(&self) -> DVec3 {
        let DVec3 { x, y, z } = self.axis * self.axis;
        self.axis.abs() * self.half + DVec3::new(sqrt(y + z), sqrt(z + x), sqrt(x + y)) * self.radius
    }
}
