//! The quick way to a small shape's manifolds among full tiles.
//!
//! Tiles near the shape are joined into rectangles. A rectangle lies within the solid, so if its manifold points into
//! open space, no shorter way out exists. When one does not, the facets decide.

use super::View;
use super::square::Square;
use super::view::Range;
use crate::d2::convex::Frame;
use crate::d2::math::{clamp, least, most};
use crate::d2::search::Search;
use crate::d2::{Placed, Pose, RawManifold, Shape, pair};
use crate::manifold::RawPoint;
use glam::{DVec2, IVec2, Vec2};
use smallvec::SmallVec;

const MOST_MANIFOLDS: usize = 8;

type Manifolds = SmallVec<[RawManifold; MOST_MANIFOLDS]>;

struct Probe<'a> {
    view: View<'a>,
    shape: &'a Shape,
    /// The shape's, in the map's.
    frame: Frame,
    map: &'a Frame,
    margin: f32,
    doubt: f32,
}

impl View<'_> {
    /// Gives the manifolds of a convex shape and returns true, or gives none and returns false.
    #[inline]
    pub fn quick_contacts(&self, a: &Placed<'_>, map: &Frame, margin: f32, each: &mut dyn FnMut(RawManifold)) -> bool {
        let frame = map.localise(&Frame::of(&a.pose));
        match Square::of(a.shape, &frame) {
            Some(square) => self.square_contacts(&square, map, margin, each).is_some(),
            None => Probe { view: *self, shape: a.shape, frame, map, margin, doubt: self.doubt() }.run(each).is_some(),
        }
    }

    /// Depths this near to a limit are left to the facets.
    #[inline]
    pub(super) fn doubt(&self) -> f32 {
        2e-5 * self.tiles.palette.step.abs().element_sum()
    }
}

impl Probe<'_> {
    fn run(&self, each: &mut dyn FnMut(RawManifold)) -> Option<()> {
        let around = Search::of_box(&self.shape.extent(self.frame.rotation.as_vec2()));
        let around = Search { centre: self.frame.origin + around.centre, ..around };
        let board = self.view.board(&around.grown((most(self.margin, 0.0) + self.doubt).into()))?;
        let mut found = Manifolds::new();
        for slab in board.slabs() {
            self.test([board.first + slab.start, board.first + slab.end - 1], &mut found)?;
        }
        found.iter().copied().for_each(each);
        Some(())
    }

    fn test(&self, slab @ [low, high]: Range, found: &mut Manifolds) -> Option<()> {
        let (view, step) = (self.view, self.view.tiles.palette.step);
        let (centre, half) =
            ((view.middle(low) + view.middle(high)) * 0.5, (high - low + 1).as_vec2() * step.abs() * 0.5);
        let pose = Pose { position: (self.frame.origin - centre).as_vec2(), rotation: self.frame.rotation.as_vec2() };
        let (shape, block) = (Placed::whole(self.shape, pose), Shape::block(half));
        let Some(manifold) =
            pair::contact(shape, Placed::whole(&block, Pose::IDENTITY), most(self.margin, 0.0) + self.doubt)
        else {
            return Some(());
        };
        (manifold.depth().abs() > self.doubt && (manifold.depth() + self.margin).abs() > self.doubt).then_some(())?;
        let way = IVec2::from_array(
            [0, 1].map(|k| -manifold.normal[k] * step[k]).map(|x| i32::from(x > 0.0) - i32::from(x < 0.0)),
        );
        let corner = IVec2::select(way.cmpgt(IVec2::ZERO), high, low);
        if way.x == 0 || way.y == 0 {
            return self.share_out(&manifold, slab, corner, way, centre, found);
        }
        [way, way.with_x(0), way.with_y(0)].iter().all(|&way| view.get(corner + way).is_none()).then_some(())?;
        self.keep(&manifold, corner, centre, found)
    }

    /// Gives each open tile on one side of a slab its share of the manifold.
    fn share_out(
        &self,
        manifold: &RawManifold,
        slab: Range,
        mut at: IVec2,
        way: IVec2,
        centre: DVec2,
        found: &mut Manifolds,
    ) -> Option<()> {
        let (axis, [deepest, other]) =
            (usize::from(way.y == 0), [0, manifold.count as usize - 1].map(|k| manifold.points[k]));
        let [from, to] = [deepest, other].map(|point| self.view.in_cells(centre + point.position.as_dvec2())[axis]);
        let cell = |place: f64| clamp(place as i32, slab[0][axis], slab[1][axis]);
        let (first, mut is_open) = (cell(least(from, to) + 1e-5), false);
        let last = most(cell(most(from, to) - 1e-5), first);
        for index in first..last + 1 {
            at[axis] = index;
            if let Some(beside) = self.view.get(at + way) {
                beside.is_block.then_some(())?;
                continue;
            }
            let point = |place: f64| {
                let share = ((clamp(place, index.into(), f64::from(index + 1)) - from) / (to - from)) as f32;
                let position = deepest.position + (other.position - deepest.position) * share;
                RawPoint { position, depth: deepest.depth + (other.depth - deepest.depth) * share }
            };
            let own =
                if first == last { *manifold } else { RawManifold { points: [from, to].map(point), ..*manifold } };
            is_open |= own.depth() == deepest.depth;
            self.keep(&own, at, centre, found)?;
        }
        is_open.then_some(())
    }

    /// Moves a manifold from around a slab's centre to world space.
    fn keep(&self, manifold: &RawManifold, at: IVec2, centre: DVec2, found: &mut Manifolds) -> Option<()> {
        let place = |point: RawPoint<Vec2>| RawPoint {
            position: self.map.place(centre + point.position.as_dvec2()).as_vec2(),
            ..point
        };
        let (normal, parts) = (self.map.rotation.as_vec2().rotate(manifold.normal), [0, self.view.part(at)]);
        let is_pair = manifold.count == 2 && manifold.points[1].depth > -most(self.margin, 0.0);
        let points = [place(manifold.points[0]), if is_pair { place(manifold.points[1]) } else { RawPoint::default() }];
        if manifold.depth() > -self.margin && !found.iter().any(|known| known.parts == parts && known.normal == normal)
        {
            (found.len() < MOST_MANIFOLDS).then_some(())?;
            found.push(RawManifold { normal, points, count: 1 + u32::from(is_pair), parts });
        }
        Some(())
    }
}
