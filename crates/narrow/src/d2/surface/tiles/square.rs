//! The deepest manifold of a circle, or of a box or a capsule that lies square to the map, among full tiles.
//!
//! The tiles near the shape are joined into rectangles, or *slabs*. Such a shape is equally deep in all the tiles of one
//! face of a slab, so a set of bits stands for their manifolds. It answers only where the facets would say the same.

use super::board::{BOARD, Board, Slab, cell_of_bit, columns, rows};
use crate::d2::affine::Isometry;
use crate::d2::math::length;
use crate::d2::shapes::convex::Convex;
use crate::d2::shapes::search::Search;
use crate::d2::shapes::shape::Kind;
use crate::d2::shapes::tiles::view::TileView;
use crate::d2::{Placed, RawManifold};
use crate::dimension::RawPoint;
use crate::scalar::{clamp, max, min};
use crate::tolerance::plane::{SAME_WAY, TILE_DOUBT};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2};

/// All points within `radius` of a box, in the map's frame.
struct Square {
    centre: DVec2,
    half: DVec2,
    radius: f64,
}

impl Square {
    #[inline(always)]
    fn of(shape: &Convex<'_>) -> Option<Self> {
        let is_square = |from: DVec2, to: DVec2| (from.x == to.x) | (from.y == to.y);
        let first = shape.arm(0);
        let opposite = match shape.len() {
            1 => first,
            2 => Some(shape.arm(1)).filter(|&last| is_square(first, last))?,
            4 => {
                let [b, c, d] = [shape.arm(1), shape.arm(2), shape.arm(3)];
                (is_square(first, b) & is_square(b, c) & is_square(c, d) & is_square(d, first)).then_some(c)?
            }
            _ => return None,
        };
        let (centre, half) = (shape.map.origin + (first + opposite) * 0.5, (opposite - first).abs() * 0.5);
        Some(Self { centre, half, radius: shape.radius })
    }
}

/// The way out of a slab, past the tiles of one face or the tile of one corner.
#[derive(Clone, Copy)]
struct WayOut {
    cells: u64,
    slab: u64,
    /// The unit vector out of the tiles, along the board's axes.
    way: DVec2,
    depth: f64,
}

/// What the shortest way out of a slab comes to.
enum Outcome {
    Open(WayOut),
    /// The slab is too far, or nearer solid hides it.
    Nothing,
    /// The box is in the slab, and the way leads into more solid.
    Blocked,
    Unsure,
}

/// The deepest manifold, if one shape is a map and the other is square to it. `None` leaves the answer to the facets.
#[inline(always)]
pub(crate) fn deepest(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Option<RawManifold>> {
    let (shape, map, tiles, is_flipped) = match (&a.shape.0, &b.shape.0) {
        (_, Kind::Tiles(tiles)) => (a, b, tiles, false),
        (Kind::Tiles(tiles), _) => (b, a, tiles, true),
        _ => return None,
    };
    let (view, frame) = (TileView::new(tiles, map.select), Isometry::of(&map.pose));
    let square = Square::of(&shape.shape.convex(&frame.localise(&Isometry::of(&shape.pose)))?)?;
    let (margin, doubt) = (f64::from(margin), TILE_DOUBT * view.step().abs().element_sum());
    let board = view.board(&Search::new(square.centre, square.half + (square.radius + max(margin, 0.0) + doubt)))?;
    if board.is_clear() {
        return Some(None);
    }
    let on_board = OnBoard::new(view, board, &square, margin, doubt);
    let manifold = on_board.deepest()?.map(|best| on_board.manifold(&best, &frame));
    Some(if is_flipped { manifold.map(RawManifold::flipped) } else { manifold })
}

/// A square's box, in lengths from the first corner of a board along its axes, which a mirrored map turns round.
struct OnBoard<'a> {
    view: TileView<'a>,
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
    /// The rows that the box is clearly in, and the columns.
    lines: [u64; 2],
    /// Those that it only just reaches, or all but reaches.
    fringes: [u64; 2],
}

impl<'a> OnBoard<'a> {
    #[inline(always)]
    fn new(view: TileView<'a>, board: Board, square: &'a Square, margin: f64, doubt: f64) -> Self {
        let (step, size) = (view.step(), view.step().abs());
        let (corner, signs) = (view.tiles.origin.as_dvec2() + board.first.as_dvec2() * step, DVec2::ONE.copysign(step));
        let centre = (square.centre - corner) * signs;
        let (low, high) = (centre - square.half, centre + square.half);
        let on_board =
            Self { view, board, square, corner, signs, size, low, high, margin, doubt, lines: [0; 2], fringes: [0; 2] };
        let (lines, wide) = (on_board.lines(-doubt), on_board.lines(doubt));
        Self { lines, fringes: [wide[0] & !lines[0], wide[1] & !lines[1]], ..on_board }
    }

    /// The rows and the columns that the box spans once it has grown, by no more than its radius and a cell. There are
    /// none if it has shrunk to less than nothing across a seam.
    #[inline(always)]
    fn lines(&self, growth: f64) -> [u64; 2] {
        let [low, high] = self.view.range(&Search::new(self.square.centre, self.square.half + growth));
        let (low, high) = (low - self.board.first, high - self.board.first);
        [rows(low.y, high.y + 1), columns(low.x, high.x + 1)]
    }

    /// The longest of the slabs' shortest ways out. `None` if the facets must decide.
    #[inline(always)]
    fn deepest(&self) -> Option<Option<WayOut>> {
        let mut best = WayOut { cells: 0, slab: 0, way: DVec2::ZERO, depth: -self.margin };
        let (mut freed, mut blocked, mut is_tied) = (0, 0, false);
        for slab in self.board.slabs() {
            match self.leave(&slab) {
                Outcome::Open(next) => {
                    freed |= slab.cells;
                    if next.depth == best.depth && next.way == best.way {
                        best.cells |= next.cells;
                    } else {
                        is_tied |= (next.depth - best.depth).abs() <= self.doubt;
                        best = select_unpredictable(next.depth > best.depth, next, best);
                    }
                }
                Outcome::Nothing => {}
                Outcome::Blocked => blocked |= slab.cells,
                Outcome::Unsure => return None,
            }
        }
        // A blocked slab does not matter if other slabs have a way out of all its tiles that the box is in.
        let near = (self.lines[0] | self.fringes[0]) & (self.lines[1] | self.fringes[1]);
        let is_sure = !is_tied && blocked & !freed & near == 0;
        (is_sure && (best.cells == 0 || self.facets_agree(&best))).then_some((best.cells != 0).then_some(best))
    }

    /// While the box is outside the slab, it is as far from the facets. Once it has sunk in, a facet whose own shortest way
    /// out is false searches for another, and may find one past a corner that is no part of the slab. So either each
    /// facet's own way must be out through its face, or there must be no such corner within the length of that way.
    #[inline(always)]
    fn facets_agree(&self, &WayOut { cells, slab, way, depth }: &WayOut) -> bool {
        let (sunk, half) = (depth - self.square.radius + self.doubt, way.abs().dot(self.square.half));
        let along = usize::from(way.y == 0.0);
        let is_by_faces = || sunk < half && cells & !self.lines(-sunk)[1 - along] == 0;
        let has_no_other_corner = || {
            let ([rows, columns], Board { open, blocks, .. }) = (self.lines(depth + self.doubt), self.board);
            let (near, step, pairs) =
                (rows & columns, [1, BOARD][along], [self::columns(0, BOARD - 1), u64::MAX][along]);
            // A corner shows as another block that ends, along the face.
            let ends = ((blocks & !slab) ^ ((blocks & !slab) >> step)) & pairs;
            sunk < self.size.min_element() && near & !(open | blocks) == 0 && ends & near & near >> step == 0
        };
        // A box that is wholly below the face gets only the first way out that is found, so it must be below one tile.
        let is_below_one_tile = || {
            let start = (cell_of_bit(cells.trailing_zeros()).as_dvec2() * self.size)[along];
            start < self.low[along] && self.high[along] < start + self.size[along]
        };
        // Another block in line with the face could find the same way out.
        let is_whole_face = || {
            let first = cell_of_bit(cells.trailing_zeros());
            let line = [rows(first.y, first.y + 1), columns(first.x, first.x + 1)][along];
            self.board.blocks & line & self.lines[1 - along] == cells
        };
        sunk < 0.0
            || (is_whole_face()
                && (is_by_faces() || ((sunk < 2.0 * half || is_below_one_tile()) && has_no_other_corner())))
    }

    #[inline(always)]
    fn leave(&self, slab: &Slab) -> Outcome {
        let (before, after) =
            (slab.start.as_dvec2() * self.size - self.high, self.low - slab.end.as_dvec2() * self.size);
        let beyond = DVec2::new(max(before.x, after.x), max(before.y, after.y));
        let (sides, open) = (DVec2::ONE.copysign(after - before), self.board.open);
        // The cells whose neighbour on the shape's side is one of `cells`.
        let beside_x = |cells: u64| {
            select_unpredictable(
                after.x >= before.x,
                cells >> 1 & columns(0, BOARD - 1),
                cells << 1 & columns(1, BOARD),
            )
        };
        let beside_y = |cells: u64| select_unpredictable(after.y >= before.y, cells >> BOARD, cells << BOARD);
        let (distance, way, exposed, line, fringe, lead);
        if min(beyond.x, beyond.y) > 0.0 {
            distance = length(beyond);
            (way, exposed) = (beyond * sides / distance, beside_x(open) & beside_y(open & beside_x(open)));
            (line, fringe, lead) = (u64::MAX, 0, min(beyond.x, beyond.y) - SAME_WAY * distance);
        } else {
            let is_y = beyond.y >= beyond.x;
            distance = max(beyond.x, beyond.y);
            way = DVec2::AXES[usize::from(is_y)] * sides;
            exposed = select_unpredictable(is_y, beside_y(open), beside_x(open));
            (line, fringe) = (self.lines[usize::from(is_y)], self.fringes[usize::from(is_y)]);
            lead = min(min((beyond.x - beyond.y).abs(), way.dot(after - before)), distance.abs());
        }
        let (depth, exposed) = (self.square.radius - distance, exposed & slab.cells);
        if depth < -(max(self.margin, 0.0) + self.doubt) {
            return Outcome::Nothing;
        }
        // `lead` is how far the box is from another case: another way out, or the other side of the face.
        if min(min(depth.abs(), (depth + self.margin).abs()), lead) <= self.doubt || exposed & fringe != 0 {
            return Outcome::Unsure;
        }
        if exposed & line != 0 {
            return Outcome::Open(WayOut { cells: exposed & line, slab: slab.cells, way, depth });
        }
        // If the box is clear of the slab, the solid in its way comes nearer still, and another slab has the answer.
        if distance > 0.0 { Outcome::Nothing } else { Outcome::Blocked }
    }

    /// One manifold in world space that spans the tiles, and names the first.
    #[inline(always)]
    fn manifold(&self, &WayOut { cells, way, depth, .. }: &WayOut, map: &Isometry) -> RawManifold {
        let (first, last) = (cell_of_bit(cells.trailing_zeros()), cell_of_bit(63 - cells.leading_zeros()));
        let (onto_side, lift) = (way * f64::MAX, way * (self.square.radius - 0.5 * depth));
        let place = |corner: DVec2| {
            let aim = corner * self.size - onto_side;
            let on_box = DVec2::new(clamp(aim.x, self.low.x, self.high.x), clamp(aim.y, self.low.y, self.high.y));
            map.place(self.corner + (on_box - lift) * self.signs).as_vec2()
        };
        let [start, end] = [place(first.as_dvec2()), place((last + 1).as_dvec2())];
        let (is_pair, depth) = (start != end, depth as f32);
        let far = select_unpredictable(is_pair, RawPoint { position: end, depth }, RawPoint::default());
        RawManifold {
            normal: map.rotation.rotate(-way * self.signs).as_vec2() + Vec2::ZERO,
            points: [RawPoint { position: start, depth }, far],
            count: 1 + u32::from(is_pair),
            parts: [0, self.view.part(self.board.first + first)],
        }
    }
}
