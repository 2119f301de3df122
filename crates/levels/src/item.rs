use crate::tag::Tag;
use crate::{Layer, Properties, Reason, Role};
use raak::{BodyId, Pose, Shape};
use std::sync::Arc;

/// Something in a layer that may collide: an object or entity, or one kind of tile, with all its cells.
///
/// Where a Tiled tile has several collision shapes, each that has a name, a class or properties is an item of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub(crate) tag: Tag,
    pub(crate) layer: Arc<Layer>,
    pub(crate) role: Role,
    pub(crate) reason: Reason,
    /// Whether it is one shape of a tile object, which is listed before it.
    pub(crate) is_part: bool,
    pub(crate) body: Option<BodyId>,
    pub(crate) cells: usize,
    pub(crate) pose: Pose,
    pub(crate) anchor: [f32; 2],
    pub(crate) size: [f32; 2],
    pub(crate) shape: Option<Shape>,
    pub(crate) points: Vec<[f32; 2]>,
}

impl Item {
    /// The name of an object or of a tile's collision shape, or the identifier of an entity or an IntGrid value; otherwise empty.
    pub fn name(&self) -> &str {
        &self.tag.name
    }

    /// Its class (or type) in Tiled, an entity's identifier, an IntGrid value's group, or an LDtk tile's first enum
    /// tag; otherwise empty.
    pub fn class(&self) -> &str {
        &self.tag.class
    }

    /// Its [`class`](Self::class), and then those that it stands before: a tile's behind that of its shape or object,
    /// or the tags of an LDtk tile or entity.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        [&self.tag.class]
            .into_iter()
            .chain(&*self.tag.more_classes)
            .map(|class| &**class)
            .filter(|class| !class.is_empty())
    }

    /// An object's id in decimal, or an entity's iid; empty for tiles.
    pub fn id(&self) -> &str {
        &self.tag.id
    }

    /// Its IntGrid value, its id in an LDtk tileset, or the global id,
    /// without flips, of the Tiled tile that it is or shows.
    pub fn tile(&self) -> Option<u32> {
        self.tag.tile
    }

    /// How many cells of the layer hold this kind of tile; 0 for an object.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// Its properties, over those of its template, its tile, that tile's collision shape and its tileset. In LDtk,
    /// tags are the list `__tags`, and a tile's custom data is the text `__data`.
    pub fn properties(&self) -> &Properties {
        &self.tag.properties
    }

    /// The layer that it is in.
    pub fn layer(&self) -> &Layer {
        &self.layer
    }

    /// How it collides. Within [`Loader::roles`](crate::Loader::roles), this is what it would get by default.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Why it has that role.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// Its body, which tiles share; `None` if its role is [`Role::NONE`], or if it has nothing to collide with.
    /// If it is spread over several, this is the first, and [`Level::item_at`](crate::Level::item_at) knows them all.
    pub fn body(&self) -> Option<BodyId> {
        self.body
    }

    /// Where its body was put, in world space: the middle of an object, but the origin of a polygon or a polyline,
    /// and for tiles the outer corner of the layer's top left cell, or of the box around a grid that is not orthogonal.
    pub fn position(&self) -> [f32; 2] {
        self.pose.position()
    }

    /// That position, and its rotation.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The point that the editor places it by, in world space, such as an entity's pivot at its feet.
    pub fn anchor(&self) -> [f32; 2] {
        self.anchor
    }

    /// The width and height of an object before it is turned, or of one cell, in world units.
    pub fn size(&self) -> [f32; 2] {
        self.size
    }

    /// An object's shape around its [`pose`](Self::pose), for a body of the game's own. `None` for tiles, and for an
    /// object without a body whose shape is not valid.
    pub fn shape(&self) -> Option<&Shape> {
        self.shape.as_ref()
    }

    /// The points of a polygon or a polyline in world space, such as a patrol route; otherwise empty.
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }
}
