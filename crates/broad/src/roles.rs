//! What each id may pair with. Ids are sorted into groups that get grids of their own, so that layers that never meet
//! are never compared.

use crate::Layers;
use crate::buffer::make_room;
use alloc::vec::Vec;

/// All that moves and meets its own kind. One grid pairs these faster than several would.
const SOCIABLE: u8 = 0;
/// All that meets nothing, and is there only for queries.
const INERT: u8 = 1;
/// The rest go by their lowest layer, and by whether they are fixed. Bodies on one layer that leaves itself out then
/// never meet within a group, however many such layers there are.
const BY_LAYER: u8 = 2;
pub(crate) const GROUPS: usize = BY_LAYER as usize + 64;
const NO_GROUP: u8 = u8::MAX;

/// All that decides whether two ids may pair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Role {
    pub layers: Layers,
    pub fixed: bool,
}

#[doc(hidden)]
impl Role {
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.layers.meets(other.layers) && !(self.fixed && other.fixed)
    }

    #[inline]
    fn group(self) -> u8 {
        match <[u32; 2]>::from(self.layers) {
            [0, _] | [_, 0] => INERT,
            _ if self.meets(self) => SOCIABLE,
            [member_of, _] => BY_LAYER + 2 * member_of.trailing_zeros() as u8 + u8::from(self.fixed),
        }
    }
}

/// What holds for all of a set of ids of one group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shared {
    /// Their layers together.
    pub union: Role,
    all_collide_with: u32,
    pub is_mixed: bool,
    is_inert: bool,
}

impl Shared {
    pub fn of(role: Role) -> Self {
        Self {
            union: role,
            all_collide_with: role.layers.collides_with(),
            is_mixed: false,
            is_inert: role.group() == INERT,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, layers: Layers) {
        self.is_mixed |= self.union.layers != layers;
        self.union.layers = self.union.layers.union(layers);
        self.all_collide_with &= layers.collides_with();
    }

    pub fn meets(&self, other: &Self) -> bool {
        !self.is_inert && !other.is_inert && self.union.meets(other.union)
    }

    /// Whether two sets that meet still need each pair's layers checked.
    pub fn needs_check(&self, other: &Self) -> bool {
        let accepts = |a: &Self, b: &Self| b.union.layers.member_of() & !a.all_collide_with == 0;
        (self.is_mixed || other.is_mixed) && !(accepts(self, other) && accepts(other, self))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Group {
    members: u32,
    /// Its first member's.
    layers: Layers,
    is_mixed: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roles {
    group_of: Vec<u8>,
    groups: Vec<Group>,
    /// By id. Empty until the members of a group differ.
    layers: Vec<Layers>,
}

impl Roles {
    /// Makes room for ids below `count`.
    pub fn admit(&mut self, count: usize) {
        make_room(&mut self.group_of, count);
        self.group_of.resize(count, NO_GROUP);
        if !self.layers.is_empty() {
            self.spell_out();
        }
    }

    #[inline]
    pub fn set(&mut self, id: u32, role: Option<Role>) {
        if let Some(group) = self.groups.get_mut(usize::from(self.group_of[id as usize])) {
            group.members -= 1;
        }
        self.group_of[id as usize] = role.map_or(NO_GROUP, Role::group);
        let Some(Role { layers, .. }) = role else { return };
        let number = usize::from(self.group_of[id as usize]);
        if number >= self.groups.len() {
            self.groups.resize(number + 1, Group::default());
        }
        let group = &mut self.groups[number];
        if group.members == 0 {
            *group = Group { members: 0, layers, is_mixed: false };
        }
        group.members += 1;
        group.is_mixed |= group.layers != layers;
        if group.is_mixed && self.layers.is_empty() {
            self.spell_out();
        }
        self.layers.get_mut(id as usize).into_iter().for_each(|own| *own = layers);
    }

    /// Gives each id that has no entry in `layers` its group's.
    fn spell_out(&mut self) {
        make_room(&mut self.layers, self.group_of.len());
        let of_group =
            |&number: &u8| self.groups.get(usize::from(number)).map(|group| group.layers).unwrap_or_default();
        self.layers.extend(self.group_of[self.layers.len()..].iter().map(of_group));
    }

    #[inline(always)]
    pub fn group(&self, id: u32) -> usize {
        self.group_of[id as usize].into()
    }

    #[inline(always)]
    pub fn has(&self, id: u32) -> bool {
        self.group_of[id as usize] != NO_GROUP
    }

    /// How many ids at the start of a list are in a group.
    pub fn count_leading(&self, ids: &[u32], group: usize) -> usize {
        let is_in = |id: &u32| self.group(*id) == group;
        let whole =
            ids.as_chunks::<8>().0.iter().take_while(|ids| ids.iter().fold(true, |all, id| all & is_in(id))).count();
        8 * whole + ids[8 * whole..].iter().take_while(|id| is_in(id)).count()
    }

    /// The only group with members, if there is just one.
    pub fn only_group(&self) -> Option<usize> {
        let mut used = (0..self.groups.len()).filter(|&number| self.groups[number].members > 0);
        used.next().filter(|_| used.next().is_none())
    }

    pub fn is_mixed(&self, group: usize) -> bool {
        self.groups[group].is_mixed
    }

    /// An id that has lost its role has any layers.
    #[inline(always)]
    pub fn layers(&self, id: u32) -> Layers {
        let of_group = || self.groups.get(self.group(id)).map(|group| group.layers).unwrap_or_default();
        self.layers.get(id as usize).copied().unwrap_or_else(of_group)
    }

    /// Whether an id that meets nothing is fixed is not kept.
    pub fn get(&self, id: u32) -> Option<Role> {
        let group = *self.group_of.get(id as usize).filter(|&&group| group != NO_GROUP)?;
        Some(Role { layers: self.layers(id), fixed: group >= BY_LAYER && group % 2 == 1 })
    }

    /// What holds for a set whose first member is this id.
    pub fn shared_by(&self, id: u32) -> Shared {
        Shared::of(self.get(id).unwrap_or_default())
    }

    /// Panics unless each group has the members that it counts.
    pub fn validate(&self) {
        for (number, group) in self.groups.iter().enumerate() {
            let members = (0..self.group_of.len() as u32).filter(|&id| self.group(id) == number);
            assert_eq!(members.clone().count(), group.members as usize, "members of group {number}");
            assert!(group.is_mixed || members.clone().all(|id| self.layers(id) == group.layers), "group {number}");
        }
    }
}
