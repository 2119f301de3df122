//! The shapes that a game builds, how they are placed for a test, and the searches for their parts.

pub(super) mod assembly;
mod build;
mod compound;
mod edit;
mod field;
pub(super) mod hull;
#[cfg(feature = "serde")]
mod link;
mod measure;
mod mesh;
mod oval;
pub(super) mod packet;
pub(super) mod parts;
pub(super) mod primitive;
mod probe;
#[cfg(feature = "serde")]
mod saved;
pub(super) mod shape;
pub(super) mod solid;
pub(super) mod stretched;
mod template;
pub(super) mod tiles;
pub(super) mod trace;
mod transform;

pub use shape::Shape;
