//! What a global tile id stands for.

use super::tile::TileInfo;
use super::tileset::Tileset;
use crate::build::{Layout, Look, Orientation, Stamp};
use crate::error::{Quoted, Result, invalid};
use crate::note::Log;
use crate::role::Nature;
use crate::tag::Tag;
use std::collections::BTreeMap;
use std::rc::Rc;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
/// In a hexagonal map, a turn by 60°.
const TRANSPOSE: u32 = 1 << 29;
/// Counts only in a hexagonal map, but may linger in others.
const TURN_120: u32 = 1 << 28;
const ID_BITS: u32 = TURN_120 - 1;

/// Tilesets, by the global id of their first tile.
#[derive(Default)]
pub(super) struct Tilesets {
    sets: Vec<(u32, Rc<Tileset>)>,
    first_of: BTreeMap<*const Tileset, u32>,
}

/// A tile, with the flips of a global id.
#[derive(Clone)]
pub(super) struct TileRef {
    pub info: Rc<TileInfo>,
    pub is_recorded: bool,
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

    pub fn find(&self, gid: u32, log: &Log) -> Result<TileRef> {
        let id = gid & ID_BITS;
        let Some((first, set)) = self.sets[..self.sets.partition_point(|(first, _)| *first <= id)].last() else {
            return Err(invalid(format_args!("tile {id} is in no tileset")));
        };
        let local = id - first;
        let info = set.described.get(&local);
        // Tiled counts the tiles of the image, which may have grown since the tileset was saved.
        let is_recorded = info.is_some() || local < set.count;
        if !is_recorded {
            log.note(format_args!("tile {id} is past what tileset {} records, and has no shape", Quoted(&set.name)));
        }
        Ok(TileRef { info: info.unwrap_or(&set.plain).clone(), is_recorded, set: set.clone(), local, gid })
    }

    /// A tile's global id among these tilesets. A template numbers its own tileset differently.
    pub fn id_of(&self, tile: &TileRef) -> Option<u32> {
        self.first_of.get(&Rc::as_ptr(&tile.set))?.checked_add(tile.local)
    }
}

impl TileRef {
    pub fn pivot(&self, layout: &Layout) -> [f64; 2] {
        let is_isometric = matches!(layout.orientation, Orientation::Isometric { .. });
        self.set.pivot.unwrap_or([if is_isometric { 0.5 } else { 0.0 }, 1.0])
    }

    pub fn nature(&self) -> Nature {
        if self.info.picture.has_shapes() { Nature::TileWithShapes } else { Nature::Picture }
    }

    /// `drawn` is the size of the tile object that shows it, with 0 for a side that is not given.
    pub fn stamp(&self, layout: &Layout, drawn: [f64; 2]) -> Stamp {
        let set = &self.set;
        // An old collection records only its largest sides, so an object that is within them is taken as unscaled.
        let is_unscaled = set.has_mixed_sizes && (0..2).all(|k| drawn[k] > 0.0 && drawn[k] <= set.size[k]);
        let known = |k: usize| [set.size[k], drawn[k].abs()].into_iter().find(|&side| side > 0.0);
        let size = if is_unscaled { drawn } else { [0, 1].map(|k| known(k).unwrap_or(layout.cell_size[k])) };
        let is_hexagonal = matches!(layout.orientation, Orientation::Staggered { side: Some(_), .. });
        let has = |flag| self.gid & flag != 0;
        Stamp {
            keeps_aspect: set.keeps_aspect,
            transposes: has(TRANSPOSE) && !is_hexagonal,
            flips: [has(FLIP_X), has(FLIP_Y)],
            sixths: if is_hexagonal { usize::from(has(TRANSPOSE)) + 2 * usize::from(has(TURN_120)) } else { 0 },
            ..Stamp::upright(self.info.picture.clone(), self.info.size.unwrap_or(size), set.offset)
        }
    }

    /// The tile in a layer's cell.
    pub fn looks(&self, layout: &Layout) -> Vec<Look> {
        let (stamp, nature) = (self.stamp(layout, [0.0; 2]), self.nature());
        let size = if self.set.fills_grid { layout.cell_size } else { stamp.size };
        let tag = Tag { tile: Some(self.gid & ID_BITS), ..self.info.tag.clone() };
        if self.info.parts.is_empty() {
            // The pictures of other grids overlap, and their corners are clear.
            let fills_cell = nature == Nature::Picture && layout.orientation != Orientation::Orthogonal;
            return vec![Look { tag, nature, stamp: (!fills_cell).then_some((stamp, size)) }];
        }
        let looks = self.info.parts.iter().map(|(own, picture)| Look {
            tag: own.as_ref().map_or_else(|| tag.clone(), |own| own.within(&tag)),
            nature,
            stamp: Some((Stamp { picture: picture.clone(), ..stamp.clone() }, size)),
        });
        looks.collect()
    }
}

/// Whether a global id is only flips, which an erased cell may keep.
pub(super) fn is_blank(gid: u32) -> bool {
    gid & ID_BITS == 0
}
