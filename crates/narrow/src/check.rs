//! Refuses numbers that no shape may hold.

use crate::error::error;
use crate::vector::Vector;
use crate::{Error, ErrorKind, MAX_COORDINATE};
use core::fmt::{self, Display};

/// Shows a vector as `(x, y)`.
pub(crate) struct Shown<V>(pub V);

impl<V: Vector> Display for Shown<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..V::AXES).try_for_each(|k| write!(f, "{}{:?}", if k == 0 { "(" } else { ", " }, Short(self.0[k])))?;
        f.write_str(")")
    }
}

/// Shows 4 as `4`, and 1e30 as `1e30`.
struct Short(f32);

impl fmt::Debug for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if (1e-5..1e9).contains(&self.0.abs()) || self.0 == 0.0 {
            write!(f, "{}", self.0)
        } else {
            write!(f, "{:e}", self.0)
        }
    }
}

/// A length from 0 to the limit, with -0.0 made 0.0.
#[inline]
pub(crate) fn size(name: &str, value: f32) -> Result<f32, Error> {
    if (0.0..=MAX_COORDINATE).contains(&value) { Ok(value + 0.0) } else { Err(bad_size(name, value)) }
}

#[cold]
fn bad_size(name: &str, value: f32) -> Error {
    let kind = match value {
        _ if !value.is_finite() => ErrorKind::NotFinite,
        ..0.0 => ErrorKind::InvalidValue,
        _ => ErrorKind::LimitExceeded,
    };
    error(kind, format_args!("{name} is {:?}; use a number from 0 to {MAX_COORDINATE:e}", Short(value)))
}

/// A length above 0 and within the limit.
pub(crate) fn positive(name: &str, value: f32) -> Result<f32, Error> {
    if value <= 0.0 && value.is_finite() {
        return Err(error(ErrorKind::InvalidValue, format_args!("{name} is {value}; use a number above 0")));
    }
    size(name, value)
}

#[inline]
pub(crate) fn is_in_range<V: Vector>(point: V) -> bool {
    (0..V::AXES).fold(true, |all, k| all & (point[k].abs() <= MAX_COORDINATE))
}

/// A point within the limit, with -0.0 made 0.0.
pub(crate) fn point<V: Vector>(name: impl Display, point: V) -> Result<V, Error> {
    if is_in_range(point) {
        return Ok(point + V::ZERO);
    }
    let kind = if point.is_finite() { ErrorKind::LimitExceeded } else { ErrorKind::NotFinite };
    Err(error(kind, format_args!("{name} is {}; use finite coordinates within ±{MAX_COORDINATE:e}", Shown(point))))
}

/// Refuses `count` of `things` in `owner`, unless it is from `min` to `max`.
pub(crate) fn count(owner: &str, things: &str, count: usize, min: usize, max: usize) -> Result<(), Error> {
    if (min..=max).contains(&count) {
        return Ok(());
    }
    let kind = if count < min { ErrorKind::InvalidValue } else { ErrorKind::LimitExceeded };
    Err(error(kind, format_args!("{owner} has {count} {things}; use {min} to {max}")))
}
