//! A kind of tile in one orientation, as the routines read it.

use crate::d2::shapes::search::Search;
use alloc::boxed::Box;
use glam::{DVec2, Vec2};

/// A convex piece of a tile, around the middle of its cell.
#[derive(Debug)]
pub(crate) struct Shard {
    pub corners: Box<[Vec2]>,
    pub radius: f32,
    pub front: Option<DVec2>,
    pub bounds: Search,
}

#[derive(Debug, Default)]
pub(crate) struct Variant {
    pub shards: Box<[Shard]>,
    pub one_way: Option<DVec2>,
    /// The tag of its region.
    pub region: Option<u32>,
    /// Whether it fills its cell exactly, and is not one-way.
    pub is_block: bool,
    pub sticks_out: bool,
}
