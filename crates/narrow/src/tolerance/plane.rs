//! The tolerances of the plane.

use super::EPSILON;

// Single precision.

/// A rotation whose squared length is this near to 1 counts as a unit one, so normalising twice changes no bit.
pub(crate) const UNIT_ROTATION: f32 = 3.0 * f32::EPSILON;

/// A value that was rounded a few times is wrong by at most this fraction of its size.
pub(crate) const ROUNDED: f32 = 2.0 * f32::EPSILON;

/// Points that were computed, such as turned ones, miss their line by at most this fraction of their coordinates. A
/// polygon may have dents that deep, and two faces that near are one.
pub(crate) const IN_LINE: f32 = 4.0 * f32::EPSILON;

/// The fraction by which a search is widened, to cover a rotation's length and a limit's rounding. Too much only costs
/// time.
pub(crate) const PADDING: f64 = 1e-6;

/// The range within which a placement may scale. Beyond it, a search would overflow on its way into the source's frame.
pub(crate) const SCALES: core::ops::RangeInclusive<f64> = 1e-20..=1e20;

// Double precision.

/// The rounding of one product of coordinates, as a fraction of it, with room for a sum of a few.
pub(crate) const ON_LINE: f64 = 1e-14;

/// The rounding of a whole routine, as a fraction of the lengths in it.
pub(crate) const NOISE: f64 = 1e-12;

/// Two answers that differ by less than this fraction are the same, even after a division by a small angle. No game
/// can see the difference.
pub(crate) const TIE: f64 = 1e-9;

// Angles, in radians.

/// An edge whose ends were rounded is tilted by less than this, so it counts as parallel.
pub(crate) const PARALLEL: f64 = 1e-6;

/// A corner this little above the lowest one lies flat with it. It is under an epsilon, so that both have one depth.
pub(crate) const FLAT: f64 = 1e-7;

/// Normals less than this far apart are the same. It is well over [`PARALLEL`], so that a normal which fails as a
/// corner's by rounding passes as a face's.
pub(crate) const SAME_WAY: f64 = 1e-5;

/// An edge of a one-way tile that is this near to parallel with its direction is a side of it, not its top.
pub(crate) const ONE_WAY_SIDE: f64 = 1e-3;

// A surface's grain is the length below which its parts are welded.

/// As a fraction of an outline's or a chain's reach. Its edges share their ends exactly, so this only covers [`NOISE`].
pub(crate) const CONTOUR_GRAIN: f64 = 1e-11;

/// As a fraction of a cell. The shapes of tiles are rounded around the middle of their cells, and come from editors.
pub(crate) const TILE_GRAIN: f64 = 2e-6;

/// As a fraction of a compound's reach. The pose and the corners of each of two parts were rounded in its frame.
pub(crate) const COMPOUND_GRAIN: f64 = 4.0 * EPSILON;

/// The fraction of a grain that is left for the arithmetic itself, where nothing is welded.
pub(crate) const FINE_GRAINS: f64 = 1e-3;

/// The fraction of a grain by which a corner may stand proud of a face, and not rise from it.
pub(crate) const PROUD_GRAINS: f64 = 0.125;

/// The fraction of a grain by which a tile may miss the sides of its cell. Two such errors still weld.
pub(crate) const CELL_GRAINS: f64 = 0.25;

/// A point counts as solid up to a grain along each axis outside a face, so it is surely past one at this many grains.
pub(crate) const PAST_GRAINS: f64 = 4.0;

/// A facet that is this many grains into a shape crosses it, whatever else the shape touches.
pub(crate) const CROSSING_GRAINS: f64 = 16.0;

/// An overlap of this many grains needs no way out to confirm it.
pub(crate) const CLEAR_GRAINS: f64 = 64.0;

/// How many grains to follow a segment from a facet, to see if it goes in. That shows a slant of one degree.
pub(crate) const PROBE_GRAINS: f64 = 256.0;

// Where the quick routines give way to the exact ones.

/// Below this size, the floor of `MIN_LENGTH` is more than a shape's rounding.
pub(crate) const MIN_QUICK_SIZE: f32 = 1e-8;

/// Outside these speeds, a product of a speed and a size may leave the range of single precision.
pub(crate) const QUICK_SPEEDS: core::ops::Range<f64> = 1e-12..1e12;

/// The cosine between the normals at a corner so blunt that rounding could mistake its faces.
pub(crate) const BLUNT_CORNER: f64 = 0.995;

/// Two corners that are fewer than this many doubts apart give no sure normal.
pub(crate) const CORNER_DOUBTS: f32 = 32.0;

/// A line that passes within this fraction of a shape's size from its rim, or starts that near, may only graze it. The
/// exact routine lets a rotation's length scale the shape, and the closed form does not.
pub(crate) const CAST_DOUBT: f64 = 4.0 * EPSILON;

/// A quick cast stops this fraction of the shapes' sizes outside the surface, which covers two rotations' lengths.
pub(crate) const STOP_GUARD: f64 = 2.5 * EPSILON;

/// The fraction of a cell within which a side or a depth is too near a seam or a limit for the closed form on tiles.
/// It is several times [`PAST_GRAINS`] grains.
pub(crate) const TILE_DOUBT: f64 = 2e-5;

// Approximations.

/// After a turning sweep, the boundary is asked for its normal within this many tolerances, as both poses were rounded.
pub(crate) const SWEEP_TOLERANCES: f32 = 8.0;

/// The corners on a quarter of a stretched circle. The polygon is then within `1 - cos 2.5°`, or under a thousandth, of
/// the radius.
pub(crate) const QUARTER_CORNERS: usize = 18;

/// A buried facet's way out takes a search as wide as it is deep. It stands for the facets within this fraction of that
/// depth, whose ways out are about the same.
pub(crate) const NEIGHBOURHOOD: f64 = 0.25;
