//! Tilesets.

use super::library::Library;
use super::properties;
use super::tile::{Common, TileInfo};
use crate::Properties;
use crate::build::{Layout, Orientation};
use crate::document::{Field, Members, Node};
use crate::error::{Quoted, Result, invalid, unsupported};
use crate::files::Files;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A tile that the file describes is a few bytes there, and much more here.
const TILE_VALUES: u64 = 8;

pub(super) struct Tileset {
    pub name: String,
    /// The tiles that the file says something about.
    pub described: BTreeMap<u32, Rc<TileInfo>>,
    /// Any other tile.
    pub plain: Rc<TileInfo>,
    /// How many tiles its sheet had when it was saved.
    pub count: u32,
    /// Of a tile; 0 if it is not given.
    pub size: [f64; 2],
    /// Whether it is a collection of several images.
    pub has_mixed_sizes: bool,
    pub offset: [f64; 2],
    /// Where a tile object's anchor is in its box, unless that is left to the map.
    pub pivot: Option<[f64; 2]>,
    pub fills_grid: bool,
    pub keeps_aspect: bool,
}

impl Tileset {
    /// Tiles that have no shapes, and fill their cells.
    pub fn blank(name: &str) -> Self {
        Self {
            name: name.into(),
            described: BTreeMap::new(),
            plain: Rc::new(TileInfo::plain(Properties::default())),
            count: u32::MAX,
            size: [0.0; 2],
            has_mixed_sizes: false,
            offset: [0.0; 2],
            pivot: None,
            fills_grid: true,
            keeps_aspect: false,
        }
    }

    pub fn read(node: &Node, library: &mut Library, files: &mut Files<'_>) -> Result<Self> {
        let (log, size) =
            (files.log, [node.or_default::<u32>("tilewidth")?, node.or_default("tileheight")?].map(f64::from));
        let common = Common { size, properties: properties::of(node)?, grid: grid(node, size)? };
        let (mut described, mut images, nothing) = (BTreeMap::new(), 0, Node::Map(Members::new()));
        for (id, (tile, listed)) in tiles(node, files)? {
            let tile = tile.unwrap_or(&nothing);
            let read = || {
                let info = TileInfo::read(tile, &listed, &common, library, files)?;
                if tile.get("image").is_some() && info.size.is_none() && info.picture.has_shapes() {
                    log.note("its image has no recorded size, so that of its object or tileset stands in");
                }
                Ok(info)
            };
            described.insert(id, Rc::new(log.at(|| format!("tile {id}"), read)?));
            images += usize::from(tile.get("image").is_some() && node.get("image").is_none());
        }
        Ok(Self {
            name: node.or_default::<&str>("name")?.into(),
            described,
            plain: Rc::new(TileInfo::plain(common.properties)),
            count: if images > 0 { 0 } else { sheet_count(node, size)? },
            size,
            has_mixed_sizes: images > 1,
            offset: node.optional::<&Node>("tileoffset")?.map_or(Ok([0.0; 2]), |offset| offset.pair("x", "y"))?,
            pivot: pivot(node.or_default("objectalignment")?)?,
            fills_grid: is_second(node, "tilerendersize", ["tile", "grid"])?,
            keeps_aspect: is_second(node, "fillmode", ["stretch", "preserve-aspect-fit"])?,
        })
    }
}

/// The tiles by id. Before Tiled 1.2, JSON has them in an object with the ids as keys, and their properties in another.
fn tiles<'a>(tileset: &'a Node, files: &Files<'_>) -> Result<BTreeMap<u32, (Option<&'a Node>, Properties)>> {
    let mut all = BTreeMap::<u32, (Option<&Node>, Properties)>::new();
    let id_of = |key: &str| {
        key.parse().map_err(|_| invalid(format_args!("a tile id is {}; it must be {}", Quoted(key), u32::EXPECTED)))
    };
    let mut add = |id: u32, tile: Option<&'a Node>, listed: Properties| {
        files.log.budget.values.spend(TILE_VALUES)?;
        let known = all.entry(id).or_default();
        *known = (tile.or(known.0), if tile.is_some() { known.1.clone() } else { listed });
        Ok(())
    };
    match tileset.get("tiles") {
        Some(Node::Map(tiles)) => {
            tiles.iter().try_for_each(|(key, tile)| add(id_of(key)?, Some(tile), Properties::default()))?
        }
        _ => tileset
            .list("tiles")?
            .iter()
            .try_for_each(|tile| add(tile.required("id")?, Some(tile), Properties::default()))?,
    }
    if let Some(Node::Map(tiles)) = tileset.get("tileproperties") {
        for (key, listed) in tiles {
            if let Node::Map(members) = listed {
                add(id_of(key)?, None, properties::class(members)?)?;
            }
        }
    }
    Ok(all)
}

fn grid(tileset: &Node, tile_size: [f64; 2]) -> Result<Layout> {
    let Some(grid) = tileset.get("grid").filter(|grid| grid.label("orientation").0 == "isometric") else {
        return Ok(Layout::orthogonal(tile_size));
    };
    let cell_size = [grid.pair("width", "height")?, tile_size].into_iter().find(|size| size[0] > 0.0 && size[1] > 0.0);
    Ok(Layout { cell_size: cell_size.unwrap_or([1.0; 2]), orientation: Orientation::Isometric { rows: 1.0 } })
}

/// How many tiles a sheet may have. Tiled miscounts those of an image that it could not find, but keeps its size.
fn sheet_count(node: &Node, tile_size: [f64; 2]) -> Result<u32> {
    let ([margin, spacing], image) = (node.pair("margin", "spacing")?, node.pair("imagewidth", "imageheight")?);
    let [columns, rows] = [0, 1].map(|k| ((image[k] - margin + spacing) / (tile_size[k] + spacing)) as u32);
    Ok(match (node.or_default::<u32>("tilecount")?, columns.saturating_mul(rows)) {
        (counted, 0) if counted == 0 || node.optional::<u32>("columns")? == Some(0) => u32::MAX,
        (counted, fitting) => counted.max(fitting),
    })
}

/// Which of two choices a field has; the first if it is absent.
fn is_second(node: &Node, key: &str, [first, second]: [&str; 2]) -> Result<bool> {
    match node.optional(key)?.unwrap_or(first) {
        choice if choice == first || choice == second => Ok(choice == second),
        other => Err(unsupported(format_args!("{key} is {}; use {first} or {second}", Quoted(other)))),
    }
}

fn pivot(alignment: &str) -> Result<Option<[f64; 2]>> {
    Ok(Some(match alignment {
        "unspecified" | "" => return Ok(None),
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottomleft" => [0.0, 1.0],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        other => return Err(unsupported(format_args!("objectalignment {} is not supported", Quoted(other)))),
    }))
}
