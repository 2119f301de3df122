//! The tolerances of space.
//!
//! Shapes and poses are given in f32, and tests run in f64. So there are two scales: what the game's numbers cannot
//! tell apart, and the far smaller noise of the tests themselves. None is a length, so any unit will do.

use super::EPSILON;

// What f32 has rounded.

/// Parts meet if they are within this fraction of their coordinates: each may be off by one step of f32.
pub const WELD: f64 = 2.0 * EPSILON;
/// The slope below which two faces are flush. Rounding tilts a triangle this much at a hundred sizes from the origin.
pub const FLUSH: f64 = 1e-5;
/// The angle by which rounding its parts can turn a vector that a game gives.
pub const DIRECTION_ROUNDING: f64 = 2.0 * EPSILON;
/// The angle, or the relative difference in length, within which axes count as square or even. A rotation that was
/// rounded a few times is off by less.
pub const SKEW: f64 = 1e-6;
/// How far from 1 the square of a quaternion's length may be for it to keep its bits. Normalising in f32 leaves less.
pub const UNIT_QUATERNION: f32 = 8.0 * f32::EPSILON;
/// A triangle that is wider than this fraction of its length is no sliver, however small it is beside its coordinates.
pub const SLIVER: f64 = 1e-2;
/// The factor that keeps a length in f32 from falling short: it takes a few operations, each half a step off at most.
pub const ROUND_UP: f32 = 1.0 + 4.0 * f32::EPSILON;
/// A length whose square vanishes in f32 is below this.
pub const UNDERFLOW: f32 = 1e-18;

// The noise of f64.

/// The fraction of a coordinate that the few dozen operations of a test may get wrong.
pub const ROUNDING: f64 = 1e-14;
/// The sine below which two directions differ only by that noise.
pub const PARALLEL: f64 = ROUNDING;
/// The fraction of a cylinder's radius to which iteration follows its curve. Closer than that, GJK stalls.
pub const CONVERGENCE: f64 = 1e-11;
/// The fraction of a tolerance within which two results are one and the same, and differ only by the noise.
pub const SAME: f64 = 1e-3;
/// A length of this many times the noise gives a direction that is right to f32's precision.
pub const SHARP: f64 = 1e6;
/// The noise of shapes that have no size, and a length that has no direction. Its square does not vanish in f64, and it
/// is far below any product of two lengths in f32.
pub const TINY: f64 = 1e-120;

// Which points a manifold gets. None of these changes a normal or a depth.

/// The square of the sine below which two edges lie along each other, and touch in two points.
pub const ALONGSIDE: f64 = 1e-3;
/// The cosine below which a face is too steep to measure depth against.
pub const STEEP: f64 = 0.1;

// Which faces are worth an exact comparison.

/// The cosine above which a face may stand in for a normal that iteration or rounding has tilted.
pub const NEARLY_ALIGNED: f64 = 0.9999;

// The filters in f32, which only choose what gets the exact test.

/// The fraction of the coordinates by which a height along an axis may be off: seven roundings, and a weld.
pub const FILTER_ROUNDING: f32 = 6.0 * f32::EPSILON;
/// The same for a box against a path: a difference, a reciprocal and a product. The tree of the plane uses it too.
pub const BOX_ROUNDING: f32 = 4.0 * f32::EPSILON;
/// The same for a corner that is sheared along a ray: nine roundings of half a step each.
pub const PIERCE_ROUNDING: f32 = 6.0 * f32::EPSILON;
/// Products below this may have lost digits to underflow.
pub const FILTER_FLOOR: f32 = 1e-36;
/// Coordinates beyond this could overflow a product of three. Only a shape that is scaled far down sees any.
pub const FILTER_RANGE: f64 = 1e12;
