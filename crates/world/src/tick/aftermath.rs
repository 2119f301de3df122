//! What follows from a step's contacts: last hits, strikes, and what the next step must look at again.

use crate::contact::{Contact, Frame, HitRecord, Identity, Key, Marks};
use crate::store::{Bodies, Flags};
use crate::{Space, World};
use alloc::sync::Arc;
use raak_broad::internal::keep_headroom;

impl<D: Space> World<D> {
    pub(super) fn conclude(&mut self, overflowed: bool) {
        let Self { bodies, journal, restless, last_hits, .. } = self;
        let frame = Arc::make_mut(&mut self.frame);
        for &slot in &journal.edited {
            frame.identities[slot as usize] = Identity::of(bodies, slot);
        }
        if self.workspace.visits.is_empty() {
            return;
        }
        frame.chains.outdate();

        let capacities = [restless.capacity(), frame.strikes.capacity()];
        for &(index, old_len) in &self.workspace.visits {
            let index = index as usize;
            frame.account_for(index, old_len);
            let page = &frame.pages[index];
            for &at in &page.new {
                let contact = frame.contact(index, at as usize);
                note_hit(bodies, last_hits, self.tick, &contact);
                note_hit(bodies, last_hits, self.tick, &contact.flipped());
            }
            if page.list.marks.has(Marks::PASSING | Marks::ZONED) {
                let slots = page.list.contacts.iter().filter(|stored| is_fleeting(bodies, index, stored));
                restless.extend(slots.map(|stored| stored.pair.slots(index)[0]));
            }
            if page.list.marks.has(Marks::A_STRIKES | Marks::B_STRIKES) {
                collect_strikes(bodies, frame, index);
            }
        }
        // What lay beyond a first solid thing may still overlap, and then begins in the next step.
        restless.extend(self.workspace.sweeps.cutoffs.iter().map(|cutoff| cutoff.slot));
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

/// Contacts come in ascending order, so among equal times the lowest key stays.
#[inline(always)]
fn note_hit<D: Space>(bodies: &Bodies<D>, last_hits: &mut [HitRecord<D>], tick: u64, contact: &Contact<D>) {
    let last = &mut last_hits[contact.slots[0] as usize];
    if bodies.wants_events(contact.slots[0], contact.identities[1].member_of)
        && (last.tick() < tick || last.time < contact.time)
    {
        *last = HitRecord::at(tick);
        (last.time, last.other, last.zones) = (contact.time, contact.b(), contact.zones);
        (last.point, last.normal) = (contact.manifold.deepest().position, contact.manifold.normal);
    }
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
    for at in 0..frame.pages[page].list.contacts.len() {
        if frame.pages[page].list.contacts[at].marks.has(Marks::A_STRIKES | Marks::B_STRIKES) {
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
    let mut next = bodies.holders.first_from(0);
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
