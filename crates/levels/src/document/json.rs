//! JSON to a tree, within the limits.

use super::{Field, Node};
use crate::error::{Result, invalid, past_limit};
use crate::limits::{Budget, check_nesting};
use serde_core::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::cell::Cell;
use std::fmt;

/// An LDtk tile is kept among [`Node::Cells`] as this many words: its x, y, id and flips.
pub(crate) const TILE_WORDS: usize = 4;
/// The id of one that cannot be read.
pub(crate) const NO_TILE: u32 = u32::MAX;

/// If any crate in the game turns on `arbitrary_precision`, serde_json hands a number over as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Node> {
    let (mut json, is_exceeded) = (serde_json::Deserializer::from_str(text), Cell::new(false));
    let root = Seed { budget, is_exceeded: &is_exceeded, depth: 0, content: Content::Structure }.deserialize(&mut json);
    root.and_then(|root| json.end().map(|()| root)).map_err(|error| match is_exceeded.get() {
        true => past_limit(error),
        false => invalid(format_args!("bad JSON: {error}")),
    })
}

/// What a value holds, by where it stands in the file.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Structure,
    Layers,
    Layer,
    Cells,
    /// The same, but LDtk 0.8 wrote -1 in cells that had been erased.
    IntGrid,
    Cell,
    /// The tiles of an LDtk layer, which are most of a project.
    Tiles,
    /// A game's own data, where keys mean nothing to the format.
    Property,
}

#[derive(Clone, Copy)]
struct Seed<'a> {
    budget: &'a Budget,
    is_exceeded: &'a Cell<bool>,
    depth: usize,
    content: Content,
}

impl Seed<'_> {
    fn child(self, content: Content) -> Self {
        Self { depth: self.depth + 1, content, ..self }
    }

    fn within_limit<E: de::Error>(self, spent: Result<()>) -> std::result::Result<(), E> {
        spent.inspect_err(|_| self.is_exceeded.set(true)).map_err(E::custom)
    }

    fn cells<'de, A: SeqAccess<'de>>(self, mut list: A) -> Parsed<A::Error> {
        let (mut cells, mut fault) = (Vec::new(), None);
        while let Some(node) = list.next_element_seed(self.child(Content::Cell))? {
            match u32::of(&node) {
                Some(cell) => cells.push(cell),
                None if self.content == Content::IntGrid && i32::of(&node) == Some(-1) => cells.push(0),
                None => _ = fault.get_or_insert(node),
            }
        }
        cells.shrink_to_fit();
        // A bad cell is left for the reader, which knows the layer's name.
        Ok(fault.map_or(Node::Cells(cells), |node| Node::List(vec![node])))
    }

    fn tiles<'de, A: SeqAccess<'de>>(self, mut list: A) -> Parsed<A::Error> {
        let mut words = Vec::new();
        while let Some(tile) = self.budget.values.lend(|| list.next_element_seed(self.child(Content::Property)))? {
            self.within_limit(self.budget.written_cells.spend(TILE_WORDS as u64))?;
            words.extend(tile_words(&tile).unwrap_or([0, 0, NO_TILE, 0]));
        }
        words.shrink_to_fit();
        Ok(Node::Cells(words))
    }
}

/// Before LDtk 0.6, the id is the last number of `d`.
fn tile_words(tile: &Node) -> Option<[u32; TILE_WORDS]> {
    let [x, y] = <&[Node]>::of(tile.get("px")?)? else { return None };
    let id = tile.get("t").or_else(|| tile.list("d").ok()?.last())?;
    Some([i32::of(x)? as u32, i32::of(y)? as u32, u32::of(id)?, tile.or_default("f").ok()?])
}

type Parsed<E> = std::result::Result<Node, E>;

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Parsed<D::Error> {
        let Budget { values, written_cells, layers, .. } = self.budget;
        self.within_limit(check_nesting(self.depth).and_then(|()| match self.content {
            Content::Cell => written_cells.spend(1),
            Content::Layer => layers.spend(1).and_then(|()| values.spend(1)),
            _ => values.spend(1),
        }))?;
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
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

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Parsed<A::Error> {
        let content = match self.content {
            Content::Cells | Content::IntGrid => return self.cells(list),
            Content::Tiles => return self.tiles(list),
            Content::Layers => Content::Layer,
            Content::Property => Content::Property,
            _ => Content::Structure,
        };
        let mut nodes = Vec::new();
        while let Some(node) = list.next_element_seed(self.child(content))? {
            nodes.push(node);
        }
        nodes.shrink_to_fit();
        Ok(Node::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Parsed<A::Error> {
        let mut fields = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            let content = match &*key {
                NUMBER_KEY if fields.is_empty() => {
                    let digits =
                        self.budget.values.lend(|| map.next_value_seed(Self { content: Content::Property, ..self }));
                    let number = f64::of(&digits?).map(Node::Number);
                    return number.ok_or_else(|| de::Error::custom("number out of range"));
                }
                _ if self.content == Content::Property => Content::Property,
                "properties" | "propertytypes" | "tileproperties" | "tilepropertytypes" => Content::Property,
                "layers" | "layerInstances" => Content::Layers,
                "data" => Content::Cells,
                "intGridCsv" => Content::IntGrid,
                "autoLayerTiles" | "gridTiles" => Content::Tiles,
                // Much of an LDtk file, and only the editor's state.
                "realEditorValues" | "autoRuleGroups" => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
                _ => Content::Structure,
            };
            fields.push((key.into(), map.next_value_seed(self.child(content))?));
        }
        fields.shrink_to_fit();
        Ok(Node::Map(fields))
    }
}
