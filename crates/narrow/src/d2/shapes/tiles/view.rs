//! Finds the cells of a map that a search meets.

use super::cells::{Cell, Chunk, SIDE};
use super::map::Tiles;
use super::variant::Variant;
use crate::d2::affine::Affine;
use crate::d2::shapes::convex::{Convex, Piece};
use crate::d2::shapes::search::Search;
use crate::geometry::Select;
use crate::scalar::{clamp, max, min};
use crate::tolerance::plane::PADDING;
use glam::{DVec2, IVec2, UVec2, Vec2};

/// The tiles of a map that count.
#[derive(Clone, Copy)]
pub(crate) struct TileView<'a> {
    pub tiles: &'a Tiles,
    pub select: Select,
}

/// The first and the last cell of a rectangle, which is empty if they are the wrong way round.
pub(crate) type Range = [IVec2; 2];

/// The cell of a place that is measured in cells, kept from `first` to `last`. On a seam it is either cell.
#[inline(always)]
fn cell_of(place: f64, first: f64, last: f64) -> i32 {
    // This sum has the nearest integer in its low bits, and is much quicker than a cast.
    const SHIFT: f64 = (3u64 << 51) as f64;
    (clamp(place - 0.5, first, last) + SHIFT).to_bits() as i32
}

impl<'a> TileView<'a> {
    #[inline]
    pub fn new(tiles: &'a Tiles, select: Select) -> Self {
        Self { tiles, select }
    }

    #[inline]
    fn variant(&self, cell: Cell) -> Option<&'a Variant> {
        let variant = (cell != 0).then(|| &self.tiles.grid.palette.variants[usize::from(cell)])?;
        self.select.admits(variant.region, variant.one_way.is_some()).then_some(variant)
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> Option<&'a Variant> {
        self.variant(self.tiles.grid.cells.get(at.x as u32, at.y as u32))
    }

    #[inline]
    pub fn step(&self) -> DVec2 {
        self.tiles.step.as_dvec2()
    }

    #[inline]
    pub fn middle(&self, at: IVec2) -> DVec2 {
        self.tiles.origin.as_dvec2() + (at.as_dvec2() + 0.5) * self.step()
    }

    #[inline]
    pub fn part(&self, at: IVec2) -> u32 {
        at.y as u32 * self.tiles.grid.cells.counts[0] + at.x as u32
    }

    /// A point of the map's frame, measured in cells.
    #[inline]
    pub fn in_cells(&self, point: DVec2) -> DVec2 {
        (point - self.tiles.origin.as_dvec2()) * self.tiles.density
    }

    /// The cells from one place to another along an axis, inside the map.
    #[inline(always)]
    fn span(&self, axis: usize, from: f64, to: f64) -> [i32; 2] {
        let count = f64::from(self.tiles.grid.cells.counts[axis]);
        [cell_of(from - PADDING, 0.0, count), cell_of(to + PADDING, -1.0, count - 1.0)]
    }

    /// The cells that a box at rest touches.
    #[inline(always)]
    pub fn range(&self, search: &Search) -> Range {
        let (centre, half) = (self.in_cells(search.centre), search.half * self.tiles.density.abs());
        let (from, to) = (centre - half, centre + half);
        let (x, y) = (self.span(0, from.x, to.x), self.span(1, from.y, to.y));
        [IVec2::new(x[0], y[0]), IVec2::new(x[1], y[1])]
    }

    /// Gives the tiles that a search could meet, the early ones first. With `rim_only`, some that have blocks on all
    /// sides are left out.
    pub fn visit(&self, search: &Search, rim_only: bool, each: &mut dyn FnMut(IVec2, &'a Variant) -> f64) {
        let search = Search { half: search.half + self.tiles.overhang, ..*search };
        if search.delta == DVec2::ZERO {
            return self.scan(self.range(&search), rim_only, &mut |at, variant| _ = each(at, variant));
        }
        let (start, delta) = (self.in_cells(search.centre), search.delta * self.tiles.density);
        let half = search.half * self.tiles.density.abs() + PADDING;
        let (major, mut limit) = (usize::from(delta.y.abs() > delta.x.abs()), min(search.limit, 1.0));
        let passed = |axis: usize, from: f64, to: f64| {
            let ends = [from, to].map(|time| start[axis] + delta[axis] * time);
            self.span(axis, min(ends[0], ends[1]) - half[axis], max(ends[0], ends[1]) + half[axis])
        };
        let ([first, last], pace) = (passed(major, 0.0, limit * (1.0 + PADDING)), delta[major].recip());
        for count in 0..=last - first {
            let line = if pace > 0.0 { first + count } else { last - count };
            let (middle, stay) = ((f64::from(line) + 0.5 - start[major]) * pace, (0.5 + half[major]) * pace.abs());
            if middle - stay > limit * (1.0 + PADDING) {
                return;
            }
            let across = passed(1 - major, max(middle - stay, 0.0), min(middle + stay, 1.0 + PADDING));
            let range = across.map(|k| if major == 0 { IVec2::new(line, k) } else { IVec2::new(k, line) });
            self.scan(range, rim_only, &mut |at, variant| limit = min(limit, each(at, variant)));
        }
    }

    /// Gives the pieces of one tile whose boxes meet a box at rest.
    #[inline]
    pub fn pieces_of(&self, at: IVec2, variant: &Variant, within: &Search, each: &mut dyn FnMut(&Piece<'_>)) {
        let (origin, part, is_soft) = (self.middle(at), self.part(at), variant.one_way.is_some());
        // Corners follow the rounded step, to meet those of the next cell, but curves must stay round.
        let to_step = Affine { origin, ..Affine::scaling(self.tiles.stretch) };
        for shard in variant.shards.iter().filter(|shard| shard.bounds.mapped(&to_step).gap_to(within) <= 0.0) {
            let front = shard.front.map(|front| to_step.normal(front));
            let mut give = |shape: Convex<'_>| each(&Piece { shape, front, part, is_soft });
            if shard.radius == 0.0 {
                give(Convex::new(&shard.corners, 0.0, to_step));
            } else {
                let to_scale = Affine { origin, ..Affine::scaling(self.tiles.scale.as_dvec2()) };
                Convex::new(&shard.corners, shard.radius, Affine::IDENTITY).with_image(&to_scale, give);
            }
        }
    }

    pub fn pieces(&self, search: &Search, each: &mut dyn FnMut(&Piece<'_>) -> f64) {
        let (within, mut limit) = (search.swept(), search.limit);
        self.visit(search, false, &mut |at, variant| {
            self.pieces_of(at, variant, &within, &mut |piece| limit = each(piece));
            limit
        });
    }

    /// The side from which the tile of a part blocks.
    pub fn front_of(&self, part: u32) -> Option<Vec2> {
        let columns = self.tiles.grid.cells.counts[0];
        Some(self.tiles.one_way(self.get(UVec2::new(part % columns, part / columns).as_ivec2())?)?.as_vec2())
    }

    /// Gives the tiles of a range, chunk by chunk.
    #[inline]
    fn scan(&self, [low, high]: Range, rim_only: bool, each: &mut impl FnMut(IVec2, &'a Variant)) {
        if low.x > high.x || low.y > high.y {
            return;
        }
        let (low, high) = (low.as_uvec2(), high.as_uvec2());
        for y in low.y / SIDE..=high.y / SIDE {
            for x in low.x / SIDE..=high.x / SIDE {
                let first = UVec2::new(x, y) * SIDE;
                let (chunk, from, to) =
                    (self.tiles.grid.cells.chunk(first.x, first.y), low.max(first), high.min(first + (SIDE - 1)));
                let is_skipped = match *chunk {
                    Chunk::Uniform(cell) => self.variant(cell).is_none() || (rim_only && self.is_walled_in(first)),
                    Chunk::Mixed(_) => false,
                };
                if is_skipped {
                    continue;
                }
                for y in from.y..to.y + 1 {
                    for x in from.x..to.x + 1 {
                        if let Some(variant) = self.variant(chunk.get(x, y)) {
                            each(UVec2::new(x, y).as_ivec2(), variant);
                        }
                    }
                }
            }
        }
    }

    /// Whether the chunk of a cell and the four beside it are all blocks.
    fn is_walled_in(&self, cell: UVec2) -> bool {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].iter().all(|&way| {
            let at = (cell.as_ivec2() + way * SIDE as i32).as_uvec2();
            matches!(*self.tiles.grid.cells.chunk(at.x, at.y), Chunk::Uniform(cell) if self.variant(cell).is_some_and(|all| all.is_block))
        })
    }
}
