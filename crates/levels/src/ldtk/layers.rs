//! The layers of one level.

use super::definitions::{Definitions, LayerDef};
use super::fields::Fields;
use crate::build::{Builder, Cells, Chunk, Figure, Form, Grid, Layout, Look, Picture, Skew, Stamp};
use crate::document::{Field, NO_TILE, Node, TILE_WORDS};
use crate::error::{Quoted, Result, invalid, unsupported};
use crate::role::{Label, Nature, Word};
use crate::tag::Tag;
use crate::{Area, Layer};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct LayerReader<'a, 'b> {
    node: &'a Node,
    layer: Arc<Layer>,
    definitions: &'a Definitions,
    definition: &'a LayerDef,
    builder: &'a mut Builder<'b>,
    origin: [f64; 2],
    grid_size: f64,
}

impl LayerReader<'_, '_> {
    pub fn read(
        node: &Node,
        area: &Arc<Area>,
        origin: [f64; 2],
        definitions: &Definitions,
        builder: &mut Builder<'_>,
    ) -> Result<()> {
        let name: &str = node.required("__identifier")?;
        let (is_visible, word) = (node.optional("visible")?.unwrap_or(true), Word::within(name));
        let layer = Arc::new(Layer { name: name.into(), word, is_visible, area: area.clone(), ..Layer::default() });
        builder.add_layer(&layer);
        let offset = match node.get("__pxTotalOffsetX") {
            Some(_) => node.pair("__pxTotalOffsetX", "__pxTotalOffsetY")?,
            None => node.pair("pxOffsetX", "pxOffsetY")?,
        };
        let grid_size = match node.required::<u32>("__gridSize")? {
            0 => return Err(invalid("__gridSize is 0; it must be 1 or more")),
            size => f64::from(size),
        };
        let (origin, undefined) = ([0, 1].map(|k| origin[k] + offset[k]), LayerDef::default());
        let definition = definitions.layers.get(&node.or_default("layerDefUid")?).unwrap_or(&undefined);
        LayerReader { node, layer, definitions, definition, builder, origin, grid_size }.contents()
    }

    fn contents(&mut self) -> Result<()> {
        let log = self.builder.log;
        match self.node.required("__type")? {
            "IntGrid" => self.int_grid().and_then(|()| self.tiles("autoLayerTiles", Nature::RuleTile, true)),
            "AutoLayer" if self.definition.has_source => self.tiles("autoLayerTiles", Nature::RuleTile, false),
            "AutoLayer" => self.tiles("autoLayerTiles", Nature::Picture, false),
            "Tiles" => self.tiles("gridTiles", Nature::Picture, false),
            "Entities" => self.node.list("entityInstances")?.iter().try_for_each(|node| {
                log.at(|| format!("entity {} {}", node.label("__identifier"), node.label("iid")), || self.entity(node))
            }),
            other => Err(unsupported(format_args!("its type {} is not supported", Quoted(other)))),
        }
    }

    fn counts(&self) -> Result<[u32; 2]> {
        Ok([self.node.required("__cWid")?, self.node.required("__cHei")?])
    }

    fn grid<'c>(&self, cells: Cells<'c>) -> Grid<'c> {
        Grid { origin: self.origin, layout: Layout::orthogonal([self.grid_size; 2]), cells }
    }

    fn int_grid(&mut self) -> Result<()> {
        let counts = self.counts()?;
        let count = self.builder.reserve_cells(counts)?;
        let cells = match self.node.get("intGridCsv") {
            Some(cells) => Cow::from(cells.cells("intGridCsv")?),
            None => sparse_cells(self.node, count)?.into(),
        };
        let grid = self.grid(Cells::Chunks(vec![Chunk { first: [0; 2], counts, cells }]));
        self.builder.add_grid(&self.layer, &grid, |value| {
            let tag = Tag { tile: Some(value), ..self.definition.values.get(&value).cloned().unwrap_or_default() };
            Ok(vec![Look { tag, nature: Nature::IntGridValue, stamp: None }])
        })
    }

    /// The tiles that dress an IntGrid's own values are items only if the tileset says something about them.
    fn tiles(&mut self, key: &str, nature: Nature, only_described: bool) -> Result<()> {
        let words = self.node.get(key).map_or(Ok(&[][..]), |tiles| tiles.cells(key))?;
        let uid = self.node.optional("__tilesetDefUid")?.or(self.definition.tileset);
        let tileset = uid.and_then(|uid| self.definitions.tilesets.get(&uid));
        let described = |id| tileset.and_then(|tileset| tileset.described.get(&id));
        let (tiles, unreadable): (Vec<&[u32; TILE_WORDS]>, Vec<_>) =
            words.as_chunks().0.iter().partition(|tile| tile[2] != NO_TILE);
        if !unreadable.is_empty() {
            self.builder.log.note(format_args!("{} tiles without a place or an id were skipped", unreadable.len()));
        }
        if tiles.is_empty() {
            return Ok(());
        }
        let (counts, cell) = (self.counts()?.map(|count| count.max(1)), self.grid_size);
        let size = tileset.and_then(|tileset| tileset.tile_size).filter(|&size| size > 0).map_or(cell, f64::from);
        // Rules may push a tile off the grid, so a value stands for a tile and its offset from its cell.
        let (mut value_of, mut values) = (BTreeMap::new(), Vec::new());
        for &[x, y, id, flips] in tiles.into_iter().filter(|tile| !only_described || described(tile[2]).is_some()) {
            let pixel = [x, y].map(|word| f64::from(word as i32));
            let place = [0, 1].map(|k| ((pixel[k] / cell).round() as u32).min(counts[k] - 1));
            let offset = [0, 1].map(|k| {
                let pivot = self.definition.tile_pivot[k];
                let pivot = if flips >> k & 1 == 1 { 1.0 - pivot } else { pivot };
                pixel[k] - f64::from(place[k]) * cell + pivot * (cell - size)
            });
            let next = value_of.len() as u32;
            values.push((place, *value_of.entry((id, offset.map(f64::to_bits))).or_insert(next)));
        }
        let (meanings, picture): (BTreeMap<_, _>, _) =
            (value_of.into_iter().map(|(key, value)| (value, key)).collect(), Picture::new(Vec::new()));
        self.builder.add_grid(&self.layer, &self.grid(Cells::Listed { counts, values }), |value| {
            let (id, offset) = meanings[&value];
            let [x, y] = offset.map(f64::from_bits);
            let stamp = Stamp::upright(picture.clone(), [size; 2], [x, y + size - cell]);
            let stamp = (size != cell || [x, y] != [0.0; 2]).then_some((stamp, [size; 2]));
            Ok(vec![Look { tag: Tag { tile: Some(id), ..described(id).cloned().unwrap_or_default() }, nature, stamp }])
        })
    }

    fn entity(&mut self, node: &Node) -> Result<()> {
        let name = Label::new(node.required("__identifier")?);
        // The first builds of LDtk 0.4 still wrote x and y.
        let position = if node.get("x").is_some() { node.pair("x", "y")? } else { node.required("px")? };
        let definition = node.optional("defUid")?.and_then(|uid| self.definitions.entities.get(&uid));
        let side = |key, k: usize| match definition.and_then(|definition| definition.size[k]) {
            Some(side) if node.get(key).is_none() => Ok(side),
            _ => node.required(key),
        };
        let figure = Figure {
            form: if definition.is_some_and(|definition| definition.is_round) { Form::Ellipse } else { Form::Rect },
            anchor: [0, 1].map(|k| self.origin[k] + position[k]),
            pivot: node.optional("__pivot")?.or(definition.map(|definition| definition.pivot)).unwrap_or_default(),
            size: [side("width", 0)?, side("height", 1)?].map(f64::from),
            skew: Skew::NONE,
            degrees: 0.0,
        };
        let fields = Fields { placement: self.builder.placement, origin: self.origin, grid_size: self.grid_size };
        let tags: Vec<_> = node.list("__tags")?.iter().filter_map(Field::of).map(Label::new).collect();
        let tag = Tag::new(name.clone(), name, fields.of(node)?).tagged(&tags);
        let tag = Tag { id: node.or_default::<&str>("iid")?.into(), ..tag };
        self.builder.add_object(&self.layer, tag, &figure, Nature::Entity, std::iter::empty())
    }
}

/// Before LDtk 0.8, only the filled cells are listed, with values from 0.
fn sparse_cells(layer: &Node, count: usize) -> Result<Vec<u32>> {
    let entries: &[Node] = layer.optional("intGrid")?.ok_or_else(|| invalid("it has no intGridCsv"))?;
    let mut cells = vec![0; count];
    for entry in entries {
        let (index, value) = (entry.required::<u32>("coordId")?, entry.required::<i32>("v")?);
        let cell = cells.get_mut(index as usize).ok_or_else(|| invalid(format_args!("cell {index} is outside it")))?;
        *cell = u32::try_from(value).map_or(0, |value| value + 1);
    }
    Ok(cells)
}
