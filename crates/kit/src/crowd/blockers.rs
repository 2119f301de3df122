//! Which bodies are members of a crowd, and which block it.

use raak_narrow::internal::Placed;
use raak_world::{BodyHit, Candidate, Filter, Record, Space, World};

/// The layers of the crowd, and of what else blocks it.
#[derive(Clone, Copy)]
pub(super) struct Blockers {
    pub crowd: u32,
    pub walls: u32,
}

impl Blockers {
    #[inline]
    pub fn is_member<D: Space>(self, body: &Record<'_, D>) -> bool {
        body.layers().member_of() & self.crowd != 0 && !body.is_fixed()
    }

    /// Passes all blockers, and members too.
    pub fn filter(self) -> Filter {
        Filter::default().layers(self.crowd | self.walls).solids_only()
    }

    pub fn blocks<D: Space>(self, member: &Record<'_, D>, other: &Record<'_, D>, part: Candidate) -> bool {
        let is_named = part.layers().member_of() & self.walls != 0 || other.is_fixed();
        is_named && !self.is_member(other) && !member.is_exempt_from(other)
    }

    pub fn first_hit<D: Space>(self, world: &World<D>, member: &Record<'_, D>, delta: D::Vector) -> Option<BodyHit<D>> {
        let blocks = |part: Candidate| world.record(part.body()).is_some_and(|other| self.blocks(member, &other, part));
        world.cast_shape_with(member.shape(), at_start(member).pose, delta, self.filter().heeding_one_way(), blocks)
    }
}

/// A body's shape where it was at the last step, turned as it is now.
#[inline]
pub(super) fn at_start<'a, D: Space>(body: &Record<'a, D>) -> Placed<'a, D> {
    Placed::whole(body.shape(), D::with_position(&body.pose(), D::position(&body.previous_pose())))
}
