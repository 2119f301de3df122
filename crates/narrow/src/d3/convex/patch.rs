//! The face, edge or corner that a core turns towards another.

use crate::d3::math::{arg_max, perpendicular, sign};
use crate::d3::shapes::hull::MAX_FACE_CORNERS;
use crate::d3::shapes::primitive::{Core, Cuboid, Cylinder, Polyhedron};
use core::f64::consts::FRAC_1_SQRT_2;
use glam::DVec3;

/// Enough for one face cut by another.
pub(super) const ROOM: usize = 2 * MAX_FACE_CORNERS;

/// A loop of points.
#[derive(Default)]
pub(super) struct Patch {
    /// The last is a spare, for writes that may not be kept.
    points: [DVec3; ROOM + 1],
    count: usize,
}

impl Patch {
    #[inline]
    pub fn corners(&self) -> &[DVec3] {
        &self.points[..self.count]
    }

    #[inline]
    fn set<const N: usize>(&mut self, corners: [DVec3; N]) {
        self.points[..N].copy_from_slice(&corners);
        self.count = N;
    }

    /// Becomes the part of a loop where `height` is not negative. No branch depends on a height.
    #[inline]
    pub fn cut_from(&mut self, corners: &[DVec3], height: impl Fn(DVec3) -> f64) {
        let mut count = 0;
        let mut keep_if = |point: DVec3, is_kept: bool| {
            self.points[count] = point;
            count = (count + usize::from(is_kept)).min(ROOM);
        };
        let mut before = corners.last().map_or((DVec3::ZERO, 0.0), |&last| (last, height(last)));
        for &corner in corners {
            let now = (corner, height(corner));
            let crossing = before.0 + (corner - before.0) * (before.1 / (before.1 - now.1));
            keep_if(crossing, (before.1 < 0.0) != (now.1 < 0.0));
            keep_if(corner, now.1 >= 0.0);
            before = now;
        }
        self.count = count;
    }

    /// Becomes the side that faces `direction`. For a face, gives the normal that it runs anticlockwise around.
    pub fn take_side(&mut self, core: &Core, direction: DVec3) -> Option<DVec3> {
        let normal = match core {
            Core::Point(_) => return None,
            Core::Segment(ends) => {
                self.set(*ends);
                return None;
            }
            Core::Triangle(triangle) => {
                self.set(triangle.corners);
                triangle.normal
            }
            Core::Cuboid(cuboid) => self.take_of_cuboid(cuboid, direction),
            Core::Cylinder(cylinder) => self.take_of_cylinder(cylinder, direction),
            Core::Hull(it @ Polyhedron { hull, frame, .. }) => {
                let local = frame.unrotate(direction);
                let face = &hull.faces()[arg_max(hull.faces().iter().map(|face| face.normal.dot(local))).0];
                self.count = hull.outline(face).zip(&mut self.points).map(|(at, slot)| *slot = it.corner(at)).count();
                // A mirror reverses the outline.
                frame.rotate(face.normal) * sign(frame.determinant())
            }
            Core::Stretched(it) => {
                let (index, _) = arg_max(it.planes().map(|(normal, _)| normal.dot(direction)));
                let face = &it.hull.faces()[index];
                self.count =
                    it.hull.outline(face).zip(&mut self.points).map(|(at, slot)| *slot = it.corner(at)).count();
                it.frame.dual().rotate(face.normal).normalize() * sign(it.frame.determinant())
            }
        };
        (self.count > 2).then_some(normal)
    }

    fn take_of_cuboid(&mut self, Cuboid { frame, half }: &Cuboid, direction: DVec3) -> DVec3 {
        let (local, half) = (frame.unrotate(direction).to_array(), half.to_array());
        let (k, _) = arg_max(local.map(f64::abs));
        let arm = |axis: usize| frame.axes[axis % 3] * half[axis % 3];
        let (centre, u, v) = (frame.origin + arm(k) * sign(local[k]), arm(k + 1), arm(k + 2));
        if half[(k + 1) % 3] * half[(k + 2) % 3] > 0.0 {
            self.set([centre + u + v, centre - u + v, centre - u - v, centre + u - v]);
        } else {
            self.set([centre + u + v, centre - u - v]);
        }
        frame.axes[k]
    }

    /// A line on the side, or an octagon in a cap with one corner at the rim's furthest point.
    fn take_of_cylinder(&mut self, cylinder: &Cylinder, direction: DVec3) -> DVec3 {
        let rise = cylinder.axis.dot(direction);
        let cap = cylinder.axis * (cylinder.half * sign(rise));
        let u = cylinder.outward(direction).unwrap_or_else(|| perpendicular(cylinder.axis)) * cylinder.radius;
        if rise.abs() < FRAC_1_SQRT_2 {
            self.set([cylinder.centre + u + cap, cylinder.centre + u - cap]);
        } else {
            let v = cylinder.axis.cross(u);
            let (uv, vu) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
            self.set([u, uv, v, vu, -u, -uv, -v, -vu].map(|spoke| cylinder.centre + cap + spoke));
        }
        cylinder.axis
    }
}
