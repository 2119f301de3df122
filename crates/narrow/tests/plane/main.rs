//! The shapes and tests of the plane, against recorded cases and brute force.

mod borders;
mod cases;
mod casts;
mod concave;
mod convex;
mod model;
mod outlines;
mod parts;
mod placed;
mod points;
#[cfg(feature = "serde")]
mod saving;
mod seams;
mod sides;
mod tiles;
mod units;
