use crate::{Area, Item, Layer};
use raak::{BodyId, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a [`Loader`](crate::Loader) put in a world. Dropping it leaves the bodies there.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(crate) areas: Vec<Arc<Area>>,
    pub(crate) layers: Vec<Arc<Layer>>,
    pub(crate) items: Vec<Item>,
    pub(crate) bodies: Vec<BodyId>,
    /// Items by body and, for tiles, by the value that the tile map has for them.
    pub(crate) by_body: BTreeMap<(BodyId, Option<u64>), usize>,
}

impl Level {
    /// Removes the level's bodies from the world that it was loaded into, apart from any that are already gone.
    pub fn unload(&self, world: &mut World) {
        self.bodies.iter().rev().for_each(|&body| drop(world.remove(body)));
    }

    /// The first object or entity of this name.
    pub fn object(&self, name: &str) -> Option<&Item> {
        self.objects().find(|object| object.name() == name)
    }

    /// The object or entity that a [`Value::Object`](crate::Value::Object) refers to.
    pub fn object_by_id(&self, id: &str) -> Option<&Item> {
        self.objects().find(|object| object.id() == id)
    }

    /// Every object and entity, with or without a body, in the file's order.
    pub fn objects(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.cells == 0)
    }

    /// Every kind of tile in each layer, with or without a body.
    pub fn tiles(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.cells > 0)
    }

    /// The object or the kind of tile that a contact's or a hit's body and part name; `None` if the body is not this
    /// level's, or the cell has been emptied.
    pub fn item_at(&self, world: &World, body: BodyId, part: u32) -> Option<&Item> {
        let tile = || {
            let map = world.record(body)?.shape();
            self.by_body.get(&(body, Some(map.tile_value(map.cell_of_part(part)?)?)))
        };
        self.by_body.get(&(body, None)).or_else(tile).map(|&index| &self.items[index])
    }

    /// The bodies that were inserted, all of them fixed.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// Every layer but the groups, in the file's order.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().map(|layer| &**layer)
    }

    /// The one Tiled map, or each LDtk level that was loaded.
    pub fn areas(&self) -> impl Iterator<Item = &Area> {
        self.areas.iter().map(|area| &**area)
    }
}
