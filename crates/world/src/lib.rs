//! The world of raak, written once for 2D and 3D: bodies, contacts, events, queries and the mover.
//!
//! Games depend on the `raak` crate, which names these types for each dimension.
#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

// The page of `World` lists its calls in the order of these modules. The blank lines keep rustfmt from sorting them.
mod world;

mod edit;
mod step;

mod contacts;
mod query;

mod mover;
mod snapshot;

mod origin;

mod explain;

mod debug;

mod bit_set;
mod bodies;
mod body;
mod compiled;
mod feature;
mod host;
mod kit;
mod lazy;
mod runs;
mod space;
mod touch;
mod validate;

pub use bodies::MAX_BODIES;
pub use body::{Body, BodyId, Record, Zone, Zones};
pub use contacts::{Contact, Contacts, LastHit, Side};
pub use debug::{Drawing, Line, LineKind};
pub use explain::NoContact;
pub use mover::{MoveHit, Moved, Mover, Response};
#[doc(hidden)]
pub use query::Exclusions;
pub use query::{BodyHit, Candidate, Filter, Nearby, Overlap};
pub use snapshot::Snapshot;
pub use space::Space;
pub use step::Report;
pub use world::World;

/// What `raak-kit` builds on. Not part of the stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::query::{Likeness, Search, Target};
}

/// Implements `Clone` with a `clone_from` that reuses each field's buffers, which the derived one does not.
macro_rules! reusing_clone {
    ($name:ident $(<$parameter:ident: $bound:ident>)? { $($field:ident),+ }) => {
        impl$(<$parameter: $bound>)? Clone for $name$(<$parameter>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, other: &Self) {
                $(self.$field.clone_from(&other.$field);)+
            }
        }
    };
}
use reusing_clone;
