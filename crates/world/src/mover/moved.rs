use super::figure::{round, widen};
use super::slopes::{Cone, Slopes};
use super::{MoveHit, Response};
use crate::Space;
use glam::DVec3;
use smallvec::SmallVec;

pub(super) type Hits<D> = SmallVec<[MoveHit<D>; 8]>;

/// Where a move ended and what it met, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Moved<D: Space> {
    pub(super) position: D::Vector,
    pub(super) hits: Hits<D>,
    pub(super) floor: Option<MoveHit<D>>,
    pub(super) floor_motion: D::Vector,
    pub(super) floor_turn: f32,
    pub(super) wall: Option<D::Vector>,
    pub(super) is_under_ceiling: bool,
    pub(super) is_crushed: bool,
    pub(super) is_cut_short: bool,
    pub(super) slopes: Slopes,
    pub(super) delta: D::Vector,
    pub(super) tick_length: Option<f32>,
}

impl<D: Space> Moved<D> {
    #[inline(always)]
    pub(super) fn new(slopes: Slopes) -> Self {
        let (position, floor, floor_motion, floor_turn, wall, delta) = Default::default();
        let (hits, is_under_ceiling, is_crushed, is_cut_short) = (Hits::new(), false, false, false);
        Self {
            position,
            hits,
            floor,
            floor_motion,
            floor_turn,
            wall,
            is_under_ceiling,
            is_crushed,
            is_cut_short,
            slopes,
            delta,
            tick_length: None,
        }
    }

    /// Where the body ended.
    pub fn position(&self) -> D::Array {
        self.position.into()
    }

    /// What pushed it, blocked it or was passed through, in order.
    ///
    /// Every bounce is listed. A face that the body slides on is listed once between bounces.
    pub fn hits(&self) -> &[MoveHit<D>] {
        &self.hits
    }

    /// Whether it ended on a floor, or held up by steep slopes together.
    pub fn is_grounded(&self) -> bool {
        self.floor.is_some()
    }

    /// What it ended on.
    pub fn floor(&self) -> Option<MoveHit<D>> {
        self.floor
    }

    /// How far the floor under its feet has moved in this tick; zero if it is not grounded.
    pub fn floor_motion(&self) -> D::Array {
        self.floor_motion.into()
    }

    /// How far that floor has turned in this tick, in radians: from x towards y in the plane, and about up in space.
    pub fn floor_turn(&self) -> f32 {
        self.floor_turn
    }

    /// Whether it ended touching something that is neither floor nor ceiling.
    pub fn is_at_wall(&self) -> bool {
        self.wall.is_some()
    }

    /// The unit vector out of the nearest wall that it ended touching.
    pub fn wall_normal(&self) -> Option<D::Array> {
        self.wall.map(Into::into)
    }

    /// Whether it ended touching a ceiling.
    pub fn is_under_ceiling(&self) -> bool {
        self.is_under_ceiling
    }

    /// Whether something overlaps it by more than the skin, and something else bars the way out.
    pub fn is_crushed(&self) -> bool {
        self.is_crushed
    }

    /// Whether the rest of the move was given up after 256 hits.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The velocity for the next tick: what is left of `velocity` after each hit's [`Response`].
    ///
    /// A floor takes away the fall and leaves the horizontal part as it is. No wall or steep slope adds upward speed.
    pub fn slide(&self, velocity: impl Into<D::Array>) -> D::Array {
        let (mut velocity, mut cone) = (widen(D::Vector::from(velocity.into())), Cone::default());
        let pace = self.pace(velocity);
        let mut has_landed = self.floor.is_some_and(|floor| floor.response == Response::Slide);
        for hit in &self.hits {
            match hit.response {
                Response::Stop => return D::Array::default(),
                Response::Bounce => {
                    velocity = hit.rebound(velocity, 1.0, pace);
                    cone.planes.clear();
                }
                Response::Slide if hit.is_floor && !self.slopes.is_slippery => has_landed = true,
                Response::Slide => _ = cone.add(widen(hit.normal).normalize()),
                Response::Pass => {}
            }
        }
        if has_landed && !self.slopes.is_slippery && self.slopes.rise(velocity) <= 0.0 {
            cone.planes.truncate(cone.planes.inline_size() - 2);
            cone.add(self.slopes.up);
            velocity = self.slopes.horizontal(velocity);
        }
        round::<D::Vector>(self.slopes.allow(velocity, &mut cone, self.slopes.rise(velocity) <= 0.0 && has_landed).0)
            .into()
    }

    /// `velocity` reflected by each hit that blocked. A `restitution` of 1 keeps all the speed into a surface, and 0 none.
    ///
    /// A surface that moves throws the body, by its [`surface_motion`](MoveHit::surface_motion). That is a way in one
    /// tick. For a velocity in another unit, give [`Mover::tick_length`](crate::Mover::tick_length); without it, the unit
    /// is read from a velocity that is a multiple of the move's delta.
    pub fn bounce(&self, velocity: impl Into<D::Array>, restitution: f32) -> D::Array {
        let blocking = self.hits.iter().filter(|hit| hit.response != Response::Pass);
        let velocity = widen(D::Vector::from(velocity.into()));
        let pace = self.pace(velocity);
        round::<D::Vector>(blocking.fold(velocity, |velocity, hit| hit.rebound(velocity, restitution.into(), pace)))
            .into()
    }

    /// The ticks in the velocity's unit of time.
    fn pace(&self, velocity: DVec3) -> f64 {
        let delta = widen(self.delta);
        let multiple = velocity.dot(delta) / delta.length_squared();
        let is_multiple =
            multiple > 0.0 && (delta * multiple).distance_squared(velocity) <= 1e-8 * velocity.length_squared();
        self.tick_length.map_or(if is_multiple { multiple } else { 1.0 }, |time| f64::from(time).recip())
    }
}

impl<D: Space> MoveHit<D> {
    /// The velocity reflected as the surface sees it.
    fn rebound(&self, velocity: DVec3, restitution: f64, pace: f64) -> DVec3 {
        let surface = widen(self.surface_motion) * pace;
        reflected(velocity - surface, widen(self.normal).normalize(), restitution) + surface
    }
}

/// A vector that leaves the surface stays as it is.
pub(super) fn reflected(vector: DVec3, normal: DVec3, restitution: f64) -> DVec3 {
    let inward = vector.dot(normal);
    if inward < 0.0 { vector - normal * (inward * (1.0 + restitution)) } else { vector }
}
