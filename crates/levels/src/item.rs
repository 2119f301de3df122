use crate::{Layer, Properties, Role};
use raak::{BodyId, Pose, Shape};
use std::sync::Arc;

/// Something in a layer that may collide: an object or entity, or one kind of tile, with all its cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub(crate) tag: Tag,
    pub(crate) layer: Arc<Layer>,
    pub(crate) role: Role,
    pub(crate) body: Option<BodyId>,
    pub(crate) cells: usize,
    pub(crate) pose: Pose,
    pub(crate) anchor: [f32; 2],
    pub(crate) size: [f32; 2],
    pub(crate) shape: Option<Shape>,
    pub(crate) points: Vec<[f32; 2]>,
}

/// What the editor says about an item, apart from where it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tag {
    pub id: String,
    pub name: Arc<str>,
    pub class: Arc<str>,
    pub tile: Option<u32>,
    pub properties: Properties,
}

impl Item {
    /// An object's name, or the identifier of an entity or an IntGrid value; otherwise empty.
    pub fn name(&self) -> &str {
        &self.tag.name
    }

    /// Its class (or type) in Tiled, an entity's identifier, or an IntGrid value's group; otherwise empty.
    pub fn class(&self) -> &str {
        &self.tag.class
    }

    /// An object's id in decimal, or an entity's iid; empty for tiles.
    pub fn id(&self) -> &str {
        &self.tag.id
    }

    /// Its IntGrid value, or the global id, without flips, of the Tiled tile that it is or shows.
    pub fn tile(&self) -> Option<u32> {
        self.tag.tile
    }

    /// How many cells of the layer hold this kind of tile; 0 for an object.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// Its properties, over those of its template, its tile, that tile's first collision shape and its tileset. An
    /// entity's tags are the list `__tags`.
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

    /// Its body, which tiles share; `None` if its role is [`Role::NONE`], or if it has nothing to collide with.
    pub fn body(&self) -> Option<BodyId> {
        self.body
    }

    /// Where its body was put, in world space: the middle of an object, but the origin of a polygon or a polyline,
    /// and for tiles the outer corner of the layer's top left cell.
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
