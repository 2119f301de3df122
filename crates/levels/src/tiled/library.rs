//! External tilesets and templates, each read once.

use super::gid::Tilesets;
use super::object::Object;
use super::tileset::Tileset;
use crate::document::Node;
use crate::error::{Result, invalid};
use crate::files::Files;
use std::collections::BTreeMap;
use std::rc::Rc;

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
        let Some(source) = node.optional("source")? else {
            let tileset = Tileset::read(node, self, files).map(Rc::new);
            return tileset.map_err(|error| error.within(format_args!("tileset {}", node.label("name"))));
        };
        let path = files.locate(source)?;
        if let Some(known) = self.tilesets.get(&path) {
            return Ok(known.clone());
        }
        let tileset = files.read(&path, |files, root| self.tileset(expect(root, "tileset")?, files))?;
        self.tilesets.insert(path, tileset.clone());
        Ok(tileset)
    }

    /// An object, with what it leaves to its template filled in.
    pub fn object(&mut self, node: &Node, tilesets: &Tilesets, files: &mut Files<'_>) -> Result<Object> {
        let base = node.optional("template")?.map(|source| self.template(source, files)).transpose()?;
        Object::read(node, base.unwrap_or_default(), tilesets)
    }

    fn template(&mut self, source: &str, files: &mut Files<'_>) -> Result<Object> {
        let path = files.locate(source)?;
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let object = files.read(&path, |files, root| {
            let listed = expect(root, "template")?.get("tileset").map(std::slice::from_ref);
            let tilesets = self.tilesets(listed.unwrap_or_default(), files)?;
            self.object(root.required("object")?, &tilesets, files)
        })?;
        self.templates.insert(path, object.clone());
        Ok(object)
    }
}

fn expect<'a>(root: &'a Node, kind: &str) -> Result<&'a Node> {
    match root.or_default::<&str>("type")? {
        found if found.is_empty() || found == kind => Ok(root),
        _ => Err(invalid(format_args!("is a {} where a {kind} is needed", root.label("type")))),
    }
}
