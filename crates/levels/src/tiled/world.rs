//! Worlds: lists of maps with their places.

use super::library::Library;
use super::{Site, map, properties};
use crate::build::Builder;
use crate::document::{FileKind, Node};
use crate::error::{Quoted, Result, invalid, listed, past_limit, unsupported};
use crate::files::Files;
use crate::limits::{MAX_PATH, MAX_PATTERNS};
use regex_lite::RegexBuilder;
use std::path::Path;

/// Of a compiled pattern, in bytes.
const MAX_PATTERN_SIZE: usize = 1 << 15;

struct Entry {
    name: String,
    origin: [f64; 2],
    /// A pattern may also match a picture or a backup.
    is_matched: bool,
}

pub(crate) fn read_world(
    world: &Node,
    only: &[String],
    files: &mut Files<'_>,
    builder: &mut Builder<'_>,
) -> Result<()> {
    let (log, mut entries) = (files.log, Vec::new());
    for node in world.list("maps")? {
        let name = node.required::<&str>("fileName")?.into();
        entries.push(Entry { name, origin: node.pair("x", "y")?, is_matched: false });
    }
    let patterns = world.list("patterns")?;
    if patterns.len() > MAX_PATTERNS {
        return Err(past_limit(format_args!("it has over {MAX_PATTERNS} patterns")));
    }
    let names = if patterns.is_empty() { Vec::new() } else { files.neighbours()? };
    for pattern in patterns {
        log.at(|| format!("pattern {}", pattern.label("regexp")), || matches(pattern, &names, &mut entries))?;
    }

    let names =
        |entry: &Entry, name: &String| entry.name == *name || Path::new(&entry.name).file_stem() == Some(name.as_ref());
    if let Some(name) = only.iter().find(|name| !entries.iter().any(|entry| names(entry, name))) {
        let known = listed(entries.iter().filter(|entry| !entry.is_matched).map(|entry| &*entry.name));
        return Err(invalid(format_args!("has no map {name:?}; it lists {known}")));
    }
    let (mut library, inherited) = (Library::default(), properties::of(world)?);
    for entry in entries.iter().filter(|entry| only.is_empty() || only.iter().any(|name| names(entry, name))) {
        let (path, site) =
            (files.locate(&entry.name)?, Site { name: &entry.name, origin: entry.origin, inherited: &inherited });
        let read = |files: &mut Files<'_>, root: &Node| map(root, site, &mut library, files, builder);
        if !entry.is_matched {
            files.read(&path, FileKind::Map, read)?;
        } else if files.read_if(&path, FileKind::Map, read)?.is_none() {
            log.note("a file that a pattern matches is no map, and was skipped");
        }
    }
    Ok(())
}

/// The two groups of a pattern are a map's column and row.
fn matches(pattern: &Node, names: &[String], entries: &mut Vec<Entry>) -> Result<()> {
    let text: &str = pattern.required("regexp")?;
    if text.len() > MAX_PATH {
        return Err(past_limit(format_args!("it is over {MAX_PATH} bytes long")));
    }
    let regex = RegexBuilder::new(text).size_limit(MAX_PATTERN_SIZE).build().map_err(unsupported)?;
    if regex.captures_len() != 3 {
        return Err(invalid(format_args!("it must have two groups, as in {}", Quoted(r"map_(\d+)_(\d+)\.tmx"))));
    }
    let step: [f64; 2] =
        [pattern.optional("multiplierX")?.unwrap_or(1.0), pattern.optional("multiplierY")?.unwrap_or(1.0)];
    let offset = pattern.pair("offsetX", "offsetY")?;
    for (name, groups) in names.iter().filter_map(|name| Some((name, regex.captures(name)?))) {
        let index = |k: usize| groups.get(k + 1).and_then(|group| group.as_str().parse::<i32>().ok()).unwrap_or(0);
        let origin = [0, 1].map(|k| f64::from(index(k)) * step[k] + offset[k]);
        entries.push(Entry { name: name.clone(), origin, is_matched: true });
    }
    Ok(())
}
