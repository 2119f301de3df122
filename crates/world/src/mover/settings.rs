use super::figure::widen;
use super::slopes::Slopes;
use crate::bodies::Collider;
use crate::space::{check_direction, check_number};
use crate::{BodyId, Exclusions, Space};
use core::f32::consts::FRAC_PI_2;
use glam::DVec3;
use raak_broad::Layers;
use raak_narrow::internal::{Vector, error};
use raak_narrow::{Error, ErrorKind};

/// How a body moves in [`World::move_and_slide`](crate::World::move_and_slide).
///
/// The default has +y up, walks on slopes of up to 47 degrees and over tiny lips, is blocked by everything solid that the body collides
/// with, and holds no length, so it suits any unit. A move refuses a setting that is negative or not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover<D: Space> {
    up: Option<D::Vector>,
    max_slope: f32,
    /// The cosine of that.
    min_rise: f32,
    is_slippery: bool,
    blocked_by: u32,
    ignored_layers: u32,
    ignored: Exclusions,
    pub(super) skin: Option<f32>,
    pub(super) snap: Option<f32>,
    pub(super) max_ease: Option<f32>,
    pub(super) step_height: Option<f32>,
    pub(super) corner_nudge: f32,
    pub(super) ledge_nudge: f32,
    pub(super) drops_through: bool,
    pub(super) tick_length: Option<f32>,
}

impl<D: Space> Default for Mover<D> {
    fn default() -> Self {
        Self {
            up: Some(D::Vector::unit(1)),
            // Slopes that are drawn by hand at 45 degrees come out a little steeper.
            max_slope: 47f32.to_radians(),
            min_rise: 0.681_998_4,
            is_slippery: false,
            blocked_by: u32::MAX,
            ignored_layers: 0,
            ignored: Exclusions::default(),
            skin: None,
            snap: None,
            max_ease: None,
            step_height: None,
            corner_nudge: 0.0,
            ledge_nudge: 0.0,
            drops_through: false,
            tick_length: None,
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
        Self { max_slope: radians, min_rise: libm::cosf(radians), ..self }
    }

    /// Whether the body slides down floors under its own fall, as on ice. It is still grounded on them.
    #[must_use]
    pub fn slippery(self, is_slippery: bool) -> Self {
        Self { is_slippery, ..self }
    }

    /// Lets only members of these layers block. The body passes through the others, which are still reported.
    #[must_use]
    pub fn blocked_by(self, layers: u32) -> Self {
        Self { blocked_by: layers, ..self }
    }

    /// Leaves out whatever is on any of these layers, a bit mask: the move neither tests nor lists it. Calls add up.
    #[must_use]
    pub fn ignoring_layers(self, layers: u32) -> Self {
        Self { ignored_layers: self.ignored_layers | layers, ..self }
    }

    /// Leaves a body out in the same way. Calls add up, as those of [`Filter::excluding`](crate::Filter::excluding) do.
    #[must_use]
    pub fn ignoring(self, body: BodyId) -> Self {
        Self { ignored: self.ignored.with(body.to_bits()), ..self }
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

    /// Lets a grounded body walk up ledges of up to this height; by default, a sixteenth of its width.
    #[must_use]
    pub fn step_height(self, height: f32) -> Self {
        Self { step_height: Some(height), ..self }
    }

    /// Shifts the body by up to this distance to get it past the corner of a ceiling, or of any wall if there is no up;
    /// 0 by default. Keep it below half the body's width.
    #[must_use]
    pub fn corner_nudge(self, distance: f32) -> Self {
        Self { corner_nudge: distance, ..self }
    }

    /// Lifts a body in the air onto a ledge that its feet miss by up to this height; 0 by default.
    #[must_use]
    pub fn ledge_nudge(self, height: f32) -> Self {
        Self { ledge_nudge: height, ..self }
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

    /// Sets the length of a tick in the unit of time of the game's velocities, for [`Moved::bounce`](crate::Moved::bounce).
    #[must_use]
    pub fn tick_length(self, time: f32) -> Self {
        Self { tick_length: Some(time), ..self }
    }

    /// Whether a grounded body whose move has this rise stays on a floor that falls away.
    #[inline]
    pub(super) fn follows_floor(&self, rise: f64) -> bool {
        self.snap.map_or(rise < 0.0, |distance| distance > 0.0 && rise <= 0.0)
    }

    /// The layers on which a body with these may meet something.
    #[inline]
    pub(super) fn layers_for(&self, own: Layers) -> u32 {
        own.collides_with() & !self.ignored_layers
    }

    #[inline]
    pub(super) fn ignores(&self, body: BodyId, layers: Layers) -> bool {
        layers.member_of() & self.ignored_layers != 0 || self.ignored.contains(body.to_bits())
    }

    #[inline]
    pub(super) fn is_blocked_by(&self, collider: &Collider<'_, D>) -> bool {
        collider.is_solid() && (self.blocked_by == u32::MAX || collider.layers.member_of() & self.blocked_by != 0)
    }

    /// Refuses bad settings.
    #[inline]
    pub(super) fn check(&self) -> Result<Slopes, Error> {
        check_length("skin", self.skin.unwrap_or(0.0))?;
        check_length("snap distance", self.snap.unwrap_or(0.0))?;
        check_length("max ease", self.max_ease.unwrap_or(0.0))?;
        check_length("step height", self.step_height.unwrap_or(0.0))?;
        check_length("ledge nudge", self.ledge_nudge)?;
        check_length("corner nudge", self.corner_nudge)?;
        if let Some(time) = self.tick_length.filter(|time| !(time.is_normal() && *time > 0.0)) {
            return Err(error(ErrorKind::InvalidValue, format_args!("tick length is {time}; use a time above 0")));
        }
        if !(0.0..=FRAC_PI_2).contains(&self.max_slope) {
            check_number("max slope", self.max_slope)?;
            let message = format_args!("max slope is {}; use radians from 0 to π/2", self.max_slope);
            return Err(error(ErrorKind::InvalidValue, message));
        }
        let up = match self.up {
            Some(up) if up != D::Vector::unit(1) => widen(check_direction("up", up)?).normalize(),
            Some(_) => DVec3::Y,
            None => DVec3::ZERO,
        };
        // A slope that was drawn at the limit is walkable however its corners were rounded.
        Ok(Slopes { up, min_rise: f64::from(self.min_rise - 1e-4).max(1e-3), is_slippery: self.is_slippery })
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
