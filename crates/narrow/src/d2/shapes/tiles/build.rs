//! The tile maps and pixel masks that a game builds.

use super::cells::{Cells, Chunk};
use super::map::{Grid, Tiles};
use super::palette::Palette;
use super::tile::{FLIP_X, FLIP_Y, TRANSPOSE, Tile, TileKind};
use super::variant::{Shard, Variant};
use crate::d2::affine::{Affine, Isometry};
use crate::d2::math::box_around;
use crate::d2::shapes::search::Search;
use crate::d2::shapes::shape::{Kind, Shape};
use crate::digest::Digest;
use crate::error::error;
use crate::scalar::max;
use crate::tile_kind::{MAX_KINDS, MAX_OVERHANG, sticks_out_too_far};
use crate::tolerance::plane::{CELL_GRAINS, TILE_GRAIN};
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

const MAX_SIDE: usize = 1 << 16;
const MAX_CELLS: u64 = 1 << 28;
const MAX_KIND_POINTS: usize = 1024;
const MAX_POINTS: usize = 1 << 17;

impl Shape {
    /// A grid of `counts` columns and rows. Cell `[x, y]` spans from `[x, y]` to `[x + 1, y + 1]` times `tile_size`, and
    /// is part `y * columns + x`. `tiles` holds them row by row, or nothing for an empty map.
    pub fn tile_map(
        counts: [u32; 2],
        tile_size: impl Into<[f32; 2]>,
        kinds: &[TileKind],
        tiles: &[Tile],
    ) -> Result<Self, Error> {
        let ([width, height], total) = (tile_size.into(), check_counts(counts)?);
        let size = Vec2::new(check::positive("tile width", width)?, check::positive("tile height", height)?);
        let palette = palette(kinds.to_vec(), size)?;
        if tiles.is_empty() {
            return Self::of_cells(palette, Cells::new(counts, |_, _| Chunk::Uniform(0)));
        }
        check_length("tile map", "tiles", counts, tiles.len(), total)?;
        tiles.iter().try_for_each(|&tile| palette.pack(tile).map(drop))?;
        Self::of_cells(palette, Cells::from_fn(counts, |x, y| tiles[(y * counts[0] + x) as usize].packed()))
    }

    /// A sprite of `pixels` columns and rows as a [`tile_map`](Self::tile_map) of squares, each `square` pixels wide.
    ///
    /// `alpha` has a byte for each pixel, row by row, and a pixel is 1 wide. A square is solid if one of its pixels is
    /// at least `threshold`.
    pub fn pixel_mask(pixels: [u32; 2], alpha: &[u8], threshold: u8, square: u32) -> Result<Self, Error> {
        check::count("a mask's square", "pixels on a side", square as usize, 1, MAX_SIDE)?;
        let counts = pixels.map(|count| count.div_ceil(square));
        check_counts(counts)?;
        check_length("mask", "alpha values", pixels, alpha.len(), u64::from(pixels[0]) * u64::from(pixels[1]))?;
        let ([width, height], side) = (pixels.map(|count| count as usize), square as usize);
        let span = |cell: u32, end: usize| cell as usize * side..(cell as usize * side).saturating_add(side).min(end);
        let is_solid = |x, y| {
            span(y, height).any(|row| alpha[row * width..][span(x, width)].iter().any(|&pixel| pixel >= threshold))
        };
        let cells = Cells::from_fn(counts, |x, y| if is_solid(x, y) { Tile::new(0) } else { Tile::EMPTY }.packed());
        Self::of_cells(palette(alloc::vec![TileKind::full()], Vec2::splat(square as f32))?, cells)
    }

    fn of_cells(palette: Palette, cells: Cells) -> Result<Self, Error> {
        Ok(Self(Kind::Tiles(Arc::new(Tiles::new(Grid::new(palette, cells), Vec2::ZERO, Vec2::ONE)?))))
    }
}

fn check_length(owner: &str, things: &str, [columns, rows]: [u32; 2], given: usize, wanted: u64) -> Result<(), Error> {
    if given as u64 == wanted {
        return Ok(());
    }
    Err(error(
        ErrorKind::InvalidValue,
        format_args!("{owner} of {columns} by {rows} has {given} {things}; use {wanted}"),
    ))
}

/// The number of cells.
pub(crate) fn check_counts([columns, rows]: [u32; 2]) -> Result<u64, Error> {
    check::count("tile map", "columns", columns as usize, 1, MAX_SIDE)?;
    check::count("tile map", "rows", rows as usize, 1, MAX_SIDE)?;
    Some(u64::from(columns) * u64::from(rows)).filter(|&total| total <= MAX_CELLS).ok_or_else(|| {
        error(
            ErrorKind::LimitExceeded,
            format_args!("tile map has {columns} by {rows} cells; use at most {MAX_CELLS} in all"),
        )
    })
}

/// Prepares each kind in all eight orientations.
pub(crate) fn palette(kinds: Vec<TileKind>, step: Vec2) -> Result<Palette, Error> {
    check::positive("tile width", step.x)?;
    check::positive("tile height", step.y)?;
    check_kinds(&kinds)?;
    let (size, full) = (step.as_dvec2(), Shape::block(step * 0.5));
    let mut variants: Vec<_> = (0..8).map(|_| Variant::default()).collect();
    let (mut regions, mut overhang) = (Vec::new(), DVec2::ZERO);
    for (tag, kind) in (0..).zip(&kinds) {
        let region = kind.region(tag).map(|region| region.tag);
        regions.extend(kind.region(tag));
        for flips in 0..8 {
            let (variant, beyond) = variant(kind, &full, &flipping(flips, size), size);
            if !beyond.cmple(size * MAX_OVERHANG).all() {
                return Err(sticks_out_too_far(tag));
            }
            overhang = DVec2::new(max(overhang.x, beyond.x), max(overhang.y, beyond.y));
            variants.push(Variant { region, ..variant });
        }
    }
    let fingerprint = kinds.iter().fold(Digest::new(6).vector(step), TileKind::fold_in).0;
    let is_thin = kinds.iter().any(|kind| kind.shape.as_ref().is_some_and(Shape::is_thin));
    let has_fronts = variants.iter().flat_map(|variant| &variant.shards).any(|shard| shard.front.is_some());
    let has_one_way = kinds.iter().any(|kind| kind.one_way.is_some());
    Ok(Palette { is_thin, has_fronts, has_one_way, kinds, size: step, regions, overhang, fingerprint, variants })
}

fn check_kinds(kinds: &[TileKind]) -> Result<(), Error> {
    check::count("tile map", "kinds", kinds.len(), 0, MAX_KINDS)?;
    let mut all_points = 0;
    for (index, kind) in kinds.iter().enumerate() {
        if let Some(shape @ Shape(Kind::Tiles(_))) = &kind.shape {
            return Err(shape.wrong("be the shape of a tile", "an outline or a compound"));
        }
        let points = kind.shape.iter().flat_map(Shape::leaves).map(point_count).sum();
        check::count(&alloc::format!("tile kind {index}"), "points", points, 0, MAX_KIND_POINTS)?;
        // A curve may have to be stretched into many edges.
        let is_round = |leaf: &&Shape| leaf.convex(&Isometry::IDENTITY).is_some_and(|leaf| leaf.radius > 0.0);
        all_points += points + 16 * kind.shape.iter().flat_map(Shape::leaves).filter(is_round).count();
        kind.check_side(index)?;
    }
    check::count("tile map", "points in its kinds", all_points, 0, MAX_POINTS)
}

/// The number of points that the game gave for a leaf.
fn point_count(leaf: &Shape) -> usize {
    match &leaf.source().0.0 {
        Kind::Contour(contour) => contour.rings.iter().map(Vec::len).sum(),
        _ => leaf.convex(&Isometry::IDENTITY).map_or(0, |convex| convex.len()),
    }
}

fn flipping(flips: u8, size: DVec2) -> Affine {
    let signs = DVec2::from([FLIP_X, FLIP_Y].map(|flip| if flips & flip == 0 { 1.0 } else { -1.0 }));
    if flips & TRANSPOSE == 0 {
        return Affine::scaling(signs);
    }
    Affine { x: DVec2::Y * (size.y / size.x) * signs, y: DVec2::X * (size.x / size.y) * signs, origin: DVec2::ZERO }
}

/// The variant, and how far it sticks out.
fn variant(kind: &TileKind, full: &Shape, map: &Affine, size: DVec2) -> (Variant, DVec2) {
    let mut shards = Vec::new();
    kind.shape.as_ref().unwrap_or(full).all_pieces(|piece| {
        let ((corners, radius), front) = (piece.shape.baked(map), piece.front.map(|front| map.normal(front)));
        let bounds = Search::of_box(&box_around(corners.iter().copied())).grown(radius.into());
        shards.push(Shard { corners: corners.into_boxed_slice(), radius, front, bounds });
    });
    let past = |point: DVec2| point.abs() - 0.5 * size;
    let beyond =
        shards.iter().map(|shard| past(shard.bounds.centre.abs() + shard.bounds.half)).fold(DVec2::ZERO, DVec2::max);
    let sticks_out = beyond.cmpgt(size * (CELL_GRAINS * TILE_GRAIN)).any();
    let is_cell_corner = |corner: &Vec2| past(corner.as_dvec2()).abs().cmple(size * (CELL_GRAINS * TILE_GRAIN)).all();
    let is_full = matches!(&shards[..], [only] if only.radius == 0.0 && only.corners.len() == 4 && only.corners.iter().all(is_cell_corner));
    let one_way = kind.one_way.map(|way| map.normal(Vec2::from(way).as_dvec2()));
    let variant =
        Variant { shards: shards.into(), one_way, region: None, is_block: is_full && one_way.is_none(), sticks_out };
    (variant, if sticks_out { beyond } else { DVec2::ZERO })
}
