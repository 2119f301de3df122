//! The owner of the contacts, through which a step replaces those that are out of date.

use super::compare::{compare, find_new};
use super::{Identity, Key, List, Marks, Sheet};
use crate::Space;
use crate::bodies::{Bodies, Flags};
use crate::runs::Runs;
use alloc::sync::Arc;
use alloc::vec::Vec;
use raak_broad::internal::{Tuning, make_room};

/// So many contacts may be carried over for ever.
const FEW: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger<D: Space> {
    pub(super) sheet: Arc<Sheet<D>>,
    books: Books<D>,
}

/// No result depends on any of this.
#[derive(Clone, Debug, Default)]
struct Books<D: Space> {
    /// Whether every active contact has a body that the last step listed.
    is_all_fresh: bool,
    /// How many contacts have been carried over since any were last put to rest.
    debt: usize,
    /// In a row, with no body listed.
    quiet_steps: usize,
    /// Within a step: the active contacts that it does not test.
    carried: List<D>,
    spare: List<D>,
    places: Vec<u32>,
    bytes: Vec<u8>,
}

/// A step's changes to the contacts, in the order of its calls.
pub(crate) struct Update<'a, D: Space> {
    sheet: &'a mut Sheet<D>,
    books: &'a mut Books<D>,
    tuning: Tuning,
}

impl<D: Space> Ledger<D> {
    #[inline(always)]
    pub fn sheet(&self) -> &Sheet<D> {
        &self.sheet
    }

    /// Forgets the last step's events.
    pub fn update(&mut self, tuning: Tuning) -> Update<'_, D> {
        let sheet = Arc::make_mut(&mut self.sheet);
        sheet.previous.clear();
        sheet.ended.clear();
        sheet.strikes.clear();
        sheet.former.clear();
        Update { sheet, books: &mut self.books, tuning }
    }

    /// Copies all that can be read, with the identities of the slots of `runs`. It is good only for `unpack`.
    pub fn pack(&self, runs: &Runs, packed: &mut Sheet<D>) {
        copy_contacts(&self.sheet, packed);
        self.sheet.identities.pack(runs, Arc::make_mut(&mut packed.identities));
    }

    pub fn unpack(&mut self, runs: &Runs, packed: &Sheet<D>) {
        let sheet = Arc::make_mut(&mut self.sheet);
        copy_contacts(packed, sheet);
        Arc::make_mut(&mut sheet.identities).unpack(runs, &packed.identities);
        self.invalidate();
    }

    /// Says who the last step saw in a slot.
    pub fn set_identity(&mut self, slot: u32, identity: Identity) {
        if self.sheet.identity(slot) != identity {
            let identities = Arc::make_mut(&mut Arc::make_mut(&mut self.sheet).identities);
            identities.admit(slot as usize + 1);
            identities.set(slot, identity);
        }
    }

    /// Call when the contacts are no longer those of the bodies that the grid last took.
    pub fn invalidate(&mut self) {
        self.books.is_all_fresh = false;
    }

    pub fn shift_origin(&mut self, origin: D::Vector) {
        let Sheet { active, resting, previous, .. } = Arc::make_mut(&mut self.sheet);
        [active, previous].into_iter().for_each(|list| list.shift_origin(origin));
        resting.shift_origin(origin);
    }

    pub fn validate(&self) {
        self.sheet.validate();
    }
}

fn copy_contacts<D: Space>(from: &Sheet<D>, to: &mut Sheet<D>) {
    to.active.clone_from(&from.active);
    to.resting.copy_from(&from.resting);
    to.previous.clear();
    to.previous.room(from.previous.len());
    to.previous.extend(&from.previous, from.ended.iter().map(|&at| at as usize));
    for places in [&mut to.new, &mut to.ended] {
        places.clear();
        make_room(places, from.active.len().max(from.previous.len()));
    }
    to.new.extend_from_slice(&from.new);
    to.ended.extend(0..from.ended.len() as u32);
    to.strikes.clone_from(&from.strikes);
    to.former.clone_from(&from.former);
    to.silent = from.silent;
    to.chains.outdate();
    to.depths.outdate();
}

impl<D: Space> Update<'_, D> {
    pub fn sheet(&self) -> &Sheet<D> {
        self.sheet
    }

    /// Whether nothing has been tested for a while, though many contacts are still active.
    pub fn is_due_to_rest(&self) -> bool {
        self.books.quiet_steps >= 2 && self.sheet.active.len() > self.tuning.threshold(FEW)
    }

    /// All that a step that tests nothing does: the new contacts continue.
    pub fn keep_all(&mut self) {
        self.books.quiet_steps += usize::from(self.books.quiet_steps < 2);
        let Sheet { active, new, silent, .. } = self.sheet;
        new.drain(..)
            .for_each(|at| active.set_marks(at as usize, active.marks(at as usize).difference(Marks::BEGINNING)));
        *silent = 0;
    }

    /// Makes the contacts of the listed bodies the previous ones, and all whose lower slot is `horizon` or more.
    /// `are_all_back` says that every body that the last step listed is listed again.
    pub fn retire(&mut self, bodies: &Bodies<D>, are_all_back: bool, horizon: Option<u32>) {
        let (Sheet { active, resting, previous, identities, chains, depths, .. }, books) =
            (&mut *self.sheet, &mut *self.books);
        core::mem::swap(active, previous);
        chains.outdate();
        depths.outdate();
        books.carried.clear();
        let end = horizon.unwrap_or(u32::MAX);
        let is_stale = |[a, b]: [u32; 2]| bodies.has(a, Flags::LISTED) | bodies.has(b, Flags::LISTED) | (a >= end);
        let places = &mut books.places;
        if !(are_all_back && books.is_all_fresh) {
            places.clear();
            make_room(places, previous.len());
            places.extend((0..previous.len() as u32).filter(|&at| !is_stale(previous.slots(at as usize))));
            if !places.is_empty() {
                books.carried.extend(previous, places.iter().map(|&at| at as usize));
                previous.retain(places[0] as usize, |_, slots| is_stale(slots));
            }
        }
        books.is_all_fresh = horizon.is_none();
        books.quiet_steps *= usize::from(bodies.listed().is_empty());
        if resting.len() == 0 {
            return;
        }
        let (list, living) = (resting.list(), resting.living());
        places.clear();
        make_room(places, 2 * resting.len());
        if 16 * bodies.listed().len() > list.len() {
            places.extend(living.iter().filter(|&at| is_stale(list.slots(at as usize))));
        } else {
            let chains = resting.chains(identities.len());
            places.extend(
                bodies.listed().iter().flat_map(|&slot| chains.of(list, slot)).filter(|&at| living.contains(at)),
            );
            places.extend(horizon.into_iter().flat_map(|slot| living.iter_from(list.seek(0, slot) as u32)));
            places.sort_unstable();
            places.dedup();
        }
        self.wake();
    }

    /// Makes the resting contacts at `places` previous ones.
    fn wake(&mut self) {
        let (Sheet { resting, previous, .. }, Books { spare, places, .. }) = (&mut *self.sheet, &mut *self.books);
        spare.clear();
        spare.extend(resting.list(), places.iter().map(|&at| at as usize));
        places.iter().for_each(|&at| resting.tombstone(at));
        previous.absorb(spare);
    }

    /// The previous contacts, and the list for those that the tests find.
    pub fn lists(&mut self) -> (&List<D>, &mut List<D>) {
        (&self.sheet.previous, &mut self.sheet.active)
    }

    /// The contacts that stay, and those found so far.
    pub fn count(&self) -> usize {
        self.sheet.len() + self.books.carried.len()
    }

    /// Keeps only the contacts with the lowest keys. Returns the lower slot of the first that had to go.
    pub fn cut_to(&mut self, budget: usize) -> Option<u32> {
        let excess = self.count().checked_sub(budget).filter(|&excess| excess > 0)?;
        let (Sheet { active, resting, previous, .. }, books) = (&mut *self.sheet, &mut *self.books);
        let (lists, mut cut) = ([&*active, &books.carried, resting.list()], None);
        let mut ends = lists.map(|list| list.len() as u32);
        for _ in 0..excess {
            let last =
                |side: usize| if side == 2 { resting.living().last_below(ends[2]) } else { ends[side].checked_sub(1) };
            let (key, side, at) =
                (0..3).filter_map(|side| last(side).map(|at| (lists[side].key(at as usize), side, at))).max()?;
            (cut, ends[side]) = (Some(key), at);
        }
        active.set_len(ends[0] as usize, Marks::empty());
        books.spare.clear();
        books.spare.extend(&books.carried, ends[1] as usize..books.carried.len());
        books.carried.set_len(ends[1] as usize, Marks::empty());
        previous.absorb(&books.spare);
        books.places.clear();
        books.places.extend(resting.living().iter_from(ends[2]));
        self.wake();
        cut.map(Key::lower_slot)
    }

    /// Finds what began and ended. `begin` gives a new contact the marks that only its first tick can tell. It is
    /// also told of one that comes soon.
    #[inline(always)]
    pub fn find_events(&mut self, begin: impl Fn(&List<D>, usize, Option<u32>) -> Marks) {
        let Sheet { active, previous, new, ended, silent, .. } = &mut *self.sheet;
        compare(self.tuning.simd, active, previous, [new, ended], &mut self.books.bytes);
        *silent = 0;
        for (turn, at) in new.iter().map(|&at| at as usize).enumerate() {
            let soon = new.get(turn + 12).copied();
            let marks = active.marks(at).difference(Marks::RENEWED) | Marks::NEW | begin(active, at, soon);
            active.set_marks(at, marks);
            *silent += usize::from(marks.has(Marks::SILENT));
        }
        self.carry_over();
    }

    /// Puts the untested contacts back among the active ones, or to rest once that has cost as much as this will.
    fn carry_over(&mut self) {
        let (Sheet { active, resting, previous, new, .. }, books) = (&mut *self.sheet, &mut *self.books);
        let (few, struck_off) = (self.tuning.threshold(FEW), resting.list().len() - resting.len());
        books.debt += if books.carried.len() > few { books.carried.len() } else { 0 };
        if books.debt > resting.list().len() + 4 * few || struck_off > resting.len() {
            resting.copy_living(&mut books.spare);
            books.spare.absorb(&books.carried);
            resting.renew(|list| core::mem::swap(list, &mut books.spare));
            books.debt = 0;
            // They grow a little in each step until the next time, and should not allocate all the way.
            [active, previous, &mut books.carried].into_iter().for_each(|list| list.reserve(resting.len() / 32));
        } else if books.carried.len() > 0 {
            active.absorb(&books.carried);
            find_new(self.tuning.simd, active, new);
            books.is_all_fresh = false;
        }
    }

    /// Takes over the edited bodies' identities, and keeps the old ones for the contacts that ended.
    pub fn renew_identities(&mut self, bodies: &Bodies<D>) {
        if bodies.edited().is_empty() {
            return;
        }
        let Sheet { identities, former, previous, ended, .. } = self.sheet;
        let identities = Arc::make_mut(identities);
        identities.admit(bodies.heads().len());
        make_room(former, previous.len());
        for (place, [a, b]) in ended.iter().map(|&at| previous.slots(at as usize)).enumerate() {
            let party = |slot: u32| match bodies.has(slot, Flags::REPLACED) {
                true => identities.get(slot),
                false => Identity { user_data: bodies.user_data(slot), ..identities.get(slot) },
            };
            if bodies.has(a, Flags::EDITED) | bodies.has(b, Flags::EDITED) {
                former.push((place, [party(a), party(b)]));
            }
        }
        bodies.edited().iter().for_each(|&slot| identities.set(slot, Identity::of(bodies, slot)));
    }

    /// The active contacts, and the list for the strikes among them.
    pub fn strikes(&mut self) -> (&List<D>, &mut Vec<u32>) {
        (&self.sheet.active, &mut self.sheet.strikes)
    }
}

#[cfg(feature = "serde")]
impl<D: Space> Ledger<D> {
    /// Takes the contacts of a loaded snapshot, which are in order. Returns false if a strike is not among them.
    pub fn load(&mut self, [contacts, ended, strikes]: [&[super::Contact<D>]; 3]) -> bool {
        let sheet = Arc::make_mut(&mut self.sheet);
        for (list, contacts) in [(&mut sheet.active, contacts), (&mut sheet.previous, ended)] {
            for &super::Contact { slots, identities, zones, manifold, time, marks } in contacts {
                list.push(
                    slots,
                    marks,
                    &super::Detail { manifold, time, zones, member_of: identities.map(|it| it.member_of) },
                );
            }
        }
        find_new(Tuning::default().simd, &sheet.active, &mut sheet.new);
        sheet.silent = contacts.iter().filter(|contact| contact.marks.contains(Marks::NEW | Marks::SILENT)).count();
        sheet.ended.extend(0..ended.len() as u32);
        sheet.former.extend(ended.iter().map(|contact| contact.identities).enumerate());
        strikes.iter().all(|strike| {
            let place = sheet
                .active
                .find(0, strike.key())
                .map(|at| 2 * at as u32 + u32::from(strike.slots[0] > strike.slots[1]));
            sheet.strikes.extend(place);
            place.is_some_and(|place| sheet.strike(place).marks.has(Marks::A_STRIKES))
        })
    }
}
