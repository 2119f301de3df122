//! Spheres, capsules, cylinders and cuboids in a frame whose axes have any lengths and angles.
//!
//! Each keeps its kind, and so its closed forms, if it can. Otherwise a template stands in for it.

use super::primitive::{Convex, Core, Cuboid, Cylinder};
use super::stretched::Stretched;
use super::template::Template;
use crate::d3::frame::Frame;
use crate::d3::math::{perpendicular, unit};
use crate::tolerance::space::SKEW;
use glam::DVec3;

fn template<'a>(template: Template, axes: [DVec3; 3], origin: DVec3, waist: f64) -> Convex<'a> {
    Convex::new(Core::Stretched(Stretched { hull: template.hull(), frame: Frame { axes, origin }, waist }), 0.0)
}

fn is_even(a: f64, b: f64) -> bool {
    (a - b).abs() <= SKEW * a
}

pub fn capsule<'a>([a, b]: [DVec3; 2], radius: f64, frame: &Frame) -> Convex<'a> {
    let [x, y, z] = frame.axes.map(DVec3::length);
    if radius == 0.0 || (is_even(x, y) && is_even(x, z) && frame.orthonormal().is_some()) {
        return Convex::new(Core::between([frame.point(a), frame.point(b)]), radius * x);
    }
    let centre = frame.point((a + b) * 0.5);
    let Some(axis) = unit(b - a) else {
        return template(Template::Globe, frame.axes.map(|it| it * radius), centre, 0.0);
    };
    let axes = [perpendicular(axis), axis, perpendicular(axis).cross(axis)].map(|it| frame.rotate(it * radius));
    template(Template::Capsule, axes, centre, 0.5 * a.distance(b) / radius - 1.0)
}

pub fn cylinder<'a>(radius: f64, half: f64, frame: &Frame) -> Convex<'a> {
    let ([x, y, z], centre) = (frame.axes, frame.origin);
    match frame.orthonormal().filter(|_| is_even(x.length(), z.length())) {
        Some(Frame { axes: [_, axis, _], .. }) => {
            let (radius, half) = (radius * x.length(), half * y.length());
            Convex::new(Core::Cylinder(Cylinder { centre, axis, radius, half }), 0.0)
        }
        None if half == 0.0 => template(Template::Disc, [x, y, z].map(|it| it * radius), centre, 0.0),
        None => template(Template::Prism, [x * radius, y * half, z * radius], centre, 0.0),
    }
}

pub fn cuboid<'a>(half: DVec3, frame: &Frame) -> Convex<'a> {
    if let Some(square) = frame.orthonormal() {
        let half = half * DVec3::from(frame.axes.map(DVec3::length));
        return Convex::new(Core::Cuboid(Cuboid { frame: square, half }), 0.0);
    }
    let (arm, flat, centre) = (|k: usize| frame.axes[k % 3] * half[k % 3], half.min_position(), frame.origin);
    match half.cmpgt(DVec3::ZERO).bitmask().count_ones() {
        3 => template(Template::Cube, [0, 1, 2].map(arm), centre, 0.0),
        2 => {
            let across = frame.axes[flat] * half.max_element();
            template(Template::Square, [arm(flat + 1), across, arm(flat + 2)], centre, 0.0)
        }
        _ => Convex::new(Core::between([centre - frame.rotate(half), centre + frame.rotate(half)]), 0.0),
    }
}
