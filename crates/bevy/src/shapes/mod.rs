//! Bevy's primitives as raak's shapes.

mod d2;
mod d3;
mod outline;

use crate::space::Space;
use bevy_math::Vec2;
use raak::{Error, ErrorKind};
use raak_narrow::internal::error;
use std::f32::consts::TAU;

/// What a shape can be made from: a `Shape`, a `Result` of one, or one of Bevy's bounded primitives.
///
/// Circles, spheres, capsules and cylinders stay round. Other curves become edges, within about a thousandth of their
/// radius.
pub trait IntoShape<D: Space> {
    /// The shape, or why there is none.
    fn into_shape(self) -> Result<D::Shape, Error>;
}

/// Implements [`IntoShape`] for each type by an expression.
macro_rules! conversions {
    ($dimension:ty => $shape:ty; $($name:ident: $type:ty => $body:expr;)*) => {$(
        impl $crate::IntoShape<$dimension> for $type {
            fn into_shape(self) -> Result<$shape, raak::Error> {
                let $name = self;
                $body
            }
        }
    )*};
}
use conversions;

/// Edges on a whole circle, which keeps them within a thousandth of its radius.
const STEPS: u16 = 72;

/// Refuses a size that is negative, not finite or past raak's limit.
fn size(name: &str, value: f32) -> Result<f32, Error> {
    let kind = match value {
        0.0..=raak::MAX_COORDINATE => return Ok(value),
        _ if !value.is_finite() => ErrorKind::NotFinite,
        ..0.0 => ErrorKind::InvalidValue,
        _ => ErrorKind::LimitExceeded,
    };
    Err(error(kind, format_args!("{name} is {value}; use 0 to {:e}", raak::MAX_COORDINATE)))
}

/// Points round a circle, the first on +x.
fn circle(name: &str, radius: f32) -> Result<Vec<Vec2>, Error> {
    let radius = size(name, radius)?;
    Ok((0..STEPS).map(|k| radius * direction(TAU * f32::from(k) / f32::from(STEPS))).collect())
}

/// By raak's sine, since Bevy's is the platform's.
fn direction(radians: f32) -> Vec2 {
    raak::Pose::new(Vec2::ZERO, radians).cos_sin().into()
}
