use super::sheet::Cursor;
use super::{Contact, Marks, Sheet};
use crate::{BodyId, Space};
use alloc::sync::Arc;
use core::fmt;

/// An iterator over contacts of the last step. It does not borrow the world, so a game can edit bodies as it reads.
#[derive(Clone)]
pub struct Contacts<D: Space> {
    sheet: Shared<D>,
    source: Source,
    at: usize,
    left: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    /// The active contacts before `until` come before the first resting one from `resting` on.
    All {
        until: usize,
        resting: u32,
    },
    Began,
    Ended,
    Strikes,
    Body(Cursor),
}

/// A handle on a sheet. Dropping a plain `Arc` takes its address, and that would keep the iterator out of registers.
#[derive(Clone)]
struct Shared<D: Space>(Option<Arc<Sheet<D>>>);

impl<D: Space> Drop for Shared<D> {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn release<T>(_: T) {}
        release(self.0.take());
    }
}

impl<D: Space> Contacts<D> {
    #[inline]
    pub(super) fn new(sheet: &Arc<Sheet<D>>, source: Source, left: usize) -> Self {
        Self { sheet: Shared(Some(Arc::clone(sheet))), source, at: 0, left }
    }

    #[inline]
    pub(super) fn all(sheet: &Arc<Sheet<D>>) -> Self {
        let (resting, until) = next_resting(sheet, 0, 0);
        Self::new(sheet, Source::All { until, resting }, sheet.len())
    }

    pub(super) fn of_body(sheet: &Arc<Sheet<D>>, id: BodyId) -> Self {
        let (start, is_seen) = (sheet.cursor(id.slot), sheet.saw(id));
        let mut cursor = start;
        let count = core::iter::from_fn(|| sheet.advance(&mut cursor).filter(|_| is_seen)).count();
        Self::new(sheet, Source::Body(start), count)
    }

    /// Keeps the contacts between a member of the layers `a` and one of `b`, each turned so that its `a` is the first.
    ///
    /// Both are bit masks. A zone counts by its own layers.
    pub fn between(self, a: u32, b: u32) -> impl Iterator<Item = Contact<D>> + Clone + use<D> {
        self.filter_map(move |contact| contact.between(a, b))
    }
}

/// The first resting contact from a place on, and the first active one from `active` on that comes after it.
#[inline(never)]
fn next_resting<D: Space>(sheet: &Sheet<D>, from: u32, active: usize) -> (u32, usize) {
    let Some(at) = sheet.resting.living().first_from(from) else { return (0, sheet.active.len()) };
    let key = sheet.resting.list().key(at as usize);
    (at, (active..sheet.active.len()).find(|&at| sheet.active.key(at) > key).unwrap_or(sheet.active.len()))
}

impl<D: Space> Iterator for Contacts<D> {
    type Item = Contact<D>;

    #[inline(always)]
    fn next(&mut self) -> Option<Contact<D>> {
        self.left = self.left.checked_sub(1)?;
        let sheet = self.sheet.0.as_deref()?;
        match &mut self.source {
            Source::All { until, resting } => {
                let (list, at) = if self.at < *until {
                    self.at += 1;
                    (&sheet.active, self.at - 1)
                } else {
                    let at = *resting as usize;
                    (*resting, *until) = next_resting(sheet, *resting + 1, self.at);
                    (sheet.resting.list(), at)
                };
                Some(sheet.contact(list, at))
            }
            Source::Began => loop {
                let contact = sheet.contact(&sheet.active, *sheet.new.get(self.at)? as usize);
                self.at += 1;
                if !contact.marks.has(Marks::SILENT) {
                    return Some(contact);
                }
            },
            Source::Ended => Some(sheet.ended_contact(sheet.ended.len() - 1 - self.left)),
            Source::Strikes => Some(sheet.strike(sheet.strikes[sheet.strikes.len() - 1 - self.left])),
            Source::Body(cursor) => {
                let mut own = *cursor;
                let contact = sheet.advance(&mut own).map(|(list, at)| sheet.contact(list, at))?;
                *cursor = own;
                Some(if contact.slots[0] == own.slot { contact } else { contact.flipped() })
            }
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }

    #[inline]
    fn count(self) -> usize {
        self.left
    }
}

impl<D: Space> ExactSizeIterator for Contacts<D> {}

impl<D: Space> core::iter::FusedIterator for Contacts<D> {}

impl<D: Space> fmt::Debug for Contacts<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
