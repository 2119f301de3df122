//! Tells whether a file is of the kind that is wanted, before anything in it can reach a result or an error.

use super::{Node, json, text, xml};
use crate::error::{Error, Result, invalid, unsupported};
use crate::limits::Budget;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    /// The file that the game names: a map, a world or a project.
    First,
    Map,
    Tileset,
    Template,
    LdtkLevel,
}

impl FileKind {
    /// `None` if it is another kind of file, or too damaged to tell.
    pub fn parse(self, path: &str, bytes: &[u8], budget: &Budget) -> Result<Option<Node>> {
        let (text, encoding, is_damaged) = text::decode(bytes);
        let (text, is_first) = (text.trim_start_matches('\u{feff}'), self == Self::First);
        let (root, is_wanted) = match text.trim_start().chars().next() {
            Some('<') => match xml::root_name(text) {
                Some(name) if self.has_xml_root(&name) => (xml::parse(text, budget), true),
                None if is_first => return Err(invalid("bad XML: it has no whole first element")),
                _ => return Ok(None),
            },
            Some('{') => match json::parse(text, budget) {
                Ok(root) if !self.fits(&root, path) => return Ok(None),
                // An error in JSON gives a position, and quotes nothing.
                Err(error) => (Err(error), text.contains(self.json_key())),
                root => (root, true),
            },
            _ if text.starts_with("version https://git-lfs") => {
                return Err(invalid("is a Git LFS pointer; run `git lfs pull` to get the file"));
            }
            _ if !is_first => return Ok(None),
            None => return Err(invalid("is empty")),
            _ if matches!(bytes, [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..]) => {
                return Err(unsupported("is a compressed archive; unpack it first"));
            }
            _ => return Err(unsupported("starts as neither XML nor JSON; use a .tmx, .tmj, .world or .ldtk file")),
        };
        match is_wanted {
            true if is_damaged => {
                let line = text::line_at(text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
                Err(invalid(format_args!("line {line} is not {}; save the file as UTF-8", encoding.name())))
            }
            true => root.map(Some),
            false => Ok(None),
        }
    }

    /// The same words for every other file.
    pub fn refusal(self) -> Error {
        match self {
            Self::First => unsupported("is neither a Tiled map or world nor an LDtk project"),
            _ => invalid(format_args!("is damaged, or another kind of file, where a {} is needed", self.name())),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::First | Self::Map => "map",
            Self::Tileset => "tileset",
            Self::Template => "template",
            Self::LdtkLevel => "level",
        }
    }

    fn has_xml_root(self, name: &str) -> bool {
        match self {
            Self::First => matches!(name, "map" | "tileset" | "template"),
            Self::LdtkLevel => false,
            _ => name == self.name(),
        }
    }

    /// What tells a damaged file of this kind from other JSON.
    fn json_key(self) -> &'static str {
        match self {
            Self::First => "",
            Self::Map | Self::Tileset => "\"tilewidth\"",
            Self::Template => "\"template\"",
            Self::LdtkLevel => "\"layerInstances\"",
        }
    }

    /// Older versions of Tiled write no `type`.
    fn fits(self, root: &Node, path: &str) -> bool {
        let has = |key| root.get(key).is_some();
        match self {
            Self::First => true,
            Self::LdtkLevel => has("layerInstances"),
            _ if has("type") => root.label("type").0 == self.name(),
            Self::Map => has("tilewidth") && has("layers"),
            Self::Tileset => (has("tilewidth") || path.ends_with(".tsj")) && !has("layers"),
            Self::Template => has("object") && path.ends_with(".tj"),
        }
    }
}
