//! Shapes and tests in space.
