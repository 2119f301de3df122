//! Closed forms for a cylinder and a shape that stands parallel to it: one gap in the plane, and one along the axis.

use super::cuboid;
use super::gap::Gap;
use crate::d3::math::{perpendicular, sign};
use crate::d3::shapes::primitive::{Cuboid, Cylinder};
use crate::tolerance::space::PARALLEL;
use glam::DVec3;

impl Cylinder {
    fn is_along(&self, line: DVec3) -> bool {
        self.axis.cross(line).length_squared() <= PARALLEL * PARALLEL * line.length_squared()
    }
}

pub(super) fn from_point(point: DVec3, b: &Cylinder) -> Gap {
    between_parallel(&Cylinder { centre: point, radius: 0.0, half: 0.0, ..*b }, b)
}

pub(super) fn from_parallel_segment(&[start, end]: &[DVec3; 2], b: &Cylinder) -> Option<Gap> {
    let line = || Cylinder { centre: (start + end) * 0.5, radius: 0.0, half: 0.5 * start.distance(end), ..*b };
    b.is_along(end - start).then(|| between_parallel(&line(), b))
}

pub(super) fn from_parallel_cylinder(a: &Cylinder, b: &Cylinder) -> Option<Gap> {
    b.is_along(a.axis).then(|| between_parallel(a, b))
}

pub(super) fn to_parallel_cuboid(a: &Cylinder, b: &Cuboid, noise: f64) -> Option<Gap> {
    let axis = b.frame.axes.iter().position(|&axis| a.is_along(axis))?;
    let mut column = *b;
    column.half[axis] = f64::INFINITY;
    let centre = cuboid::from_point(a.centre, &column, noise);
    let shared = if centre.distance > 0.0 { centre.on_b() } else { a.centre };
    let side = Gap { distance: centre.distance - a.radius, on_a: a.centre + centre.normal * a.radius, ..centre };
    Some(extruded(a, side, shared, b.frame.origin, b.half[axis]))
}

fn between_parallel(a: &Cylinder, b: &Cylinder) -> Gap {
    let normal = a.outward(b.centre - a.centre).unwrap_or_else(|| perpendicular(a.axis));
    let apart = (b.centre - a.centre).dot(normal);
    let side = Gap { distance: apart - a.radius - b.radius, normal, on_a: a.centre + normal * a.radius };
    extruded(a, side, a.centre + normal * middle_of_overlap(a.radius, apart, b.radius), b.centre, b.half)
}

/// Adds the axis to `side`, the gap in the plane of `a`'s centre. If the outlines overlap there, `shared` is in both.
fn extruded(a: &Cylinder, side: Gap, shared: DVec3, centre_b: DVec3, half_b: f64) -> Gap {
    let rise = (centre_b - a.centre).dot(a.axis);
    let (up, clearance) = (a.axis * sign(rise), rise.abs() - a.half - half_b);
    if side.distance > 0.0 && clearance > 0.0 {
        let toward = side.normal * side.distance + up * clearance;
        let distance = toward.length();
        Gap { distance, normal: toward / distance, on_a: side.on_a + up * a.half }
    } else if clearance >= side.distance {
        Gap { distance: clearance, normal: up, on_a: shared + up * a.half }
    } else {
        Gap { on_a: side.on_a + a.axis * middle_of_overlap(a.half, rise, half_b), ..side }
    }
}

/// Of the stretch within `half_a` of zero and the one within `half_b` of `centre_b`.
fn middle_of_overlap(half_a: f64, centre_b: f64, half_b: f64) -> f64 {
    0.5 * ((centre_b - half_b).clamp(-half_a, half_a) + (centre_b + half_b).clamp(-half_a, half_a))
}
