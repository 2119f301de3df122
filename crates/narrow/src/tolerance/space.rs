//! The tolerances of space.
