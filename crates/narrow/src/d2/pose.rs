use super::math::{cos_sin, length, unrotate};
use crate::check::Shown;
use crate::error::error;
use crate::tolerance::EPSILON;
use crate::tolerance::plane::UNIT_ROTATION;
use crate::{Error, ErrorKind, check};
use core::f64::consts::{FRAC_2_PI, FRAC_PI_2};
use glam::{DVec2, Vec2};

/// A position and a rotation. Any point converts into a pose that is not turned.
///
/// Building one never fails. A world refuses a pose that is not finite, is past the limit or has a zero rotation, and
/// a test between two shapes finds nothing there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(crate) position: Vec2,
    pub(crate) rotation: Vec2,
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: Vec2::X };

    /// Turned by `radians` from +x towards +y. Quarter turns come out exact.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, radians: f32) -> Self {
        Self { position: position.into().into(), rotation: rotation_of(radians) }
    }

    /// Turned so that +x points along `[cos, sin]`, which is normalised unless its length is 1 within rounding.
    #[inline]
    pub fn from_cos_sin(position: impl Into<[f32; 2]>, cos_sin: impl Into<[f32; 2]>) -> Self {
        let rotation = Vec2::from(cos_sin.into());
        let rotation = if is_unit(rotation) { rotation } else { normalised(rotation) };
        Self { position: position.into().into(), rotation }
    }

    /// Where the shape's origin is.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position.into()
    }

    /// The cosine and sine of the rotation.
    #[inline]
    pub fn cos_sin(&self) -> [f32; 2] {
        self.rotation.into()
    }

    /// The rotation in radians, from -π to π.
    pub fn angle(&self) -> f32 {
        libm::atan2f(self.rotation.y, self.rotation.x)
    }

    /// A point of the shape's frame, in world space.
    #[inline]
    pub fn to_world(&self, local: impl Into<[f32; 2]>) -> [f32; 2] {
        (self.position + self.rotation.rotate(local.into().into())).into()
    }

    /// A point of world space, in the shape's frame.
    #[inline]
    pub fn to_local(&self, world: impl Into<[f32; 2]>) -> [f32; 2] {
        unrotate(self.rotation, Vec2::from(world.into()) - self.position).into()
    }

    /// Whether it turns by whole quarters.
    #[inline]
    pub(crate) fn is_square(&self) -> bool {
        (self.rotation.x == 0.0) | (self.rotation.y == 0.0)
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        check::is_in_range(self.position) & is_unit(self.rotation)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_valid() { Ok(()) } else { Err(self.fault()) }
    }

    #[cold]
    fn fault(self) -> Error {
        check::point("position", self.position).err().unwrap_or_else(|| {
            let kind = if self.rotation.is_finite() { ErrorKind::InvalidValue } else { ErrorKind::NotFinite };
            let shown = Shown(self.rotation);
            error(kind, format_args!("rotation is {shown}; use a finite angle, or a cosine and sine of length 1"))
        })
    }

    /// The angle of the shorter turn to `other`.
    pub(crate) fn angle_to(&self, other: &Self) -> f64 {
        let (from, to) = (self.rotation.as_dvec2(), other.rotation.as_dvec2());
        libm::atan2(from.perp_dot(to) + 0.0, from.dot(to))
    }

    pub(crate) fn interpolate(&self, end: &Self, time: f32) -> Self {
        if time <= 0.0 || time >= 1.0 {
            return if time <= 0.0 { *self } else { *end };
        }
        let position = self.position + (end.position - self.position) * time;
        if self.rotation == end.rotation {
            return Self { position, ..*self };
        }
        let rotation = cos_sin(self.angle_to(end) * f64::from(time)).rotate(self.rotation.as_dvec2());
        Self::from_cos_sin(position, rotation.as_vec2())
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<P: Into<[f32; 2]>> From<P> for Pose {
    #[inline]
    fn from(position: P) -> Self {
        Self { position: position.into().into(), rotation: Vec2::X }
    }
}

#[inline]
fn is_unit(rotation: Vec2) -> bool {
    (rotation.length_squared() - 1.0).abs() <= UNIT_ROTATION
}

/// A rotation with no direction is kept, so that the error can name it.
#[cold]
fn normalised(rotation: Vec2) -> Vec2 {
    let unit = (rotation.as_dvec2() / length(rotation.as_dvec2())).as_vec2();
    if unit.is_finite() { unit } else { rotation }
}

/// The cosine and sine, from sums and products alone, so that every target gives the same bits.
#[inline]
fn rotation_of(radians: f32) -> Vec2 {
    const QUARTERS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    /// Adding this rounds to a whole number, and leaves that in the lowest bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let quarters = f64::from(radians) * FRAC_2_PI;
    if !(..1e5).contains(&quarters.abs()) {
        return rotation_of_many_turns(radians);
    }
    let rest = quarters - ((quarters + ROUNDER) - ROUNDER);
    let is_quarter_turn = (quarters.abs() < 17.0) & (rest.abs() <= EPSILON * quarters.abs());
    let angle = if is_quarter_turn { 0.0 } else { rest * FRAC_PI_2 };
    // Within an eighth of a turn, these terms of the two series leave less than a hundredth of the last place.
    let (square, term) = (angle * angle, |cos: f64, sin: f64| DVec2::new(1.0 / cos, 1.0 / sin));
    let fourth = square * square;
    let series = (DVec2::ONE - term(2.0, 6.0) * square)
        + (term(24.0, 120.0) - term(720.0, 5040.0) * square) * fourth
        + (term(40_320.0, 362_880.0) - term(3_628_800.0, 39_916_800.0) * square) * (fourth * fourth);
    let whole = QUARTERS[(quarters + ROUNDER).to_bits() as usize % 4];
    whole.rotate((series * DVec2::new(1.0, angle)).as_vec2()) + Vec2::ZERO
}

#[cold]
fn rotation_of_many_turns(radians: f32) -> Vec2 {
    cos_sin(radians.into()).as_vec2()
}
