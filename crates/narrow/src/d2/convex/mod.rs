//! Routines for two convex shapes.
//!
//! In space, GJK and EPA search the Minkowski difference. In the plane one merge lists all its edges, so the exact
//! routines read the gap, the depth and the time of impact straight from those.

pub(crate) mod cast;
pub(crate) mod contact;
pub(crate) mod gap;
mod minkowski;
pub(crate) mod motion;
pub(crate) mod nearest;
pub(crate) mod passage;
pub(crate) mod quick;
pub(crate) mod turning;
