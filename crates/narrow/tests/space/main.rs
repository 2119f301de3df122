//! The shapes and tests of `d3`.

mod cases;
mod casts;
mod convex;
mod model;
mod parts;
mod seams;
mod shapes;
