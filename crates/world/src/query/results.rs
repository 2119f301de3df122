use smallvec::SmallVec;

/// A query's results. It is filled where it stays, since turning a full list into an iterator would copy all its room.
#[derive(Debug)]
pub struct Results<T, const N: usize> {
    items: SmallVec<[T; N]>,
    next: usize,
}

impl<T, const N: usize> Results<T, N> {
    #[inline(always)]
    pub(super) fn of(fill: impl FnOnce(&mut SmallVec<[T; N]>)) -> Self {
        let mut results = Self { items: SmallVec::new(), next: 0 };
        fill(&mut results.items);
        results
    }
}

impl<T: Copy, const N: usize> Iterator for Results<T, N> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.items.get(self.next).inspect(|_| self.next += 1).copied()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.items.len() - self.next, Some(self.items.len() - self.next))
    }
}

impl<T: Copy, const N: usize> ExactSizeIterator for Results<T, N> {}
