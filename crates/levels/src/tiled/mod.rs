//! Tiled maps, from either of their formats.

mod cells;
mod gid;
mod library;
mod object;
mod properties;
mod tileset;

use crate::build::{Builder, Chunk, Grid};
use crate::document::Node;
use crate::error::{Quoted, Result, invalid, unsupported};
use crate::files::Files;
use crate::{Area, Layer};
use gid::{Tilesets, is_blank};
use library::Library;
use std::borrow::Cow;
use std::sync::Arc;

pub(crate) fn read(map: &Node, files: &mut Files<'_>, builder: &mut Builder<'_>) -> Result<()> {
    if let Some(other) = map.optional("orientation")?.filter(|orientation: &&str| *orientation != "orthogonal") {
        return Err(unsupported(format_args!("the map is {}; only orthogonal maps are supported", Quoted(other))));
    }
    let cell_size = tile_size(map)?;
    let counts = map.pair("width", "height")?;
    let corners = builder.placement.corners([0.0; 2], [0, 1].map(|k| counts[k] * cell_size[k]))?;
    let area = builder.add_area(Area { corners, properties: properties::of(map)?, ..Area::default() });
    let mut library = Library::default();
    let tilesets = library.tilesets(map.list("tilesets")?, files)?;
    let is_infinite = map.or_default("infinite")?;
    Map { area, cell_size, is_infinite, tilesets, library, files, builder }.layers(map.list("layers")?, None, [0.0; 2])
}

fn tile_size(node: &Node) -> Result<[f64; 2]> {
    let side = |key| match node.required::<u32>(key)? {
        0 => Err(invalid(format_args!("{key} is 0; it must be 1 or more"))),
        side => Ok(f64::from(side)),
    };
    Ok([side("tilewidth")?, side("tileheight")?])
}

/// Tiled 1.9 calls it the class, and the versions before and after it the type.
fn class_of(node: &Node) -> Result<Option<Arc<str>>> {
    let names = [node.or_default::<&str>("class")?, node.or_default("type")?];
    Ok(names.into_iter().find(|name| !name.is_empty()).map(Arc::from))
}

fn erase_blanks(mut cells: Cow<'_, [u32]>) -> Cow<'_, [u32]> {
    if cells.iter().any(|&gid| gid != 0 && is_blank(gid)) {
        cells.to_mut().iter_mut().filter(|gid| is_blank(**gid)).for_each(|gid| *gid = 0);
    }
    cells
}

struct Map<'a, 'f, 'b> {
    area: Arc<Area>,
    cell_size: [f64; 2],
    is_infinite: bool,
    tilesets: Tilesets,
    library: Library,
    files: &'a mut Files<'f>,
    builder: &'a mut Builder<'b>,
}

impl Map<'_, '_, '_> {
    fn layers(&mut self, nodes: &[Node], group: Option<&Arc<Layer>>, origin: [f64; 2]) -> Result<()> {
        nodes.iter().try_for_each(|node| {
            self.layer(node, group, origin).map_err(|error| error.within(format_args!("layer {}", node.label("name"))))
        })
    }

    fn layer(&mut self, node: &Node, group: Option<&Arc<Layer>>, origin: [f64; 2]) -> Result<()> {
        let inherited = group.map(|group| group.properties.clone()).unwrap_or_default();
        let layer = Arc::new(Layer {
            name: node.or_default::<&str>("name")?.into(),
            class: node.or_default::<&str>("class")?.into(),
            is_visible: node.optional("visible")?.unwrap_or(true) && group.is_none_or(|group| group.is_visible),
            properties: properties::of(node)?.over(&inherited),
            group: group.cloned(),
            area: self.area.clone(),
        });
        let offset = node.pair("offsetx", "offsety")?;
        let origin = [0, 1].map(|k| origin[k] + offset[k]);
        match node.required("type")? {
            "group" => return self.layers(node.list("layers")?, Some(&layer), origin),
            "tilelayer" => self.tiles(node, &layer, origin)?,
            "objectgroup" => node.list("objects")?.iter().try_for_each(|node| {
                self.object(node, &layer, origin).map_err(|error| error.within(object::label(node)))
            })?,
            "imagelayer" => {}
            other => return Err(unsupported(format_args!("its type {} is not supported", Quoted(other)))),
        }
        self.builder.add_layer(&layer);
        Ok(())
    }

    fn tiles(&mut self, node: &Node, layer: &Arc<Layer>, origin: [f64; 2]) -> Result<()> {
        let has_no_data =
            node.get("data").is_none_or(|data| matches!(data, Node::Text(text) if text.trim().is_empty()));
        let is_chunked = node.get("chunks").is_some() || (self.is_infinite && has_no_data);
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
        let grid = Grid { origin, cell_size: self.cell_size, chunks: parts.iter().map(chunk).collect::<Result<_>>()? };
        self.builder.add_grid(layer, &grid, |gid| Ok(self.tilesets.find(gid)?.look(self.cell_size)))
    }

    fn object(&mut self, node: &Node, layer: &Arc<Layer>, origin: [f64; 2]) -> Result<()> {
        let object = self.library.object(node, &self.tilesets, self.files)?;
        let figure = object.figure(node, origin)?;
        let id = node.optional::<u32>("id")?.map(|id| id.to_string()).unwrap_or_default();
        self.builder.add_object(layer, object.tag(id, &self.tilesets), &figure, object.has_shape())
    }
}
