//! The whole test of one pair, for bodies with zones, margins, sweeps, exemptions or the mover's contacts.

use super::Scene;
use crate::Space;
use crate::body::ZoneKey;
use crate::contact::{Detail, Key, List, Marks, Pair, side_by_motion};
use crate::store::{Collider, Flags, Path, is_same_rotation};
use raak_narrow::internal::{Placed, RawHit, RawManifold, Vector};

type Colliders<'a, 'b, D> = [&'b Collider<'a, D>; 2];

/// A page's contacts of the last step, and a place in them that is not past the pair's.
type Old<'a, D> = (&'a List<D>, usize);

/// A contact that a test found.
pub(super) struct Touch<D: Space> {
    marks: Marks,
    manifold: RawManifold<D>,
    pub time: f32,
}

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
        (nearest.dot(nearest) <= reach * reach) | self.either_has(slots, Flags::HOLDS | Flags::BENT)
    }

    /// Adds the pair's contacts to `found`, in any order.
    pub(super) fn test_pair(&self, page: usize, pair: Pair, old: Old<'_, D>, found: &mut List<D>) {
        self.for_each_touch(pair.slots(page), old, |[a, b], touch, is_new| {
            if is_new && (self.is_cut_off(a.slot, b, touch.time) || self.is_cut_off(b.slot, a, touch.time)) {
                return;
            }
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

    /// Gives each pair of colliders that touch, and whether that is the new contact of a swept body.
    pub(super) fn for_each_touch(
        &self,
        slots: [u32; 2],
        (old, start): Old<'_, D>,
        mut each: impl FnMut(Colliders<'_, '_, D>, Touch<D>, bool),
    ) {
        let [a, b] = slots.map(|slot| self.bodies.flags(slot));
        if !a.is_active() || !b.is_active() || (a & b).has(Flags::FIXED) || self.bodies.are_exempt(slots[0], slots[1]) {
            return;
        }
        let flags = a | b;
        self.bodies.for_each_meeting(slots[0], slots[1], |a, b| {
            let is_new = flags.has(Flags::SWEPT)
                && (flags.has(Flags::REPLACED) || !old.has_from(start, Key::new(slots, [a.zone, b.zone])));
            let margin = self.bodies.margins.get(a.slot) + self.bodies.margins.get(b.slot);
            let swept = if is_new && flags.has(Flags::MOVED) { self.touch_on_the_way([a, b], margin) } else { None };
            if let Some(touch) = swept.or_else(|| self.touch_at_the_end([a, b], margin, flags)) {
                each([a, b], touch, is_new);
            }
        });
    }

    fn touch_at_the_end(&self, [a, b]: Colliders<'_, '_, D>, margin: f32, flags: Flags) -> Option<Touch<D>> {
        let hold = flags.has(Flags::HOLDS).then(|| self.bodies.hold_between([a.slot, b.slot], [a.zone, b.zone]));
        let Some(hold) = hold.flatten() else {
            return D::contact(a.placed, b.placed, margin).map(|manifold| Touch {
                marks: Marks::NONE,
                manifold,
                time: 1.0,
            });
        };
        // Where two corners meet, the normal depends on the order. The mover's is the one that it found to be true.
        let reach = margin.max(hold.reach);
        let manifold = match self.bodies.has(a.slot, Flags::HOLDS) {
            true => D::contact(a.placed, b.placed, reach),
            false => D::contact(b.placed, a.placed, reach).map(RawManifold::flipped),
        };
        match manifold {
            Some(manifold) => Some(Touch { marks: Marks::HELD, manifold, time: 1.0 }),
            None => hold.touch.map(|manifold| Touch { marks: Marks::PASSING, manifold, time: 1.0 }),
        }
    }

    /// The first touch along both paths, taken a stretch at a time in which both are straight.
    fn touch_on_the_way(&self, colliders: Colliders<'_, '_, D>, margin: f32) -> Option<Touch<D>> {
        let paths = colliders.map(|collider| self.bodies.path(collider.slot));
        if paths.iter().all(Path::is_straight) {
            return first_touch(colliders, [paths[0].from, paths[1].from], [paths[0].to, paths[1].to], margin);
        }
        let (mut legs_a, mut legs_b) = (paths[0].legs(), paths[1].legs());
        let (mut legs, mut start) = ([legs_a.next()?, legs_b.next()?], 0.0);
        loop {
            let end = legs[0][1].time.min(legs[1][1].time);
            let [from, to] = [start, end].map(|time| [0, 1].map(|i| paths[i].pose_on(legs[i], time)));
            if let Some(touch) = first_touch(colliders, from, to, margin) {
                return Some(Touch { time: (start + (end - start) * touch.time).min(end), ..touch });
            }
            match legs[0][1].time <= end {
                true => legs[0] = legs_a.next()?,
                false => legs[1] = legs_b.next()?,
            }
            start = end;
        }
    }
}

fn first_touch<D: Space>(
    [a, b]: Colliders<'_, '_, D>,
    from: [D::Pose; 2],
    to: [D::Pose; 2],
    margin: f32,
) -> Option<Touch<D>> {
    let [motion_a, motion_b] = [0, 1].map(|i| D::position(&to[i]) - D::position(&from[i]));
    if motion_a == motion_b && (0..2).all(|i| is_same_rotation::<D>(&from[i], &to[i])) {
        return None;
    }
    let starts = [Placed { pose: from[0], ..a.placed }, Placed { pose: from[1], ..b.placed }];
    // An overlap that a negative margin forgives would otherwise begin anew in every other tick.
    let RawHit { time, point, normal, parts, .. } =
        D::sweep(starts[0], &to[0], starts[1], &to[1]).filter(|hit| !hit.started_inside || margin >= 0.0)?;
    let manifold = RawManifold { parts, ..RawManifold::single(-normal, point, 0.0) };
    let at_touch = || [0, 1].map(|i| Placed { pose: D::interpolate(&from[i], &to[i], time), ..starts[i] });
    Some(Touch { marks: Marks::PASSING | side_by_motion(at_touch, motion_a - motion_b, &manifold), manifold, time })
}
