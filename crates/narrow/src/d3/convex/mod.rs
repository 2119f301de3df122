//! Routines for two convex shapes that are placed in one space.
//!
//! Along a unit vector `n`, two shapes are apart by `min(n·b) - max(n·a)`. Their signed distance is the greatest such
//! separation. Every method here returns a separation that it has measured, so stopping early can only err towards
//! contact.

mod advance;
mod boxed_hull;
mod cuboid;
mod cylinder;
mod distance;
mod epa;
mod gap;
mod gjk;
mod lane;
mod patch;
mod points;
mod ray;
mod rim;
mod segment;
mod simplex;
mod sunk_cylinder;
mod triangle;

pub(super) use advance::{gap_on_exit, gap_until_touch, time_of_impact};
pub(super) use distance::gap;
pub(super) use gap::Gap;
pub(super) use lane::passing_side;
pub(super) use points::Spots;
