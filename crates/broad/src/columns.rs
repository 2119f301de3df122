//! Boxes as one array for each coordinate. They are staged and sorted in the same arrays, so no second copy exists.

use crate::buffer::{make_room, scratch};
use crate::entry::Entry;
use crate::lanes::{Boxes, LANES};
use crate::point::{Point, point};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

/// Once a box is in, the arrays have room for a whole vector to be read from the last.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Columns<P> {
    min: [Vec<f32>; 3],
    max: [Vec<f32>; 3],
    ids: Vec<u32>,
    len: usize,
    point: PhantomData<P>,
}

impl<P: Point> Columns<P> {
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<P>) {
        if self.len + LANES >= self.ids.len() {
            self.lengthen();
        }
        self.set(self.len, entry);
        self.len += 1;
    }

    #[inline]
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Entry<P>>) {
        entries.into_iter().for_each(|entry| self.push(entry));
    }

    /// A little at a time, so that memory that is only reserved stays untouched.
    #[cold]
    fn lengthen(&mut self) {
        let least = self.len + LANES + 1;
        let len = (least + 256).min(self.ids.capacity()).max(least);
        for k in 0..P::AXES {
            scratch(&mut self.min[k], len);
            scratch(&mut self.max[k], len);
        }
        scratch(&mut self.ids, len);
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, at: usize, entry: Entry<P>) {
        for k in 0..P::AXES {
            (self.min[k][at], self.max[k][at]) = (entry.min[k], entry.max[k]);
        }
        self.ids[at] = entry.id;
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        for k in 0..P::AXES {
            make_room(&mut self.min[k], count + LANES);
            make_room(&mut self.max[k], count + LANES);
        }
        make_room(&mut self.ids, count + LANES);
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn ids(&self) -> &[u32] {
        &self.ids[..self.len]
    }

    #[inline(always)]
    pub(crate) fn entry(&self, at: usize) -> Entry<P> {
        Entry { min: point(|k| self.min[k][at]), max: point(|k| self.max[k][at]), id: self.ids[at] }
    }

    /// Only once a box is in.
    #[inline(always)]
    pub(crate) fn boxes(&self) -> Boxes<'_, P> {
        Boxes::new(&self.min, &self.max, &self.ids[..self.len + LANES])
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(u32) -> bool) {
        for at in 0..core::mem::take(&mut self.len) {
            let entry = self.entry(at);
            self.set(self.len, entry);
            self.len += usize::from(keeps(entry.id));
        }
    }

    /// Rearranges a range. `order` gives, for each place in it, the place of the box that goes there.
    #[inline(always)]
    pub(crate) fn permute(&mut self, range: Range<usize>, order: &[u32], spare: &mut [u32]) {
        let [min, max] = [&mut self.min[..P::AXES], &mut self.max[..P::AXES]];
        for column in min.iter_mut().chain(max).map(|column| &mut column[range.clone()]) {
            spare.iter_mut().zip(&*column).for_each(|(bits, value)| *bits = value.to_bits());
            column.iter_mut().zip(order).for_each(|(value, &from)| *value = f32::from_bits(spare[from as usize]));
        }
        let ids = &mut self.ids[range];
        spare.copy_from_slice(ids);
        ids.iter_mut().zip(order).for_each(|(id, &from)| *id = spare[from as usize]);
    }
}
