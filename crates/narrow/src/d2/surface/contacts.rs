//! The manifolds of a convex shape against a surface.

use super::exit::{Exit, Witness};
use super::{Facet, Side, Surface, is_same_way};
use crate::d2::RawManifold;
use crate::d2::convex::{Convex, Frame};
use crate::d2::gap::Gap;
use crate::d2::math::most;
use crate::d2::search::{GO_ON, Search};
use smallvec::SmallVec;

/// Gives every manifold whose depth is above `-margin`, in world space. `frame` is the surface's.
pub(in crate::d2) fn contacts(
    shape: &Convex<'_>,
    surface: &dyn Surface,
    frame: &Frame,
    margin: f32,
    each: &mut dyn FnMut(RawManifold),
) {
    let found = SmallVec::new();
    let mut finder = Finder { shape, surface, frame, margin, each, found, is_crossed: false, walled_in: None };
    surface.facets(&Search::around(shape).grown(most(f64::from(margin), 0.0) + surface.grain()), &mut |facet| {
        finder.test(facet);
        GO_ON
    });
    if !finder.is_crossed
        && let Some(exit) = Witness::buried(shape, surface).and_then(|witness| witness.exit(shape, surface, None))
    {
        finder.give_exit(&exit);
    }
    if let Some((gap, part)) = finder.walled_in.filter(|_| finder.found.iter().all(|(gap, _)| gap.distance >= 0.0)) {
        finder.give(&gap, None, part);
    }
}

const REMEMBERED: usize = 8;

struct Finder<'a> {
    shape: &'a Convex<'a>,
    surface: &'a dyn Surface,
    frame: &'a Frame,
    margin: f32,
    each: &'a mut dyn FnMut(RawManifold),
    /// The last ways out that were given, with their parts.
    found: SmallVec<[(Gap, u32); REMEMBERED]>,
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
        if gap.distance > most(f64::from(self.margin), self.surface.grain()) {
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
        } else if cores < -grain || (cores <= grain && (self.shape.corners().len() < 3 || self.shape.radius > 0.0)) {
            self.is_crossed |= is_solid;
            self.way_out(facet, cores).inspect(|exit| self.give_exit(exit));
        } else if cores <= grain && cores < f64::from(self.margin) {
            // A polygon that only touches a facet is no deeper for that, though it may be buried.
            self.way_out(facet, cores)
                .filter(|exit| exit.gap.distance >= -4.0 * grain)
                .inspect(|exit| self.give_exit(exit));
        }
        // Otherwise the cores are apart and the boundary goes on to come nearer, so another facet has the answer.
    }

    /// For a facet that passes through the core, but whose own shortest way out leads into more solid.
    fn way_out(&self, facet: &Facet<'_>, cores: f64) -> Option<Exit> {
        let mut witness = Witness::crossing(self.shape, self.surface, facet);
        // Another facet that the shape only touches is no way out of one that it clearly crosses.
        witness.must_move |= cores < -16.0 * self.surface.grain();
        let frees = |gap: &Gap| gap.distance < 0.0 && witness.is_freed_by(gap, self.surface.grain());
        match self.found.iter().find(|(gap, _)| frees(gap)) {
            // A search could only find a shorter way than one already given. The facet may still share in that one.
            Some((known, _)) => {
                let face = facet.face(-known.normal).filter(|&face| is_same_way(face, -known.normal));
                let shares =
                    |exit: &Exit| exit.aside == 0.0 && exit.gap.distance >= known.distance - self.surface.grain();
                face.map(|face| Exit::by_face(self.shape, facet, face)).filter(shares)
            }
            None => witness.exit(self.shape, self.surface, Some(facet)),
        }
    }

    fn give_exit(&mut self, exit: &Exit) {
        self.give(&exit.gap, exit.far_end.map(|point| (point, exit.gap.distance)), exit.part);
    }

    fn give(&mut self, gap: &Gap, far_end: Option<(glam::DVec2, f64)>, part: u32) {
        let is_repeat = |(known, known_part): &(Gap, u32)| {
            *known_part == part
                && known.normal == gap.normal
                && known.distance <= gap.distance + 1e-9 * gap.distance.abs()
        };
        if self.found.iter().any(is_repeat) {
            return;
        }
        if self.found.len() == REMEMBERED {
            self.found.remove(0);
        }
        self.found.push((*gap, part));
        if gap.is_within(self.margin) {
            (self.each)(RawManifold { parts: [0, part], ..gap.manifold(far_end, self.margin, self.frame) });
        }
    }
}
