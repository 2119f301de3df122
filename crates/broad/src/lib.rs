//! Boxes in, overlapping pairs out: a uniform grid over unbounded space, in 2D or 3D, that picks its own cell size.
//!
//! ```
//! use raak_broad::{Grid, Item};
//!
//! let mut grid = Grid::new();
//! grid.set(0, Item::new([0.0, 0.0], [2.0, 2.0]))?;
//! grid.set(1, Item::new([1.0, 1.0], [3.0, 3.0]))?;
//! grid.set(2, Item::new([-500.0, 2.5], [500.0, 4.0]).fixed())?;
//! assert_eq!(grid.pairs(), [[0, 1], [1, 2]]);
//! # Ok::<(), raak_broad::Error>(())
//! ```
#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod buffer;
mod cast;
mod classes;
mod columns;
mod entry;
mod error;
mod grid;
mod groups;
mod index;
mod join;
mod lanes;
mod layers;
mod layout;
mod point;
mod prefetch;
mod search;
#[cfg(test)]
mod tests;
mod threads;
mod tier;
mod touched;

pub use error::Error;
pub use grid::{Grid, Item};
pub use layers::Layers;
pub use point::Point;

/// What `raak-world` builds on. Not part of the stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::buffer::{keep_headroom, make_room, scratch};
    pub use crate::cast::Sweep;
    pub use crate::columns::Columns;
    pub use crate::entry::Entry;
    pub use crate::groups::Role;
    pub use crate::index::Index;
    pub use crate::join::Share;
    pub use crate::lanes::set_bits;
    pub use crate::prefetch::{prefetch_bytes, prefetch_item, prefetch_list, prefetch_whole};
    pub use crate::threads::{MOST_TASKS, for_each_task, in_pool, task_count};
    pub use crate::touched::Touched;
}
