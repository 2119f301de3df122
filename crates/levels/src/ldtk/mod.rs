//! LDtk projects.

mod fields;

use crate::build::{Builder, Chunk, Figure, Form, Grid, Look};
use crate::document::{Field, Node};
use crate::error::{Quoted, Result, invalid, unsupported};
use crate::files::Files;
use crate::item::Tag;
use crate::{Area, Layer};
use fields::Fields;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) fn read(project: &Node, only: &[String], files: &mut Files<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let definitions = Definitions::read(project).map_err(|error| error.within("defs"))?;
    let worlds = Some(project.list("worlds")?).filter(|worlds| !worlds.is_empty());
    let (mut unmet, mut names): (Vec<_>, Vec<_>) = (only.iter().collect(), Vec::new());
    let mut is_named = |node: &Node| {
        let names_it =
            |name: &String| !name.is_empty() && ["identifier", "iid"].iter().any(|key| node.label(key).0 == name);
        unmet.retain(|name| !names_it(name));
        only.iter().any(names_it)
    };
    for world in worlds.unwrap_or(std::slice::from_ref(project)) {
        let (is_wanted, name) = (is_named(world) || only.is_empty(), Arc::<str>::from(world.label("identifier").0));
        let (axis, mut next) = (row_axis(world)?, [0.0; 2]);
        for level in world.list("levels")? {
            let in_level = |error: crate::Error| error.within(format_args!("level {}", level.label("identifier")));
            let origin = if axis.is_some() { next } else { level.pair("worldX", "worldY").map_err(in_level)? };
            if let Some(k) = axis {
                next[k] += level.required::<f64>(["pxWid", "pxHei"][k]).map_err(in_level)?;
            }
            names.push(level.label("identifier"));
            if is_named(level) || is_wanted {
                let mut reader = Reader { definitions: &definitions, builder, origin };
                reader.level_or_file(level, &name, files).map_err(in_level)?;
            }
        }
    }
    unmet.first().map_or(Ok(()), |name| {
        let mut known: Vec<_> = names.iter().take(20).map(ToString::to_string).collect();
        known.extend((names.len() > 20).then(|| "...".into()));
        Err(invalid(format_args!("has no level or world {name:?}; its levels are {}", known.join(", "))))
    })
}

/// The axis along which a linear layout puts its levels, which have no coordinates of their own.
fn row_axis(world: &Node) -> Result<Option<usize>> {
    match world.or_default("worldLayout")? {
        "" | "Free" | "GridVania" => Ok(None),
        "LinearHorizontal" => Ok(Some(0)),
        "LinearVertical" => Ok(Some(1)),
        other => Err(unsupported(format_args!("the world layout {} is not supported", Quoted(other)))),
    }
}

struct Definitions {
    /// By the layer's uid, then the value.
    values: BTreeMap<(u32, u32), Tag>,
    /// The uids of the entities that are drawn as ellipses.
    round: BTreeSet<u32>,
    /// What a level's own point fields count in.
    grid_size: f64,
}

impl Definitions {
    fn read(project: &Node) -> Result<Self> {
        let (defs, mut values, mut round) = (project.required::<&Node>("defs")?, BTreeMap::new(), BTreeSet::new());
        for layer in defs.list("layers")? {
            let name = |node: &Node| node.or_default::<&str>("identifier").map(Arc::<str>::from);
            let groups =
                layer.list("intGridValuesGroups")?.iter().map(|group| Ok((group.required("uid")?, name(group)?)));
            let (groups, uid): (BTreeMap<u32, _>, _) = (groups.collect::<Result<_>>()?, layer.required("uid")?);
            for (position, node) in (1..).zip(layer.list("intGridValues")?) {
                let class = groups.get(&node.or_default("groupUid")?).cloned().unwrap_or_default();
                let value = node.optional("value")?.unwrap_or(position);
                values.insert((uid, value), Tag { name: name(node)?, class, ..Tag::default() });
            }
        }
        for entity in defs.list("entities")?.iter().filter(|entity| entity.label("renderMode").0 == "Ellipse") {
            round.insert(entity.required("uid")?);
        }
        Ok(Self { values, round, grid_size: project.optional("defaultGridSize")?.unwrap_or(16.0) })
    }
}

/// Reads one level.
struct Reader<'a, 'b> {
    definitions: &'a Definitions,
    builder: &'a mut Builder<'b>,
    origin: [f64; 2],
}

impl Reader<'_, '_> {
    fn level_or_file(&mut self, level: &Node, world: &Arc<str>, files: &mut Files<'_>) -> Result<()> {
        match (level.get("layerInstances"), level.optional("externalRelPath")?) {
            (None, Some(path)) => files.read(&files.locate(path)?, |_, root| self.level(root, world)),
            _ => self.level(level, world),
        }
    }

    fn level(&mut self, level: &Node, world: &Arc<str>) -> Result<()> {
        let (placement, layers) = (self.builder.placement, level.required::<&[Node]>("layerInstances")?);
        let area = self.builder.add_area(Area {
            name: level.required::<&str>("identifier")?.into(),
            world: world.clone(),
            depth: level.or_default("worldDepth")?,
            corners: placement.corners(self.origin, [level.required("pxWid")?, level.required("pxHei")?])?,
            properties: Fields { placement, origin: self.origin, grid_size: self.definitions.grid_size }.of(level)?,
        });
        layers.iter().try_for_each(|node| {
            self.layer(node, &area).map_err(|error| error.within(format_args!("layer {}", node.label("__identifier"))))
        })
    }

    fn layer(&mut self, node: &Node, area: &Arc<Area>) -> Result<()> {
        let layer = Arc::new(Layer {
            name: node.required::<&str>("__identifier")?.into(),
            is_visible: node.optional("visible")?.unwrap_or(true),
            area: area.clone(),
            ..Layer::default()
        });
        self.builder.add_layer(&layer);
        let offset = node.pair("__pxTotalOffsetX", "__pxTotalOffsetY")?;
        let origin = [0, 1].map(|k| self.origin[k] + offset[k]);
        let grid_size = f64::from(node.required::<u32>("__gridSize")?);
        let fields = Fields { placement: self.builder.placement, origin, grid_size };
        match node.required("__type")? {
            "IntGrid" => self.int_grid(node, &layer, origin, grid_size),
            "Entities" => node.list("entityInstances")?.iter().try_for_each(|entity| {
                let (name, iid) = (entity.label("__identifier"), entity.label("iid"));
                self.entity(entity, &layer, &fields).map_err(|error| error.within(format_args!("entity {name} {iid}")))
            }),
            "Tiles" | "AutoLayer" => Ok(()),
            other => Err(unsupported(format_args!("its type {} is not supported", Quoted(other)))),
        }
    }

    fn int_grid(&mut self, node: &Node, layer: &Arc<Layer>, origin: [f64; 2], grid_size: f64) -> Result<()> {
        let (counts, uid) = ([node.required("__cWid")?, node.required("__cHei")?], node.or_default("layerDefUid")?);
        self.builder.reserve_cells(counts)?;
        let cells = match node.get("intGridCsv") {
            Some(Node::Cells(cells)) => cells.into(),
            Some(Node::List(faults)) if !faults.is_empty() => return Err(faults[0].unlike("a cell", u32::EXPECTED)),
            Some(other) => return Err(other.unlike("intGridCsv", "a list")),
            None => return Err(unsupported("it has no intGridCsv; save the project with LDtk 0.8 or later")),
        };
        let grid = Grid { origin, cell_size: [grid_size; 2], chunks: vec![Chunk { first: [0; 2], counts, cells }] };
        self.builder.add_grid(layer, &grid, |value| {
            let tag = self.definitions.values.get(&(uid, value)).cloned().unwrap_or_default();
            Ok(Look { tag: Tag { tile: Some(value), ..tag }, is_solid: true, stamp: None })
        })
    }

    fn entity(&mut self, node: &Node, layer: &Arc<Layer>, fields: &Fields) -> Result<()> {
        let (name, position) =
            (Arc::<str>::from(node.required::<&str>("__identifier")?), node.required::<[f64; 2]>("px")?);
        let is_round = node.optional("defUid")?.is_some_and(|uid| self.definitions.round.contains(&uid));
        let figure = Figure {
            form: if is_round { Form::Ellipse } else { Form::Rect },
            anchor: [0, 1].map(|k| fields.origin[k] + position[k]),
            pivot: node.or_default("__pivot")?,
            size: [node.required::<u32>("width")?, node.required("height")?].map(f64::from),
            degrees: 0.0,
        };
        let id = node.or_default::<&str>("iid")?.into();
        let tag = Tag { id, class: name.clone(), name, tile: None, properties: fields.of(node)? };
        self.builder.add_object(layer, tag, &figure, false)
    }
}
