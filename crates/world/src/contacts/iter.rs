use super::frame::Cursor;
use super::{Contact, Frame, Marks};
use crate::{BodyId, Space};
use alloc::sync::Arc;
use core::fmt;

/// An iterator over contacts of the last step. It does not borrow the world, so a game can edit bodies as it reads.
#[derive(Clone)]
pub struct Contacts<D: Space> {
    frame: Shared<D>,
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

/// A share in a frame. Dropping a plain `Arc` takes its address, and that would keep the iterator out of registers.
#[derive(Clone)]
struct Shared<D: Space>(Option<Arc<Frame<D>>>);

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
    pub(super) fn new(frame: &Arc<Frame<D>>, source: Source, left: usize) -> Self {
        Self { frame: Shared(Some(Arc::clone(frame))), source, at: 0, left }
    }

    #[inline]
    pub(super) fn all(frame: &Arc<Frame<D>>) -> Self {
        let (resting, until) = next_resting(frame, 0, 0);
        Self::new(frame, Source::All { until, resting }, frame.len())
    }

    pub(super) fn of_body(frame: &Arc<Frame<D>>, id: BodyId) -> Self {
        let (start, is_seen) = (frame.cursor(id.slot), frame.saw(id));
        let mut cursor = start;
        let count = core::iter::from_fn(|| frame.advance(&mut cursor).filter(|_| is_seen)).count();
        Self::new(frame, Source::Body(start), count)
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
fn next_resting<D: Space>(frame: &Frame<D>, from: u32, active: usize) -> (u32, usize) {
    let Some(at) = frame.resting.living().first_from(from) else { return (0, frame.active.len()) };
    let key = frame.resting.list().key(at as usize);
    (at, (active..frame.active.len()).find(|&at| frame.active.key(at) > key).unwrap_or(frame.active.len()))
}

impl<D: Space> Iterator for Contacts<D> {
    type Item = Contact<D>;

    #[inline(always)]
    fn next(&mut self) -> Option<Contact<D>> {
        self.left = self.left.checked_sub(1)?;
        let frame = self.frame.0.as_deref()?;
        match &mut self.source {
            Source::All { until, resting } => {
                let (list, at) = if self.at < *until {
                    self.at += 1;
                    (&frame.active, self.at - 1)
                } else {
                    let at = *resting as usize;
                    (*resting, *until) = next_resting(frame, *resting + 1, self.at);
                    (frame.resting.list(), at)
                };
                Some(frame.contact(list, at))
            }
            Source::Began => loop {
                let contact = frame.contact(&frame.active, *frame.new.get(self.at)? as usize);
                self.at += 1;
                if !contact.marks.has(Marks::SILENT) {
                    return Some(contact);
                }
            },
            Source::Ended => Some(frame.ended_contact(frame.ended.len() - 1 - self.left)),
            Source::Strikes => Some(frame.strike(frame.strikes[frame.strikes.len() - 1 - self.left])),
            Source::Body(cursor) => {
                let mut own = *cursor;
                let contact = frame.advance(&mut own).map(|(list, at)| frame.contact(list, at))?;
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
