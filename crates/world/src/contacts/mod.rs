//! What a step found, how it is stored, and how a game reads it.

mod chains;
mod compare;
mod depths;
mod identity;
mod iter;
mod last_hit;
mod ledger;
mod list;
mod marks;
mod read;
mod resting;
mod sheet;
mod side;

pub(crate) use identity::Identity;
pub use iter::Contacts;
pub use last_hit::LastHit;
pub(crate) use last_hit::{HitRecord, LastHits};
pub(crate) use ledger::{Ledger, Update};
pub(crate) use list::{Columns, Detail, Key, List};
pub(crate) use marks::Marks;
pub(crate) use sheet::Sheet;
pub use side::Side;
pub(crate) use side::{is_diagonal, side_by_motion};

use crate::body::ZoneKey;
use crate::{BodyId, Space};
use raak_narrow::Points;
use raak_narrow::internal::RawManifold;

/// Two bodies that touch, as a step saw them. Everything is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<D: Space> {
    pub(crate) slots: [u32; 2],
    pub(crate) identities: [Identity; 2],
    pub(crate) zones: [ZoneKey; 2],
    pub(crate) manifold: RawManifold<D>,
    pub(crate) time: f32,
    pub(crate) marks: Marks,
}

impl<D: Space> Contact<D> {
    /// The first body: the lower id, unless the contact was turned to face the asker.
    #[inline]
    pub fn a(&self) -> BodyId {
        BodyId { slot: self.slots[0], generation: self.identities[0].generation }
    }

    /// The second body.
    #[inline]
    pub fn b(&self) -> BodyId {
        BodyId { slot: self.slots[1], generation: self.identities[1].generation }
    }

    /// The user data of `a`, also if it has been removed.
    #[inline]
    pub fn user_data_a(&self) -> u64 {
        self.identities[0].user_data
    }

    /// The user data of `b`, also if it has been removed.
    #[inline]
    pub fn user_data_b(&self) -> u64 {
        self.identities[1].user_data
    }

    /// The layers that `a`, or its zone that touches, was on: a bit mask.
    #[inline]
    pub fn layers_a(&self) -> u32 {
        self.identities[0].member_of
    }

    /// The layers that `b`, or its zone that touches, was on: a bit mask.
    #[inline]
    pub fn layers_b(&self) -> u32 {
        self.identities[1].member_of
    }

    /// The contact if it is between a member of the layers `a` and one of `b`, turned so that its `a` is the first.
    #[inline]
    pub fn between(self, a: u32, b: u32) -> Option<Self> {
        let (first, second) = (self.layers_a(), self.layers_b());
        if first & a != 0 && second & b != 0 {
            Some(self)
        } else {
            (second & a != 0 && first & b != 0).then(|| self.flipped())
        }
    }

    /// The tag of the zone of `a` that touches, or `None` for its own shape.
    #[inline]
    pub fn zone_a(&self) -> Option<u32> {
        self.zones[0].tag()
    }

    /// The tag of the zone of `b` that touches, or `None` for its own shape.
    #[inline]
    pub fn zone_b(&self) -> Option<u32> {
        self.zones[1].tag()
    }

    /// Which part, tile, edge or triangle of `a` is deepest in; 0 for a convex shape.
    #[inline]
    pub fn part_a(&self) -> u32 {
        self.manifold.parts[0]
    }

    /// Which part, tile, edge or triangle of `b` is deepest in; 0 for a convex shape.
    #[inline]
    pub fn part_b(&self) -> u32 {
        self.manifold.parts[1]
    }

    /// The unit vector from `a` to `b`. Moving `b` by `normal * depth` parts them.
    #[inline]
    pub fn normal(&self) -> D::Array {
        self.manifold.normal.into()
    }

    /// How far they overlap: 0 for a sweep's first touch, and negative for a gap that a margin or a mover's skin spans.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.manifold.depth()
    }

    /// The position of the deepest point.
    #[inline]
    pub fn point(&self) -> D::Array {
        self.manifold.deepest().position.into()
    }

    /// One or two points (3D: up to four), the deepest first.
    #[inline]
    pub fn points(&self) -> Points<D> {
        self.manifold.wrapped().points()
    }

    /// The share of the tick at which a sweep first touched; 1 for other new contacts, and 0 for continuing ones.
    #[inline]
    pub fn time(&self) -> f32 {
        self.time
    }

    /// Whether neither side is a sensor or a zone that the body carries.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !self.marks.has(Marks::NOT_SOLID)
    }

    /// The side of `b` that `a` hit, where +y is up. On a corner, the motion decides.
    pub fn side(&self) -> Side {
        Side::of(self.marks, self.manifold.normal)
    }

    /// The side of `b` that `a` hit, where +y is down, as on a screen.
    pub fn side_y_down(&self) -> Side {
        self.side().upside_down()
    }

    /// The same contact with `a` and `b` swapped.
    #[inline]
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            slots: [self.slots[1], self.slots[0]],
            identities: [self.identities[1], self.identities[0]],
            zones: [self.zones[1], self.zones[0]],
            manifold: self.manifold.flipped(),
            time: self.time,
            marks: self.marks.flipped(),
        }
    }

    pub(crate) fn key(&self) -> Key {
        Key::new(self.slots, self.zones)
    }
}
