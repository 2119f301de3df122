use super::slopes::Slopes;
use crate::Space;
use crate::space::{check_direction, check_number};
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use raak_narrow::internal::{Vector, error, sqrt};
use raak_narrow::{Error, ErrorKind};

/// How a body moves in [`World::move_and_slide`](crate::World::move_and_slide).
///
/// The default has +y up, walks on slopes of up to 45 degrees, is blocked by everything solid that the body collides
/// with, and holds no length, so it suits any unit. A move refuses a setting that is negative or not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover<D: Space> {
    up: Option<D::Vector>,
    max_slope: f32,
    /// The cosine of that.
    least_level: f32,
    pub(super) blocked_by: u32,
    pub(super) skin: Option<f32>,
    snap: Option<f32>,
    pub(super) max_ease: Option<f32>,
    pub(super) step_height: f32,
    pub(super) corner_nudge: f32,
    pub(super) drops_through: bool,
}

impl<D: Space> Default for Mover<D> {
    fn default() -> Self {
        Self {
            up: Some(D::Vector::unit(1)),
            max_slope: FRAC_PI_4,
            least_level: core::f32::consts::FRAC_1_SQRT_2,
            blocked_by: u32::MAX,
            skin: None,
            snap: None,
            max_ease: None,
            step_height: 0.0,
            corner_nudge: 0.0,
            drops_through: false,
        }
    }
}

impl<D: Space> Mover<D> {
    /// A mover with no up: every surface is a wall, and the body is never grounded or carried.
    pub fn top_down() -> Self {
        Self { up: None, ..Self::default() }
    }

    /// Sets which way is up, in world space. Any length but 0 will do.
    #[must_use]
    pub fn up(self, direction: impl Into<D::Array>) -> Self {
        Self { up: Some(direction.into().into()), ..self }
    }

    /// Sets the steepest slope that is a floor, from 0 to π/2. Ceilings have the same limit.
    #[must_use]
    pub fn max_slope(self, radians: f32) -> Self {
        Self { max_slope: radians, least_level: libm::cosf(radians), ..self }
    }

    /// Lets only members of these layers block. The body passes through the others, which are still reported.
    #[must_use]
    pub fn blocked_by(self, layers: u32) -> Self {
        Self { blocked_by: layers, ..self }
    }

    /// Sets the skin: the body slips past a lip lower than this, and touches what is within twice this.
    ///
    /// By default it is 1/8192 of the body's width. It is at most 1/16 of that width, but never less than the rounding
    /// of the body's position.
    #[must_use]
    pub fn skin(self, thickness: f32) -> Self {
        Self { skin: Some(thickness), ..self }
    }

    /// Keeps a grounded body that does not move up on any floor within this distance below it; 0 turns that off.
    ///
    /// By default a body that moves down at all follows every walkable slope, and steps down as far as it steps up.
    #[must_use]
    pub fn snap_to_floor(self, distance: f32) -> Self {
        Self { snap: Some(distance), ..self }
    }

    /// Lets a grounded body walk up ledges of up to this height; 0 by default.
    #[must_use]
    pub fn step_height(self, height: f32) -> Self {
        Self { step_height: height, ..self }
    }

    /// Shifts the body by up to this distance to get it past the corner of a ceiling, or of any wall if there is no up;
    /// 0 by default. Keep it below half the body's width.
    #[must_use]
    pub fn corner_nudge(self, distance: f32) -> Self {
        Self { corner_nudge: distance, ..self }
    }

    /// Limits how far one move eases a body out of what it starts in; by default, half its width.
    #[must_use]
    pub fn max_ease(self, distance: f32) -> Self {
        Self { max_ease: Some(distance), ..self }
    }

    /// Whether to fall through one-way floors. One move that takes the body into a floor is enough.
    #[must_use]
    pub fn drop_through(self, drops_through: bool) -> Self {
        Self { drops_through, ..self }
    }

    /// How far down a body that has left the ground looks for it, having asked for `delta` and made `made`.
    pub(super) fn snap_distance(
        &self,
        slopes: &Slopes<D::Vector>,
        delta: D::Vector,
        made: D::Vector,
        skin: f32,
    ) -> f32 {
        let rounding = 4.0 * skin;
        // A body that follows a slope up overshoots its crest.
        let overshoot = slopes.rise(made).max(0.0);
        match self.snap {
            _ if slopes.rise(delta) > 0.0 => 0.0,
            Some(0.0) => 0.0,
            Some(distance) => distance + overshoot + rounding,
            None if slopes.rise(delta) == 0.0 => rounding,
            None => {
                let steepness = sqrt(1.0 - slopes.least_level * slopes.least_level) / slopes.least_level;
                slopes.level(made).length() * steepness.min(4.0) + self.step_height + overshoot + rounding
            }
        }
    }

    /// Refuses bad settings.
    #[inline]
    pub(super) fn check(&self) -> Result<Slopes<D::Vector>, Error> {
        check_length("skin", self.skin.unwrap_or(0.0))?;
        check_length("snap distance", self.snap.unwrap_or(0.0))?;
        check_length("max ease", self.max_ease.unwrap_or(0.0))?;
        check_length("step height", self.step_height)?;
        check_length("corner nudge", self.corner_nudge)?;
        if !(0.0..=FRAC_PI_2).contains(&self.max_slope) {
            check_number("max slope", self.max_slope)?;
            let message = format_args!("max slope is {}; use radians from 0 to π/2", self.max_slope);
            return Err(error(ErrorKind::InvalidValue, message));
        }
        let up = match self.up {
            Some(up) if up != D::Vector::unit(1) => check_direction("up", up)?,
            up => up.unwrap_or(D::Vector::ZERO),
        };
        // A slope that was drawn at the limit is walkable however its corners were rounded.
        Ok(Slopes { up, least_level: (self.least_level - 1e-4).max(1e-3) })
    }
}

#[inline]
fn check_length(name: &str, value: f32) -> Result<(), Error> {
    if (0.0..=raak_narrow::MAX_COORDINATE).contains(&value) {
        return Ok(());
    }
    check_number(name, value)?;
    Err(error(ErrorKind::InvalidValue, format_args!("{name} is {value}; use 0 or more")))
}
