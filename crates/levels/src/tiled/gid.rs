//! What a global tile id stands for.

use super::tileset::{TileInfo, Tileset};
use crate::build::{Look, Stamp};
use crate::error::{Quoted, Result, invalid};
use crate::item::Tag;
use std::collections::BTreeMap;
use std::rc::Rc;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const TRANSPOSE: u32 = 1 << 29;
/// Also clears the flag that only hexagonal maps use, which may linger in others.
const ID_BITS: u32 = (1 << 28) - 1;

/// Tilesets, by the global id of their first tile.
#[derive(Default)]
pub(super) struct Tilesets {
    sets: Vec<(u32, Rc<Tileset>)>,
    first_of: BTreeMap<*const Tileset, u32>,
}

/// A tile, with the flips of a global id.
#[derive(Clone)]
pub(super) struct TileRef {
    pub info: TileInfo,
    set: Rc<Tileset>,
    local: u32,
    gid: u32,
}

impl Tilesets {
    pub fn new(mut sets: Vec<(u32, Rc<Tileset>)>) -> Result<Self> {
        sets.sort_by_key(|(first, _)| *first);
        if sets.first().is_some_and(|(first, _)| *first == 0) {
            return Err(invalid("a tileset's firstgid is 0; it must be 1 or more"));
        }
        Ok(Self { first_of: sets.iter().map(|(first, set)| (Rc::as_ptr(set), *first)).collect(), sets })
    }

    pub fn find(&self, gid: u32) -> Result<TileRef> {
        let id = gid & ID_BITS;
        let Some((first, set)) = self.sets[..self.sets.partition_point(|(first, _)| *first <= id)].last() else {
            return Err(invalid(format_args!("tile {id} is in no tileset")));
        };
        let local = id - first;
        let info = set.described.get(&local).or((local < set.count).then_some(&set.plain)).ok_or_else(|| {
            let name = Quoted(&set.name);
            invalid(format_args!("tile {id} is not in tileset {name}; erase it, or save the tileset again"))
        })?;
        Ok(TileRef { info: info.clone(), set: set.clone(), local, gid })
    }

    /// A tile's global id among these tilesets. A template numbers its own tileset differently.
    pub fn id_of(&self, tile: &TileRef) -> Option<u32> {
        self.first_of.get(&Rc::as_ptr(&tile.set))?.checked_add(tile.local)
    }
}

impl TileRef {
    pub fn pivot(&self) -> [f64; 2] {
        self.set.pivot
    }

    pub fn stamp(&self) -> Stamp {
        Stamp {
            picture: self.info.picture.clone(),
            offset: self.set.offset,
            keeps_aspect: self.set.keeps_aspect,
            transposes: self.gid & TRANSPOSE != 0,
            flips: [self.gid & FLIP_X != 0, self.gid & FLIP_Y != 0],
        }
    }

    /// The tile in a layer's cell.
    pub fn look(self, cell_size: [f64; 2]) -> Look {
        let stamp = Some((self.stamp(), if self.set.fills_grid { cell_size } else { self.info.picture.size }));
        let TileInfo { class, properties, picture } = self.info;
        let tag = Tag { class, properties, tile: Some(self.gid & ID_BITS), ..Tag::default() };
        Look { tag, is_solid: picture.has_shapes(), stamp }
    }
}

/// Whether a global id is only flips, which an erased cell may keep.
pub(super) fn is_blank(gid: u32) -> bool {
    gid & ID_BITS == 0
}
