//! Wire frames, for a game's debug view.

use super::primitive::{Convex, Core, Cuboid, Cylinder, Triangle};
use crate::d3::math::{perpendicular, unit};
use core::f64::consts::TAU;
use glam::DVec3;

/// The lines in a full circle.
const STEPS: u32 = 24;

type Line<'a> = &'a mut dyn FnMut(DVec3, DVec3);

pub fn wire_frame(convex: &Convex, line: Line) {
    match convex.core {
        Core::Point(centre) => capsule([centre; 2], convex.radius, line),
        Core::Segment(ends) => capsule(ends, convex.radius, line),
        Core::Triangle(Triangle { corners: [a, b, c], .. }) => {
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to));
        }
        Core::Cuboid(Cuboid { frame, half }) => {
            for k in 0..3 {
                let [along, u, v] = [k, (k + 1) % 3, (k + 2) % 3].map(|axis| frame.axes[axis] * half[axis]);
                for middle in [u + v, u - v, v - u, -u - v].map(|side| frame.origin + side) {
                    line(middle - along, middle + along);
                }
            }
        }
        Core::Cylinder(Cylinder { centre, axis, radius, half }) => {
            tube([centre - axis * half, centre + axis * half], axis, radius, line);
        }
        Core::Hull(it) => it.hull.edges(|from, to| line(it.corner(from), it.corner(to))),
        Core::Stretched(it) => it.hull.edges(|from, to| line(it.corner(from), it.corner(to))),
    }
}

fn capsule([start, end]: [DVec3; 2], radius: f64, line: Line) {
    if radius == 0.0 {
        return line(start, end);
    }
    let axis = unit(end - start).unwrap_or(DVec3::Y);
    for spoke in tube([start, end], axis, radius, line) {
        arc(start, [spoke, axis * -radius], STEPS / 2, line);
        arc(end, [spoke, axis * radius], STEPS / 2, line);
    }
}

/// Two rings and four lines between them. Gives two spokes at right angles.
fn tube([start, end]: [DVec3; 2], axis: DVec3, radius: f64, line: Line) -> [DVec3; 2] {
    let u = perpendicular(axis) * radius;
    let v = axis.cross(u);
    arc(start, [u, v], STEPS, line);
    if start != end {
        arc(end, [u, v], STEPS, line);
        [u, v, -u, -v].into_iter().for_each(|spoke| line(start + spoke, end + spoke));
    }
    [u, v]
}

fn arc(centre: DVec3, [from, toward]: [DVec3; 2], steps: u32, line: Line) {
    let point = |step: u32| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(step) / f64::from(STEPS));
        centre + from * cosine + toward * sine
    };
    (0..steps).for_each(|step| line(point(step), point(step + 1)));
}
