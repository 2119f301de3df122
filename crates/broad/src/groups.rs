//! Sorts ids into groups that get grids of their own, so that layers that never meet are never compared.

use crate::Layers;

pub(crate) const GROUPS: usize = 16;
/// Everything that moves and meets its own kind. One grid pairs these faster than several would.
const SOCIABLE: usize = 0;
/// Whatever is left when the other groups are taken.
const OTHER_MOVING: usize = 1;
const OTHER_FIXED: usize = 2;

/// All that decides whether two ids may pair.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Role {
    pub layers: Layers,
    pub fixed: bool,
}

impl Role {
    pub fn meets(self, other: Self) -> bool {
        self.layers.meets(other.layers) && !(self.fixed && other.fixed)
    }
}

/// What holds for every member of a group.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Group {
    members: u32,
    /// The union of the members' layers.
    pub role: Role,
    /// The layers that all members collide with.
    all_collide_with: u32,
    /// Whether the members' layers differ.
    mixed: bool,
    /// Whether a member is on no layer.
    has_outcast: bool,
}

impl Group {
    /// Whether every member has this role.
    #[inline]
    pub fn is_all(&self, role: Role) -> bool {
        self.members == 0 || (!self.mixed && self.role == role)
    }

    #[inline]
    pub fn join(&mut self, role: Role) {
        if self.members == 0 {
            *self = Self { role, all_collide_with: u32::MAX, ..Self::default() };
        }
        self.members += 1;
        self.mixed |= self.role != role;
        self.has_outcast |= role.layers.member_of() == 0;
        self.all_collide_with &= role.layers.collides_with();
        self.role.layers = self.role.layers.union(role.layers);
    }

    /// Whether two groups that meet still need each pair's layers checked.
    pub fn needs_layer_check(&self, other: &Self) -> bool {
        let accepts = |a: &Self, b: &Self| !b.has_outcast && b.role.layers.member_of() & !a.all_collide_with == 0;
        (self.mixed || other.mixed) && !(accepts(self, other) && accepts(other, self))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups(pub [Group; GROUPS]);

impl Groups {
    /// The group for a new member.
    #[inline]
    pub fn choose(&self, role: Role) -> usize {
        if role.meets(role) { SOCIABLE } else { self.own_group(role) }
    }

    pub fn leave(&mut self, group: usize) {
        self.0[group].members -= 1;
    }

    fn own_group(&self, role: Role) -> usize {
        let own = || OTHER_FIXED + 1..GROUPS;
        own()
            .find(|&g| self.0[g].members > 0 && self.0[g].role == role)
            .or_else(|| own().find(|&g| self.0[g].members == 0))
            .unwrap_or(if role.fixed { OTHER_FIXED } else { OTHER_MOVING })
    }
}
