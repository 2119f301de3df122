//! What shapes store, how they are built and placed, and how their parts are looked up.

// First, so that the page of `Shape` opens with circles and rectangles.
pub(crate) mod shape;

mod build;
pub(crate) mod compound;
pub(crate) mod contour;
pub(crate) mod convex;
mod equality;
pub(crate) mod form;
pub(crate) mod instance;
pub(crate) mod lanes;
mod place;
pub(crate) mod polygon;
#[cfg(feature = "serde")]
mod saved;
pub(crate) mod search;
mod stretch;
pub(crate) mod tiles;
