use crate::grid::{MAX_COORDINATE, MAX_IDS};

/// Why a [`Grid`](crate::Grid) refused a call. The grid is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A coordinate is NaN, infinite or past 1e12.
    #[error("coordinate {0} is not a finite number within {MAX_COORDINATE:e} of zero")]
    Coordinate(f32),
    /// A box's lower corner is above its upper one.
    #[error("a box runs from {0} down to {1}; give the lower corner first")]
    Inverted(f32, f32),
    /// An id is 2²⁴ or more.
    #[error("id {0} is too large; ids index an array and must be below {MAX_IDS}")]
    Id(u32),
    /// A cell size is not finite and above zero.
    #[error("cell size {0} is not a finite number above zero")]
    CellSize(f32),
}
