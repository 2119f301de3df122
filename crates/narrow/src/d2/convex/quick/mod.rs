//! Manifolds and casts of the common pairs in closed form, with few branches. Where rounding could change the answer
//! they say so, and the exact routine decides.

pub(crate) mod cast;
mod facing;
mod line;
pub(crate) mod polygon;
pub(crate) mod rect;
pub(crate) mod verdict;
