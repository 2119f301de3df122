use core::fmt;

pub(crate) const MAX_COORDINATE: f32 = 1e12;
pub(crate) const MAX_IDS: u32 = 1 << 24;

/// Why a [`Grid`](crate::Grid) refused a call. The grid is unchanged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A coordinate is NaN, infinite or past 1e12.
    Coordinate(f32),
    /// A box's lower corner is above its upper one.
    Inverted(f32, f32),
    /// An id is 2²⁴ or more.
    Id(u32),
    /// A cell size is not finite and above zero.
    CellSize(f32),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Coordinate(at) => {
                write!(f, "coordinate {at} is not a finite number within {MAX_COORDINATE:e} of zero")
            }
            Self::Inverted(from, to) => write!(f, "a box runs from {from} down to {to}; give the lower corner first"),
            Self::Id(id) => write!(f, "id {id} is too large; ids index an array and must be below {MAX_IDS}"),
            Self::CellSize(size) => write!(f, "cell size {size} is not a finite number above zero"),
        }
    }
}

impl core::error::Error for Error {}
