use crate::{Area, Item, Layer, Note};
use raak::{Body, BodyId, Bounds, Pose, Record, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a [`Loader`](crate::Loader) put in a world. Dropping it leaves the bodies there.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(crate) areas: Vec<Arc<Area>>,
    pub(crate) layers: Vec<Arc<Layer>>,
    pub(crate) items: Vec<Item>,
    pub(crate) bodies: Vec<BodyId>,
    pub(crate) notes: Vec<Note>,
    /// What the world keeps with each of the bodies. A restore gives ids out again, so they prove nothing.
    pub(crate) mark: u32,
    by_body: BTreeMap<BodyId, Owned>,
}

#[derive(Clone, Debug)]
struct Owned {
    /// For each kind of a tile map or part of a compound, or one for the whole.
    items: Box<[usize]>,
    /// Of its shape, which neither a move nor an edit of its tiles changes.
    bounds: Bounds,
}

impl Level {
    /// Removes the level's bodies from the world that it was loaded into, apart from any that are already gone. A body
    /// that got one of their ids after a `restore` stays.
    pub fn unload(&self, world: &mut World) {
        for &body in self.bodies.iter().rev() {
            if self.own(world, body).is_some() {
                world.remove(body);
            }
        }
    }

    pub(crate) fn insert(&mut self, world: &mut World, body: Body, items: Vec<usize>) -> Result<(), raak::Error> {
        let bounds = body.get_shape().bounds(Pose::IDENTITY);
        let id = world.insert_marked(body, self.mark)?;
        items.iter().for_each(|&item| _ = self.items[item].body.get_or_insert(id));
        self.bodies.push(id);
        self.by_body.insert(id, Owned { items: items.into(), bounds });
        Ok(())
    }

    /// A saved snapshot has no marks, so a body that came from one is known by its size.
    fn own<'w>(&self, world: &'w World, body: BodyId) -> Option<(&Owned, Record<'w>)> {
        let (owned, record) = (self.by_body.get(&body)?, world.record(body)?);
        let is_alike = || record.shape().bounds(Pose::IDENTITY) == owned.bounds;
        record.has_mark(self.mark).unwrap_or_else(is_alike).then_some((owned, record))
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
        self.items.iter().filter(|item| item.cells == 0 && !item.is_part)
    }

    /// Every kind of tile in each layer, with or without a body.
    pub fn tiles(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.cells > 0)
    }

    /// The [`objects`](Self::objects) and [`tiles`](Self::tiles) together, layer by layer. A tile object is followed by
    /// those of its collision shapes that are items of their own.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter()
    }

    /// The object or the kind of tile that a contact's or a hit's body and part name; `None` if the body is not this
    /// level's, or the cell has been emptied.
    pub fn item_at(&self, world: &World, body: BodyId, part: u32) -> Option<&Item> {
        let (Owned { items, .. }, record) = self.own(world, body)?;
        let index = match record.shape() {
            map if map.cell_counts().is_some() => map.tile(map.cell_of_part(part)?)?.kind()?,
            _ if items.len() == 1 => 0,
            _ => part,
        };
        items.get(index as usize).map(|&item| &self.items[item])
    }

    /// What was mended or skipped, such as a polygon that crosses itself. After 1,000, the last note counts the rest.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The bodies that were inserted, all of them fixed.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// Every layer but the groups, in the file's order.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().map(|layer| &**layer)
    }

    /// Each Tiled map or LDtk level that was loaded.
    pub fn areas(&self) -> impl Iterator<Item = &Area> {
        self.areas.iter().map(|area| &**area)
    }
}
