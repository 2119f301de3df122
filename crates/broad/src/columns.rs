//! Boxes as one array for each coordinate. They are staged and sorted in the same arrays, so no second copy exists.

use crate::buffer::{make_room, scratch};
use crate::entry::Entry;
use crate::lanes::{Boxes, LANES};
use crate::point::{Point, point};
use crate::threads::{MOST_TASKS, for_each_task, task_count};
use alloc::vec::Vec;
use core::convert::identity;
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
        self.lengthen_to((least + 256).min(self.ids.capacity()).max(least));
    }

    fn lengthen_to(&mut self, len: usize) {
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

    pub fn count(&self) -> usize {
        self.len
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
    pub(crate) fn permute(&mut self, range: Range<usize>, order: &[u32], spare: &mut [u32], is_serial: bool) {
        let tasks = if is_serial { 1 } else { task_count(range.len(), 1 << 15) };
        let [min, max] = [&mut self.min[..P::AXES], &mut self.max[..P::AXES]];
        for column in min.iter_mut().chain(max) {
            rearrange(&mut column[range.clone()], order, spare, tasks, f32::to_bits, f32::from_bits);
        }
        rearrange(&mut self.ids[range], order, spare, tasks, identity, identity);
    }

    /// Has several tasks add boxes at once. Each comes with the most that it may add.
    pub fn extend_at_once<T: Send>(
        &mut self,
        counts: &[usize],
        tasks: impl Iterator<Item = T> + Send,
        add: impl Fn(T, &mut Window<'_, P>) + Sync,
    ) {
        let (mut from, end) = (self.len, self.len + counts.iter().sum::<usize>());
        self.lengthen_to(end + LANES);
        let mut added = [0; MOST_TASKS];
        let [mut min, mut max] = [&mut self.min, &mut self.max]
            .map(|axes| axes.each_mut().map(|axis| axis.get_mut(from..).unwrap_or_default()));
        let mut ids = &mut self.ids[from..];
        let windows = counts.iter().map(|&count| Window {
            min: min.each_mut().map(|axis| axis.split_off_mut(..count).unwrap_or_default()),
            max: max.each_mut().map(|axis| axis.split_off_mut(..count).unwrap_or_default()),
            ids: ids.split_off_mut(..count).unwrap_or_default(),
            len: 0,
            point: PhantomData,
        });
        for_each_task(tasks.zip(windows).zip(&mut added), |((task, mut window), added)| {
            add(task, &mut window);
            *added = window.len;
        });
        for (count, added) in counts.iter().zip(added) {
            if from > self.len {
                (0..added).for_each(|at| self.set(self.len + at, self.entry(from + at)));
            }
            (self.len, from) = (self.len + added, from + count);
        }
    }
}

/// The part of the columns that one task fills.
#[doc(hidden)]
#[derive(Debug)]
pub struct Window<'a, P> {
    min: [&'a mut [f32]; 3],
    max: [&'a mut [f32]; 3],
    ids: &'a mut [u32],
    len: usize,
    point: PhantomData<P>,
}

impl<P: Point> Window<'_, P> {
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<P>) {
        for k in 0..P::AXES {
            (self.min[k][self.len], self.max[k][self.len]) = (entry.min[k], entry.max[k]);
        }
        self.ids[self.len] = entry.id;
        self.len += 1;
    }
}

#[inline(always)]
fn rearrange<T: Copy + Send>(
    column: &mut [T],
    order: &[u32],
    spare: &mut [u32],
    tasks: usize,
    to_bits: impl Fn(T) -> u32,
    from_bits: impl Fn(u32) -> T + Sync,
) {
    spare.iter_mut().zip(&*column).for_each(|(bits, &value)| *bits = to_bits(value));
    let share = column.len().div_ceil(tasks).max(1);
    for_each_task(column.chunks_mut(share).zip(order.chunks(share)), |(column, order)| {
        column.iter_mut().zip(order).for_each(|(value, &from)| *value = from_bits(spare[from as usize]));
    });
}
