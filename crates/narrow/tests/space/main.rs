//! The shapes and tests of `d3`.

mod cases;
mod casts;
mod convex;
mod depths;
mod hulls;
mod inside;
mod model;
mod parts;
mod placed;
mod points;
#[cfg(feature = "serde")]
mod saving;
mod seams;
mod shapes;
mod terrain;
mod tiles;
mod units;
