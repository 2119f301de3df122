//! The shortest way out for a shape that is sunk too deep for any one facet to tell.

use super::facet::{Facet, Side, Surface};
use super::nearest::widen;
use crate::d2::convex::gap::Gap;
use crate::d2::math::{length, outward};
use crate::d2::shapes::convex::Convex;
use crate::d2::shapes::search::{GO_ON, Search};
use crate::scalar::{clamp, max, min, sqrt};
use crate::tolerance::plane::{FLAT, PADDING, PAST_GRAINS, PROBE_GRAINS, TIE};
use glam::DVec2;

/// A move of the shape along a normal of the boundary, which leaves it resting on a face or a corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub gap: Gap,
    /// The other end of the stretch that comes to rest, on the shape.
    pub far_end: Option<DVec2>,
    /// How far the shape would also have to move sideways to rest on this facet.
    pub aside: f64,
    pub part: u32,
}

impl Exit {
    /// Of two that are as long, the one that needs no move sideways comes first.
    fn length(&self) -> f64 {
        sqrt(self.gap.distance * self.gap.distance + self.aside * self.aside * (1.0 + PADDING))
    }

    /// Out through the face of a facet, which `is_crossed` if it passes through the shape.
    pub fn by_face(shape: &Convex<'_>, facet: &Facet<'_>, normal: DVec2, is_crossed: bool) -> Self {
        let (along, corners) = (normal.perp(), (0..shape.len()).map(|k| (k, shape.corner(k))));
        let lower = |a: (usize, DVec2), b: (usize, DVec2)| if b.1.dot(normal) < a.1.dot(normal) { b } else { a };
        let (index, tip) = corners.fold((0, shape.corner(0)), lower);
        let place = |point: DVec2| (point - tip).dot(along);
        let flat = shape
            .beside(index)
            .map(|k| shape.corner(k))
            .map(|p| if (p - tip).dot(normal) <= FLAT * place(p).abs() { place(p) } else { 0.0 });
        let (low, high) = (min(min(flat[0], flat[1]), 0.0), max(max(flat[0], flat[1]), 0.0));
        let ends = [0, 1].map(|k| place(facet.shape.corner(k)));
        let (start, end) = (min(ends[0], ends[1]), max(ends[0], ends[1]));
        // Beside a facet is a hollow corner, or a better facet. To leave a hollow corner, all of the shape must pass it,
        // unless it is in both faces there: then each has a way out of its own.
        let ((back, front), origin) = (shape.shadow(along), place(shape.map.origin));
        let (back, front) = if is_crossed { (high, low) } else { (origin + back, origin + front) };
        let (aside, stretch) = match (high < start, low > end) {
            (true, _) => (start - back, [0.0; 2]),
            (_, true) => (front - end, [0.0; 2]),
            _ => (0.0, [low, high].map(|x| clamp(x, start, end))),
        };
        let [point, far_end] = stretch.map(|x| tip + along * x - normal * shape.radius);
        // Unlike the unit normal, the edge is not rounded, so a touch comes out as exactly 0.
        let run = (facet.shape.corner(1) - facet.shape.corner(0)) * if ends[0] < ends[1] { 1.0 } else { -1.0 };
        let distance = (tip - facet.shape.corner(0)).perp_dot(run) / length(run) - shape.radius;
        let gap = Gap { distance, normal: -normal, point, face: None };
        Self { gap, far_end: (far_end != point).then_some(far_end), aside, part: facet.part }
    }

    /// Out past a corner of the boundary, which the shape's edge from corner `index` comes to rest on.
    fn by_corner(shape: &Convex<'_>, index: usize, corner: DVec2, part: u32) -> Option<Self> {
        let from = shape.corner(index);
        let run = shape.corner(shape.beside(index)[1]) - from;
        (run != DVec2::ZERO && (-TIE..=1.0 + TIE).contains(&(run.dot(corner - from) / run.length_squared()))).then(
            || {
                let (normal, distance) = (outward(run), (corner - from).perp_dot(run) / length(run) - shape.radius);
                let gap = Gap { distance, normal, point: corner - normal * distance, face: None };
                Self { gap, far_end: None, aside: 0.0, part }
            },
        )
    }
}

/// A point that the shape and the solid share. A way out must have it behind its line, which a far side never does
/// before a near one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Witness {
    pub point: DVec2,
    pub is_soft: bool,
    /// Whether the shape is known to overlap, although it may lie on the line of a face.
    pub must_move: bool,
}

impl Witness {
    pub fn buried(shape: &Convex<'_>, surface: &dyn Surface) -> Option<Self> {
        let point = shape.middle();
        surface.solid_at(point).map(|is_soft| Self {
            point,
            is_soft,
            must_move: shape.is_flat() && is_deep(surface, point),
        })
    }

    /// The middle of the stretch of a facet that is in the shape's core.
    pub fn crossing(shape: &Convex<'_>, surface: &dyn Surface, facet: &Facet<'_>) -> Self {
        let (start, run) = (facet.shape.corner(0), facet.shape.corner(1) - facet.shape.corner(0));
        let ((back, front), origin) = (shape.shadow(run), (shape.map.origin - start).dot(run));
        let [mut low, mut high] = [back, front].map(|x| clamp((origin + x) / run.length_squared(), 0.0, 1.0));
        for index in 0..shape.len() {
            let edge = shape.corner(shape.beside(index)[1]) - shape.corner(index);
            let (inside, rate) = (edge.perp_dot(start - shape.corner(index)), edge.perp_dot(run));
            if rate.abs() > TIE * edge.dot(run).abs() {
                (low, high) =
                    if rate > 0.0 { (max(low, -inside / rate), high) } else { (low, min(high, -inside / rate)) };
            }
        }
        let point = start + run * clamp(0.5 * (low + high), 0.0, 1.0);
        let goes_in = |end: DVec2| {
            end != point
                && is_deep(
                    surface,
                    point + (end - point) * min(PROBE_GRAINS * surface.grain() / length(end - point), 1.0),
                )
        };
        let must_move = shape.is_flat() && (0..shape.len()).any(|k| goes_in(shape.corner(k)));
        Self { point, is_soft: facet.is_soft, must_move }
    }

    pub fn is_freed_by(&self, gap: &Gap, grain: f64) -> bool {
        // A point counts as solid up to a grain along each axis outside a face, which is more across a slope.
        (self.point - gap.point_on_b()).dot(gap.normal) >= -0.5 * PAST_GRAINS * grain
            && gap.distance <= if self.must_move { -grain } else { PAST_GRAINS * grain }
    }

    /// The shortest way out. Of several as short, one through the face of `own` is taken.
    pub fn exit(&self, shape: &Convex<'_>, surface: &dyn Surface, own: Option<&Facet<'_>>) -> Option<Exit> {
        let mut best = None;
        let limit = own.map_or(f64::INFINITY, |own| self.improve(&mut best, shape, surface, own, true));
        let start = Search::around(shape);
        if limit.is_finite() {
            surface.facets(&start.grown(limit), &mut |facet| self.improve(&mut best, shape, surface, facet, false));
        } else {
            widen(surface, &start, limit, |facet| self.improve(&mut best, shape, surface, facet, false));
        }
        best.map(|exit| if exit.aside > 0.0 { self.abreast(exit) } else { exit })
    }

    /// A tip beside a facet faces only its line, where there may be nothing. So the contact goes to where the two meet.
    fn abreast(&self, exit: Exit) -> Exit {
        let along = exit.gap.normal.perp();
        let point = exit.gap.point + along * (self.point - exit.gap.point).dot(along);
        Exit { gap: Gap { point, ..exit.gap }, ..exit }
    }

    /// Tries the faces and the ends of one facet, and returns the length to beat.
    fn improve(
        &self,
        best: &mut Option<Exit>,
        shape: &Convex<'_>,
        surface: &dyn Surface,
        facet: &Facet<'_>,
        is_crossed: bool,
    ) -> f64 {
        let mut limit = best.map_or(f64::INFINITY, |best| best.length());
        let (Side::Solid(normal) | Side::Front(normal) | Side::Both(normal)) = facet.side else { return limit };
        if (facet.is_soft && !self.is_soft) || facet.ignores(shape, 0.0) {
            return limit;
        }
        // A face is no way out if the point is in front of it, or if it is further than the best.
        let (corner, rounding) = (facet.shape.corner(0), PAST_GRAINS * surface.grain());
        let may_free = (self.point - corner).dot(normal) <= rounding
            && shape.support(-normal) + corner.dot(normal) <= limit + rounding;
        let mut offer = |exit: Exit, is_true: &dyn Fn() -> bool| {
            if exit.length() < limit * (1.0 - TIE) && self.is_freed_by(&exit.gap, surface.grain()) && is_true() {
                (*best, limit) = (Some(exit), exit.length());
            }
        };
        if may_free {
            offer(Exit::by_face(shape, facet, normal, is_crossed), &|| true);
        }
        if matches!(facet.side, Side::Both(_)) {
            offer(Exit::by_face(shape, facet, -normal, is_crossed), &|| true);
        }
        for corner in [0, 1].map(|k| facet.shape.corner(k)) {
            for exit in (0..shape.len()).filter_map(|index| Exit::by_corner(shape, index, corner, facet.part)) {
                offer(exit, &|| facet.true_normal(surface, corner, -exit.gap.normal).is_some());
            }
        }
        limit
    }
}

/// Whether there is solid all round a point.
fn is_deep(surface: &dyn Surface, point: DVec2) -> bool {
    let step = DVec2::splat(PAST_GRAINS * surface.grain());
    [step, step.perp(), -step, -step.perp()].iter().all(|&step| surface.solid_at(point + step).is_some())
        && !is_in_crack(surface, point)
}

/// Whether open space comes to a point along a facet, perhaps in a wedge too narrow for a few probes to find.
fn is_in_crack(surface: &dyn Surface, point: DVec2) -> bool {
    let (grain, mut is_open) = (surface.grain(), false);
    surface.facets(&Search::new(point, DVec2::splat(grain)), &mut |facet| {
        if let Side::Solid(normal) = facet.side
            && Gap::between(&Convex::point(point), &facet.shape).distance <= grain
        {
            let along = facet.shape.middle() - point;
            let step = along * min(PROBE_GRAINS * grain / length(along), 1.0);
            is_open = is_open || surface.solid_at(point + step + normal * (0.5 * PAST_GRAINS * grain)).is_none();
        }
        GO_ON
    });
    is_open
}
