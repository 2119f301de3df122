//! The whole test of one pair, for bodies with zones, margins, sweeps, exemptions or the mover's contacts.

use super::Scene;
use crate::Space;
use crate::body::ZoneKey;
use crate::contact::{Detail, Key, List, Marks, Pair};
use crate::store::Flags;
use crate::touch::{self, Colliders, Touch};
use raak_narrow::internal::Vector;

/// A page's contacts of the last step, and a place in them that is not past the pair's.
type Old<'a, D> = (&'a List<D>, usize);

impl<D: Space> Scene<'_, D> {
    /// False if the bodies' bounding circles stay apart all along their ways.
    #[inline(always)]
    pub(super) fn may_touch(&self, slots: [u32; 2]) -> bool {
        let (a, b) = (&self.bodies.cores[slots[0] as usize], &self.bodies.cores[slots[1] as usize]);
        let end = D::position(&b.pose) - D::position(&a.pose);
        let motions = [self.bodies.motion(slots[0]), self.bodies.motion(slots[1])];
        let back = motions[0] - motions[1];
        let nearest = end + back * (-end.dot(back) / (back.dot(back) + 1e-37)).clamp(0.0, 1.0);
        // A sweep rounds the positions along its way.
        let scale = (D::position(&a.pose).abs() + end.abs() + motions[0].abs() + motions[1].abs()).max_element();
        let reach = (a.reach + b.reach) * 1.0001 + 2e-6 * scale + 1e-17;
        (nearest.dot(nearest) <= reach * reach) | self.either_has(slots, Flags::HOLDS | Flags::BENT | Flags::FAST)
    }

    /// Adds the pair's contacts to `found`, in any order.
    pub(super) fn test_pair(&self, page: usize, pair: Pair, old: Old<'_, D>, found: &mut List<D>) {
        self.for_each_touch(pair.slots(page), old, |[a, b], touch| {
            let marks = touch.marks
                | Marks::NOT_SOLID.when(!a.is_solid() || !b.is_solid())
                | Marks::A_STRIKES.when(a.hits_once)
                | Marks::B_STRIKES.when(b.hits_once)
                | Marks::ZONED.when([a.zone, b.zone] != [ZoneKey::NONE; 2]);
            let member_of = [a.layers.member_of(), b.layers.member_of()];
            found.push(
                pair,
                marks,
                &Detail { manifold: touch.manifold, time: touch.time, zones: [a.zone, b.zone], member_of },
            );
        });
    }

    /// Gives each pair of colliders that touch.
    pub(super) fn for_each_touch(
        &self,
        slots: [u32; 2],
        (old, start): Old<'_, D>,
        mut each: impl FnMut(Colliders<'_, '_, D>, Touch<D>),
    ) {
        let [a, b] = slots.map(|slot| self.bodies.flags(slot));
        if !a.is_active() || !b.is_active() || (a & b).has(Flags::FIXED) || self.bodies.are_exempt(slots[0], slots[1]) {
            return;
        }
        let flags = a | b;
        self.bodies.for_each_meeting(slots[0], slots[1], |a, b| {
            let before = || {
                let stored = old.find_from(start, Key::new(slots, [a.zone, b.zone]));
                stored.filter(|_| !flags.has(Flags::REPLACED)).map(|stored| stored.marks)
            };
            if let Some(touch) = touch::find(self.bodies, [a, b], before, self.cutoffs) {
                each([a, b], touch);
            }
        });
    }
}
