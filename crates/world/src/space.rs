use crate::compiled::Compiled;
use raak_broad::Point;
use raak_broad::internal::{Proxy, Sweep};
use raak_narrow::internal::{Aabb, Geometry, Vector, error};
use raak_narrow::{Error, ErrorKind, MAX_COORDINATE, d2, d3};

/// The dimension of a world: `D2` or `D3`. Nothing else can implement it.
pub trait Space: Geometry<Array: Point> + Compiled {}

impl Space for d2::D2 {}

impl Space for d3::D3 {}

#[inline(always)]
pub(crate) fn corners<D: Space>(bounds: Aabb<D::Vector>) -> [D::Array; 2] {
    [bounds.min.into(), bounds.max.into()]
}

#[inline(always)]
pub(crate) fn proxy<D: Space>(bounds: Aabb<D::Vector>, id: u32) -> Proxy<D::Array> {
    Proxy { min: bounds.min.into(), max: bounds.max.into(), id }
}

#[inline]
pub(crate) fn sweep<D: Space>(bounds: Aabb<D::Vector>, delta: D::Vector) -> Sweep<D::Array> {
    Sweep { min: bounds.min.into(), max: bounds.max.into(), delta: delta.into() }
}

/// Exact tests round, so boxes are grown by this share of their size to hold every pair that a test would accept.
pub(crate) const ROUNDING: f32 = 4e-6;

/// The shape's box relative to its position, with room for rounding.
#[inline(always)]
pub(crate) fn loose_extent<D: Space>(shape: &D::Shape, pose: &D::Pose) -> Aabb<D::Vector> {
    D::extent(shape, pose).grown(ROUNDING * D::reach(shape))
}

/// Refuses a number that is not finite or is past the limit.
pub(crate) fn check_number(name: &str, value: f32) -> Result<(), Error> {
    if !value.is_finite() {
        return Err(error(ErrorKind::NotFinite, format_args!("{name} is {value}; it must be finite")));
    }
    if value.abs() > MAX_COORDINATE {
        let limit = MAX_COORDINATE;
        return Err(error(
            ErrorKind::LimitExceeded,
            format_args!("{name} is {value:e}; the limit is {limit:e} either way"),
        ));
    }
    Ok(())
}

pub(crate) fn check_vector<V: Vector>(name: &str, vector: V) -> Result<(), Error> {
    (0..V::AXES).try_for_each(|k| check_number(name, vector[k]))
}

/// The unit vector along a direction that the game gave.
pub(crate) fn check_direction<V: Vector>(name: &str, vector: V) -> Result<V, Error> {
    check_vector(name, vector)?;
    vector.direction().ok_or_else(|| error(ErrorKind::InvalidValue, format_args!("{name} is zero; give a direction")))
}
