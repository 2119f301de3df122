//! Contacts as they are stored: in pages by the lower slot, each a sorted list that a step rewrites only if it must.

use crate::Space;
use crate::body::ZoneKey;
use alloc::vec::Vec;
use core::ops::{BitOr, BitOrAssign, Range};
use raak_broad::internal::{keep_headroom, make_room};
use raak_narrow::internal::{RawManifold, RawPoint};

/// The slots of a page.
pub(crate) const PAGE_SLOTS: usize = 256;

/// Two slots in a word: the low 8 bits of the lower, whose page supplies the rest, and all 24 of the higher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair(pub u32);

impl Pair {
    /// No pair has slot 0 as its higher.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn new(a: u32, b: u32) -> Self {
        Self(a << 24 | b)
    }

    #[inline(always)]
    pub fn place_in_page(self) -> usize {
        (self.0 >> 24) as usize
    }

    #[inline(always)]
    pub fn higher(self) -> u32 {
        self.0 & 0xFF_FFFF
    }

    #[inline(always)]
    pub fn slots(self, page: usize) -> [u32; 2] {
        [(page * PAGE_SLOTS + self.place_in_page()) as u32, self.higher()]
    }
}

/// What contacts are ordered and matched by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub a: u32,
    pub zone_a: ZoneKey,
    pub b: u32,
    pub zone_b: ZoneKey,
}

impl Key {
    /// Puts the lower slot first.
    #[inline]
    pub fn new(slots: [u32; 2], zones: [ZoneKey; 2]) -> Self {
        let (low, high) = if slots[0] <= slots[1] { (0, 1) } else { (1, 0) };
        Self { a: slots[low], zone_a: zones[low], b: slots[high], zone_b: zones[high] }
    }

    pub fn page(self) -> usize {
        self.a as usize / PAGE_SLOTS
    }
}

/// A contact's switches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(pub u16);

impl Marks {
    pub const NONE: Self = Self(0);
    /// It was not there in the step before.
    pub const NEW: Self = Self(1);
    /// Neither body wanted events for it when it began.
    pub const SILENT: Self = Self(1 << 1);
    pub const NOT_SOLID: Self = Self(1 << 2);
    /// It is a touch on the way, so the next step must test it again even if nothing moves.
    pub const PASSING: Self = Self(1 << 3);
    /// The mover holds it, so the bodies' boxes need not touch.
    pub const HELD: Self = Self(1 << 4);
    pub const A_STRIKES: Self = Self(1 << 5);
    pub const B_STRIKES: Self = Self(1 << 6);
    pub const ZONED: Self = Self(1 << 7);
    /// The side that the motion chose, if that is not the normal's: one more than the axis, and then the sign.
    pub const SIDE: Self = Self(7 << 8);
    /// It is new, and that body wanted no event for it.
    pub const A_DEAF: Self = Self(1 << 11);
    pub const B_DEAF: Self = Self(1 << 12);
    /// Within a step only: it ends the contact that has its key, and begins another.
    pub const RENEWED: Self = Self(1 << 13);
    /// Those that last for a contact's first tick.
    pub const BEGINNING: Self = Self(Self::NEW.0 | Self::A_DEAF.0 | Self::B_DEAF.0);

    #[inline(always)]
    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    #[inline(always)]
    pub fn only(self, these: Self) -> Self {
        Self(self.0 & these.0)
    }

    #[inline(always)]
    pub fn without(self, these: Self) -> Self {
        Self(self.0 & !these.0)
    }

    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// The face of `b` that points along an axis, the positive way or not.
    pub fn of_side(axis: usize, is_positive: bool) -> Self {
        Self((axis as u16 + 1) << 8 | u16::from(is_positive) << 10)
    }

    pub fn side(self) -> Option<(usize, bool)> {
        Some(((self.0 >> 8 & 3).checked_sub(1)? as usize, self.0 >> 10 & 1 == 1))
    }

    #[inline]
    pub fn flipped(self) -> Self {
        self.without(Self::SIDE | Self::A_STRIKES | Self::B_STRIKES | Self::A_DEAF | Self::B_DEAF)
            | Self::A_DEAF.when(self.has(Self::B_DEAF))
            | Self::B_DEAF.when(self.has(Self::A_DEAF))
            | Self::A_STRIKES.when(self.has(Self::B_STRIKES))
            | Self::B_STRIKES.when(self.has(Self::A_STRIKES))
            | self.side().map_or(Self::NONE, |(axis, is_positive)| Self::of_side(axis, !is_positive))
    }
}

impl BitOr for Marks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// All that most contacts need: 32 bytes in 2D.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stored<D: Space> {
    pub pair: Pair,
    pub marks: Marks,
    /// That of the higher slot, which spares the reader of a large world a cache miss; 0 if it must be looked up.
    pub generation: u16,
    /// Its place in the list's details, or `NO_DETAIL`.
    pub detail: u32,
    pub normal: D::Vector,
    pub point: RawPoint<D::Vector>,
}

const NO_DETAIL: u32 = u32::MAX;

impl<D: Space> Stored<D> {
    #[inline(always)]
    pub fn plain(pair: Pair, manifold: &RawManifold<D>) -> Self {
        Self {
            pair,
            marks: Marks::NONE,
            generation: 0,
            detail: NO_DETAIL,
            normal: manifold.normal,
            point: manifold.deepest(),
        }
    }
}

/// The whole of a contact that has several points, parts, zones or a time of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail<D: Space> {
    pub manifold: RawManifold<D>,
    /// When it began, if it is new.
    pub time: f32,
    pub zones: [ZoneKey; 2],
    /// The layers of the two zones, if it has a zone.
    pub member_of: [u32; 2],
}

impl<D: Space> Detail<D> {
    #[inline(always)]
    pub fn plain(manifold: RawManifold<D>) -> Self {
        Self { manifold, time: 1.0, zones: [ZoneKey::NONE; 2], member_of: [0; 2] }
    }
}

/// The contacts of one page, ascending by key.
#[derive(Debug, Default)]
pub(crate) struct List<D: Space> {
    pub contacts: Vec<Stored<D>>,
    pub details: Vec<Detail<D>>,
    /// The marks that its contacts were pushed with, together.
    pub marks: Marks,
    /// Empty, or each contact's pair: far less to read for a step that keeps most of them.
    pub(super) pairs: Vec<Pair>,
}

impl<D: Space> Clone for List<D> {
    fn clone(&self) -> Self {
        Self { contacts: self.contacts.clone(), details: self.details.clone(), marks: self.marks, pairs: Vec::new() }
    }

    /// With headroom.
    fn clone_from(&mut self, other: &Self) {
        self.clear();
        make_room(&mut self.contacts, other.contacts.len());
        make_room(&mut self.details, other.details.len());
        self.contacts.extend_from_slice(&other.contacts);
        self.details.extend_from_slice(&other.details);
        self.marks = other.marks;
        if self.pairs.capacity() > 0 {
            self.reserve_pairs();
        }
    }
}

impl<D: Space> List<D> {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.details.clear();
        self.marks = Marks::NONE;
        self.pairs.clear();
    }

    pub fn truncate(&mut self, len: usize) {
        self.contacts.truncate(len);
        self.pairs.truncate(len);
    }

    #[inline(always)]
    pub fn push(&mut self, pair: Pair, marks: Marks, detail: &Detail<D>) {
        let stored = self.store(pair, marks, detail);
        self.contacts.push(stored);
    }

    /// A copy of another list's contact, for the caller to place among this one's.
    #[inline(always)]
    pub(super) fn adopt(&mut self, other: &Self, stored: &Stored<D>) -> Stored<D> {
        self.marks |= stored.marks;
        let Some(detail) = other.details.get(stored.detail as usize) else { return *stored };
        self.details.push(*detail);
        Stored { detail: self.details.len() as u32 - 1, ..*stored }
    }

    #[inline(always)]
    pub fn push_copy(&mut self, other: &Self, stored: &Stored<D>) {
        let stored = self.adopt(other, stored);
        self.contacts.push(stored);
    }

    /// A contact for the caller to place among this list's.
    #[inline(always)]
    pub fn store(&mut self, pair: Pair, marks: Marks, detail: &Detail<D>) -> Stored<D> {
        let mut stored = Stored { marks, ..Stored::plain(pair, &detail.manifold) };
        if detail.manifold.count > 1 || detail.manifold.parts != [0; 2] || marks.has(Marks::ZONED | Marks::PASSING) {
            stored.detail = self.details.len() as u32;
            self.details.push(*detail);
        }
        self.marks |= marks;
        stored
    }

    #[inline(always)]
    pub fn detail(&self, stored: &Stored<D>) -> Detail<D> {
        match self.details.get(stored.detail as usize) {
            Some(detail) => *detail,
            None => Detail::plain(RawManifold::single(stored.normal, stored.point.position, stored.point.depth)),
        }
    }

    #[inline]
    pub fn key(&self, page: usize, stored: &Stored<D>) -> Key {
        key(&self.details, page, stored)
    }

    pub fn find(&self, key: Key) -> Option<&Stored<D>> {
        let at = self.contacts.binary_search_by(|stored| self.key(key.page(), stored).cmp(&key)).ok()?;
        Some(&self.contacts[at])
    }

    /// Finds a key that would come no earlier than `start`, and most often soon after.
    #[inline]
    pub fn find_from(&self, start: usize, key: Key) -> Option<&Stored<D>> {
        let order = |stored: &Stored<D>| self.key(key.page(), stored).cmp(&key);
        let rest = &self.contacts[start..];
        match rest.iter().take(4).find(|stored| order(stored).is_ge()) {
            Some(stored) => order(stored).is_eq().then_some(stored),
            None => rest.binary_search_by(order).ok().map(|at| &rest[at]),
        }
    }

    /// The contacts in which a slot of this page is the lower.
    pub fn run_of(&self, slot: u32) -> Range<usize> {
        let place = slot as usize % PAGE_SLOTS;
        let start = self.contacts.partition_point(|stored| stored.pair.place_in_page() < place);
        start..start + self.contacts[start..].partition_point(|stored| stored.pair.place_in_page() == place)
    }

    /// Restores the order after zones' contacts were pushed. Of zones that share a tag, the earliest or deepest stays.
    pub fn sort(&mut self) {
        let Self { contacts, details, .. } = self;
        let time = |stored: &Stored<D>| details.get(stored.detail as usize).map_or(1.0, |detail| detail.time);
        contacts.sort_unstable_by(|p, q| {
            let by_key = key(details, 0, p).cmp(&key(details, 0, q));
            let by_time = || time(p).total_cmp(&time(q));
            by_key.then_with(by_time).then(q.point.depth.total_cmp(&p.point.depth)).then(p.detail.cmp(&q.detail))
        });
        contacts.dedup_by_key(|stored| key(details, 0, stored));
    }

    pub fn reserve(&mut self, count: usize, has_details: bool) {
        make_room(&mut self.contacts, count);
        make_room(&mut self.details, if has_details { count } else { 0 });
    }

    pub fn capacities(&self) -> [usize; 2] {
        [self.contacts.capacity(), self.details.capacity()]
    }

    pub fn keep_headroom(&mut self, [contacts, details]: [usize; 2]) {
        keep_headroom(&mut self.contacts, contacts);
        keep_headroom(&mut self.details, details);
    }
}

#[inline]
fn key<D: Space>(details: &[Detail<D>], page: usize, stored: &Stored<D>) -> Key {
    let [a, b] = stored.pair.slots(page);
    let [zone_a, zone_b] = details.get(stored.detail as usize).map_or([ZoneKey::NONE; 2], |detail| detail.zones);
    Key { a, zone_a, b, zone_b }
}
