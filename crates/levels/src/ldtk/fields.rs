use crate::build::Placement;
use crate::document::Node;
use crate::error::{Quoted, Result};
use crate::{Properties, Value};
use std::collections::BTreeMap;

/// Reads custom fields, whose points count cells of a grid.
pub(super) struct Fields {
    pub placement: Placement,
    pub origin: [f64; 2],
    pub grid_size: f64,
}

impl Fields {
    pub fn of(&self, owner: &Node) -> Result<Properties> {
        let mut all = BTreeMap::new();
        for field in owner.list("fieldInstances")? {
            let name = field.required("__identifier")?;
            let value = field.get("__value").map_or(Ok(None), |value| self.value(value));
            let value = value.map_err(|error| error.within(format_args!("field {}", Quoted(name))))?;
            all.extend(value.map(|value| (name.into(), value)));
        }
        if let Some(tags) = owner.get("__tags").filter(|tags| matches!(tags, Node::List(tags) if !tags.is_empty())) {
            all.extend(self.value(tags)?.map(|tags| ("__tags".into(), tags)));
        }
        Ok(Properties::new(all))
    }

    fn value(&self, node: &Node) -> Result<Option<Value>> {
        Ok(Some(match node {
            Node::Null | Node::Cells(_) => return Ok(None),
            Node::Bool(flag) => Value::Bool(*flag),
            Node::Number(number) => Value::Number(*number),
            Node::Text(text) => Value::Text(text.to_string()),
            Node::List(items) => {
                let slot = |item| Ok(self.value(item)?.unwrap_or(Value::Null));
                Value::List(items.iter().map(slot).collect::<Result<_>>()?)
            }
            Node::Map(_) if node.get("entityIid").is_some() => {
                Value::Object(node.required::<&str>("entityIid")?.into())
            }
            Node::Map(_) if node.get("cx").is_some() => {
                let cell = node.pair("cx", "cy")?;
                Value::Point(self.placement.point([0, 1].map(|k| self.origin[k] + (cell[k] + 0.5) * self.grid_size))?)
            }
            Node::Map(members) => {
                let mut all = BTreeMap::new();
                for (name, member) in members {
                    all.extend(self.value(member)?.map(|value| (name.to_string(), value)));
                }
                Value::Class(Properties::new(all))
            }
        }))
    }
}
