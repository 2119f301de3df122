//! The tolerances of the plane.
