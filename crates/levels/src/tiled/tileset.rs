//! Tilesets, and the collision shapes of their tiles.

use super::gid::Tilesets;
use super::library::Library;
use super::{class_of, object, properties};
use crate::build::{Figure, Form, Picture};
use crate::document::Node;
use crate::error::{Quoted, Result, unsupported};
use crate::files::Files;
use crate::{Properties, Role};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct Tileset {
    pub name: String,
    /// The tiles that the file says something about.
    pub described: BTreeMap<u32, TileInfo>,
    /// Any other tile below `count`.
    pub plain: TileInfo,
    pub count: u32,
    pub offset: [f64; 2],
    /// Where a tile object's anchor is in its box.
    pub pivot: [f64; 2],
    pub fills_grid: bool,
    pub keeps_aspect: bool,
}

#[derive(Clone)]
pub(super) struct TileInfo {
    pub class: Arc<str>,
    pub properties: Properties,
    pub picture: Arc<Picture>,
}

impl Tileset {
    pub fn read(node: &Node, library: &mut Library, files: &mut Files<'_>) -> Result<Self> {
        if node.get("tileproperties").is_some() || matches!(node.get("tiles"), Some(Node::Map(_))) {
            return Err(unsupported("it is in the JSON format from before Tiled 1.2; save it with a newer Tiled"));
        }
        let size = [node.required::<u32>("tilewidth")?, node.required("tileheight")?].map(f64::from);
        let is_isometric = node.get("grid").is_some_and(|grid| grid.label("orientation").0 == "isometric");
        let (shared, mut described, mut is_collection) = (properties::of(node)?, BTreeMap::new(), false);
        for tile in node.list("tiles")? {
            let id: u32 = tile.required("id")?;
            let info = TileInfo::read(tile, size, library, files);
            let info = info.map_err(|error| error.within(format_args!("tile {id}")))?;
            if is_isometric && info.picture.has_shapes() {
                return Err(unsupported("its collision shapes are on an isometric grid; make the grid orthogonal"));
            }
            is_collection |= tile.get("image").is_some() && node.get("image").is_none();
            described.insert(id, TileInfo { properties: info.properties.over(&shared), ..info });
        }
        let picture = Arc::new(Picture::new(size, Vec::new()));
        Ok(Self {
            name: node.or_default::<&str>("name")?.into(),
            described,
            plain: TileInfo { class: "".into(), properties: shared, picture },
            count: if is_collection { 0 } else { sheet_count(node, size)? },
            offset: node.optional::<&Node>("tileoffset")?.map_or(Ok([0.0; 2]), |offset| offset.pair("x", "y"))?,
            pivot: pivot(node.or_default("objectalignment")?)?,
            fills_grid: is_second(node, "tilerendersize", ["tile", "grid"])?,
            keeps_aspect: is_second(node, "fillmode", ["stretch", "preserve-aspect-fit"])?,
        })
    }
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

fn pivot(alignment: &str) -> Result<[f64; 2]> {
    Ok(match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottomleft" | "unspecified" | "" => [0.0, 1.0],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        other => return Err(unsupported(format_args!("objectalignment {} is not supported", Quoted(other)))),
    })
}

impl TileInfo {
    fn read(node: &Node, tileset_size: [f64; 2], library: &mut Library, files: &mut Files<'_>) -> Result<Self> {
        // A tile of a collection is its image, or a part of it.
        let side = |part, whole, k: usize| -> Result<f64> {
            let sides = [node.or_default::<u32>(part)?, node.or_default(whole)?];
            Ok(sides.into_iter().find(|&side| side > 0).map_or(tileset_size[k], f64::from))
        };
        let size = [side("width", "imagewidth", 0)?, side("height", "imageheight", 1)?];
        let (mut parts, mut first) = (Vec::new(), None);
        for node in node.optional::<&Node>("objectgroup")?.map_or(Ok(&[][..]), |group| group.list("objects"))? {
            let part = collision_shape(node, &mut first, library, files);
            parts.extend(part.map_err(|error| error.within(object::label(node)))?);
        }
        let (class, properties) = (class_of(node)?.unwrap_or_default(), properties::of(node)?);
        let properties = properties.over(&first.unwrap_or_default());
        Ok(Self { class, properties, picture: Arc::new(Picture::new(size, parts)) })
    }
}

/// One shape of a tile, unless it only marks a place. `first` keeps the properties of the tile's first shape.
fn collision_shape(
    node: &Node,
    first: &mut Option<Properties>,
    library: &mut Library,
    files: &mut Files<'_>,
) -> Result<Option<Figure>> {
    let object = library.object(node, &Tilesets::default(), files)?;
    let figure = object.figure(node, [0.0; 2])?;
    match figure.form {
        Form::Marker => return Ok(None),
        Form::Tile(_) => return Err(unsupported("a tile object cannot be a collision shape; draw a shape instead")),
        _ => {}
    }
    if Role::asked_by(first.get_or_insert_with(|| object.properties.clone()))? != Role::asked_by(&object.properties)? {
        return Err(unsupported("the shapes of one tile differ in the property raak; set it on the tile instead"));
    }
    Ok(Some(figure))
}
