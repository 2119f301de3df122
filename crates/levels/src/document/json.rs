//! JSON to a tree, within the limits.

use super::{Field, Node};
use crate::error::{Result, invalid, past_limit};
use crate::limits::{Allowance, check_nesting};
use serde_core::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

pub(super) fn parse(text: &str, values: &mut Allowance) -> Result<Node> {
    let (mut json, mut budget) = (serde_json::Deserializer::from_str(text), Budget { values, is_exceeded: false });
    let root = Seed { budget: &mut budget, depth: 0, content: Content::Structure }.deserialize(&mut json);
    root.and_then(|root| json.end().map(|()| root)).map_err(|error| match budget.is_exceeded {
        true => past_limit(error),
        false if error.is_data() => invalid(error),
        false => invalid(format_args!("bad JSON: {error}")),
    })
}

struct Budget<'a> {
    values: &'a mut Allowance,
    is_exceeded: bool,
}

/// What a value holds, by where it stands in the file.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Structure,
    /// A layer's cells.
    Cells,
    /// One of those, which their own limit covers.
    Cell,
    /// A game's own data, where keys mean nothing to the format.
    Property,
}

struct Seed<'a, 'b> {
    budget: &'a mut Budget<'b>,
    depth: usize,
    content: Content,
}

impl<'b> Seed<'_, 'b> {
    fn child(&mut self, content: Content) -> Seed<'_, 'b> {
        Seed { budget: self.budget, depth: self.depth + 1, content }
    }
}

type Parsed<E> = std::result::Result<Node, E>;

impl<'de> DeserializeSeed<'de> for Seed<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Parsed<D::Error> {
        let cost = u64::from(self.content != Content::Cell);
        if let Err(error) = check_nesting(self.depth).and_then(|()| self.budget.values.spend(cost)) {
            self.budget.is_exceeded = true;
            return Err(de::Error::custom(error));
        }
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_, '_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Parsed<E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Parsed<E> {
        Ok(Node::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Parsed<E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Parsed<E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Parsed<E> {
        Ok(Node::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Parsed<E> {
        Ok(Node::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Parsed<A::Error> {
        if self.content == Content::Cells {
            let (mut cells, mut fault) = (Vec::new(), None);
            while let Some(node) = list.next_element_seed(self.child(Content::Cell))? {
                match u32::of(&node) {
                    Some(cell) => cells.push(cell),
                    None => _ = fault.get_or_insert(node),
                }
            }
            // A bad cell is left for the reader, which knows the layer's name.
            return Ok(fault.map_or(Node::Cells(cells), |node| Node::List(vec![node])));
        }
        let (mut nodes, content) =
            (Vec::new(), if self.content == Content::Property { self.content } else { Content::Structure });
        while let Some(node) = list.next_element_seed(self.child(content))? {
            nodes.push(node);
        }
        Ok(Node::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Parsed<A::Error> {
        let mut fields = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            let content = match &*key {
                _ if self.content == Content::Property => Content::Property,
                "properties" => Content::Property,
                "data" | "intGridCsv" => Content::Cells,
                // Most of an LDtk file, and only pictures and editor state.
                "autoLayerTiles" | "gridTiles" | "realEditorValues" | "autoRuleGroups" => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
                _ => Content::Structure,
            };
            fields.push((key.into(), map.next_value_seed(self.child(content))?));
        }
        Ok(Node::Map(fields))
    }
}
