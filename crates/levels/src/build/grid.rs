//! A layer of cells to items.

use super::batches::{Batches, Face};
use super::{Builder, Layout, Stamp};
use crate::error::{Result, invalid, past_limit};
use crate::item::Tag;
use crate::limits::{MAX_LAYER_TILES, check_span};
use crate::role::{Kind, Nature};
use crate::{Item, Layer};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) struct Grid<'a> {
    /// The layer's offset.
    pub origin: [f64; 2],
    pub layout: Layout,
    pub cells: Cells<'a>,
}

pub(crate) enum Cells<'a> {
    Chunks(Vec<Chunk<'a>>),
    /// Values with their columns and rows, within `counts`. A cell may be listed several times, the topmost last.
    Listed {
        counts: [u32; 2],
        values: Vec<([u32; 2], u32)>,
    },
}

pub(crate) struct Chunk<'a> {
    pub first: [i32; 2],
    pub counts: [u32; 2],
    /// Row by row; 0 is empty.
    pub cells: Cow<'a, [u32]>,
}

/// What a value in a cell stands for: a tile, or one of its collision shapes.
pub(crate) struct Look {
    pub tag: Tag,
    pub nature: Nature,
    /// What is drawn from the cell's bottom left corner, and at what size; `None` fills the cell.
    pub stamp: Option<(Stamp, [f64; 2])>,
}

impl Cells<'_> {
    /// Gives every cell that is not empty, with its column and row.
    pub(super) fn visit(&self, mut each: impl FnMut([i64; 2], u32) -> Result<()>) -> Result<()> {
        match self {
            Self::Listed { values, .. } => {
                values.iter().try_for_each(|&(place, value)| each(place.map(i64::from), value))
            }
            Self::Chunks(chunks) => chunks.iter().try_for_each(|Chunk { first, counts, cells }| {
                for (y, row) in (i64::from(first[1])..).zip(cells.chunks(counts[0].max(1) as usize)) {
                    let mut filled = (i64::from(first[0])..).zip(row).filter(|(_, value)| **value != 0);
                    filled.try_for_each(|(x, &value)| each([x, y], value))?;
                }
                Ok(())
            }),
        }
    }

    /// The first cell and the counts of the box around them.
    fn extent(&self) -> Result<([i64; 2], [u32; 2])> {
        let chunks = match self {
            Self::Listed { counts, .. } => return check_span(counts.map(u64::from)).map(|()| ([0; 2], *counts)),
            Self::Chunks(chunks) => chunks,
        };
        for Chunk { counts: [columns, rows], cells, .. } in chunks {
            if cells.len() as u64 != u64::from(*columns) * u64::from(*rows) {
                let given = cells.len();
                return Err(invalid(format_args!("it has {given} cells where it should have {columns} by {rows}")));
            }
        }
        let start = |k: usize| chunks.iter().map(|chunk| i64::from(chunk.first[k])).min().unwrap_or(0);
        let end = |k: usize| chunks.iter().map(|chunk| i64::from(chunk.first[k]) + i64::from(chunk.counts[k])).max();
        let first = [0, 1].map(start);
        let counts = [0, 1].map(|k| (end(k).unwrap_or(0) - first[k]) as u64);
        check_span(counts)?;
        Ok((first, counts.map(|count| count as u32)))
    }

    /// How many cells hold each value, and the first that does.
    fn census(&self) -> Result<BTreeMap<u32, (usize, [i64; 2])>> {
        let mut census = BTreeMap::new();
        self.visit(|place, value| {
            census.entry(value).or_insert((0, place)).0 += 1;
            match self {
                Self::Chunks(_) if census.len() > MAX_LAYER_TILES => {
                    Err(past_limit(format_args!("it has over {MAX_LAYER_TILES} different tiles; split it")))
                }
                _ => Ok(()),
            }
        })?;
        Ok(census)
    }
}

impl Builder<'_> {
    /// Checks a chunk's size before its cells are unpacked, and gives their number.
    pub fn reserve_cells(&self, counts: [u32; 2]) -> Result<usize> {
        let [columns, rows] = counts.map(u64::from);
        check_span([columns, rows])?;
        self.log.budget.cells.spend(columns * rows)?;
        Ok((columns * rows) as usize)
    }

    /// Lists an item for each look of each kind of tile, asks the game for its role, and makes the bodies.
    pub fn add_grid(
        &mut self,
        layer: &Arc<Layer>,
        grid: &Grid<'_>,
        mut looks: impl FnMut(u32) -> Result<Vec<Look>>,
    ) -> Result<()> {
        let (log, layout, (first, counts)) = (self.log, grid.layout, grid.cells.extent()?);
        let (first, counts) = layout.lattice_around(first, counts);
        let corner = [0, 1].map(|k| grid.origin[k] + layout.lattice_origin()[k] + first[k] as f64 * layout.pitch()[k]);
        let (corner, size) =
            (self.placement.point(corner)?, layout.cell_size.map(|side| side as f32 * self.placement.scale));
        let (first_item, mut item_of, mut faces_of) = (self.level.items.len(), BTreeMap::new(), Vec::new());
        for (value, (count, place)) in grid.cells.census()? {
            let mut faces = Vec::new();
            log.at(
                || cell_label(place),
                || {
                    for (rank, Look { tag, nature, stamp }) in looks(value)?.into_iter().enumerate() {
                        // Flipped tiles are the same item.
                        let item = *item_of.entry((tag.tile, rank)).or_insert(self.level.items.len());
                        if item == self.level.items.len() {
                            log.budget.points.spend(4)?;
                            let new = Self::item(layer, tag, nature)?;
                            self.level.items.push(Item { pose: corner.into(), anchor: corner, size, ..new });
                        }
                        self.level.items[item].cells += count;
                        faces.push(Face { item, stamp });
                    }
                    Ok(())
                },
            )?;
            faces_of.push((value, faces));
        }
        for index in first_item..self.level.items.len() {
            self.choose_role(index);
        }
        let items = &self.level.items;
        faces_of.retain_mut(|(_, faces)| {
            faces.retain(|face| items[face.item].role.kind != Kind::None);
            !faces.is_empty()
        });
        if !faces_of.is_empty() {
            let batches = Batches::new(layout, first, counts, items, log)?;
            self.bodies.extend(batches.build(&grid.cells, &faces_of.into_iter().collect(), self.placement, corner)?);
        }
        Ok(())
    }
}

pub(super) fn cell_label([x, y]: [i64; 2]) -> String {
    format!("cell ({x}, {y})")
}
