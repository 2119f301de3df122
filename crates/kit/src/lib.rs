//! What a game owns beside its world: a [`Crowd`] keeps a horde apart, and a [`History`] judges shots against the past.
//! The step and the snapshot know nothing of either.
//!
//! Games depend on the `raak` crate, which names these types for each dimension.
#![no_std]

extern crate alloc;

mod crowd;
mod history;

pub use crowd::Crowd;
pub use history::{History, Rewound};

use raak_narrow::internal::error;
use raak_narrow::{Error, ErrorKind};

fn check_layers(name: &str, layers: u32) -> Result<(), Error> {
    match layers {
        0 => Err(error(
            ErrorKind::InvalidValue,
            format_args!("the {name} has no layers; give a bit mask, such as 1 << 2"),
        )),
        _ => Ok(()),
    }
}
