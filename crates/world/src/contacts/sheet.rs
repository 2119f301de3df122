//! The result of a step. Iterators share it through an `Arc`, so they do not borrow the world.

use super::chains::{Chains, END};
use super::depths::Depths;
use super::identity::Identities;
use super::resting::Resting;
use super::{Contact, Detail, Identity, Key, List, Marks};
use crate::body::ZoneKey;
use crate::lazy::Lazy;
use crate::{BodyId, Space};
use alloc::sync::Arc;
use alloc::vec::Vec;

/// The contacts are those of `active` and `resting` together. Events are places in the lists, and ascend.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet<D: Space> {
    pub(super) active: List<D>,
    pub(super) resting: Resting<D>,
    /// The contacts of the step before that this one tested again.
    pub(super) previous: List<D>,
    /// In `active`, with the silent ones.
    pub(super) new: Vec<u32>,
    pub(super) silent: usize,
    /// In `previous`.
    pub(super) ended: Vec<u32>,
    /// Twice the place in `active`, and one more if the attacker is the higher slot. They ascend by attacker and time.
    pub(super) strikes: Vec<u32>,
    pub(super) identities: Arc<Identities>,
    /// The parties of the ended contacts whose slots have changed since, by ascending place in `ended`.
    pub(super) former: Vec<(usize, [Identity; 2])>,
    /// Both are of `active`, and are built on first use after a step.
    pub(super) chains: Lazy<Chains>,
    pub(super) depths: Lazy<Depths>,
}

/// Where a walk over one body's contacts is in the active list, and in the resting one.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub slot: u32,
    places: [u32; 2],
}

impl<D: Space> Sheet<D> {
    #[inline]
    pub fn len(&self) -> usize {
        self.active.len() + self.resting.len()
    }

    /// Those that the last step found, and others that have not been at rest for long.
    #[inline(always)]
    pub fn active(&self) -> &List<D> {
        &self.active
    }

    /// The places of the new contacts among the active ones.
    pub fn new_places(&self) -> &[u32] {
        &self.new
    }

    #[inline(always)]
    pub fn identity(&self, slot: u32) -> Identity {
        self.identities.get(slot)
    }

    /// Whether the id took part in the last step.
    pub fn saw(&self, id: BodyId) -> bool {
        self.identities.generation(id.slot) == id.generation && id.generation > 0
    }

    /// The marks of the contact with this key.
    pub fn find(&self, key: Key) -> Option<Marks> {
        let resting = || self.resting.list().find(0, key).filter(|&at| self.resting.living().contains(at as u32));
        let active = self.active.find(0, key).map(|at| self.active.marks(at));
        active.or_else(|| resting().map(|at| self.resting.list().marks(at)))
    }

    /// The contact with the lowest key between two slots, the lower first.
    pub fn between(&self, [a, b]: [u32; 2]) -> Option<Contact<D>> {
        let find = |list: &List<D>, lives: &dyn Fn(usize) -> bool| match list.may_have(Marks::ZONED) {
            true => (list.seek(0, a)..list.seek(0, a + 1)).find(|&at| list.slots(at)[1] == b && lives(at)),
            false => list.find(0, Key::new([a, b], [ZoneKey::NONE; 2])).filter(|&at| lives(at)),
        };
        let (active, resting) = (&self.active, self.resting.list());
        let at_rest = || find(resting, &|at| self.resting.living().contains(at as u32)).map(|at| (resting, at));
        find(active, &|_| true).map(|at| (active, at)).or_else(at_rest).map(|(list, at)| self.contact(list, at))
    }

    /// No less than the depth, or the gap, of any contact of a slot. `is_map` holds for it, and is the same in each call.
    pub fn max_depth(&self, slot: u32, is_map: impl Fn(u32) -> bool) -> f32 {
        let active = self.depths.get(|depths| depths.rebuild(&self.active, &is_map));
        active.of(slot).max(self.resting.depths(is_map).of(slot))
    }

    #[inline(always)]
    pub fn contact(&self, list: &List<D>, at: usize) -> Contact<D> {
        let [a, b] = list.slots(at);
        expand(list, at, [self.identities.get(a), self.identities.get(b)], Marks::empty())
    }

    #[inline]
    pub(super) fn ended_contact(&self, place: usize) -> Contact<D> {
        let at = self.ended[place] as usize;
        let parties = match self.former.binary_search_by_key(&place, |former| former.0) {
            Ok(found) => self.former[found].1,
            Err(_) => self.previous.slots(at).map(|slot| self.identities.get(slot)),
        };
        expand(&self.previous, at, parties, Marks::BEGINNING)
    }

    #[inline]
    pub fn strike(&self, strike: u32) -> Contact<D> {
        let contact = self.contact(&self.active, strike as usize / 2);
        if strike % 2 == 1 { contact.flipped() } else { contact }
    }

    fn chained(&self) -> [(&List<D>, Option<&Chains>); 2] {
        let slots = self.identities.len();
        let active = (self.active.len() > 0).then(|| self.chains.get(|chains| chains.rebuild(&self.active, slots)));
        [(&self.active, active), (self.resting.list(), (self.resting.len() > 0).then(|| self.resting.chains(slots)))]
    }

    pub(super) fn cursor(&self, slot: u32) -> Cursor {
        Cursor {
            slot,
            places: self.chained().map(|(list, chains)| chains.map_or(END, |chains| chains.first(list, slot))),
        }
    }

    /// The body's contact with the next key.
    pub(super) fn advance(&self, Cursor { slot, places }: &mut Cursor) -> Option<(&List<D>, usize)> {
        let chained = self.chained();
        let after =
            |side: usize, at: u32| chained[side].1.map_or(END, |chains| chains.after(chained[side].0, *slot, at));
        while places[1] != END && !self.resting.living().contains(places[1]) {
            places[1] = after(1, places[1]);
        }
        let key =
            |side: usize| if places[side] == END { Key::LAST } else { chained[side].0.key(places[side] as usize) };
        let side = usize::from(key(1) < key(0));
        let at = Some(places[side]).filter(|&at| at != END)?;
        places[side] = after(side, at);
        Some((chained[side].0, at as usize))
    }

    /// Panics unless the lists are in order and apart, and the events and chains are those of the lists.
    pub(super) fn validate(&self) {
        let Self { active, resting, previous, .. } = self;
        [active, previous].into_iter().for_each(List::validate);
        resting.validate();
        let living = resting.living().iter().map(|at| (resting.list(), at as usize));
        for (list, at) in (0..active.len()).map(|at| (active, at)).chain(living) {
            assert!(list.slots(at).into_iter().all(|slot| self.identities.generation(slot) > 0), "{:?}", list.key(at));
        }
        for at in resting.living().iter().map(|at| at as usize) {
            assert!(!resting.list().marks(at).has(Marks::BEGINNING | Marks::PASSING), "{:?}", resting.list().marks(at));
            assert_eq!(active.find(0, resting.list().key(at)), None, "a contact is in both lists");
        }
        let marked =
            |marks: Marks| (0..active.len() as u32).filter(move |&at| active.marks(at as usize).contains(marks));
        assert!(
            marked(Marks::NEW).eq(self.new.iter().copied())
                && marked(Marks::NEW | Marks::SILENT).count() == self.silent
        );
        assert!(self.ended.is_sorted_by(|a, b| a < b) && self.ended.iter().all(|&at| (at as usize) < previous.len()));
        assert!(self.strikes.iter().all(|&strike| self.strike(strike).marks.has(Marks::A_STRIKES)));
        for (list, chains) in self.chained() {
            chains.into_iter().for_each(|chains| chains.validate(list, self.identities.len()));
        }
    }
}

#[inline(always)]
fn expand<D: Space>(list: &List<D>, at: usize, mut identities: [Identity; 2], dropped: Marks) -> Contact<D> {
    let (Detail { manifold, time, zones, member_of }, marks) = (list.detail(at), list.marks(at));
    let marks = marks.difference(dropped | Marks::DETAILED);
    if marks.has(Marks::ZONED) {
        [identities[0].member_of, identities[1].member_of] = member_of;
    }
    Contact {
        slots: list.slots(at),
        identities,
        zones,
        manifold,
        time: if marks.has(Marks::NEW) { time } else { 0.0 },
        marks,
    }
}
