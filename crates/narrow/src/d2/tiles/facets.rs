//! The boundary of a map, found from the tiles on each query, so that an edit has nothing to rebuild.

use super::View;
use super::palette::{GRAIN, Shard, Variant};
use crate::d2::convex::{Convex, Frame};
use crate::d2::gap::Gap;
use crate::d2::math::{holds, least, length, most, outward};
use crate::d2::search::{GO_ON, Search};
use crate::d2::surface::{Facet, Piece, Side, Surface};
use glam::{DVec2, IVec2, Vec2};
use smallvec::{SmallVec, smallvec};

/// Shares of an edge, from and to.
type Stretches = SmallVec<[[f64; 2]; 8]>;

impl Shard {
    fn at(&self, middle: DVec2) -> Convex<'_> {
        Convex::new(&self.corners, self.radius, Frame::at(middle))
    }

    fn meets(&self, middle: DVec2, search: &Search) -> bool {
        Search { centre: middle + self.bounds.centre, ..self.bounds }.gap_to(search) <= 0.0
    }

    /// Whether it is solid, and a unit vector from a point of it leads straight out, by more than `slant` radians.
    fn is_left_by(&self, point: DVec2, way: DVec2, slant: f64, grain: f64) -> bool {
        let mut edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        self.is_solid()
            && edges.any(|(from, to)| {
                let run = to.as_dvec2() - from.as_dvec2();
                let size = run.abs().element_sum();
                run.perp_dot(point - from.as_dvec2()) <= grain * size && run.perp_dot(way) < -slant * size
            })
    }

    /// The stretch of another's edge that has this shard right outside it.
    fn hides(&self, [from, to]: [DVec2; 2], grain: f64) -> Option<[f64; 2]> {
        let (mut stretch, mut start) = ([0.0, 1.0], self.corners.last()?.as_dvec2());
        for end in self.corners.iter().map(|corner| corner.as_dvec2()) {
            let (run, near) = (end - start, grain * (end - start).abs().element_sum());
            let [first, second] = [from, to]
                .map(|point| run.perp_dot(point - start))
                .map(|inside| if inside.abs() <= near { 0.0 } else { inside });
            if first == 0.0 && second == 0.0 {
                // Edges on one line face each other if they run opposite ways.
                (run.dot(to - from) < 0.0).then_some(())?;
            } else if first <= 0.0 && second <= 0.0 {
                return None;
            } else if first < 0.0 {
                stretch[0] = most(stretch[0], first / (first - second));
            } else if second < 0.0 {
                stretch[1] = least(stretch[1], first / (first - second));
            }
            start = end;
        }
        (stretch[0] < stretch[1]).then_some(stretch)
    }
}

impl<'a> View<'a> {
    /// Gives the shards whose boxes a search at rest meets, with the middles of their cells.
    fn shards_in(&self, search: &Search, mut each: impl FnMut(&'a Variant, &'a Shard, DVec2)) {
        self.visit(search, false, &mut |at, variant| {
            let middle = self.middle(at);
            variant
                .shards
                .iter()
                .filter(|shard| shard.meets(middle, search))
                .for_each(|shard| each(variant, shard, middle));
            GO_ON
        });
    }

    /// What is left of an edge of the tile around `middle`, once other shards have hidden their share.
    fn exposed(&self, middle: DVec2, variant: &Variant, ends: [DVec2; 2]) -> Stretches {
        let (grain, run, mut left): (_, _, Stretches) = (self.grain(), ends[1] - ends[0], smallvec![[0.0, 1.0]]);
        // Each one-way tile of a stack is a platform.
        let is_hidden_by_soft = variant.one_way.is_some_and(|way| way.perp_dot(run) <= 1e-3 * length(run));
        let around = Search::new(middle + (ends[0] + ends[1]) * 0.5, run.abs() * 0.5 + grain);
        self.shards_in(&around, |other, shard, other_middle| {
            if shard.is_solid()
                && (other.one_way.is_none()
                    || is_hidden_by_soft
                    || core::ptr::eq(other, variant) && other_middle == middle)
                && let Some([from, to]) = shard.hides(ends.map(|end| end + (middle - other_middle)), grain)
            {
                let remains = left.iter().flat_map(|&[start, end]| [[start, least(end, from)], [most(start, to), end]]);
                left = remains.filter(|[start, end]| (end - start) * run.abs().element_sum() > grain).collect();
            }
        });
        left
    }

    /// [`Surface::is_corner`] among the shards that `matters` accepts, given the point as seen from their cell.
    fn nothing_rises(
        &self,
        facet: &Facet<'_>,
        point: DVec2,
        normal: DVec2,
        slant: f64,
        matters: impl Fn(&Shard, DVec2) -> bool,
    ) -> bool {
        let grain = self.grain();
        let mut is_corner = !matches!(facet.side, Side::Front(face) if normal.dot(face) < -slant);
        self.shards_in(&Search::new(point, DVec2::splat(grain)), |variant, shard, middle| {
            let counts = (facet.is_soft || variant.one_way.is_none())
                && (shard.front.is_none() || matches!(facet.side, Side::Front(_)));
            // A convex shard that holds the point rises from it if any of its corners does.
            let rises = |corner: &Vec2| {
                let towards = corner.as_dvec2() + (middle - point);
                normal.dot(towards) + f64::from(shard.radius) > slant * towards.abs().element_sum() + 0.125 * grain
            };
            let has_point = || match shard.is_solid() {
                true => holds(&shard.corners, point - middle, grain),
                false => {
                    Gap::between(&Convex::new(&[Vec2::ZERO], 0.0, Frame::at(point)), &shard.at(middle)).distance
                        <= grain
                }
            };
            is_corner = is_corner
                && !(counts && shard.corners.iter().any(rises) && has_point() && matters(shard, point - middle));
        });
        is_corner
    }

    fn edge_facets(&self, at: IVec2, variant: &Variant, ends: [DVec2; 2], give: &mut impl FnMut(Convex<'_>, Side)) {
        let (middle, run) = (self.middle(at), ends[1] - ends[0]);
        for stretch in self.exposed(middle, variant, ends) {
            let [from, to] = stretch.map(|share| (ends[0] * (1.0 - share) + ends[1] * share).as_vec2());
            if from != to {
                give(Convex::new(&[from, to], 0.0, Frame::at(middle)), Side::Solid(outward(run)));
            }
        }
    }

    fn block_facets(&self, at: IVec2, variant: &Variant, within: &Search, give: &mut impl FnMut(Convex<'_>, Side)) {
        let (step, middle) = (self.tiles.palette.step, self.middle(at));
        for way in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let beside = self.get(at + way);
            if beside.is_some_and(|beside| beside.is_block) {
                continue;
            }
            let normal = way.as_vec2() * step.signum() + Vec2::ZERO;
            let (out, along) = (normal * step.abs() * 0.5, normal.perp() * step.abs() * 0.5);
            if Search::new(middle + out.as_dvec2(), along.abs().as_dvec2()).gap_to(within) > 0.0 {
                continue;
            }
            let ends = [out - along, out + along];
            if beside.is_none() && self.tiles.palette.overhang == DVec2::ZERO {
                give(Convex::new(&ends, 0.0, Frame::at(middle)), Side::Solid(normal.as_dvec2()));
            } else {
                self.edge_facets(at, variant, ends.map(|end| end.as_dvec2()), give);
            }
        }
    }

    fn shard_facets(
        &self,
        at: IVec2,
        variant: &Variant,
        shard: &Shard,
        within: &Search,
        give: &mut impl FnMut(Convex<'_>, Side),
    ) {
        let (middle, corner) = (self.middle(at), |k: usize| shard.corners[k % shard.corners.len()].as_dvec2());
        if shard.is_solid() {
            for ends in (0..shard.corners.len()).map(|k| [corner(k), corner(k + 1)]) {
                if Search::new(middle + (ends[0] + ends[1]) * 0.5, (ends[1] - ends[0]).abs() * 0.5).gap_to(within)
                    <= 0.0
                {
                    self.edge_facets(at, variant, ends, give);
                }
            }
        } else if shard.radius == 0.0 && shard.corners.len() == 2 {
            give(shard.at(middle), shard.front.map_or_else(|| Side::Both(outward(corner(1) - corner(0))), Side::Front));
        } else {
            give(shard.at(middle), Side::Round);
        }
    }
}

impl Surface for View<'_> {
    fn bounds(&self) -> Search {
        Search::of_box(&self.tiles.bounds)
    }

    fn grain(&self) -> f64 {
        GRAIN * self.pitch()
    }

    fn pitch(&self) -> f64 {
        most(self.step().x.abs(), self.step().y.abs())
    }

    fn has_fronts(&self) -> bool {
        self.tiles.palette.has_fronts
    }

    fn facets(&self, search: &Search, each: &mut dyn FnMut(&Facet<'_>) -> f64) {
        let (within, mut limit) = (search.swept(), search.limit);
        self.visit(search, true, &mut |at, variant| {
            let (part, is_soft) = (self.part(at), variant.one_way.is_some());
            let mut give = |shape: Convex<'_>, side| limit = each(&Facet { shape, side, part, index: 0, is_soft });
            if variant.is_block {
                self.block_facets(at, variant, &within, &mut give);
            } else {
                let near = variant.shards.iter().filter(|shard| shard.meets(self.middle(at), &within));
                near.for_each(|shard| self.shard_facets(at, variant, shard, &within, &mut give));
            }
            limit
        });
    }

    fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        let (within, mut limit) = (search.swept(), search.limit);
        self.visit(search, false, &mut |at, variant| {
            let (middle, part) = (self.middle(at), self.part(at));
            for shard in variant.shards.iter().filter(|shard| shard.meets(middle, &within)) {
                limit = each(&Piece { shape: shard.at(middle), front: shard.front, part });
            }
            limit
        });
    }

    fn is_corner(&self, facet: &Facet<'_>, point: DVec2, normal: DVec2, slant: f64) -> bool {
        self.nothing_rises(facet, point, normal, slant, |_, _| true)
    }

    fn is_corner_along(&self, facet: &Facet<'_>, point: DVec2, normal: DVec2, slant: f64, way: DVec2) -> bool {
        // Wider than the slant, so that a way all but along a seam is in the shards on both sides.
        let is_reached = |shard: &Shard, local| !shard.is_left_by(local, way, 10.0 * slant, self.grain());
        self.nothing_rises(facet, point, normal, slant, is_reached)
    }

    fn solid_at(&self, point: DVec2) -> Option<bool> {
        let (grain, mut is_soft) = (self.grain(), None);
        self.shards_in(&Search::new(point, DVec2::splat(grain)), |variant, shard, middle| {
            if shard.is_solid() && holds(&shard.corners, point - middle, grain) {
                is_soft = Some(variant.one_way.is_some() && is_soft != Some(false));
            }
        });
        is_soft
    }
}
