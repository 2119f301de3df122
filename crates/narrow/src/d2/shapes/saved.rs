//! The saved form of shapes and poses. Every later release must read it: add variants at the end, and change none.

use super::compound::Compound;
use super::contour::edges::{Hand, Topology};
use super::shape::{Kind, Shape};
use super::tiles::build::{check_counts, palette};
use super::tiles::cells::{AREA, Cell, Cells, Chunk, SIDE, places};
use super::tiles::map::{Grid, Tiles};
use super::tiles::palette::Palette;
use super::tiles::tile::{Tile, TileKind};
use crate::d2::D2;
use crate::d2::affine::Affine;
use crate::d2::pose::Pose;
use crate::error::error;
use crate::link::{Earlier, Links, Table};
use crate::{Error, ErrorKind, check};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

type Point = [f32; 2];

/// What may nest is a type parameter, so that no input can nest deeper than a map, a compound and a leaf, the first two
/// perhaps in tables.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
enum Saved<C, T, L> {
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
    /// A shape that shares storage with others.
    Linked(L),
}

type Leaf = Saved<TooDeep, TooDeep, TooDeep>;
type Whole<T> = Saved<Vec<Part>, T, TooDeep>;
type Figure = Saved<Vec<Part>, TooDeep, Linked<Whole<TooDeep>>>;
type Any = Saved<Vec<Part>, Map, Linked<Whole<Map>>>;

/// A [`Table`] whose last shape is the one that was saved.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Linked<W> {
    shapes: Vec<W>,
    links: Vec<(u32, Link)>,
}

/// A shape that is made from earlier ones in a table.
#[doc(hidden)]
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Link {
    /// The map is by where it takes the axes and the origin.
    Placed { source: u32, map: [Point; 3] },
    /// The part and the shape of each leaf.
    Compound { leaves: Vec<[u32; 2]> },
}

impl Links for D2 {
    type Link = Link;

    fn link(shape: &Shape, place: &mut dyn FnMut(&Shape) -> u32) -> Option<Link> {
        let mut placed =
            |source, map: Affine| Link::Placed { source: place(source), map: map.columns().map(Into::into) };
        match &shape.0 {
            Kind::Instance(instance) => Some(placed(&instance.source, instance.map)),
            Kind::Tiles(tiles) if (tiles.origin, tiles.scale) != (Vec2::ZERO, Vec2::ONE) => {
                let map = Affine { origin: tiles.origin.as_dvec2(), ..Affine::scaling(tiles.scale.as_dvec2()) };
                Some(placed(&Shape(Kind::Tiles(Arc::new(tiles.source().ok()?))), map))
            }
            Kind::Compound(compound) if !compound.large.is_empty() => Some(Link::Compound {
                leaves: compound.leaves.iter().map(|(leaf, part)| [*part, place(leaf)]).collect(),
            }),
            _ => None,
        }
    }

    fn follow(link: &Link, earlier: Earlier<'_, Shape>) -> Result<Shape, Error> {
        match link {
            Link::Placed { source, map } => {
                if !map.as_flattened().iter().all(|number| number.is_finite()) {
                    return Err(error(ErrorKind::NotFinite, format_args!("placement is {map:?}; use finite numbers")));
                }
                earlier.get(*source)?.mapped(&Affine::from_columns(map.map(Vec2::from)))
            }
            Link::Compound { leaves } => {
                compound(leaves.iter().map(|&[part, leaf]| Ok((earlier.get(leaf)?.clone(), part))))
            }
        }
    }
}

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

impl<W: Record> Record for Linked<W> {
    fn of(shape: &Shape) -> Option<Self> {
        D2::link(shape, &mut |_| 0)?;
        let mut table = Table::<D2>::default();
        table.place(shape);
        Some(Self { shapes: table.whole.iter().map(W::of).collect::<Option<_>>()?, links: table.links })
    }

    fn load(self) -> Result<Shape, Error> {
        let whole = self.shapes.into_iter().map(W::load).collect::<Result<Vec<_>, _>>()?;
        Table::<D2>::load(&whole, &self.links)?.pop().ok_or_else(|| invalid(format_args!("linked shape is empty")))
    }
}

impl<C: Record, T: Record, L: Record> Record for Saved<C, T, L> {
    fn of(shape: &Shape) -> Option<Self> {
        if let Some(linked) = L::of(shape) {
            return Some(Self::Linked(linked));
        }
        let plain = |points: &[Vec2]| points.iter().map(Vec2::to_array).collect();
        Some(match &shape.0 {
            &Kind::Ball { radius } => Self::Circle { radius },
            Kind::Rect { half } => Self::Rect { half_size: half.to_array() },
            &Kind::Rod { half, radius } => Self::Polygon { points: plain(&[Vec2::ZERO - half, half]), radius },
            Kind::Polygon(polygon) => Self::Polygon { points: plain(&polygon.corners), radius: polygon.radius },
            Kind::Contour(contour) => {
                let (points, holes) = (plain(&contour.rings[0]), contour.rings[1..].iter());
                match contour.topology {
                    Topology::Outline => Self::Outline { points, holes: holes.map(|hole| plain(hole)).collect() },
                    Topology::Chain { is_closed: closed, front } => {
                        let side = |hand| if hand == Hand::Left { Front::Left } else { Front::Right };
                        Self::Chain { points, closed, front: front.map_or(Front::Both, side) }
                    }
                }
            }
            Kind::Compound(_) => Self::Compound(C::of(shape)?),
            Kind::Tiles(_) => Self::TileMap(T::of(shape)?),
            Kind::Instance(_) => return None,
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
            Self::Chain { points, closed, front: Front::Both } => Shape::any_chain(&points, closed, None),
            Self::Chain { points, closed, front: Front::Left } => Shape::any_chain(&points, closed, Some(Hand::Left)),
            Self::Chain { points, closed, front: Front::Right } => Shape::any_chain(&points, closed, Some(Hand::Right)),
            Self::Compound(parts) => parts.load(),
            Self::TileMap(map) => map.load(),
            Self::Linked(linked) => linked.load(),
        }
    }
}

impl Record for Vec<Part> {
    fn of(shape: &Shape) -> Option<Self> {
        let Kind::Compound(compound) = &shape.0 else { return None };
        compound.leaves.iter().map(|(leaf, part)| Some(Part { part: *part, shape: Leaf::of(leaf)? })).collect()
    }

    fn load(self) -> Result<Shape, Error> {
        compound(self.into_iter().map(|Part { part, shape }| Ok((shape.load()?, part))))
    }
}

fn compound(leaves: impl Iterator<Item = Result<(Shape, u32), Error>>) -> Result<Shape, Error> {
    let mut next = 0;
    Compound::build(leaves.map(|leaf| {
        let (shape, part) = leaf?;
        if part != next && part.checked_add(1) != Some(next) {
            return Err(invalid(format_args!(
                "compound has part {part} where {next} is due; number them in order from 0"
            )));
        }
        next = part + 1;
        Ok((shape, part))
    }))
}

impl Record for Map {
    fn of(shape: &Shape) -> Option<Self> {
        let Kind::Tiles(tiles) = &shape.0 else { return None };
        let (cells, counts) = (&tiles.grid.cells, tiles.grid.cells.counts);
        let kind = |kind: &TileKind| {
            let TileKind { one_way, value, is_sensor: sensor, layers, .. } = *kind;
            SavedKind { shape: kind.shape.as_ref().and_then(Figure::of), one_way, value, sensor, layers }
        };
        let block = |[x, y]: [u32; 2]| match cells.chunk(x, y) {
            Chunk::Uniform(cell) => alloc::vec![u32::from(*cell)],
            mixed => places(block_size(counts, [x, y]), 1).map(|[x, y]| mixed.get(x, y).into()).collect(),
        };
        let (kinds, blocks) =
            (tiles.grid.palette.kinds.iter().map(kind).collect(), places(counts, SIDE).map(block).collect());
        Some(Self { counts, origin: tiles.origin.into(), tile_size: tiles.step.into(), kinds, blocks })
    }

    fn load(self) -> Result<Shape, Error> {
        let Self { counts, origin, tile_size, kinds, blocks } = self;
        check_counts(counts)?;
        let due = (counts[0].div_ceil(SIDE) * counts[1].div_ceil(SIDE)) as usize;
        if blocks.len() != due {
            return Err(invalid(format_args!("tile map has {} blocks of cells; use {due}", blocks.len())));
        }
        let kind = |SavedKind { shape, one_way, value, sensor, layers }| {
            Ok(TileKind { shape: shape.map(Figure::load).transpose()?, one_way, value, is_sensor: sensor, layers })
        };
        let step = Vec2::from(tile_size);
        let palette = palette(kinds.into_iter().map(kind).collect::<Result<_, Error>>()?, step.abs())?;
        let chunks =
            places(counts, SIDE).zip(blocks).map(|(first, block)| chunk(&block, block_size(counts, first), &palette));
        let mut chunks = chunks.collect::<Result<Vec<_>, _>>()?.into_iter();
        let grid = Grid::new(palette, Cells::new(counts, |_, _| chunks.next().unwrap_or(Chunk::Uniform(0))));
        Ok(Shape(Kind::Tiles(Arc::new(Tiles::new(grid, origin.into(), step.signum())?))))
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
