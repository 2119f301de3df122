//! Shapes and tests in the plane.
