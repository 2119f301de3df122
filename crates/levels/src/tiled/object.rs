//! Objects, in layers, in templates and on tiles.

use super::gid::{TileRef, Tilesets, is_blank};
use super::{class_of, properties};
use crate::Properties;
use crate::build::{Figure, Form};
use crate::document::{Node, UNKNOWN_SHAPE};
use crate::error::{Quoted, Result, invalid, unsupported};
use crate::item::Tag;
use std::sync::Arc;

/// All that an object can take from a template.
#[derive(Clone, Default)]
pub(super) struct Object {
    name: Arc<str>,
    class: Option<Arc<str>>,
    /// `None` is a rectangle.
    form: Option<Form>,
    tile: Option<TileRef>,
    size: [f64; 2],
    degrees: f64,
    pub properties: Properties,
}

impl Object {
    pub fn read(node: &Node, base: Self, tilesets: &Tilesets) -> Result<Self> {
        let side = |key, k: usize| match node.optional(key)?.unwrap_or(base.size[k]) {
            side if side < 0.0 => Err(invalid(format_args!("{key} is {side:?}; it must be 0 or more"))),
            side => Ok(side),
        };
        let gid = node.optional("gid")?.filter(|&gid| !is_blank(gid));
        Ok(Self {
            size: [side("width", 0)?, side("height", 1)?],
            name: node.optional::<&str>("name")?.filter(|name| !name.is_empty()).map_or(base.name, Arc::from),
            class: class_of(node)?.or(base.class),
            form: form_of(node)?.or(base.form),
            tile: gid.map(|gid| tilesets.find(gid)).transpose()?.or(base.tile),
            degrees: node.optional("rotation")?.unwrap_or(base.degrees),
            properties: properties::of(node)?.over(&base.properties),
        })
    }

    /// Where `node`, which this was read from, puts it in a layer that starts at `origin`.
    pub fn figure(&self, node: &Node, origin: [f64; 2]) -> Result<Figure> {
        let (form, pivot, size) = match (&self.tile, self.form.clone().unwrap_or(Form::Rect)) {
            (Some(tile), _) => {
                let size = [0, 1].map(|k| if self.size[k] > 0.0 { self.size[k] } else { tile.info.picture.size[k] });
                (Form::Tile(tile.stamp()), tile.pivot(), size)
            }
            // A click with a shape tool, which is how places were marked before there were points.
            (_, Form::Rect | Form::Ellipse | Form::Capsule) if self.size == [0.0; 2] => {
                (Form::Marker, [0.0; 2], self.size)
            }
            (_, form) => (form, [0.0; 2], self.size),
        };
        let position = node.pair("x", "y")?;
        Ok(Figure { form, anchor: [0, 1].map(|k| origin[k] + position[k]), pivot, size, degrees: self.degrees })
    }

    /// Whether it is more than a picture.
    pub fn has_shape(&self) -> bool {
        self.tile.as_ref().is_none_or(|tile| tile.info.picture.has_shapes())
    }

    pub fn tag(&self, id: String, tilesets: &Tilesets) -> Tag {
        let info = self.tile.as_ref().map(|tile| &tile.info);
        Tag {
            id,
            name: self.name.clone(),
            class: self.class.as_ref().or(info.map(|info| &info.class)).cloned().unwrap_or_default(),
            tile: self.tile.as_ref().and_then(|tile| tilesets.id_of(tile)),
            properties: self.properties.over(&info.map(|info| info.properties.clone()).unwrap_or_default()),
        }
    }
}

/// Names an object in an error.
pub(super) fn label(node: &Node) -> String {
    let id = node.optional::<u32>("id").ok().flatten().map(|id| format!(" {id}"));
    let name = Some(node.label("name")).filter(|name| !name.0.is_empty()).map(|name| format!(" {name}"));
    format!("object{}{}", id.unwrap_or_default(), name.unwrap_or_default())
}

fn form_of(node: &Node) -> Result<Option<Form>> {
    if let Some(name) = node.get(UNKNOWN_SHAPE) {
        return Err(unsupported(format_args!("its shape {name} is not supported")));
    }
    Ok(if let Some(points) = node.get("polygon") {
        Some(Form::Polygon(points_of(points)?))
    } else if let Some(points) = node.get("polyline") {
        Some(Form::Polyline(points_of(points)?))
    } else if node.or_default("ellipse")? {
        Some(Form::Ellipse)
    } else if node.or_default("capsule")? {
        Some(Form::Capsule)
    } else {
        (node.or_default("point")? || node.get("text").is_some()).then_some(Form::Marker)
    })
}

fn points_of(node: &Node) -> Result<Arc<[[f64; 2]]>> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let written = |pair: &str| {
        let point = pair.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
        point.ok_or_else(|| {
            invalid(format_args!("a point is {}; it must be two finite numbers, as in 8,-4", Quoted(pair)))
        })
    };
    match node {
        Node::Text(text) => text.split_whitespace().map(written).collect(),
        _ => node
            .read::<&[Node]>("points")?
            .iter()
            .map(|point| Ok([point.required("x")?, point.required("y")?]))
            .collect(),
    }
}
