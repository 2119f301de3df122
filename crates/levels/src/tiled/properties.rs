//! Custom properties.

use crate::document::{Members, Node};
use crate::error::Result;
use crate::{Properties, Value};

pub(super) fn of(owner: &Node) -> Result<Properties> {
    let named = |node: &Node| {
        let value = typed(node).map_err(|error| error.within(format_args!("property {}", node.label("name"))))?;
        Ok((node.required::<&str>("name")?.into(), value))
    };
    match owner.get("properties") {
        // Before Tiled 1.2.
        Some(Node::Map(members)) => class(members),
        _ => Ok(Properties::new(owner.list("properties")?.iter().map(named).collect::<Result<_>>()?)),
    }
}

/// A property or a list's item, which names its type.
fn typed(node: &Node) -> Result<Value> {
    let value = node.get("value").filter(|value| !matches!(value, Node::Text(text) if text.is_empty()));
    Ok(match (node.or_default("type")?, value) {
        ("bool", _) => Value::Bool(value.map_or(Ok(false), |value| value.read("value"))?),
        ("int" | "float", _) => Value::Number(value.map_or(Ok(0.0), |value| value.read("value"))?),
        ("object", _) => Value::Object(value.map_or(Ok(0), |value| value.read::<u32>("value"))?.to_string()),
        ("class", None | Some(Node::Text(_))) => Value::Class(of(node)?),
        ("list", None | Some(Node::Text(_))) => {
            Value::List(node.list("items")?.iter().map(typed).collect::<Result<_>>()?)
        }
        (_, value) => plain(value.unwrap_or(&Node::Null))?,
    })
}

/// In JSON, the members of a class do not name their types.
fn plain(node: &Node) -> Result<Value> {
    let item = |node: &Node| if node.get("type").is_some() { typed(node) } else { plain(node) };
    Ok(match node {
        Node::Bool(flag) => Value::Bool(*flag),
        Node::Number(number) => Value::Number(*number),
        Node::Text(text) => Value::Text(text.to_string()),
        Node::List(items) => Value::List(items.iter().map(item).collect::<Result<_>>()?),
        Node::Map(members) => Value::Class(class(members)?),
        Node::Null | Node::Cells(_) => Value::Text(String::new()),
    })
}

pub(super) fn class(members: &Members) -> Result<Properties> {
    let members = members.iter().map(|(name, node)| Ok((name.to_string(), plain(node)?)));
    Ok(Properties::new(members.collect::<Result<_>>()?))
}
