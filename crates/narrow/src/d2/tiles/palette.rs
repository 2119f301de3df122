//! The kinds of a map, each prepared in all eight orientations.

use super::cells::Cell;
use super::tile::{FLIP_X, FLIP_Y, TRANSPOSE, Tile, TileKind};
use crate::check::{self, Shown};
use crate::d2::convex::{Convex, Frame};
use crate::d2::math::{box_around, most};
use crate::d2::pieces::for_each_piece;
use crate::d2::search::{GO_ON, Search};
use crate::d2::shape::Kind;
use crate::d2::warp::Warp;
use crate::d2::{Placed, Pose, Shape};
use crate::digest::Digest;
use crate::dimension::Region;
use crate::error::error;
use crate::{Error, ErrorKind};
use alloc::boxed::Box;
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

pub(in crate::d2) const MAX_KINDS: usize = (1 << 13) - 1;
const MAX_KIND_POINTS: usize = 1024;
const MAX_POINTS: usize = 1 << 17;
/// How many cells a tile may stick out of its own.
const MAX_OVERHANG: f64 = 16.0;
/// The share of a cell within which two edges are the same.
pub(super) const GRAIN: f64 = 2e-6;

/// A convex piece of a tile, around the middle of its cell.
#[derive(Debug)]
pub(super) struct Shard {
    pub corners: Box<[Vec2]>,
    pub radius: f32,
    pub front: Option<DVec2>,
    pub bounds: Search,
}

impl Shard {
    /// Whether it has an inside and straight edges, so that it can hide the edges of others.
    pub fn is_solid(&self) -> bool {
        self.radius == 0.0 && self.corners.len() > 2
    }
}

/// A kind in one orientation.
#[derive(Debug, Default)]
pub(super) struct Variant {
    pub shards: Box<[Shard]>,
    pub one_way: Option<DVec2>,
    /// The tag of its region.
    pub region: Option<u32>,
    /// Whether it fills its cell exactly, and is not one-way.
    pub is_block: bool,
    pub sticks_out: bool,
}

pub(in crate::d2) struct Palette {
    pub kinds: Vec<TileKind>,
    /// From one cell to the next. Where it is negative, the kinds' shapes are mirrored too.
    pub step: Vec2,
    pub regions: Vec<Region>,
    /// How far any tile sticks out of its cell.
    pub overhang: DVec2,
    pub fingerprint: u64,
    pub is_thin: bool,
    /// Whether any kind holds a one-sided chain.
    pub has_fronts: bool,
    /// By cell.
    pub(super) variants: Vec<Variant>,
}

impl Palette {
    pub fn new(kinds: Vec<TileKind>, step: Vec2) -> Result<Self, Error> {
        check::positive("tile width", step.x.abs())?;
        check::positive("tile height", step.y.abs())?;
        check_kinds(&kinds)?;
        let (size, full) = (step.abs().as_dvec2(), Shape::block(step.abs() * 0.5));
        let mut variants: Vec<_> = (0..8).map(|_| Variant::default()).collect();
        let (mut regions, mut overhang) = (Vec::new(), DVec2::ZERO);
        for (tag, kind) in (0..).zip(&kinds) {
            let region = (kind.is_sensor || kind.layers.is_some()).then_some(tag);
            regions.extend(region.map(|tag| Region { tag, layers: kind.layers, sensor: kind.is_sensor }));
            for flips in 0..8 {
                let (variant, beyond) = variant(kind, &full, &orientation(flips, step), size);
                if !beyond.cmple(size * MAX_OVERHANG).all() {
                    let message = format_args!(
                        "tile kind {tag} sticks out of its cell by over {MAX_OVERHANG} cells; make it a body of its own"
                    );
                    return Err(error(ErrorKind::LimitExceeded, message));
                }
                overhang = DVec2::new(most(overhang.x, beyond.x), most(overhang.y, beyond.y));
                variants.push(Variant { region, ..variant });
            }
        }
        let fingerprint = kinds.iter().fold(Digest::new(6).vector(step), fold_in).0;
        let is_thin = kinds.iter().any(|kind| kind.shape.as_ref().is_some_and(Shape::is_thin));
        let has_fronts = variants.iter().flat_map(|variant| &variant.shards).any(|shard| shard.front.is_some());
        Ok(Self { is_thin, has_fronts, kinds, step, regions, overhang, fingerprint, variants })
    }

    pub fn pack(&self, tile: Tile) -> Result<Cell, Error> {
        match (tile.kind, self.kinds.len()) {
            (Some(kind), count) if kind as usize >= count => Err(error(
                ErrorKind::OutOfRange,
                format_args!("tile is of kind {kind}; use one of the map's {count} kinds, from 0"),
            )),
            _ => Ok(tile.packed()),
        }
    }
}

impl Tile {
    /// The kind is one of a map's.
    pub(super) fn packed(self) -> Cell {
        self.kind.map_or(0, |kind| (kind as Cell + 1) << 3 | Cell::from(self.flips))
    }

    pub(in crate::d2) fn unpacked(cell: Cell) -> Self {
        u32::from(cell >> 3).checked_sub(1).map_or(Self::EMPTY, |kind| Self { kind: Some(kind), flips: cell as u8 & 7 })
    }
}

impl PartialEq for Palette {
    fn eq(&self, other: &Self) -> bool {
        self.step == other.step && self.kinds == other.kinds
    }
}

impl core::fmt::Debug for Palette {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Palette").field("step", &self.step).field("kinds", &self.kinds).finish_non_exhaustive()
    }
}

fn check_kinds(kinds: &[TileKind]) -> Result<(), Error> {
    check::count("tile map", "kinds", kinds.len(), 0, MAX_KINDS)?;
    let mut all_points = 0;
    for (index, kind) in kinds.iter().enumerate() {
        if let Some(shape @ Shape(Kind::Tiles(_))) = &kind.shape {
            return Err(shape.wrong("be the shape of a tile", "an outline or a compound"));
        }
        let points = kind.shape.iter().flat_map(Shape::leaves).map(Shape::point_count).sum();
        check::count(&alloc::format!("tile kind {index}"), "points", points, 0, MAX_KIND_POINTS)?;
        // A curve may have to be stretched into many edges.
        let is_round = |leaf: &&Shape| Convex::of(leaf, Frame::IDENTITY).is_some_and(|leaf| leaf.radius > 0.0);
        all_points += points + 16 * kind.shape.iter().flat_map(Shape::leaves).filter(is_round).count();
        if let Some(direction) = kind.one_way.map(Vec2::from).filter(|way| !way.is_finite() || *way == Vec2::ZERO) {
            let fault = if direction.is_finite() { ErrorKind::InvalidValue } else { ErrorKind::NotFinite };
            let shown = Shown(direction);
            return Err(error(
                fault,
                format_args!("tile kind {index} is one-way along {shown}; use a direction such as (0, 1)"),
            ));
        }
    }
    check::count("tile map", "points in its kinds", all_points, 0, MAX_POINTS)
}

fn orientation(flips: u8, step: Vec2) -> Warp {
    let size = step.abs().as_dvec2();
    let sign = |flip: u8, step: f32| if (flips & flip != 0) != (step < 0.0) { -1.0 } else { 1.0 };
    let signs = DVec2::new(sign(FLIP_X, step.x), sign(FLIP_Y, step.y));
    if flips & TRANSPOSE == 0 {
        return Warp::scaling(signs);
    }
    Warp { x: DVec2::Y * (size.y / size.x) * signs, y: DVec2::X * (size.x / size.y) * signs, shift: DVec2::ZERO }
}

/// The variant, and how far it sticks out.
fn variant(kind: &TileKind, full: &Shape, warp: &Warp, size: DVec2) -> (Variant, DVec2) {
    let (shape, mut shards) = (kind.shape.as_ref().unwrap_or(full), Vec::new());
    for_each_piece(&Placed::whole(shape, Pose::IDENTITY), &Search::of_box(&shape.own_bounds()), &mut |piece| {
        let ((corners, radius), front) = (warp.convex(&piece.shape), piece.front.map(|front| warp.normal(front)));
        let bounds = Search::of_box(&box_around(corners.iter().copied())).grown(radius.into());
        shards.push(Shard { corners: corners.into(), radius, front, bounds });
        GO_ON
    });
    let past = |point: DVec2| point.abs() - 0.5 * size;
    let beyond =
        shards.iter().map(|shard| past(shard.bounds.centre.abs() + shard.bounds.half)).fold(DVec2::ZERO, DVec2::max);
    let sticks_out = beyond.cmpgt(size * (0.25 * GRAIN)).any();
    let is_cell_corner = |corner: &Vec2| past(corner.as_dvec2()).abs().cmple(size * (0.25 * GRAIN)).all();
    let is_full = matches!(&shards[..], [only] if only.is_solid() && only.corners.len() == 4 && only.corners.iter().all(is_cell_corner));
    let one_way = kind.one_way.map(|way| warp.normal(Vec2::from(way).as_dvec2()));
    let variant =
        Variant { shards: shards.into(), one_way, region: None, is_block: is_full && one_way.is_none(), sticks_out };
    (variant, if sticks_out { beyond } else { DVec2::ZERO })
}

fn fold_in(digest: Digest, kind: &TileKind) -> Digest {
    let layers = kind.layers.map(|[member_of, collides_with]| u64::from(member_of) << 32 | u64::from(collides_with));
    let flags = u64::from(kind.is_sensor) | u64::from(layers.is_some()) << 1;
    let digest = digest.word(kind.shape.as_ref().map_or(0, Shape::fingerprint)).word(kind.value).word(flags);
    digest.word(layers.unwrap_or(0)).vector(kind.one_way.map_or(Vec2::ZERO, Vec2::from) + Vec2::ZERO)
}
