//! LDtk projects.

mod definitions;
mod fields;
mod layers;

use crate::Area;
use crate::build::Builder;
use crate::document::{FileKind, Node};
use crate::error::{Quoted, Result, invalid, listed, unsupported};
use crate::files::Files;
use definitions::Definitions;
use fields::Fields;
use layers::LayerReader;
use std::sync::Arc;

/// Which levels of a project or maps of a world are wanted.
#[derive(Debug, Default, Hash)]
pub(crate) struct Choice {
    pub only: Vec<String>,
    pub depth: Option<i32>,
}

pub(crate) fn read(project: &Node, choice: &Choice, files: &mut Files<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let (log, version) = (files.log, project.get("jsonVersion").map(Node::to_string).unwrap_or_default());
    // The very first versions are plain numbers.
    let written = project.label("jsonVersion").0;
    if ["0.0.", "0.1.", "0.2.", "0.3."].iter().any(|start| written.starts_with(start)) || !written.contains('.') {
        return Err(unsupported(format_args!("is from LDtk {version}; save it with 0.4 or later")));
    }
    let definitions = log.at(|| "defs".into(), || Definitions::read(project, &log.budget))?;
    let worlds = Some(project.list("worlds")?).filter(|worlds| !worlds.is_empty());
    let (mut unmet, mut names, mut is_any_read): (Vec<_>, _, _) = (choice.only.iter().collect(), Vec::new(), false);
    let mut is_named = |node: &Node| {
        let names_it =
            |name: &String| !name.is_empty() && ["identifier", "iid"].iter().any(|key| node.label(key).0 == name);
        unmet.retain(|name| !names_it(name));
        choice.only.iter().any(names_it)
    };
    for world in worlds.unwrap_or(std::slice::from_ref(project)) {
        let (is_wanted, name) =
            (is_named(world) || choice.only.is_empty(), Arc::<str>::from(world.label("identifier").0));
        let (axis, mut next) = (row_axis(world)?, [0.0; 2]);
        for level in world.list("levels")? {
            names.push(level.label("identifier").0);
            log.at(
                || format!("level {}", level.label("identifier")),
                || {
                    let origin = if axis.is_some() { next } else { level.pair("worldX", "worldY")? };
                    if let Some(k) = axis {
                        next[k] += level.required::<f64>(["pxWid", "pxHei"][k])?;
                    }
                    let depth: i32 = level.or_default("worldDepth")?;
                    if !(is_named(level) || is_wanted) || choice.depth.is_some_and(|wanted| wanted != depth) {
                        return Ok(());
                    }
                    is_any_read = true;
                    let mut read = |level: &Node| read_level(level, &name, origin, &definitions, builder);
                    match (level.get("layerInstances"), level.optional("externalRelPath")?) {
                        (None, Some(path)) => {
                            let path = files.locate(path)?;
                            files.read(&path, FileKind::LdtkLevel, |_, root| read(root))
                        }
                        _ => read(level),
                    }
                },
            )?;
        }
    }
    match (unmet.first(), choice.depth) {
        (Some(name), _) => {
            Err(invalid(format_args!("has no level or world {name:?}; its levels are {}", listed(names))))
        }
        (_, Some(depth)) if !is_any_read => Err(invalid(format_args!("none of the levels is at depth {depth}"))),
        _ => builder.check_floors(),
    }
}

/// The axis along which a linear layout puts its levels, which have no coordinates of their own.
fn row_axis(world: &Node) -> Result<Option<usize>> {
    match world.or_default("worldLayout")? {
        // Before LDtk 0.6, there was no world.
        "" if world.list("levels")?.iter().all(|level| level.get("worldX").is_none()) => Ok(Some(0)),
        "" | "Free" | "GridVania" => Ok(None),
        "LinearHorizontal" => Ok(Some(0)),
        "LinearVertical" => Ok(Some(1)),
        other => Err(unsupported(format_args!("the world layout {} is not supported", Quoted(other)))),
    }
}

fn read_level(
    level: &Node,
    world: &Arc<str>,
    origin: [f64; 2],
    definitions: &Definitions,
    builder: &mut Builder<'_>,
) -> Result<()> {
    let (log, placement, layers) = (builder.log, builder.placement, level.required::<&[Node]>("layerInstances")?);
    let area = builder.add_area(Area {
        name: level.required::<&str>("identifier")?.into(),
        world: world.clone(),
        depth: level.or_default("worldDepth")?,
        corners: placement.corners(origin, [level.required("pxWid")?, level.required("pxHei")?])?,
        properties: Fields { placement, origin, grid_size: definitions.grid_size }.of(level)?,
    })?;
    layers.iter().try_for_each(|node| {
        log.at(
            || format!("layer {}", node.label("__identifier")),
            || LayerReader::read(node, &area, origin, definitions, builder),
        )
    })
}
