//! A layer of cells to tile maps.

use super::{Builder, Stamp, body_for};
use crate::error::{Result, invalid, past_limit, refused};
use crate::item::Tag;
use crate::limits::{MAX_LAYER_SPAN, MAX_LAYER_TILES, MAX_SIDE};
use crate::role::Kind;
use crate::{Item, Layer, Role};
use raak::{Shape, Tile, TileKind};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A kind is stored in eight orientations, which counts against the limit on points.
const KIND_WEIGHT: u64 = 8;

pub(crate) struct Grid<'a> {
    /// The top left corner of cell (0, 0).
    pub origin: [f64; 2],
    pub cell_size: [f64; 2],
    pub chunks: Vec<Chunk<'a>>,
}

pub(crate) struct Chunk<'a> {
    pub first: [i32; 2],
    pub counts: [u32; 2],
    /// Row by row; 0 is empty.
    pub cells: Cow<'a, [u32]>,
}

/// What a value in a cell stands for.
pub(crate) struct Look {
    pub tag: Tag,
    pub is_solid: bool,
    /// What is drawn from the cell's bottom left corner, and at what size; `None` fills the cell.
    pub stamp: Option<(Stamp, [f64; 2])>,
}

/// A value that occurs in a layer, and the index of its item.
struct CellValue {
    cell: u32,
    /// The first cell that holds it.
    place: [i64; 2],
    index: usize,
    stamp: Option<(Stamp, [f64; 2])>,
}

/// The batch and the tile for each value that collides.
type TileOf = BTreeMap<u32, (usize, Tile)>;

/// The tiles of a layer that can share a body.
struct Batch {
    role: Role,
    kinds: Vec<TileKind>,
    items: Vec<usize>,
}

impl Grid<'_> {
    /// Every cell that is not empty, with its column and row.
    fn cells(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        self.chunks.iter().flat_map(|chunk| {
            let ([x, y], columns) = (chunk.first.map(i64::from), i64::from(chunk.counts[0]));
            let filled = (0..).zip(chunk.cells.iter()).filter(|(_, cell)| **cell != 0);
            filled.map(move |(index, &cell)| ([x + index % columns, y + index / columns], cell))
        })
    }

    /// The first cell and the counts of the box around the chunks.
    fn extent(&self) -> Result<([i64; 2], [u32; 2])> {
        let start = |k: usize| self.chunks.iter().map(|chunk| i64::from(chunk.first[k])).min().unwrap_or(0);
        let end =
            |k: usize| self.chunks.iter().map(|chunk| i64::from(chunk.first[k]) + i64::from(chunk.counts[k])).max();
        let first = [0, 1].map(start);
        let counts = [0, 1].map(|k| (end(k).unwrap_or(0) - first[k]) as u64);
        check_span(counts)?;
        Ok((first, counts.map(|count| count as u32)))
    }

    /// How many cells hold each value, and the first that does.
    fn census(&self) -> Result<BTreeMap<u32, (usize, [i64; 2])>> {
        let mut census = BTreeMap::new();
        for (place, cell) in self.cells() {
            census.entry(cell).or_insert((0, place)).0 += 1;
            if census.len() > MAX_LAYER_TILES {
                return Err(past_limit(format_args!("it has over {MAX_LAYER_TILES} different tiles; split it")));
            }
        }
        Ok(census)
    }
}

fn check_span([columns, rows]: [u64; 2]) -> Result<()> {
    if columns.max(rows) > MAX_SIDE.into() || columns * rows > MAX_LAYER_SPAN {
        return Err(past_limit(format_args!(
            "it spans {columns} by {rows} cells; use at most {MAX_SIDE} on a side and {MAX_LAYER_SPAN} in all"
        )));
    }
    Ok(())
}

impl Builder<'_> {
    /// Checks a chunk's size before its cells are unpacked, and gives their number.
    pub fn reserve_cells(&mut self, counts: [u32; 2]) -> Result<usize> {
        let [columns, rows] = counts.map(u64::from);
        check_span([columns, rows])?;
        self.cells.spend(columns * rows)?;
        Ok((columns * rows) as usize)
    }

    pub fn add_grid(&mut self, layer: &Arc<Layer>, grid: &Grid<'_>, look: impl Fn(u32) -> Result<Look>) -> Result<()> {
        for Chunk { counts: [columns, rows], cells, .. } in &grid.chunks {
            if cells.len() as u64 != u64::from(*columns) * u64::from(*rows) {
                let given = cells.len();
                return Err(invalid(format_args!("it has {given} cells where it should have {columns} by {rows}")));
            }
        }
        let (first, counts) = grid.extent()?;
        let corner = self.placement.point([0, 1].map(|k| grid.origin[k] + first[k] as f64 * grid.cell_size[k]))?;
        let values = self.add_items(layer, grid, corner, look)?;
        let (batches, tile_of) = self.sort_into_batches(values, grid.cell_size, counts)?;

        let cell_size = grid.cell_size.map(|side| side as f32);
        // Scaling the whole map keeps the editor's rows, whichever way y points.
        let empty_map =
            |batch: &Batch| Shape::tile_map(counts, cell_size, &batch.kinds, &[])?.scaled(self.placement.factors());
        let mut maps = batches.iter().map(|batch| empty_map(batch).map_err(refused)).collect::<Result<Vec<_>>>()?;
        for (place, cell) in grid.cells() {
            if let Some(&(slot, tile)) = tile_of.get(&cell) {
                maps[slot].set_tile([0, 1].map(|k| (place[k] - first[k]) as u32), tile).map_err(refused)?;
            }
        }
        let bodies =
            batches.into_iter().zip(maps).map(|(batch, map)| (body_for(batch.role, map).at(corner), batch.items));
        self.bodies.extend(bodies);
        Ok(())
    }

    /// Lists an item for each kind of tile in the grid, and asks the game for its role.
    fn add_items(
        &mut self,
        layer: &Arc<Layer>,
        grid: &Grid<'_>,
        corner: [f32; 2],
        look: impl Fn(u32) -> Result<Look>,
    ) -> Result<Vec<CellValue>> {
        let size = grid.cell_size.map(|side| side as f32 * self.placement.scale);
        let (mut item_of, mut values) = (BTreeMap::new(), Vec::new());
        for (cell, (count, [x, y])) in grid.census()? {
            let at_cell = |error: crate::Error| error.within(format_args!("cell ({x}, {y})"));
            let Look { tag, is_solid, stamp } = look(cell).map_err(at_cell)?;
            self.points.spend(4)?;
            // Flipped tiles are the same item.
            let index = *item_of.entry(tag.tile).or_insert(self.level.items.len());
            if index == self.level.items.len() {
                let item = Self::item(layer, tag, is_solid).map_err(at_cell)?;
                self.level.items.push(Item { pose: corner.into(), anchor: corner, size, ..item });
            }
            self.level.items[index].cells += count;
            values.push(CellValue { cell, place: [x, y], index, stamp });
        }
        for &index in item_of.values() {
            self.level.items[index].role = (self.roles)(&self.level.items[index]);
        }
        Ok(values)
    }

    fn sort_into_batches(
        &mut self,
        values: Vec<CellValue>,
        cell_size: [f64; 2],
        counts: [u32; 2],
    ) -> Result<(Vec<Batch>, TileOf)> {
        let (mut batches, mut batch_of, mut tile_of) = (Vec::<Batch>::new(), BTreeMap::new(), TileOf::new());
        for CellValue { cell, place: [x, y], index, stamp } in values {
            let item = &self.level.items[index];
            let (role, value) = (item.role, item.tile().unwrap_or(0));
            if role.kind == Kind::None {
                continue;
            }
            self.points.spend(stamp.as_ref().map_or(4, |(stamp, _)| stamp.weight()).saturating_mul(KIND_WEIGHT))?;
            let kind = kind_for(role, stamp, cell_size);
            let kind = kind.map_err(|error| refused(error).within(format_args!("cell ({x}, {y}): tile {value}")))?;
            let layers = <[u32; 2]>::from(role.layers.unwrap_or_default());
            let slot = *batch_of.entry((sensor_key(item), layers, role.user_data)).or_insert(batches.len());
            if slot == batches.len() {
                self.span.spend(counts.map(|count| u64::from(count.next_multiple_of(32))).iter().product())?;
                batches.push(Batch { role, kinds: Vec::new(), items: Vec::new() });
            }
            tile_of.insert(cell, (slot, Tile::new(batches[slot].kinds.len() as u32)));
            batches[slot].kinds.push(kind.value(value.into()));
            batches[slot].items.push(index);
        }
        Ok((batches, tile_of))
    }
}

/// What tells one sensor from another, so that going from water onto spikes begins a contact; `None` if it blocks.
fn sensor_key(item: &Item) -> Option<(Arc<str>, u32)> {
    let Tag { name, class, tile, .. } = &item.tag;
    (item.role.kind == Kind::Sensor).then(|| match item.role.user_data {
        0 if name.is_empty() && !class.is_empty() => (class.clone(), 0),
        0 => (Arc::default(), tile.unwrap_or(0)),
        _ => Default::default(),
    })
}

/// Flips are built into the shape, so that a one-way tile blocks from above however it is drawn.
fn kind_for(
    role: Role,
    stamp: Option<(Stamp, [f64; 2])>,
    cell_size: [f64; 2],
) -> std::result::Result<TileKind, raak::Error> {
    let kind = match stamp {
        Some((stamp, size)) => {
            let shift = [size[0] - cell_size[0], cell_size[1] - size[1]].map(|excess| 0.5 * excess as f32);
            TileKind::new(stamp.shape(size)?.offset(shift)?)
        }
        None => TileKind::full(),
    };
    Ok(if role.kind == Kind::OneWay { kind.one_way([0.0, -1.0]) } else { kind })
}
