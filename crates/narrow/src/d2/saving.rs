//! The saved form of shapes and poses. Every later release must read it: add variants at the end, and change none.

use super::compound::Compound;
use super::contour::{Contour, Form, Hand};
use super::shape::Kind;
use super::tiles::cells::{AREA, Cell, Cells, Chunk, SIDE, places};
use super::tiles::palette::Palette;
use super::tiles::{Tile, TileKind, Tiles};
use super::{Pose, Shape};
use crate::error::error;
use crate::{Error, ErrorKind, check};
use alloc::vec::Vec;
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

type Point = [f32; 2];

/// What may nest is a type parameter, so that no input can nest deeper than a map, a compound and a leaf.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
enum Saved<C, T> {
    Circle {
        radius: f32,
    },
    Rect {
        half_size: Point,
    },
    /// Also segments and capsules.
    Polygon {
        points: Vec<Point>,
        radius: f32,
    },
    Outline {
        points: Vec<Point>,
        holes: Vec<Vec<Point>>,
    },
    Chain {
        points: Vec<Point>,
        closed: bool,
        front: Front,
    },
    Compound(C),
    TileMap(T),
}

type Leaf = Saved<TooDeep, TooDeep>;
type Figure = Saved<Vec<Part>, TooDeep>;
type Any = Saved<Vec<Part>, Map>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Front {
    Both,
    Left,
    Right,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    part: u32,
    shape: Leaf,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Map {
    counts: [u32; 2],
    origin: Point,
    /// Negative where the map is mirrored.
    tile_size: Point,
    kinds: Vec<SavedKind>,
    /// Squares of 32 cells, row by row, each holding its cells inside the map row by row. One number stands for all of
    /// an empty square, or of a whole one. A cell is 0, or 8 times one more than its kind, plus 4 if transposed, plus 2
    /// and 1 if then flipped in y and x.
    blocks: Vec<Vec<u32>>,
}

// The blocks are read straight into chunks.
const _: () = assert!(SIDE == 32);

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileKind", deny_unknown_fields)]
struct SavedKind {
    shape: Option<Figure>,
    one_way: Option<Point>,
    value: u64,
    sensor: bool,
    layers: Option<[u32; 2]>,
}

#[derive(Serialize)]
enum TooDeep {}

impl<'de> Deserialize<'de> for TooDeep {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("shape nests too deep; a tile map may hold compounds, and those only simple shapes"))
    }
}

/// The saved form of some shapes.
trait Record: Sized {
    /// `None` for a shape that it cannot hold.
    fn of(shape: &Shape) -> Option<Self>;
    fn load(self) -> Result<Shape, Error>;
}

impl Record for TooDeep {
    fn of(_: &Shape) -> Option<Self> {
        None
    }

    fn load(self) -> Result<Shape, Error> {
        match self {}
    }
}

impl<C: Record, T: Record> Record for Saved<C, T> {
    fn of(shape: &Shape) -> Option<Self> {
        let plain = |points: &[Vec2]| points.iter().map(Vec2::to_array).collect();
        Some(match &shape.0 {
            &Kind::Ball { radius } => Self::Circle { radius },
            Kind::Rect { half } => Self::Rect { half_size: half.to_array() },
            &Kind::Rod { half, radius } => Self::Polygon { points: plain(&[Vec2::ZERO - half, half]), radius },
            Kind::Polygon(polygon) => Self::Polygon { points: plain(&polygon.corners), radius: polygon.radius },
            Kind::Contour(contour) => {
                let (points, holes) = (plain(&contour.rings[0]), contour.rings[1..].iter());
                match contour.form {
                    Form::Outline => Self::Outline { points, holes: holes.map(|hole| plain(hole)).collect() },
                    Form::Chain { is_closed: closed, front } => {
                        let side = |hand| if hand == Hand::Left { Front::Left } else { Front::Right };
                        Self::Chain { points, closed, front: front.map_or(Front::Both, side) }
                    }
                }
            }
            Kind::Compound(_) => Self::Compound(C::of(shape)?),
            Kind::Tiles(_) => Self::TileMap(T::of(shape)?),
        })
    }

    fn load(self) -> Result<Shape, Error> {
        match self {
            Self::Circle { radius } => Shape::circle(radius),
            Self::Rect { half_size: [x, y] } => {
                Ok(Shape::block(Vec2::new(check::size("half width", x)?, check::size("half height", y)?)))
            }
            Self::Polygon { points, radius } => Shape::rounded_polygon(&points, radius),
            Self::Outline { points, holes } => Shape::outline_with_holes(&points, &holes),
            Self::Chain { points, closed, front: Front::Both } => Contour::chain(&points, closed, None),
            Self::Chain { points, closed, front: Front::Left } => Contour::chain(&points, closed, Some(Hand::Left)),
            Self::Chain { points, closed, front: Front::Right } => Contour::chain(&points, closed, Some(Hand::Right)),
            Self::Compound(parts) => parts.load(),
            Self::TileMap(map) => map.load(),
        }
    }
}

impl Record for Vec<Part> {
    fn of(shape: &Shape) -> Option<Self> {
        let Kind::Compound(compound) = &shape.0 else { return None };
        compound.leaves.iter().map(|(leaf, part)| Some(Part { part: *part, shape: Leaf::of(leaf)? })).collect()
    }

    fn load(self) -> Result<Shape, Error> {
        let mut next = 0;
        let leaf = |Part { part, shape }| {
            if part != next && part.checked_add(1) != Some(next) {
                return Err(invalid(format_args!(
                    "compound has part {part} where {next} is due; number them in order from 0"
                )));
            }
            next = part + 1;
            Ok((shape.load()?, part))
        };
        Compound::build(self.into_iter().map(leaf).collect::<Result<_, _>>()?)
    }
}

impl Record for Map {
    fn of(shape: &Shape) -> Option<Self> {
        let Kind::Tiles(tiles) = &shape.0 else { return None };
        let (cells, counts) = (&tiles.cells, tiles.cells.counts);
        let kind = |kind: &TileKind| {
            let TileKind { one_way, value, is_sensor: sensor, layers, .. } = *kind;
            SavedKind { shape: kind.shape.as_ref().and_then(Figure::of), one_way, value, sensor, layers }
        };
        let block = |[x, y]: [u32; 2]| match cells.chunk(x, y) {
            Chunk::Uniform(cell) => alloc::vec![u32::from(*cell)],
            mixed => places(block_size(counts, [x, y]), 1).map(|[x, y]| mixed.get(x, y).into()).collect(),
        };
        let (kinds, blocks) =
            (tiles.palette.kinds.iter().map(kind).collect(), places(counts, SIDE).map(block).collect());
        Some(Self { counts, origin: tiles.origin.into(), tile_size: tiles.palette.step.into(), kinds, blocks })
    }

    fn load(self) -> Result<Shape, Error> {
        let Self { counts, origin, tile_size, kinds, blocks } = self;
        Tiles::check_counts(counts)?;
        let due = (counts[0].div_ceil(SIDE) * counts[1].div_ceil(SIDE)) as usize;
        if blocks.len() != due {
            return Err(invalid(format_args!("tile map has {} blocks of cells; use {due}", blocks.len())));
        }
        let kind = |SavedKind { shape, one_way, value, sensor, layers }| {
            Ok(TileKind { shape: shape.map(Figure::load).transpose()?, one_way, value, is_sensor: sensor, layers })
        };
        let palette = Palette::new(kinds.into_iter().map(kind).collect::<Result<_, Error>>()?, tile_size.into())?;
        let chunks =
            places(counts, SIDE).zip(blocks).map(|(first, block)| chunk(&block, block_size(counts, first), &palette));
        let mut chunks = chunks.collect::<Result<Vec<_>, _>>()?.into_iter();
        Tiles::build(palette, Cells::new(counts, |_, _| chunks.next().unwrap_or(Chunk::Uniform(0))), origin.into())
    }
}

fn block_size(counts: [u32; 2], first: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| SIDE.min(counts[axis] - first[axis]))
}

fn chunk(block: &[u32], size: [u32; 2], palette: &Palette) -> Result<Chunk, Error> {
    let cell = |number: u32| match Cell::try_from(number) {
        Ok(cell @ (0 | 8..)) => palette.pack(Tile::unpacked(cell)),
        _ => Err(invalid(format_args!("tile map has the cell {number}; use 0, or 8 to {}", Cell::MAX))),
    };
    let (given, due, mut cells) = (block.len(), (size[0] * size[1]) as usize, [0; AREA]);
    match *block {
        [all] if all == 0 || due == AREA => return cell(all).map(Chunk::Uniform),
        _ if given != due => return Err(invalid(format_args!("tile map has a block of {given} cells; use {due}"))),
        _ => {}
    }
    for ([x, y], &number) in places(size, 1).zip(block) {
        cells[(y * SIDE + x) as usize] = cell(number)?;
    }
    Ok(Chunk::new(&cells))
}

fn invalid(message: core::fmt::Arguments<'_>) -> Error {
    error(ErrorKind::InvalidValue, message)
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Any::of(self).expect("no shape nests deeper than its saved form").serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Any::deserialize(deserializer)?.load().map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", deny_unknown_fields)]
struct SavedPose {
    position: Point,
    cos_sin: Point,
}

impl Serialize for Pose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedPose { position: self.position(), cos_sin: self.cos_sin() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedPose { position, cos_sin } = SavedPose::deserialize(deserializer)?;
        let pose = Self::from_cos_sin(position, cos_sin);
        pose.check().map(|()| pose).map_err(de::Error::custom)
    }
}
