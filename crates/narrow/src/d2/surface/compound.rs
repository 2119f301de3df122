//! A compound as a surface, and the manifolds of a convex shape against it.

use super::contacts::Found;
use super::facet::{Facet, Side, Surface, is_same_way};
use super::inner_edges::{any_piece_rises, boundary_of, exposed, solid_among_pieces};
use super::overlap::enters;
use crate::d2::convex::gap::{Gap, Touch};
use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::form::{CompoundView, Form, Leaf};
use crate::d2::shapes::search::{GO_ON, Search};
use crate::scalar::{max, min};
use crate::tolerance::plane::{COMPOUND_GRAIN, PARALLEL, PAST_GRAINS, PROBE_GRAINS};
use glam::DVec2;
use smallvec::SmallVec;

impl Surface for CompoundView<'_> {
    fn bounds(&self) -> Search {
        self.bounds()
    }

    fn grain(&self) -> f64 {
        COMPOUND_GRAIN * f64::from(self.reach)
    }

    fn pitch(&self) -> f64 {
        self.compound.pitch * self.map.scales()[0]
    }

    fn facets(&self, search: &Search, each: &mut dyn FnMut(&Facet<'_>) -> f64) {
        let mut limit = search.limit;
        self.leaves(search, &mut |leaf| {
            let (others, search) = (self.without(leaf), Search { limit, ..*search });
            let mut give = |facet: &Facet<'_>| {
                limit = each(&Facet { part: leaf.part, ..*facet });
                limit
            };
            match &leaf.form {
                Form::Convex(shape) => {
                    let clip = |ends, each: &mut dyn FnMut(Convex<'_>)| exposed(&others, ends, &|_| true, each);
                    boundary_of(&Piece::plain(*shape, leaf.part), &search, clip, &mut |facet| _ = give(facet))
                }
                Form::Contour(contour) => {
                    let mut limit = search.limit;
                    contour.facets(&search, &mut |facet| {
                        match facet.shape.edges().next().filter(|_| matches!(facet.side, Side::Solid(_))) {
                            Some(ends) => {
                                exposed(&others, ends, &|_| true, &mut |shape| limit = give(&Facet { shape, ..*facet }))
                            }
                            None => limit = give(facet),
                        }
                        limit
                    })
                }
                _ => unreachable!("no leaf has leaves or tiles"),
            }
            limit
        });
    }

    fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        self.pieces(search, each);
    }

    fn solid_at(&self, point: DVec2) -> Option<bool> {
        solid_among_pieces(self, point)
    }
}

/// Gives every touch whose depth is above `-margin`.
///
/// A leaf lies within the whole, so if its own shortest way out leads into open space, that stands. Only if one leads
/// into another leaf, and no other frees the shape, is the boundary asked.
pub(crate) fn contacts(shape: &Convex<'_>, compound: &CompoundView<'_>, margin: f32, each: &mut dyn FnMut(&Touch)) {
    let (grain, mut given) = (compound.grain(), Found::default());
    let (mut is_in_seam, mut has_covered_gap, mut beside_round) = (false, false, None);
    // The deepest ways out that lead into open space, and into another leaf.
    let (mut open, mut covered) = (None::<Touch>, None::<Touch>);
    let range = max(margin, if shape.is_flat() { grain as f32 } else { 0.0 });
    leaf_touches(shape, compound, range, &mut |touch @ Touch { gap, .. }, leaf| {
        let is_one_sided = matches!(leaf.form, Form::Contour(view) if view.contour.is_one_sided());
        let counts = |piece: &Piece<'_>| is_one_sided || piece.front.is_none();
        let is_covered = any_piece_rises(&compound.without(leaf), gap.point_on_b(), -gap.normal, PARALLEL, &counts);
        // A point or a segment in a seam only touches the leaves on either side, but is inside the whole.
        if is_covered && shape.is_flat() && gap.distance.abs() < grain {
            is_in_seam = true;
            beside_round = beside_round.or_else(|| along_round_seam(shape, compound, leaf, touch));
        }
        has_covered_gap |= is_covered && !gap.is_within(0.0);
        let deepest = if is_covered { &mut covered } else { &mut open };
        *deepest = deepest.filter(|known| known.gap.distance <= gap.distance).or(Some(*touch));
        if !is_covered && gap.is_within(margin) {
            given.note(touch);
            each(touch);
        }
    });
    let Some(covered) = covered else { return };
    let mut has_overlap = open.is_some_and(|open| open.gap.is_within(0.0));
    let mut give = |touch: &Touch| {
        (touch.gap.is_within(margin) && given.repeat_of(touch, grain).is_none()).then(|| each(touch));
    };
    let mut is_sunk = covered.gap.is_within(0.0);
    if let Some(rests) =
        open.filter(|_| is_sunk && has_overlap).and_then(|open| rests_after(shape, compound, &open.gap))
    {
        rests.iter().for_each(&mut give);
        is_sunk = false;
    }
    if is_sunk || is_in_seam || has_covered_gap {
        super::contacts::contacts(shape, compound, max(margin, 0.0), &mut |touch| {
            // A margin must not change a depth, so a covered gap adds no overlap.
            if is_sunk || is_in_seam || !touch.gap.is_within(0.0) {
                has_overlap |= touch.gap.is_within(0.0);
                give(touch);
            }
        });
    }
    // What overlaps a leaf overlaps the whole, even within a weld.
    beside_round.or(Some(covered)).filter(|last| !has_overlap && last.gap.is_within(min(margin, 0.0))).inspect(each);
}

/// A rounded leaf hides no edge, so the boundary cannot tell that a seam beside one is inside. If there are leaves all
/// round the touch, this leads out along the seam.
fn along_round_seam(shape: &Convex<'_>, compound: &CompoundView<'_>, leaf: &Leaf<'_>, touch: &Touch) -> Option<Touch> {
    let (Form::Convex(round), Gap { point, normal, .. }) = (leaf.form, touch.gap) else { return None };
    let (point, grain) = (touch.far_end.map_or(point, |(end, _)| (point + end) * 0.5), compound.grain());
    let is_covered = |step: DVec2| {
        let mut is_found = false;
        leaf_touches(&Convex::point(point + step * grain), compound, grain as f32, &mut |_, _| is_found = true);
        is_found
    };
    let (across, along) = (normal * PAST_GRAINS, normal.perp() * PROBE_GRAINS);
    (round.radius > 0.0
        && [along + across, along - across, across - along, -along - across].into_iter().all(is_covered))
    .then(|| {
        let [left, right] = [normal.perp(), -normal.perp()].map(|normal| Gap {
            distance: -shape.support(normal) - round.support(-normal),
            normal,
            point,
            face: None,
        });
        Touch { gap: if left.distance > right.distance { left } else { right }, far_end: None, part: touch.part }
    })
}

/// If a way out of one leaf frees the shape from all: that way, for the first few leaves that the shape then rests on.
fn rests_after(shape: &Convex<'_>, compound: &CompoundView<'_>, way: &Gap) -> Option<SmallVec<[Touch; 4]>> {
    let (shift, grain, mut rests) = (way.normal * way.distance, compound.grain(), Some(SmallVec::new()));
    leaf_touches(&shape.moved(shift), compound, grain as f32, &mut |&Touch { gap, far_end, part }, _| {
        if gap.distance < -grain {
            rests = None;
        } else if let Some(rests) =
            rests.as_mut().filter(|rests| rests.len() < 4 && is_same_way(gap.normal, way.normal))
        {
            let far_end = far_end.map(|(point, distance)| (point - shift, way.distance + (distance - gap.distance)));
            rests.push(Touch { gap: Gap { point: gap.point - shift, ..*way }, far_end, part });
        }
    });
    rests
}

/// Gives the touches of each leaf as if it were alone.
fn leaf_touches(shape: &Convex<'_>, compound: &CompoundView<'_>, margin: f32, each: &mut dyn FnMut(&Touch, &Leaf<'_>)) {
    compound.leaves(&Search::around(shape).grown(margin.into()), &mut |leaf| {
        let mut give = |touch: &Touch| each(&Touch { part: leaf.part, ..*touch }, leaf);
        match &leaf.form {
            Form::Convex(other) => _ = Touch::between(shape, other, margin).inspect(give),
            Form::Contour(contour) => super::contacts::contacts(shape, contour, margin, &mut give),
            _ => unreachable!("no leaf has leaves or tiles"),
        }
        GO_ON
    });
}

/// Whether a shape overlaps a convex leaf, or clearly enters another.
pub(crate) fn enters_a_leaf(shape: &Convex<'_>, compound: &CompoundView<'_>) -> bool {
    let mut is_found = false;
    compound.leaves(&Search::around(shape), &mut |leaf| {
        is_found = is_found
            || match &leaf.form {
                Form::Convex(other) => Gap::between(shape, other).is_within(0.0),
                Form::Contour(contour) => enters(shape, contour),
                _ => unreachable!("no leaf has leaves or tiles"),
            };
        GO_ON
    });
    is_found
}
