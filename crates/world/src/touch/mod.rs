//! Whether two colliders have a contact in this tick: at their present poses, on their ways, or by the mover's word.

mod again;
mod cutoff;
mod found;
mod stretch;

pub(crate) use cutoff::Cutoffs;
pub(crate) use found::Touch;

use crate::Space;
use crate::bodies::{Bodies, Collider, Flags, Hold};
use crate::contacts::Marks;
use raak_narrow::internal::RawManifold;
use stretch::Ways;

pub(crate) type Colliders<'a, 'b, D> = [&'b Collider<'a, D>; 2];

/// Two colliders, and what their bodies ask of a test.
struct Meeting<'a, 'b, D: Space> {
    bodies: &'b Bodies<D>,
    colliders: Colliders<'a, 'b, D>,
    /// Of either body.
    flags: Flags,
    margin: f32,
    hold: Option<Hold<D>>,
}

/// `before` gives the marks of the contact that the pair had in the last step.
#[inline]
pub(crate) fn find<D: Space>(
    bodies: &Bodies<D>,
    colliders @ [a, b]: Colliders<'_, '_, D>,
    before: impl FnOnce() -> Option<Marks>,
    cutoffs: &Cutoffs,
) -> Option<Touch<D>> {
    let flags = bodies.flags(a.slot) | bodies.flags(b.slot);
    let margin = bodies.margin(a.slot) + bodies.margin(b.slot);
    let hold = flags.has(Flags::HOLDS).then(|| bodies.hold_between([a.slot, b.slot], [a.zone, b.zone])).flatten();
    let meeting = Meeting { bodies, colliders, flags, margin, hold };
    if !flags.has(Flags::SWEEPS) {
        return meeting.at_the_end();
    }
    let is_heard = |touch: &Touch<D>| !cutoffs.drops(bodies, colliders, touch.time);
    let Some(before) = before() else {
        return meeting.first().filter(is_heard).map(|touch| Touch { is_new: true, ..touch });
    };
    let end = meeting.at_the_end();
    let Some(again) = meeting.again(before, end.as_ref()).filter(is_heard) else { return end };
    let touch = end.filter(|end| !flags.has(Flags::SWEPT) && !end.is_passing()).unwrap_or(again);
    Some(Touch { marks: touch.marks | Marks::RENEWED, is_new: true, ..touch })
}

impl<'a, 'b, D: Space> Meeting<'a, 'b, D> {
    fn at_the_end(&self) -> Option<Touch<D>> {
        let [a, b] = self.colliders;
        let Some(hold) = &self.hold else {
            return D::contact(a.placed, b.placed, self.margin)
                .map(|manifold| Touch::new(Marks::empty(), manifold, 1.0));
        };
        // Where two corners meet, the normal depends on the order. The mover's is the one that it found to be true, but
        // an overlap is not of its making, and is the same as any other pair's.
        let range = self.margin.max(hold.range);
        let is_ours = |own: &Hold<D>| own.other == self.bodies.id(b.slot) && own.zones == [a.zone, b.zone];
        let is_held_by_a = || self.bodies.holds(a.slot).iter().any(is_ours);
        let in_order = || D::contact(a.placed, b.placed, range);
        let manifold = match is_held_by_a() || !D::is_convex(b.placed.shape) {
            true => in_order(),
            false => match D::contact(b.placed, a.placed, range) {
                Some(overlap) if overlap.depth() > hold.range => in_order(),
                touch => touch.map(RawManifold::flipped),
            },
        };
        match manifold {
            Some(manifold) => Some(Touch::new(Marks::HELD, manifold, hold.time)),
            None => hold.touch.map(|manifold| Touch::new(Marks::PASSING, manifold, hold.time)),
        }
    }

    /// `None` if neither body moved.
    #[inline(always)]
    fn ways(&self) -> Option<Ways<'a, 'b, D>> {
        let (&Self { bodies, flags, colliders: [a, b], .. }, is_swept) = (self, self.flags.has(Flags::SWEPT));
        let path = |slot: u32| if is_swept { bodies.path(slot) } else { bodies.travelled_path(slot) };
        let bones = [a, b].map(|it| it.bone.map(|place| bodies.bone(it.slot, place)));
        flags.has(Flags::MOVED).then(|| Ways {
            placed: [a.placed, b.placed],
            paths: [path(a.slot), path(b.slot)],
            bones,
        })
    }

    /// For a pair that had no contact. A swept body gets its first touch, and a fast one only what it would have skipped.
    fn first(&self) -> Option<Touch<D>> {
        let on_the_way = || {
            let ways = self.ways()?;
            let (touch, started_inside) = ways.time_of_impact()?;
            // An overlap that a negative margin forgives would otherwise begin anew in every other tick.
            if started_inside && self.margin < 0.0 {
                again::search(&ways, touch.time, 0.0, -self.margin)
            } else {
                Some(touch)
            }
        };
        if self.flags.has(Flags::SWEPT) {
            return on_the_way().or_else(|| self.at_the_end());
        }
        match self.at_the_end() {
            Some(end) if !end.is_passing() => Some(end),
            end => on_the_way().or(end),
        }
    }

    /// For a pair that had a contact: the touch that begins another.
    fn again(&self, before: Marks, end: Option<&Touch<D>>) -> Option<Touch<D>> {
        let ways = self.ways()?;
        let held = self.hold.map_or(0.0, |hold| hold.range);
        let range = self.margin.max(held).max(0.0);
        let ends_touching = end.is_some_and(|end| !end.is_passing());
        // Such a pair was touching at the start, even if a new shape would not have been.
        let was_touching = ends_touching && !before.has(Marks::PASSING) && !self.flags.has(Flags::JUMPED);
        if !was_touching && !ways.start_within(range) {
            return ways.time_of_impact().map(|(touch, _)| touch);
        }
        // The mover passes through nothing that holds it up, however often it lifts off on the way.
        if ends_touching && held > 0.0 {
            return None;
        }
        again::search(&ways, 0.0, range, f32::INFINITY).filter(|_| !was_touching || ways.start_within(range))
    }
}
