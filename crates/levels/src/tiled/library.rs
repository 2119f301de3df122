//! External tilesets and templates, each read once.

use super::gid::Tilesets;
use super::object::Object;
use super::tileset::Tileset;
use crate::document::{FileKind, Node};
use crate::error::{Quoted, Result};
use crate::files::Files;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A tileset can be a few bytes in the file, and is much more here.
const TILESET_VALUES: u64 = 16;

#[derive(Default)]
pub(super) struct Library {
    tilesets: BTreeMap<String, Rc<Tileset>>,
    templates: BTreeMap<String, Object>,
}

impl Library {
    /// The tilesets that a map or a template lists.
    pub fn tilesets(&mut self, nodes: &[Node], files: &mut Files<'_>) -> Result<Tilesets> {
        let numbered = |node: &Node| Ok((node.required("firstgid")?, self.tileset(node, files)?));
        Tilesets::new(nodes.iter().map(numbered).collect::<Result<_>>()?)
    }

    fn tileset(&mut self, node: &Node, files: &mut Files<'_>) -> Result<Rc<Tileset>> {
        let (log, source) = (files.log, node.or_default::<&str>("source")?);
        if source.is_empty() {
            log.budget.values.spend(TILESET_VALUES)?;
            return log
                .at(|| format!("tileset {}", node.label("name")), || Tileset::read(node, self, files).map(Rc::new));
        } else if source.starts_with(":/") || source.starts_with("qrc:") {
            log.budget.values.spend(TILESET_VALUES)?;
            log.note(format_args!("tileset {} is built into Tiled, and its tiles have no shapes", Quoted(source)));
            return Ok(Rc::new(Tileset::blank(source)));
        }
        let path = files.locate(source)?;
        if let Some(known) = self.tilesets.get(&path) {
            return Ok(known.clone());
        }
        let tileset = files.read(&path, FileKind::Tileset, |files, root| self.tileset(root, files))?;
        self.tilesets.insert(path, tileset.clone());
        Ok(tileset)
    }

    /// An object, with what it leaves to its template filled in.
    pub fn object(&mut self, node: &Node, tilesets: &Tilesets, files: &mut Files<'_>) -> Result<Object> {
        let base = node.optional::<&str>("template")?.filter(|source| !source.is_empty());
        Object::read(node, base.map(|source| self.template(source, files)).transpose()?, tilesets, files.log)
    }

    fn template(&mut self, source: &str, files: &mut Files<'_>) -> Result<Object> {
        let path = files.locate(source)?;
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let object = files.read(&path, FileKind::Template, |files, root| {
            let listed = root.get("tileset").map(std::slice::from_ref);
            let tilesets = self.tilesets(listed.unwrap_or_default(), files)?;
            self.object(root.required("object")?, &tilesets, files)
        })?;
        self.templates.insert(path, object.clone());
        Ok(object)
    }
}
