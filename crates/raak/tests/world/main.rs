//! The world through its public calls. What is in `both` runs in each dimension.
#![expect(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

mod meter;
mod plane;
mod space;
