//! Slabs against a circle, or a box or a capsule that lies square to the map, in closed form.
//!
//! Such a shape is equally deep in all the tiles of one face, so a set of bits stands for all their manifolds.

use super::View;
use super::board::{Board, SIDE, Slab, cell, columns, each_bit, rows};
use crate::d2::convex::Frame;
use crate::d2::math::{clamp, least, length, most};
use crate::d2::search::Search;
use crate::d2::shape::Kind;
use crate::d2::{Placed, RawManifold, Shape};
use crate::manifold::RawPoint;
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// The share of a cell by which the core must pass a seam to touch the tile beyond it.
const SEAM: f64 = 1e-5;

/// All points within `radius` of a box, in the map's frame.
pub(super) struct Square {
    centre: DVec2,
    half: DVec2,
    radius: f64,
}

impl Square {
    #[inline(always)]
    pub fn of(shape: &Shape, frame: &Frame) -> Option<Self> {
        let has_zero = |vector: DVec2| (vector.x == 0.0) | (vector.y == 0.0);
        let (half, radius) = match shape.0 {
            Kind::Ball { radius } => (DVec2::ZERO, radius),
            Kind::Rect { half } if has_zero(frame.rotation) => (frame.rotation.rotate(half.as_dvec2()), 0.0),
            Kind::Rod { half, radius } => {
                (Some(frame.rotation.rotate(half.as_dvec2())).filter(|&half| has_zero(half))?, radius)
            }
            _ => return None,
        };
        Some(Self { centre: frame.origin, half: half.abs(), radius: radius.into() })
    }
}

/// The tiles of one face, or the tile of one corner.
#[derive(Clone, Copy)]
struct Touch {
    cells: u64,
    /// The unit vector out of the tiles, along the board's axes.
    way: DVec2,
    depth: f32,
}

/// What the shortest way out of a slab comes to.
enum Outcome {
    Open(Touch),
    /// The slab is too far, or nearer solid hides it.
    Nothing,
    /// The box is in the slab, and the way leads into more solid.
    Blocked,
    Unsure,
}

/// The deepest manifold, if one shape is a map and the other is square to it. `None` leaves the answer open.
#[inline(always)]
pub(in crate::d2) fn quick_deepest(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Option<RawManifold>> {
    let (shape, map, tiles, is_flipped) = match (&a.shape.0, &b.shape.0) {
        (_, Kind::Tiles(tiles)) => (a, b, tiles, false),
        (Kind::Tiles(tiles), _) => (b, a, tiles, true),
        _ => return None,
    };
    let (view, frame) = (View::new(tiles, map.select), Frame::of(&map.pose));
    let own = Frame::of(&shape.pose);
    let square = match map.pose.rotation == Vec2::X {
        true => Square::of(shape.shape, &Frame { origin: own.origin - frame.origin, ..own })?,
        false => Square::of(shape.shape, &frame.localise(&own))?,
    };
    let board = view.board_around(&square, margin)?;
    if board.is_clear() {
        return Some(None);
    }
    let core = Core::new(view, board, &square, margin);
    let mut best = Touch { cells: 0, way: DVec2::ZERO, depth: -margin };
    core.touches(|next| {
        if next.depth != best.depth {
            best = select_unpredictable(next.depth > best.depth, next, best);
        } else if next.way == best.way {
            best.cells |= next.cells;
        } else if best.cells != 0 && next.cells.trailing_zeros() < best.cells.trailing_zeros() {
            best = next;
        }
    })?;
    let manifold = (best.cells != 0).then(|| core.manifold(&best, &frame));
    Some(if is_flipped { manifold.map(RawManifold::flipped) } else { manifold })
}

impl View<'_> {
    /// Gives a manifold for each face and corner of a tile, or gives none and returns `None`.
    pub(super) fn square_contacts(
        &self,
        square: &Square,
        map: &Frame,
        margin: f32,
        each: &mut dyn FnMut(RawManifold),
    ) -> Option<()> {
        let board = self.board_around(square, margin)?;
        let (core, mut found) = (Core::new(*self, board, square, margin), SmallVec::<[Touch; 8]>::new());
        core.touches(|next| {
            if next.depth > -margin {
                let alike = found.iter().filter(|known| known.way == next.way);
                found.push(Touch { cells: alike.fold(next.cells, |cells, known| cells & !known.cells), ..next });
            }
        })?;
        for touch in &found {
            each_bit(touch.cells).for_each(|cells| each(core.manifold(&Touch { cells, ..*touch }, map)));
        }
        Some(())
    }

    #[inline(always)]
    fn board_around(&self, square: &Square, margin: f32) -> Option<Board> {
        let reach = square.radius + f64::from(most(margin, 0.0) + self.doubt());
        self.board(&Search::new(square.centre, square.half + reach))
    }
}

/// A square's box, in lengths from the first corner of a board along its axes, which a mirrored map turns round.
struct Core<'a> {
    view: View<'a>,
    board: Board,
    square: &'a Square,
    /// The board's first corner, in the map's frame.
    corner: DVec2,
    signs: DVec2,
    /// Of a cell.
    size: DVec2,
    low: DVec2,
    high: DVec2,
    margin: f64,
    doubt: f64,
    /// The rows that the box is in, and the columns.
    lanes: [u64; 2],
}

impl<'a> Core<'a> {
    #[inline(always)]
    fn new(view: View<'a>, board: Board, square: &'a Square, margin: f32) -> Self {
        let step = view.step();
        let (corner, signs) = (view.tiles.origin.as_dvec2() + board.first.as_dvec2() * step, DVec2::ONE.copysign(step));
        let centre = (square.centre - corner) * signs;
        let (low, high, margin, doubt) =
            (centre - square.half, centre + square.half, margin.into(), view.doubt().into());
        let core =
            Self { view, board, square, corner, signs, size: step.abs(), low, high, margin, doubt, lanes: [0; 2] };
        Self { lanes: core.lanes(SEAM), ..core }
    }

    /// The rows and the columns of the box, once it has shrunk by a share of a cell.
    #[inline(always)]
    fn lanes(&self, shrink: f64) -> [u64; 2] {
        let shrunk = Search::new(self.square.centre, self.square.half - self.size * shrink);
        let [low, high] = self.view.range(&shrunk);
        let (low, high) = (low - self.board.first, high - self.board.first);
        [rows(low.y, low.y.max(high.y) + 1), columns(low.x, low.x.max(high.x) + 1)]
    }

    /// Gives the open tiles that the shortest way out of each slab passes. `None` if the facets must decide.
    #[inline(always)]
    fn touches(&self, mut each: impl FnMut(Touch)) -> Option<()> {
        let (mut freed, mut blocked) = (0, 0);
        for slab in self.board.slabs() {
            match self.leave(&slab) {
                Outcome::Open(touch) => {
                    freed |= slab.cells;
                    each(touch);
                }
                Outcome::Nothing => {}
                Outcome::Blocked => blocked |= slab.cells,
                Outcome::Unsure => return None,
            }
        }
        // A blocked slab does not matter if other slabs have a way out of all its tiles that the box is in.
        let is_in = |cells: u64| self.lanes(-SEAM).iter().fold(cells, |cells, lane| cells & lane) != 0;
        (blocked == 0 || !is_in(blocked & !freed)).then_some(())
    }

    #[inline(always)]
    fn leave(&self, slab: &Slab) -> Outcome {
        let (before, after) =
            (slab.start.as_dvec2() * self.size - self.high, self.low - slab.end.as_dvec2() * self.size);
        let beyond = DVec2::new(most(before.x, after.x), most(before.y, after.y));
        let (sides, open) = (DVec2::ONE.copysign(after - before), self.board.open);
        // The cells whose neighbour on the shape's side is one of `cells`.
        let beside_x = |cells: u64| {
            select_unpredictable(after.x >= before.x, cells >> 1 & columns(0, SIDE - 1), cells << 1 & columns(1, SIDE))
        };
        let beside_y = |cells: u64| select_unpredictable(after.y >= before.y, cells >> SIDE, cells << SIDE);
        let (distance, way, exposed, axis, lane);
        if least(beyond.x, beyond.y) > 0.0 {
            distance = length(beyond);
            (way, exposed) = (beyond * sides / distance, beside_x(open) & beside_y(open & beside_x(open)));
            (axis, lane) = (None, u64::MAX);
        } else {
            let is_y = beyond.y >= beyond.x;
            distance = most(beyond.x, beyond.y);
            way = DVec2::AXES[usize::from(is_y)] * sides;
            exposed = select_unpredictable(is_y, beside_y(open), beside_x(open));
            (axis, lane) = (Some(usize::from(is_y)), select_unpredictable(is_y, self.lanes[1], self.lanes[0]));
        }
        let (depth, exposed) = (self.square.radius - distance, exposed & slab.cells);
        if depth < -(most(self.margin, 0.0) + self.doubt) {
            return Outcome::Nothing;
        }
        if least(depth.abs(), (depth + self.margin).abs()) <= self.doubt {
            return Outcome::Unsure;
        }
        if exposed & lane != 0 {
            return Outcome::Open(Touch { cells: exposed & lane, way, depth: depth as f32 });
        }
        // If the box is clear of the slab, the solid in its way comes nearer still, and another slab has the answer.
        match axis {
            Some(axis) if exposed & self.lanes(-SEAM)[axis] != 0 => Outcome::Unsure,
            Some(_) if distance > self.doubt => Outcome::Nothing,
            Some(_) if distance < -self.doubt => Outcome::Blocked,
            None if least(beyond.x, beyond.y) > self.doubt => Outcome::Nothing,
            _ => Outcome::Unsure,
        }
    }

    /// One manifold in world space that spans the tiles, and names the first.
    #[inline(always)]
    fn manifold(&self, &Touch { cells, way, depth }: &Touch, map: &Frame) -> RawManifold {
        let (first, last) = (cell(cells.trailing_zeros()), cell(63 - cells.leading_zeros()));
        let (onto_side, lift) = (way * f64::MAX, way * (self.square.radius - 0.5 * f64::from(depth)));
        let place = |corner: DVec2| {
            let aim = corner * self.size - onto_side;
            let on_box = DVec2::new(clamp(aim.x, self.low.x, self.high.x), clamp(aim.y, self.low.y, self.high.y));
            map.place(self.corner + (on_box - lift) * self.signs).as_vec2()
        };
        let [start, end] = [place(first.as_dvec2()), place((last + 1).as_dvec2())];
        let is_pair = start != end;
        let far = select_unpredictable(is_pair, RawPoint { position: end, depth }, RawPoint::default());
        RawManifold {
            normal: map.rotation.rotate(-way * self.signs).as_vec2() + Vec2::ZERO,
            points: [RawPoint { position: start, depth }, far],
            count: 1 + u32::from(is_pair),
            parts: [0, self.view.part(self.board.first + first)],
        }
    }
}
