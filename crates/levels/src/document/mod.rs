//! One tree for XML and JSON files, laid out as the JSON is, so that one reader serves both.

mod json;
mod kind;
mod text;
mod xml;

pub(crate) use json::{NO_TILE, TILE_WORDS};
pub(crate) use kind::FileKind;

use crate::error::{Error, Quoted, Result, invalid};
use compact_str::CompactString;
use std::fmt;

/// The field that names an object's child element that is no known shape. No XML attribute can be spelled so.
pub(crate) const UNKNOWN_SHAPE: &str = "unknown shape";

#[derive(Debug, Default)]
pub(crate) enum Node {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// In XML, numbers and flags are text too.
    Text(CompactString),
    List(Vec<Node>),
    /// A layer's list of cells, at four bytes each.
    Cells(Vec<u32>),
    Map(Members),
}

/// Short text is stored in place, which halves the size of a tree.
pub(crate) type Members = Vec<(CompactString, Node)>;

impl Node {
    /// A field of a map; `None` if it is absent or null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(fields) = self else { return None };
        fields.iter().rfind(|(name, _)| **name == *key).map(|(_, node)| node).filter(|node| !matches!(node, Self::Null))
    }

    /// A field that may be absent.
    pub fn optional<'a, T: Field<'a>>(&'a self, key: &str) -> Result<Option<T>> {
        if !matches!(self, Self::Map(_)) {
            return Err(self.unlike("an entry", "an object"));
        }
        // Tiled takes `rotation=""` as no rotation.
        let is_blank = |node: &'a Self| matches!(node, Self::Text(text) if text.is_empty()) && T::of(node).is_none();
        self.get(key).filter(|node| !is_blank(node)).map(|node| node.read(key)).transpose()
    }

    pub fn required<'a, T: Field<'a>>(&'a self, key: &str) -> Result<T> {
        self.optional(key)?.ok_or_else(|| invalid(format_args!("{key} is missing; it must be {}", T::EXPECTED)))
    }

    pub fn or_default<'a, T: Field<'a> + Default>(&'a self, key: &str) -> Result<T> {
        Ok(self.optional(key)?.unwrap_or_default())
    }

    /// Two numbers that are 0 if absent.
    pub fn pair(&self, x: &str, y: &str) -> Result<[f64; 2]> {
        Ok([self.or_default(x)?, self.or_default(y)?])
    }

    pub fn list(&self, key: &str) -> Result<&[Self]> {
        self.or_default(key)
    }

    /// A list of cells, which must be there.
    pub fn cells(&self, name: &str) -> Result<&[u32]> {
        match self {
            Self::Cells(cells) => Ok(cells),
            Self::List(faults) if !faults.is_empty() => Err(faults[0].unlike("a cell", u32::EXPECTED)),
            _ => Err(self.unlike(name, "a list of cells")),
        }
    }

    /// A text field for naming this node in an error.
    pub fn label(&self, key: &str) -> Quoted<'_> {
        Quoted(self.get(key).and_then(Field::of).unwrap_or_default())
    }

    pub fn read<'a, T: Field<'a>>(&'a self, name: &str) -> Result<T> {
        T::of(self).ok_or_else(|| self.unlike(name, T::EXPECTED))
    }

    pub fn unlike(&self, name: &str, expected: &str) -> Error {
        invalid(format_args!("{name} is {self}; it must be {expected}"))
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(number) if number.abs() < 1e15 => number.fmt(f),
            Self::Number(number) => write!(f, "{number:e}"),
            Self::Text(text) => Quoted(text).fmt(f),
            Self::List(_) | Self::Cells(_) => f.write_str("a list"),
            Self::Map(_) => f.write_str("an object"),
        }
    }
}

/// What a node can be read as.
pub(crate) trait Field<'a>: Sized {
    const EXPECTED: &'static str;

    fn of(node: &'a Node) -> Option<Self>;
}

impl Field<'_> for f64 {
    const EXPECTED: &'static str = "a finite number";

    fn of(node: &Node) -> Option<Self> {
        match node {
            Node::Number(number) => Some(*number),
            Node::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }
}

impl Field<'_> for u32 {
    const EXPECTED: &'static str = "a whole number from 0 to 4294967295";

    fn of(node: &Node) -> Option<Self> {
        f64::of(node).filter(|&number| f64::from(number as Self) == number).map(|number| number as Self)
    }
}

impl Field<'_> for i32 {
    const EXPECTED: &'static str = "a whole number within ±2147483647";

    fn of(node: &Node) -> Option<Self> {
        f64::of(node).filter(|&number| f64::from(number as Self) == number).map(|number| number as Self)
    }
}

impl Field<'_> for bool {
    const EXPECTED: &'static str = "true or false";

    fn of(node: &Node) -> Option<Self> {
        match node {
            Node::Bool(flag) => Some(*flag),
            Node::Text(text) if text.trim().eq_ignore_ascii_case("true") => Some(true),
            Node::Text(text) if text.trim().eq_ignore_ascii_case("false") => Some(false),
            _ => u32::of(node).filter(|&number| number < 2).map(|number| number == 1),
        }
    }
}

impl<'a> Field<'a> for &'a str {
    const EXPECTED: &'static str = "text";

    fn of(node: &'a Node) -> Option<Self> {
        if let Node::Text(text) = node { Some(text) } else { None }
    }
}

impl<'a> Field<'a> for &'a [Node] {
    const EXPECTED: &'static str = "a list";

    fn of(node: &'a Node) -> Option<Self> {
        if let Node::List(nodes) = node { Some(nodes) } else { None }
    }
}

impl<'a> Field<'a> for &'a Node {
    const EXPECTED: &'static str = "an object";

    fn of(node: &'a Node) -> Option<Self> {
        matches!(node, Node::Map(_)).then_some(node)
    }
}

impl Field<'_> for [f64; 2] {
    const EXPECTED: &'static str = "a list of two numbers";

    fn of(node: &Node) -> Option<Self> {
        if let [x, y] = <&[Node]>::of(node)? { Some([f64::of(x)?, f64::of(y)?]) } else { None }
    }
}
