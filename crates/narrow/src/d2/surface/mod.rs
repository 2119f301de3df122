//! Outlines, chains, tile maps and compounds, seen as their boundary.
//!
//! [`facet`] says what such a surface offers, and [`inner_edges`] keeps the joints of its parts from giving normals. The
//! routines above those serve every kind alike. All is in the surface's frame.

pub(crate) mod compound;
pub(crate) mod contacts;
mod contour;
mod exit;
pub(crate) mod facet;
pub(crate) mod impacts;
mod inner_edges;
pub(crate) mod nearest;
pub(crate) mod overlap;
pub(crate) mod pairs;
pub(crate) mod tiles;
