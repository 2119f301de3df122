//! The outline of a shape as lines, for drawing.

use super::affine::Isometry;
use super::math::{cos_sin, outward};
use super::shapes::convex::Convex;
use super::shapes::form::Form;
use super::shapes::search::GO_ON;
use super::surface::facet::Surface;
use glam::{DVec2, Vec2};

/// The angle of an arc that one line stands for.
const STEP: f64 = core::f64::consts::PI / 16.0;

pub(crate) fn trace(form: &Form<'_>, frame: &Isometry, line: &mut dyn FnMut(Vec2, Vec2)) {
    let surface: &dyn Surface = match form {
        Form::Convex(shape) => return trace_convex(&shape.within(frame), line),
        Form::Compound(view) => {
            let count = view.compound.leaves.len() as u32;
            return (0..count).for_each(|index| view.with_leaf(index, |leaf| trace(&leaf.form, frame, line)));
        }
        Form::Contour(view) => view,
        Form::Tiles(view) => view,
    };
    let bounds = surface.bounds();
    surface.facets(&bounds.grown(bounds.half.element_sum()), &mut |facet| {
        trace_convex(&facet.shape.within(frame), line);
        GO_ON
    });
}

fn trace_convex(shape: &Convex<'_>, line: &mut dyn FnMut(Vec2, Vec2)) {
    let normal = |[from, to]: [DVec2; 2]| if from == to { DVec2::X } else { outward(to - from) };
    let mut draw = |a: DVec2, b: DVec2| line(a.as_vec2(), b.as_vec2());
    let mut from = shape.edges().last().map_or(DVec2::X, normal);
    for ends @ [corner, after] in shape.edges().take(if shape.is_flat() { 1 } else { shape.len() }) {
        let to = normal(ends);
        if shape.radius > 0.0 {
            let turn = libm::atan2(from.perp_dot(to).abs(), from.dot(to));
            let turn = if shape.len() == 1 { core::f64::consts::TAU } else { turn };
            let steps = libm::ceil(turn / STEP);
            let at = |k: u32| corner + cos_sin(turn * f64::from(k) / steps).rotate(from) * shape.radius;
            (0..steps as u32).for_each(|k| draw(at(k), at(k + 1)));
        }
        if shape.len() > 1 || shape.radius == 0.0 {
            draw(corner + to * shape.radius, after + to * shape.radius);
        }
        from = to;
    }
}
