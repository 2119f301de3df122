use super::planes::{Plane, Planes};
use super::slopes::Slopes;
use super::{MoveHit, Response};
use crate::Space;
use raak_narrow::internal::Vector;
use smallvec::SmallVec;

pub(super) type Hits<D> = SmallVec<[MoveHit<D>; 8]>;

/// Where a move ended and what it met, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Moved<D: Space> {
    pub(super) position: D::Vector,
    pub(super) hits: Hits<D>,
    pub(super) floor: Option<MoveHit<D>>,
    pub(super) floor_motion: D::Vector,
    pub(super) wall: Option<D::Vector>,
    pub(super) is_under_ceiling: bool,
    pub(super) is_crushed: bool,
    pub(super) is_cut_short: bool,
    pub(super) slopes: Slopes<D::Vector>,
}

impl<D: Space> Moved<D> {
    /// Where the body ended.
    pub fn position(&self) -> D::Array {
        self.position.into()
    }

    /// What pushed it, blocked it or was passed through, in order. One face of one body is listed once.
    pub fn hits(&self) -> &[MoveHit<D>] {
        &self.hits
    }

    /// Whether it ended on a floor, or at rest between steep slopes.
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
    /// A floor takes away the fall and leaves the level part as it is. No wall adds upward speed.
    pub fn slide(&self, velocity: impl Into<D::Array>) -> D::Array {
        let (mut velocity, mut walls) = (D::Vector::from(velocity.into()), Planes::new(self.slopes, false));
        let mut has_landed = self.floor.is_some_and(|floor| floor.response == Response::Slide);
        for hit in &self.hits {
            match hit.response {
                Response::Stop => return D::Vector::ZERO.into(),
                Response::Bounce => velocity = reflected(velocity, hit.normal, 1.0),
                Response::Slide if hit.is_floor => has_landed = true,
                Response::Slide => _ = walls.add(Plane { normal: hit.normal, is_floor: false }),
                Response::Pass => {}
            }
        }
        if has_landed && self.slopes.rise(velocity) <= 0.0 {
            walls.add(Plane { normal: self.slopes.up, is_floor: true });
        }
        walls.allow(velocity).into()
    }

    /// `velocity` reflected by each hit that blocked. A `restitution` of 1 keeps all the speed into a surface, and 0 none.
    pub fn bounce(&self, velocity: impl Into<D::Array>, restitution: f32) -> D::Array {
        let blocking = self.hits.iter().filter(|hit| hit.response != Response::Pass);
        blocking.fold(velocity.into().into(), |velocity, hit| reflected(velocity, hit.normal, restitution)).into()
    }
}

/// A vector that leaves the surface stays as it is.
pub(super) fn reflected<V: Vector>(vector: V, normal: V, restitution: f32) -> V {
    let inward = vector.dot(normal);
    if inward < 0.0 { vector - normal * (inward * (1.0 + restitution)) } else { vector }
}
