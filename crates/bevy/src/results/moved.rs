use super::MoveHit;
use crate::space::Space;

/// Where a character's move ended and what it met, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Moved<D: Space> {
    /// `None` for a character that had no size, and so stayed where it was.
    pub(crate) made: Option<raak_world::Moved<D>>,
    pub(crate) position: D::Array,
    pub(crate) floor_motion: D::Array,
    pub(crate) floor_turn: f32,
}

macro_rules! states {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> bool {
            self.made.as_ref().is_some_and(|made| made.$name())
        }
    )*};
}

impl<D: Space> Moved<D> {
    pub(crate) fn new(made: raak_world::Moved<D>) -> Self {
        let (position, floor_motion, floor_turn) = (made.position(), made.floor_motion(), made.floor_turn());
        Self { made: Some(made), position, floor_motion, floor_turn }
    }

    pub(crate) fn still(position: D::Array) -> Self {
        Self { made: None, position, floor_motion: D::truncate(bevy_math::Vec3::ZERO), floor_turn: 0.0 }
    }

    /// Where it ended.
    pub fn position(&self) -> D::Vec {
        self.position.into()
    }

    /// How far the floor under its feet has moved in a tick; zero if it is not grounded.
    pub fn floor_motion(&self) -> D::Vec {
        self.floor_motion.into()
    }

    /// How far that floor has turned, in radians: about z in the plane, and about up in space.
    pub fn floor_turn(&self) -> f32 {
        self.floor_turn
    }

    states! {
        /// Whether it ended on a floor, or at rest between steep slopes.
        is_grounded;
        /// Whether it ended touching something that is neither floor nor ceiling.
        is_at_wall;
        /// Whether it ended touching a ceiling.
        is_under_ceiling;
        /// Whether something overlaps it by more than the skin, and something else bars the way out.
        is_crushed;
        /// Whether the rest of the move was given up after too many hits.
        is_cut_short;
    }

    /// What pushed it, blocked it or was passed through, in order.
    pub fn hits(&self) -> impl ExactSizeIterator<Item = MoveHit<D>> {
        self.made.as_ref().map_or(&[][..], |made| made.hits()).iter().copied().map(MoveHit)
    }

    /// What it ended on.
    pub fn floor(&self) -> Option<MoveHit<D>> {
        self.made.as_ref()?.floor().map(MoveHit)
    }

    /// The unit vector out of the nearest wall that it ended touching.
    pub fn wall_normal(&self) -> Option<D::Vec> {
        self.made.as_ref()?.wall_normal().map(Into::into)
    }

    /// The velocity for the next tick: what is left of `velocity` after each hit's [`Response`](crate::Response).
    pub fn slide(&self, velocity: D::Vec) -> D::Vec {
        self.made.as_ref().map_or(velocity, |made| made.slide(velocity).into())
    }

    /// `velocity` reflected by each hit that blocked. A `restitution` of 1 keeps all the speed, and 0 none.
    pub fn bounce(&self, velocity: D::Vec, restitution: f32) -> D::Vec {
        self.made.as_ref().map_or(velocity, |made| made.bounce(velocity, restitution).into())
    }
}
