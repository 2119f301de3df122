//! What a tileset says about one tile.

use super::gid::Tilesets;
use super::library::Library;
use super::{class_of, object, properties};
use crate::Properties;
use crate::build::{Figure, Form, Layout, Orientation, Picture};
use crate::document::Node;
use crate::error::Result;
use crate::files::Files;
use crate::role::{Label, Word};
use crate::tag::Tag;
use std::rc::Rc;

pub(super) struct TileInfo {
    pub tag: Tag,
    /// Of its image, if that is its own and the file gives it.
    pub size: Option<[f64; 2]>,
    /// All its collision shapes.
    pub picture: Rc<Picture>,
    /// The same again if the map tells them apart: those without a tag together, then each of the others.
    pub parts: Vec<(Option<Tag>, Rc<Picture>)>,
}

/// What the tiles of a set have in common.
pub(super) struct Common {
    pub size: [f64; 2],
    pub properties: Properties,
    /// The one cell that collision shapes are drawn on, at the bottom of the tile.
    pub grid: Layout,
}

impl TileInfo {
    pub fn plain(properties: Properties) -> Self {
        let tag = Tag { properties, ..Tag::default() };
        Self { tag, size: None, picture: Picture::new(Vec::new()), parts: Vec::new() }
    }

    /// `listed` are its properties from the list that JSON tilesets had before Tiled 1.2.
    pub fn read(
        node: &Node,
        listed: &Properties,
        common: &Common,
        library: &mut Library,
        files: &mut Files<'_>,
    ) -> Result<Self> {
        // A tile of a collection is its image, or a part of it.
        let side = |part, whole| -> Result<Option<f64>> {
            let sides = [node.or_default::<u32>(part)?, node.or_default(whole)?];
            Ok(sides.into_iter().find(|&side| side > 0).map(f64::from))
        };
        let size = side("width", "imagewidth")?.zip(side("height", "imageheight")?).map(<[f64; 2]>::from);
        let top = match common.grid.orientation {
            Orientation::Orthogonal => 0.0,
            _ => size.unwrap_or(common.size)[1] - common.grid.cell_size[1],
        };
        let (mut own, mut shapes) = (properties::of(node)?.over(listed), Vec::new());
        if let Some(group) = node.optional::<&Node>("objectgroup")? {
            // Before Tiled 1.1, the group's properties could be edited. It now moves them to the tile.
            own = own.over(&properties::of(group)?);
            for node in group.list("objects")? {
                let log = files.log;
                shapes.extend(log.at(|| object::label(node), || shape(node, [0.0, top], common, library, files))?);
            }
        }

        let mut tag = Tag::new(Label::default(), class_of(node)?, own.clone());
        let picture = Picture::new(shapes.iter().map(|(_, figure)| figure.clone()).collect());
        let mut parts = Vec::new();
        if let [(Some(only), _)] = &shapes[..] {
            let (word, properties) = (Word::weightier(only.word, tag.word), own.over(&only.properties));
            tag = Tag { word, properties, ..only.over(&tag) };
        } else if shapes.iter().any(|(tag, _)| tag.is_some()) {
            let (plain, tagged): (Vec<_>, Vec<_>) = shapes.into_iter().partition(|(tag, _)| tag.is_none());
            let plain: Vec<_> = plain.into_iter().map(|(_, figure)| figure).collect();
            parts.extend((!plain.is_empty()).then(|| (None, Picture::new(plain))));
            parts.extend(tagged.into_iter().map(|(tag, figure)| (tag, Picture::new(vec![figure]))));
        }
        tag.properties = tag.properties.over(&common.properties);
        Ok(Self { tag, size, picture, parts })
    }
}

/// One collision shape, with its tag if it has a name, a class or properties.
fn shape(
    node: &Node,
    origin: [f64; 2],
    common: &Common,
    library: &mut Library,
    files: &mut Files<'_>,
) -> Result<Option<(Option<Tag>, Figure)>> {
    files.log.budget.written_points.spend(4)?;
    if node.or_default::<u32>("gid")? == 0 {
        let object = library.object(node, &Tilesets::default(), files)?;
        let (tag, figure) = (object.own_tag(), object.figure(node, origin, &common.grid, files.log)?);
        if !matches!(figure.form, Form::Point | Form::Text | Form::Tile(_)) {
            let is_tagged = !(tag.name.is_empty() && tag.class.is_empty() && tag.properties.is_empty());
            return Ok(Some((is_tagged.then_some(tag), figure)));
        }
    }
    files.log.note("a point, text or tile is no collision shape of a tile, and was skipped");
    Ok(None)
}
