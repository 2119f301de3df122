//! Objects, in layers, in templates and on tiles.

use super::gid::{TileRef, Tilesets, is_blank};
use super::{class_of, properties};
use crate::Properties;
use crate::build::{Figure, Form, Layout, Part, Path, Skew, Stamp};
use crate::document::{Node, UNKNOWN_SHAPE};
use crate::error::{Quoted, Result, invalid, unsupported};
use crate::limits::Allowance;
use crate::note::Log;
use crate::role::{Label, Nature};
use crate::tag::Tag;
use std::rc::Rc;

/// All that an object can take from a template.
#[derive(Clone, Default)]
pub(super) struct Object {
    name: Label,
    class: Label,
    /// `None` is a rectangle.
    form: Option<Form>,
    tile: Option<TileRef>,
    size: [f64; 2],
    degrees: f64,
    properties: Properties,
}

impl Object {
    pub fn read(node: &Node, template: Option<Self>, tilesets: &Tilesets, log: &Log) -> Result<Self> {
        let own_size = node.pair("width", "height")?;
        // Tiled overrides a template's size only as a whole, and with one that has an area.
        let size =
            template.as_ref().filter(|_| own_size[0] <= 0.0 || own_size[1] <= 0.0).map_or(own_size, |base| base.size);
        let (base, gid) = (template.unwrap_or_default(), node.optional("gid")?.filter(|&gid| !is_blank(gid)));
        Ok(Self {
            size,
            name: Label::new(node.or_default("name")?).or(base.name),
            class: class_of(node)?.or(base.class),
            form: form_of(node, &log.budget.written_points)?.or(base.form),
            tile: gid.map(|gid| tilesets.find(gid, log)).transpose()?.or(base.tile),
            degrees: node.optional("rotation")?.unwrap_or(base.degrees),
            properties: properties::of(node)?.over(&base.properties),
        })
    }

    /// Where `node`, which this was read from, puts it in a layer that starts at `origin`.
    pub fn figure(&self, node: &Node, origin: [f64; 2], layout: &Layout, log: &Log) -> Result<Figure> {
        if self.size[0] < 0.0 || self.size[1] < 0.0 {
            log.note("its size is negative, so it reaches the other way from its position");
        }
        let position = layout.project(node.pair("x", "y")?);
        let (form, anchor) = (self.form.clone().unwrap_or(Form::Rect), [0, 1].map(|k| origin[k] + position[k]));
        let figure =
            Figure { form, anchor, pivot: [0.0; 2], size: self.size, skew: layout.skew(), degrees: self.degrees };
        // Pictures and text stand upright in every map.
        Ok(match (&self.tile, &figure.form) {
            (Some(tile), _) => {
                let stamp = tile.stamp(layout, self.size);
                let size = [0, 1].map(|k| if self.size[k] == 0.0 { stamp.size[k] } else { self.size[k] });
                Figure { form: Form::Tile(stamp), pivot: tile.pivot(layout), size, skew: Skew::NONE, ..figure }
            }
            (_, Form::Text) => Figure { skew: Skew::NONE, ..figure },
            // A click with a shape tool, which is how places were marked before there were points.
            (_, Form::Rect | Form::Ellipse | Form::Capsule) if self.size == [0.0; 2] => {
                Figure { form: Form::Point, ..figure }
            }
            _ => figure,
        })
    }

    pub fn nature(&self, figure: &Figure) -> Nature {
        match figure.form {
            Form::Point => Nature::Point,
            Form::Text => Nature::Text,
            _ if self.tile.as_ref().is_some_and(|tile| !tile.is_recorded) => Nature::UnrecordedPicture,
            _ => self.tile.as_ref().map_or(Nature::Shape, TileRef::nature),
        }
    }

    /// Without what its tile says.
    pub fn own_tag(&self) -> Tag {
        Tag::new(self.name.clone(), self.class.clone(), self.properties.clone())
    }

    pub fn tag(&self, id: String, tilesets: &Tilesets) -> Tag {
        match &self.tile {
            Some(tile) => Tag { id, tile: tilesets.id_of(tile), ..self.own_tag().over(&tile.info.tag) },
            None => Tag { id, ..self.own_tag() },
        }
    }

    /// Its tile's shapes, if the map tells them apart. Its own properties come before theirs.
    pub fn parts<'a>(&'a self, whole: &'a Tag, figure: &'a Figure) -> impl Iterator<Item = Part> + 'a {
        self.tile.iter().flat_map(|tile| &tile.info.parts).filter_map(move |(own, picture)| {
            let Form::Tile(stamp) = &figure.form else { return None };
            let tag = own.as_ref().map(|own| own.within(whole));
            let tag = tag.map(|tag| Tag { properties: self.properties.over(&tag.properties), ..tag });
            Some(Part { tag, stamp: Stamp { picture: picture.clone(), ..stamp.clone() } })
        })
    }
}

/// Names an object in an error.
pub(super) fn label(node: &Node) -> String {
    let id = node.optional::<u32>("id").ok().flatten().map(|id| format!(" {id}"));
    let name = Some(node.label("name")).filter(|name| !name.0.is_empty()).map(|name| format!(" {name}"));
    format!("object{}{}", id.unwrap_or_default(), name.unwrap_or_default())
}

fn form_of(node: &Node, written: &Allowance) -> Result<Option<Form>> {
    if let Some(name) = node.get(UNKNOWN_SHAPE) {
        return Err(unsupported(format_args!("its shape {name} is not supported")));
    }
    Ok(if let Some(points) = node.get("polygon") {
        Some(Form::Path(Rc::new(Path::new(points_of(points, written)?, true))))
    } else if let Some(points) = node.get("polyline") {
        Some(Form::Path(Rc::new(Path::new(points_of(points, written)?, false))))
    } else if node.or_default("ellipse")? {
        Some(Form::Ellipse)
    } else if node.or_default("capsule")? {
        Some(Form::Capsule)
    } else if node.or_default("point")? {
        Some(Form::Point)
    } else {
        node.get("text").map(|_| Form::Text)
    })
}

fn points_of(node: &Node, allowance: &Allowance) -> Result<Vec<[f64; 2]>> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let written = |pair: &str| {
        let point = pair.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
        point.ok_or_else(|| {
            invalid(format_args!("a point is {}; it must be two finite numbers, as in 8,-4", Quoted(pair)))
        })
    };
    match node {
        Node::Text(text) => {
            allowance.spend(text.split_whitespace().take(allowance.left() as usize + 1).count() as u64)?;
            text.split_whitespace().map(written).collect()
        }
        _ => node
            .read::<&[Node]>("points")?
            .iter()
            .map(|point| Ok([point.required("x")?, point.required("y")?]))
            .collect(),
    }
}
