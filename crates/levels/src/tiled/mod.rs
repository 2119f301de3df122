//! Tiled maps, from either of their formats.

mod cells;
mod gid;
mod library;
mod object;
mod properties;
mod tile;
mod tileset;
mod world;

pub(crate) use world::read_world;

use crate::build::{Builder, Cells, Chunk, Grid, Layout, Orientation};
use crate::document::Node;
use crate::error::{Quoted, Result, invalid, unsupported};
use crate::files::Files;
use crate::role::{Label, Word};
use crate::{Area, Layer, Properties};
use gid::{Tilesets, is_blank};
use library::Library;
use std::borrow::Cow;
use std::sync::Arc;

/// What a world says about one of its maps.
struct Site<'a> {
    name: &'a str,
    origin: [f64; 2],
    inherited: &'a Properties,
}

pub(crate) fn read_map(root: &Node, files: &mut Files<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let site = Site { name: "", origin: [0.0; 2], inherited: &Properties::default() };
    map(root, site, &mut Library::default(), files, builder)
}

fn map(
    root: &Node,
    site: Site<'_>,
    library: &mut Library,
    files: &mut Files<'_>,
    builder: &mut Builder<'_>,
) -> Result<()> {
    let (layout, counts) = (layout(root)?, root.pair("width", "height")?);
    let [corner, size] = layout.bounds(counts);
    let area = builder.add_area(Area {
        name: site.name.into(),
        corners: builder.placement.corners([0, 1].map(|k| site.origin[k] + corner[k]), size)?,
        properties: properties::of(root)?.over(site.inherited),
        ..Area::default()
    })?;
    let tilesets = library.tilesets(root.list("tilesets")?, files)?;
    let is_infinite = root.or_default("infinite")?;
    let mut map = Map { area, layout, is_infinite, tilesets, library, files, builder };
    map.layers(root.list("layers")?, None, site.origin)
}

fn layout(map: &Node) -> Result<Layout> {
    let side = |key| match map.required::<u32>(key)? {
        0 => Err(invalid(format_args!("{key} is 0; it must be 1 or more"))),
        side => Ok(f64::from(side)),
    };
    let (axis, pushes_even) = (usize::from(map.label("staggeraxis").0 != "x"), map.label("staggerindex").0 == "even");
    let orientation = match map.optional("orientation")?.unwrap_or("orthogonal") {
        "orthogonal" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric { rows: map.or_default("height")? },
        "staggered" => Orientation::Staggered { axis, side: None, pushes_even },
        "hexagonal" => Orientation::Staggered { axis, side: Some(map.or_default("hexsidelength")?), pushes_even },
        "oblique" => Orientation::Oblique { skew: [map.or_default("skewx")?, map.or_default("skewy")?] },
        other => return Err(unsupported(format_args!("its orientation {} is not supported", Quoted(other)))),
    };
    let layout = Layout { cell_size: [side("tilewidth")?, side("tileheight")?], orientation };
    let is_spread = layout.pitch().iter().all(|&pitch| pitch > 0.0);
    is_spread.then_some(layout).ok_or_else(|| invalid("its cells are too small to be staggered; use 2 pixels or more"))
}

/// Tiled 1.9 calls it the class, and the versions before and after it the type.
fn class_of(node: &Node) -> Result<Label> {
    Ok(Label::new(node.or_default("class")?).or(Label::new(node.or_default("type")?)))
}

fn erase_blanks(mut cells: Cow<'_, [u32]>) -> Cow<'_, [u32]> {
    if cells.iter().any(|&gid| gid != 0 && is_blank(gid)) {
        cells.to_mut().iter_mut().filter(|gid| is_blank(**gid)).for_each(|gid| *gid = 0);
    }
    cells
}

/// Whether a tile layer's data is absent, or has nothing in it.
fn has_no_data(layer: &Node) -> bool {
    match layer.get("data") {
        Some(Node::Text(text)) => text.trim().is_empty(),
        Some(Node::Cells(cells)) => cells.is_empty(),
        data => data.is_none(),
    }
}

struct Map<'a, 'f, 'b> {
    area: Arc<Area>,
    layout: Layout,
    is_infinite: bool,
    tilesets: Tilesets,
    library: &'a mut Library,
    files: &'a mut Files<'f>,
    builder: &'a mut Builder<'b>,
}

impl Map<'_, '_, '_> {
    fn layers(&mut self, nodes: &[Node], group: Option<&Arc<Layer>>, origin: [f64; 2]) -> Result<()> {
        let log = self.files.log;
        nodes
            .iter()
            .try_for_each(|node| log.at(|| format!("layer {}", node.label("name")), || self.layer(node, group, origin)))
    }

    fn layer(&mut self, node: &Node, group: Option<&Arc<Layer>>, origin: [f64; 2]) -> Result<()> {
        let inherited = group.map(|group| group.properties.clone()).unwrap_or_default();
        let (name, class): (&str, &str) = (node.or_default("name")?, node.or_default("class")?);
        let layer = Arc::new(Layer {
            name: name.into(),
            class: class.into(),
            word: Word::weightier(Word::within(name), Word::within(class)).or(group.and_then(|group| group.word)),
            is_visible: node.optional("visible")?.unwrap_or(true) && group.is_none_or(|group| group.is_visible),
            properties: properties::of(node)?.over(&inherited),
            group: group.cloned(),
            area: self.area.clone(),
        });
        let (log, offset) = (self.files.log, node.pair("offsetx", "offsety")?);
        let origin = [0, 1].map(|k| origin[k] + offset[k]);
        match node.required("type")? {
            "group" => return self.layers(node.list("layers")?, Some(&layer), origin),
            "tilelayer" => self.tiles(node, &layer, origin)?,
            "objectgroup" => node
                .list("objects")?
                .iter()
                .try_for_each(|node| log.at(|| object::label(node), || self.object(node, &layer, origin)))?,
            "imagelayer" => {}
            other => return Err(unsupported(format_args!("its type {} is not supported", Quoted(other)))),
        }
        self.builder.add_layer(&layer);
        Ok(())
    }

    fn tiles(&mut self, node: &Node, layer: &Arc<Layer>, origin: [f64; 2]) -> Result<()> {
        let (log, is_chunked) = (self.files.log, node.get("chunks").is_some());
        if !is_chunked && has_no_data(node) {
            if !self.is_infinite {
                log.note("it has no data, and was taken as empty");
            }
            return Ok(());
        }
        let parts = if is_chunked { node.list("chunks")? } else { std::slice::from_ref(node) };
        let packing = cells::Packing::of(node)?;
        let chunk = |part| {
            let part: &Node = part;
            let first = [part.or_default("x")?, part.or_default("y")?];
            let counts = [part.required("width")?, part.required("height")?];
            let cells =
                self.builder.reserve_cells(counts).and_then(|count| packing.unpack(part, count)).map(erase_blanks);
            let at_chunk = |error: crate::Error| error.within(format_args!("chunk ({}, {})", first[0], first[1]));
            Ok(Chunk { first, counts, cells: if is_chunked { cells.map_err(at_chunk) } else { cells }? })
        };
        let cells = Cells::Chunks(parts.iter().map(chunk).collect::<Result<_>>()?);
        self.builder.add_grid(layer, &Grid { origin, layout: self.layout, cells }, |gid| {
            Ok(self.tilesets.find(gid, log)?.looks(&self.layout))
        })
    }

    fn object(&mut self, node: &Node, layer: &Arc<Layer>, origin: [f64; 2]) -> Result<()> {
        let object = self.library.object(node, &self.tilesets, self.files)?;
        let figure = object.figure(node, origin, &self.layout, self.files.log)?;
        let id = node.optional::<u32>("id")?.map(|id| id.to_string()).unwrap_or_default();
        let tag = object.tag(id, &self.tilesets);
        self.builder.add_object(layer, tag.clone(), &figure, object.nature(&figure), object.parts(&tag, &figure))
    }
}
