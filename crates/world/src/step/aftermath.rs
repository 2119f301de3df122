//! What follows from a step's contacts: their sides, last hits, strikes, and what the next step must look at again.

use crate::bodies::{Bodies, Flags};
use crate::body::ZoneKey;
use crate::contacts::{HitRecord, Key, LastHits, List, Marks, Sheet, Update, is_diagonal, side_by_motion};
use crate::touch::Cutoffs;
use crate::{BodyId, Space};
use alloc::vec::Vec;
use raak_broad::internal::{is_large, make_room, prefetch};

/// The marks of a new contact that only its first tick can tell.
#[inline(always)]
pub(super) fn first_marks<D: Space>(bodies: &Bodies<D>, list: &List<D>, at: usize, soon: Option<u32>) -> Marks {
    if let Some(soon) = soon.filter(|_| is_large(bodies.heads())) {
        list.slots(soon as usize).into_iter().for_each(|slot| prefetch(bodies.heads(), slot as usize));
        list.prefetch(soon as usize);
    }
    let [a, b] = list.slots(at);
    let are_balls = (bodies.head(a).flags | bodies.head(b).flags).is_ball();
    if are_balls && !bodies.may_be_muted() && !is_diagonal(list.normal(at)) {
        Marks::empty()
    } else {
        any_first_marks(bodies, list, at)
    }
}

#[inline(never)]
fn any_first_marks<D: Space>(bodies: &Bodies<D>, list: &List<D>, at: usize) -> Marks {
    let ([a, b], detail, mut marks) = (list.slots(at), list.detail(at), Marks::empty());
    if bodies.may_be_muted() {
        let of_bodies = [a, b].map(|slot| bodies.layers(slot).member_of());
        let [first, second] = if list.marks(at).has(Marks::ZONED) { detail.member_of } else { of_bodies };
        let [a, b] = [bodies.events_for(a) & second == 0, bodies.events_for(b) & first == 0];
        marks = Marks::A_DEAF.when(a) | Marks::B_DEAF.when(b) | Marks::SILENT.when(a && b);
    }
    if !list.marks(at).has(Marks::PASSING) {
        let placed = || [bodies.collider(a, detail.zones[0]).placed, bodies.collider(b, detail.zones[1]).placed];
        marks |= side_by_motion(placed, bodies.motion(a) - bodies.motion(b), &detail.manifold);
    }
    marks
}

/// A hit at the end of the tick outranks all others. In descending order each of those can be written without a look
/// at the one before it, and so without waiting for memory.
pub(super) fn note_hits<D: Space>(bodies: &Bodies<D>, sheet: &Sheet<D>, hits: &mut LastHits<D>, tick: u64) {
    hits.admit(bodies.heads().len());
    let (list, new) = (sheet.active(), sheet.new_places());
    for (turn, at) in new.iter().map(|&at| at as usize).enumerate().rev() {
        if let Some(&soon) = new.get(turn.wrapping_sub(12)).filter(|_| is_large(bodies.heads())) {
            list.slots(soon as usize).into_iter().for_each(|slot| hits.prefetch(slot));
            list.prefetch(soon as usize);
        }
        let ([a, b], marks, point, normal) = (list.slots(at), list.marks(at), list.point(at), list.normal(at));
        let detail = marks.has(Marks::PASSING | Marks::HELD | Marks::ZONED).then(|| list.stored_detail(at)).flatten();
        let (time, [zone_a, zone_b]) = detail.map_or((1.0, [ZoneKey::NONE; 2]), |detail| (detail.time, detail.zones));
        let sides = [(a, b, [zone_a, zone_b], normal, Marks::A_DEAF), (b, a, [zone_b, zone_a], -normal, Marks::B_DEAF)];
        for (own, other, zones, normal, deaf) in sides {
            if !marks.has(deaf)
                && (time >= 1.0 || hits.get(own).is_none_or(|last| last.tick < tick || last.time <= time))
            {
                let other = BodyId { slot: other, generation: sheet.identity(other).generation };
                hits.set(own, HitRecord { tick, time, other, zones, point, normal });
            }
        }
    }
}

/// Lists a body of each contact that rests on this tick's motion, and so may end though nothing moves.
pub(super) fn note_restless<D: Space>(
    bodies: &Bodies<D>,
    sheet: &Sheet<D>,
    cutoffs: &Cutoffs,
    restless: &mut Vec<u32>,
) {
    let list = sheet.active();
    if list.may_have(Marks::PASSING | Marks::ZONED) {
        let has_heading = |slot: u32| bodies.zones(slot).placed().iter().any(|zone| zone.given.heading.is_some());
        let needs_motion = |slot: u32| bodies.has(slot, Flags::MOVED) && has_heading(slot);
        make_room(restless, list.len() + bodies.census().first_solid);
        for at in (0..list.len()).filter(|&at| list.marks(at).has(Marks::PASSING | Marks::ZONED)) {
            let [a, b] = list.slots(at);
            if list.marks(at).has(Marks::PASSING) || needs_motion(a) || needs_motion(b) {
                // The smaller has fewer other pairs.
                restless.push(if bodies.head(b).reach() < bodies.head(a).reach() { b } else { a });
            }
        }
    }
    // What lay beyond a first solid thing may still overlap, and then begins in the next step.
    restless.extend(cutoffs.slots());
}

/// Keeps each attacker's earliest contact with each target that it has not struck before.
pub(super) fn note_strikes<D: Space>(bodies: &mut Bodies<D>, update: &mut Update<'_, D>) {
    let (list, strikes) = update.strikes();
    if !list.may_have(Marks::A_STRIKES | Marks::B_STRIKES) {
        return;
    }
    let sides = |strike: u32| {
        let [a, b] = list.slots(strike as usize / 2);
        if strike % 2 == 1 { [b, a] } else { [a, b] }
    };
    let time = |strike: u32| {
        let detail = list.stored_detail(strike as usize / 2).map_or(1.0, |detail| detail.time);
        if list.marks(strike as usize / 2).has(Marks::NEW) { detail.abs().to_bits() } else { 0 }
    };
    make_room(strikes, 2 * list.len());
    strikes.extend((0..2 * list.len() as u32).filter(|&strike| {
        let [attacker, target] = sides(strike);
        list.marks(strike as usize / 2).has([Marks::A_STRIKES, Marks::B_STRIKES][strike as usize % 2])
            && bodies.extra(attacker).is_none_or(|extra| extra.struck.binary_search(&bodies.id(target)).is_err())
    }));
    strikes.sort_unstable_by_key(|&strike| (sides(strike), time(strike), strike));
    strikes.dedup_by_key(|strike| sides(*strike));
    for own in strikes.chunk_by_mut(|&p, &q| sides(p)[0] == sides(q)[0]) {
        let attacker = sides(own[0])[0];
        let mut struck = core::mem::take(&mut bodies.extra_mut(attacker).struck);
        struck.retain(|&target| bodies.find(target).is_some());
        struck.extend(own.iter().map(|&strike| bodies.id(sides(strike)[1])));
        struck.sort_unstable();
        bodies.extra_mut(attacker).struck = struck;
        own.sort_unstable_by_key(|&strike| (time(strike), strike));
    }
}

/// Lets go of the mover's contacts whose bodies have parted.
pub(super) fn release_holds<D: Space>(bodies: &mut Bodies<D>, sheet: &Sheet<D>) {
    let mut from = 0;
    while let Some(slot) = bodies.next_holder(from) {
        let holds = &mut bodies.extra_mut(slot).holds;
        holds.retain_mut(|hold| {
            (hold.touch, hold.time) = (None, 1.0);
            let marks = sheet.find(Key::new([slot, hold.other.slot], hold.zones));
            sheet.saw(hold.other) && marks.is_some_and(|marks| marks.has(Marks::HELD | Marks::PASSING))
        });
        if holds.is_empty() {
            bodies.set_flags(slot, Flags::HOLDS, false);
        }
        from = slot + 1;
    }
}
