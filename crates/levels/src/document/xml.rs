//! Tiled's XML to the tree that its JSON would give.

use super::text::line_at;
use super::{Field, Members, Node, UNKNOWN_SHAPE};
use crate::error::{Error, Quoted, Result, invalid, past_limit};
use crate::limits::{Budget, MAX_ATTRIBUTES, check_nesting};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::fmt::Display;

/// The name of the first element, with nothing else of the file looked at.
pub(super) fn root_name(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => return Some(start.local_name().as_ref().into()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Node> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read(&mut reader, budget).map_err(|error| {
        let offset = if reader.error_position() > 0 { reader.error_position() } else { reader.buffer_position() };
        error.within(format_args!("line {}", line_at(text, offset as usize)))
    })
}

fn read(reader: &mut Reader<&[u8]>, budget: &Budget) -> Result<Node> {
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    loop {
        match (reader.read_event().map_err(bad_xml)?, open.last_mut()) {
            (Event::Start(_), None) if root.is_some() => return Err(bad_xml("a second root element")),
            (Event::Start(start), parent) => {
                let element = Element::new(&start)?;
                match (parent.map_or("", |parent| &parent.name), &*element.name) {
                    ("data" | "chunk", "tile") => budget.written_cells.spend(1)?,
                    (parent, name) => {
                        budget.values.spend(1 + element.fields.len() as u64)?;
                        budget.layers.spend(u64::from(is_layer(parent, name)))?;
                    }
                }
                check_nesting(open.len())?;
                open.push(element);
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.adopt(child),
                (last, _) => root = last.map(Element::into_root),
            },
            (Event::Text(text), Some(element)) => element.text += &text.xml10_content(),
            (Event::CData(text), Some(element)) => element.text += &text.xml10_content(),
            (Event::GeneralRef(reference), Some(element)) => push_reference(&mut element.text, &reference)?,
            (Event::Eof, Some(element)) => {
                return Err(bad_xml(format_args!("the file ends inside {}", Quoted(&element.name))));
            }
            (Event::Eof, None) => return root.ok_or_else(|| bad_xml("no element")),
            _ => {}
        }
    }
}

fn is_layer(parent: &str, name: &str) -> bool {
    matches!((parent, name), ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group"))
}

fn bad_xml(cause: impl Display) -> Error {
    invalid(format_args!("bad XML: {cause}"))
}

/// Entities that a document declares for itself are never expanded.
fn push_reference(text: &mut String, reference: &BytesRef<'_>) -> Result<()> {
    match (reference.resolve_char_ref().map_err(bad_xml)?, resolve_xml_entity(reference)) {
        (Some(character), _) => text.push(character),
        (_, Some(entity)) => text.push_str(entity),
        _ => return Err(bad_xml(format_args!("unknown entity {}", Quoted(reference)))),
    }
    Ok(())
}

struct Element {
    name: String,
    fields: Members,
    text: String,
}

impl Element {
    fn new(start: &BytesStart<'_>) -> Result<Self> {
        let mut fields = Vec::new();
        for attribute in start.attributes() {
            if fields.len() == MAX_ATTRIBUTES {
                return Err(past_limit(format_args!("an element has over {MAX_ATTRIBUTES} attributes")));
            }
            let attribute = attribute.map_err(bad_xml)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(bad_xml)?;
            fields.push((attribute.key.0.into(), Node::Text(value.into())));
        }
        Ok(Self { name: start.local_name().as_ref().into(), fields, text: String::new() })
    }

    /// Files a finished child where the JSON format has it. What has no bearing on collisions is dropped.
    fn adopt(&mut self, mut child: Self) {
        let name = std::mem::take(&mut child.name);
        match (&*self.name, &*name) {
            ("map" | "group", "layer") => self.push("layers", child.typed("tilelayer")),
            (parent, name) if is_layer(parent, name) => self.push("layers", child.typed(name)),
            ("map", "tileset") => self.push("tilesets", child.into_node()),
            ("tileset", "tile") => self.push("tiles", child.into_node()),
            ("objectgroup", "object") => self.push("objects", child.into_node()),
            ("template", "tileset" | "object") | ("tileset", "tileoffset" | "grid") | ("tile", "objectgroup") => {
                *self.field(&name) = child.into_node();
            }
            ("tileset" | "tile", "image") => {
                *self.field("image") = Node::Bool(true);
                *self.field("imagewidth") = child.take("width");
                *self.field("imageheight") = child.take("height");
            }
            ("layer", "data") => {
                child.keep_text_as("data");
                ["encoding", "compression", "chunks", "data"]
                    .into_iter()
                    .for_each(|key| *self.field(key) = child.take(key));
            }
            ("data", "chunk") => {
                child.keep_text_as("data");
                self.push("chunks", child.into_node());
            }
            ("data" | "chunk", "tile") => self.push_cell(child.take("gid")),
            (_, "properties") => {
                if let Node::List(properties) = child.take("properties") {
                    properties.into_iter().for_each(|property| self.push("properties", property));
                }
            }
            ("properties", "property") | ("property" | "item", "item") => {
                child.keep_text_as("value");
                self.push(if name == "item" { "items" } else { "properties" }, child.into_node());
            }
            ("object", "ellipse" | "capsule" | "point" | "text") => *self.field(&name) = Node::Bool(true),
            ("object", "polygon" | "polyline") => {
                child.keep_text_as("points");
                *self.field(&name) = child.take("points");
            }
            ("object", _) => *self.field(UNKNOWN_SHAPE) = Node::Text(name.into()),
            _ => {}
        }
    }

    /// A bad cell is left for the reader, which knows the layer's name.
    fn push_cell(&mut self, gid: Node) {
        match (if matches!(gid, Node::Null) { Some(0) } else { u32::of(&gid) }, self.field("data")) {
            (_, Node::List(_)) => {}
            (Some(cell), Node::Cells(cells)) => cells.push(cell),
            (Some(cell), data) => *data = Node::Cells(vec![cell]),
            (None, data) => *data = Node::List(vec![gid]),
        }
    }

    fn field(&mut self, key: &str) -> &mut Node {
        let index = self.fields.iter().position(|(name, _)| **name == *key).unwrap_or(self.fields.len());
        if index == self.fields.len() {
            self.fields.push((key.into(), Node::Null));
        }
        &mut self.fields[index].1
    }

    fn take(&mut self, key: &str) -> Node {
        std::mem::take(self.field(key))
    }

    fn push(&mut self, key: &str, node: Node) {
        match self.field(key) {
            Node::List(nodes) => nodes.push(node),
            other => *other = Node::List(vec![node]),
        }
    }

    fn keep_text_as(&mut self, key: &str) {
        let text = std::mem::take(&mut self.text);
        if let unset @ Node::Null = self.field(key) {
            *unset = Node::Text(text.into());
        }
    }

    fn typed(mut self, kind: &str) -> Node {
        *self.field("type") = Node::Text(kind.into());
        self.into_node()
    }

    fn into_root(mut self) -> Node {
        let name = std::mem::take(&mut self.name);
        self.typed(&name)
    }

    fn into_node(mut self) -> Node {
        self.fields.retain(|(_, node)| !matches!(node, Node::Null));
        self.fields.shrink_to_fit();
        Node::Map(self.fields)
    }
}
