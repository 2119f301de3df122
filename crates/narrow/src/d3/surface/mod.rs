//! Routines for shapes of many parts, which make those parts behave as one surface.
//!
//! A convex shape counts as having one part, so they serve any pair. None knows whether the parts are those of a
//! compound, a mesh, a height field or a tile map: `seam` judges inner edges for all, from where the parts are.

pub(super) mod cast;
pub(super) mod contact;
mod crossing;
mod earliest;
mod exit;
pub(super) mod impact;
pub(super) mod inside;
pub(super) mod march;
pub(super) mod pair;
pub(super) mod ray;
mod seam;
pub(super) mod sweep;
pub(super) mod turning;
