//! What a project defines once for all its levels.

use crate::document::Node;
use crate::error::{Quoted, Result, past_limit};
use crate::limits::{Budget, MAX_TAG};
use crate::role::Label;
use crate::tag::Tag;
use crate::{Properties, Value};
use std::collections::BTreeMap;

/// A tagged tile is one number in the file, but gets properties.
const TAGGED_TILE_VALUES: u64 = 16;

/// Each table is by uid.
pub(super) struct Definitions {
    pub layers: BTreeMap<u32, LayerDef>,
    pub entities: BTreeMap<u32, EntityDef>,
    pub tilesets: BTreeMap<u32, TilesetDef>,
    /// What a level's own point fields count in.
    pub grid_size: f64,
}

#[derive(Default)]
pub(super) struct LayerDef {
    pub values: BTreeMap<u32, Tag>,
    /// Whether its rules read another layer's IntGrid.
    pub has_source: bool,
    /// Where in its cell a tile of another size goes, from 0 to 1.
    pub tile_pivot: [f64; 2],
    /// Before LDtk 0.6, a layer of a level does not repeat it.
    pub tileset: Option<u32>,
}

pub(super) struct EntityDef {
    pub is_round: bool,
    /// Before LDtk 0.8, an entity does not repeat these.
    pub size: [Option<u32>; 2],
    pub pivot: [f64; 2],
}

pub(super) struct TilesetDef {
    pub tile_size: Option<u32>,
    /// The tiles that have enum tags or custom data.
    pub described: BTreeMap<u32, Tag>,
}

impl Definitions {
    pub fn read(project: &Node, budget: &Budget) -> Result<Self> {
        fn table<T>(defs: &Node, key: &str, read: impl Fn(&Node) -> Result<T>) -> Result<BTreeMap<u32, T>> {
            defs.list(key)?.iter().map(|node| Ok((node.required("uid")?, read(node)?))).collect()
        }
        let defs = project.required::<&Node>("defs")?;
        Ok(Self {
            layers: table(defs, "layers", layer)?,
            entities: table(defs, "entities", entity)?,
            tilesets: table(defs, "tilesets", |node| tileset(node, budget))?,
            grid_size: project.optional("defaultGridSize")?.unwrap_or(16.0),
        })
    }
}

fn layer(node: &Node) -> Result<LayerDef> {
    let name = |node: &Node| node.or_default("identifier").map(Label::new);
    let groups = node.list("intGridValuesGroups")?.iter().map(|group| Ok((group.required("uid")?, name(group)?)));
    let (groups, mut values): (BTreeMap<u32, _>, _) = (groups.collect::<Result<_>>()?, BTreeMap::new());
    for (position, node) in (1..).zip(node.list("intGridValues")?) {
        let class = groups.get(&node.or_default("groupUid")?).cloned().unwrap_or_default();
        values.insert(node.optional("value")?.unwrap_or(position), Tag::new(name(node)?, class, Properties::default()));
    }
    Ok(LayerDef {
        values,
        has_source: node.get("autoSourceLayerDefUid").is_some(),
        tile_pivot: node.pair("tilePivotX", "tilePivotY")?,
        tileset: node.optional("tilesetDefUid")?.or(node.optional("autoTilesetDefUid")?),
    })
}

fn entity(node: &Node) -> Result<EntityDef> {
    Ok(EntityDef {
        is_round: node.label("renderMode").0 == "Ellipse",
        size: [node.optional("width")?, node.optional("height")?],
        pivot: node.pair("pivotX", "pivotY")?,
    })
}

fn tileset(node: &Node, budget: &Budget) -> Result<TilesetDef> {
    let mut all = BTreeMap::<u32, (Vec<Label>, BTreeMap<String, Value>)>::new();
    for tag in node.list("enumTags")? {
        let text: &str = tag.required("enumValueId")?;
        // Each of its tiles gets a copy.
        if text.len() > MAX_TAG {
            return Err(past_limit(format_args!("the enum tag {} is over {MAX_TAG} bytes long", Quoted(text))));
        }
        let label = Label::new(text);
        budget.values.spend(TAGGED_TILE_VALUES * tag.list("tileIds")?.len() as u64)?;
        for id in tag.list("tileIds")? {
            all.entry(id.read("a tile id")?).or_default().0.push(label.clone());
        }
    }
    for entry in node.list("customData")? {
        let data = Value::Text(entry.or_default::<&str>("data")?.into());
        all.entry(entry.required("tileId")?).or_default().1.insert("__data".into(), data);
    }
    let described = all.into_iter().map(|(id, (tags, mut properties))| {
        let texts = tags.iter().map(|tag| Value::Text(tag.text.to_string()));
        properties.extend((!tags.is_empty()).then(|| ("__tags".into(), Value::List(texts.collect()))));
        (id, Tag { properties: Properties::new(properties), ..Tag::default() }.tagged(&tags))
    });
    Ok(TilesetDef { tile_size: node.optional("tileGridSize")?, described: described.collect() })
}
