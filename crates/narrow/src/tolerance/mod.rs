//! Every tolerance of the crate, with its reason. Those that both dimensions use are here.
//!
//! None assumes a unit of length. Each is a fraction of some size in the scene, or marks where floats run out of range.

pub(crate) mod plane;
pub(crate) mod space;

/// The rounding of what a game gives, for routines that work in double precision.
pub(crate) const EPSILON: f64 = f32::EPSILON as f64;

/// The fraction of two shapes' size within which a test in single precision cannot tell two lengths apart. A depth
/// takes about a dozen operations, each of which may round by half an epsilon.
pub(crate) const DOUBT: f32 = 6.0 * f32::EPSILON;

/// Below this, the square of a length loses digits in single precision.
pub(crate) const MIN_LENGTH: f32 = 1e-15;

/// How deep rounding can leave shapes that were meant to touch, as a fraction of their largest coordinate: half an
/// epsilon for each position, and for the sum that moved one there.
pub(crate) const TOUCH_BY_POSITION: f32 = 1.5 * f32::EPSILON;

/// The same as a fraction of a shape's reach. A rotation has length 1 only within this, and scales the corners.
pub(crate) const TOUCH_BY_REACH: f32 = 3.0 * f32::EPSILON;
