//! Contacts as they are stored: flat columns in the order of their keys.

use super::Marks;
use crate::Space;
use crate::body::ZoneKey;
use alloc::vec::Vec;
use raak_broad::internal::{LANES, keep_headroom, make_room, prefetch, scratch};
use raak_narrow::internal::{BlockContact, RawManifold, Vector};

/// The bits of a word that are a slot. The others are marks.
pub(super) const SLOT: u32 = (1 << 24) - 1;

/// What contacts are ordered and matched by: the lower slot and its zone, and then the higher and its.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u128);

impl Key {
    pub const LAST: Self = Self(u128::MAX);

    /// Puts the lower slot first.
    #[inline]
    pub fn new([a, b]: [u32; 2], [zone_a, zone_b]: [ZoneKey; 2]) -> Self {
        if a <= b { Self::of([a, b], [zone_a, zone_b]) } else { Self::of([b, a], [zone_b, zone_a]) }
    }

    #[inline(always)]
    fn of(slots: [u32; 2], zones: [ZoneKey; 2]) -> Self {
        let half = |side: usize| u128::from(u64::from(slots[side]) << 32 | u64::from(zones[side].0));
        Self(half(0) << 64 | half(1))
    }

    pub fn lower_slot(self) -> u32 {
        (self.0 >> 96) as u32
    }
}

/// The whole of a contact. It is stored so only if it has points that no two blocks give, parts, zones or a time.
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

/// The columns are longer than `len` by at least a vector, unless there is nothing in them.
#[derive(Debug, Default)]
pub(crate) struct List<D: Space> {
    lows: Vec<u32>,
    highs: Vec<u32>,
    /// A detailed contact has the place of its detail as the bits of its second size.
    rows: Vec<BlockContact<D::Vector>>,
    details: Vec<Detail<D>>,
    len: usize,
    /// Holds every mark of its contacts but those of their beginning.
    marks: Marks,
}

/// The columns of a list, for a kernel to write whole vectors to.
pub(crate) struct Columns<'a, V> {
    pub lows: &'a mut [u32],
    pub highs: &'a mut [u32],
    pub rows: &'a mut [BlockContact<V>],
}

impl<D: Space> Clone for List<D> {
    fn clone(&self) -> Self {
        let mut list = Self::default();
        list.append(self);
        list
    }

    fn clone_from(&mut self, other: &Self) {
        self.clear();
        self.append(other);
    }
}

impl<D: Space> List<D> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn may_have(&self, any_of: Marks) -> bool {
        self.marks.has(any_of)
    }

    /// Slots with marks, and room for a vector past the end.
    #[inline(always)]
    pub(super) fn words(&self) -> [&[u32]; 2] {
        [&self.lows, &self.highs]
    }

    #[inline(always)]
    pub fn slots(&self, at: usize) -> [u32; 2] {
        [self.lows[at] & SLOT, self.highs[at] & SLOT]
    }

    #[inline(always)]
    pub fn marks(&self, at: usize) -> Marks {
        Marks::of_words([self.lows[at], self.highs[at]])
    }

    #[inline(always)]
    pub fn normal(&self, at: usize) -> D::Vector {
        self.rows[at].normal
    }

    /// The deepest point.
    #[inline(always)]
    pub fn point(&self, at: usize) -> D::Vector {
        self.rows[at].point
    }

    #[inline(always)]
    pub fn prefetch(&self, at: usize) {
        prefetch(&self.rows, at);
    }

    pub fn depth(&self, at: usize) -> f32 {
        self.rows[at].sizes[0]
    }

    #[inline(always)]
    pub fn stored_detail(&self, at: usize) -> Option<&Detail<D>> {
        self.marks(at).has(Marks::DETAILED).then(|| &self.details[self.rows[at].sizes[1].to_bits() as usize])
    }

    #[inline(always)]
    pub fn detail(&self, at: usize) -> Detail<D> {
        match self.stored_detail(at) {
            Some(detail) => *detail,
            None => Detail::plain(self.rows[at].manifold()),
        }
    }

    #[inline(always)]
    pub fn zones(&self, at: usize) -> [ZoneKey; 2] {
        let detail = self.marks(at).has(Marks::ZONED).then(|| self.stored_detail(at)).flatten();
        detail.map_or([ZoneKey::NONE; 2], |detail| detail.zones)
    }

    #[inline(always)]
    pub fn key(&self, at: usize) -> Key {
        Key::of(self.slots(at), self.zones(at))
    }

    /// The first place from `start` on whose lower slot is at least this one. It is quickest if that is near.
    #[inline]
    pub fn seek(&self, start: usize, slot: u32) -> usize {
        let (rest, mut span) = (&self.lows[start..self.len], 4 * LANES);
        let near =
            rest.first_chunk::<LANES>().map_or(LANES, |near| near.iter().filter(|&low| low & SLOT < slot).count());
        if near < LANES {
            return start + near;
        }
        while rest.get(span).is_some_and(|low| low & SLOT < slot) {
            span *= 8;
        }
        start + rest[..span.min(rest.len())].partition_point(|low| low & SLOT < slot)
    }

    /// Finds a key that would come no earlier than `start`.
    #[inline]
    pub fn find(&self, start: usize, key: Key) -> Option<usize> {
        let mut low = self.seek(start, key.lower_slot());
        if low == self.len || self.lows[low] & SLOT != key.lower_slot() {
            return None;
        }
        let mut high = self.seek(low, key.lower_slot() + 1);
        while low < high {
            let middle = low.midpoint(high);
            match self.key(middle).cmp(&key) {
                core::cmp::Ordering::Equal => return Some(middle),
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    pub fn clear(&mut self) {
        self.details.clear();
        (self.len, self.marks) = (0, Marks::empty());
    }

    /// Keeps the first contacts, or takes in those that a kernel has written, with these marks among them.
    #[inline(always)]
    pub fn set_len(&mut self, len: usize, marks: Marks) {
        (self.len, self.marks) = (len, self.marks | marks);
    }

    pub fn reserve(&mut self, len: usize) {
        [&mut self.lows, &mut self.highs].into_iter().for_each(|words| make_room(words, len));
        make_room(&mut self.rows, len);
    }

    pub fn detail_capacity(&self) -> usize {
        self.details.capacity()
    }

    /// Call after many details were added, with the capacity that there was for them before.
    pub fn keep_headroom(&mut self, capacity: usize) {
        let len = self.details.len();
        keep_headroom(&mut self.details, len, capacity);
    }

    /// The columns, with room for `more` and a vector.
    #[inline(always)]
    pub fn room(&mut self, more: usize) -> Columns<'_, D::Vector> {
        let len = self.len + more + LANES;
        let [lows, highs] = [&mut self.lows, &mut self.highs].map(|words| &mut scratch(words, len)[..len]);
        Columns { lows, highs, rows: &mut scratch(&mut self.rows, len)[..len] }
    }

    #[inline(always)]
    pub fn set_marks(&mut self, at: usize, marks: Marks) {
        let ([a, b], [low, high]) = (self.slots(at), marks.words());
        (self.lows[at], self.highs[at]) = (a | low, b | high);
        self.marks |= marks;
    }

    /// Gives the contact in a place, which keeps its slots, all else.
    #[inline(always)]
    pub fn set(&mut self, at: usize, marks: Marks, detail: &Detail<D>) {
        let (RawManifold { normal, count, parts, .. }, deepest) = (detail.manifold, detail.manifold.deepest());
        let is_detailed = count > 1 || parts != [0; 2] || detail.time < 1.0 || marks.has(Marks::ZONED | Marks::PASSING);
        let sizes = D::Vector::from_fn(|k| if k == 0 { deepest.depth } else { 0.0 });
        self.rows[at] = BlockContact { normal, point: deepest.position, sizes };
        self.set_marks(at, marks | Marks::DETAILED.when(is_detailed));
        if is_detailed {
            self.give_detail(at, detail);
        }
    }

    #[inline(always)]
    fn give_detail(&mut self, at: usize, detail: &Detail<D>) {
        let place = self.details.len();
        self.rows[at].sizes[1] = f32::from_bits(place as u32);
        make_room(&mut self.details, place + 1);
        self.details.push(*detail);
    }

    pub fn push(&mut self, slots: [u32; 2], marks: Marks, detail: &Detail<D>) {
        let (at, Columns { lows, highs, .. }) = (self.len, self.room(1));
        [lows[at], highs[at]] = slots;
        self.len += 1;
        self.set(at, marks, detail);
    }

    /// A copy of another list's contact, as one that continues.
    #[inline(always)]
    fn copy(&mut self, to: usize, other: &Self, at: usize) {
        (self.lows[to], self.highs[to]) = (other.lows[at] & !Marks::BEGINNING.words()[0], other.highs[at]);
        self.rows[to] = other.rows[at];
        if let Some(detail) = other.stored_detail(at) {
            self.give_detail(to, detail);
        }
    }

    /// Adds copies of another list's contacts, as ones that continue.
    #[inline]
    pub fn extend(&mut self, other: &Self, places: impl Iterator<Item = usize>) {
        for at in places {
            self.room(1);
            self.copy(self.len, other, at);
            self.len += 1;
        }
        self.marks |= other.marks;
    }

    /// Adds the contacts of a list whose keys are all later.
    pub fn append(&mut self, later: &Self) {
        let (start, count, first_detail) = (self.len, later.len, self.details.len());
        if count > 0 {
            let Columns { lows, highs, rows } = self.room(count);
            lows[start..][..count].copy_from_slice(&later.lows[..count]);
            highs[start..][..count].copy_from_slice(&later.highs[..count]);
            rows[start..][..count].copy_from_slice(&later.rows[..count]);
            for at in (0..count).take_while(|_| first_detail > 0).filter(|&at| later.marks(at).has(Marks::DETAILED)) {
                rows[start + at].sizes[1] = f32::from_bits(later.rows[at].sizes[1].to_bits() + first_detail as u32);
            }
            make_room(&mut self.details, first_detail + later.details.len());
            self.details.extend_from_slice(&later.details);
            self.set_len(start + count, later.marks);
        }
    }

    #[inline(always)]
    fn shift(&mut self, from: usize, to: usize) {
        (self.lows[to], self.highs[to], self.rows[to]) = (self.lows[from], self.highs[from], self.rows[from]);
    }

    /// Merges in copies of the contacts of a list with other keys, from the back.
    pub fn absorb(&mut self, other: &Self) {
        if other.len > 0 {
            self.room(other.len);
            let mut own = self.len;
            for at in (0..other.len).rev() {
                let key = other.key(at);
                while own > 0 && self.key(own - 1) > key {
                    own -= 1;
                    self.shift(own, own + at + 1);
                }
                self.copy(own + at, other, at);
            }
            self.set_len(self.len + other.len, other.marks);
        }
    }

    /// Keeps the contacts from `start` on whose slots pass. It does not branch, since the answer may be a coin toss.
    #[inline(always)]
    pub fn retain(&mut self, start: usize, mut keeps: impl FnMut(usize, [u32; 2]) -> bool) {
        for at in start..core::mem::replace(&mut self.len, start) {
            let is_kept = keeps(at, self.slots(at));
            self.shift(at, self.len);
            self.len += usize::from(is_kept);
        }
    }

    pub fn shift_origin(&mut self, origin: D::Vector) {
        // A row's further points would round otherwise than those of the same contact in a loaded snapshot.
        for at in 0..self.len {
            if !self.marks(at).has(Marks::DETAILED) {
                self.set(at, self.marks(at), &self.detail(at));
            }
            self.rows[at].point -= origin;
        }
        self.details.iter_mut().for_each(|detail| detail.manifold.shift_origin(origin));
    }

    /// Panics unless the keys ascend, and the marks and the details are those of the contacts.
    pub fn validate(&self) {
        assert!((0..self.len).map(|at| self.key(at)).is_sorted_by(|a, b| a < b), "the order of the contacts");
        for at in 0..self.len {
            let ([a, b], marks, manifold) = (self.slots(at), self.marks(at), self.detail(at).manifold);
            assert!(
                a < b && (self.marks | Marks::BEGINNING).contains(marks) && !marks.has(Marks::RENEWED),
                "{marks:?}"
            );
            assert_eq!((manifold.normal, manifold.deepest().position), (self.normal(at), self.point(at)));
            assert_eq!(marks.has(Marks::ZONED), self.detail(at).zones != [ZoneKey::NONE; 2]);
        }
    }
}
