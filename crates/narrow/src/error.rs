use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

/// Why a call was refused. The message names the value; [`kind`](Self::kind) is for matching.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Cause>);

// Boxed, so that a `Result<(), Error>` on the hot path is one register.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Cause {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A number is NaN or infinite.
    NotFinite,
    /// A finite value makes no sense here, such as a negative size or a zero rotation.
    InvalidValue,
    /// A coordinate, size or count is past a documented limit.
    LimitExceeded,
    /// The call needs a convex shape.
    NotConvex,
    /// An outline crosses itself or one of its holes.
    SelfCrossing,
    /// An index names no tile, kind or vertex.
    OutOfRange,
    /// The call does not apply to this kind of shape.
    WrongShape,
    /// The id names no body in this world.
    StaleId,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl core::error::Error for Error {}

/// Builds an error. The message says what was given and what would work.
#[cold]
pub fn error(kind: ErrorKind, message: fmt::Arguments<'_>) -> Error {
    Error(Box::new(Cause { kind, message: message.to_string() }))
}
