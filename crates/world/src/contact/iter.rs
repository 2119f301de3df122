use super::frame::Link;
use super::{Contact, Frame, Marks, PAGE_SLOTS};
use crate::{BodyId, Space};
use alloc::sync::Arc;
use core::fmt;

/// An iterator over contacts of the last step. It does not borrow the world, so a game can edit bodies as it reads.
#[derive(Clone)]
pub struct Contacts<D: Space> {
    frame: Shared<D>,
    source: Source,
    /// For one body's contacts: the next of those in which it is the higher. Its own run comes after them.
    link: Option<Link>,
    page: usize,
    at: usize,
    left: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    All,
    Began,
    Ended,
    Strikes,
    Body,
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
    pub(crate) fn new(frame: &Arc<Frame<D>>, source: Source, left: usize) -> Self {
        Self { frame: Shared(Some(Arc::clone(frame))), source, link: None, page: 0, at: 0, left }
    }

    pub(crate) fn of_body(frame: &Arc<Frame<D>>, id: BodyId) -> Self {
        if !frame.saw(id) {
            return Self::new(frame, Source::Body, 0);
        }
        let (page, chains) = (id.index() / PAGE_SLOTS, frame.chains());
        let (first, run) = (chains.first(id.slot), frame.pages[page].run_of(id.slot));
        let left = core::iter::successors(first, |&link| chains.after(link)).count() + run.len();
        Self { link: first, page, at: run.start, ..Self::new(frame, Source::Body, left) }
    }

    /// Keeps the contacts between a member of the layers `a` and one of `b`, each turned so that its `a` is the first.
    ///
    /// Both are bit masks. A zone counts by its own layers.
    pub fn between(self, a: u32, b: u32) -> impl Iterator<Item = Contact<D>> + Clone + use<D> {
        self.filter_map(move |contact| {
            let [first, second] = contact.identities.map(|identity| identity.member_of);
            if first & a != 0 && second & b != 0 {
                Some(contact)
            } else {
                (second & a != 0 && first & b != 0).then(|| contact.flipped())
            }
        })
    }
}

impl<D: Space> Iterator for Contacts<D> {
    type Item = Contact<D>;

    #[inline(always)]
    fn next(&mut self) -> Option<Contact<D>> {
        self.left = self.left.checked_sub(1)?;
        let frame = self.frame.0.as_deref()?;
        match self.source {
            Source::All => loop {
                let list = frame.pages.get(self.page)?;
                if let Some(stored) = list.contacts.get(self.at) {
                    self.at += 1;
                    return Some(frame.expand(self.page, list, stored));
                }
                (self.page, self.at) = (frame.turn_page(self.page)?, 0);
            },
            Source::Began => loop {
                let place = frame.events.new.get(self.at)?;
                self.at += 1;
                let contact = frame.contact(place.page as usize, place.at as usize);
                if !contact.marks.has(Marks::SILENT) {
                    return Some(contact);
                }
            },
            Source::Ended => Some(frame.ended_contact(frame.events.ended_pages.len() - 1 - self.left)),
            Source::Strikes => Some(frame.strikes[frame.strikes.len() - 1 - self.left]),
            Source::Body => match self.link {
                Some(link) => {
                    self.link = frame.chains().after(link);
                    Some(frame.contact(link.page as usize, link.at as usize).flipped())
                }
                None => {
                    self.at += 1;
                    Some(frame.contact(self.page, self.at - 1))
                }
            },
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
