//! A layer of cells to items.

use super::batches::{Batches, Face};
use super::cells::{Cells, cell_label};
use super::{Builder, Layout, Stamp};
use crate::error::Result;
use crate::limits::check_span;
use crate::role::{Kind, Nature};
use crate::tag::Tag;
use crate::{Item, Layer};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) struct Grid<'a> {
    /// The layer's offset.
    pub origin: [f64; 2],
    pub layout: Layout,
    pub cells: Cells<'a>,
}

/// What a value in a cell stands for: a tile, or one of its collision shapes.
pub(crate) struct Look {
    pub tag: Tag,
    pub nature: Nature,
    /// What is drawn from the cell's bottom left corner, and at what size; `None` fills the cell.
    pub stamp: Option<(Stamp, [f64; 2])>,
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
