//! The whole test of one pair, for bodies with zones, margins, sweeps, exemptions or the mover's contacts.

use super::Scene;
use crate::Space;
use crate::bodies::Flags;
use crate::body::ZoneKey;
use crate::contacts::{Detail, Key, Marks};
use crate::touch::{self, Colliders, Touch};
use raak_narrow::internal::Vector;

impl<D: Space> Scene<'_, D> {
    /// False if the balls around the bodies stay apart all along their straight ways.
    #[inline(always)]
    fn may_touch(&self, slots: [u32; 2]) -> bool {
        let (a, b) = (self.bodies.head(slots[0]), self.bodies.head(slots[1]));
        let end = b.position() - a.position();
        let motions = [self.bodies.motion(slots[0]), self.bodies.motion(slots[1])];
        let back = motions[0] - motions[1];
        let nearest = end + back * (-end.dot(back) / (back.dot(back) + 1e-37)).clamp(0.0, 1.0);
        // A sweep rounds the positions along its way.
        let scale = (a.position().abs() + end.abs() + motions[0].abs() + motions[1].abs()).max_element();
        let reach = (a.reach() + b.reach()) * 1.0001 + 2e-6 * scale + 1e-17;
        nearest.dot(nearest) <= reach * reach
    }

    /// Gives the pair's contacts, in any order.
    #[inline]
    pub(super) fn for_each_contact(&self, slots: [u32; 2], cursor: &mut usize, mut each: impl FnMut(Marks, Detail<D>)) {
        self.for_each_touch(slots, cursor, |[a, b], Touch { marks, manifold, time, .. }| {
            let marks = marks
                | Marks::NOT_SOLID.when(!a.is_solid() || !b.is_solid())
                | Marks::A_STRIKES.when(a.hits_once)
                | Marks::B_STRIKES.when(b.hits_once)
                | Marks::ZONED.when([a.zone, b.zone] != [ZoneKey::NONE; 2]);
            let member_of = [a.layers.member_of(), b.layers.member_of()];
            each(marks, Detail { manifold, time, zones: [a.zone, b.zone], member_of });
        });
    }

    /// Gives each pair of colliders that touch, the lower slot first. `cursor` is a place among the previous contacts
    /// that is not past the pair's, and is moved up to them.
    #[inline]
    pub(super) fn for_each_touch(
        &self,
        slots: [u32; 2],
        cursor: &mut usize,
        mut each: impl FnMut(Colliders<'_, '_, D>, Touch<D>),
    ) {
        let (bodies, flags) = (self.bodies, self.bodies.flags(slots[0]) | self.bodies.flags(slots[1]));
        // A fast body meets one that was placed where that ends.
        let is_straight =
            !flags.has(Flags::HOLDS | Flags::BENT | Flags::RUNS) && !flags.contains(Flags::FAST | Flags::PLACED);
        if (flags.has(Flags::SWEEPS) && is_straight && !self.may_touch(slots)) || bodies.are_exempt(slots[0], slots[1])
        {
            return;
        }
        let gap = (!flags.has(Flags::REACHES)).then(|| bodies.margin(slots[0]) + bodies.margin(slots[1]));
        bodies.for_each_meeting(slots, gap, |a, b| {
            let before = || {
                *cursor = self.previous.seek(*cursor, slots[0]);
                let at = self.previous.find(*cursor, Key::new(slots, [a.zone, b.zone]));
                at.filter(|_| !flags.has(Flags::REPLACED)).map(|at| self.previous.marks(at))
            };
            if let Some(touch) = touch::find(bodies, [a, b], before, self.cutoffs) {
                each([a, b], touch);
            }
        });
    }
}
