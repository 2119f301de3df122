//! What follows from a step's contacts: last hits, strikes, and what the next step must look at again.

use super::pages::Visit;
use crate::contact::{Contact, Frame, HitRecord, Identity, Key, LastHits, Marks, Place};
use crate::store::{Bodies, Flags};
use crate::{Space, World};
use alloc::sync::Arc;
use raak_broad::internal::{keep_headroom, prefetch_whole};

impl<D: Space> World<D> {
    pub(super) fn conclude(&mut self, overflowed: bool) {
        let Self { bodies, journal, restless, last_hits, .. } = self;
        let frame = Arc::make_mut(&mut self.frame);
        renew_identities(bodies, &journal.edited, frame);
        if self.workspace.visits.is_empty() {
            // Touches that give no contact, such as a disabled mover's, must not outlive the step either.
            if !journal.listed.is_empty() {
                release_holds(bodies, frame);
            }
            return;
        }
        frame.chains.outdate();

        let capacities = [restless.capacity(), frame.strikes.capacity()];
        let mut has_passing = false;
        for &Visit { page: index, contacts: old_len } in &self.workspace.visits {
            frame.account_for(index, old_len);
            let page = &frame.pages[index];
            has_passing |= page.marks.has(Marks::PASSING);
            if page.marks.has(Marks::PASSING | Marks::ZONED) {
                let slots = page.contacts.iter().filter(|stored| is_fleeting(bodies, index, stored));
                restless.extend(slots.map(|stored| stored.pair.slots(index)[0]));
            }
            if page.marks.has(Marks::A_STRIKES | Marks::B_STRIKES) {
                collect_strikes(bodies, frame, index);
            }
        }
        // What lay beyond a first solid thing may still overlap, and then begins in the next step.
        restless.extend(self.workspace.sweeps.cutoffs.slots());
        if has_passing {
            note_early_hits(bodies, frame, last_hits, self.tick);
        }
        match bodies.muted.is_unused() {
            true => note_final_hits(bodies, frame, last_hits, self.tick, |_| true),
            false => note_final_hits(bodies, frame, last_hits, self.tick, |contact| is_heard(bodies, contact)),
        }
        if overflowed {
            restless.clear();
            restless.extend(bodies.slots());
        }
        keep_headroom(restless, capacities[0]);
        keep_headroom(&mut frame.strikes, capacities[1]);
        restless.dedup();
        remember_strikes(bodies, frame);
        release_holds(bodies, frame);
    }
}

/// Takes over the edited bodies' identities, and keeps the old ones for the contacts that ended.
fn renew_identities<D: Space>(bodies: &Bodies<D>, edited: &[u32], Frame { identities, .. }: &mut Frame<D>) {
    let capacity = identities.former.capacity();
    for &slot in edited {
        let (old, new) = (identities.get(slot), Identity::of(bodies, slot));
        if old.generation > 0 && old != new {
            identities.former.push((slot, old));
        }
        identities.set(slot, new);
    }
    keep_headroom(&mut identities.former, capacity);
    identities.former.sort_unstable_by_key(|former| former.0);
}

/// The hits before the end of the tick. Contacts come in ascending order, so among equal times the lowest key stays.
fn note_early_hits<D: Space>(bodies: &Bodies<D>, frame: &Frame<D>, hits: &mut LastHits<D>, tick: u64) {
    let new = frame.events.new.iter().map(|place| frame.contact(place.page as usize, place.at as usize));
    for contact in new.filter(|contact| contact.time < 1.0).flat_map(|contact| [contact, contact.flipped()]) {
        if hits.get(contact.slots[0]).is_none_or(|last| last.tick < tick || last.time < contact.time)
            && is_heard(bodies, &contact)
        {
            note_hit(hits, tick, &contact);
        }
    }
}

/// The hits at the end of the tick outrank all others. In descending order each can be written without a look at the
/// one before it, and so without waiting for memory.
fn note_final_hits<D: Space>(
    bodies: &Bodies<D>,
    frame: &Frame<D>,
    hits: &mut LastHits<D>,
    tick: u64,
    is_heard: impl Fn(&Contact<D>) -> bool,
) {
    const AHEAD: usize = 16;
    let new = &frame.events.new;
    let stored = |place: &Place| &frame.pages[place.page as usize].contacts[place.at as usize];
    for (turn, place) in new.iter().enumerate().rev() {
        if bodies.is_large() && turn >= 2 * AHEAD {
            prefetch_whole(stored(&new[turn - 2 * AHEAD]));
            let soon = &new[turn - AHEAD];
            let [a, b] = stored(soon).pair.slots(soon.page as usize);
            frame.identities.prefetch_generation(a);
            hits.prefetch(a);
            hits.prefetch(b);
        }
        let contact = frame.contact(place.page as usize, place.at as usize);
        if contact.time >= 1.0 && is_heard(&contact) {
            note_hit(hits, tick, &contact);
        }
        if contact.time >= 1.0 && is_heard(&contact.flipped()) {
            note_hit(hits, tick, &contact.flipped());
        }
    }
}

/// Whether its `a` wants events from its `b`.
#[inline(always)]
fn is_heard<D: Space>(bodies: &Bodies<D>, contact: &Contact<D>) -> bool {
    bodies.wants_events(contact.slots[0], contact.identities[1].member_of)
}

#[inline(always)]
fn note_hit<D: Space>(hits: &mut LastHits<D>, tick: u64, contact: &Contact<D>) {
    let Contact { time, zones, manifold, .. } = *contact;
    let (point, normal) = (manifold.deepest().position, manifold.normal);
    hits.set(contact.slots[0], HitRecord { tick, time, other: contact.b(), zones, point, normal });
}

/// Whether a contact rests on this tick's motion, and so may end though nothing moves.
fn is_fleeting<D: Space>(bodies: &Bodies<D>, page: usize, stored: &crate::contact::Stored<D>) -> bool {
    let needs_motion = |slot: u32| {
        let zones = bodies.extras.get(slot).map_or(&[][..], |extra| extra.zones.placed());
        bodies.has(slot, Flags::MOVED) && zones.iter().any(|zone| zone.given.heading.is_some())
    };
    stored.marks.has(Marks::PASSING)
        || (stored.marks.has(Marks::ZONED) && stored.pair.slots(page).into_iter().any(needs_motion))
}

fn collect_strikes<D: Space>(bodies: &Bodies<D>, frame: &mut Frame<D>, page: usize) {
    for at in 0..frame.pages[page].contacts.len() {
        if frame.pages[page].contacts[at].marks.has(Marks::A_STRIKES | Marks::B_STRIKES) {
            let contact = frame.contact(page, at);
            let is_unstruck = |strike: &Contact<D>| {
                let struck = bodies.extras.get(strike.slots[0]).map_or(&[][..], |extra| &extra.struck);
                strike.marks.has(Marks::A_STRIKES) && struck.binary_search(&strike.b()).is_err()
            };
            frame.strikes.extend([contact, contact.flipped()].into_iter().filter(is_unstruck));
        }
    }
}

/// Keeps each attacker's earliest contact with each target.
fn remember_strikes<D: Space>(bodies: &mut Bodies<D>, frame: &mut Frame<D>) {
    frame.strikes.sort_unstable_by(|p, q| {
        p.slots[0].cmp(&q.slots[0]).then(p.time.total_cmp(&q.time)).then(p.key().cmp(&q.key()))
    });
    frame.strikes.retain(|strike| {
        let mut struck = core::mem::take(&mut bodies.extras.get_or_add(strike.slots[0]).struck);
        struck.retain(|&target| bodies.find(target).is_some());
        let is_first = struck.binary_search(&strike.b()).map_err(|at| struck.insert(at, strike.b())).is_err();
        bodies.extras.get_or_add(strike.slots[0]).struck = struck;
        is_first
    });
}

/// Lets go of the mover's contacts whose bodies have parted.
fn release_holds<D: Space>(bodies: &mut Bodies<D>, frame: &Frame<D>) {
    let mut next = bodies.holders().next().map(|slot| slot as usize);
    while let Some(slot) = next.map(|slot| slot as u32) {
        next = bodies.holders.first_from(slot as usize + 1);
        let holds = &mut bodies.extras.get_or_add(slot).holds;
        holds.retain_mut(|hold| {
            hold.touch = None;
            let stored = frame.find(Key::new([slot, hold.other.slot], hold.zones));
            frame.saw(hold.other) && stored.is_some_and(|stored| stored.marks.has(Marks::HELD | Marks::PASSING))
        });
        if holds.is_empty() {
            bodies.set_flags(slot, Flags::HOLDS, false);
        }
    }
}
