//! The manifolds of a convex shape against a surface.

use super::exit::{Exit, Witness};
use super::facet::{Facet, Side, Surface, is_same_way};
use crate::d2::RawManifold;
use crate::d2::convex::gap::{Gap, Touch};
use crate::d2::shapes::convex::Convex;
use crate::d2::shapes::search::{GO_ON, Search};
use crate::dimension::RawPoint;
use crate::scalar::max;
use crate::tolerance::plane::{CROSSING_GRAINS, IN_LINE, PADDING, PARALLEL, PAST_GRAINS, TIE};
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// Gives every touch whose depth is above `-margin`.
pub(crate) fn contacts(shape: &Convex<'_>, surface: &dyn Surface, margin: f32, each: &mut dyn FnMut(&Touch)) {
    let mut finder =
        Finder { shape, surface, margin, each, found: Found::default(), is_crossed: false, walled_in: None };
    surface.facets(&Search::around(shape).grown(max(f64::from(margin), 0.0) + surface.grain()), &mut |facet| {
        finder.test(facet);
        GO_ON
    });
    if !finder.is_crossed
        && let Some(exit) = Witness::buried(shape, surface).and_then(|witness| witness.exit(shape, surface, None))
    {
        finder.give_exit(&exit);
    }
    if let Some((gap, part)) = finder.walled_in.filter(|_| !finder.found.has_overlap) {
        finder.give(&gap, None, part);
    }
    finder.found.last.iter().filter(|touch| touch.gap.is_within(margin)).for_each(finder.each);
}

/// The last few ways out that were found, so that the facets of one face need not each search again.
#[derive(Default)]
pub(crate) struct Found {
    last: SmallVec<[Touch; 8]>,
    pub has_overlap: bool,
}

impl Found {
    /// Returns the one that it forgets.
    pub fn note(&mut self, touch: &Touch) -> Option<Touch> {
        let oldest = (self.last.len() == self.last.inline_size()).then(|| self.last.remove(0));
        self.last.push(*touch);
        self.has_overlap |= touch.gap.is_within(0.0);
        oldest
    }

    /// The same way out of the same part, if that is no more than `slack` shorter.
    pub fn repeat_of(&mut self, Touch { gap, part, .. }: &Touch, slack: f64) -> Option<&mut Touch> {
        let is_repeat = |known: &Gap| is_same_way(known.normal, gap.normal) && known.distance <= gap.distance + slack;
        self.last.iter_mut().find(|known| known.part == *part && is_repeat(&known.gap))
    }
}

struct Finder<'a> {
    shape: &'a Convex<'a>,
    surface: &'a dyn Surface,
    margin: f32,
    each: &'a mut dyn FnMut(&Touch),
    found: Found,
    /// Whether the solid's boundary passes through the shape's core, which is then not buried.
    is_crossed: bool,
    /// The deepest overlap with a round piece whose way out leads into more solid. It counts if nothing else does.
    walled_in: Option<(Gap, u32)>,
}

impl Finder<'_> {
    fn test(&mut self, facet: &Facet<'_>) {
        if facet.ignores(self.shape, 0.0) {
            return;
        }
        let gap = Gap::between(self.shape, &facet.shape);
        if gap.distance > max(f64::from(self.margin), self.surface.grain()) {
            return;
        }
        let cores = gap.distance + (self.shape.radius + facet.shape.radius);
        let (is_solid, grain) = (matches!(facet.side, Side::Solid(_)), self.surface.grain());
        if let Some(normal) = facet.true_normal(self.surface, gap.point_on_b(), -gap.normal) {
            self.is_crossed |= is_solid && cores < 0.0;
            self.give(&Gap { normal: -normal, ..gap }, gap.far_end(self.shape, &facet.shape), facet.part);
        } else if matches!(facet.side, Side::Round) {
            if cores <= 0.0 {
                self.give(&gap, None, facet.part);
            } else if gap.distance < self.walled_in.map_or(0.0, |(known, _)| known.distance) {
                self.walled_in = Some((gap, facet.part));
            }
        } else if cores < -grain || (cores <= grain && (self.shape.len() < 3 || self.shape.radius > 0.0)) {
            self.is_crossed |= is_solid;
            self.way_out(facet, cores).inspect(|exit| self.give_exit(exit));
        } else if cores <= grain && cores < f64::from(self.margin) {
            // A polygon that only touches a facet is no deeper for that, though it may be buried.
            self.way_out(facet, cores)
                .filter(|exit| exit.gap.distance >= -PAST_GRAINS * grain)
                .inspect(|exit| self.give_exit(exit));
        }
        // Otherwise the cores are apart and the boundary goes on to come nearer, so another facet has the answer.
    }

    /// For a facet that passes through the core, but whose own shortest way out leads into more solid.
    fn way_out(&self, facet: &Facet<'_>, cores: f64) -> Option<Exit> {
        let mut witness = Witness::crossing(self.shape, self.surface, facet);
        // Another facet that the shape only touches is no way out of one that it clearly crosses.
        witness.must_move |= cores < -CROSSING_GRAINS * self.surface.grain();
        let frees = |gap: &Gap| gap.distance < 0.0 && witness.is_freed_by(gap, self.surface.grain());
        match self.found.last.iter().map(|known| &known.gap).find(|gap| frees(gap)) {
            // A search could only find a shorter way than one already given. The facet may still share in that one.
            Some(known) => {
                let face = facet.face(-known.normal).filter(|&face| is_same_way(face, -known.normal));
                let shares =
                    |exit: &Exit| exit.aside == 0.0 && exit.gap.distance >= known.distance - self.surface.grain();
                face.map(|face| Exit::by_face(self.shape, facet, face, true)).filter(shares)
            }
            None => witness.exit(self.shape, self.surface, Some(facet)),
        }
    }

    fn give_exit(&mut self, exit: &Exit) {
        self.give(&exit.gap, exit.far_end.map(|point| (point, exit.gap.distance)), exit.part);
    }

    /// Holds it back for a while, since the end of one facet may tell less of the same touch than the face of the next.
    fn give(&mut self, gap: &Gap, far_end: Option<(DVec2, f64)>, part: u32) {
        let (touch, slack) = (Touch { gap: *gap, far_end, part }, TIE * gap.distance.abs());
        match self.found.repeat_of(&touch, slack) {
            Some(known) if known.far_end.is_none() && gap.distance <= known.gap.distance + slack => {
                *known = Touch { gap: Gap { distance: known.gap.distance, ..*gap }, ..touch }
            }
            Some(_) => {}
            None => {
                _ = self.found.note(&touch).filter(|oldest| oldest.gap.is_within(self.margin)).inspect(&mut *self.each)
            }
        }
    }
}

/// The deeper manifold, widened to span both if they lie on one face.
pub(crate) fn joined(deeper: &RawManifold, other: &RawManifold) -> RawManifold {
    let (normal, first) = (deeper.normal, deeper.deepest());
    let offset = other.deepest().position - first.position;
    // Points lie halfway between the surfaces, so on one face their heights differ by half their depths.
    let step = normal.dot(offset).abs() - 0.5 * (first.depth - other.depth());
    let rounding = IN_LINE * (first.position.abs() + offset.abs()).element_sum();
    // A shape that lies flat on one step of a stair keeps both its points there.
    let is_lower_step =
        deeper.count == 2 && deeper.points[1].depth == first.depth && other.depth() < first.depth - rounding;
    if is_lower_step || normal.distance_squared(other.normal) > (PARALLEL * PARALLEL) as f32 || step.abs() > rounding {
        return *deeper;
    }
    let all = || [deeper, other].into_iter().flat_map(|manifold| &manifold.points[..manifold.count as usize]);
    let apart = |a: &RawPoint<Vec2>, b: &RawPoint<Vec2>| normal.perp_dot(a.position - b.position).abs();
    let furthest = |from: RawPoint<Vec2>| {
        *all().fold(&from, |far, next| if apart(next, &from) > apart(far, &from) { next } else { far })
    };
    let (end, depth) = (furthest(first), first.depth);
    let start =
        Some(furthest(end)).filter(|start| start.depth >= depth - PADDING as f32 * depth.abs()).unwrap_or(first);
    if apart(&end, &first) <= rounding {
        *deeper
    } else {
        RawManifold { points: [RawPoint { depth, ..start }, end], count: 2, ..*deeper }
    }
}
