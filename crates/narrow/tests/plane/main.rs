//! The shapes and tests of the plane, against recorded cases and brute force.

mod cases;
mod casts;
mod convex;
mod model;
