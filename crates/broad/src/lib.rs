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
mod entries;
mod error;
mod grid;
mod join;
mod lanes;
mod layers;
mod layout;
mod level;
mod nearest;
mod pairs;
mod point;
mod prefetch;
mod proxies;
mod ranked;
mod region;
mod roles;
mod sort;
mod stage;
#[cfg(test)]
mod tests;
mod threads;
mod tier;

pub use error::Error;
pub use grid::{Grid, Item};
pub use layers::Layers;
pub use point::Point;

/// What `raak-world` builds on. Not part of the stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::buffer::{keep_headroom, make_room, scratch};
    pub use crate::cast::Sweep;
    pub use crate::lanes::{LANES, first_lanes, load, places, set_bits, store, transposed};
    pub use crate::pairs::Pairs;
    pub use crate::prefetch::{is_large, prefetch, prefetch_bytes};
    pub use crate::ranked::Ranked;
    pub use crate::roles::Role;
    pub use crate::stage::{Proxy, Stage};
    pub use crate::threads::{Tuning, for_each_task};
}
